//! `gdc play`

use std::io::{self, BufRead, IsTerminal};
use std::path::PathBuf;

use gdc_render::{Artist, Design};
use gdc_source::printable;

use super::design::DesignFlags;
use super::input;
use super::moment::StartFlags;
use super::output::{Out, counted};
use super::{Failure, Outcome};
use crate::Game;
use crate::play::{Choice, Host, Launch, Seat, Server, Session, Shelf};

const HELP: &str =
    "Type a move as it is listed, or: moves [TEXT], why [MOVE], eval EXPRESSION, undo, help, quit.";
/// Any more moves than this are listed only on request.
const LISTED: usize = 60;

/// Play a game against an agent or another person, in the terminal or the browser
#[derive(clap::Args)]
pub(super) struct Args {
    /// A .lud file or a bundled game
    game: PathBuf,

    /// Who plays, by seat: `human` or an agent; the last fills any seats that remain
    #[arg(
        long,
        value_name = "A,B,...",
        value_delimiter = ',',
        default_value = "human,auto"
    )]
    agents: Vec<Seat>,

    /// Play in the browser, on a page that reloads the game whenever its file is saved
    #[arg(long)]
    web: bool,

    /// The port of the page, on 127.0.0.1 [default: the last that this game had, or any that is free]
    #[arg(long, requires = "web")]
    port: Option<u16>,

    /// Where the page keeps its games [default: gdc/saves in your data folder]
    #[arg(long, env = "GDC_SAVES", value_name = "DIR")]
    saves: Option<std::ffi::OsString>,

    /// Neither go on with a game that the page has kept, nor keep any on disk
    #[arg(long, requires = "web")]
    no_save: bool,

    /// The seed of the dice and of the agents [default: a new one each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    #[command(flatten)]
    flags: StartFlags,

    #[command(flatten)]
    design: DesignFlags,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        if self.game.as_os_str() == "-" && !self.web {
            return Err(Failure::Usage(
                "moves are read from standard input, so the game cannot be; name a file".to_owned(),
            ));
        }
        let (settings, design) = (self.flags.settings()?, Design::from(self.design));
        let source = input::read(&self.game, &settings)?;
        let (seed, mut out) = (self.seed.unwrap_or_else(rand::random), Out::new());
        if self.web {
            let saves = (self
                .saves
                .filter(|path| !path.is_empty())
                .map(PathBuf::from))
            .or_else(|| Some(dirs::data_dir()?.join("gdc").join("saves")))
            .filter(|_| !self.no_save);
            let shelf = Shelf::open(saves.as_deref(), &source, &settings);
            let server = listen(self.port, shelf.last_port())?;
            out.line(format_args!(
                "Play at {} and press Ctrl-C here to stop.",
                server.address()
            ))?;
            let launch = Launch {
                source,
                settings,
                design,
                seats: self.agents,
                seed,
                is_seed_chosen: self.seed.is_some(),
            };
            Host::new(launch, shelf, &server).serve(&server);
            return Ok(());
        }
        let game = Game::compile(&source, &settings)?;
        let players = game.schema().players as usize;
        if self.agents.len() > players.max(2) {
            return Err(Failure::Usage(format!(
                "the game has {}, but --agents names {}",
                counted(players, "seat"),
                self.agents.len()
            )));
        }
        for seat in &self.agents {
            if let Seat::Agent(strategy) = seat {
                strategy.check(&game)?;
            }
        }
        let session = Session::new(&game, &self.agents, seed)?;
        let artist = Artist::new(&session.position, &design).map_err(Failure::Usage)?;
        out.text(format_args!(
            "{}\n{}",
            printable(game.name()),
            artist.text_key()
        ))?;
        if self.agents.iter().any(|seat| matches!(seat, Seat::Human)) {
            out.line(HELP)?;
        }
        converse(&game, artist, session, &design, &mut out)
    }
}

/// On the port that was `wanted`. Otherwise the `last` is tried first, since a page that is still open is asking there.
fn listen(wanted: Option<u16>, last: Option<u16>) -> Outcome<Server> {
    let again = last.filter(|_| wanted.is_none());
    let port = wanted.unwrap_or(0);
    (again.and_then(|last| Server::bind(last).ok()))
        .map_or_else(|| Server::bind(port), Ok)
        .map_err(|error| Failure::Usage(format!("cannot listen on port {port}: {error}")))
}

