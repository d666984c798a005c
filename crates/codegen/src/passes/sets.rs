//! Tests all the sites of a set at once, by set algebra on the planes of the position. What cannot be is tested after.

use gdc_board::SiteType;
use gdc_ir::schema::Features;
use gdc_ir::{Arith, Comparison, Field, Local, Op, Plane, Type};

use crate::closures::Fragment;
use crate::graph::{Args, Bounds, Graph, Id, Interval, Map};

/// The sets that are held as bits.
pub(super) const SMALL: Interval = Interval::new(0, 383);

/// A set of more nodes than this is not worth finding for one run along a ray.
const MAX_SIZE_FOR_A_RUN: u32 = 24;

pub(super) fn set_algebra(graph: &mut Graph) {
    graph.rewrite_upwards(rewrite);
}

fn rewrite(graph: &mut Graph, id: Id) -> Id {
    let (op, ty, args) = (graph.op(id).clone(), graph.ty(id), graph.args(id));
    if let Op::TakeWhile(item) = op
        && graph.is_straight(args[0])
        && let Some(set) = passing(graph, item, args[1])
        && !graph.facts(set).loops
        && graph.size(set) <= MAX_SIZE_FOR_A_RUN
    {
        let name = graph.get(item);
        let test = graph.add(Op::Member, Type::Bool, &[set, name]);
        return graph.add(op, ty, &[args[0], test]);
    }
    // Whether a list is empty depends on its members alone.
    if matches!(op, Op::Compare(Comparison::Equal | Comparison::NotEqual))
        && (graph.op(args[0]), graph.as_int(args[1])) == (&Op::Len, Some(0))
        && let list = graph.arg(args[0], 0)
        && matches!(graph.op(list), Op::Intersect | Op::Subtract)
        && let Some(set) = as_set(graph, list, &Map::default())
    {
        let length = graph.len(set);
        return graph.remake(id, &[length, args[1]]);
    }
    let ignores_order = match op {
        Op::Exists(_) => graph.is_idle(args[1]),
        Op::Image(_) | Op::Flood(_) => ty == Type::Set && graph.is_idle(args[1]),
        Op::Convert => ty == Type::Set,
        Op::Member => graph.facts(args[0]).loops,
        Op::Len => has_no_repeats(graph, args[0]),
        _ => false,
    };
    let new = match ignores_order
        .then(|| as_set(graph, args[0], &Map::default()))
        .flatten()
    {
        // A test of each item of a short list is no quicker for a set, unless it can be made on all at once.
        Some(set)
            if set != args[0]
                && (graph.facts(args[0]).loops
                    || !matches!(op, Op::Exists(item) if is_opaque(graph, item, args[1]))) =>
        {
            let args: Args = [set].into_iter().chain(args[1..].iter().copied()).collect();
            graph.remake(id, &args)
        }
        _ => id,
    };
    sifted(graph, new)
        .or_else(|| summed(graph, new))
        .or_else(|| with_set_too(graph, new))
        .unwrap_or(new)
}

fn is_opaque(graph: &mut Graph, item: Local, test: Id) -> bool {
    graph
        .conjuncts(test)
        .into_iter()
        .all(|test| passing(graph, item, test).is_none())
}

fn has_no_repeats(graph: &Graph, id: Id) -> bool {
    match graph.op(id) {
        Op::Distinct | Op::Flood(_) => true,
        Op::Filter(_) | Op::Subtract | Op::Intersect | Op::Convert => {
            has_no_repeats(graph, graph.arg(id, 0))
        }
        Op::Row(rows) => rows
            .iter()
            .all(|row| row.len() < 32 && (1..row.len()).all(|at| !row[..at].contains(&row[at]))),
        _ => graph.ty(id) == Type::Set,
    }
}

