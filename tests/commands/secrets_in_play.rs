//! What `gdc play` shows a person: all that their player may see, and nothing else.
//!
//! Most tests play two games that differ only in a secret, and require all that is shown to be the same.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;

use crate::common::Folder;
use serde_json::{Value, json};

/// A game of two on a row of cells, which ends after so many moves.
fn game(cells: usize, equipment: &str, start: &str, play: &str, moves: usize) -> String {
    let start = if start.is_empty() {
        String::new()
    } else {
        format!("(start {{{start}}})")
    };
    format!(
        "(game \"Test\" (players 2) (equipment {{(board (rectangle 1 {cells})) {equipment}}})
           (rules {start} (play {play}) (end (if (= {moves} (count Moves)) (result P1 Win)))))"
    )
}

const DISCS: &str = r#"(piece "Disc" Each)"#;
const GHOSTS: &str = r#"(piece "Good" Each) (piece "Evil" Each) (hand Each size:2)"#;
const WAIT: &str = "(move Select (from 0))";

fn terminal(game: &str, agents: &str, typed: &str) -> String {
    let folder = Folder::new();
    folder.write("game.lud", game);
    folder
        .run_with_input(
            &["play", "game.lud", "--agents", agents, "--seed", "1"],
            typed,
        )
        .ok()
}

fn squeezed(text: &str) -> String {
    text.replace(' ', "")
}

/// `gdc play --web`, asked as its page asks.
struct Page {
    server: Child,
    host: String,
    view: Value,
    _folder: Folder,
}

impl Page {
    fn open(game: &str, agents: &str) -> Page {
        let folder = Folder::new();
        folder.write("game.lud", game);
        let arguments = [
            "play", "game.lud", "--web", "--agents", agents, "--seed", "1",
        ];
        let mut server = folder.command(&arguments).spawn().unwrap();
        let mut announcement = String::new();
        BufReader::new(server.stdout.take().unwrap())
            .read_line(&mut announcement)
            .unwrap();
        let host = announcement.split('/').nth(2).unwrap().to_owned();
        let mut page = Page {
            server,
            host,
            view: Value::Null,
            _folder: folder,
        };
        let vacant = page.send(Value::Null)["vacant"].clone();
        if vacant != json!([]) {
            page.send(json!({ "op": "sit", "seats": vacant }));
        }
        page
    }

    fn post(&self, path: &str, body: Value) -> Value {
        let (body, host) = (body.to_string(), &self.host);
        let mut stream = TcpStream::connect(host).unwrap();
        let headers = format!(
            "Host: {host}\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: {}",
            body.len()
        );
        write!(stream, "POST {path} HTTP/1.1\r\n{headers}\r\n\r\n{body}").unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        serde_json::from_str(answer.split_once("\r\n\r\n").unwrap().1).unwrap()
    }

    /// Gives the game as the page is then to show it, once any agent has done thinking.
    fn send(&mut self, command: Value) -> Value {
        let call = json!({ "tab": "only", "stamp": self.view["stamp"], "command": command });
        self.view = self.post("/table", call);
        if self.view["game"]["thinking"] == true {
            self.post("/news", json!({ "seen": self.view["revision"] }));
            return self.send(Value::Null);
        }
        self.view["game"].clone()
    }

    fn order(&mut self, op: &str) -> Value {
        self.send(json!({ "op": op }))
    }

    fn play(&mut self, text: &str) -> Value {
        let choices = self.view["game"]["choices"].as_array().unwrap();
        let choice = choices
            .iter()
            .find(|choice| choice["text"] == text)
            .unwrap_or_else(|| panic!("{choices:?}"));
        self.send(json!({ "op": "play", "index": choice["index"] }))
    }

    /// Every view up to the end of the game, in which the person always makes the first move.
    fn play_out(&mut self) -> Vec<Value> {
        let mut views = vec![self.view["game"].clone()];
        while self.view["game"]["over"] == false {
            assert_eq!(self.view["problem"], Value::Null);
            let is_agents = self.view["game"]["agentToMove"] == true;
            views.push(self.send(if is_agents {
                json!({ "op": "agent" })
            } else {
                json!({ "op": "play", "index": 0 })
            }));
        }
        views
    }
}

