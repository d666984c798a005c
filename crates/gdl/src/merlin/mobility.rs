//! Mobility: the most sites that a piece may go to, as seen in play and when it stands alone on the board.

use foldhash::{HashMap, HashSet};
use gdc_board::Site;
use gdc_ir::logic::{Logic, Stage};
use gdc_ir::schema::bits;

use super::projections::some_states;
use super::{Equipment, Target};
use crate::samples::{Facts, LANES, Sample, signals};

/// The gates that trying lone pieces may evaluate.
const MAX_WORK: usize = 100_000_000;

/// By kind. One that never moves may occupy one site: its own.
pub(super) fn of_pieces(logic: &Logic, equipment: &Equipment, samples: &[Sample]) -> Vec<usize> {
    let (pieces, states) = (&equipment.pieces, some_states(samples));
    let mut most = vec![1; pieces.kinds.len()];
    // By kind, a state in which one could move.
    let mut stages: Vec<Option<&Facts>> = vec![None; pieces.kinds.len()];
    for (state, kind, reach) in reaches(logic, equipment, &states) {
        most[kind] = reach.max(most[kind]);
        stages[kind].get_or_insert(states[state]);
    }
    let (blanks, mut work) = (pieces.facts_of(0), 0);
    for (kind, stage) in stages
        .into_iter()
        .enumerate()
        .filter_map(|(kind, stage)| Some((kind, stage?)))
    {
        let elsewhere = || {
            stage
                .iter()
                .copied()
                .filter(|&fact| pieces.places[fact].is_none())
        };
        let alone = |(site, fact): (usize, Option<usize>)| {
            let empty = blanks
                .iter()
                .enumerate()
                .filter(|&(other, _)| other != site)
                .filter_map(|(_, blank)| *blank);
            Some(elsewhere().chain(empty).chain([fact?]).collect())
        };
        work += blanks.len().div_ceil(LANES) * (logic.net.size() + LANES * blanks.len());
        if work < MAX_WORK {
            let lone: Vec<Facts> = pieces
                .facts_of(kind as u16)
                .into_iter()
                .enumerate()
                .filter_map(alone)
                .collect();
            let found = reaches(logic, equipment, &Vec::from_iter(&lone));
            most[kind] = found
                .into_iter()
                .map(|(.., reach)| reach)
                .fold(most[kind], usize::max);
        }
    }
    most
}

/// For each piece that can move in some states: which state, its kind, and to how many sites.
fn reaches(logic: &Logic, equipment: &Equipment, states: &[&Facts]) -> Vec<(usize, usize, usize)> {
    let mut found = Vec::new();
    for (batch, states) in states.chunks(LANES).enumerate() {
        let signals = signals(logic, states.iter().copied(), Stage::Legal);
        let mut targets: HashMap<(usize, Site), HashSet<Site>> = HashMap::default();
        for offer in logic.roles.iter().flat_map(|role| &role.offers) {
            let ends = &equipment.ends[offer.number as usize];
            if let (Some(from), &Target::Site(to)) = (ends.from, &ends.to) {
                bits(offer.legal.read(&signals)).for_each(|lane| {
                    _ = targets.entry((lane as usize, from)).or_default().insert(to)
                });
            }
        }
        for (lane, state) in states.iter().enumerate() {
            let reach = |(_, site, kind)| {
                Some((
                    batch * LANES + lane,
                    usize::from(kind),
                    targets.get(&(lane, site))?.len(),
                ))
            };
            found.extend(equipment.pieces.standing(state).filter_map(reach));
        }
    }
    found
}
