//! Telling a condition that asks whether the piece on a site is in a line, or in a chain that joins goals.

use gdc_board::Absolute;
use gdc_ir::schema::{Features, SiteSet};
use gdc_ir::{Arith, Comparison, Field, Kernel, Local, Op, Type};

use crate::closures::Fragment;
use crate::graph::{Args, Bounds, Graph, Id, Interval};
use crate::placing::{Pattern, Run};

/// More goals than this are not tried in every combination.
const MAX_GOALS: usize = 6;

/// The site has a piece of this kind and owner.
pub(super) fn pattern(
    graph: &mut Graph,
    test: Id,
    site: Local,
    piece: i32,
    owner: i32,
) -> Option<(Pattern, Run)> {
    let is_about_site = graph.footprint(test).free.indices().eq([site.index]);
    if graph.ty(test) != Type::Bool || !is_about_site || !graph.is_idle(test) {
        None
    } else if graph.schema().has(Features::STACKING) {
        line_of_levels(graph, test, site, piece)
    } else {
        line(graph, test, site, piece).or_else(|| chain(graph, test, site, owner))
    }
}

/// What a static node gives for some values of some locals.
fn rows(graph: &Graph, id: Id, locals: &[Local], cases: Vec<Vec<i32>>) -> Option<Vec<Vec<i32>>> {
    let indices: Vec<u32> = locals.iter().map(|local| local.index).collect();
    let mut rows = Vec::new();
    let is_fit = graph.is_static(id)
        && graph
            .footprint(id)
            .free
            .indices()
            .all(|index| indices.contains(&index));
    Fragment::new(graph, id, &indices)
        .filter(|_| is_fit)?
        .run(cases, |row| rows.push(row.to_vec()))?;
    Some(rows)
}

fn each_site(graph: &Graph) -> Vec<Vec<i32>> {
    graph
        .sites(graph.schema().board.default_type)
        .iter()
        .map(|site| vec![site])
        .collect()
}

/// Whether a test says that the top piece on `site` has this value in this field.
fn is_test(graph: &Graph, test: Id, field: Field, site: Local, value: i32) -> bool {
    *graph.op(test) == Op::Compare(Comparison::Equal) && {
        let cell = graph.arg(test, 0);
        *graph.op(cell) == Op::Cell(field, graph.schema().board.default_type)
            && *graph.op(graph.arg(cell, 0)) == Op::Local(site)
            && graph.as_int(graph.arg(test, 1)) == Some(value)
    }
}

fn line_of_levels(graph: &Graph, test: Id, site: Local, piece: i32) -> Option<(Pattern, Run)> {
    let (on, args) = (graph.schema().board.default_type, graph.args(test));
    if *graph.op(test) != Op::Kernel(Kernel::LineOfLevels(on))
        || *graph.op(args[0]) != Op::Local(site)
    {
        return None;
    }
    let direction = *Absolute::VALUES.get(graph.as_int(args[1])? as usize)?;
    let length = graph.as_int(args[2])?;
    let sites = graph.schema().board.board.sites(on);
    let whole = |axis: gdc_board::Axis| {
        let behind = axis.opposite.map_or(&[][..], |half| &half[1..]);
        behind
            .iter()
            .rev()
            .chain(axis.ray)
            .map(|&site| site as i32)
            .collect()
    };
    let axes = (0..sites.count() as gdc_board::Site)
        .map(|site| sites.axes(site, direction).map(whole).collect());
    (length > 1 && graph.as_bool(args[3]) == Some(false) && *graph.as_numbers(args[4])? == [piece])
        .then(|| {
            (
                Pattern::Line {
                    axes: axes.collect(),
                    length: length as usize,
                },
                Run {
                    length: length as u32,
                    is_exact: false,
                },
            )
        })
}

/// A test of how far a run goes in the two halves of an axis together.
pub(super) struct Across {
    /// Each takes the sites of a half while they belong to the run.
    pub(super) halves: [Id; 2],
    /// How many sites they must have, and whether they must have no more.
    pub(super) least: usize,
    pub(super) is_exact: bool,
}

pub(super) fn across(graph: &mut Graph, test: Id, axis: Local) -> Option<Across> {
    let mut sum = None;
    graph.has_reader(test, axis, &mut |id| {
        let is_run = |&half: &Id| {
            *graph.op(half) == Op::Len && matches!(graph.op(graph.arg(half, 0)), Op::TakeWhile(_))
        };
        (*graph.op(id) == Op::Arith(Arith::Add) && graph.node(id).args.iter().all(is_run))
            .then(|| sum.replace(id).is_none())
    });
    let sum = sum?;
    let others = graph.fresh(
        Type::Int,
        Bounds {
            range: Interval::below(64),
            most: 1,
        },
    );
    let name = graph.get(others);
    let of_others = graph.replace(test, axis, sum, name);
    let holds = rows(
        graph,
        of_others,
        &[others],
        (0..64).map(|others| vec![others]).collect(),
    )?
    .concat();
    let least = holds
        .iter()
        .position(|&holds| holds != 0)
        .filter(|&least| least > 0)?;
    let is_exact = *holds.get(least + 1)? == 0;
    let halves = [0, 1].map(|index| graph.arg(graph.arg(sum, index), 0));
    holds[least + 1..]
        .iter()
        .all(|&holds| (holds == 0) == is_exact)
        .then_some(Across {
            halves,
            least,
            is_exact,
        })
}

