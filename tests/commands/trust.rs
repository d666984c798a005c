//! Results that are right, and work that is bounded, on games made to break both.

use std::collections::HashSet;

use crate::common::Folder;
use gdc::agents::{Strategy, Table};
use gdc::{Game, Settings, Source};
use serde_json::{Value, json};

fn fault(name: &str) -> String {
    format!("{}/tests/faults/{name}", env!("CARGO_MANIFEST_DIR"))
}

fn compile(text: &str) -> Game {
    Game::compile(&Source::new("test", text), &Settings::new())
        .unwrap_or_else(|errors| panic!("{errors}"))
}

fn serve(requests: &[Value]) -> Vec<Value> {
    Folder::new()
        .run_with_input(
            &["serve"],
            requests
                .iter()
                .map(|request| format!("{request}\n"))
                .collect::<String>(),
        )
        .json()
}

fn load(path: &str) -> Value {
    json!({ "op": "load", "path": path })
}

fn op(name: &str) -> Value {
    json!({ "op": name })
}

fn play(index: usize) -> Value {
    json!({ "op": "play", "move": index })
}

fn texts(reply: &Value) -> Vec<&str> {
    reply["moves"]
        .as_array()
        .unwrap()
        .iter()
        .map(|each| each["text"].as_str().unwrap())
        .collect()
}

#[test]
fn a_stack_is_sown_whole() {
    let replies = serve(&[load(&fault("sow-stack.lud")), op("start"), play(0)]);
    assert_eq!(
        replies[2]["pieces"],
        json!({ "V1": "Seed", "V2": "Seed", "V3": "Seed" })
    );
}

#[test]
fn listing_the_moves_again_gives_the_same_roll() {
    let replies = serve(&[
        load("backgammon"),
        op("start"),
        op("moves"),
        op("moves"),
        play(0),
        op("undo"),
        op("moves"),
    ]);
    assert_eq!(replies[2]["dice"].as_array().unwrap().len(), 2);
    assert_eq!((&replies[3], &replies[6]), (&replies[2], &replies[2]));

    let fixed = serve(&[
        load("backgammon"),
        op("start"),
        json!({ "op": "moves", "dice": [2, 4] }),
        op("moves"),
    ]);
    assert_eq!((&fixed[2]["dice"], &fixed[3]), (&json!([3, 5]), &fixed[2]));
}

#[test]
fn moves_between_the_same_sites_and_the_positions_after_them_are_told_apart() {
    let listed = serve(&[load(&fault("same-text.lud")), op("start"), op("moves")]);
    let names = texts(&listed[2]);
    // A domino lies in twelve places on three by three, either way round.
    assert_eq!(
        (names.len(), names.iter().collect::<HashSet<_>>().len()),
        (24, 24)
    );
    let tries = (0..24).flat_map(|index| [play(index), op("undo")]);
    let replies = serve(
        &[load(&fault("same-text.lud")), op("start")]
            .into_iter()
            .chain(tries)
            .collect::<Vec<_>>(),
    );
    assert_eq!(
        replies[2..]
            .iter()
            .step_by(2)
            .map(Value::to_string)
            .collect::<HashSet<_>>()
            .len(),
        24
    );
}

#[test]
fn a_promotion_names_its_piece() {
    let game = compile(
        r#"(game "Crown" (players 2)
        (equipment {(board (square 2)) (piece "Pawn" Each) (piece "Queen" Each) (piece "Rook" Each)})
        (rules (start (place "Pawn1" 0)) (play (move Promote 0 (piece {"Queen" "Rook"}) Mover))
            (end (if True (result Mover Win)))))"#,
    );
    let mut position = game.start(0).unwrap();
    let moves = position.moves().unwrap();
    assert_eq!(position.move_texts().unwrap(), ["A1 Queen1", "A1 Rook1"]);
    assert_eq!(
        [position.describe(moves[0]), position.describe(moves[1])],
        ["A1 Queen1", "A1 Rook1"]
    );
    position.play(1).unwrap();
    assert!(moves[0] != moves[1] && position.history() == &moves[1..]);
}

#[test]
fn no_two_moves_of_a_bundled_game_have_the_same_text() {
    for game in Source::bundled_games().map(|(_, name)| Game::bundled(name).unwrap()) {
        let mut position = game.start(1).unwrap();
        while !position.is_over() && position.plies() < 150 {
            let texts = position.move_texts().unwrap();
            assert_eq!(
                texts.iter().collect::<HashSet<_>>().len(),
                texts.len(),
                "{}: {texts:?}",
                game.name()
            );
            position.play_random().unwrap();
        }
    }
}

