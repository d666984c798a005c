//! Regions that the equipment declares: named regions, hands and tracks.

use super::fixed::labelled;
use crate::board::{SiteType, Track};
use crate::check::{Lowered, Spanned, ludemes};
use crate::ir::{ContainerKind, Features, Int, Reads, Region, Role, Var};
use crate::ludemes::draft::NamedRegion;
use crate::ludemes::{Lowerer, PlayerOrRole};
use crate::source::{Code, Diagnostic, Severity, nearest};
use crate::state::SiteSet;

/// Whether a name is read as a label: a number, after at most two letters or three that begin alike.
fn is_label(name: &str) -> bool {
    let letters = name.trim_end_matches(|c: char| c.is_ascii_digit()).as_bytes();
    letters.len() < name.len()
        && letters.iter().all(u8::is_ascii_alphabetic)
        && (letters.len() <= 2 || (letters.len() == 3 && letters[0] == letters[1]))
}

/// The union of the declared regions that `wanted` picks.
///
/// Ludii oddity: their sites are worked out once, before play. Only a test of one site against a player's regions,
/// which `tested_live` asks for, sees the position as it is.
fn declared(cx: &mut Lowerer, tested_live: bool, wanted: impl Fn(&NamedRegion) -> bool) -> Lowered<Region> {
    let (mut parts, mut sites) = (Vec::new(), SiteSet::new());
    for index in 0..cx.game.regions.len() {
        if wanted(&cx.game.regions[index]) {
            parts.extend(cx.region_parts(index)?);
            sites.union_with(cx.region_before_play(index)?.words());
        }
    }
    let (live, span) = (Region::union(parts), cx.span());
    if !tested_live || live.reads().is_empty() {
        return Ok(Region::fixed(sites));
    }
    Ok(Region::with_test(
        live.reads(),
        move |_| sites.clone(),
        move |m, site| m.nested(span, |m| live.contains(m, site)),
    ))
}

/// The part of a track from one site to another, going on from the start if need be.
fn stretch(track: &Track, from: i32, to: i32) -> SiteSet {
    let Some(start) = (if from == -1 { Some(0) } else { track.index_of(from) }) else { return SiteSet::new() };
    let (before, after) = track.stops.split_at(start);
    let mut has_arrived = false;
    let sites = after.iter().chain(before).map(|stop| stop.site);
    sites.take_while(|&site| !std::mem::replace(&mut has_arrived, site == to)).collect()
}

/// A track that passes no site twice, laid out so that any stretch of it takes two look-ups.
struct Way {
    /// By site, its stop; empty if the track does pass a site twice.
    stops: Vec<Option<u16>>,
    /// By stop, the sites before it, and last of all every site.
    before: Vec<u128>,
}

impl Way {
    fn new(track: &Track, sites: usize) -> Self {
        let mut way = Self { stops: vec![None; sites], before: vec![0] };
        for (index, stop) in track.stops.iter().enumerate() {
            let (passed, bit) = (way.before[index], 1u128.unbounded_shl(stop.site as u32));
            way.before.push(passed | bit);
            if passed & bit != 0 {
                way.stops.clear();
            } else if let Some(known) = way.stops.get_mut(stop.site as usize) {
                *known = Some(index as u16);
            }
        }
        way
    }

    /// What [`stretch`] gives, if both sites are on the track.
    #[inline]
    fn stretch(&self, from: i32, to: i32) -> Option<u128> {
        let (first, last) = ((*self.stops.get(from as usize)?)?, (*self.stops.get(to as usize)?)?);
        let between = self.before[usize::from(first)] ^ self.before[usize::from(last) + 1];
        Some(if first <= last { between } else { between ^ self.before[self.before.len() - 1] })
    }
}

