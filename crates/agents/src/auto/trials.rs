//! A few random games, which show how the pieces move and what goes with winning.
//!
//! They are the same for every agent and seed. An agent with a time limit plays them over its first moves.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Instant;

use gdc_engine::board::Point;
use gdc_engine::state::{Plane, State};
use gdc_engine::{Action, Budget, Game, Kind, PlayError, Position};
use rand::RngExt;

use super::evaluation::Evaluation;
use super::features::{for_each_piece, victim};
use super::shape::{Shape, Topology};
use crate::agent::seeded;

/// There are so many games or so many plies, whichever comes first. On a large board there are fewer.
const GAMES: u64 = 600;
const PLIES: usize = 50_000;
const PLACES_OF_PLIES: usize = 5_000_000;

/// A game is given up at this length.
const LONGEST: usize = 400;

/// The most plies between two positions that are looked at.
const STRIDE: usize = 24;

/// With a time limit, it goes on for no more than so many moves.
const MAX_SITTINGS: u32 = 40;

/// A fit takes some milliseconds, so it waits until there are so many times the games of the last.
const REFITTING: u64 = 3;

/// How the pieces of one kind have moved.
#[derive(Clone, Default)]
pub(super) struct Gait {
    /// How many were on the board when their owner was to move, and the moves that they had.
    pub(super) pieces: f64,
    pub(super) moves: f64,
    /// The sum of those moves, each as a step of length 1.
    pub(super) heading: Point,
}

/// A position of a game that somebody won.
pub(super) struct Sample {
    pub(super) state: State,
    pub(super) first_player_won: bool,
    /// How many its game has.
    pub(super) among: usize,
}

/// What the games have shown.
#[derive(Default)]
pub(super) struct Findings {
    pub(super) games: u64,
    pub(super) plies: usize,
    /// The legal moves that were seen, and of those the captures and the ones that bring a piece to a free site.
    pub(super) moves: f64,
    pub(super) captures: f64,
    pub(super) placements: f64,
    /// The games that somebody won, and those of them in which the winner alone had a whole line.
    pub(super) wins: u64,
    pub(super) wins_with_line: u64,
    /// Some player has lost a site that they held, or placed a piece that is not theirs.
    pub(super) owners_mislead: bool,
    /// By kind of piece.
    pub(super) gaits: Vec<Gait>,
    /// By place and player, the moves that began there.
    pub(super) departures: Vec<[u32; 2]>,
    /// The two ends of each move across the board, the lesser first.
    pub(super) journeys: HashSet<[u32; 2]>,
    pub(super) samples: Vec<Sample>,
}

pub(super) struct Trials {
    topology: Arc<Topology>,
    /// `None` once the games are done.
    findings: Option<Findings>,
    sittings: u32,
    /// The latest, and the games that it was fitted to.
    fitted: Option<(Arc<Evaluation>, u64)>,
}

impl Trials {
    pub(super) fn new(game: &Game) -> Self {
        let schema = game.schema();
        let findings = Findings {
            gaits: vec![Gait::default(); schema.pieces.len()],
            departures: vec![[0; 2]; schema.layout.places() + 1],
            ..Findings::default()
        };
        Self {
            topology: Arc::new(Topology::new(game)),
            findings: Some(findings),
            sittings: 0,
            fitted: None,
        }
    }

