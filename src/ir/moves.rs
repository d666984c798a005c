//! Rules that give moves, and the ways of combining them that the passes see through.

use std::sync::Arc;

use super::{Code, Cond, Machine, Reads, RuleId, Run, Var};
use crate::state::bits;

/// An expression that adds moves to the machine's list.
#[derive(Clone)]
pub(crate) struct Moves {
    run: Code<()>,
    reads: Reads,
    form: Arc<MovesForm>,
    bulk: Option<Bulk>,
    in_place: Option<Code<()>>,
}

/// What the passes know of a rule's structure.
pub(crate) enum MovesForm {
    Nothing,
    /// It never gives more than one move.
    AtMostOne,
    /// The moves of a rule, where a condition holds.
    When(Cond, Moves),
    Opaque,
}

/// Pieces of one kind on the board, among 64 consecutive sites.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Movers {
    pub(crate) what: u16,
    pub(crate) word: u32,
    pub(crate) bits: u64,
}

impl Movers {
    #[inline]
    pub(crate) fn one(what: u16, site: u32) -> Self {
        Self { what, word: site / 64, bits: 1 << (site % 64) }
    }

    #[inline]
    pub(crate) fn sites(self) -> impl Iterator<Item = i32> {
        bits(self.bits).map(move |bit| 64 * self.word as i32 + bit)
    }
}

/// Lists, in any order, what the rule gives with `(from)` on each of the pieces. It may leave `(from)` changed.
type Bulk = Arc<dyn Fn(&mut Machine, Movers) + Send + Sync>;

impl Moves {
    /// `reads` must cover everything that `run` depends on, the expressions that it evaluates included.
    pub(crate) fn new(reads: Reads, run: impl Run<()>) -> Self {
        Self { run: Arc::new(run), reads, form: Arc::new(MovesForm::Opaque), bulk: None, in_place: None }
    }

    pub(crate) fn nothing() -> Self {
        Self::new(Reads::POSITION, |_| {}).with_form(MovesForm::Nothing)
    }

    pub(crate) fn with_form(self, form: MovesForm) -> Self {
        Self { form: Arc::new(form), ..self }
    }

    /// Adds a way to list the moves of many pieces at once.
    pub(crate) fn with_bulk(self, bulk: impl Fn(&mut Machine, Movers) + Send + Sync + 'static) -> Self {
        Self { bulk: Some(Arc::new(bulk)), ..self }
    }

    /// Adds a way to apply all of its moves, as a consequence does, without listing them.
    pub(crate) fn with_in_place(self, apply: impl Run<()>) -> Self {
        Self { in_place: Some(Arc::new(apply)), ..self }
    }

    /// The same moves, each with one more consequence.
    pub(crate) fn followed_by(self, then: Option<RuleId>) -> Self {
        let Some(then) = then else { return self };
        let inner = self.clone();
        let mut whole = Self::new(self.reads, move |m| m.followed_by(then, |m| inner.generate(m)));
        if let MovesForm::AtMostOne = self.form() {
            whole = whole.with_form(MovesForm::AtMostOne);
        }
        match self.bulk {
            Some(bulk) => whole.with_bulk(move |m, movers| m.followed_by(then, |m| bulk(m, movers))),
            None => whole,
        }
    }

    /// The moves of all the parts, one after another.
    pub(crate) fn all(mut parts: Vec<Moves>) -> Self {
        parts.retain(|part| !matches!(part.form(), MovesForm::Nothing));
        if parts.len() <= 1 {
            return parts.pop().unwrap_or_else(Self::nothing);
        }
        let parts: Arc<[Moves]> = parts.into();
        let same = Arc::clone(&parts);
        let whole = Self::new(parts.iter().map(Moves::reads).collect(), move |m| {
            for part in parts.iter() {
                part.generate(m);
                if m.has_enough() {
                    return;
                }
            }
        });
        if !same.iter().any(Moves::has_bulk) {
            return whole;
        }
        whole.with_bulk(move |m, movers| {
            for part in same.iter() {
                part.generate_for(m, movers);
                if m.has_enough() {
                    return;
                }
            }
        })
    }

    /// Adds the moves to the list under construction. To ask about them from a condition or a region, use
    /// [`Machine::can_move`] or [`Machine::list`].
    #[inline]
    pub(crate) fn generate(&self, m: &mut Machine) {
        (self.run)(m);
    }

    /// Adds the moves that the rule gives with `(from)` on each of the pieces, and leaves `(from)` changed.
    #[inline]
    pub(crate) fn generate_for(&self, m: &mut Machine, movers: Movers) {
        match &self.bulk {
            Some(bulk) => bulk(m, movers),
            None => self.generate_for_each(m, movers),
        }
    }

    /// Like [`Self::generate_for`], piece by piece in order.
    pub(crate) fn generate_for_each(&self, m: &mut Machine, movers: Movers) {
        for site in movers.sites() {
            m.vars[Var::From] = site;
            self.generate(m);
            if m.has_enough() {
                return;
            }
        }
    }

    /// Evaluates the rule, and then applies every move that it gives.
    #[inline]
    pub(crate) fn apply_all(&self, m: &mut Machine) {
        match &self.in_place {
            Some(apply) => apply(m),
            None => m.apply_listed(self),
        }
    }

    pub(crate) fn has_bulk(&self) -> bool {
        self.bulk.is_some()
    }

    pub(crate) fn reads(&self) -> Reads {
        self.reads
    }

    pub(crate) fn form(&self) -> &MovesForm {
        &self.form
    }
}
