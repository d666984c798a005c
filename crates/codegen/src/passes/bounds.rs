//! Settles comparisons by the least and the greatest that each number can be. Most tests that a site is on the board go.

use gdc_ir::{Comparison, Geometry, NodeId, Op, Plane, Program, Type};

use crate::rewrite::{Args, Rewriter};
use crate::scoped::{self, ScopedPass};

/// Of a number, or of the items of a set or a list. Both ends are included.
type Interval = (i32, i32);

const ANY: Interval = (i32::MIN, i32::MAX);

pub(crate) fn bounds(program: &Program) -> Program {
    scoped::run(program, Bounds { intervals: Vec::new() })
}

struct Bounds {
    /// By new node.
    intervals: Vec<Interval>,
}

fn hull(intervals: impl IntoIterator<Item = Interval>) -> Interval {
    intervals.into_iter().reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or(ANY)
}

fn spanning<'a>(numbers: impl IntoIterator<Item = &'a i32>) -> Interval {
    hull(numbers.into_iter().map(|&number| (number, number)))
}

fn settled(comparison: Comparison, a: Interval, b: Interval) -> Option<bool> {
    // The three ways that the two can lie, as far as each is possible.
    let ways = [(a.0 < b.1, 0, 1), (a.0 <= b.1 && b.0 <= a.1, 0, 0), (a.1 > b.0, 1, 0)];
    let mut answers = ways.into_iter().filter(|way| way.0).map(|(_, a, b)| comparison.holds(a, b));
    answers.next().filter(|&first| answers.all(|answer| answer == first))
}

impl Bounds {
    fn of(&self, program: &Program, op: &Op, args: &[NodeId]) -> Interval {
        let arg = |index: usize| self.intervals[args[index].0 as usize];
        let sites = |on| (0, (program.schema.board.board.sites(on).count() as i32 - 1).max(0));
        match *op {
            Op::Int(number) => (number, number),
            Op::Numbers(ref numbers) => spanning(numbers.iter()),
            Op::Row(ref rows) => spanning(rows.iter().flatten()),
            Op::Lookup(ref table) => spanning(table.values.iter().chain([&table.otherwise])),
            Op::Len => (0, i32::MAX),
            Op::Plane(Plane::Occupied | Plane::Owner | Plane::Piece, on) => sites(on),
            Op::Board(Geometry::Steps | Geometry::Ray | Geometry::Axis { .. } | Geometry::WalkEnds(_), on) => sites(on),
            Op::Range => hull([arg(0), arg(1)]),
            Op::Filter(_) | Op::TakeWhile(_) | Op::Intersect | Op::Subtract | Op::Convert => arg(0),
            Op::Slice | Op::Reverse | Op::Distinct | Op::Sort => arg(0),
            Op::Map(_) | Op::Image(_) | Op::Let(_) | Op::Do => arg(1),
            Op::Join | Op::ListOf | Op::Flood(_) => hull((0..args.len()).map(arg)),
            Op::If | Op::Switch => hull((1..args.len()).map(arg)),
            Op::Nth => hull([arg(0), arg(2)]),
            _ => ANY,
        }
    }
}

impl ScopedPass for Bounds {
    type Fact = Interval;

    fn fact(&mut self, rewriter: &Rewriter, binder: NodeId, first: NodeId) -> Option<Interval> {
        // A flood goes on from its seeds to whatever its body gives.
        let is_from_first = !matches!(rewriter.old.node(binder).op, Op::Flood(_));
        Some(self.intervals[first.0 as usize]).filter(|&interval| is_from_first && interval != ANY)
    }

    fn rewrite(&mut self, rewriter: &mut Rewriter, old: NodeId, args: Args, fact: Option<Interval>) -> NodeId {
        let node = rewriter.old.node(old);
        let (least, most) = fact.unwrap_or_else(|| self.of(rewriter.old, &node.op, &args));
        let floor = if node.ty == Type::Set { 0 } else { i32::MIN };
        self.intervals.push((least.max(floor), most.max(floor)));
        // Anything else may have a fault or an effect, and so must still be evaluated.
        let is_leaf = |&arg: &NodeId| matches!(rewriter.op(arg), Op::Int(_) | Op::Local(_));
        if let Op::Compare(comparison) = node.op
            && args.iter().all(is_leaf)
            && let Some(holds) =
                settled(comparison, self.intervals[args[0].0 as usize], self.intervals[args[1].0 as usize])
        {
            return rewriter.replace(old, Op::Bool(holds), Args::new());
        }
        rewriter.copy(old, args)
    }
}
