//! Temporal-difference learning by self-play, for any two-player game.
//!
//! The expected result is the hyperbolic tangent of a weighted sum. Each round plays games with the weights held still,
//! and then moves them towards every position's λ-return: a blend of what the searches that followed found, and the end.

mod descent;
mod survey;

use std::sync::Arc;

use gdc_engine::mix;
use rand::RngExt;

use descent::{Sample, descend};
pub(super) use survey::Survey;

use gdc_engine::{Belief, Game, PlayError, Position};

use super::curve::Point;
use super::duel::in_parallel;
use super::guide::{Guide, expected_result, sign};
use super::model::{Knowledge, weights_for};
use super::plan::Purpose;
use super::training::{Learner, MAX_PLIES, Progress};
use super::{Plan, Weight};
use crate::agent::seeded;
use crate::search::{AlphaBeta, Heuristic, choose_unseeing};

const LAMBDA: f32 = 0.7;

/// The first plies of a game are random, and so is this share of the rest.
const OPENING: usize = 2;
const EXPLORATION: f64 = 0.08;

/// The size of a step in the first round, and in the last.
const STEP: [f32; 2] = [0.01, 0.001];

/// So many games are in memory at once.
const BATCH: u64 = 256;

pub(super) struct Td<'a> {
    game: &'a Game,
    plan: &'a Plan,
    survey: Arc<Survey>,
    weights: Vec<f32>,
    /// Of each feature in the latest games.
    spreads: Vec<f32>,
}

/// How many games take about half a minute, judged without a clock so that every run agrees.
pub(super) fn affordable_games(game: &Game, depth: u32) -> u32 {
    const PILOTS: u64 = 4;
    const WORK: f64 = 3.2e8;
    let mut work = 0.0;
    // A fault in the rules is left for real play to report.
    for mut position in (0..PILOTS).filter_map(|seed| game.start(seed).ok()) {
        while let (Ok(moves @ 1..), ..MAX_PLIES) = (position.move_count(), position.plies()) {
            let width = moves as f64 * if game.is_uncertain() { 6.0 } else { 1.0 };
            // Pruning leaves a few times the square root of a full tree, and a leaf costs more as the board fills.
            let leaves = 3.0 * width.powi(depth.div_ceil(2) as i32);
            work += leaves * (40 + moves + position.occupied().len()) as f64;
            if position.play_random().is_err() {
                break;
            }
        }
    }
    (WORK * PILOTS as f64 / work).clamp(64.0, 3000.0) as u32
}

impl<'a> Td<'a> {
    pub(super) fn new(game: &'a Game, plan: &'a Plan) -> Self {
        let survey = Arc::new(Survey::of(game));
        let zeros = vec![0.0; survey.names().len()];
        Self {
            game,
            plan,
            survey,
            weights: zeros.clone(),
            spreads: zeros,
        }
    }

    fn guide(&self) -> Guide {
        Guide::General(Arc::clone(&self.survey), self.weights[..].into())
    }

