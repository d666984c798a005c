//! Training, model files and the tables of `gdc evaluate`, as a user meets them.

use crate::common::{Folder, Ran, TRIO};
use gdc::Game;
use gdc::agents::Strategy;
use serde_json::{Value, json};

fn run(folder: &Folder, arguments: &str) -> Ran {
    folder.run(&arguments.split(' ').collect::<Vec<_>>())
}

fn json_of(folder: &Folder, arguments: &str) -> Value {
    let ran = run(folder, &format!("{arguments} --format json"));
    assert_eq!(ran.status, 0, "{arguments}: {}", ran.err);
    ran.json().remove(0)
}

#[track_caller]
fn assert_refused(folder: &Folder, arguments: &str, cause: &str) {
    let ran = run(folder, arguments);
    assert!(
        ran.status == 2 && ran.err.contains(cause),
        "{arguments}: {ran:?}"
    );
}

fn edited(folder: &Folder, name: &str, edit: impl FnOnce(&mut Value)) -> String {
    let mut contents: Value = serde_json::from_str(&folder.read(name)).unwrap();
    edit(&mut contents);
    contents.to_string()
}

/// Each player puts down three gems or pebbles, and whoever has more gems wins.
const GEMS: &str = r#"(game "Gems <&>" (players 2)
    (equipment {(board (square 3)) (piece "Gem" Each) (piece "Pebble" Each)})
    (rules
        (play (or (move Add (piece (id "Gem" Mover)) (to (sites Empty))) (move Add (piece (id "Pebble" Mover)) (to (sites Empty)))))
        (end (if (= (count Sites in:(sites Empty)) 3)
            (byScore {
                (score P1 (count Sites in:(sites Occupied by:P1 component:"Gem")))
                (score P2 (count Sites in:(sites Occupied by:P2 component:"Gem")))
            })))))"#;

#[test]
fn every_method_beats_random_play_and_the_supervised_report_their_accuracy() {
    let folder = Folder::new();
    for method in [
        "brp",
        "priority",
        "casing",
        "cbr",
        "lda",
        "coevolution",
        "genetic",
        "td",
    ] {
        let is_supervised = !["coevolution", "genetic", "td"].contains(&method);
        let size = if is_supervised {
            "--games 64 --rounds 1"
        } else {
            "--games 192 --rounds 6"
        };
        let trained = json_of(
            &folder,
            &format!(
                "train awale --method {method} --depth 2 --practice-depth 1 {size} --out m.json"
            ),
        );
        assert_eq!(
            trained["cross_validated_accuracy"]
                .as_f64()
                .is_some_and(|accuracy| accuracy > 0.45),
            is_supervised
        );
        let results =
            &json_of(&folder, "evaluate awale m.json --against random --games 20")["results"][0];
        assert!(
            results["score"].as_f64().unwrap() >= 0.8,
            "{method}: {results}"
        );
        assert_eq!(
            results["overrides"]["mean"]
                .as_f64()
                .is_some_and(|overrides| overrides > 0.0),
            method == "cbr"
        );
    }
}

#[test]
fn a_discriminant_beats_the_search_that_taught_it() {
    let folder = Folder::new();
    json_of(
        &folder,
        "train awale --method lda --depth 2 --games 150 --rounds 1 --out m.json",
    );
    let results = &json_of(
        &folder,
        "evaluate awale m.json --against alphabeta:depth=2 --games 40",
    )["results"][0];
    assert!(results["interval"][0].as_f64().unwrap() > 0.5, "{results}");
}

#[test]
fn td_finds_what_matters_and_draws_its_curve() {
    let folder = Folder::new();
    folder.write("gems.lud", GEMS);
    let trained = json_of(
        &folder,
        "train gems.lud --depth 1 --games 600 --rounds 6 --out m.json --plot curve.svg",
    );
    let weight = |piece: &str| {
        let name = format!("material: {piece} on the board");
        trained["weights"]
            .as_array()
            .unwrap()
            .iter()
            .find(|each| each["feature"] == name)
            .unwrap()["weight"]
            .as_f64()
            .unwrap()
    };
    assert!(weight("Gem") > weight("Pebble") + 0.5, "{trained}");
    // Always taking a gem cannot lose.
    assert_eq!(
        json_of(
            &folder,
            "evaluate gems.lud m.json --against osla --opening 0"
        )["results"][0]["losses"],
        0
    );
    assert_eq!(json_of(&folder, "model m.json"), trained);

    let picture = folder.read("curve.svg");
    let picture = roxmltree::Document::parse(&picture).unwrap();
    assert!(
        picture
            .descendants()
            .any(|node| node.text() == Some("td on Gems <&>"))
    );
    let line = picture
        .descendants()
        .find(|node| node.has_tag_name("polygon"))
        .and_then(|band| band.next_sibling_element())
        .unwrap();
    assert_eq!(
        line.attribute("points").unwrap().split_whitespace().count(),
        6
    );
}

