//! Parts of a game's tree, with labelled moves: its opening, its endings, and what two searches visit.

use gdc_agents::search::{AlphaBeta, Heuristic, Mcts, SearchNode};
use gdc_agents::seeded;
use gdc_engine::{Game, PlayError, Position};

use super::edit::{Label, Tree};
use super::print::{Print, mean_distance};
use super::trials::Sampling;

/// The most moves of a position that are labelled to choose its children from.
const MOVES_LABELLED: usize = 40;

/// Narrow games would otherwise give a tree that is one long path.
const MAX_DEPTH: u32 = 8;

const END_TREES: u32 = 3;
const END_DEPTH: u32 = 3;

/// Roughly the most positions that alpha-beta may visit.
const SEARCH_SIZE: f64 = 50_000.0;

type Taken = Result<Print, PlayError>;

/// At most `count` of the items, evenly spaced.
fn spaced<T>(items: Vec<T>, count: usize) -> impl Iterator<Item = T> {
    let (total, count) = (items.len(), count.min(items.len()));
    items
        .into_iter()
        .enumerate()
        .filter(move |(index, _)| index * count % total < count)
        .map(|(_, item)| item)
}

/// A move of a position, with what is known of the moves that follow it.
type Branches<T> = Vec<(usize, T)>;

/// Builds the subtrees of a position from the moves that `branches` picks in each.
fn grow<T>(
    position: &mut Position,
    sampling: &Sampling,
    known: T,
    branches: &impl Fn(&mut Position, T) -> Result<Branches<T>, PlayError>,
) -> Result<Vec<Tree>, PlayError> {
    if position.is_over() {
        return Ok(Vec::new());
    }
    let count = position.move_count()?;
    let mut moves = branches(position, known)?;
    moves.retain(|&(index, _)| index < count);
    let mut children: Vec<(Label, Position, T)> = Vec::new();
    for (index, known) in spaced(moves, MOVES_LABELLED) {
        let mut next = position.clone();
        children.push((sampling.labelling.play(&mut next, index)?, next, known));
    }
    children.sort_by(|a, b| a.0.cmp(&b.0));
    let subtree = |(label, mut next, known)| {
        Ok(Tree::sorted(
            label,
            grow(&mut next, sampling, known, branches)?,
        ))
    };
    spaced(children, sampling.tree_width).map(subtree).collect()
}

fn rooted(children: Vec<Tree>, sampling: &Sampling) -> Tree {
    Tree::sorted(Label::new(), children).pruned(sampling.tree_size)
}

/// Every line from a position, deepened until the tree is as large as it may be.
fn full_tree(
    position: &mut Position,
    sampling: &Sampling,
    max_depth: u32,
) -> Result<Tree, PlayError> {
    let every_move = |position: &mut Position, depth: u32| {
        Ok((0..if depth > 0 { position.move_count()? } else { 0 })
            .map(|index| (index, depth - 1))
            .collect())
    };
    let mut tree = Tree::default();
    for depth in 1..=max_depth {
        tree = rooted(grow(position, sampling, depth, &every_move)?, sampling);
        if tree.len() == sampling.tree_size {
            break;
        }
    }
    Ok(tree)
}

fn print(trees: Vec<Tree>) -> Taken {
    Ok(Print {
        trees,
        ..Print::default()
    })
}

pub(super) fn opening(game: &Game, sampling: &Sampling) -> Taken {
    print(vec![full_tree(
        &mut game.start(sampling.seed)?,
        sampling,
        MAX_DEPTH,
    )?])
}

/// The trees from a few plies before the ends of some trials.
pub(super) fn endings(game: &Game, sampling: &Sampling) -> Taken {
    let trials = Sampling {
        trials: END_TREES,
        ..sampling.clone()
    }
    .play(game, |position, choice| {
        let before = position.clone();
        position.advance(choice.index).map(|()| before)
    })?;
    let roots = trials.into_iter().filter_map(|trial| {
        trial
            .plies
            .into_iter()
            .rev()
            .take(END_DEPTH as usize)
            .next_back()
    });
    print(
        roots
            .map(|mut root| full_tree(&mut root, sampling, END_DEPTH))
            .collect::<Result<_, _>>()?,
    )
}

