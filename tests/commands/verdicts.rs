//! Verdicts and tournament results that a weak agent, a swap, a payoff or an old journal could get wrong.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::time::Instant;

use crate::common::{Folder, Ran, TRIO};
use serde_json::{Value, json};

fn fault(name: &str) -> String {
    std::fs::read_to_string(
        Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("tests/faults")
            .join(name),
    )
    .unwrap()
}

/// Runs a command, in whose words `~` stands for a space.
pub fn run(folder: &Folder, command: &str) -> Ran {
    let words: Vec<String> = command
        .split_whitespace()
        .map(|word| word.replace('~', " "))
        .collect();
    folder.run(&words.iter().map(String::as_str).collect::<Vec<_>>())
}

#[track_caller]
pub fn json_of(folder: &Folder, command: &str) -> Vec<Value> {
    let ran = run(folder, &format!("{command} --format json"));
    assert_eq!(ran.status, 0, "{}", ran.err);
    ran.json()
}

#[track_caller]
fn balance_of(text: &str, flags: &str) -> Value {
    let folder = Folder::new();
    folder.write("game.lud", text);
    json_of(&folder, &format!("balance game.lud {flags}")).remove(0)
}

/// The verdict, the favoured seat and whether it is proved.
fn verdict(found: &Value) -> (&str, Option<u64>, bool) {
    (
        found["verdict"].as_str().unwrap(),
        found["favoured"].as_u64(),
        found["proved"].as_bool().unwrap(),
    )
}

const SWAP_HEX: &str = r#"(game "Hex" (players 2) (equipment {(board (hex Diamond 3)) (piece "Stone" Each)
        (regions P1 {(sites Side SW) (sites Side NE)}) (regions P2 {(sites Side SE) (sites Side NW)})})
    (rules (meta (swap)) (play (move Add (to (sites Empty)))) (end (if (is Connected Mover) (result Mover Win)))))"#;

/// One roll of a die decides what P1 is paid, and P2 pays it.
fn wager(faces: u32, paid: &str) -> String {
    format!(
        r#"(game "Wager" (players 2) (equipment {{(board (square 1)) (dice d:{faces} from:1 num:1)}})
            (rules (play (do (roll) next:(move Pass)))
                (end (if True (payoffs {{(payoff P1 (toFloat {paid})) (payoff P2 (toFloat (- 0 {paid})))}})))))"#
    )
}

#[test]
fn small_games_are_proved_by_default() {
    let folder = Folder::new();
    let [nim, trio] =
        ["nim", "tic-tac-toe"].map(|game| json_of(&folder, &format!("balance {game}")).remove(0));
    assert_eq!(
        (verdict(&nim), verdict(&trio)),
        (("favours", Some(2), true), ("fair", None, true))
    );
    assert!(
        nim["summary"]
            .as_str()
            .unwrap()
            .contains("P2 wins by force")
    );
    assert!(
        trio["summary"].as_str().unwrap().contains("a draw") && trio["values"] == json!([0.5, 0.5])
    );
    for game in ["take-away.lud", "rows.lud", "odds.lud"] {
        assert_eq!(
            verdict(&balance_of(&fault(game), "")),
            ("favours", Some(1), true),
            "{game}"
        );
    }
}

#[test]
fn serve_judges_as_the_command_does() {
    let requests = [
        json!({"op": "load", "text": fault("take-away.lud")}),
        json!({"op": "balance"}),
    ];
    let replies = Folder::new()
        .run_with_input(
            &["serve"],
            requests.map(|line| format!("{line}\n")).concat(),
        )
        .json();
    assert_eq!(verdict(&replies[1]), ("favours", Some(1), true));
}

