//! No command loses a user's file, changes what a game means, trusts stale files or passes on control characters.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::common::{Folder, Ran, TRIO};
use serde_json::{Value, json};

const MODEL: &str = include_str!("../stored/model-1-lda.json");

fn run(folder: &Folder, line: &str) -> Ran {
    folder.run(&line.split(' ').collect::<Vec<_>>())
}

/// A folder with copies of these files of `tests/faults`.
fn with_faults(names: &[&str]) -> Folder {
    let (folder, faults) = (
        Folder::new(),
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/faults"),
    );
    names
        .iter()
        .for_each(|name| folder.write(name, fs::read(faults.join(name)).unwrap()));
    folder
}

fn bytes(folder: &Folder, name: &str) -> Vec<u8> {
    fs::read(folder.path(name)).unwrap()
}

fn contents(folder: &Folder) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let paths = walkdir::WalkDir::new(folder.path(""))
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    paths
        .map(|path| (path.clone(), fs::read(path).ok()))
        .collect()
}

#[track_caller]
fn assert_refused(folder: &Folder, line: &str, reason: &str) {
    let (before, ran) = (contents(folder), run(folder, line));
    assert!(
        ran.status == 2 && ran.err.contains(reason) && ran.out.is_empty(),
        "{line}: {ran:?}"
    );
    assert!(contents(folder) == before, "{line} changed the folder");
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(unit)
        .collect()
}

fn jar(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut jar = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in entries {
        jar.start_file(*name, zip::write::SimpleFileOptions::default())
            .unwrap();
        jar.write_all(text.as_bytes()).unwrap();
    }
    jar.finish().unwrap().into_inner()
}

mod outputs {
    use super::*;

    /// Each way to name an output, with the extension that it writes.
    const WRITERS: [(&str, &str); 13] = [
        ("render rows.lud --out", "svg"),
        ("tournament rows.lud --out", "html"),
        ("tournament rows.lud --plies", "csv"),
        ("model m.json --plot", "svg"),
        ("balance rows.lud --suggest", "lud"),
        ("balance rows.lud --out", "html"),
        ("playout rows.lud --out", "json"),
        ("playout rows.lud --concepts", "csv"),
        ("train rows.lud --out", "json"),
        ("train rows.lud --out new.json --plot", "svg"),
        (
            "train rows.lud --out new.json --restart --checkpoint",
            "checkpoint",
        ),
        ("expand rows.lud --out", "lud"),
        ("new", "lud"),
    ];

    fn workshop() -> Folder {
        let folder = with_faults(&["rows.lud"]);
        folder.write("m.json", MODEL);
        folder
    }

    #[test]
    fn no_description_is_replaced_whatever_its_name() {
        let folder = workshop();
        folder.write("notes.LUD", "only an idea so far");
        for (command, extension) in WRITERS {
            folder.write(
                &format!("other.{extension}"),
                utf16(&TRIO.replace("Each)", "Each"), u16::to_le_bytes),
            );
            folder.write(
                &format!("part.{extension}"),
                "// A define\n(define \"Won\" (is Line 3))",
            );
            assert_refused(
                &folder,
                &format!("{command} ./rows.lud"),
                "cannot write ./rows.lud: it",
            );
            for name in [
                "notes.LUD".to_owned(),
                format!("other.{extension}"),
                format!("part.{extension}"),
            ] {
                assert_refused(
                    &folder,
                    &format!("{command} {name}"),
                    "is a game description",
                );
            }
        }
        assert_refused(
            &folder,
            "map rows.lud hex --out other.svg",
            "is a game description",
        );
    }

    #[test]
    fn suggest_takes_no_game_for_its_output() {
        let folder = Folder::new();
        ["a.lud", "b.lud"]
            .iter()
            .for_each(|name| folder.write(name, TRIO));
        assert_refused(
            &folder,
            "balance --suggest a.lud b.lud",
            "cannot write a.lud",
        );
    }