#[test]
fn neither_threads_nor_an_interruption_change_a_model() {
    let folder = Folder::new();
    for method in ["casing", "coevolution", "genetic", "td"] {
        let train =
            format!("train kalah --method {method} --depth 1 --games 96 --rounds 3 --seed 7");
        run(&folder, &format!("{train} --out whole.json --threads 1")).ok();
        run(
            &folder,
            &format!("{train} --out parts.json --threads 3 --stop-after 1"),
        )
        .ok();
        assert_ne!(folder.read("parts.json"), folder.read("whole.json"));
        let resumed = run(&folder, &format!("{train} --out parts.json --threads 2"));
        assert!(
            resumed
                .err
                .starts_with("Resuming after round 1 of 3.\nRound 2 of 3"),
            "{resumed:?}"
        );
        assert!(
            folder.read("parts.json") == folder.read("whole.json"),
            "{method}"
        );
        assert!(!folder.path("parts.json.checkpoint").exists());
    }
}

#[test]
fn a_checkpoint_of_another_run_is_neither_used_nor_lost() {
    let (folder, name) = (Folder::new(), "m.json.checkpoint");
    let train = "train kalah --method lda --depth 1 --games 64 --out m.json";
    run(&folder, &format!("{train} --stop-after 1")).ok();
    let checkpoint = folder.read(name);
    assert_refused(&folder, &format!("{train} --seed 1"), "other settings");
    assert_refused(
        &folder,
        &format!("{train} --option Seeds/3"),
        "other rules or options",
    );
    assert_eq!(folder.read(name), checkpoint);
    let damages = [
        (
            edited(&folder, name, |file| file["games"][0][0] = json!(99)),
            "in game 1, there is no move 99",
        ),
        (
            edited(&folder, name, |file| file["games"] = json!([])),
            "it has 0 games, not 32",
        ),
        (
            edited(&folder, name, |file| file["version"] = json!(2)),
            "from a newer gdc",
        ),
        (checkpoint[..200].to_owned(), "is damaged"),
    ];
    for (contents, cause) in damages {
        folder.write(name, contents);
        assert_refused(&folder, train, cause);
    }
    assert!(
        run(&folder, &format!("{train} --restart"))
            .err
            .starts_with("Round 1 of 2")
    );
}

#[test]
fn training_refuses_what_it_cannot_do_before_it_starts() {
    let folder = Folder::new();
    folder.write("trio.txt", TRIO);
    for (arguments, cause) in [
        (
            "chess --method lda --out m.json",
            "`lda` needs a two-row sowing game, but Chess has no sowing",
        ),
        ("tron --out m.json", "needs a game for two players"),
        (
            "awale --method lda --beta 0.5 --out m.json",
            "`lda` has no use for beta",
        ),
        (
            "awale --method cbr --beta NaN --out m.json",
            "beta must be from -1 to 1",
        ),
        ("awale --out nowhere/m.json", "its folder does not exist"),
        ("awale --out m.json --plot ./m.json", "two different files"),
        ("awale --out mine.lud", "should not end in .lud"),
        ("trio.txt --out trio.txt", "is the game itself"),
    ] {
        assert_refused(&folder, &format!("train {arguments}"), cause);
    }
    assert!(!folder.path("m.json").exists());
}

