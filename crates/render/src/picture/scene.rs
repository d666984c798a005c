//! A position as some players may see it, with whatever a picture of play adds.
//!
//! Invariant: whatever is hidden looks as if it were not there. Even that something is hidden can be a secret, as it is
//! where only the stones on a board are hidden, or only the piece that carries a bomb has a hidden state.

use std::collections::BTreeMap;

use gdc_engine::board::SiteType;
use gdc_engine::schema::{Features, Place, Register, Setting, Tally};
use gdc_engine::state::Slot;
use gdc_engine::{Aspect, Position, StateView};

use super::looks::kind_name;

/// A piece, or a pile of one kind, with all that the viewers may not know left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Token {
    /// A `what`, `who` or `count` of 0 is hidden.
    pub(super) slot: Slot,
    /// A die whose number has been played.
    pub(super) spent: bool,
    /// A die whose number is hidden, or a tile or large piece of which it is hidden how it lies.
    pub(super) face_down: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Scene {
    /// The occupied places, each from the bottom up.
    pub(super) heaps: BTreeMap<Place, Vec<Token>>,
    /// The empty places that have a state or a value of their own.
    pub(super) marked: BTreeMap<Place, Slot>,
    /// Where the last move came from and went.
    pub last: Vec<Place>,
    /// How many captures the top piece of a place has made.
    pub captures: BTreeMap<Place, u32>,
    /// From player 1: how solid their pieces look, from 0 to 1. Fully, if missing.
    pub solidity: Vec<f64>,
    /// By place: how often it was used. Empty except in a heat map.
    pub(super) heat: Vec<u64>,
    /// Those who are looking. With none, nothing is hidden.
    pub(super) viewers: Vec<usize>,
    /// The pot, and then each player's amount.
    pub(super) stakes: Vec<i32>,
    /// Of a game of logic: the facts that no board shows or, where it has secrets, the percepts.
    pub(super) facts: Vec<String>,
    /// Of such a game: the moves that bear on the position, each with its role.
    pub(super) moves: Vec<(String, String)>,
    /// Where each move so far went, in a game on edges that hides nothing.
    pub(super) targets: Vec<Place>,
}

impl Scene {
    /// What every one of these players may see. With no viewers, nothing is hidden.
    pub fn of(m: StateView, viewers: &[usize]) -> Self {
        let (setting, mut scene) = (m.schema, Self::default());
        for place in 0..setting.layout.places() as Place {
            let hidden = |level, aspect| {
                viewers
                    .iter()
                    .any(|&who| m.is_hidden(place, level, who as i32, aspect))
            };
            let heap = seen_heap(m, place, hidden);
            if !heap.is_empty() {
                scene.heaps.insert(place, heap);
            } else if !hidden(0, Aspect::Presence) && m.state.top(place).count == 0 {
                let bare = seen_token(setting, m.state.top(place), |aspect| hidden(0, aspect)).slot;
                if bare.state > 0 || bare.value > 0 {
                    scene.marked.insert(
                        place,
                        Slot {
                            state: bare.state,
                            value: bare.value,
                            ..Slot::EMPTY
                        },
                    );
                }
            }
        }
        for dice in &setting.dice {
            for (index, site) in dice.sites.clone().enumerate() {
                let spent = m.state.register(dice.values.plus(index)) != m.face_showing(site);
                for die in scene.heaps.get_mut(&(site as Place)).into_iter().flatten() {
                    die.spent = spent && die.slot.what != 0 && !die.face_down;
                }
            }
        }
        let amounts = (1..=setting.players).map(|player| m.state.tally(Tally::Amount, player));
        scene.stakes = [m.state.register(Register::POT)]
            .into_iter()
            .chain(amounts)
            .collect();
        (scene.facts, scene.viewers) = (known_facts(m, viewers), viewers.to_vec());
        scene
    }

    /// With what the same viewers remember of how a position came about.
    pub fn recalling(mut self, position: &Position, viewers: &[usize]) -> Self {
        let (game, history) = (position.game(), position.history());
        let Some(logic) = game.logic() else {
            let layout = &position.schema().layout;
            let target =
                |made: &gdc_engine::Move| Some(layout.layer(made.on[1]).place(made.to()? as i32));
            // Only boxes need them, and a trial keeps a scene for every ply.
            let is_on_edges = position.schema().board.default_type == SiteType::Edge;
            if is_on_edges && (viewers.is_empty() || !game.hides_information()) {
                self.targets = history.iter().filter_map(target).collect();
            }
            return self;
        };
        // Otherwise the order of the moves does not tell whose each was.
        if !game.is_simultaneous() && game.players() > 1 {
            return self;
        }
        let (players, settled) = (
            game.players(),
            history.len() - history.len() % game.players(),
        );
        for (ply, made) in history[..settled].iter().enumerate() {
            let player = ply % players + 1;
            // With secrets a player's own moves are half of what they know. Without, only the last round matters.
            let is_recalled = match game.hides_information() && !viewers.is_empty() {
                true => viewers == [player],
                false => ply + players >= settled,
            };
            let named = logic
                .role_of(player)
                .zip(logic.moves.get(made.variant as usize));
            let named = named.filter(|_| is_recalled);
            self.moves
                .extend(named.map(|(role, name)| (role.name.clone(), name.clone())));
        }
        self
    }

