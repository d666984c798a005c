//! A move as the evaluator lists it.

use gdc_board::SiteType;
use gdc_ir::{FunctionId, Kind, Label, MoveFact, MovePart, Program};

use crate::Action;

/// What a move looks like, and all that it does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    pub label: Label,
    pub mover: i32,
    /// From and to; -1 for no site.
    pub sites: [i32; 2],
    pub levels: [i32; 2],
    /// Worked out in the position before it.
    pub actions: Vec<Action>,
    /// Each is worked out in the position that the actions and the earlier consequences leave.
    pub consequences: Vec<FunctionId>,
}

impl Move {
    /// A move of this player's that does nothing.
    pub(crate) fn blank(kind: Kind, mover: i32) -> Self {
        let label = Label {
            kind,
            is_decision: true,
            on: [SiteType::Cell; 2],
        };
        Self {
            label,
            mover,
            sites: [-1; 2],
            levels: [0; 2],
            actions: Vec::new(),
            consequences: Vec::new(),
        }
    }

    /// One move of each player, as a single move of everybody.
    pub fn joint(program: &Program, chosen: &[Move]) -> Self {
        let kind = if chosen.iter().all(|each| each.label.kind.is_pass()) {
            Kind::Pass
        } else {
            Kind::Effect
        };
        let mut joint = Self::blank(kind, program.schema.everybody());
        for action in chosen.iter().flat_map(|each| each.part(MovePart::Whole)) {
            match action {
                Action::Then(consequence) if program.function(consequence).waits => {
                    joint.consequences.push(consequence)
                }
                _ => joint.actions.push(action),
            }
        }
        joint
    }

    pub fn part(&self, part: MovePart) -> impl Iterator<Item = Action> {
        let own = self
            .actions
            .iter()
            .copied()
            .filter(move |_| part != MovePart::Consequences);
        own.chain(
            self.consequences
                .iter()
                .map(|&then| Action::Then(then))
                .filter(move |_| part != MovePart::Own),
        )
    }

    pub(crate) fn fact(&self, fact: MoveFact) -> i32 {
        fact.of(self.label, self.mover, self.sites, self.levels)
    }
}