#[test]
fn discs_that_differ_only_in_their_state_are_told_apart() {
    let text = r#"(game "Sides" (players 2) (equipment {(board (rectangle 1 2)) (piece "Disc" Neutral)})
        (rules (start {(place "Disc0" 0 state:1) (place "Disc0" 1 state:2)}) (play (move Pass))
            (end (if True (payoffs {(payoff P1 0.1) (payoff P2 -3)})))))"#;
    let replies = serve(&[json!({ "op": "load", "text": text }), op("start"), play(0)]);
    assert_eq!(replies[1]["states"], json!({ "C0": [1], "C1": [2] }));
    assert_eq!(replies[2]["payoffs"], json!([0.1, -3.0]));
}

#[test]
fn serve_names_the_nearest_field_to_one_that_it_does_not_know() {
    let misspelt = json!({ "op": "load", "path": "hex", "option": ["Board Size/5x5"] });
    let replies = serve(&[
        misspelt,
        load("hex"),
        json!({ "op": "board", "move": 1 }),
        op("strat"),
    ]);
    assert_eq!(
        replies[0]["error"],
        "`load` has no field \"option\"; did you mean \"options\"?"
    );
    assert_eq!(
        replies[2]["error"],
        "`board` has no field \"move\"; it has none"
    );
    assert_eq!(
        replies[3]["error"],
        "no operation is called \"strat\"; did you mean \"start\"?"
    );
}

#[test]
fn replay_checks_the_positions_and_the_result() {
    let folder = Folder::new();
    let mismatch = |recorded: &str, other: &str| {
        folder.write("a.lud", recorded);
        folder.write("b.lud", other);
        folder
            .run(&["playout", "a.lud", "--trials", "3", "--out", "trials.json"])
            .ok();
        folder.run(&["replay", "trials.json"]).ok();
        let ran = folder.run(&["replay", "trials.json", "--game", "b.lud"]);
        assert_eq!(ran.status, 1);
        ran.err
    };
    let (discs, paid) = (
        include_str!("../faults/replay-a.lud"),
        include_str!("../faults/payoff-size.lud"),
    );
    assert!(mismatch(discs, include_str!("../faults/replay-b.lud")).contains("at move 1, "));
    assert!(
        mismatch(discs, &discs.replace("Mover 1", "Mover 2")).contains("other pieces or scores")
    );
    assert!(
        mismatch(
            paid,
            &paid.replace("P1 100", "P1 50").replace("P2 1)", "P2 2)")
        )
        .contains("the payoffs are")
    );
}

#[test]
fn alphabeta_takes_the_better_odds() {
    // One site wins on four faces of six and the other on two; with two dice, on 21 and 15 ways of 36.
    let one_die = include_str!("../faults/odds.lud");
    let two_dice = one_die.replace("num:1", "num:2").replace("4 2", "7 6");
    for game in [one_die, &two_dice].map(compile) {
        for seed in 0..30 {
            let mut position = game.start(seed).unwrap();
            let chosen = "alphabeta"
                .parse::<Strategy>()
                .unwrap()
                .agent(seed)
                .choose(&mut position)
                .unwrap();
            assert_eq!(position.moves().unwrap()[chosen].to(), Some(0));
        }
    }
}

#[test]
fn agents_weigh_payoffs_by_their_size() {
    // The first site wins 1 for sure. The second loses 1 five times in six, but wins 100.
    let game = compile(
        r#"(game "Stakes" (players 2) (equipment {(board (rectangle 1 2)) (dice num:1)})
        (rules (play (move Select (from (sites Board)) (then (roll))))
            (end (if True {(if (= (last To) 0) (payoffs {(payoff P1 1) (payoff P2 -1)}))
                (if (= (face 2) 6) (payoffs {(payoff P1 100) (payoff P2 -100)}))
                (if True (payoffs {(payoff P1 -1) (payoff P2 1)}))}))))"#,
    );
    for (name, seed) in ["alphabeta", "mcts"]
        .into_iter()
        .flat_map(|name| (0..5).map(move |seed| (name, seed)))
    {
        let mut position = game.start(seed).unwrap();
        let chosen = name
            .parse::<Strategy>()
            .unwrap()
            .agent(seed)
            .choose(&mut position)
            .unwrap();
        assert_eq!(position.moves().unwrap()[chosen].to(), Some(1), "{name}");
    }
}

/// Whoever has the first piece wins, so the second seat wins by swapping.
const PIE: &str = r#"(game "Pie" (players 2) (equipment {(board (square 2)) (piece "Disc" Each)})
    (rules (meta (swap)) (play (move Add (to (sites Empty)))) (end (if (is Full) (result P1 Win)))))"#;

