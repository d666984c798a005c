//! Chains of pieces that join regions.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::search::{Links, held_by, holding};
use crate::board::SiteType;
use crate::check::{Lowered, choice, ludemes};
use crate::ir::{Cond, CondForm, Fit, Headings, Int, Machine, Pattern, Reads, Region, Role};
use crate::ludemes::Lowerer;
use crate::ludemes::regions::{PresetRegion, preset};
use crate::state::{Plane, Players, SiteSet};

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
    /// The same, if none of them ever changes.
    fixed: Option<Vec<Vec<SiteSet>>>,
}

impl Goals {
    fn new(cx: &mut Lowerer, targets: Targets) -> Lowered<Self> {
        let (owner, regions) = match targets {
            Targets::Listed(regions) => (None, vec![regions]),
            Targets::Preset(family) => (None, vec![preset(cx, family)?]),
            Targets::Owned(role) => {
                let mut by_owner = vec![Vec::new(); cx.setting().everybody() as usize + 1];
                for index in 0..cx.game.regions.len() {
                    let owner = cx.game.regions[index].owner;
                    if let Some(owned) =
                        by_owner.get_mut(owner as usize).filter(|_| owner != 0 || role == Role::Neutral)
                    {
                        owned.extend(cx.region_parts(index)?);
                    }
                }
                (Some(cx.role(role)), by_owner)
            }
        };
        let fixed = regions.iter().map(|list| list.iter().map(|region| region.constant().cloned()).collect()).collect();
        Ok(Self { owner, regions, fixed })
    }

    /// The owner, if there is one, and the regions' sites.
    #[inline]
    fn eval(&self, m: &mut Machine) -> (Option<i32>, Cow<'_, [SiteSet]>) {
        let owner = self.owner.as_ref().map(|owner| owner.eval(m));
        let index = owner.unwrap_or(0) as usize;
        let sites = match &self.fixed {
            Some(fixed) => Cow::Borrowed(fixed.get(index).map_or(&[][..], Vec::as_slice)),
            None => self.regions.get(index).into_iter().flatten().map(|region| region.eval(m)).collect(),
        };
        (owner, sites)
    }
}

#[inline]
fn touched(goals: &[SiteSet], sites: &[u64]) -> i32 {
    goals.iter().map(|goal| i32::from(goal.intersects(sites))).sum()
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
        if number.is_none() && matches!(regions, Targets::Preset(PresetRegion::Sides | PresetRegion::SidesNoCorners)) {
            return Ok(Cond::always(false));
        }
        let (layer, goals) = (cx.layer(on), Goals::new(cx, regions)?);
        let needs_all = |goals: &[SiteSet]| {
            number.as_ref().is_none_or(|number| number.constant().is_some_and(|number| number >= goals.len() as i32))
        };
        let by_owner = match (&goals.owner, &goals.fixed) {
            (Some(Int::Mover), Some(by_owner)) => Some(by_owner.clone()),
            (None, Some(shared)) => Some(vec![shared[0].clone(); cx.setting().everybody() as usize + 1]),
            _ => None,
        };
        let asks_for = |goals: &Vec<SiteSet>| number.as_ref().is_none_or(|n| n.constant() == Some(goals.len() as i32));
        let fit = if by_owner.iter().flatten().all(asks_for) { Fit::AtLeast } else { Fit::Loosely };
        let form = match (by_owner, &directions, &at) {
            (Some(goals), Headings::Fixed(directions), Int::LastTo)
                if layer.is_default() && goals.iter().all(|goals| needs_all(goals)) =>
            {
                CondForm::Needs(Pattern::Chain { directions: directions.clone(), goals }, fit)
            }
            _ => CondForm::Opaque,
        };
        let links = Links::new(cx, layer, directions);
        Ok(Cond::with_form(form, Reads::SITES | cx.reads(), move |m| {
            let start = at.eval(m);
            let who = i32::from(m.top(layer, start).who);
            if who == 0 || !layer.on_board(start) {
                return false;
            }
            let (owner, goals) = goals.eval(m);
            let needed = number.as_ref().map_or(goals.len() as i32, |number| number.eval(m));
            if needed < 1 {
                return false;
            }
            if owner.is_some_and(|owner| owner != who) {
                return goals.iter().filter(|goal| goal.contains(start)).count() as i32 >= needed;
            }
            let own =
                SmallVec::<[u64; 6]>::from_slice(m.state.plane(Plane::owner(who)).get(layer.words()).unwrap_or(&[]));
            touched(&goals, &own) >= needed && touched(&goals, links.flood(m, start, &own).words()) >= needed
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
        let (layer, goals) = (cx.layer(on), Goals::new(cx, regions)?);
        let links = Links::new(cx, layer, directions);
        Ok(cx.cond(Reads::SITES | Reads::MOVER, move |m| {
            let (owner, goals) = goals.eval(m);
            let needed = number.as_ref().map_or(goals.len() as i32, |number| number.eval(m));
            let Some((first, others)) = goals.split_first() else { return true };
            if needed <= 1 {
                return needed < 1 || first.is_empty();
            }
            let mut open = holding(m, layer, 0);
            open.union_with(held_by(m, layer, Players::only(owner.unwrap_or(m.mover()))).words());
            let mut starts = first.clone();
            starts.intersect_with(open.words());
            while let Some(start) = starts.pop_first() {
                let mut reach = links.flood(m, start, open.words());
                starts.subtract(reach.words());
                if reach.len() == 1 {
                    reach.remove(start);
                }
                if 1 + touched(others, reach.words()) >= needed {
                    return false;
                }
            }
            true
        }))
    }
);
