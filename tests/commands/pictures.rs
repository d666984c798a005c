//! `gdc structure`, `gdc render` and `gdc play`. Expected figures are from the Merlin paper or counted from the rules.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use crate::common::{Folder, TRIO};
use roxmltree::{Document, Node};
use serde_json::{Value, json};

fn structure(game: &str) -> Value {
    Folder::new()
        .run_with_input(
            &[
                "structure",
                if game.starts_with('(') { "-" } else { game },
                "--format",
                "json",
            ],
            game,
        )
        .json()
        .remove(0)
}

fn render(arguments: &[&str]) -> String {
    Folder::new().run(&[&["render"], arguments].concat()).ok()
}

fn heap<'a>(svg: &'a Document, place: usize) -> Node<'a, 'a> {
    svg.descendants()
        .find(|node| node.attribute("data-place") == Some(&place.to_string()))
        .unwrap()
}

fn texts<'a>(node: Node<'a, 'a>) -> Vec<&'a str> {
    node.descendants()
        .filter(|node| node.has_tag_name("text"))
        .filter_map(|node| node.text())
        .collect()
}

fn corners(heap: Node) -> usize {
    heap.descendants()
        .find_map(|node| node.attribute("points"))
        .unwrap()
        .split(' ')
        .count()
}

#[test]
fn tic_tac_toe_is_the_papers_case_study() {
    let found = structure("tic-tac-toe");
    let board = json!([{ "relation": "cell", "attributes": ["column", "row"], "sites": 9, "evidence": "proven" }]);
    assert_eq!((&found["boards"], &found["invariants"]), (&board, &board));
    assert_eq!(found["relations"], json!(["row", "column", "diagonal"]));
    let mobilities: Vec<&Value> = found["pieces"]
        .as_array()
        .unwrap()
        .iter()
        .map(|piece| &piece["mobility"])
        .collect();
    assert_eq!(mobilities, [1, 1, 1]);
}

#[test]
fn three_cards_share_a_property_exactly_when_they_are_a_winning_line() {
    let text = render(&["tic-tac-toe", "--style", "card", "--no-coordinates"]);
    let svg = Document::parse(&text).unwrap();
    // All that shows on each card: its background, its ink and each thing that is printed.
    let shown = |card: Node| {
        let paper = card.first_child().unwrap();
        let colours =
            ["fill", "stroke"].map(|name| format!("{name} {}", paper.attribute(name).unwrap()));
        texts(card)
            .into_iter()
            .map(str::to_owned)
            .chain(colours)
            .collect::<BTreeSet<String>>()
    };
    let cards: Vec<_> = svg
        .descendants()
        .filter(|node| node.attribute("class") == Some("card"))
        .map(shown)
        .collect();
    let triples =
        (0..9).flat_map(|a| (a + 1..9).flat_map(move |b| (b + 1..9).map(move |c| [a, b, c])));
    let sharing: Vec<[usize; 3]> = triples
        .filter(|&[a, b, c]| {
            cards[a]
                .intersection(&cards[b])
                .any(|mark| cards[c].contains(mark))
        })
        .collect();
    assert_eq!(
        sharing,
        [
            [0, 1, 2],
            [0, 3, 6],
            [0, 4, 8],
            [1, 4, 7],
            [2, 4, 6],
            [2, 5, 8],
            [3, 4, 5],
            [6, 7, 8]
        ]
    );
}

#[test]
fn chess_pieces_have_their_mobility_and_more_sides_for_more_of_it() {
    let found = structure("chess");
    let mobility = |name: &str| {
        found["pieces"]
            .as_array()
            .unwrap()
            .iter()
            .find(|piece| piece["name"] == name)
            .unwrap()["mobility"]
            .clone()
    };
    assert_eq!(
        ["King1", "Knight2", "Bishop1", "Rook1", "Rook2", "Queen2"].map(mobility),
        [8, 8, 13, 14, 14, 27]
    );

    let text = render(&["chess", "--abstract"]);
    let svg = Document::parse(&text).unwrap();
    // A pawn, a knight, the king, a bishop, a rook and the queen.
    assert_eq!(
        [8, 1, 4, 2, 0, 3].map(|place| corners(heap(&svg, place))),
        [3, 4, 4, 5, 6, 7]
    );
    assert_ne!(texts(heap(&svg, 1)), texts(heap(&svg, 4)));
}

