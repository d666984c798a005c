//! The pieces that lie under the top of a site.

use super::{Place, Plane, Slot, State, Undo};

impl State {
    /// What lies under the top of a place, bottom first.
    #[inline]
    pub fn under(&self, place: Place) -> &[Slot] {
        self.under
            .get(usize::from(place))
            .map_or(&[], Vec::as_slice)
    }

    /// Puts a piece into a stack at `level`, lifting those above. A level beyond the top does nothing.
    pub fn insert(&mut self, place: Place, level: i32, piece: Slot) {
        let top = self.top(place);
        if usize::from(place) >= self.dimensions.places || !(0..=top.count).contains(&level) {
            return;
        }
        if top.count == 0 && top.what == 0 && piece.what != 0 {
            return self.occupy(place, Slot { count: 1, ..piece });
        }
        let (buried, new_top) = if level == top.count {
            (top, piece)
        } else {
            (piece, top)
        };
        if top.count > 0 {
            let level = level.min(top.count - 1) as usize;
            self.rehashing_under(place, level, |state| {
                state.bury(place, level, Slot { count: 1, ..buried })
            });
            self.note(Undo::Buried(place, level as u32));
        }
        self.replace_top(
            place,
            top,
            Slot {
                count: top.count + 1,
                ..new_top
            },
        );
    }

    /// Takes the piece at `level` out of a stack, and returns it; an empty slot if there is no such level.
    pub fn extract(&mut self, place: Place, level: i32) -> Slot {
        let top = self.top(place);
        if !(0..top.count).contains(&level) {
            return Slot::EMPTY;
        }
        if top.count == 1 {
            if top.what == 0 {
                self.set_top(place, Slot::EMPTY)
            } else {
                self.vacate(place)
            }
            return top;
        }
        let index = level.min(top.count - 2) as usize;
        let unearthed = self.rehashing_under(place, index, |state| state.unearth(place, index));
        self.note(Undo::Unearthed(place, index as u32, unearthed));
        let (taken, new_top) = if level == top.count - 1 {
            (top, unearthed)
        } else {
            (unearthed, top)
        };
        self.replace_top(
            place,
            top,
            Slot {
                count: top.count - 1,
                ..new_top
            },
        );
        Slot { count: 1, ..taken }
    }

    /// Takes the top piece off a place that has one, and puts `piece` on top of another. Tells whether it could be
    /// done with no more than that, as it can in play that is never taken back.
    #[inline(always)]
    pub fn restack(&mut self, from: Place, to: Place, piece: Slot) -> bool {
        let (source, target) = (self.top(from), self.top(to));
        let is_odd =
            usize::from(to) >= self.dimensions.places || (target.what == 0) != (target.count == 0);
        if !self.is_bare() || self.checkpoints > 0 || is_odd {
            return false;
        }
        let uncovered = match source.count {
            1 => Slot::EMPTY,
            height => Slot {
                count: height - 1,
                ..self.unearth(from, height as usize - 2)
            },
        };
        if target.count > 0 {
            self.bury(to, target.count as usize - 1, Slot { count: 1, ..target });
        }
        self.swap_top(from, uncovered);
        self.swap_top(
            to,
            Slot {
                count: target.count + 1,
                ..piece
            },
        );
        true
    }

    /// Like [`Self::set_top`], and quicker where the place stays occupied by a like piece.
    #[inline(always)]
    fn replace_top(&mut self, place: Place, old: Slot, new: Slot) {
        if (old.what, old.who) == (new.what, new.who) && old.count != 0 {
            self.adjust(place, |top| *top = new);
        } else {
            self.set_top(place, new);
        }
    }

    #[inline(always)]
    pub(super) fn bury(&mut self, place: Place, level: usize, piece: Slot) {
        let under = &mut self.under[usize::from(place)];
        if level == under.len() {
            under.push(piece)
        } else {
            under.insert(level, piece)
        }
        for plane in [
            Plane::OCCUPIED,
            Plane::owner(piece.who.into()),
            Plane::piece(piece.what.into()),
        ] {
            *self.buried_word(plane, place) |= 1 << (place % 64);
        }
    }

