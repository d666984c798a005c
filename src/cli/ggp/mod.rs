//! `gdc ggp`

mod player;

use std::io::Read;
use std::net::{IpAddr, Ipv4Addr};
use std::time::Instant;

use gdc_source::printable;
use tiny_http::{Header, Request, Response, Server};

use self::player::Player;
use super::input::EngineFlags;
use super::{Failure, Outcome, output};

/// The most bytes of a message, rules included.
const LONGEST_MESSAGE: usize = 8 << 20;

/// Play games of GDL for a General Game Playing server, over HTTP
#[derive(clap::Args)]
pub(super) struct Args {
    /// The port to listen on; 0 is any that is free
    #[arg(long, default_value_t = 9147, value_name = "N")]
    port: u16,
    /// The address to listen on. Whoever can reach it can start a match
    #[arg(long, default_value_t = Ipv4Addr::LOCALHOST.into(), value_name = "IP")]
    address: IpAddr,
    /// The seed of the search
    #[arg(long, default_value_t = 0, value_name = "N")]
    seed: u64,
    #[command(flatten)]
    engine: EngineFlags,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let mut player = Player::new(self.engine.settings()?, self.seed);
        let refused = |error| {
            Failure::Usage(format!(
                "cannot listen on {}:{}: {error}",
                self.address, self.port
            ))
        };
        let server = Server::http((self.address, self.port)).map_err(refused)?;
        output::note(format_args!(
            "Listening on http://{}/",
            server.server_addr()
        ));
        for mut request in server.incoming_requests() {
            let received = Instant::now();
            let (status, reply) =
                match message(&mut request).and_then(|message| player.answer(&message, received)) {
                    Ok(reply) => (200, reply),
                    Err(why) => {
                        output::note(format_args!("warning: {}", printable(&why)));
                        (400, why)
                    }
                };
            let mut response = Response::from_string(reply).with_status_code(status);
            Header::from_bytes("Content-Type", "text/acl")
                .into_iter()
                .for_each(|kind| response.add_header(kind));
            // A server that has stopped waiting will say what was played in its next message.
            request.respond(response).ok();
        }
        Ok(())
    }
}

fn message(request: &mut Request) -> Result<String, String> {
    // Any page that is open in a browser on this machine could otherwise send one.
    if request
        .headers()
        .iter()
        .any(|header| header.field.equiv("Origin"))
    {
        return Err("a web page may not send messages to this player".to_owned());
    }
    let mut bytes = Vec::new();
    let mut body = request.as_reader().take(LONGEST_MESSAGE as u64 + 1);
    body.read_to_end(&mut bytes)
        .map_err(|error| format!("cannot read the message: {error}"))?;
    match bytes.len() > LONGEST_MESSAGE {
        true => Err(format!(
            "a message may have at most {LONGEST_MESSAGE} bytes"
        )),
        false => Ok(String::from_utf8_lossy(&bytes).into_owned()),
    }
}
