//! Talks to `gdc lsp` as an editor does.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout};

use crate::common::{Folder, TRIO};
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

const URI: &str = "file:///nowhere/trio.lud";

struct Editor {
    server: Child,
    replies: BufReader<ChildStdout>,
    requests: i32,
}

impl Editor {
    fn launch() -> Editor {
        let mut server = Folder::new()
            .command(&["lsp"])
            .current_dir(".")
            .spawn()
            .unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap());
        Editor {
            server,
            replies,
            requests: 0,
        }
    }

    /// Starts a server, and opens a text in it.
    fn open(text: &str) -> Editor {
        Editor::open_as(URI, text, json!({ "capabilities": {} }))
    }

    fn open_as(uri: &str, text: &str, start: Value) -> Editor {
        let mut editor = Editor::launch();
        assert_eq!(
            editor.ask("initialize", start)["capabilities"]["hoverProvider"],
            true
        );
        editor.tell("initialized", json!({}));
        let document = json!({ "uri": uri, "languageId": "lud", "version": 1, "text": text });
        editor.tell("textDocument/didOpen", json!({ "textDocument": document }));
        editor
    }

    fn refusal(&mut self, method: &str, params: Value) -> Value {
        self.send(Request::new(99.into(), method.to_owned(), params).into());
        self.next("error")
    }

    fn send(&mut self, message: Message) {
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn tell(&mut self, method: &str, params: Value) {
        self.send(Notification::new(method.to_owned(), params).into());
    }

    /// The field of the next message that has it.
    fn next(&mut self, field: &str) -> Value {
        loop {
            let message =
                serde_json::to_value(Message::read(&mut self.replies).unwrap().unwrap()).unwrap();
            if let Some(value) = message.get(field) {
                return value.clone();
            }
            assert!(message.get("id").is_none(), "{message}");
        }
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.requests += 1;
        self.send(Request::new(self.requests.into(), method.to_owned(), params).into());
        self.next("result")
    }

    fn ask_at(&mut self, method: &str, line: u32, character: u32) -> Value {
        let position = json!({ "line": line, "character": character });
        self.ask(
            &format!("textDocument/{method}"),
            json!({ "textDocument": { "uri": URI }, "position": position }),
        )
    }

    fn diagnostics(&mut self) -> Value {
        self.next("params")["diagnostics"].take()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        drop(self.server.stdin.take());
        self.server.wait().unwrap();
    }
}

fn range(line: u32, start: u32, end: u32) -> Value {
    json!({ "start": { "line": line, "character": start }, "end": { "line": line, "character": end } })
}

#[test]
fn a_mistake_is_marked_offered_a_fix_and_cleared() {
    let mut editor = Editor::open(&TRIO.replace("Mover", "Movr"));
    let found = editor.diagnostics();
    assert_eq!(
        (&found[0]["range"], &found[0]["code"]),
        (&range(8, 37, 41), &json!("E0306"))
    );
    let here = json!({ "textDocument": { "uri": URI }, "range": range(8, 38, 38), "context": { "diagnostics": [] } });
    let edits = &editor.ask("textDocument/codeAction", here)[0]["edit"]["changes"][URI];
    assert_eq!(
        edits,
        &json!([{ "range": range(8, 37, 41), "newText": "Mover" }])
    );
    let change = json!({ "textDocument": { "uri": URI, "version": 2 }, "contentChanges": [{ "text": TRIO }] });
    editor.tell("textDocument/didChange", change);
    assert_eq!(editor.diagnostics(), json!([]));
}

#[test]
fn columns_count_utf16_units() {
    let mut editor = Editor::open(&TRIO.replace("\"Trio\"\n    (players", "\"🎲\" (playres"));
    assert_eq!(editor.diagnostics()[0]["range"], range(0, 12, 19));
}