    #[inline(always)]
    pub(super) fn unearth(&mut self, place: Place, level: usize) -> Slot {
        let under = &mut self.under[usize::from(place)];
        let piece = if level + 1 == under.len() {
            under.swap_remove(level)
        } else {
            under.remove(level)
        };
        if under
            .last()
            .is_some_and(|next| (next.what, next.who) == (piece.what, piece.who))
        {
            return piece;
        }
        let has_owner = under.iter().any(|other| other.who == piece.who);
        let has_any = !under.is_empty();
        if !under.iter().any(|other| other.what == piece.what) {
            *self.buried_word(Plane::piece(piece.what.into()), place) &= !(1 << (place % 64));
        }
        if !has_owner {
            *self.buried_word(Plane::owner(piece.who.into()), place) &= !(1 << (place % 64));
        }
        if !has_any {
            *self.buried_word(Plane::OCCUPIED, place) &= !(1 << (place % 64));
        }
        piece
    }

    #[inline(always)]
    fn buried_word(&mut self, plane: Plane, place: Place) -> &mut u64 {
        &mut self.planes
            [plane.buried(self.dimensions).0 as usize * self.words + usize::from(place) / 64]
    }

    /// Changes what lies under a top from `level` upwards, keeping the hash in step.
    #[inline(always)]
    fn rehashing_under<T>(
        &mut self,
        place: Place,
        level: usize,
        change: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.toggle_hash_under(place, level);
        let result = change(self);
        self.toggle_hash_under(place, level);
        result
    }

    #[inline(always)]
    fn toggle_hash_under(&mut self, place: Place, level: usize) {
        if self.dimensions.hashing {
            let pieces = self.under[usize::from(place)]
                .iter()
                .enumerate()
                .skip(level);
            self.turn.hash ^=
                pieces.fold(0, |hash, (level, slot)| hash ^ slot.hash(place, level + 1));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use gdc_ir::schema::{Dimensions, Register};

    fn piece(what: u16) -> Slot {
        Slot {
            what,
            who: what as u8,
            count: 1,
            ..Slot::EMPTY
        }
    }

    fn stacking_state() -> State {
        let dimensions = Dimensions {
            players: 2,
            places: 4,
            pieces: 4,
            stacking: true,
            hashing: true,
            ..Default::default()
        };
        State::new(dimensions, &Register::standard(2))
    }

    fn kinds(state: &State, place: Place) -> Vec<u16> {
        state.stack(place).map(|slot| slot.what).collect()
    }

    #[test]
    fn a_stack_keeps_its_order_and_its_top_in_the_planes() {
        let mut state = stacking_state();
        state.insert(2, 0, piece(1));
        state.insert(2, 1, piece(2));
        state.insert(2, 0, piece(3));
        assert_eq!(kinds(&state, 2), [3, 1, 2]);
        assert_eq!(state.plane(Plane::piece(2)), [0b100]);
        assert_eq!(state.extract(2, 2).what, 2);
        assert_eq!(state.plane(Plane::piece(2)), [0]);
        assert_eq!(state.plane(Plane::owner(1)), [0b100]);
    }

    #[test]
    fn a_kind_stays_buried_until_its_last_piece_is_out() {
        let mut state = stacking_state();
        [1, 2, 1, 3]
            .into_iter()
            .zip(0..)
            .for_each(|(what, level)| state.insert(1, level, piece(what)));
        let buried = |state: &State| {
            [1, 2, 3].map(|what| state.plane(Plane::piece(what).buried(state.dimensions))[0])
        };
        assert_eq!(buried(&state), [0b10, 0b10, 0]);

        let checkpoint = state.checkpoint();
        state.extract(1, 0);
        assert_eq!(buried(&state), [0b10, 0b10, 0]);
        state.extract(1, 2);
        assert_eq!(buried(&state), [0, 0b10, 0]);
        state.rollback(&checkpoint);
        assert_eq!(buried(&state), [0b10, 0b10, 0]);
    }

    #[test]
    fn equal_stacks_hash_alike_however_they_were_built_and_rollback_restores_them() {
        let (mut upward, mut downward) = (stacking_state(), stacking_state());
        for what in 1..=3 {
            upward.insert(0, i32::from(what) - 1, piece(what));
            downward.insert(0, 0, piece(4 - what));
        }
        assert_eq!(upward.turn.hash, downward.turn.hash);

        let checkpoint = upward.checkpoint();
        upward.extract(0, 1);
        upward.extract(0, 1);
        assert_ne!(upward.turn.hash, downward.turn.hash);
        upward.rollback(&checkpoint);
        assert_eq!(
            (kinds(&upward, 0), upward.turn.hash),
            (vec![1, 2, 3], downward.turn.hash)
        );
    }
}
