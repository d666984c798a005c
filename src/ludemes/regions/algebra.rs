//! Regions made from other regions.

use crate::ludemes::prelude::*;

ludemes!(
    /// The sites in either region.
    #[ludeme("union", example = "(union (sites Top) (sites Bottom))", implies = [Union])]
    fn union(_: &mut Lowerer, first: Region, second: Region) -> Region {
        Ok(Set::join([first, second]))
    }

    /// The sites in any of the regions.
    #[ludeme("union", example = "(union {(sites Top) (sites Left) (sites Centre)})", implies = [Union])]
    fn union_of(_: &mut Lowerer, regions: Vec<Region>) -> Region {
        Ok(Set::join(regions))
    }

    /// The sites in both regions.
    #[ludeme("intersection", example = "(intersection (sites Top) (sites Empty))", implies = [Intersection])]
    fn intersection(_: &mut Lowerer, first: Region, second: Region) -> Region {
        Ok(first.intersect(&second))
    }

    /// The sites in all of the regions.
    #[ludeme("intersection", example = "(intersection {(sites Top) (sites Left) (sites Empty)})", implies = [Intersection])]
    fn intersection_of(_: &mut Lowerer, regions: Vec<Region>) -> Region {
        Ok(regions
            .into_iter()
            .reduce(|kept, other| kept.intersect(&other))
            .unwrap_or_else(Set::empty))
    }

    /// A region less another, or less one site.
    #[ludeme("difference", example = "(difference (sites Board) (sites Corners))", implies = [Complement])]
    fn difference(_: &mut Lowerer, kept: Region, removed: SiteOrRegion) -> Region {
        Ok(kept.subtract(&removed.region()))
    }

    /// One region or another; by default, no sites.
    #[ludeme("if", example = "(if (is Mover P1) (sites Top) (sites Bottom))", implies = [ConditionalStatement])]
    fn conditional(
        _: &mut Lowerer,
        condition: Cond,
        then: Region,
        otherwise: Option<Region>,
    ) -> Region {
        Ok(condition.choose(then, otherwise.unwrap_or_else(Set::empty)))
    }

    /// The sites of a region that pass a test, in which `(site)` is each in turn.
    #[ludeme("forEach", example = "(forEach (sites Top) if:(is Empty (site)))", implies = [ControlFlowStatement])]
    fn filtered(_: &mut Lowerer, region: Region, #[named] if_: Cond) -> Region {
        Ok(region.filter_as(SITE, if_))
    }

    /// The union of a region over all the sites of another, each in turn being `(site)`.
    #[ludeme("forEach", example = "(forEach of:(sites Corners) (sites Around (site)))", implies = [ControlFlowStatement])]
    fn for_each_site(_: &mut Lowerer, #[named] of: Region, region: Region) -> Region {
        Ok(of.image_as(SITE, region))
    }

    /// The union of a region over some players, each in turn being `(player)`.
    #[ludeme("forEach", example = "(forEach {1 2} (sites Occupied by:Player))", implies = [ControlFlowStatement])]
    fn for_each_player(cx: &mut Lowerer, players: Array, region: Region) -> Region {
        Ok(players
            .filter(|player| player.within(0, cx.setting().everybody()))
            .image_as(PLAYER, region))
    }

    /// The union of a region over all the teams, each in turn being `(team)`.
    #[ludeme("forEach Team", example = "(forEach Team (forEach (team) (sites Occupied by:Player)))", implies = [ControlFlowStatement])]
    fn for_each_team(cx: &mut Lowerer, region: Region) -> Region {
        let members =
            |number: &Int| all_players(cx).filter(|player| tally(Tally::Team, player).is(number));
        let of_team = TEAM.get().is_empty().choose(Set::empty(), region);
        Ok(all_players(cx).image(|number| TEAM.with(members(number), of_team)))
    }

    /// The levels of a stack that pass a test, in which `(level)` is each in turn.
    #[ludeme("forEach Level", example = "(forEach Level at:0 if:(= 1 (who at:0 level:(level))))", implies = [ControlFlowStatement])]
    fn levels(
        cx: &mut Lowerer,
        on: Option<SiteType>,
        #[named] at: Int,
        #[default("FromTop")] direction: StackEnd,
        #[named]
        #[default("True")]
        if_: Cond,
        /// The first level to look at.
        #[named]
        #[default("-1")]
        start_at: Int,
    ) -> Region {
        let levels = grid(cx, on).levels(&at).to_set();
        Ok(start_at.bind(|start| {
            let is_reached = |level: &Int| match direction {
                StackEnd::FromBottom => level.at_least(start),
                StackEnd::FromTop => start.below(0) | level.at_most(start),
            };
            levels.filter(is_reached).filter_as(LEVEL, if_)
        }))
    }
);
