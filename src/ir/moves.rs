//! Rules that give moves.

use std::sync::Arc;

use super::{Code, Machine, Reads, Run};

/// An expression that adds moves to the machine's list.
#[derive(Clone)]
pub(crate) struct Moves {
    run: Code<()>,
    reads: Reads,
    form: Arc<MovesForm>,
}

/// What the passes know of a rule's structure.
pub(crate) enum MovesForm {
    Opaque,
}

impl Moves {
    /// `reads` must cover everything that `run` depends on, the expressions that it evaluates included.
    pub(crate) fn new(reads: Reads, run: impl Run<()>) -> Self {
        Self::with_form(MovesForm::Opaque, reads, run)
    }

    pub(crate) fn with_form(form: MovesForm, reads: Reads, run: impl Run<()>) -> Self {
        Self { run: Arc::new(run), reads, form: Arc::new(form) }
    }

    /// Adds the moves to the list under construction. To ask about them from a condition or a region, use
    /// [`Machine::can_move`] or [`Machine::list`].
    #[inline]
    pub(crate) fn generate(&self, m: &mut Machine) {
        (self.run)(m);
    }

    pub(crate) fn reads(&self) -> Reads {
        self.reads
    }

    pub(crate) fn form(&self) -> &MovesForm {
        &self.form
    }
}
