//! Monte Carlo tree search with UCT.
//!
//! A node stands for a sequence of moves rather than a position, so the same tree serves games with dice: each descent
//! draws its own, and a move is weighed against the times that it was on offer.

use std::time::{Duration, Instant};

use gdc_engine::{Budget, PlayError, Position};
use rand::Rng;
use smallvec::SmallVec;

use super::{Heuristic, Judge, Searcher};
use crate::agent::{Agent, Random, best_of};

/// The tree grows no deeper, which bounds the recursion.
const MAX_DEPTH: u32 = 200;

/// For each seat from the first, a result from 0 to 1, or a payoff.
type Rewards = SmallVec<[f32; 4]>;

#[derive(Default)]
pub struct SearchNode {
    edges: Vec<Edge>,
}

#[derive(Default)]
struct Edge {
    key: u64,
    visits: u32,
    offers: u32,
    /// The total for the seat that makes this move.
    reward: f32,
    child: SearchNode,
}

impl SearchNode {
    /// The keys of the moves that the search has tried here, the most visited first, with what follows each.
    pub fn explored(&self) -> Vec<(u64, &SearchNode)> {
        let mut edges: Vec<&Edge> = self.edges.iter().filter(|edge| edge.visits > 0).collect();
        edges.sort_by_key(|edge| std::cmp::Reverse(edge.visits));
        edges
            .into_iter()
            .map(|edge| (edge.key, &edge.child))
            .collect()
    }

    /// Lists the edge of each legal move, making those that are missing.
    fn find_edges(
        &mut self,
        position: &mut Position,
        legal: &mut Vec<usize>,
    ) -> Result<(), PlayError> {
        let count = position.move_count()?;
        legal.clear();
        if self.edges.is_empty() {
            self.edges.extend((0..count).map(|index| Edge {
                key: position.sites_key(index),
                ..Edge::default()
            }));
        } else if position.game().has_unknowns() || count != self.edges.len() {
            for key in (0..count).map(|index| position.sites_key(index)) {
                let is_free = |edge: &usize| self.edges[*edge].key == key && !legal.contains(edge);
                legal.push((0..self.edges.len()).find(is_free).unwrap_or_else(|| {
                    self.edges.push(Edge {
                        key,
                        ..Edge::default()
                    });
                    self.edges.len() - 1
                }));
            }
            return Ok(());
        }
        legal.extend(0..count);
        Ok(())
    }
}

pub struct Mcts {
    pub iterations: u64,
    pub time: Option<Duration>,
    pub exploration: f32,
    /// A playout stops after so many moves, and the heuristic then judges it.
    pub cutoff: Option<(u32, Heuristic)>,
    pub random: Random,
    pub root: SearchNode,
    /// The key of the position that the root stands for, in a game without chance.
    pub expected: Option<u64>,
    pub legal: Vec<usize>,
    /// The least and the greatest payoff met, by which exploration is scaled.
    pub stakes: Option<[f32; 2]>,
    /// Room for a playout that needs no position.
    pub sketch: Vec<u64>,
}

impl Mcts {
    pub fn new(iterations: u64, random: Random) -> Self {
        let (root, legal) = (SearchNode::default(), Vec::new());
        Self {
            iterations,
            time: None,
            exploration: 0.7,
            cutoff: None,
            random,
            root,
            expected: None,
            legal,
            stakes: None,
            sketch: Vec::new(),
        }
    }

    /// Grows the tree from a position, and gives its root.
    pub fn search(&mut self, position: &mut Position) -> Result<&SearchNode, PlayError> {
        self.search_among(std::slice::from_mut(position))
    }

    /// Grows one tree from some worlds in turn.
    fn search_among(&mut self, worlds: &mut [Position]) -> Result<&SearchNode, PlayError> {
        worlds
            .iter_mut()
            .try_for_each(|world| world.move_count().map(drop))?;
        let (game, deadline) = (
            worlds[0].game(),
            self.time.map(|time| Instant::now() + time),
        );
        let budget = deadline.map(|_| Budget::new(deadline, None, worlds[0].budget()));
        let (mut root, mut walker, mut scratch) = (
            std::mem::take(&mut self.root),
            worlds[0].clone(),
            worlds[0].clone(),
        );
        if game.hides_information()
            || !game.is_uncertain() && self.expected != Some(worlds[0].key())
        {
            root = SearchNode::default();
        }
        let is_late = || deadline.is_some_and(|deadline| Instant::now() >= deadline);
        for (_, world) in (0..self.iterations).zip(worlds.iter().cycle()) {
            walker.resample(world, self.random.next_u64());
            if budget.is_some() {
                walker.set_budget(budget.clone());
            }
            match self.descend(&mut root, &mut walker, &mut scratch, 0) {
                Err(error) if error.is_timeout() && is_late() => break,
                outcome => outcome?,
            };
        }
        self.root = root;
        Ok(&self.root)
    }

