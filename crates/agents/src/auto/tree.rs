//! Monte Carlo tree search with a solver, for two players without chance.
//!
//! Where pieces are placed, or every move captures, it adds GRAVE (Cazenave 2015): a move is first judged by how often the
//! game is won by whoever makes it later on. Otherwise a playout is cut short and the evaluation judges it.

use gdc_engine::schema::bits;
use gdc_engine::state::Plane;
use gdc_engine::{Move, PlayError, Position, mix};
use rand::Rng;
use rand::seq::SliceRandom;

use super::clock::Clock;
use super::evaluation::Evaluation;
use super::judge::Judge;
use crate::agent::Random;
use crate::statistics::Mean;

/// The tree grows no larger.
const MAX_EDGES: usize = 1 << 22;
const MAX_TALLIES: usize = 1 << 23;

/// A node keeps tallies of its moves from so many visits, and they are used from so many more.
const VISITS_TO_TALLY: u32 = 12;
const TALLIES_TO_TRUST: u32 = 36;

/// The weight of exploration: with tallies, where the evaluation is telling, and otherwise.
const EXPLORATION: [f32; 3] = [0.25, 0.4, 0.6];

/// The smaller, the longer the tallies of a move outweigh the results of the move itself.
const GRAVE_BIAS: f32 = 0.003;

/// A playout stops after so many plies: with tallies, where the evaluation is telling, and otherwise.
const PLAYOUT_PLIES: [usize; 3] = [1000, 40, 200];

/// Where play can go round in circles, a result counts for this much less at each ply, so that the leader gets on with it.
const DISCOUNT: f32 = 0.995;

/// A playout is judged as if neither player led by more than this at the root, so that results still differ in a game
/// that is as good as decided.
const GREATEST_LEAD: f32 = 1.0;

/// Moves between two sites share so many tallies.
const JOURNEY_SLOTS: usize = 512;

/// Which moves share a tally.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Tallying {
    None,
    /// Those to the same site. Its owner at the end of a playout tells who made the move, so playouts run at full speed.
    ByOwner,
    /// The same, where the moves must be noted as they are made.
    BySite,
    ByJourney,
}

impl Tallying {
    fn suited_to(evaluation: &Evaluation) -> Self {
        match evaluation.is_placing {
            true if evaluation.owners_tell_moves => Self::ByOwner,
            true => Self::BySite,
            false if evaluation.converges && !evaluation.is_telling => Self::ByJourney,
            false => Self::None,
        }
    }

    fn notes_moves(self) -> bool {
        matches!(self, Self::BySite | Self::ByJourney)
    }

    /// `u16::MAX` for a move that has no tally.
    #[inline]
    fn slot_of(self, made: Move) -> u16 {
        match (self, made.from(), made.to()) {
            (Self::ByJourney, Some(from), Some(to)) => {
                (mix(from as u64, to as u64) as usize % JOURNEY_SLOTS) as u16
            }
            (_, _, to) => to.map_or(u16::MAX, |to| to as u16),
        }
    }
}

/// Results are from 0 to 1, for the first seat unless they say otherwise.
#[derive(Clone, Copy)]
struct Edge {
    index: u32,
    /// Its node, or 0 until it has one.
    child: u32,
    visits: u32,
    /// The total for the seat that makes this move.
    reward: f32,
    /// Twice its result for that seat, once that is proved.
    proved: Option<u8>,
    is_excluded: bool,
    /// That of its tally.
    slot: u16,
}

struct Node {
    edges: std::ops::Range<usize>,
    is_first_seat: bool,
    visits: u32,
    /// Where its tallies begin: for each seat and slot, how often the seat made such a move later on, and its results.
    tallies: Option<usize>,
}

