//! When two positions are the same.

use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::Position;

impl Position {
    /// All that equality looks at. The moves stand for any roll, so asking for them changes nothing.
    fn identity(&self) -> (u64, Vec<gdc_runtime::Move>) {
        let mut listed = Cow::Borrowed(self);
        if self.legal.is_none() {
            listed.to_mut().move_count().ok();
        }
        let listing = &listed.machine.listing;
        let legal = &listing.moves[listed.legal.clone().unwrap_or_default()];
        let moves = listed.chosen.iter().chain(legal);
        let moves = moves.map(|each| listing.whole(each)).collect();
        (listed.exact_key(), moves)
    }
}

/// Positions of the same rules are equal if the rules cannot tell them apart, whatever order of moves led to them. The
/// roll for the next move counts. Later rolls, and what the players remember, do not.
impl PartialEq for Position {
    fn eq(&self, other: &Self) -> bool {
        self.outcome_key() == other.outcome_key()
            && (Arc::ptr_eq(&self.game.0, &other.game.0)
                || self.game.digest() == other.game.digest())
            && self.identity() == other.identity()
    }
}

impl Eq for Position {}

impl Hash for Position {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.outcome_key(), self.state().registers()).hash(hasher);
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Position")
            .field("game", &self.game.name())
            .field("plies", &self.plies())
            .field("mover", &self.mover())
            .field("ranking", &self.ranking())
            .field("pieces", &self.referees_view().pieces)
            .finish_non_exhaustive()
    }
}