#[test]
fn agents_play_for_their_seat_through_a_swap() {
    let game = compile(PIE);
    for name in ["alphabeta:depth=6", "mcts:iterations=200"] {
        let strategy: Strategy = name.parse().unwrap();
        let (mut table, mut position) = (
            Table::new(vec![strategy.agent(1), strategy.agent(2)], 0),
            game.start(0).unwrap(),
        );
        while !position.is_over() {
            table.play(&mut position).unwrap();
        }
        assert_eq!(
            (position.ranking().unwrap(), position.seat_of(1)),
            (vec![1.0, 2.0], 2),
            "{name}"
        );
    }
}

#[test]
fn a_match_scores_the_seat_that_swapped() {
    let folder = Folder::new();
    folder.write("Pie.lud", PIE);
    folder.write(
        "series.lud",
        include_str!("../faults/match/series.lud").replace("Leg", "Pie"),
    );
    let game = Game::compile(
        &Source::read(folder.path("series.lud")).unwrap(),
        &Settings::new(),
    )
    .unwrap();
    let mut position = game.start(0).unwrap();
    while !position.is_over() {
        let swap = position
            .move_texts()
            .unwrap()
            .iter()
            .position(|text| text == "swap");
        position.play(swap.unwrap_or(0)).unwrap();
    }
    assert_eq!(
        (
            position.score(1),
            position.score(2),
            position.ranking().unwrap()
        ),
        (0, 2, vec![2.0, 1.0])
    );
}

#[test]
fn what_grows_without_end_is_a_located_fault_and_the_other_games_go_on() {
    let (folder, pile) = (Folder::new(), include_str!("../faults/pile.lud"));
    let remembering = r#"(forEach Value min:1 max:500 (remember Value "Seen" (value)))"#;
    let adding = r#"(add (piece (id "Peg" Mover)) (to (site)) count:10000 stack:True)"#;
    folder.write("games/pile.lud", pile);
    folder.write(
        "games/slow-pile.lud",
        pile.replace("count:10000", "count:20"),
    );
    folder.write(
        "games/tower.lud",
        pile.replace("(sites Board)", "(sites {0})")
            .replace("count:10000", "count:100"),
    );
    folder.write("games/values.lud", pile.replace(adding, remembering));
    folder.write("games/z.lud", crate::common::TRIO);
    let ran = folder.run(&["check", "games", "--play", "1", "--format", "json"]);
    let reports = ran.json();
    for report in &reports[..4] {
        let last = report["diagnostics"].as_array().unwrap().last().unwrap();
        assert!(
            last["message"].as_str().unwrap().contains("grown past"),
            "{report}"
        );
        assert!(
            (7..=8).contains(&last["line"].as_u64().unwrap()),
            "{report}"
        );
    }
    assert_eq!((ran.status, &reports[4]["ok"]), (1, &json!(true)));

    let ran = folder.run(&["playout", "games/pile.lud", "--trials", "1"]);
    assert!(ran.status == 1 && ran.err.contains("pile.lud:"), "{ran:?}");
    let replies = serve(&[load(&fault("pile.lud")), op("balance"), load("hex")]);
    assert!(
        replies[1].to_string().contains("grown past"),
        "{}",
        replies[1]
    );
    assert_eq!(replies[2]["name"], "Hex");
}

#[test]
fn slow_plies_stop_when_the_time_or_the_work_runs_out() {
    // Left alone, one game takes minutes.
    let (folder, slow) = (Folder::new(), fault("slow-ply.lud"));
    for recording in [&[][..], &["--out", "trials.json"]] {
        let ran = folder.run(
            &[
                &["playout", &slow, "--seconds", "0.2", "--format", "json"],
                recording,
            ]
            .concat(),
        );
        assert_eq!((ran.status, &ran.json()[0]["playouts"]), (0, &json!(0)));
        assert!(ran.err.contains("no game ended"));
    }
    let ran = folder.run(&["check", &slow, "--play", "1"]);
    assert!(
        ran.err.contains("steps") && ran.err.contains("slow-ply.lud:7"),
        "{ran:?}"
    );

    let game = compile(
        include_str!("../faults/slow-ply.lud")
            .replace("(from 0)", "(from (sites Board))")
            .as_str(),
    );
    for name in ["alphabeta:seconds=0.05", "mcts:seconds=0.05"] {
        let chosen = name
            .parse::<Strategy>()
            .unwrap()
            .agent(0)
            .choose(&mut game.start(0).unwrap());
        assert!(chosen.unwrap() < 9);
    }
}

#[test]
fn a_turn_that_never_ends_is_a_located_fault() {
    let (folder, endless) = (Folder::new(), fault("long-turn.lud"));
    for command in [["perft", &endless, "1"], ["check", &endless, "--play=1"]] {
        let ran = folder.run(&command);
        assert_eq!(ran.status, 1);
        assert!(
            ran.err.contains("P1's turn never ends") && ran.err.contains("long-turn.lud:6:"),
            "{ran:?}"
        );
    }
}
