//! Monte Carlo tree search with UCT.
//!
//! A node stands for a sequence of moves rather than a position, so the same tree serves games with dice: each descent
//! draws its own, and a move is weighed against the times that it was on offer.

use std::time::{Duration, Instant};

use rand::Rng;
use smallvec::SmallVec;

use super::{Agent, Heuristic, Judge, Random, best_of};
use crate::engine::{PlayError, Position};
use crate::ir::Features;

/// The tree grows no deeper, which bounds the recursion.
const MAX_DEPTH: u32 = 200;

/// For each player from the first, a result from 0 to 1.
type Rewards = SmallVec<[f32; 4]>;

#[derive(Default)]
pub(crate) struct SearchNode {
    edges: Vec<Edge>,
}

#[derive(Default)]
struct Edge {
    key: u64,
    visits: u32,
    offers: u32,
    /// The total for the player who makes this move.
    reward: f32,
    child: SearchNode,
}

impl SearchNode {
    /// The keys of the moves that the search has tried here, the most visited first, with what follows each.
    pub(crate) fn explored(&self) -> Vec<(u64, &SearchNode)> {
        let mut edges: Vec<&Edge> = self.edges.iter().filter(|edge| edge.visits > 0).collect();
        edges.sort_by_key(|edge| std::cmp::Reverse(edge.visits));
        edges.into_iter().map(|edge| (edge.key, &edge.child)).collect()
    }

    /// Lists the edge of each legal move, making those that are missing.
    fn find_edges(&mut self, position: &mut Position, legal: &mut Vec<usize>) -> Result<(), PlayError> {
        let count = position.move_count()?;
        legal.clear();
        if self.edges.is_empty() {
            self.edges.extend((0..count).map(|index| Edge { key: position.sites_key(index), ..Edge::default() }));
        } else if position.game().is_uncertain() || count != self.edges.len() {
            for key in (0..count).map(|index| position.sites_key(index)) {
                let is_free = |edge: &usize| self.edges[*edge].key == key && !legal.contains(edge);
                legal.push((0..self.edges.len()).find(is_free).unwrap_or_else(|| {
                    self.edges.push(Edge { key, ..Edge::default() });
                    self.edges.len() - 1
                }));
            }
            return Ok(());
        }
        legal.extend(0..count);
        Ok(())
    }
}

pub(crate) struct Mcts {
    pub(super) iterations: u64,
    pub(super) time: Option<Duration>,
    pub(super) exploration: f32,
    /// A playout stops after so many moves, and the heuristic then judges it.
    pub(super) cutoff: Option<(u32, Heuristic)>,
    pub(super) random: Random,
    pub(super) root: SearchNode,
    /// The key of the position that the root stands for, in a game without chance.
    pub(super) expected: Option<u64>,
    pub(super) legal: Vec<usize>,
}

impl Mcts {
    pub(crate) fn new(iterations: u64, random: Random) -> Self {
        let (root, legal) = (SearchNode::default(), Vec::new());
        Self { iterations, time: None, exploration: 0.7, cutoff: None, random, root, expected: None, legal }
    }

    /// Grows the tree from a position, and gives its root.
    pub(crate) fn search(&mut self, position: &mut Position) -> Result<&SearchNode, PlayError> {
        position.move_count()?;
        let deadline = self.time.map(|time| Instant::now() + time);
        let (mut root, mut walker, mut scratch) = (std::mem::take(&mut self.root), position.clone(), position.clone());
        if !position.game().is_uncertain() && self.expected != Some(position.key()) {
            root = SearchNode::default();
        }
        for _ in 0..self.iterations {
            walker.imagine(position, self.random.next_u64());
            self.descend(&mut root, &mut walker, &mut scratch, 0)?;
            if deadline.is_some_and(|deadline| Instant::now() > deadline) {
                break;
            }
        }
        self.root = root;
        Ok(&self.root)
    }

    fn descend<'g>(
        &mut self,
        node: &mut SearchNode,
        position: &mut Position<'g>,
        scratch: &mut Position<'g>,
        depth: u32,
    ) -> Result<Rewards, PlayError> {
        node.find_edges(position, &mut self.legal)?;
        // Edges mostly share their count of offers, and so its logarithm.
        let mut logarithm = (0, 0.0);
        let urgencies = self.legal.iter().map(|&edge| {
            let edge = &mut node.edges[edge];
            edge.offers += 1;
            if edge.visits == 0 {
                return f64::MAX;
            }
            if logarithm.0 != edge.offers {
                logarithm = (edge.offers, (edge.offers as f32).ln());
            }
            let visits = edge.visits as f32;
            f64::from(edge.reward / visits + self.exploration * (logarithm.1 / visits).sqrt())
        });
        let index = best_of(urgencies, &mut self.random);
        let (mover, edge) = (position.mover(), &mut node.edges[self.legal[index]]);
        position.advance(index)?;
        let rewards = if edge.visits == 0 || position.is_over() || depth == MAX_DEPTH {
            self.play_out(position, scratch)?
        } else {
            self.descend(&mut edge.child, position, scratch, depth + 1)?
        };
        edge.visits += 1;
        edge.reward += rewards.get(mover.wrapping_sub(1)).copied().unwrap_or(0.0);
        Ok(rewards)
    }

    fn play_out<'g>(&mut self, position: &mut Position<'g>, scratch: &mut Position<'g>) -> Result<Rewards, PlayError> {
        let players = 1..=position.game().players();
        if let Some((moves, heuristic)) = self.cutoff {
            position.play_randomly(moves as usize)?;
            if !position.is_over() {
                return players
                    .map(|player| Ok(0.5 + 0.5 * heuristic.judge(position, player, scratch)? as f32))
                    .collect();
            }
        }
        if let Some(ending) = position.foresee() {
            let worth = |&doubled: &i32| position.game().worth_of(f64::from(doubled) / 2.0) as f32;
            return Ok(ending.doubled_ranks.iter().map(worth).collect());
        }
        position.play_randomly(usize::MAX)?;
        Ok(players.map(|player| position.utility(player) as f32).collect())
    }
}

impl Agent for Mcts {
    fn choose(&mut self, position: &mut Position) -> Result<usize, PlayError> {
        if position.move_count()? <= 1 {
            return Ok(0);
        }
        self.search(position)?;
        self.root.find_edges(position, &mut self.legal)?;
        // The mean reward, being at most 1, only decides between moves with as many visits.
        let merit = |edge: &Edge| f64::from(edge.visits) + f64::from(edge.reward) / f64::from(edge.visits + 1);
        Ok(best_of(self.legal.iter().map(|&edge| merit(&self.root.edges[edge])), &mut self.random))
    }

    /// Keeps the part of the tree that the move leads to.
    fn observe(&mut self, position: &mut Position, chosen: usize) {
        let mut root = std::mem::take(&mut self.root);
        // What follows a choice that was made in secret is not the searcher's to know.
        if position.game().has(Features::SIMULTANEOUS)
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