#[test]
fn hex_on_7x7_is_not_fair_although_weak_agents_score_evenly() {
    // A wide margin lets few games show that the scores are even.
    let game = "balance hex --option Board~Size/7x7 --margin 0.4 --skill-games 0";
    let found = json_of(&Folder::new(), &format!("{game} --max-games 30")).remove(0);
    assert!(
        found["verdict"] != "fair" && found["favoured"] != 2 && found["proved"] == false,
        "{found}"
    );
    let ladder = found["ladder"].as_array().unwrap();
    assert!(
        ladder.len() > 3 && ladder[0]["agent"] == "random" && found["trend"].is_string(),
        "{found}"
    );
    let (top, beneath) = (&found["agent"], &ladder[ladder.len() - 2]["agent"]);
    assert!(top.as_str().unwrap().starts_with("auto:iterations="));
    assert!(beneath.as_str().unwrap().starts_with("mcts:iterations="));
    assert_eq!(
        json_of(
            &Folder::new(),
            &format!("{game} --max-games 50 --agent mcts:iterations=16")
        )[0]["verdict"],
        "fair"
    );
}

#[test]
fn a_symmetric_game_that_cannot_be_solved_is_fair_on_any_number_of_threads() {
    // Where both may win, one's gain is not the other's loss, which keeps the solver out.
    let folder = Folder::new();
    let text = run(&folder, "expand rock-paper-scissors").ok();
    folder.write("shared.lud", text.replace("All Draw", "All Win"));
    let command = "balance shared.lud --margin 0.25 --skill-games 0";
    let [one, three] =
        [1, 3].map(|threads| json_of(&folder, &format!("{command} --threads {threads}")));
    assert_eq!(verdict(&one[0]), ("fair", None, false));
    assert_eq!(one, three);
}

#[test]
fn an_edge_that_only_strong_play_finds_is_not_called_fair() {
    // One of 200 cells wins for P1 and one loses; the rest draw. A third player keeps the solver out.
    let needle = r#"(game "Needle" (players 3) (equipment {(board (rectangle 10 20)) (piece "Disc" Each)})
        (rules (play (move Add (to (sites Empty)))) (end (if True (byScore
            {(score P1 (if (= (last To) 77) 2 (if (= (last To) 3) 0 1))) (score P2 1) (score P3 1)})))))"#;
    let found = balance_of(needle, "--skill-games 0");
    assert_eq!(verdict(&found), ("favours", Some(1), false));
    assert!(
        found["ladder"][0]["draw_rate"].as_f64().unwrap() > 0.9 && found["draw_rate"] == 0.0,
        "{found}"
    );
}

#[test]
fn an_agent_that_is_asked_for_is_the_judge() {
    let found = json_of(&Folder::new(), "balance tic-tac-toe --agent random").remove(0);
    assert_eq!(
        (verdict(&found), &found["agent"]),
        (("favours", Some(1), false), &json!("random"))
    );
}

#[test]
fn results_follow_the_seat_through_a_swap() {
    assert_eq!(
        verdict(&balance_of(SWAP_HEX, "")),
        ("favours", Some(2), true)
    );
    assert_eq!(
        balance_of(SWAP_HEX, "--agent alphabeta:depth=10")["scores"][1]["mean"],
        1.0
    );
    let folder = Folder::new();
    folder.write("hex.lud", SWAP_HEX);
    let results = json_of(
        &folder,
        "tournament hex.lud --agents random,alphabeta:depth=10 --games 20 --no-cache",
    );
    for matchup in results[0]["matchups"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|each| each["agents"][1] != "random")
    {
        assert_eq!(matchup["wins"], json!([0, 20]), "{matchup}");
    }
}

#[test]
fn payoffs_are_weighed_by_their_size() {
    let proved = balance_of(&fault("payoff-size.lud"), "");
    assert_eq!(
        (verdict(&proved), &proved["values"]),
        (("favours", Some(1), true), &json!([49.5, -49.5]))
    );
    assert_eq!(
        verdict(&balance_of(&fault("payoff-size.lud"), "--agent random")),
        ("favours", Some(1), false)
    );

    // P1 loses 1 in nine games of ten. Winning 9 in the tenth is fair, and winning 30 is not.
    for flags in ["", "--agent random --margin 0.15"] {
        let verdicts = [9, 30, 2].map(|prize| {
            balance_of(
                &wager(10, &format!("(if (= (count Pips) 1) {prize} -1)")),
                flags,
            )
        });
        assert_eq!(
            verdicts.each_ref().map(|found| found["favoured"].as_u64()),
            [None, Some(1), Some(2)],
            "{flags}"
        );
        assert_eq!(verdicts[0]["verdict"], "fair");
    }
}

