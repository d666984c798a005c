//! Monte Carlo tree search with a solver, for two players without chance.
//!
//! Where pieces are placed, it adds GRAVE (Cazenave 2015): a move is first judged by how often the game is won by
//! whoever ends up with its site. Where they move, a playout is cut short and the evaluation judges it.

use gdc_engine::schema::bits;
use gdc_engine::state::Plane;
use gdc_engine::{PlayError, Position};
use rand::Rng;
use rand::seq::SliceRandom;

use super::clock::Clock;
use super::evaluation::Evaluation;
use crate::agent::Random;

/// The tree grows no larger.
const MAX_EDGES: usize = 1 << 22;
const MAX_TALLIES: usize = 1 << 23;

/// A node keeps tallies of its sites from so many visits, and they are used from so many more.
const VISITS_TO_TALLY: u32 = 12;
const TALLIES_TO_TRUST: u32 = 36;

/// The weight of exploration: where pieces are placed, where the evaluation is telling, and otherwise.
const EXPLORATION: [f32; 3] = [0.25, 0.4, 0.6];

/// The smaller, the longer the tallies of a site outweigh the results of the move itself.
const GRAVE_BIAS: f32 = 0.003;

/// A playout stops after so many plies: where pieces are placed, where the evaluation is telling, and otherwise.
const PLAYOUT_PLIES: [usize; 3] = [1000, 40, 200];

/// Where pieces move, a result counts for this much less at each ply, so that a player who is ahead gets on with winning.
const DISCOUNT: f32 = 0.995;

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
    /// Where it goes, or `u16::MAX`.
    site: u16,
}

struct Node {
    edges: std::ops::Range<usize>,
    is_first_seat: bool,
    visits: u32,
    /// Where its tallies begin: for each site and seat, the playouts that ended with the seat there, and their total.
    tallies: Option<usize>,
}

pub(super) struct Tree<'a> {
    root: &'a Position,
    walker: Position,
    evaluation: &'a Evaluation,
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    tallies: Vec<[f32; 2]>,
    sites: usize,
    /// The nodes and edges of the present descent.
    path: Vec<(usize, usize)>,
    /// The work of one descent.
    cost: u64,
}

