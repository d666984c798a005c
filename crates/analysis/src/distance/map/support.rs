//! How far each branch of a family tree can be believed.

use std::collections::HashMap;

use gdc_engine::mix;
use rayon::prelude::*;

use super::changes::changes;
use super::misfit::Paths;
use super::{Family, Method, parsimony};
use crate::distance::{Metric, Profile};

/// A branch this short is a tie that the order of the games broke, and no evidence.
const TIE: f64 = 1e-6;

impl Family {
    /// For each node, a hash of the set of games under it.
    pub(super) fn clades(&self) -> Vec<u64> {
        let mut clades: Vec<u64> = (0..self.leaves as u64).map(|leaf| mix(1, leaf)).collect();
        for [(first, _), (second, _)] in &self.forks {
            clades.push(clades[*first] ^ clades[*second]);
        }
        clades
    }

    /// For each fork, the length of its branch in another tree of the same games, or 0 if that has no such branch.
    fn lengths_in(&self, other: &Self) -> Vec<f64> {
        let (own, theirs) = (self.clades(), other.clades());
        let branches = other.forks.iter().flatten();
        let held: HashMap<u64, f64> = branches
            .map(|&(child, length)| (theirs[child], length))
            .collect();
        let (all, sizes) = (own.last().copied().unwrap_or(0), self.sizes());
        let length = |node: usize| {
            // Neighbour joining finds splits, whichever side its root is on. But every tree splits one game from the
            // rest, so that branch stands only if the root falls there again.
            let is_split = self.method == Method::Nj && sizes[node] + 1 < self.leaves;
            let beyond = held.get(&(all ^ own[node])).filter(|_| is_split);
            held.get(&own[node]).unwrap_or(&0.0) + beyond.unwrap_or(&0.0)
        };
        (self.leaves..self.nodes()).map(length).collect()
    }

    /// Labels each branch of some trees of the same games with the percentage of replicates that have it.
    ///
    /// A replicate takes other trials and other features. Games that came to be alike by themselves stay so in most
    /// replicates, so under `behaviour` the percentage is multiplied by how well the branch explains the changes. Under
    /// other metrics, a replicate has a branch only if that is longer than the misfit around it.
    ///
    /// It tells `done` of each replicate, and gives `false` if the profiles have nothing to resample.
    pub fn add_support(
        trees: &mut [Self],
        metric: &Metric,
        profiles: &[&Profile],
        replicates: u32,
        done: impl Fn() + Sync,
    ) -> bool {
        if replicates == 0 || !profiles.iter().any(|profile| profile.can_be_resampled()) {
            return false;
        }
        let changes = metric.blocks(profiles).map(|prints| changes(&prints));
        let neighbours = |tree: &Self| {
            let (paths, forks) = (Paths::new(tree), tree.leaves..tree.nodes());
            (changes.is_none()).then(|| forks.map(|node| paths.around(node)).collect())
        };
        let neighbours: Vec<Option<Vec<Vec<usize>>>> = trees.iter().map(neighbours).collect();
        let seed = metric.sampling.seed;
        // For each fork of each tree, whether the replicate has it.
        let replicate = |number: u32| {
            let distances = metric.resampled_matrix(profiles, mix(seed, number.into()));
            let mut found = Vec::new();
            for (tree, neighbours) in trees.iter().zip(&neighbours) {
                let other = Self::new(&distances, tree.method);
                let paths = Paths::new(&other);
                for (fork, length) in tree.lengths_in(&other).into_iter().enumerate() {
                    let misfit = (neighbours.as_ref())
                        .map_or(0.0, |around| paths.misfit(&distances, &around[fork]));
                    found.push(u32::from(length > TIE.max(misfit)));
                }
            }
            done();
            found
        };
        let counts = (0..replicates)
            .into_par_iter()
            .map(replicate)
            .reduce_with(|a, b| a.into_iter().zip(b).map(|(a, b)| a + b).collect());
        let shares = trees.par_iter().flat_map(|tree| match &changes {
            Some(changes) => parsimony::shares(tree, changes, !seed),
            None => vec![1.0; tree.forks.len()],
        });
        let shares: Vec<f64> = shares.collect();
        let percentage = |(count, share): (u32, f64)| {
            (100.0 * f64::from(count) * share / f64::from(replicates)) as u8
        };
        let mut support = counts.into_iter().flatten().zip(shares).map(percentage);
        for tree in trees {
            tree.support = support.by_ref().take(tree.forks.len()).collect();
            // The root has no branch.
            tree.support.pop();
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tree(method: Method, forks: &[[usize; 2]]) -> Family {
        Family {
            method,
            leaves: 5,
            forks: forks
                .iter()
                .map(|fork| fork.map(|child| (child, 1.0)))
                .collect(),
            support: Vec::new(),
        }
    }

    #[test]
    fn a_split_is_found_under_any_root_and_a_clade_only_under_its_own() {
        // ((((0,1),2),3),4) and (0,(1,(2,(3,4)))) are one tree with two roots.
        let (left, right) = (
            [[0, 1], [5, 2], [6, 3], [7, 4]],
            [[3, 4], [5, 2], [6, 1], [7, 0]],
        );
        let found = |method, other: &[_]| {
            tree(method, &left).lengths_in(&tree(method, other))[..3].to_vec()
        };
        assert_eq!(found(Method::Nj, &right), [1.0, 1.0, 0.0]);
        assert_eq!(found(Method::Upgma, &right), [0.0; 3]);
        assert_eq!(found(Method::Upgma, &left), [1.0; 3]);
        // A root in the middle of a branch does not halve it.
        assert_eq!(found(Method::Nj, &[[0, 1], [3, 4], [6, 2], [5, 7]])[0], 2.0);
    }
}