#[test]
fn completion_offers_what_fits_in_an_unfinished_file() {
    let mut editor = Editor::open(&TRIO[..TRIO.find("Win").unwrap()]);
    let offers = editor.ask_at("completion", 8, 43);
    let labels: Vec<_> = offers
        .as_array()
        .unwrap()
        .iter()
        .map(|offer| offer["label"].as_str().unwrap())
        .collect();
    assert!(
        labels.contains(&"Win") && labels.contains(&"Draw") && !labels.contains(&"square"),
        "{labels:?}"
    );
}

#[test]
fn hover_shows_the_form_of_a_ludeme() {
    let hover = Editor::open(TRIO).ask_at("hover", 8, 22);
    assert!(
        hover["contents"]["value"]
            .as_str()
            .unwrap()
            .contains("through:"),
        "{hover}"
    );
}

#[test]
fn a_call_leads_to_its_define() {
    let text = format!(
        "(define \"Row\" (is Line 3))\n{}",
        TRIO.replace("(is Line 3)", "\"Row\"")
    );
    assert_eq!(
        Editor::open(&text).ask_at("definition", 9, 19),
        json!({ "uri": URI, "range": range(0, 0, 26) })
    );
}

#[test]
fn formatting_restores_the_indentation() {
    let params = json!({ "textDocument": { "uri": URI }, "options": { "tabSize": 4, "insertSpaces": true } });
    let edits = Editor::open(&TRIO.replace("    ", " ")).ask("textDocument/formatting", params);
    assert_eq!(edits[0]["newText"], TRIO);
}

#[test]
fn a_malformed_request_gets_an_error_and_the_server_goes_on() {
    let mut editor = Editor::open(TRIO);
    editor.send(
        Request::new(
            99.into(),
            "textDocument/hover".to_owned(),
            json!({ "position": "here" }),
        )
        .into(),
    );
    assert_eq!(editor.next("error")["code"], -32602);
    assert_eq!(editor.ask_at("hover", 999, 999), Value::Null);
}

#[test]
fn a_uri_with_a_space_comes_back_as_it_was_sent() {
    let uri = "file:///no where/tr\u{ed}o 100%.lud";
    let mut editor = Editor::open_as(uri, &TRIO.replace("Mover", "Movr"), json!({}));
    let published = editor.next("params");
    assert_eq!(
        (&published["uri"], &published["diagnostics"][0]["code"]),
        (&json!(uri), &json!("E0306"))
    );
}

