//! Boards, regions and the ludemes that follow lines, groups and paths. The expected values are counted from the
//! diagrams and from the geometry of each tiling. Ludii, like gdc, gives a morris board no cells and keeps the corner
//! vertex of a removed cell.

use gdc::{Game, Settings, Source};

/// A board with some start rules, about which questions can be asked.
struct Table {
    board: String,
    start: String,
}

impl Table {
    fn bare(board: &str) -> Table {
        Table {
            board: format!("(board {board})"),
            start: String::new(),
        }
    }

    /// A board of squares, drawn from the top row down: `X` is P1's and `O` is P2's. Site 0 is at the bottom left.
    fn drawn(diagram: &str) -> Table {
        let rows: Vec<&str> = diagram.split_whitespace().rev().collect();
        let mut table = Table::bare(&format!("(rectangle {} {})", rows.len(), rows[0].len()));
        for (site, mark) in rows
            .concat()
            .chars()
            .enumerate()
            .filter(|&(_, mark)| mark != '.')
        {
            table.start += &format!("(place \"Disc{}\" {site})", if mark == 'X' { 1 } else { 2 });
        }
        table
    }

    fn starting(self, start: &str) -> Table {
        Table {
            start: start.to_owned(),
            ..self
        }
    }

    fn try_compile(&self, play: &str) -> Result<Game, gdc::Diagnostics> {
        let start = if self.start.is_empty() {
            String::new()
        } else {
            format!("(start {{{}}})", self.start)
        };
        let text = format!(
            "(game \"Test\" (players 2) (equipment {{{} (piece \"Disc\" Each)}})
               (rules {start} (play {play}) (end (if (= 9 (count Moves)) (result Mover Win)))))",
            self.board
        );
        Game::compile(&Source::new("test.lud", text), &Settings::new())
    }

    #[track_caller]
    fn number(&self, expression: &str) -> i32 {
        let game = self
            .try_compile(&format!(
                "(move Select (from 0) (then (set Score P1 {expression})))"
            ))
            .unwrap();
        let mut position = game.start(0).unwrap();
        position.play(0).unwrap();
        position.score(1)
    }

    #[track_caller]
    fn numbers(&self, cases: &[(&str, i32)]) {
        for (expression, expected) in cases {
            assert_eq!(
                self.number(expression),
                *expected,
                "{expression} on {}",
                self.board
            );
        }
    }

    #[track_caller]
    fn conditions(&self, cases: &[(&str, bool)]) {
        for (condition, expected) in cases {
            assert_eq!(
                self.number(&format!("(if {condition} 1 2)")) == 1,
                *expected,
                "{condition}"
            );
        }
    }

    #[track_caller]
    fn regions(&self, cases: &[(&str, &[usize])]) {
        for (region, expected) in cases {
            let game = self
                .try_compile(&format!("(move Select (from {region}))"))
                .unwrap();
            let mut sites: Vec<usize> = game
                .start(0)
                .unwrap()
                .moves()
                .unwrap()
                .iter()
                .filter_map(|one| one.from())
                .collect();
            sites.sort_unstable();
            assert_eq!(sites, *expected, "{region} on {}", self.board);
        }
    }
}

#[track_caller]
fn assert_sizes(cases: &[(&str, [i32; 3])]) {
    for (graph, expected) in cases {
        let sizes = ["(count Cells)", "(count Vertices)", "(count Edges)"]
            .map(|size| Table::bare(graph).number(size));
        assert_eq!(sizes, *expected, "cells, vertices and edges of {graph}");
    }
}

#[test]
fn tilings_and_shapes_have_the_sizes_that_geometry_gives() {
    assert_sizes(&[
        ("(square 3)", [9, 16, 24]),
        ("(rectangle 2 5)", [10, 18, 27]),
        ("(square 3) use:Vertex", [4, 9, 12]),
        ("(square 3 diagonals:Alternating) use:Vertex", [8, 9, 16]),
        ("(hex 3)", [19, 54, 72]),
        ("(hex Diamond 3)", [9, 30, 38]),
        ("(hex Triangle 3)", [6, 22, 27]),
        ("(tri 3)", [9, 10, 18]),
        ("(tri Hexagon 2)", [24, 19, 42]),
        ("(tiling T3464 1)", [13, 18, 30]),
        ("(concentric Square rings:3) use:Vertex", [0, 24, 32]),
        ("(regular 5)", [1, 5, 5]),
        (
            "(graph vertices:{{0 0} {1 0} {0 1}} edges:{{0 1} {1 2} {2 0}})",
            [1, 3, 3],
        ),
    ]);
}

