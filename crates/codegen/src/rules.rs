//! A program that is ready to run.

use std::sync::{Arc, OnceLock};

use gdc_ir::schema::Setting;
use gdc_ir::{Kernel, Local, Op, Program, Type};

use crate::closures::Closures;
use crate::graph::Graph;
use crate::machine::Lap;
use crate::passes::{self, PASSES, Remark};
use crate::placing::Filling;
use crate::turns::Choosers;

/// What runs a program. A seed gives the same game on each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Backend {
    /// Closures at first, and native code for each rule once it has run long enough to repay compiling it.
    #[default]
    Auto,
    /// The reference evaluator, on the program as it was lowered. Only drawing a move runs the passes.
    Evaluator,
    Closures,
    /// Native code from the start. Where there is none for the processor, closures run instead.
    Native,
}

/// How to run a program.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub backend: Backend,
    /// The names of the passes to leave out.
    pub skipped: Vec<String>,
}

/// Making these costs nothing: the passes and the back end run when a [`Machine`](crate::Machine) first needs them.
pub struct Rules {
    program: Program,
    options: Options,
    /// The type of each ambient local that the program uses.
    pub(crate) ambient: [Option<Type>; Local::AMBIENT as usize],
    /// By track.
    pub(crate) laps: Vec<Option<Lap>>,
    optimised: OnceLock<Optimised>,
    choosers: OnceLock<Choosers>,
    filling: OnceLock<Option<Arc<Filling>>>,
}

pub(crate) struct Optimised {
    /// Its functions have the numbers that they were lowered with.
    pub(crate) graph: Graph,
    /// `None` if the evaluator is to run it.
    pub(crate) closures: Option<Closures>,
}

impl Rules {
    /// The program must be [well formed](Program::verify).
    pub fn new(program: Program, options: &Options) -> Self {
        let mut ambient = [None; _];
        for node in &program.nodes {
            if let Op::Local(local) | Op::SetLocal(local) = node.op
                && local.is_ambient()
            {
                ambient[local.index as usize] = Some(local.ty);
            }
        }
        let sows = program
            .nodes
            .iter()
            .any(|node| node.op == Op::Kernel(Kernel::StopAfter));
        let laps = if sows {
            Lap::all(&program.schema)
        } else {
            Vec::new()
        };
        Self {
            laps,
            program,
            options: options.clone(),
            ambient,
            optimised: OnceLock::new(),
            choosers: OnceLock::new(),
            filling: OnceLock::new(),
        }
    }

    /// As it was lowered.
    pub fn program(&self) -> &Program {
        &self.program
    }

    pub fn schema(&self) -> &Setting {
        &self.program.schema
    }

    /// The back end that runs it. The evaluator takes a program that is too intricate for closures.
    pub fn backend(&self) -> Backend {
        if self.closures().is_some() {
            self.options.backend
        } else {
            Backend::Evaluator
        }
    }

    /// What the passes did and could not do, in no order and perhaps with repeats.
    pub fn remarks(&self) -> &[Remark] {
        &self.optimised().graph.remarks
    }

    /// The means to play chosen moves without a position, if this is a game of placing.
    pub fn filling(&self) -> Option<Arc<Filling>> {
        let find = || match self.options.backend {
            Backend::Evaluator => None,
            _ => passes::filling(&self.program, self.passes()).map(Arc::new),
        };
        self.filling.get_or_init(find).clone()
    }

    fn passes(&self) -> impl Iterator<Item = &passes::Pass> {
        let skipped = &self.options.skipped;
        (PASSES.iter()).filter(|pass| !skipped.iter().any(|name| name == pass.name))
    }

    #[inline]
    pub(crate) fn closures(&self) -> Option<&Closures> {
        if self.options.backend != Backend::Evaluator {
            self.optimised().closures.as_ref()
        } else {
            None
        }
    }

    #[inline]
    pub(crate) fn choosers(&self) -> &Choosers {
        self.choosers.get_or_init(|| Choosers::of(&self.program))
    }

    #[inline]
    pub(crate) fn graph(&self) -> &Graph {
        &self.optimised().graph
    }

    #[inline]
    fn optimised(&self) -> &Optimised {
        self.optimised.get_or_init(|| {
            let mut graph = Graph::new(&self.program);
            self.passes().for_each(|pass| pass.apply(&mut graph));
            let backend =
                Some(self.options.backend).filter(|&backend| backend != Backend::Evaluator);
            Optimised {
                closures: backend.and_then(|backend| Closures::new(&mut graph, backend)),
                graph,
            }
        })
    }
}
