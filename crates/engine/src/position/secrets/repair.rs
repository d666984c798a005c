//! Making a world show what a player sees, when no replay of the game does.
//!
//! A hidden piece that comes to light changes places with one that the world had wrongly put there, so that the world
//! keeps the right pieces and only has them in another order.

use gdc_ir::Aspect;
use gdc_ir::schema::{Features, Place, Players, Register, Setting};
use gdc_runtime::Action;
use gdc_runtime::primitives::perform;
use gdc_runtime::state::{Slot, State};
use rand::Rng;
use rand::seq::{IndexedRandom, IteratorRandom, SliceRandom};

use super::sight::{Aspects, DETAILS, OPEN_TALLIES, Sight, Token, tokens};
use crate::{Position, StateView};

pub(super) fn repair(world: &mut Position, player: usize, sight: &Sight, random: &mut impl Rng) {
    world.chosen.clear();
    world.unlist();
    let m = &mut world.machine;
    Repair {
        schema: m.schema,
        state: &mut m.state,
        viewer: player as i32,
        spare: Vec::new(),
        random,
    }
    .pieces(sight);

    let (turn, progress) = (&mut m.state.turn, sight.progress);
    [turn.prev, turn.mover, turn.next] = progress.order;
    [turn.plies, turn.number, turn.moves_this_turn] = progress.counts;
    [turn.active, turn.winners, turn.losers] = progress.standings.map(Players);
    turn.over = progress.over;
    let tallies = (1..).flat_map(|player| OPEN_TALLIES.map(|tally| (tally, player)));
    tallies
        .zip(&sight.tallies)
        .for_each(|((tally, player), &value)| m.state.set_tally(tally, player, value));
    sight
        .registers
        .iter()
        .for_each(|&(register, value)| m.state.set_register(Register(register), value));
    while world.chosen.len() < progress.chosen && world.play_random().is_ok() {}
}

/// A piece that has been taken off, with what was hidden of it.
#[derive(Clone, Copy)]
struct Loose {
    piece: Slot,
    hidden: Aspects,
}

impl Loose {
    fn was_unknown(self) -> bool {
        self.hidden.has(Aspect::Presence) || self.hidden.has(Aspect::What)
    }
}

struct Repair<'a, R> {
    schema: &'a Setting,
    state: &'a mut State,
    viewer: i32,
    spare: Vec<Loose>,
    random: &'a mut R,
}

