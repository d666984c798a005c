//! Makes the mistake that `gdc explain` shows for each code, and keeps what gdc says about it as a snapshot.

use crate::common::Folder;
use gdc::Code;

/// Holds the corrected half of every example.
const SOUND: &str = r#"(define "Row" (is Line #1))

(game "Trio"
    (players 2)
    (equipment {(board (square <Board:size>)) (piece "Disc" Each)
        (regions "Home" (sites {0..2}))
    })
    (rules
        (start (place "Disc1" coord:"B2"))
        phases:{
            (phase "Open"
                (play (move Add (to (difference (sites Empty) (sites "Home")))))
                (nextPhase "Main")
            )
            (phase "Main"
                (play (move Add (to (sites Empty))))
            )
        }
        (end (if ("Row" 3) (result Mover Win)))
    )
)

(option "Size" <Board> args:{<size>} {
    (item "Small" <3> "Three a side.")
})

(rulesets {(ruleset "Ruleset/Usual" {"Size/Small"})})
"#;

const MATCH: &str = r#"(match "Rubber"
    (players 2)
    (games (subgame "hex"))
    (end (if (= (matchScore P1) 2) (result P1 Win)))
)
"#;

const GDL: &str = "(role solo)
(road 0 1) (road 1 2)
(init (at 0))
(<= (place ?x) (road ?x ?y))
(<= stuck (not (true (at 0))))
(<= (legal solo (go ?to)) (true (at ?from)) (road ?from ?to))
(<= (legal solo wait) stuck)
(<= (next (at ?to)) (does solo (go ?to)))
(<= (next (at ?here)) (does solo wait) (true (at ?here)))
(<= terminal (true (at 2)))
(<= (goal solo 100) (true (at 2)))
";

const CARDS: &str = r#"(game "High Card"
    (players 2)
    (equipment {
        (board (square 1))
        (deck cardsBySuit:3 suits:1)
        (hand Each)
        (dice faces:{1 2 3 4 5 6} num:1)
    })
    (rules
        (start {
            (deal Cards 1)
            (set Hidden at:(handSite P1) to:P2)
            (set Hidden at:(handSite P2) to:P1)
            (set Hidden at:1 to:All)
        })
        (play (or (move Pass) (move Select (from (sites Hand Mover)))))
        (end (if (= (count Moves) 2) (result Mover Win)))
    )
)
"#;

const DOMINOES: &str = r#"(game "Bones"
    (players 2) (equipment {(dominoes upTo:6) (board (square 4)) (hand Each size:7)})
    (rules
        (start (deal Dominoes 7))
        (play (move Select (from (sites Hand Mover))))
        (end (if (= (count Moves) 4) (result Mover Win)))
    )
)
"#;

const HANDS: &str = r#"(game "Pool"
    (players 2)
    (equipment {(board (square 2)) (hand Shared) (hand Each size:7)})
    (rules
        (play (or (move Pass) (move Select (from (sites Hand Shared)))))
        (end (if (= (count Moves) 2) (result Mover Win)))
    )
)
"#;

const TESTS: &str = "test The first move keeps off the bottom row
illegal A1
after A2
legal B1
";

fn check(text: &str) -> String {
    if text.starts_with("test ") {
        let folder = Folder::new();
        folder.write("trio.lud", SOUND);
        folder.write("trio.test", text);
        return folder.run(&["test"]).err;
    }
    let (folder, name) = (
        Folder::new(),
        if text.contains("solo") {
            "solo.kif"
        } else {
            "trio.lud"
        },
    );
    folder.write(name, text);
    folder.run(&["check", name, "--play", "10"]).err
}

#[test]
fn the_sound_game_draws_no_comment() {
    assert_eq!(
        check(SOUND)
            + &check(MATCH)
            + &check(GDL)
            + &check(CARDS)
            + &check(DOMINOES)
            + &check(HANDS)
            + &check(TESTS),
        ""
    );
}

