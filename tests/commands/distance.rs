//! Distances, neighbours and maps, on games whose likeness is known beforehand.

use crate::common::{Folder, Ran, TRIO};
use gdc::distance::Metric;
use gdc::{Game, Settings, Source};
use serde_json::json;

fn run(folder: &Folder, arguments: &str) -> Ran {
    folder.run(
        &arguments
            .split(' ')
            .chain(["--cache", "cache", "--trials", "20"])
            .collect::<Vec<_>>(),
    )
}

fn distance(metric: &str, texts: [&str; 2]) -> f64 {
    let metric = metric.parse::<Metric>().unwrap().trials(20);
    let game = |text| {
        Game::compile(&Source::new("test", text), &Settings::new())
            .unwrap_or_else(|errors| panic!("{errors}"))
    };
    let [a, b] = texts.map(|text| metric.profile(&game(text)).unwrap());
    assert_eq!(metric.distance(&a, &b), metric.distance(&b, &a));
    metric.distance(&a, &b)
}

const PAWNS: &str = r#"(define "Ahead" (move Step Forward (to if:(is Empty (to)))))
(game "Pawns" (players {(player N) (player S)})
    (equipment {
        (board (square 5))
        (piece "Pawn" Each (or "Ahead" (move Step (directions {FL FR}) (to if:(is Enemy (who at:(to))) (apply (remove (to)))))))
        (regions P1 (sites Top)) (regions P2 (sites Bottom))
    })
    (rules
        (start {(place "Pawn1" (sites Bottom)) (place "Pawn2" (sites Top))})
        (play (forEach Piece))
        (end {(if (is In (last To) (sites Mover)) (result Mover Win)) (if (no Moves Next) (result Mover Win))})))"#;

/// The same game, with other names, another order, no define, double negations, and one move listed twice.
const PAWNS_REWORDED: &str = r#"(game "Soldiers" (players {(player N) (player S)})
    (equipment {
        (board (rectangle 5 5))
        (piece "Soldier" Each (or {
            (move Step (directions {FR FL}) (to if:(not (not (is Enemy (who at:(to)))))))
            (move Step Forward (to if:(not (is Occupied (to)))))
            (move Step Forward (to if:(is Empty (to))))
        }))
        (regions P1 (sites Top)) (regions P2 (sites Bottom))
    })
    (rules
        (start {(place "Soldier2" (sites Top)) (place "Soldier1" (sites Bottom))})
        (play (forEach Piece))
        (end {
            (if (not (not (no Moves Next))) (result Mover Win))
            (if (not (not (is In (last To) (sites Mover)))) (result Mover Win))
        })))"#;

#[test]
fn rewording_does_not_move_the_default() {
    assert_eq!(distance("behaviour", [PAWNS, PAWNS_REWORDED]), 0.0);
    assert!(distance("ludeme-edit", [PAWNS, PAWNS_REWORDED]) > 0.2);
    assert!(distance("behaviour", [PAWNS, TRIO]) > 0.5);
}

