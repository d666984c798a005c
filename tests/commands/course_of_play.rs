//! How games start and end: meta rules, phases, teams, simultaneous moves and matches.

use crate::common::{Folder, TRIO};
use gdc::{Game, Position, Settings, Source};

/// A game on one row of six sites, labelled `A1` to `F1`.
fn on_a_row(players: &str, rules: &str) -> Game {
    let text = format!(
        r#"(game "Row" {players} (equipment {{(board (rectangle 1 6)) (piece "Disc" Each)}}) (rules {rules}))"#
    );
    Game::compile(&Source::new("test", text), &Settings::new())
        .unwrap_or_else(|errors| panic!("{errors}"))
}

const TWO: &str = "(players 2)";
const ADD: &str = "(play (move Add (to (sites Empty))))";
const NEVER: &str = "(end (if False (result Mover Win)))";

fn names(position: &mut Position) -> Vec<String> {
    position
        .moves()
        .unwrap()
        .into_iter()
        .map(|listed| position.describe(listed))
        .collect()
}

fn play(position: &mut Position, moves: &str) {
    for chosen in moves.split_whitespace() {
        let legal = names(position);
        let index = legal
            .iter()
            .position(|name| name == chosen)
            .unwrap_or_else(|| panic!("{chosen} in {legal:?}"));
        position.play(index).unwrap();
    }
}

fn reach(game: &Game, moves: &str) -> Position {
    let mut position = game.start(0).unwrap();
    play(&mut position, moves);
    position
}

fn pieces(position: &Position) -> String {
    let each = position.sites().into_iter().flat_map(|site| {
        site.pieces
            .into_iter()
            .map(move |(piece, count)| format!("{}:{count}x{piece}", site.id))
    });
    each.collect::<Vec<_>>().join(" ")
}