    #[test]
    fn an_extension_that_would_mislead_is_refused() {
        let folder = workshop();
        for (command, extension) in WRITERS.into_iter().filter(|writer| writer.0 != "new") {
            assert_refused(
                &folder,
                &format!("{command} x.png"),
                &format!("should not end in .png; use .{extension}"),
            );
        }
        assert_refused(&folder, "render rows.lud --trial --out x.svg", "use .html");
        assert_refused(&folder, "render rows.lud --dot --out x.svg", "use .dot");
        for name in ["plain", "LOUD.SVG", "LOUD.SVG"] {
            run(&folder, &format!("render rows.lud --out {name}")).ok();
            assert!(folder.read(name).contains("<svg"));
        }
    }

    #[test]
    #[cfg(unix)]
    fn no_input_and_no_other_output_is_replaced_however_it_is_reached() {
        let folder = workshop();
        let link =
            |from: &str, to: &str| std::os::unix::fs::symlink(to, folder.path(from)).unwrap();
        link("soft.html", "m.json");
        link("dangling", "later");
        link("here", ".");
        fs::hard_link(folder.path("m.json"), folder.path("hard.svg")).unwrap();
        folder.write("defs", jar(&[("def/a.def", "(define \"A\" 1)")]));
        for (line, reason) in [
            (
                "tournament awale --agents random,m.json --out m.json",
                "the model of an agent",
            ),
            (
                "tournament awale --agents m.json:depth=1 --out soft.html",
                "the model of an agent",
            ),
            (
                "balance awale --agent m.json --out soft.html",
                "the model of an agent",
            ),
            (
                "render awale --agents m.json --out hard.svg",
                "the model of an agent",
            ),
            (
                "map awale kalah --agent m.json --out hard.svg",
                "the model of an agent",
            ),
            ("model m.json --plot hard.svg", "the model itself"),
            (
                "render hex --defs defs --out here/defs",
                "the library of defines",
            ),
            (
                "tournament hex --out both --plies here/both",
                "two different files",
            ),
            (
                "playout hex --out later --concepts dangling",
                "two different files",
            ),
            (
                "map hex nim --out t.svg --out here/t.svg",
                "two different files",
            ),
            (
                "train awale --out new.json --checkpoint new.json",
                "two different files",
            ),
            ("check rows.lud --play 1 --out m.json", "is a file"),
        ] {
            assert_refused(&folder, line, reason);
        }
    }

    #[test]
    #[cfg(unix)]
    fn standard_output_is_written_to_and_never_replaced() {
        let folder = Folder::new();
        assert!(
            run(&folder, "render nim --out /dev/stdout")
                .ok()
                .contains("<svg")
        );
        folder.write("log", "earlier\n");
        let into_log = |out: &str| {
            let log = File::options()
                .append(true)
                .open(folder.path("log"))
                .unwrap();
            folder
                .command(&["render", "nim", "--out", out])
                .stdout(log)
                .output()
                .unwrap()
                .status
                .code()
        };
        assert_eq!(
            [into_log("/dev/stdout"), into_log("log")],
            [Some(0), Some(2)]
        );
        assert!(folder.read("log").starts_with("earlier\n<"));
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_signal_leaves_the_folder_as_it_was() {
        let folder = Folder::new();
        folder.write("trials.json", "the last run's");
        let before = contents(&folder);
        for signal in ["INT", "TERM", "KILL"] {
            let line = "playout hex --seconds 20 --out trials.json --concepts /dev/stdout";
            let mut child = folder
                .command(&line.split(' ').collect::<Vec<_>>())
                .spawn()
                .unwrap();
            // Once rows arrive, trials are being written too.
            child
                .stdout
                .as_mut()
                .unwrap()
                .read_exact(&mut [0; 50_000])
                .unwrap();
            let kill = format!("kill -{signal} {}", child.id());
            assert!(
                std::process::Command::new("sh")
                    .args(["-c", &kill])
                    .status()
                    .unwrap()
                    .success()
            );
            // A shell's background jobs ignore Ctrl-C; those end at the closed pipe.
            drop(child.stdout.take());
            child.wait().unwrap();
            assert!(contents(&folder) == before, "{signal}");
        }
    }
}

mod rewriting {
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
        assert_eq!(run(&folder, "check game.lud").status, 1, "{slip}");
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
            after != before
                && after.starts_with(b"// \xcf\xf0\xe0\xe2\xe8\xeb\xe0 \xe8\xe3\xf0\xfb\n")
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
                let tidy = format!("//  @ \t\n{}", TRIO.replace("Trio", "Two\n  @"))
                    .replace('\n', line_break);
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
}

mod reading {
    use super::*;

