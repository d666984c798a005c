//! What is known of each node before play: its footprint, its bounds and its size.

use gdc_board::{Absolute, SiteType};
use gdc_ir::schema::Features;
use gdc_ir::{
    Arith, Callees, Field, Footprint, Geometry, MoveFact, Node, Op, Plane, TurnField, Type,
};

use super::{Graph, Id};

/// The greatest cost of a loop that counts no steps.
const UNMETERED: u32 = 4000;

/// Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Interval {
    pub(crate) least: i32,
    pub(crate) greatest: i32,
}

impl Interval {
    pub(crate) const ANY: Self = Self::new(i32::MIN, i32::MAX);
    const EMPTY: Self = Self::new(i32::MAX, i32::MIN);

    pub(crate) const fn new(least: i32, greatest: i32) -> Self {
        Self { least, greatest }
    }

    /// From 0 up to a count.
    pub(crate) fn below(count: usize) -> Self {
        Self::new(0, i32::try_from(count).unwrap_or(i32::MAX) - 1)
    }

    pub(crate) fn of<'a>(numbers: impl IntoIterator<Item = &'a i32>) -> Self {
        numbers.into_iter().fold(Self::EMPTY, |all, &number| {
            all.hull(Self::new(number, number))
        })
    }

    pub(crate) fn hull(self, other: Self) -> Self {
        Self::new(
            self.least.min(other.least),
            self.greatest.max(other.greatest),
        )
    }

    pub(crate) fn meet(self, other: Self) -> Self {
        Self::new(
            self.least.max(other.least),
            self.greatest.min(other.greatest),
        )
    }

    pub(crate) fn is_within(self, other: Self) -> bool {
        self.count() == 0 || other.hull(self) == other
    }

    pub(crate) fn count(self) -> u64 {
        (i64::from(self.greatest) - i64::from(self.least) + 1).max(0) as u64
    }

    pub(crate) fn iter(self) -> std::ops::RangeInclusive<i32> {
        self.least..=self.greatest
    }

    fn combined(self, op: Arith, other: Self) -> Self {
        let corners = |combine: fn(i64, i64) -> i64| {
            let all = [self.least, self.greatest]
                .map(|a| [other.least, other.greatest].map(|b| combine(a.into(), b.into())));
            let ends = all
                .as_flattened()
                .iter()
                .fold((i64::MAX, i64::MIN), |ends, &one| {
                    (ends.0.min(one), ends.1.max(one))
                });
            i32::try_from(ends.0)
                .and_then(|least| Ok(Self::new(least, ends.1.try_into()?)))
                .unwrap_or(Self::ANY)
        };
        match op {
            _ if self.count() == 0 || other.count() == 0 => Self::EMPTY,
            Arith::Add => corners(|a, b| a + b),
            Arith::Sub => corners(|a, b| a - b),
            Arith::Mul => corners(|a, b| a * b),
            Arith::Min => corners(i64::min),
            Arith::Max => corners(i64::max),
            Arith::Div if other.least > 0 => corners(|a, b| a / b),
            Arith::Rem if other.least > 0 => Self::new(
                if self.least < 0 {
                    1 - other.greatest
                } else {
                    0
                },
                other.greatest - 1,
            ),
            _ => Self::ANY,
        }
    }
}

/// What a node or a local can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bounds {
    /// Of a number, or of the items of a sequence.
    pub(crate) range: Interval,
    /// The most items that a sequence has.
    pub(crate) most: u32,
}

impl Bounds {
    pub(crate) const ANY: Self = Self {
        range: Interval::ANY,
        most: u32::MAX,
    };
}

#[derive(Clone, Debug)]
pub(crate) struct Facts {
    pub(crate) footprint: Footprint,
    pub(crate) bounds: Bounds,
    /// How many nodes it would have as a tree.
    pub(crate) size: u32,
    /// About how many nodes are evaluated for it, at worst.
    pub(crate) cost: u32,
    /// A bit for each ambient local that is bound inside it.
    pub(crate) rebinds: u32,
    /// It has a loop or a call in it.
    pub(crate) loops: bool,
    /// It reads a table of the board.
    pub(crate) reads_board: bool,
    /// It has a call, or a value that is made of moves or actions, in it.
    pub(crate) nests: bool,
}

