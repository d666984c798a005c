//! The integer, condition and array ludemes, on a position small enough to work out by hand.
//!
//! ```text
//! 12 13 14 15      o . . o      x: Disc1, on 5 with state 2 and value 7
//!  8  9 10 11      . . K .      o: Disc2
//!  4  5  6  7      . x . .      K: King2
//!  0  1  2  3      x x x .      The first player has just added the disc on 2.
//! ```

use gdc::{Game, Settings, Source};

/// The value of an integer as the first move's consequence.
fn value_in(start: &str, expression: &str) -> i32 {
    let text = format!(
        r#"(game "Probe" (players 3)
            (equipment {{
                (board (square 4)) (piece "Disc" Each) (piece "King" Each) (hand Each size:2)
                (map {{(pair 1 10) (pair 2 20)}}) (map "Other" {{(pair 1 11)}})
            }})
            (rules
                (start {{ {start} (set RememberValue "Pile" (sites {{3 6 9}})) (set Score P2 40) (set Amount P3 12) }})
                (play (move Add (piece "Disc1") (to 2) (then (set Score P1 {expression}))))
                (end (if False (result Mover Win)))))"#
    );
    let game = Game::compile(&Source::new("probe", text), &Settings::new())
        .unwrap_or_else(|errors| panic!("{errors}"));
    let mut position = game.start(0).unwrap();
    position.play(0).unwrap_or_else(|error| panic!("{error}"));
    position.score(1)
}

const FLAT: &str = r#"(place "Disc1" {0 1}) (place "Disc1" 5 state:2 value:7) (place "Disc2" {12 15}) (place "King2" 10)"#;
const STACKED: &str = r#"(place Stack items:{"Disc1" "King2" "Disc2" "Disc2"} 5)"#;

#[track_caller]
fn assert_values(start: &str, cases: &[(&str, i32)]) {
    let wrong = cases
        .iter()
        .map(|&(text, expected)| (text, value_in(start, text), expected));
    assert_eq!(
        wrong.filter(|case| case.1 != case.2).collect::<Vec<_>>(),
        []
    );
}

#[track_caller]
fn assert_truths(holding: &[&str], failing: &[&str]) {
    for (conditions, expected) in [(holding, 1), (failing, 0)] {
        let wrong = conditions
            .iter()
            .filter(|condition| value_in(FLAT, &format!("(toInt {condition})")) != expected);
        assert_eq!(
            wrong.collect::<Vec<_>>(),
            [&""; 0],
            "these should give {expected}"
        );
    }
}

#[test]
fn arithmetic_rounds_towards_zero() {
    // `(last To)` is 2, and keeps the compiler from working these out beforehand.
    let cases = [
        ("(+ {1 (last To) 4})", 7),
        ("(- (last To) 5)", -3),
        ("(- (last To))", -2),
        ("(* {3 (last To) 4})", 24),
        ("(/ 7 (last To))", 3),
        ("(/ -7 (last To))", -3),
        ("(% -7 (last To))", -1),
        ("(^ (last To) 10)", 1024),
        ("(abs (- (last To) 9))", 7),
        ("(min 5 (last To))", 2),
        ("(max 5 (last To))", 5),
        ("(if (= (last To) 2) 8 9)", 8),
        ("(toInt (sqrt 10.0))", 3),
    ];
    assert_values(FLAT, &cases);
}

#[test]
fn sites_tell_what_is_on_them() {
    let cases = [
        ("(who at:10)", 2),
        ("(who at:3)", 0),
        ("(- (what at:10) (id \"King\" P2))", 0),
        ("(state at:5)", 2),
        ("(value Piece at:5)", 7),
        ("(where \"King\" P2)", 10),
        ("(where \"King\" P1)", -1),
        ("(count Pieces Mover)", 4),
        ("(count Pieces P2 \"Disc\")", 2),
        ("(count Pieces All in:(sites Bottom))", 3),
        ("(count Sites in:(sites Empty))", 9),
    ];
    assert_values(FLAT, &cases);
}

#[test]
fn stacks_are_counted_from_the_ground() {
    let cases = [
        ("(size Stack at:5)", 4),
        ("(topLevel at:5)", 3),
        ("(who at:5)", 2),
        ("(who at:5 level:0)", 1),
        ("(where Level \"King\" P2 at:5)", 1),
        ("(where Level \"Disc\" P2 at:5 fromTop:False)", 2),
        ("(count Stack at:5 if:(= 2 (who at:(to) level:(level))))", 3),
        ("(count Pieces P2)", 3),
    ];
    assert_values(STACKED, &cases);
}