    fn descend(
        &mut self,
        node: &mut SearchNode,
        position: &mut Position,
        scratch: &mut Position,
        depth: u32,
    ) -> Result<Rewards, PlayError> {
        node.find_edges(position, &mut self.legal)?;
        // Edges mostly share their count of offers, and so its logarithm.
        let mut logarithm = (0, 0.0);
        let exploration = self.exploration
            * self
                .stakes
                .map_or(1.0, |[least, most]| (most - least).max(f32::EPSILON));
        // A rare payoff may outweigh all that have been met, so no move is given up on the strength of a few.
        let is_gamble = position.game().has_payoffs() && position.game().has_unknowns();
        let moves = self.legal.len() as u64;
        let urgencies = self.legal.iter().map(|&edge| {
            let edge = &mut node.edges[edge];
            edge.offers += 1;
            if edge.visits == 0
                || is_gamble && u64::from(edge.visits).pow(2) * moves < 4 * u64::from(edge.offers)
            {
                return f64::MAX;
            }
            if logarithm.0 != edge.offers {
                logarithm = (edge.offers, (edge.offers as f32).ln());
            }
            let visits = edge.visits as f32;
            f64::from(edge.reward / visits + exploration * (logarithm.1 / visits).sqrt())
        });
        let index = best_of(urgencies, &mut self.random);
        let (seat, edge) = (position.seat_to_move(), &mut node.edges[self.legal[index]]);
        position.advance(index)?;
        let rewards = if edge.visits == 0 || position.is_over() || depth == MAX_DEPTH {
            self.play_out(position, scratch)?
        } else {
            self.descend(&mut edge.child, position, scratch, depth + 1)?
        };
        edge.visits += 1;
        edge.reward += rewards.get(seat - 1).copied().unwrap_or(0.0);
        Ok(rewards)
    }

    fn play_out(
        &mut self,
        position: &mut Position,
        scratch: &mut Position,
    ) -> Result<Rewards, PlayError> {
        let (seats, has_payoffs) = (1..=position.game().players(), position.game().has_payoffs());
        if let Some((moves, heuristic)) = self.cutoff {
            position.play_randomly(moves as usize)?;
            if !position.is_over() {
                let scaled = |guess: f64| if has_payoffs { guess } else { 0.5 + 0.5 * guess } as f32;
                return seats
                    .map(|seat| {
                        heuristic
                            .judge(position, position.player_in(seat), scratch)
                            .map(scaled)
                    })
                    .collect();
            }
        }
        if let Some(ending) = position.rollout_result(&mut self.sketch) {
            let game = position.game();
            let worth = |seat| {
                game.worth_of(f64::from(ending.doubled_ranks[position.player_in(seat) - 1]) / 2.0)
                    as f32
            };
            return Ok(seats.map(worth).collect());
        }
        position.roll_out(usize::MAX)?;
        let rewards: Rewards = seats
            .map(|seat| position.value(position.player_in(seat)) as f32)
            .collect();
        for &payoff in rewards.iter().filter(|_| has_payoffs) {
            let [least, most] = self.stakes.unwrap_or([payoff; 2]);
            self.stakes = Some([least.min(payoff), most.max(payoff)]);
        }
        Ok(rewards)
    }
}

impl Searcher for Mcts {
    const WORLDS: usize = 8;

    fn choose_among(&mut self, worlds: &mut [Position]) -> Result<usize, PlayError> {
        if worlds[0].move_count()? <= 1 {
            return Ok(0);
        }
        self.search_among(worlds)?;
        self.root.find_edges(&mut worlds[0], &mut self.legal)?;
        // The mean reward, scaled to less than 1, only decides between moves with as many visits.
        let scale = self.stakes.map_or(1.0, |[least, most]| {
            2.0 * least.abs().max(most.abs()).max(1.0)
        });
        let merit = |edge: &Edge| {
            f64::from(edge.visits) + f64::from(edge.reward / scale) / f64::from(edge.visits + 1)
        };
        Ok(best_of(
            self.legal.iter().map(|&edge| merit(&self.root.edges[edge])),
            &mut self.random,
        ))
    }
}

impl Agent for Mcts {
    fn choose(&mut self, position: &mut Position) -> Result<usize, PlayError> {
        self.choose_among(std::slice::from_mut(position))
    }

    /// Keeps the part of the tree that the move leads to.
    fn observe(&mut self, position: &mut Position, chosen: usize) {
        let mut root = std::mem::take(&mut self.root);
        // What follows a choice that was made in secret is not the searcher's to know.
        if position.game().is_simultaneous()
            || root.edges.is_empty()
            || root.find_edges(position, &mut self.legal).is_err()
        {
            return;
        }
        if let Some(&edge) = self.legal.get(chosen) {
            self.root = root.edges.swap_remove(edge).child;
            let mut next = position.clone();
            self.expected = next.advance(chosen).ok().map(|()| next.key());
        }
    }
}
