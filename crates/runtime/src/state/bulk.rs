//! Writes to many sites at once.

use super::{Place, Plane, Register, Slot, State, Undo};

/// Gives the places as bits of a word. Without a branch, since which of them are empty cannot be predicted.
#[inline(always)]
fn add_one_to_each(tops: &mut [Slot], places: &[Place], piece: Slot) -> u64 {
    let mut reached = 0;
    for &place in places {
        let top = &mut tops[usize::from(place)];
        top.who ^= (top.who ^ piece.who) & ((top.count.wrapping_sub(1) >> 31) as u8);
        (top.what, top.count) = (piece.what, top.count.saturating_add(1));
        reached |= 1 << (place % 64);
    }
    reached
}

/// The plane of the first kind of piece.
const ONLY_KIND: usize = Plane::NONE.0 as usize + 1;

/// Where seeds go, from hole number `first` on.
#[derive(Clone, Copy)]
pub struct Round<'a> {
    pub holes: &'a [Place],
    pub first: usize,
    pub among: u64,
    pub barred: u64,
}

impl State {
    /// Puts each piece on a place that is unoccupied, where it takes over any marks, or on top of a stack.
    #[inline]
    pub fn add_all(&mut self, additions: impl Iterator<Item = (Place, Slot)>) {
        let is_bare = self.is_bare() && self.checkpoints == 0;
        for (place, piece) in additions {
            let top = self.top(place);
            if is_bare && top == Slot::EMPTY {
                self.tops[usize::from(place)] = piece;
                self.flip_planes(place, piece);
            } else if is_bare && top.what != 0 && top.count > 0 {
                self.bury(place, top.count as usize - 1, Slot { count: 1, ..top });
                self.tops[usize::from(place)] = Slot { count: top.count + 1, ..piece };
                self.flip_planes(place, top);
                self.flip_planes(place, piece);
            } else if self.dimensions.stacking {
                self.insert(place, top.count, piece);
            } else {
                self.set_top(place, Slot { what: piece.what, who: piece.who, count: 1, ..top });
            }
        }
    }

    /// Adds one piece to the pile on each of some places, if that is only counting, and tells whether it was. They all
    /// lie `among` these bits of the first word.
    #[inline(always)]
    pub fn pile_up(&mut self, places: &[Place], among: u64, piece: Slot) -> bool {
        let (alike, occupied) = (self.plane_word(Plane::piece(piece.what.into()), 0), self.planes[0]);
        let any_kind =
            (1..self.dimensions.pieces as i32).fold(0, |all, what| all | self.plane_word(Plane::piece(what), 0));
        let beyond = u64::MAX.unbounded_shl(self.dimensions.places as u32);
        if self.dimensions.hashing || ((alike ^ occupied) | (alike ^ any_kind) | beyond) & among != 0 {
            return false;
        }
        if self.checkpoints > 0 {
            self.log.extend(places.iter().map(|&place| Undo::Top(place, self.tops[usize::from(place)])));
        }
        let reached = add_one_to_each(&mut self.tops, places, piece);
        self.flip_word(0, reached & !occupied, piece);
        true
    }

    /// Moves a whole pile, one piece to each of the first of some other places, and gives its size. It refuses unless the
    /// game has one kind of piece and one word of places, so that where each plane lies is known.
    #[inline(always)]
    pub fn deal_pile(&mut self, from: Place, holes: &[Place], seed: Slot) -> Option<usize> {
        if self.checkpoints > 0 || !self.is_bare() || self.words != 1 || self.dimensions.pieces != 2 {
            return None;
        }
        let (tops, planes) = (&mut *self.tops, self.planes.first_chunk_mut::<{ ONLY_KIND + 1 }>()?);
        let (occupied, left) = (planes[0], 1 << (from % 64));
        let source = tops.get_mut(usize::from(from))?;
        let holes =
            holes.get(..source.count as usize).filter(|holes| !holes.is_empty() && planes[ONLY_KIND] == occupied)?;
        planes[Plane::owner(std::mem::take(source).who.into()).0 as usize] ^= left;
        let filled = add_one_to_each(tops, holes, seed) & !occupied;
        planes[Plane::owner(seed.who.into()).0 as usize] ^= filled;
        planes[0] = occupied ^ (filled | left);
        planes[ONLY_KIND] = planes[0];
        Some(holes.len())
    }

    /// Moves `seeds` pieces of a pile, one to each of some holes in turn, if that is only counting. Gives the index of
    /// the last hole. The holes, which go twice round, all lie `among` these bits of the first word, and not all of
    /// them are `barred`.
    #[inline(always)]
    pub fn deal_round(&mut self, from: Place, seeds: usize, seed: Slot, round: Round) -> Option<usize> {
        if round.barred == 0
            && seeds < round.holes.len() / 2
            && seeds == self.top(from).count as usize
            && self.deal_pile(from, &round.holes[round.first..], seed).is_some()
        {
            return Some(round.first + seeds - 1);
        }
        self.deal_any_round(from, seeds, seed, round)
    }

    #[inline(never)]
    fn deal_any_round(&mut self, from: Place, seeds: usize, seed: Slot, round: Round) -> Option<usize> {
        let (source, occupied) = (self.top(from), self.planes[0]);
        let mut unlike = occupied ^ self.plane_word(Plane::piece(seed.what.into()), 0);
        if self.dimensions.pieces > 2 {
            let others = (1..self.dimensions.pieces as i32).filter(|&what| what != i32::from(seed.what));
            unlike |= others.fold(0, |all, what| all | self.plane_word(Plane::piece(what), 0));
        }
        // A pile whose last seed comes back to it is made anew, and so passes to the seeds' owner.
        let may_come_back = seeds >= round.holes.len() / 2 || round.barred != 0;
        if unlike & round.among != 0 || (may_come_back && source.who != seed.who) || seeds > source.count as usize {
            return None;
        }
        let (reached, last) = match round.holes.get(round.first..round.first + seeds) {
            Some(holes) if !may_come_back && self.checkpoints == 0 => {
                (add_one_to_each(&mut self.tops, holes, seed), round.first + seeds - 1)
            }
            _ => self.deal_one_by_one(seeds, seed, round),
        };
        self.flip_word(0, reached & !occupied, seed);
        match self.top(from).count - seeds as i32 {
            0 => self.vacate(from),
            left => self.adjust(from, |source| source.count = left),
        }
        Some(last)
    }

    #[inline(never)]
    fn deal_one_by_one(&mut self, seeds: usize, seed: Slot, round: Round) -> (u64, usize) {
        let (mut reached, mut next, mut left) = (0, round.first, seeds);
        loop {
            let hole = round.holes[next];
            if round.barred >> (hole % 64) & 1 == 0 {
                self.note(Undo::Top(hole, self.top(hole)));
                reached |= add_one_to_each(&mut self.tops, &[hole], seed);
                left -= 1;
                if left == 0 {
                    return (reached, next);
                }
            }
            next = if next + 1 == round.holes.len() { 0 } else { next + 1 };
        }
    }

    /// Has `roll` give the face and the number of each of a row of dice from its kind, and keeps the numbers from
    /// `values` on. Tells whether it could be done so simply.
    #[inline(always)]
    pub fn turn_dice(
        &mut self,
        places: std::ops::Range<usize>,
        values: Register,
        mut roll: impl FnMut(u16) -> (i32, i32),
    ) -> bool {
        if !self.is_bare() || self.checkpoints > 0 {
            return false;
        }
        for (die, value) in self.tops[places].iter_mut().zip(&mut self.registers[values.0 as usize..]) {
            (die.state, *value) = roll(die.what);
        }
        true
    }
}