    const TRIALS: &str = include_str!("../stored/trials-1-kalah.json");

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
            let mut child = folder
                .command(&["replay", "t.json", "--format", "json"])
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
        let ran =
            Folder::new().run_with_input(&["check", "-"], &utf16(TRIO, u16::to_le_bytes)[2..]);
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
}

mod freshness {
    use lsp_server::{Message, Notification, Request};

    use super::*;

    fn stale() -> Folder {
        with_faults(&["stale/g.lud", "stale/def/f.def"])
    }

    fn set_field(folder: &Folder, board: &str) {
        folder.write("stale/def/f.def", format!("(define \"Field\" {board})"));
    }

    #[test]
    fn serve_reads_defines_at_each_load() {
        let folder = stale();
        let mut server = folder
            .command(&["serve", "--defs", "stale/def"])
            .spawn()
            .unwrap();
        let mut replies = BufReader::new(server.stdout.take().unwrap()).lines();
        let mut cells = || {
            let (load, board) = (
                json!({"op": "load", "path": "stale/g.lud"}),
                json!({"op": "board"}),
            );
            writeln!(server.stdin.as_mut().unwrap(), "{load}\n{board}").unwrap();
            serde_json::from_str::<Value>(&replies.nth(1).unwrap().unwrap()).unwrap()["cells"]
                .take()
        };
        assert_eq!(cells(), 16);
        set_field(&folder, "(square 5)");
        assert_eq!(cells(), 25);
        server.wait().unwrap();
    }