    /// An empty board that shows how often each place was used.
    pub fn heat_map(heat: Vec<u64>) -> Self {
        Self {
            heat,
            ..Self::default()
        }
    }

    pub(super) fn heap(&self, place: Place) -> &[Token] {
        self.heaps.get(&place).map_or(&[], Vec::as_slice)
    }
}

fn known_facts(m: StateView, viewers: &[usize]) -> Vec<String> {
    let Some(logic) = &m.schema.logic else {
        return Vec::new();
    };
    let holds = |bit: usize| logic.bit(m.state.registers(), bit);
    if viewers.is_empty() || !m.schema.has(Features::HIDDEN) {
        let facts = logic.facts.iter().enumerate();
        let unplaced = facts.filter(|&(bit, fact)| fact.site.is_none() && holds(bit));
        return unplaced.map(|(_, fact)| fact.name.clone()).collect();
    }
    let (&[_], Some(role)) = (viewers, logic.role_of(viewers[0])) else {
        return Vec::new();
    };
    let seen = role.percept_bits().zip(&role.percepts);
    let seen = seen.filter(|&(bit, _)| holds(bit));
    seen.map(|(_, name)| name.clone()).collect()
}

/// What shows on a place, where `hidden` tells whether an aspect of a level is.
fn seen_heap(m: StateView, place: Place, hidden: impl Fn(i32, Aspect) -> bool) -> Vec<Token> {
    let setting = m.schema;
    if setting.board.mancala.is_some() && hidden(0, Aspect::Count) && !hidden(0, Aspect::Presence) {
        // All that a hole has to tell is its count, and that may be 0.
        return vec![Token {
            slot: Slot::EMPTY,
            spent: false,
            face_down: false,
        }];
    }
    let seen = |(level, mut slot): (i32, Slot)| {
        let is_there = slot.what != 0 || !setting.has(Features::LARGE_PIECES);
        if setting.has(Features::STACKING) {
            slot.count = 1;
        }
        (is_there && !hidden(level, Aspect::Presence))
            .then(|| seen_token(setting, slot, |aspect| hidden(level, aspect)))
    };
    let heap: Vec<Token> = (0..).zip(m.state.stack(place)).filter_map(seen).collect();
    match heap.last() {
        // The count of a stack is its height, which its levels would give away.
        Some(&top)
            if hidden(0, Aspect::Count) || heap.iter().any(|token| token.slot.count == 0) =>
        {
            vec![Token {
                slot: Slot {
                    count: 0,
                    ..top.slot
                },
                ..top
            }]
        }
        _ => heap,
    }
}

fn seen_token(setting: &Setting, slot: Slot, hidden: impl Fn(Aspect) -> bool) -> Token {
    let unless = |aspect, value: i32| if hidden(aspect) { 0 } else { value };
    let mut what = unless(Aspect::What, slot.what.into());
    let piece = &setting.pieces[what as usize];
    if hidden(Aspect::Who) {
        // Each owner's pieces are a kind of their own, so the first of the name stands for them all.
        let namesake = setting
            .each_piece()
            .find(|(_, other)| other.owner != piece.owner && kind_name(other) == kind_name(piece));
        what = namesake.map_or(what, |(other, _)| other.min(what));
    }
    let face_down = match piece {
        _ if !piece.faces.is_empty() => hidden(Aspect::State) || hidden(Aspect::Value),
        _ if !piece.walks.is_empty() => hidden(Aspect::State),
        _ => piece.tile.is_some() && hidden(Aspect::Rotation),
    };
    let slot = Slot {
        what: what as u16,
        who: unless(Aspect::Who, slot.who.into()) as u8,
        rotation: unless(Aspect::Rotation, slot.rotation.into()) as u8,
        count: unless(Aspect::Count, slot.count),
        state: if face_down {
            0
        } else {
            unless(Aspect::State, slot.state)
        },
        value: unless(Aspect::Value, slot.value),
    };
    Token {
        slot,
        spent: false,
        face_down,
    }
}
