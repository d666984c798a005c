//! What agents and analyses ask about a game.

use std::ops::RangeInclusive;

use gdc_ir::schema::Features;
use gdc_runtime::state::mix;

use super::Game;

impl Game {
    /// The same for the same rules, however they are laid out or divided into defines. Models hold it, so it must not
    /// change. Of a match it covers only the match's own file.
    pub fn fingerprint(&self) -> u64 {
        self.description().fingerprint()
    }

    /// Like [`Self::fingerprint`], and the same but for a match, of which it covers every game. Caches are keyed on it.
    pub fn digest(&self) -> u64 {
        self.0
            .stages
            .iter()
            .map(|stage| stage.game.description.fingerprint())
            .fold(self.fingerprint(), mix)
    }

    /// How many sites of the type played on the board has.
    pub fn site_count(&self) -> usize {
        self.schema().layout.default_layer().count()
    }

    /// Whether any rule hides something from a player.
    pub fn hides_information(&self) -> bool {
        self.has(Features::HIDDEN)
    }

    /// Whether a move may turn out in more than one way, through chance or a rival's unseen choice.
    pub fn is_uncertain(&self) -> bool {
        self.has_chance() || self.has(Features::SIMULTANEOUS)
    }

    /// Whether a position holds anything that its mover may not know, such as the rolls to come.
    pub fn has_unknowns(&self) -> bool {
        self.is_uncertain() || self.hides_information()
    }

    /// Whether the players move at once.
    pub fn is_simultaneous(&self) -> bool {
        self.has(Features::SIMULTANEOUS)
    }

    /// The earliest and the latest ply at which a game can be drawn for its length.
    pub fn length_limit(&self) -> RangeInclusive<usize> {
        let (turns, moves) = (
            self.0.limit.turns_each as usize,
            self.0.limit.moves as usize,
        );
        (turns * self.players()).min(moves)..=moves
    }

    /// Whether any end rule pays the players.
    pub fn has_payoffs(&self) -> bool {
        !self.is_match() && self.schema().payoffs.is_some()
    }

    /// What a place in the ranking is worth, from 0 for the last to 1 for the first.
    #[inline]
    pub fn worth_of(&self, rank: f64) -> f64 {
        match (self.players() as f64, rank) {
            (1.0, rank) => f64::from(rank == 1.0),
            (_, 0.0) => 0.5,
            (players, rank) => ((players - rank) / (players - 1.0)).clamp(0.0, 1.0),
        }
    }
}
