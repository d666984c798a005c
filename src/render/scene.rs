//! A position as one player may see it, with whatever a picture of play adds.

use std::collections::BTreeMap;

use crate::ir::{Aspect, Features, Machine};
use crate::state::{Place, Slot};

/// A piece, or a pile of one kind, with all that the viewer may not know left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Token {
    /// A `what`, `who` or `count` of 0 is hidden.
    pub(super) slot: Slot,
    /// A die whose number has been played.
    pub(super) spent: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Scene {
    /// The occupied places, each from the bottom up.
    pub(super) heaps: BTreeMap<Place, Vec<Token>>,
    /// Where the last move came from and went.
    pub(crate) last: Vec<Place>,
    /// How many captures the top piece of a place has made.
    pub(crate) captures: BTreeMap<Place, u32>,
    /// From player 1: how solid their pieces look, from 0 to 1. Fully, if missing.
    pub(crate) solidity: Vec<f64>,
    /// By place: how often it was used. Empty except in a heat map.
    pub(super) heat: Vec<u64>,
}

impl Scene {
    /// With no viewer, nothing is hidden.
    pub(crate) fn of(m: &Machine, viewer: Option<i32>) -> Self {
        let (setting, mut scene) = (m.setting, Self::default());
        for place in 0..setting.layout.places() as Place {
            let seen = |(level, mut slot): (i32, Slot)| {
                let hidden = |aspect| viewer.is_some_and(|viewer| m.is_hidden(place, level, viewer, aspect));
                let is_there = slot.what != 0 || !setting.has(Features::LARGE_PIECES);
                if setting.has(Features::STACKING) {
                    slot.count = 1;
                }
                let unless = |aspect, value: i32| if hidden(aspect) { 0 } else { value };
                let slot = Slot {
                    what: unless(Aspect::What, slot.what.into()) as u16,
                    who: unless(Aspect::Who, slot.who.into()) as u8,
                    rotation: unless(Aspect::Rotation, slot.rotation.into()) as u8,
                    count: unless(Aspect::Count, slot.count),
                    state: unless(Aspect::State, slot.state),
                    value: unless(Aspect::Value, slot.value),
                };
                (is_there && !hidden(Aspect::Presence)).then_some(Token { slot, spent: false })
            };
            let heap: Vec<Token> = (0..).zip(m.state.stack(place)).filter_map(seen).collect();
            if !heap.is_empty() {
                scene.heaps.insert(place, heap);
            }
        }
        for dice in &setting.dice {
            for (index, site) in dice.sites.clone().enumerate() {
                let spent = m.state.register(dice.values.plus(index)) != m.face_showing(site);
                scene.heaps.entry(site as Place).or_default().iter_mut().for_each(|die| die.spent = spent);
            }
        }
        let last = m.state.turn.last;
        if m.state.turn.plies > 0 {
            let ends =
                last.on.into_iter().zip([last.from, last.to]).map(|(on, site)| setting.layout.layer(on).place(site));
            let is_secret = |place: Place| viewer.is_some_and(|who| m.is_hidden(place, 0, who, Aspect::Presence));
            scene.last = ends.filter(|&place| usize::from(place) < setting.layout.places()).collect();
            if scene.last.iter().copied().any(is_secret) {
                scene.last.clear();
            }
        }
        scene
    }

    /// An empty board that shows how often each place was used.
    pub(crate) fn heat_map(heat: Vec<u64>) -> Self {
        Self { heat, ..Self::default() }
    }

    pub(super) fn heap(&self, place: Place) -> &[Token] {
        self.heaps.get(&place).map_or(&[], Vec::as_slice)
    }
}
