//! Family trees, by neighbour joining and by UPGMA, and flat clusters.

use kodama::{Method, linkage};

use crate::distance::Matrix;

/// A binary tree whose first nodes are the games, and whose last is the root.
#[derive(Clone, Debug)]
pub struct Family {
    leaves: usize,
    /// The two children of each inner node, with the lengths of their branches.
    forks: Vec<[(usize, f64); 2]>,
}

enum Visit {
    Enter,
    Between,
    Leave,
}

impl Family {
    /// Joins the nearest groups by their mean distance. Every game ends up as far from the root as any other.
    pub fn upgma(matrix: &Matrix) -> Self {
        Self::linked(matrix, Method::Average)
    }

    fn linked(matrix: &Matrix, method: Method) -> Self {
        let leaves = matrix.games();
        let mut heights = vec![0.0; leaves];
        let dendrogram = linkage(&mut matrix.condensed(), leaves, method);
        let forks = dendrogram.steps().iter().map(|step| {
            let height = f64::from(step.dissimilarity) / 2.0;
            heights.push(height);
            [step.cluster1, step.cluster2].map(|child| (child, (height - heights[child]).max(0.0)))
        });
        Self {
            leaves,
            forks: forks.collect(),
        }
    }

    /// Saitou and Nei's method, rooted at its midpoint. It recovers any tree whose paths add up to the distances.
    pub fn neighbour_joining(matrix: &Matrix) -> Self {
        let leaves = matrix.games();
        // Row `i` holds the distances to the rows before it.
        let mut rows: Vec<Vec<f32>> = (0..leaves)
            .map(|a| matrix.row(a).take(a).collect())
            .collect();
        let mut totals: Vec<f64> = (0..leaves)
            .map(|a| matrix.row(a).map(f64::from).sum())
            .collect();
        let (mut nodes, mut forks): (Vec<usize>, _) = ((0..leaves).collect(), Vec::new());
        while nodes.len() > 1 {
            let others = (nodes.len() - 2).max(1) as f64;
            let (high, low) = best_pair(
                &rows,
                &totals
                    .iter()
                    .map(|total| (total / others) as f32)
                    .collect::<Vec<_>>(),
            );
            let apart = f64::from(rows[high][low]);
            let to_low =
                ((apart + (totals[low] - totals[high]) / others) / 2.0).clamp(0.0, apart.max(0.0));
            forks.push([
                (nodes[low], to_low),
                (nodes[high], (apart - to_low).max(0.0)),
            ]);

            // The new node takes the place of `low`, and the last row that of `high`.
            (nodes[low], totals[low]) = (leaves + forks.len() - 1, 0.0);
            for other in (0..nodes.len()).filter(|&other| other != low && other != high) {
                let both = f64::from(*cell(&mut rows, low, other))
                    + f64::from(*cell(&mut rows, high, other));
                let joined = (both - apart) / 2.0;
                *cell(&mut rows, low, other) = joined as f32;
                totals[other] += joined - both;
                totals[low] += joined;
            }
            let last = rows.pop().unwrap_or_default();
            for (other, &distance) in last
                .iter()
                .enumerate()
                .filter(|&(other, _)| other != high && high < last.len())
            {
                *cell(&mut rows, high, other) = distance;
            }
            nodes.swap_remove(high);
            totals.swap_remove(high);
        }
        Self { leaves, forks }.rooted_at_midpoint()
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
        Self {
            leaves: self.leaves,
            forks,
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
    fn walk(&self, mut visit: impl FnMut(Visit, usize, f64)) {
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
        let mut order = Vec::new();
        self.walk(|step, node, _| {
            order.extend((matches!(step, Visit::Enter) && node < self.leaves).then_some(node))
        });
        order
    }

    pub fn newick(&self, names: &[String]) -> String {
        let mut text = String::new();
        self.walk(|step, node, branch| {
            match step {
                Visit::Enter if node < self.leaves => {
                    text += &format!("'{}'", names[node].replace('\'', "''"))
                }
                Visit::Enter => text.push('('),
                Visit::Between => text.push(','),
                Visit::Leave if node >= self.leaves => text.push(')'),
                Visit::Leave => {}
            }
            if matches!(step, Visit::Leave) && node + 1 < self.nodes() {
                text += &format!(":{branch:.5}");
            }
        });
        text + ";\n"
    }
}

fn cell(rows: &mut [Vec<f32>], a: usize, b: usize) -> &mut f32 {
    &mut rows[a.max(b)][a.min(b)]
}

/// The two rows that are nearest each other for how remote they are from the rest, the later first.
fn best_pair(rows: &[Vec<f32>], remoteness: &[f32]) -> (usize, usize) {
    let mut best = (f32::INFINITY, 1, 0);
    for (high, row) in rows.iter().enumerate() {
        for (low, (distance, low_remoteness)) in row.iter().zip(remoteness).enumerate() {
            let score = distance - low_remoteness - remoteness[high];
            if score < best.0 {
                best = (score, high, low);
            }
        }
    }
    (best.1, best.2)
}

/// Divides the games into at most `count` groups by Ward's method: the largest first, each led by its most typical game.
pub fn clusters(matrix: &Matrix, count: usize) -> Vec<Vec<usize>> {
    let family = Family::linked(matrix, Method::Ward);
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
        for leaves in 1..30 {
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
            let truth = path_lengths(&Family { leaves, forks });
            let found = path_lengths(&Family::neighbour_joining(&truth));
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
        let newick = Family::upgma(&on_a_line(&[0.0, 2.0, 11.0])).newick(&names);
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