#[test]
fn an_open_table_is_no_board_and_a_level_belongs_to_the_piece() {
    let open = structure(
        &TRIO
            .replace("(board (square 3))", "(boardless Square)")
            .replace("sites Empty", "sites Playable"),
    );
    assert_eq!(open["boards"], json!([]));
    let stacks = structure(&TRIO.replace("(to (sites Empty))", "(to (sites Board)) stack:True"));
    assert_eq!(stacks["boards"][0]["attributes"], json!(["column", "row"]));
    assert_eq!(stacks["piece_attributes"], json!(["level", "contents"]));
}

#[test]
fn the_graph_comes_from_the_rules_and_can_lose_a_relation() {
    assert_eq!(
        structure(&TRIO.replace("is Line 3", "is Line 3 Orthogonal"))["relations"],
        json!(["row", "column"])
    );
    assert_eq!(
        structure(&TRIO.replace("is Line 3", "is Full"))["relations"],
        json!([])
    );
    let edges = |flags: &[&str]| {
        render(&[&["tic-tac-toe", "--dot"], flags].concat())
            .matches(" -- ")
            .count()
    };
    assert_eq!((edges(&[]), edges(&["--ignore", "diagonal"])), (16, 12));
}

#[test]
fn a_piece_that_no_rule_moves_has_an_exact_mobility_on_any_board() {
    let found = structure(&TRIO.replace("square 3", "square 30"));
    assert_eq!(
        (
            &found["pieces"][1]["mobility"],
            &found["pieces"][1]["bound"]
        ),
        (&json!(1), &json!("exact"))
    );
    assert_eq!(found["sampled"], false);
}

#[test]
fn any_layout_combines_with_any_style() {
    for (game, sites) in [("nine-mens-morris", 24), ("kalah", 14)] {
        for style in ["node", "face", "card"] {
            let layouts = ["board", "grid", "spectral", "force"];
            let pictures = layouts.map(|layout| {
                render(&[game, "--style", style, "--layout", layout, "--plies", "9"])
            });
            for text in &pictures {
                let svg = Document::parse(text).unwrap();
                assert!(
                    svg.descendants()
                        .filter(|node| node.attribute("class") == Some("heap"))
                        .count()
                        >= sites
                );
                assert!(!text.contains("NaN"), "{game} as {style}");
            }
            assert_eq!(
                BTreeSet::from(pictures).len(),
                layouts.len(),
                "{game} as {style}"
            );
        }
    }
}

#[test]
fn seeds_are_drawn_and_counted() {
    let text = render(&["awale"]);
    let svg = Document::parse(&text).unwrap();
    assert_eq!(texts(heap(&svg, 3)), ["4"]);
    assert_eq!(
        heap(&svg, 3)
            .descendants()
            .filter(|node| node.has_tag_name("circle"))
            .count(),
        4
    );
}

#[test]
fn a_designer_sets_shapes_colours_and_symbols_and_is_told_of_mistakes() {
    let text = render(&[
        "chess",
        "--shape",
        "King=star,pawn=9",
        "--colour",
        "P1=#123456",
    ]);
    let svg = Document::parse(&text).unwrap();
    assert_eq!([4, 8].map(|place| corners(heap(&svg, place))), [10, 9]);
    assert!(
        heap(&svg, 0)
            .descendants()
            .any(|node| node.attribute("fill") == Some("#123456"))
    );
    assert_eq!(
        render(&[
            "tic-tac-toe",
            "--style",
            "card",
            "--card-symbols",
            "<,&,sun"
        ])
        .matches(">&lt;<")
        .count(),
        3
    );

    for (flag, value, hint) in [
        ("--ignore", "knight", "row, column"),
        ("--shape", "Rook=4", "no piece"),
        ("--colour", "P1=\"x", "no colour"),
    ] {
        let ran = Folder::new().run(&["render", "tic-tac-toe", flag, value]);
        assert!(ran.status == 2 && ran.err.contains(hint), "{ran:?}");
    }
}