/// The members of a list of sites, if they can be found without making the list. `known` has the sets of some locals.
fn as_set(graph: &mut Graph, id: Id, known: &Map<Id, Id>) -> Option<Id> {
    let (op, args) = (graph.op(id).clone(), graph.args(id));
    if graph.ty(id) != Type::List
        || !graph.is_idle(id)
        || !graph.range(id).is_within(SMALL)
        || graph.allowance < 0
    {
        return Some(id).filter(|_| graph.ty(id) == Type::Set);
    }
    let ordered = |numbers: &[i32]| {
        numbers
            .iter()
            .copied()
            .collect::<gdc_ir::schema::SiteSet>()
            .iter()
            .collect::<Box<[i32]>>()
    };
    let set_or_list = |graph: &mut Graph, arg: Id| as_set(graph, arg, known).unwrap_or(arg);
    let set = |graph: &mut Graph, arg: Id| {
        as_set(graph, arg, known).unwrap_or_else(|| graph.make(Op::Convert, Type::Set, &[arg]))
    };
    let (op, args): (Op, Args) = match op {
        Op::Numbers(numbers) => return Some(graph.numbers(Type::Set, ordered(&numbers))),
        Op::Local(_) => return known.get(&id).copied(),
        Op::Row(rows) => (Op::Row(rows.iter().map(|row| ordered(row)).collect()), args),
        Op::Distinct | Op::Sort | Op::Reverse | Op::Convert => return Some(set(graph, args[0])),
        Op::ListOf => (Op::Convert, Args::from_slice(&[id])),
        Op::Join => (op, args.into_iter().map(|part| set(graph, part)).collect()),
        Op::Filter(_) => (op, Args::from_slice(&[set(graph, args[0]), args[1]])),
        Op::Intersect | Op::Subtract => (
            op,
            Args::from_slice(&[set(graph, args[0]), set(graph, args[1])]),
        ),
        Op::Image(_) | Op::Flood(_) => (
            op,
            Args::from_slice(&[set_or_list(graph, args[0]), set(graph, args[1])]),
        ),
        Op::If | Op::Switch | Op::Let(_) => (
            op,
            [args[0]]
                .into_iter()
                .chain(args[1..].iter().map(|&case| set(graph, case)))
                .collect(),
        ),
        _ => return None,
    };
    graph.stand_for(id);
    let new = graph.make(op, Type::Set, &args);
    Some(sifted(graph, new).unwrap_or(new))
}

/// Where a list that is costly to make is mostly used as a set, binds that set too. The list may then seldom be needed.
fn with_set_too(graph: &mut Graph, id: Id) -> Option<Id> {
    let &Op::Let(list @ Local { ty: Type::List, .. }) = graph.op(id) else {
        return None;
    };
    let (value, body) = (graph.arg(id, 0), graph.arg(id, 1));
    if list.is_ambient()
        || !graph.facts(value).loops
        || !has_no_repeats(graph, value)
        || graph.footprint(body).assigns(list)
    {
        return None;
    }
    let set = as_set(graph, value, &Map::default())?;
    let local = graph.fresh(Type::Set, graph.facts(set).bounds);
    let (name, as_list) = (graph.get(list), graph.get(local));
    let as_list = graph.add(Op::Convert, Type::List, &[as_list]);
    fn visit(graph: &mut Graph, id: Id, list: Local, names: [Id; 2]) -> Id {
        let ignores_order = match graph.op(id) {
            Op::Len | Op::Member => true,
            Op::Exists(_) | Op::Image(_) | Op::Convert => {
                graph.is_idle(id) && graph.ty(id) != Type::List
            }
            _ => false,
        };
        if !graph.reads(id, list) || graph.allowance < 0 {
            return id;
        }
        let mut args: Args = graph
            .args(id)
            .into_iter()
            .map(|arg| visit(graph, arg, list, names))
            .collect();
        if ignores_order && is_only_reordered(graph, args[0], list) {
            args[0] = graph.replace(args[0], list, names[0], names[1]);
        }
        if args == graph.args(id) {
            return id;
        }
        let new = graph.remake(id, &args);
        rewrite(graph, new)
    }
    let body = Some(visit(graph, body, list, [name, as_list])).filter(|&new| new != body)?;
    let body = graph.with(list, value, body);
    Some(graph.with(local, set, body))
}

