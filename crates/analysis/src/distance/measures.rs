//! Every measure that a metric can be made of.

use gdc_engine::{Game, PlayError};

use super::bag::Bag;
use super::edit::sequence_distance;
use super::print::{Print, mean_distance};
use super::trials::Sampling;
use super::{Metric, behaviour, course, genotype, traces, trees};

#[derive(Debug)]
pub struct Measure {
    pub name: &'static str,
    pub cost: &'static str,
    pub purpose: &'static str,
    pub(super) take: fn(&Game, &Sampling) -> Result<Print, PlayError>,
    pub(super) compare: fn(&Print, &Print, &Metric) -> f64,
}

/// A name for a weighted sum of measures.
pub struct Mixture {
    pub name: &'static str,
    pub parts: &'static str,
    pub purpose: &'static str,
}

const READ: &str = "no play";
const PLAY: &str = "trials";
const SLOW_READ: &str = "no play, slow pairs";
const SLOW_PLAY: &str = "trials, slow pairs";
const TREE: &str = "a tree, slow pairs";

impl Measure {
    pub(super) fn plays(&self) -> bool {
        ![READ, SLOW_READ].contains(&self.cost)
    }

    pub(super) fn has_slow_pairs(&self) -> bool {
        ![READ, PLAY].contains(&self.cost)
    }

    pub(super) fn is_behaviour(&self) -> bool {
        self.name == MEASURES[0].name
    }

    /// Whether its features have names that mean something to a person, and are not hashes.
    pub(super) fn names_features(&self) -> bool {
        !self.name.ends_with("-traces") && self.name != "board-graph"
    }
}

fn cosine(a: &Print, b: &Print, _: &Metric) -> f64 {
    mean_distance(&a.bags, &b.bags, Bag::cosine_distance)
}

fn jaccard(a: &Print, b: &Print, _: &Metric) -> f64 {
    mean_distance(&a.bags, &b.bags, Bag::jaccard_distance)
}

fn game_trees(a: &Print, b: &Print, metric: &Metric) -> f64 {
    trees::tree_distance(a, b, metric.match_branching)
}

fn label_grams(a: &Print, b: &Print, _: &Metric) -> f64 {
    traces::label_gram_distance(a, b)
}

macro_rules! measures {
    ($($name:literal, $cost:expr, $take:expr, $compare:expr, $purpose:literal;)*) => {
        &[$(Measure { name: $name, cost: $cost, purpose: $purpose, take: $take, compare: $compare }),*]
    };
}

/// The first is the default.
pub static MEASURES: &[Measure] = measures! {
    "behaviour", PLAY, behaviour::take, |a, b, _| behaviour::distance(a, b),
        "what happens in play; rewording does not move it";
    "move-overlap", PLAY, traces::concept_occurrences, jaccard,
        "which move concepts ever occur";
    "move-frequency", PLAY, traces::concept_frequencies, cosine,
        "how often each move concept occurs";
    "move-ngrams", PLAY, traces::concept_grams, cosine,
        "runs of move concepts, --n long";
    "game-concepts", READ, |game, _| Ok(genotype::concepts(game)), jaccard,
        "the concepts in the rules";
    "containment", READ, |game, _| Ok(genotype::concepts(game)),
        |a, b, _| mean_distance(&a.bags, &b.bags, Bag::containment_distance),
        "whether one game's concepts are a subset of the other's";
    "numeric-concepts", PLAY, course::numeric_concepts, jaccard,
        "counts of sites, pieces and dice, and frequencies of moves";
    "kondrak", SLOW_PLAY, traces::concept_sequences,
        |a, b, metric| traces::kondrak_distance(a, b, metric.sampling.n),
        "whole trials, aligned by their n-grams";
    "frequent-sets", PLAY, traces::frequent_sets, jaccard,
        "kinds of move that go together, in any order";
    "random-traces", SLOW_PLAY, traces::label_grams, label_grams,
        "runs of labelled moves in random play";
    "agent-traces", SLOW_PLAY, traces::agent_label_grams, label_grams,
        "runs of labelled moves in play by --agent, by default UCT";
    "opening-tree", TREE, trees::opening, game_trees,
        "the shape of the first moves";
    "end-tree", TREE, trees::endings, game_trees,
        "the shape of the last moves";
    "alphabeta-tree", TREE, trees::alpha_beta, game_trees,
        "the lines that alpha-beta visits";
    "uct-tree", TREE, trees::uct, game_trees,
        "the lines that MCTS visits";
    "features", PLAY, course::features,
        |a, b, _| mean_distance(&a.bags, &b.bags, Bag::manhattan_distance) / course::FEATURES as f64,
        "length, branching, draws and balance";
    "time-series", PLAY, course::time_series, |a, b, _| course::series_distance(a, b),
        "how mobility and material rise and fall";
    "bag-of-words", READ, |game, _| Ok(Print::of_bag(genotype::word_counts(game))), cosine,
        "how often each ludeme is written";
    "tf-idf", READ, |game, _| Ok(genotype::weighted_words(game)), cosine,
        "the same, with rare ludemes counting most; finds copied text";
    "ludeme-edit", SLOW_READ, |game, _| Ok(genotype::word_sequence(game)),
        |a, b, _| mean_distance(&a.sequences, &b.sequences, |a, b| sequence_distance(a, b, 1)),
        "the edits between two descriptions, as lists of ludemes";
    "ludeme-tree", SLOW_READ, |game, _| Ok(genotype::ludeme_tree(game)), |a, b, _| trees::tree_distance(a, b, false),
        "the edits between two descriptions, as trees";
    "board-graph", READ, |game, _| Ok(genotype::board_graph(game)), jaccard,
        "the board alone";
};

pub static MIXTURES: &[Mixture] = &[
    Mixture {
        name: "combined",
        parts: "move-ngrams=0.3,game-concepts=0.7",
        purpose: "Sondermann et al.'s mixture of moves and rules",
    },
    Mixture {
        name: "phenotype",
        parts: "opening-tree,end-tree,alphabeta-tree,uct-tree,random-traces,agent-traces",
        purpose: "Shcherbakov et al.'s mixture of trees and traces",
    },
];
