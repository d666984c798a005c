//! Errors that no rule raises by itself: an agent that cannot play a game, and a turn that never ends.

use gdc_ir::schema::Players;
use gdc_ir::{EndCause, NodeId, Op, Origin, Program, Verb};
use gdc_runtime::{Chance, Evaluator, Fault, Tracer};

use super::Position;
use crate::PlayError;

impl Position {
    /// An error that no rule is to blame for.
    pub fn refusal(&self, message: String) -> PlayError {
        let main = &self.game.0.main;
        self.blame(Fault::new(None, message), main, main)
    }

    /// Whether the game has reached the limit on moves, with one player making most of them in a row.
    pub fn is_stuck_in_a_turn(&self) -> bool {
        let is_long = self.state().turn.moves_this_turn > self.game.0.limit.moves / 2;
        is_long && self.game.players() > 1 && self.end_cause() == Some(EndCause::Limit)
    }

    /// The fault of such a game, in the rule that keeps the turn.
    pub fn endless_turn(&self) -> PlayError {
        let (mover, moves, game) = (
            self.mover(),
            self.state().turn.moves_this_turn,
            self.executable(),
        );
        let message =
            format!("P{mover}'s turn never ends: this rule has kept it going for {moves} moves");
        self.blame(Fault::new(self.keeper_of_the_turn(), message), game, game)
    }

    /// Goes on for one move as if there were no limit, to see which rule chooses the next player.
    fn keeper_of_the_turn(&self) -> Option<Origin> {
        let (program, mut state) = (self.machine.rules.program(), self.state().clone());
        (state.turn.over, state.turn.active) = (false, Players::first(program.schema.players));
        let mut listing = Evaluator::at(
            program,
            state,
            Chance::seeded(0),
            TurnKeeper {
                program,
                latest: None,
            },
        );
        let legal = listing.moves(listing.state.turn.mover).unwrap_or_default();
        let after = legal.iter().find_map(|chosen| {
            let mut playing = listing.clone();
            playing.play(chosen).ok();
            playing.tracer.latest
        });
        let anywhere = || {
            (0..program.nodes.len() as u32)
                .map(NodeId)
                .find(|&id| chooses_next(program, id))
        };
        program.origin(after.or_else(anywhere)?)
    }
}

fn chooses_next(program: &Program, id: NodeId) -> bool {
    matches!(program.node(id).op, Op::Act(Verb::SetNext, _))
}

/// Notes the latest node to choose the next player.
#[derive(Clone)]
struct TurnKeeper<'p> {
    program: &'p Program,
    latest: Option<NodeId>,
}

impl Tracer for TurnKeeper<'_> {
    fn enter(&mut self, node: NodeId) {
        if chooses_next(self.program, node) {
            self.latest = Some(node);
        }
    }
}
