//! Files as people save them, and the commands that change files.

use crate::common::{Folder, TRIO};

fn first_error(text: impl AsRef<[u8]>) -> String {
    let ran = Folder::new().run_with_input(&["check", "-", "--format", "json"], text);
    assert_eq!(ran.status, 1, "{ran:?}");
    ran.json()[0]["diagnostics"][0]["message"]
        .as_str()
        .unwrap()
        .to_owned()
}

#[test]
fn every_way_of_saving_means_the_same() {
    let clean = TRIO.replace("Trio", "Café \\\"à trois\\\"\n// €");
    let utf16 = |unit: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{clean}")
            .encode_utf16()
            .flat_map(unit)
            .collect()
    };
    let windows = clean
        .chars()
        .map(|letter| if letter == '€' { 0x80 } else { letter as u8 })
        .collect();
    let saved: [(&str, Vec<u8>); 9] = [
        ("crlf.lud", clean.replace('\n', "\r\n").into()),
        ("cr.lud", clean.replace('\n', "\r").into()),
        ("tabs.lud", clean.replace("    ", "\t").into()),
        ("bom.lud", format!("\u{feff}{clean}").into()),
        ("little.lud", utf16(u16::to_le_bytes)),
        ("big.lud", utf16(u16::to_be_bytes)),
        ("windows.lud", windows),
        ("unended.lud", clean.trim_end().into()),
        ("棋 é/SHOUT.LUD", clean.clone().into()),
    ];
    let folder = Folder::new();
    let expected = folder.run_with_input(&["expand", "-"], &clean).ok();
    assert!(
        expected.contains("\"Café \\\"à trois\\\"\n// €\""),
        "{expected}"
    );
    for (name, bytes) in &saved {
        folder.write(name, bytes);
        assert_eq!(folder.run(&["expand", name]).ok(), expected, "{name}");
    }
    assert_eq!(
        folder.run(&["check", "."]).ok(),
        "Checked 9 games: no errors, 0 warnings\n"
    );
}

#[test]
fn damage_from_a_word_processor_is_named() {
    assert!(first_error(TRIO.replace("\"Disc\"", "“Disc”")).contains("curly quotes"));
    assert!(first_error(TRIO.replace("players 2", "players\u{a0}2")).contains("no-break space"));
    assert!(first_error(TRIO.repeat(2)).contains("second game"));
    assert!(first_error("// nothing yet\n").contains("no game"));
}

#[test]
fn fix_mends_what_is_certain_and_keeps_the_line_breaks() {
    let folder = Folder::new();
    let old = TRIO
        .replace("(move Add (to (sites Empty)))", "(to (empty))")
        .replace("is Line", "line");
    folder.write(
        "old.lud",
        old.replace("\"Disc\"", "“Disc”")
            .replace("Mover", "mover")
            .replace('\n', "\r\n"),
    );
    folder.run(&["check", "--fix", "old.lud"]).ok();
    assert_eq!(folder.read("old.lud"), TRIO.replace('\n', "\r\n"));
}

#[test]
fn fix_leaves_a_guess_to_the_author() {
    let (folder, text) = (
        Folder::new(),
        TRIO.replace("(is Line 3)", "(\"WinByLin\" 3)"),
    );
    folder.write("game.lud", &text);
    assert_eq!(folder.run(&["check", "--fix", "game.lud"]).status, 1);
    assert_eq!(folder.read("game.lud"), text);
}

#[test]
fn fmt_keeps_comments_and_leaves_a_broken_file_alone() {
    let (folder, commented) = (
        Folder::new(),
        TRIO.replace("(players 2)", "(players 2) // a pair"),
    );
    let broken = commented.replace("    ", " ").replace("Each)", "Each");
    folder.write("good.lud", commented.replace("    ", " "));
    folder.write("broken.lud", &broken);
    let listed = folder.run(&["fmt", "--check", "good.lud"]);
    assert_eq!((listed.status, &*listed.out), (1, "good.lud\n"));
    assert_eq!(folder.run(&["fmt", "."]).status, 1);
    assert_eq!(
        (folder.read("good.lud"), folder.read("broken.lud")),
        (commented, broken)
    );
    folder.run(&["fmt", "--check", "good.lud"]).ok();
}

#[test]
fn new_starts_a_sound_game_and_never_overwrites() {
    let folder = Folder::new();
    folder
        .run(&["new", "five-alive", "--template", "gomoku"])
        .ok();
    assert!(
        folder
            .read("five-alive.lud")
            .contains("(game \"Five Alive\"")
    );
    assert_eq!(
        folder.run(&["check", "five-alive.lud"]).ok(),
        "Checked 1 game: no errors, 0 warnings\n"
    );
    folder.write("mine.lud", "my notes");
    assert_eq!(folder.run(&["new", "mine.lud"]).status, 2);
    assert_eq!(folder.read("mine.lud"), "my notes");
}

#[test]
fn all_options_finds_a_mistake_in_another_item_once() {
    let option = r#"(option "Size" <Size> args:{<n>} {(item "Small" <3> "")* (item "Large" <True> "")})
        (rulesets {(ruleset "Ruleset/Big" {"Size/Large"})})"#;
    let text = TRIO.replace("square 3", "square <Size:n>") + option;
    Folder::new().run_with_input(&["check", "-"], &text).ok();
    let found = Folder::new()
        .run_with_input(&["check", "-", "--all-options", "--format", "json"], &text)
        .json();
    let [only] = &found[0]["diagnostics"].as_array().unwrap()[..] else {
        panic!("{found:?}")
    };
    assert_eq!(only["line"], 12);
    assert_eq!(
        only["hints"].as_array().unwrap().last().unwrap(),
        "this shows with --option \"Size/Large\""
    );
}

#[test]
fn an_unreadable_path_is_wrong_usage_and_the_rest_are_still_checked() {
    let ran = Folder::new().run(&["check", "missing.lud", "hex", "--format", "json"]);
    assert_eq!((ran.status, ran.json()[0]["ok"].as_bool()), (2, Some(true)));
    assert!(ran.err.contains("cannot read missing.lud"), "{ran:?}");
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    for command in [
        &["reference"][..],
        &["games"],
        &["check", "hex"],
        &["expand", "hex"],
        &["completions", "bash"],
    ] {
        let output = Folder::new()
            .command(command)
            .stdout(writer.try_clone().unwrap())
            .current_dir(".")
            .output()
            .unwrap();
        assert_eq!(
            (output.status.code(), &output.stderr[..]),
            (Some(0), &b""[..]),
            "{command:?}"
        );
    }
}
