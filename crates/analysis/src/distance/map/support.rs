//! How far each branch of a family tree can be believed, by the jackknife.

use std::collections::HashSet;

use gdc_engine::mix;
use rayon::prelude::*;

use super::{Family, Method};
use crate::distance::{Metric, Profile};

/// A branch this short is a tie that the order of the games broke, and no evidence.
const TIE: f64 = 1e-6;

impl Family {
    /// For each node, a hash of the set of games under it.
    fn clades(&self) -> Vec<u64> {
        let mut clades: Vec<u64> = (0..self.leaves as u64).map(|leaf| mix(1, leaf)).collect();
        for [(first, _), (second, _)] in &self.forks {
            clades.push(clades[*first] ^ clades[*second]);
        }
        clades
    }

    /// For each fork, whether another tree of the same games has its branch.
    fn found_in(&self, other: &Self) -> Vec<bool> {
        let (own, theirs) = (self.clades(), other.clades());
        let branches = other.forks.iter().flatten();
        let held: HashSet<u64> = branches
            .filter(|branch| branch.1 > TIE)
            .map(|branch| theirs[branch.0])
            .collect();
        let (all, sizes) = (own.last().copied().unwrap_or(0), self.sizes());
        let is_found = |node: usize| {
            // Neighbour joining finds splits, whichever side its root is on. But every tree splits one game from the
            // rest, so that branch stands only if the root falls there again.
            let is_split = self.method == Method::Nj && sizes[node] + 1 < self.leaves;
            held.contains(&own[node]) || is_split && held.contains(&(all ^ own[node]))
        };
        (self.leaves..self.nodes()).map(is_found).collect()
    }

    /// Labels each branch of some trees of the same games with the percentage of replicates that have it. A replicate
    /// is the tree from a random part of the features and, for each game, another sample of its trials.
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
        let replicate = |number: u32| {
            let draw = mix(metric.sampling.seed, number.into());
            let games = profiles.iter().zip(1..);
            let resampled: Vec<Profile> = games
                .map(|(profile, game)| profile.resampled(mix(draw, game), mix(draw, 0)))
                .collect();
            let matrix = metric.matrix(&resampled.iter().collect::<Vec<_>>(), |_| {});
            let found = trees
                .iter()
                .flat_map(|tree| tree.found_in(&Self::new(&matrix, tree.method)));
            let found: Vec<u32> = found.map(u32::from).collect();
            done();
            found
        };
        let counts = (0..replicates)
            .into_par_iter()
            .map(replicate)
            .reduce_with(|a, b| a.iter().zip(b).map(|(a, b)| a + b).collect());
        let mut counts = counts.unwrap_or_default().into_iter();
        for tree in trees {
            let own = counts.by_ref().take(tree.forks.len());
            tree.support = own.map(|count| (100 * count / replicates) as u8).collect();
            // The root has no branch.
            tree.support.pop();
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tree(method: Method, forks: &[[usize; 2]], length: f64) -> Family {
        Family {
            method,
            leaves: 5,
            forks: forks
                .iter()
                .map(|fork| fork.map(|child| (child, length)))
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
        let found = |method, other: &[_], length| {
            tree(method, &left, 1.0).found_in(&tree(method, other, length))[..3].to_vec()
        };
        assert_eq!(found(Method::Nj, &right, 1.0), [true, true, false]);
        assert_eq!(found(Method::Upgma, &right, 1.0), [false; 3]);
        assert_eq!(found(Method::Upgma, &left, 1.0), [true; 3]);
        assert_eq!(found(Method::Nj, &left, 0.0), [false; 3]);
    }
}
