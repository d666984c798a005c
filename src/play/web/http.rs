//! Just enough HTTP for one page on this machine: a request a connection, from our own origin only.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

const LONGEST_REQUEST: usize = 64 << 10;
const PATIENCE: Duration = Duration::from_secs(10);

const FILES: [(&str, &str, &str); 3] = [
    ("/", "text/html", include_str!("page.html")),
    ("/page.css", "text/css", include_str!("page.css")),
    ("/page.js", "text/javascript", include_str!("page.js")),
];

/// What the page posted, and where to send the JSON that answers it, or a complaint.
pub(super) struct Call {
    pub(super) body: Vec<u8>,
    pub(super) reply: Sender<Result<String, String>>,
}

pub(crate) struct Server {
    port: u16,
    pub(super) calls: Receiver<Call>,
}

struct Response {
    status: &'static str,
    kind: &'static str,
    body: String,
}

fn refusal(status: &'static str, why: &str) -> Response {
    Response {
        status,
        kind: "text/plain",
        body: format!("{why}\n"),
    }
}

impl Server {
    /// Listens on the loopback address. Port 0 is any that is free.
    pub(crate) fn bind(port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let (port, (sender, calls)) = (listener.local_addr()?.port(), mpsc::channel());
        std::thread::Builder::new().spawn(move || {
            for stream in listener.incoming().flatten() {
                let sender = sender.clone();
                // Browsers open connections that they never use, so each waits on a thread of its own.
                std::thread::Builder::new()
                    .spawn(move || converse(stream, port, &sender))
                    .ok();
            }
        })?;
        Ok(Self { port, calls })
    }

    pub(crate) fn address(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }
}

fn converse(mut stream: TcpStream, port: u16, calls: &Sender<Call>) -> io::Result<()> {
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.set_write_timeout(Some(PATIENCE))?;
    let (mut received, mut chunk) = (Vec::new(), [0; 4096]);
    let Response { status, kind, body } = loop {
        match stream.read(&mut chunk)? {
            0 => return Ok(()),
            count => received.extend_from_slice(&chunk[..count]),
        }
        match respond(&received, port, calls) {
            Some(response) => break response,
            None if received.len() > LONGEST_REQUEST => {
                break refusal("413 Content Too Large", "the request is too long");
            }
            None => {}
        }
    };
    let response = format!(
        "HTTP/1.1 {status}\r\nContent-Type: {kind}; charset=utf-8\r\nContent-Length: {}\r\nConnection: close\r\n\
         Cache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\n\
         Content-Security-Policy: default-src 'self'; img-src data:; frame-ancestors 'none'\r\n\r\n{body}",
        body.len()
    );
    stream.write_all(response.as_bytes())?;
    // Closing with unread input would reset the connection, and could cost the client its answer.
    stream.shutdown(Shutdown::Write)?;
    io::copy(&mut stream.take(LONGEST_REQUEST as u64), &mut io::sink()).map(drop)
}

/// `None` until the whole request has come.
fn respond(received: &[u8], port: u16, calls: &Sender<Call>) -> Option<Response> {
    let mut headers = [httparse::EMPTY_HEADER; 64];
    let mut request = httparse::Request::new(&mut headers);
    let start = match request.parse(received) {
        Ok(httparse::Status::Complete(length)) => length,
        Ok(httparse::Status::Partial) => return None,
        Err(error) => return Some(refusal("400 Bad Request", &error.to_string())),
    };
    let header = |name: &str| {
        let found = request
            .headers
            .iter()
            .find(|header| header.name.eq_ignore_ascii_case(name));
        found.map(|header| String::from_utf8_lossy(header.value).to_ascii_lowercase())
    };
    // Another site's name that resolves to this machine must not reach the game, nor must another site's scripts.
    let host = header("host").unwrap_or_default();
    let is_ours = |name: &&str| host == format!("{name}:{port}") || (port == 80 && host == *name);
    if !["127.0.0.1", "localhost"].iter().any(is_ours)
        || header("origin").is_some_and(|origin| origin != format!("http://{host}"))
    {
        return Some(refusal(
            "403 Forbidden",
            "only this machine's own page may use this server",
        ));
    }
    let path = request.path?.split('?').next()?;
    Some(
        match (request.method?, FILES.iter().find(|file| file.0 == path)) {
            ("GET", Some(&(_, kind, body))) => Response {
                status: "200 OK",
                kind,
                body: body.to_owned(),
            },
            ("POST", _)
                if path == "/table"
                    && header("content-type")
                        .is_some_and(|kind| kind.starts_with("application/json")) =>
            {
                let Some(length) = header("content-length")
                    .and_then(|text| text.parse().ok())
                    .filter(|&length| length <= LONGEST_REQUEST)
                else {
                    return Some(refusal(
                        "400 Bad Request",
                        "the length is missing or too great",
                    ));
                };
                let (reply, answer) = mpsc::channel();
                calls
                    .send(Call {
                        body: received[start..].get(..length)?.to_vec(),
                        reply,
                    })
                    .ok();
                match answer.recv() {
                    Ok(Ok(body)) => Response {
                        status: "200 OK",
                        kind: "application/json",
                        body,
                    },
                    Ok(Err(why)) => refusal("400 Bad Request", &why),
                    Err(_) => refusal("503 Service Unavailable", "the game is being reloaded"),
                }
            }
            _ => refusal("404 Not Found", "there is no such page"),
        },
    )
}