pub(super) struct Tree<'a> {
    root: &'a Position,
    walker: Position,
    evaluation: &'a Evaluation,
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    tallies: Vec<[f32; 2]>,
    tallying: Tallying,
    slots: usize,
    /// The nodes and edges of the present descent.
    path: Vec<(usize, usize)>,
    /// The work of one descent.
    cost: u64,
    /// The moves of the present descent and its playout: the slot of each, and whether the first seat made it.
    played: Vec<(u16, bool)>,
    /// The first seat's lead beyond [`GREATEST_LEAD`], and what a draw is then worth to it.
    excess: f32,
    draw: f32,
    /// Of the games that the descents have played, from the root.
    lengths: Mean,
}

impl<'a> Tree<'a> {
    pub(super) fn new(
        root: &'a Position,
        judge: &mut Judge<'a>,
        cost: u64,
        random: &mut Random,
    ) -> Result<Self, PlayError> {
        let (evaluation, lead) = (judge.evaluation, judge.log_odds(root));
        let excess = match evaluation.is_placing {
            true => 0.0,
            false => lead - lead.clamp(-GREATEST_LEAD, GREATEST_LEAD),
        };
        let tallying = Tallying::suited_to(evaluation);
        let mut tree = Self {
            played: Vec::new(),
            excess,
            draw: sigmoid(judge.draw - excess),
            lengths: Mean::default(),
            root,
            walker: root.clone(),
            evaluation,
            nodes: Vec::new(),
            edges: Vec::new(),
            tallies: Vec::new(),
            tallying,
            slots: match tallying {
                Tallying::None => 0,
                Tallying::ByJourney => JOURNEY_SLOTS,
                _ => root.game().site_count(),
            },
            path: Vec::new(),
            cost,
        };
        tree.expand(random)?;
        Ok(tree)
    }

    /// Adds a node for the walker's position.
    fn expand(&mut self, random: &mut Random) -> Result<usize, PlayError> {
        let first = self.edges.len();
        for (index, listed) in self.walker.listed()?.iter().enumerate() {
            self.edges.push(Edge {
                index: index as u32,
                child: 0,
                visits: 0,
                reward: 0.0,
                proved: None,
                is_excluded: false,
                slot: self.tallying.slot_of(Move::of(*listed)),
            });
        }
        // The first of equally urgent moves is taken.
        self.edges[first..].shuffle(random);
        self.nodes.push(Node {
            edges: first..self.edges.len(),
            is_first_seat: self.walker.seat_to_move() == 1,
            visits: 0,
            tallies: None,
        });
        Ok(self.nodes.len() - 1)
    }

    fn first_moves(&self) -> &[Edge] {
        &self.edges[self.nodes[0].edges.clone()]
    }

    pub(super) fn exclude(&mut self, index: usize) {
        let first_moves = &mut self.edges[self.nodes[0].edges.clone()];
        for edge in first_moves
            .iter_mut()
            .filter(|edge| edge.index as usize == index)
        {
            edge.is_excluded = true;
        }
    }

    /// How many moves are neither excluded nor proved to lose.
    pub(super) fn open_moves(&self) -> usize {
        self.first_moves()
            .iter()
            .filter(|edge| !edge.is_excluded && edge.proved != Some(0))
            .count()
    }

    pub(super) fn winning_move(&self) -> Option<usize> {
        let winning = self
            .first_moves()
            .iter()
            .find(|edge| edge.proved == Some(2));
        winning.map(|edge| edge.index as usize)
    }

    /// The most visited of the moves that are neither proved to lose nor excluded, as far as there are any.
    pub(super) fn leader(&self) -> usize {
        let merit = |edge: &&Edge| {
            (
                edge.proved != Some(0),
                !edge.is_excluded,
                edge.visits,
                edge.reward.to_bits(),
            )
        };
        self.first_moves()
            .iter()
            .max_by_key(merit)
            .map_or(0, |edge| edge.index as usize)
    }

    /// By move, its visits as a share of the most visited one's; 0 for one that is proved to lose.
    pub(super) fn preferences(&self) -> Vec<f32> {
        let open = || {
            self.first_moves()
                .iter()
                .filter(|edge| edge.proved != Some(0))
        };
        let most = open().map(|edge| edge.visits).fold(1, u32::max);
        let mut preferences = vec![0.0; self.first_moves().len()];
        for edge in open() {
            preferences[edge.index as usize] = edge.visits as f32 / most as f32;
        }
        preferences
    }