/// Whether another order of a list changes no more than the order of a sequence that is made from it.
fn is_only_reordered(graph: &Graph, id: Id, list: Local) -> bool {
    let node = graph.node(id);
    match node.op {
        Op::Local(_) => true,
        Op::Filter(_) | Op::Image(_) | Op::Map(_) => {
            is_only_reordered(graph, node.args[0], list)
                && !graph.reads(node.args[1], list)
                && graph.is_idle(id)
        }
        Op::Distinct | Op::Sort | Op::Convert | Op::Join | Op::Intersect | Op::Subtract => node
            .args
            .iter()
            .all(|&arg| is_only_reordered(graph, arg, list)),
        _ => !graph.reads(id, list),
    }
}

/// A loop over a set, with the tests of its items made on the whole set first.
fn sifted(graph: &mut Graph, id: Id) -> Option<Id> {
    let (Op::ForEach(item)
    | Op::FirstGiving(item)
    | Op::Exists(item)
    | Op::Filter(item)
    | Op::Image(item)) = *graph.op(id)
    else {
        return None;
    };
    let (mut items, body) = (graph.arg(id, 0), graph.arg(id, 1));
    if graph.ty(items) != Type::Set
        || !graph.range(items).is_within(SMALL)
        || graph.footprint(body).assigns(item)
    {
        return None;
    }
    let (guards, rest) = if graph.ty(body) == Type::Bool {
        (graph.conjuncts(body), graph.bool(true))
    } else {
        graph.guards(body)
    };
    let (mut left, mut may_skip) = (Args::new(), true);
    for guard in guards {
        may_skip &= graph.is_idle(guard);
        match (may_skip && graph.is_steady_in(guard, body))
            .then(|| passing(graph, item, guard))
            .flatten()
        {
            Some(passing) => items = graph.make(Op::Intersect, Type::Set, &[items, passing]),
            None => {
                if may_skip
                    && graph.is_steady_in(guard, body)
                    && let Some(occupied) = occupied_for(graph, item, guard)
                {
                    items = graph.make(Op::Intersect, Type::Set, &[items, occupied]);
                }
                left.push(guard);
            }
        }
    }
    if items == graph.arg(id, 0) {
        return None;
    }
    graph.stand_for(id);
    graph.remark("sites are tested all at once");
    let body = graph.when(&left, rest);
    Some(graph.remake(id, &[items, body]))
}

/// The occupied sites and those beyond the board, if a test of the count on a site fails where that is 0.
fn occupied_for(graph: &mut Graph, item: Local, test: Id) -> Option<Id> {
    let (&Op::Compare(comparison), &[cell, bound]) = (graph.op(test), &graph.args(test)[..]) else {
        return None;
    };
    let &Op::Cell(Field::Count | Field::Height, on) = graph.op(cell) else {
        return None;
    };
    let (range, board) = (graph.bounds_of_local(item).range, graph.sites(on));
    (*graph.op(graph.arg(cell, 0)) == Op::Local(item)
        && range.is_within(SMALL)
        && !comparison.holds(0, graph.as_int(bound)?))
    .then_some(())?;
    let none = graph.int(0);
    let parts = [
        graph.make(Op::Plane(Plane::Occupied, on), Type::Set, &[none]),
        graph.numbers(Type::Set, board.greatest + 1..=range.greatest),
    ];
    Some(graph.make(Op::Join, Type::Set, &parts))
}

