//! Family trees, by neighbour joining and by UPGMA, and flat clusters.

use kodama::linkage;

use super::joining::join;
use crate::distance::Matrix;

/// How a tree is built.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum Method {
    /// Neighbour joining, rooted at its midpoint
    Nj,
    /// Joining the nearest groups by their mean distance
    Upgma,
}

/// A binary tree whose first nodes are the games, and whose last is the root.
#[derive(Clone, Debug)]
pub struct Family {
    pub(super) method: Method,
    pub(super) leaves: usize,
    /// The two children of each inner node, with the lengths of their branches.
    pub(super) forks: Vec<[(usize, f64); 2]>,
    /// For each fork but the root, if it has been measured.
    pub(super) support: Vec<u8>,
}

pub(super) enum Visit {
    Enter,
    Between,
    Leave,
}

impl Family {
    /// Neighbour joining recovers any tree whose paths add up to the distances. Under UPGMA, every game ends up as far
    /// from the root as any other.
    pub fn new(matrix: &Matrix, method: Method) -> Self {
        match method {
            Method::Nj => Self::of_forks(method, matrix.games(), join(matrix)).rooted_at_midpoint(),
            Method::Upgma => Self::linked(matrix, kodama::Method::Average),
        }
    }

    fn of_forks(method: Method, leaves: usize, forks: Vec<[(usize, f64); 2]>) -> Self {
        Self {
            method,
            leaves,
            forks,
            support: Vec::new(),
        }
    }

    fn linked(matrix: &Matrix, method: kodama::Method) -> Self {
        let leaves = matrix.games();
        let mut heights = vec![0.0; leaves];
        let dendrogram = linkage(&mut matrix.condensed(), leaves, method);
        let forks = dendrogram.steps().iter().map(|step| {
            let height = f64::from(step.dissimilarity) / 2.0;
            heights.push(height);
            [step.cluster1, step.cluster2].map(|child| (child, (height - heights[child]).max(0.0)))
        });
        Self::of_forks(Method::Upgma, leaves, forks.collect())
    }

    /// The same tree, with its root halfway between the two games furthest apart. The last join would be an arbitrary
    /// root, which can split a close family and make one of its games look like the ancestor of all.
    fn rooted_at_midpoint(self) -> Self {
        let Some((&[(left, to_left), (right, to_right)], inner)) = self.forks.split_last() else {
            return self;
        };
        let branches = inner
            .iter()
            .zip(self.leaves..)
            .flat_map(|(fork, node)| fork.map(|(child, length)| (node, child, length)));
        let mut links = vec![Vec::new(); self.nodes()];
        for (a, b, length) in branches.chain([(left, right, to_left + to_right)]) {
            links[a].push((b, length));
            links[b].push((a, length));
        }
        let onward = |node: usize, from: usize| {
            links[node]
                .iter()
                .copied()
                .filter(move |link| link.0 != from)
        };
        // Each node with the one before it, outwards from some such pairs.
        let spread = |mut reached: Vec<(usize, usize)>| {
            let mut next = 0;
            while let Some(&(node, from)) = reached.get(next) {
                reached.extend(onward(node, from).map(|link| (link.0, node)));
                next += 1;
            }
            reached
        };
        let furthest = |start: usize| {
            let mut trail = vec![(start, 0.0f64); self.nodes()];
            for (node, from) in spread(vec![(start, start)]) {
                onward(node, from)
                    .for_each(|(next, length)| trail[next] = (node, trail[node].1 + length));
            }
            let others = (0..self.leaves).filter(|&leaf| leaf != start);
            (
                others
                    .max_by(|&a, &b| trail[a].1.total_cmp(&trail[b].1))
                    .unwrap_or(start),
                trail,
            )
        };
        let (mut outer, trail) = furthest(furthest(0).0);
        let half = trail[outer].1 / 2.0;
        while trail[trail[outer].0].1 > half {
            outer = trail[outer].0;
        }
        let nearer = trail[outer].0;

        let (mut numbers, mut forks): (Vec<usize>, _) = ((0..self.nodes()).collect(), Vec::new());
        for (node, from) in spread(vec![(outer, nearer), (nearer, outer)])
            .into_iter()
            .rev()
        {
            let children: Vec<_> = onward(node, from)
                .map(|(child, length)| (numbers[child], length))
                .collect();
            if let [first, second] = children[..] {
                numbers[node] = self.leaves + forks.len();
                forks.push([first, second]);
            }
        }
        forks.push([
            (numbers[nearer], half - trail[nearer].1),
            (numbers[outer], trail[outer].1 - half),
        ]);
        Self { forks, ..self }
    }