/// A model in the first version of the format, which must stay readable: it takes seeds, or with -1 gives them away.
fn written_by_hand(greed: f64) -> String {
    let pits = ["rival's", "own"]
        .map(|whose| [2, 3].map(|seeds| format!("{whose} pits open to a capture of {seeds}")));
    let weights = pits.iter().flatten().map(|name| (&**name, 0.0));
    let weights = weights.chain([
        ("rival's seeds captured", -greed),
        ("own seeds captured", greed),
    ]);
    json!({
        "format": "gdc-model", "version": 1,
        "game": {"name": "Awale", "options": [], "ruleset": null, "rules": "3f504ec15b3cd178"},
        "method": "coevolution", "depth": 2, "seed": 0, "rounds": 1, "games_per_round": 32, "practice_depth": 1,
        "curve": [],
        "weights": weights.map(|(feature, weight)| json!({"feature": feature, "weight": weight})).collect::<Value>(),
    })
    .to_string()
}

#[test]
fn a_model_is_an_agent_everywhere_but_only_in_its_own_game() {
    let folder = Folder::new();
    folder.write("m.json", written_by_hand(1.0));
    // Layout and defines are not rules.
    folder.write("copy.lud", run(&folder, "expand awale").ok());
    folder.write("changed.lud", folder.read("copy.lud").replace("25", "26"));
    let commands = [
        "tournament GAME --agents m.json,random --games 2 --no-cache",
        "evaluate GAME random --against m.json:depth=1 --games 2",
        "render GAME --agents m.json --plies 4",
        "play GAME --agents m.json --seed 1",
        "balance GAME --agent m.json --seconds 0.2",
    ];
    for command in commands {
        run(&folder, &command.replace("GAME", "copy.lud")).ok();
        assert_refused(
            &folder,
            &command.replace("GAME", "kalah"),
            "was trained on Awale, not on Kalah",
        );
        assert_refused(
            &folder,
            &command.replace("GAME", "changed.lud"),
            "with other rules or options",
        );
    }
    let surveyed = json_of_failure(
        &folder,
        "distance awale copy.lud kalah --agent m.json --trials 2 --no-cache",
    );
    assert!(
        surveyed["skipped"][0]["reason"]
            .as_str()
            .unwrap()
            .contains("not on Kalah"),
        "{surveyed}"
    );

    let (strategy, hex) = (
        folder
            .path("m.json")
            .to_str()
            .unwrap()
            .parse::<Strategy>()
            .unwrap(),
        Game::bundled("hex").unwrap(),
    );
    assert!(
        strategy.check(&Game::bundled("awale").unwrap()).is_ok() && strategy.check(&hex).is_err()
    );
    let error = strategy
        .agent(0)
        .choose(&mut hex.start(0).unwrap())
        .unwrap_err();
    assert!(
        error
            .to_string()
            .contains("was trained on Awale, not on Hex"),
        "{error}"
    );
}

fn json_of_failure(folder: &Folder, arguments: &str) -> Value {
    let ran = run(folder, &format!("{arguments} --format json"));
    assert_eq!(ran.status, 1, "{ran:?}");
    ran.json().remove(0)
}

