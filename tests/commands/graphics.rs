//! Pictures that follow the names of pieces and `(graphics …)`. Expected figures are those of the games as they are played.

use std::collections::BTreeSet;

use gdc::{Game, Settings, Source};
use gdc_render::{Artist, Design, Scene, Sheet};
use roxmltree::{Document, Node};

use crate::common::{Folder, TRIO};

fn compiled(text: &str) -> Game {
    Game::compile(&Source::new("game.lud", text), &Settings::new()).unwrap()
}

fn artist(game: &Game) -> Artist {
    Artist::new(&game.start(0).unwrap(), &Design::default()).unwrap()
}

fn start_by(artist: &Artist, game: &Game) -> String {
    artist.svg("", &Scene::of(game.start(0).unwrap().state_view(), &[]))
}

fn start(game: &Game) -> String {
    start_by(&artist(game), game)
}

/// A game on this board, with two pieces of each name, of which those given are placed on sites 0, 1 and so on.
fn with(board: &str, placed: &[&str], graphics: &str) -> Game {
    let names: BTreeSet<&str> = placed.iter().map(|name| &name[..name.len() - 1]).collect();
    let pieces: String = names
        .iter()
        .map(|name| format!("(piece \"{name}\" Each)"))
        .collect();
    let places: String = (0..)
        .zip(placed)
        .map(|(site, name)| format!("(place \"{name}\" {site})"))
        .collect();
    compiled(&format!(
        r#"(game "Any" (players 2) (equipment {{(board {board}) {pieces} (regions "Camp" {{1 2}})}})
            (rules (start {{{places}}}) (play (move Pass)) (end (if (is Full) (result Mover Win)))))
        (metadata (graphics {{{graphics}}}))"#
    ))
}

fn pieces<'a>(svg: &'a Document, place: usize) -> Vec<Node<'a, 'a>> {
    let is_there = |node: &Node| {
        node.attribute("class") == Some("piece")
            && node.attribute("data-place") == Some(&place.to_string())
    };
    svg.descendants().filter(is_there).collect()
}

fn first<'a>(node: Node<'a, 'a>, attribute: &str) -> &'a str {
    node.descendants()
        .find_map(|node| node.attribute(attribute))
        .unwrap()
}

fn figure<'a>(svg: &'a Document, place: usize) -> &'a str {
    first(pieces(svg, place)[0], "data-figure")
}

/// Where a piece is, and how far it is turned.
fn pose(piece: Node) -> [f64; 3] {
    let transform = first(piece, "transform").split("scale").next().unwrap();
    let mut numbers = transform
        .split(['(', ' ', ')'])
        .filter_map(|word| word.parse().ok());
    [0; 3].map(|_| numbers.next().unwrap_or(0.0))
}

fn count(svg: &str, tag: &str, test: impl Fn(Node) -> bool) -> usize {
    let svg = Document::parse(svg).unwrap();
    svg.descendants()
        .filter(|node| node.has_tag_name(tag) && test(*node))
        .count()
}

#[test]
fn chessmen_stand_where_they_should_and_every_figure_is_defined() {
    let text = start(&Game::bundled("chess").unwrap());
    let svg = Document::parse(&text).unwrap();
    let rank = [
        "rook", "knight", "bishop", "queen", "king", "bishop", "knight", "rook",
    ];
    assert_eq!(std::array::from_fn(|file| figure(&svg, file)), rank);
    assert_eq!(std::array::from_fn(|file| figure(&svg, 56 + file)), rank);
    let ids: BTreeSet<&str> = svg
        .descendants()
        .filter_map(|node| node.attribute("id"))
        .collect();
    let mut uses = svg.descendants().filter_map(|node| node.attribute("href"));
    assert!(ids.len() >= 12 && uses.all(|href| ids.contains(&href[1..])));
    assert!(text.contains("OFL"));
}

