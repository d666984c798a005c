//! A random walk among trees, which favours those that explain the games with few changes.
//!
//! Games that came to be alike by themselves can be near under every resampling. But then other trees need about as few
//! changes, and the walk spends its time among those.

use std::collections::{BTreeSet, HashSet};

use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::{RngExt, SeedableRng};

use super::Family;

/// A sweep tries one step for each fork. Few games get more sweeps, to make up so many steps.
const SWEEPS: usize = 1_000;
const LEAST_STEPS: usize = 50_000;

/// Whether the ancestor at a node may lack, and may have, each of 64 changes.
type States = [u64; 2];

#[derive(Clone, Default)]
struct Node {
    /// `None` at the root.
    parent: Option<usize>,
    children: [usize; 2],
    /// A hash of the games under it.
    clade: u64,
    states: Vec<States>,
    /// How many changes must have happened on the two branches below it.
    cost: i32,
}

/// The nodes of a tree, numbered as in a [`Family`].
struct Walk(Vec<Node>);

impl Walk {
    fn new(tree: &Family, changes: &[BTreeSet<usize>]) -> Self {
        let blank = Node {
            states: vec![[!0, 0]; changes.len().div_ceil(64)],
            ..Node::default()
        };
        let mut nodes = vec![blank; tree.nodes()];
        for (number, side) in changes.iter().enumerate() {
            for &game in side {
                let states = &mut nodes[game].states[number / 64];
                *states = states.map(|bits| bits ^ 1 << (number % 64));
            }
        }
        for (node, clade) in nodes.iter_mut().zip(tree.clades()) {
            node.clade = clade;
        }
        let mut walk = Self(nodes);
        for (fork, node) in tree.forks.iter().zip(tree.leaves..) {
            for (side, &(child, _)) in fork.iter().enumerate() {
                walk.attach(child, node, side);
            }
            walk.infer(node);
        }
        walk
    }

    fn attach(&mut self, child: usize, parent: usize, side: usize) {
        self.0[parent].children[side] = child;
        self.0[child].parent = Some(parent);
    }

    /// Fitch's rule: an ancestor has the states that its children share, or else either at the cost of a change.
    ///
    /// Gives the rise in cost, and whether the states are new.
    fn infer(&mut self, node: usize) -> (i32, bool) {
        let mut states = std::mem::take(&mut self.0[node].states);
        let [first, second] = self.0[node].children.map(|child| &self.0[child]);
        let (clade, mut cost, mut news) = (first.clade ^ second.clade, 0, 0);
        for (own, (a, b)) in (states.iter_mut()).zip(first.states.iter().zip(&second.states)) {
            let shared = [a[0] & b[0], a[1] & b[1]];
            let either = !(shared[0] | shared[1]);
            let new = shared.map(|bits| bits | either);
            cost += either.count_ones() as i32;
            news |= own[0] ^ new[0] | own[1] ^ new[1];
            *own = new;
        }
        let node = &mut self.0[node];
        (node.states, node.clade) = (states, clade);
        (cost - std::mem::replace(&mut node.cost, cost), news != 0)
    }

    /// Exchanges one child of a fork with the fork's sibling, and gives the rise in cost. Doing it again undoes it.
    fn interchange(&mut self, fork: usize, side: usize) -> i32 {
        let Some(parent) = self.0[fork].parent else {
            return 0;
        };
        let beside = usize::from(self.0[parent].children[0] == fork);
        let (child, sibling) = (self.0[fork].children[side], self.0[parent].children[beside]);
        self.attach(sibling, fork, side);
        self.attach(child, parent, beside);
        let (mut rise, mut stale) = (self.infer(fork).0, Some(parent));
        while let Some(node) = stale {
            let (more, is_new) = self.infer(node);
            rise += more;
            stale = self.0[node].parent.filter(|_| is_new);
        }
        rise
    }

