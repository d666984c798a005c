use gdc::{Settings, Source};
use rand::RngExt;

use super::*;
use crate::agent::seeded;

fn fault(name: &str) -> String {
    std::fs::read_to_string(format!(
        "{}/../../tests/faults/{name}.lud",
        env!("CARGO_MANIFEST_DIR")
    ))
    .unwrap()
}

fn bundled(name: &str) -> Game {
    gdc::Game::bundled(name).unwrap().into()
}

fn compiled(text: &str) -> Game {
    gdc::Game::compile(&Source::new("test", text), &Settings::new())
        .unwrap()
        .into()
}

fn solved(game: &Game) -> Result<[f64; 2], Unsolved> {
    solve(
        game,
        &mut Budget {
            steps: 4_000_000,
            deadline: None,
        },
    )
    .map(|solution| solution.values)
}

fn first_value(text: &str) -> f64 {
    solved(&compiled(text)).unwrap()[0]
}

fn hex(size: u32, meta: &str) -> String {
    format!(
        r#"(game "Hex" (players 2) (equipment {{(board (hex Diamond {size})) (piece "Stone" Each)
                (regions P1 {{(sites Side SW) (sites Side NE)}}) (regions P2 {{(sites Side SE) (sites Side NW)}})}})
            (rules {meta} (play (move Add (to (sites Empty)))) (end (if (is Connected Mover) (result Mover Win)))))"#
    )
}

/// Each move takes from 1 to `most` counters, and the last one wins.
fn take_away(counters: u32, most: u32) -> String {
    let text = fault("take-away");
    text.replace("Count 21", &format!("Count {counters}"))
        .replace("min 3", &format!("min {most}"))
}

#[test]
fn bundled_games_have_their_known_values() {
    // The heaps 1, 3, 5 and 7 have a nim-sum of 0. Mu Torere is a draw by endless play.
    for (name, values) in [
        ("nim", [0.0, 1.0]),
        ("tic-tac-toe", [0.5; 2]),
        ("mu-torere", [0.5; 2]),
    ] {
        assert_eq!(solved(&bundled(name)), Ok(values), "{name}");
    }
}

#[test]
fn hex_is_won_by_the_first_seat_and_with_a_swap_by_the_second() {
    assert_eq!(
        [hex(3, ""), hex(4, ""), hex(3, "(meta (swap))")].map(|text| first_value(&text)),
        [1.0, 1.0, 0.0]
    );
}

#[test]
fn take_away_is_lost_on_multiples_of_four_however_long_it_is() {
    for counters in [1, 4, 20, 21, 22, 1200, 1201] {
        assert_eq!(
            first_value(&take_away(counters, 3)),
            f64::from(counters % 4 != 0),
            "{counters}"
        );
    }
}

#[test]
fn a_win_beyond_the_length_limit_is_not_claimed() {
    // Each player gets 1,250 turns.
    assert_eq!(first_value(&take_away(2001, 1)), 1.0);
    assert_eq!(
        solved(&compiled(&take_away(3001, 1))),
        Err(Unsolved::TooLarge)
    );
}

#[test]
fn chance_is_averaged_also_where_it_goes_round_in_circles() {
    assert!((first_value(&fault("odds")) - 4.0 / 6.0).abs() < 1e-9);
    // The first to roll a six wins, so p = 1/6 + (5/6)(1 - p).
    let sixes = r#"(game "Six" (players 2) (equipment {(board (square 1)) (dice d:6 from:1 num:1)})
        (rules (play (move Select (from 0) (then (roll)))) (end (if (= (count Pips) 6) (result Mover Win)))))"#;
    assert!((first_value(sixes) - 6.0 / 11.0).abs() < 1e-8);
}

#[test]
fn payoffs_have_a_value_only_if_their_sum_is_constant() {
    let coin = &fault("payoff-size");
    assert_eq!(solved(&compiled(coin)), Ok([49.5, -49.5]));
    assert_eq!(
        solved(&compiled(&coin.replace("P2 -100", "P2 100"))),
        Err(Unsolved::NotZeroSum)
    );
}

#[test]
fn nothing_is_claimed_of_secrets_or_of_more_players() {
    let secretive = [bundled("rock-paper-scissors"), compiled(&fault("kuhn"))];
    assert_eq!(
        secretive.map(|game| solved(&game)),
        [Err(Unsolved::ImperfectInformation); 2]
    );
    assert_eq!(
        solved(&compiled(
            &take_away(5, 3).replace("players 2", "players 3")
        )),
        Err(Unsolved::NotTwoPlayers)
    );
}

#[test]
fn too_few_steps_give_no_value() {
    let mut budget = Budget {
        steps: 500,
        deadline: None,
    };
    assert_eq!(
        solve(&bundled("tic-tac-toe"), &mut budget),
        Err(Unsolved::TooLarge)
    );
}

fn minimax(position: &mut Position) -> f64 {
    if position.is_over() {
        return values(position)[0];
    }
    let better = if position.seat_to_move() == 1 {
        f64::max
    } else {
        f64::min
    };
    let after = |index| {
        let mut next = position.clone();
        next.advance(index).unwrap();
        minimax(&mut next)
    };
    (0..position.clone().move_count().unwrap())
        .map(after)
        .reduce(better)
        .unwrap()
}

#[test]
fn both_methods_agree_with_plain_minimax_on_generated_games() {
    let (mut random, mut seen) = (seeded(1), Vec::new());
    for _ in 0..150 {
        let mut pick = |choices: &[&'static str]| choices[random.random_range(0..choices.len())];
        let (board, meta, start, play) = match pick(&["add", "step"]) {
            "add" => (
                pick(&["2 3", "1 5", "1 6"]),
                pick(&["", "(meta (swap))"]),
                "",
                pick(&[
                    "(move Add (to (sites Empty)))",
                    "(move Add (to (sites Empty)) (then (if (is Even (last To)) (moveAgain))))",
                    "(move Add (to (difference (sites Empty) (sites Around (last To) Orthogonal))))",
                ]),
            ),
            _ => (
                pick(&["2 2", "1 4", "1 5"]),
                pick(&["(meta (no Repeat))", "(meta (no Repeat Situational))"]),
                pick(&[
                    r#"(start {(place "Disc1" 0) (place "Disc2" 3)})"#,
                    r#"(start {(place "Disc1" 1) (place "Disc2" 2)})"#,
                ]),
                "(move Step (from (where \"Disc\" Mover)) Orthogonal (to if:(is Empty (to))))",
            ),
        };
        let test = pick(&[
            "(is Line 2)",
            "(is Line 3)",
            "(no Moves Next)",
            "(= (count Moves) 4)",
        ]);
        let text = format!(
            r#"(game "G" (players 2) (equipment {{(board (rectangle {board})) (piece "Disc" Each)}})
                (rules {meta} {start} (play {play}) (end (if {test} (result Mover {})))))"#,
            pick(&["Win", "Loss"])
        );
        let game = compiled(&text);
        let expected = minimax(&mut game.start(0).unwrap());
        let by_graph = graph::solve(
            &game,
            &mut Budget {
                steps: 4_000_000,
                deadline: None,
            },
        );
        assert_eq!(
            [solved(&game).unwrap()[0], by_graph.unwrap().values[0]],
            [expected; 2],
            "{text}"
        );
        seen.push(expected);
    }
    assert!([0.0, 0.5, 1.0].iter().all(|value| seen.contains(value)));
}
