//! The methods that learn from labelled positions: `brp`, `priority`, `casing`, `cbr` and `lda`.

mod cases;
mod examples;
mod fisher;
mod perceptron;
mod refinement;

use std::sync::Arc;

use rayon::prelude::*;

pub(super) use cases::Case;
use cases::Library;
use examples::{Example, Teacher};
use refinement::Estimator;
pub(super) use refinement::Refinement;

use gdc_engine::{Game, PlayError};

use super::curve::Point;
use super::duel::in_parallel;
use super::model::Knowledge;
use super::plan::Purpose;
use super::sowing::{Feature, Mobility};
use super::training::{Learner, Progress};
use super::{Method, Plan, Rows, Weight, dot};
use crate::agent::seeded;
use crate::statistics::Mean;

const FOLDS: usize = 5;

/// The most cases in a library.
const MAX_CASES: usize = 20_000;

/// So many positions of each game are classified when it is left out.
const TESTED: usize = 8;

pub(super) struct Supervised<'a> {
    plan: &'a Plan,
    rows: Arc<Rows>,
    teacher: Teacher<'a>,
    /// The moves of each game so far, and its examples.
    games: Vec<(Vec<usize>, Vec<Example>)>,
    /// The Tchoukaillon positions, which are in every training set and no test set.
    endgames: Vec<Example>,
}

/// What a method makes of some examples.
#[derive(Default)]
struct Fit {
    mobility: Option<Mobility>,
    weights: Vec<f32>,
    cases: Vec<Case>,
}

impl<'a> Supervised<'a> {
    pub(super) fn new(game: &'a Game, plan: &'a Plan, rows: Arc<Rows>) -> Self {
        let teacher = Teacher::new(game, plan, Arc::clone(&rows));
        Self {
            plan,
            rows,
            endgames: teacher.endgames(),
            teacher,
            games: Vec::new(),
        }
    }

    /// The examples of every game, or of all but those of one fold.
    fn examples(&self, left_out: Option<usize>) -> Vec<&Example> {
        let games = self
            .games
            .iter()
            .enumerate()
            .filter(|(number, _)| Some(number % FOLDS) != left_out);
        games.flat_map(|(_, (_, examples))| examples).collect()
    }

    fn fit(&self, left_out: Option<usize>) -> Fit {
        use Method::{Brp, Casing, Cbr, Lda, Priority};
        let (method, played, size) = (
            self.plan.method,
            self.examples(left_out),
            self.teacher.features.len(),
        );
        let classed: Vec<&Example> = played
            .iter()
            .copied()
            .chain(&self.endgames)
            .filter(|each| each.value != 0.0)
            .collect();
        let mut fit = Fit::default();
        if matches!(method, Brp | Priority | Casing) {
            fit.mobility = Some(self.best_mobility(&classed));
        }
        if matches!(method, Priority | Casing) {
            fit.weights = perceptron::train(
                &classed,
                size,
                &mut seeded(self.plan.seed_for(Purpose::Learning, 0)),
            );
        }
        if method == Lda {
            fit.weights = fisher::discriminant(&classed, size);
        }
        if matches!(method, Casing | Cbr) {
            // Under `casing` a case holds what the perceptron missed, and under `cbr`, which has no weights, all of it.
            let case = |each: &Example| {
                Case::new(&each.pits, each.value - dot(&fit.weights, &each.features))
            };
            let kept = MAX_CASES.min(played.len());
            let thinned = (0..kept).map(|index| played[index * played.len() / kept]);
            fit.cases = thinned.chain(&self.endgames).map(case).collect();
        }
        fit
    }

    /// The reading whose lead most often has the sign of the example's class.
    fn best_mobility(&self, examples: &[&Example]) -> Mobility {
        let agreement = |index: &usize| {
            examples
                .iter()
                .map(|each| (2.0 * credit(each.mobility[*index], each.value)) as u64)
                .sum::<u64>()
        };
        Mobility::ALL[(0..Mobility::ALL.len()).max_by_key(agreement).unwrap_or(0)]
    }

