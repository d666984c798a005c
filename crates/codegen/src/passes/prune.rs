//! Makes constants of the parts of the position that no move changes, and drops what would only reset them.

use gdc_ir::schema::{List, Tally};
use gdc_ir::{Kernel, Op, Parts, TurnField, Type, Verb};
use gdc_runtime::state::State;
use gdc_runtime::{Chance, Evaluator};

use super::tabulate::look_up;
use crate::graph::Graph;

/// Start rules that take more steps than this are not run in advance.
const MAX_STEPS: u64 = 200_000;

pub(super) fn prune(graph: &mut Graph) {
    let (mut ops, start) = (Vec::new(), graph.program.start);
    graph.each_live(|id| {
        ops.extend(
            matches!(graph.op(id), Op::Act(..) | Op::Kernel(_)).then(|| graph.op(id).clone()),
        )
    });
    let acts = |wanted: Verb| {
        ops.iter()
            .any(|op| matches!(*op, Op::Act(verb, _) if verb == wanted))
    };
    let is_unused = |list: List| {
        list == List::PENDING && !acts(Verb::SetPending)
            || list == List::DOOMED && !acts(Verb::Doom)
    };
    let is_foreseeable = !graph.footprint(start).writes.contains(Parts::CHANCE)
        && !ops
            .iter()
            .any(|op| matches!(op, Op::Kernel(Kernel::MatchScore | Kernel::GamesPlayed)));
    let has_fixed_teams = !graph.schema().has(gdc_ir::schema::Features::CHANGING_TEAMS);

    let mut first: Option<Option<State>> = None;
    let mut at_first = |graph: &Graph| {
        let run = || {
            let mut evaluator = Evaluator::new(&graph.program, Chance::seeded(0), ());
            is_foreseeable
                .then(|| evaluator.evaluate_within(start, MAX_STEPS).ok())?
                .map(|_| evaluator.state)
        };
        first.get_or_insert_with(run).clone()
    };
    graph.rewrite_upwards(|graph, id| match *graph.op(id) {
        Op::Stored(list) if is_unused(list) => graph.nothing(Type::List),
        Op::StoreList(list) if is_unused(list) && graph.is_nothing(graph.arg(id, 0)) => {
            graph.nothing(Type::Effect)
        }
        Op::Turn(TurnField::Decided) if !acts(Verb::Vote) => graph.int(-1),
        Op::StoreTurn(TurnField::Decided)
            if !acts(Verb::Vote) && graph.as_int(graph.arg(id, 0)) == Some(-1) =>
        {
            graph.nothing(Type::Effect)
        }
        Op::Stored(List::STARTING) if let Some(state) = at_first(graph) => {
            graph.numbers(Type::List, state.list(List::STARTING).iter().copied())
        }
        Op::Tally(Tally::Team) if has_fixed_teams && let Some(state) = at_first(graph) => {
            let teams =
                (0..=graph.schema().everybody()).map(|player| state.tally(Tally::Team, player));
            look_up(graph, teams, -1, graph.arg(id, 0))
        }
        _ => id,
    });
}
