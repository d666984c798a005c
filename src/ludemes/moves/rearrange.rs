//! Effects that turn, shove, swap or take over pieces that are on the board.

use gdc_ir::{Field, Technique};

use super::prelude::*;

choice!(enum Extent { Site("at": Int), Region("to": Region) });

ludemes!(
    /// Turns a piece over, which exchanges the two states of its `flips`, or turns a stack upside down.
    #[ludeme("flip", example = "(flip (last To))", implies = [Flip])]
    fn flip(
        cx: &mut Lowerer,
        on: Option<SiteType>,
        #[default("(to)")] site: Int,
        then: Then,
    ) -> Moves {
        let grid = grid(cx, on);
        let moves = site.bind(|site| {
            let levels = List::upto(grid.height(site));
            let put_back = levels.reversed().each(|level| {
                let [what, state, rotation, value] =
                    [Field::What, Field::State, Field::Rotation, Field::Value]
                        .map(|field| grid.at_level(field, site, level));
                add_marked(
                    grid,
                    site,
                    &what,
                    1,
                    [flipped(cx, &what, &state), rotation, value],
                )
            });
            let stack = siteless(
                EFFECT,
                seq([levels.each(|_| removal(grid, site, -1)), put_back]),
            );
            let (what, state) = (grid.what(site), grid.top(Field::State, site));
            let piece = at_site(
                effect_on(grid),
                site,
                marking(grid, site, -1, in_state(flipped(cx, &what, &state))),
            );
            grid.height(site)
                .above(1)
                .choose(stack, piece.only_if(can_flip(cx, &what)))
        });
        Ok(moves.preceded_by(technique(Technique::Flip)).then(then))
    }

    /// Moves a piece one site on, and with it the unbroken line of pieces in front of it.
    #[ludeme("push", example = "(push (from (last To)) E)", implies = [PushEffect])]
    fn push(cx: &mut Lowerer, from: Option<Origin>, direction: Headings, then: Then) -> Moves {
        let from = from.unwrap_or_else(Origin::last_target);
        let (grid, origin) = (grid(cx, from.on), from.site(cx)?);
        let shove = |from: &Int, ray: &List| {
            let reached = ray.slice(
                0,
                ray.take_while(|site| grid.what(site).is_not(0)).len() + 1,
            );
            let behind = |site: &Int| ray.nth(ray.index_of(site) - 1, from);
            seq([
                lift(grid, from),
                reached.each(|site| {
                    seq([lift(grid, site), put(grid, site, &grid.what(behind(site)))])
                }),
            ])
        };
        let moves = origin.bind(|from| {
            direction
                .at(cx, grid, from)
                .slice(0, 1)
                .each(|way| grid.each_ray(from, way, |ray| shove(from, ray)))
        });
        Ok(moves.preceded_by(technique(Technique::Push)).then(then))
    }

    /// Draws the pieces on each line from a site up against it.
    #[ludeme("attract", example = "(attract (from (last To)) Diagonal)")]
    fn attract(
        cx: &mut Lowerer,
        from: Option<Origin>,
        #[default("Adjacent")] direction: Absolute,
        then: Then,
    ) -> Moves {
        let from = from.unwrap_or_else(Origin::last_target);
        let (grid, origin) = (grid(cx, from.on), from.site(cx)?);
        let gather = |ray: &List| {
            ray.map(|site| grid.what(site))
                .filter(|what| what.is_not(0))
                .bind(|kinds| {
                    let put_down = List::upto(kinds.len()).each(|index| {
                        ray.nth(index, -1)
                            .bind(|site| put(grid, site, &kinds.nth(index, 0)))
                    });
                    seq([ray.each(|site| lift(grid, site)), put_down])
                })
        };
        Ok(origin
            .bind(|from| grid.each_ray(from, &direction.into(), gather))
            .preceded_by(technique(Technique::Attract))
            .then(then))
    }

    /// Exchanges the pieces on two sites.
    #[ludeme("move Swap Pieces" | "swap Pieces", example = "(swap Pieces 0 1)")]
    fn swap_pieces(
        cx: &mut Lowerer,
        #[default("(last From)")] first: Int,
        #[default("(last To)")] second: Int,
        then: Then,
    ) -> Moves {
        let grid = grid(cx, None);
        let swap = |from: &Int, to: &Int| {
            let actions = seq([
                journey(grid, from, to, &(-1).into(), false),
                add_piece(grid, from, &grid.what(to)),
            ]);
            between_sites(label(cx, Kind::SwapPieces, grid), from, to, actions)
        };
        Ok(first
            .bind(|from| second.bind(|to| swap(from, to)))
            .then(then))
    }

    /// Turns a piece to each of the given rotations, and one notch either way.
    #[ludeme("move Set Rotation" | "set Rotation", example = "(move Set Rotation (to (last To)))")]
    fn set_rotation(
        cx: &mut Lowerer,
        /// By default the site `(from)`.
        to: Option<Target>,
        rotations: Option<OneOrMany<Int>>,
        #[named]
        #[default("True")]
        previous: Cond,
        #[named]
        #[default("True")]
        next: Cond,
        then: Then,
    ) -> Moves {
        cx.require(Features::ROTATION);
        let grid = grid(cx, to.as_ref().and_then(|to| to.on));
        let site = if let Some(SiteOrRegion::Site(site)) = to.map(|to| to.sites) {
            site
        } else {
            FROM.get()
        };
        let notches = [SiteType::Cell, SiteType::Vertex].map(|on| {
            cx.setting()
                .board
                .board
                .sites(on)
                .directions(Relation::All)
                .len()
        });
        let notches = notches[0].max(notches[1]).max(1) as i32;
        let moves = site.bind(|site| {
            let now = grid.top(Field::Rotation, site);
            let offered = List::join([
                List::of(rotations.into_iter().flatten()),
                previous.choose(
                    List::of([now.above(0).pick(&now - 1, notches - 1)]),
                    List::empty(),
                ),
                next.choose(
                    List::of([now.below(notches - 1).pick(&now + 1, 0)]),
                    List::empty(),
                ),
            ]);
            let turn = |rotation: &Int| {
                marking(grid, site, -1, [(-1).into(), rotation.clone(), (-1).into()])
            };
            offered
                .each(|rotation| at_site(label(cx, Kind::Rotate, grid), site, turn(rotation)))
                .only_if(grid.has(site))
        });
        Ok(moves.then(then))
    }

    /// Replaces one player's pieces with another's of the same name.
    #[ludeme("take Control", example = "(take Control of:Next by:Mover)", implies = [TakeControl])]
    fn take_control(
        cx: &mut Lowerer,
        #[named] of: IntOrRole,
        #[named] by: IntOrRole,
        /// By default everywhere.
        extent: Option<Extent>,
        on: Option<SiteType>,
        then: Then,
    ) -> Moves {
        let (grid, of_all) = (grid(cx, on), matches!(of, IntOrRole::Role(Role::All)));
        let sites = match extent {
            Some(Extent::Site(site)) => SiteOrRegion::Site(site),
            Some(Extent::Region(region)) => SiteOrRegion::Region(region),
            None => SiteOrRegion::Region(Set::fixed(
                (0..grid.size()).chain(cx.setting().layout.hand_sites()),
            )),
        };
        let setting = cx.setting();
        let counterparts = setting.pieces.iter().map(|old| {
            let of = |owner| {
                setting
                    .each_piece()
                    .find(|(_, new)| new.owner == owner && new.family == old.family)
            };
            (0..=setting.everybody())
                .map(|owner| of(owner).map_or(0, |(what, _)| what))
                .collect::<Vec<_>>()
        });
        let take = |site: &Int, taker: &Int, loser: &Int| {
            let old = grid.what(site);
            let is_lost = old.is_not(0)
                & (Bool::from(of_all)
                    | of_piece(cx, &old, "owner", |piece| piece.owner, 0).is(loser));
            List::row(&old, counterparts).nth(taker, 0).bind(|new| {
                let actions = seq([
                    removal(grid, site, -1),
                    add_marked(grid, site, new, grid.count(site), grid.marks(site)),
                ]);
                at_site(effect_on(grid), site, actions).only_if(is_lost & new.is_not(0))
            })
        };
        Ok(by
            .number(cx)
            .bind(|taker| {
                of.number(cx)
                    .bind(|loser| sites.each(|site| take(site, taker, loser)))
            })
            .then(then))
    }
);

fn can_flip(cx: &Lowerer, what: &Int) -> Bool {
    of_piece(
        cx,
        what,
        "can flip",
        |piece| piece.flips.is_some().into(),
        0,
    )
    .is(1)
}

/// The state of a piece once it is turned over.
fn flipped(cx: &Lowerer, what: &Int, state: &Int) -> Int {
    let one = of_piece(
        cx,
        what,
        "one side",
        |piece| piece.flips.map_or(-1, |sides| sides.0),
        -1,
    );
    let other = of_piece(
        cx,
        what,
        "other side",
        |piece| piece.flips.map_or(-1, |sides| sides.1),
        -1,
    );
    state.bind(|state| {
        state
            .is(&one)
            .pick(&other, state.is(&other).pick(&one, state))
    })
}

fn lift(grid: Grid, site: &Int) -> Moves {
    at_site(effect_on(grid), site, removal(grid, site, -1)).only_if(grid.what(site).is_not(0))
}

fn put(grid: Grid, site: &Int, what: &Int) -> Moves {
    at_site(effect_on(grid), site, add_piece(grid, site, what))
}
