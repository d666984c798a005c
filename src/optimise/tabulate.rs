//! Tables for whatever depends only on one variable, such as a site, and on who is to move or who is next.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

use crate::ir::{Chance, Cond, Int, Machine, Reads, Region, RegionForm, Rules, Seat, Setting, Var};
use crate::state::{Layer, SiteSet};

/// Larger tables would slow compiling, and not stay in the cache.
const MAX_ENTRIES: usize = 2048;

struct Table<T> {
    var: Var,
    seat: Seat,
    /// The variable's values are from 0 up to this.
    width: usize,
    /// How far apart the rows of two players are; 0 if there is only one.
    stride: usize,
    values: Box<[T]>,
}

impl<T: Copy> Table<T> {
    /// `None` if the expression reads more, or fails: a fault belongs to the moment when the rule is reached.
    fn new(setting: &Setting, rules: &Rules, reads: Reads, eval: impl Fn(&mut Machine) -> T) -> Option<Self> {
        let var = [Var::From, Var::To, Var::Between, Var::Site].into_iter().find(|&var| reads.uses(var))?;
        let others = reads ^ Reads::var(var);
        let (seat, rows) = match others {
            Reads::MOVER => (Seat::Mover, setting.everybody() + 1),
            Reads::NEXT => (Seat::Next, setting.everybody() + 1),
            _ if others.is_empty() => (Seat::Mover, 1),
            _ => return None,
        };
        let width = setting.layout.numbered();
        if width * rows as usize > MAX_ENTRIES {
            return None;
        }
        let (mut m, mut values) = (Machine::new(setting, rules, Chance::seeded(0)), Vec::new());
        for (player, site) in (0..rows).flat_map(|player| (0..width as i32).map(move |site| (player, site))) {
            (m.state.turn.mover, m.state.turn.next, m.vars[var]) = (player, player, site);
            values.push(eval(&mut m));
        }
        let stride = if rows > 1 { width } else { 0 };
        m.take_fault().is_ok().then(|| Self { var, seat, width, stride, values: values.into() })
    }

    #[inline(always)]
    fn get(&self, m: &Machine) -> Option<T> {
        let site = m.vars[self.var] as u32 as usize;
        self.values.get(self.seat.of(m) as u32 as usize * self.stride + site).copied().filter(|_| site < self.width)
    }
}

pub(crate) fn int(setting: &Setting, rules: &Rules, int: Int) -> Int {
    let (Int::Computed(reads, _) | Int::Count(reads, _)) = int else { return int };
    match Table::new(setting, rules, reads, |m| int.eval(m)) {
        Some(table) => Int::new(reads, move |m| table.get(m).unwrap_or_else(|| int.eval(m))),
        None => int,
    }
}

pub(crate) fn cond(setting: &Setting, rules: &Rules, cond: Cond) -> Cond {
    match Table::new(setting, rules, cond.reads(), |m| cond.eval(m)) {
        Some(table) => cond.clone().tested_by(move |m| table.get(m).unwrap_or_else(|| cond.eval(m))),
        None => cond,
    }
}

/// The sites for which a condition holds when one of these variables names them, if nothing else on the board matters.
pub(super) fn sites(setting: &Setting, rules: &Rules, cond: &Cond, vars: [Var; 2]) -> Option<Region> {
    let table = Table::new(setting, rules, cond.reads(), |m| cond.eval(m)).filter(|table| vars.contains(&table.var))?;
    let holding = |row: &[bool]| (0..).zip(row).filter(|(_, holds)| **holds).map(|(site, _)| site).collect();
    let mut rows: Vec<SiteSet> = table.values.chunks(table.width.max(1)).map(holding).collect();
    let form = if table.stride == 0 { RegionForm::Fixed(rows.pop()?) } else { RegionForm::BySeat(table.seat, rows) };
    Some(Region::with_form(cond.reads() ^ Reads::var(table.var), form))
}

/// Remembers the values of an expression that depends on nothing else once `(from)` and `(to)` are sites of the board.
pub(crate) fn by_ends(layer: Layer, int: Int) -> Int {
    const UNKNOWN: i32 = i32::MIN;
    let (count, known) = (layer.count(), OnceLock::<Box<[AtomicI32]>>::new());
    if count > 128 {
        return int;
    }
    Int::new(int.reads(), move |m| {
        let (from, to) = (m.vars[Var::From], m.vars[Var::To]);
        if !(layer.on_board(from) && layer.on_board(to)) {
            return int.eval(m);
        }
        let known = known.get_or_init(|| (0..count * count).map(|_| AtomicI32::new(UNKNOWN)).collect());
        let entry = &known[from as usize * count + to as usize];
        if entry.load(Relaxed) == UNKNOWN {
            entry.store(int.eval(m), Relaxed);
        }
        entry.load(Relaxed)
    })
}