impl Graph {
    pub(super) fn work_out(&self, node: &Node) -> Facts {
        let callees = Callees {
            functions: &self.callees,
            consequences: &self.consequences,
        };
        let mut footprint = Footprint::of(node, |arg| self.footprint(arg), &callees);
        if matches!(node.op, Op::Arith(Arith::Div | Arith::Rem))
            && self.range(node.args[1]).least > 0
        {
            footprint.may_fail = node.args.iter().any(|&arg| self.footprint(arg).may_fail);
        }
        let bound = node.op.binds();
        let calls = matches!(node.op, Op::Call(_) | Op::Perform);
        let mut facts = Facts {
            footprint,
            bounds: self.bounds_of(node),
            size: 1,
            cost: 1,
            rebinds: bound.map_or(0, |local| 1u32.unbounded_shl(local.index)),
            loops: calls
                || node.op == Op::While
                || bound.is_some() && !matches!(node.op, Op::Let(_)),
            reads_board: matches!(node.op, Op::Board(..)),
            nests: calls || matches!(node.ty, Type::Moves | Type::Listing | Type::Actions),
        };
        for arg in node.args.iter().map(|&arg| self.facts(arg)) {
            facts.size = facts.size.saturating_add(arg.size);
            facts.rebinds |= arg.rebinds;
            facts.loops |= arg.loops;
            facts.reads_board |= arg.reads_board;
            facts.nests |= arg.nests;
        }
        facts.cost = self.cost_of(node, facts.bounds);
        facts
    }

    fn cost_of(&self, node: &Node, own: Bounds) -> u32 {
        let cost = |index: usize| self.facts(node.args[index]).cost;
        let all = |ids: &[Id]| {
            ids.iter()
                .map(|&id| self.facts(id).cost)
                .fold(1, u32::saturating_add)
        };
        let looped = |turns: u32| cost(1).saturating_mul(turns).saturating_add(cost(0));
        match node.op {
            Op::Perform if matches!(self.op(node.args[0]), Op::Act(..)) => cost(0),
            Op::Call(_) | Op::While | Op::Perform => u32::MAX,
            Op::If | Op::Switch => (1..node.args.len())
                .map(cost)
                .fold(0, u32::max)
                .saturating_add(cost(0)),
            Op::Flood(_) => looped(own.most),
            Op::Image(_) if node.ty == Type::Set && matches!(self.op(node.args[1]), Op::Row(_)) => {
                cost(0).saturating_add(self.most(node.args[0]).min(100))
            }
            Op::Let(_) => all(&node.args),
            ref op if op.binds().is_some() => looped(self.most(node.args[0])),
            _ => all(&node.args),
        }
    }

    /// The steps that a loop pays for each item, in every back end. One that cannot take long pays none.
    pub(crate) fn toll(&self, id: Id) -> usize {
        match self.facts(self.arg(id, 1)).cost {
            _ if self.facts(id).cost <= UNMETERED => 0,
            cost @ ..=UNMETERED => 1 + cost as usize / 32,
            _ => 1,
        }
    }

    /// Whether it is a row of a table whose rows each ascend or descend, within the first word of a set.
    pub(crate) fn is_straight(&self, id: Id) -> bool {
        let is_straight =
            |row: &[i32]| row.is_sorted_by(|a, b| a < b) || row.is_sorted_by(|a, b| a > b);
        matches!(self.op(id), Op::Row(rows) if self.range(id).is_within(Interval::below(64)) && rows.iter().all(|row| is_straight(row)))
    }

