//! Chains of pieces that join regions.

use super::links::{Links, each_group};
use crate::ludemes::prelude::*;
use crate::ludemes::regions::{PresetRegion, preset};

choice!(
    enum Targets {
        Listed(Vec<Region>),
        Owned(Role),
        Preset(PresetRegion),
    }
);

/// The regions to be joined.
struct Goals {
    /// Whose they are, if they are a player's.
    owner: Option<Int>,
    /// By owner, or else just one list.
    regions: Vec<Vec<Region>>,
}

impl Goals {
    fn new(cx: &mut Lowerer, targets: Targets) -> Lowered<Self> {
        Ok(match targets {
            Targets::Listed(regions) => Self {
                owner: None,
                regions: vec![regions],
            },
            Targets::Preset(family) => Self {
                owner: None,
                regions: vec![preset(cx, family)],
            },
            Targets::Owned(role) => {
                let mut regions = vec![Vec::new(); cx.setting().everybody() as usize + 1];
                for index in 0..cx.game.regions.len() {
                    let owner = cx.game.regions[index].owner;
                    if let Some(owned) = regions
                        .get_mut(owner as usize)
                        .filter(|_| owner != 0 || role == Role::Neutral)
                    {
                        owned.extend(cx.region_parts(index)?);
                    }
                }
                Self {
                    owner: Some(number_of(cx, role)),
                    regions,
                }
            }
        })
    }

    /// What `measure` makes of the owner's regions.
    fn measure(&self, measure: impl Fn(&[Region]) -> Int) -> Int {
        let owner = self.owner.clone().unwrap_or(0.into());
        owner.switch(
            self.regions.iter().map(|regions| measure(regions)),
            measure(&[]),
        )
    }

    fn needed(&self, number: Option<Int>) -> Int {
        number.unwrap_or_else(|| self.measure(|regions| (regions.len() as i32).into()))
    }
}

fn touched(goals: &[Region], sites: &Set) -> Int {
    goals.iter().fold(0.into(), |count: Int, goal| {
        count + goal.intersect(sites).is_empty().pick(0, 1)
    })
}

ludemes!(
    /// Holds when the pieces joined to a site reach enough of some regions: those listed, a player's, or a family.
    #[ludeme("is Connected", example = "(is Connected {(sites Top) (sites Bottom)})", implies = [Connection])]
    fn is_connected(
        cx: &mut Lowerer,
        /// How many of the regions must be reached; by default all.
        number: Option<Int>,
        on: Option<SiteType>,
        #[named]
        #[default("(last To)")]
        at: Int,
        #[default("Adjacent")] directions: Headings,
        regions: Targets,
    ) -> Cond {
        // Ludii oddity: it counts a side for each of the sixteen winds, so all of them are never reached.
        if number.is_none()
            && matches!(
                regions,
                Targets::Preset(PresetRegion::Sides | PresetRegion::SidesNoCorners)
            )
        {
            return Ok(false.into());
        }
        let (grid, goals) = (grid(cx, on), Goals::new(cx, regions)?);
        let links = Links::new(cx, grid, directions);
        Ok(at.bind(|start| {
            grid.who(start).bind(|who| {
                let is_owners = all(goals.owner.iter().map(|owner| owner.is(who)));
                let chain = is_owners.choose(
                    links.flood(start, |site| grid.who(site).is(who)),
                    Set::single(start),
                );
                let reached = chain.bind(|chain| goals.measure(|regions| touched(regions, chain)));
                who.is_not(0)
                    & grid.on_board(start)
                    & goals
                        .needed(number)
                        .bind(|needed| needed.above(0) & reached.at_least(needed))
            })
        }))
    }

    /// Holds when a player can no longer join the first of some regions to enough of the others.
    #[ludeme("is Blocked", example = "(is Blocked {(sites Top) (sites Bottom)})", implies = [Connection])]
    fn is_blocked(
        cx: &mut Lowerer,
        /// How many of the regions must be reached; by default all.
        number: Option<Int>,
        on: Option<SiteType>,
        #[named] _at: Option<Int>,
        #[default("Adjacent")] directions: Headings,
        regions: Targets,
    ) -> Cond {
        let (grid, goals) = (grid(cx, on), Goals::new(cx, regions)?);
        let links = Links::new(cx, grid, directions);
        let own = grid.plane(Plane::Owner, goals.owner.clone().unwrap_or_else(mover));
        let open = Set::join([grid.board().filter(|site| grid.what(site).is(0)), own]);
        // How many of the regions one chain could join at best.
        let best = goals.measure(|regions| {
            let Some((first, others)) = regions.split_first() else {
                return 0.into();
            };
            let joined = |_: &Int, reach: &Set| {
                List::of([reach.len().is(1).pick(1, touched(others, reach) + 1)])
            };
            let chains = open.bind(|open| {
                each_group(
                    &first.intersect(open),
                    |start| links.flood(start, |site| open.contains(site)),
                    joined,
                )
            });
            chains.reduce(Arith::Max, first.is_empty().pick(0, 1))
        });
        Ok(goals
            .needed(number)
            .bind(|needed| needed.below(1) | best.below(needed)))
    }
);
