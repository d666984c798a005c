//! `gdc playout`, `gdc replay`, `gdc perft` and `gdc serve`, as scripts use them.

use crate::common::{Folder, TRIO};
use serde_json::{Value, json};

fn playout(arguments: &[&str]) -> Value {
    let mut results = Folder::new()
        .run(&[&["playout", "--format", "json"], arguments].concat())
        .json()
        .remove(0);
    assert!(results["playouts_per_second"].take().as_f64().unwrap() > 0.0);
    results
}

#[test]
fn random_tic_tac_toe_has_its_known_odds() {
    // Exactly 737/1260, 121/420 and 8/63. With this many games, 0.01 is four standard errors.
    let results = playout(&["tic-tac-toe", "--trials", "40000"]);
    for (count, odds) in [
        (&results["wins"][0], 737.0 / 1260.0),
        (&results["wins"][1], 121.0 / 420.0),
        (&results["draws"], 8.0 / 63.0),
    ] {
        assert!(
            (count.as_f64().unwrap() / 40000.0 - odds).abs() < 0.01,
            "{results}"
        );
    }
}

#[test]
fn the_seed_decides_the_results_whatever_the_threads() {
    let run = |seed, threads| {
        playout(&[
            "backgammon",
            "--trials",
            "23",
            "--seed",
            seed,
            "--threads",
            threads,
        ])
    };
    assert_eq!(run("5", "1"), run("5", "3"));
    assert_ne!(run("5", "1"), run("6", "1"));
}

#[test]
fn a_timed_run_plays_the_first_trials_and_at_least_one() {
    for seconds in ["0.000001", "0.05"] {
        let timed = playout(&["kalah", "--seconds", seconds, "--threads", "3"]);
        assert_eq!(
            timed,
            playout(&[
                "kalah",
                "--trials",
                &timed["playouts"].to_string(),
                "--threads",
                "1"
            ])
        );
    }
}

#[test]
fn a_fault_stops_every_thread_and_is_the_same_on_any_number() {
    let folder = Folder::new();
    let adding = "(move Add (to (sites Empty)))";
    let faulty = |site| {
        format!("(if (= (last To) {site}) (move Add (piece (+ 90 (last To))) (to (sites Empty))))")
    };
    folder.write(
        "trio.lud",
        TRIO.replace(
            adding,
            &format!("(or {{{} {} {adding}}})", faulty(0), faulty(8)),
        ),
    );
    let run = |threads| {
        folder.run(&[
            "playout",
            "trio.lud",
            "--seconds",
            "1000",
            "--threads",
            threads,
        ])
    };
    let (alone, together) = (run("1"), run("4"));
    assert_eq!(
        (alone.status, together.status, &alone.err),
        (1, 1, &together.err)
    );
}

#[test]
fn saved_trials_of_every_bundled_game_replay() {
    let folder = Folder::new();
    for (_, game) in gdc::Source::bundled_games() {
        folder
            .run(&[
                "playout",
                game,
                "--trials",
                "2",
                "--out",
                "trials.json",
                "--concepts",
                "moves.csv",
            ])
            .ok();
        assert_eq!(
            folder
                .run(&["replay", "trials.json", "--format", "csv"])
                .ok(),
            folder.read("moves.csv"),
            "{game}"
        );
    }
}

#[test]
fn replay_notices_changed_rules_and_foreign_files() {
    let folder = Folder::new();
    folder.write("trio.lud", TRIO);
    folder
        .run(&[
            "playout",
            "trio.lud",
            "--trials",
            "3",
            "--out",
            "trials.json",
        ])
        .ok();
    folder.write("trio.lud", TRIO.replace("square 3", "square 4"));
    let ran = folder.run(&["replay", "trials.json"]);
    assert!(
        ran.status == 1
            && ran
                .err
                .contains("in trial 0, at move 1, 16 moves are legal, not 9"),
        "{ran:?}"
    );

    let newer = folder
        .read("trials.json")
        .replace("\"version\":1", "\"version\":2");
    for (text, complaint) in [
        (&*newer, "has version 2"),
        ("[1, 2]", "not a file of trials"),
        (&newer[..50], "not a file of trials"),
    ] {
        folder.write("other.json", text);
        let ran = folder.run(&["replay", "other.json"]);
        assert!(ran.status == 2 && ran.err.contains(complaint), "{ran:?}");
    }
}

#[test]
fn trials_from_standard_input_carry_their_game() {
    let folder = Folder::new();
    folder
        .run_with_input(
            &["playout", "-", "--trials", "1", "--out", "trials.json"],
            TRIO,
        )
        .ok();
    assert!(
        folder
            .run(&["replay", "trials.json"])
            .ok()
            .ends_with("Replayed 1 trial: all agree with the rules\n")
    );
}

