//! The language server: diagnostics, quick fixes, completion, hover, definitions and formatting.

mod document;
mod features;

use std::collections::{BTreeSet, HashMap};
use std::error::Error;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self as notes, Notification as _};
use lsp_types::request::{self as requests, Request as _};
use lsp_types::{self as lsp, OneOf, Uri};

use crate::Settings;
use document::Document;

type Failure = Box<dyn Error + Send + Sync>;

/// Talks to one editor on standard input and output, until it says to stop.
pub(crate) fn serve(mut settings: Settings) -> Result<(), Failure> {
    let (connection, threads) = Connection::stdio();
    let triggers = ["(", "\"", ":", "<"].map(str::to_owned).to_vec();
    let capabilities = lsp::ServerCapabilities {
        text_document_sync: Some(lsp::TextDocumentSyncKind::FULL.into()),
        completion_provider: Some(lsp::CompletionOptions {
            trigger_characters: Some(triggers),
            ..Default::default()
        }),
        hover_provider: Some(true.into()),
        definition_provider: Some(OneOf::Left(true)),
        document_formatting_provider: Some(OneOf::Left(true)),
        code_action_provider: Some(true.into()),
        ..Default::default()
    };
    let start = connection.initialize(serde_json::to_value(capabilities)?)?;
    if let Some(defs) = start["initializationOptions"]["defs"]
        .as_str()
        .filter(|defs| !defs.is_empty())
    {
        settings = settings.defs(defs);
    }
    Server {
        settings,
        documents: HashMap::new(),
        unchecked: BTreeSet::new(),
        copies: None,
    }
    .run(&connection)?;
    drop(connection);
    Ok(threads.join()?)
}

struct Server {
    settings: Settings,
    /// By URI.
    documents: HashMap<String, Document>,
    /// The documents that have changed since their diagnostics were sent.
    unchecked: BTreeSet<String>,
    /// Holds copies of defines that have no file of their own, so that an editor can open them.
    copies: Option<tempfile::TempDir>,
}

impl Server {
    fn run(&mut self, connection: &Connection) -> Result<(), Failure> {
        loop {
            // Checking waits for a pause in the messages, so that fast typing builds no backlog.
            let message = match connection.receiver.try_recv() {
                Ok(message) => message,
                Err(_) => {
                    if !self.unchecked.is_empty() {
                        // Any program may have changed them since the last check.
                        self.settings.forget_defs();
                    }
                    while let Some(uri) = self.unchecked.pop_first() {
                        connection.sender.send(self.diagnose(&uri)?)?;
                    }
                    let Ok(message) = connection.receiver.recv() else {
                        return Ok(());
                    };
                    message
                }
            };
            match message {
                Message::Request(request) if connection.handle_shutdown(&request)? => return Ok(()),
                Message::Request(request) => connection.sender.send(self.answer(request).into())?,
                Message::Notification(note) if note.method == notes::Exit::METHOD => return Ok(()),
                // A notification has no reply, so a malformed one can only be dropped.
                Message::Notification(note) => drop(self.take_note(note)),
                Message::Response(_) => {}
            }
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
                    Some(document.complete(offset, &server.settings).into())
                })
            }
            requests::HoverRequest::METHOD => {
                self.reply::<requests::HoverRequest>(request, |server, params| {
                    let (document, offset) = server.place(&params.text_document_position_params)?;
                    document.hover(offset, &server.settings)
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