    /// Whether it looks for a member of a small flood, and so may test each as it is reached, the lowest first.
    pub(crate) fn is_search(&self, id: Id) -> bool {
        let flood = self.arg(id, 0);
        let is_small = |&arg: &Id| self.range(arg).is_within(Interval::below(1024));
        let is_set = self.ty(flood) == Type::Set && self.node(flood).args.iter().all(is_small);
        matches!((self.op(id), self.op(flood)), (Op::Exists(own), Op::Flood(_)) if !own.is_ambient())
            && self
                .op(flood)
                .binds()
                .is_some_and(|item| !item.is_ambient())
            && is_set
            && self.is_idle(id)
    }

    pub(crate) fn sites(&self, on: SiteType) -> Interval {
        Interval::below(self.schema().board.board.sites(on).count())
    }

    fn bounds_of(&self, node: &Node) -> Bounds {
        let (range, most) = match node.ty {
            Type::Int => (self.range_of_number(node), 1),
            Type::Bool => (Interval::new(0, 1), 1),
            Type::List => self.bounds_of_items(node),
            Type::Set => {
                let (range, most) = self.bounds_of_items(node);
                let range = range.meet(Interval::below(1 << 16));
                (range, most.min(range.count() as u32))
            }
            Type::Moves | Type::Listing => (Interval::ANY, self.most_moves(node)),
            _ => return Bounds::ANY,
        };
        Bounds { range, most }
    }

    fn most_moves(&self, node: &Node) -> u32 {
        let most = |index: usize| self.most(node.args[index]);
        match node.op {
            Op::Local(local) => self.bounds_of_local(local).most,
            Op::Fail(_) => 0,
            Op::Emit(_) | Op::Offer | Op::Reissue | Op::Pick(_) => 1,
            Op::Seq => (0..node.args.len()).map(most).fold(0, u32::saturating_add),
            Op::FirstNonEmpty => (0..node.args.len()).map(most).fold(0, u32::max),
            Op::If | Op::Switch => (1..node.args.len()).map(most).fold(0, u32::max),
            Op::ForEach(_) => most(0).saturating_mul(most(1)),
            Op::FirstGiving(_) | Op::Let(_) | Op::Do | Op::Before | Op::After | Op::Credit => {
                most(1)
            }
            Op::Then(_) | Op::Keep(_) | Op::Best(_) | Op::Suppose | Op::Listed | Op::Filter(_) => {
                most(0)
            }
            _ => u32::MAX,
        }
    }

    fn range_of_number(&self, node: &Node) -> Interval {
        let (arg, schema) = (|index: usize| self.range(node.args[index]), self.schema());
        let length = || self.most(node.args[0]).min(i32::MAX as u32) as i32;
        match node.op {
            Op::Int(number) => Interval::new(number, number),
            Op::Local(local) => self.bounds_of_local(local).range,
            Op::Arith(op) => arg(0).combined(op, arg(1)),
            Op::Lookup(ref table) => {
                let is_total = arg(0).is_within(Interval::below(table.values.len()));
                Interval::of(
                    table
                        .values
                        .iter()
                        .chain(Some(&table.otherwise).filter(|_| !is_total)),
                )
            }
            Op::Clamp([least, greatest]) => Interval::new(least, greatest),
            Op::Draw | Op::Uniform => Interval::new(0, arg(0).greatest.max(1) - 1),
            Op::Roll => Interval::new(0, arg(1).greatest.max(1) - 1),
            Op::Turn(TurnField::IsOver | TurnField::ChoseNext | TurnField::AllPassed) => {
                Interval::new(0, 1)
            }
            Op::MoveFact(MoveFact::IsPass | MoveFact::Is(_)) => Interval::new(0, 1),
            Op::Cell(field, _) | Op::CellAt(field, _) => match field {
                Field::What => Interval::below(schema.pieces.len()),
                Field::Who => Interval::new(
                    0,
                    schema
                        .pieces
                        .iter()
                        .map(|piece| piece.owner)
                        .max()
                        .unwrap_or(0),
                ),
                Field::Height if !schema.has(Features::STACKING) => Interval::new(0, 1),
                Field::Height => Interval::new(0, i32::MAX - 1),
                _ => Interval::ANY,
            },
            Op::Board(..) => Interval::new(0, i32::MAX - 1),
            Op::Len => Interval::new(0, length()),
            Op::IndexOf => Interval::new(-1, length() - 1),
            Op::Nth => arg(0).hull(arg(2)),
            Op::Let(_) | Op::Do => arg(1),
            Op::Suppose => arg(0),
            Op::If | Op::Switch => (1..node.args.len())
                .map(arg)
                .fold(Interval::EMPTY, Interval::hull),
            _ => Interval::ANY,
        }
    }