#[test]
fn output_never_replaces_the_game() {
    let folder = Folder::new();
    folder.write("trio.lud", TRIO);
    for command in [
        ["playout", "--out"],
        ["playout", "--concepts"],
        ["expand", "--out"],
    ] {
        assert_eq!(
            folder
                .run(&[command[0], "trio.lud", command[1], "./trio.lud"])
                .status,
            2
        );
    }
    assert_eq!(folder.read("trio.lud"), TRIO);
}

#[test]
fn perft_reports_each_depth() {
    assert_eq!(
        Folder::new()
            .run(&["perft", "chess", "3", "--format", "json"])
            .json(),
        [json!({ "nodes": [20, 400, 8902] })]
    );
}

fn serve(requests: &[Value]) -> Vec<Value> {
    let input: String = requests
        .iter()
        .map(|request| format!("{request}\n"))
        .collect();
    Folder::new().run_with_input(&["serve"], input).json()
}

#[test]
fn serve_plays_and_takes_back() {
    let [start, moves, play, undo] = [
        json!({"op": "start"}),
        json!({"op": "moves"}),
        json!({"op": "play", "move": 4}),
        json!({"op": "undo"}),
    ];
    let replies = serve(&[
        json!({"op": "load", "text": TRIO}),
        json!({"op": "board"}),
        start,
        moves,
        play,
        undo,
    ]);
    assert!(
        replies[0]["name"] == "Trio"
            && replies[0]["concepts"]
                .as_array()
                .unwrap()
                .contains(&json!("LineWin"))
    );
    assert_eq!(
        [
            &replies[1]["cells"],
            &replies[1]["vertices"],
            &replies[1]["edges"]
        ],
        [9, 16, 24]
    );
    assert_eq!(
        replies[2],
        json!({ "pieces": {}, "mover": 1, "scores": [0, 0] })
    );
    let site = format!("C{}", replies[3]["moves"][4]["to"]);
    assert_eq!(
        replies[4],
        json!({ "pieces": { site: "Disc1" }, "mover": 2, "scores": [0, 0] })
    );
    assert_eq!(replies[5], replies[2]);
}

#[test]
fn serve_takes_a_ruleset() {
    let menu = r#"(option "Size" <Size> args:{<n>} {(item "Small" <3> "")* (item "Large" <5> "")})
        (rulesets {(ruleset "Ruleset/Big" {"Size/Large"})})"#;
    let text = TRIO.replace("square 3", "square <Size:n>") + menu;
    assert_eq!(
        serve(&[
            json!({"op": "load", "text": text, "ruleset": "Big"}),
            json!({"op": "board"})
        ])[1]["cells"],
        25
    );
}

#[test]
fn serve_answers_each_bad_request_with_an_error_and_goes_on() {
    let replies = serve(&[
        json!({"op": "start"}),
        json!("what"),
        json!({"op": "load", "text": "(game"}),
        json!({"op": "load", "path": "missing.lud"}),
        json!({"op": "load", "path": "hex"}),
        json!({"op": "moves"}),
        json!({"op": "start"}),
        json!({"op": "undo"}),
        json!({"op": "play", "move": 121}),
        json!({"op": "play", "move": -1}),
        json!({"op": "play", "move": 120}),
    ]);
    let failed: Vec<_> = replies
        .iter()
        .map(|reply| u8::from(reply.get("error").is_some()))
        .collect();
    assert_eq!(failed, [1, 1, 1, 1, 0, 1, 0, 1, 1, 1, 0]);
}

/// The files were written by earlier releases, and must never be made afresh.
#[test]
fn trials_saved_by_earlier_releases_still_replay() {
    let stored = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored");
    for game in ["backgammon", "english-draughts", "kalah", "yavalath"] {
        let ran = Folder::new().run(&[
            "replay",
            stored
                .join(format!("trials-1-{game}.json"))
                .to_str()
                .unwrap(),
        ]);
        assert_eq!(ran.status, 0, "{game}: {}", ran.err);
    }
}

#[test]
fn a_trial_of_checkers_goes_with_the_edition_that_it_was_played_under() {
    // In the first edition this set-up lacked D2 and F2: seven moves of the front row, and four into the gaps.
    let old = r#"{"format":"gdc-trials","version":1,"game":"checkers","options":["Setup/Balanced 1"],"ruleset":null,
        "trials":[{"seed":0,"number":0,"plies":[{"player":1,"move":"C3-D4","legal":11}],"ranking":null}]}"#;
    let folder = Folder::new();
    folder.write("old.json", old);
    folder.run(&["replay", "old.json"]).ok();
    let under_new_rules = folder.run(&["replay", "old.json", "--game", "checkers"]);
    assert_eq!(under_new_rules.status, 1);

    let option = ["--option", "Setup/Balanced 1"];
    let record = ["playout", "checkers", "--trials", "2", "--out", "new.json"];
    folder.run(&[&record[..], &option].concat()).ok();
    folder.run(&["replay", "new.json"]).ok();
}
