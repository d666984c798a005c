//! CFR+ (Tammelin 2014): regret matching with regrets kept from below 0, alternating updates and a linear average.
//!
//! An exact best response to each seat's average strategy bounds the value, so the bounds hold whenever it stops.

use std::collections::HashMap;

use gdc_engine::{Game, PlayError, Position};
use rayon::prelude::*;

use super::analysis::Stop;
use super::budget::Meter;
use super::scoring::Scoring;
use super::sequence_form::{Opening, Seat, SequenceForm};
use super::{Analysis, Method, Question, Unsolved, roots};

/// The exploitability that is aimed at, as a share of the largest value.
const TOLERANCE: f64 = 1e-5;

const ITERATIONS_PER_CHECK: u64 = 16;

/// An iteration gets through so many entries and sequences in the time of one move.
const ENTRIES_PER_STEP: usize = 50;

/// A thread takes so many sequences at a time.
const SEQUENCES_PER_PART: usize = 1 << 13;

/// A move that is made less often than this may be only what is left of the first iterations.
const RARE: f64 = 0.01;

/// A mixed strategy for each seat.
pub(crate) struct Equilibrium {
    /// By information set, the probability of each move in the order of [`Position::moves_by_label`].
    mixes: HashMap<u64, Box<[f32]>>,
}

impl Equilibrium {
    /// The index of each legal move with its probability. It reads only what the mover knows.
    pub(crate) fn mix(
        &self,
        position: &mut Position,
    ) -> Result<Option<Vec<(usize, f32)>>, PlayError> {
        let (order, key) = (position.moves_by_label()?, position.information_set()?);
        let mix = self.mixes.get(&key).filter(|mix| mix.len() == order.len());
        Ok(mix.map(|mix| order.into_iter().zip(mix.iter().copied()).collect()))
    }
}

/// One seat's part in the iteration. All its lists are by sequence.
struct Learner<'a> {
    seat: &'a Seat,
    regrets: Vec<f64>,
    /// The probability that the seat plays each sequence, if the others let it.
    plan: Vec<f64>,
    /// The weighted sum of its plans.
    average: Vec<f64>,
}

pub(super) fn analyse(
    game: &Game,
    question: &Question,
    scoring: &Scoring,
    meter: &Meter,
    analysis: &mut Analysis,
) -> Result<Equilibrium, Stop> {
    if game.is_match() && game.hides_information() {
        return Err(Unsolved::MatchWithSecrets.into());
    }
    meter.report("listing the information sets");
    let form = SequenceForm::new(roots(game, question, meter)?, scoring, meter)?;
    let tolerance = question.tolerance.unwrap_or(TOLERANCE * form.scale);
    let size = 2 * form.seats[0].entries.len() + form.seats[0].sequences + form.seats[1].sequences;
    let threads = meter.budget.threads;
    let [mut first, mut second] = form.seats.each_ref().map(Learner::new);
    let (mut outcome, mut iteration) = (Ok(()), 0);
    while outcome.is_ok() && !analysis.is_solved {
        iteration += 1;
        first.respond(&second.plan, iteration, threads);
        second.respond(&first.plan, iteration, threads);
        outcome = meter.spend(1 + (size / ENTRIES_PER_STEP) as u64);
        if iteration % ITERATIONS_PER_CHECK == 1 || outcome.is_err() {
            let low = -second.best_response(&first.average, threads);
            let high = first.best_response(&second.average, threads).max(low);
            let exploitability = (high - low) / 2.0;
            (analysis.bounds, analysis.exploitability) = ([low, high], Some(exploitability));
            analysis.is_solved = exploitability <= tolerance;
            meter.report(&format!("exploitability {exploitability:.6}"));
        }
    }
    analysis.method = Some(Method::Cfr);
    let mixes = [&first, &second].map(|learner| learner.behaviour(&learner.average));
    for Opening {
        decision,
        sequences,
    } in form.openings.iter().filter(|_| question.wants_moves)
    {
        let mut decision = decision.clone();
        for (candidate, &sequence) in decision.moves.iter_mut().zip(sequences) {
            let probability = mixes[decision.seat - 1][sequence];
            candidate.probability = Some(probability);
            candidate.is_best = analysis.is_solved.then_some(probability >= RARE);
        }
        analysis.decisions.push(decision);
    }
    if !analysis.is_solved {
        outcome?;
    }
    let sets = form.seats.iter().zip(&mixes).flat_map(|(seat, mix)| {
        let narrowed = |&probability: &f64| probability as f32;
        seat.sets.iter().map(move |set| {
            (
                set.key,
                mix[set.sequences.clone()].iter().map(narrowed).collect(),
            )
        })
    });
    Ok(Equilibrium {
        mixes: sets.collect(),
    })
}

