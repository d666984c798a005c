//! Which facts about a site are hidden from which players.

use super::{Aspect, Machine};
use crate::ir::Features;
use crate::state::{List, Place, Players, Register};

/// Few games hide anything above the ground, so those facts are a list of keys.
fn key(at: Place, level: i32, player: i32, aspect: Aspect) -> i32 {
    i32::from(at) << 16 | (level & 0xFF) << 8 | (player & 0x1F) << 3 | aspect as i32
}

impl Machine<'_> {
    fn hidden_register(&self, at: Place, aspect: usize) -> Option<Register> {
        (self.setting.has(Features::HIDDEN) && usize::from(at) < self.setting.layout.places())
            .then(|| self.setting.hidden.plus(usize::from(at) * Aspect::COUNT + aspect))
    }

    pub(crate) fn is_hidden(&self, at: Place, level: i32, player: i32, aspect: Aspect) -> bool {
        if level > 0 && self.setting.has(Features::STACKING) {
            return self.state.list(List::HIDDEN_ABOVE).contains(&key(at, level, player, aspect));
        }
        let register = self.hidden_register(at, aspect as usize);
        register.is_some_and(|register| Players(self.state.register(register) as u32).contains(player))
    }

    pub(crate) fn set_hidden(&mut self, at: Place, level: i32, player: i32, aspect: Aspect, hidden: bool) {
        if level > 0 && self.setting.has(Features::STACKING) {
            let key = key(at, level, player, aspect);
            if hidden {
                self.state.include(List::HIDDEN_ABOVE, key);
            } else {
                self.state.exclude(List::HIDDEN_ABOVE, key);
            }
        } else if let Some(register) = self.hidden_register(at, aspect as usize) {
            let mut players = Players(self.state.register(register) as u32);
            players.set(player, hidden);
            self.state.set_register(register, players.0 as i32);
        }
    }

    /// A piece that moves stays as hidden as it was.
    pub(super) fn carry_hidden(&mut self, from: Place, to: Place) {
        for aspect in 0..Aspect::COUNT {
            let Some((source, target)) = self.hidden_register(from, aspect).zip(self.hidden_register(to, aspect))
            else {
                return;
            };
            self.state.set_register(target, self.state.register(source));
            if self.state.top(from).what == 0 {
                self.state.set_register(source, 0);
            }
        }
    }
}
