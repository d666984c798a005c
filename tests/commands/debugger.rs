//! `why`, `eval`, `test`, positions that are written down, and the traps that `check` names.

use serde_json::json;

use crate::common::{Folder, TRIO};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn snapshot(name: &str, text: &str) {
    insta::with_settings!({ snapshot_path => "../../snapshots/debugger", prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(name, text);
    });
}

/// The first reason.
fn why(arguments: &[&str]) -> String {
    let ran = Folder::new().run(&[&["why", "--format", "json"], arguments].concat());
    ran.json()[0]["reasons"][0]["message"]
        .as_str()
        .unwrap()
        .to_owned()
}

#[test]
fn a_reason_has_its_line_and_column() {
    let folder = Folder::new();
    folder.write("trio.lud", TRIO);
    let said = &folder
        .run(&[
            "why", "trio.lud", "c1", "--after", "C1 A2", "--format", "json",
        ])
        .json()[0];
    let reason = json!({ "line": 8, "column": 29, "message": "C1 is not empty: it holds Disc1" });
    assert_eq!(
        (&said["legal"], &said["reasons"]),
        (&json!(false), &json!([reason]))
    );
}

#[test]
fn each_kind_of_refusal_is_put_in_words() {
    let pinned = "King1 E1; Rook1 E2; King2 A8; Rook2 E8";
    let ko = "Stone1 A1 B2; Stone2 B1 C2 D1";
    for (arguments, reason) in [
        (
            &["chess", "A1-A3"][..],
            "on the way, A2 is not empty: it holds Pawn1",
        ),
        (&["chess", "G1-G3"], "this rule does not lead from G1 to G3"),
        (
            &["domineering", "A8"],
            "the piece would not lie wholly on the board",
        ),
        (&["chess", "E4"], "a move here has two sites, as in `E2-E4`"),
        (&["chess", "E7-E5"], "P1 has no piece on E7: it holds Pawn2"),
        (
            &["chess", "E2-D2", "--position", pinned],
            "after it, King1 on E1 is under attack by P2's E8-E1",
        ),
        (
            &[
                "english-draughts",
                "G1-H2",
                "--position",
                "Man1 A1 G1; Man2 B2",
            ],
            "A1-C3 has priority over it",
        ),
        (
            &[
                "international-draughts",
                "I1-G3",
                "--position",
                "Man1 A1 I1; Man2 B2 D4 H2",
            ],
            "only the greatest may be played: it counts 1, and A1-C3 counts 2",
        ),
        (
            &["go", "B1", "--position", ko, "--after", "C1"],
            "after it, the position has occurred before",
        ),
        (&["kalah", "B2"], "B2 is not in `(sites Mover)`"),
        (
            &["hanoi", "(lift 2 right)"],
            "(not (blocked 2 left)) does not hold",
        ),
    ] {
        assert_eq!(why(arguments), reason, "{arguments:?}");
    }
}

#[test]
fn a_legal_move_is_told_with_what_it_does() {
    assert_eq!(
        why(&["clobber", "A1-A2"]),
        "this rule gives it. It empties A1, leaves Stone1 on A2 and passes the turn to P2"
    );
}

#[test]
fn the_end_of_a_game_is_traced_to_its_rule() {
    let said = Folder::new()
        .run(&["why", "chess", "--after", "f2f3 e7e5 g2g4 d8h4"])
        .ok();
    snapshot("mate", &said);
    assert_eq!(
        why(&["tic-tac-toe", "--after", "A1"]),
        "`(is Line 3)` does not hold"
    );
}

#[test]
fn an_expression_has_its_value_and_a_region_is_drawn() {
    let eval = |expression| {
        Folder::new().run(&[
            "eval",
            "tic-tac-toe",
            expression,
            "--after",
            "B2 A1",
            "--format",
            "json",
        ])
    };
    for (expression, kind, value) in [
        ("(* 2 (count Moves))", "integer", json!(4)),
        ("(\"HoldsEnemy\" (last To))", "condition", json!(true)),
        (
            "(sites Around (coord \"A1\") if:(is Empty (to)))",
            "region",
            json!([1, 3]),
        ),
        ("(/ 1.0 4.0)", "float", json!(0.25)),
        (
            "(move Remove (sites Occupied by:Next))",
            "moves",
            json!(["A1"]),
        ),
    ] {
        let said = &eval(expression).json()[0];
        assert_eq!((&said["type"], &said["value"]), (&json!(kind), &value));
    }
    for (expression, cause) in [
        ("(cuont Moves)", "did you mean `count`?"),
        ("(/ 1 (- (count Moves) 2))", "divides by zero"),
        ("(var \"Lives\")", "that no rule of the game has"),
        ("1 2", "expected one expression"),
    ] {
        let ran = eval(expression);
        assert!(ran.status == 1 && ran.err.contains(cause), "{ran:?}");
    }
    snapshot(
        "region",
        &Folder::new()
            .run(&["eval", "tic-tac-toe", "(sites Top)", "--after", "A3"])
            .ok(),
    );
}

