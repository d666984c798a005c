//! The bundled games and the generated pages are as the tools would have them.

use crate::common::Folder;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn bundled_games_are_formatted_and_draw_no_comment_under_any_option() {
    let games = format!("{ROOT}/games");
    assert_eq!(Folder::new().run(&["fmt", "--check", &games]).out, "");
    let ran = Folder::new().run(&["check", "--all-options", &games]);
    assert_eq!((ran.status, &*ran.err), (0, ""));
}

#[test]
fn an_expanded_game_stands_alone_and_expands_to_itself() {
    for (_, game) in gdc::Source::bundled_games() {
        let expanded = Folder::new().run(&["expand", game]).ok();
        assert!(
            !expanded.contains("(\"") && !expanded.contains("(option"),
            "{expanded}"
        );
        assert_eq!(
            Folder::new()
                .run_with_input(&["expand", "-"], &expanded)
                .ok(),
            expanded
        );
    }
}

#[test]
fn the_ludeme_reference_is_up_to_date() {
    let page = std::fs::read_to_string(format!("{ROOT}/docs/ludemes.md")).unwrap();
    assert!(
        Folder::new().run(&["reference"]).ok() == page,
        "run `gdc reference > docs/ludemes.md`"
    );
}
