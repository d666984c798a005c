//! Forms that Ludii accepts beyond its grammar, and those that it has gained since 1.3.12.
//!
//! The pyramids have the rows 0 1 2, 5 6 8 and 11 12 13 on the ground, 3 4 and 9 10 above those, and 7 on top.

use std::path::Path;

use gdc::{Game, Position, Settings, Source};

fn fault(name: &str) -> Source {
    Source::read(
        Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("tests/faults")
            .join(name),
    )
    .unwrap()
}

fn start(source: &Source) -> Position {
    Game::compile(source, &Settings::new())
        .unwrap()
        .start(0)
        .unwrap()
}

/// Moves by the sites that they go to.
fn after(source: &Source, sites: &[usize]) -> Position {
    let mut position = start(source);
    for &site in sites {
        let index = (position.moves().unwrap().iter()).position(|it| it.to() == Some(site));
        position.play(index.expect("the move is legal")).unwrap();
    }
    position
}

/// After which of the moves the game is first over.
fn length(source: &Source, sites: &[usize]) -> Option<usize> {
    (1..=sites.len()).find(|&count| after(source, &sites[..count]).is_over())
}

fn ends(source: &Source) -> Vec<[usize; 2]> {
    let moves = start(source).moves().unwrap().into_iter();
    let mut ends: Vec<_> = moves
        .map(|it| [it.from().unwrap(), it.to().unwrap()])
        .collect();
    ends.sort_unstable();
    ends
}

/// A number on a pyramid with these balls of each player.
fn number(balls: [&str; 2], number: &str) -> i32 {
    let [first, second] = balls;
    let text = format!(
        r#"(game "Pile" (players 2) (equipment {{(board (square 3 pyramidal:True) use:Vertex) (piece "Ball" Each)}})
        (rules (start {{(place "Ball1" (sites {{{first}}})) (place "Ball2" (sites {{{second}}})) (set Score P1 {number})}})
            (play (move Pass)) (end (if False (result P1 Win)))))"#
    );
    start(&Source::new("pile", text)).score(1)
}

fn holds(balls: [&str; 2], condition: &str) -> bool {
    number(balls, &format!("(if {condition} 1 0)")) == 1
}

#[test]
fn alternatives_in_an_item_that_is_not_chosen_do_no_harm() {
    let source = fault("unused-alternatives.lud");
    assert_eq!(ends(&source).len(), 9);
    let error = Game::compile(&source, &Settings::new().option("Shape/Open")).unwrap_err();
    assert!(error.to_string().contains("2 alternatives"), "{error}");
}

#[test]
fn brackets_round_a_missing_argument_vanish() {
    assert_eq!(after(&fault("empty-brackets.lud"), &[0]).score(1), 1);
}

#[test]
fn a_constant_may_begin_with_a_small_letter() {
    let source = fault("lower-piece.lud");
    assert_eq!(ends(&source), [[0, 1], [0, 3], [0, 4]]);
    let warnings = Game::compile(&source, &Settings::new()).unwrap().warnings();
    assert!(
        warnings
            .to_string()
            .contains("`piece` is read as the constant `Piece`")
    );
}

#[test]
fn the_second_player_can_lay_a_domino() {
    let mut position = start(&fault("domino-second.lud"));
    position.play(0).unwrap();
    assert!(position.moves().unwrap().iter().all(|it| !it.is_pass()));
    position.play(0).unwrap();
    assert_eq!(position.ranking(), Some(vec![2.0, 1.0]));
}

#[test]
fn the_biggest_group_and_line_are_counted() {
    // P1's 0, 1 and 3 are a group but no line, and 2 makes a line.
    let sites = [0, 8, 1, 6, 3, 5, 2];
    assert_eq!(length(&fault("new-biggest-group.lud"), &sites), Some(5));
    assert_eq!(length(&fault("new-biggest-line.lud"), &sites), Some(7));
}

#[test]
fn a_line_may_have_to_run_one_way_or_be_varied() {
    let source = fault("new-line-labels.lud");
    let rows = [[0, 1, 2], [2, 1, 0], [0, 2, 1]];
    let lengths = rows.map(|[a, b, c]| length(&source, &[a, 11, b, 13, c]));
    // A row runs one way from either end, but not from its middle.
    assert_eq!(lengths, [Some(5), Some(5), None]);

    let varied = "(is Line 3 through:1 whats:{1 2} throughHowMuch:2)";
    assert!(holds(["0 1", "2"], varied) && !holds(["0 1 2", "8"], varied));
}