    /// Descends until the clock shows `until`, or there is nothing more to decide.
    pub(super) fn grow(
        &mut self,
        judge: &mut Judge,
        (clock, until): (&mut Clock, f64),
        random: &mut Random,
    ) -> Result<(), PlayError> {
        let mut has_news = true;
        while clock.used() < until {
            if has_news && (self.winning_move().is_some() || self.open_moves() <= 1) {
                break;
            }
            clock.work += self.cost;
            has_news = match self.descend(judge, random) {
                Err(error) if error.is_timeout() && clock.is_late() => break,
                outcome => outcome?,
            };
        }
        Ok(())
    }

    /// Tells whether it proved a first move.
    fn descend(&mut self, judge: &mut Judge, random: &mut Random) -> Result<bool, PlayError> {
        self.walker.resample(self.root, random.next_u64());
        self.path.clear();
        self.played.clear();
        let (mut node, mut tallies) = (0, None);
        let (result, mut proof) = loop {
            let own = &self.nodes[node];
            if own.visits >= TALLIES_TO_TRUST || node == 0 {
                tallies = own.tallies.or(tallies);
            }
            let (at, is_first_seat) = (self.select(node, tallies), own.is_first_seat);
            let edge = self.edges[at];
            self.path.push((node, at));
            self.played.push((edge.slot, is_first_seat));
            if let Some(proved) = edge.proved {
                break (
                    self.worth(if is_first_seat { proved } else { 2 - proved }),
                    None,
                );
            }
            self.walker.advance(edge.index as usize)?;
            if self.walker.is_over() {
                break (self.worth(self.outcome()), Some(self.outcome()));
            } else if edge.child != 0 {
                node = edge.child as usize;
            } else if edge.visits > 0 && self.edges.len() < MAX_EDGES {
                node = self.expand(random)?;
                self.edges[at].child = node as u32;
            } else {
                break (self.play_out(judge)?, None);
            }
        };
        let mut has_news = false;
        for depth in (0..self.path.len()).rev() {
            let (node, at) = self.path[depth];
            let is_first_seat = self.nodes[node].is_first_seat;
            let for_mover = |doubled: u8| if is_first_seat { doubled } else { 2 - doubled };
            let edge = &mut self.edges[at];
            edge.visits += 1;
            edge.reward += if is_first_seat { result } else { 1.0 - result };
            self.nodes[node].visits += 1;
            if let Some(doubled) = proof {
                (edge.proved, has_news) = (Some(for_mover(doubled)), depth == 0);
                let mut proofs = self.edges[self.nodes[node].edges.clone()]
                    .iter()
                    .map(|edge| edge.proved);
                let best = match for_mover(doubled) {
                    2 => Some(2),
                    _ => proofs.try_fold(0, |best, proved| Some(proved?.max(best))),
                };
                proof = best.map(for_mover);
            }
            if self.tallying != Tallying::None && self.walker.is_over() {
                self.tally(depth, result);
            }
        }
        Ok(has_news)
    }

    /// The index of the constants that apply.
    fn manner(&self) -> usize {
        match self.tallying {
            Tallying::None if self.evaluation.is_telling => 1,
            Tallying::None => 2,
            _ => 0,
        }
    }