#[test]
fn a_damaged_model_is_refused_with_the_cause() {
    let folder = Folder::new();
    run(
        &folder,
        "train kalah --method casing --depth 1 --games 32 --out m.json",
    )
    .ok();
    let with = |pointer: &str, value: Value| {
        edited(&folder, "m.json", |file| {
            *file.pointer_mut(pointer).unwrap() = value
        })
    };
    let damages = [
        (with("/version", json!(2)), "is from a newer gdc"),
        (with("/format", json!("gdc-trials")), "is not a model"),
        (with("/method", json!("magic")), "unknown variant `magic`"),
        (with("/depth", json!(0)), "the depth must be from 1 to 64"),
        (
            with("/weights/0/weight", json!(1e300)),
            "the weight of `constant` is out of range",
        ),
        (
            with("/weights/0/weight", json!("NaN")).replace("\"NaN\"", "NaN"),
            "is damaged",
        ),
        (
            with("/weights/0/feature", json!("luck")),
            "weight 1 should be for `constant`",
        ),
        (
            with("/weights", json!([{"feature": "constant", "weight": 1}])),
            "it has 1 weights for 31 features",
        ),
        (with("/cases", json!([])), "`casing` needs cases"),
        (
            with("/cases/1/pits", json!([4, 4])),
            "case 2 has 2 pits, not 12",
        ),
        (folder.read("m.json")[..500].to_owned(), "is damaged"),
        (String::new(), "is not a model"),
    ];
    for (contents, cause) in damages {
        folder.write("bad.json", contents);
        assert_refused(
            &folder,
            "tournament kalah --agents bad.json --no-cache",
            cause,
        );
    }
    assert_refused(
        &folder,
        "tournament kalah --agents absent.json",
        "cannot read the model absent.json",
    );
    assert_refused(
        &folder,
        "tournament kalah --agents m.json:seconds=1",
        "no setting of a model is called `seconds`",
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_tournament_resumes_only_while_its_model_is_unchanged() {
    let folder = Folder::new();
    let tournament =
        "tournament awale --agents m.json,random --games 4 --cache cache --format json";
    folder.write("m.json", written_by_hand(1.0));
    // A page that cannot be saved fails the run at its very end, and so leaves the journal.
    assert_refused(
        &folder,
        &format!("{tournament} --out /dev/full"),
        "cannot write /dev/full",
    );

    let wins = |ran: &Ran| ran.json()[0]["matchups"][1]["wins"].clone();
    folder.write("m.json", written_by_hand(-1.0));
    let generous = run(&folder, tournament);
    assert_eq!((&*generous.err, wins(&generous)), ("", json!([0, 4])));
    folder.write("m.json", written_by_hand(1.0));
    let greedy = run(&folder, tournament);
    assert_eq!(
        (&*greedy.err, wins(&greedy)),
        ("Resuming after 16 finished games.\n", json!([4, 0]))
    );
}

#[test]
fn the_tables_take_both_seats_and_count_moves_and_seeds() {
    let folder = Folder::new();
    // The first player's only move captures two seeds, and wins.
    let awale = gdc::Source::bundled("awale").unwrap();
    let start = "{(set Count 1 to:(sites {6 12 9})) (set Count 23 at:13)}";
    folder.write(
        "short.lud",
        awale
            .text()
            .replace("(set Count 4 to:(sites {1..12}))", start),
    );
    let results = json_of(&folder, "evaluate short.lud random --games 4")["results"].clone();
    let opponents: Vec<&Value> = results
        .as_array()
        .unwrap()
        .iter()
        .map(|row| &row["opponent"])
        .collect();
    assert_eq!(
        opponents,
        ["initiation", "beginner", "amateur", "grandmaster"]
    );
    assert_eq!(
        (&results[3]["score"], &results[3]["moves"]),
        (&json!(0.5), &json!({"mean": 1.0, "deviation": 0.0}))
    );
    // The deviation of 25, 0, 25 and 0 is 25 over the root of 3.
    let table = run(
        &folder,
        "evaluate short.lud random --games 4 --against amateur --format csv",
    )
    .ok();
    assert!(
        table.ends_with(",1.0000,0.0000,12.5000,14.4338,12.5000,14.4338,,\n"),
        "{table}"
    );
    assert_refused(&folder, "evaluate awale random --games 3", "must be even");
}

#[test]
fn a_level_is_alphabeta_at_its_depth() {
    let game = Game::bundled("kalah").unwrap();
    for (level, depth) in [
        ("initiation", 2),
        ("beginner", 4),
        ("amateur", 6),
        ("grandmaster", 8),
    ] {
        let [named, spelt] = [level, &format!("alphabeta:depth={depth}")].map(|agent| {
            let (mut agent, mut position) = (
                agent.parse::<Strategy>().unwrap().agent(1),
                game.start(0).unwrap(),
            );
            for _ in 0..6 {
                let chosen = agent.choose(&mut position).unwrap();
                position.play(chosen).unwrap();
            }
            position.history().to_vec()
        });
        assert_eq!(named, spelt);
    }
}

/// The files are of version 1, and must never be made afresh. All but 40 of the cases were cut from one.
#[test]
fn models_saved_by_earlier_releases_still_play_well() {
    let stored = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored");
    let folder = Folder::new();
    for method in ["casing", "coevolution", "genetic", "lda", "td"] {
        folder.write(
            "model.json",
            std::fs::read(stored.join(format!("model-1-{method}.json"))).unwrap(),
        );
        let table = json_of(
            &folder,
            "evaluate awale model.json --against random --games 4",
        );
        assert_eq!(table["results"][0]["wins"], 4, "{method}");
    }
}
