//! One game in progress, with a person or an agent in each seat.

use std::fmt;
use std::str::FromStr;

use super::choices::{self, Choice};
use crate::agents::Strategy;
use crate::engine::{Game, PlayError, Position};
use crate::ir::Features;
use crate::render::Scene;
use crate::state::{Tally, mix};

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
            text.parse().map(Self::Agent).map_err(|error| format!("{error}"))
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

/// A move that was made.
struct Step<'g> {
    /// Kept only for a person's move, since those are what undo goes back to.
    before: Option<Position<'g>>,
    mover: i32,
    text: String,
}

pub(crate) struct Session<'g> {
    pub(super) game: &'g Game,
    /// From player 1. Whoever has no seat here shares the last.
    pub(super) seats: Vec<Seat>,
    seed: u64,
    pub(crate) position: Position<'g>,
    steps: Vec<Step<'g>>,
}

impl<'g> Session<'g> {
    pub(crate) fn new(game: &'g Game, seats: &[Seat], seed: u64) -> Result<Self, PlayError> {
        let setting = game.setting();
        let seats =
            seats.iter().chain(seats.last().into_iter().cycle()).take(setting.players as usize).cloned().collect();
        Ok(Self { game, seats, seed, position: game.start(seed)?, steps: Vec::new() })
    }

    pub(crate) fn is_over(&self) -> bool {
        self.position.is_over()
    }

    /// The seat, from 0, of whoever now plays this side: a swap rule exchanges them.
    fn seat_of(&self, player: i32) -> usize {
        (self.position.machine().state.tally(Tally::Seat, player) - 1).clamp(0, self.seats.len() as i32 - 1) as usize
    }

    pub(crate) fn mover(&self) -> i32 {
        self.position.mover() as i32
    }

    /// The agent whose move it is, unless it is a person's or the game is over.
    pub(crate) fn agent(&self) -> Option<&Strategy> {
        match &self.seats[self.seat_of(self.mover())] {
            Seat::Agent(strategy) if !self.is_over() => Some(strategy),
            _ => None,
        }
    }

    /// The player whose secrets may be shown: the person who moves next, if there is one.
    fn viewer(&self) -> Option<i32> {
        let players = self.seats.len() as i32;
        let mut in_turn = (0..players).map(|later| (self.mover() - 1 + later) % players + 1);
        in_turn.find(|&player| matches!(self.seats[self.seat_of(player)], Seat::Human)).filter(|_| !self.is_over())
    }

    pub(crate) fn choices(&mut self) -> Result<Vec<Choice>, PlayError> {
        if self.is_over() {
            return Ok(Vec::new());
        }
        choices::choices(&mut self.position)
    }

    pub(crate) fn play(&mut self, choice: &Choice) -> Result<(), PlayError> {
        self.advance(choice.index, choice.text.clone())
    }

    /// Lets the agent whose turn it is make one move. Each is made by a new agent, so that undo needs no help from it.
    pub(crate) fn play_agent(&mut self) -> Result<(), PlayError> {
        let Some(strategy) = self.agent() else { return Ok(()) };
        let index = strategy.agent(mix(self.seed, self.steps.len() as u64)).choose(&mut self.position)?;
        let text = choices::plain_name(&mut self.position, index)?;
        self.advance(index, text)
    }

    /// Leaves the position as it was if the move fails.
    fn advance(&mut self, index: usize, text: String) -> Result<(), PlayError> {
        let (mover, by_human, mut next) = (self.mover(), self.agent().is_none(), self.position.clone());
        next.advance(index)?;
        let before = Some(std::mem::replace(&mut self.position, next)).filter(|_| by_human);
        self.steps.push(Step { before, mover, text });
        Ok(())
    }

    pub(crate) fn can_undo(&self) -> bool {
        self.steps.iter().any(|step| step.before.is_some())
    }

    /// Goes back to before the last move that a person made.
    pub(crate) fn undo(&mut self) {
        if let Some(index) = self.steps.iter().rposition(|step| step.before.is_some())
            && let Some(before) = self.steps.drain(index..).next().and_then(|step| step.before)
        {
            self.position = before;
        }
    }

    /// What the viewer sees, with any dice that have been rolled for the move to come.
    pub(crate) fn scene(&mut self) -> Result<Scene, PlayError> {
        let viewer = self.viewer();
        let first = (!self.is_over()).then(|| choices::spelt(&mut self.position, 0)).transpose()?;
        let mut m = self.position.machine().clone();
        first.iter().flat_map(|first| first.roll()).for_each(|&action| m.perform(action));
        Ok(Scene::of(&m, viewer))
    }

    /// Each move so far, with its player. In a game with secrets, the viewer is told only of their own.
    pub(crate) fn log(&self) -> impl DoubleEndedIterator<Item = String> + ExactSizeIterator {
        let viewer = self.viewer().filter(|_| self.game.has(Features::HIDDEN | Features::SIMULTANEOUS));
        self.steps.iter().map(move |step| {
            let is_secret = viewer.is_some_and(|viewer| viewer != step.mover);
            format!("P{} {}", step.mover, if is_secret { "moved" } else { &step.text })
        })
    }

    /// Whose move it is or how the game ended, and any scores.
    pub(crate) fn status(&self) -> String {
        let (m, players) = (self.position.machine(), 1..=self.seats.len() as i32);
        let named = |player: i32| format!("P{player} ({})", self.seats[self.seat_of(player)]);
        let rank = |player: i32| self.position.rank(player as usize);
        let best: Vec<i32> =
            players.clone().filter(|&player| players.clone().all(|other| rank(player) <= rank(other))).collect();
        let mut status = match best[..] {
            _ if !self.is_over() => format!("{} to move", named(self.mover())),
            [only] if self.seats.len() == 1 && m.state.turn.losers.contains(only) => format!("{} loses", named(only)),
            [only] if self.seats.len() > 1 || m.state.turn.winners.contains(only) => format!("{} wins", named(only)),
            _ if best.len() == self.seats.len() => "Draw".to_owned(),
            _ => format!("{} win", best.iter().map(|&player| named(player)).collect::<Vec<_>>().join(" and ")),
        };
        if m.setting.has(Features::SCORES) || self.game.is_match() {
            let scores: Vec<String> =
                players.map(|player| format!("P{player} {}", self.position.score(player as usize))).collect();
            status += &format!(". Score: {}", scores.join(", "));
        }
        status
    }
}