/// A sum over a set, as one over the members that add anything, or as how many those are.
fn summed(graph: &mut Graph, id: Id) -> Option<Id> {
    let (&Op::Reduce(Arith::Add), &[numbers, first]) = (graph.op(id), &graph.args(id)[..]) else {
        return None;
    };
    let &Op::Map(item) = graph.op(numbers) else {
        return None;
    };
    let (mut items, mut term) = (graph.arg(numbers, 0), graph.arg(numbers, 1));
    if graph.ty(items) != Type::Set || !graph.is_idle(id) {
        return None;
    }
    while *graph.op(term) == Op::If && graph.as_int(graph.arg(term, 2)) == Some(0) {
        let Some(passing) = passing(graph, item, graph.arg(term, 0)) else {
            break;
        };
        (items, term) = (
            graph.make(Op::Intersect, Type::Set, &[items, passing]),
            graph.arg(term, 1),
        );
    }
    let piles =
        Features::COUNT | Features::STACKING | Features::LOOSE_SITES | Features::LARGE_PIECES;
    let is_any = graph.add(
        Op::Compare(Comparison::NotEqual),
        Type::Bool,
        &[term, first],
    );
    if graph.as_int(first) == Some(0)
        && let Some(occupied) = occupied_for(graph, item, is_any)
    {
        items = graph.make(Op::Intersect, Type::Set, &[items, occupied]);
        term = if graph.schema().has(piles) || matches!(graph.op(occupied), Op::Join) {
            term
        } else {
            graph.int(1)
        };
    }
    if graph.as_int(term).is_some() {
        let count = graph.len(items);
        let sum = graph.arith(Arith::Mul, count, term);
        return Some(graph.arith(Arith::Add, sum, first));
    }
    let numbers = graph.remake(numbers, &[items, term]);
    Some(graph.remake(id, &[numbers, first]))
}

