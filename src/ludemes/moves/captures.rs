//! Effects on pieces that a move has trapped in a line or hemmed in.

use gdc_ir::{Geometry, Technique};

use super::prelude::*;
use super::remove::capture;
use super::slide::ANY_DISTANCE;

ludemes!(
    /// Acts on each run of pieces that lies in a line between a site and a friendly piece.
    #[ludeme(
        "custodial",
        example = "(custodial (from (last To)) Orthogonal (between (max 1)))"
    )]
    fn custodial(
        cx: &mut Lowerer,
        /// By default where the last move went.
        from: Option<Origin>,
        #[default("Adjacent")] direction: Absolute,
        /// The pieces trapped, by default enemies, and what happens to each, by default removal.
        between: Option<Between>,
        /// The piece that closes the trap; by default a friend.
        to: Option<Target>,
        then: Then,
    ) -> Moves {
        let from = from.unwrap_or_else(Origin::last_target);
        let between = between.unwrap_or_default();
        let (grid, origin) = (grid(cx, from.on), from.site(cx)?);
        let is_trapped = between
            .cond
            .unwrap_or_else(|| is_enemy(cx, &grid.who(BETWEEN)));
        let closes = to
            .and_then(|to| to.cond)
            .unwrap_or_else(|| is_friend(cx, &grid.who(TO)));
        let effect = between
            .apply
            .rule()
            .unwrap_or_else(|| capture(grid, BETWEEN));
        let along = |ray: &List, min: &Int, max: &Int| {
            let trap = ray
                .slice(0, max)
                .take_while_as(BETWEEN, is_trapped)
                .bind(|run| {
                    // Ludii oddity: beyond the edge, the closing test is asked about site -1.
                    let is_closed =
                        BETWEEN.with(ray.slice(0, (run.len() + 1).min(max)).last(-1), closes);
                    TO.with(
                        ray.nth(run.len(), -1),
                        act_on(cx, run, BETWEEN, effect)
                            .only_if(run.len().at_least(min.max(1)) & is_closed),
                    )
                });
            trap.only_if(max.above(1) | ray.len().above(1))
        };
        let range = between.range.unwrap_or(Range::new(0, ANY_DISTANCE));
        let moves = origin.bind(|from| {
            range
                .bind(|min, max| grid.each_ray(from, &direction.into(), |ray| along(ray, min, max)))
        });
        Ok(moves
            .preceded_by(technique(Technique::Custodial))
            .then(then))
    }

    /// Acts on the pieces on both sides of a site, when it lies in a line between them.
    #[ludeme("intervene", example = "(intervene (from (last To)) Orthogonal)")]
    fn intervene(
        cx: &mut Lowerer,
        /// By default where the last move went.
        from: Option<Origin>,
        #[default("Adjacent")] direction: Absolute,
        /// How many pieces on each side.
        between: Option<Between>,
        /// The pieces, by default enemies, and what happens to each, by default removal.
        to: Option<Target>,
        then: Then,
    ) -> Moves {
        let from = from.unwrap_or_else(Origin::last_target);
        let to = to.unwrap_or_default();
        let (grid, origin, way) = (grid(cx, from.on), from.site(cx)?, Int::from(direction));
        let is_victim = to.cond.unwrap_or_else(|| is_enemy(cx, &grid.who(TO)));
        let effect = to.apply.rule().unwrap_or_else(|| capture(grid, TO));
        let across = |from: &Int, axis: &Int, min: &Int, max: &Int| {
            let [back, forth] = [true, false].map(|opposite| {
                grid.table::<List, 3>(Geometry::Axis { opposite }, [from, &way, axis])
            });
            let run = |ray: &List| ray.slice(0, max).take_while_as(TO, is_victim.clone());
            let both = run(&back).bind(|one| {
                run(&forth).bind(|other| {
                    let victims = List::join([one.clone(), other.clone()]);
                    act_on(cx, &victims, TO, effect)
                        .only_if(one.len().at_least(min) & other.len().at_least(min))
                })
            });
            both.only_if(!back.is_empty())
        };
        let range = between
            .and_then(|between| between.range)
            .unwrap_or(Range::new(1, 1));
        let moves = origin.bind(|from| {
            let axes = List::upto(grid.table::<Int, 2>(Geometry::AxisCount, [from, &way]));
            range.bind(|min, max| axes.each(|axis| across(from, axis, min, max)))
        });
        Ok(moves
            .preceded_by(technique(Technique::Intervene))
            .then(then))
    }

    /// Acts on each neighbouring piece whose own neighbours are all friendly.
    #[ludeme("surround", example = "(surround (from (last To)) Orthogonal)")]
    fn surround(
        cx: &mut Lowerer,
        from: Option<Origin>,
        #[default("Adjacent")] relation: Relation,
        /// The pieces surrounded, by default enemies, and what happens to each, by default removal.
        between: Option<Between>,
        /// The pieces that surround; by default friends.
        to: Option<Target>,
        /// How many neighbours need not be friendly.
        #[named]
        #[default("0")]
        except: Int,
        /// A piece that must be among those that surround.
        #[named]
        with: Option<super::clauses::Pieces>,
        /// Ludii ignores this, and so does gdc.
        _then: Then,
    ) -> Moves {
        let from = from.unwrap_or_else(Origin::iterated);
        let between = between.unwrap_or_default();
        let grid = grid(cx, from.on);
        let origin = from.site(cx)?;
        let way = Int::from(Absolute::from(relation));
        let leader = with
            .and_then(|piece| piece.numbers(cx).pop())
            .unwrap_or((-1).into());
        let is_victim = between
            .cond
            .unwrap_or_else(|| is_enemy(cx, &grid.who(BETWEEN)));
        let guards = to
            .and_then(|to| to.cond)
            .unwrap_or_else(|| is_friend(cx, &grid.who(TO)));
        let effect = between
            .apply
            .rule()
            .unwrap_or_else(|| capture(grid, BETWEEN));
        let around = |site: &Int| {
            grid.rays(site, &way)
                .map(|ray| grid.ray(site, &way, ray).nth(0, -1))
        };
        let victims = |from: &Int, except: &Int, leader: &Int| {
            let is_hemmed_in = around(&BETWEEN.get()).bind(|beside| {
                let gaps = beside.filter_as(TO, from.is_not(TO) & !guards).len();
                gaps.at_most(except) & beside.any(|site| leader.is(-1) | leader.is(grid.what(site)))
            });
            around(from).filter_as(BETWEEN, is_victim & is_hemmed_in)
        };
        let victims = origin
            .bind(|from| except.bind(|except| leader.bind(|leader| victims(from, except, leader))));
        Ok(act_on(cx, &victims, BETWEEN, effect).preceded_by(technique(Technique::Surround)))
    }

    /// Acts on the unbroken run of pieces that lies in a direction from a site.
    #[ludeme(
        "directional",
        example = "(directional (from (last To)) N (to (apply (remove (to)))))"
    )]
    fn directional(
        cx: &mut Lowerer,
        /// By default where the last move went.
        from: Option<Origin>,
        /// By default that of the last move.
        directions: Option<Headings>,
        /// The pieces, by default enemies, and what happens to each.
        to: Option<Target>,
        /// Ludii ignores this, and so does gdc.
        _then: Then,
    ) -> Moves {
        let from = from.unwrap_or_else(Origin::last_target);
        let to = to.unwrap_or_default();
        let (grid, origin) = (grid(cx, from.on), from.site(cx)?);
        let is_victim = to.cond.unwrap_or_else(|| is_enemy(cx, &grid.who(TO)));
        let effect = FROM.with(-1, to.apply.into_moves());
        let moves = origin.bind(|from| {
            let of_last_move = || grid.table(Geometry::WaysBetween, [&last_from(), &last_to()]);
            let ways =
                directions.map_or_else(of_last_move, |directions| directions.at(cx, grid, from));
            ways.each(|way| {
                grid.each_ray(from, way, |ray| {
                    act_on(cx, &ray.take_while_as(TO, is_victim), TO, effect)
                })
            })
        });
        Ok(moves.preceded_by(technique(Technique::Directional)))
    }
);

/// An effect's moves with a variable on each of some sites, which they count as going over.
pub(super) fn act_on(cx: &Lowerer, sites: &List, var: Var<Int>, effect: Moves) -> Moves {
    sites.each_as(
        var,
        effect.followed_by(plain_act(Verb::Cross, [var.get()]).only_if(cx.has(Features::CROSSED))),
    )
}
