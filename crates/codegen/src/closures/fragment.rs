//! Running one node before play, for the passes.

use gdc_ir::schema::Dimensions;
use gdc_ir::{Local, Program, Type};
use gdc_runtime::Chance;
use gdc_runtime::state::State;

use super::Compiler;
use super::operands::{Int, List, Operand};
use super::scope::Home;
use crate::graph::{Graph, Id};
use crate::{Machine, Options, Rules};

/// What takes more steps than this is left to be worked out in play, if it ever is.
const MAX_STEPS: i64 = 2_000_000;

/// A [static](Graph::is_static) node, as a function of its free locals, which are numbers or truths.
pub(crate) struct Fragment {
    value: Result<Int, List>,
    rules: Rules,
}

impl Fragment {
    pub(crate) fn new(graph: &Graph, id: Id, parameters: &[u32]) -> Option<Self> {
        let mut compiler = Compiler::new(graph);
        compiler.scope = parameters
            .iter()
            .zip(Self::slots())
            .map(|(&index, slot)| (index, Home::Word(slot)))
            .collect();
        let value = if matches!(graph.ty(id), Type::Int | Type::Bool) {
            Ok(compiler.scalar(id))
        } else {
            Err(compiler.list(id))
        };
        let Program {
            ref schema,
            start,
            moves,
            draw,
            play,
            ..
        } = graph.program;
        let (nodes, origins, functions) = Default::default();
        let empty = Program {
            schema: schema.clone(),
            nodes,
            origins,
            functions,
            locals: 0,
            start,
            moves,
            draw,
            play,
        };
        (!compiler.has_given_up && parameters.len() < 100).then(|| Self {
            value,
            rules: Rules::new(empty, &Options::default()),
        })
    }

    fn slots() -> impl Iterator<Item = u8> {
        Local::AMBIENT as u8 + 1..=u8::MAX
    }

    /// Shows `take` the numbers that it gives for each list of arguments. `None` if that takes too long.
    pub(crate) fn run<A: AsRef<[i32]>>(
        &self,
        cases: impl IntoIterator<Item = A>,
        mut take: impl FnMut(&[i32]),
    ) -> Option<()> {
        let mut m = Machine::at(
            &self.rules,
            State::new(Dimensions::default(), &[]),
            Chance::seeded(0),
        );
        m.limit_steps(MAX_STEPS);
        for arguments in cases {
            arguments
                .as_ref()
                .iter()
                .zip(Self::slots())
                .for_each(|(&number, slot)| m.set_slot(slot, number));
            match &self.value {
                Ok(number) => take(&[number.get(&mut m)]),
                Err(list) => list.with(&mut m, |m, span| {
                    m.spend(span.len() / 4, Some(gdc_ir::Origin(0)));
                    take(&m.numbers[span.range()]);
                }),
            }
            m.take_fault().ok()?;
        }
        Some(())
    }
}
