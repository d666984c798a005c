//! A heuristic for any game of two players: the log-odds that the first player wins, as a weighted sum of features.
//!
//! The weights are fitted to the results of random games. Material, score and lines that win are taken to be good until
//! those show otherwise, and any other feature counts only if it clearly goes with winning.

use std::sync::Arc;

use gdc_engine::schema::Place;
use gdc_engine::state::State;
use gdc_engine::{Game, Position};

use super::features::{Counts, FEATURES, Feature, Features, count_whole, for_each_piece};
use super::shape::{Shape, Topology};
use super::trials::Findings;
use crate::regression::{Fit, Observation, Prior, dot};
use crate::statistics::Mean;

/// The fit takes about so many positions.
const MAX_SAMPLES: usize = 2500;

/// The positions of one game share a result, so together they count for so many.
const SAMPLES_PER_GAME: f64 = 2.5;

/// What all of a player's pieces are taken to be worth beforehand.
const ARMY: f64 = 5.0;

/// What a line that lacks one piece is taken to be worth beforehand, where lines win.
const THREAT: f64 = 0.4;

/// How many standard errors from 0 a weight must be to be kept.
const CLEAR: f64 = 1.5;

/// The standard deviation from which an evaluation is telling.
const TELLING: f64 = 0.25;

pub(super) struct Evaluation {
    topology: Arc<Topology>,
    weights: Counts,
    /// By kind and place, what one piece adds.
    pub(super) pieces: Vec<f32>,
    places: usize,
    /// What an ordinary piece is worth. Where none is ever lost but a player can be blocked in, it is the prior.
    pub(super) piece: f32,
    /// By site, the neighbours that pieces have been seen to go to or come from.
    pub(super) paths: Vec<Vec<u32>>,
    /// Some weight is on how the pieces stand towards each other.
    pub(super) weighs_shape: bool,
    /// The mean length of a random game.
    pub(super) length: f64,
    /// Nearly every move brings a piece to a free site.
    pub(super) is_placing: bool,
    /// Players place only their own pieces, which stay there and stay theirs.
    pub(super) owners_tell_moves: bool,
    /// Nearly every move adds a piece or takes one, so that play cannot go round in circles.
    pub(super) converges: bool,
    /// Nearly every game is won by making a line.
    pub(super) lines_win: bool,
    /// Some moves capture, but not most.
    pub(super) has_exchanges: bool,
    /// It varies enough over the positions of random games to be worth searching by.
    pub(super) is_telling: bool,
}

impl Evaluation {
    pub(super) fn new(start: &Position, findings: &Findings, topology: Arc<Topology>) -> Self {
        let (schema, features) = (start.schema(), Features::new(start.game(), findings));
        let mut shape = Shape::new(&topology, true, true);
        let mut count = |state| {
            let mut counts = [0.0; FEATURES];
            for_each_piece(schema, state, |what, place, count| {
                features.add_piece(schema, (what, place, count as f32), &mut counts);
            });
            shape.see(state);
            count_whole(state, &shape, &mut counts);
            counts.map(f64::from)
        };
        // Counted from the start, so that the start is even however lopsided random play may be.
        let mut origin = count(start.state());
        origin[Feature::Constant as usize] = 0.0;
        origin[Feature::ToMove as usize] = 0.0;
        let stride = findings.samples.len().div_ceil(MAX_SAMPLES).max(1);
        let observations: Vec<Observation> = findings
            .samples
            .iter()
            .step_by(stride)
            .map(|sample| Observation {
                features: count(&sample.state)
                    .iter()
                    .zip(origin)
                    .map(|(own, first)| own - first)
                    .collect(),
                outcome: sample.first_player_won.into(),
                weight: (stride as f64 * SAMPLES_PER_GAME / sample.among as f64).min(1.0),
            })
            .collect();

        let mut pieces = 0.0f64;
        for state in findings
            .samples
            .iter()
            .step_by(16)
            .map(|sample| &sample.state)
            .chain([start.state()])
        {
            let mut own = 0.0;
            for_each_piece(schema, state, |_, _, count| own += f64::from(count));
            pieces = pieces.max(own);
        }
        let lines_win = 10 * findings.wins_with_line > 9 * findings.wins;
        let piece_prior = ARMY / (pieces / 2.0).max(3.0);
        let weights = fitted(&observations, piece_prior, lines_win);
        let spread = deviation(
            observations
                .iter()
                .map(|each| dot(&each.features, &weights)),
        );
        let mut weights: Counts = std::array::from_fn(|at| weights[at] as f32);
        weights[Feature::Constant as usize] = 0.0;
        weights[Feature::Constant as usize] = -weigh(&weights, &origin.map(|count| count as f32));

        let places = schema.layout.places();
        let piece = |at: usize| {
            let mut counts = [0.0; FEATURES];
            features.add_piece(schema, (at / places, at % places, 1.0), &mut counts);
            weigh(&weights, &counts)
        };
        let captures = findings.captures / findings.moves.max(1.0);
        Self {
            pieces: (0..schema.pieces.len() * places).map(piece).collect(),
            paths: topology.paths(|[a, b]| findings.journeys.contains(&[a.min(b), a.max(b)])),
            topology,
            weights,
            places,
            piece: match weights[Feature::Material as usize] {
                0.0 if asks_for_moves(start.game()) => piece_prior as f32,
                weight => weight,
            },
            weighs_shape: lines_win
                || weights[Feature::Room as usize..]
                    .iter()
                    .any(|&it| it != 0.0),
            owners_tell_moves: !findings.owners_mislead,
            converges: findings.placements + findings.captures > 0.8 * findings.moves,
            lines_win,
            length: findings.plies as f64 / findings.games.max(1) as f64,
            is_placing: findings.placements > 0.8 * findings.moves,
            has_exchanges: captures > 0.0 && captures < 0.5,
            is_telling: spread >= TELLING,
        }
    }

