//! A position's state, with the schema that gives it meaning.

use gdc_ir::Aspect;
use gdc_ir::schema::{Features, Place, Players, Setting, Tally};
use gdc_runtime::primitives::is_hidden;
use gdc_runtime::state::State;

#[derive(Clone, Copy)]
pub(crate) struct StateView<'a> {
    pub(crate) schema: &'a Setting,
    pub(crate) state: &'a State,
}

impl StateView<'_> {
    pub(crate) fn is_hidden(self, at: Place, level: i32, player: i32, aspect: Aspect) -> bool {
        is_hidden(self.schema, self.state, at, level, player, aspect)
    }

    /// The number on top of the die at a site.
    pub(crate) fn face_showing(self, site: i32) -> i32 {
        let die = self.state.site(site);
        self.schema.pieces[usize::from(die.what)].faces.get(die.state as usize).copied().unwrap_or(0)
    }

    /// A player and their team-mates.
    #[inline]
    pub(crate) fn side_of(self, player: i32) -> Players {
        if !self.schema.has(Features::TEAMS) {
            return Players::only(player);
        }
        let team = |player| self.state.tally(Tally::Team, player);
        (1..=self.schema.players).filter(|&other| team(other) == team(player)).collect()
    }

    /// What an end rule has paid a player, if one has.
    pub(crate) fn payoff(self, player: usize) -> Option<f32> {
        let bits = self.state.register(self.schema.payoffs?.plus(player - 1));
        Some(f32::from_bits(bits as u32)).filter(|payoff| payoff.is_finite())
    }
}
