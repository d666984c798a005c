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
        serde_json::from_str::<Value>(&replies.nth(1).unwrap().unwrap()).unwrap()["cells"].take()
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
        include_str!("../../faults/match/series.lud"),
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
    let line = "distance stale/g.lud match/series.lud nim --defs stale/def --trials 5 --format csv";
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