#[test]
fn balls_on_top_hide_lines_and_groups() {
    let middle_row = "5 6 8";
    let line = "(is Line 3 through:6 isVisible:True)";
    assert!(holds([middle_row, "0"], line) && !holds([middle_row, "7"], line));
    let group = "(count Sites in:(sites Group at:8 isVisible:True))";
    let biggest = "(count SizeBiggestGroup if:(= 1 (who at:(to))) isVisible:True)";
    // 3 and 9 both rest on 5 and 6, and so cut the link between those.
    for (others, expected) in [("3", 3), ("3 9", 2), ("7", 1)] {
        let sizes = [group, biggest].map(|size| number([middle_row, others], size));
        assert_eq!(sizes, [expected; 2], "under {others}");
    }
}

#[test]
fn supports_are_found_from_above_and_below() {
    // The ball on 3 rests on 0, 1, 5 and 6, and that on 7 on four more.
    assert_eq!(length(&fault("new-support.lud"), &[0, 3, 7]), None);
    assert_eq!(number(["3", "7"], "(count Sites in:(sites Support))"), 8);
    assert_eq!(number(["3", "7"], "(count Sites in:(sites Support 1))"), 4);
    assert_eq!(
        number(["0 1 5 8", "6"], "(count SitesPlatformBelow 3 P1)"),
        3
    );
}

#[test]
fn a_pin_stops_a_move_from_version_1_3_13() {
    let source = fault("pin-move.lud");
    let of_version = |version: &str| {
        let metadata = format!("(metadata (info {{(version \"{version}\")}}))");
        ends(&Source::new("pin", source.text().to_owned() + &metadata))
    };
    assert_eq!(ends(&source), [[2, 8], [3, 8]]);
    assert_eq!(of_version("1.3.13"), [[2, 8], [3, 8]]);
    assert_eq!(of_version("1.3.12"), [[1, 8], [2, 8], [3, 8]]);
}

#[test]
fn a_ball_is_not_stacked_on_one_that_would_fall_into_its_place() {
    let source = fault("new-no-stack-on.lud");
    assert_eq!(ends(&source).len(), 14);
    let moving = r#"(start (place "Ball1" 0)) (play (move (from 0) (to (sites {3 4 7 13}))))"#;
    let text = (source.text()).replace("(play (move Add (to (sites Empty))))", moving);
    assert_eq!(ends(&Source::new("moving", text)), [[0, 4], [0, 13]]);
}

#[test]
fn nothing_is_promoted_to_piece_0() {
    let text = r#"(game "Promotion" (players 2) (equipment {(board (square 2)) (piece "Disc" Each)})
        (rules (start (place "Disc1" 0))
            (play (forEach Site (sites Board) (move Promote (site) (piece (* 2 (what at:(site)))))))
            (end (if False (result P1 Win)))))"#;
    assert_eq!(ends(&Source::new("promotion", text)), [[0, 0]]);
}

#[test]
fn a_piece_that_is_sent_along_stacked_edges_keeps_its_value() {
    let text = r#"(game "Sent" (players 2) (equipment {(board (square 2) use:Edge) (piece "Disc" Each)})
        (rules (start (place Stack "Disc1" 0 value:7))
            (play (move (from 0) (to 1) (then (set Score P1 (value Piece at:1)))))
            (end (if False (result P1 Win)))))"#;
    assert_eq!(after(&Source::new("sent", text), &[1]).score(1), 7);
}

/// As in Ludii, a piece that goes when the turn ends counts as it is marked, by the bottom of its stack, and again as
/// it is lifted, by its own level. So the stack counts 3 * 2 + 2, and the lone piece 5 + 5.
#[test]
fn a_stack_that_is_taken_at_the_end_of_a_turn_is_valued_level_by_level() {
    let text = r#"(game "Worth" (players 2) (equipment {(board (square 2)) (piece "Disc" Each)})
        (rules (start {(place Stack "Disc2" 1 value:2) (place Stack "Disc2" 1 count:2 value:0) (place Stack "Disc2" 2 value:5)})
            (play (max Captures withValue:True
                (forEach Site (sites {1 2}) (move Remove (site) at:EndOfTurn count:(size Stack at:(site))))))
            (end (if (no Moves Next) (result Mover Win)))))"#;
    assert_eq!(ends(&Source::new("worth.lud", text)), [[2, 2]]);
}
