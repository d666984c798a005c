//! The messages of the General Game Playing protocol, and the one match that they are about.

use std::sync::mpsc;
use std::time::{Duration, Instant};

use gdc_agents::{Strategy, Table};
use gdc_engine::{PlayError, Position, stream};
use gdc_gdl::Tree;

use crate::cli::STACK_BYTES;
use crate::{Game, Settings, Source, gdl};

/// The share of a clock that is spent on searching, and that after which any answer is better than none.
const SEARCH: f64 = 0.6;
const PATIENCE: f64 = 0.85;
/// The longest clock, in seconds.
const LONGEST_CLOCK: f64 = 86_400.0;
/// A match that has been silent for so many of its clocks gives way to a new one.
const ABANDONED: u32 = 10;

struct Match {
    id: String,
    position: Position,
    role: usize,
    player: usize,
    play_clock: Duration,
    given_up_at: Instant,
}

pub(super) struct Player {
    settings: Settings,
    seed: u64,
    current: Option<Match>,
}

/// Runs `work` on a thread of its own, and gives up on it when most of a clock has gone.
fn in_time<T: Send + 'static>(
    received: Instant,
    clock: Duration,
    work: impl FnOnce() -> T + Send + 'static,
) -> Option<T> {
    let (sender, result) = mpsc::channel();
    std::thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || sender.send(work()).is_ok())
        .ok()?;
    result
        .recv_timeout(clock.mul_f64(PATIENCE).saturating_sub(received.elapsed()))
        .ok()
}

fn clock(text: &str) -> Result<Duration, String> {
    let seconds = text
        .parse()
        .ok()
        .filter(|seconds| (0.0..=LONGEST_CLOCK).contains(seconds));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or_else(|| format!("`{text}` is not a clock, in seconds up to {LONGEST_CLOCK}"))
}

impl Player {
    pub(super) fn new(settings: Settings, seed: u64) -> Self {
        Self {
            settings,
            seed,
            current: None,
        }
    }

    pub(super) fn answer(&mut self, message: &str, received: Instant) -> Result<String, String> {
        let trees =
            gdl::parse(message).map_err(|error| format!("not a message: {}", error.message))?;
        let [Tree::List(parts, _)] = &trees[..] else {
            return Err("a message is one list, such as (info)".to_owned());
        };
        let texts = |trees: &[Tree]| {
            trees
                .iter()
                .map(|tree| &message[tree.span().range()])
                .collect::<Vec<_>>()
        };
        let (words, is_free) = (
            texts(parts),
            self.current
                .as_ref()
                .is_none_or(|current| received > current.given_up_at),
        );
        let own = self.current.as_mut().filter(|current| {
            words
                .get(1)
                .is_some_and(|id| id.eq_ignore_ascii_case(&current.id))
        });
        let verb = words
            .first()
            .map(|verb| verb.to_lowercase())
            .unwrap_or_default();
        let reply = match (&*verb, words.get(1..).unwrap_or_default(), own) {
            ("info", [], _) => return Ok(format!("((name gdc) (status {}))", if is_free { "available" } else { "busy" })),
            ("ping", [], _) if is_free => "available",
            ("preview", ..) => "done",
            ("start", &[id, role, _, start, play], _) if is_free && let Tree::List(rules, _) = &parts[3] => {
                self.current = None;
                self.current = Some(self.start(id, role, texts(rules).join("\n"), [clock(start)?, clock(play)?], received)?);
                "ready"
            }
            ("play", [_, _], Some(current)) => {
                if let Tree::List(moves, _) = &parts[2] {
                    current.position.play_roles(&texts(moves)).map_err(|error| error.summary())?;
                }
                current.given_up_at = received + current.play_clock * ABANDONED;
                return current.choose(self.seed, received);
            }
            ("stop" | "abort", _, Some(_)) => {
                self.current = None;
                if verb == "stop" { "done" } else { "aborted" }
            }
            ("start", [_, _, _, _, _], _) if !is_free => "busy",
            ("ping" | "play" | "stop" | "abort", _, None) => "busy",
            _ => return Err("expected (info), (start ID ROLE (RULES) CLOCK CLOCK), (play ID MOVES), (stop ID MOVES) or (abort ID)".to_owned()),
        };
        Ok(reply.to_owned())
    }

    fn start(
        &self,
        id: &str,
        role: &str,
        rules: String,
        [start_clock, play_clock]: [Duration; 2],
        received: Instant,
    ) -> Result<Match, String> {
        let settings = self.settings.clone();
        let begin = move || {
            let game = Game::compile(&Source::new("rules.kif", rules), &settings)
                .map_err(|errors| errors.summary())?;
            game.start(0).map_err(|error| error.summary())
        };
        let position = in_time(received, start_clock, begin)
            .ok_or("the rules were not ready within the start clock")??;
        if position.game().hides_information() {
            return Err(
                "this protocol tells every move, so it cannot play a game with `sees`".to_owned(),
            );
        }
        let mut roles = position
            .game()
            .logic()
            .into_iter()
            .flat_map(|logic| &logic.roles)
            .enumerate();
        let found = roles.find_map(|(index, own)| {
            Some((
                index,
                own.player.filter(|_| own.name.eq_ignore_ascii_case(role))?,
            ))
        });
        let (role, player) = found.ok_or_else(|| format!("the game has no player `{role}`"))?;
        let given_up_at = received + start_clock + play_clock * ABANDONED;
        Ok(Match {
            id: id.to_owned(),
            position,
            role,
            player,
            play_clock,
            given_up_at,
        })
    }
}

impl Match {
    fn choose(&mut self, seed: u64, received: Instant) -> Result<String, String> {
        let mut legal = self.position.moves_by_role().swap_remove(self.role);
        if legal.is_empty() {
            return Err("there is no legal move".to_owned());
        }
        let (mut position, player) = (self.position.clone(), self.player);
        let agent =
            format!("auto:seconds={}", self.play_clock.as_secs_f64() * SEARCH).parse::<Strategy>();
        let mut search = move |agent: Strategy| -> Result<usize, PlayError> {
            // Those who choose earlier in a round do so in secret, so any of their moves will do.
            while position.mover() != player {
                position.advance(0)?;
            }
            Table::of([&agent], stream(seed, position.plies() as u64)).choose(&mut position)
        };
        let agent = agent.ok().filter(|_| legal.len() > 1);
        let chosen =
            agent.and_then(|agent| in_time(received, self.play_clock, move || search(agent).ok())?);
        Ok(legal.swap_remove(chosen.unwrap_or(0)))
    }
}
