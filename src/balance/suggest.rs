//! The search for a fairer starting position, one small change at a time.

use rand::seq::SliceRandom;

use super::setup::{Change, Setup};
use super::{Assessment, Study, Verdict};
use crate::agents::seeded;
use crate::engine::{Game, PlayError};
use crate::state::mix;

/// How many changes race in each round, and the games that each plays before the worse half drop out.
const CANDIDATES: usize = 12;
const FIRST_HEAT: u64 = 30;

pub(crate) struct Suggestion {
    /// In words, in the order made.
    pub(crate) changes: Vec<String>,
    /// A description that stands alone.
    pub(crate) text: String,
    pub(crate) game: Game,
    /// From games that had no part in choosing it.
    pub(crate) assessment: Assessment,
}

pub(crate) enum SuggestError {
    Play(PlayError),
    /// Why this game's start cannot be changed.
    Unsuited(String),
}

impl From<PlayError> for SuggestError {
    fn from(error: PlayError) -> Self {
        Self::Play(error)
    }
}

struct Candidate {
    change: Change,
    game: Game,
    /// Each seat's points so far.
    points: Vec<f64>,
}

/// The gap between the greatest and the least share.
fn gap(shares: &[f64]) -> f64 {
    shares.iter().copied().fold(f64::MIN, f64::max) - shares.iter().copied().fold(f64::MAX, f64::min)
}

/// Successive halving: gives the fairest candidate, and its shares of the points.
fn race(mut field: Vec<Candidate>, study: &Study, finished: &(dyn Fn() + Sync)) -> Option<(Candidate, Vec<f64>)> {
    let (mut played, mut heat) = (0, FIRST_HEAT);
    while played == 0 || field.len() > 1 {
        // A change under which the rules break down is no candidate.
        field.retain_mut(|candidate| {
            let shares = study.shares(&candidate.game, played..played + heat, finished);
            let scored = candidate.points.iter_mut().zip(shares.iter().flatten());
            scored.for_each(|(points, share)| *points += share * heat as f64);
            shares.is_ok()
        });
        (played, heat) = (played + heat, 2 * heat);
        field.sort_by(|a, b| gap(&a.points).total_cmp(&gap(&b.points)));
        field.truncate((field.len() / 2).max(1));
    }
    let winner = field.pop()?;
    let shares = winner.points.iter().map(|points| points / played as f64).collect();
    Some((winner, shares))
}

/// Makes up to `limit` changes to a game that stands alone as `text`, stopping at the first set-up that proves fair.
/// `before` is the verdict on it as it is, and `tell` hears of each change.
pub(crate) fn suggest(
    text: &str,
    before: &Assessment,
    study: &Study,
    limit: usize,
    finished: &(dyn Fn() + Sync),
    mut tell: impl FnMut(&str, &[f64]),
) -> Result<Suggestion, SuggestError> {
    let mut setup = Setup::new(text, study.seed)?;
    let (mut shares, mut changes, mut best) = (before.mean_shares(), Vec::new(), None::<Suggestion>);
    for round in 1..=limit {
        let seed = mix(study.seed, round as u64);
        let mut options = setup.changes_towards_balance(&shares);
        options.iter_mut().for_each(|kind| kind.shuffle(&mut seeded(seed)));
        // Additions, promotions and removals take turns, so that the most numerous do not crowd out the others.
        let mixed = (0..CANDIDATES).flat_map(|index| options.iter().filter_map(move |kind| kind.get(index)));
        let field = mixed.filter_map(|&change| {
            let game = setup.with(change).compile().ok()?;
            Some(Candidate { change, points: vec![0.0; game.players()], game })
        });
        let Some((winner, found)) = race(field.take(CANDIDATES).collect(), &Study { seed, ..study.clone() }, finished)
        else {
            break;
        };
        changes.push(setup.describe(winner.change));
        (setup, shares) = (setup.with(winner.change), found);
        tell(&changes[round - 1], &shares);
        if gap(&shares) > 2.0 * study.margin && round < limit {
            continue;
        }
        // Any round may claim fairness, so they share the chance of a wrong claim.
        let fresh = Study { seed: mix(seed, u64::MAX), error: study.error / limit as f64, ..study.clone() };
        let assessment = fresh.assess(&winner.game, finished)?;
        let is_fair = assessment.verdict() == Verdict::Fair;
        shares = assessment.mean_shares();
        if is_fair || best.as_ref().is_none_or(|best| assessment.balance() > best.assessment.balance()) {
            best = Some(Suggestion { changes: changes.clone(), text: setup.text(), game: winner.game, assessment });
        }
        if is_fair {
            break;
        }
    }
    best.ok_or_else(|| SuggestError::Unsuited("no piece is left that could be added, promoted or removed".to_owned()))
}
