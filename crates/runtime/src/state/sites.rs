//! The contents of sites: single pieces, piles of one kind, and stacks.

use super::{Dimensions, Layer, Place, SiteSet, State, Undo, mix};

/// A piece on a site.
#[derive(Clone, Copy, Debug, Default, Eq)]
#[repr(C)]
pub struct Slot {
    /// The kind of piece; 0 for none.
    pub what: u16,
    pub who: u8,
    pub rotation: u8,
    /// For the top of a site, how many pieces are there: the size of the pile, or the height of the stack. A site is
    /// occupied when this is not 0, as the sites under a large piece are although they have no `what`.
    pub count: i32,
    pub state: i32,
    pub value: i32,
}

impl PartialEq for Slot {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.words() == other.words()
    }
}

impl Slot {
    pub const EMPTY: Self = Self {
        what: 0,
        who: 0,
        rotation: 0,
        count: 0,
        state: 0,
        value: 0,
    };

    /// All of it, in the order of memory, so that this is two loads.
    #[inline(always)]
    fn words(self) -> [u64; 2] {
        let piece =
            u64::from(self.what) | u64::from(self.who) << 16 | u64::from(self.rotation) << 24;
        [
            piece | u64::from(self.count as u32) << 32,
            u64::from(self.state as u32) | u64::from(self.value as u32) << 32,
        ]
    }

    #[inline]
    pub(super) fn hash(self, place: Place, level: usize) -> u64 {
        if self == Self::EMPTY {
            return 0;
        }
        let [piece, marks] = self.words();
        mix(
            piece,
            marks.rotate_left(32) ^ u64::from(place) << 48 ^ (level as u64) << 20,
        )
    }
}

/// A set of places that the state keeps up to date, as bits. Each is about the top of a site, unless
/// it is [`Plane::buried`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Plane(pub(super) u32);

/// Nobody, sixteen players and everybody.
const OWNERS: u32 = 18;

impl Plane {
    /// The states up to this have planes, in a game that asks.
    pub const STATES: i32 = 16;

    pub const OCCUPIED: Self = Self(0);

    /// No site, since an empty one has no piece.
    pub const NONE: Self = Self(1 + OWNERS);

    /// Sites whose piece has this owner, who must be nobody (0), a player or everybody.
    #[inline]
    pub fn owner(who: i32) -> Self {
        Self(1 + who as u32)
    }

    /// Sites that hold this kind of piece.
    #[inline]
    pub fn piece(what: i32) -> Self {
        Self(1 + OWNERS + what as u32)
    }

    /// The same plane, of an owner, a kind or any piece, for the pieces that lie under a top. Only stacking games have these.
    #[inline]
    pub fn buried(self, dimensions: Dimensions) -> Self {
        Self(self.0 + Self::of_tops(dimensions) as u32)
    }

    #[inline]
    fn of_tops(dimensions: Dimensions) -> usize {
        1 + OWNERS as usize
            + dimensions.pieces
            + if dimensions.state_planes {
                Self::STATES as usize + 1
            } else {
                0
            }
    }

    pub(super) fn count(dimensions: Dimensions) -> usize {
        Self::of_tops(dimensions)
            + if dimensions.stacking {
                1 + OWNERS as usize + dimensions.pieces
            } else {
                0
            }
    }

    /// The sites in a state from 1 to [`Self::STATES`], or for 0 those in any state but 0, if the game keeps them.
    #[inline]
    pub fn state(state: i32, dimensions: Dimensions) -> Option<Self> {
        (dimensions.state_planes && (0..=Self::STATES).contains(&state))
            .then(|| Self::piece(dimensions.pieces as i32 + state))
    }

    /// Where its words begin, for [`State::words_at`].
    pub fn offset(self, dimensions: Dimensions) -> u32 {
        self.0 * dimensions.places.div_ceil(64) as u32
    }
}

impl State {
    /// The top piece of a place, with the count of all that are there.
    #[inline]
    pub fn top(&self, place: Place) -> Slot {
        self.tops[usize::from(place)]
    }

    /// The top piece of a site of the type played on or in a hand; an empty slot for any other number.
    #[inline]
    pub fn site(&self, site: i32) -> &Slot {
        let Dimensions {
            numbered, places, ..
        } = self.dimensions;
        &self.tops[if (site as usize) < numbered {
            site as usize
        } else {
            places
        }]
    }

