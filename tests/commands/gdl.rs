//! Games in the Game Description Language, through the commands and the library.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Command, Stdio};

use gdc::engine::Playouts;
use gdc::{Backend, Game, Settings, Source};
use serde_json::{Value, json};

use crate::common::Folder;

/// Merlin's case study.
const NOUGHTS: &str = "
(role x) (role o) (rival x o) (rival o x) (at 1) (at 2) (at 3)
(<= (init (cell ?m ?n b)) (at ?m) (at ?n))
(init (control x))
(<= (legal ?p (mark ?m ?n)) (true (control ?p)) (true (cell ?m ?n b)))
(<= (legal ?p noop) (rival ?p ?q) (true (control ?q)))
(<= (marked ?m ?n) (does ?p (mark ?m ?n)))
(<= (next (cell ?m ?n ?p)) (does ?p (mark ?m ?n)))
(<= (next (cell ?m ?n ?c)) (true (cell ?m ?n ?c)) (not (marked ?m ?n)))
(<= (next (control ?q)) (true (control ?p)) (rival ?p ?q))
(<= (row ?c) (true (cell 1 ?n ?c)) (true (cell 2 ?n ?c)) (true (cell 3 ?n ?c)))
(<= (column ?c) (true (cell ?m 1 ?c)) (true (cell ?m 2 ?c)) (true (cell ?m 3 ?c)))
(<= (diagonal ?c) (true (cell 1 1 ?c)) (true (cell 2 2 ?c)) (true (cell 3 3 ?c)))
(<= (diagonal ?c) (true (cell 1 3 ?c)) (true (cell 2 2 ?c)) (true (cell 3 1 ?c)))
(<= (wins ?p) (role ?p) (or (row ?p) (column ?p) (diagonal ?p)))
(<= open (true (cell ?m ?n b)))
(<= terminal (or (wins x) (wins o) (not open)))
(<= (goal ?p 100) (wins ?p))
(<= (goal ?p 0) (rival ?p ?q) (wins ?q))
(<= (goal ?p 50) (role ?p) (not (goal ?p 100)) (not (goal ?p 0)))
";

/// Roads are opened and shut, and a walker may go anywhere that they lead. Its net has cycles.
const ROADS: &str = "
(role walker) (role random) (town 1) (town 2) (town 3) (town 4)
(then 0 1) (then 1 2) (then 2 3) (then 3 4) (then 4 5) (then 5 6) (then 6 7) (then 7 8)
(init (at 1)) (init (day 0))
(<= (legal random (toggle ?a ?b)) (town ?a) (town ?b) (distinct ?a ?b))
(<= (reached ?a) (true (at ?a)))
(<= (reached ?b) (reached ?a) (or (true (road ?a ?b)) (true (road ?b ?a))))
(<= (legal walker (go ?a)) (reached ?a))
(<= (next (at ?a)) (does walker (go ?a)))
(<= (next (road ?a ?b)) (does random (toggle ?a ?b)) (not (true (road ?a ?b))))
(<= (next (road ?a ?b)) (true (road ?a ?b)) (not (does random (toggle ?a ?b))))
(<= (next (day ?b)) (true (day ?a)) (then ?a ?b))
(<= terminal (true (day 8)))
(<= (goal walker ?a) (true (at ?a)))
";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("noughts.kif", NOUGHTS);
    folder
}

fn answer(folder: &Folder, args: &[&str]) -> Value {
    serde_json::from_str(&folder.run(&[args, &["--format", "json"]].concat()).ok()).unwrap()
}

fn sources() -> Vec<Source> {
    let own = [NOUGHTS, ROADS].map(|text| Source::new("own.kif", text));
    Source::bundled_gdl_games()
        .filter_map(Source::bundled)
        .chain(own)
        .collect()
}

#[test]
fn noughts_and_crosses_has_its_known_tree_however_it_is_typed() {
    let shouted = format!(
        "; A title\r\n{}",
        NOUGHTS.to_uppercase().replace('\n', " ; so\r\n")
    );
    for source in [
        Source::new("a.kif", NOUGHTS),
        Source::new("A.GDL", &*shouted),
        Source::new("-", &*shouted),
    ] {
        let game = Game::compile(&source, &Settings::new()).unwrap();
        assert!(!game.is_simultaneous());
        assert_eq!(
            game.start(0).unwrap().perft(7).unwrap(),
            [9, 72, 504, 3024, 15120, 54720, 148176]
        );
    }
}