    /// Plays on until the games are done or the deadline passes, and gives what they have shown. They draw on the budget
    /// of the position that is being thought about.
    pub(super) fn evaluation(
        &mut self,
        present: &Position,
        deadline: Option<Instant>,
    ) -> Result<Arc<Evaluation>, PlayError> {
        let game = present.game();
        if let Some(findings) = &mut self.findings {
            let (mut start, mut shape) = (game.start(0)?, Shape::new(&self.topology, false, true));
            start.set_budget(Some(Budget::new(deadline, None, present.budget())));
            let plies = PLIES.min(PLACES_OF_PLIES / game.schema().layout.places().max(1));
            let is_done = |findings: &Findings| findings.games >= GAMES || findings.plies >= plies;
            while !is_done(findings) && deadline.is_none_or(|deadline| Instant::now() < deadline) {
                match findings.play(start.clone(), &mut shape) {
                    Err(error) if error.is_timeout() && deadline.is_some() => break,
                    // Half a game would leave its mark on what must be repeatable.
                    Err(error) if error.is_timeout() => {
                        *self = Self::new(game);
                        return Err(error);
                    }
                    // A fault that the real game runs into is reported then.
                    _ => findings.games += 1,
                }
            }
            self.sittings += 1;
            let is_last = is_done(findings) || self.sittings == MAX_SITTINGS;
            let is_stale = |&(_, games): &(_, u64)| findings.games > REFITTING * games;
            if is_last || self.fitted.as_ref().is_none_or(is_stale) {
                let evaluation = Evaluation::new(&start, findings, Arc::clone(&self.topology));
                self.fitted = Some((Arc::new(evaluation), findings.games));
            }
            self.findings.take_if(|_| is_last);
        }
        let (evaluation, _) = self.fitted.as_ref().expect("the first sitting fits one");
        Ok(Arc::clone(evaluation))
    }
}

impl Findings {
    fn play(&mut self, mut position: Position, shape: &mut Shape) -> Result<(), PlayError> {
        let (mut random, mut states, mut plies) = (seeded(self.games), Vec::new(), 0);
        position.reseed(self.games);
        loop {
            plies += position.roll_out(random.random_range(1..=STRIDE))?;
            if position.is_over() || plies >= LONGEST {
                break;
            }
            self.look_at(&mut position)?;
            self.owners_mislead |= states
                .last()
                .is_some_and(|last| has_lost_a_site(last, &position));
            states.push(position.state().clone());
        }
        self.plies += plies.max(1);
        if position.is_over() && position.utility(1) != position.utility(2) {
            let (first_player_won, among) =
                (position.utility(1) > position.utility(2), states.len());
            shape.see(position.state());
            let winner = usize::from(!first_player_won);
            self.wins += 1;
            self.wins_with_line += u64::from(shape.has_line(winner) && !shape.has_line(1 - winner));
            self.samples.extend(states.into_iter().map(|state| Sample {
                state,
                first_player_won,
                among,
            }));
        }
        Ok(())
    }

    fn look_at(&mut self, position: &mut Position) -> Result<(), PlayError> {
        let (count, mover) = (position.move_count()?, position.mover());
        let (schema, state) = (position.schema(), position.state());
        let layer = schema.layout.default_layer();
        let is_own = |what: usize| schema.pieces[what].owner as usize == mover;
        for_each_piece(schema, state, |what, place, count| {
            if is_own(what) && layer.on_board(place as i32) {
                self.gaits[what].pieces += f64::from(count);
            }
        });
        for index in 0..count {
            let listed = position.listed_move(index);
            let [from, to] = listed.sites;
            self.moves += 1.0;
            let is_anothers =
                |action| matches!(action, Action::Add { what, .. } if !is_own(what.into()));
            self.owners_mislead |= position.actions_of(index).any(is_anothers);
            self.captures += f64::from(victim(position, index).is_some());
            if listed.label.kind.is_pass() || listed.label.on != [layer.on; 2] {
                continue;
            }
            let is_new = from == to || !layer.on_board(from);
            self.placements += f64::from(is_new && layer.on_board(to) && state.site(to).count == 0);
            if listed.label.kind != Kind::Remove {
                self.departures[usize::from(layer.place(from))][usize::from(mover == 2)] += 1;
            }
            let what = usize::from(state.site(from).what);
            if !is_new && layer.on_board(to) && is_own(what) {
                self.journeys
                    .insert([from.min(to), from.max(to)].map(|site| site as u32));
                let [from, to] = [from, to].map(|site| schema.sites(layer).position(site as u32));
                let gait = &mut self.gaits[what];
                (gait.moves, gait.heading) = (gait.moves + 1.0, gait.heading + (to - from).unit());
            }
        }
        Ok(())
    }
}

fn has_lost_a_site(earlier: &State, position: &Position) -> bool {
    let layer = position.schema().layout.default_layer();
    [1, 2].map(Plane::owner).into_iter().any(|plane| {
        let words = earlier
            .plane(plane)
            .iter()
            .zip(position.state().plane(plane));
        (0..)
            .zip(words)
            .any(|(at, (then, now))| then & !now & layer.board_bits(at) != 0)
    })
}
