//! Sets whose members are known to be small, as a few words. Any other set is a list in ascending order.

use std::array::from_fn;
use std::ops::ControlFlow::Continue;

use gdc_ir::schema::{Features, Layer};
use gdc_ir::{Local, Op, Plane, Type};
use gdc_runtime::state;

use super::operands::{Address, Operand, Test};
use super::scope::Home;
use super::{Code, Compiler, code};
use crate::Machine;
use crate::graph::{Id, Interval};

/// Enough for a board of 19 by 19.
pub(super) const WIDE: usize = 6;

/// Enough for a set of paths.
pub(super) const WIDEST: usize = 16;

/// Has `$n` be a constant for a width.
macro_rules! with_width {
    ($width:expr, $n:ident => $body:expr) => {
        match $width {
            1 => with_width!(@ 1, $n => $body),
            2 => with_width!(@ 2, $n => $body),
            6 => with_width!(@ super::sets::WIDE, $n => $body),
            _ => with_width!(@ super::sets::WIDEST, $n => $body),
        }
    };
    (@ $width:expr, $n:ident => $body:expr) => {{
        const $n: usize = $width;
        $body
    }};
}
pub(super) use with_width;

/// The members of a set that are below `64 * N`.
pub(super) enum Set<const N: usize> {
    /// A plane of the state, by its offset: masked, and then with some bits flipped.
    Plane(u32, [u64; N], [u64; N]),
    Slot(u8),
    Code(Code<[u64; N]>),
}

#[inline(always)]
pub(super) fn words<const N: usize>(members: &[i32]) -> [u64; N] {
    let mut words = [0; N];
    members
        .iter()
        .for_each(|&member| insert(&mut words, member));
    words
}

#[inline(always)]
fn insert<const N: usize>(words: &mut [u64; N], member: i32) {
    if let Some(word) = words.get_mut(member as u32 as usize / 64) {
        *word |= 1 << (member & 63);
    }
}

#[inline(always)]
pub(super) fn contains(words: &[u64], number: i32) -> bool {
    words
        .get(number as u32 as usize / 64)
        .is_some_and(|word| word >> (number & 63) & 1 != 0)
}

#[inline(always)]
fn zipped<const N: usize>(a: [u64; N], b: [u64; N], combine: impl Fn(u64, u64) -> u64) -> [u64; N] {
    from_fn(|word| combine(a[word], b[word]))
}

impl<const N: usize> Set<N> {
    fn new(run: impl Fn(&mut Machine<'_>) -> [u64; N] + Send + Sync + 'static) -> Self {
        Self::Code(code(run))
    }

    fn fixed(members: [u64; N]) -> Self {
        Self::Plane(0, [0; N], members)
    }

    pub(super) fn widened<const M: usize>(self) -> Set<M> {
        Set::new(move |m| {
            let words = self.get(m);
            from_fn(|index| words.get(index).copied().unwrap_or(0))
        })
    }

    /// With constant sets, most of what is done to one plane is still a plane.
    fn combined(
        self,
        other: Self,
        combine: impl Fn(u64, u64) -> u64 + Copy + Send + Sync + 'static,
    ) -> Self {
        match (&self, &other) {
            (&Self::Plane(a, mask_a, flip_a), &Self::Plane(b, mask_b, flip_b))
                if mask_a == [0; N] || mask_b == [0; N] || a == b =>
            {
                let without = zipped(flip_a, flip_b, combine);
                let with = zipped(
                    zipped(mask_a, flip_a, |a, b| a ^ b),
                    zipped(mask_b, flip_b, |a, b| a ^ b),
                    combine,
                );
                Self::Plane(
                    if mask_a == [0; N] { b } else { a },
                    zipped(with, without, |a, b| a ^ b),
                    without,
                )
            }
            _ => Self::new(move |m| zipped(self.get(m), other.get(m), combine)),
        }
    }
}

impl<const N: usize> Default for Set<N> {
    fn default() -> Self {
        Self::fixed([0; N])
    }
}

impl<const N: usize> Operand for Set<N> {
    type Value = [u64; N];
    const NONE: [u64; N] = [0; N];

    fn compile(compiler: &mut Compiler, id: Id) -> Self {
        compiler.set(id)
    }

    fn coded(code: Code<[u64; N]>) -> Self {
        Self::Code(code)
    }

