//! The machine that runs rules on a position.
//!
//! Expressions read it, and rules that give moves add to its list. Lists are built on stacks that the machine owns, so
//! nothing is allocated in a ply.

mod apply;
mod batches;
mod budget;
mod dice;
mod dominoes;
mod draw;
mod ending;
mod handle;
mod hidden;
mod listing;
mod meta;
mod perform;
mod played;
mod playout;
mod ply;
mod ranking;
mod recipe;
mod sowing;
mod tracks;

pub(crate) use batches::{Batch, Batches, Origin};
pub(crate) use budget::Budget;
pub(crate) use draw::Pick;
pub(crate) use gdc_ir::{Aspect, FunctionId as RuleId, Kind, Outcome, Technique};
pub(crate) use gdc_runtime::{Action, Chance, Generator, Marks, Script, Tape};
pub(crate) use handle::{Link, Move, RecipeId};
pub(crate) use listing::Stacks;
pub(crate) use perform::BOOKKEEPING;
pub use played::Move as Played;
pub(crate) use ply::{MOVE_LIMIT, TURN_LIMIT};
pub(crate) use recipe::{Gist, Recipe, Sink};

use std::sync::Arc;

use budget::FUEL;

use super::{Features, Rules, Setting, Var, Vars};
use crate::source::Span;
use crate::state::{Dimensions, Layer, Players, SiteSet, Slot, State, Tally};

/// How deeply rules may call each other through `(forEach Piece)`, `(can Move …)` and the like.
const MAX_DEPTH: u32 = 120;

/// A rule could not be carried out.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub(crate) span: Span,
    pub(crate) message: String,
    /// The rule did nothing wrong, but the [`Budget`] ran out.
    pub(crate) is_timeout: bool,
}

/// The state of a match between its games.
#[derive(Clone, Debug, Default)]
pub(crate) struct Standing {
    /// By player, from 0.
    pub(crate) scores: Vec<i32>,
    pub(crate) games_played: i32,
}

#[derive(Clone, Default)]
pub(crate) struct Scratch {
    pub(crate) places: Vec<u16>,
    pub(crate) words: Vec<u64>,
}

/// Questions that are being answered, and must not be asked again from inside.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Asking {
    pub(crate) next_can_move: bool,
    pub(crate) threat: bool,
    /// Where a threat was last found. If any move gets a player out of it, one from there is likeliest to.
    pub(crate) last_threatened: i32,
    for_a_table: bool,
    /// `(max Moves …)` is measuring a turn, by value or not.
    pub(crate) turn_length: Option<bool>,
}

#[derive(Clone)]
pub(crate) struct Machine<'g> {
    pub(crate) setting: &'g Setting,
    pub(crate) rules: &'g Rules,
    pub(crate) state: State,
    pub(crate) vars: Vars,
    /// The region that `(sites)` stands for.
    pub(crate) group: SiteSet,
    /// The players that `(team)` stands for.
    pub(crate) team: Players,
    pub(crate) chance: Chance,
    pub(crate) asking: Asking,
    /// Where the match stands, if this game is part of one.
    pub(crate) standing: Option<Box<Standing>>,
    /// Moves say by which [`Technique`] they act.
    pub(crate) watched: bool,
    /// The lists under construction, end to end.
    pub(crate) moves: Vec<Move>,
    /// The actions of listed moves, and of those being applied.
    pub(crate) actions: Vec<Action>,
    /// Memory that a shortcut may use while it runs.
    pub(crate) scratch: Scratch,
    pub(crate) batches: Batches,
    links: Vec<handle::Chained>,
    listing: listing::Listing,
    /// While `tracing` is not 0, every action performed is added here.
    trace: Vec<Action>,
    tracing: u32,
    /// How many of those who trace look at every action, and not only at where the last one went.
    followers: u32,
    /// A rule that was asked to pick has drawn the one move of the list, and found it legal.
    is_drawn: bool,
    /// The move being applied has chosen the next mover.
    chose_next: bool,
    /// The rule that last offered to choose the next mover, to blame for a turn that never ends.
    pub(crate) kept_turn_at: Span,
    /// How many players the end rules being run have already made losers.
    losses_at_once: i32,
    /// The number of the outermost loop under way in which the position stays as it is; 0 if there is none.
    steady_loop: u64,
    loops: u64,
    /// Values worked out during such a loop, each with its number.
    known: Vec<(u64, i32)>,
    /// The latest answers to questions about the board, each with the edition and the turn that it is for.
    answers: Vec<([u64; 2], i32)>,
    depth: u32,
    fuel: i64,
    /// The fuel at which the limits are next looked at, and how many steps that is after the last time.
    audit_at: i64,
    audit_period: i64,
    /// The steps of all the plies that led here, as of the last look at the limits.
    pub(crate) steps_so_far: i64,
    pub(crate) budget: Option<Arc<Budget>>,
    /// The steps spent in all earlier plies, as a measure of work that does not depend on the clock.
    pub(crate) effort: u64,
    fault: Option<Box<Fault>>,
}

