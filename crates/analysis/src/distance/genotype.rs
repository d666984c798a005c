//! Measures of a game as it is written: its concepts, its ludemes and its board.

use gdc_engine::board::Relation;
use gdc_engine::{Game, Outline, mix};

use super::bag::{Bag, key_of};
use super::edit::Tree;
use super::print::Print;
use super::rarity::rarity;

/// Edit distances take the product of two sizes, so longer descriptions are cut to these.
const MAX_SEQUENCE: usize = 3000;
const MAX_TREE: usize = 400;

/// How far from a site its surroundings are compared.
const BOARD_RADIUS: u64 = 3;

pub(super) fn concepts(game: &Game) -> Print {
    Print::of_bag(Bag::of_set(game.concepts().names()))
}

/// The heads of ludemes and the constants, after expansion. Names and numbers are left out.
fn add_words(value: &Outline, words: &mut Vec<&'static str>) {
    match value {
        Outline::Word(word) => words.push(word),
        Outline::List(items) => items.iter().for_each(|item| add_words(item, words)),
        Outline::Form(node) => {
            words.push(node.name);
            node.values().for_each(|arg| add_words(arg, words));
        }
        _ => {}
    }
}

fn words(game: &Game) -> Vec<&'static str> {
    let mut words = Vec::new();
    add_words(game.description().outline(), &mut words);
    words
}

pub(super) fn word_counts(game: &Game) -> Bag {
    words(game)
        .into_iter()
        .map(|word| (format!("word {word}"), 1.0))
        .collect()
}

pub(super) fn weighted_words(game: &Game) -> Print {
    Print::of_bag(word_counts(game).reweighted(|word, count| count.ln_1p() * rarity(word)))
}

pub(super) fn word_sequence(game: &Game) -> Print {
    Print {
        sequences: vec![
            words(game)
                .into_iter()
                .take(MAX_SEQUENCE)
                .map(key_of)
                .collect(),
        ],
        ..Print::default()
    }
}

fn subtrees(value: &Outline) -> Vec<Tree> {
    match value {
        Outline::Word(word) => vec![Tree::new(vec![key_of(word)], [])],
        Outline::List(items) => items.iter().flat_map(subtrees).collect(),
        Outline::Form(node) => vec![Tree::new(
            vec![key_of(node.name)],
            node.values().flat_map(subtrees),
        )],
        _ => Vec::new(),
    }
}

pub(super) fn ludeme_tree(game: &Game) -> Print {
    let trees = subtrees(game.description().outline())
        .into_iter()
        .map(|tree| tree.pruned(MAX_TREE))
        .collect();
    Print {
        trees,
        ..Print::default()
    }
}

/// Weisfeiler and Lehman's refinement: each site is named after its neighbours' names, again and again. The share of
/// names that two boards do not have in common is 0 for the same graph, however it is numbered or drawn.
pub(super) fn board_graph(game: &Game) -> Print {
    let setting = game.schema();
    let sites = setting.sites(setting.layout.default_layer());
    let (mut names, mut bags) = (vec![0; sites.count()], Vec::new());
    for _ in 0..=BOARD_RADIUS {
        bags.push(
            names
                .iter()
                .map(|name| (format!("{name:x}"), 1.0))
                .collect(),
        );
        let renamed = (0..sites.count() as i32)
            .filter_map(|site| sites.checked(site))
            .map(|site| {
                let neighbours = sites.neighbours(site, Relation::Orthogonal).iter();
                let around = neighbours.fold(0u64, |sum, &other| {
                    sum.wrapping_add(mix(1, names[other as usize]))
                });
                mix(names[site as usize], around)
            });
        names = renamed.collect();
    }
    Print {
        bags,
        ..Print::default()
    }
}