ludemes!(
    /// The sites of a player's hand.
    #[ludeme("sites Hand", example = "(sites Hand Mover)")]
    fn hand(cx: &mut Lowerer, _on: Option<SiteType>, owner: Option<PlayerOrRole>) -> Region {
        // Ludii oddity: `Shared` means the first hand, whoever owns it.
        let any_owner = matches!(owner, Some(PlayerOrRole::Role(Role::Shared)));
        let owner = owner.map_or(Int::Const(-1), |owner| owner.number(cx));
        Ok(cx.region(Reads::empty(), move |m| {
            let owner = owner.eval(m);
            let mut hands = m.setting.containers.iter().filter(|hand| hand.kind != ContainerKind::Board);
            let hand = hands.find(|hand| owner > 0 && (any_owner || hand.owner == owner));
            hand.map_or_else(SiteSet::new, |hand| hand.sites.clone().collect())
        }))
    }

    /// The sites of a track: the one that `(forEach Track …)` has reached, or else the first that fits the owner and name.
    #[ludeme("sites Track", example = "(sites Track)")]
    fn track(
        cx: &mut Lowerer,
        owner: Option<PlayerOrRole>,
        /// The track's name, or a part of it.
        #[default("\"\"")]
        name: String,
        #[named]
        #[default("-1")]
        from: Int,
        #[named]
        #[default("-1")]
        to: Int,
    ) -> Region {
        let owner = owner.map_or(Int::Const(0), |owner| owner.number(cx));
        let tracks = &cx.setting().board.tracks;
        let fits = |track: &Track, owner| {
            track.name == name || (track.name.contains(&name) && [0, owner].contains(&track.owner))
        };
        let first_for = |owner| tracks.iter().position(|track| fits(track, owner));
        let by_owner: Vec<Option<usize>> = (0..=cx.setting().everybody() as u32).map(first_for).collect();
        let whole = from.constant() == Some(-1) && to.constant() == Some(-1);
        let wholes: Vec<SiteSet> = tracks.iter().filter(|_| whole).map(|track| stretch(track, -1, -1)).collect();
        let is_never_set = cx.optimises() && !cx.has(Features::TRACK_LOOP);
        let numbered = cx.setting().layout.numbered();
        let is_on_sites = |track: &Track| track.stops.iter().all(|stop| stop.site < numbered as i32);
        if is_never_set
            && !whole
            && numbered <= 128
            && !cx.reads().contains(Reads::IMPURE)
            && tracks.iter().all(is_on_sites)
        {
            let ways: Vec<Way> = tracks.iter().map(|track| Way::new(track, numbered)).collect();
            return Ok(Region::wordwise(cx.reads(), numbered, move |m, word, sites| {
                let Some(index) = *by_owner.get(owner.eval(m) as usize).unwrap_or(&by_owner[0]) else { return 0 };
                let (from, to) = (from.eval(m), to.eval(m));
                let found = ways[index].stretch(from, to).map(|found| (found >> (64 * word)) as u64);
                sites & found.unwrap_or_else(|| stretch(&m.setting.board.tracks[index], from, to).word(word as usize))
            }));
        }
        Ok(cx.region(if is_never_set { Reads::empty() } else { Reads::TRACK }, move |m| {
            let index = match m.vars[Var::Track] {
                -1 => *by_owner.get(owner.eval(m) as usize).unwrap_or(&by_owner[0]),
                index => Some(index as usize),
            };
            match index.and_then(|index| Some((m.setting.board.tracks.get(index)?, wholes.get(index)))) {
                None => SiteSet::new(),
                Some((_, Some(whole))) => whole.clone(),
                Some((track, None)) => stretch(track, from.eval(m), to.eval(m)),
            }
        }))
    }

    /// The region that an enclosing ludeme, such as `(all Groups …)`, has reached.
    #[ludeme("sites", example = "(sites)")]
    fn current(cx: &mut Lowerer) -> Region {
        Ok(cx.region(Reads::GROUP, |m| m.group.clone()))
    }

    /// A player's regions: all of them, or those whose name contains this one.
    #[ludeme("sites", example = "(sites Mover)")]
    fn owned(cx: &mut Lowerer, owner: PlayerOrRole, _on: Option<SiteType>, #[default("\"\"")] name: String) -> Region {
        let owner = owner.number(cx);
        let mut of = |owner: i32| declared(cx, true, |region| region.owner == owner && region.name.contains(&name));
        if let Some(owner) = owner.constant() {
            return of(owner);
        }
        let regions = (0..=crate::ir::MAX_PLAYERS).map(of).collect::<Lowered<Vec<Region>>>()?;
        if let Some(sets) = regions.iter().map(|region| region.constant().cloned()).collect() {
            return Ok(Region::chosen(owner, sets));
        }
        let (same_owner, same_regions) = (owner.clone(), regions.clone());
        Ok(Region::with_test(
            cx.reads(),
            move |m| regions.get(owner.eval(m) as usize).map_or_else(SiteSet::new, |region| region.eval(m)),
            move |m, site| same_regions.get(same_owner.eval(m) as usize).is_some_and(|region| region.contains(m, site)),
        ))
    }

    /// The regions with this name, or the site with this label.
    #[ludeme("sites", example = "(sites \"B2\")")]
    fn named(cx: &mut Lowerer, on: Option<SiteType>, name: Spanned<String>) -> Region {
        if is_label(&name) {
            let layer = cx.layer(on);
            return Ok(labelled(cx.sites(layer), &[name.value]));
        }
        if cx.game.regions.iter().all(|region| region.name != *name) {
            let message = format!("no region is called \"{}\", so this has no sites", *name);
            let near =
                nearest(&name, cx.game.regions.iter().map(|region| &region.name)).map(|near| format!("\"{near}\""));
            let error = Diagnostic::error(Code::UnknownName, name.span, message).did_you_mean(near);
            cx.report(Diagnostic { severity: Severity::Warning, ..error });
        }
        declared(cx, false, |region| region.name == *name)
    }
);
