//! Information-set Monte Carlo tree search (Cowling, Powley and Whitehouse 2012), with a tree for each player.
//!
//! Each descent is made in one world. A node stands for what its mover has seen and chosen since the root, so a rival
//! acts on their own secrets, and nobody on another's.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use gdc_engine::{Belief, Budget, PlayError, Position, mix};
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::Searcher;
use crate::agent::{Agent, Random, best_of};

/// The trees grow no larger.
const MAX_EDGES: usize = 1 << 22;

/// One more world is drawn once in so many descents for each ply that it must replay, until there are so many.
const DESCENTS_PER_PLY: u64 = 2;
const MAX_WORLDS: usize = 256;

#[derive(Clone, Copy, Default)]
struct Edge {
    visits: u32,
    /// The total for the seat that makes this move.
    reward: f64,
}

pub(crate) struct Ismcts {
    iterations: u64,
    time: Option<Duration>,
    pub(crate) exploration: f32,
    random: Random,
}

#[derive(Default)]
struct Trees {
    /// Where each node's edges begin. They are in the order of [`Position::moves_by_label`].
    nodes: HashMap<u64, usize>,
    edges: Vec<Edge>,
    /// The least and the greatest value met, by which exploration is scaled.
    stakes: Option<[f64; 2]>,
}

impl Ismcts {
    pub(crate) fn new(iterations: u64, time: Option<Duration>, random: Random) -> Self {
        Self {
            iterations,
            time,
            exploration: 0.7,
            random,
        }
    }

    fn descend(&mut self, trees: &mut Trees, position: &mut Position) -> Result<(), PlayError> {
        // By seat, a hash of its choices since the root and of what it saw at each.
        let (mut recalled, mut path) = (vec![0; position.game().players() + 1], Vec::new());
        while !position.is_over() {
            let (order, seat) = (position.moves_by_label()?, position.seat_to_move());
            if let [only] = order[..] {
                position.advance(only)?;
                continue;
            }
            let key = mix(recalled[seat], position.sight_key()?);
            if trees.edges.len() >= MAX_EDGES && !trees.nodes.contains_key(&key) {
                break;
            }
            let first = *trees.nodes.entry(key).or_insert(trees.edges.len());
            if first == trees.edges.len() {
                trees.edges.resize(first + order.len(), Edge::default());
            }
            let edges = &trees.edges[first..first + order.len()];
            let visits: u32 = edges.iter().map(|edge| edge.visits).sum();
            let span = trees.stakes.map_or(1.0, |[least, most]| most - least);
            let exploration =
                f64::from(self.exploration) * span.max(1e-9) * f64::from(visits).ln().sqrt();
            let urgency = |edge: &Edge| match f64::from(edge.visits) {
                0.0 => f64::MAX,
                visits => edge.reward / visits + exploration / visits.sqrt(),
            };
            let mut chosen = best_of(edges.iter().map(urgency), &mut self.random);
            // Players who choose at once would otherwise fall into step, and try only a few pairs of moves.
            if position.game().is_simultaneous() && self.random.random_bool(0.1) {
                chosen = self.random.random_range(0..order.len());
            }
            recalled[seat] = mix(key, chosen as u64);
            path.push((first + chosen, seat));
            position.advance(order[chosen])?;
            if visits == 0 && !position.is_mid_round() {
                break;
            }
        }
        position.roll_out(usize::MAX)?;
        for (edge, seat) in path {
            let (edge, value) = (
                &mut trees.edges[edge],
                position.value(position.player_in(seat)),
            );
            (edge.visits, edge.reward) = (edge.visits + 1, edge.reward + value);
            let [least, most] = trees.stakes.unwrap_or([value; 2]);
            trees.stakes = Some([least.min(value), most.max(value)]);
        }
        Ok(())
    }

    fn search(
        &mut self,
        given: &mut [Position],
        deadline: Option<Instant>,
    ) -> Result<Trees, PlayError> {
        let budget = Budget::new(deadline, None, given[0].budget());
        let (sight, mover) = (given[0].sight_key()?, given[0].mover());
        // A repaired world may offer other moves, and is then no guide to these.
        let mut worlds = Vec::new();
        for world in given {
            if world.sight_key()? == sight {
                world.set_budget(Some(budget.clone()));
                worlds.push(world.clone());
            }
        }
        let (mut trees, mut walker) = (Trees::default(), worlds[0].clone());
        let mut can_draw = walker.game().hides_information();
        let period = DESCENTS_PER_PLY * (1 + walker.plies() as u64);
        let is_late = || deadline.is_some_and(|deadline| Instant::now() >= deadline);
        for iteration in (1..=self.iterations).take_while(|_| !is_late()) {
            if can_draw && iteration % period == 0 && worlds.len() < MAX_WORLDS {
                let (world, is_exact) =
                    Belief::default().draw(&mut worlds[0], mover, self.random.next_u64())?;
                // Where a fresh world must be repaired, those that were kept from move to move are better.
                can_draw = is_exact;
                worlds.extend(is_exact.then_some(world));
            }
            let world = &worlds[self.random.random_range(0..worlds.len())];
            walker.resample(world, self.random.next_u64());
            match self.descend(&mut trees, &mut walker) {
                Err(error) if error.is_timeout() && is_late() => break,
                outcome => outcome?,
            }
        }
        Ok(trees)
    }
}

impl Searcher for Ismcts {
    const WORLDS: usize = 8;

    fn choose_among(&mut self, worlds: &mut [Position]) -> Result<usize, PlayError> {
        let order = worlds[0].moves_by_label()?;
        if order.len() <= 1 {
            return Ok(0);
        }
        let (budget, deadline) = (
            worlds[0].budget(),
            self.time.map(|time| Instant::now() + time),
        );
        let trees = self.search(worlds, deadline);
        worlds[0].set_budget(budget);
        // The root is the first node to be made.
        let visits: Vec<(usize, f64)> = order
            .into_iter()
            .zip(trees?.edges.iter().map(|edge| edge.visits.into()))
            .collect();
        // Whoever always makes the same choice against an unseen one can be beaten.
        if worlds[0].game().is_simultaneous() {
            let drawn = visits.choose_weighted(&mut self.random, |(_, visits)| visits * visits);
            return Ok(drawn.map_or(0, |&(index, _)| index));
        }
        let best = best_of(visits.iter().map(|&(_, visits)| visits), &mut self.random);
        Ok(visits.get(best).map_or(0, |&(index, _)| index))
    }
}

impl Agent for Ismcts {
    fn choose(&mut self, position: &mut Position) -> Result<usize, PlayError> {
        self.choose_among(std::slice::from_mut(position))
    }
}