    pub fn method(&self) -> Method {
        self.method
    }

    /// The percentage of replicates that have the branch above an inner node.
    pub fn support(&self, node: usize) -> Option<u8> {
        self.support.get(node.checked_sub(self.leaves)?).copied()
    }

    /// For each node, the sum of a figure over the games under it.
    fn sums(&self, figure: impl Fn(usize) -> f64) -> Vec<f64> {
        let mut sums: Vec<f64> = (0..self.leaves).map(figure).collect();
        for [(first, _), (second, _)] in &self.forks {
            sums.push(sums[*first] + sums[*second]);
        }
        sums
    }

    /// How many games are under each node.
    pub fn sizes(&self) -> Vec<usize> {
        self.sums(|_| 1.0)
            .iter()
            .map(|&size| size as usize)
            .collect()
    }

    /// The node with the fewest games that has all of these.
    pub fn common_ancestor(&self, games: &[usize]) -> usize {
        let held = self.sums(|game| games.contains(&game).into());
        held.iter()
            .position(|count| Some(count) == held.last())
            .unwrap_or(0)
    }

    pub fn games_under(&self, node: usize) -> Vec<usize> {
        let (mut games, mut pending) = (Vec::new(), vec![node]);
        while let Some(node) = pending.pop() {
            match node.checked_sub(self.leaves) {
                Some(fork) => pending.extend(self.forks[fork].iter().rev().map(|child| child.0)),
                None => games.push(node),
            }
        }
        games
    }

    /// Turns each fork so that the side with the lower mean comes first. The tree stays the same tree.
    pub fn order_by(&mut self, ranks: &[Option<f64>]) {
        let sums = self.sums(|game| ranks[game].unwrap_or(0.0));
        let known = self.sums(|game| ranks[game].is_some().into());
        let mean = |node: usize| {
            if known[node] > 0.0 {
                sums[node] / known[node]
            } else {
                f64::INFINITY
            }
        };
        for fork in &mut self.forks {
            fork.sort_by(|a, b| mean(a.0).total_cmp(&mean(b.0)));
        }
    }

    /// How many games it has.
    pub fn leaves(&self) -> usize {
        self.leaves
    }

    /// The two children of each inner node, with the lengths of their branches.
    pub fn forks(&self) -> &[[(usize, f64); 2]] {
        &self.forks
    }

    pub fn nodes(&self) -> usize {
        self.leaves + self.forks.len()
    }

    /// Walks depth first without recursion, since a tree may be as deep as it has games. Gives each node's branch too.
    pub(super) fn walk(&self, mut visit: impl FnMut(Visit, usize, f64)) {
        let mut pending: Vec<_> = self
            .nodes()
            .checked_sub(1)
            .map(|root| (Visit::Enter, root, 0.0))
            .into_iter()
            .collect();
        while let Some((step, node, branch)) = pending.pop() {
            if let Visit::Enter = step {
                pending.push((Visit::Leave, node, branch));
                if let Some(&[first, second]) =
                    node.checked_sub(self.leaves).map(|fork| &self.forks[fork])
                {
                    pending.push((Visit::Enter, second.0, second.1));
                    pending.push((Visit::Between, node, branch));
                    pending.push((Visit::Enter, first.0, first.1));
                }
            }
            visit(step, node, branch);
        }
    }

