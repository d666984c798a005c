//! The game behind the browser's page, reloaded whenever its file changes.

mod http;

use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

pub(crate) use http::Server;

use gdc_engine::PlayError;
use gdc_render::{Artist, Design, Layout, Sheet, Style};

use super::{Seat, Session};
use crate::{Game, Settings, Source};

/// How long the server may go without looking at the file.
const WATCH: Duration = Duration::from_millis(200);
/// The seats that the page offers, beside those on the command line.
const STOCK_SEATS: [&str; 6] = [
    "human",
    "random",
    "osla",
    "alphabeta:depth=3",
    "mcts:iterations=1000",
    "auto",
];
const LOG_LINES: usize = 200;

#[derive(Deserialize)]
struct Request {
    /// The revision that the page is showing. A command given on an older one is ignored.
    seen: u64,
    command: Option<Command>,
}

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "lowercase")]
enum Command {
    Play { index: usize },
    Agent,
    Take,
    Undo,
    Restart,
    Seat { player: usize, seat: String },
    Design { style: Style, layout: Layout },
}

/// What outlasts any one version of the game.
pub(crate) struct Host {
    source: Source,
    settings: Settings,
    design: Design,
    seats: Vec<Seat>,
    offered: Vec<Seat>,
    seed: u64,
    /// Goes up whenever the page should change.
    revision: u64,
    /// Why the file, as last saved, does not compile.
    diagnostics: Option<String>,
    /// Of the files that its defines and subgames were last read from.
    stamp: u64,
}

/// One version of the game, in play.
struct Sitting<'g> {
    artist: Artist,
    session: Session<'g>,
    /// Why the last move failed.
    fault: Option<String>,
}

/// A fault in words. The game can go on after one, so the moves that led to it are left out if they may be secret.
fn explained(error: &PlayError, session: &Session) -> String {
    if session.has_secrets() {
        error.summary()
    } else {
        error.to_string()
    }
}

impl Host {
    pub(crate) fn new(
        source: Source,
        settings: Settings,
        design: Design,
        seats: Vec<Seat>,
        seed: u64,
    ) -> Self {
        let mut offered: Vec<Seat> = STOCK_SEATS
            .iter()
            .filter_map(|seat| seat.parse().ok())
            .collect();
        for seat in &seats {
            if offered
                .iter()
                .all(|known| known.to_string() != seat.to_string())
            {
                offered.push(seat.clone());
            }
        }
        // A page that was open on an earlier run of the server must not find its own revision here.
        let revision = u64::from(std::process::id()) << 24;
        Self {
            source,
            settings,
            design,
            seats,
            offered,
            seed,
            revision,
            diagnostics: None,
            stamp: 0,
        }
    }

    /// Answers the page for as long as the process lives.
    pub(crate) fn serve(mut self, server: &Server) {
        let mut game = self.compile();
        while let Some(next) = self.serve_version(server, game.as_ref()) {
            game = Some(next);
        }
    }

    fn compile(&mut self) -> Option<Game> {
        self.stamp = self.settings.stamp(&self.source);
        self.settings.forget_defs();
        let compiled = Game::compile(&self.source, &self.settings);
        self.revision += 1;
        self.diagnostics = compiled
            .as_ref()
            .err()
            .map(|diagnostics| diagnostics.render(false));
        compiled.ok()
    }

    /// A new version, if the file or a rule from another file has changed, and it compiles.
    fn reload(&mut self, current: Option<&Game>) -> Option<Game> {
        // A file that is missing is in the middle of being saved.
        let saved = self
            .source
            .path()
            .filter(|path| path.is_file())
            .and_then(|path| Source::read(path).ok());
        if let Some(saved) = saved.filter(|saved| saved.text() != self.source.text()) {
            self.source = saved;
            return self.compile();
        }
        if self.settings.stamp(&self.source) == self.stamp {
            return None;
        }
        // Saving a file that the game makes no use of must not end the game in play.
        let had_problem = self.diagnostics.is_some();
        self.compile().filter(|next| {
            had_problem || current.is_none_or(|current| current.digest() != next.digest())
        })
    }