/// The cells, vertices and edges of a connected plane graph, the last by Euler's formula.
fn planar(cells: i32, vertices: i32) -> [i32; 3] {
    [cells, vertices, cells + vertices - 1]
}

#[test]
fn a_celtic_knot_has_its_squares_their_gaps_and_a_loop_for_each_tip() {
    for (rows, columns) in [(1, 1), (1, 4), (2, 2), (3, 4), (7, 5)] {
        let cells = rows * columns + (rows - 1) * (columns - 1) + 2 * (rows + columns);
        // Only the loops in the four corners of the board have a vertex of their own.
        let vertices = rows * (columns + 1) + columns * (rows + 1) + 4;
        assert_sizes(&[(
            &format!("(celtic {rows} {columns})"),
            planar(cells, vertices),
        )]);
    }
}

#[test]
fn a_quadhex_in_thirds_is_three_half_boards_three_gaps_and_a_triangle() {
    for size in [2, 3, 4, 9] {
        let expected = planar(3 * 2 * size * size + 3 + 1, 3 * (2 * size + 1) * (size + 1));
        assert_sizes(&[(&format!("(quadhex {size} thirds:True)"), expected)]);
    }
    // The lowest back edge is numbered first. The flanks rise half as fast as the middle line, so four vertices of the
    // next rank and one of the third come before the one above its middle.
    Table::bare("(quadhex 2 thirds:True) use:Vertex").regions(&[
        ("(sites Bottom)", &[0, 1, 2, 3, 4]),
        ("(sites Around 2 Orthogonal)", &[1, 3, 10]),
    ]);
    let errors = Table::bare("(quadhex 1 thirds:True)")
        .try_compile("(move Pass)")
        .unwrap_err();
    assert!(errors.to_string().contains("at least 2"), "{errors}");
}

#[test]
fn a_spiral_is_one_path_if_its_sites_fit_its_turns() {
    // Beside the centre, three turns take a multiple of 1 + 2 sites and five of 1 + 2 + 4 + 4. The rest end within 4 + 4.
    for (turns, sites) in [(3, 4), (3, 6), (5, 12), (5, 19), (5, 88)] {
        assert_sizes(&[(
            &format!("(spiral turns:{turns} sites:{sites}) use:Vertex"),
            planar(0, sites),
        )]);
    }
    Table::bare("(spiral turns:4 sites:30) use:Vertex")
        .regions(&[("(sites Around 0)", &[1]), ("(sites Around 17)", &[16, 18])]);
    for (turns, sites) in [(2, 50), (3, 3), (5, 11), (5, 20)] {
        let graph = format!("(spiral turns:{turns} sites:{sites}) use:Vertex");
        let errors = Table::bare(&graph).try_compile("(move Pass)").unwrap_err();
        assert!(
            errors.to_string().contains(&format!(
                "{sites} sites cannot be spread over {turns} turns"
            )),
            "{errors}"
        );
    }
}

#[test]
fn operators_reshape_graphs() {
    assert_sizes(&[
        ("(merge (square 2) (shift 2 0 (square 2)))", [8, 15, 22]),
        ("(union (square 2) (shift 3 0 (square 2)))", [8, 18, 24]),
        ("(dual (square 3))", [4, 9, 12]),
        ("(remove (square 3) cells:{0})", [8, 16, 22]),
        (
            "(remove (square 3) cells:{{{0 0} {0 1} {1 1} {1 0}}})",
            [8, 16, 22],
        ),
        ("(remove (square 3) vertices:{0}) use:Vertex", [3, 8, 10]),
        ("(remove (square 3) edges:{{0 1}}) use:Vertex", [3, 9, 11]),
        ("(subdivide (square 1))", [4, 5, 8]),
        ("(splitCrossings (regular Star 5)) use:Vertex", [6, 10, 15]),
        ("(rotate 30 (scale 2 (skew 0.5 (square 2))))", [4, 9, 12]),
    ]);
    Table::bare("(add (square 2) edges:{{0 3}}) use:Vertex").numbers(&[("(count Edges)", 5)]);
    Table::bare("(complete (regular 6)) use:Vertex").numbers(&[("(count Edges)", 15)]);
    Table::bare("(square 3 pyramidal:True) use:Vertex").numbers(&[("(count Vertices)", 9 + 4 + 1)]);
}