    fn play(&self, number: u64, guide: &Guide) -> Result<Vec<Sample>, PlayError> {
        let seed = self.plan.seed_for(Purpose::Practice, number);
        let (mut position, mut random) = (self.game.start(seed)?, seeded(mix(seed, 1)));
        let mut search = AlphaBeta::light(
            self.plan.practice_depth,
            guide.clone(),
            seeded(mix(seed, 2)),
        );
        let (mut scratch, mut samples, mut steps) = (position.clone(), Vec::new(), Vec::new());
        let mut beliefs: [Belief; 2] = Default::default();
        while !position.is_over() && position.plies() < MAX_PLIES {
            let (mut features, mut value) = (Vec::new(), 0.0);
            let mut think = |position: &mut Position| {
                self.survey
                    .visit(position, &mut scratch, |feature, value| {
                        features.push((feature, value))
                    })?;
                search
                    .search(position)
                    .inspect(|found| value = found.1)
                    .map(|found| found.0)
            };
            let best = match self.game.hides_information() {
                true => {
                    let belief =
                        std::slice::from_mut(&mut beliefs[usize::from(position.mover() != 1)]);
                    choose_unseeing(&mut position, belief, &mut random, |worlds| {
                        think(&mut worlds[0])
                    })?
                }
                false => think(&mut position)?,
            };
            samples.push(Sample::new(features));
            let explores = position.plies() < OPENING || random.random_bool(EXPLORATION);
            let chosen = if explores {
                random.random_range(0..position.move_count()?)
            } else {
                best
            };
            steps.push(Step {
                estimate: sign(position.mover() == 1) * expected_result(value),
                strayed: chosen != best,
            });
            position.advance(chosen)?;
        }
        let targets = returns(&steps, 2.0 * position.utility(1) as f32 - 1.0);
        samples
            .iter_mut()
            .zip(targets)
            .for_each(|(sample, target)| sample.target = target);
        Ok(samples)
    }

    fn named_weights(&self) -> Vec<Weight> {
        let weight = |(index, name): (usize, &String)| Weight {
            feature: name.clone(),
            weight: self.weights[index],
            spread: Some(self.spreads[index]),
        };
        self.survey.names().iter().enumerate().map(weight).collect()
    }
}

/// One ply of a game.
struct Step {
    /// The result for the first player that its search expected.
    estimate: f32,
    /// It was not the search's choice, so what followed says nothing of the position before it.
    strayed: bool,
}

fn returns(steps: &[Step], result: f32) -> Vec<f32> {
    let blend = |later: &mut f32, step: &Step| {
        *later = if step.strayed {
            step.estimate
        } else {
            (1.0 - LAMBDA) * step.estimate + LAMBDA * *later
        };
        Some(*later)
    };
    let mut returns: Vec<f32> = steps.iter().rev().scan(result, blend).collect();
    returns.reverse();
    returns
}

impl Learner for Td<'_> {
    fn round(&mut self, round: u32) -> Result<Point, PlayError> {
        let mut random = seeded(self.plan.seed_for(Purpose::Learning, round.into()));
        let step = STEP[0] * (STEP[1] / STEP[0]).powf(round as f32 / self.plan.rounds as f32);
        let end = self.plan.games_after(round + 1);
        for first in (self.plan.games_after(round)..end).step_by(BATCH as usize) {
            let guide = self.guide();
            let games = in_parallel(BATCH.min(end - first), &|number| {
                self.play(first + number, &guide)
            })?;
            let samples = games.into_iter().flatten().collect();
            self.spreads = descend(
                &mut self.weights,
                samples,
                step,
                |feature| self.survey.is_local(feature),
                &mut random,
            );
        }
        self.plan
            .test(self.game, round, &self.guide(), Heuristic::Material)
    }

    fn knowledge(&self) -> Knowledge {
        Knowledge {
            weights: self.named_weights(),
            ..Knowledge::default()
        }
    }

    fn progress(&self) -> Progress {
        Progress {
            weights: self.named_weights(),
            ..Progress::default()
        }
    }

    fn restore(&mut self, _: u32, Progress { weights, .. }: Progress) -> Result<(), String> {
        self.weights = weights_for(self.survey.names(), &weights)?;
        self.spreads = weights
            .iter()
            .map(|each| each.spread.unwrap_or(0.0))
            .collect();
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_result_flows_back_as_far_as_the_last_random_move() {
        let steps = [(0.5, false), (-0.5, true), (0.0, false), (0.5, false)];
        let found = returns(
            &steps.map(|(estimate, strayed)| Step { estimate, strayed }),
            1.0,
        );
        assert!(
            found
                .iter()
                .zip([-0.2, -0.5, 0.595, 0.85])
                .all(|(found, wanted)| (found - wanted).abs() < 1e-6)
        );
    }
}
