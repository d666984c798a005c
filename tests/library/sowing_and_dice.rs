//! Sowing and dice, on boards small enough to work out by hand.

use std::collections::BTreeSet;

use gdc::{Game, Position, Settings, Source};

fn compile(text: String) -> Game {
    Game::compile(&Source::new("test", text), &Settings::new())
        .unwrap_or_else(|errors| panic!("{errors}"))
}

/// The seeds in a ring of four holes, once the first has been sown.
fn sown(seeds: [usize; 4], arguments: &str) -> [usize; 4] {
    let start: String = (0..4)
        .filter(|&hole| seeds[hole] > 0)
        .map(|hole| format!("(set Count {} at:{hole})", seeds[hole]))
        .collect();
    let game = compile(format!(
        r#"(game "Ring" (players 2)
            (equipment {{(board (rectangle 1 4) {{(track "Ring" "0,E" loop:True)}}) (piece "Seed" Shared)}})
            (rules (start {{{start}}}) (play (move Select (from 0) (then (sow {arguments})))) (end (if False (result Mover Win)))))"#
    ));
    let mut position = game.start(0).unwrap();
    position.play(0).unwrap();
    let count = |hole| {
        position
            .sites()
            .iter()
            .find(|site| site.id[1..].parse() == Ok(hole))
            .map_or(0, |site| site.pieces[0].1)
    };
    [0, 1, 2, 3].map(count)
}

#[test]
fn seeds_go_round_as_often_as_they_last() {
    assert_eq!(sown([2, 0, 0, 0], ""), [0, 1, 1, 0]);
    assert_eq!(sown([10, 0, 0, 0], ""), [2, 3, 3, 2]);
    assert_eq!(sown([10, 0, 0, 0], "includeSelf:False"), [0, 4, 3, 3]);
}

#[test]
fn sowing_can_begin_at_home_skip_holes_and_drop_several() {
    assert_eq!(sown([3, 0, 0, 0], "origin:True"), [1, 1, 1, 0]);
    assert_eq!(sown([2, 0, 0, 0], "skipIf:(= (to) 1)"), [0, 0, 1, 1]);
    assert_eq!(sown([4, 0, 0, 0], "numPerHole:2"), [0, 2, 2, 0]);
    assert_eq!(sown([5, 0, 0, 0], "count:2"), [3, 1, 1, 0]);
}

#[test]
fn a_capture_takes_the_last_hole_and_those_beside_it_that_qualify() {
    let capture = "if:(= (count at:(to)) 2) apply:(remove (to))";
    assert_eq!(sown([3, 5, 1, 1], capture), [0, 6, 2, 0]);
    assert_eq!(sown([3, 5, 1, 4], capture), [0, 6, 2, 5]);
    assert_eq!(
        sown([3, 5, 1, 1], &format!("{capture} backtracking:True")),
        [0, 6, 0, 0]
    );
    assert_eq!(
        sown([1, 1, 2, 7], &format!("{capture} forward:True")),
        [0, 0, 0, 7]
    );
}

/// A race of one piece each along 30 sites, with dice that have these faces.
fn race(faces: &str, dice: usize, moves: &str, end: &str) -> Game {
    compile(format!(
        r#"(game "Race" (players 2)
            (equipment {{
                (board (rectangle 1 30) {{(track "Road" "0,E" directed:True)}})
                (dice d:{} faces:{{{faces}}} num:{dice}) (piece "Disc" Each)
            }})
            (rules (start (place "Disc1" 0)) (play (do (if (not (is Prev Mover)) (roll)) next:{moves})) (end (if {end} (result Mover Draw)))))"#,
        faces.split(' ').count()
    ))
}

const BY_DIE: &str =
    "if:(!= (pips) 0) (forEach Piece (move (from) (to (trackSite Move steps:(pips)))))";

fn targets(position: &mut Position) -> Vec<usize> {
    position
        .moves()
        .unwrap()
        .iter()
        .filter_map(|choice| choice.to())
        .collect()
}

#[test]
fn two_dice_give_their_sums_as_often_as_they_should() {
    let game = race(
        "1 2 3 4 5 6",
        2,
        "(move (from 0) (to (count Pips)))",
        "False",
    );
    let mut counts = [0.0f64; 13];
    (0..3600).for_each(|seed| counts[targets(&mut game.start(seed).unwrap())[0]] += 1.0);
    let expected = |sum: usize| 100.0 * (6 - sum.abs_diff(7)) as f64;
    let chi_squared: f64 = (2..=12)
        .map(|sum| (counts[sum] - expected(sum)).powi(2) / expected(sum))
        .sum();
    // The 99.9th percentile for ten degrees of freedom.
    assert!(chi_squared < 29.59, "{counts:?}");
}

#[test]
fn each_die_is_used_once() {
    let game = race(
        "2 5",
        2,
        &format!("(forEach Die {BY_DIE} (then (if (not (all DiceUsed)) (moveAgain))))"),
        "False",
    );
    let mut turns = BTreeSet::new();
    for seed in 0..40 {
        let (mut position, mut path) = (game.start(seed).unwrap(), Vec::new());
        while position.mover() == 1 {
            path.extend(position.play_random().unwrap().to());
        }
        turns.insert(path);
    }
    assert_eq!(
        turns,
        BTreeSet::from([vec![2, 4], vec![2, 7], vec![5, 7], vec![5, 10]])
    );
}

#[test]
fn dice_can_be_combined() {
    let game = race(
        "3 3",
        2,
        &format!("(forEach Die combined:True {BY_DIE})"),
        "False",
    );
    assert_eq!(
        BTreeSet::from_iter(targets(&mut game.start(0).unwrap())),
        BTreeSet::from([3, 6])
    );
}

#[test]
fn a_blocked_roll_is_a_pass_but_no_stalemate() {
    let game = race("1 2", 1, "(if False (move Pass))", "(no Moves Mover)");
    let mut position = game.start(0).unwrap();
    assert!(position.play_random().unwrap().is_pass());
    assert!(!position.is_over());
}
