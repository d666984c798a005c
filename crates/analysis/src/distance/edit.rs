//! Edit distances between sequences and between trees, scaled to lie from 0 to 1.

use apted::{APTED, CostModel, Node};
use serde::{Deserialize, Serialize};

/// A multiset of symbols, ascending. Most labellings give just one.
pub(super) type Label = Vec<u64>;

/// The intersection of two multisets over their union.
pub(super) fn label_similarity(a: &[u64], b: &[u64]) -> f64 {
    let (mut left, mut right, mut shared) = (0, 0, 0);
    while let (Some(x), Some(y)) = (a.get(left), b.get(right)) {
        shared += usize::from(x == y);
        left += usize::from(x <= y);
        right += usize::from(y <= x);
    }
    let union = a.len() + b.len() - shared;
    if union == 0 {
        1.0
    } else {
        shared as f64 / union as f64
    }
}

/// Kondrak's n-gram distance, over the longer length: an edit distance in which replacing an item costs the share of
/// the `n` items ending there that differ. With `n` of 1 it is Levenshtein's.
pub(super) fn sequence_distance(a: &[u64], b: &[u64], n: usize) -> f64 {
    if a.is_empty() || b.is_empty() {
        return f64::from(a.len() != b.len());
    }
    // Each sequence is led by padding that matches only where the two first items do.
    let before = |items: &[u64], index: usize, back: usize| {
        index.checked_sub(back).map_or(!items[0], |at| items[at])
    };
    let mut costs: Vec<usize> = (0..=b.len()).map(|length| length * n).collect();
    for i in 0..a.len() {
        let mut diagonal = std::mem::replace(&mut costs[0], (i + 1) * n);
        for j in 0..b.len() {
            let differing = (0..n)
                .filter(|&back| before(a, i, back) != before(b, j, back))
                .count();
            let best = (diagonal + differing)
                .min(costs[j] + n)
                .min(costs[j + 1] + n);
            diagonal = std::mem::replace(&mut costs[j + 1], best);
        }
    }
    costs[b.len()] as f64 / (n * a.len().max(b.len())) as f64
}

/// An ordered tree, as its nodes in preorder. Being flat, it is stored and dropped without recursion.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Tree(Vec<(u32, Label)>);

struct Relabelling;

impl CostModel<&Label> for Relabelling {
    fn del(&self, _: &Node<&Label>) -> f32 {
        1.0
    }

    fn ins(&self, _: &Node<&Label>) -> f32 {
        1.0
    }

    fn ren(&self, a: &Node<&Label>, b: &Node<&Label>) -> f32 {
        1.0 - label_similarity(a.node_data(), b.node_data()) as f32
    }
}

impl Tree {
    pub(super) fn new(label: Label, children: impl IntoIterator<Item = Tree>) -> Self {
        let below = children
            .into_iter()
            .flat_map(|child| child.0)
            .map(|(depth, label)| (depth + 1, label));
        Self(std::iter::once((0, label)).chain(below).collect())
    }

