//! Regions made from other regions.

use crate::board::SiteType;
use crate::check::ludemes;
use crate::ir::{Array, Cond, Int, Machine, Reads, Region, RegionForm, Var, sifter};
use crate::ludemes::topology::passing;
use crate::ludemes::{Lowerer, SiteOrRegion, StackEnd};
use crate::state::{SiteSet, Tally};

ludemes!(
    /// The sites in either region.
    #[ludeme("union", example = "(union (sites Top) (sites Bottom))", implies = [Union])]
    fn union(_: &mut Lowerer, first: Region, second: Region) -> Region {
        Ok(Region::union(vec![first, second]))
    }

    /// The sites in any of the regions.
    #[ludeme("union", example = "(union {(sites Top) (sites Left) (sites Centre)})", implies = [Union])]
    fn union_of(_: &mut Lowerer, regions: Vec<Region>) -> Region {
        Ok(Region::union(regions))
    }

    /// The sites in both regions.
    #[ludeme("intersection", example = "(intersection (sites Top) (sites Empty))", implies = [Intersection])]
    fn intersection(_: &mut Lowerer, first: Region, second: Region) -> Region {
        Ok(Region::intersection(vec![first, second]))
    }

    /// The sites in all of the regions.
    #[ludeme("intersection", example = "(intersection {(sites Top) (sites Left) (sites Empty)})", implies = [Intersection])]
    fn intersection_of(_: &mut Lowerer, regions: Vec<Region>) -> Region {
        Ok(Region::intersection(regions))
    }

    /// A region less another, or less one site.
    #[ludeme("difference", example = "(difference (sites Board) (sites Corners))", implies = [Complement])]
    fn difference(_: &mut Lowerer, kept: Region, removed: SiteOrRegion) -> Region {
        Ok(kept.difference(removed.region()))
    }

    /// One region or another; by default, no sites.
    #[ludeme("if", example = "(if (is Mover P1) (sites Top) (sites Bottom))", implies = [ConditionalStatement])]
    fn conditional(cx: &mut Lowerer, condition: Cond, then: Region, otherwise: Option<Region>) -> Region {
        let branches = [otherwise.unwrap_or_else(|| Region::fixed(SiteSet::new())), then];
        if let Some(holds) = condition.constant() {
            return Ok(branches[usize::from(holds)].clone());
        }
        Ok(Region::with_form(cx.reads(), RegionForm::Either(condition, branches)))
    }

    /// The sites of a region that pass a test, in which `(site)` is each in turn.
    #[ludeme("forEach", example = "(forEach (sites Top) if:(is Empty (site)))", implies = [ControlFlowStatement])]
    fn filtered(cx: &mut Lowerer, region: Region, #[named] if_: Cond) -> Region {
        let (span, reads) = (cx.span(), region.reads() | if_.reads().binding(&[Var::Site]));
        // A sieve looks at the planes, which what is folded must not.
        if reads.contains(Reads::SITES) && !reads.contains(Reads::IMPURE) {
            let layer = cx.setting().layout.default_layer();
            let sieve = cx.sieve(layer, if_.clone(), [Var::Site; 2]);
            let among =
                move |m: &mut Machine, word, sites| if m.spend(16, span) { sieve.sift(m, word, sites) } else { 0 };
            return Ok(Region::with_form(reads, RegionForm::Filtered(region, if_, sifter(among))));
        }
        Ok(Region::new(reads, move |m| {
            let sites = region.eval(m);
            if m.spend(sites.len() as i64, span) { passing(m, Var::Site, &if_, sites) } else { SiteSet::new() }
        }))
    }

    /// The union of a region over all the sites of another, each in turn being `(site)`.
    #[ludeme("forEach", example = "(forEach of:(sites Corners) (sites Around (site)))", implies = [ControlFlowStatement])]
    fn for_each_site(cx: &mut Lowerer, #[named] of: Region, region: Region) -> Region {
        let span = cx.span();
        Ok(Region::new(of.reads() | region.reads().binding(&[Var::Site]), move |m| {
            let mut all = SiteSet::new();
            for site in of.eval(m).iter() {
                if m.spend(1, span) {
                    all.union_with(m.with(Var::Site, site, |m| region.eval(m)).words());
                }
            }
            all
        }))
    }

    /// The union of a region over some players, each in turn being `(player)`.
    #[ludeme("forEach", example = "(forEach {1 2} (sites Occupied by:Player))", implies = [ControlFlowStatement])]
    fn for_each_player(cx: &mut Lowerer, players: Array, region: Region) -> Region {
        let span = cx.span();
        Ok(Region::new(players.reads() | region.reads().binding(&[Var::Player]), move |m| {
            let mut all = SiteSet::new();
            for player in players.eval(m) {
                if (0..=m.setting.everybody()).contains(&player) && m.spend(1, span) {
                    all.union_with(m.with(Var::Player, player, |m| region.eval(m)).words());
                }
            }
            all
        }))
    }

    /// The union of a region over all the teams, each in turn being `(team)`.
    #[ludeme("forEach Team", example = "(forEach Team (forEach (team) (sites Occupied by:Player)))", implies = [ControlFlowStatement])]
    fn for_each_team(cx: &mut Lowerer, region: Region) -> Region {
        let span = cx.span();
        Ok(Region::new(Reads::STATE | region.reads().difference(Reads::TEAM), move |m| {
            let (outer, players, mut all) = (m.team, 1..=m.setting.players, SiteSet::new());
            for number in players.clone() {
                m.team = players.clone().filter(|&player| m.state.tally(Tally::Team, player) == number).collect();
                if !m.team.is_empty() && m.spend(1, span) {
                    all.union_with(region.eval(m).words());
                }
            }
            m.team = outer;
            all
        }))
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
        let (layer, span) = (cx.layer(on), cx.span());
        let reads = Reads::SITES | at.reads() | start_at.reads() | if_.reads().binding(&[Var::Level]);
        Ok(Region::new(reads, move |m| {
            let (site, start) = (at.eval(m), start_at.eval(m));
            let height = m.state.height(layer.place(site));
            let levels = match direction {
                _ if start < 0 => 0..height,
                StackEnd::FromBottom => start..height,
                StackEnd::FromTop => 0..height.min(start.saturating_add(1)),
            };
            levels.filter(|&level| m.spend(1, span) && m.with(Var::Level, level, |m| if_.eval(m))).collect()
        }))
    }
);
