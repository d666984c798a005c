//! One game in progress, with a person or an agent in each seat.
//!
//! Invariant: the scene, the log and the choices hold only what everybody who may be looking at the screen may know.

use std::fmt;
use std::str::FromStr;

use gdc_agents::{Strategy, Table};
use gdc_engine::schema::Features;
use gdc_engine::{Game, PlayError, Position, StateView, mix};
use gdc_render::Scene;

use super::choices::{self, Choice};
use super::record::Record;
use super::wording;

#[derive(Clone, Debug)]
pub(crate) enum Seat {
    Human,
    Agent(Strategy),
}

impl FromStr for Seat {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text == "human" {
            Ok(Self::Human)
        } else {
            text.parse()
                .map(Self::Agent)
                .map_err(|error| format!("{error}"))
        }
    }
}

impl fmt::Display for Seat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Human => f.write_str("human"),
            Self::Agent(strategy) => strategy.fmt(f),
        }
    }
}

struct Step {
    /// Kept only for a person's move that may be taken back.
    before: Option<Position>,
    record: Record,
}

pub(crate) struct Session<'g> {
    game: &'g Game,
    /// From seat 1. Whoever has no seat here shares the last.
    pub(super) seats: Vec<Seat>,
    seed: u64,
    pub(crate) position: Position,
    steps: Vec<Step>,
    /// How many of the last steps are choices in a round of simultaneous moves that is not over.
    sealed: usize,
    /// The seat that has the screen to itself, where several people share one.
    at_screen: Option<usize>,
}

impl<'g> Session<'g> {
    pub(crate) fn new(game: &'g Game, seats: &[Seat], seed: u64) -> Result<Self, PlayError> {
        let seats = seats
            .iter()
            .chain(seats.last().into_iter().cycle())
            .take(game.players())
            .cloned()
            .collect();
        Ok(Self {
            game,
            seats,
            seed,
            position: game.start(seed)?,
            steps: Vec::new(),
            sealed: 0,
            at_screen: None,
        })
    }

    pub(crate) fn is_over(&self) -> bool {
        self.position.is_over()
    }

    /// Whether one player may know what another may not.
    pub(crate) fn has_secrets(&self) -> bool {
        self.game.hides_information() || self.game.is_simultaneous()
    }

    pub(crate) fn mover(&self) -> usize {
        self.position.mover()
    }

    /// The agent whose move it is, unless it is a person's or the game is over.
    pub(crate) fn agent(&self) -> Option<&Strategy> {
        match &self.seats[self.position.seat_to_move() - 1] {
            Seat::Agent(strategy) if !self.is_over() => Some(strategy),
            _ => None,
        }
    }

    /// The seats of those who may be looking at the screen.
    fn audience(&self) -> Vec<usize> {
        let people = (1..)
            .zip(&self.seats)
            .filter(|(_, seat)| matches!(seat, Seat::Human))
            .map(|(number, _)| number);
        people
            .filter(|&seat| self.at_screen.is_none_or(|alone| alone == seat))
            .collect()
    }

    /// Whether people must take turns to look at the screen.
    pub(crate) fn is_screen_shared(&self) -> bool {
        self.has_secrets()
            && self
                .seats
                .iter()
                .filter(|seat| matches!(seat, Seat::Human))
                .count()
                > 1
    }

    pub(crate) fn is_screen_taken(&self) -> bool {
        self.at_screen.is_some()
    }

    /// The player who cannot be shown their view and their moves until they [take the screen](Self::take_screen).
    pub(crate) fn awaited(&self) -> Option<usize> {
        let is_persons_turn = !self.is_over() && self.agent().is_none();
        (is_persons_turn && self.is_screen_shared() && self.at_screen.is_none())
            .then(|| self.mover())
    }

    /// The awaited player says that nobody else is looking, which holds until their turn ends.
    pub(crate) fn take_screen(&mut self) {
        if self.awaited().is_some() {
            self.at_screen = Some(self.position.seat_to_move());
        }
    }

    /// The moves of the person at the screen; none unless it is their turn.
    pub(crate) fn choices(&mut self) -> Result<Vec<Choice>, PlayError> {
        if self.is_over() || self.agent().is_some() || self.awaited().is_some() {
            return Ok(Vec::new());
        }
        choices::choices(&mut self.position)
    }

    pub(crate) fn play(&mut self, choice: &Choice) -> Result<(), PlayError> {
        self.advance(choice.listed, Some(choice.text.clone()))
    }

    /// Lets the agent whose turn it is make one move.
    pub(crate) fn play_agent(&mut self) -> Result<(), PlayError> {
        (self.ask_agent()?).map_or(Ok(()), |index| self.advance(index, None))
    }

