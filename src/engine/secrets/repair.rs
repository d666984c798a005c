//! Making a world show what a player sees, when no replay of the game does.
//!
//! A hidden piece that comes to light changes places with one that the world had wrongly put there, so that the world
//! keeps the right pieces and only has them in another order.

use rand::Rng;
use rand::seq::{IndexedRandom, IteratorRandom};

use super::sight::{OPEN_TALLIES, Sight, Token, tokens};
use crate::engine::Position;
use crate::ir::{Aspect, Features, Machine};
use crate::state::{Place, Slot};

pub(super) fn repair(world: &mut Position, player: usize, sight: &Sight, random: &mut impl Rng) {
    world.chosen.clear();
    world.unlist();
    let m = &mut world.machine;
    Repair { m, viewer: player as i32, spare: Vec::new(), random }.pieces(sight);

    let (turn, progress) = (&mut m.state.turn, sight.progress);
    [turn.prev, turn.mover, turn.next] = progress.order;
    [turn.plies, turn.number, turn.moves_this_turn] = progress.counts;
    [turn.active, turn.winners, turn.losers] = progress.standings;
    turn.over = progress.over;
    let tallies = (1..).flat_map(|player| OPEN_TALLIES.map(|tally| (tally, player)));
    tallies.zip(&sight.tallies).for_each(|((tally, player), &value)| m.state.set_tally(tally, player, value));
    sight.registers.iter().for_each(|&(register, value)| m.state.set_register(register, value));
    while world.chosen.len() < progress.chosen && world.play_random().is_ok() {}
}

struct Repair<'a, 'g, R> {
    m: &'a mut Machine<'g>,
    viewer: i32,
    /// Hidden pieces that have been taken off, and whether each was hidden wholly.
    spare: Vec<(Slot, bool)>,
    random: &'a mut R,
}

impl<R: Rng> Repair<'_, '_, R> {
    fn pieces(&mut self, sight: &Sight) {
        let places = 0..self.m.setting.layout.places() as Place;
        let is_wrong = |&place: &Place| !tokens(self.m, place, self.viewer).eq(sight.at(place).iter().copied());
        let wrong: Vec<Place> = places.clone().filter(is_wrong).collect();
        let mut were_seen: Vec<u16> = wrong.iter().flat_map(|&place| self.clear(place)).collect();
        let shown = wrong.iter().flat_map(|&place| sight.at(place));
        for token in shown.clone().filter(|token| token.piece.what != 0) {
            match were_seen.iter().position(|&what| what == token.piece.what) {
                Some(index) => _ = were_seen.swap_remove(index),
                None => self.bring_to_light(token.piece.what),
            }
        }
        shown.for_each(|&token| self.put(token));
        // A piece that was wholly hidden has not been seen to go, so it is somewhere that looks empty.
        for (piece, _) in std::mem::take(&mut self.spare).into_iter().filter(|spare| spare.1) {
            let board = self.m.setting.layout.default_layer();
            let sites = (0..board.count() as i32).map(|site| board.place(site));
            let is_free = |&place: &Place| self.m.state.top(place) == Slot::EMPTY && sight.at(place).is_empty();
            if let Some(place) = sites.filter(is_free).choose(self.random) {
                self.lay(place, piece, |aspect| aspect == Aspect::Presence);
            }
        }
    }

    fn is_unknown(&self, place: Place, level: i32) -> bool {
        [Aspect::Presence, Aspect::What].into_iter().any(|aspect| self.m.is_hidden(place, level, self.viewer, aspect))
    }

    /// Empties a place, and gives the kinds that could be seen there.
    fn clear(&mut self, place: Place) -> Vec<u16> {
        let mut seen = Vec::new();
        for (level, piece) in (0..).zip(self.m.state.stack(place).collect::<Vec<_>>()) {
            match self.is_unknown(place, level) {
                true => self.spare.push((piece, self.m.is_hidden(place, level, self.viewer, Aspect::Presence))),
                false => seen.push(piece.what),
            }
        }
        while !self.m.state.under(place).is_empty() {
            self.m.state.extract(place, self.m.state.height(place) - 1);
        }
        self.m.state.set_top(place, Slot::EMPTY);
        seen
    }