    /// Tries an interchange for each fork, by Metropolis's rule, and gives the rise in cost.
    fn sweep(&mut self, odds: f64, random: &mut Random) -> i32 {
        let forks = self.0.len().div_ceil(2)..self.0.len();
        let mut total = 0;
        for _ in forks.clone() {
            let (fork, side) = (
                random.random_range(forks.clone()),
                random.random_range(0..2),
            );
            let rise = self.interchange(fork, side);
            total += rise;
            if random.random::<f64>() > odds.powi(rise) {
                total += self.interchange(fork, side);
            }
        }
        total
    }
}

/// How much less likely a tree is for each further change that it needs, where the best tree has this cost.
///
/// That goes with how often changes repeat. The factor and the limit are fitted to evolved families, and are cautious,
/// since one edit to the rules often shows as two changes.
fn odds_of_a_change(changes: usize, least_cost: i32) -> f64 {
    // By Laplace's rule, so that a few changes do not prove that none repeats.
    let repeats = (f64::from(least_cost) - changes as f64 + 1.0) / f64::from(least_cost + 2);
    (0.7 * repeats).min(0.3)
}

/// For each fork of a tree, the share of the walk's trees that have its split.
pub(super) fn shares(tree: &Family, changes: &[BTreeSet<usize>], seed: u64) -> Vec<f64> {
    let (clades, forks) = (tree.clades(), tree.forks.len());
    let all = clades.last().copied().unwrap_or(0);
    let split = |clade: u64| clade.min(all ^ clade);
    let (mut walk, mut counts) = (Walk::new(tree, changes), vec![0; forks]);
    let mut random = Random::seed_from_u64(seed);
    let sweeps = SWEEPS.max(LEAST_STEPS / forks.max(1));
    let mut cost = walk.0.iter().map(|node| node.cost).sum();
    let mut least_cost = cost;
    // The first sweeps forget the tree that they began with, and find a short one.
    for _ in 0..sweeps / 5 {
        cost += walk.sweep(odds_of_a_change(changes.len(), least_cost), &mut random);
        least_cost = least_cost.min(cost);
    }
    for _ in 0..sweeps {
        walk.sweep(odds_of_a_change(changes.len(), least_cost), &mut random);
        let held: HashSet<u64> = walk.0.iter().map(|node| split(node.clade)).collect();
        for (count, &clade) in counts.iter_mut().zip(&clades[tree.leaves..]) {
            *count += u32::from(held.contains(&split(clade)));
        }
    }
    let share = |count| f64::from(count) / sweeps as f64;
    counts.into_iter().map(share).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::distance::map::Method;

    /// Of the split of games 0 and 1 from the rest, in ((((0,1),2),3),…).
    fn share(games: usize, changes: &[[usize; 2]]) -> f64 {
        let fork = |game: usize| [if game == 1 { 0 } else { games + game - 2 }, game];
        let tree = Family {
            method: Method::Nj,
            leaves: games,
            forks: ((1..games).map(|game| fork(game).map(|child| (child, 1.0)))).collect(),
            support: Vec::new(),
        };
        let changes: Vec<_> = changes.iter().map(|&side| side.into()).collect();
        shares(&tree, &changes, 1)[0]
    }

    #[test]
    fn each_tree_is_visited_as_often_as_its_changes_make_it_likely() {
        let balanced = [[[0, 1]; 70], [[0, 2]; 70]].concat();
        let odds = odds_of_a_change;
        for (games, changes, expected) in [
            // Four games have three trees, and a change happens twice on the two that lack its split.
            (4, &[][..], 1.0 / 3.0),
            (4, &[[0, 1]], 1.0 / (1.0 + 2.0 * odds(1, 1))),
            (4, &[[0, 1], [0, 2]], 1.0 / (2.0 + odds(2, 3))),
            (4, &balanced[1..], 1.0 / (1.0 + 1.0 / odds(139, 208))),
            // Of the 105 trees of six games, 15 have a given pair.
            (6, &[[0, 1]; 2], 15.0 / (15.0 + 90.0 * odds(2, 2).powi(2))),
        ] {
            let found = share(games, changes);
            assert!((found - expected).abs() < 0.03, "{found} for {expected}");
        }
    }
}