    /// The move of the agent whose turn it is. Each is chosen by a new agent, so that undo needs no help from it.
    pub(super) fn ask_agent(&mut self) -> Result<Option<usize>, PlayError> {
        let Some(strategy) = self.agent() else {
            return Ok(None);
        };
        Table::of([strategy], mix(self.seed, self.steps.len() as u64))
            .choose(&mut self.position)
            .map(Some)
    }

    /// Leaves the position as it was if the move fails.
    pub(super) fn advance(&mut self, index: usize, text: Option<String>) -> Result<(), PlayError> {
        // Whoever took a move back would keep what it had shown them.
        let can_undo = self.agent().is_none() && !self.has_secrets();
        let mut next = self.position.clone();
        next.advance(index)?;
        let record = Record::new(&mut self.position, index, text, &next)?;
        self.sealed = if next.is_mid_round() {
            self.sealed + 1
        } else {
            0
        };
        self.at_screen = self
            .at_screen
            .filter(|&seat| !next.is_over() && seat == next.seat_to_move());
        let before = Some(std::mem::replace(&mut self.position, next)).filter(|_| can_undo);
        self.steps.push(Step { before, record });
        Ok(())
    }

    pub(crate) fn can_undo(&self) -> bool {
        self.steps.iter().any(|step| step.before.is_some())
    }

    /// Goes back to before the last move that a person made.
    pub(crate) fn undo(&mut self) {
        if let Some(index) = self.steps.iter().rposition(|step| step.before.is_some())
            && let Some(before) = self
                .steps
                .drain(index..)
                .next()
                .and_then(|step| step.before)
        {
            self.position = before;
        }
    }

    /// What the audience sees, with any dice that have been rolled for the move to come.
    pub(crate) fn scene(&mut self) -> Result<Scene, PlayError> {
        let (audience, state) = (self.audience(), self.position.after_roll()?);
        let players: Vec<usize> = audience
            .iter()
            .map(|&seat| self.position.player_in(seat))
            .collect();
        let mut scene = Scene::of(
            StateView {
                schema: self.position.schema(),
                state: &state,
            },
            &players,
        )
        .recalling(&self.position, &players);
        // The last move may belong to an earlier game of a match.
        if let Some(step) = self.steps.last().filter(|_| state.turn.plies > 0) {
            scene.last = step.record.places(&audience, self.sealed > 0);
        }
        Ok(scene)
    }

    /// The end of the game of a match that the last move finished, as the audience saw it, and who won there.
    pub(crate) fn ending(&self) -> Option<(Scene, String)> {
        let (ending, scene) = self.steps.last()?.record.last_scene(&self.audience())?;
        let result = wording::standing(ending, |player| self.name_in(ending, player));
        Some((scene, result))
    }

    /// Each move so far, with its player, as far as the audience saw it.
    pub(crate) fn log(&self) -> impl DoubleEndedIterator<Item = String> + ExactSizeIterator {
        let (audience, open) = (self.audience(), self.settled());
        self.steps
            .iter()
            .enumerate()
            .map(move |(ply, step)| step.record.line(&audience, ply >= open))
    }

    /// How many lines of the log will not change when a round of simultaneous moves ends.
    pub(crate) fn settled(&self) -> usize {
        self.steps.len() - self.sealed
    }

    /// Whose move it is or how the game ended, any scores, and what a game of logic has no board to show.
    pub(crate) fn status(&self) -> String {
        let known = match self.audience()[..] {
            [seat] if self.game.hides_information() => self.position.percepts(seat),
            _ if self.game.hides_information() || self.game.site_count() > 0 => Vec::new(),
            _ => self.position.facts(),
        };
        match (known.join(" "), self.game.hides_information()) {
            (known, _) if known.is_empty() => self.standing(),
            (known, true) => format!("{}; you see {known}", self.standing()),
            (known, false) => format!("{}; facts: {known}", self.standing()),
        }
    }

    fn name_in(&self, position: &Position, player: usize) -> String {
        let seat = position.seat_of(player).clamp(1, self.seats.len());
        format!("P{player} ({})", self.seats[seat - 1])
    }

    fn standing(&self) -> String {
        let mut status = wording::standing(&self.position, |player| {
            self.name_in(&self.position, player)
        });
        if self.position.schema().has(Features::SCORES) || self.game.is_match() {
            let scores: Vec<String> = (1..=self.seats.len())
                .map(|player| format!("P{player} {}", self.position.score(player)))
                .collect();
            status += &format!(". Score: {}", scores.join(", "));
        }
        status
    }
}