#[test]
fn a_board_that_cannot_be_built_is_an_error() {
    for graph in [
        "(square 100000)",
        "(hex 5000)",
        "(square 3) (track \"T\" \"0,Up\")",
        "(complete (square 90))",
    ] {
        let errors = Table::bare(graph)
            .try_compile("(move Pass)")
            .expect_err(graph);
        assert!(errors.has_errors(), "{graph}");
    }
}

#[test]
fn fixed_regions_follow_the_shape_of_the_board() {
    Table::bare("(square 3)").regions(&[
        ("(sites Top)", &[6, 7, 8]),
        ("(sites Side E)", &[2, 5, 8]),
        ("(sites Corners)", &[0, 2, 6, 8]),
        ("(sites Centre)", &[4]),
        ("(sites Inner)", &[4]),
        ("(sites Row 1)", &[3, 4, 5]),
        ("(sites Column 0)", &[0, 3, 6]),
        ("(sites Phase 1)", &[1, 3, 5, 7]),
        ("(sites {\"A1\" \"B3\"})", &[0, 7]),
        ("(sites Row 7)", &[]),
    ]);
    Table::bare("(hex 3)").numbers(&[
        ("(count Sites in:(sites Outer))", 12),
        ("(count Sites in:(sites Corners))", 6),
    ]);
}

#[test]
fn tracks_follow_their_routes() {
    let ring = Table::bare("(rectangle 2 3) (track \"Ring\" \"0,E,N,W\" loop:True)");
    ring.regions(&[("(sites Track)", &[0, 1, 2, 3, 4, 5])]);
    // The ring is 0 1 2 5 4 3, and wraps as often as the count needs.
    ring.numbers(&[
        ("(trackSite Move from:0 steps:3)", 5),
        ("(trackSite Move from:0 steps:22)", 4),
    ]);
}

#[test]
fn regions_combine_and_follow_the_pieces() {
    Table::drawn("X.O .X. O..").regions(&[
        ("(sites Empty)", &[1, 2, 3, 5, 7]),
        ("(sites Occupied by:P1)", &[4, 6]),
        ("(sites Occupied by:Enemy)", &[0, 8]),
        ("(union (sites Top) (sites Left))", &[0, 3, 6, 7, 8]),
        ("(intersection (sites Top) (sites Empty))", &[7]),
        ("(difference (sites Top) 7)", &[6, 8]),
        ("(forEach (sites Corners) if:(is Empty (site)))", &[2]),
        ("(if (is Mover P2) (sites Top) (sites Bottom))", &[0, 1, 2]),
        (
            "(sites To (step (from 4) Orthogonal (to if:(is Empty (to)))))",
            &[1, 3, 5, 7],
        ),
        ("(sites From (step (from 4) (to if:(is Empty (to)))))", &[4]),
        ("(sites Start (piece (id \"Disc2\")))", &[0, 8]),
    ]);
}

#[test]
fn regions_reach_out_along_lines_and_walks() {
    Table::drawn("O... .... X..O ....").regions(&[
        ("(sites Around 0)", &[1, 4, 5]),
        ("(sites Around 0 Empty)", &[1, 5]),
        ("(sites Around 0 distance:2 Orthogonal)", &[2, 8]),
        ("(expand origin:0 steps:2 Orthogonal)", &[0, 1, 2, 4, 5, 8]),
        ("(sites Between from:0 to:15)", &[5, 10]),
        (
            "(sites Direction from:4 E stop:(is Occupied (to)))",
            &[5, 6],
        ),
        ("(sites LineOfSight Piece at:4 Orthogonal)", &[7, 12]),
        ("(sites LineOfSight Farthest at:4 Orthogonal)", &[0, 6, 8]),
        ("(sites 0 {{F F R F} {F F L F}})", &[6, 9]),
    ]);
}

#[test]
fn the_sites_around_a_region_treat_all_its_sites_alike() {
    Table::bare("(square 3)").regions(&[
        ("(sites Around (sites {0 1}) Orthogonal)", &[2, 3, 4]),
        ("(sites Around (sites {7 8}) Orthogonal)", &[4, 5, 6]),
        (
            "(sites Around (sites {0 8}) Orthogonal includeSelf:True)",
            &[0, 1, 3, 5, 7, 8],
        ),
    ]);
}

#[test]
fn lines_have_a_length_and_a_direction() {
    Table::drawn("...X O.X. OX.. O.OO").conditions(&[
        ("(is Line 3 through:10)", true),
        ("(is Line 4 through:10)", false),
        ("(is Line 3 Orthogonal through:10)", false),
        ("(is Line 3 Orthogonal through:4)", true),
        ("(is Line 2 Orthogonal through:4 exact:True)", false),
        ("(is Line 3 through:3)", false),
        ("(is Line 3 through:3 contiguous:False)", true),
        ("(is Line 3 throughAny:(sites Top))", true),
    ]);
}

