//! The value of a game under best play, where that can be proved.
//!
//! | The game has | Method | Module |
//! |---|---|---|
//! | No chance or secrets | Depth-first proof-number search | `proof`, led by `search` |
//! | Cycles that the search cannot settle | Retrograde analysis of every position | `graph`, `retrograde` |
//! | Chance | Value iteration over every position | `graph`, `expectation` |
//! | Secrets or simultaneous moves | CFR+ | `sequence_form`, `cfr` |
//!
//! Invariant: depends only on `Game` and `Position`, and every bound that it gives is proved. Positions are told apart
//! by a 64-bit hash.

mod analysis;
mod budget;
mod cfr;
mod expectation;
mod graph;
mod ordering;
mod perfect;
mod proof;
mod retrograde;
mod scoring;
mod search;
mod sequence_form;
mod transposition;

use gdc_engine::{Game, PlayError, Position};

pub use analysis::{Analysis, Candidate, Decision, Method, Solution, Unsolved};
pub use budget::{Budget, Progress};
pub(crate) use cfr::Equilibrium;

use analysis::Stop;
use budget::Meter;
use scoring::Scoring;

/// What is asked of a game.
#[derive(Clone, Copy, Default)]
pub struct Question<'a> {
    /// By default the start, which is an average where the start rules draw on chance.
    pub position: Option<&'a Position>,
    /// Whether to go on from the value to every best move, a line of best play and the margin of a win.
    pub wants_moves: bool,
    /// The exploitability at which CFR+ stops. By default, a hundred-thousandth of the largest value.
    pub tolerance: Option<f64>,
    pub progress: Option<Progress<'a>>,
}

/// Finds out as much as the budget allows. The steps that it takes come off the budget. It fails only if a rule does.
pub fn analyse(
    game: &Game,
    question: &Question,
    budget: &mut Budget,
) -> Result<Analysis, PlayError> {
    answer(game, question, budget, |scoring, meter, analysis| {
        if game.hides_information() || game.is_simultaneous() {
            cfr::analyse(game, question, scoring, meter, analysis).map(drop)
        } else {
            perfect::analyse(game, question, scoring, meter, analysis)
        }
    })
}

/// The value of a game of two players from its start.
pub fn solve(game: &Game, budget: &mut Budget) -> Result<Solution, Unsolved> {
    let analysis = analyse(game, &Question::default(), budget).map_err(|_| Unsolved::Fault)?;
    match analysis.values()?[..] {
        [first, second] => Ok(Solution {
            values: [first, second],
        }),
        _ => Err(Unsolved::Players),
    }
}

/// Best play in a game with secrets or simultaneous moves, if it can be found.
pub(crate) fn equilibrium(game: &Game, budget: &mut Budget) -> Option<Equilibrium> {
    let (question, mut found) = (Question::default(), None);
    answer(game, &question, budget, |scoring, meter, analysis| {
        found = Some(cfr::analyse(game, &question, scoring, meter, analysis)?);
        Ok(())
    })
    .ok()?;
    found
}

/// Has a method fill in an analysis, which holds what it had proved when it stopped.
fn answer(
    game: &Game,
    question: &Question,
    budget: &mut Budget,
    method: impl FnOnce(&Scoring, &Meter, &mut Analysis) -> Result<(), Stop>,
) -> Result<Analysis, PlayError> {
    let (scoring, meter) = (Scoring::new(game), Meter::new(budget, question.progress));
    let mut analysis = Analysis::new(game.players(), scoring.range);
    let outcome = match game.players() {
        1 | 2 => method(&scoring, &meter, &mut analysis),
        _ => Err(Unsolved::Players.into()),
    };
    budget.steps = budget.steps.saturating_sub(meter.spent());
    analysis.total = scoring.total();
    match outcome {
        Ok(()) => {}
        Err(Stop::Fault(error)) => return Err(error),
        // Bounds that were found along the way rest on what has turned out to be false.
        Err(Stop::Unsolved(Unsolved::NotZeroSum)) => {
            analysis = Analysis::new(game.players(), scoring.range);
            analysis.stopped = Some(Unsolved::NotZeroSum);
        }
        Err(Stop::Unsolved(why)) => analysis.stopped = Some(why),
    }
    Ok(analysis)
}

/// The position that is asked about, or each start, with its probability.
fn roots(game: &Game, question: &Question, meter: &Meter) -> Result<Vec<(f64, Position)>, Stop> {
    let mut roots = match question.position {
        Some(position) => vec![(1.0, position.clone())],
        None => {
            let most = meter.most_positions(game).min(meter.left() as usize);
            game.starts(most.max(1))?.ok_or(Unsolved::Chance)?
        }
    };
    meter.spend(roots.len() as u64)?;
    for (_, root) in &mut roots {
        root.set_budget(Some(meter.within_moves()));
    }
    Ok(roots)
}

#[cfg(test)]
mod tests;
