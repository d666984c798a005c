//! Laying terms out as a program.

use std::collections::HashMap;
use std::sync::Arc;

use crate::schema::Setting;
use crate::terms::{Effect, Expr, Moves, Term, Typed, nothing};
use crate::{Function, FunctionId, Local, Node, NodeId, Op, Origin, Program, node};

/// The functions of a program that is being written.
#[derive(Default)]
pub struct Builder {
    functions: Vec<Draft>,
}

struct Draft {
    name: String,
    body: Term,
    waits: bool,
}

/// The terms for a program's entry points.
pub struct Entries {
    pub start: Effect,
    pub moves: Moves,
    /// One of those, drawn evenly. Without it, the passes choose how.
    pub draw: Option<Moves>,
    pub play: Effect,
}

impl Builder {
    /// A function that can be called before its body is written.
    pub fn declare<T: Typed>(&mut self, name: impl Into<String>) -> FunctionId {
        let body = T::fail("this rule is needed before the game is set up", [])
            .term()
            .clone();
        self.functions.push(Draft {
            name: name.into(),
            body,
            waits: false,
        });
        FunctionId(self.functions.len() as u32 - 1)
    }

    pub fn define(&mut self, function: FunctionId, body: impl Typed) {
        self.functions[function.0 as usize].body = body.term().clone();
    }

    pub fn function<T: Typed>(&mut self, name: impl Into<String>, body: T) -> FunctionId {
        let function = self.declare::<T>(name);
        self.define(function, body);
        function
    }

    /// See [`Function::waits`].
    pub fn make_wait(&mut self, function: FunctionId) {
        self.functions[function.0 as usize].waits = true;
    }

    /// Leaves out the functions that nothing calls.
    pub fn finish(&self, schema: Arc<Setting>, entries: &Entries) -> Program {
        self.lay_out(schema, entries, None).0
    }

    /// A program of one term alone, to look at or evaluate before play.
    pub fn fragment(&self, schema: Arc<Setting>, term: &Term) -> (Program, NodeId) {
        let (program, id) = self.lay_out(
            schema,
            &Entries {
                start: nothing(),
                moves: nothing(),
                draw: None,
                play: nothing(),
            },
            Some(term),
        );
        let id = id.unwrap_or(program.start);
        (program, id)
    }

    fn lay_out(
        &self,
        schema: Arc<Setting>,
        entries: &Entries,
        extra: Option<&Term>,
    ) -> (Program, Option<NodeId>) {
        let mut arena = Arena::default();
        let any = || node!(Op::Pick(Program::MOVE), &entries.moves, true);
        let draw: Moves = entries.draw.clone().unwrap_or_else(any);
        let [start, moves, draw, play] = [
            entries.start.term(),
            entries.moves.term(),
            draw.term(),
            entries.play.term(),
        ]
        .map(|term| arena.add(term, None));
        let (extra, mut functions) = (extra.map(|term| arena.add(term, None)), Vec::new());
        while let Some(draft) = arena
            .called
            .get(functions.len())
            .map(|id| &self.functions[id.0 as usize])
        {
            functions.push(Function {
                name: draft.name.clone(),
                body: arena.add(&draft.body, None),
                waits: draft.waits,
            });
        }
        let locals = Local::AMBIENT + arena.locals.len() as u32;
        (
            Program {
                schema,
                nodes: arena.nodes,
                origins: arena.origins,
                functions,
                locals,
                start,
                moves,
                draw,
                play,
            },
            extra,
        )
    }
}

/// Numbers nodes, locals and functions as it meets them, so that the same terms always give the same program.
#[derive(Default)]
struct Arena {
    nodes: Vec<Node>,
    origins: Vec<Option<Origin>>,
    laid: HashMap<*const Expr, NodeId>,
    locals: HashMap<u32, u32>,
    called: Vec<FunctionId>,
    numbers: HashMap<FunctionId, FunctionId>,
}

impl Arena {
    /// A term with no origin of its own has that of the term around it.
    fn add(&mut self, term: &Term, outer: Option<Origin>) -> NodeId {
        if let Some(&id) = self.laid.get(&term.address()) {
            return id;
        }
        let (mut op, origin) = (term.op().clone(), term.origin().or(outer));
        if let Some(local) = op.local_mut().filter(|local| !local.is_ambient()) {
            let next = Local::AMBIENT + self.locals.len() as u32;
            local.index = *self.locals.entry(local.index).or_insert(next);
        }
        if let Op::Call(function) | Op::Then(function) = &mut op {
            *function = *self.numbers.entry(*function).or_insert_with(|| {
                self.called.push(*function);
                FunctionId(self.called.len() as u32 - 1)
            });
        }
        let args = term
            .args()
            .iter()
            .map(|arg| self.add(arg, origin))
            .collect();
        let id = NodeId(self.nodes.len() as u32);
        self.nodes.push(Node {
            op,
            ty: term.ty(),
            args,
        });
        self.origins.push(origin);
        self.laid.insert(term.address(), id);
        id
    }
}