#[test]
fn a_sheet_defines_the_figures_of_pieces_that_are_yet_to_come() {
    let game = with(
        "(square 3)",
        &["Lion1"],
        r#"(piece Rename piece:"Lion" state:2 "Tiger")"#,
    );
    let artist = artist(&game);
    let empty = Sheet::new(&artist, []).svg("", &Scene::default());
    assert!(empty.contains(r#"id="gdc-lion-0""#) && empty.contains(r#"id="gdc-tiger-0""#));
}

#[test]
fn names_choose_figures_and_graphics_override_them() {
    let placed = ["Goat1", "WhiteQueen1", "Widget1", "Widget2"];
    let text = start(&with(
        "(square 3)",
        &placed,
        r#"(piece Rename P2 piece:"Widget" "Fox")"#,
    ));
    let svg = Document::parse(&text).unwrap();
    assert_eq!(
        [0, 1, 2, 3].map(|place| figure(&svg, place)),
        ["goat", "queen", "none", "fox"]
    );
}

#[test]
fn pieces_that_would_look_alike_are_lettered() {
    let letters = |placed: &[&str]| {
        count(&start(&with("(square 3)", placed, "")), "text", |node| {
            node.ancestors()
                .any(|it| it.attribute("class") == Some("piece"))
        })
    };
    assert_eq!(
        [
            letters(&["Widget1", "Gadget1"]),
            letters(&["Widget1", "Goat1"])
        ],
        [2, 0]
    );
}

#[test]
fn the_designer_overrides_the_author() {
    let folder = Folder::new();
    let game = TRIO.to_owned() + "(metadata (graphics (player Colour P1 (colour 18 52 86))))";
    let has_authors = |flags: &[&str]| {
        let arguments = [&["render", "-", "--plies", "1"], flags].concat();
        folder
            .run_with_input(&arguments, &game)
            .ok()
            .contains("#123456")
    };
    assert_eq!(
        [
            has_authors(&[]),
            has_authors(&["--colour", "P1=red"]),
            has_authors(&["--abstract"])
        ],
        [true, false, false]
    );
}

#[test]
fn regions_are_listed_named_or_worked_out() {
    let regions = r##"(region Colour {0 4 8 99} (colour "#000001")) (region Colour "Camp" (colour "#000002"))
        (region Colour (sites Outer) (colour "#000003"))"##;
    let text = start(&with("(square 3)", &["Disc1"], regions));
    let cells = |fill| {
        count(&text, "polygon", |node| {
            node.attribute("fill") == Some(fill)
        })
    };
    assert_eq!(["#000001", "#000002", "#000003"].map(cells), [3, 2, 8]);
}

#[test]
fn graphics_follow_the_options() {
    let text = TRIO.to_owned()
        + r#"(option "Look" <Look> args:{<blue>} {(item "A" <1> "A.")* (item "B" <2> "B.")})
            (metadata (graphics (board Colour Phase0 (colour 0 0 <Look:blue>))))"#;
    let game = Game::compile(
        &Source::new("game.lud", text),
        &Settings::new().option("Look/B"),
    );
    let picture = start(&game.unwrap());
    assert!(picture.contains("#000002") && !picture.contains("#000001"));
}

#[test]
fn a_go_board_has_its_star_points() {
    let stars = |size: u32| {
        let text = start(&with(
            &format!("(square {size}) use:Vertex"),
            &["Stone1"],
            "(board Style Go)",
        ));
        count(&text, "circle", |node| {
            node.parent().unwrap().has_tag_name("svg")
        })
    };
    assert_eq!([9, 13, 19].map(stars), [5, 5, 9]);
}

#[test]
fn backgammon_has_24_points_and_its_checkers_stand_in_rows() {
    let text = start(&Game::bundled("backgammon").unwrap());
    assert_eq!(
        count(&text, "polygon", |node| node
            .attribute("points")
            .unwrap()
            .split(' ')
            .count()
            == 3),
        24
    );
    let svg = Document::parse(&text).unwrap();
    let row: Vec<[f64; 3]> = pieces(&svg, 14).into_iter().map(pose).collect();
    assert_eq!(row.len(), 5);
    assert!(
        row.windows(2)
            .all(|pair| pair[0][0] == pair[1][0] && pair[1][1] - pair[0][1] > 50.0)
    );
}

#[test]
fn a_flipped_board_keeps_chessmen_upright_and_wedges_facing_the_opponent() {
    let game = with("(square 3)", &["Fuhyo1", "Fuhyo2", "King2"], "");
    let (near, far) = (artist(&game), artist(&game).flipped());
    let [near, far] = [near, far].map(|artist| {
        let text = start_by(&artist, &game);
        let svg = Document::parse(&text).unwrap();
        [0, 1, 2].map(|place| pose(pieces(&svg, place)[0]))
    });
    assert_eq!(near.map(|pose| pose[2] % 360.0), [0.0, 180.0, 0.0]);
    assert_eq!(far.map(|pose| pose[2] % 360.0), [180.0, 0.0, 0.0]);
    assert!(near[0][0] < near[2][0] && far[0][0] > far[2][0]);
}

#[test]
fn a_piece_on_a_square_grid_turns_by_eighths() {
    let game = TRIO
        .replace("(square 3)", "(square 3) use:Vertex")
        .replace("Disc", "Shield")
        .replace("(rules", r#"(rules (start (place "Shield1" 0 rotation:3))"#);
    let text = start(&compiled(&game));
    assert_eq!(
        pose(pieces(&Document::parse(&text).unwrap(), 0)[0])[2],
        135.0
    );
}

#[test]
fn a_stack_shows_the_colour_of_every_level() {
    let start_rule = r#"(rules (start (place Stack items:{"Disc1" "Disc2" "Disc2" "Disc1"} 0))"#;
    let text = start(&compiled(&TRIO.replace("(rules", start_rule)));
    let svg = Document::parse(&text).unwrap();
    let levels = pieces(&svg, 0).into_iter().map(|piece| {
        (
            first(piece, "data-level"),
            first(piece, "fill") == "#ffffff",
        )
    });
    assert_eq!(
        Vec::from_iter(levels),
        [("0", true), ("1", false), ("2", false), ("3", true)]
    );
}

#[test]
fn one_piece_or_die_stands_alone() {
    let game = Game::bundled("chess").unwrap();
    let (artist, queen) = (artist(&game), game.schema().piece_named("Queen2").unwrap());
    let text = artist.piece_svg(queen as usize);
    assert!(text.contains(r#"id="gdc-queen-0""#) && !text.contains("rook"));
    assert_eq!(
        count(&artist.piece_svg(999), "text", |node| node.text()
            == Some("?")),
        1
    );
    assert_eq!(count(&artist.die_svg(5), "circle", |_| true), 5);
}

#[test]
fn nonsense_in_the_graphics_is_passed_over_and_text_stays_text() {
    let graphics = r#"(show Symbol text:"</text><script>" 1) (show Symbol "\" 2) (show Line {{0 9999} {-1 0} {}})
        (region Colour (sites Nowhere) (colour Red)) (region Colour Edge {0 77} regionSiteType:Vertex) (piece Scale 0)
        (piece Scale 9999999) (board Colour Phase0 (colour "red")) (board Background image:"disc" scale:-3) (board)
        (piece Foreground text:"<&>") (show Symbol "disc" (sites (/ 1 0))) (stackType -4 Ring) 7 "x""#;
    for style in [
        "Backgammon",
        "Mancala",
        "Xiangqi",
        "Go",
        "Sudoku",
        "Kakuro",
        "Connect4",
        "ConnectiveGoal",
        "SnakesAndLadders",
        "Tafl",
    ] {
        for board in [
            "(square 3)",
            "(rectangle 2 3) use:Vertex",
            "(hex 2) use:Edge",
        ] {
            let text = start(&with(
                board,
                &["Disc1"],
                &format!("(board Style {style}) {}", graphics.replace('\\', "'")),
            ));
            assert!(
                !text.contains("NaN") && !text.contains("inf"),
                "{style} on {board}"
            );
            assert_eq!(
                count(&text, "text", |node| node.text() == Some("</text><script>")),
                1
            );
            assert_eq!(count(&text, "script", |_| true), 0);
        }
    }
}

#[test]
fn graphics_leave_the_rules_as_they_were() {
    let [plain, dressed] = ["", "(board Style Chess) (region Colour (sites Top))"]
        .map(|graphics| with("(square 3)", &["Disc1"], graphics));
    assert_ne!(start(&plain), start(&dressed));
    assert_eq!(plain.fingerprint(), dressed.fingerprint());
}

#[test]
fn a_kakuro_sum_is_in_the_black_cell_before_its_run() {
    let game = compiled(
        r#"(game "Sums" (players 1)
            (equipment {(board (square 3) (values Cell (range 1 9))) (hints {(hint {1 2} 11) (hint {1 4} 12)})})
            (rules (play (satisfy (forAll Hint (is Sum (hint))))) (end (if (is Solved) (result P1 Win)))))
        (metadata (graphics (board Style Kakuro)))"#,
    );
    let text = Sheet::new(&artist(&game), []).clickable_svg("", &Scene::default());
    let svg = Document::parse(&text).unwrap();
    let cell_of = |sum: &str| {
        let label = svg
            .descendants()
            .find(|node| node.has_tag_name("text") && node.text() == Some(sum))
            .unwrap();
        let at = ["x", "y"].map(|axis| label.attribute(axis).unwrap().parse::<f64>().unwrap());
        let holds = |site: &Node| {
            let numbers: Vec<f64> = first(*site, "points")
                .split([' ', ','])
                .map(|it| it.parse().unwrap())
                .collect();
            let sides = |axis: usize| {
                BTreeSet::from_iter(numbers[axis..].iter().step_by(2).map(|&it| it < at[axis]))
            };
            sides(0).len() == 2 && sides(1).len() == 2
        };
        let mut sites = svg
            .descendants()
            .filter(|node| node.attribute("class") == Some("site"));
        sites.find(holds).unwrap().attribute("data-place")
    };
    // Cells are numbered from the bottom left.
    assert_eq!(["11", "12"].map(cell_of), [Some("0"), Some("7")]);
}

#[test]
fn the_edges_of_a_named_region_of_cells_go_round_it() {
    let graphics = r##"(region Colour "Camp" Edge (colour "#000001"))"##;
    let picture = start(&with("(square 3)", &["Disc1"], graphics));
    let svg = Document::parse(&picture).unwrap();
    let mut nodes = svg.descendants();
    let rim = nodes.find(|node| node.attribute("stroke") == Some("#000001"));
    // Two cells side by side have six outer sides.
    assert_eq!(first(rim.unwrap(), "d").matches('M').count(), 6);
}

fn logic(text: &str) -> Game {
    Game::compile(&Source::new("game.kif", text), &Settings::new()).unwrap()
}

#[test]
fn blocks_that_are_on_one_another_are_drawn_in_a_pile() {
    let game = logic(
        "(role arm) (init (on a b)) (init (on b c)) (legal arm (drop d)) (<= (next (on d a)) (does arm (drop d)))
         (<= (next (on c d)) (does arm (drop d))) (<= terminal (true (on d a))) (goal arm 100)",
    );
    let picture = start(&game);
    let svg = Document::parse(&picture).unwrap();
    let pile = |place| -> Vec<&str> {
        let texts = pieces(&svg, place).into_iter().map(|it| it.last_child());
        texts.map(|text| text.unwrap().text().unwrap()).collect()
    };
    assert_eq!(
        [0, 1, 2, 3].map(pile),
        [vec![], vec![], vec!["c", "b", "a"], vec!["d"]]
    );
}

#[test]
fn alquerque_in_gdl_has_its_lines_and_its_roles_colours() {
    let picture = start(&Game::bundled("alquerque").unwrap());
    let svg = Document::parse(&picture).unwrap();
    let lines = svg.descendants().filter_map(|node| node.attribute("d"));
    // Twenty each way, and a diagonal across each of sixteen squares.
    assert!(lines.map(|data| data.matches('M').count()).any(|n| n == 56));
    assert_eq!(first(pieces(&svg, 0)[0], "fill"), "#d55e00");
}