#[test]
fn a_goal_is_the_same_goal_however_it_is_put() {
    let ending = |rule: &str| {
        PAWNS.replace(
            "(if (is In (last To) (sites Mover)) (result Mover Win))",
            rule,
        )
    };
    let plain = ending("(if (no Pieces Next) (result Mover Win))");
    for rule in [
        "(if (= 0 (count Pieces Next)) (result Next Loss))",
        "(if (not (ge (count Sites in:(sites Occupied by:Next)) 1)) (result Mover Win))",
        "(if (not (or (no Pieces Mover) (< 0 (count Pieces Next)))) (result Mover Win))",
    ] {
        assert_eq!(
            distance("behaviour", [&plain, &ending(rule)]),
            0.0,
            "{rule}"
        );
    }
    assert!(
        distance(
            "behaviour",
            [&plain, &ending("(if (no Pieces Next) (result Next Win))")]
        ) > 0.09
    );

    let flagged = TRIO
        .replace("(is Line 3)", r#"(= 1 (var "Done"))"#)
        .replace(
            "(to (sites Empty))",
            r#"(to (sites Empty)) (then (if (is Line 3) (set Var "Done" 1)))"#,
        );
    assert!(flagged.contains("(set Var") && flagged.contains("(var"));
    assert_eq!(distance("behaviour", [TRIO, &flagged]), 0.0);
}

/// The features that a bundled game clearly has.
fn features(name: &str) -> Vec<String> {
    let profile = json!(
        Metric::default()
            .trials(20)
            .profile(&Game::bundled(name).unwrap())
            .unwrap()
    );
    let weighted = profile[0]["bags"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|block| block.as_object().unwrap());
    weighted
        .filter(|(_, weight)| weight.as_f64().unwrap() > 0.3)
        .map(|(name, _)| name.clone())
        .collect()
}

#[test]
fn the_default_sees_what_the_rule_books_say() {
    let pawn = "a piece that steps orthogonally forwards and goes two sites orthogonally forwards \
                and steps diagonally forwards to take";
    let queen = "promotes to a piece that slides orthogonally and slides diagonally";
    // Each game, what is true of it, and what is not.
    let games: [(&str, &[&str], &str); 10] = [
        (
            "chess",
            &[
                "played for checkmate",
                pawn,
                queen,
                "a piece that leaps 2 by 1",
            ],
            "slanting lines",
        ),
        (
            "hex",
            &[
                "played for a connection",
                "places on any empty site",
                "slanting lines",
            ],
            "a plain grid",
        ),
        (
            "tic-tac-toe",
            &["the winner has the longest line", "9 sites with 12 links"],
            "played for points",
        ),
        (
            "reversi",
            &["played for points", "the winner holds more sites"],
            "places on any empty site",
        ),
        (
            "amazons",
            &["played to leave the enemy no move"],
            "removes an enemy from play",
        ),
        (
            "breakthrough",
            &["played to reach a place", "takes diagonally"],
            "takes orthogonally",
        ),
        (
            "halma",
            &["played to gather pieces in a region"],
            "played to reach a place",
        ),
        (
            "lines-of-action",
            &["played for groups"],
            "played for a line",
        ),
        (
            "english-draughts",
            &["has to hop to take", "played to wipe out the enemy"],
            "hops to take by choice",
        ),
        (
            "backgammon",
            &["the players travel opposite ways", "2 dice"],
            "removes an enemy from play",
        ),
    ];
    for (game, truths, falsehood) in games {
        let seen = features(game);
        let has = |feature: &str| seen.iter().any(|name| name == feature);
        truths
            .iter()
            .for_each(|truth| assert!(has(truth), "{game} lacks `{truth}`: {seen:?}"));
        assert!(!has(falsehood), "{game} has `{falsehood}`");
    }
}

#[test]
fn the_default_sees_how_the_sides_start_and_how_long_a_line_must_be() {
    let games = [
        (
            "chess",
            "the sides start facing each other",
            "the sides start in contact",
        ),
        (
            "chess",
            "a piece that is one of a kind",
            "the sides have different armies",
        ),
        (
            "reversi",
            "the sides start mingled",
            "the sides start out of contact",
        ),
        ("connect-four", "lines of 4", "lines of 3"),
    ];
    for (game, truth, falsehood) in games {
        let seen = features(game);
        let has = |feature: &str| seen.iter().any(|name| name == feature);
        assert!(has(truth) && !has(falsehood), "{game}: {seen:?}");
    }
}

#[test]
fn every_metric_is_zero_from_a_game_to_itself_and_more_to_another() {
    let listed = Folder::new().run(&["metrics", "--format", "json"]).json();
    assert!(listed.len() > 20);
    for name in listed.iter().map(|metric| metric["name"].as_str().unwrap()) {
        assert_eq!(distance(name, [PAWNS, PAWNS]), 0.0, "{name}");
        let apart = distance(name, [PAWNS, TRIO]);
        assert!(apart > 0.0 && apart <= 1.0, "{name}: {apart}");
    }
}

#[test]
fn game_concepts_is_the_jaccard_distance_and_combined_weighs_its_parts() {
    let [a, b] = [PAWNS, TRIO].map(|text| {
        Game::compile(&Source::new("test", text), &Settings::new())
            .unwrap()
            .concepts()
    });
    let [concepts, grams, combined] =
        ["game-concepts", "move-ngrams", "combined"].map(|name| distance(name, [PAWNS, TRIO]));
    assert!((concepts - (1.0 - (a & b).len() as f64 / (a | b).len() as f64)).abs() < 1e-5);
    assert!((combined - (0.3 * grams + 0.7 * concepts)).abs() < 1e-5);
    assert!(
        (distance("move-ngrams=3,game-concepts=1", [PAWNS, TRIO])
            - (0.75 * grams + 0.25 * concepts))
            .abs()
            < 1e-5
    );
}

#[test]
fn move_concepts_say_what_a_move_did_and_not_which_ludeme_made_it() {
    let walkers = |moves: &str| {
        let (start, end) = (
            PAWNS.find("(or \"Ahead\"").unwrap(),
            PAWNS.find("(regions P1").unwrap(),
        );
        format!("{}{moves}) {}", &PAWNS[..start], &PAWNS[end..])
    };
    let steps = walkers(
        "(move Step Orthogonal (to if:(not (is Friend (who at:(to)))) (apply (remove (to)))))",
    );
    let jumps = walkers(
        "(move (from) (to (sites Around (from) Orthogonal) if:(not (is Friend (who at:(to))))))",
    );
    for metric in ["move-overlap", "move-frequency", "move-ngrams"] {
        assert_eq!(distance(metric, [&steps, &jumps]), 0.0, "{metric}");
    }
    assert!(distance("game-concepts", [&steps, &jumps]) > 0.1);
}

#[test]
fn passes_are_empty_moves_and_a_long_run_of_them_counts_as_a_short_one() {
    // After each piece placed, the players pass until the count of moves is a multiple of `period`.
    let passing = |period: u32| {
        let play = format!(
            "(if (= 0 (% (count Moves) {period})) (move Add (to (sites Empty))) (move Pass))"
        );
        let text = TRIO.replace("(move Add (to (sites Empty)))", &play);
        text.replace("(players 2)", "(players 9)")
            .replace("(is Line 3)", "(is Full)")
    };
    assert_eq!(distance("move-frequency", [TRIO, &passing(6)]), 0.0);
    assert_eq!(distance("move-ngrams", [&passing(3), &passing(6)]), 0.0);
    assert!(distance("move-ngrams", [&passing(2), &passing(6)]) > 0.1);
}

#[test]
fn the_trials_asked_for_are_played_however_long_the_game() {
    let trials = |metric: Metric| {
        metric
            .profile(&Game::bundled("gomoku").unwrap())
            .unwrap()
            .trials()
    };
    let metric: Metric = "features".parse().unwrap();
    assert!(trials(metric.clone()) < Some(100));
    assert_eq!(trials(metric.trials(100)), Some(100));
}

#[test]
fn secrets_and_stakes_make_another_game() {
    let kuhn = Source::bundled("kuhn-poker").unwrap().text().to_owned();
    let hidden = [
        "(set Hidden at:(handSite P1) to:P2)",
        "(set Hidden at:(handSite P2) to:P1)",
    ];
    let (secrets, folder) = ("what is hidden from a player", Folder::new());
    let variants = [
        (
            kuhn.replace(hidden[0], "").replace(hidden[1], ""),
            secrets,
            "only kuhn-poker: hides what a player holds from the others",
        ),
        (
            kuhn.replace(hidden[0], ""),
            secrets,
            "only other: only some players have secrets",
        ),
        (
            kuhn.replace("P1) to:P2", "P1) to:P1")
                .replace("P2) to:P1", "P2) to:P2"),
            secrets,
            "only other: hides what a player holds from that player",
        ),
        (
            kuhn.replace("(exact 2)", "(exact 9)"),
            "the stakes",
            "only other: stakes of up to 9",
        ),
        (
            kuhn.replace("(toFloat #1)", "(toFloat (* 5 #1))"),
            "the payoffs",
            "the players can gain or lose together",
        ),
    ];
    for (text, difference, reason) in variants {
        assert!(distance("behaviour", [&kuhn, &text]) > 0.005, "{reason}");
        folder.write("other.lud", text);
        let said = run(&folder, "distance kuhn-poker other.lud").ok();
        assert!(
            said.contains(reason) && said.contains(&format!(", in {difference}.")),
            "{said}"
        );
    }
}

#[test]
fn reasons_give_the_real_figures() {
    let found = &run(&Folder::new(), "distance hex tic-tac-toe --format json").json()[0];
    let explanation = found["explanation"].to_string();
    for phrase in ["a board of 121 sites", "a board of 9 sites"] {
        assert!(explanation.contains(phrase), "{explanation}");
    }
    assert!(!explanation.contains("\"about "), "{explanation}");
    let leading = &found["explanation"]["reasons"]["only_first"];
    assert!(
        leading.as_array().unwrap()[..2].contains(&json!("played for a connection")),
        "{leading}"
    );
}

#[test]
fn ludeme_edits_are_counted_and_boards_are_compared_as_graphs() {
    // One word differs among game, players, equipment, board, square, piece, Each, rules, play, move Add, to,
    // sites Empty, end, if, is Line, result, Mover and Win.
    let misere = TRIO.replace("Win", "Loss");
    for metric in ["ludeme-edit", "ludeme-tree"] {
        assert!(
            (distance(metric, [TRIO, &misere]) - 1.0 / 18.0).abs() < 1e-5,
            "{metric}"
        );
    }
    let on = |board| TRIO.replace("(square 3)", board);
    assert_eq!(
        distance(
            "board-graph",
            [&on("(rectangle 3 7)"), &on("(rectangle 7 3)")]
        ),
        0.0
    );
}

fn library() -> Folder {
    let folder = Folder::new();
    folder.write("games/race/pawns.lud", PAWNS);
    folder.write(
        "games/race/wide.lud",
        PAWNS.replace("(square 5)", "(rectangle 5 6)"),
    );
    folder.write("games/line/trio.lud", TRIO);
    folder.write("games/line/<four>.lud", TRIO.replace('3', "4"));
    folder
}

#[test]
fn a_pair_is_as_far_apart_whatever_else_is_measured_and_a_bad_file_is_skipped() {
    let folder = library();
    folder.write("games/zz.lud", "(game");
    let ran = run(&folder, "distance games --format json --threads 3");
    let all = &ran.json()[0];
    assert_eq!(
        (ran.status, &all["skipped"][0]["path"]),
        (1, &json!("games/zz.lud"))
    );
    let pair = run(
        &folder,
        "distance games/line/trio.lud games/race/pawns.lud --format json --no-cache --threads 1",
    )
    .json();
    assert_eq!(all["matrix"][1][2], pair[0]["matrix"][0][1]);
    assert_eq!(all["matrix"][1][2], distance("behaviour", [TRIO, PAWNS]));
}

#[test]
fn the_cache_is_used_follows_the_rules_and_survives_damage() {
    let folder = library();
    let entries = || {
        std::fs::read_dir(folder.path("cache/profiles"))
            .unwrap()
            .map(|entry| entry.unwrap().path())
    };
    let expected = run(&folder, "distance games --format csv").ok();
    folder.write(
        "games/line/trio.lud",
        format!("// A comment changes no rule.\n{TRIO}"),
    );
    assert_eq!(
        (
            run(&folder, "distance games --format csv").ok(),
            entries().count()
        ),
        (expected.clone(), 4)
    );
    for entry in entries() {
        std::fs::write(
            &entry,
            std::fs::read_to_string(&entry).unwrap().replace("0.", "9."),
        )
        .unwrap();
    }
    assert_eq!(run(&folder, "distance games --format csv").ok(), expected);
    folder.write("games/line/trio.lud", TRIO.replace("Win", "Loss"));
    assert_ne!(run(&folder, "distance games --format csv").ok(), expected);
}

#[test]
fn nearest_finds_a_reworded_copy_and_shows_where_a_changed_one_differs() {
    let folder = library();
    folder.write("copy.lud", PAWNS_REWORDED);
    let found = &run(&folder, "nearest copy.lud games --format json").json()[0];
    let (first, moves) = (&found["nearest"][0], &found["nearest"][0]["legal_moves"]);
    assert_eq!(
        (&first["path"], &found["category"]["folder"]),
        (&json!("games/race/pawns.lud"), &json!("race"))
    );
    assert_eq!(
        (&moves["verdict"], &moves["repeats"]),
        (&json!("identical"), &json!([true, false]))
    );

    folder.write(
        "no-centre.lud",
        TRIO.replace("(sites Empty)", "(difference (sites Empty) 4)"),
    );
    let text = run(&folder, "nearest no-centre.lud games --count 1").ok();
    assert!(
        text.contains("They first differ at the start, in their legal moves. Only trio allows B2."),
        "{text}"
    );
}

#[test]
fn a_map_groups_the_families_and_keeps_names_as_text() {
    let folder = library();
    let map = &run(
        &folder,
        "map games --clusters 2 --format json --out m.html --out t.svg --out t.nwk --out d.phy",
    )
    .json()[0];
    let mut clusters: Vec<Vec<u8>> = serde_json::from_value(map["clusters"].clone()).unwrap();
    clusters
        .iter_mut()
        .for_each(|cluster| cluster.sort_unstable());
    clusters.sort();
    assert_eq!(clusters, [[0, 1], [2, 3]]);
    for (file, escaped) in [("m.html", "\\u003cfour>"), ("t.svg", "&lt;four&gt;")] {
        assert!(folder.read(file).contains(escaped) && !folder.read(file).contains("<four>"));
    }
    assert_eq!(folder.read("d.phy").lines().count(), 5);
    assert_eq!(run(&folder, "map games --out notes.txt").status, 2);
}

#[test]
fn the_joined_tree_has_its_root_between_the_families() {
    let map = &run(&library(), "map games --tree nj --format json").json()[0];
    let newick = map["newick"].as_str().unwrap();
    let sides: Vec<&str> = newick.split(",(").collect();
    assert!(newick.starts_with("((") && sides.len() == 2, "{newick}");
    assert!(
        sides
            .iter()
            .all(|side| side.contains("pawns") == side.contains("wide")),
        "{newick}"
    );
}

#[test]
fn each_ruleset_becomes_an_entry() {
    let folder = Folder::new();
    let menu = r#"(option "Size" <Size> args:{<n>} {(item "Small" <3> "")* (item "Large" <5> "")})
        (rulesets {(ruleset "Ruleset/Old" {"Size/Small"})* (ruleset "Ruleset/New" {"Size/Large"}) (ruleset "Ruleset/Lost" {})})"#;
    folder.write(
        "trio.lud",
        TRIO.replace("(square 3)", "(square <Size:n>)") + menu,
    );
    let result = &run(&folder, "distance trio.lud --each-ruleset --format json").json()[0];
    assert_eq!(result["games"], json!(["trio.lud [Old]", "trio.lud [New]"]));
    assert!(result["matrix"][0][1].as_f64().unwrap() > 0.0);
}
