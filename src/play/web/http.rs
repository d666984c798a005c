//! Serves the page and passes on what it asks, on this machine and from our own origin only.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::sync::mpsc::{self, Receiver, Sender};

use serde::de::DeserializeOwned;
use serde_json::Value;
use tiny_http::{Header, Method, Request, Response};

use super::protocol::Event;

/// Room for a saved game of the greatest length.
const LONGEST_REQUEST: usize = 8 << 20;

const FILES: [(&str, &str, &str); 10] = [
    ("/", "text/html", include_str!("page/index.html")),
    ("/page.css", "text/css", include_str!("page/page.css")),
    ("/page.js", SCRIPT, include_str!("page/page.js")),
    ("/board.js", SCRIPT, include_str!("page/board.js")),
    ("/chooser.js", SCRIPT, include_str!("page/chooser.js")),
    ("/dom.js", SCRIPT, include_str!("page/dom.js")),
    ("/panels.js", SCRIPT, include_str!("page/panels.js")),
    ("/picture.js", SCRIPT, include_str!("page/picture.js")),
    ("/server.js", SCRIPT, include_str!("page/server.js")),
    ("/zoom.js", SCRIPT, include_str!("page/zoom.js")),
];
const SCRIPT: &str = "text/javascript";

const HEADERS: [(&str, &str); 3] = [
    ("Cache-Control", "no-store"),
    ("X-Content-Type-Options", "nosniff"),
    (
        "Content-Security-Policy",
        "default-src 'self'; img-src data:; frame-ancestors 'none'",
    ),
];

pub(crate) struct Server {
    pub(super) port: u16,
    pub(super) events: Receiver<Event>,
    /// For events that come from elsewhere.
    pub(super) sender: Sender<Event>,
}

/// A status, and why.
type Refusal = (u16, String);

impl Server {
    /// Listens on the loopback address. Port 0 is any that is free.
    pub(crate) fn bind(port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let (port, (sender, events)) = (listener.local_addr()?.port(), mpsc::channel());
        let server = tiny_http::Server::from_listener(listener, None).map_err(io::Error::other)?;
        let calls = sender.clone();
        std::thread::Builder::new().spawn(move || {
            for request in server.incoming_requests() {
                let calls = calls.clone();
                // A request for news waits until there is some.
                std::thread::Builder::new()
                    .spawn(move || respond(request, port, &calls))
                    .ok();
            }
        })?;
        Ok(Self {
            port,
            events,
            sender,
        })
    }

    pub(crate) fn address(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }
}

fn respond(mut request: Request, port: u16, calls: &Sender<Event>) -> io::Result<()> {
    let (status, kind, body) = match route(&mut request, port, calls) {
        Ok((kind, body)) => (200, kind, body),
        Err((status, why)) => (status, "text/plain", why + "\n"),
    };
    let mut response = Response::from_data(body)
        .with_status_code(status)
        .with_chunked_threshold(usize::MAX);
    let kind = format!("{kind}; charset=utf-8");
    let headers = HEADERS.into_iter().chain([("Content-Type", kind.as_str())]);
    for header in headers.filter_map(|(name, value)| Header::from_bytes(name, value).ok()) {
        response.add_header(header);
    }
    // In one write, or the body would wait for the head to be acknowledged.
    let (mut bytes, version) = (Vec::new(), request.http_version().clone());
    let is_head = *request.method() == Method::Head;
    response.raw_print(&mut bytes, version, request.headers(), is_head, None)?;
    let mut writer = request.into_writer();
    writer.write_all(&bytes).and_then(|()| writer.flush())
}

fn header(request: &Request, name: &'static str) -> Option<String> {
    let found = request.headers().iter().find(|it| it.field.equiv(name));
    found.map(|header| header.value.as_str().to_ascii_lowercase())
}

/// The type and the body of the answer.
fn route(
    request: &mut Request,
    port: u16,
    calls: &Sender<Event>,
) -> Result<(&'static str, String), Refusal> {
    // Another site's name that resolves to this machine must not reach the game, nor must another site's scripts.
    let host = header(request, "Host").unwrap_or_default();
    let is_ours = |name: &&str| host == format!("{name}:{port}") || (port == 80 && host == *name);
    if !["127.0.0.1", "localhost"].iter().any(is_ours)
        || header(request, "Origin").is_some_and(|origin| origin != format!("http://{host}"))
    {
        let why = "only this machine's own page may use this server";
        return Err((403, why.to_owned()));
    }
    let path = request
        .url()
        .split('?')
        .next()
        .unwrap_or_default()
        .to_owned();
    if let Some(&(_, kind, body)) = FILES.iter().find(|file| file.0 == path)
        && *request.method() == Method::Get
    {
        return Ok((kind, body.to_owned()));
    }
    let is_call = *request.method() == Method::Post
        && header(request, "Content-Type").is_some_and(|it| it.starts_with("application/json"));
    let (reply, answer) = mpsc::channel::<Value>();
    let event = match path.as_str() {
        "/table" if is_call => Event::Call(body(request)?, reply),
        "/news" if is_call => Event::Wait(body(request)?, reply),
        _ => return Err((404, "there is no such page".to_owned())),
    };
    calls.send(event).ok();
    let answer = answer.recv().or(Err((503, "gdc is stopping".to_owned())))?;
    Ok(("application/json", answer.to_string()))
}

fn body<T: DeserializeOwned>(request: &mut Request) -> Result<T, Refusal> {
    let (mut bytes, most) = (Vec::new(), LONGEST_REQUEST as u64 + 1);
    (request.as_reader().take(most).read_to_end(&mut bytes))
        .map_err(|error| (400, error.to_string()))?;
    if bytes.len() > LONGEST_REQUEST {
        let why = format!("a request may have at most {LONGEST_REQUEST} bytes");
        return Err((413, why));
    }
    serde_json::from_slice(&bytes).map_err(|error| (400, error.to_string()))
}