/// For some axis, a test of how far like pieces go on in its two halves.
fn line(graph: &mut Graph, test: Id, site: Local, piece: i32) -> Option<(Pattern, Run)> {
    let &Op::Exists(axis) = graph.op(test) else {
        return None;
    };
    let Across {
        halves,
        least,
        is_exact,
    } = across(graph, graph.arg(test, 1), axis)?;
    let [ahead, behind] = halves.map(|run| {
        is_test(
            graph,
            graph.arg(run, 1),
            Field::What,
            graph.op(run).binds()?,
            piece,
        )
        .then(|| graph.arg(run, 0))
    });
    let axes_by_site = rows(graph, graph.arg(test, 0), &[site], each_site(graph))?;
    let cases: Vec<Vec<i32>> = (0..)
        .zip(&axes_by_site)
        .flat_map(|(site, axes)| axes.iter().map(move |&axis| vec![site, axis]))
        .collect();
    let [ahead, behind] =
        [ahead?, behind?].map(|half| rows(graph, half, &[site, axis], cases.clone()));
    let mut axes = vec![Vec::new(); axes_by_site.len()];
    for ((case, ahead), behind) in cases.iter().zip(ahead?).zip(behind?) {
        axes[case[0] as usize].push(
            behind
                .into_iter()
                .rev()
                .chain([case[0]])
                .chain(ahead)
                .collect(),
        );
    }
    Some((
        Pattern::Line {
            axes,
            length: least + 1,
        },
        Run {
            length: least as u32 + 1,
            is_exact,
        },
    ))
}

/// A test that the owner's pieces which are joined to the site meet all of some sets.
fn chain(graph: &mut Graph, test: Id, site: Local, owner: i32) -> Option<(Pattern, Run)> {
    let binder = if matches!(graph.op(test), Op::Compare(_)) {
        graph.arg(test, 0)
    } else {
        test
    };
    let &Op::Let(group) = graph.op(binder) else {
        return None;
    };
    let unconverted = |mut id: Id| {
        while *graph.op(id) == Op::Convert {
            id = graph.arg(id, 0);
        }
        id
    };
    let flood = unconverted(graph.arg(binder, 0));
    let &Op::Flood(here) = graph.op(flood) else {
        return None;
    };
    let (seeds, next) = (graph.arg(flood, 0), unconverted(graph.arg(flood, 1)));
    let &Op::Filter(there) = graph.op(next) else {
        return None;
    };
    if !is_test(graph, graph.arg(next, 1), Field::Who, there, owner)
        || rows(graph, seeds, &[site], each_site(graph))? != each_site(graph)
    {
        return None;
    }
    let links = rows(graph, graph.arg(next, 0), &[here], each_site(graph))?;

    let mut meetings = Args::new();
    graph.has_reader(graph.arg(binder, 1), group, &mut |id| {
        let is_length = *graph.op(id) == Op::Compare(Comparison::Equal)
            && *graph.op(graph.arg(id, 0)) == Op::Len;
        is_length.then(|| meetings.push(id)).map(|()| false)
    });
    let goal = |&misses: &Id| {
        let both = graph.arg(graph.arg(misses, 0), 0);
        let is_meeting =
            *graph.op(both) == Op::Intersect && *graph.op(graph.arg(both, 1)) == Op::Local(group);
        let goal = (is_meeting && graph.as_int(graph.arg(misses, 1)) == Some(0))
            .then(|| graph.arg(both, 0))?;
        graph
            .as_numbers(goal)
            .map(|sites| sites.iter().copied().collect::<SiteSet>())
    };
    let goals: Vec<SiteSet> = meetings.iter().map(goal).collect::<Option<_>>()?;
    let all = (1..=MAX_GOALS)
        .contains(&goals.len())
        .then(|| (1 << goals.len()) - 1)?;
    for met in 0..=all {
        let value = (0..)
            .zip(&meetings)
            .fold(graph.arg(binder, 1), |body, (index, &misses)| {
                let is_missed = graph.bool(met >> index & 1 == 0);
                graph.replace(body, group, misses, is_missed)
            });
        let holds = if binder == test {
            value
        } else {
            graph.remake(test, &[value, graph.arg(test, 1)])
        };
        (graph.as_bool(holds)? == (met == all)).then_some(())?;
    }
    let links = links.into_iter().map(SiteSet::from_iter).collect();
    Some((
        Pattern::Chain {
            links,
            goals: vec![(owner, goals)],
        },
        Run::default(),
    ))
}
