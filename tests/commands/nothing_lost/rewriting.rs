use super::*;

#[test]
fn fix_does_not_invert_a_rule() {
    let folder = with_faults(&["fix-inverts.lud"]);
    let (before, ran) = (
        contents(&folder),
        run(&folder, "check --fix fix-inverts.lud"),
    );
    assert!(
        ran.status == 1 && ran.err.contains("did you mean"),
        "{ran:?}"
    );
    assert!(contents(&folder) == before);
}

/// The game with one slip, and what `--fix` makes of it.
fn slipped_and_fixed(right: &str, slip: &str) -> (String, String) {
    let defines = "(define \"Not\" (not #1)) (define \"Own\" (piece \"Disc#1\" #1))";
    let (folder, text) = (Folder::new(), TRIO.replace(right, slip) + defines);
    folder.write("game.lud", &text);
    // A constant with a small letter only earns a warning.
    let checked = run(&folder, "check game.lud");
    assert!(
        checked.status == 1 || checked.err.contains("W0102"),
        "{slip}"
    );
    run(&folder, "check --fix game.lud");
    (
        text.replace(defines, ""),
        folder.read("game.lud").replace(defines, ""),
    )
}

#[test]
fn fix_leaves_whatever_has_two_readings() {
    for (right, slip) in [
        ("Mover", "Movr"),
        ("Win", "Wins"),
        ("(players", "(playres"),
        ("(game", "(gaem"),
        ("Line 3", "Line 3 exatc:True"),
        ("(is Line 3)", "(moves Next)"),
        ("(is Line 3)", "(Not (is Line 3))"),
        ("(is Line 3)", "(or (is Line 3) ; (no Moves Next)\n)"),
        ("(move Add (to (sites Empty)))", "(to (sites Empty))"),
        ("(piece \"Disc\" Each)", "(\"Own\" each)"),
        ("Empty", "{1,5}"),
        ("Empty", "{1–5}"),
        ("Empty", "{1\u{200b}0}"),
        ("Empty", "{1\u{a0}000}"),
        ("\"Trio\"", "'Tom's Trio'"),
        ("Each)", "Each"),
    ] {
        let (slipped, fixed) = slipped_and_fixed(right, slip);
        assert_eq!(fixed, slipped);
    }
}

#[test]
fn fix_mends_whatever_has_one() {
    for (right, slip) in [
        ("Mover", "MOVER"),
        ("(players", "(Players"),
        ("(players", "(mode"),
        ("(game", "(Game"),
        ("is Line", "is line"),
        ("is Line", "isLine"),
        ("players 2", "players\u{a0}2"),
        ("\"Trio\"", "'Trio'"),
    ] {
        assert_eq!(slipped_and_fixed(right, slip).1, TRIO, "{slip}");
    }
}

#[test]
fn fmt_keeps_a_cyrillic_comment() {
    let folder = with_faults(&["cp1251.lud"]);
    let before = bytes(&folder, "cp1251.lud");
    run(&folder, "fmt cp1251.lud").ok();
    let after = bytes(&folder, "cp1251.lud");
    assert!(
        after != before && after.starts_with(b"// \xcf\xf0\xe0\xe2\xe8\xeb\xe0 \xe8\xe3\xf0\xfb\n")
    );
}

#[test]
fn fmt_and_fix_keep_the_bytes_of_comments_and_strings() {
    let wide = |unit| move |text: &str| utf16(&text.replace('@', "棋 é"), unit);
    let narrow = |words: &'static [u8]| {
        move |text: &str| {
            text.split('@')
                .map(str::as_bytes)
                .collect::<Vec<_>>()
                .join(words)
        }
    };
    type Saver<'a> = &'a dyn Fn(&str) -> Vec<u8>;
    let savers: [Saver; 8] = [
        &narrow(b"Caf\xe9 \x96 \x80"),
        &narrow(b"\xcf\xf0\xe0\xe2\xe8\xeb\xe0"),
        // In Shift JIS the last character ends in the byte of a backslash.
        &narrow(b"\x82\xb1\x82\xea\x82\xcd\x83\x51\x81\x5b\x83\x80\x82\xcc\x95\x5c"),
        &narrow(b"\xd3\xce\xcf\xb7\xb9\xe6\xd4\xf2"),
        &narrow(b"Caf\xc3\xa9 and caf\xe9"),
        &|text: &str| format!("\u{feff}{}", text.replace('@', "棋")).into_bytes(),
        &wide(u16::to_le_bytes),
        &wide(u16::to_be_bytes),
    ];
    for (index, save) in savers.into_iter().enumerate() {
        for line_break in ["\n", "\r\n", "\r"] {
            let tidy =
                format!("//  @ \t\n{}", TRIO.replace("Trio", "Two\n  @")).replace('\n', line_break);
            let folder = Folder::new();
            folder.write(
                "game.lud",
                save(&tidy.replace("(players 2", "( Players   2")),
            );
            run(&folder, "fmt game.lud").ok();
            run(&folder, "check --fix game.lud").ok();
            assert_eq!(
                bytes(&folder, "game.lud"),
                save(&tidy),
                "{index} {line_break:?}"
            );
        }
    }
}

#[test]
fn a_file_that_cannot_be_kept_is_left_alone() {
    let untidy = TRIO.replace("(players 2", "( Players   2");
    for (saved, reason) in [
        (
            [b"\xef\xbb\xbf// caf\xe9\n", untidy.as_bytes()].concat(),
            "could not be written back",
        ),
        (
            untidy.replace("Trio", "One\r\nTwo").into_bytes(),
            "mixes styles of line break",
        ),
    ] {
        let folder = Folder::new();
        folder.write("game.lud", &saved);
        for ran in [
            run(&folder, "fmt game.lud"),
            run(&folder, "check --fix game.lud"),
        ] {
            assert!(ran.status == 1 && ran.err.contains(reason), "{ran:?}");
            assert_eq!(bytes(&folder, "game.lud"), saved);
        }
    }
}