#[test]
fn malformed_json_gets_an_error_and_the_server_goes_on() {
    let mut editor = Editor::launch();
    for (body, code) in [("{\"id\":", -32700), ("[1, 2]", -32600)] {
        let input = editor.server.stdin.as_mut().unwrap();
        write!(input, "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
        // No message of `lsp_server` has an id of null.
        let mut header = String::new();
        while !header.ends_with("\r\n\r\n") {
            editor.replies.read_line(&mut header).unwrap();
        }
        let mut reply = vec![0; header["Content-Length:".len()..].trim().parse().unwrap()];
        editor.replies.read_exact(&mut reply).unwrap();
        let reply: Value = serde_json::from_slice(&reply).unwrap();
        assert_eq!(
            (&reply["id"], &reply["error"]["code"]),
            (&Value::Null, &json!(code))
        );
    }
    assert_eq!(
        editor.refusal("textDocument/hover", json!({}))["code"],
        -32002
    );
    assert!(editor.ask("initialize", json!({}))["capabilities"].is_object());
}

#[test]
fn the_exit_status_tells_whether_a_shutdown_came_first() {
    for (shuts_down, status) in [(true, 0), (false, 1)] {
        let mut editor = Editor::open(TRIO);
        if shuts_down {
            assert_eq!(editor.ask("shutdown", Value::Null), Value::Null);
            assert_eq!(
                editor.refusal("textDocument/hover", json!({}))["code"],
                -32600
            );
        }
        editor.tell("exit", Value::Null);
        assert_eq!(editor.server.wait().unwrap().code(), Some(status));
    }
}

#[test]
fn markdown_goes_only_to_an_editor_that_asks_for_it() {
    for kind in ["markdown", "plaintext"] {
        let start =
            json!({ "capabilities": { "textDocument": { "hover": { "contentFormat": [kind] } } } });
        let hover = &Editor::open_as(URI, TRIO, start).ask_at("hover", 8, 22)["contents"];
        assert_eq!(hover["kind"], kind);
        assert_eq!(
            hover["value"].as_str().unwrap().contains('`'),
            kind == "markdown"
        );
    }
}

#[test]
fn a_byte_order_mark_takes_a_column() {
    let mut editor = Editor::open(&format!("\u{feff}{}", TRIO.replace("(game", "(gmae")));
    assert_eq!(editor.diagnostics()[0]["range"], range(0, 2, 6));
}

const NAMED: &str = r#"(define "Row" (is Line <Goal>))
(game "Disc" (players 2) (equipment {(board (square 4)) (piece "Disc" Each)})
(rules (start (place "Disc1" 0)) (play "PutOnEmpty") (end (if "Row" (result Mover Win)))))
(option "Goal" <Goal> args:{<length>} {(item "3" <3> "Row")*})
"#;

fn renaming(line: u32, character: u32, name: &str) -> Value {
    json!({ "textDocument": { "uri": URI }, "position": { "line": line, "character": character }, "newName": name })
}

#[test]
fn a_name_is_found_and_renamed_wherever_the_rules_use_it() {
    let mut editor = Editor::open(NAMED);
    for (line, character, places) in [
        (0, 10, [range(0, 9, 12), range(2, 63, 66)]),
        (2, 24, [range(1, 64, 68), range(2, 22, 26)]),
        (0, 25, [range(0, 24, 28), range(3, 16, 20)]),
    ] {
        let mut request = renaming(line, character, "New");
        let edits = places
            .clone()
            .map(|range| json!({ "range": range, "newText": "New" }));
        assert_eq!(
            editor.ask("textDocument/rename", request.clone())["changes"][URI],
            json!(edits)
        );
        request["context"] = json!({ "includeDeclaration": true });
        let found = places.map(|range| json!({ "uri": URI, "range": range }));
        assert_eq!(editor.ask("textDocument/references", request), json!(found));
    }
}

#[test]
fn a_rename_that_would_change_the_game_is_refused() {
    let mut editor = Editor::open(NAMED);
    for (request, why) in [
        (
            renaming(2, 42, "New"),
            "\"PutOnEmpty\" is not declared in this file",
        ),
        (renaming(0, 10, "Disc"), "\"Disc\" is already in use"),
    ] {
        assert_eq!(
            editor.refusal("textDocument/rename", request)["message"],
            why
        );
    }
}

#[test]
fn the_outline_nests_the_parts_of_a_game() {
    let nests = json!({ "documentSymbol": { "hierarchicalDocumentSymbolSupport": true } });
    let mut editor = Editor::open_as(
        URI,
        NAMED,
        json!({ "capabilities": { "textDocument": nests } }),
    );
    let outline = editor.ask(
        "textDocument/documentSymbol",
        json!({ "textDocument": { "uri": URI } }),
    );
    let names = |symbols: &Value| {
        symbols
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["name"].clone())
            .collect::<Value>()
    };
    assert_eq!(names(&outline), json!(["Row", "Disc", "Goal"]));
    assert_eq!(
        names(&outline[1]["children"]),
        json!(["Disc", "start", "play", "end"])
    );
}

#[test]
fn a_game_is_checked_again_when_the_file_of_a_define_changes() {
    let folder = Folder::new();
    folder.write("Row.def", "(define \"Row\" (is Line 3))");
    let start = json!({ "initializationOptions": { "defs": folder.path("") } });
    let mut editor = Editor::open_as(URI, &TRIO.replace("(is Line 3)", "(\"Row\")"), start);
    assert_eq!(editor.diagnostics(), json!([]));
    folder.write("Row.def", "(define \"Row\" (is Lien 3) )");
    assert_eq!(editor.diagnostics()[0]["code"], "E0301");
}
