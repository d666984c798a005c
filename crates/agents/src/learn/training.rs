//! A run of any method, round by round, and its checkpoints.

use std::path::Path;
use std::sync::Arc;

use gdc_engine::{Game, PlayError};
use serde::{Deserialize, Serialize};

use super::curve::Point;
use super::evolution::Evolution;
use super::file::{Format, Subject};
use super::guide::Guide;
use super::model::{Knowledge, is_sane};
use super::plan::Purpose;
use super::supervised::Supervised;
use super::td::Td;
use super::{Duel, Method, Model, Plan, Weight};
use crate::agent::{Agent, seeded};
use crate::search::{AlphaBeta, Judge};

const FORMAT: Format = Format {
    noun: "checkpoint",
    version: 1,
};

/// Practice games stop here, so that a game which wanders costs no more than a few that do not.
pub(super) const MAX_PLIES: usize = 400;

/// One method's way of learning.
pub(super) trait Learner {
    /// Plays a round, numbered from 0, and learns from it. Gives the next point of the curve.
    fn round(&mut self, round: u32) -> Result<Point, PlayError>;

    fn knowledge(&self) -> Knowledge;

    /// All that the rounds to come depend on.
    fn progress(&self) -> Progress;

    /// Takes up from the end of so many rounds. Fails if that is not what the progress is from.
    fn restore(&mut self, rounds: u32, progress: Progress) -> Result<(), String>;
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Progress {
    /// The index of each move of each game.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) games: Vec<Vec<usize>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) population: Vec<Vec<f32>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) weights: Vec<Weight>,
}

#[derive(Serialize, Deserialize)]
struct Checkpoint {
    game: Subject,
    plan: Plan,
    curve: Vec<Point>,
    #[serde(flatten)]
    progress: Progress,
}

pub struct Training<'a> {
    game: &'a Game,
    subject: Subject,
    plan: &'a Plan,
    /// A point for each finished round.
    curve: Vec<Point>,
    learner: Box<dyn Learner + 'a>,
}

impl<'a> Training<'a> {
    /// Fails if the method does not suit the game.
    pub fn new(game: &'a Game, subject: Subject, plan: &'a Plan) -> Result<Self, String> {
        let rows = || plan.method.rows(game).map(Arc::new);
        let learner: Box<dyn Learner> = match plan.method {
            Method::Td => Box::new(Td::new(game, plan)),
            Method::Coevolution | Method::Genetic => Box::new(Evolution::new(game, plan, rows()?)),
            _ => Box::new(Supervised::new(game, plan, rows()?)),
        };
        Ok(Self {
            game,
            subject,
            plan,
            curve: Vec::new(),
            learner,
        })
    }

    pub fn rounds_done(&self) -> u32 {
        self.curve.len() as u32
    }

    pub fn play_round(&mut self) -> Result<Point, PlayError> {
        self.learner
            .round(self.rounds_done())
            .inspect(|&point| self.curve.push(point))
    }

    pub fn model(&self) -> Model {
        Model::new(
            self.subject.clone(),
            self.plan.clone(),
            self.curve.clone(),
            self.learner.knowledge(),
        )
    }

    pub fn checkpoint(&self) -> String {
        let (game, plan, curve) = (self.subject.clone(), self.plan.clone(), self.curve.clone());
        FORMAT.write(&Checkpoint {
            game,
            plan,
            curve,
            progress: self.learner.progress(),
        })
    }

    /// Fails unless the file is a sound checkpoint of this very run.
    pub fn resume(&mut self, path: &Path) -> Result<(), String> {
        let Checkpoint {
            game,
            plan,
            curve,
            progress,
        } = FORMAT.read(path)?;
        game.check(self.game)
            .map_err(|why| format!("the checkpoint {} {why}", path.display()))?;
        if plan != *self.plan {
            let settings = serde_json::to_string(&plan).unwrap_or_default();
            return Err(format!(
                "the checkpoint {} is from a run with other settings: {settings}",
                path.display()
            ));
        }
        let is_sound =
            |point: &Point| is_sane(point.value) && point.interval.into_iter().all(is_sane);
        if !(1..=plan.rounds as usize).contains(&curve.len()) || !curve.iter().all(is_sound) {
            return Err(FORMAT.damaged(path, "its curve is not that of this run"));
        }
        self.learner
            .restore(curve.len() as u32, progress)
            .map_err(|why| FORMAT.damaged(path, &why))?;
        self.curve = curve;
        Ok(())
    }
}

impl Plan {
    pub(super) fn practice_agent(&self, judge: impl Judge + 'static, seed: u64) -> Box<dyn Agent> {
        Box::new(AlphaBeta::light(self.practice_depth, judge, seeded(seed)))
    }

    /// A point of the curve, from games against `plain` that nothing is learnt from.
    pub(super) fn test(
        &self,
        game: &Game,
        round: u32,
        guide: &Guide,
        plain: impl Judge + Clone + Sync + 'static,
    ) -> Result<Point, PlayError> {
        let seed = self.seed_for(Purpose::Test, round.into());
        let duel = Duel {
            game,
            rows: None,
            opening: 4,
            limit: MAX_PLIES,
            seed,
        };
        let players = |[own, rival]: [u64; 2]| {
            [
                self.practice_agent(guide.clone(), own),
                self.practice_agent(plain.clone(), rival),
            ]
        };
        let results = duel.run(
            2 * u64::from(self.games_per_round.div_ceil(8).min(100)),
            &players,
            &|| (),
        )?;
        let (value, interval) = (
            results.score() as f32,
            results.interval().map(|bound| bound as f32),
        );
        Ok(Point {
            games: self.games_after(round + 1),
            value,
            interval,
        })
    }

    pub(super) fn games_after(&self, rounds: u32) -> u64 {
        u64::from(rounds) * u64::from(self.games_per_round)
    }
}
