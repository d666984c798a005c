//! Writes the effect that draws a move and plays it, which is all that random play does.

use gdc_ir::schema::Features;
use gdc_ir::{Function, Op, Program, Type};

use crate::graph::Graph;

pub(super) fn advance(graph: &mut Graph) {
    if graph.schema().has(Features::SIMULTANEOUS) {
        return;
    }
    graph.origin = None;
    let drawn = graph.add(Op::Listed, Type::Listing, &[graph.program.draw]);
    let body = graph.add(Op::ForEach(Program::MOVE), Type::Effect, &[drawn, graph.program.play]);
    let footprint = graph.footprint(body).clone();
    graph.ply = Some(graph.declare(Function { name: "ply".to_owned(), body, waits: false }, footprint));
}
