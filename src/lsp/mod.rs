//! The language server: its life from `initialize` to `exit`, and which feature answers which request.

mod document;
mod features;
mod symbols;
mod wire;

use std::collections::{BTreeSet, HashMap};
use std::error::Error;
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self as notes, Notification as _};
use lsp_types::request::{self as requests, Request as _};
use lsp_types::{self as lsp, OneOf, Uri};
use serde_json::{Value, json};

use crate::Settings;
use document::Document;
use wire::Wire;

type Failure = Box<dyn Error + Send + Sync>;

/// How often an idle server looks for a change to the files of defines. Not every editor can watch those outside its folder.
const WATCH_PERIOD: Duration = Duration::from_secs(1);

/// Talks to one editor on standard input and output, until it says to stop. Tells whether it asked for a shutdown first.
pub(crate) fn serve(settings: Settings) -> Result<bool, Failure> {
    let mut server = Server {
        settings,
        wire: Wire::default(),
        stage: Stage::New,
        client: Value::Null,
        documents: HashMap::new(),
        unchecked: BTreeSet::new(),
        stamps: HashMap::new(),
        copies: None,
    };
    server.run()?;
    Ok(server.stage == Stage::ShutDown)
}

fn capabilities() -> lsp::ServerCapabilities {
    lsp::ServerCapabilities {
        text_document_sync: Some(lsp::TextDocumentSyncKind::FULL.into()),
        completion_provider: Some(lsp::CompletionOptions {
            trigger_characters: Some(["(", "\"", ":", "<"].map(str::to_owned).to_vec()),
            ..Default::default()
        }),
        hover_provider: Some(true.into()),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        rename_provider: Some(OneOf::Left(true)),
        document_symbol_provider: Some(OneOf::Left(true)),
        document_formatting_provider: Some(OneOf::Left(true)),
        code_action_provider: Some(true.into()),
        ..Default::default()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    New,
    Running,
    ShutDown,
}

struct Server {
    settings: Settings,
    wire: Wire,
    stage: Stage,
    /// What the editor can do with text documents.
    client: Value,
    /// By URI.
    documents: HashMap<String, Document>,
    /// The documents that have changed since their diagnostics were sent.
    unchecked: BTreeSet<String>,
    /// By URI: how the files that a document draws on stood when it was checked.
    stamps: HashMap<String, u64>,
    /// Holds copies of defines that have no file of their own, so that an editor can open them.
    copies: Option<tempfile::TempDir>,
}

impl Server {
    fn run(&mut self) -> Result<(), Failure> {
        let incoming = wire::listen();
        loop {
            // Checking waits for a pause in the messages, so that fast typing builds no backlog.
            let patience = if self.unchecked.is_empty() {
                WATCH_PERIOD
            } else {
                Duration::ZERO
            };
            match incoming.recv_timeout(patience) {
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
                Err(RecvTimeoutError::Timeout) => self.check()?,
                Ok(Err(refusal)) => self.wire.send(refusal)?,
                Ok(Ok(Message::Request(mut request))) => {
                    self.wire.admit(&mut request.params);
                    let response = self.respond(request);
                    self.wire.send(response)?;
                }
                Ok(Ok(Message::Notification(note))) if note.method == notes::Exit::METHOD => {
                    return Ok(());
                }
                Ok(Ok(Message::Notification(mut note))) if self.stage == Stage::Running => {
                    self.wire.admit(&mut note.params);
                    // A notification has no reply, so a malformed one can only be dropped.
                    self.take_note(note).ok();
                }
                Ok(Ok(_)) => {}
            }
        }
    }

    /// Sends the diagnostics of each document that has changed, or whose defines have.
    fn check(&mut self) -> Result<(), Failure> {
        for (uri, document) in &self.documents {
            let stamp = self.settings.stamp(&document.source);
            if self.stamps.insert(uri.clone(), stamp) != Some(stamp) {
                self.unchecked.insert(uri.clone());
            }
        }
        self.settings.forget_defs();
        while let Some(uri) = self.unchecked.pop_first() {
            self.wire.send(self.diagnose(&uri)?)?;
        }
        Ok(())
    }

    fn respond(&mut self, mut request: Request) -> Response {
        let refusal =
            |id, code: ErrorCode, why: &str| Response::new_err(id, code as i32, why.to_owned());
        match (self.stage, request.method.as_str()) {
            (Stage::New, requests::Initialize::METHOD) => {
                let defs = request.params["initializationOptions"]["defs"].as_str();
                self.settings.defs = (defs.filter(|it| !it.is_empty()).map(Into::into))
                    .or(self.settings.defs.take());
                let client = request.params.pointer_mut("/capabilities/textDocument");
                (self.client, self.stage) =
                    (client.map(Value::take).unwrap_or_default(), Stage::Running);
                let about = json!({ "name": "gdc", "version": env!("CARGO_PKG_VERSION") });
                Response::new_ok(
                    request.id,
                    json!({ "capabilities": capabilities(), "serverInfo": about }),
                )
            }
            (Stage::New, _) => refusal(
                request.id,
                ErrorCode::ServerNotInitialized,
                "`initialize` must come first",
            ),
            (Stage::ShutDown, _) => refusal(
                request.id,
                ErrorCode::InvalidRequest,
                "the server has shut down",
            ),
            (_, requests::Initialize::METHOD) => refusal(
                request.id,
                ErrorCode::InvalidRequest,
                "the server is already initialised",
            ),
            (_, requests::Shutdown::METHOD) => {
                self.stage = Stage::ShutDown;
                self.documents.clear();
                self.unchecked.clear();
                Response::new_ok(request.id, ())
            }
            _ => self.answer(request),
        }
    }

    /// What the editor would rather have, where its capabilities list the formats at this path.
    fn markup(&self, path: &str) -> lsp::MarkupKind {
        match self
            .client
            .pointer(path)
            .is_some_and(|formats| formats[0] == "markdown")
        {
            true => lsp::MarkupKind::Markdown,
            false => lsp::MarkupKind::PlainText,
        }
    }

    fn take_note(&mut self, note: Notification) -> Result<(), Failure> {
        let (uri, text) = match note.method.as_str() {
            notes::DidOpenTextDocument::METHOD => {
                let opened = serde_json::from_value::<lsp::DidOpenTextDocumentParams>(note.params)?
                    .text_document;
                (opened.uri, Some(opened.text))
            }
            notes::DidChangeTextDocument::METHOD => {
                let mut change: lsp::DidChangeTextDocumentParams =
                    serde_json::from_value(note.params)?;
                (
                    change.text_document.uri,
                    Some(change.content_changes.pop().ok_or("no change")?.text),
                )
            }
            notes::DidCloseTextDocument::METHOD => (
                serde_json::from_value::<lsp::DidCloseTextDocumentParams>(note.params)?
                    .text_document
                    .uri,
                None,
            ),
            notes::DidSaveTextDocument::METHOD | notes::DidChangeWatchedFiles::METHOD => {
                // The file may be a define or a subgame of another that is open.
                self.unchecked.extend(self.documents.keys().cloned());
                return Ok(());
            }
            _ => return Ok(()),
        };
        match text {
            Some(text) => self
                .documents
                .insert(uri.to_string(), Document::new(&uri, text)),
            None => self.documents.remove(uri.as_str()),
        };
        self.unchecked.insert(uri.to_string());
        Ok(())
    }

    fn diagnose(&self, uri: &str) -> Result<Message, Failure> {
        let document = self.documents.get(uri);
        let diagnostics = document
            .map(|document| document.diagnostics(&self.settings))
            .unwrap_or_default();
        let params = lsp::PublishDiagnosticsParams::new(uri.parse()?, diagnostics, None);
        Ok(Notification::new(notes::PublishDiagnostics::METHOD.to_owned(), params).into())
    }

    fn answer(&mut self, request: Request) -> Response {
        self.settings.forget_defs();
        match request.method.as_str() {
            requests::Completion::METHOD => {
                self.reply::<requests::Completion>(request, |server, params| {
                    let (document, offset) = server.place(&params.text_document_position)?;
                    Some(
                        document
                            .complete(
                                offset,
                                &server.settings,
                                &server.markup("/completion/completionItem/documentationFormat"),
                            )
                            .into(),
                    )
                })
            }
            requests::HoverRequest::METHOD => {
                self.reply::<requests::HoverRequest>(request, |server, params| {
                    let (document, offset) = server.place(&params.text_document_position_params)?;
                    document.hover(
                        offset,
                        &server.settings,
                        &server.markup("/hover/contentFormat"),
                    )
                })
            }
            requests::GotoDefinition::METHOD => {
                self.reply::<requests::GotoDefinition>(request, |server, params| {
                    let here = params.text_document_position_params;
                    let (document, offset) = server.place(&here)?;
                    let (target, bytes) = document.definition(offset, &server.settings)?;
                    let uri = if target.source.is_same(&document.source) {
                        here.text_document.uri
                    } else {
                        server.uri_of(&target)?
                    };
                    Some(lsp::Location::new(uri, target.range(bytes)).into())
                })
            }
            requests::References::METHOD => {
                self.reply::<requests::References>(request, |server, params| {
                    let here = params.text_document_position;
                    let (document, offset) = server.place(&here)?;
                    let uses = document.uses(offset)?;
                    let left_out = uses
                        .declaration
                        .filter(|_| !params.context.include_declaration);
                    let places = uses
                        .places
                        .into_iter()
                        .filter(|it| Some(it) != left_out.as_ref());
                    let location =
                        |it| lsp::Location::new(here.text_document.uri.clone(), document.range(it));
                    Some(places.map(location).collect())
                })
            }
            requests::Rename::METHOD => {
                let (id, mut refusal) = (request.id.clone(), None);
                let response = self.reply::<requests::Rename>(request, |server, params| {
                    let here = params.text_document_position;
                    let (document, offset) = server.place(&here)?;
                    let edits = document.rename(offset, &params.new_name, &server.settings);
                    let edits = edits.map_err(|why| refusal = Some(why)).ok()?;
                    Some(lsp::WorkspaceEdit::new(
                        [(here.text_document.uri, edits)].into(),
                    ))
                });
                refusal.map_or(response, |why| {
                    Response::new_err(id, ErrorCode::RequestFailed as i32, why)
                })
            }
            requests::DocumentSymbolRequest::METHOD => self
                .reply::<requests::DocumentSymbolRequest>(request, |server, params| {
                    let uri = params.text_document.uri;
                    let outline = server.documents.get(uri.as_str())?.outline();
                    Some(
                        match server.client["documentSymbol"]["hierarchicalDocumentSymbolSupport"]
                            == true
                        {
                            true => outline.into(),
                            false => symbols::flattened(outline, &uri, None).into(),
                        },
                    )
                }),
            requests::Formatting::METHOD => {
                self.reply::<requests::Formatting>(request, |server, params| {
                    server
                        .documents
                        .get(params.text_document.uri.as_str())?
                        .format()
                })
            }
            requests::CodeActionRequest::METHOD => {
                self.reply::<requests::CodeActionRequest>(request, |server, params| {
                    let uri = params.text_document.uri;
                    Some(server.documents.get(uri.as_str())?.fixes(
                        &uri,
                        params.range,
                        &server.settings,
                    ))
                })
            }
            method => Response::new_err(
                request.id,
                ErrorCode::MethodNotFound as i32,
                format!("{method} is not supported"),
            ),
        }
    }

    fn reply<R: requests::Request>(
        &mut self,
        request: Request,
        answer: impl FnOnce(&mut Server, R::Params) -> R::Result,
    ) -> Response {
        match serde_json::from_value(request.params) {
            Ok(params) => Response::new_ok(request.id, answer(self, params)),
            Err(error) => Response::new_err(
                request.id,
                ErrorCode::InvalidParams as i32,
                error.to_string(),
            ),
        }
    }

    fn place(&self, place: &lsp::TextDocumentPositionParams) -> Option<(&Document, usize)> {
        let document = self.documents.get(place.text_document.uri.as_str())?;
        Some((document, document.offset(place.position)))
    }

    fn uri_of(&mut self, document: &Document) -> Option<Uri> {
        if let Some(path) = document.source.path() {
            return document::uri_of(path);
        }
        self.copies = self.copies.take().or_else(|| tempfile::tempdir().ok());
        let name = std::path::Path::new(document.source.name()).file_name()?;
        let copy = self
            .copies
            .as_ref()?
            .path()
            .join(name)
            .with_extension("def");
        std::fs::write(&copy, document.source.text()).ok()?;
        document::uri_of(&copy)
    }
}