    #[inline(always)]
    fn get(&self, m: &mut Machine) -> [u64; N] {
        match self {
            Self::Plane(offset, mask, flip) => {
                let plane = m.state.words_at::<N>(*offset);
                from_fn(|word| plane[word] & mask[word] ^ flip[word])
            }
            Self::Slot(slot) => *m.words_at(*slot),
            Self::Code(code) => code(m),
        }
    }
}

impl Compiler<'_> {
    pub(super) fn width_of(range: Interval) -> Option<usize> {
        [1, 2, WIDE, WIDEST]
            .into_iter()
            .find(|width| range.greatest < 64 * *width as i32)
    }

    /// How many words hold all of a node's value, if it is a set and any do.
    pub(super) fn width(&self, id: Id) -> Option<usize> {
        Self::width_of(self.graph.range(id)).filter(|_| self.graph.ty(id) == Type::Set)
    }

    /// Of a set or a list.
    pub(super) fn set<const N: usize>(&mut self, id: Id) -> Set<N> {
        self.counted(|compiler| {
            let compiled = compiler.bits(id);
            compiler.releasing(id, compiled)
        })
    }

    fn bits<const N: usize>(&mut self, id: Id) -> Set<N> {
        let (graph, node) = (self.graph, self.graph.node(id));
        let (args, is_set) = (&node.args[..], node.ty == Type::Set);
        match node.op {
            Op::Numbers(ref numbers) => Set::fixed(words(numbers)),
            Op::Row(ref rows) => {
                let rows: Box<[[u64; N]]> = rows.iter().map(|row| words(row)).collect();
                let key = self.int(args[0]);
                Set::new(move |m| rows.get(key.get(m) as usize).copied().unwrap_or([0; N]))
            }
            Op::Local(local) if let Home::Bits(slot, width) = self.home(local) => {
                match usize::from(width) {
                    width if width >= N => Set::Slot(slot),
                    1 => Set::<1>::Slot(slot).widened(),
                    2 => Set::<2>::Slot(slot).widened(),
                    _ => Set::<WIDE>::Slot(slot).widened(),
                }
            }
            Op::Players(standing) => {
                let address = Address::of_players(standing);
                Set::new(move |m| {
                    from_fn(|word| {
                        if word == 0 {
                            u64::from(address.read(m) as u32)
                        } else {
                            0
                        }
                    })
                })
            }
            Op::Plane(plane, on) => self.plane(plane, graph.schema().layout.layer(on), args[0]),
            Op::Convert => self.set(args[0]),
            Op::ListOf if args.len() == 1 => {
                let member = self.int(args[0]);
                Set::new(move |m| words(&[member.get(m)]))
            }
            Op::Join => {
                let parts: Vec<Set<N>> = args.iter().map(|&part| self.set(part)).collect();
                if parts.len() <= 3 {
                    return parts
                        .into_iter()
                        .reduce(|a, b| a.combined(b, |a, b| a | b))
                        .unwrap_or_default();
                }
                Set::new(move |m| {
                    parts
                        .iter()
                        .fold([0; N], |all, part| zipped(all, part.get(m), |a, b| a | b))
                })
            }
            Op::Intersect => self.set(args[0]).combined(self.set(args[1]), |a, b| a & b),
            Op::Subtract => self.set(args[0]).combined(self.set(args[1]), |a, b| a & !b),
            Op::Filter(local) => {
                let (each, test): (_, Test) = self.looping(id, local);
                Set::new(move |m| {
                    let mut kept = [0; N];
                    each.each(m, |m, item| {
                        if test.holds(m) {
                            insert(&mut kept, item)
                        }
                    });
                    kept
                })
            }
            Op::Image(local) => {
                let (each, part): (_, Set<N>) = self.looping(id, local);
                Set::new(move |m| {
                    let mut all = [0; N];
                    each.each(m, |m, _| all = zipped(all, part.get(m), |a, b| a | b));
                    all
                })
            }
            Op::Flood(local)
                if is_set
                    && args
                        .iter()
                        .all(|&arg| graph.range(arg).is_within(Interval::below(64 * N))) =>
            {
                let seeds = self.set::<N>(args[0]);
                let toll = graph.toll(id);
                let origin = self.origin(id);
                let (home, next) =
                    self.binding(local, args[1], |compiler| compiler.set::<N>(args[1]));
                Set::new(move |m| flood(m, &seeds, home.slot(), &next, toll, origin, |_, _| false))
            }
            Op::Let(local) => self.bind(local, args[0], args[1], false),
            _ => self.control(id).unwrap_or_else(|| {
                let items = self.items_of_list(id);
                Set::new(move |m| {
                    let mut all = [0; N];
                    items.visit(m, |_, item| {
                        insert(&mut all, item);
                        Continue(())
                    });
                    all
                })
            }),
        }
    }