    /// The games from the top of the drawing to the bottom.
    pub fn order(&self) -> Vec<usize> {
        (self.nodes().checked_sub(1)).map_or(Vec::new(), |root| self.games_under(root))
    }
}

/// Divides the games into at most `count` groups by Ward's method: the largest first, each led by its most typical game.
pub fn clusters(matrix: &Matrix, count: usize) -> Vec<Vec<usize>> {
    let family = Family::linked(matrix, kodama::Method::Ward);
    let mut groups: Vec<Vec<usize>> = (0..family.leaves).map(|leaf| vec![leaf]).collect();
    for fork in family
        .forks
        .iter()
        .take(family.leaves.saturating_sub(count))
    {
        let joined = fork
            .iter()
            .flat_map(|&(child, _)| std::mem::take(&mut groups[child]))
            .collect();
        groups.push(joined);
    }
    groups.retain(|group| !group.is_empty());
    for group in &mut groups {
        let members = group.clone();
        let spread = |&game: &usize| {
            members
                .iter()
                .map(|&other| matrix.get(game, other))
                .sum::<f32>()
        };
        group.sort_by_cached_key(|game| (spread(game).to_bits(), *game));
    }
    groups.sort_by_key(|group| (std::cmp::Reverse(group.len()), group[0]));
    groups
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    /// The length of the path between each two leaves.
    fn path_lengths(family: &Family) -> Matrix {
        let mut parents = vec![None; family.nodes()];
        for (fork, children) in family.forks.iter().enumerate() {
            children
                .iter()
                .for_each(|&(child, branch)| parents[child] = Some((family.leaves + fork, branch)));
        }
        let between = |mut a: usize, mut b: usize| {
            let mut length = 0.0;
            while a != b {
                let (parent, branch) = parents[a.min(b)].unwrap();
                (a, b, length) = (a.max(b), parent, length + branch);
            }
            length
        };
        Matrix::new(family.leaves, between, |_| {})
    }

    #[test]
    fn neighbour_joining_recovers_random_additive_trees() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(3);
        for leaves in (1..30).chain([150]) {
            let (mut roots, mut forks): (Vec<usize>, _) = ((0..leaves).collect(), Vec::new());
            while roots.len() > 1 {
                let mut take = || {
                    (
                        roots.swap_remove(random.random_range(0..roots.len())),
                        random.random_range(0.05..1.0),
                    )
                };
                forks.push([take(), take()]);
                roots.push(leaves + forks.len() - 1);
            }
            let truth = path_lengths(&Family::of_forks(Method::Nj, leaves, forks));
            let found = path_lengths(&Family::new(&truth, Method::Nj));
            assert!(
                truth
                    .condensed()
                    .iter()
                    .zip(found.condensed())
                    .all(|(a, b)| (a - b).abs() < 1e-3),
                "{leaves}"
            );
        }
    }

    fn on_a_line(points: &[f64]) -> Matrix {
        Matrix::new(points.len(), |a, b| (points[a] - points[b]).abs(), |_| {})
    }

    #[test]
    fn upgma_joins_at_half_the_mean_distance() {
        let names = ["a", "b", "it's"].map(String::from);
        let newick = Family::new(&on_a_line(&[0.0, 2.0, 11.0]), Method::Upgma).newick(&names);
        assert_eq!(
            newick,
            "('it''s':5.00000,('a':1.00000,'b':1.00000):4.00000);\n"
        );
    }

    #[test]
    fn clusters_are_led_by_their_most_typical_member() {
        assert_eq!(
            clusters(&on_a_line(&[0.0, 10.0, 1.0, 11.0, 3.0]), 2),
            [vec![2, 0, 4], vec![1, 3]]
        );
    }
}