    /// How often a class is told right in a game that was not learnt from. Positions of one game are alike, so folds
    /// are of whole games, and so is the interval.
    fn cross_validate(&self) -> Mean {
        let accuracies = |fold: usize| -> Vec<f64> {
            let Fit {
                mobility,
                weights,
                cases,
            } = self.fit(Some(fold));
            let library = self
                .plan
                .beta
                .map(|beta| Library::new(&cases, 2 * self.rows.width(), beta));
            let estimator = Estimator::new(Arc::clone(&self.rows), mobility, weights, library);
            let accuracy = |(_, examples): &(_, Vec<Example>)| {
                let classed: Vec<&Example> =
                    examples.iter().filter(|each| each.value != 0.0).collect();
                let count = TESTED.min(classed.len());
                let tested =
                    (0..count).map(|index| classed[(2 * index + 1) * classed.len() / (2 * count)]);
                tested
                    .map(|each| credit(estimator.advantage(&each.pits).unwrap_or(0.0), each.value))
                    .collect::<Mean>()
                    .value()
            };
            self.games
                .iter()
                .skip(fold)
                .step_by(FOLDS)
                .filter_map(accuracy)
                .collect()
        };
        (0..FOLDS)
            .into_par_iter()
            .map(accuracies)
            .collect::<Vec<_>>()
            .into_iter()
            .flatten()
            .collect()
    }
}

/// 1 for an estimate with the right sign, and a half for one that does not choose.
fn credit(estimate: f32, value: f32) -> f64 {
    if estimate == 0.0 {
        0.5
    } else {
        f64::from((estimate > 0.0) == (value > 0.0))
    }
}

impl Learner for Supervised<'_> {
    fn round(&mut self, round: u32) -> Result<Point, PlayError> {
        let (first, teacher) = (self.plan.games_after(round), &self.teacher);
        self.games
            .extend(in_parallel(self.plan.games_per_round.into(), &|number| {
                let moves = teacher.play(first + number)?;
                teacher
                    .examples(first + number, &moves)
                    .map(|examples| (moves, examples))
            })?);
        let accuracy = self.cross_validate();
        let (value, margin) = accuracy
            .value()
            .map_or((0.5, 0.5), |value| (value, accuracy.margin()));
        let interval = [-margin, margin].map(|margin| (value + margin).clamp(0.0, 1.0) as f32);
        Ok(Point {
            games: self.games.len() as u64,
            value: value as f32,
            interval,
        })
    }

    fn knowledge(&self) -> Knowledge {
        let (
            Fit {
                mobility,
                weights,
                cases,
            },
            examples,
        ) = (self.fit(None), self.examples(None));
        let weight = |(index, (feature, weight)): (usize, (&Feature, f32))| {
            let values: Mean = examples
                .iter()
                .map(|each| f64::from(each.features[index]))
                .collect();
            Weight {
                feature: feature.name(),
                weight,
                spread: Some(values.deviation() as f32),
            }
        };
        Knowledge {
            mobility,
            weights: self
                .teacher
                .features
                .iter()
                .zip(weights)
                .enumerate()
                .map(weight)
                .collect(),
            cases,
        }
    }

    fn progress(&self) -> Progress {
        Progress {
            games: self.games.iter().map(|(moves, _)| moves.clone()).collect(),
            ..Progress::default()
        }
    }

    fn restore(&mut self, rounds: u32, Progress { games, .. }: Progress) -> Result<(), String> {
        if games.len() as u64 != self.plan.games_after(rounds) {
            return Err(format!(
                "it has {} games, not {}",
                games.len(),
                self.plan.games_after(rounds)
            ));
        }
        let replay =
            |(number, moves): (u64, Vec<usize>)| match self.teacher.examples(number, &moves) {
                Ok(examples) => Ok((moves, examples)),
                Err(error) => Err(format!("in game {}, {}", number + 1, error.summary())),
            };
        self.games = (0..).zip(games).map(replay).collect::<Result<_, _>>()?;
        Ok(())
    }
}