impl<'g> Machine<'g> {
    /// A machine with an empty board, before the start rules.
    pub(crate) fn new(setting: &'g Setting, rules: &'g Rules, chance: Chance) -> Self {
        Self::with_state(setting, rules, State::new(setting.dimensions(), &setting.registers), chance)
    }

    /// A machine with no sites and no registers, for expressions that read none.
    pub(crate) fn bare(setting: &'g Setting, rules: &'g Rules) -> Self {
        let state = State::new(Dimensions { players: setting.players, ..Dimensions::default() }, &[]);
        Self::with_state(setting, rules, state, Chance::seeded(0))
    }

    pub(crate) fn with_state(setting: &'g Setting, rules: &'g Rules, state: State, chance: Chance) -> Self {
        Self {
            setting,
            rules,
            state,
            vars: Vars::default(),
            group: SiteSet::new(),
            team: Players::default(),
            chance,
            asking: Asking::default(),
            standing: None,
            watched: false,
            moves: Vec::new(),
            actions: Vec::new(),
            scratch: Default::default(),
            batches: Batches::default(),
            links: Vec::new(),
            listing: listing::Listing::LAZY,
            trace: Vec::new(),
            tracing: 0,
            followers: 0,
            is_drawn: false,
            chose_next: false,
            kept_turn_at: Span::NONE,
            losses_at_once: 0,
            steady_loop: 0,
            loops: 0,
            known: Vec::new(),
            answers: Vec::new(),
            depth: 0,
            fuel: FUEL,
            audit_at: FUEL,
            audit_period: 0,
            steps_so_far: 0,
            budget: None,
            effort: 0,
            fault: None,
        }
    }

    /// A copy of the position alone, to look at later.
    pub(crate) fn frozen(&self) -> Self {
        Self::with_state(self.setting, self.rules, self.state.clone(), Chance::seeded(0))
    }