    fn select(&self, node: usize, tallies: Option<usize>) -> usize {
        let node = &self.nodes[node];
        let weight = EXPLORATION[self.manner()];
        let exploration = weight * (node.visits as f32 + 1.0).ln().sqrt();
        let tallies = tallies.map_or(&[][..], |first| {
            let first = first + if node.is_first_seat { 0 } else { self.slots };
            &self.tallies[first..first + self.slots]
        });
        let (mut best, mut most) = (node.edges.start, f32::NEG_INFINITY);
        for (at, edge) in node.edges.clone().zip(&self.edges[node.edges.clone()]) {
            let visits = edge.visits as f32;
            let urgency = match (edge.proved, tallies.get(usize::from(edge.slot))) {
                _ if edge.is_excluded => -2.0,
                (Some(0), _) => -1.0,
                (Some(2), _) => return at,
                (Some(_), _) if node.is_first_seat => self.draw,
                (Some(_), _) => 1.0 - self.draw,
                (None, Some(&[count, total])) if count > 0.0 => {
                    let trust = count / (count + visits + GRAVE_BIAS * count * visits);
                    let own = edge.reward / visits.max(1.0);
                    trust * (total + 1.0) / (count + 1.0)
                        + (1.0 - trust) * own
                        + exploration / (visits + 4.0).sqrt()
                }
                _ if edge.visits == 0 => return at,
                _ => edge.reward / visits + exploration / visits.sqrt(),
            };
            if urgency > most {
                (best, most) = (at, urgency);
            }
        }
        best
    }

    /// Twice the first seat's result in the walker's finished game.
    fn outcome(&self) -> u8 {
        let [first, second] = [1, 2].map(|seat| self.walker.utility(self.walker.player_in(seat)));
        (1 + first.total_cmp(&second) as i8) as u8
    }

    fn worth(&self, outcome: u8) -> f32 {
        [0.0, self.draw, 1.0][usize::from(outcome)]
    }

    /// The mean length of the games that it has played from the root.
    pub(super) fn plies_left(&self) -> f64 {
        self.lengths.value().unwrap_or(0.0)
    }

    fn play_out(&mut self, judge: &mut Judge) -> Result<f32, PlayError> {
        let most = PLAYOUT_PLIES[self.manner()];
        let plies = if self.tallying.notes_moves() {
            while self.played.len() < most && !self.walker.is_over() {
                let is_first_seat = self.walker.seat_to_move() == 1;
                let slot = self.tallying.slot_of(self.walker.play_random()?);
                self.played.push((slot, is_first_seat));
            }
            self.played.len()
        } else {
            self.path.len() + self.walker.roll_out(most)?
        };
        self.lengths.add(plies as f64);
        let result = match self.walker.is_over() {
            true => self.worth(self.outcome()),
            false => sigmoid(judge.log_odds(&self.walker) - self.excess),
        };
        Ok(match self.evaluation.converges {
            true => result,
            false => 0.5 + (result - 0.5) * DISCOUNT.powi(plies as i32),
        })
    }

    /// Credits the result to the later moves of each seat, for the node at this depth of the path.
    fn tally(&mut self, depth: usize, result: f32) {
        let (is_root, node) = (depth == 0, &mut self.nodes[self.path[depth].0]);
        if node.tallies.is_none()
            && (is_root || node.visits >= VISITS_TO_TALLY)
            && self.tallies.len() < MAX_TALLIES
        {
            node.tallies = Some(self.tallies.len());
            self.tallies
                .resize(self.tallies.len() + 2 * self.slots, [0.0; 2]);
        }
        let Some(first) = node.tallies else { return };
        if self.tallying.notes_moves() {
            let (own, other) = self.tallies[first..][..2 * self.slots].split_at_mut(self.slots);
            for &(slot, is_first_seat) in &self.played[depth..] {
                let (tallies, result) = match is_first_seat {
                    true => (&mut *own, result),
                    false => (&mut *other, 1.0 - result),
                };
                if let Some([count, total]) = tallies.get_mut(usize::from(slot)) {
                    (*count, *total) = (*count + 1.0, *total + result);
                }
            }
            return;
        }
        for (seat, result) in [(1, result), (2, 1.0 - result)] {
            let tallies = &mut self.tallies[first + (seat - 1) * self.slots..][..self.slots];
            let held = self
                .walker
                .state()
                .plane(Plane::owner(self.walker.player_in(seat) as i32));
            for (index, &word) in held.iter().enumerate() {
                for bit in bits(word) {
                    if let Some([count, total]) = tallies.get_mut(64 * index + bit as usize) {
                        (*count, *total) = (*count + 1.0, *total + result);
                    }
                }
            }
        }
    }
}

fn sigmoid(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}
