//! The ludemes that give moves, on a board of 5 by 5 where the moves can be worked out by eye.

use gdc::{Game, Position, Settings, Source};

/// A game with a `Disc` on each of these sites for the first player and the second, and a spare `King` each.
fn game(own: &str, enemy: &str, play: &str) -> Game {
    let place = |piece, sites: &str| -> String {
        sites
            .split_whitespace()
            .map(|site| format!(r#"(place "{piece}" coord:"{site}")"#))
            .collect()
    };
    let text = format!(
        r#"(game "Moves" (players {{(player N) (player S)}})
            (equipment {{(board (square 5)) (piece "Disc" Each) (piece "King" Each)}})
            (rules (start {{{}{}}}) (play {play}) (end (if False (result Mover Win)))))"#,
        place("Disc1", own),
        place("Disc2", enemy)
    );
    Game::compile(&Source::new("test", text), &Settings::new())
        .unwrap_or_else(|errors| panic!("{errors}"))
}

fn names(position: &mut Position) -> Vec<String> {
    position
        .moves()
        .unwrap()
        .into_iter()
        .map(|listed| position.describe(listed))
        .collect()
}

/// The first player's moves, sorted.
fn moves(own: &str, enemy: &str, play: &str) -> String {
    let mut names = names(&mut game(own, enemy, play).start(0).unwrap());
    names.sort();
    names.join(" ")
}

/// The pieces once the first player has made this move.
fn after(own: &str, enemy: &str, play: &str, chosen: &str) -> String {
    let game = game(own, enemy, play);
    let mut position = game.start(0).unwrap();
    let legal = names(&mut position);
    position
        .play(
            legal
                .iter()
                .position(|name| name == chosen)
                .unwrap_or_else(|| panic!("{legal:?}")),
        )
        .unwrap();
    let name = |site: &gdc::Site| {
        let number: u8 = site.id[1..].parse().unwrap();
        format!(
            "{}{}:{}",
            char::from(b'A' + number % 5),
            number / 5 + 1,
            site.pieces[0].0
        )
    };
    let mut pieces: Vec<String> = position.sites().iter().map(name).collect();
    pieces.sort();
    pieces.join(" ")
}

const TO_EMPTY: &str = "(to if:(is Empty (to)))";
const TAKING: &str = "(to if:(is Enemy (who at:(to))) (apply (remove (to))))";
const OVER_ENEMY: &str = "(between if:(is Enemy (who at:(between))) (apply (remove (between))))";

fn each(rule: &str) -> String {
    format!("(forEach Piece {rule})")
}

#[test]
fn steps_follow_absolute_and_relative_directions() {
    assert_eq!(
        moves("A1", "B2", &each(&format!("(move Step {TO_EMPTY})"))),
        "A1-A2 A1-B1"
    );
    assert_eq!(
        moves("C3", "", &each(&format!("(move Step Diagonal {TO_EMPTY})"))),
        "C3-B2 C3-B4 C3-D2 C3-D4"
    );
    assert_eq!(
        moves("C3", "", &each(&format!("(move Step Forwards {TO_EMPTY})"))),
        "C3-B4 C3-C4 C3-D4"
    );
    let taking = each(&format!("(move Step (directions {{FL FR}}) {TAKING})"));
    assert_eq!(moves("C3", "B4 C4 D2", &taking), "C3-B4");
    assert_eq!(after("C3", "B4 C4", &taking, "C3-B4"), "B4:Disc1 C4:Disc2");
}

#[test]
fn slides_stop_at_the_first_piece_and_within_their_range() {
    assert_eq!(
        moves("A1", "A3 D1", &each("(move Slide Orthogonal)")),
        "A1-A2 A1-B1 A1-C1"
    );
    assert_eq!(
        moves(
            "A1",
            "A3 A4 C1",
            &each(&format!("(move Slide Orthogonal {TAKING})"))
        ),
        "A1-A2 A1-A3 A1-B1 A1-C1"
    );
    assert_eq!(
        moves("A1", "", &each("(move Slide N (between (range 2 3)))")),
        "A1-A3 A1-A4"
    );
}

#[test]
fn hops_need_a_hurdle_and_leaps_do_not() {
    let hop = each(&format!("(move Hop {OVER_ENEMY} {TO_EMPTY})"));
    assert_eq!(moves("A1", "B2 A2 A3", &hop), "A1-C3");
    assert_eq!(after("A1", "B2 A2", &hop, "A1-C3"), "A2:Disc2 C3:Disc1");
    let flying = "(between before:4 after:4 if:(is Enemy (who at:(between))))";
    assert_eq!(
        moves(
            "A1",
            "C3",
            &each(&format!("(move Hop Diagonal {flying} {TO_EMPTY})"))
        ),
        "A1-D4 A1-E5"
    );
    let knight = each(&format!(
        "(move Leap {{{{F F R F}} {{F F L F}}}} {TO_EMPTY})"
    ));
    assert_eq!(moves("B1", "A2 B2 C2 D2", &knight), "B1-A3 B1-C3");
}

#[test]
fn pieces_are_added_removed_moved_and_promoted() {
    assert_eq!(
        moves(
            "A1",
            "C1",
            "(move Add (to (intersection (sites Bottom) (sites Empty))))"
        ),
        "B1 D1 E1"
    );
    assert_eq!(
        after(
            "A1",
            "C1 D1",
            "(move Remove (sites Occupied by:Enemy))",
            "D1"
        ),
        "A1:Disc1 C1:Disc2"
    );
    let anywhere =
        "(move (from (sites Occupied by:Mover)) (to (sites Corners) if:(is Empty (to))))";
    assert_eq!(moves("A1", "E5", anywhere), "A1-A5 A1-E1");
    assert_eq!(
        after("A1", "", r#"(move Promote 0 (piece "King") Mover)"#, "A1"),
        "A1:King1"
    );
    assert_eq!(
        after(
            "A1",
            "B1",
            "(move Select (from 0) (then (swap Pieces 0 1)))",
            "A1"
        ),
        "A1:Disc2 B1:Disc1"
    );
}

#[test]
fn captures_look_around_the_last_move() {
    let adding = |effect: String| format!("(move Add (to (sites Empty)) (then {effect}))");
    let closed = "(to if:(is Friend (who at:(to))))";
    let custodial = adding(format!(
        "(custodial (from (last To)) Orthogonal {OVER_ENEMY} {closed})"
    ));
    assert_eq!(
        after("A3", "B3 D3", &custodial, "C3"),
        "A3:Disc1 C3:Disc1 D3:Disc2"
    );
    let enclose = adding(format!(
        "(enclose (from (last To)) Orthogonal {OVER_ENEMY})"
    ));
    assert_eq!(
        after("A2 B2", "A1 B1 D1", &enclose, "C1"),
        "A2:Disc1 B2:Disc1 C1:Disc1 D1:Disc2"
    );
    let intervene = adding(format!("(intervene (from (last To)) Orthogonal {TAKING})"));
    assert_eq!(
        after("A1", "B3 D3 C4", &intervene, "C3"),
        "A1:Disc1 C3:Disc1 C4:Disc2"
    );
    let surround = adding(format!(
        "(surround (from (last To)) Orthogonal {OVER_ENEMY} {closed})"
    ));
    assert_eq!(
        after("A2", "A1 C1", &surround, "B1"),
        "A2:Disc1 B1:Disc1 C1:Disc2"
    );
}

#[test]
fn rules_combine_and_filter() {
    let (step, hop) = (
        each(&format!("(move Step N {TO_EMPTY})")),
        each(&format!("(move Hop {OVER_ENEMY} {TO_EMPTY})")),
    );
    assert_eq!(
        moves("A1", "B1", &format!("(or {step} {hop})")),
        "A1-A2 A1-C1"
    );
    assert_eq!(
        moves("A1", "B1", &format!("(priority {{{hop} {step}}})")),
        "A1-C1"
    );
    assert_eq!(
        moves("A1", "E5", &format!("(priority {{{hop} {step}}})")),
        "A1-A2"
    );
    assert_eq!(
        moves("A1", "B1", &format!("(if (is Mover P2) {hop} {step})")),
        "A1-A2"
    );
    assert_eq!(
        moves(
            "A1 E1",
            "",
            &format!("(do {step} ifAfterwards:(is Occupied 0))")
        ),
        "E1-E2"
    );
    assert_eq!(moves("A5", "", &step), "pass");
    let chain = each(&format!(
        "(move Hop {OVER_ENEMY} {TO_EMPTY} (then (moveAgain)))"
    ));
    assert_eq!(
        moves("A1", "A2 B1 D1", &format!("(max Moves {chain})")),
        "A1-C1"
    );
}

#[test]
fn check_keeps_a_piece_pinned() {
    let text = format!(
        r#"(game "Pin" (players 2)
            (equipment {{
                (board (square 5))
                (piece "King" Each) (piece "Rook" Each (move Slide Orthogonal {TAKING}))
            }})
            (rules
                (start {{(place "King1" coord:"A1") (place "Rook1" coord:"A2") (place "Rook2" coord:"A4")}})
                (play (do (forEach Piece) ifAfterwards:(not (is Threatened (id "King" Mover) at:(where "King" Mover)))))
                (end (if False (result Mover Win)))))"#
    );
    let game = Game::compile(&Source::new("test", text), &Settings::new()).unwrap();
    let mut legal = names(&mut game.start(0).unwrap());
    legal.sort();
    assert_eq!(legal, ["A2-A3", "A2-A4"]);
}