#[test]
fn a_heat_map_counts_every_move_whatever_the_threads() {
    // With no way to win, every game fills the board.
    let folder = Folder::new();
    folder.write("full.lud", TRIO.replace("is Line 3", "is Full"));
    let text = folder.run(&["render", "full.lud", "--heat", "7"]).ok();
    let svg = Document::parse(&text).unwrap();
    assert!((0..9).all(|place| texts(heap(&svg, place)) == ["7"]));
    let [one, three] =
        ["1", "3"].map(|threads| render(&["connect-four", "--heat", "20", "--threads", threads]));
    assert_eq!(one, three);
}

#[test]
fn in_a_trial_a_piece_grows_by_capturing_and_a_lost_side_fades() {
    // P1's only move takes the piece beside it, and wins.
    let game = r#"(game "Raid</script>" (players 2) (equipment {(board (rectangle 1 4)) (piece "Disc" Each)})
        (rules (start {(place "Disc1" 0) (place "Disc2" {1 3})})
            (play (forEach Piece (move Step (to if:(is Enemy (who at:(to))) (apply (remove (to)))))))
            (end (if (= 1 (count Moves)) (result Mover Win)))))"#;
    let page = Folder::new()
        .run_with_input(&["render", "-", "--trial", "--abstract"], game)
        .ok();
    assert_eq!(page.matches("</script>").count(), 2);
    let data = page
        .split("application/json\">")
        .nth(1)
        .unwrap()
        .split("</script>")
        .next()
        .unwrap();
    let frames: Value = serde_json::from_str(data).unwrap();
    assert_eq!(frames[0]["chances"], json!([1.0, 0.0]));
    let look = |frame: usize, place: usize| {
        let change = frames[frame]["changes"]
            .as_array()
            .unwrap()
            .iter()
            .find(|change| change[0] == place)
            .unwrap();
        let markup = format!("<svg>{}</svg>", change[1].as_str().unwrap());
        let svg = Document::parse(&markup).unwrap();
        let piece = svg
            .descendants()
            .find(|node| node.has_attribute("opacity"))
            .unwrap();
        let points = piece
            .descendants()
            .find_map(|node| node.attribute("points"))
            .unwrap()
            .split(' ');
        let xs: Vec<f64> = points
            .map(|point| point.split(',').next().unwrap().parse().unwrap())
            .collect();
        let width =
            xs.iter().fold(f64::MIN, |a, &b| a.max(b)) - xs.iter().fold(f64::MAX, |a, &b| a.min(b));
        (
            width,
            piece.attribute("opacity").unwrap().parse::<f64>().unwrap(),
        )
    };
    assert!(look(1, 1).0 > 1.1 * look(0, 0).0);
    assert!(look(0, 0).1 == 1.0 && look(0, 3).1 < 0.5);
}

fn play(game: &str, agents: &str, typed: &str) -> String {
    let folder = Folder::new();
    folder.write("game.lud", game);
    folder
        .run_with_input(
            &["play", "game.lud", "--agents", agents, "--seed", "1"],
            typed,
        )
        .ok()
}

#[test]
fn people_play_in_the_terminal_with_undo() {
    let shown = play(TRIO, "human", "undo\na1\na1\nb3\nundo\nA2\nb1\nb2\nc1\n");
    assert!(
        shown.contains("nothing to undo") && shown.contains("`a1` is not a legal move"),
        "{shown}"
    );
    let end: Vec<String> = shown
        .lines()
        .rev()
        .take(7)
        .map(|line| line.replace(' ', ""))
        .collect();
    assert_eq!(
        end,
        [
            "Byline9:`(isLine3)`holds",
            "P1(human)wins",
            "",
            "ABC",
            "1[X][X][X]",
            "2[O][O][.]",
            "3[.][.][.]"
        ],
        "{shown}"
    );
}

