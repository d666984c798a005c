//! The passes, one to a file.

mod advance;
mod aim;
mod apply;
mod commit;

mod fuse;
mod gates;
mod inline;

mod paths;
mod patterns;
mod placing;
mod prune;
mod questions;
mod rays;
mod sample;
mod sets;
mod share;
mod simplify;
mod specialise;
mod tabulate;
mod unlist;

use gdc_ir::{Origin, Program};
pub(crate) use questions::answer_questions;

use crate::graph::{Graph, Id};
use crate::placing::Filling;

/// How many nodes one pass may ask for. That takes a few tenths of a second.
const ALLOWANCE: i64 = 1_000_000;

pub struct Pass {
    pub name: &'static str,
    run: fn(&mut Graph),
}

/// In the order in which they run.
pub const PASSES: &[Pass] = &[
    Pass {
        name: "questions",
        run: answer_questions,
    },
    Pass {
        name: "prune",
        run: prune::prune,
    },
    Pass {
        name: "specialise",
        run: specialise::specialise,
    },
    Pass {
        name: "inline",
        run: inline::inline,
    },
    Pass {
        name: "simplify",
        run: simplify::simplify,
    },
    Pass {
        name: "unlist",
        run: unlist::unlist,
    },
    Pass {
        name: "apply",
        run: apply::apply,
    },
    Pass {
        name: "placing",
        run: placing::placing,
    },
    Pass {
        name: "rays",
        run: rays::rays,
    },
    Pass {
        name: "tabulate",
        run: tabulate::tabulate,
    },
    Pass {
        name: "tighten",
        run: simplify::simplify,
    },
    Pass {
        name: "aim",
        run: aim::aim,
    },
    Pass {
        name: "paths",
        run: paths::paths,
    },
    Pass {
        name: "sets",
        run: sets::set_algebra,
    },
    Pass {
        name: "sample",
        run: sample::sample,
    },
    Pass {
        name: "share",
        run: share::share,
    },
    Pass {
        name: "fuse",
        run: fuse::fuse,
    },
    Pass {
        name: "advance",
        run: advance::advance,
    },
    Pass {
        name: "commit",
        run: commit::commit,
    },
];

/// What a pass did to a rule, or why it could not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Remark {
    /// `None` for the game as a whole.
    pub origin: Option<Origin>,
    pub pass: &'static str,
    pub text: &'static str,
    /// It tells why the rule is slower than it might be.
    pub is_obstacle: bool,
}

impl Pass {
    pub(crate) fn apply(&self, graph: &mut Graph) {
        let (program, ply, remarks) = (&graph.program, graph.ply, graph.remarks.len());
        let entries = [program.start, program.moves, program.draw, program.play];
        let bodies: Vec<Id> = program
            .functions
            .iter()
            .map(|function| function.body)
            .collect();
        graph.allowance = ALLOWANCE;
        (self.run)(graph);
        if graph.allowance <= 0 {
            let program = &mut graph.program;
            [program.start, program.moves, program.draw, program.play] = entries;
            program
                .functions
                .iter_mut()
                .zip(bodies)
                .for_each(|(function, body)| function.body = body);
            graph.ply = ply;
            graph.remarks.truncate(remarks);
            graph.origin = None;
            graph.obstacle("the rules are too large for this pass");
        }
        graph.remarks[remarks..]
            .iter_mut()
            .for_each(|remark| remark.pass = self.name);
        graph.allowance = i64::MAX;
    }
}

impl Graph {
    /// About the rule that nodes are being added for.
    fn remark(&mut self, text: &'static str) {
        self.remarks.push(Remark {
            origin: self.origin,
            pass: "",
            text,
            is_obstacle: false,
        });
    }

    fn obstacle(&mut self, text: &'static str) {
        self.remarks.push(Remark {
            origin: self.origin,
            pass: "",
            text,
            is_obstacle: true,
        });
    }
}

/// A program after some passes, with only what is then in use.
pub fn optimised<'a>(program: &Program, passes: impl IntoIterator<Item = &'a Pass>) -> Program {
    let mut graph = Graph::new(program);
    passes.into_iter().for_each(|pass| pass.apply(&mut graph));
    graph.compacted()
}

/// What the `placing` pass finds for games whose moves are chosen, if that is among the passes.
pub(crate) fn filling<'a>(
    program: &Program,
    passes: impl IntoIterator<Item = &'a Pass>,
) -> Option<Filling> {
    let mut graph = Graph::new(program);
    for pass in passes {
        if pass.name == "placing" {
            graph.allowance = ALLOWANCE;
            let found = placing::found(&mut graph, placing::Moves::Chosen);
            return Filling::new(found.filter(|_| graph.allowance > 0)?, &program.schema);
        }
        pass.apply(&mut graph);
    }
    None
}