    /// Becomes a copy of another machine of the same game, with its listed moves and nothing to undo.
    #[inline]
    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.state.copy_from(&other.state);
        (self.vars, self.watched, self.asking) = (other.vars, other.watched, other.asking);
        self.chance.clone_from(&other.chance);
        self.steps_so_far = other.steps_so_far;
        if self.budget.as_ref().map(Arc::as_ptr) != other.budget.as_ref().map(Arc::as_ptr) {
            self.budget.clone_from(&other.budget);
        }
        self.clear_stacks();
        if !other.moves.is_empty() {
            self.moves.clone_from(&other.moves);
            self.actions.clone_from(&other.actions);
            self.links.clone_from(&other.links);
        }
    }

    /// Starts the next game of a match.
    pub(crate) fn begin_anew(&mut self, setting: &'g Setting, rules: &'g Rules) {
        (self.setting, self.rules, self.vars) = (setting, rules, Vars::default());
        self.state = State::new(setting.dimensions(), &setting.registers);
        self.answers.clear();
        self.steps_so_far = 0;
        let tracing = std::mem::take(&mut self.tracing);
        self.start();
        self.tracing = tracing;
    }

    #[inline]
    pub(crate) fn mover(&self) -> i32 {
        self.state.turn.mover
    }

    /// The top piece of a site; an empty slot if the number is no site.
    #[inline]
    pub(crate) fn top(&self, layer: Layer, site: i32) -> Slot {
        self.state.top(layer.place(site))
    }

    /// Runs `body` with a variable set, and then restores it.
    #[inline]
    pub(crate) fn with<T>(&mut self, var: Var, value: i32, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.vars[var], value);
        let result = body(self);
        self.vars[var] = outer;
        result
    }

    /// Runs `body`, and then restores these variables.
    #[inline]
    pub(crate) fn keeping<T, const N: usize>(&mut self, vars: [Var; N], body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = vars.map(|var| self.vars[var]);
        let result = body(self);
        for (var, value) in vars.into_iter().zip(outer) {
            self.vars[var] = value;
        }
        result
    }

    /// Runs a loop. If it `is_steady`, nothing in it changes the position, so what reads no variable is worked out once.
    #[inline]
    pub(crate) fn looping<T>(&mut self, is_steady: bool, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.steady_loop;
        if is_steady && outer == 0 {
            self.loops += 1;
            self.steady_loop = self.loops;
        }
        let result = body(self);
        self.steady_loop = outer;
        result
    }

    /// The value of expression number `slot`, which reads no variable.
    #[inline]
    pub(crate) fn once_a_loop(&mut self, slot: usize, work_out: impl FnOnce(&mut Self) -> i32) -> i32 {
        match self.known.get(slot) {
            _ if self.steady_loop == 0 => work_out(self),
            Some(&(during, value)) if during == self.steady_loop => value,
            _ => {
                let value = work_out(self);
                self.known.resize(self.known.len().max(slot + 1), (0, 0));
                self.known[slot] = (self.steady_loop, value);
                value
            }
        }
    }

    /// The value of question number `slot`, which reads only what [`Reads::BOARD`](super::Reads::BOARD) covers.
    #[inline(always)]
    pub(crate) fn once_a_position(&mut self, slot: usize, work_out: impl FnOnce(&mut Self) -> i32) -> i32 {
        let turn = &self.state.turn;
        let now = [self.state.edition(), u64::from(turn.last.to as u32) << 32 | (turn.mover << 8 | turn.next) as u64];
        match self.answers.get(slot) {
            Some(&(when, value)) if when == now => value,
            _ => {
                let value = work_out(self);
                if self.answers.len() <= slot {
                    self.answers.resize(slot + 1, ([0; 2], 0));
                }
                self.answers[slot] = (now, value);
                value
            }
        }
    }

    /// Works out a value for a table. `None` if that fails, or if it is only part of what is being tabulated. It costs no
    /// steps, so that the steps of a ply do not depend on which plies came before.
    pub(crate) fn tabulating<T>(&mut self, work_out: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if std::mem::replace(&mut self.asking.for_a_table, true) {
            return None;
        }
        let (meter, value) = ((self.fuel, self.audit_at, self.audit_period), work_out(self));
        self.asking.for_a_table = false;
        self.fault.is_none().then(|| {
            (self.fuel, self.audit_at, self.audit_period) = meter;
            value
        })
    }

    /// The value of a pure expression, or `None` with no fault left behind.
    pub(crate) fn unless_it_fails<T>(&mut self, work_out: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let (earlier, meter) = (self.fault.take(), (self.fuel, self.audit_at, self.audit_period));
        let value = work_out(self);
        (self.fuel, self.audit_at, self.audit_period) = meter;
        std::mem::replace(&mut self.fault, earlier).is_none().then_some(value)
    }

    /// Runs `body`, and then takes back all that it did to the position and the variables.
    #[inline]
    pub(crate) fn trying<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let (checkpoint, vars, chose_next) = (self.state.checkpoint(), self.vars, self.chose_next);
        let tracing = std::mem::take(&mut self.tracing);
        let result = body(self);
        self.state.rollback(&checkpoint);
        (self.vars, self.chose_next, self.tracing) = (vars, chose_next, tracing);
        result
    }

    /// The members of a team. In a game without teams, each player is the team of their own number.
    #[inline]
    pub(crate) fn team(&self, number: i32) -> Players {
        match &self.setting.fixed_teams {
            _ if !self.setting.has(Features::TEAMS) => Players::only(number),
            Some(teams) => teams.members.get(number as usize).copied().unwrap_or_default(),
            None => (1..self.setting.everybody()).filter(|&player| self.team_of(player) == number).collect(),
        }
    }

    /// Runs `body` with `(team)` on each team that has members.
    pub(crate) fn for_each_team(&mut self, mut body: impl FnMut(&mut Self)) {
        let outer = self.team;
        for number in 1..=self.setting.players {
            self.team = self.team(number);
            if !self.team.is_empty() {
                body(self);
            }
        }
        self.team = outer;
    }

    /// A player and their team-mates.
    #[inline]
    pub(crate) fn side_of(&self, player: i32) -> Players {
        if self.setting.has(Features::TEAMS) { self.team(self.team_of(player)) } else { Players::only(player) }
    }

    /// The number of a player's team; -1 if there is no such player.
    #[inline]
    pub(crate) fn team_of(&self, player: i32) -> i32 {
        match &self.setting.fixed_teams {
            Some(teams) => teams.numbers.get(player as usize).copied().unwrap_or(-1),
            None => self.state.tally(Tally::Team, player),
        }
    }

    /// Reports that the rule at `span` cannot be carried out. Evaluation goes on with whatever values come, and loops
    /// stop; the ply then fails with the first fault.
    #[cold]
    pub(crate) fn fail(&mut self, span: Span, message: impl Into<String>) {
        self.fault.get_or_insert_with(|| Box::new(Fault { span, message: message.into(), is_timeout: false }));
        self.fuel = 0;
    }

    /// Runs a rule that may lead back to itself, unless that has gone too deep.
    #[inline]
    pub(crate) fn nested<T: Default>(&mut self, span: Span, body: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth >= MAX_DEPTH {
            self.fail(span, "this rule calls itself without end");
        }
        if !self.spend(1, span) {
            return T::default();
        }
        self.depth += 1;
        let result = body(self);
        self.depth -= 1;
        result
    }
}