impl Drop for Page {
    fn drop(&mut self) {
        self.server.kill().unwrap();
        self.server.wait().unwrap();
    }
}

fn log(view: &Value) -> Vec<String> {
    let line = |entry: &Value| format!("P{} {}", entry["player"], entry["text"].as_str().unwrap());
    view["log"].as_array().unwrap().iter().map(line).collect()
}

/// All that a person is shown of a whole game, in the terminal and in the browser.
fn shown(game: &str, agents: &str) -> (String, Vec<Value>) {
    (
        terminal(game, agents, &"a1\n".repeat(4)),
        Page::open(game, agents).play_out(),
    )
}

#[test]
fn the_terminal_shows_each_stack_from_the_bottom_up() {
    let shown = terminal(include_str!("../faults/stack-display.lud"), "human", "");
    assert!(squeezed(&shown).contains("[O/X][X*2][.]"), "{shown}");

    let tall = r#"(place Stack items:{"Disc1" "Disc2" "Disc2" "Disc1" "Disc2"} 1)"#;
    let shown = terminal(&game(2, DISCS, tall, WAIT, 1), "human", "");
    assert!(
        shown.contains("[../O]") && shown.contains("B1=X/O*2/X/O\n"),
        "{shown}"
    );
}

#[test]
fn the_terminal_shows_states_values_rotations_and_large_pieces() {
    let start = r#"(place "Disc0" 0 state:1) (place "Disc0" 1 state:2) (place "Disc0" 2 value:7 rotation:1)"#;
    let mark = "(move Select (from 3) (then (set State at:3 4)))";
    let shown = terminal(
        &game(4, r#"(piece "Disc" Neutral)"#, start, mark, 1),
        "human",
        "d1\n",
    );
    assert!(
        squeezed(&shown).contains("[#s1][#s2][#v7r1][s4]"),
        "{shown}"
    );

    let flipping = r#"(piece "Disc" Neutral (flips 1 2))"#;
    let shown = terminal(&game(3, flipping, start, WAIT, 1), "human", "");
    assert!(squeezed(&shown).contains("[X][O]"), "{shown}");

    let shown = terminal(
        &game(
            4,
            r#"(tile "Bar" P1 {F F} numSides:4)"#,
            r#"(place "Bar1" 0)"#,
            WAIT,
            1,
        ),
        "human",
        "",
    );
    assert!(squeezed(&shown).contains("[X][X][X][.]"), "{shown}");
}

#[test]
fn each_aspect_is_kept_from_one_player_to_the_end_and_shown_to_the_other() {
    let stack = |items: &str| format!("(place Stack items:{{{items}}} 1)");
    let (low, high) = (
        stack(r#""Good2" "Good2""#),
        stack(r#""Evil2" "Good2" "Good2""#),
    );
    let cases = [
        ("", r#"(place "Good2" 1)"#, ""),
        ("What", r#"(place "Good2" 1)"#, r#"(place "Evil2" 1)"#),
        ("Who", r#"(place "Good2" 1)"#, r#"(place "Good1" 1)"#),
        (
            "State",
            r#"(place "Good2" 1 state:1)"#,
            r#"(place "Good2" 1 state:2)"#,
        ),
        (
            "Value",
            r#"(place "Good2" 1 value:1)"#,
            r#"(place "Good2" 1 value:2)"#,
        ),
        (
            "Rotation",
            r#"(place "Good2" 1 rotation:1)"#,
            r#"(place "Good2" 1 rotation:2)"#,
        ),
        (
            "Count",
            r#"(place "Good2" 1 count:2)"#,
            r#"(place "Good2" 1 count:3)"#,
        ),
        ("Count", &low, &high),
    ];
    for (aspect, one, other) in cases {
        let games = [one, other].map(|start| {
            game(
                2,
                GHOSTS,
                &format!("{start} (set Hidden {aspect} at:1 to:P1)"),
                WAIT,
                2,
            )
        });
        let [blind, seeing] = ["human,random", "random,human"]
            .map(|agents| games.each_ref().map(|game| shown(game, agents)));
        assert_eq!(blind[0], blind[1], "{aspect}");
        assert!(
            seeing[0].0 != seeing[1].0 && seeing[0].1 != seeing[1].1,
            "{aspect}"
        );
    }
}

#[test]
fn a_die_whose_face_is_hidden_shows_no_number() {
    let rolling = game(
        2,
        "(dice num:1) (piece \"Disc\" Each)",
        "(set Hidden State at:2 to:P1)",
        &format!("(do (roll) next:{WAIT})"),
        2,
    );
    assert!(terminal(&rolling, "human,random", "").contains("die: ?\n"));
    assert!(!terminal(&rolling, "random,human", "").contains("die: ?\n"));
}

#[test]
fn nothing_tells_which_slot_of_a_hidden_hand_a_piece_came_from() {
    // P2's last piece leaves its slot empty, and is then shown face down.
    let placing = |slot: usize| {
        let start = r#"(place "Good2" (handSite P2 0)) (place "Evil2" (handSite P2 1)) (set Hidden (sites Hand P2) to:P1)"#;
        let show = "(and (set Hidden at:1 False to:P1) (set Hidden What at:1 to:P1))";
        let place = format!("(move (from (handSite P2 {slot})) (to 1) (then {show}))");
        game(
            2,
            GHOSTS,
            start,
            &format!("(if (is Mover P1) {WAIT} {place})"),
            3,
        )
    };
    let [good, evil] = [0, 1].map(|slot| shown(&placing(slot), "human,random"));
    assert_eq!(good, evil);
    assert!(
        good.0.contains("P2 moved to B1\n") && good.0.contains("[?2]"),
        "{}",
        good.0
    );
}

#[test]
fn a_move_that_leaves_no_visible_trace_is_neither_logged_nor_lit() {
    let hiding = |site: usize| {
        let hide = format!("(move Add (to {site}) (then (set Hidden at:(last To) to:P1)))");
        game(
            3,
            DISCS,
            "",
            &format!("(if (is Mover P1) {WAIT} {hide})"),
            3,
        )
    };
    let [left, right] = [1, 2].map(|site| shown(&hiding(site), "human,random"));
    assert_eq!(left, right);
    assert_eq!(log(&left.1[3]), ["P1 A1", "P2 moved", "P1 A1"]);
}

#[test]
fn nothing_tells_which_piece_was_given_a_hidden_value() {
    let arming = |site: usize| {
        let arm = "(and (set Value at:(last To) 1) (set Hidden Value at:(last To) to:P1))";
        let play = format!("(if (is Mover P1) {WAIT} (move Select (from {site}) (then {arm})))");
        game(3, DISCS, r#"(place "Disc2" {1 2})"#, &play, 3)
    };
    assert_eq!(
        shown(&arming(1), "human,random"),
        shown(&arming(2), "human,random")
    );
}

#[test]
fn a_moves_text_names_no_face_down_piece_but_tells_ones_own_choices_apart() {
    let copy = |site: usize| format!("(move Add (piece (what at:{site})) (to 0))");
    let hide = "(move Add (piece {(id \"Good\" P1) (id \"Evil\" P1)}) (to (sites {(+ 1 (count Moves))})) \
                (then (and (set Hidden What at:(last To) to:P2) (if (= (last To) 1) (moveAgain)))))";
    let play = format!("(if (is Mover P1) {hide} (or {} {}))", copy(1), copy(2));
    let offered = |first: &str, second: &str| {
        let mut page = Page::open(&game(3, GHOSTS, "", &play, 3), "human");
        page.order("take");
        page.play(&format!("B1 {first}"));
        page.play(&format!("C1 {second}"));
        page.order("take")
    };
    let view = offered("Good1", "Evil1");
    assert_eq!(
        [&view["choices"][0]["text"], &view["choices"][1]["text"]],
        ["A1", "A1 (2)"]
    );
    assert_eq!(view, offered("Evil1", "Good1"));
    assert_eq!(view, offered("Good1", "Good1"));
}

#[test]
fn two_people_see_only_what_both_may_until_one_takes_the_screen() {
    let secret = include_str!("../faults/hidden-leak.lud");
    let handed_over = |first: &str| {
        let mut page = Page::open(secret, "human");
        page.order("take");
        (page.play(first), page)
    };
    let ((bomb, mut page), (flag, _)) = (handed_over("A1 Bomb1"), handed_over("C3 Flag1"));
    assert_eq!(bomb, flag);
    assert_eq!(
        [&bomb["awaited"], &bomb["choices"], &json!(log(&bomb))],
        [&json!("Player 2"), &json!([]), &json!(["P1 moved"])]
    );
    page.order("take");
    page.play("B2 Flag2");
    assert_eq!(log(&page.order("take")), ["P1 A1 Bomb1", "P2 moved"]);

    let shown = terminal(secret, "human", "\na1 bomb1\n\nb2 flag2\n");
    assert!(
        shown.ends_with("Pass the screen to P1, who then presses Enter. \n")
            && !shown.contains("[B1]"),
        "{shown}"
    );
    // A script need not press Enter.
    let shown = terminal(secret, "human", "a1 bomb1\nb2 flag2\n\n");
    assert!(shown.contains("[B1]") && !shown.contains("[F2]"), "{shown}");
}

#[test]
fn a_simultaneous_choice_is_told_only_when_the_round_is_over() {
    let choosing = |site: usize| {
        let play = format!("(or (move (from 0) (to {site}) P1) (move (from 4) (to 3) P2))");
        let start = r#"(place "Disc1" 0) (place "Disc2" 4)"#;
        game(5, DISCS, start, &play, 9).replace("(equipment", "(mode Simultaneous) (equipment")
    };
    let [near, far] = [1, 2].map(|site| Page::open(&choosing(site), "random,human").order("agent"));
    assert_eq!(near, far);
    assert_eq!(log(&near), ["P1 moved"]);
    assert_eq!(
        terminal(&choosing(1), "random,human", ""),
        terminal(&choosing(2), "random,human", "")
    );
    assert!(terminal(&choosing(2), "random,human", "d1\n").contains("P1 A1-C1\nP2 E1-D1\n"));
}

#[test]
fn a_bet_is_told_with_its_amount_and_a_card_only_to_its_holder() {
    let shown = terminal(include_str!("../faults/kuhn.lud"), "human", "\nbet 1\n");
    assert!(
        shown.contains("P1 bet 1\n") && shown.contains("hand1: "),
        "{shown}"
    );
    let shown = terminal(
        include_str!("../faults/kuhn.lud"),
        "human,random",
        "pass\npass\n",
    );
    assert!(
        shown.contains("wins") && shown.contains("hand1: ") && !shown.contains("hand2"),
        "{shown}"
    );
}

#[test]
fn neither_undo_nor_a_change_of_seats_lifts_a_secret() {
    let secret = include_str!("../faults/hidden-leak.lud");
    assert!(terminal(secret, "human,random", "a1 bomb1\nundo\n").contains("has no undo"));
    let mut page = Page::open(secret, "human,random");
    page.play("A1 Bomb1");
    let view = page.order("agent");
    assert_eq!(
        (&view["canUndo"], &page.order("undo")),
        (&json!(false), &view)
    );
    assert_eq!(
        page.send(json!({ "op": "seat", "number": 2, "seat": "osla" }))["log"],
        view["log"]
    );
    assert_eq!(
        page.send(json!({ "op": "seat", "number": 1, "seat": "random" }))["log"],
        json!([])
    );
}

#[test]
fn a_fault_does_not_list_secret_moves() {
    let hide = "(move Add (to 2) (then (set Hidden at:2 to:P2)))";
    let play = format!("(if (is Mover P1) {hide} (move Add (piece (+ 90 (last To))) (to 0)))");
    let mut page = Page::open(&game(3, DISCS, "", &play, 9), "human");
    page.order("take");
    page.play("C1");
    page.order("take");
    let problem = page.view["problem"].as_str().unwrap();
    assert!(
        problem.contains("piece") && !problem.contains("C1"),
        "{problem}"
    );
}

#[test]
fn after_a_swap_a_person_keeps_their_seat_and_has_the_other_side() {
    let swapping = crate::common::TRIO.replace("(rules", "(rules (meta (swap))");
    let mut page = Page::open(&swapping, "random,human");
    page.order("agent");
    let view = page.play("swap");
    // The person has taken over P1's piece, so the agent makes the next move, for P2.
    assert_eq!(
        (&view["status"], &view["agentToMove"]),
        (&json!("Player 2 to move"), &json!(true))
    );
    assert_eq!(page.order("agent")["status"], "Your turn");
}