    #[test]
    fn the_page_follows_a_define_and_a_subgame() {
        let folder = stale();
        folder.write(
            "stale/series.lud",
            include_str!("../faults/match/series.lud"),
        );
        folder.write("stale/Leg.lud", folder.read("stale/g.lud"));
        let arguments = [
            "play",
            "stale/series.lud",
            "--defs",
            "stale/def",
            "--web",
            "--agents",
            "human",
        ];
        let mut server = folder.command(&arguments).spawn().unwrap();
        let said = BufReader::new(server.stdout.take().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap();
        let host = said.split('/').nth(2).unwrap().split(' ').next().unwrap();
        let comes_to_show = |site: &str| {
            (0..200).any(|_| {
                std::thread::sleep(Duration::from_millis(50));
                let mut stream = std::net::TcpStream::connect(host).unwrap();
                let head =
                    format!("Host: {host}\r\nContent-Type: application/json\r\nContent-Length: 10");
                write!(
                    stream,
                    "POST /table HTTP/1.1\r\n{head}\r\nConnection: close\r\n\r\n{{\"seen\":0}}"
                )
                .unwrap();
                std::io::read_to_string(stream)
                    .unwrap()
                    .contains(&format!("\"{site}\""))
            })
        };
        let mut shown = vec![comes_to_show("D4")];
        set_field(&folder, "(square  5)");
        shown.push(comes_to_show("E5"));
        folder.write("stale/Leg.lud", TRIO.replace("square 3", "square 6"));
        shown.push(comes_to_show("F6"));
        server.kill().and_then(|()| server.wait()).unwrap();
        assert_eq!(shown, [true; 3]);
    }

    #[test]
    fn the_language_server_sees_a_define_that_another_program_changed() {
        let folder = stale();
        let mut server = folder
            .command(&["lsp", "--defs", "stale/def"])
            .spawn()
            .unwrap();
        let (mut input, mut replies) = (
            server.stdin.take().unwrap(),
            BufReader::new(server.stdout.take().unwrap()),
        );
        let mut send = |message: Message| message.write(&mut input).unwrap();
        send(Request::new(1.into(), "initialize".into(), json!({"capabilities": {}})).into());
        Message::read(&mut replies).unwrap();
        send(Notification::new("initialized".into(), json!({})).into());
        let mut errors = |text: &str| {
            let document =
                json!({"uri": "file:///g.lud", "languageId": "lud", "version": 1, "text": text});
            send(
                Notification::new(
                    "textDocument/didOpen".into(),
                    json!({"textDocument": document}),
                )
                .into(),
            );
            let Ok(Some(Message::Notification(note))) = Message::read(&mut replies) else {
                panic!("no diagnostics")
            };
            note.params["diagnostics"].as_array().unwrap().len()
        };
        let game = folder.read("stale/g.lud");
        assert_eq!(errors(&game), 0);
        set_field(&folder, "(square True)");
        assert_eq!(errors(&game), 1);
        assert_eq!(errors(&"()".repeat(1_000_000)), 1);
        drop(input);
        server.wait().unwrap();
    }

    #[test]
    fn a_cached_distance_follows_defines_and_subgames() {
        let folder = with_faults(&[
            "stale/g.lud",
            "stale/def/f.def",
            "match/series.lud",
            "match/Leg.lud",
        ]);
        let line =
            "distance stale/g.lud match/series.lud nim --defs stale/def --trials 5 --format csv";
        let cached = || run(&folder, &format!("{line} --cache cache")).ok();
        let mut seen = vec![cached()];
        for (name, text) in [
            ("stale/def/f.def", "(define \"Field\" (hex 3))"),
            ("match/Leg.lud", &TRIO.replace("Win", "Loss")),
        ] {
            folder.write(name, text);
            let now = cached();
            assert!(
                now == run(&folder, &format!("{line} --no-cache")).ok() && !seen.contains(&now),
                "{name}"
            );
            seen.push(now);
        }
    }

    #[test]
    fn a_checkpoint_of_a_match_belongs_to_its_subgames() {
        let folder = with_faults(&["match/series.lud", "match/Leg.lud"]);
        let train =
            "train match/series.lud --depth 1 --games 64 --rounds 2 --out m.json --stop-after 1";
        run(&folder, train).ok();
        folder.write(
            "match/Leg.lud",
            folder.read("match/Leg.lud").replace("Win", "Loss"),
        );
        assert_refused(&folder, train, "other rules");
    }

    #[test]
    fn the_cache_evicts_what_was_used_longest_ago() {
        let (folder, line) = (
            Folder::new(),
            "distance nim tic-tac-toe --trials 3 --cache cache",
        );
        run(&folder, line).ok();
        let listing = || {
            fs::read_dir(folder.path("cache/profiles"))
                .unwrap()
                .map(|entry| entry.unwrap().path())
        };
        let day = |number: u64| SystemTime::UNIX_EPOCH + Duration::from_secs(number * 86_400);
        let mut kept: Vec<PathBuf> = listing().collect();
        kept.iter()
            .for_each(|path| File::open(path).unwrap().set_modified(day(1)).unwrap());
        for (number, name, stays) in [
            (2, "notes".into(), true),
            (3, "a".repeat(32), false),
            (4, "b".repeat(32), true),
        ] {
            let path = folder.path("cache/profiles").join(name);
            File::create(&path)
                .and_then(|file| file.set_len(200 << 20).and(file.set_modified(day(number))))
                .unwrap();
            kept.extend(stays.then_some(path));
        }
        run(&folder, line).ok();
        assert!(listing().count() == kept.len() && kept.iter().all(|path| path.exists()));
    }
}

mod showing {
    use super::*;

