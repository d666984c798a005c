//! Labelled positions, from games that plain minimax plays against itself.

use std::sync::Arc;

use gdc_engine::{Game, PlayError, mix};
use rand::RngExt;

use crate::agent::{Agent, seeded};
use crate::learn::guide::{Guide, sign};
use crate::learn::plan::Purpose;
use crate::learn::sowing::{Feature, Mobility, Pits, endgames};
use crate::learn::training::MAX_PLIES;
use crate::learn::{Method, Plan, Rows};
use crate::search::{AlphaBeta, Blind};

/// So many plies at the start of a game are random, and give no examples.
const OPENING: usize = 4;

/// How much a capture counts for each ply that it lies further off.
const DISCOUNT: f32 = 0.95;

pub(super) struct Example {
    /// From the side of the player who is not to move, as all the rest is.
    pub(super) pits: Pits,
    pub(super) features: Vec<f32>,
    /// The lead by each of [`Mobility::ALL`].
    pub(super) mobility: [f32; 3],
    /// Its sign is the class, and 0 is in neither.
    pub(super) value: f32,
}

pub(super) struct Teacher<'a> {
    game: &'a Game,
    plan: &'a Plan,
    rows: Arc<Rows>,
    pub(super) features: Vec<Feature>,
}

impl<'a> Teacher<'a> {
    pub(super) fn new(game: &'a Game, plan: &'a Plan, rows: Arc<Rows>) -> Self {
        Self {
            game,
            plan,
            features: Feature::all(&rows),
            rows,
        }
    }

    fn example(&self, pits: Pits, value: f32) -> Example {
        let mobility = Mobility::ALL.map(|reading| reading.lead(&self.rows, &pits));
        Example {
            features: Feature::values(&self.features, &self.rows, &pits),
            mobility,
            pits,
            value,
        }
    }

    pub(super) fn endgames(&self) -> Vec<Example> {
        endgames(&self.rows)
            .into_iter()
            .map(|(pits, gain)| self.example(pits, gain))
            .collect()
    }

    /// The index of each move of a game.
    pub(super) fn play(&self, number: u64) -> Result<Vec<usize>, PlayError> {
        let seed = self.plan.seed_for(Purpose::Practice, number);
        let (mut position, mut random, mut moves) =
            (self.game.start(seed)?, seeded(mix(seed, 1)), Vec::new());
        let guide = Guide::Captures(Arc::clone(&self.rows));
        let minimax = AlphaBeta::light(self.plan.practice_depth, guide, seeded(mix(seed, 2)));
        let mut minimax = Blind::new(minimax, seeded(mix(seed, 3)));
        while !position.is_over() && moves.len() < MAX_PLIES {
            let count = position.move_count()?;
            let chosen = if moves.len() < OPENING {
                random.random_range(0..count)
            } else {
                minimax.choose(&mut position)?
            };
            position.advance(chosen)?;
            moves.push(chosen);
        }
        Ok(moves)
    }

    /// A discriminant judges whole positions, so its class is who won. A refinement is asked only about moves that the
    /// search rates alike, so its value is the lead in seeds gained beyond the search's horizon.
    pub(super) fn examples(&self, number: u64, moves: &[usize]) -> Result<Vec<Example>, PlayError> {
        let mut position = self
            .game
            .start(self.plan.seed_for(Purpose::Practice, number))?;
        let (mut seen, mut leads) = (Vec::new(), Vec::new());
        for &chosen in moves {
            seen.push(self.rows.waiting(&position));
            leads.push(self.rows.lead(&position, 1));
            position.advance(chosen)?;
        }
        leads.push(self.rows.lead(&position, 1));
        let mut gains = vec![0.0; leads.len()];
        for ply in (0..moves.len()).rev() {
            gains[ply] = leads[ply + 1] - leads[ply] + DISCOUNT * gains[ply + 1];
        }
        let label = |(ply, pits): (usize, Pits)| {
            let for_first = match self.plan.method {
                Method::Lda => 2.0 * position.utility(1) as f32 - 1.0,
                _ => gains
                    .get(ply + self.plan.depth as usize - 1)
                    .copied()
                    .unwrap_or(0.0),
            };
            let value = sign(pits.player == 1) * for_first;
            self.example(pits, value)
        };
        Ok(seen
            .into_iter()
            .enumerate()
            .skip(OPENING.min(moves.len() / 2))
            .map(label)
            .collect())
    }
}

#[cfg(test)]
impl Example {
    /// With a constant before these features.
    pub(super) fn at(features: &[f32], value: f32) -> Self {
        let pits = Pits {
            player: 1,
            seeds: Default::default(),
            captured: [0, 0],
        };
        Self {
            pits,
            features: [&[1.0], features].concat(),
            mobility: [0.0; 3],
            value,
        }
    }
}