impl<'a> Learner<'a> {
    fn new(seat: &'a Seat) -> Self {
        let zeros = vec![0.0; seat.sequences];
        let mut learner = Self {
            seat,
            regrets: zeros.clone(),
            plan: zeros.clone(),
            average: zeros,
        };
        learner.replan();
        learner
    }

    /// For each sequence, the probability of its last move: in proportion to some weights, or even if they are all 0.
    fn behaviour(&self, weights: &[f64]) -> Vec<f64> {
        let mut mix = vec![1.0; weights.len()];
        for set in &self.seat.sets {
            let total: f64 = weights[set.sequences.clone()].iter().sum();
            for sequence in set.sequences.clone() {
                mix[sequence] = match total > 0.0 {
                    true => weights[sequence] / total,
                    false => 1.0 / set.sequences.len() as f64,
                };
            }
        }
        mix
    }

    fn replan(&mut self) {
        self.plan = self.behaviour(&self.regrets);
        for set in &self.seat.sets {
            let reach = self.plan[set.parent];
            self.plan[set.sequences.clone()]
                .iter_mut()
                .for_each(|each| *each *= reach);
        }
    }

    /// What each sequence gains from the games that end with it, against a plan of the other seat's.
    fn gains(&self, other: &[f64], threads: usize) -> Vec<f64> {
        let (entries, mut gains) = (&self.seat.entries, vec![0.0; self.seat.sequences]);
        let part = |(part, gains): (usize, &mut [f64])| {
            let first = part * SEQUENCES_PER_PART;
            let [from, to] = [first, first + gains.len()]
                .map(|end| entries.partition_point(|entry| (entry.0 as usize) < end));
            for &(own, theirs, value) in &entries[from..to] {
                gains[own as usize - first] += value * other[theirs as usize];
            }
        };
        if threads > 1 && gains.len() > SEQUENCES_PER_PART {
            gains
                .par_chunks_mut(SEQUENCES_PER_PART)
                .enumerate()
                .for_each(part);
        } else {
            gains
                .chunks_mut(SEQUENCES_PER_PART)
                .enumerate()
                .for_each(part);
        }
        gains
    }

    fn respond(&mut self, other: &[f64], iteration: u64, threads: usize) {
        let (mut gains, mix) = (self.gains(other, threads), self.behaviour(&self.regrets));
        for set in self.seat.sets.iter().rev() {
            let value: f64 = set
                .sequences
                .clone()
                .map(|each| mix[each] * gains[each])
                .sum();
            for each in set.sequences.clone() {
                self.regrets[each] = (self.regrets[each] + gains[each] - value).max(0.0);
            }
            gains[set.parent] += value;
        }
        self.replan();
        for (sum, reach) in self.average.iter_mut().zip(&self.plan) {
            *sum += iteration as f64 * reach;
        }
    }

    /// The most that the seat can get against a sum of the other's plans.
    fn best_response(&self, other: &[f64], threads: usize) -> f64 {
        let mut gains = self.gains(other, threads);
        for set in self.seat.sets.iter().rev() {
            let own = gains[set.sequences.clone()].iter().copied();
            gains[set.parent] += own.fold(f64::MIN, f64::max);
        }
        // Every plan plays the empty sequence, so that has the sum of the weights.
        gains[0] / other[0]
    }
}
