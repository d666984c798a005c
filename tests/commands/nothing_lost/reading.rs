use super::*;

const TRIALS: &str = include_str!("../../stored/trials-1-kalah.json");

#[test]
fn models_and_trials_read_alike_however_they_are_saved() {
    let folder = Folder::new();
    for (command, clean) in [("model", MODEL), ("replay", TRIALS)] {
        let shown = |saved: &[u8]| {
            folder.write("saved.json", saved);
            run(&folder, &format!("{command} saved.json --format json")).ok()
        };
        let (expected, marked) = (
            shown(clean.as_bytes()),
            format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        );
        for saved in [
            marked.into_bytes(),
            utf16(clean, u16::to_le_bytes),
            utf16(clean, u16::to_be_bytes),
        ] {
            assert_eq!(shown(&saved), expected);
        }
    }
}

#[test]
fn trials_may_come_before_their_header_or_through_a_pipe() {
    let folder = Folder::new();
    folder.write("clean.json", TRIALS);
    let expected = run(&folder, "replay clean.json --format csv").ok();
    let fields: serde_json::Map<_, _> = serde_json::from_str(TRIALS).unwrap();
    folder.write(
        "turned.json",
        format!("{:#}", fields.into_iter().rev().collect::<Value>()),
    );
    assert_eq!(
        run(&folder, "replay turned.json --format csv").ok(),
        expected
    );
    if cfg!(unix) {
        assert_eq!(
            folder
                .run_with_input(&["replay", "/dev/stdin", "--format", "csv"], TRIALS)
                .ok(),
            expected
        );
    }
    folder.write("cut.json", &TRIALS[..TRIALS.len() - 5]);
    assert_refused(&folder, "replay cut.json --format csv", "EOF");
}

#[test]
#[cfg(target_os = "linux")]
fn ten_times_the_trials_take_no_more_memory() {
    let folder = Folder::new();
    let peak_kib = |trials: usize| {
        run(
            &folder,
            &format!("playout tic-tac-toe --trials {trials} --out t.json"),
        )
        .ok();
        // Native code, which only the longer run would start, takes a fixed 4 MB more.
        let mut child = folder
            .command(&["replay", "t.json", "--format", "json"])
            .env("GDC_BACKEND", "closures")
            .spawn()
            .unwrap();
        // The last lines are too many for the pipe, so the process is still there to be asked.
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        lines.nth(trials - 1000).unwrap().unwrap();
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        assert!(lines.count() == 999 && child.wait().unwrap().success());
        status
            .split("VmHWM:")
            .nth(1)
            .unwrap()
            .split_whitespace()
            .next()
            .unwrap()
            .parse::<u64>()
            .unwrap()
    };
    let (few, many) = (peak_kib(2000), peak_kib(20_000));
    assert!(many < few + 4096, "{few} KiB, then {many} KiB");
}

#[test]
fn utf16_without_its_mark_is_named() {
    let ran = Folder::new().run_with_input(&["check", "-"], &utf16(TRIO, u16::to_le_bytes)[2..]);
    assert!(ran.status == 1 && ran.err.contains("UTF-16"), "{ran:?}");
}

#[test]
fn a_define_is_found_after_a_slash_on_its_line() {
    let folder = with_faults(&["uses-won.lud", "defs/two.def"]);
    assert_eq!(
        run(&folder, "check uses-won.lud --defs defs").ok(),
        "Checked 1 game: no errors, 0 warnings\n"
    );
}

#[test]
fn the_attribute_files_of_macos_are_skipped() {
    let (folder, junk) = (
        with_faults(&["uses-won.lud", "defs/two.def"]),
        "\0\x05\x16\x07(define \"Won\" (",
    );
    folder.write("._uses-won.lud", junk);
    folder.write("defs/._two.def", junk);
    folder.write(
        "defs.jar",
        jar(&[
            ("def/._two.def", junk),
            ("def/two.def", &folder.read("defs/two.def")),
        ]),
    );
    for defs in ["defs", "defs.jar"] {
        assert_eq!(
            run(&folder, &format!("check . --defs {defs}")).ok(),
            "Checked 1 game: no errors, 0 warnings\n"
        );
    }
}

#[test]
fn one_bad_path_stops_no_batch() {
    let folder = Folder::new();
    folder.write("games/a-broken.lud", "(game");
    folder.write("games/b-huge.lud", "");
    File::options()
        .write(true)
        .open(folder.path("games/b-huge.lud"))
        .unwrap()
        .set_len(1 << 30)
        .unwrap();
    folder.write("games/y.lud", TRIO.replace("Line 3", "Line  2"));
    folder.write("games/z.lud", TRIO.replace("Line 3", "Line  3"));
    folder.write("empty/notes.txt", "");
    let compare = "--no-cache --trials 3 --format json";
    for (command, flags) in [
        ("check", "--format json"),
        ("concepts", "--format json"),
        ("fmt", "--check"),
        ("distance", compare),
        ("map", compare),
        ("nearest nim", compare),
    ] {
        let ran = run(
            &folder,
            &format!("{command} missing.lud empty games {flags}"),
        );
        assert!(
            ran.status == 2 && ran.out.contains("y.lud") && ran.out.contains("z.lud"),
            "{command}: {ran:?}"
        );
        assert!(
            ["missing.lud", "empty", "b-huge.lud"]
                .iter()
                .all(|name| ran.err.contains(name)),
            "{ran:?}"
        );
    }
}

#[test]
fn a_huge_text_is_refused_in_few_words() {
    let folder = Folder::new();
    let deep = format!(
        "{}{}{}",
        "(a\n".repeat(250),
        "b\n".repeat(100_000),
        ")".repeat(250)
    );
    for (text, commands, reason) in [
        (
            "()".repeat(7_500_000),
            &["check", "fmt"][..],
            "tokens, which is the limit",
        ),
        (
            ",".repeat(2_000_000),
            &["check", "fmt"],
            "tokens, which is the limit",
        ),
        (
            format!("(item {}", "< ".repeat(100_000)) + ")",
            &["check", "fmt"],
            "is never closed",
        ),
        (
            format!("\"{}\" {}", "a".repeat(1_000_000), "? ".repeat(1000)),
            &["check", "fmt"],
            "has no meaning",
        ),
        (
            TRIO.replace("Mover", &"M".repeat(1_000_000)),
            &["check"],
            "unknown word",
        ),
        (deep, &["fmt"], "limit of 16 MiB"),
    ] {
        folder.write("huge.lud", text);
        for command in commands {
            let Ran { status, err, .. } = folder.run(&[command, "huge.lud"]);
            assert!(err.len() < 100_000, "{command}: {reason}");
            assert!(status == 1 && err.contains(reason), "{command}: {err}");
        }
    }
}