/// A set that has just those values of a local, within its bounds, for which a test holds.
pub(super) fn passing(graph: &mut Graph, item: Local, test: Id) -> Option<Id> {
    let (range, args) = (graph.bounds_of_local(item).range, graph.args(test));
    if !range.is_within(SMALL) || !graph.is_idle(test) || graph.allowance < 0 {
        return None;
    }
    let every = graph.numbers(Type::Set, range.iter());
    let is_item = |graph: &Graph, id: Id| *graph.op(id) == Op::Local(item);
    let complement =
        |graph: &mut Graph, set: Id| graph.make(Op::Subtract, Type::Set, &[every, set]);
    if !graph.reads(test, item) {
        return (!graph.facts(test).loops).then(|| graph.when(&[test], every));
    } else if graph.is_static(test) && graph.footprint(test).free.indices().count() == 1 {
        let passed = values_passing(graph, item, test, range)?;
        return Some(graph.numbers(Type::Set, passed));
    }
    if let Some(passing) = by_field(graph, item, test, every) {
        return Some(passing);
    }
    Some(match *graph.op(test) {
        Op::Let(local)
            if !local.is_ambient()
                && !graph.facts(args[0]).loops
                && !graph.footprint(args[1]).assigns(local) =>
        {
            let test = graph.substitute(args[1], local, args[0]);
            passing(graph, item, test)?
        }
        Op::Not => passing(graph, item, args[0]).map(|set| complement(graph, set))?,
        Op::Any => {
            let parts: Args = args
                .into_iter()
                .map(|part| passing(graph, item, part))
                .collect::<Option<_>>()?;
            graph.make(Op::Join, Type::Set, &parts)
        }
        Op::All => args.into_iter().try_fold(every, |all, part| {
            passing(graph, item, part)
                .map(|part| graph.make(Op::Intersect, Type::Set, &[part, all]))
        })?,
        Op::Member if is_item(graph, args[1]) && !graph.reads(args[0], item) => {
            as_set(graph, args[0], &Map::default())
                .unwrap_or_else(|| graph.make(Op::Convert, Type::Set, &[args[0]]))
        }
        _ if let Some(on) = board_asked(graph, item, test)
            && !range.is_within(graph.sites(on)) =>
        {
            beyond_the_board(graph, item, test, graph.sites(on))?
        }
        Op::Member
            if let Op::Cell(field, on) = *graph.op(args[1])
                && graph.as_numbers(args[0]).is_none() =>
        {
            (is_item(graph, graph.arg(args[1], 0)) && !graph.reads(args[0], item)).then_some(())?;
            let plane = plane_of(field)?;
            let without = with_value(graph, field, on, every, &[0])?;
            let value = graph.fresh_item(args[0]);
            let name = graph.get(value);
            let is_none = graph.compare_with(Comparison::Equal, name, 0);
            let with = graph.make(Op::Plane(plane, on), Type::Set, &[name]);
            let each = graph.choose(is_none, without, with);
            graph.make(Op::Image(value), Type::Set, &[args[0], each])
        }
        Op::Compare(comparison @ (Comparison::Equal | Comparison::NotEqual))
            if graph.as_int(args[1]).is_none() =>
        {
            let (own, other) = if graph.reads(args[0], item) {
                (args[0], args[1])
            } else {
                (args[1], args[0])
            };
            let equal = match *graph.op(own) {
                _ if graph.reads(other, item) => return None,
                Op::Local(_) => {
                    let only = graph.make(Op::ListOf, Type::List, &[other]);
                    graph.make(Op::Convert, Type::Set, &[only])
                }
                Op::Cell(field, on)
                    if is_item(graph, graph.arg(own, 0)) && range.is_within(graph.sites(on)) =>
                {
                    let plane = plane_of(field)?;
                    let without = with_value(graph, field, on, every, &[0])?;
                    graph.bind(other, |graph, number| {
                        let is_none = graph.compare_with(Comparison::Equal, number, 0);
                        let with = graph.make(Op::Plane(plane, on), Type::Set, &[number]);
                        graph.choose(is_none, without, with)
                    })
                }
                _ => return None,
            };
            if comparison == Comparison::Equal {
                equal
            } else {
                complement(graph, equal)
            }
        }
        Op::Compare(_) | Op::Member => {
            let cell = args[usize::from(*graph.op(test) == Op::Member)];
            let &Op::Cell(field, on) = graph.op(cell) else {
                return None;
            };
            if !is_item(graph, graph.arg(cell, 0)) {
                return None;
            } else if let (
                Field::State,
                Op::Compare(comparison @ (Comparison::Equal | Comparison::NotEqual)),
            ) = (field, graph.op(test).clone())
            {
                let state = graph.as_int(args[1]).filter(|state| {
                    (0..=16).contains(state) && graph.schema().has(Features::STATE_PLANES)
                })?;
                let plane = graph.make(Op::Plane(Plane::State, on), Type::Set, &args[1..]);
                return Some(if (comparison == Comparison::Equal) == (state != 0) {
                    plane
                } else {
                    complement(graph, plane)
                });
            }
            let (&Op::Compare(comparison), Field::Count | Field::Height, Some(0)) =
                (graph.op(test), field, graph.as_int(args[1]))
            else {
                return None;
            };
            let value = [Comparison::Equal, Comparison::NotEqual]
                .iter()
                .position(|&known| known == comparison)?;
            with_value(graph, field, on, every, &[value as i32])?
        }
        _ => return None,
    })
}

/// For a test that asks only about the kind, or only about the owner, of the piece on a site of the board.
fn by_field(graph: &mut Graph, item: Local, test: Id, every: Id) -> Option<Id> {
    let mut cell = None;
    graph.has_reader(test, item, &mut |id| {
        matches!(graph.op(id), Op::Cell(..)).then(|| cell.replace(id).is_none())
    });
    let (cell, &Op::Cell(field @ (Field::What | Field::Who), on)) = (cell?, graph.op(cell?)) else {
        return None;
    };
    let is_fit = *graph.op(graph.arg(cell, 0)) == Op::Local(item)
        && graph.bounds_of_local(item).range.is_within(graph.sites(on));
    (is_fit && graph.range(cell).count() < 1000 && graph.size(test) < 200).then_some(())?;
    let value = graph.fresh(Type::Int, Bounds::ANY);
    let name = graph.get(value);
    let of_value = graph.replace(test, item, cell, name);
    (graph.is_static(of_value) && graph.footprint(of_value).free.indices().eq([value.index]))
        .then_some(())?;
    let passed = values_passing(graph, value, of_value, graph.range(cell))?;
    with_value(graph, field, on, every, &passed)
}