#[test]
fn a_destination_names_the_only_move_that_goes_there() {
    let shown = Folder::new()
        .run_with_input(&["play", "chess", "--agents", "human"], "f3\ne4\n")
        .ok();
    assert!(shown.contains("Which one?\n  G1-F3  F2-F3"), "{shown}");
    assert!(
        shown
            .replace(' ', "")
            .contains("4[.][.][.][.][P1][.][.][.]"),
        "{shown}"
    );
}

#[test]
fn moves_between_the_same_sites_are_told_apart() {
    let game = TRIO
        .replace(
            r#"(piece "Disc" Each)"#,
            r#"(piece "Disc" Each) (piece "Ring" Each)"#,
        )
        .replace(
            "(move Add (to (sites Empty)))",
            r#"(or (move Add (piece "Disc1") (to 4)) (move Add (piece "Ring1") (to 4)))"#,
        );
    let shown = play(&game, "human", "b2\nb2 ring1\n");
    assert!(
        shown.contains("Which one?\n  B2 Disc1  B2 Ring1") && shown.contains("[R1]"),
        "{shown}"
    );
}

#[test]
fn a_hidden_piece_stays_hidden_from_the_person() {
    let game = TRIO.replace(
        "(rules",
        r#"(rules (start {(place "Disc2" 4) (set Hidden at:4 to:P1)})"#,
    );
    assert!(!play(&game, "human,random", "").contains("[O]"));
    assert!(play(&game, "random,human", "").contains("[O]"));
}

#[test]
fn the_server_answers_only_its_own_page() {
    let folder = Folder::new();
    let mut server = folder
        .command(&["play", "tic-tac-toe", "--web"])
        .spawn()
        .unwrap();
    let mut announcement = String::new();
    BufReader::new(server.stdout.take().unwrap())
        .read_line(&mut announcement)
        .unwrap();
    let host = announcement.split('/').nth(2).unwrap();
    let ask = |headers: &str, body: &str| {
        let mut stream = TcpStream::connect(host).unwrap();
        write!(
            stream,
            "POST /table HTTP/1.1\r\n{headers}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        )
        .unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        answer[9..12].to_owned()
    };
    let (json, news) = ("Content-Type: application/json", r#"{"seen":0}"#);
    let statuses = [
        ask(&format!("Host: example.test\r\n{json}"), news),
        ask(
            &format!("Host: {host}\r\nOrigin: http://example.test\r\n{json}"),
            news,
        ),
        ask(&format!("Host: {host}\r\nOrigin: null\r\n{json}"), news),
        ask(&format!("Host: {host}\r\nContent-Type: text/plain"), news),
        ask(&format!("Host: {host}\r\n{json}"), "{"),
        ask(
            &format!("Host: {host}\r\nOrigin: http://{host}\r\n{json}"),
            news,
        ),
    ];
    server.kill().unwrap();
    server.wait().unwrap();
    assert!(host.starts_with("127.0.0.1:"));
    assert_eq!(statuses, ["403", "403", "403", "404", "400", "200"]);
}

#[test]
fn a_single_row_of_stacks_is_seen_from_the_side() {
    let start = r#"(rules (start (place Stack items:{"Disc1" "Disc1" "Disc1"} 0))"#;
    let gaps = |board: &str| {
        let game = TRIO.replace("(square 3)", board).replace("(rules", start);
        let text = Folder::new()
            .run_with_input(&["render", "-", "--abstract"], game)
            .ok();
        let svg = Document::parse(&text).unwrap();
        let span = |points: &str| {
            let heights = points
                .split(' ')
                .map(|corner| corner.split_once(',').unwrap().1.parse::<f64>().unwrap());
            (
                heights.clone().fold(f64::MAX, f64::min),
                heights.fold(f64::MIN, f64::max),
            )
        };
        let pieces: Vec<_> = heap(&svg, 0)
            .descendants()
            .filter_map(|node| node.attribute("points"))
            .map(span)
            .collect();
        pieces
            .windows(2)
            .map(|pair| pair[0].0 > pair[1].1)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        gaps("(rectangle 1 7)"),
        [true, true],
        "no piece covers another"
    );
    assert_eq!(gaps("(square 3)"), [false, false]);
}
