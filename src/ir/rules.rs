//! The rules of a game, as the machine looks them up.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{CodeOf, Cond, Generator, Int, Machine, Moves, Outcome, Played, Recipe, RecipeId, RuleId};
use crate::source::Span;
use crate::state::Scope;

/// A rule that acts on the position directly, such as a start rule.
pub(crate) type Procedure = Arc<dyn Fn(&mut Machine) + Send + Sync>;

/// Tells whether a rule has a move to a site.
pub(crate) type Attack = CodeOf<bool>;

#[derive(Default)]
pub(crate) struct Rules {
    pub(crate) start: Vec<Procedure>,
    pub(crate) phases: Vec<Phase>,
    pub(crate) end: Option<Vec<EndRule>>,
    /// Moves that repeat a position in this way are illegal.
    pub(crate) no_repeat: Option<Repetition>,
    /// The moves that each kind of piece is declared with.
    pub(crate) piece_moves: Vec<Option<Moves>>,
    /// What `(then …)` clauses do. A move names them by index, so that it is plain data.
    pub(crate) consequences: Vec<Moves>,
    /// The consequences that wait until every player's simultaneous move is applied.
    pub(crate) after_all_moves: Vec<RuleId>,
    /// What `ifAfterwards:` clauses demand.
    pub(crate) guards: Vec<Cond>,
    pub(crate) recipes: Vec<Recipe>,
    pub(crate) pace: Pace,
    pub(crate) speed_notes: Vec<SpeedNote>,
    /// Empty unless the game was compiled to have them.
    pub(crate) probes: Vec<Probe>,
}

impl Rules {
    /// Registers a recipe under a new number, if any is left.
    pub(crate) fn add_recipe(&mut self, recipe: Recipe) -> Option<Recipe> {
        let recipe = Recipe { id: RecipeId(u16::try_from(self.recipes.len()).ok()?), ..recipe };
        self.recipes.push(recipe.clone());
        Some(recipe)
    }
}

/// Notes whether a decision has ever given a move, or an end rule has ever held.
pub(crate) struct Probe {
    pub(crate) span: Span,
    pub(crate) is_end: bool,
    pub(crate) fired: Arc<AtomicBool>,
}

impl Probe {
    pub(crate) fn has_fired(&self) -> bool {
        self.fired.load(Ordering::Relaxed)
    }
}

/// How a ludeme that can run set-wise does run.
pub(crate) struct SpeedNote {
    pub(crate) span: Span,
    pub(crate) head: &'static str,
    /// What keeps it from running set-wise.
    pub(crate) obstacle: Option<&'static str>,
}

/// A quicker way to play a game at random.
pub(crate) trait Shortcut: Send + Sync {
    /// Plays until the path has this length or it can go no further, and tells whether it played any move.
    fn play(&self, m: &mut Machine, path: &mut Vec<Played>, length: usize) -> bool;

    /// Notes the little of a position that [`Self::finish`] needs, or tells that it cannot.
    fn sketch(&self, m: &Machine, sketch: &mut Vec<u64>) -> bool;

    /// Uses up a sketch of the position, and gives the result that a playout with this generator would have.
    fn finish(&self, m: &Machine, sketch: &mut [u64], generator: Generator) -> Option<Ending<'_>>;
}

/// The result of a playout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ending<'a> {
    /// How many moves the playout made.
    pub(crate) plies: usize,
    /// Twice each player's place, from the first player.
    pub(crate) doubled_ranks: &'a [i32],
}

/// The shortcuts that random play may take. None changes how likely any game is.
#[derive(Default)]
pub(crate) struct Pace {
    /// By phase, conditions of which one holds if any end rule applies while the mover and the next player can move.
    pub(crate) alarms: Vec<Vec<Cond>>,
    /// By phase, a condition that holds if anyone leaves it, and one for anyone but the mover. Empty if there is one phase.
    pub(crate) leaving: Vec<[Option<Cond>; 2]>,
    /// The faces of the dice and the kinds of piece that they are, if there is one set and its dice are alike.
    pub(crate) like_dice: Option<(Box<[i32]>, std::ops::Range<u16>)>,
    /// By phase, whether a player who had a pass among their moves is sure to be found able to move when they make it.
    pub(crate) can_always_pass: Vec<bool>,
    /// By phase, the test of whether the mover has a move to a site.
    pub(crate) attacks: Vec<Attack>,
    /// The end rules run only if an alarm holds.
    pub(crate) trusts_alarms: bool,
    /// Whether the next player can move is found by drawing their move, not by asking first.
    pub(crate) presumes_a_move: bool,
    /// It has one phase, trusts its alarms and is unfiltered, and a move leaves nothing to note or to clear up.
    pub(crate) is_routine: bool,
    /// No meta rule filters or follows a move.
    pub(crate) is_unfiltered: bool,
    /// A move that may be illegal is made first, and taken back only if it is.
    pub(crate) makes_before_testing: bool,
    /// Where a meta rule filters moves, whether there is any is found without testing them all.
    pub(crate) stops_at_a_legal_move: bool,
    /// By phase, the rule to draw from. A roll that begins all of its moves is made at once, and not taken back.
    pub(crate) candidates: Vec<Moves>,
    pub(crate) shortcut: Option<Box<dyn Shortcut>>,
}

pub(crate) struct Phase {
    pub(crate) name: String,
    /// The one player who may start in it; `None` for everyone.
    pub(crate) starter: Option<i32>,
    pub(crate) play: Moves,
    pub(crate) end: Option<Vec<EndRule>>,
    pub(crate) changes: Vec<PhaseChange>,
}

/// A way out of a phase.
pub(crate) struct PhaseChange {
    /// A player, or everybody.
    pub(crate) who: Int,
    pub(crate) when: Cond,
    /// `None` for the phase that is written next.
    pub(crate) to: Option<usize>,
}

pub(crate) enum EndRule {
    /// Gives the verdict of the first inner rule that applies, or else its own.
    When {
        test: Cond,
        inner: Vec<EndRule>,
        verdict: Option<Verdict>,
    },
    ForEach {
        subjects: Subjects,
        test: Cond,
        verdict: Verdict,
    },
}

/// What an end rule is tried for.
#[derive(Clone, Copy)]
pub(crate) enum Subjects {
    Players,
    OtherPlayers,
    Tracks,
}

pub(crate) enum Verdict {
    Given {
        who: Int,
        is_team: bool,
        outcome: Outcome,
        /// It names a player by a number beyond the last, which may still be taken for everybody.
        names_nobody: bool,
    },
    /// Ends the game, and ranks everyone.
    Ranked(Procedure),
}

/// What counts as the same position again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Repetition {
    pub(crate) scope: Scope,
    /// Whose turn it is, and the like, must be the same too.
    pub(crate) situational: bool,
}