    fn sit<'g>(&self, game: &'g Game) -> Result<Sitting<'g>, String> {
        let session =
            Session::new(game, &self.seats, self.seed).map_err(|error| error.to_string())?;
        Ok(Sitting {
            artist: Artist::new(&session.position, &self.design)?,
            session,
            fault: None,
        })
    }

    /// Keeps the last good version playable until there is another.
    fn serve_version(&mut self, server: &Server, game: Option<&Game>) -> Option<Game> {
        let mut sitting = game.and_then(|game| {
            self.sit(game)
                .map_err(|why| self.diagnostics = Some(why))
                .ok()
        });
        loop {
            match server.calls.recv_timeout(WATCH) {
                Ok(call) => {
                    let request =
                        serde_json::from_slice(&call.body).map_err(|error| error.to_string());
                    call.reply
                        .send(
                            request
                                .map(|request| self.answer(request, sitting.as_mut()).to_string()),
                        )
                        .ok();
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return None,
            }
            if let Some(next) = self.reload(game) {
                // The same seed would deal the secrets that have just been found out.
                if sitting.is_some_and(|sitting| sitting.session.has_secrets()) {
                    self.seed = self.seed.wrapping_add(1);
                }
                return Some(next);
            }
        }
    }

    fn answer(&mut self, request: Request, mut sitting: Option<&mut Sitting>) -> Value {
        if let (Some(command), Some(sitting), true) =
            (request.command, &mut sitting, request.seen == self.revision)
        {
            self.revision += 1;
            sitting.fault = self
                .obey(command, sitting)
                .err()
                .map(|error| explained(&error, &sitting.session));
        }
        if request.seen == self.revision {
            return Value::Null;
        }
        let fault = sitting.as_ref().and_then(|sitting| sitting.fault.clone());
        let (game, fault) = match sitting.map(|sitting| self.view(sitting)).transpose() {
            Ok(game) => (game, fault),
            Err(error) => (None, Some(error)),
        };
        json!({ "revision": self.revision, "problem": self.diagnostics.clone().or(fault), "game": game })
    }

    fn obey(&mut self, command: Command, sitting: &mut Sitting) -> Result<(), PlayError> {
        let session = &mut sitting.session;
        match command {
            Command::Play { index } => session
                .choices()?
                .get(index)
                .map_or(Ok(()), |choice| session.play(choice))?,
            Command::Agent => session.play_agent()?,
            Command::Take => session.take_screen(),
            Command::Undo => session.undo(),
            Command::Restart => self.restart(session)?,
            Command::Seat { player, seat } => {
                let chosen = self
                    .offered
                    .iter()
                    .find(|offered| offered.to_string() == seat);
                if let Some((seat, chosen)) = session.seats.get(player.wrapping_sub(1)).zip(chosen)
                {
                    let changes_hands =
                        matches!(seat, Seat::Human) != matches!(chosen, Seat::Human);
                    self.seats.clone_from(&session.seats);
                    self.seats[player - 1].clone_from(chosen);
                    // Whoever took or left a seat would see what was hidden from them.
                    if changes_hands && session.has_secrets() {
                        return self.restart(session);
                    }
                    session.seats.clone_from(&self.seats);
                }
            }
            Command::Design { style, layout } => {
                (self.design.style, self.design.layout) = (Some(style), layout);
                if let Ok(artist) = Artist::new(&session.position, &self.design) {
                    sitting.artist = artist;
                }
            }
        }
        Ok(())
    }

    fn restart(&mut self, session: &mut Session) -> Result<(), PlayError> {
        self.seed = self.seed.wrapping_add(1);
        *session = Session::new(session.game, &self.seats, self.seed)?;
        Ok(())
    }

    fn view(&self, sitting: &mut Sitting) -> Result<Value, String> {
        let Sitting {
            artist,
            session,
            fault,
        } = sitting;
        if !artist.can_draw(&session.position) {
            *artist = Artist::new(&session.position, &self.design)?;
        }
        let scene = session
            .scene()
            .map_err(|error| explained(&error, session))?;
        let choices = session
            .choices()
            .map_err(|error| explained(&error, session))?;
        let names = |seats: &[Seat]| seats.iter().map(Seat::to_string).collect::<Vec<_>>();
        let log_start = session.log().len().saturating_sub(LOG_LINES);
        Ok(json!({
            "name": session.game.name(),
            "svg": Sheet::new(artist, [&scene]).clickable_svg(session.game.name(), &scene),
            "status": session.status(),
            "over": session.is_over(),
            "agentToMove": session.agent().is_some() && fault.is_none(),
            "canUndo": session.can_undo(),
            "awaited": session.awaited(),
            "choices": choices,
            "log": session.log().skip(log_start).collect::<Vec<_>>(),
            "logStart": log_start + 1,
            "seats": names(&session.seats),
            "offered": names(&self.offered),
            "style": artist.style(),
            "layout": self.design.layout,
        }))
    }
}