#[test]
fn every_command_starts_from_a_position_that_is_written_down() {
    let start = ["--position", "Cross1 A1..B1; nought2 a2, b2"];
    let run =
        |arguments: &[&str]| Folder::new().run_with_input(&[arguments, &start].concat(), "c1\n");
    assert_eq!(
        run(&["perft", "tic-tac-toe", "1", "--format", "json"]).json()[0]["nodes"],
        json!([5])
    );
    assert_eq!(
        run(&["solve", "tic-tac-toe", "--format", "json"]).json()[0]["values"],
        json!([1.0, 0.0])
    );
    assert!(
        run(&["play", "tic-tac-toe"])
            .ok()
            .contains("`(is Line 3)` holds")
    );
    assert_ne!(
        run(&["render", "tic-tac-toe"]).ok(),
        Folder::new().run(&["render", "tic-tac-toe"]).ok()
    );

    for (position, cause) in [
        ("Cros1 A1", "did you mean `Cross1`?"),
        ("Cross1 D4", "no site is called `D4`"),
        ("Cross1 A1 count:2", "a count is from 1 to 1"),
        ("mover P3", "no player is called `P3`"),
    ] {
        let ran = Folder::new().run(&["perft", "tic-tac-toe", "1", "--position", position]);
        assert!(ran.status == 1 && ran.err.contains(cause), "{ran:?}");
    }
}

#[test]
fn why_and_eval_work_in_play_and_in_serve() {
    let typed = "b2\nwhy b2\neval (count Moves)\nquit\n";
    let said = Folder::new()
        .run_with_input(&["play", "tic-tac-toe", "--agents", "human"], typed)
        .ok();
    assert!(
        said.contains("B2 is not empty: it holds Cross1") && said.contains("P2> 1\n"),
        "{said}"
    );

    let requests = [
        json!({ "op": "load", "path": "tic-tac-toe", "start": "Cross1 A1 B1" }),
        json!({ "op": "start" }),
        json!({ "op": "why", "move": "A1" }),
        json!({ "op": "eval", "expression": "(count Pieces P1)" }),
        json!({ "op": "play", "move": 0 }),
        json!({ "op": "why" }),
    ];
    let replies = Folder::new()
        .run_with_input(&["serve"], requests.map(|it| format!("{it}\n")).concat())
        .json();
    assert_eq!(
        [
            &replies[2]["legal"],
            &replies[3]["value"],
            &replies[5]["over"]
        ],
        [&json!(false), &json!(2), &json!(true)]
    );
}

#[test]
fn a_player_learns_no_secret_by_asking() {
    let typed = "\neval (what at:3)\nwhy bet\nwhy hand2\nquit\n";
    let said = Folder::new()
        .run_with_input(&["play", "kuhn-poker", "--seed", "1"], typed)
        .ok();
    assert!(
        said.contains("That could give a secret away.") && !said.contains("holds Card"),
        "{said}"
    );
}

#[test]
fn the_bundled_games_pass_their_tests() {
    let ran = Folder::new().run(&["test", &format!("{ROOT}/games"), "--format", "json"]);
    let games = gdc::Source::bundled_games().count() + gdc::Source::bundled_gdl_games().count();
    assert_eq!((ran.status, ran.json().len()), (0, games), "{ran:?}");
}

#[test]
fn a_new_game_has_tests_and_keeps_any_that_are_there() {
    let folder = Folder::new();
    folder.run(&["new", "mine"]).ok();
    assert_eq!(
        folder.run(&["test"]).ok(),
        "./mine.lud: 3 of 3 tests passed, reaching 3 of 3 rules\n"
    );
    folder.write("kept.test", "my own");
    folder.run(&["new", "kept"]).ok();
    assert_eq!(folder.read("kept.test"), "my own");
}

const FAILING: &str = "test Each check can fail
after B2
legal B2

test A move that is legal
illegal A1

test Too few moves
moves A1 B1

test Another board
after A1
board Disc2 A1

test Another result
after A1
result P1 wins