    /// So many words of the plane at an offset, with junk in any beyond its last.
    #[inline(always)]
    pub fn words_at<const N: usize>(&self, offset: u32) -> [u64; N] {
        let rest = self.planes.get(offset as usize..).unwrap_or(&[]);
        rest.first_chunk()
            .copied()
            .unwrap_or_else(|| std::array::from_fn(|word| rest.get(word).copied().unwrap_or(0)))
    }

    /// How many levels a place has. A pile is one level.
    #[inline]
    pub fn height(&self, place: Place) -> i32 {
        let count = self.top(place).count;
        if self.dimensions.stacking {
            count
        } else {
            (count != 0).into()
        }
    }

    /// The piece at a level of a stack, or an empty slot. In a game without stacks the level is ignored.
    #[inline]
    pub fn at_level(&self, place: Place, level: i32) -> Slot {
        let top = self.top(place);
        if !self.dimensions.stacking || level == top.count - 1 {
            return top;
        }
        self.under[usize::from(place)]
            .get(level as usize)
            .copied()
            .unwrap_or(Slot::EMPTY)
    }

    /// The pieces of a place from the bottom up. A pile is one item.
    #[inline]
    pub fn stack(&self, place: Place) -> impl DoubleEndedIterator<Item = Slot> + Clone {
        let top = self.top(place);
        self.under(place)
            .iter()
            .copied()
            .chain((top.count != 0).then_some(top))
    }

    /// The words of a plane, over all places. In the layer played on, hands included, bit `n` is site `n`.
    #[inline]
    pub fn plane(&self, plane: Plane) -> &[u64] {
        let start = plane.0 as usize * self.words;
        self.planes.get(start..start + self.words).unwrap_or(&[])
    }

    /// The board sites of a layer that are in a plane.
    #[inline]
    pub fn board_sites(&self, plane: Plane, layer: Layer) -> SiteSet {
        let words = self
            .plane(plane)
            .get(layer.words())
            .unwrap_or(&[])
            .iter()
            .enumerate();
        SiteSet::from_words(words.map(|(index, word)| {
            word & u64::MAX >> (64 * (index + 1)).saturating_sub(layer.count())
        }))
    }

    /// Replaces the top of a place. In a stacking game, `slot.count` must stay the height.
    #[inline]
    pub fn set_top(&mut self, place: Place, slot: Slot) {
        if usize::from(place) >= self.dimensions.places {
            return;
        }
        let old = self.swap_top(place, slot);
        if self.dimensions.hashing {
            self.turn.hash ^= old.hash(place, 0) ^ slot.hash(place, 0);
        }
        self.note(Undo::Top(place, old));
    }

    #[inline(always)]
    pub(super) fn swap_top(&mut self, place: Place, new: Slot) -> Slot {
        let old = std::mem::replace(&mut self.tops[usize::from(place)], new);
        let (word, bit) = (usize::from(place) / 64, 1 << (place % 64));
        if (old.count == 0) != (new.count == 0) {
            self.planes[word] ^= bit;
        }
        if (old.what, old.who) != (new.what, new.who) {
            for slot in [old, new] {
                if (slot.what, slot.who) != (0, 0) {
                    self.planes[Plane::owner(slot.who.into()).0 as usize * self.words + word] ^=
                        bit;
                }
                if slot.what != 0 {
                    self.planes[Plane::piece(slot.what.into()).0 as usize * self.words + word] ^=
                        bit;
                }
            }
        }
        if self.dimensions.state_planes && old.state != new.state {
            let first = Plane::piece(self.dimensions.pieces as i32).0 as usize * self.words + word;
            for state in [old.state, new.state] {
                if state != 0 {
                    self.planes[first] ^= bit;
                }
                if (1..=Plane::STATES).contains(&state) {
                    self.planes[first + state as usize * self.words] ^= bit;
                }
            }
        }
        old
    }

    /// Whether writes need no more than the slots and the planes of pieces.
    #[inline]
    pub(super) fn is_bare(&self) -> bool {
        !(self.dimensions.hashing | self.dimensions.state_planes)
    }

    #[inline(always)]
    pub(super) fn flip_word(&mut self, word: usize, bits: u64, piece: Slot) {
        let (planes, words) = (&mut self.planes[..], self.words);
        for plane in [
            Plane::OCCUPIED,
            Plane::owner(piece.who.into()),
            Plane::piece(piece.what.into()),
        ] {
            planes[plane.0 as usize * words + word] ^= bits;
        }
    }

