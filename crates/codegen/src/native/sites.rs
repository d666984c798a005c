//! Reading the sites, and the commonest writes to them.

use std::mem::offset_of;

use cranelift_codegen::ir::Block;
use cranelift_codegen::ir::types::{I8, I16};
use gdc_board::SiteType;
use gdc_ir::schema::{Features, Layer};
use gdc_ir::{Field, Plane, Verb};
use gdc_runtime::state::{self, Slot, State};

use super::assembler::Values;
use super::control::Translator;
use super::memory::{Memory, Region};
use super::sets::words_of;
use super::value::Value;
use crate::graph::{Id, Interval};

/// The place of a site, and whether it is known to be no other number's.
#[derive(Clone, Copy)]
pub(super) struct Place<'t> {
    pub(super) index: Value<'t>,
    is_site: bool,
}

/// The first word of a slot, for so many unmarked pieces.
fn piece_word(what: i32, who: i32, count: i32) -> u64 {
    what as u64 | (who as u64) << 16 | (count as u64) << 32
}

impl<'t> Translator<'t> {
    /// Like [`Layer::place`], for a number within a range.
    pub(super) fn place(&self, layer: Layer, site: Value<'t>, range: Interval) -> Place<'t> {
        let ([contiguous, hands], void) = (layer.numbers(), i32::from(layer.place(-1)));
        let on_board = site + i32::from(layer.place(0));
        if range.is_within(Interval::below(contiguous.len())) {
            return Place {
                index: on_board,
                is_site: true,
            };
        }
        let in_hand = (hands.end > contiguous.end)
            .then(|| (site - hands.start).below(hands.len()).pick(site, void));
        Place {
            index: site
                .below(contiguous.len())
                .pick(on_board, in_hand.unwrap_or_else(|| self.asm.int(void))),
            is_site: false,
        }
    }

    pub(super) fn top(&self, place: Place<'t>) -> Memory<'t> {
        self.asm
            .array(Region::Tops, State::OFFSETS.tops)
            .index(place.index, size_of::<Slot>())
    }

    pub(super) fn cell(
        &self,
        field: Field,
        on: SiteType,
        site: Id,
        level: Option<Id>,
    ) -> Value<'t> {
        let (asm, schema) = (self.asm, self.graph.schema());
        let place = self.place(
            schema.layout.layer(on),
            self.int(site),
            self.graph.range(site),
        );
        let (top, is_stacking) = (self.top(place), schema.has(Features::STACKING));
        let level = level.map(|level| self.int(level));
        let count = || top.at(offset_of!(Slot, count)).int();
        let slot = level.filter(|_| is_stacking).map_or(top, |level| {
            let under = asm
                .array(Region::Other, State::OFFSETS.under)
                .index(place.index, size_of::<Vec<Slot>>());
            let buried = under
                .items(Region::Tops)
                .index(level, size_of::<Slot>())
                .address();
            let lower = level
                .below(under.length())
                .pick(buried, asm.address(const { &Slot::EMPTY }));
            level
                .equals(count() - 1)
                .pick(top.address(), lower)
                .memory(Region::Tops)
        });
        match field {
            Field::What => slot.at(offset_of!(Slot, what)).get(I16).int(),
            Field::Who => slot.at(offset_of!(Slot, who)).get(I8).int(),
            Field::Rotation => slot.at(offset_of!(Slot, rotation)).get(I8).int(),
            Field::Count => slot.at(offset_of!(Slot, count)).int(),
            Field::Height if is_stacking => count(),
            Field::Height => count().differs(0).int(),
            Field::State => slot.at(offset_of!(Slot, state)).int(),
            Field::Value => slot.at(offset_of!(Slot, value)).int(),
        }
    }

    /// The first word of the plane so many after another.
    fn planes(&self, first: state::Plane, later: Value<'t>) -> Memory<'t> {
        let dimensions = self.graph.schema().dimensions();
        let planes = self
            .asm
            .array(Region::Planes, State::OFFSETS.planes)
            .at(8 * first.offset(dimensions) as usize);
        planes.index(later, 8 * dimensions.places.div_ceil(64))
    }

    pub(super) fn plane(&self, plane: Plane, layer: Layer, number: Id, count: usize) -> Values<'t> {
        let (asm, schema) = (self.asm, self.graph.schema());
        let (dimensions, given) = (schema.dimensions(), self.int(number));
        let (first, numbers) = match plane {
            Plane::Occupied => (state::Plane::OCCUPIED, 1),
            Plane::Owner => (state::Plane::owner(0), schema.players as usize + 2),
            Plane::Piece | Plane::Holding => (state::Plane::piece(0), schema.pieces.len()),
            Plane::State => state::Plane::state(0, dimensions)
                .map_or((state::Plane::NONE, 1), |first| (first, 17)),
        };
        let is_known = plane == Plane::Occupied
            || self.graph.range(number).is_within(Interval::below(numbers));
        let later = if plane == Plane::Occupied {
            asm.int(0)
        } else {
            given.unsigned_min(numbers - 1)
        };
        let word_of = |first, later, word: usize| self.planes(first, later).at(8 * word).word();
        let hands = words_of(&schema.layout.hand_sites().collect::<Vec<_>>(), count);
        let own = |word: usize| {
            let on_board = layer
                .words()
                .nth(word)
                .map(|at| (at, layer.board_bits(word as u32)));
            if plane != Plane::Holding {
                let is_alone = dimensions.places == layer.count();
                return on_board.map_or(asm.word(0), |(at, mask)| {
                    word_of(first, later, at) & if is_alone { !0 } else { mask }
                });
            }
            let holding = |(at, mask): (usize, u64)| {
                let buried = if dimensions.stacking {
                    word_of(first.buried(dimensions), later, at)
                } else {
                    asm.word(0)
                };
                (word_of(first, later, at) | buried)
                    & word_of(state::Plane::OCCUPIED, asm.int(0), at)
                    & mask
            };
            let parts = on_board
                .into_iter()
                .chain(Some((word, hands[word])).filter(|hand| hand.1 != 0));
            parts.map(holding).fold(asm.word(0), |all, part| all | part)
        };
        (0..count)
            .map(own)
            .map(|word| {
                if is_known {
                    word
                } else {
                    given.below(numbers).pick(word, 0)
                }
            })
            .collect()
    }

    /// Flips the bit of a place in the plane so many after another, if a condition holds.
    fn flip(
        &self,
        first: state::Plane,
        later: Value<'t>,
        place: Place<'t>,
        condition: Option<Value<'t>>,
    ) {
        let word = if self.graph.schema().layout.places() <= 64 {
            self.asm.int(0)
        } else {
            place.index >> 6
        };
        let bit = condition.map_or_else(|| self.asm.word(1), Value::wide) << place.index;
        self.planes(first, later).index(word, 8).flip(bit);
    }

    /// For a piece that is the first word of a slot.
    pub(super) fn flip_piece(
        &self,
        place: Place<'t>,
        piece: Value<'t>,
        condition: Option<Value<'t>>,
    ) {
        self.flip(state::Plane::OCCUPIED, self.asm.int(0), place, condition);
        self.flip(
            state::Plane::owner(0),
            (piece >> 16).to(I8),
            place,
            condition,
        );
        self.flip(state::Plane::piece(0), piece.to(I16), place, condition);
    }

    fn flip_state(&self, place: Place<'t>, state: Value<'t>) {
        if let Some(first) = state::Plane::state(0, self.graph.schema().dimensions()) {
            let has_plane = (state - 1).below(state::Plane::STATES);
            self.flip(first, self.asm.int(0), place, Some(state.differs(0)));
            self.flip(first, has_plane.pick(state, 0), place, Some(has_plane));
        }
    }

    fn has_plain_piles(&self) -> bool {
        self.graph.schema().has(Features::COUNT) && !self.graph.schema().has(Features::STATE_PLANES)
    }

    /// Whether [`Self::write`] takes an action.
    pub(super) fn can_write(&self, verb: Verb, args: &[Id]) -> bool {
        let schema = self.graph.schema();
        let known = |index: usize| self.graph.as_int(args[index]);
        let special = Features::HIDDEN
            | Features::LARGE_PIECES
            | Features::TRACK_PROGRESS
            | Features::STACKING;
        let keeps = |marks: &[usize]| marks.iter().all(|&index| known(index) == Some(-1));
        if verb == Verb::SetDie {
            let is_bare = !schema.dimensions().hashing
                && !schema.has(Features::STATE_PLANES)
                && schema.pieces.len() <= 1000;
            return is_bare
                && known(0)
                    .and_then(|site| schema.die_register(site))
                    .is_some();
        }
        !schema.has(special)
            && !schema.dimensions().hashing
            && match verb {
                Verb::Move => keeps(&[4, 5, 6]),
                Verb::Add => {
                    known(1).and_then(|what| schema.piece(what)).is_some()
                        && known(2) == Some(1)
                        && keeps(&[4, 5])
                }
                Verb::Mark => keeps(&[3, 4]),
                Verb::Drop | Verb::MoveMany => self.has_plain_piles(),
                _ => verb == Verb::Remove,
            }
    }

    /// Performs an action while nothing is logged or traced, or leaves for a block if it is not so simple.
    pub(super) fn write(
        &self,
        verb: Verb,
        on: [SiteType; 2],
        args: &[Id],
        numbers: &[Value<'t>],
        otherwise: Block,
    ) {
        let (asm, schema) = (self.asm, self.graph.schema());
        let place = |end: usize| {
            let place = self.place(
                schema.layout.layer(on[end]),
                numbers[end],
                self.graph.range(args[end]),
            );
            if !place.is_site {
                asm.require(place.index.differs(schema.layout.places()), otherwise);
            }
            place
        };
        let (at, empty) = (place(0), asm.word(0));
        let (top, marks) = (self.top(at), self.top(at).at(offset_of!(Slot, state)));
        let mark = |state: Value<'t>| {
            let old = marks.int();
            let new = state.less(0).pick(old, state.min(i32::from(i16::MAX)));
            marks.set(new);
            self.flip_state(at, old);
            self.flip_state(at, new);
        };
        let piece = top.word();
        let is_odd = schema.has(Features::COUNT | Features::LOOSE_SITES);
        match verb {
            Verb::Mark => mark(numbers[2]),
            Verb::SetDie
                if let Some(register) = self
                    .graph
                    .as_int(args[0])
                    .and_then(|site| schema.die_register(site)) =>
            {
                self.turn_die(at, numbers[1], register, otherwise);
            }
            Verb::MoveMany => self.move_pile([at, place(1)], numbers[2], true, otherwise),
            Verb::Drop | Verb::Move if self.has_plain_piles() => {
                self.move_pile([at, place(1)], asm.int(1), verb == Verb::Drop, otherwise)
            }
            Verb::Add => {
                let what = self.graph.as_int(args[1]).unwrap_or(0);
                let new = asm.word(piece_word(what, schema.pieces[what as usize].owner, 1));
                // Without piles, a piece that is already there stays as it is.
                asm.when(
                    if is_odd {
                        asm.int(1)
                    } else {
                        piece.differs(new)
                    },
                    || {
                        asm.require(piece.equals(0), otherwise);
                        top.set(new);
                        self.flip_piece(at, new, None);
                    },
                );
                if self.graph.as_int(args[3]) != Some(-1) {
                    mark(numbers[3]);
                }
            }
            Verb::Remove => {
                asm.require(piece.to(I16), otherwise);
                asm.require(piece >> 32, otherwise);
                self.flip_piece(at, piece, None);
                self.flip_state(at, marks.int());
                top.set(empty);
                marks.set(empty);
            }
            _ => {
                let (to, own) = (place(1), marks.word());
                let target = self.top(to);
                let target_marks = self.top(to).at(offset_of!(Slot, state));
                asm.require((((piece >> 32) - 1) | target.word()).equals(0), otherwise);
                asm.require(piece.to(I16), otherwise);
                if is_odd {
                    asm.require(
                        self.owner_of(piece.to(I16)).equals((piece >> 16).to(I8)),
                        otherwise,
                    );
                }
                self.flip_state(to, target_marks.int());
                top.set(empty);
                marks.set(empty);
                target.set(piece);
                target_marks.set(own);
                if schema.layout.places() <= 64 {
                    let both = asm.word(1) << at.index | asm.word(1) << to.index;
                    self.planes(state::Plane::OCCUPIED, asm.int(0)).flip(both);
                    self.planes(state::Plane::owner(0), (piece >> 16).to(I8))
                        .flip(both);
                    self.planes(state::Plane::piece(0), piece.to(I16))
                        .flip(both);
                } else {
                    [at, to]
                        .into_iter()
                        .for_each(|place| self.flip_piece(place, piece, None));
                }
                [at, to]
                    .into_iter()
                    .for_each(|place| self.flip_state(place, own.int()));
            }
        }
    }
}
