//! Agents, tournaments and verdicts on balance, against truths known beforehand.

use crate::common::Folder;
use gdc::agents::Strategy;
use gdc::{Game, Position};
use serde_json::{Value, json};

/// Runs a command with its cache in the folder, and gives its lines of JSON.
fn json_of(folder: &Folder, arguments: &str) -> Vec<Value> {
    let ran = folder.run(
        &arguments
            .split(' ')
            .chain(["--format", "json"])
            .collect::<Vec<_>>(),
    );
    assert_eq!(ran.status, 0, "{}", ran.err);
    ran.json()
}

/// A game that the first player wins if a die of `faces` faces shows at most `winning`.
fn lottery(winning: u32, faces: u32) -> String {
    format!(
        r#"(game "Lottery" (players 2) (equipment {{(board (square 2)) (piece "Disc" Each) (dice d:{faces} num:1)}})
            (rules (play (move Add (to 0) (then (roll))))
                (end {{(if (<= (count Pips) {winning}) (result P1 Win)) (if True (result P2 Win))}})))"#
    )
}

/// Whether some line of the opponent's beats the agent.
fn can_be_beaten(position: &mut Position, seat: usize, strategy: &Strategy) -> bool {
    if let Some(ranking) = position.ranking() {
        return ranking[seat - 1] == 2.0;
    }
    let moves = if position.mover() == seat {
        let chosen = strategy
            .agent(position.plies() as u64)
            .choose(position)
            .unwrap();
        chosen..chosen + 1
    } else {
        0..position.move_count().unwrap()
    };
    moves.into_iter().any(|index| {
        let mut next = position.clone();
        next.play(index).unwrap();
        can_be_beaten(&mut next, seat, strategy)
    })
}

#[test]
fn search_never_loses_tic_tac_toe() {
    let game = Game::bundled("tic-tac-toe").unwrap();
    for (agent, loses) in [
        ("alphabeta:depth=9", false),
        ("mcts:iterations=5000", false),
        ("random", true),
    ] {
        for seat in [1, 2] {
            assert_eq!(
                can_be_beaten(&mut game.start(0).unwrap(), seat, &agent.parse().unwrap()),
                loses,
                "{agent} as P{seat}"
            );
        }
    }
}

#[test]
fn no_agent_sees_the_dice_to_come_or_a_rivals_secret_choice() {
    let folder = Folder::new();
    folder.write(
        "guess.lud",
        r#"(game "Guess" (players 2) (equipment {(board (rectangle 1 2)) (piece "Disc" Each) (dice d:2 from:0 num:1)})
            (rules (play (move Add (to (sites Empty)) (then (roll))))
                (end {(if (= (count Pips) (last To)) (result P1 Win)) (if True (result P2 Win))})))"#,
    );
    for game in ["guess.lud", "rock-paper-scissors"] {
        let agents = "osla,alphabeta:depth=2,mcts:iterations=20";
        let results = json_of(
            &folder,
            &format!("tournament {game} --agents {agents} --games 200 --no-cache"),
        );
        for matchup in results[0]["matchups"].as_array().unwrap() {
            // An agent that knew would never lose.
            assert!(
                (0..2).all(|seat| matchup["wins"][seat].as_u64().unwrap() > 30),
                "{game}: {matchup}"
            );
        }
    }
}

#[test]
fn search_plays_for_its_own_seat_among_three() {
    let folder = Folder::new();
    folder.write(
        "three.lud",
        crate::common::TRIO
            .replace("(players 2)", "(players 3)")
            .replace("(square 3)", "(square 4)"),
    );
    for agent in ["alphabeta:depth=3", "mcts:iterations=200"] {
        let results = json_of(
            &folder,
            &format!("tournament three.lud --agents random,{agent} --games 40 --no-cache"),
        );
        let matchups = results[0]["matchups"].as_array().unwrap();
        assert_eq!(matchups.len(), 8);
        let last_seat = matchups
            .iter()
            .find(|matchup| matchup["agents"] == json!(["random", "random", agent]))
            .unwrap();
        assert!(last_seat["wins"][2].as_u64().unwrap() > 20, "{last_seat}");
    }
}

