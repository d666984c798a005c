//! The operations of `gdc serve` for agents and researchers.

use serde_json::{Value, json};

use crate::common::Folder;

const KUHN: &str = include_str!("../faults/kuhn.lud");

/// The replies to a request to load a game, and then to these.
fn serve<const N: usize>(game: &str, requests: [Value; N]) -> [Value; N] {
    let field = if game.contains('(') { "text" } else { "path" };
    let requests = [json!({"op": "load", field: game})]
        .into_iter()
        .chain(requests);
    let input: String = requests.map(|request| format!("{request}\n")).collect();
    let mut replies: Vec<Value> = Folder::new().run_with_input(&["serve"], input).json();
    assert_eq!(replies.remove(0)["roles"], json!(["P1", "P2"]));
    replies.try_into().unwrap()
}

fn play(index: usize) -> Value {
    json!({"op": "play", "move": index})
}

#[test]
fn a_seed_decides_the_dice() {
    let roll = |seed: u64| [json!({"op": "start", "seed": seed}), json!({"op": "moves"})];
    let requests = [5, 6, 7, 5].map(roll).concat().try_into().unwrap();
    let [_, first, _, second, _, third, _, again] = serve("backgammon", requests);
    assert_eq!(first, again);
    assert!(first != second || first != third);
}

#[test]
fn explicit_chance_moves_like_a_player() {
    let (start, moves) = (
        json!({"op": "start", "chance": "explicit"}),
        json!({"op": "moves"}),
    );
    let undo = json!({"op": "undo"});
    let requests = [start, moves.clone(), play(6), play(2), play(4), moves, undo];
    let [start, faces, wrong, half, rolled, moves, undone] = serve("backgammon", requests);
    assert_eq!(
        (&start["mover"], &start["chance"]),
        (&json!(0), &json!(true))
    );
    let faces = faces["moves"].as_array().unwrap();
    assert!(faces.len() == 6 && faces.iter().all(|face| face["probability"] == 1.0 / 6.0));
    assert_eq!(
        wrong["error"],
        "there is no move 6; the moves go from 0 to 5"
    );
    assert_eq!(
        (&rolled["mover"], &moves["dice"]),
        (&json!(1), &json!([3, 5]))
    );
    assert_eq!(undone, half);
}

#[test]
fn a_view_has_the_players_own_card_and_not_the_others() {
    let view = |player: usize| json!({"op": "view", "player": player});
    let [whole, first, second, third] =
        serve(KUHN, [json!({"op": "start"}), view(1), view(2), view(3)]);
    let card = |view: &Value, site: &str| view["pieces"][site].clone();
    let hands: Vec<&String> = whole["pieces"].as_object().unwrap().keys().collect();
    let [.., own, other] = hands[..] else {
        panic!()
    };
    assert_eq!(
        [card(&first, own), card(&second, other)],
        [card(&whole, own), card(&whole, other)]
    );
    assert_eq!(
        [card(&first, other), card(&second, own)],
        [Value::Null, Value::Null]
    );
    assert_eq!(third["error"], "there is no player 3; they go from 1 to 2");
}

#[test]
fn a_joint_move_is_played_and_undone_whole() {
    let (start, legal) = (json!({"op": "start"}), json!({"op": "legal"}));
    let [_, listed] = serve("rock-paper-scissors", [start.clone(), legal.clone()]);
    let (own, other) = (&listed["legal"][0], &listed["legal"][1]);
    assert_eq!([own, other].map(|it| it.as_array().unwrap().len()), [3, 3]);
    let step = |moves: Value| json!({"op": "step", "moves": moves});
    let requests = [
        start,
        step(json!([own[0], "lizard"])),
        step(json!([own[0]])),
        step(json!([own[0], other[1]])),
        json!({"op": "undo"}),
        legal,
    ];
    let [start, illegal, short, played, undone, again] = serve("rock-paper-scissors", requests);
    assert_eq!(illegal["error"], "`lizard` is not a legal move of P2");
    assert_eq!(
        short["error"],
        "`step` takes a move for each of 2 roles, not 1"
    );
    assert_ne!(played, start);
    assert_eq!((undone, again), (start, listed));
}

#[test]
fn an_agent_wins_in_a_copy_and_leaves_the_original_alone() {
    let step =
        |first: Option<&str>, second: Option<&str>| json!({"op": "step", "moves": [first, second]});
    let requests = [
        json!({"op": "start"}),
        step(Some("A1"), None),
        step(None, Some("A2")),
        step(Some("B1"), None),
        step(None, Some("B2")),
        json!({"op": "copy"}),
        json!({"op": "choose", "agent": "alphabeta:depth=2", "position": 1}),
        json!({"op": "play", "move": 0, "position": 1}),
        json!({"op": "legal"}),
        json!({"op": "drop", "position": 1}),
        json!({"op": "undo", "position": 1}),
    ];
    let [.., copy, chosen, won, legal, _, gone] = serve("tic-tac-toe", requests);
    assert_eq!(
        (copy, chosen),
        (json!({"position": 1}), json!({"move": 0, "text": "C1"}))
    );
    assert_eq!(won["payoffs"], json!([1.0, 0.0]));
    assert_eq!(legal["legal"], json!([["C1", "C2", "A3", "B3", "C3"], []]));
    assert_eq!(gone["error"], "there is no position 1");
}

#[test]
fn playouts_give_the_known_value_of_random_play() {
    let requests = [
        json!({"op": "start"}),
        json!({"op": "playout", "count": 20_000}),
    ];
    let [_, played] = serve("tic-tac-toe", requests);
    // The first player wins 737 games in 1,260 and draws 160.
    let expected = (737.0 + 160.0 / 2.0) / 1260.0;
    assert!((played["values"][0].as_f64().unwrap() - expected).abs() < 0.015);
}

#[test]
fn checks_and_failures_carry_diagnostics() {
    let slip = KUHN.replace("(players", "(playres");
    let requests = ["check", "load"].map(|op| json!({"op": op, "text": slip}));
    let [checked, loaded] = serve("hex", requests);
    assert_eq!(checked["ok"], false);
    assert_eq!(checked["diagnostics"][0]["line"], 5);
    assert_eq!(checked["diagnostics"], loaded["diagnostics"]);
    assert!(loaded["error"].as_str().unwrap().contains("playres"));
}

#[test]
fn distance_agrees_with_the_command() {
    let games = json!(["kalah", "awale", {"path": "hex"}]);
    let [reply] = serve(
        "hex",
        [json!({"op": "distance", "games": games, "trials": 5})],
    );
    let flags = "distance kalah awale hex --trials 5 --no-cache --format json";
    let expected: Vec<Value> = Folder::new()
        .run(&flags.split(' ').collect::<Vec<_>>())
        .json();
    let numbers = |reply: &Value| serde_json::from_value::<Vec<Vec<f64>>>(reply["matrix"].clone());
    assert_eq!(numbers(&reply).unwrap(), numbers(&expected[0]).unwrap());
}
