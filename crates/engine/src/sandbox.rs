//! Trying a game's rules on positions that are set up by hand, where a fault is no error.

use gdc_codegen::Machine;
use gdc_ir::schema::Setting;
use gdc_runtime::state::State;
use gdc_runtime::{Action, Chance};

use super::{ListedMove, Position, StateView};

/// One game, outside any match. Where players move at once, only the mover does here.
pub struct Sandbox<'g> {
    machine: Machine<'g>,
    /// The machine's effort when it was last taken.
    effort: u64,
}

impl Position {
    /// The start of the game that is being played.
    pub fn sandbox_at_start(&self, seed: u64) -> Sandbox<'_> {
        let mut machine = Machine::new(self.machine.rules, Chance::seeded(seed));
        machine.start();
        Sandbox { machine, effort: 0 }
    }

    /// Any state of the game that is being played.
    pub fn sandbox_at(&self, state: State) -> Sandbox<'_> {
        Sandbox {
            machine: Machine::at(self.machine.rules, state, Chance::seeded(0)),
            effort: 0,
        }
    }
}

impl<'g> Sandbox<'g> {
    /// The game's board, pieces and players.
    pub fn schema(&self) -> &'g Setting {
        self.machine.schema
    }

    /// The position as it now stands.
    pub fn view(&self) -> StateView<'_> {
        StateView {
            schema: self.machine.schema,
            state: &self.machine.state,
        }
    }

    /// For setting a position up. Nothing checks that play could reach it.
    pub fn state_mut(&mut self) -> &mut State {
        &mut self.machine.state
    }

    /// The legal moves, which can be played until the next call; `None` if a rule fails.
    pub fn list(&mut self) -> Option<Vec<ListedMove>> {
        self.machine.listing.clear();
        let legal = self.machine.list(self.machine.state.turn.mover);
        self.machine
            .take_fault()
            .ok()
            .map(|()| self.machine.listing.moves[legal].to_vec())
    }

    /// Plays one of some listed moves at random, and tells whether that went well.
    pub fn play_one_of(&mut self, legal: &[ListedMove]) -> bool {
        let Some(&drawn) = legal.get(self.machine.chance.uniform(legal.len().max(1))) else {
            return false;
        };
        self.machine.play(drawn);
        self.machine.take_fault().is_ok()
    }

    /// All that a listed move would do, as far as the rules get.
    pub fn performed_by(&mut self, listed: ListedMove) -> Vec<Action> {
        self.supposing(|this| {
            this.machine.begin_trace();
            this.machine.play(listed);
            this.machine.take_fault().ok();
            this.machine.end_trace()
        })
    }

    /// Runs `body`, and then takes back all that it did to the position.
    pub fn supposing<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let (checkpoint, ambient) = (self.machine.state.checkpoint(), self.machine.ambient());
        let result = body(self);
        self.machine.state.rollback(&checkpoint);
        self.machine.set_ambient(ambient);
        result
    }

    /// The steps that the rules' loops have taken since the last call.
    pub fn take_effort(&mut self) -> u64 {
        let effort = self.machine.effort();
        effort.saturating_sub(std::mem::replace(&mut self.effort, effort))
    }
}