#[test]
fn random_checkers_lasts_as_long_as_in_the_thesis() {
    for (setup, plies) in [("6x6", 25.8), ("8x8", 53.8), ("10x10", 98.3)] {
        let command = format!(
            "tournament checkers --option Setup/{setup} --agents random --games 400 --no-cache"
        );
        let mean = json_of(&Folder::new(), &command)[0]["matchups"][0]["mean_plies"]
            .as_f64()
            .unwrap();
        assert!((mean / plies - 1.0).abs() < 0.08, "{setup}: {mean}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_tournament_is_the_same_on_any_threads_and_after_an_interruption() {
    let folder = Folder::new();
    let command = "tournament kalah --agents random,mcts:iterations=5 --games 6 --cache cache";
    let expected = json_of(&folder, &format!("{command} --threads 1"));
    assert_eq!(
        expected,
        json_of(&folder, &format!("{command} --threads 3"))
    );

    // A run that cannot deliver its results leaves its games behind, as a killed one does.
    assert_eq!(
        folder
            .run(
                &command
                    .split(' ')
                    .chain(["--out", "/dev/full"])
                    .collect::<Vec<_>>()
            )
            .status,
        2
    );
    let journal = std::fs::read_dir(folder.path("cache/tournaments"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    let text = std::fs::read_to_string(&journal).unwrap();
    let (cut, _) = text.match_indices('\n').nth(10).unwrap();
    std::fs::write(&journal, &text[..cut + 20]).unwrap();

    let resumed = folder.run(
        &command
            .split(' ')
            .chain(["--format", "json"])
            .collect::<Vec<_>>(),
    );
    assert!(
        resumed.err.contains("Resuming after 10 finished games"),
        "{}",
        resumed.err
    );
    assert_eq!(resumed.json(), expected);
    assert!(!journal.exists());
}

#[test]
fn the_plies_of_clobber_are_captures_until_a_player_is_stuck() {
    let folder = Folder::new();
    json_of(
        &folder,
        "tournament clobber --agents random --games 1 --plies plies.csv --no-cache",
    );
    let text = folder.read("plies.csv");
    let rows: Vec<Vec<&str>> = text
        .lines()
        .skip(1)
        .map(|row| row.split(',').collect())
        .collect();
    let pieces = |row: &[&str]| row[7].parse::<u32>().unwrap() + row[8].parse::<u32>().unwrap();
    assert!(rows.len() > 5 && rows.iter().all(|row| row[5] == "capture"));
    assert!(
        rows.windows(2)
            .all(|pair| pieces(&pair[1]) + 1 == pieces(&pair[0]))
    );
}

#[test]
fn a_fair_game_is_called_unfair_no_more_often_than_the_error_rate() {
    let requests =
        (0..100).map(|seed| json!({"op": "balance", "agent": "random", "seed": seed, "error": 0.1, "skill_games": 0}));
    let lines = [json!({"op": "load", "text": lottery(1, 2)})]
        .into_iter()
        .chain(requests);
    let replies = Folder::new()
        .run_with_input(
            &["serve"],
            lines.map(|line| format!("{line}\n")).collect::<String>(),
        )
        .json();
    let count = |verdict: &str| {
        replies[1..]
            .iter()
            .filter(|reply| reply["verdict"] == verdict)
            .count()
    };
    assert!(
        count("favours") <= 10 && count("fair") >= 85,
        "{} unfair, {} fair",
        count("favours"),
        count("fair")
    );
}

#[test]
fn a_loaded_die_is_found_out_early_and_within_the_interval() {
    let folder = Folder::new();
    folder.write("games/loaded.lud", lottery(3, 10));
    folder.write("games/even.lud", lottery(5, 10));
    folder.write("games/broken.lud", "(game");
    let ran = folder.run(&[
        "balance",
        "games",
        "--agent",
        "random",
        "--seconds",
        "1000",
        "--format",
        "json",
    ]);
    let [even, loaded] = &ran.json()[..] else {
        panic!("{ran:?}")
    };
    assert!(ran.status == 1 && ran.err.contains("broken.lud"));
    assert_eq!(
        (&even["verdict"], &loaded["verdict"], &loaded["favoured"]),
        (&json!("fair"), &json!("favours"), &json!(2))
    );
    let [low, high] = [0, 1].map(|end| loaded["scores"][1]["interval"][end].as_f64().unwrap());
    assert!(
        low <= 0.7 && 0.7 <= high && loaded["games"].as_u64().unwrap() <= 200,
        "{loaded}"
    );
    assert_eq!(
        [
            &loaded["mean_plies"],
            &loaded["choice"],
            &loaded["coverage"],
            &loaded["draw_rate"]
        ],
        [1.0, 0.0, 0.25, 0.0]
    );
}

#[test]
fn a_sweep_ranks_the_fairest_item_first() {
    let folder = Folder::new();
    let items = r#"(option "Odds" <Odds> args:{<n>} {(item "Long" <1> "")* (item "Even" <5> "") (item "Short" <7> "")})"#;
    folder.write(
        "odds.lud",
        lottery(99, 10).replace("99", "<Odds:n>") + items,
    );
    let ranked = json_of(&folder, "balance odds.lud --sweep --agent random");
    assert_eq!(
        ranked.iter().map(|item| &item["name"]).collect::<Vec<_>>(),
        ["Even", "Short", "Long"]
    );
}

#[test]
fn a_suggestion_evens_the_forces_and_replaces_no_file() {
    // Whoever has more pieces wins, so only one more or one fewer is fair.
    let folder = Folder::new();
    folder.write(
        "count.lud",
        r#"(game "Count" (players 2) (equipment {(board (square 3)) (piece "Disc" Each (move Step (to if:(is Empty (to)))))})
            (rules (start {(place "Disc1" {0 1}) (place "Disc2" {8})}) (play (forEach Piece))
                (end (if (= (count Moves) 4) (byScore {(score P1 (count Pieces P1)) (score P2 (count Pieces P2))})))))"#,
    );
    folder.write("count-balanced.lud", "mine");
    let results = json_of(&folder, "balance count.lud --agent random --suggest");
    assert_eq!(
        (&results[0]["verdict"], &results[1]["verdict"]),
        (&json!("favours"), &json!("fair"))
    );
    assert_eq!(results[1]["changes"].as_array().unwrap().len(), 1);
    assert_eq!(folder.read("count-balanced.lud"), "mine");
    assert_eq!(
        json_of(&folder, "balance count-balanced-2.lud --agent random")[0]["draw_rate"],
        1.0
    );
}

#[test]
fn a_report_keeps_a_name_as_text() {
    let folder = Folder::new();
    folder.write(
        "game.lud",
        crate::common::TRIO.replace("Trio", "A&B<script>"),
    );
    json_of(&folder, "balance game.lud --agent random --out report.html");
    let page = folder.read("report.html");
    assert!(page.contains("A&amp;B&lt;script&gt;") && !page.contains("<script>"));
}