    /// Takes a kind of piece out of hiding, and puts a spare one where it was.
    fn bring_to_light(&mut self, what: u16) {
        if let Some(index) = self.spare.iter().position(|spare| spare.0.what == what) {
            self.spare.swap_remove(index);
            return;
        }
        let (state, places) = (&self.m.state, 0..self.m.setting.layout.places() as Place);
        let pieces =
            places.flat_map(|place| (0..).zip(state.stack(place)).map(move |(level, piece)| (place, level, piece)));
        let hidden: Vec<_> =
            pieces.filter(|&(place, level, piece)| piece.what == what && self.is_unknown(place, level)).collect();
        let Some(&(place, level, old)) = hidden.choose(self.random) else { return };
        let is_seen = |aspect| !self.m.is_hidden(place, level, self.viewer, aspect);
        let is_there = is_seen(Aspect::Presence);
        let owner = (is_there && is_seen(Aspect::Who)).then_some(old.who);
        let kept = |aspect, old: i32, new: i32| if is_there && is_seen(aspect) { old } else { new };
        let index = self.spare.iter().position(|spare| owner.is_none_or(|owner| owner == spare.0.who));
        let new = match index.map(|index| self.spare[index].0) {
            Some(new) => {
                let (state, value) =
                    (kept(Aspect::State, old.state, new.state), kept(Aspect::Value, old.value, new.value));
                Slot { what: new.what, who: new.who, state, value, ..old }
            }
            None if is_there => return,
            None => Slot::EMPTY,
        };
        index.map(|index| self.spare.swap_remove(index));
        if self.m.setting.has(Features::STACKING) {
            self.m.state.extract(place, level);
            if new != Slot::EMPTY {
                self.m.state.insert(place, level, new);
            }
        } else {
            self.m.state.set_top(place, new);
        }
    }

    /// Puts down a piece that looks like this, with a guess for whatever is unseen.
    fn put(&mut self, token: Token) {
        let seen = token.piece;
        let fits = |who: u8| token.hides(Aspect::Who) || who == seen.who;
        let spare = (0..self.spare.len()).filter(|&index| token.hides(Aspect::What) && fits(self.spare[index].0.who));
        let guess = spare.choose(self.random).map(|index| self.spare.swap_remove(index).0).unwrap_or_else(|| {
            let kinds = self.m.setting.each_piece().filter(|&(what, kind)| match token.hides(Aspect::What) {
                true => fits(kind.owner as u8) && kind.faces.is_empty(),
                false => what == i32::from(seen.what),
            });
            let (what, who) = kinds.choose(self.random).map_or((0, 0), |(what, kind)| (what as u16, kind.owner as u8));
            Slot { what, who, count: 1, ..Slot::EMPTY }
        });
        let pick = |aspect| if token.hides(aspect) { guess } else { seen };
        let piece = Slot {
            what: pick(Aspect::What).what,
            who: pick(Aspect::Who).who,
            rotation: pick(Aspect::Rotation).rotation,
            count: pick(Aspect::Count).count,
            state: pick(Aspect::State).state,
            value: pick(Aspect::Value).value,
        };
        self.lay(token.place, piece, |aspect| token.hides(aspect));
    }

    /// Puts a piece on top of a place.
    fn lay(&mut self, place: Place, piece: Slot, hides: impl Fn(Aspect) -> bool) {
        let level = self.m.state.height(place);
        match self.m.setting.has(Features::STACKING) && piece.count > 0 {
            true => self.m.state.insert(place, level, piece),
            false => self.m.state.set_top(place, piece),
        }
        Aspect::ALL.into_iter().for_each(|aspect| self.m.set_hidden(place, level, self.viewer, aspect, hides(aspect)));
    }
}
