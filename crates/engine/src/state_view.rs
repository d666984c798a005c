//! A position's state, with the schema that gives it meaning.

use gdc_ir::Aspect;
use gdc_ir::schema::{Features, Place, Players, Setting, Tally};
use gdc_runtime::primitives::is_hidden;
use gdc_runtime::state::State;

/// A state, with the schema that gives it meaning.
#[derive(Clone, Copy)]
pub struct StateView<'a> {
    /// The board, pieces and players.
    pub schema: &'a Setting,
    /// What is where, secrets included.
    pub state: &'a State,
}

impl StateView<'_> {
    /// Whether a player is kept from seeing one aspect of a piece.
    pub fn is_hidden(self, at: Place, level: i32, player: i32, aspect: Aspect) -> bool {
        is_hidden(self.schema, self.state, at, level, player, aspect)
    }

    /// Whether anything about a place is hidden from a player.
    pub fn has_secret(self, place: Place, viewer: i32) -> bool {
        self.schema.has(Features::HIDDEN) && self.hidden_at(place, viewer).next().is_some()
    }

    /// What is hidden from a player of any piece on a place.
    pub(crate) fn hidden_at(self, place: Place, viewer: i32) -> impl Iterator<Item = Aspect> {
        let is_hidden = move |&aspect: &Aspect| {
            let mut levels = 0..self.state.height(place).max(1);
            levels.any(|level| self.is_hidden(place, level, viewer, aspect))
        };
        Aspect::ALL.into_iter().filter(is_hidden)
    }

    /// The number on top of the die at a site.
    pub fn face_showing(self, site: i32) -> i32 {
        let die = self.state.site(site);
        self.schema.pieces[usize::from(die.what)]
            .faces
            .get(die.state as usize)
            .copied()
            .unwrap_or(0)
    }

    /// A player and their team-mates.
    #[inline]
    pub(crate) fn side_of(self, player: i32) -> Players {
        if !self.schema.has(Features::TEAMS) {
            return Players::only(player);
        }
        let team = |player| self.state.tally(Tally::Team, player);
        (1..=self.schema.players)
            .filter(|&other| team(other) == team(player))
            .collect()
    }

    /// What an end rule has paid a player, if one has.
    pub(crate) fn payoff(self, player: usize) -> Option<f32> {
        let bits = self.state.register(self.schema.payoffs?.plus(player - 1));
        Some(f32::from_bits(bits as u32)).filter(|payoff| payoff.is_finite())
    }
}