#[test]
fn a_rare_large_payoff_is_not_missed_by_stopping_early() {
    // Its mean is 3 for P1, who nevertheless loses 99 games in 100.
    let lottery = wager(100, "(if (= (count Pips) 1) 399 -1)");
    for seed in 0..5 {
        assert_ne!(
            balance_of(&lottery, &format!("--agent random --seed {seed}"))["favoured"],
            2
        );
    }
}

#[test]
fn a_game_without_a_proper_end_is_broken_and_the_reason_is_given() {
    let endless = fault("endless.lud");
    let one_typo = TRIO.replace(
        "(result Mover Win)",
        "{(if (is Mover P1) (result P1 Win))} (result P5 Win)",
    );
    let games = [
        (
            endless
                .replace("square 4", "square 9")
                .replace(" 0)", " {0 9})"),
            "move limit",
        ),
        (endless, "move limit"),
        (fault("piece-no-owner.lud"), "no end rule ever applied"),
        (TRIO.replace("Line 3", "Line 4"), "no end rule ever applied"),
        (fault("result-p3.lud"), "not in the game"),
        (one_typo, "not in the game"),
        (fault("team-loss.lud"), "a team a loss"),
        (TRIO.replace("Win", "Abandon"), "no win, loss or draw"),
    ];
    for (game, reason) in games {
        for flags in ["", "--agent random"] {
            let found = balance_of(&game, flags);
            assert_eq!(verdict(&found), ("broken", None, false), "{game} {flags}");
            assert!(
                found["reason"].as_str().unwrap().contains(reason),
                "{found}"
            );
        }
    }
}

#[test]
fn a_game_that_the_agents_do_not_finish_is_not_broken_for_that() {
    // Perfect play fills the board every time, and there is no rule for that.
    assert_eq!(
        balance_of(TRIO, "--agent alphabeta:depth=9 --margin 0.2")["verdict"],
        "fair"
    );
    let folder = Folder::new();
    assert_eq!(
        verdict(&json_of(&folder, "balance mu-torere --skill-games 0")[0]),
        ("fair", None, true)
    );
    // Random play never crosses the board.
    let halma = json_of(
        &folder,
        "balance halma --agent random --max-games 30 --skill-games 0",
    )
    .remove(0);
    assert!(
        halma["verdict"] != "broken" && halma["completion"].as_f64().unwrap() < 0.1,
        "{halma}"
    );
}

#[test]
fn a_suggestion_for_a_forced_win_is_a_draw_under_perfect_play() {
    let folder = Folder::new();
    folder.write("rows.lud", fault("rows.lud"));
    let found = json_of(&folder, "balance rows.lud --suggest fair.lud");
    assert_eq!(
        (verdict(&found[0]), verdict(&found[1])),
        (("favours", Some(1), true), ("fair", None, true))
    );
    let results = json_of(
        &folder,
        "tournament fair.lud --agents alphabeta:depth=16 --games 2 --no-cache",
    );
    assert_eq!(results[0]["matchups"][0]["draws"], 2);
}

#[test]
fn a_sweep_proves_each_item_and_goes_on_past_one_that_fails() {
    let folder = Folder::new();
    let option = r#"(option "Heap" <Heap> args:{<n> <most>} {(item "Twenty" <20> <3> "")* (item "Misspelt" <twenty> <3> "")
        (item "Faulty" <20> <(/ 3 (- (count at:0) 20))> "") (item "Odd" <21> <3> "")})"#;
    let game = fault("take-away.lud")
        .replace("Count 21", "Count <Heap:n>")
        .replace("min 3", "min <Heap:most>");
    folder.write("heap.lud", game + option);
    let ran = run(&folder, "balance heap.lud --sweep --format json");
    let found = ran.json();
    assert_eq!(
        found.iter().map(verdict).collect::<Vec<_>>(),
        [("favours", Some(2), true), ("favours", Some(1), true)]
    );
    assert!(
        ran.status == 1
            && ran.err.contains("skipped Misspelt")
            && ran.err.contains("skipped Faulty"),
        "{ran:?}"
    );
}