fn converse(
    game: &Game,
    mut artist: Artist,
    mut session: Session,
    design: &Design,
    out: &mut Out,
) -> Outcome {
    // How many lines of the log have been dealt with, and a line that was read before its prompt.
    let (mut told, mut typed) = (0, None);
    // How many moves had been made when last looked at.
    let mut plies = 0;
    loop {
        tell(&session, &mut told, out)?;
        let has_moved = session.position.plies() > plies;
        plies = session.position.plies();
        if let Some((scene, result)) = session.ending().filter(|_| has_moved) {
            out.line(format_args!("\n{}\n{result}", artist.text(&scene)))?;
            out.line("The next game of the match")?;
        }
        if !artist.can_draw(&session.position) {
            artist = Artist::new(&session.position, design).map_err(Failure::Usage)?;
            out.text(artist.text_key())?;
        }
        if session.agent().is_some() {
            session.play_agent()?;
            continue;
        }
        out.line(format_args!(
            "\n{}\n{}",
            artist.text(&session.scene()?),
            printable(&session.status())
        ))?;
        if session.is_over() {
            let ended = session
                .position
                .why_ended()
                .into_iter()
                .filter(|_| !session.has_secrets());
            let mut reasons = ended.flat_map(|ended| ended.reasons);
            return reasons.try_for_each(|it| {
                out.line(format_args!(
                    "By line {}: {}",
                    it.line,
                    printable(&it.message)
                ))
            });
        }
        if let Some(player) = session.awaited() {
            let Some(line) = hand_over(player, out)? else {
                return Ok(());
            };
            typed = Some(line).filter(|line| !line.is_empty());
            session.take_screen();
            continue;
        }
        let choices = session.choices()?;
        if choices.len() <= LISTED {
            out.text(listing(choices.iter()))?;
        } else {
            out.line(format_args!(
                "{} moves, such as {}; `moves` lists them.",
                choices.len(),
                printable(&choices[0].text)
            ))?;
        }
        if !take_turn(game, &mut session, &choices, typed.take(), out)? {
            return Ok(());
        }
        if session.is_screen_shared() && !session.is_screen_taken() && out.erase()? {
            out.text(artist.text_key())?;
        } else if !session.has_secrets() {
            // Everybody saw it typed.
            told = session.settled();
        }
    }
}

/// Echoes the moves from this line of the log on. Simultaneous choices are held back until their round is over.
fn tell(session: &Session, told: &mut usize, out: &mut Out) -> Outcome {
    let settled = session.settled();
    let news: Vec<String> = session
        .log()
        .rev()
        .skip(session.log().len() - settled)
        .take(settled - *told)
        .collect();
    *told = settled;
    news.iter()
        .rev()
        .try_for_each(|line| out.line(printable(line)))
}

/// Waits until a player has the screen to themselves, or gives `None` if they leave. A script has nobody to wait for,
/// so its next line is given back to be played.
fn hand_over(player: usize, out: &mut Out) -> Outcome<Option<String>> {
    loop {
        out.text(format_args!(
            "Pass the screen to P{player}, who then presses Enter. "
        ))?;
        match read_line(out)? {
            Some(line) if ["quit", "exit"].contains(&line.to_lowercase().as_str()) => {
                return Ok(None);
            }
            Some(line) if !line.is_empty() && io::stdin().is_terminal() => {}
            line => return Ok(line),
        }
    }
}

/// `None` at the end of the input.
fn read_line(out: &mut Out) -> Outcome<Option<String>> {
    let mut bytes = Vec::new();
    let read = io::stdin().lock().read_until(b'\n', &mut bytes);
    if read.map_err(|error| Failure::Usage(format!("cannot read a move: {error}")))? == 0 {
        return out.line("").map(|()| None);
    }
    Ok(Some(String::from_utf8_lossy(&bytes).trim().to_owned()))
}