test A condition
holds (is Full)

test A count
count 8
";

#[test]
fn a_failure_comes_with_its_reason_and_idle_rules_are_listed() {
    let folder = Folder::new();
    folder.write("trio.lud", TRIO);
    folder.write("trio.test", FAILING);
    let ran = folder.run(&["test", "trio.test"]);
    assert_eq!((ran.status, ran.out.matches("FAILED").count()), (1, 7));
    snapshot("failures", &ran.out);

    // As Windows saves it, and as people type it.
    let saved = format!(
        "\u{feff}{}",
        FAILING
            .replace("after B2", "After: b2")
            .replace('\n', "\r\n")
    );
    folder.write(
        "trio.test",
        saved
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    );
    assert_eq!(folder.run(&["test", "trio.lud"]).out, ran.out);
}

#[test]
fn a_slip_in_a_test_never_passes() {
    for (test, cause) in [
        ("test T\nillegal Z9", "names no site"),
        ("test T\nafter A1", "checks nothing"),
        ("test T\nresult P1 won", "expected a result"),
        ("legal A1", "belongs in a test"),
        ("", "holds no test"),
    ] {
        let folder = Folder::new();
        folder.write("trio.lud", TRIO);
        folder.write("trio.test", test);
        let ran = folder.run(&["test"]);
        assert!(ran.status == 1 && ran.err.contains(cause), "{ran:?}");
    }
}

#[test]
fn check_names_each_trap() {
    for (name, said) in [
        ("payoffs-last-rule-wins", "W0407"),
        ("shared-hand", "W0408"),
        ("result-p3", "W0406"),
        ("team-loss", "W0406"),
        ("static-region", "W0409"),
        ("start-overlap", "W0410"),
        ("deal-four", "get 4, 4, 3, 3"),
        ("early-draw", "W0505"),
        ("kuhn", "W0413"),
        ("piece-no-owner", "(id \"Flat\" Mover)"),
    ] {
        let (folder, file) = (Folder::new(), format!("{name}.lud"));
        folder.write(
            &file,
            std::fs::read(format!("{ROOT}/tests/faults/{file}")).unwrap(),
        );
        let play = if name == "early-draw" {
            &["--play", "100"][..]
        } else {
            &[]
        };
        let err = folder.run(&[&["check", &file], play].concat()).err;
        assert!(err.contains(said), "{err}");
        snapshot(name, &err);
    }
}

#[test]
fn a_rule_that_never_applies_or_never_matters_is_named() {
    let add = "(move Add (to (sites Empty)))";
    let then = |effect: &str| format!("(move Add (to (sites Empty)) (then {effect}))");
    let said = |text: &str| {
        let found = gdc::Source::new("trio.lud", text).check(&gdc::Settings::new());
        found
            .messages()
            .into_iter()
            .map(|it| it.message)
            .collect::<Vec<_>>()
    };
    for (play, warning) in [
        (
            then("(set Var \"Seen\" 1)"),
            "no rule reads the variable \"Seen\", so this never matters",
        ),
        (
            format!("(if (is Pending) (move Pass) {add})"),
            "this never holds: no rule has `(set Pending)`",
        ),
        (
            format!("(if (is Prev Mover) (move Pass) {add})"),
            "this never holds: no rule has a player move again",
        ),
        (
            format!("(if (is Mover P3) (move Pass) {add})"),
            "this never holds: the game has no such player",
        ),
        (
            format!("(or {add} {add})"),
            "this is written twice, so the second adds nothing",
        ),
        (
            format!("(if (is Full) {add} {add})"),
            "both branches are the same, so the condition never matters",
        ),
        (
            format!("(do {add} next:(addScore Mover 1))"),
            "the moves before `next:` are no choice: they are all made, as one move",
        ),
    ] {
        assert_eq!(said(&TRIO.replace(add, &play)), [warning]);
    }
    let idle = TRIO.replace("\"Disc\" Each", "\"Disc\" Each (move Slide)");
    assert_eq!(
        said(&idle),
        ["nothing in the rules of play can come to this, so it never applies"]
    );

    // What one option's rules read is not idle under another.
    let optional = TRIO
        .replace(add, &then("(set Var \"Seen\" 1)"))
        .replace("(is Line 3)", "<Goal>");
    let option = r#"(option "Goal" <Goal> args:{<test>} {(item "A" <(is Line 3)> "")* (item "B" <(= (var "Seen") 1)> "")})"#;
    assert_eq!(said(&(optional + option)), [""; 0]);
}
