//! The protocol's framing, and URIs as editors really send them.
//!
//! `lsp_server`'s own connection ends at the first malformed message, where the protocol asks for an error reply.

use std::collections::HashMap;
use std::io::{self, BufRead, Read, Write};
use std::sync::mpsc;

use lsp_server::{ErrorCode, Message};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde_json::{Value, json};

/// The longest message, well above the longest game.
const MAX_BYTES: u64 = 256 << 20;

/// A message, or the error to reply with.
pub(super) type Incoming = Result<Message, Value>;

/// Reads standard input on a thread of its own, so that the server can tell when there is a pause.
pub(super) fn listen() -> mpsc::Receiver<Incoming> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        while let Some(body) = frame(&mut input) {
            if sender.send(parsed(&body)).is_err() {
                break;
            }
        }
    });
    receiver
}

/// The next body; `None` at the end of the input, or where there is no telling what follows.
fn frame(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut length = None;
    loop {
        let mut line = Vec::new();
        input
            .take(MAX_BYTES)
            .read_until(b'\n', &mut line)
            .ok()
            .filter(|&read| read > 0)?;
        let line = String::from_utf8_lossy(&line).trim().to_lowercase();
        match (line.split_once("content-length:"), length) {
            (Some((_, number)), _) => length = Some(number.trim().parse::<u64>().ok()?),
            (None, Some(length @ ..=MAX_BYTES)) if line.is_empty() => {
                let mut body = Vec::new();
                return input.take(length).read_to_end(&mut body).ok().map(|_| body);
            }
            (None, Some(_)) if line.is_empty() => return None,
            _ => {}
        }
    }
}

fn parsed(body: &[u8]) -> Incoming {
    let refusal = |id: &Value, code: ErrorCode, error: serde_json::Error| json!({ "id": id, "error": { "code": code as i32, "message": error.to_string() } });
    let value: Value = serde_json::from_slice(body)
        .map_err(|error| refusal(&Value::Null, ErrorCode::ParseError, error))?;
    let id = value["id"].clone();
    serde_json::from_value(value).map_err(|error| refusal(&id, ErrorCode::InvalidRequest, error))
}

/// Sends messages, with each URI as the editor spelt it.
#[derive(Default)]
pub(super) struct Wire {
    /// By their proper forms.
    spellings: HashMap<String, String>,
}

impl Wire {
    /// Encodes what the URI of a message's document has left bare, such as a space.
    pub(super) fn admit(&mut self, params: &mut Value) {
        const BARE: &AsciiSet = &CONTROLS
            .add(b' ')
            .add(b'"')
            .add(b'<')
            .add(b'>')
            .add(b'[')
            .add(b']')
            .add(b'\\')
            .add(b'^')
            .add(b'`')
            .add(b'{')
            .add(b'|')
            .add(b'}')
            .add(b'#')
            .add(b'?');
        let Some(Value::String(uri)) = params.pointer_mut("/textDocument/uri") else {
            return;
        };
        if uri.parse::<lsp_types::Uri>().is_err() {
            let proper = utf8_percent_encode(&uri.replace('%', "%25"), BARE).to_string();
            self.spellings
                .insert(proper.clone(), std::mem::replace(uri, proper));
        }
    }

    fn respell(&self, value: &mut Value) {
        match value {
            Value::String(text) if let Some(own) = self.spellings.get(text) => text.clone_from(own),
            Value::Array(items) => items.iter_mut().for_each(|item| self.respell(item)),
            Value::Object(fields) => {
                for (name, mut field) in std::mem::take(fields) {
                    self.respell(&mut field);
                    fields.insert(self.spellings.get(&name).cloned().unwrap_or(name), field);
                }
            }
            _ => {}
        }
    }

    pub(super) fn send(&self, message: impl serde::Serialize) -> io::Result<()> {
        let mut message = serde_json::to_value(message)?;
        self.respell(&mut message);
        message["jsonrpc"] = "2.0".into();
        let (body, mut out) = (message.to_string(), io::stdout().lock());
        write!(out, "Content-Length: {}\r\n\r\n{body}", body.len())?;
        out.flush()
    }
}
