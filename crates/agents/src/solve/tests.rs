use std::collections::{HashMap, HashSet};

use gdc::{Backend, Settings, Source};
use gdc_engine::{Keys, Symmetry};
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

pub(super) fn bundled(name: &str) -> Game {
    gdc::Game::bundled(name).unwrap().into()
}

fn compiled_for(text: &str, backend: Backend) -> Game {
    let settings = Settings::new().backend(backend);
    gdc::Game::compile(&Source::new("test", text), &settings)
        .unwrap()
        .into()
}

fn compiled(text: &str) -> Game {
    compiled_for(text, Backend::Closures)
}

fn solved(game: &Game) -> Result<[f64; 2], Unsolved> {
    solve(game, &mut Budget::of_steps(4_000_000)).map(|solution| solution.values)
}

fn analysed(game: &Game, steps: u64) -> Analysis {
    let question = Question {
        wants_moves: true,
        ..Question::default()
    };
    analyse(game, &question, &mut Budget::of_steps(steps)).unwrap()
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
fn a_win_beyond_the_length_limit_is_a_draw() {
    // Each player gets 1,250 turns.
    let values =
        [2001, 2499, 2500, 2501, 3001].map(|counters| first_value(&take_away(counters, 1)));
    assert_eq!(values, [1.0, 1.0, 0.0, 0.5, 0.5]);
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
fn nothing_is_claimed_of_three_players() {
    let game = compiled(&take_away(5, 3).replace("players 2", "players 3"));
    assert_eq!(solved(&game), Err(Unsolved::Players));
}

#[test]
fn a_lone_player_wins_only_if_some_line_does() {
    let hops = |goal: u32| {
        compiled(&format!(
            r#"(game "Hops" (players 1) (equipment {{(board (square 3)) (piece "Knight" P1)}})
                (rules (start (place "Knight" 0)) (play (forEach Piece (move Leap {{{{F F R F}} {{F F L F}}}} (to if:True))))
                    (end (if (= (last To) {goal}) (result Mover Win)))))"#
        ))
    };
    // A knight takes four moves to the far corner, and never reaches the centre.
    let [corner, centre] = [8, 4].map(|goal| analysed(&hops(goal), 100_000));
    assert_eq!((corner.values(), corner.line.len()), (Ok(vec![1.0]), 4));
    assert_eq!(centre.values(), Ok(vec![0.0]));
}

#[test]
fn however_few_the_steps_the_bounds_hold() {
    let known = [
        (bundled("tic-tac-toe"), 0.5),
        (bundled("mu-torere"), 0.5),
        (bundled("kuhn-poker"), -1.0 / 18.0),
    ];
    for (game, value) in known {
        let found = [30, 1000, 1500, 2000, 1_000_000].map(|steps| analysed(&game, steps));
        for [low, high] in found.iter().map(|analysis| analysis.bounds()[0]) {
            assert!(low <= value && value <= high, "{game:?}: {low} to {high}");
        }
        assert_eq!(found[0].values(), Err(Unsolved::Time));
        assert!((found[4].values().unwrap()[0] - value).abs() < 1e-4);
    }
}

#[test]
fn too_little_memory_is_the_reason_given() {
    let mut budget = Budget {
        memory: 8 << 20,
        ..Budget::of_steps(u64::MAX)
    };
    assert_eq!(
        solve(&bundled("backgammon"), &mut budget),
        Err(Unsolved::Memory)
    );
}

fn best(position: &Position, values: impl Iterator<Item = f64>) -> f64 {
    values
        .reduce(if position.seat_to_move() == 1 {
            f64::max
        } else {
            f64::min
        })
        .unwrap()
}

fn children(position: &mut Position) -> Vec<Position> {
    let count = position.move_count().unwrap();
    let after = |index| {
        let mut next = position.clone();
        next.advance(index).map(|()| next).unwrap()
    };
    (0..count).map(after).collect()
}

pub(super) fn minimax(position: &mut Position) -> f64 {
    minimax_to(position, usize::MAX, &mut None)
}

/// A game that goes on for more plies is a draw.
fn minimax_to(
    position: &mut Position,
    plies: usize,
    known: &mut Option<HashMap<(u64, usize), f64>>,
) -> f64 {
    let key = (position.exact_key(), plies);
    if position.is_over() {
        return position.value(position.player_in(1));
    } else if let Some(&value) = known.as_ref().and_then(|known| known.get(&key)) {
        return value;
    } else if plies == 0 {
        return 0.5;
    }
    let after = children(position).into_iter();
    let value = best(
        position,
        after.map(|mut next| minimax_to(&mut next, plies - 1, known)),
    );
    known
        .iter_mut()
        .for_each(|known| _ = known.insert(key, value));
    value
}

/// Holds the value, the best moves and the line to an oracle that runs on the evaluator.
fn agrees(text: &str, mut oracle: impl FnMut(&mut Position) -> f64) -> Analysis {
    let analysis = analysed(&compiled(text), 4_000_000);
    let mut position = compiled_for(text, Backend::Evaluator).start(0).unwrap();
    let values: Vec<f64> = children(&mut position)
        .iter_mut()
        .map(&mut oracle)
        .collect();
    let (value, texts) = (
        best(&position, values.iter().copied()),
        position.move_texts().unwrap(),
    );
    let expected: Vec<&str> = texts
        .iter()
        .zip(values)
        .filter(|each| each.1 == value)
        .map(|each| &**each.0)
        .collect();
    assert_eq!(
        (analysis.values().unwrap()[0], analysis.best_moves()),
        (value, expected),
        "{text}"
    );
    for played in &analysis.line {
        let index = position
            .move_texts()
            .unwrap()
            .iter()
            .position(|each| each == played);
        position.advance(index.unwrap()).unwrap();
    }
    assert_eq!(oracle(&mut position), value, "{text}");
    assert!(position.is_over() || value == 0.5, "{text}");
    analysis
}

#[test]
fn it_agrees_with_plain_minimax_on_generated_games() {
    let (mut random, mut seen) = (seeded(1), Vec::new());
    for _ in 0..80 {
        let mut pick = |choices: &[&'static str]| choices[random.random_range(0..choices.len())];
        let (board, meta, start, play) = match pick(&["add", "add", "step"]) {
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
        let result = pick(&[
            "(result Mover Win)",
            "(result Mover Loss)",
            "(payoffs {(payoff P1 (toFloat (- (last To) 2))) (payoff P2 (toFloat (- 2 (last To))))})",
        ]);
        let text = format!(
            r#"(game "G" (players 2) (equipment {{(board (rectangle {board})) (piece "Disc" Each)}})
                (rules {meta} {start} (play {play}) (end (if {test} {result}))))"#
        );
        seen.push(agrees(&text, minimax).values().unwrap()[0]);
    }
    assert!(
        [-1.0, 0.0, 0.5, 1.0]
            .iter()
            .all(|value| seen.contains(value)),
        "{seen:?}"
    );
}

#[test]
fn it_agrees_with_deep_minimax_on_generated_games_with_cycles() {
    let (mut random, mut seen) = (seeded(2), Vec::new());
    for _ in 0..24 {
        let mut pick = |choices: &[&'static str]| choices[random.random_range(0..choices.len())];
        let text = format!(
            r#"(game "G" (players 2) (equipment {{(board (rectangle {})) (piece "Disc" Each (move Step {} (to if:(is Empty (to)))))}})
                (rules (start {{(place "Disc1" {}) (place "Disc2" {})}}) (play (forEach Piece)) (end (if {} (result Mover {})))))"#,
            pick(&["2 3", "1 6"]),
            pick(&["Orthogonal", "Adjacent"]),
            pick(&["0", "{0 2}"]),
            pick(&["5", "{3 5}"]),
            pick(&["(no Moves Next)", "(= (last To) 4)", "(is Line 2)"]),
            pick(&["Win", "Loss"]),
        );
        let mut known = Some(HashMap::new());
        let analysis = agrees(&text, |position| minimax_to(position, 24, &mut known));
        seen.push(analysis.method);
    }
    assert!(
        [Method::ProofNumbers, Method::Retrograde]
            .iter()
            .all(|&method| seen.contains(&Some(method)))
    );
}

fn symmetries(game: &Game) -> Vec<Symmetry> {
    game.symmetries(&mut 2_000_000)
}

/// Stones are added to a board of 3 by 3, or else stand on its corners and move.
fn on_nine_cells(play: &str, end: &str) -> String {
    let start = match play.starts_with("(move Add") {
        true => "",
        false => r#"(start {(place "Disc1" {0 2}) (place "Disc2" {6 8})})"#,
    };
    format!(
        r#"(game "G" (players 2) (equipment {{(board (square 3)) (piece "Disc" Each)}})
            (rules {start} (play {play}) (end (if {end} (result Mover Win)))))"#
    )
}

#[test]
fn the_symmetries_are_those_of_the_rules_and_not_of_the_board() {
    // With the identity, a square has eight and an oblong four. Gravity, or a way forward, leaves only the mirror.
    for (name, order) in [
        ("tic-tac-toe", 8),
        ("dots-and-boxes", 8),
        ("yavalath", 12),
        ("clobber", 4),
        ("connect-four", 2),
        ("breakthrough", 2),
        ("kalah", 1),
    ] {
        assert_eq!(symmetries(&bundled(name)).len() + 1, order, "{name}");
    }
    // Either reflection of the rhombus would exchange the players' sides.
    assert_eq!(symmetries(&compiled(&hex(4, ""))).len() + 1, 2);

    // Hands are cells, whatever the board is played on, and a line may run up a stack.
    assert_eq!(symmetries(&bundled("nine-mens-morris")).len() + 1, 8);
    let stacks = r#"(game "Stacks" (players 2) (equipment {(board (rectangle 1 4)) (piece "Disc" Each)})
        (rules (play (move Add (to (forEach (sites Board) if:(< (size Stack at:(site)) 3))) stack:True))
            (end (if (is Line 3 byLevel:True) (result Mover Win)))))"#;
    assert_eq!(symmetries(&compiled(stacks)).len() + 1, 2);

    let (add, line) = ("(move Add (to (sites Empty)))", "(is Line 3)");
    let step = |ways| format!("(forEach Piece (move Step {ways} (to if:(is Empty (to)))))");
    for (play, end, order) in [
        (add, "(= (last To) 4)", 8),
        (add, "(= (last To) 0)", 2),
        (add, "(= (row of:(last To)) 1)", 4),
        (add, "(is Even (last To))", 8),
        (add, "(< (last To) 2)", 1),
        (add, "(and (is Line 2) (is In (last To) (sites Top)))", 2),
        // No sample of random games is likely to tell this one from Tic-Tac-Toe.
        (
            add,
            "(and {(= (count Moves) 9) (= (last To) 1) (= (who at:0) 2) (= (who at:3) 2) (= (who at:5) 1)})",
            1,
        ),
        // The first free site is not the image of the first.
        (
            "(move Add (to (regionSite (sites Empty) index:0)))",
            line,
            1,
        ),
        (&step("Orthogonal"), line, 8),
        (&step("(directions {E W})"), line, 4),
        (&step("(directions {N E})"), line, 2),
        (&format!("(or {} {})", step("E"), step("W")), line, 4),
        (&format!("(priority {} {})", step("E"), step("W")), line, 2),
    ] {
        let game = compiled(&on_nine_cells(play, end));
        assert_eq!(symmetries(&game).len() + 1, order, "{play} {end}");
    }
}

