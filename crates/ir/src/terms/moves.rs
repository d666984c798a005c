//! Moves, and the effects that they are made of.

use gdc_board::SiteType;

use super::{Actions, Bool, Effect, Int, List, Listing, Move, Moves, Term, Typed, Var};
use crate::{ActionFact, FunctionId, Label, MoveFact, MovePart, Op, Program, Verb, node};

/// What has no value, and so can be repeated or left out: moves, or an effect.
pub trait Body: Typed {
    fn is_nothing(&self) -> bool {
        *self.term().op() == Op::Seq && self.term().args().is_empty()
    }

    fn only_if(self, condition: impl Into<Bool>) -> Self {
        condition.into().choose(self, nothing())
    }

    fn repeat_while(self, condition: Bool) -> Self {
        node!(Op::While, condition, self.into())
    }
}

impl Body for Moves {}

impl Body for Effect {}

pub fn nothing<T: Body>() -> T {
    node!(Op::Seq)
}

/// The moves of all the parts, or the effects one after another.
pub fn seq<T: Body>(parts: impl IntoIterator<Item = T>) -> T {
    let mut terms: Vec<Term> = Vec::new();
    for part in parts
        .into_iter()
        .filter(|part| !part.is_nothing())
        .map(Into::<Term>::into)
    {
        if *part.op() == Op::Seq && part.origin().is_none() {
            terms.extend_from_slice(part.args());
        } else {
            terms.push(part);
        }
    }
    if terms.len() == 1 {
        T::wrap(terms.swap_remove(0))
    } else {
        T::node(Op::Seq, terms)
    }
}

pub fn first_non_empty(rules: impl IntoIterator<Item = Moves>) -> Moves {
    Moves::node(
        Op::FirstNonEmpty,
        rules.into_iter().map(Into::into).collect(),
    )
}

/// One move, between two sites and their levels.
pub fn emit(
    label: Label,
    [from, to]: [&Int; 2],
    [from_level, to_level]: [Int; 2],
    effect: Effect,
) -> Moves {
    node!(Op::Emit(label), from, to, from_level, to_level, effect)
}

/// Records one action.
pub fn act(verb: Verb, on: [SiteType; 2], numbers: impl IntoIterator<Item = Int>) -> Effect {
    Effect::node(
        Op::Act(verb, on),
        numbers.into_iter().map(Into::into).collect(),
    )
}

impl Moves {
    pub fn then(self, consequence: Option<impl Into<FunctionId>>) -> Self {
        consequence.into_iter().fold(self, |moves, consequence| {
            node!(Op::Then(consequence.into()), moves)
        })
    }

    /// The effect is evaluated first, and its actions come before those of each move.
    pub fn preceded_by(self, effect: Effect) -> Self {
        if effect.is_nothing() {
            self
        } else {
            node!(Op::Before, effect, self)
        }
    }

    /// The effect is evaluated first, and its actions come after those of each move.
    pub fn followed_by(self, effect: Effect) -> Self {
        if effect.is_nothing() {
            self
        } else {
            node!(Op::After, effect, self)
        }
    }

    pub fn credited_to(self, player: Option<Int>) -> Self {
        player
            .into_iter()
            .fold(self, |moves, player| node!(Op::Credit, player, moves))
    }

    pub fn keep(self, test: impl FnOnce(&Move) -> Bool) -> Self {
        let var = Var::fresh();
        node!(Op::Keep(var.0), self, test(&var.name()))
    }

    pub fn best(self, measure: impl FnOnce(&Move) -> Int) -> Self {
        let var = Var::fresh();
        node!(Op::Best(var.0), self, measure(&var.name()))
    }

    pub fn listed(&self) -> Listing {
        node!(Op::Listed, self)
    }

    pub fn any_move(&self) -> Bool {
        node!(Op::AnyMove, self)
    }

    pub fn reaches(&self, site: &Int) -> Bool {
        node!(Op::Reaches, site, self)
    }

    /// Records the actions of all of them.
    pub fn applied(&self) -> Effect {
        if self.is_nothing() {
            nothing()
        } else {
            node!(Op::Apply, self)
        }
    }
}

impl Move {
    /// The move that is being played, or that a function is asked about.
    pub const CURRENT: Var<Move> = Var::ambient(Program::MOVE.index, Program::MOVE.name);

    pub fn fact(&self, fact: MoveFact) -> Int {
        node!(Op::MoveFact(fact), self)
    }

    pub fn has(&self, fact: MoveFact) -> Bool {
        self.fact(fact).is(1)
    }

    pub fn actions(&self, part: MovePart) -> Actions {
        node!(Op::ActionsOf(part), self)
    }

    /// One move that looks like this one, with other actions.
    pub fn reissued(&self, effect: Effect) -> Moves {
        node!(Op::Reissue, self, self.has(MoveFact::IsDecision), effect)
    }
}

impl Actions {
    pub fn facts(&self, fact: ActionFact) -> List {
        node!(Op::ActionFacts(fact), self)
    }

    pub fn replayed(&self) -> Effect {
        node!(Op::Replay, self)
    }
}

impl Effect {
    /// Evaluates this, and then `body`.
    pub fn before<T: Typed>(self, body: T) -> T {
        if self.is_nothing() {
            body
        } else {
            node!(Op::Do, self, body.into())
        }
    }

    pub fn performed(&self) -> Effect {
        if self.is_nothing() {
            nothing()
        } else {
            node!(Op::Perform, self)
        }
    }

    pub fn recorded(&self) -> Actions {
        node!(Op::Recorded, self)
    }

    pub fn traced(&self) -> Actions {
        node!(Op::Traced, self)
    }
}