    /// See [`Graph::is_search`](crate::graph::Graph::is_search).
    pub(super) fn search<const N: usize>(&mut self, id: Id, member: Local, item: Local) -> Test {
        let (graph, origin) = (self.graph, self.origin(id));
        let [group, test] = [0, 1].map(|index| graph.arg(id, index));
        let (seeds, next) = (self.set::<N>(graph.arg(group, 0)), graph.arg(group, 1));
        let (home, next) = self.binding(item, next, |compiler| compiler.set::<N>(next));
        let (own, test) = self.binding(member, test, |compiler| compiler.test(test));
        let toll = graph.toll(id);
        Test::new(move |m| {
            let mut found = false;
            flood(m, &seeds, home.slot(), &next, toll, origin, |m, site| {
                found = m.keeping(own.slot(), |m| {
                    m.set_slot(own.slot(), site);
                    test.holds(m)
                });
                found
            });
            found
        })
    }

    fn plane<const N: usize>(&mut self, plane: Plane, layer: Layer, number: Id) -> Set<N> {
        let schema = self.graph.schema();
        let (dimensions, is_stacking) = (schema.dimensions(), schema.has(Features::STACKING));
        let kinds = 1..schema.pieces.len() as i32;
        let kept = move |number: i32| match plane {
            Plane::Occupied => state::Plane::OCCUPIED,
            Plane::Owner if (0..=dimensions.players + 1).contains(&number) => {
                state::Plane::owner(number)
            }
            Plane::Piece | Plane::Holding if kinds.contains(&number) => state::Plane::piece(number),
            Plane::State => state::Plane::state(number, dimensions).unwrap_or(state::Plane::NONE),
            _ => state::Plane::NONE,
        };
        let offset =
            move |plane: state::Plane| plane.offset(dimensions) + layer.words().start as u32;
        let has_words = |word: usize| {
            if word < layer.words().len() {
                u64::MAX
            } else {
                0
            }
        };
        let mask: [u64; N] = from_fn(|word| layer.board_bits(word as u32) & has_words(word));
        if plane == Plane::Holding {
            let what = self.int(number);
            let hands = words::<N>(&schema.layout.hand_sites().collect::<Vec<_>>());
            return Set::new(move |m| {
                let tops = kept(what.get(m));
                let buried = if is_stacking {
                    tops.buried(dimensions)
                } else {
                    tops
                };
                let both = |first: u32| {
                    let [tops, buried] = [tops, buried]
                        .map(|plane| m.state.words_at::<N>(plane.offset(dimensions) + first));
                    zipped(tops, buried, |a, b| a | b)
                };
                let (on_board, anywhere) = (both(layer.words().start as u32), both(0));
                let occupied = m.state.words_at::<N>(offset(state::Plane::OCCUPIED));
                let in_hands = zipped(anywhere, m.state.words_at::<N>(0), |a, b| a & b);
                from_fn(|word| {
                    on_board[word] & occupied[word] & mask[word] | in_hands[word] & hands[word]
                })
            });
        }
        match self.graph.as_int(number) {
            Some(number) => Set::Plane(offset(kept(number)), mask, [0; N]),
            None => {
                let number = self.int(number);
                Set::new(move |m| {
                    let plane = kept(number.get(m));
                    zipped(m.state.words_at(offset(plane)), mask, |a, b| a & b)
                })
            }
        }
    }
}

/// It ends early at a site for which `stops` holds.
#[inline(always)]
fn flood<const N: usize>(
    m: &mut Machine,
    seeds: &Set<N>,
    slot: u8,
    next: &Set<N>,
    toll: usize,
    origin: Option<gdc_ir::Origin>,
    mut stops: impl FnMut(&mut Machine, i32) -> bool,
) -> [u64; N] {
    let mut reached = seeds.get(m);
    let mut done = [0; N];
    while let Some(word) = (0..N).find(|&word| reached[word] != done[word]) {
        let bit = (reached[word] ^ done[word]).trailing_zeros();
        let site = 64 * word as i32 + bit as i32;
        if toll != 0 && !m.spend(toll, origin) || stops(m, site) {
            break;
        }
        done[word] |= 1 << bit;
        let more = m.keeping(slot, |m| {
            m.set_slot(slot, site);
            next.get(m)
        });
        reached = zipped(reached, more, |a, b| a | b);
    }
    reached
}
