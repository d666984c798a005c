//! Ludii's reconstructions, its library by name, and its trials.

use std::io::Write;

use crate::common::Folder;

const GAME: &str = include_str!("../faults/ludii-trial.lud");
const TRIAL: &str = include_str!("../faults/ludii-trial.trl");

const OPEN: &str = r#"(define "Length" [3|4])
(game "Open" (players 2)
    (equipment {(board [(square [4..5]) | (hex 3) | #]) (piece "Disc" Each)})
    (rules (play (move Add (to (sites Empty))))
        (end {(if (is Line "Length") (result Mover Win)) (if (is Line "Length" Diagonal) (result Mover Loss))})))"#;

#[test]
fn check_names_each_gap_where_it_stands() {
    let folder = Folder::new();
    folder.write("open.lud", OPEN.replace("(players 2)", "(players [?])"));
    let ran = folder.run(&["check", "open.lud"]);
    assert_eq!(ran.status, 1);
    for place in ["open.lud:1:18", "open.lud:2:23", "open.lud:3:24"] {
        assert!(ran.err.contains(place), "{place} in {}", ran.err);
    }
    assert!(ran.err.contains("is unknown") && ran.err.contains("2 alternatives"));
    let ran = folder.run(&["expand", "open.lud", "--completions"]);
    assert!(ran.status == 1 && ran.err.contains("is unknown"));
}

#[test]
fn expand_writes_every_completion() {
    let folder = Folder::new();
    folder.write("open.lud", OPEN);
    let listed = (folder.run(&["expand", "open.lud", "--completions", "--out", "all"])).ok();
    // Three boards, by two lengths.
    assert_eq!(listed.lines().count(), 6);
    assert_eq!(
        listed.lines().last(),
        Some("open-6.lud  line 3: (hex 3); line 1: 4")
    );
    let third = folder.read("all/open-3.lud");
    assert!(third.contains("(square 5)") && third.matches("(is Line 3").count() == 2);
    folder.run(&["check", "all"]).ok();
    let again = folder.run(&["expand", "open.lud", "--completions", "--out", "all"]);
    assert_ne!(again.status, 0, "a game is never overwritten");

    folder.write(
        "many.lud",
        OPEN.replace("4..5", "1..999").replace("3|4", "1..999"),
    );
    assert!((folder.run(&["expand", "many.lud", "--completions"]).err).contains("more than"));
}

#[test]
fn a_librarys_games_go_by_name_in_a_folder_or_a_jar() {
    let (folder, draft) = (Folder::new(), GAME.replace("<3>", "<2>"));
    let files = [
        ("def/one.def", "(define \"One\" 1)"),
        ("lud/board/line/Three Up.lud", GAME),
        ("lud/WishlistDLP/Three Up.lud", &draft),
    ];
    let mut jar = zip::ZipWriter::new(std::fs::File::create(folder.path("Ludii.jar")).unwrap());
    for (name, text) in files {
        folder.write(name, text);
        jar.start_file(name, zip::write::SimpleFileOptions::default())
            .unwrap();
        jar.write_all(text.as_bytes()).unwrap();
    }
    jar.finish().unwrap();
    for defs in ["def", "Ludii.jar"] {
        let run = |arguments: &[&str]| folder.run(&[arguments, &["--defs", defs]].concat());
        assert!(run(&["expand", "Three Up"]).ok().contains("(square 3)"));
        run(&["check", "Three Up"]).ok();
        run(&[
            "playout",
            "Three Up",
            "--trials",
            "2",
            "--out",
            "trials.json",
        ])
        .ok();
        run(&["replay", "trials.json"]).ok();
        let listed = run(&["games", "--format", "csv"]).ok();
        assert!(listed.ends_with("\nThree Up,board/line,Size/Three;Size/Four\n"));
        assert!(
            run(&["check", "Tree Up"])
                .err
                .contains("did you mean `Three Up`?")
        );
    }
}

#[test]
fn a_trial_of_ludiis_replays_or_says_where_it_departs() {
    let folder = Folder::new();
    folder.write("ludii-trial.lud", GAME);
    let replay = |text: String| {
        folder.write("game.trl", text);
        folder.run(&["replay", "game.trl"])
    };
    let shown = replay(TRIAL.replace('\n', "\r\n")).ok();
    assert!(shown.contains("7. P1 A3") && shown.contains("Ranking: P1 1, P2 2"));
    let changes = [
        ("to=3,what", "to=2,what", "at move 4, C1 is not legal"),
        (
            "mover=2,from=5",
            "mover=1,from=5",
            "at move 6, P2 is to move, not P1",
        ),
        (
            "0.0,1.0,2.0",
            "0.0,2.0,1.0",
            "the ranking is [1.0, 2.0], not [2.0, 1.0]",
        ),
        (
            "END GAME",
            "Size/Four\nEND GAME",
            "not over after the last move",
        ),
        (
            "numInit",
            "LEGAL MOVES LIST SIZE = 8\nnumInit",
            "at move 1, 9 moves are legal, not 8",
        ),
        (
            "to=6,what=1,decision=true]]",
            "to=6,wh",
            "line 11 is damaged",
        ),
    ];
    for (old, new, expected) in changes {
        let ran = replay(TRIAL.replace(old, new));
        assert!(ran.status != 0 && ran.err.contains(expected), "{}", ran.err);
    }
}

#[test]
fn chance_that_a_trial_does_not_record_is_drawn_as_ludii_draws_it() {
    let folder = Folder::new();
    let random = "(to (value Random (range 0 5)))";
    folder.write("game.lud", GAME.replace("(to (sites Empty))", random));
    // From this state, Ludii's first four draws among six are 4, 4, 5 and 5.
    let add =
        |(mover, to)| format!("Move=[Move:mover={mover},actions=[Add:to={to},decision=true]]\n");
    let moves = [(1, 4), (2, 4), (1, 5), (2, 5)].map(add).concat();
    folder.write(
        "game.trl",
        format!("game=game.lud\nRNG internal state=46,-38,54,122,-1,-7,68,21\n{moves}"),
    );
    folder.run(&["replay", "game.trl"]).ok();
}

#[test]
fn a_trial_that_is_written_for_ludii_has_its_form_and_replays() {
    let folder = Folder::new();
    for game in ["tic-tac-toe", "backgammon", "chess", "kalah", "towers"] {
        folder.run(&["playout", game, "--ludii", "game.trl"]).ok();
        folder.run(&["replay", "game.trl"]).ok();
    }
    folder.write("one.lud", GAME.replace("(sites Empty)", "(count Moves)"));
    folder
        .run(&["playout", "one.lud", "--ludii", "game.trl"])
        .ok();
    let (written, is_compared) = (folder.read("game.trl"), |line: &&str| {
        !["game=", "RNG", "LEGAL", "Size/"]
            .iter()
            .any(|it| line.starts_with(it))
    });
    let [ours, ludiis] =
        [&written, TRIAL].map(|text| Vec::from_iter(text.lines().filter(is_compared)));
    assert_eq!(ours, ludiis);
}

#[test]
fn a_trial_tells_a_cell_from_the_vertex_of_its_number() {
    let folder = Folder::new();
    folder.write(
        "ludii-trial.lud",
        r#"(game "Both" (players 2) (equipment {(board (square 2)) (piece "Disc" Each)})
            (rules (play (or (move Add (to Cell 0)) (move Add (to Vertex 0))))
                (end {(if (is Occupied Vertex 0) (result P1 Win)) (if (is Occupied Cell 0) (result P2 Win))})))"#,
    );
    let lines = TRIAL
        .lines()
        .filter(|line| !line.starts_with("Move") || line.contains("from=0"));
    folder.write(
        "both.trl",
        lines
            .collect::<Vec<_>>()
            .join("\n")
            .replace("Cell", "Vertex"),
    );
    folder.run(&["replay", "both.trl"]).ok();
}