impl<R: Rng> Repair<'_, R> {
    fn view(&self) -> StateView<'_> {
        StateView {
            schema: self.schema,
            state: self.state,
        }
    }

    fn pieces(&mut self, sight: &Sight) {
        let places = 0..self.schema.layout.places() as Place;
        let is_wrong = |&place: &Place| {
            !tokens(self.view(), place, self.viewer).eq(sight.at(place).iter().copied())
        };
        let wrong: Vec<Place> = places.clone().filter(is_wrong).collect();
        wrong.iter().for_each(|&place| self.clear(place));
        self.spare.shuffle(self.random);
        let shown: Vec<Token> = wrong
            .iter()
            .flat_map(|&place| sight.at(place))
            .copied()
            .collect();
        // The pieces that are seen take their own kind first, and only what is left over goes into hiding.
        let mut sources: Vec<Option<Loose>> = shown
            .iter()
            .map(|token| {
                self.take(false, |piece| {
                    piece.what != 0 && piece.what == token.piece.what
                })
            })
            .collect();
        for (token, _) in shown
            .iter()
            .zip(&sources)
            .filter(|(token, source)| source.is_none() && token.piece.what != 0)
        {
            self.bring_to_light(token.piece.what);
        }
        for (token, source) in shown
            .iter()
            .zip(&mut sources)
            .filter(|(token, _)| token.hides(Aspect::What))
        {
            *source = self.take(true, |piece| {
                token.hides(Aspect::Who) || piece.who == token.piece.who
            });
        }
        shown
            .into_iter()
            .zip(sources)
            .for_each(|(token, source)| self.put(token, source));
        // A piece that was wholly hidden has not been seen to go, so it is somewhere that looks empty.
        for Loose { piece, hidden } in std::mem::take(&mut self.spare)
            .into_iter()
            .filter(|spare| spare.hidden.has(Aspect::Presence))
        {
            let board = self.schema.layout.default_layer();
            let sites = (0..board.count() as i32).map(|site| board.place(site));
            let is_free =
                |&place: &Place| self.state.top(place) == Slot::EMPTY && sight.at(place).is_empty();
            if let Some(place) = sites.filter(is_free).choose(self.random) {
                self.lay(place, piece, hidden);
            }
        }
    }

    fn is_unknown(&self, place: Place, level: i32) -> bool {
        [Aspect::Presence, Aspect::What]
            .into_iter()
            .any(|aspect| self.view().is_hidden(place, level, self.viewer, aspect))
    }

    /// A spare piece that fits; if there is a choice, one that was unknown or one that was not.
    fn take(&mut self, unknown: bool, fits: impl Fn(Slot) -> bool) -> Option<Loose> {
        let fitting = (0..self.spare.len()).filter(|&index| fits(self.spare[index].piece));
        let index = fitting.min_by_key(|&index| self.spare[index].was_unknown() != unknown)?;
        Some(self.spare.swap_remove(index))
    }

    /// Makes all that is on a place spare.
    fn clear(&mut self, place: Place) {
        for (level, piece) in (0..).zip(self.state.stack(place)) {
            let hidden = Aspects::such_that(|aspect| {
                self.view().is_hidden(place, level, self.viewer, aspect)
            });
            self.spare.push(Loose { piece, hidden });
        }
        while !self.state.under(place).is_empty() {
            self.state.extract(place, self.state.height(place) - 1);
        }
        self.state.set_top(place, Slot::EMPTY);
    }

    /// Takes a kind of piece out of hiding, and puts a spare one where it was.
    fn bring_to_light(&mut self, what: u16) {
        let (state, places) = (&self.state, 0..self.schema.layout.places() as Place);
        let pieces = places.flat_map(|place| {
            (0..)
                .zip(state.stack(place))
                .map(move |(level, piece)| (place, level, piece))
        });
        let hidden: Vec<_> = pieces
            .filter(|&(place, level, piece)| piece.what == what && self.is_unknown(place, level))
            .collect();
        let Some(&(place, level, old)) = hidden.choose(self.random) else {
            return;
        };
        let seen =
            Aspects::such_that(|aspect| !self.view().is_hidden(place, level, self.viewer, aspect));
        let is_there = seen.has(Aspect::Presence);
        let owner = (is_there && seen.has(Aspect::Who)).then_some(old.who);
        let kept = |aspect, old: i32, new: i32| {
            if is_there && seen.has(aspect) {
                old
            } else {
                new
            }
        };
        let new = match self.take(true, |piece| owner.is_none_or(|owner| owner == piece.who)) {
            Some(Loose { piece: new, .. }) => {
                let (state, value) = (
                    kept(Aspect::State, old.state, new.state),
                    kept(Aspect::Value, old.value, new.value),
                );
                Slot {
                    what: new.what,
                    who: new.who,
                    state,
                    value,
                    ..old
                }
            }
            None if is_there => return,
            None => Slot::EMPTY,
        };
        if self.schema.has(Features::STACKING) {
            self.state.extract(place, level);
            if new != Slot::EMPTY {
                self.state.insert(place, level, new);
            }
        } else {
            self.state.set_top(place, new);
        }
    }

    /// Puts down a piece that looks like this, and takes whatever is unseen from its source, or guesses it.
    fn put(&mut self, token: Token, source: Option<Loose>) {
        let seen = token.piece;
        let fits = |who: u8| token.hides(Aspect::Who) || who == seen.who;
        let guess = source.map(|source| source.piece).unwrap_or_else(|| {
            let kinds =
                self.schema
                    .each_piece()
                    .filter(|&(what, kind)| match token.hides(Aspect::What) {
                        true => fits(kind.owner as u8) && kind.faces.is_empty(),
                        false => what == i32::from(seen.what),
                    });
            let (what, who) = kinds
                .choose(self.random)
                .map_or((0, 0), |(what, kind)| (what as u16, kind.owner as u8));
            Slot {
                what,
                who,
                count: 1,
                ..Slot::EMPTY
            }
        });
        let blank = DETAILS
            .into_iter()
            .zip([seen.state, seen.value, seen.rotation.into()])
            .filter(|detail| detail.1 == 0);
        let carried = |aspect| {
            source.is_some_and(|source| source.hidden.has(aspect))
                && blank.clone().any(|detail| detail.0 == aspect)
        };
        let hidden = Aspects::such_that(|aspect| token.hides(aspect) || carried(aspect));
        let pick = |aspect| if hidden.has(aspect) { guess } else { seen };
        let piece = Slot {
            what: pick(Aspect::What).what,
            who: pick(Aspect::Who).who,
            rotation: pick(Aspect::Rotation).rotation,
            count: pick(Aspect::Count).count,
            state: pick(Aspect::State).state,
            value: pick(Aspect::Value).value,
        };
        self.lay(token.place, piece, hidden);
    }

    /// Puts a piece on top of a place.
    fn lay(&mut self, place: Place, piece: Slot, hidden: Aspects) {
        let level = self.state.height(place);
        match self.schema.has(Features::STACKING) && piece.count > 0 {
            true => self.state.insert(place, level, piece),
            false => self.state.set_top(place, piece),
        }
        for aspect in Aspect::ALL {
            let (level, from_player, hidden) =
                (level as i16, self.viewer as u8, hidden.has(aspect));
            perform(
                self.schema,
                self.state,
                Action::Hide {
                    at: place,
                    level,
                    from_player,
                    aspect,
                    hidden,
                },
            );
        }
    }
}