#[test]
fn a_fault_is_located_and_stops_no_other_game() {
    let folder = Folder::new();
    folder.write("games/a.lud", fault("pile.lud"));
    folder.write("games/b.lud", TRIO);
    let ran = run(&folder, "balance games --seconds 1000 --format json");
    assert!(
        ran.status == 1 && ran.err.contains("a.lud:8:") && ran.json()[0]["verdict"] == "fair",
        "{ran:?}"
    );

    let requests = ["a", "b"].map(|name| {
        format!(
            "{}\n{{\"op\":\"balance\"}}\n",
            json!({"op": "load", "path": format!("games/{name}.lud")})
        )
    });
    let replies = folder.run_with_input(&["serve"], requests.concat()).json();
    assert!(
        replies[1]["error"].as_str().unwrap().contains("a.lud:8:")
            && replies[3]["verdict"] == "fair"
    );

    // Only a first move in the corner divides by zero.
    folder.write(
        "corner.lud",
        TRIO.replace("(is Line 3)", "(< 0 (/ 9 (last To)))"),
    );
    let ran = run(
        &folder,
        "tournament corner.lud --agents random --games 300 --no-cache --format json",
    );
    let matchup = &ran.json()[0]["matchups"][0];
    let [games, faults] = ["games", "faults"].map(|field| matchup[field].as_u64().unwrap());
    assert!(
        ran.status == 1 && ran.err.contains("corner.lud:") && games + faults == 300,
        "{ran:?}"
    );
    assert!((15..60).contains(&faults), "{faults}");
}

#[test]
fn a_time_limit_holds_inside_a_search_and_inside_a_ply() {
    let (folder, began) = (Folder::new(), Instant::now());
    folder.write("slow.lud", fault("slow-ply.lud"));
    for game in ["connect-four --agent alphabeta:depth=40", "slow.lud", "go"] {
        assert_eq!(
            json_of(&folder, &format!("balance {game} --seconds 0.5"))[0]["verdict"],
            "undecided",
            "{game}"
        );
    }
    // Each would otherwise take hours.
    assert!(began.elapsed().as_secs() < 30);
}

#[test]
fn a_game_whose_pieces_are_nobodys_is_followed_by_another_figure() {
    let folder = Folder::new();
    let awale = run(
        &folder,
        "tournament awale --agents random --games 20 --out page.html --no-cache",
    )
    .ok();
    assert!(
        awale.contains("final score") && !awale.contains(" 0.0 : 0.0"),
        "{awale}"
    );
    let matchup = json_of(
        &folder,
        "tournament awale --agents random --games 20 --no-cache",
    )[0]["matchups"][0]
        .take();
    // It takes more than half of the 48 seeds to win.
    assert!(
        matchup["outcomes"][0]["mean_pieces_left"][0]
            .as_f64()
            .unwrap()
            > 24.0,
        "{matchup}"
    );
    let page = folder.read("page.html");
    let line = page
        .split("<polyline")
        .find(|line| line.contains("stroke=\"#0072B2\""))
        .and_then(|line| line.split("points=\"").nth(1))
        .unwrap()
        .split('"')
        .next()
        .unwrap();
    let heights: Vec<f64> = line
        .split_whitespace()
        .map(|point| point.split_once(',').unwrap().1.parse().unwrap())
        .collect();
    assert!(heights[0] - heights[heights.len() - 1] > 200.0, "{line}");

    let unscored = run(&folder, "expand awale")
        .ok()
        .replace("set Score Mover", "set Value Mover");
    folder.write("unscored.lud", unscored);
    for (game, counted) in [
        ("unscored.lud", "pieces on own side"),
        ("nim", "pieces on the board"),
    ] {
        let results = json_of(
            &folder,
            &format!("tournament {game} --agents random --games 2 --no-cache"),
        );
        assert_eq!(results[0]["matchups"][0]["counted"], counted);
    }
}