#[test]
fn every_code_is_earned_by_its_example() {
    let mut faults = Vec::new();
    for code in Code::ALL {
        let explanation = Folder::new().run(&["explain", code.id()]).ok();
        let examples: Vec<_> = explanation
            .lines()
            .filter_map(|line| line.strip_prefix("    "))
            .collect();
        let [wrong, right] = examples[..] else {
            panic!("{explanation}")
        };
        let sound = [SOUND, MATCH, GDL, CARDS, DOMINOES, HANDS, TESTS]
            .into_iter()
            .find(|game| game.contains(right))
            .expect(right);
        let said = check(&sound.replacen(right, wrong, 1));
        let errors = said
            .lines()
            .filter(|line| line.starts_with("error"))
            .count();
        if !said.contains(&format!("[{code}]")) || errors > 1 {
            faults.push(format!("for {code}:\n{said}"));
            continue;
        }
        insta::with_settings!({ snapshot_path => "../../snapshots/diagnostics", prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(code.id(), said);
        });
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// The first hint about a slip in the sound game.
fn advice(right: &str, wrong: &str) -> String {
    let found =
        gdc::Source::new("trio.lud", SOUND.replacen(right, wrong, 1)).check(&gdc::Settings::new());
    let [only] = &found.messages()[..] else {
        panic!("{found}")
    };
    only.hints.first().cloned().unwrap_or_default()
}

#[test]
fn each_kind_of_name_gets_its_nearest() {
    for (right, wrong) in [
        ("equipment", "equipmnet"),
        ("define", "defien"),
        ("option", "optoin"),
        ("coord:", "cord:"),
        ("Empty", "Emtpy"),
        ("Win", "Wim"),
        ("\"Disc1\"", "\"Dics1\""),
        ("\"B2\"", "\"BB2\""),
    ] {
        assert_eq!(advice(right, wrong), format!("did you mean `{right}`?"));
    }
    assert_eq!(
        advice("(\"Row\" 3", "(\"Roww\" 3"),
        "did you mean `\"Row\"`?"
    );
    assert_eq!(
        advice("(sites \"Home\"", "(sites \"Hone\""),
        "did you mean `\"Home\"`?"
    );
    assert_eq!(
        advice("(nextPhase \"Main\"", "(nextPhase \"Mian\""),
        "did you mean `\"Main\"`?"
    );
    let track = "(square <Board:size>) (track \"Ring\" {0 1 2})) (regions (sites Track \"Rign\"))";
    assert_eq!(
        advice("(square <Board:size>))", track),
        "did you mean `\"Ring\"`?"
    );
}

#[test]
fn a_lost_bracket_is_placed_on_its_own_line() {
    for (right, wrong, line) in [
        ("(nextPhase", "nextPhase", 13),
        ("(sites Empty))))\n", "sites Empty))))\n", 16),
        ("\"Main\")\n", "\"Main\"\n", 13),
        ("\"B2\"))", "\"B2\")))", 9),
    ] {
        let found = gdc::Source::new("trio.lud", SOUND.replacen(right, wrong, 1))
            .check(&gdc::Settings::new());
        assert_eq!(
            found
                .messages()
                .iter()
                .map(|each| each.line)
                .collect::<Vec<_>>(),
            [line],
            "{found}"
        );
    }
}

#[test]
fn placing_off_the_board_is_reported_at_the_site() {
    for place in ["99", "-3", "{0 99}", "(sites {0 99})", "{\"Z9\"}"] {
        let said = check(&SOUND.replace("coord:\"B2\"", place));
        assert!(
            said.contains("[E0404]") && said.contains("trio.lud:9:"),
            "{place}: {said}"
        );
    }
}

#[test]
fn a_name_that_matches_nothing_is_reported_though_the_game_still_plays() {
    for (rule, said) in [
        (
            r#"(move Add (piece (id "Dics" Mover)) (to (sites Empty)))"#,
            r#"error[E0402]: no piece is called "Dics""#,
        ),
        (
            r#"(forEach Piece "King" (move Pass))"#,
            r#"warning[E0402]: no piece is called "King""#,
        ),
        (
            r#"(move Add (to (coord "D1")))"#,
            r#"warning[E0404]: no site is called "D1""#,
        ),
        (
            r#"(move Add (to (mapEntry "Goal" Mover)))"#,
            r#"warning[E0403]: no map is called "Goal""#,
        ),
        (
            r#"(move Add (to (var "Next")))"#,
            r#"warning[E0403]: no variable is called "Next""#,
        ),
    ] {
        let text = SOUND.replace("(move Add (to (sites Empty)))", rule);
        assert!(check(&text).contains(said), "{}", check(&text));
        Folder::new()
            .run_with_input(&["playout", "-", "--trials", "1"], text)
            .ok();
    }
}

#[test]
fn a_fault_in_play_comes_with_a_trial_that_shows_it_again() {
    let folder = Folder::new();
    let runaway =
        "(play (if (< (count Moves) 4) (move Add (to (sites Empty))) (while True (move Pass))))";
    folder.write(
        "trio.lud",
        SOUND.replace("(play (move Add (to (sites Empty))))", runaway),
    );
    folder.run(&["check", "trio.lud"]).ok();
    let checked = folder.run(&["check", "trio.lud", "--play", "5", "--out", "found"]);
    assert_eq!(checked.status, 1);
    let saved = checked
        .err
        .split("gdc replay \"")
        .nth(1)
        .and_then(|rest| rest.split('"').next())
        .unwrap();
    let replayed = folder.run(&["replay", saved]);
    assert_eq!(replayed.status, 1);
    assert!(
        replayed.out.contains("   4. P2") && replayed.err.contains("trio.lud:16:"),
        "{replayed:?}"
    );
}