    fn bounds_of_items(&self, node: &Node) -> (Interval, u32) {
        let range = |index: usize| self.range(node.args[index]);
        let most = |index: usize| self.most(node.args[index]);
        let hull = |first: usize| {
            (first..node.args.len())
                .map(range)
                .fold(Interval::EMPTY, Interval::hull)
        };
        let clamped = |count: u64| count.min(u32::MAX.into()) as u32;
        let directions = Interval::below(Absolute::VALUES.len());
        match node.op {
            Op::Local(local) => (
                self.bounds_of_local(local).range,
                self.bounds_of_local(local).most,
            ),
            Op::Numbers(ref numbers) => (Interval::of(numbers.iter()), numbers.len() as u32),
            Op::Row(ref rows) => (
                Interval::of(rows.iter().flatten()),
                rows.iter().map(|row| row.len() as u32).max().unwrap_or(0),
            ),
            Op::Players(_) => (Interval::below(32), 32),
            Op::Plane(Plane::Holding, on) => (
                self.sites(on)
                    .hull(Interval::new(0, self.schema().layout.hand_sites().end - 1)),
                u32::MAX,
            ),
            Op::Plane(_, on) => (self.sites(on), u32::MAX),
            Op::Board(ref geometry, on) => match *geometry {
                Geometry::Steps | Geometry::Ray | Geometry::Axis { .. } | Geometry::WalkEnds(_) => {
                    (self.sites(on), u32::MAX)
                }
                Geometry::Footprint => {
                    let walks = self.schema().pieces.iter().flat_map(|piece| &piece.walks);
                    (
                        self.sites(on),
                        1 + walks.map(Vec::len).max().unwrap_or(0) as u32,
                    )
                }
                Geometry::Incident(other) => (self.sites(other), u32::MAX),
                Geometry::Specific => (directions.hull(range(1)), u32::MAX),
                Geometry::Relative { .. } | Geometry::WaysBetween => (directions, u32::MAX),
                Geometry::HeadingBetween { .. } => (directions, 1),
                _ => (Interval::ANY, u32::MAX),
            },
            Op::ListOf => (hull(0), node.args.len() as u32),
            Op::Range => {
                let items = Interval::new(range(0).least, range(1).greatest);
                (items, clamped(items.count()))
            }
            Op::Join => (
                hull(0),
                clamped(
                    (0..node.args.len())
                        .map(|index| u64::from(most(index)))
                        .sum(),
                ),
            ),
            Op::Slice => (range(0), most(0).min(range(2).greatest.max(0) as u32)),
            Op::Intersect if node.ty == Type::Set => {
                (range(0).meet(range(1)), most(0).min(most(1)))
            }
            Op::Intersect => (range(0).meet(range(1)), most(0)),
            Op::Filter(_) | Op::TakeWhile(_) | Op::Subtract | Op::Convert | Op::Suppose => {
                (range(0), most(0))
            }
            Op::Reverse | Op::Distinct | Op::Sort => (range(0), most(0)),
            Op::Map(_) => (range(1), most(0)),
            Op::Image(_) => (range(1), most(0).saturating_mul(most(1))),
            Op::Flood(_) => (hull(0), clamped(hull(0).count())),
            Op::Let(_) | Op::Do => (range(1), most(1)),
            Op::If | Op::Switch => (hull(1), (1..node.args.len()).map(most).max().unwrap_or(0)),
            _ => (Interval::ANY, u32::MAX),
        }
    }
}
