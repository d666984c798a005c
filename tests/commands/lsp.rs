//! Talks to `gdc lsp` as an editor does.

use std::io::BufReader;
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
    /// Starts a server, and opens a text in it.
    fn open(text: &str) -> Editor {
        let mut server = Folder::new()
            .command(&["lsp"])
            .current_dir(".")
            .spawn()
            .unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap());
        let mut editor = Editor {
            server,
            replies,
            requests: 0,
        };
        assert_eq!(
            editor.ask("initialize", json!({ "capabilities": {} }))["capabilities"]["hoverProvider"],
            true
        );
        editor.tell("initialized", json!({}));
        let document = json!({ "uri": URI, "languageId": "lud", "version": 1, "text": text });
        editor.tell("textDocument/didOpen", json!({ "textDocument": document }));
        editor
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
