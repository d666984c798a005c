//! `gdc ir`.

use crate::common::Folder;

#[test]
fn a_program_is_printed_with_the_lines_and_defines_that_it_comes_from() {
    let printed = Folder::new().run(&["ir", "tic-tac-toe"]).ok();
    insta::with_settings!({ snapshot_path => "../../snapshots/ir", prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!("tic-tac-toe", printed);
    });
}

#[test]
fn an_option_changes_the_program() {
    let printed = |size: &str| {
        Folder::new()
            .run(&["ir", "hex", "--option", &format!("Board Size/{size}")])
            .ok()
    };
    assert!(printed("5x5").contains("{0..24}"));
    assert!(printed("7x7").contains("{0..48}"));
}

#[test]
fn passes_run_up_to_the_one_that_is_named_unless_they_are_skipped() {
    let has_tables = |flags: &[&str]| {
        Folder::new()
            .run(&[&["ir", "hex"], flags].concat())
            .ok()
            .contains("row-of-")
    };
    assert!(!has_tables(&["--after", "simplify"]));
    assert!(has_tables(&["--after", "tighten"]));
    assert!(!has_tables(&["--after", "tighten", "--skip", "tabulate"]));
    assert_eq!(
        Folder::new()
            .run(&["ir", "tic-tac-toe", "--after", "simplifying"])
            .status,
        2
    );
}

#[test]
fn a_game_with_errors_has_no_program() {
    let ran = Folder::new().run_with_input(&["ir", "-"], r#"(game "Bare" (players 2))"#);
    assert_eq!((ran.status, ran.out.as_str()), (1, ""));
}