#[test]
fn no_line_passes_through_an_empty_site_of_a_stacking_game() {
    let stacks =
        "(place Stack \"Disc1\" 0 count:2) (place Stack \"Disc1\" 1) (place Stack \"Disc1\" 2)";
    Table::bare("(square 3)").starting(stacks).conditions(&[
        ("(is Line 3 through:1)", true),
        ("(is Line 3 through:4)", false),
        ("(is Line 3 through:4 top:True)", false),
        ("(is Line 3 through:4 byLevel:True)", false),
    ]);
}

#[test]
fn groups_have_sizes_liberties_and_territory() {
    let table = Table::drawn(".X.O XXO. ..XO X...");
    table.regions(&[
        ("(sites Group at:9 Orthogonal)", &[8, 9, 13]),
        ("(sites Group at:9)", &[6, 8, 9, 13]),
    ]);
    table.numbers(&[
        ("(size Group at:10)", 3),
        ("(count Liberties at:9 Orthogonal)", 4),
        ("(count Groups Orthogonal if:(= 1 (who at:(to))))", 3),
        ("(max (sizes Group Orthogonal P1))", 3),
        ("(size Territory P2 Orthogonal)", 1),
    ]);
}

#[test]
fn chains_join_regions_and_block_others() {
    let sides = "{(sites Left) (sites Right)}";
    Table::drawn("..O .OX O.X").conditions(&[
        ("(is Connected at:4 {(sites Top) (sites Bottom)})", true),
        (
            "(is Connected at:4 Orthogonal {(sites Top) (sites Bottom)})",
            false,
        ),
        (&format!("(is Connected at:5 {sides})"), false),
        ("(is Connected 1 at:5 {(sites Top) (sites Bottom)})", true),
    ]);
    Table::drawn(".O. .O. XO.").conditions(&[(&format!("(is Blocked {sides})"), true)]);
    Table::drawn(".O. ... XO.").conditions(&[(&format!("(is Blocked {sides})"), false)]);
}

#[test]
fn a_loop_must_close_round_a_site() {
    let ring = Table::drawn("..... .XXX. .X.X. .XXX. .....");
    ring.conditions(&[("(is Loop 1 7)", true)]);
    ring.regions(&[("(sites Loop inside:True 1 7)", &[12])]);
    Table::drawn("..... .X.X. .X.X. .XXX. .....").conditions(&[("(is Loop 1 7)", false)]);
}

#[test]
fn patterns_and_relations() {
    Table::drawn("... XX. XXO").conditions(&[
        ("(is Pattern {F R F R F} from:0)", true),
        ("(is Pattern {F F} from:0)", false),
        ("(is Related Diagonal 0 4)", true),
        ("(is Related Orthogonal 0 4)", false),
    ]);
    Table::bare("(square 3) use:Vertex").conditions(&[
        ("(is Related Adjacent 1 4)", true),
        ("(is Related Adjacent 1 0)", true),
        ("(is Related Adjacent 1 6)", false),
    ]);
}

#[test]
fn distances_go_round_what_a_step_may_not_enter() {
    let (table, step) = (
        Table::drawn("... .O. XO."),
        "(step Orthogonal (to if:(is Empty (to))))",
    );
    table.numbers(&[
        ("(count Steps 0 8)", 2),
        ("(count Steps Orthogonal 0 8)", 4),
        (&format!("(count Steps {step} 0 2)"), 6),
    ]);
    table.regions(&[
        ("(sites Distance from:0 (exact 2))", &[2, 5, 6, 7, 8]),
        (
            &format!("(sites Distance {step} from:0 (range 2 3))"),
            &[6, 7],
        ),
    ]);
}

#[test]
fn edges_make_trees_and_cycles() {
    let square = |edges: &str| {
        Table::bare("(regular 4) use:Edge").starting(&format!("(place \"Disc1\" Edge {{{edges}}})"))
    };
    square("0 1").conditions(&[("(is Tree P1)", true), ("(is SpanningTree P1)", false)]);
    square("0 1 2").conditions(&[
        ("(is SpanningTree P1)", true),
        ("(is RegularGraph P1)", false),
    ]);
    square("0 1 2 3").conditions(&[("(is Tree P1)", false), ("(is RegularGraph P1 k:2)", true)]);
}
