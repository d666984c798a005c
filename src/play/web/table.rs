//! One game in progress on the page.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::mpsc::Sender;

use gdc_agents::Strategy;
use gdc_engine::{PlayError, Position, Trial, mix};

use super::history::History;
use super::protocol::Event;
use super::reasons::{Told, why_ended};
use super::search::{Purpose, Search};
use super::seating::Seating;
use crate::Game;
use crate::play::Seat;
use crate::play::choices::{Choice, choices};

const HINTER: &str = "auto:seconds=1";
const HURRIED: &str = "auto:seconds=0.1";

pub(super) struct Table {
    pub(super) game: Game,
    pub(super) history: History,
    pub(super) seating: Seating,
    /// Its id on the shelf, once it is there.
    pub(super) kept: Option<usize>,
    /// The whole trial, if the rules allow only a part and nobody has played on. Another edit may bring the rest back.
    pub(super) uncut: Option<Trial>,
    /// Why the last move failed.
    pub(super) fault: Option<String>,
    pub(super) is_paused: bool,
    pub(super) search: Option<Search>,
    /// The index of the move that the person to move has been advised to make.
    pub(super) hint: Option<usize>,
    /// Why the game is over, for each audience that has asked.
    pub(super) endings: RefCell<HashMap<Vec<usize>, Vec<Told>>>,
}

impl Table {
    /// With as much of the trial played as is legal.
    pub(super) fn new(
        game: &Game,
        trial: &Trial,
        seats: &[Seat],
        tabs: &[Option<String>],
    ) -> Result<Self, String> {
        let history = History::replaying(game, trial).map_err(|error| error.to_string())?;
        let has_secrets = game.hides_information() || game.is_simultaneous();
        Ok(Self {
            game: game.clone(),
            uncut: (history.steps().len() < trial.plies.len()).then(|| trial.clone()),
            history,
            seating: Seating::new(seats, tabs, game.players(), has_secrets),
            kept: None,
            fault: None,
            is_paused: false,
            search: None,
            hint: None,
            endings: RefCell::default(),
        })
    }

    pub(super) fn has_secrets(&self) -> bool {
        self.seating.has_secrets
    }

    pub(super) fn plies(&self) -> usize {
        self.history.steps().len()
    }

    /// Where the trial that it was given stopped being legal, if it did.
    pub(super) fn cut(&self) -> Option<String> {
        let (whole, legal) = (self.uncut.as_ref()?, self.plies());
        let (ply, all) = (whole.plies.get(legal)?, whole.plies.len());
        let what = match self.has_secrets() {
            true => format!("Move {} of {all}", legal + 1),
            false => format!(
                "Move {} of {all}, P{} {},",
                legal + 1,
                ply.player,
                ply.sites()
            ),
        };
        let why = match self.history.present().is_over() {
            true => "comes after the end of the game under these rules",
            false => "is not legal under these rules",
        };
        Some(format!(
            "{what} {why}, so the game stops before it. The whole game is kept."
        ))
    }

    /// A fault in words. The game can go on after one, so the moves that led to it are left out if they may be secret.
    pub(super) fn explain(&self, error: &PlayError) -> String {
        match self.has_secrets() {
            true => error.summary(),
            false => error.to_string(),
        }
    }

    /// Why the game is over, as far as these seats may know.
    pub(super) fn ending(&self, audience: &[usize]) -> Vec<Told> {
        let mut endings = self.endings.borrow_mut();
        let told = endings.entry(audience.to_vec());
        told.or_insert_with(|| why_ended(self, audience)).clone()
    }

    pub(super) fn seat_to_move(&self) -> Option<usize> {
        let position = self.history.present();
        (!position.is_over()).then(|| position.seat_to_move())
    }

    /// The agent whose move it is, unless it is a person's or the game is over.
    pub(super) fn agent(&self) -> Option<&Strategy> {
        match &self.seating.seats[self.seat_to_move()? - 1] {
            Seat::Agent(strategy) => Some(strategy),
            Seat::Human => None,
        }
    }

    pub(super) fn may_move(&self, tab: &str) -> bool {
        (self.seat_to_move()).is_some_and(|seat| self.seating.may_move(tab, seat))
    }

    /// The present position, and the moves that a tab may make there.
    pub(super) fn choices(&self, tab: &str) -> Result<(Position, Vec<Choice>), String> {
        let mut position = self.history.present().clone();
        let choices = match self.may_move(tab) {
            true => choices(&mut position).map_err(|error| self.explain(&error))?,
            false => Vec::new(),
        };
        Ok((position, choices))
    }

    /// Tells whether the move was made. If not, [`Self::fault`] says why.
    pub(super) fn play(&mut self, index: usize, text: Option<String>) -> bool {
        let played = self.history.play(index, text);
        self.settle(played)
    }

    /// Keeps only the first moves.
    pub(super) fn go_back(&mut self, ply: usize) -> bool {
        let cut = self.history.truncate(ply);
        self.settle(cut)
    }

    /// Drops all that was about the position before.
    fn settle(&mut self, change: Result<(), PlayError>) -> bool {
        (self.search, self.hint) = (None, None);
        self.endings.get_mut().clear();
        self.fault = change.err().map(|error| self.explain(&error));
        self.seating.pass_turn(self.seat_to_move());
        self.fault.is_none()
    }

    /// How many moves came before the last that a person made. `None` in a game with secrets, where whoever took a
    /// move back would keep what it had shown them.
    pub(super) fn undo_point(&self) -> Option<usize> {
        let mut steps = self.history.steps().iter();
        (steps.rposition(|step| self.seating.is_person(step.record.seat)))
            .filter(|_| !self.has_secrets())
    }

    /// Starts a search, unless one for that purpose is under way. Each is by a new agent, so undo needs no help from it.
    pub(super) fn think(&mut self, purpose: Purpose, events: &Sender<Event>) -> Result<(), String> {
        let under_way = self.search.as_ref().map(|search| search.purpose);
        let strategy = match (purpose, self.agent()) {
            _ if under_way == Some(purpose) => return Ok(()),
            (Purpose::Move, Some(agent)) if under_way.is_none() && !self.is_paused => {
                Ok(agent.clone())
            }
            (Purpose::HurriedMove, Some(_)) => HURRIED.parse(),
            (Purpose::Hint, None) => HINTER.parse(),
            _ => return Ok(()),
        };
        let strategy = strategy.map_err(|error| error.to_string())?;
        let (trial, position) = (self.history.trial(), self.history.present().clone());
        let seed = mix(mix(trial.seed, trial.number), self.plies() as u64);
        let search = Search::start(purpose, strategy, position, seed, events.clone());
        self.search = Some(search.map_err(|error| format!("The computer cannot start: {error}."))?);
        Ok(())
    }

    /// Takes the result of a search, and tells whether that made a move.
    pub(super) fn conclude(&mut self, number: u64, chosen: Result<usize, PlayError>) -> bool {
        let Some(search) = self.search.take_if(|search| search.number == number) else {
            return false;
        };
        match chosen {
            Ok(index) if search.purpose == Purpose::Hint => self.hint = Some(index),
            Ok(index) => return self.play(index, None),
            Err(error) => self.fault = Some(self.explain(&error)),
        }
        false
    }
}