impl<'a> Tree<'a> {
    pub(super) fn new(
        root: &'a Position,
        evaluation: &'a Evaluation,
        cost: u64,
        random: &mut Random,
    ) -> Result<Self, PlayError> {
        let mut tree = Self {
            root,
            walker: root.clone(),
            evaluation,
            nodes: Vec::new(),
            edges: Vec::new(),
            tallies: Vec::new(),
            sites: root.game().site_count(),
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
            let site = listed.sites[1] as usize;
            self.edges.push(Edge {
                index: index as u32,
                child: 0,
                visits: 0,
                reward: 0.0,
                proved: None,
                is_excluded: false,
                site: if site < self.sites {
                    site as u16
                } else {
                    u16::MAX
                },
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

    pub(super) fn loses(&self, index: usize) -> bool {
        self.first_moves()
            .iter()
            .any(|edge| edge.index as usize == index && edge.proved == Some(0))
    }

    /// The most visited of the moves that are wanted and not excluded, or of any that do not lose if all those do.
    pub(super) fn leader(&self, is_wanted: impl Fn(usize) -> bool) -> usize {
        let merit = |edge: &&Edge| {
            let is_allowed = !edge.is_excluded && is_wanted(edge.index as usize);
            (
                edge.proved != Some(0),
                is_allowed,
                edge.visits,
                edge.reward.to_bits(),
            )
        };
        self.first_moves()
            .iter()
            .max_by_key(merit)
            .map_or(0, |edge| edge.index as usize)
    }

    /// Descends until the clock shows `until`, or there is nothing more to decide.
    pub(super) fn grow(
        &mut self,
        clock: &mut Clock,
        until: f64,
        random: &mut Random,
    ) -> Result<(), PlayError> {
        let mut has_news = true;
        while clock.used() < until {
            if has_news && (self.winning_move().is_some() || self.open_moves() <= 1) {
                break;
            }
            clock.work += self.cost;
            has_news = match self.descend(random) {
                Err(error) if error.is_timeout() && clock.is_late() => break,
                outcome => outcome?,
            };
        }
        Ok(())
    }

    /// Tells whether it proved a first move.
    fn descend(&mut self, random: &mut Random) -> Result<bool, PlayError> {
        self.walker.resample(self.root, random.next_u64());
        self.path.clear();
        let (mut node, mut tallies) = (0, None);
        let (result, mut proof) = loop {
            let own = &self.nodes[node];
            if own.visits >= TALLIES_TO_TRUST || node == 0 {
                tallies = own.tallies.or(tallies);
            }
            let (at, is_first_seat) = (self.select(node, tallies), own.is_first_seat);
            let edge = self.edges[at];
            self.path.push((node, at));
            if let Some(proved) = edge.proved {
                let own = f32::from(proved) / 2.0;
                break (if is_first_seat { own } else { 1.0 - own }, None);
            }
            self.walker.advance(edge.index as usize)?;
            if self.walker.is_over() {
                let result = self.result();
                break (result, Some((2.0 * result) as u8));
            } else if edge.child != 0 {
                node = edge.child as usize;
            } else if edge.visits > 0 && self.edges.len() < MAX_EDGES {
                node = self.expand(random)?;
                self.edges[at].child = node as u32;
            } else {
                break (self.play_out()?, None);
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
            if self.evaluation.is_placing && self.walker.is_over() {
                self.tally(node, result);
            }
        }
        Ok(has_news)
    }

    fn select(&self, node: usize, tallies: Option<usize>) -> usize {
        let node = &self.nodes[node];
        let weight = match (self.evaluation.is_placing, self.evaluation.is_telling) {
            (true, _) => EXPLORATION[0],
            (false, true) => EXPLORATION[1],
            (false, false) => EXPLORATION[2],
        };
        let exploration = weight * (node.visits as f32 + 1.0).ln().sqrt();
        let tallies = tallies.map_or(&[][..], |first| {
            let first = first + if node.is_first_seat { 0 } else { self.sites };
            &self.tallies[first..first + self.sites]
        });
        let (mut best, mut most) = (node.edges.start, f32::NEG_INFINITY);
        for (at, edge) in node.edges.clone().zip(&self.edges[node.edges.clone()]) {
            let visits = edge.visits as f32;
            let urgency = match (edge.proved, tallies.get(usize::from(edge.site))) {
                _ if edge.is_excluded => -2.0,
                (Some(0), _) => -1.0,
                (Some(2), _) => return at,
                (Some(_), _) => 0.5,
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

    /// Of the walker's finished game.
    fn result(&self) -> f32 {
        let [first, second] = [1, 2].map(|seat| self.walker.utility(self.walker.player_in(seat)));
        0.5 + 0.5 * first.total_cmp(&second) as i32 as f32
    }

    fn play_out(&mut self) -> Result<f32, PlayError> {
        let (most, discount) = match (self.evaluation.is_placing, self.evaluation.is_telling) {
            (true, _) => (PLAYOUT_PLIES[0], 1.0),
            (false, true) => (PLAYOUT_PLIES[1], DISCOUNT),
            (false, false) => (PLAYOUT_PLIES[2], DISCOUNT),
        };
        let plies = self.walker.roll_out(most)? + self.path.len();
        let lead = match self.walker.is_over() {
            true => self.result() - 0.5,
            false => 1.0 / (1.0 + (-self.evaluation.log_odds(&self.walker)).exp()) - 0.5,
        };
        Ok(0.5 + lead * discount.powi(plies as i32))
    }

    /// Credits the result to each site that a seat holds at the end.
    fn tally(&mut self, node: usize, result: f32) {
        let (is_root, node) = (node == 0, &mut self.nodes[node]);
        if node.tallies.is_none()
            && (is_root || node.visits >= VISITS_TO_TALLY)
            && self.tallies.len() < MAX_TALLIES
        {
            node.tallies = Some(self.tallies.len());
            self.tallies
                .resize(self.tallies.len() + 2 * self.sites, [0.0; 2]);
        }
        let Some(first) = node.tallies else { return };
        for (seat, result) in [(1, result), (2, 1.0 - result)] {
            let tallies = &mut self.tallies[first + (seat - 1) * self.sites..][..self.sites];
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