#[test]
fn every_way_of_running_a_net_plays_the_same_games() {
    for source in sources() {
        let on = |backend| Game::compile(&source, &Settings::new().backend(backend)).unwrap();
        let alone = |game: &Game, seed| {
            let mut position = game.start(seed).unwrap();
            position.playout().unwrap();
            (
                position.steps(),
                position.doubled_ranks().collect::<Vec<_>>(),
                position.facts().join(" "),
            )
        };
        let [evaluator, closures, native] =
            [Backend::Evaluator, Backend::Closures, Backend::Native].map(on);
        let mut together = Vec::new();
        let note = |ending: gdc::engine::Ending| {
            together.push((ending.plies, ending.doubled_ranks.to_vec()))
        };
        Playouts::new(&closures, None)
            .unwrap()
            .play_each(0..600, note)
            .unwrap();
        assert_eq!(together.len(), 600);
        for seed in (0..600).step_by(23) {
            let plain = alone(&evaluator, seed);
            assert_eq!(
                [alone(&closures, seed), alone(&native, seed)],
                [plain.clone(), plain.clone()],
                "{}",
                source.name()
            );
            assert_eq!(
                together[seed as usize],
                (plain.0, plain.1),
                "{}",
                source.name()
            );
        }
    }
}

#[test]
fn a_road_that_is_shut_leads_nowhere() {
    let mut position = Game::compile(&Source::new("roads.kif", ROADS), &Settings::new())
        .unwrap()
        .start(0)
        .unwrap();
    for (toggled, reached) in [("1 2", 2), ("2 3", 3), ("3 4", 4), ("4 2", 4), ("1 2", 1)] {
        position
            .play_roles(&["(go 1)", &format!("( TOGGLE {toggled} )")])
            .unwrap();
        assert_eq!(position.moves_by_role()[0].len(), reached, "{toggled}");
    }
    assert!(position.play_roles(&["(go 2)", "(toggle 1 2)"]).is_err());
}

#[test]
fn switching_in_monty_hall_wins_two_times_in_three() {
    let solved = answer(&Folder::new(), &["solve", "monty-hall"]);
    assert!(
        (solved["values"][0].as_f64().unwrap() - 200.0 / 3.0).abs() < 0.01,
        "{solved}"
    );
    // The guest can tell apart only the doors that were opened.
    let known = |prize: &str, opened: &str| {
        let mut position = Game::bundled("monty-hall").unwrap().start(0).unwrap();
        position
            .play_roles(&["(pick left)", &format!("(hide {prize})")])
            .unwrap();
        position
            .play_roles(&["wait", &format!("(reveal {opened})")])
            .unwrap();
        let mut seen = vec![0.0; position.game().observations().size()];
        position.observe(1, &mut seen);
        assert_eq!(position.view(1).percepts, [format!("(empty {opened})")]);
        (position.information_state(1), position.view(1), seen)
    };
    assert_eq!(known("left", "middle"), known("right", "middle"));
    assert_ne!(known("left", "middle").2, known("left", "right").2);
}

#[test]
fn games_of_known_value_are_solved() {
    for (game, values) in [
        ("noughts.kif", &[50.0, 50.0][..]),
        ("hanoi", &[100.0]),
        ("odds-and-evens", &[50.0, 50.0]),
    ] {
        let solved = answer(&folder(), &["solve", game]);
        for (player, value) in values.iter().enumerate() {
            assert!(
                (solved["values"][player].as_f64().unwrap() - value).abs() < 0.1,
                "{game}: {solved}"
            );
        }
    }
}

#[test]
fn merlin_finds_what_the_paper_does() {
    let noughts = answer(&folder(), &["structure", "noughts.kif"]);
    assert_eq!(
        noughts["boards"],
        json!([{"relation": "cell", "attributes": ["1", "2"], "sites": 9, "evidence": "proven"}])
    );
    assert_eq!(
        (&noughts["relations"], &noughts["edges"]),
        (&json!(["column", "diagonal", "row"]), &json!([6, 4, 6]))
    );
    let mobilities = |found: &Value| {
        found["pieces"]
            .as_array()
            .unwrap()
            .iter()
            .map(|piece| piece["mobility"].clone())
            .collect::<Value>()
    };
    assert_eq!(mobilities(&noughts), json!([1, 1, 1]));
    let alquerque = answer(&Folder::new(), &["structure", "alquerque"]);
    assert_eq!(alquerque["boards"][0]["sites"], 25);
    for relation in [
        "doublet",
        "triplet",
        "horizontal",
        "vertical",
        "slash",
        "backslash",
    ] {
        assert!(
            alquerque["relations"]
                .as_array()
                .unwrap()
                .contains(&json!(relation)),
            "{relation}"
        );
    }
    assert_eq!(mobilities(&alquerque), json!([1, 8, 8]));
}

