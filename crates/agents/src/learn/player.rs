//! A model as an agent.

use std::sync::Arc;

use gdc_engine::{Game, PlayError, Position};
use gdc_source::printable;

use super::guide::Guide;
use super::model::{Knowledge, weights_for};
use super::sowing::Feature;
use super::supervised::Refinement;
use super::td::Survey;
use super::{Method, Model, Plan, Rows};
use crate::agent::{Agent, Random};
use crate::search::{AlphaBeta, Searcher};

/// What a model knows, in the terms of one game.
pub(crate) struct Mind {
    guide: Guide,
    refinement: Option<Refinement>,
}

impl Mind {
    /// Fails if the knowledge has the wrong shape for the game.
    pub(super) fn new(game: &Game, plan: &Plan, knowledge: &Knowledge) -> Result<Self, String> {
        Self::bind(game, plan, knowledge).map_err(|why| printable(&why))
    }

    fn bind(game: &Game, plan: &Plan, knowledge: &Knowledge) -> Result<Self, String> {
        if plan.method == Method::Td {
            let survey = Survey::of(game);
            let weights = weights_for(survey.names(), &knowledge.weights)?;
            return Ok(Self {
                guide: Guide::General(Arc::new(survey), weights.into()),
                refinement: None,
            });
        }
        let rows = Arc::new(Rows::of(game)?);
        let features = match plan.method {
            Method::Brp | Method::Cbr => Vec::new(),
            Method::Coevolution => Feature::six(),
            Method::Genetic => Feature::twelve(),
            _ => Feature::all(&rows),
        };
        let names: Vec<String> = features.iter().map(|feature| feature.name()).collect();
        let weights = weights_for(&names, &knowledge.weights)?;
        Ok(match plan.method {
            Method::Lda => Self {
                guide: Guide::Discriminant(rows, features.into(), weights.into()),
                refinement: None,
            },
            Method::Coevolution | Method::Genetic => Self {
                guide: Guide::Evolved(rows, features.into(), weights.into()),
                refinement: None,
            },
            _ => Self {
                refinement: Some(Refinement::new(&rows, plan, weights, knowledge)?),
                guide: Guide::Captures(rows),
            },
        })
    }
}

pub struct Player {
    /// As the user wrote it.
    name: String,
    model: Arc<Model>,
    depth: u32,
    random: Random,
    /// An agent is made before its game is known, so this waits for the first move.
    seat: Option<Seat>,
    overrides: u32,
}

struct Seat {
    game: Game,
    mind: Arc<Mind>,
    search: AlphaBeta<Guide>,
}

impl Player {
    /// `depth` replaces the model's own.
    pub fn new(name: &str, model: &Arc<Model>, depth: Option<u32>, random: Random) -> Self {
        let depth = depth.unwrap_or(model.plan.depth);
        Self {
            name: name.to_owned(),
            model: Arc::clone(model),
            depth,
            random,
            seat: None,
            overrides: 0,
        }
    }

    fn sit(&self, position: &Position) -> Result<Seat, PlayError> {
        let game = position.game().clone();
        let mind = self
            .model
            .mind(&game)
            .map_err(|why| position.refusal(format!("{} {why}", self.name)))?;
        Ok(Seat {
            search: AlphaBeta::light(self.depth, mind.guide.clone(), self.random.clone()),
            game,
            mind,
        })
    }
}

impl Searcher for Player {}

impl Agent for Player {
    fn choose(&mut self, position: &mut Position) -> Result<usize, PlayError> {
        let seat = self
            .seat
            .take()
            .filter(|seat| std::ptr::eq(seat.game.schema(), position.game().schema()));
        let seat = seat.map_or_else(|| self.sit(position), Ok)?;
        let Seat { mind, search, .. } = self.seat.insert(seat);
        let Some(refinement) = &mind.refinement else {
            return search.choose(position);
        };
        let recommended = search.best_moves(position)?;
        let chosen = refinement.choose(position, &recommended)?;
        self.overrides += u32::from(chosen != recommended[0]);
        Ok(chosen)
    }

    fn overrides(&self) -> Option<u32> {
        (self.model.plan.method == Method::Cbr).then_some(self.overrides)
    }
}
