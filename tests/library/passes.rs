//! Each pass before and after, on a small game that has something for it to do.
//!
//! That a pass changes no move is checked by the differential tests.

use gdc::{Game, Settings, Source};
use gdc_codegen::{Options, PASSES, Rules, optimised};
use gdc_ir::Program;

const STEP: &str = "(move Step Orthogonal (to if:(is Empty (to))))";
const SLIDE: &str = "(move Slide Orthogonal)";
const ADD: &str = "(move Add (to (sites Empty)))";
const FULL: &str = "(is Full)";

fn program(players: u32, piece: &str, play: &str, end: &str) -> Program {
    let text = format!(
        r#"(game "Small" (players {players}) (equipment {{(board (square 4)) (piece "Disc" Each {piece})}})
            (rules (play {play}) (end (if {end} (result Mover Win)))))"#
    );
    let game = Game::compile(&Source::new("small", text), &Settings::new()).unwrap();
    game.programs().next().unwrap().clone()
}

/// Snapshots the part of the program whose heading ends so.
fn check(name: &str, part: &str, program: &Program) {
    let index = PASSES.iter().position(|pass| pass.name == name).unwrap();
    let [before, after] = [index, index + 1].map(|count| {
        let program = optimised(program, &PASSES[..count]);
        program.verify().unwrap();
        let printed = program.print(&|_| String::new());
        let mut parts = printed.split("\n\n");
        parts
            .find(|text| {
                text.lines()
                    .next()
                    .is_some_and(|heading| heading.ends_with(part))
            })
            .unwrap_or("")
            .to_owned()
    });
    assert_ne!(before, after, "{name} has nothing to do");
    insta::with_settings!({ snapshot_path => "../../snapshots/passes", prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(name, format!("BEFORE\n{}\n\nAFTER\n{}", before.trim_end(), after.trim_end()));
    });
}

#[test]
fn questions_makes_a_condition_of_a_generator() {
    check(
        "questions",
        "phase-moves:",
        &program(1, "", &format!("(if (can Move {ADD}) (move Pass))"), FULL),
    );
}

#[test]
fn prune_empties_a_list_that_nothing_adds_to() {
    check(
        "prune",
        "phase-moves:",
        &program(1, "", &format!("(if (is Pending) (move Pass) {ADD})"), FULL),
    );
}

#[test]
fn specialise_copies_a_rule_for_each_mover() {
    check("specialise", "phase-moves:", &program(2, "", ADD, FULL));
}

#[test]
fn inline_brings_the_rule_of_a_piece_into_view() {
    check(
        "inline",
        "moves:",
        &program(1, STEP, "(forEach Piece)", FULL),
    );
}

#[test]
fn simplify_knows_the_mover_and_the_bounds_of_a_site() {
    check("simplify", "moves:", &program(1, "", ADD, FULL));
}

#[test]
fn unlist_joins_moves_without_listing_them() {
    let play = "(append (forEach Site (sites Corners) (add (to 5))))";
    check("unlist", "moves:", &program(1, "", play, FULL));
}

#[test]
fn apply_records_the_actions_of_moves_that_are_never_chosen() {
    check(
        "apply",
        "then:",
        &program(1, "", "(move Pass (then (remove (sites Corners))))", FULL),
    );
}

#[test]
fn placing_needs_every_end_rule_to_be_blind_but_for_a_pattern() {
    let is_found = |end| {
        let rules = Rules::new(program(2, "", ADD, end), &Options::default());
        rules
            .remarks()
            .iter()
            .any(|remark| remark.pass == "placing")
    };
    assert!(is_found("(is Line 3)") && is_found("(is Connected {(sites Top) (sites Bottom)})"));
    assert!(
        !is_found("(and (is Line 3) (is Empty 0))")
            && !is_found("(and (is Line 3) (< (last To) 8))")
    );
}

#[test]
fn rays_tests_the_way_to_a_site_as_a_set() {
    check("rays", "draw:", &program(1, SLIDE, "(forEach Piece)", FULL));
}

#[test]
fn tabulate_makes_one_loop_of_directions_and_rays() {
    check(
        "tabulate",
        "moves:",
        &program(1, SLIDE, "(forEach Piece)", FULL),
    );
}

#[test]
fn tighten_drops_a_test_that_a_table_made_plain() {
    let hop = "(move Hop Orthogonal (between if:(is Occupied (between)) (apply (remove (between))))
        (to if:(is Empty (to))))";
    check(
        "tighten",
        "moves:",
        &program(1, hop, "(forEach Piece)", FULL),
    );
}

#[test]
fn aim_tries_only_the_pieces_that_could_reach_a_site() {
    let is_safe = "(all Sites (sites Occupied by:Mover) if:(!= (/ (site) 2) (to)))";
    check(
        "aim",
        "moves:",
        &program(
            1,
            "",
            &format!("(move Add (to (sites Empty) if:{is_safe}))"),
            FULL,
        ),
    );
}

#[test]
fn paths_finds_every_step_at_once() {
    check("paths", "draw:", &program(1, STEP, "(forEach Piece)", FULL));
}

#[test]
fn sets_tests_every_site_at_once() {
    check(
        "sets",
        "moves:",
        &program(
            1,
            "",
            "(move Add (to (sites Board) if:(= (who at:(to)) 0)))",
            FULL,
        ),
    );
}

#[test]
fn sample_draws_a_move_without_listing() {
    check(
        "sample",
        "draw:",
        &program(1, "", &format!("(or {ADD} (move Pass))"), FULL),
    );
}

#[test]
fn share_works_a_sum_out_once() {
    let sum = "(+ (* (state at:1) (value Piece at:2)) (* (state at:3) (value Piece at:4)))";
    check(
        "share",
        "moves:",
        &program(
            1,
            "",
            &format!("(if (> {sum} 2) (move Select (from {sum})) (move Pass))"),
            FULL,
        ),
    );
}

#[test]
fn fuse_performs_actions_as_they_come() {
    check(
        "fuse",
        "then:",
        &program(
            1,
            "",
            "(move Pass (then (and (addScore Mover 1) (moveAgain))))",
            FULL,
        ),
    );
}

#[test]
fn advance_performs_a_move_as_it_is_drawn() {
    check("advance", "ply:", &program(1, "", ADD, FULL));
}

#[test]
fn commit_leaves_a_move_made_once_it_has_passed() {
    let play = format!("(do {ADD} ifAfterwards:(is Empty 0))");
    check("commit", "ply:", &program(1, "", &play, FULL));
}