#[test]
fn the_other_commands_take_a_game_or_say_why_not() {
    let folder = folder();
    assert!(
        folder
            .run(&[
                "nearest",
                "noughts.kif",
                "hex",
                "connect-four",
                "tic-tac-toe",
                "reversi",
                "--no-cache"
            ])
            .ok()
            .lines()
            .take(2)
            .any(|line| line.contains("tic-tac-toe"))
    );
    assert!(
        folder
            .run(&["concepts", "noughts.kif"])
            .ok()
            .contains("LineWin")
    );
    assert!(
        folder
            .run(&["structure", "noughts.kif", "--graph", "dependencies"])
            .ok()
            .contains("wins/1")
    );
    assert!(
        folder
            .run(&["structure", "noughts.kif", "--graph", "net"])
            .ok()
            .contains("(true (cell 2 2 x))")
    );
    assert!(
        folder
            .run(&["ir", "noughts.kif"])
            .ok()
            .contains("(next (control o)) = (true (control x))")
    );
    assert!(
        folder
            .run(&["render", "alquerque", "--plies", "2"])
            .ok()
            .contains("</svg>")
    );
    assert!(
        folder
            .run_with_input(&["play", "noughts.kif"], "(mark 2 2)\n")
            .ok()
            .contains("P2 ")
    );
    assert!(
        folder
            .run_with_input(&["play", "monty-hall"], "(pick left)\nwait\n")
            .ok()
            .contains("you see (empty ")
    );
    for game in Source::bundled_gdl_games() {
        assert_eq!(folder.run(&["check", game, "--play", "20"]).err, "");
        assert!(folder.run(&["render", game]).ok().contains("</svg>"));

        folder
            .run(&[
                "playout",
                game,
                "--trials",
                "3",
                "--out",
                &format!("{game}.json"),
            ])
            .ok();
        folder.run(&["replay", &format!("{game}.json")]).ok();
    }
    for refused in [
        &["fmt", "noughts.kif"][..],
        &["expand", "noughts.kif"],
        &["render", "monty-hall", "--heat", "5"],
        &["playout", "hanoi", "--option", "A/B"],
        &["playout", "hanoi", "--ludii", "a.trl"],
    ] {
        let ran = folder.run(refused);
        assert!(
            ran.status != 0 && ran.err.contains("GDL"),
            "{refused:?}: {}",
            ran.err
        );
    }
}

#[test]
fn a_role_with_no_move_and_a_double_goal_are_found_in_play() {
    let faults = [
        (
            "(<= (legal ?p noop) (rival ?p ?q) (true (control ?q)))",
            "`o` has no legal move",
        ),
        ("(not (goal ?p 0))", "both goal 0 and goal 50"),
    ];
    for (dropped, said) in faults {
        let ran = Folder::new().run_with_input(
            &["check", "-", "--play", "20"],
            NOUGHTS.replace(dropped, ""),
        );
        assert!(ran.status == 1 && ran.err.contains(said), "{}", ran.err);
    }
}

#[test]
fn the_player_for_competitions_blocks_a_line_and_refuses_a_web_page() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gdc"));
    let mut player = command
        .args(["ggp", "--port", "0"])
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut notes = BufReader::new(player.stderr.take().unwrap()).lines();
    let listening = notes.next().unwrap().unwrap();
    let address = listening
        .trim_start_matches("Listening on http://")
        .trim_end_matches('/');
    let ask = |header: &str, message: &str| {
        let (mut stream, mut reply) = (TcpStream::connect(address).unwrap(), String::new());
        write!(
            stream,
            "POST / HTTP/1.0\r\n{header}Content-Length: {}\r\n\r\n{message}",
            message.len()
        )
        .unwrap();
        stream.read_to_string(&mut reply).unwrap();
        reply.rsplit("\r\n").next().unwrap().to_owned()
    };
    // The marks that are there stand for earlier moves.
    let rules = NOUGHTS.replace("(at ?m) (at ?n))", "(at ?m) (at ?n) (not (set ?m ?n))) (set 1 1) (set 2 2) (init (cell 1 1 x)) (init (cell 2 2 o))");
    let start = format!("(START m1 o ({rules}) 60 4)");
    let messages = [
        "(INFO)",
        &start,
        "(info)",
        "(PLAY m1 NIL)",
        "(PLAY m1 ((mark 1 2) noop))",
        "(PLAY m2 NIL)",
        "(ABORT m1)",
    ];
    let (replies, to_a_page) = (
        messages.map(|message| ask("", message)),
        ask("Origin: http://example.com\r\n", &start),
    );
    player.kill().unwrap();
    player.wait().unwrap();
    assert!(address.starts_with("127.0.0.1:") && to_a_page.contains("may not"));
    assert_eq!(
        replies,
        [
            "((name gdc) (status available))",
            "ready",
            "((name gdc) (status busy))",
            "noop",
            "(mark 1 3)",
            "busy",
            "aborted"
        ]
    );
}

#[test]
fn a_piece_that_races_can_go_as_far_as_the_dice_allow() {
    let found = answer(&Folder::new(), &["structure", "backgammon"]);
    let mut pieces = found["pieces"].as_array().unwrap().iter();
    assert_eq!(
        pieces.find(|piece| piece["name"] == "Checker1").unwrap()["mobility"],
        6
    );
}
