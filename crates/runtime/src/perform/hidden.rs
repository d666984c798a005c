//! Which facts about a site are hidden from which players.

use gdc_ir::Aspect;
use gdc_ir::schema::{Features, List, Place, Players, Register, Setting};

use super::Performer;
use crate::state::State;

/// Few games hide anything above the ground, so those facts are a list of keys.
fn key(schema: &Setting, at: Place, level: i32, player: i32, aspect: Aspect) -> Option<i32> {
    let key = i32::from(at) << 16 | (level & 0xFF) << 8 | (player & 0x1F) << 3 | aspect as i32;
    (level > 0 && schema.has(Features::STACKING)).then_some(key)
}

/// It holds the players from whom a fact about the ground level is hidden.
fn register(schema: &Setting, at: Place, aspect: Aspect) -> Option<Register> {
    (schema.has(Features::HIDDEN) && usize::from(at) < schema.layout.places()).then(|| {
        schema
            .hidden
            .plus(usize::from(at) * Aspect::COUNT + aspect as usize)
    })
}

pub fn is_hidden(
    schema: &Setting,
    state: &State,
    at: Place,
    level: i32,
    player: i32,
    aspect: Aspect,
) -> bool {
    match key(schema, at, level, player, aspect) {
        Some(key) => state.list(List::HIDDEN_ABOVE).contains(&key),
        None => register(schema, at, aspect)
            .is_some_and(|from| Players(state.register(from) as u32).contains(player)),
    }
}

impl Performer<'_> {
    pub(super) fn hide(
        &mut self,
        at: Place,
        level: i32,
        player: i32,
        aspect: Aspect,
        hidden: bool,
    ) {
        match (
            key(self.schema, at, level, player, aspect),
            register(self.schema, at, aspect),
        ) {
            (Some(key), _) if hidden => _ = self.state.include(List::HIDDEN_ABOVE, key),
            (Some(key), _) => self.state.exclude(List::HIDDEN_ABOVE, key),
            (None, Some(register)) => {
                let mut players = Players(self.state.register(register) as u32);
                players.set(player, hidden);
                self.state.set_register(register, players.0 as i32);
            }
            (None, None) => {}
        }
    }

    /// A piece that moves stays as hidden as it was.
    pub(super) fn carry_hidden(&mut self, from: Place, to: Place) {
        for aspect in Aspect::ALL
            .into_iter()
            .filter(|_| self.schema.has(gdc_ir::schema::Features::HIDDEN))
        {
            if let Some((source, target)) =
                register(self.schema, from, aspect).zip(register(self.schema, to, aspect))
            {
                self.state.set_register(target, self.state.register(source));
                if self.state.top(from).what == 0 {
                    self.state.set_register(source, 0);
                }
            }
        }
    }
}
