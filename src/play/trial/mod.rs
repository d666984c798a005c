//! A whole game or match as a page to step through. Nobody plays there, so nothing is hidden.

mod fortunes;
mod page;

use std::collections::BTreeMap;

use gdc_engine::{Divergence, Game, PlayError, Position, StateView, mix};
use gdc_render::{Artist, Design, Scene};
use rayon::prelude::*;

use super::gauges::Gauges;
use super::record::Record;
use super::{Session, wording};

/// Chances are estimated at no more positions than this.
const ESTIMATES: usize = 100;
/// Agents that always draw might never end a match.
const LONGEST_MATCH: usize = 100;

/// One position, and the move that led to it.
struct Still {
    scene: Scene,
    /// The number of that move. None leads to the start of a game.
    ply: Option<usize>,
    /// Its index among the reel's boards.
    board: usize,
    /// The number of the game of a match that begins here.
    begins: Option<usize>,
    played: String,
    standing: String,
    facts: String,
}

/// The positions of a trial, gathered as it is played.
pub(crate) struct Reel {
    game: Game,
    design: Design,
    /// One for each different game of a match.
    boards: Vec<(Artist, Gauges)>,
    stills: Vec<Still>,
    games: usize,
    /// The position of the last still, and the index of the move that was played there.
    pending: Option<(Position, usize)>,
    /// By seat, where agents play.
    agents: Vec<String>,
    /// By still: each player's chance of winning.
    chances: BTreeMap<usize, Vec<f64>>,
    /// Whether pieces grow and fade.
    is_lively: bool,
    /// Why the trial stops short.
    note: Option<String>,
    /// Why no page can be made.
    failure: Option<String>,
}

impl Reel {
    pub(crate) fn new(game: &Game, design: Design) -> Self {
        Self {
            game: game.clone(),
            design,
            boards: Vec::new(),
            stills: Vec::new(),
            games: 0,
            pending: None,
            agents: Vec::new(),
            chances: BTreeMap::new(),
            is_lively: false,
            note: None,
            failure: None,
        }
    }

    /// Adds a position, in which the move of this index is about to be played.
    pub(crate) fn add(&mut self, position: &Position, index: usize) {
        self.shoot(position);
        self.pending = Some((position.clone(), index));
    }

    /// Adds the last position, or says why there is none.
    pub(crate) fn end(&mut self, last: Result<&Position, &Divergence>) {
        let why = match last {
            Ok(position) => return self.shoot(position),
            Err(Divergence::Differs(how)) => how.clone(),
            Err(Divergence::Fault(fault)) => fault.summary(),
        };
        self.note = Some(format!("The trial does not agree with the rules: {why}."));
        if let Some((mut position, index)) = self.pending.clone()
            && position.advance(index).is_ok()
        {
            self.shoot(&position);
        }
    }

    /// Lets the agents of a new session play it out. A `plain` page draws every piece at its usual size and strength.
    pub(crate) fn played_by(
        mut self,
        mut session: Session,
        plain: bool,
        seed: u64,
    ) -> Result<Self, PlayError> {
        self.is_lively = !plain;
        self.agents = session.seats.iter().map(ToString::to_string).collect();
        let (mut samples, mut stride) = (Vec::new(), 1);
        while let Some(index) = session.ask_agent()? {
            if self.games > LONGEST_MATCH {
                self.note = Some(format!(
                    "The match is not over after {LONGEST_MATCH} games."
                ));
                break;
            } else if samples.len() >= ESTIMATES {
                stride *= 2;
                samples.retain(|&(ply, _)| usize::is_multiple_of(ply, stride));
            }
            if self.stills.len().is_multiple_of(stride) {
                samples.push((self.stills.len(), session.position.clone()));
            }
            session.position.move_count()?;
            self.add(&session.position, index);
            session.advance(index, None)?;
        }
        // The last position is always estimated, since there the result is known.
        samples.push((self.stills.len(), session.position.clone()));
        self.shoot(&session.position);
        let estimate = |(ply, position): (usize, Position)| {
            Ok((ply, fortunes::chances(&position, mix(seed, ply as u64))?))
        };
        self.chances = (samples.into_par_iter().map(estimate)).collect::<Result<_, PlayError>>()?;
        Ok(self)
    }

    fn shoot(&mut self, position: &Position) {
        if self.failure.is_none() {
            self.failure = self.add_stills(position).err();
        }
    }

    /// A move that ends one game of a match gets a still of that end, and the next game one of its start.
    fn add_stills(&mut self, position: &Position) -> Result<(), String> {
        let pending = self.pending.take();
        let record =
            pending.map(|(mut before, index)| Record::new(&mut before, index, None, position));
        let mut record = record.transpose().map_err(|error| error.to_string())?;
        if let Some(ending) = record.as_mut().and_then(|record| record.ending.take()) {
            let still = self.still(*ending, record.take())?;
            self.stills.push(still);
        }
        let still = self.still(position.clone(), record)?;
        self.stills.push(still);
        Ok(())
    }

    fn still(&mut self, mut position: Position, record: Option<Record>) -> Result<Still, String> {
        let position = &mut position;
        let known = (self.boards.iter()).position(|(artist, _)| artist.can_draw(position));
        if known.is_none() {
            (self.boards).push((Artist::new(position, &self.design)?, Gauges::new(position)));
        }
        let board = known.unwrap_or(self.boards.len() - 1);
        let (artist, gauges) = &self.boards[board];
        // Where a rule fails to list the moves, the position can still be shown.
        let state = (position.after_roll()).unwrap_or_else(|_| position.state().clone());
        let schema = position.schema();
        let mut scene = Scene::of(
            StateView {
                schema,
                state: &state,
            },
            &[],
        )
        .recalling(position, &[]);
        let is_first = record.is_none();
        if let Some((record, last)) = record.as_ref().zip(self.stills.last()) {
            scene.last = record.places(&[], false);
            if self.is_lively {
                fortunes::tally_captures(artist, &last.scene, &mut scene, record.mover as i32);
            }
        }
        self.games += usize::from(is_first);
        let named = |player: usize| {
            let role = self.game.logic().and_then(|logic| logic.role_of(player));
            let name = role.map_or_else(|| format!("P{player}"), |role| role.name.clone());
            match self.agents.get(position.seat_of(player).wrapping_sub(1)) {
                Some(agent) => format!("{name} ({agent})"),
                None => name,
            }
        };
        let mut standing = wording::standing(position, named);
        if let Some(scores) = gauges.scores(position) {
            let each = (1..)
                .zip(scores.points)
                .map(|(who, points)| format!("P{who} {points}"));
            standing += &format!(". Score: {}", each.collect::<Vec<_>>().join(", "));
        }
        Ok(Still {
            facts: artist.facts_beside(&scene).join(" "),
            scene,
            board,
            begins: (is_first && self.game.is_match()).then_some(self.games),
            ply: (!is_first).then(|| position.plies()),
            played: record.as_ref().map_or_else(|| "Start".to_owned(), told),
            standing,
        })
    }
}

/// A move with its dice and its captures.
fn told(record: &Record) -> String {
    let mut words = record.line(&[], false);
    let dice: Vec<String> = record.dice(&[]).iter().map(i32::to_string).collect();
    if !dice.is_empty() {
        words += &format!(", rolling {}", dice.join("-"));
    }
    match record.aside(&[], false) {
        aside if aside.is_empty() => words,
        aside => format!("{words}, {aside}"),
    }
}
