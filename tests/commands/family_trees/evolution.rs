//! Support values against the truth, on games that evolve by random edits along a known tree.

use std::collections::{BTreeSet, HashSet};

use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use serde_json::Value;

use crate::common::Folder;

const QUIET: &str = "(to if:(is Empty (to)))";
const TAKING: &str = "(to if:(is Enemy (who at:(to))) (apply (remove (to))))";
const OVER: &str = "(between if:(is Enemy (who at:(between))) (apply (remove (between))))";

/// For each part of the rules, the ways that it can be. An edit changes one part.
const PARTS: [&[&str]; 11] = [
    &["5", "6", "7", "8"],
    &["4", "5", "6", "7"],
    &["(sites Side #1)", "(expand (sites Side #1))"],
    &[
        "Step Forward",
        "Step Forwards",
        "Step Orthogonal",
        "Step Adjacent",
    ],
    &[
        "",
        "(move Step (directions {FL FR}) TAKING)",
        "(move Step Orthogonal TAKING)",
    ],
    &[
        "",
        "(move Hop Diagonal OVER QUIET)",
        "(move Hop Orthogonal OVER QUIET)",
    ],
    &[
        "",
        "(move Slide Diagonal)",
        "(move Leap {{F F R F} {F F L F}} QUIET)",
    ],
    &[
        "",
        "(then (custodial (from (last To)) Orthogonal OVER (to if:(is Friend (who at:(to))))))",
    ],
    &[
        "",
        "(move Add (piece (mover)) (to (intersection (sites Empty) (sites Next))))",
    ],
    &[
        "(is In (last To) (sites Mover))",
        "(no Pieces Next)",
        "(is Line 4 Diagonal)",
    ],
    &["Win", "Loss"],
];

type Genome = [usize; PARTS.len()];

