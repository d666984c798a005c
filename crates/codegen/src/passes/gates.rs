//! Tabulates the test that a site must pass to be taken, where that asks only which other sites are occupied.

use gdc_ir::{Comparison, Field, Local, Op, Plane};

use crate::graph::{Graph, Id};
use crate::placing::Gate;

/// A table doubles with each site that its test looks at.
const MAX_INPUTS: usize = 8;

enum Test {
    Always(bool),
    /// By its place among the inputs.
    Occupied(usize),
    Not(Box<Test>),
    All(Vec<Test>),
    Any(Vec<Test>),
}

impl Test {
    fn holds(&self, occupied: usize) -> bool {
        match self {
            Self::Always(holds) => *holds,
            Self::Occupied(nth) => occupied >> nth & 1 != 0,
            Self::Not(test) => !test.holds(occupied),
            Self::All(tests) => tests.iter().all(|test| test.holds(occupied)),
            Self::Any(tests) => tests.iter().any(|test| test.holds(occupied)),
        }
    }
}

/// What a condition on `item` comes to at one site.
pub(super) fn gate(graph: &mut Graph, condition: Id, item: Local, site: i32) -> Option<Gate> {
    let mut inputs = Vec::new();
    let test = test_at(graph, condition, item, site, &mut inputs)?;
    let is_open = (0..1 << inputs.len()).map(|occupied| test.holds(occupied));
    Some(Gate {
        is_open: is_open.collect(),
        inputs,
    })
}

fn test_at(
    graph: &mut Graph,
    condition: Id,
    item: Local,
    site: i32,
    inputs: &mut Vec<i32>,
) -> Option<Test> {
    let site = graph.int(site);
    let condition = graph.substitute(condition, item, site);
    test(graph, condition, inputs)
}

fn test(graph: &mut Graph, condition: Id, inputs: &mut Vec<i32>) -> Option<Test> {
    let (on, args) = (graph.schema().board.default_type, graph.args(condition));
    graph.allowance -= 1;
    (graph.allowance > 0).then_some(())?;
    let mut parts = |graph: &mut Graph| -> Option<Vec<Test>> {
        args.iter().map(|&arg| test(graph, arg, inputs)).collect()
    };
    Some(match *graph.op(condition) {
        Op::Bool(holds) => Test::Always(holds),
        Op::Not => Test::Not(parts(graph)?.pop()?.into()),
        Op::All => Test::All(parts(graph)?),
        Op::Any => Test::Any(parts(graph)?),
        Op::Exists(item) => {
            let items = graph.as_numbers(args[0])?;
            let each = |&site: &i32| test_at(graph, args[1], item, site, inputs);
            Test::Any(items.iter().map(each).collect::<Option<_>>()?)
        }
        Op::Member if *graph.op(args[0]) == Op::Plane(Plane::Occupied, on) => {
            occupied(graph, args[1], inputs)?
        }
        Op::Compare(comparison @ (Comparison::Equal | Comparison::NotEqual))
            if graph.as_int(args[1]) == Some(0)
                && matches!(*graph.op(args[0]), Op::Cell(Field::What | Field::Count, of) if of == on) =>
        {
            let test = occupied(graph, graph.arg(args[0], 0), inputs)?;
            match comparison {
                Comparison::Equal => Test::Not(test.into()),
                _ => test,
            }
        }
        _ => return None,
    })
}

fn occupied(graph: &Graph, site: Id, inputs: &mut Vec<i32>) -> Option<Test> {
    let site = graph.as_int(site)?;
    if site < 0 {
        return Some(Test::Always(false));
    } else if !inputs.contains(&site) {
        inputs.push(site);
    }
    let fits = inputs.len() <= MAX_INPUTS && graph.schema().layout.default_layer().on_board(site);
    let nth = inputs.iter().position(|&input| input == site);
    nth.filter(|_| fits).map(Test::Occupied)
}
