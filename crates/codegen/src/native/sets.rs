//! Sets whose members are known to be small, as words. Any other set is a list in ascending order.

use cranelift_codegen::ir::Block;
use cranelift_codegen::ir::types::I8;
use gdc_ir::schema::nth_bit;
use gdc_ir::{Local, Op, Type};
use smallvec::smallvec;

use super::assembler::Values;
use super::control::{Goal, Translator};
use super::items::Items;
use super::memory::Region;
use super::value::{Value, Var};
use crate::graph::{Id, Interval};
use crate::machine::offsets;

/// Enough for a set of paths.
const WIDEST: usize = 16;

pub(super) fn words_of(members: &[i32], count: usize) -> Vec<u64> {
    let mut words = vec![0; count];
    for &member in members {
        words
            .get_mut(member as u32 as usize / 64)
            .into_iter()
            .for_each(|word| *word |= 1 << (member & 63));
    }
    words
}

/// As an `I8`. The number is within a range.
pub(super) fn contains<'t>(words: &[Value<'t>], number: Value<'t>, range: Interval) -> Value<'t> {
    let is_held = range.is_within(Interval::below(64 * words.len()));
    let last = if is_held {
        words[words.len() - 1]
    } else {
        number.asm.word(0)
    };
    let earlier = words
        .iter()
        .enumerate()
        .take(words.len() - usize::from(is_held));
    let word = earlier.rfold(last, |later, (index, &word)| {
        number.below(64 * (index + 1)).pick(word, later)
    });
    (word >> number & 1).differs(0)
}

/// Member number `index`, if there is one, and otherwise anything.
pub(super) fn select<'t>(words: &[Value<'t>], index: Value<'t>) -> Value<'t> {
    extern "C" fn portable(word: u64, index: u32) -> u32 {
        nth_bit(word, index % 64)
    }
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "bmi1,bmi2")]
    extern "C" fn deposit(word: u64, index: u32) -> u32 {
        std::arch::x86_64::_pdep_u64(1u64.wrapping_shl(index), word).trailing_zeros()
    }
    let function = portable as *const ();
    #[cfg(target_arch = "x86_64")]
    let function = if is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("bmi2") {
        deposit as *const ()
    } else {
        function
    };

    let asm = index.asm;
    let (mut word, mut rest, mut base, mut before) = (words[0], index, asm.int(0), asm.int(0));
    for (number, pair) in (1..).zip(words.windows(2)) {
        before = before + pair[0].count_bits();
        let is_earlier = index.below(before);
        (word, rest, base) = (
            is_earlier.pick(word, pair[1]),
            is_earlier.pick(rest, index - before),
            is_earlier.pick(base, 64 * number),
        );
    }
    // Cranelift has no instruction for this.
    base + asm.call(asm.address(function), &[word, rest])
}

fn zipped<'t>(
    a: Values<'t>,
    b: Values<'t>,
    combine: impl Fn(Value<'t>, Value<'t>) -> Value<'t>,
) -> Values<'t> {
    a.into_iter().zip(b).map(|(a, b)| combine(a, b)).collect()
}

impl<'t> Translator<'t> {
    /// How many words hold all the numbers of a range, if a few do.
    pub(super) fn width_of_range(&self, range: Interval) -> Option<usize> {
        range
            .is_within(Interval::below(64 * WIDEST))
            .then(|| range.greatest.max(0) as usize / 64 + 1)
    }

    pub(super) fn width(&self, id: Id) -> Option<usize> {
        self.width_of_range(self.graph.range(id))
            .filter(|_| self.graph.ty(id) == Type::Set)
    }

    pub(super) fn width_of_local(&self, local: Local) -> Option<usize> {
        let range = self.graph.bounds_of_local(local).range;
        self.width_of_range(Interval {
            least: range.least.max(0),
            ..range
        })
        .filter(|_| local.ty == Type::Set)
    }