fn description(genome: Genome) -> String {
    let [
        rows,
        columns,
        home,
        step,
        take,
        hop,
        extra,
        flank,
        drop,
        goal,
        stuck,
    ] = std::array::from_fn(|part| PARTS[part][genome[part]]);
    let text = format!(
        r#"(define "Home" {home})
        (game "Evolved" (players {{(player N) (player S)}})
            (equipment {{
                (board (rectangle {rows} {columns}))
                (piece "Pawn" Each (or {{(move {step} QUIET) {take} {hop} {extra}}} {flank}))
                (regions P1 (sites Top)) (regions P2 (sites Bottom))
            }})
            (rules
                (start {{(place "Pawn1" ("Home" S)) (place "Pawn2" ("Home" N))}})
                (play (or {{(forEach Piece) {drop}}}))
                (end {{
                    (if {goal} (result Mover Win))
                    (if (no Moves Next) (result Mover {stuck}))
                    (if (> (count Moves) 150) (result Mover Draw))
                }})))"#
    );
    text.replace("QUIET", QUIET)
        .replace("TAKING", TAKING)
        .replace("OVER", OVER)
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Edits {
    /// Each brings in a rule that the family has not had. There are enough of those for six games.
    Fresh,
    /// Twelve games share the same few rules, so edits often repeat or undo each other.
    Repeating,
}

struct History {
    games: usize,
    random: Random,
    folder: Folder,
    /// The parts and ways that fresh edits have not used yet.
    unused: Vec<(usize, usize)>,
    splits: HashSet<BTreeSet<usize>>,
}

impl History {
    fn new(edits: Edits, seed: u64) -> Self {
        let mut random = Random::seed_from_u64(seed);
        let ancestor = PARTS.map(|ways| random.random_range(0..ways.len()));
        let mut games: Vec<usize> = (0..if edits == Edits::Fresh { 6 } else { 12 }).collect();
        games.shuffle(&mut random);
        let all =
            (0..PARTS.len()).flat_map(|part| (0..PARTS[part].len()).map(move |way| (part, way)));
        let mut unused: Vec<_> = all
            .filter(|&(part, way)| edits == Edits::Fresh && way != ancestor[part])
            .collect();
        unused.shuffle(&mut random);
        let mut history = Self {
            games: games.len(),
            random,
            folder: Folder::new(),
            unused,
            splits: HashSet::new(),
        };
        history.evolve(ancestor, &games);
        history
    }

    /// The side of a split that lacks the first game.
    fn split(&self, side: &BTreeSet<usize>) -> BTreeSet<usize> {
        (0..self.games)
            .filter(|game| side.contains(game) != side.contains(&0))
            .collect()
    }

    /// Writes the games that descend from one, and notes the true splits.
    fn evolve(&mut self, genome: Genome, games: &[usize]) {
        self.splits
            .insert(self.split(&games.iter().copied().collect()));
        if let [game] = games {
            return self
                .folder
                .write(&format!("g/{game:02}.lud"), description(genome));
        }
        let (first, second) = games.split_at(self.random.random_range(1..games.len()));
        for side in [first, second] {
            let mut child = genome;
            for _ in 0..self.random.random_range(1..=2) {
                let (part, way) = self.unused.pop().unwrap_or_else(|| {
                    let part = self.random.random_range(0..PARTS.len());
                    let step = self.random.random_range(1..PARTS[part].len());
                    (part, (child[part] + step) % PARTS[part].len())
                });
                child[part] = way;
            }
            self.evolve(child, side);
        }
    }

    /// The support of each split that `gdc map` finds, and whether it is a true one.
    fn verdicts(&self) -> Vec<(u64, bool)> {
        let line = "map g --no-cache --format json --threads 1 --trials 24";
        let found: Value =
            serde_json::from_str(&self.folder.run(&line.split(' ').collect::<Vec<_>>()).ok())
                .unwrap();
        let mut clades: Vec<BTreeSet<usize>> = (0..self.games).map(|game| [game].into()).collect();
        let (mut verdicts, mut seen) = (Vec::new(), HashSet::new());
        for fork in found["forks"].as_array().unwrap() {
            let [a, b] =
                [0, 1].map(|child| &clades[fork["children"][child].as_u64().unwrap() as usize]);
            let clade = a | b;
            if clade.len() + 1 < self.games && seen.insert(self.split(&clade)) {
                verdicts.push((
                    fork["support"].as_u64().unwrap(),
                    self.splits.contains(&self.split(&clade)),
                ));
            }
            clades.push(clade);
        }
        verdicts
    }
}

/// How many splits are true, and how many there are, from the highest support to the lowest.
fn tally(edits: Edits, seeds: std::ops::Range<u64>) -> [(usize, usize); 4] {
    let verdicts: Vec<_> = seeds
        .flat_map(|seed| History::new(edits, seed).verdicts())
        .collect();
    [90..=100, 70..=89, 50..=69, 0..=49].map(|support| {
        let within = || {
            verdicts
                .iter()
                .filter(|verdict| support.contains(&verdict.0))
        };
        let (right, all) = (
            within().filter(|verdict| verdict.1).count(),
            within().count(),
        );
        println!("{edits:?}, support {support:?}: {right} of {all} splits are true");
        (right, all)
    })
}

#[test]
fn splits_with_a_support_of_90_are_true() {
    let [(right, all), ..] = tally(Edits::Fresh, 0..50);
    assert!(all >= 5 && 10 * right >= 9 * all);
}

#[test]
fn games_that_converge_seldom_earn_such_support() {
    let wrong = tally(Edits::Repeating, 0..20).map(|(right, all)| all - right);
    // Resampling alone gives a support of 90 to about one false split in fifteen.
    assert!(50 * wrong[0] < wrong.iter().sum(), "{wrong:?}");
}

#[test]
#[ignore = "the figures of the docs, which take a minute or two"]
fn a_hundred_families_of_fresh_edits() {
    let [(right, all), ..] = tally(Edits::Fresh, 1000..1100);
    assert!(all > 0 && 10 * right >= 9 * all);
}

#[test]
#[ignore = "the figures of the docs, which take a minute or two"]
fn three_hundred_families_of_repeating_edits() {
    let bands = tally(Edits::Repeating, 1000..1300);
    assert!(bands.is_sorted_by(|a, b| a.0 * b.1 > b.0 * a.1));
}