    #[inline(always)]
    pub(super) fn flip_planes(&mut self, place: Place, piece: Slot) {
        self.flip_word(usize::from(place) / 64, 1 << (place % 64), piece);
    }

    /// Moves a lone piece to a place that is [`Slot::EMPTY`], and tells whether it was that simple.
    #[inline(always)]
    pub fn relocate(&mut self, from: Place, to: Place) -> bool {
        let (source, target) = (self.top(from), self.top(to));
        if source.count != 1
            || source.what == 0
            || target != Slot::EMPTY
            || !self.is_bare()
            || usize::from(to) >= self.dimensions.places
        {
            return false;
        }
        (self.tops[usize::from(from)], self.tops[usize::from(to)]) = (Slot::EMPTY, source);
        if self.words == 1 {
            self.flip_word(0, 1 << (from % 64) | 1 << (to % 64), source);
        } else {
            self.flip_planes(from, source);
            self.flip_planes(to, source);
        }
        if self.checkpoints > 0 {
            self.log
                .extend([Undo::Top(from, source), Undo::Top(to, Slot::EMPTY)]);
        }
        true
    }

    /// Like [`Self::set_top`], for a piece on a place that has none and counts none.
    #[inline(always)]
    pub fn occupy(&mut self, place: Place, piece: Slot) {
        if !self.is_bare() || usize::from(place) >= self.dimensions.places {
            return self.set_top(place, piece);
        }
        let old = std::mem::replace(&mut self.tops[usize::from(place)], piece);
        self.flip_planes(place, piece);
        self.note(Undo::Top(place, old));
    }

    /// Moves one piece of a pile to each of some other places, if that is only counting, and tells whether it was. They
    /// all lie `among` these bits of the first word. A new pile has this owner.
    #[inline(always)]
    pub fn deal(&mut self, from: Place, places: &[Place], among: u64, who: u8) -> bool {
        let (source, occupied) = (self.top(from), self.planes[0]);
        let of_kind = |what: usize| self.planes[Plane::piece(what as i32).0 as usize * self.words];
        let alike = of_kind(source.what.into());
        let any = (1..self.dimensions.pieces).fold(0, |all, what| all | of_kind(what));
        let left = source.count.wrapping_sub(places.len() as i32);
        if self.dimensions.state_planes
            || left < 0
            || source.count < 1
            || ((alike ^ occupied) | (alike ^ any)) & among != 0
        {
            return false;
        }
        if self.checkpoints > 0 {
            self.log.extend(
                places
                    .iter()
                    .map(|&place| Undo::Top(place, self.tops[usize::from(place)])),
            );
        }
        self.toggle_hash(places);
        let mut reached = 0;
        for &place in places {
            let top = &mut self.tops[usize::from(place)];
            top.who = std::hint::select_unpredictable(top.count == 0, who, top.who);
            (top.what, top.count) = (source.what, top.count.saturating_add(1));
            reached |= 1 << (place % 64);
        }
        self.toggle_hash(places);
        self.flip_word(0, reached & !occupied, Slot { who, ..source });
        if left == 0 {
            self.vacate(from)
        } else {
            self.adjust(from, |pile| pile.count = left)
        }
        true
    }

    #[inline(always)]
    fn toggle_hash(&mut self, places: &[Place]) {
        if self.dimensions.hashing {
            self.turn.hash ^= places
                .iter()
                .fold(0, |hash, &place| hash ^ self.top(place).hash(place, 0));
        }
    }

    /// Empties a place that has a piece and counts some.
    #[inline(always)]
    pub fn vacate(&mut self, place: Place) {
        if !self.is_bare() {
            return self.set_top(place, Slot::EMPTY);
        }
        let old = std::mem::take(&mut self.tops[usize::from(place)]);
        self.flip_planes(place, old);
        self.note(Undo::Top(place, old));
    }

    /// Changes the top of an occupied place in a way that leaves it occupied by the same piece.
    #[inline(always)]
    pub fn adjust(&mut self, place: Place, change: impl FnOnce(&mut Slot)) {
        if !self.is_bare() {
            let mut slot = self.top(place);
            change(&mut slot);
            return self.set_top(place, slot);
        }
        self.note(Undo::Top(place, self.top(place)));
        change(&mut self.tops[usize::from(place)]);
    }
}