/// The type of site, if a test is about a field of the site in a local.
fn board_asked(graph: &Graph, item: Local, test: Id) -> Option<SiteType> {
    graph
        .node(test)
        .args
        .iter()
        .find_map(|&arg| match *graph.op(arg) {
            Op::Cell(_, on) if *graph.op(graph.arg(arg, 0)) == Op::Local(item) => Some(on),
            _ => None,
        })
}

/// The same where a few of the values are not sites of the board, but of hands. Those are tested one by one.
fn beyond_the_board(graph: &mut Graph, item: Local, test: Id, board: Interval) -> Option<Id> {
    let range = graph.bounds_of_local(item).range;
    let others = Some(Interval::new(board.greatest + 1, range.greatest)).filter(|others| {
        others.count() <= 16 && range.least <= board.greatest && others.count() > 0
    })?;
    let site = graph.fresh(
        Type::Int,
        Bounds {
            range: range.meet(board),
            most: 1,
        },
    );
    let name = graph.get(site);
    let on_board = graph.substitute(test, item, name);
    let mut parts = Args::from_slice(&[passing(graph, site, on_board)?]);
    for other in others.iter() {
        let (number, only) = (graph.int(other), graph.numbers(Type::Set, [other]));
        let holds = graph.substitute(test, item, number);
        parts.push(graph.when(&[holds], only));
    }
    Some(graph.make(Op::Join, Type::Set, &parts))
}

fn values_passing(graph: &Graph, local: Local, test: Id, values: Interval) -> Option<Vec<i32>> {
    let (mut passed, mut next) = (Vec::new(), values.least);
    Fragment::new(graph, test, &[local.index])?.run(
        values.iter().map(|value| [value]),
        |holds| {
            passed.extend((holds[0] != 0).then_some(next));
            next += 1;
        },
    )?;
    Some(passed)
}

/// The planes that tell a field other than 0.
fn plane_of(field: Field) -> Option<Plane> {
    match field {
        Field::What => Some(Plane::Piece),
        Field::Who => Some(Plane::Owner),
        _ => None,
    }
}

/// The sites whose field has one of some values. For a count, 1 stands for any but 0.
fn with_value(
    graph: &mut Graph,
    field: Field,
    on: SiteType,
    every: Id,
    values: &[i32],
) -> Option<Id> {
    let schema = graph.schema();
    let is_count = matches!(field, Field::Count | Field::Height);
    let has_zero = values.contains(&0);
    let greatest = match field {
        Field::What => schema.pieces.len() as i32 - 1,
        Field::Who => schema
            .pieces
            .iter()
            .map(|piece| piece.owner)
            .max()
            .unwrap_or(0),
        _ => 1,
    };
    let named: Vec<i32> = (1..=greatest)
        .filter(|value| values.contains(value) != has_zero)
        .collect();
    let counts_tell = !schema.has(Features::LOOSE_SITES | Features::LARGE_PIECES | Features::COUNT)
        && (field == Field::What || schema.each_piece().all(|(_, piece)| piece.owner != 0));
    let planes = match named.len() as i32 == greatest && (is_count || counts_tell) {
        true => vec![(Plane::Occupied, 0)],
        false if named.is_empty() => Vec::new(),
        false => Some(plane_of(field)?)
            .filter(|_| named.len() <= 8)
            .map(|plane| named.iter().map(|&value| (plane, value)).collect())?,
    };
    let mut plane = |(plane, number)| {
        let number = graph.int(number);
        graph.make(Op::Plane(plane, on), Type::Set, &[number])
    };
    let planes: Args = planes.into_iter().map(&mut plane).collect();
    let any = graph.make(Op::Join, Type::Set, &planes);
    Some(if has_zero {
        graph.make(Op::Subtract, Type::Set, &[every, any])
    } else {
        any
    })
}
