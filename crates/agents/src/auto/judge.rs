//! The evaluation as it suits one move, with the aims that random games cannot teach.
//!
//! Random play neither corners a last piece nor tires of a level game. So a player who is ahead closes in and exchanges,
//! and one who is not keeps pieces on the board and thinks little of a draw.

use gdc_engine::Position;

use super::evaluation::Evaluation;
use super::features::for_each_piece;
use super::shape::Shape;

/// A player with no more pieces than this, against twice as many, is hunted.
const HUNTED: u32 = 4;

/// A lead of so many pieces is one to press home.
const CLEAR_LEAD: f32 = 1.5;

/// As shares of a piece: the logarithm of the hunted player's freedom, a step towards a rival's piece, and keeping one
/// more piece of either player's in the game.
const FREEDOM: f32 = 0.4;
const APPROACH: f32 = 0.03;
const EXCHANGE: f32 = 0.04;

/// Any more steps than this are all alike.
const FAR: f32 = 12.0;

/// How much worse than a level game a draw is, in log-odds.
const CONTEMPT: f32 = 0.15;

pub(super) struct Judge<'a> {
    pub(super) evaluation: &'a Evaluation,
    shape: Shape<'a>,
    /// By kind and place, what one piece adds for the first player.
    pieces: Vec<f32>,
    constant: f32,
    /// The player who is hunted, from 0, and what the logarithm of their freedom adds.
    prey: Option<(usize, f32)>,
    /// What a draw is worth to the first seat.
    pub(super) draw: f32,
}

impl<'a> Judge<'a> {
    pub(super) fn new(evaluation: &'a Evaluation, root: &Position) -> Self {
        let mut judge = Self {
            evaluation,
            shape: evaluation.shape(true),
            pieces: evaluation.pieces.clone(),
            constant: 0.0,
            prey: None,
            draw: match root.seat_to_move() {
                1 => -CONTEMPT,
                _ => CONTEMPT,
            },
        };
        if evaluation.piece > 0.0 && !evaluation.is_placing {
            let before = judge.for_first_player(root);
            judge.take_aim(root, before);
            // The aims only tell the positions to come from this one.
            judge.constant = before - judge.for_first_player(root);
        }
        judge
    }

    fn take_aim(&mut self, root: &Position, first_players_lead: f32) {
        let (schema, piece) = (root.schema(), self.evaluation.piece);
        let (counts, signs) = ([1, 2].map(|player| root.piece_count(player)), [1.0, -1.0]);
        let is_hunted = |&side: &usize| {
            (1..=HUNTED).contains(&counts[side]) && counts[1 - side] >= 2 * counts[side]
        };
        let trails = |&side: &usize| -signs[side] * first_players_lead >= CLEAR_LEAD * piece;
        let (prey, trailer) = ((0..2).find(is_hunted), (0..2).find(trails));
        self.prey = prey.map(|side| (side, signs[side] * FREEDOM * piece));

        let mover = usize::from(root.mover() == 2);
        let keeping = match trailer {
            _ if !self.evaluation.has_exchanges || prey.is_some() => 0.0,
            Some(side) => signs[side] * EXCHANGE * piece,
            None => signs[mover] * EXCHANGE * piece,
        };
        let quarry = prey.or(trailer.filter(|_| self.evaluation.has_exchanges));
        // The prey's freedom says all that room and cohesion would, and random hunters get those wrong.
        self.shape = self.evaluation.shape(prey.is_none());
        self.shape.see(root.state());
        let distances = quarry.map_or(Vec::new(), |side| {
            self.shape.distances(side, &self.evaluation.paths)
        });
        let kinds = self.pieces.chunks_mut(schema.layout.places().max(1));
        for (by_place, kind) in kinds.zip(&schema.pieces) {
            let side @ 0..2 = (kind.owner - 1) as usize else {
                continue;
            };
            by_place.iter_mut().for_each(|worth| *worth += keeping);
            if quarry == Some(1 - side) {
                for (worth, &steps) in by_place.iter_mut().zip(&distances) {
                    *worth -= signs[side] * APPROACH * piece * f32::from(steps).min(FAR);
                }
            }
        }
    }

    pub(super) fn is_hunt(&self) -> bool {
        self.prey.is_some()
    }

    /// For the first seat, which after a swap is the second player.
    #[inline]
    pub(super) fn log_odds(&mut self, position: &Position) -> f32 {
        match position.player_in(1) {
            1 => self.for_first_player(position),
            _ => -self.for_first_player(position),
        }
    }

    #[inline]
    fn for_first_player(&mut self, position: &Position) -> f32 {
        let (state, schema) = (position.state(), position.schema());
        let (places, mut sum) = (schema.layout.places(), self.constant);
        for_each_piece(schema, state, |what, place, count| {
            sum += self.pieces[what * places + place] * count as f32;
        });
        if self.evaluation.weighs_shape || self.prey.is_some() {
            self.shape.see(state);
        }
        if let Some((side, weight)) = self.prey {
            sum += weight * self.shape.freedom(side, &self.evaluation.paths).ln_1p();
        }
        sum + self.evaluation.of_whole(state, &self.shape)
    }

    /// Where the pieces stand, for ordering the moves of a position.
    pub(super) fn shape_of(&mut self, position: &Position) -> &Shape<'a> {
        self.shape.see(position.state());
        &self.shape
    }
}