    #[test]
    #[cfg(unix)]
    fn no_control_character_is_passed_on() {
        const WILD: &str = "\x1b[2J\x07\x7f\u{9b}\u{202e}\u{2066}\u{fffe}";
        let (folder, file) = (Folder::new(), format!("in{WILD}/a{WILD}.lud"));
        let option =
            format!("(option \"S{WILD}\" <S> args:{{<n>}} {{(item \"x{WILD}\" <3> \"\")}})");
        let game = TRIO
            .replace("Trio", WILD)
            .replace("Disc", &format!("D{WILD}"))
            .replace("square 3", "square <S>")
            + &option;
        folder.write(&file, &game);
        folder.write(
            "bad.lud",
            game.replace("(is Line 3)", &format!("(\"W{WILD}\") // {WILD}\n")),
        );
        let mut texts = Vec::new();
        for line in [
            "check bad.lud",
            "check bad.lud --format json",
            "check bad.lud --format csv",
            "check GAME --explain-speed --option none",
            "check missing/GAME",
            "check --GAME",
            "concepts GAME",
            "fmt --check GAME",
            "structure GAME",
            "structure GAME --format csv",
            "playout GAME --trials 1 --concepts out/moves.csv",
            "tournament GAME --sweep --agents random --games 1 --no-cache --out out/t.html --plies out/t.csv",
            "render GAME --plies 3 --out out/a.svg",
            "render GAME --trial --out out/a.html",
            "render GAME --dot --out out/a.dot",
            "distance GAME nim --no-cache --trials 2",
            "distance GAME nim --no-cache --trials 2 --format json",
            "map GAME nim bad.lud --no-cache --trials 2 --out out/m.html --out out/m.svg --out out/m.nwk --out out/m.csv",
        ] {
            fs::create_dir_all(folder.path("out")).unwrap();
            let ran = run(&folder, &line.replace("GAME", &file));
            assert!(
                line.starts_with("render") || ran.out.len() + ran.err.len() > 0,
                "{line}"
            );
            texts.push((line.to_owned(), ran.out + &ran.err));
        }
        let written: Vec<_> = fs::read_dir(folder.path("out"))
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .collect();
        assert_eq!(written.len(), 10);
        texts.extend(written.iter().map(|path| {
            (
                path.display().to_string(),
                fs::read_to_string(path).unwrap(),
            )
        }));
        for (origin, text) in texts {
            let is_wild =
                |character: char| WILD.contains(character) && !character.is_ascii_graphic();
            assert!(!text.contains(is_wild), "{origin}: {text:?}");
        }
        assert_eq!(
            folder.run(&["concepts", &file, "--format", "json"]).json()[0]["path"],
            file
        );
    }

    #[test]
    fn newick_leaves_are_unique() {
        let folder = Folder::new();
        ["a/game.lud", "b/game.lud", "b/solo.lud"]
            .iter()
            .for_each(|name| folder.write(name, TRIO));
        run(
            &folder,
            "map a b a/game.lud --no-cache --trials 2 --out t.nwk",
        )
        .ok();
        let tree = folder.read("t.nwk");
        let mut leaves: Vec<_> = tree.split('\'').skip(1).step_by(2).collect();
        leaves.sort();
        assert_eq!(leaves, ["a/game", "a/game #2", "b/game", "solo"]);
    }

    #[test]
    fn the_plotted_band_is_the_printed_interval() {
        let (folder, mut model) = (Folder::new(), serde_json::from_str::<Value>(MODEL).unwrap());
        model["curve"] = json!([
            {"games": 25, "value": 0.0, "interval": [0.0, 0.324]},
            {"games": 50, "value": 0.9, "interval": [0.6, 0.98]},
        ]);
        folder.write("m.json", model.to_string());
        run(&folder, "model m.json --plot curve.svg").ok();
        let text = folder.read("curve.svg");
        let svg = roxmltree::Document::parse(&text).unwrap();
        let tick = |label| {
            svg.descendants()
                .find(|node| node.text() == Some(label))
                .unwrap()
                .attribute("y")
                .unwrap()
        };
        let [bottom, top] = ["0", "100"].map(|label| tick(label).parse::<f64>().unwrap());
        let band = svg
            .descendants()
            .find(|node| node.has_tag_name("polygon"))
            .unwrap()
            .attribute("points")
            .unwrap();
        let heights = band
            .split_whitespace()
            .map(|corner| corner.split_once(',').unwrap().1.parse::<f64>().unwrap());
        let percents: Vec<_> = heights
            .map(|y| format!("{:.1}", 100.0 * (bottom - y) / (bottom - top)))
            .collect();
        assert_eq!(percents, ["32.4", "98.0", "60.0", "0.0"]);
    }
}
