//! `gdc solve`, on games whose values are published.

use crate::common::Folder;
use crate::verdicts::{json_of, run};
use serde_json::{Value, json};

#[track_caller]
fn solved(arguments: &str) -> Value {
    json_of(&Folder::new(), &format!("solve {arguments} --seconds 1000")).remove(0)
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn games_without_secrets_have_their_known_values() {
    for (game, first) in [
        ("tic-tac-toe", 0.5),
        ("nim", 0.0),
        ("mu-torere", 0.5),
        ("domineering --option Board~Size/4x4", 1.0),
        ("domineering --option Board~Size/5x5", 0.0),
        ("connect-four --option Board~Size/5x4", 0.5),
        // It is long enough for the threads to share the work.
        ("connect-four --option Board~Size/6x4 --threads 3", 0.0),
    ] {
        let found = solved(game);
        assert_eq!(
            (&found["solved"], &found["values"]),
            (&json!(true), &json!([first, 1.0 - first])),
            "{game}"
        );
    }
}

#[test]
fn four_boxes_are_won_by_two_from_an_outer_edge() {
    let found = solved("dots-and-boxes --option Board~Size/2x2");
    assert_eq!(
        (&found["values"], &found["margin"]),
        (&json!([1.0, 0.0]), &json!(2))
    );
    assert_eq!(found["best_moves"].as_array().unwrap().len(), 8);
    assert_eq!(found["summary"], "P1 wins with best play, by 2 points.");
}

#[test]
fn every_best_move_is_found_after_given_moves() {
    // Only the centre answers a corner, and only a corner the centre.
    assert_eq!(
        solved("tic-tac-toe --after A1")["best_moves"],
        json!(["B2"])
    );
    assert_eq!(
        solved("tic-tac-toe --after b2")["best_moves"],
        json!(["A1", "C1", "A3", "C3"])
    );
    // Heaps of 7, 5 and 3 are evened by taking one from any of them.
    let nim = solved("nim --after A4");
    assert_eq!(
        (&nim["values"], &nim["best_moves"]),
        (&json!([0.0, 1.0]), &json!(["G1", "E2", "C3"]))
    );
    let over = solved("tic-tac-toe --after A1,A2,B1,B2,C1");
    assert_eq!(
        (&over["values"], &over["best_moves"]),
        (&json!([1.0, 0.0]), &json!([]))
    );
}

#[test]
fn the_pokers_have_their_known_values() {
    for (game, value) in [("kuhn-poker", -1.0 / 18.0), ("leduc-poker", -0.0856)] {
        let found = solved(game);
        assert!(
            (number(&found["values"][0]) - value).abs() < 3e-4,
            "{found}"
        );
        assert!(number(&found["exploitability"]) < 2e-4);
    }
}

#[test]
fn kuhn_poker_is_played_as_kuhn_found() {
    let found = solved("kuhn-poker");
    let bets = |given: &str| {
        let mut decisions = found["decisions"].as_array().unwrap().iter();
        number(&decisions.find(|each| each["given"] == given).unwrap()["moves"][1]["probability"])
    };
    // The king bets three times as often as the jack bluffs, and the queen calls once in three.
    assert!((bets("rank 13 of suit 1") - 3.0 * bets("rank 11 of suit 1")).abs() < 0.01);
    assert!((bets("rank 12 of suit 1, after bet 2") - 1.0 / 3.0).abs() < 0.01);
}

#[test]
fn simultaneous_moves_are_mixed() {
    // P1 is paid 3 or 1 if the two choose alike. So both choose the first once in four, and it is worth 3/4.
    let folder = Folder::new();
    folder.write(
        "pennies.lud",
        r#"(define "Side" (column of:(where "Token" #1)))
        (define "Pay" (payoffs {(payoff P1 (toFloat #1)) (payoff P2 (toFloat (- #1)))}))
        (game "Pennies" (players 2) (mode Simultaneous) (equipment {(board (rectangle 2 2)) (hand Each) (piece "Token" Each)})
            (rules (start (place "Token" "Hand"))
                (play (or (move (from (handSite P1)) (to (sites Bottom)) P1) (move (from (handSite P2)) (to (sites Top)) P2)))
                (end (if True ("Pay" (if (= ("Side" P1) ("Side" P2)) (- 3 (* 2 ("Side" P1))) 0))))))"#,
    );
    let found = json_of(&folder, "solve pennies.lud").remove(0);
    assert!((number(&found["values"][0]) - 0.75).abs() < 1e-4, "{found}");
    for decision in found["decisions"].as_array().unwrap() {
        assert!((number(&decision["moves"][0]["probability"]) - 0.25).abs() < 1e-3);
    }
    let fair = json_of(&folder, "balance rock-paper-scissors --skill-games 0").remove(0);
    assert_eq!(
        (&fair["verdict"], &fair["proved"]),
        (&json!("fair"), &json!(true))
    );
}

#[test]
fn out_of_time_it_gives_bounds_and_no_value() {
    let found = json_of(&Folder::new(), "solve go --seconds 0.2").remove(0);
    assert_eq!(
        (&found["solved"], &found["values"]),
        (&json!(false), &Value::Null)
    );
    assert_eq!(
        (&found["bounds"][0], &found["best_moves"]),
        (&json!([0.0, 1.0]), &json!([]))
    );
    assert!(found["reason"].as_str().unwrap().contains("--seconds"));
}

#[test]
fn bad_moves_and_faulty_rules_are_named() {
    let folder = Folder::new();
    for (arguments, words) in [
        (
            "tic-tac-toe --after A1~A1",
            "`A1` cannot be played as move 2",
        ),
        ("tic-tac-toe --after A1,A2,B1,B2,C1,C2", "the game is over"),
        ("kuhn-poker --after pass", "secrets"),
        ("rock-paper-scissors --after H6-A1", "middle of a round"),
    ] {
        let ran = run(&folder, &format!("solve {arguments}"));
        assert!(ran.status == 2 && ran.err.contains(words), "{ran:?}");
    }
    folder.write(
        "zero.lud",
        crate::common::TRIO.replace("(is Line 3)", "(< 99 (/ 9 (last To)))"),
    );
    let ran = run(&folder, "solve zero.lud");
    assert!(ran.status == 1 && ran.err.contains("zero.lud:"), "{ran:?}");
}