    pub(super) fn words(&self, id: Id, count: usize) -> Values<'t> {
        let own = self
            .width_of_range(self.graph.range(id))
            .map_or(count, |own| own.min(count));
        self.resized(self.translate(id, Goal::Words(own)), count)
    }

    fn resized(&self, mut words: Values<'t>, count: usize) -> Values<'t> {
        words.resize_with(count, || self.asm.word(0));
        words
    }

    fn single(&self, member: Value<'t>, range: Interval, count: usize) -> Values<'t> {
        let bit = self.asm.word(1) << member;
        let is_sure = count == 1 && range.is_within(Interval::below(64));
        (0..count)
            .map(|word| {
                if is_sure {
                    bit
                } else {
                    (member >> 6).equals(word).pick(bit, 0)
                }
            })
            .collect()
    }

    /// The union of the sets that a loop adds.
    fn gathering(&self, count: usize, each: impl FnOnce(&dyn Fn(Values<'t>))) -> Values<'t> {
        let all: Vec<Var> = (0..count).map(|_| Var::new(self.asm.word(0))).collect();
        each(&|more| {
            all.iter()
                .zip(more)
                .for_each(|(word, more)| word.set(word.get() | more))
        });
        all.iter().map(|word| word.get()).collect()
    }

    /// Of a set or a list.
    pub(super) fn bits(&self, id: Id, count: usize) -> Values<'t> {
        let (asm, graph, node) = (self.asm, self.graph, self.graph.node(id));
        let (args, range) = (&node.args[..], graph.range(id));
        let union = |a, b| zipped(a, b, |a, b| a | b);
        match node.op {
            Op::Numbers(ref numbers) => words_of(numbers, count)
                .into_iter()
                .map(|word| asm.word(word))
                .collect(),
            Op::Row(ref rows) => {
                let all = || {
                    rows.iter()
                        .flat_map(|row| words_of(row, count))
                        .chain(vec![0; count])
                        .collect()
                };
                let row = self
                    .table(rows.as_ptr(), count, all)
                    .index(self.key(args[0], rows.len()), 8 * count);
                (0..count).map(|word| row.at(8 * word).word()).collect()
            }
            Op::Local(local) if let Some(Items::Bits(words)) = self.items_of_local(local) => {
                self.resized(words, count)
            }
            Op::Players(standing) => self.resized(
                smallvec![
                    asm.field(Region::Turn, offsets::of_players(standing))
                        .int()
                        .wide()
                ],
                count,
            ),
            Op::Plane(plane, on) => {
                self.plane(plane, graph.schema().layout.layer(on), args[0], count)
            }
            Op::Convert | Op::Distinct | Op::Sort | Op::Reverse => self.words(args[0], count),
            Op::ListOf => {
                let each = args
                    .iter()
                    .map(|&member| self.single(self.int(member), graph.range(member), count));
                each.reduce(union)
                    .unwrap_or_else(|| self.resized(Values::new(), count))
            }
            Op::Join => args
                .iter()
                .fold(self.resized(Values::new(), count), |all, &part| {
                    union(all, self.words(part, count))
                }),
            Op::Intersect => zipped(
                self.words(args[0], count),
                self.words(args[1], count),
                |a, b| a & b,
            ),
            Op::Subtract => zipped(
                self.words(args[0], count),
                self.words(args[1], count),
                |a, b| a.without(b),
            ),
            Op::Filter(_) => self.gathering(count, |add| {
                self.each(id, Goal::Effect, &|item, exits, _| {
                    let single = self.single(item, range, count);
                    if self.is_quick(&args[1..], 12) {
                        let holds = self.with_int(id, item, Goal::Int)[0];
                        return add(single.into_iter().map(|bit| holds.pick(bit, 0)).collect());
                    }
                    self.require(|goal| self.with_int(id, item, goal), exits.next);
                    add(single);
                });
            }),
            Op::Image(item)
                if graph.toll(id) == 0
                    && let Some(width) = self.width(args[0])
                    && let Some(mapping) =
                        self.mapping(args[1], item, graph.most(args[0]), count) =>
            {
                self.mapped(&mapping, &self.words(args[0], width))
            }
            Op::Image(_) => self.gathering(count, |add| {
                self.each(id, Goal::Effect, &|item, _, _| {
                    add(self.with_int(id, item, Goal::Words(count)))
                });
            }),
            Op::Flood(item)
                if let Some(width) = self.width(id)
                    && args
                        .iter()
                        .all(|&arg| self.width_of_range(graph.range(arg)).is_some()) =>
            {
                self.resized(
                    self.flood_by_rings(id, item, width)
                        .unwrap_or_else(|| self.flood_of_bits(id, width, id, &|_| ())),
                    count,
                )
            }
            _ => {
                let (items, mark) = if self.width(id).is_some() {
                    self.unordered(id)
                } else {
                    self.items(id, id)
                };
                self.releasing(mark, Goal::Words(count), |_| {
                    self.gathering(count, |add| {
                        self.walk(id, &items, &|item, _| add(self.single(item, range, count)))
                    })
                })
            }
        }
    }

    /// The members of a small set that is kept or made as a list.
    fn unordered(&self, id: Id) -> (Items<'t>, Option<Value<'t>>) {
        let (start, numbers) = (self.asm.numbers().length(), self.asm.numbers());
        match *self.graph.op(id) {
            Op::Local(local) if let Some(items) = self.items_of_local(local) => {
                return (items, None);
            }
            Op::Local(_) => _ = self.append(id),
            _ => self.flood(id, start),
        }
        (Items::Stack(start, numbers.length() - start), Some(start))
    }

    /// See [`Graph::is_search`](crate::graph::Graph::is_search).
    pub(super) fn search(&self, id: Id, width: usize, [yes, no]: [Block; 2]) {
        self.flood_of_bits(self.graph.arg(id, 0), width, id, &|site| {
            let rest = self.asm.block();
            self.with_int(id, site, Goal::Branch([yes, rest]));
            self.asm.enter(rest);
        });
        self.asm.jump(no);
    }

    /// Each site is paid for as an item of the loop `payer`, and is shown to `visit`.
    fn flood_of_bits(
        &self,
        id: Id,
        width: usize,
        payer: Id,
        visit: &dyn Fn(Value<'t>),
    ) -> Values<'t> {
        let (asm, graph) = (self.asm, self.graph);
        let reached: Vec<Var> = self
            .words(graph.arg(id, 0), width)
            .into_iter()
            .map(Var::new)
            .collect();
        let open: Vec<Var> = reached.iter().map(|word| Var::new(word.get())).collect();
        self.keeping(id, Goal::Effect, |_| {
            asm.repeat(asm.block(), |[again, done]| {
                let mut words = open.iter().map(|word| word.get()).enumerate();
                let mut site = asm.int(0);
                asm.require(
                    words.clone().fold(asm.word(0), |any, (_, word)| any | word),
                    done,
                );
                self.spend(graph.toll(payer), self.origin(payer), done);
                while let Some((index, word)) = words.next_back() {
                    site = word.pick(word.lowest_bit() + 64 * index, site);
                }
                visit(site);
                let single = self.single(site, graph.range(id), width);
                let more = self.with_int(id, site, Goal::Words(width));
                for index in 0..width {
                    let new = more[index].without(reached[index].get());
                    reached[index].set(reached[index].get() | new);
                    open[index].set(open[index].get() ^ single[index] | new);
                }
                asm.jump(again);
            });
            Values::new()
        });
        reached.iter().map(|word| word.get()).collect()
    }

    /// As an `I8`.
    pub(super) fn is_among(&self, numbers: &[i32], item: Id, range: Interval) -> Value<'t> {
        let number = self.int(item);
        if numbers.iter().copied().eq(range.iter()) {
            (number - range.least).below(range.count())
        } else if range.count() <= 64 {
            let [mask] = words_of(
                &numbers
                    .iter()
                    .map(|number| number - range.least)
                    .collect::<Vec<_>>(),
                1,
            )[..] else {
                return number;
            };
            let own = self.graph.range(item);
            let moved = if own.is_within(range) {
                Interval::below(64)
            } else {
                Interval::ANY
            };
            contains(&[self.asm.word(mask)], number - range.least, moved)
        } else {
            let bytes = || {
                let mut bytes = vec![0u8; range.count() as usize + 1];
                numbers
                    .iter()
                    .for_each(|number| bytes[(number - range.least) as usize] = 1);
                bytes
            };
            self.table(numbers.as_ptr(), 0, bytes)
                .index((number - range.least).unsigned_min(range.count()), 1)
                .get(I8)
        }
    }
}
