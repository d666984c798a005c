//! Deduction puzzles. Every answer is worked out by hand, or is a known count.

use serde_json::{Value, json};

use crate::common::Folder;

const SHIDOKU: &str = include_str!("../faults/sudoku.lud");

fn puzzle(equipment: &str, start: &str, constraints: &str) -> String {
    format!(
        "(game \"Puzzle\" (players 1) (equipment {{{equipment}}})
        (rules {start} (play (satisfy {{{constraints}}})) (end (if (is Solved) (result P1 Win)))))"
    )
}

fn run(text: &str, arguments: &[&str]) -> crate::common::Ran {
    Folder::new().run_with_input(&[arguments, &["-"]].concat(), text)
}

fn solve(text: &str) -> Value {
    run(text, &["solve", "--format", "json"]).json().remove(0)
}

/// The count of solutions, and the first one's values in the order of their sites.
fn answer(text: &str) -> (u64, String) {
    let solved = solve(text);
    let values = solved["solution"]
        .as_object()
        .into_iter()
        .flat_map(|it| it.values());
    let values = values.filter_map(Value::as_str).collect();
    (solved["solutions"].as_u64().unwrap(), values)
}

fn shidoku(given: &str) -> String {
    SHIDOKU.replace("{0 1} {5 3} {10 4} {15 2}", given)
}

#[test]
fn a_puzzle_has_no_solution_one_or_more() {
    let but_corners = "{1 2} {2 3} {4 3} {5 4} {6 1} {7 2} {8 2} {9 1} {10 4} {11 3} {13 3} {14 2}";
    assert_eq!(
        answer(&shidoku(but_corners)),
        (1, "1234341221434321".to_owned())
    );
    // The first row needs a 4 in its last column, which has one.
    assert_eq!(answer(&shidoku("{0 1} {1 2} {2 3} {15 4}")).0, 0);
    let open = solve(&shidoku("{0 1}"));
    assert_eq!(
        (&open["solutions"], &open["other_solution"]["C0"]),
        (&json!(2), &json!("1"))
    );
    assert_ne!(open["solution"], open["other_solution"]);
    let shown = run(&shidoku("{0 1}"), &["solve"]).ok();
    assert!(shown.contains("more than one solution") && shown.contains("differ at"));
}

#[test]
fn a_puzzle_is_played_by_writing_the_values_that_fit() {
    let game =
        gdc::Game::compile(&gdc::Source::new("shidoku", SHIDOKU), &gdc::Settings::new()).unwrap();
    let mut position = game.start(0).unwrap();
    // Each of the twelve empty cells sees two of the four given values.
    assert_eq!(position.move_count().unwrap(), 24);
    for (site, value) in solve(SHIDOKU)["solution"].as_object().unwrap() {
        let is_written = |position: &gdc::Position| {
            (position.sites().iter()).any(|it| it.id == *site && it.pieces[0].0 == value)
        };
        let mut index = 0;
        while !is_written(&position) {
            position.play(index).unwrap();
            if !is_written(&position) {
                position.undo();
            }
            index += 1;
        }
    }
    assert_eq!(
        (position.plies(), position.ranking()),
        (12, Some(vec![1.0]))
    );
}

#[test]
fn queens_fit_on_four_squares_a_side_but_not_on_three() {
    let queens = |side: usize, start: &str| {
        let equipment = format!(
            "(board (square {side}) (values Cell (range 0 1))) (regions {{AllDirections}})"
        );
        let constraints = format!("(is Count (sites Board) of:1 {side}) (all Different except:0)");
        answer(&puzzle(&equipment, start, &constraints))
    };
    assert_eq!((queens(3, "").0, queens(4, "").0), (0, 2));
    assert_eq!(
        queens(4, "(start (set {{1 1}}))"),
        (1, "0100000110000010".to_owned())
    );
}

#[test]
fn sums_hold_on_diagonals_and_in_the_regions_of_hints() {
    let board = "(board (square 3) (values Cell (range 1 9)))";
    let magic = format!("{board} (regions {{Columns Rows Diagonals}})");
    let magic = puzzle(
        &magic,
        "(start (set {{0 2} {1 7}}))",
        "(all Different (sites Board)) (is Sum 15)",
    );
    assert_eq!(answer(&magic), (1, "276951438".to_owned()));

    let cross =
        format!("{board} (hints {{(hint {{0 1}} 3) (hint {{1 4}} 4)}}) (regions HintRegions)");
    let cross = puzzle(&cross, "", "(is Sum (hint)) (all Different)");
    assert_eq!(
        solve(&cross)["solution"],
        json!({"C0": "2", "C1": "1", "C4": "3"})
    );
    assert!(
        run(&cross, &["solve"])
            .ok()
            .contains("(A1 B1: 3)   (B1 B2: 4)")
    );
    let picture = run(&cross, &["render"]).ok();
    assert!(picture.contains(">3</text>") && picture.contains(">4</text>"));
}

#[test]
fn hints_order_their_sites() {
    let equipment =
        "(board (rectangle 1 3) (values Cell (range 1 3))) (hints {(hint {2 0}) (hint {0 1})})";
    assert_eq!(
        answer(&puzzle(equipment, "", "(forAll Hint (< (from) (to)))")),
        (1, "231".to_owned())
    );
}

#[test]
fn lines_and_repeated_rows_can_be_forbidden() {
    let board =
        |shape| format!("(board (rectangle {shape}) (values Cell (range 0 1))) (regions {{Rows}})");
    let no_three = puzzle(
        &board("1 4"),
        "(start (set {{1 0} {2 0}}))",
        "(not (is Line 3))",
    );
    assert_eq!(answer(&no_three), (1, "1001".to_owned()));
    // Two cells make four different rows.
    assert_eq!(
        ["4 2", "5 2"].map(|it| answer(&puzzle(&board(it), "", "(is Unique)")).0),
        [2, 0]
    );
}

#[test]
fn the_evaluator_judges_what_has_no_circuit() {
    let board = "(board (rectangle 1 4) (values Cell (range 0 1)))";
    let joined = puzzle(board, "(start (set {{0 1} {3 1}}))", "(< (count Groups) 2)");
    assert_eq!(answer(&joined), (1, "1111".to_owned()));
}

#[test]
fn mistakes_in_a_puzzle_are_named() {
    let mistakes = [
        (shidoku("{0 5}"), "5 is not among the puzzle's values"),
        (shidoku("{16 1}"), "no site 16"),
        (
            SHIDOKU.replace("(values Cell (range 1 4))", ""),
            "needs its values",
        ),
        (SHIDOKU.replace("range 1 4", "range 4 1"), "the least first"),
    ];
    for (text, expected) in mistakes {
        let ran = run(&text, &["check"]);
        assert!(ran.status == 1 && ran.err.contains(expected), "{}", ran.err);
    }
}