    /// One that counts only what has a weight.
    pub(super) fn shape(&self, may_count_contacts: bool) -> Shape<'_> {
        let (contacts, lines) = self.weights.split_at(Feature::OpenLines as usize);
        let matter = |weights: &[f32]| weights.iter().any(|&weight| weight != 0.0);
        let contacts = may_count_contacts && matter(&contacts[Feature::Room as usize..]);
        Shape::new(&self.topology, contacts, self.lines_win || matter(lines))
    }

    /// What the features that no one piece decides add for the first player.
    #[inline]
    pub(super) fn of_whole(&self, state: &State, shape: &Shape) -> f32 {
        let mut counts = [0.0; FEATURES];
        count_whole(state, shape, &mut counts);
        weigh(&self.weights, &counts)
    }

    /// What the piece on a place is worth to its owner.
    pub(super) fn worth_at(&self, position: &Position, place: Place) -> f32 {
        let piece = position.state().top(place);
        let worth = self.pieces[usize::from(piece.what) * self.places + usize::from(place)];
        if piece.who == 1 { worth } else { -worth }
    }
}

fn asks_for_moves(game: &Game) -> bool {
    let mut forms = game.description().outline().forms();
    forms.any(|form| form.head == "no Moves")
}

#[inline]
fn weigh(weights: &Counts, counts: &Counts) -> f32 {
    let mut sum = 0.0;
    for at in 0..FEATURES {
        sum += weights[at] * counts[at];
    }
    sum
}

fn deviation(values: impl Iterator<Item = f64>) -> f64 {
    values.collect::<Mean>().deviation()
}

/// Fits twice, the second time without the features that the first left in doubt. `piece` is the prior for material.
fn fitted(observations: &[Observation], piece: f64, lines_win: bool) -> Vec<f64> {
    let left_out = Prior {
        mean: 0.0,
        deviation: 1e-6,
    };
    let prior = |at: usize| {
        let spread = deviation(observations.iter().map(|each| each.features[at]));
        let is = |feature: Feature| at == feature as usize;
        let (mean, deviation) = match spread {
            _ if is(Feature::Constant) || is(Feature::ToMove) => (0.0, 3.0),
            0.0 if !is(Feature::Material) || !observations.is_empty() => return left_out,
            _ if is(Feature::Material) => (piece, piece),
            _ if is(Feature::OpenLines) && lines_win => (THREAT, THREAT / 4.0),
            _ if is(Feature::Score) => (0.5 / spread, 1.0 / spread),
            _ if is(Feature::Prizes)
                || is(Feature::Seeds)
                || is(Feature::FirstStore)
                || is(Feature::LastStore) =>
            {
                (0.0, 1.0 / spread)
            }
            _ => (0.0, 0.25 / spread),
        };
        Prior { mean, deviation }
    };
    let mut priors: Vec<Prior> = (0..FEATURES).map(prior).collect();
    let first = Fit::new(observations, &priors);
    for (at, prior) in priors.iter_mut().enumerate().skip(Feature::Score as usize) {
        let unit = (0..FEATURES).map(|each| f64::from(each == at)).collect();
        if prior.mean == 0.0
            && first.weights[at].abs() < CLEAR * first.covariance_with(unit)[at].sqrt()
        {
            *prior = left_out;
        }
    }
    let mut weights = Fit::new(observations, &priors).weights;
    for (weight, prior) in weights.iter_mut().zip(&priors) {
        if prior.deviation == left_out.deviation {
            *weight = 0.0;
        }
    }
    weights
}