#[test]
fn the_board_and_the_equipment_are_measured() {
    let cases = [
        ("(coord \"C2\")", 6),
        ("(coord row:3 column:1)", 13),
        ("(row of:9)", 2),
        ("(column of:9)", 1),
        ("(ahead (last To) steps:2 N)", 10),
        ("(count Rows)", 4),
        ("(count Cells)", 16),
        ("(count Vertices)", 25),
        ("(count Edges)", 40),
        ("(handSite P2 1)", 19),
        ("(mapEntry 2)", 20),
        ("(mapEntry \"Other\" (mover))", 11),
    ];
    assert_values(FLAT, &cases);
}

#[test]
fn the_turn_and_the_players_are_read() {
    let cases = [
        ("(mover)", 1),
        ("(next)", 2),
        ("(last To)", 2),
        ("(count Players)", 3),
        ("(count Active)", 3),
        ("(count Moves)", 1),
        ("(score P2)", 40),
        ("(amount P3)", 12),
        ("(var \"Unset\")", -1),
    ];
    assert_values(FLAT, &cases);
}

#[test]
fn arrays_are_built_and_combined() {
    let cases = [
        ("(size Array (values Remembered \"Pile\"))", 3),
        ("(+ (values Remembered \"Pile\"))", 18),
        ("(max (array (sites Occupied by:P2)))", 15),
        ("(arrayValue (array {4 (last To) 9}) index:1)", 2),
        ("(arrayValue (array {4 9}) index:5)", -1),
        ("(+ (union (values Remembered \"Pile\") (array {9 1})))", 19),
        (
            "(+ (intersection (values Remembered \"Pile\") (array {9 1 3})))",
            12,
        ),
        ("(+ (difference (values Remembered \"Pile\") 6))", 12),
        ("(count Value 4 in:(array {4 1 4}))", 2),
        (
            "(min (results from:(last To) to:(sites Top) (- (to) (from))))",
            10,
        ),
        ("(regionSite (sites Empty) index:1)", 4),
        ("(+ (players Enemy))", 5),
    ];
    assert_values(FLAT, &cases);
}

#[test]
fn logic_and_comparisons_hold_as_usual() {
    assert_truths(
        &[
            "(and {(is Mover P1) (is Next P2) (is Even (last To))})",
            "(or (is Full) (<= (last To) 2))",
            "(xor (is Full) (is Mover P1))",
            "(if (is Full) False (!= (last To) 3))",
            "(toBool (last To))",
            "(= (sites Occupied by:P2) (sites {10 12 15}))",
            "(all Values (values Remembered \"Pile\") if:(= 0 (% (value) 3)))",
        ],
        &[
            "(is Odd (last To))",
            "(xor (is Mover P1) (is Next P2))",
            "(> (last To) 2)",
            "(not (is Active P3))",
        ],
    );
}

#[test]
fn conditions_see_the_pieces() {
    assert_truths(
        &[
            "(is Empty 3)",
            "(is Occupied (last To))",
            "(is Enemy (who at:10))",
            "(is Friend (who at:5))",
            "(is In (last To) (sites Bottom))",
            "(is In 6 (values Remembered \"Pile\"))",
            "(no Pieces P3)",
            "(no Pieces P2 in:(sites Bottom))",
            "(is Within (id \"King2\") in:(sites Row 2))",
            "(all Sites (sites Row 0) if:(not (is Enemy (who at:(site)))))",
        ],
        &[
            "(is Full)",
            "(is Enemy (who at:3))",
            "(no Pieces P2 \"King\")",
            "(all Sites (sites Bottom) if:(is Occupied (site)))",
            "(was Pass)",
            "(is Pending)",
        ],
    );
}

#[test]
fn a_looped_track_wraps_as_often_as_the_count_needs() {
    for (track, expression, expected) in [
        ("loop:True", "(trackSite Move from:1 steps:2)", 3),
        ("loop:True", "(trackSite Move from:3 steps:2)", 0),
        ("loop:True", "(trackSite Move from:3 steps:14)", 2),
        ("loop:True", "(trackSite Move from:0 steps:1000)", 0),
        ("loop:True", "(count StepsOnTrack 3 1)", 3),
        ("directed:True", "(trackSite Move from:3 steps:1)", 4),
        ("directed:True", "(trackSite Move from:3 steps:2)", -1),
        ("directed:True", "(trackSite EndSite)", 4),
        ("directed:True", "(trackSite FirstSite if:(> (to) 2))", 3),
    ] {
        let text = format!(
            r#"(game "Ring" (players 1) (equipment {{(board (rectangle 1 5) {{(track "Ring" "0,E" {track})}}) (piece "Disc" Each)}})
                (rules (play (move Pass (then (set Score P1 {expression})))) (end (if False (result Mover Win)))))"#
        );
        let game = Game::compile(&Source::new("ring", text), &Settings::new()).unwrap();
        let mut position = game.start(0).unwrap();
        position.play(0).unwrap();
        assert_eq!(position.score(1), expected, "{expression} with {track}");
    }
}
