//! Where the members of a set lead, for all of them at once: by shifts where the table is regular, or else by bytes.

use std::collections::BTreeMap;

use gdc_ir::{Local, Op};

use super::assembler::Values;
use super::control::Translator;
use super::value::Var;
use crate::graph::Id;

/// A table that takes more instructions than this is gone through member by member.
const MAX_COST: usize = 400;

/// How one word of the result is found.
enum Word {
    /// By word of the source and distance to the left, the bits that come from there.
    Shifts(BTreeMap<(usize, i32), u64>),
    /// By byte of the source, what each of its bits leads to.
    Bytes(BTreeMap<usize, [u64; 8]>),
}

impl Word {
    fn cost(&self) -> usize {
        match self {
            Self::Shifts(shifts) => 3 * shifts.len(),
            Self::Bytes(bytes) => 4 * bytes.len(),
        }
    }
}

pub(super) struct Mapping(Vec<Word>);

impl Mapping {
    fn new(rows: &[Box<[i32]>], count: usize) -> Self {
        let mut words: Vec<(BTreeMap<_, u64>, BTreeMap<_, [u64; 8]>)> =
            vec![Default::default(); count];
        for (from, row) in rows.iter().enumerate() {
            for &to in row.iter().filter(|&&to| (to as usize) < 64 * count) {
                let ((shifts, bytes), bit) = (&mut words[to as usize / 64], 1 << (to % 64));
                *shifts
                    .entry((from / 64, to % 64 - from as i32 % 64))
                    .or_default() |= bit;
                bytes.entry(from / 8).or_default()[from % 8] |= bit;
            }
        }
        let cheaper = |(shifts, bytes)| {
            std::cmp::min_by_key(Word::Shifts(shifts), Word::Bytes(bytes), Word::cost)
        };
        Self(words.into_iter().map(cheaper).collect())
    }
}

impl<'t> Translator<'t> {
    /// For a node that looks a set up by a local, if doing that for so many members at once is worth it.
    pub(super) fn mapping(
        &self,
        row: Id,
        item: Local,
        members: u32,
        count: usize,
    ) -> Option<Mapping> {
        let Op::Row(rows) = self.graph.op(row) else {
            return None;
        };
        let mapping = (*self.graph.op(self.graph.arg(row, 0)) == Op::Local(item))
            .then(|| Mapping::new(rows, count))?;
        let cost: usize = mapping.0.iter().map(Word::cost).sum();
        (cost <= MAX_COST.min((members as usize).saturating_mul(8 + 2 * count))).then_some(mapping)
    }

    pub(super) fn mapped(&self, mapping: &Mapping, source: &Values<'t>) -> Values<'t> {
        let asm = self.asm;
        let word = |word: &Word| {
            let parts: Values = match word {
                Word::Shifts(shifts) => (shifts.iter())
                    .filter_map(|(&(from, by), &mask)| {
                        source
                            .get(from)
                            .map(|&from| if by < 0 { from >> -by } else { from << by } & mask)
                    })
                    .collect(),
                Word::Bytes(bytes) => (bytes.iter())
                    .filter_map(|(&byte, bits)| {
                        let of = |value: u64| {
                            gdc_ir::schema::bits(value).fold(0, |all, bit| all | bits[bit as usize])
                        };
                        let table = asm
                            .address(asm.keep((0..256).map(of).collect::<Vec<u64>>()))
                            .memory(super::memory::Region::Fixed);
                        Some(
                            table
                                .index(*source.get(byte / 8)? >> (8 * (byte % 8)) & 0xFF, 8)
                                .word(),
                        )
                    })
                    .collect(),
            };
            parts
                .into_iter()
                .reduce(|all, part| all | part)
                .unwrap_or_else(|| asm.word(0))
        };
        mapping.0.iter().map(word).collect()
    }

    /// A flood that goes to the neighbours of each site, among some that stay the same, a whole ring at a time.
    pub(super) fn flood_by_rings(&self, id: Id, item: Local, width: usize) -> Option<Values<'t>> {
        let (graph, next) = (self.graph, self.graph.arg(id, 1));
        let (&Op::Intersect, &[row, among]) = (graph.op(next), &graph.node(next).args[..]) else {
            return None;
        };
        let is_fit = graph.toll(id) == 0 && graph.is_idle(among) && !graph.reads(among, item);
        let mapping = self.mapping(row, item, 8, width).filter(|_| is_fit)?;
        let reached: Vec<Var> = self
            .words(graph.arg(id, 0), width)
            .into_iter()
            .map(Var::new)
            .collect();
        let among = self.words(among, width);
        let now = || -> Values { reached.iter().map(|word| word.get()).collect() };
        self.asm.repeat(self.asm.block(), |blocks| {
            let (old, mut any) = (now(), self.asm.word(0));
            for (index, near) in self.mapped(&mapping, &old).into_iter().enumerate() {
                let new = (near & among[index]).without(old[index]);
                reached[index].set(old[index] | new);
                any = any | new;
            }
            self.asm.branch(any, blocks);
        });
        Some(now())
    }
}
