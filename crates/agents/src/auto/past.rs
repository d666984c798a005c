//! The earlier positions of a game without chance, found by playing it again. An agent that is made for a single move,
//! as in `gdc serve`, then knows as much as one that has played the whole game.

use gdc_engine::{Keys, Position};

/// Older positions are not looked for.
const KEPT: usize = 100;

#[derive(Default)]
pub(super) struct Past {
    /// The game as far as it has been followed.
    followed: Option<Position>,
    /// By ply.
    keys: Vec<u64>,
}

impl Past {
    /// The loose keys of the last positions before this one; none if the rules cannot reach it by its history.
    pub(super) fn latest(&mut self, present: &Position, keys: &Keys) -> &[u64] {
        self.followed = self.follow(present, keys);
        if self.followed.is_none() {
            self.keys.clear();
        }
        &self.keys[self.keys.len().saturating_sub(KEPT)..]
    }

    fn follow(&mut self, present: &Position, keys: &Keys) -> Option<Position> {
        let kept = self
            .followed
            .take()
            .filter(|own| present.history().starts_with(own.history()));
        let mut position = kept.or_else(|| present.game().start(0).ok())?;
        position.set_budget(present.budget());
        self.keys.truncate(position.plies());
        for &played in &present.history()[position.plies()..] {
            self.keys.push(keys.loose(&position));
            let listed = position.listed().ok()?.iter().enumerate();
            let mut alike =
                listed.filter(|&(_, &each)| gdc_engine::Move::of(each) == played.with_variant(0));
            let (index, _) = alike.nth(played.variant as usize)?;
            position.advance(index).ok()?;
        }
        Some(position)
    }
}