pub(super) fn alpha_beta(game: &Game, sampling: &Sampling) -> Taken {
    let trials = Sampling {
        trials: 1,
        ..sampling.clone()
    }
    .play(game, |position, choice| {
        position.advance(choice.index).map(|()| choice.among)
    })?;
    let branching = trials
        .iter()
        .flat_map(|trial| trial.plies.iter().take(MAX_DEPTH as usize))
        .max();
    let depth = SEARCH_SIZE.ln() / (*branching.unwrap_or(&2).max(&2) as f64).ln();
    let search = AlphaBeta::new(
        (depth as u32).clamp(1, 4),
        None,
        Heuristic::Material,
        seeded(sampling.seed),
    );
    let mut position = game.start(sampling.seed)?;
    let visits = search.visits(&mut position)?;
    // Each visit is followed by those below it.
    let visited = |_: &mut Position, span: std::ops::Range<usize>| {
        let tops: Vec<usize> = span
            .clone()
            .filter(|&at| visits[at].0 == visits[span.start].0)
            .collect();
        let ends = tops.iter().skip(1).copied().chain([span.end]);
        Ok(tops
            .iter()
            .zip(ends)
            .map(|(&at, end)| (visits[at].1, at + 1..end))
            .collect())
    };
    print(vec![rooted(
        grow(&mut position, sampling, 0..visits.len(), &visited)?,
        sampling,
    )])
}

pub(super) fn uct(game: &Game, sampling: &Sampling) -> Taken {
    fn explored<'a>(
        position: &mut Position,
        node: &'a SearchNode,
    ) -> Result<Branches<&'a SearchNode>, PlayError> {
        let count = position.move_count()?;
        let index_of = |key| (0..count).find(|&index| position.sites_key(index) == key);
        Ok(node
            .explored()
            .into_iter()
            .filter_map(|(key, child)| Some((index_of(key)?, child)))
            .collect())
    }
    let mut position = game.start(sampling.seed)?;
    if position.is_over() {
        return print(vec![rooted(Vec::new(), sampling)]);
    }
    let mut search = Mcts::new(2 * sampling.tree_size as u64, seeded(sampling.seed));
    let root = search.search(&mut position)?;
    print(vec![rooted(
        grow(&mut position, sampling, root, &explored)?,
        sampling,
    )])
}

pub(super) fn tree_distance(a: &Print, b: &Print, match_branching: bool) -> f64 {
    mean_distance(&a.trees, &b.trees, |a, b| {
        if !match_branching {
            return a.distance(b);
        }
        let [a, b] = a.matched_branching(b);
        a.distance(&b)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tic_tac_toe_opens_with_nine_moves_and_eight_replies() {
        let sampling = Sampling {
            tree_width: 9,
            tree_size: 1 + 9 + 72,
            ..Sampling::default()
        };
        let game = gdc::Game::bundled("tic-tac-toe").unwrap();
        let mut start = game.start(0).unwrap();
        start.move_count().unwrap();
        let add = sampling.labelling.play(&mut start, 0).unwrap();
        let first_move = || Tree::new(add.clone(), (0..8).map(|_| Tree::new(add.clone(), [])));
        assert_eq!(
            opening(&game, &sampling).unwrap().trees,
            [Tree::new(Label::new(), (0..9).map(|_| first_move()))]
        );
    }

    #[test]
    fn spacing_keeps_as_many_as_asked() {
        assert_eq!(
            spaced((0..10).collect(), 4).collect::<Vec<_>>(),
            [0, 3, 5, 8]
        );
        assert_eq!(spaced(vec![1, 2], 4).collect::<Vec<_>>(), [1, 2]);
    }
}
