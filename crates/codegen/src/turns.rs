//! Telling, without playing a move, that its player cannot move again.

use gdc_ir::{Op, Program, Type, Verb};
use gdc_runtime::Action;

use crate::{Machine, Move};

/// Which rules may say who is next.
pub(crate) struct Choosers {
    functions: Vec<bool>,
    /// That which follows every move.
    play: bool,
}

impl Choosers {
    pub(crate) fn of(program: &Program) -> Self {
        let mut functions = vec![false; program.functions.len()];
        let mut chooses = vec![false; program.nodes.len()];
        // Functions may call each other, so this goes round until nothing more is learnt.
        loop {
            for (index, node) in program.nodes.iter().enumerate() {
                let own = match node.op {
                    // What is only looked at is never performed.
                    Op::AnyMove | Op::Reaches => continue,
                    Op::Suppose if matches!(node.ty, Type::Bool | Type::Int) => continue,
                    Op::Call(function) | Op::Then(function) | Op::Follow(function) => {
                        functions[function.0 as usize]
                    }
                    ref op => matches!(op, Op::Act(Verb::SetNext, _)),
                };
                chooses[index] = own || node.args.iter().any(|arg| chooses[arg.0 as usize]);
            }
            let found: Vec<bool> = program
                .functions
                .iter()
                .map(|function| chooses[function.body.0 as usize])
                .collect();
            if found == functions {
                return Self {
                    functions,
                    play: chooses[program.play.0 as usize],
                };
            }
            functions = found;
        }
    }
}

impl Machine<'_> {
    /// Whether a move of the listing is sure to end the game or pass the turn to another player.
    #[inline]
    pub fn ends_turn(&self, listed: &Move) -> bool {
        let (choosers, turn) = (self.rules.choosers(), &self.state.turn);
        let chooses = |action: &Action| match *action {
            Action::Then(function) => choosers.functions[function.0 as usize],
            action => matches!(action, Action::SetNext(_)),
        };
        let mut links = self.listing.links_of(listed);
        turn.next != turn.mover
            && !choosers.play
            && !self.listing.actions(listed).iter().any(chooses)
            && !links.any(|link| choosers.functions[link.function.0 as usize])
    }
}