#[test]
#[cfg(unix)]
fn plies_come_out_while_the_tournament_goes_on() {
    let command =
        "tournament tic-tac-toe --agents random --games 100000000 --no-cache --plies /dev/stdout";
    let folder = Folder::new();
    let mut child = folder
        .command(&command.split(' ').collect::<Vec<_>>())
        .spawn()
        .unwrap();
    let row = BufReader::new(child.stdout.take().unwrap())
        .lines()
        .nth(5000)
        .unwrap()
        .unwrap();
    child.kill().ok();
    child.wait().unwrap();
    assert!(row.starts_with("Tic-Tac-Toe,random random,"), "{row}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_journal_is_not_used_once_a_subgame_has_changed() {
    let folder = Folder::new();
    folder.write("series.lud", fault("match/series.lud"));
    folder.write("Leg.lud", fault("match/Leg.lud"));
    let command = "tournament series.lud --agents random --games 300 --format json";
    // A run that cannot deliver its page leaves its games behind, as a killed one does.
    let interrupted = format!("{command} --cache cache --out /dev/full");
    let first = run(&folder, &interrupted);
    let again = run(&folder, &interrupted);
    assert!(
        again.err.contains("Resuming after 300 finished games") && again.out == first.out,
        "{again:?}"
    );

    folder.write("Leg.lud", fault("match/Leg.lud").replace("Win", "Loss"));
    let changed = run(&folder, &format!("{command} --cache cache"));
    assert!(!changed.err.contains("Resuming") && changed.out != first.out);
    assert_eq!(
        changed.out,
        run(&folder, &format!("{command} --no-cache")).out
    );
}

#[test]
fn a_journal_of_version_1_resumes_only_where_its_records_are_right() {
    let folder = Folder::new();
    for file in std::fs::read_dir(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/stored/journal-1"
    ))
    .unwrap()
    {
        let file = file.unwrap();
        folder.write(
            &format!("cache/tournaments/{}", file.file_name().display()),
            std::fs::read(file.path()).unwrap(),
        );
    }
    for name in [
        "match/series.lud",
        "match/Leg.lud",
        "payoff-size.lud",
        "hidden-leak.lud",
    ] {
        folder.write(name, fault(name));
    }
    // A seed now draws other moves in a rollout, so only the journal can say how its searches came out.
    let tournament =
        "tournament tic-tac-toe --agents random,mcts:iterations=5 --games 4 --format json";
    let [resumed, afresh] =
        ["--cache cache", "--no-cache"].map(|cache| run(&folder, &format!("{tournament} {cache}")));
    assert_eq!(resumed.err, "Resuming after 10 finished games.\n");
    let [resumed, afresh] = [resumed, afresh].map(|ran| ran.json()[0]["matchups"].clone());
    assert_eq!([&resumed[0], &resumed[3]], [&afresh[0], &afresh[3]]);
    let stored = include_str!("../stored/journal-1/6fa33eb91bd7fd1a.jsonl")
        .lines()
        .filter(|line| !line.is_empty());
    let stored: Vec<Value> = stored
        .skip(4)
        .take(4)
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let plies: usize = stored
        .iter()
        .map(|line| line["record"]["plies"].as_array().unwrap().len())
        .sum();
    let wins = [0, 1].map(|seat| {
        stored
            .iter()
            .filter(|line| line["record"]["winners"] == json!([seat]))
            .count()
    });
    assert_eq!(
        (&resumed[1]["mean_plies"], &resumed[1]["wins"]),
        (&json!(plies as f64 / 4.0), &json!(wins))
    );

    let runs = [
        "hex --option Board~Size/5x5 --option Swap/On --agents random --games 2",
        "match/series.lud --agents random --games 2",
        "awale --agents random --games 1",
        "payoff-size.lud --agents random --games 2",
        "hidden-leak.lud --agents random --games 2",
    ];
    for arguments in runs {
        let [resumed, afresh] = ["--cache cache", "--no-cache"]
            .map(|cache| run(&folder, &format!("tournament {arguments} {cache}")));
        assert_eq!(
            (resumed.err.as_str(), resumed.out),
            ("", afresh.ok()),
            "{arguments}"
        );
    }
    // So each run did find its journal.
    assert_eq!(
        std::fs::read_dir(folder.path("cache/tournaments"))
            .unwrap()
            .count(),
        0
    );
}
