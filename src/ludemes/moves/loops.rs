//! The moves of a rule for each site, value, player, level, group or direction.

use super::super::directions::Viewpoint;
use super::prelude::*;

choice!(
    enum AtEachEnd {
        Target(Target),
        Moves(Moves),
    }
);

ludemes!(
    /// Gives a rule's moves for each site of a region, with `(site)` and `(to)` on it.
    #[ludeme("forEach Site", example = "(forEach Site (sites Top) (remove (site)))")]
    fn for_each_site(
        _: &mut Lowerer,
        sites: Region,
        moves: Moves,
        /// The moves to give if there are none.
        #[named]
        no_move_yet: Option<Moves>,
        then: Then,
    ) -> Moves {
        let each = |sites: &Set| sites.each_as(SITE, TO.with(SITE, moves)).then(then);
        let Some(otherwise) = no_move_yet else {
            return Ok(each(&sites));
        };
        // Ludii oddity: the fallback sees `(site)` and `(to)` on the last site, and so do the rules that follow it.
        Ok(sites.bind(|sites| {
            let stay = sites
                .to_list()
                .reversed()
                .slice(0, 1)
                .each(|last| seq([SITE.set(last), TO.set(last)]));
            first_non_empty([each(sites), stay.before(otherwise)])
        }))
    }

    /// Gives a rule's moves for each of some numbers, as `(value)`.
    #[ludeme(
        "forEach Value",
        example = "(forEach Value (array {1 3}) (remove (value)))"
    )]
    fn for_each_value(_: &mut Lowerer, values: Array, moves: Moves, then: Then) -> Moves {
        Ok(values.each_as(VALUE, moves).then(then))
    }

    /// Gives a rule's moves for each number of a range, as `(value)`.
    #[ludeme(
        "forEach Value",
        example = "(forEach Value min:1 max:3 (remove (value)))"
    )]
    fn for_each_in_range(
        _: &mut Lowerer,
        #[named] min: Int,
        #[named] max: Int,
        moves: Moves,
        then: Then,
    ) -> Moves {
        Ok(List::range(min, max).each_as(VALUE, moves).then(then))
    }

    /// Gives a rule's moves for each player, as `(player)`.
    #[ludeme("forEach Player", example = "(forEach Player (addScore Player 1))")]
    fn for_each_player(
        cx: &mut Lowerer,
        moves: Moves,
        /// Ludii ignores this, and so does gdc.
        _then: Then,
    ) -> Moves {
        Ok(all_players(cx).each_as(PLAYER, moves))
    }

    /// Gives a rule's moves for each of some players, as `(player)`.
    #[ludeme(
        "forEach",
        example = "(forEach (players Enemy of:(mover)) (addScore Player 1))"
    )]
    fn for_some_players(
        cx: &mut Lowerer,
        players: Array,
        moves: Moves,
        /// Ludii ignores this, and so does gdc.
        _then: Then,
    ) -> Moves {
        Ok(players
            .filter(|player| player.within(0, cx.setting().everybody()))
            .each_as(PLAYER, moves))
    }

    /// Gives a rule's moves for each team, as `(team)`.
    #[ludeme(
        "forEach Team",
        example = "(forEach Team (forEach (team) (addScore Player 1)))"
    )]
    fn for_each_team(cx: &mut Lowerer, moves: Moves, then: Then) -> Moves {
        Ok(each_team(cx, moves).then(then))
    }

    /// Gives a rule's moves for each level of a stack, as `(level)`.
    #[ludeme(
        "forEach Level",
        example = "(forEach Level (last To) FromTop (remove (last To) level:(level)))"
    )]
    fn for_each_level(
        cx: &mut Lowerer,
        on: Option<SiteType>,
        site: Int,
        #[default("FromTop")] order: StackEnd,
        moves: Moves,
        then: Then,
    ) -> Moves {
        let levels = List::upto(grid(cx, on).height(site));
        let levels = if order == StackEnd::FromTop {
            levels.reversed()
        } else {
            levels
        };
        // Ludii oddity: `(level)` stays on the last level for the rules that follow.
        Ok(levels
            .each(|level| LEVEL.set(level).before(moves))
            .then(then))
    }

    /// Gives a rule's moves for each connected group of pieces, as `(sites)`.
    #[ludeme("forEach Group", example = "(forEach Group Orthogonal (addScore Mover (count Sites in:(sites))))", implies = [Group])]
    fn for_each_group(
        cx: &mut Lowerer,
        on: Option<SiteType>,
        #[default("Adjacent")] directions: Headings,
        /// Which sites, as `(to)`, join the group that began at `(from)`; by default the mover's.
        #[named]
        if_: Option<Cond>,
        moves: Moves,
        then: Then,
    ) -> Moves {
        let grid = grid(cx, on);
        let joins = if_.unwrap_or_else(|| grid.who(TO).is(mover()));
        let group = List::of([FROM.get()]).flood(|site| {
            grid.neighbours(site, &directions.at(cx, grid, site))
                .filter_as(TO, joins.clone())
        });
        let each = Set::empty().variable(|grouped| {
            let of_group = GROUP.with(
                group.to_set(),
                grouped
                    .set(Set::join([grouped.get(), GROUP.get()]))
                    .before(moves),
            );
            grid.occupied().each_as(
                FROM,
                TO.with(
                    FROM,
                    of_group.only_if(!grouped.get().contains(FROM) & joins),
                ),
            )
        });
        Ok(each.then(then))
    }

    /// Gives a rule's moves for each site some steps away in a straight line, as `(to)`. Inside another such loop,
    /// forward is the way that the outer one went.
    #[ludeme(
        "forEach Direction",
        example = "(forEach Direction (from (last To)) Orthogonal (remove (to)))"
    )]
    fn for_each_direction(
        cx: &mut Lowerer,
        from: Option<Origin>,
        #[default("Adjacent")] directions: Headings,
        /// How far to go, and the test of the sites on the way.
        between: Option<Between>,
        at_each: AtEachEnd,
        then: Then,
    ) -> Moves {
        let from = from.unwrap_or_else(Origin::iterated);
        let between = between.unwrap_or_default();
        let (grid, origin) = (grid(cx, from.on), from.site(cx)?);
        let (is_reachable, moves) = match at_each {
            AtEachEnd::Target(to) => (or_true(to.cond), to.apply.effect.unwrap_or_else(nothing)),
            AtEachEnd::Moves(moves) => (true.into(), moves),
        };
        let along = |ray: &List, min: &Int| {
            let reached = ray.take_while(|site| {
                let is_on_the_way = (ray.index_of(site) + 1).below(min);
                let previous = ray.nth(ray.index_of(site) - 1, TO);
                let is_open = between
                    .cond
                    .map(|is_open| !is_on_the_way | TO.with(previous, BETWEEN.with(site, is_open)));
                or_true(is_open) & TO.with(site, is_reachable)
            });
            reached.skip(min - 1).each_as(TO, moves)
        };
        let moves = between.range.unwrap_or(Range::new(1, 1)).bind(|min, max| {
            origin.bind(|site| {
                let ways = directions.seen_from(
                    cx,
                    &Viewpoint {
                        grid,
                        site: site.clone(),
                        facing: Some(forward(cx, grid)),
                        rotation: None,
                    },
                );
                let each_ray =
                    |way: &Int| grid.each_ray(site, way, |ray| along(&ray.slice(0, max), min));
                ways.each(each_ray).only_if(grid.on_board(site))
            })
        });
        Ok(moves.then(then))
    }
);

/// The way from `(from)` to `(to)`, if they are neighbours, and otherwise the way that the piece faces.
fn forward(cx: &Lowerer, grid: Grid) -> Int {
    let ways = List::of(
        cx.sites(grid.layer)
            .directions(Relation::All)
            .iter()
            .rev()
            .map(|&way| way.into()),
    );
    ways.filter(|way| grid.steps(&FROM.get(), way).contains(TO))
        .nth(0, facing_of(cx, &grid.what(FROM)))
}
