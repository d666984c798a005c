//! Support values against the truth, on games that evolve by random edits along a known tree.

use std::collections::{BTreeSet, HashSet};

use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::{RngExt, SeedableRng};
use serde_json::Value;

use crate::common::Folder;

const GAMES: usize = 12;

const QUIET: &str = "(to if:(is Empty (to)))";
const TAKING: &str = "(to if:(is Enemy (who at:(to))) (apply (remove (to))))";
const OVER: &str = "(between if:(is Enemy (who at:(between))) (apply (remove (between))))";

/// For each part of the rules, the ways that it can be. An edit changes one part, and may repeat or undo another edit.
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

/// The side of a split that lacks the first game.
fn split(side: BTreeSet<usize>) -> BTreeSet<usize> {
    let other = (0..GAMES).filter(|game| !side.contains(game)).collect();
    if side.contains(&0) { other } else { side }
}

/// Writes the games that descend from one, and notes the true splits.
fn evolve(
    genome: Genome,
    games: &[usize],
    random: &mut Random,
    folder: &Folder,
    splits: &mut HashSet<BTreeSet<usize>>,
) {
    splits.insert(split(games.iter().copied().collect()));
    if let [game] = games {
        return folder.write(&format!("g/{game:02}.lud"), description(genome));
    }
    let (first, second) = games.split_at(random.random_range(1..games.len()));
    for side in [first, second] {
        let mut child = genome;
        for _ in 0..random.random_range(1..=2) {
            let part = random.random_range(0..PARTS.len());
            child[part] =
                (child[part] + random.random_range(1..PARTS[part].len())) % PARTS[part].len();
        }
        evolve(child, side, random, folder, splits);
    }
}

/// The support of each split that `gdc map` finds, and whether it is a true one.
fn verdicts(seed: u64) -> Vec<(u64, bool)> {
    let (mut random, folder, mut truth) =
        (Random::seed_from_u64(seed), Folder::new(), HashSet::new());
    let ancestor = PARTS.map(|ways| random.random_range(0..ways.len()));
    let mut games: Vec<usize> = (0..GAMES).collect();
    rand::seq::SliceRandom::shuffle(&mut games[..], &mut random);
    evolve(ancestor, &games, &mut random, &folder, &mut truth);

    let ran = folder.run(&[
        "map",
        "g",
        "--no-cache",
        "--format",
        "json",
        "--threads",
        "1",
        "--trials",
        "24",
    ]);
    let found: Value = serde_json::from_str(&ran.ok()).unwrap();
    let mut clades: Vec<BTreeSet<usize>> = (0..GAMES).map(|game| [game].into()).collect();
    let (mut verdicts, mut seen) = (Vec::new(), HashSet::new());
    for fork in found["forks"].as_array().unwrap() {
        let [a, b] =
            [0, 1].map(|child| &clades[fork["children"][child].as_u64().unwrap() as usize]);
        let clade = a | b;
        if clade.len() + 1 < GAMES && seen.insert(split(clade.clone())) {
            verdicts.push((
                fork["support"].as_u64().unwrap(),
                truth.contains(&split(clade.clone())),
            ));
        }
        clades.push(clade);
    }
    verdicts
}

fn check(seeds: std::ops::Range<u64>) {
    let verdicts: Vec<_> = seeds.flat_map(verdicts).collect();
    let [strong, good, fair, weak] = [90..=100, 70..=89, 50..=69, 0..=49].map(|support| {
        let within = || {
            verdicts
                .iter()
                .filter(|verdict| support.contains(&verdict.0))
        };
        let (right, all) = (
            within().filter(|verdict| verdict.1).count(),
            within().count(),
        );
        println!("support {support:?}: {right} of {all} splits are true");
        (right, all)
    });
    assert!(10 * strong.0 >= 9 * strong.1);
    let (right, all) = (strong.0 + good.0 + fair.0, strong.1 + good.1 + fair.1);
    assert!(right * weak.1 > weak.0 * all);
}

#[test]
fn convergence_earns_no_high_support_and_more_support_is_more_often_right() {
    check(0..10);
}

#[test]
#[ignore = "the figures of the docs, which take a minute or two"]
fn support_in_a_hundred_families() {
    check(1000..1100);
}
