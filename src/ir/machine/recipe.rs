//! How a move's actions are made from its sites, so that they need not be built until it is played.

use super::{Action, Machine, Move, RecipeId, RuleId};
use crate::ir::{Cond, Moves, Shared, Var};

/// Where a recipe's actions go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sink {
    /// Onto the machine's actions.
    List,
    /// They are performed at once.
    Act,
}

impl Sink {
    #[inline(always)]
    pub(crate) fn put(self, m: &mut Machine, action: Action) {
        if self == Self::Act { m.perform(action) } else { m.actions.push(action) }
    }

    /// Puts the actions of an effect, if there is one, as seen with `(from)` and `(to)` on these sites.
    #[inline]
    pub(crate) fn put_effect(self, m: &mut Machine, effect: &Option<Moves>, from: i32, to: i32) {
        if let Some(effect) = effect.as_ref().filter(|effect| !effect.is_idle(m, Var::To, to)) {
            m.keeping([Var::From, Var::To], |m| {
                (m.vars[Var::From], m.vars[Var::To]) = (from, to);
                if self == Self::Act {
                    effect.apply_all(m)
                } else {
                    effect.push_actions(m)
                };
            });
        }
    }
}

type Build = Shared<dyn Fn(&mut Machine, Sink, i32, i32, i32) + Send + Sync>;

/// How one ludeme makes the actions of a move from its two sites and a number.
#[derive(Clone)]
pub(crate) struct Recipe {
    pub(crate) id: RecipeId,
    pub(crate) template: Move,
    /// It reads nothing but the position and what it is given, so it can wait until the move is played.
    pub(crate) can_wait: bool,
    /// It looks at the position only before its first action, so it can be given [`Sink::Act`].
    pub(crate) can_act: bool,
    /// It reads nothing at all.
    pub(crate) is_constant: bool,
    pub(crate) gist: Gist,
    /// A condition on `(from)` and `(to)` that its moves were listed without, for the one who draws one to test.
    pub(crate) proviso: Option<Cond>,
    /// Consequences that come before those of the move's links.
    pub(crate) then: Box<[RuleId]>,
    /// Gives the actions, and leaves the variables as they were.
    pub(crate) build: Build,
}

/// What a recipe comes to, where that can be done without calling it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Gist {
    /// If the target is empty, it moves the piece there and does nothing else.
    Journey,
    /// It changes nothing.
    Choice,
    Other,
}