    /// A node whose children have no order of their own, such as the moves of a position.
    pub(super) fn sorted(label: Label, mut children: Vec<Tree>) -> Self {
        children.sort_unstable();
        Self::new(label, children)
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    fn children(&self, node: usize) -> impl Iterator<Item = usize> {
        let depth = self.0[node].0;
        let below = (node + 1..self.len()).take_while(move |&index| self.0[index].0 > depth);
        below.filter(move |&index| self.0[index].0 == depth + 1)
    }

    /// For each depth, the most children that a node there has.
    fn widths(&self) -> Vec<usize> {
        let mut widths = Vec::new();
        for (node, &(depth, _)) in self.0.iter().enumerate() {
            widths.resize(widths.len().max(depth as usize + 1), 0);
            widths[depth as usize] = widths[depth as usize].max(self.children(node).count());
        }
        widths
    }

    /// Keeps evenly spaced children, so that the sorted labels stay in proportion.
    fn narrowed(&self, node: usize, widths: &[usize]) -> Self {
        let children: Vec<usize> = self.children(node).collect();
        let kept = widths
            .first()
            .map_or(children.len(), |&width| width.min(children.len()));
        let chosen = (0..kept).map(|index| children[index * children.len() / kept]);
        Self::new(
            self.0[node].1.clone(),
            chosen.map(|child| self.narrowed(child, widths.get(1..).unwrap_or(&[]))),
        )
    }

    /// Both trees, cut at each depth to the branching of the narrower. A depth that only one reaches is kept.
    pub(super) fn matched_branching(&self, other: &Self) -> [Self; 2] {
        let narrower = self
            .widths()
            .into_iter()
            .zip(other.widths())
            .map(|(own, their)| own.min(their));
        let widths: Vec<usize> = narrower.take_while(|&width| width > 0).collect();
        [self, other].map(|tree| {
            if tree.0.is_empty() {
                Self::default()
            } else {
                tree.narrowed(0, &widths)
            }
        })
    }

    /// The top of the tree: as many whole levels as fit in `limit` nodes, and then the start of the next.
    pub(super) fn pruned(mut self, limit: usize) -> Self {
        let mut depths: Vec<u32> = self.0.iter().map(|&(depth, _)| depth).collect();
        depths.sort_unstable();
        if let Some(&partial) = depths.get(limit) {
            let mut room = limit - depths.partition_point(|&depth| depth < partial);
            self.0.retain(|&(depth, _)| {
                let fits = depth == partial && room > 0;
                room -= usize::from(fits);
                depth < partial || fits
            });
        }
        self
    }

    fn linked(&self, node: usize) -> Node<&Label> {
        let mut linked = Node::new(&self.0[node].1);
        self.children(node)
            .for_each(|child| linked.add_child(self.linked(child)));
        linked
    }

    /// The cheapest insertions, deletions and relabellings that turn one tree into the other.
    fn edits(&self, other: &Self) -> f64 {
        if self.0.is_empty() || other.0.is_empty() {
            return (self.len() + other.len()) as f64;
        }
        // The order is fixed because sums in single precision would otherwise differ between the two directions.
        let (a, b) = (self.min(other).linked(0), self.max(other).linked(0));
        APTED::new(Relabelling).compute_edit_distance(&a, &b).into()
    }

    /// The edit distance over the size of the larger tree, and at most 1.
    pub(super) fn distance(&self, other: &Self) -> f64 {
        if self == other {
            0.0
        } else {
            (self.edits(other) / self.len().max(other.len()) as f64).min(1.0)
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    fn letters(text: &str) -> Vec<u64> {
        text.bytes().map(u64::from).collect()
    }

    #[test]
    fn unigram_distance_is_levenshteins() {
        for (a, b) in [
            ("kitten", "sitting"),
            ("", "abc"),
            ("flaw", "lawn"),
            ("same", "same"),
        ] {
            let expected = 1.0 - strsim::normalized_levenshtein(a, b);
            assert!(
                (sequence_distance(&letters(a), &letters(b), 1) - expected).abs() < 1e-12,
                "{a} {b}"
            );
        }
    }

    #[test]
    fn a_wrong_item_spoils_half_of_each_bigram_that_holds_it() {
        // In the middle it is in two bigrams, and at the end in one.
        assert_eq!(
            sequence_distance(&letters("abcd"), &letters("abxd"), 2),
            1.0 / 4.0
        );
        assert_eq!(
            sequence_distance(&letters("abcd"), &letters("abcx"), 2),
            0.5 / 4.0
        );
    }

    #[test]
    fn labels_are_compared_as_multisets() {
        assert_eq!(label_similarity(&[1, 2, 2], &[2, 2, 2, 3]), 2.0 / 5.0);
    }

    type Forest<'a> = &'a [(u32, Label)];

    /// The textbook recurrence on forests, taking off the leftmost root. A forest in preorder is a slice.
    fn forest_edits<'a>(
        a: Forest<'a>,
        b: Forest<'a>,
        known: &mut HashMap<(Forest<'a>, Forest<'a>), f64>,
    ) -> f64 {
        if a.is_empty() || b.is_empty() {
            return (a.len() + b.len()) as f64;
        }
        if let Some(&edits) = known.get(&(a, b)) {
            return edits;
        }
        let split = |forest: Forest<'a>| {
            forest[1..].split_at(
                forest[1..]
                    .iter()
                    .take_while(|node| node.0 > forest[0].0)
                    .count(),
            )
        };
        let ((under_a, beside_a), (under_b, beside_b)) = (split(a), split(b));
        let relabel = 1.0 - label_similarity(&a[0].1, &b[0].1);
        let edits = (1.0 + forest_edits(&a[1..], b, known))
            .min(1.0 + forest_edits(a, &b[1..], known))
            .min(
                relabel
                    + forest_edits(under_a, under_b, known)
                    + forest_edits(beside_a, beside_b, known),
            );
        known.insert((a, b), edits);
        edits
    }

    fn random_tree(random: &mut Xoshiro256PlusPlus, depth: u32) -> Tree {
        let label = (0..3).filter(|_| random.random_bool(0.5)).collect();
        let children: Vec<Tree> = (0..random.random_range(0..=depth))
            .map(|_| random_tree(random, depth - 1))
            .collect();
        Tree::new(label, children)
    }

    #[test]
    fn tree_edits_equal_those_of_the_textbook_recurrence() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        for _ in 0..200 {
            let (a, b) = (random_tree(&mut random, 4), random_tree(&mut random, 4));
            let expected = forest_edits(&a.0, &b.0, &mut HashMap::new());
            assert!((a.edits(&b) - expected).abs() < 1e-3, "{a:?} {b:?}");
        }
    }

    #[test]
    fn trees_that_differ_only_in_width_match_once_narrowed() {
        let fan = |width| Tree::new(vec![0], (0..width).map(|_| Tree::new(vec![1], [])));
        assert_eq!(fan(3).distance(&fan(7)), 4.0 / 8.0);
        assert_eq!(fan(3).matched_branching(&fan(7)), [fan(3), fan(3)]);
    }

    #[test]
    fn pruning_drops_the_deepest_nodes_first() {
        let chain = || Tree::new(vec![1], [Tree::new(vec![2], [])]);
        let pruned = Tree::new(vec![0], [chain(), chain()]).pruned(4);
        assert_eq!(
            pruned,
            Tree::new(vec![0], [chain(), Tree::new(vec![1], [])])
        );
    }
}