#[test]
fn start_rules_place_pieces_piles_and_stacks() {
    let start = |rule: &str| {
        pieces(&reach(
            &on_a_row(TWO, &format!("(start {rule}) {ADD} {NEVER}")),
            "",
        ))
    };
    assert_eq!(
        start(r#"{(place "Disc1" {0 2}) (place "Disc2" coord:"F1")}"#),
        "C0:1xDisc1 C2:1xDisc1 C5:1xDisc2"
    );
    assert_eq!(start(r#"(place "Disc2" 1 count:3)"#), "C1:3xDisc2");
    assert_eq!(
        start(r#"(place Stack items:{"Disc2" "Disc1" "Disc1"} 4)"#),
        "C4:1xDisc2 C4:2xDisc1"
    );
    assert_eq!(
        start(r#"(forEach Site (sites Board) if:(is Odd (site)) (place "Disc1" (site)))"#),
        "C1:1xDisc1 C3:1xDisc1 C5:1xDisc1"
    );
}

#[test]
fn random_placement_follows_the_seed() {
    let game = on_a_row(
        TWO,
        &format!(r#"(start (place Random {{"Disc1"}} count:2)) {ADD} {NEVER}"#),
    );
    let starts: std::collections::BTreeSet<_> = (0..300)
        .map(|seed| pieces(&game.start(seed).unwrap()))
        .collect();
    assert_eq!(
        starts.len(),
        15,
        "two of six sites can be chosen in 15 ways"
    );
    assert_eq!(
        pieces(&game.start(9).unwrap()),
        pieces(&game.start(9).unwrap())
    );
}

#[test]
fn results_rank_the_players() {
    let ranking = |players: &str, end: &str, moves: &str| {
        reach(&on_a_row(players, &format!("{ADD} (end {end})")), moves).ranking()
    };
    assert_eq!(
        ranking(TWO, "(if (is Line 2) (result Mover Win))", "A1 F1"),
        None
    );
    assert_eq!(
        ranking(TWO, "(if (is Line 2) (result Mover Win))", "A1 F1 B1"),
        Some(vec![1.0, 2.0])
    );
    assert_eq!(
        ranking(TWO, "(if (is Line 2) (result Mover Loss))", "A1 F1 B1"),
        Some(vec![2.0, 1.0])
    );
    assert_eq!(
        ranking(
            TWO,
            "(if (is Full) (result Mover Draw))",
            "A1 B1 C1 D1 E1 F1"
        ),
        Some(vec![1.5, 1.5])
    );
    let by_score =
        "(if (= 3 (count Pieces All)) (byScore {(score P1 4) (score P2 9) (score P3 4)}))";
    assert_eq!(
        ranking("(players 3)", by_score, "A1 B1 C1"),
        Some(vec![2.5, 1.0, 2.5])
    );
}

#[test]
fn the_others_play_on_when_one_of_three_is_out() {
    let game = on_a_row(
        "(players 3)",
        &format!("{ADD} (end (if (is In (last To) {{0 5}}) (result Mover Loss)))"),
    );
    let mut position = reach(&game, "A1 B1 C1");
    assert_eq!(position.mover(), 2);
    play(&mut position, "F1");
    assert_eq!(position.ranking(), Some(vec![3.0, 2.0, 1.0]));
}

#[test]
fn a_team_wins_together() {
    let teams = "(start {(set Team 1 {P1 P3}) (set Team 2 {P2 P4})})";
    let game = on_a_row(
        "(players 4)",
        &format!("{teams} {ADD} (end (if (is Occupied 0) (result TeamMover Win)))"),
    );
    let ranking = reach(&game, "F1 A1").ranking().unwrap();
    assert!(
        ranking[1] == ranking[3] && ranking[0] == ranking[2] && ranking[1] < ranking[0],
        "{ranking:?}"
    );
}

#[test]
fn passing_by_everyone_is_a_draw_unless_a_meta_rule_says_otherwise() {
    let stuck = format!("(play (move Remove (sites Occupied by:Mover))) {NEVER}");
    let start = r#"(start (place "Disc1" 0))"#;
    assert_eq!(
        reach(&on_a_row(TWO, &format!("{start} {stuck}")), "A1 pass pass").ranking(),
        Some(vec![1.5, 1.5])
    );
    let endless = on_a_row(TWO, &format!("(meta (passEnd NoEnd)) {start} {stuck}"));
    assert!(!reach(&endless, "A1 pass pass pass").is_over());
}

#[test]
fn the_second_player_may_swap_once() {
    let game = on_a_row(TWO, &format!("(meta (swap)) {ADD} {NEVER}"));
    let may_swap = |moves| names(&mut reach(&game, moves)).contains(&"swap".to_owned());
    assert_eq!(
        ["", "A1", "A1 B1", "A1 B1 C1"].map(may_swap),
        [false, true, false, false]
    );
}

#[test]
fn a_position_may_not_be_repeated() {
    let rules = format!(
        r#"(start {{(place "Disc1" 1) (place "Disc2" 5)}})
        (play (forEach Piece (move Step (to if:(is Empty (to)))))) {NEVER}"#
    );
    let moves = "B1-C1 F1-E1 C1-B1 E1-D1";
    assert_eq!(names(&mut reach(&on_a_row(TWO, &rules), moves)).len(), 2);
    let strict = on_a_row(TWO, &format!("(meta (no Repeat)) {rules}"));
    // Going back to F1 would restore the start.
    assert_eq!(names(&mut reach(&strict, "B1-C1 F1-E1 C1-B1")), ["E1-D1"]);
}

#[test]
fn each_player_changes_phase_alone() {
    let game = on_a_row(
        TWO,
        &format!(
            r#"phases:{{
                (phase "Placing" {ADD} (nextPhase Mover (is In (last To) {{0}}) "Taking"))
                (phase "Taking" (play (move Remove (sites Occupied by:Enemy))))
            }} {NEVER}"#
        ),
    );
    assert_eq!(names(&mut reach(&game, "A1")).len(), 5);
    assert_eq!(names(&mut reach(&game, "A1 C1")), ["C1"]);
}

#[test]
fn simultaneous_moves_take_effect_together() {
    let game = on_a_row(
        "(players 2) (mode Simultaneous)",
        r#"(start {(place "Disc1" 0) (place "Disc2" 5)})
        (play (or (move (from 0) (to (sites {1 2})) P1) (move (from 5) (to 4) P2)))
        (end (if (is Occupied 2) (result P2 Win)))"#,
    );
    let mut position = reach(&game, "");
    let start = pieces(&position);
    assert_eq!(
        (position.mover(), names(&mut position)),
        (1, vec!["A1-B1".to_owned(), "A1-C1".to_owned()])
    );
    play(&mut position, "A1-C1");
    assert_eq!(
        (
            position.mover(),
            names(&mut position).len(),
            &pieces(&position)
        ),
        (2, 1, &start)
    );
    play(&mut position, "F1-E1");
    assert_eq!(pieces(&position), "C2:1xDisc1 C4:1xDisc2");
    assert_eq!(position.ranking(), Some(vec![2.0, 1.0]));
    assert!(position.undo());
    assert_eq!((position.mover(), pieces(&position)), (2, start));
}

#[test]
fn a_match_goes_on_until_its_own_end_rule_holds() {
    let folder = Folder::new();
    folder.write("Trio.lud", TRIO);
    folder.write(
        "match.lud",
        r#"(match "First to four" (games {(subgame "Trio" next:0 result:2)})
            (end {(if (>= (matchScore P1) 4) (result P1 Win)) (if (>= (matchScore P2) 4) (result P2 Win))}))"#,
    );
    let game = Game::compile(
        &Source::read(folder.path("match.lud")).unwrap(),
        &Settings::new(),
    )
    .unwrap();
    let (first_wins, second_wins) = ("A1 A2 B1 B2 C1", "A1 A2 B1 B2 C3 C2");
    let mut position = reach(&game, &format!("{second_wins} {first_wins}"));
    assert_eq!(
        (
            position.score(1),
            position.score(2),
            position.move_count().unwrap()
        ),
        (2, 2, 9)
    );
    play(&mut position, second_wins);
    assert_eq!(position.ranking(), Some(vec![2.0, 1.0]));

    // The terminal shows the end of each game once, and not again after an undo.
    let typed = format!("{second_wins} A1 undo").replace(' ', "\n");
    let shown = (folder.run_with_input(&["play", "match.lud", "--agents", "human"], typed)).ok();
    let (first, second) = shown.split_once("P2 (human) wins\n").unwrap();
    let last_board = first.trim_end().rsplit("\n\n").next().unwrap();
    assert_eq!(last_board.matches(['X', 'O']).count(), 6, "{shown}");
    assert!(!second.contains("wins"), "{shown}");
}

#[test]
fn check_says_what_keeps_a_rule_from_running_set_wise() {
    let folder = Folder::new();
    let stepping = |condition: &str| {
        let rule = format!("(forEach Piece (move Step (to if:{condition})))");
        folder.write(
            "game.lud",
            TRIO.replace("(move Add (to (sites Empty)))", &rule),
        );
        folder.run(&["check", "game.lud", "--explain-speed"]).ok()
    };
    let (plain, random) = (
        stepping("(is Empty (to))"),
        stepping("(= 1 (value Random (range 0 1)))"),
    );
    let set_wise = "game.lud:8:15: (forEach Piece ...) fast: the ways that it can go are found for all sites at once\n";
    assert!(
        plain.contains(set_wise) && !plain.contains("slow:"),
        "{plain}"
    );
    let obstacle = "game.lud:8:15: (forEach Piece ...) slow: its moves are all listed, since listing them draws on chance";
    assert!(
        random.contains(obstacle) && !random.contains(set_wise),
        "{random}"
    );
}
