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
    let link = |from: &str, to: &str| std::os::unix::fs::symlink(to, folder.path(from)).unwrap();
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