#[test]
fn tic_tac_toe_has_765_positions_up_to_symmetry() {
    let game = bundled("tic-tac-toe");
    let keys = [Keys::new(&game), Keys::new(&game).up_to(symmetries(&game))];
    let counts = keys.map(|keys| {
        let (mut pending, mut seen) = (vec![game.start(0).unwrap()], HashSet::new());
        while let Some(mut position) = pending.pop() {
            if seen.insert(keys.exact(&position)) {
                pending.extend(children(&mut position));
            }
        }
        seen.len()
    });
    assert_eq!(counts, [5478, 765]);
}

#[test]
fn positions_that_share_a_key_have_the_same_moves_and_results_on_the_evaluator() {
    let (mut random, mut merged) = (seeded(3), 0);
    for _ in 0..40 {
        let mut pick = |choices: &[&'static str]| choices[random.random_range(0..choices.len())];
        let play = pick(&[
            "(move Add (to (difference (sites Empty) (sites Around (last To) Orthogonal))))",
            "(move Add (to (sites Empty)) (then (remove (sites Around (last To) Own Orthogonal))))",
            "(move Add (to (sites Empty) if:(or (is In (to) (sites Left)) (is Occupied (ahead (to) W)))))",
            "(forEach Piece (move Step Forwards (to if:(not (is Friend (who at:(to)))))))",
            "(forEach Piece (move Slide Orthogonal) (then (if (= (last To) 4) (moveAgain))))",
            "(forEach Piece (move Leap {{F F R F}} (to if:(is Empty (to)))))",
        ]);
        let end = pick(&[
            "(is Line 2 Diagonal)",
            "(no Moves Next)",
            "(= (column of:(last To)) 0)",
            "(is Connected {(sites Top) (sites Bottom)})",
        ]);
        let text = on_nine_cells(play, end);
        let game = compiled_for(&text, Backend::Evaluator);
        let (plain, keys) = (Keys::new(&game), Keys::new(&game).up_to(symmetries(&game)));
        let (mut seen, mut futures) = (HashSet::new(), HashMap::new());
        let mut pending = std::collections::VecDeque::from([game.start(0).unwrap()]);
        while let Some(mut position) = pending.pop_front().filter(|_| seen.len() < 600) {
            if seen.insert(plain.exact(&position)) {
                let after = children(&mut position);
                let mut future: Vec<u64> = after.iter().map(|next| keys.exact(next)).collect();
                future.sort_unstable();
                let known = futures.entry(keys.exact(&position));
                assert_eq!(*known.or_insert(future.clone()), future, "{text}");
                pending.extend(after);
            }
        }
        merged += seen.len() - futures.len();
    }
    assert!(merged > 1000, "{merged}");
}