/// Reads lines, after any that was `typed` ahead, until one changes the position. False if the player has left.
fn take_turn(
    game: &Game,
    session: &mut Session,
    choices: &[Choice],
    mut typed: Option<String>,
    out: &mut Out,
) -> Outcome<bool> {
    // "b2 b4", "B2B4" and "B2-B4" are the same move.
    let squeezed = |text: &str| text.to_lowercase().replace([' ', '-'], "");
    loop {
        out.text(format_args!("P{}> ", session.mover()))?;
        let Some(line) = typed
            .take()
            .map_or_else(|| read_line(out), |line| Ok(Some(line)))?
        else {
            return Ok(false);
        };
        if debug(game, session, &line, out)? {
            continue;
        }
        let line = line.to_lowercase();
        let like = |text: &str| {
            choices
                .iter()
                .filter(|choice| squeezed(&choice.text).starts_with(&squeezed(text)))
                .collect::<Vec<_>>()
        };
        let named = session
            .position
            .game()
            .logic()
            .and_then(|logic| logic.move_named(&line));
        let is_named = |choice: &Choice| {
            named.is_some_and(|number| {
                session.position.listed_move(choice.listed).levels[0] == number
            })
        };
        let exact = choices
            .iter()
            .find(|choice| choice.text.to_lowercase() == line || is_named(choice));
        let mut loose: Vec<&Choice> = choices
            .iter()
            .filter(|choice| squeezed(&choice.text) == squeezed(&line))
            .collect();
        if like(&line).is_empty() {
            // A destination is enough if only one move goes there.
            loose.extend(
                choices
                    .iter()
                    .filter(|choice| choice.text.to_lowercase().ends_with(&format!("-{line}"))),
            );
        }
        if let Some(choice) = exact.or(loose.first().copied().filter(|_| loose.len() == 1)) {
            session.play(choice)?;
            return Ok(true);
        }
        match line.split_once(' ').unwrap_or((&line, "")) {
            ("quit" | "exit", _) => return Ok(false),
            ("undo", _) if session.can_undo() => {
                session.undo();
                return Ok(true);
            }
            ("undo", _) if session.has_secrets() => out.line("A game with secrets has no undo.")?,
            ("undo", _) => out.line("There is nothing to undo.")?,
            ("help" | "?" | "", _) => out.line(HELP)?,
            ("moves", start) => out.text(listing(like(start).into_iter()))?,
            _ if like(&line).is_empty() && !loose.is_empty() => {
                out.text(format_args!("Which one?\n{}", listing(loose.into_iter())))?
            }
            _ if like(&line).is_empty() => out.line(format_args!(
                "`{}` is not a legal move. {HELP}",
                printable(&line)
            ))?,
            _ => out.text(format_args!(
                "Which one?\n{}",
                listing(like(&line).into_iter())
            ))?,
        }
    }
}

/// Answers a line that begins with `why` or `eval`, and tells whether it was one.
fn debug(game: &Game, session: &mut Session, line: &str, out: &mut Out) -> Outcome<bool> {
    let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
    let (word, has_secrets) = (word.to_lowercase(), game.hides_information());
    let position = &mut session.position;
    match (word.as_str(), rest.trim()) {
        ("why", "") | ("eval", _) if has_secrets => out.line("That could give a secret away.")?,
        ("why", "") => match position.why_ended() {
            Ok(why) => super::why::show(&why.summary, &why.reasons, out)?,
            Err(error) => out.line(error)?,
        },
        ("why", wanted) => {
            let why = match has_secrets {
                true => position.world(0)?.why(wanted)?,
                false => position.why(wanted)?,
            };
            // What a move would uncover is a secret too.
            let reasons = if has_secrets && why.legal {
                &[][..]
            } else {
                &why.reasons
            };
            super::why::show(&why.summary, reasons, out)?;
        }
        ("eval", expression) => match game.eval(position, expression) {
            Ok(found) => super::eval::show(position, &found, out)?,
            Err(errors) => out.line(errors)?,
        },
        _ => return Ok(false),
    }
    Ok(true)
}

/// The moves' names, in lines of a terminal's width.
fn listing<'a>(choices: impl Iterator<Item = &'a Choice>) -> String {
    let mut lines = vec![String::new()];
    for text in choices.map(|choice| printable(&choice.text)) {
        match lines.last_mut() {
            Some(line) if line.len() + text.len() < 78 => *line += &format!("  {text}"),
            _ => lines.push(format!("  {text}")),
        }
    }
    lines.join("\n") + "\n"
}
