//! The back end that turns each node into a closure over the [`Machine`].
//!
//! A call of a closure costs more than most nodes do. So an [`Int`], a [`Test`] and a [`Body`] take the commonest nodes
//! in without one, and a few pairs of nodes become one closure.

mod conditions;
mod control;
mod effects;
mod fragment;
mod items;
mod lists;
mod moves;
mod numbers;
mod operands;
mod scope;
mod sets;

use std::sync::Arc;

pub(crate) use fragment::Fragment;
use gdc_ir::{Op, Origin, Type};
use operands::{Body, Int, List, Operand, Test};
use scope::Home;
use smallvec::SmallVec;

use crate::Machine;
use crate::graph::{Graph, Id, Map};

type Code<T> = Box<dyn Fn(&mut Machine<'_>) -> T + Send + Sync>;

fn code<T>(run: impl Fn(&mut Machine<'_>) -> T + Send + Sync + 'static) -> Code<T> {
    Box::new(run)
}

/// A node with more nodes than this is compiled once for all its uses, at the price of one more call.
const SHARED_SIZE: u32 = 200;

/// The most nodes that are compiled for one program.
const MAX_NODES: u32 = 4_000_000;

pub(crate) struct Closures {
    pub(crate) start: Body,
    pub(crate) moves: Body,
    pub(crate) draw: Body,
    pub(crate) play: Body,
    pub(crate) functions: Vec<Function>,
}

/// It has a `body` or a `value`, as its type says.
#[derive(Default)]
pub(crate) struct Function {
    pub(crate) body: Body,
    value: Int,
    pub(crate) origin: Option<Origin>,
}

impl Closures {
    /// `None` for a program that is too large, has too many locals at once, or sets an ambient list.
    pub(crate) fn new(graph: &mut Graph) -> Option<Self> {
        crate::passes::answer_questions(graph);
        let (program, mut uses) = (&graph.program, vec![0u8; graph.program.nodes.len()]);
        let mut count = |&arg: &Id| uses[arg.0 as usize] = uses[arg.0 as usize].saturating_add(1);
        let live = graph.each_live(|id| graph.node(id).args.iter().for_each(&mut count));
        [program.moves, program.draw].iter().for_each(count);
        let mut compiler = Compiler { uses, ..Compiler::new(graph) };
        let mut functions: Vec<Function> = program.functions.iter().map(|_| Function::default()).collect();
        for id in live {
            let (function, body) = (&mut functions[id.0 as usize], program.function(id).body);
            function.origin = program.origin(body);
            match graph.ty(body) {
                Type::Moves | Type::Effect => function.body = compiler.body(body),
                _ => function.value = compiler.scalar(body),
            }
        }
        let [start, moves, draw, play] =
            [program.start, program.moves, program.draw, program.play].map(|id| compiler.body(id));
        (!compiler.has_given_up).then_some(Self { start, moves, draw, play, functions })
    }
}

/// A node, and where its free locals are.
type Key = (Id, SmallVec<[Home; 4]>);

struct Compiler<'g> {
    graph: &'g Graph,
    /// The lexical locals that are in scope, the innermost last.
    scope: Vec<(u32, Home)>,
    /// By node, how many have it as an argument.
    uses: Vec<u8>,
    shared_ints: Map<Key, Arc<Int>>,
    shared_tests: Map<Key, Arc<Test>>,
    shared_bodies: Map<Key, Arc<Body>>,
    /// Actions go straight to the listing, as those of the move that is being made.
    lists_actions: bool,
    compiled: u32,
    has_given_up: bool,
}

impl<'g> Compiler<'g> {
    fn new(graph: &'g Graph) -> Self {
        Self {
            graph,
            scope: Vec::new(),
            uses: Vec::new(),
            shared_ints: Map::default(),
            shared_tests: Map::default(),
            shared_bodies: Map::default(),
            lists_actions: false,
            compiled: 0,
            has_given_up: false,
        }
    }

    fn give_up<T: Default>(&mut self) -> T {
        self.has_given_up = true;
        T::default()
    }

    fn origin(&self, id: Id) -> Option<Origin> {
        self.graph.program.origin(id)
    }

    fn int(&mut self, id: Id) -> Int {
        self.sharing(id, |compiler| &mut compiler.shared_ints, Self::number)
    }

    fn test(&mut self, id: Id) -> Test {
        self.sharing(id, |compiler| &mut compiler.shared_tests, Self::condition)
    }

    fn body(&mut self, id: Id) -> Body {
        self.sharing(id, |compiler| &mut compiler.shared_bodies, Self::statement)
    }

    fn list(&mut self, id: Id) -> List {
        self.counted(|compiler| compiler.sequence(id))
    }

    /// A number, a truth as 1 or 0, or a move by its place among those held.
    fn scalar(&mut self, id: Id) -> Int {
        match self.graph.op(id) {
            &Op::Bool(holds) => Int::constant(holds.into()),
            Op::Local(_) => self.int(id),
            _ if self.graph.ty(id) == Type::Bool => Int::coded(self.test(id).into_code()),
            _ => self.int(id),
        }
    }

    fn scalars(&mut self, ids: &[Id]) -> Box<[Int]> {
        ids.iter().map(|&id| self.scalar(id)).collect()
    }

    fn counted<T: Default>(&mut self, compile: impl FnOnce(&mut Self) -> T) -> T {
        self.compiled += 1;
        if self.compiled > MAX_NODES || self.has_given_up { self.give_up() } else { compile(self) }
    }

    fn sharing<T: Operand>(
        &mut self,
        id: Id,
        shared: fn(&mut Self) -> &mut Map<Key, Arc<T>>,
        compile: fn(&mut Self, Id) -> T,
    ) -> T {
        let whole = |compiler: &mut Self| {
            let compiled = compiler.counted(|compiler| compile(compiler, id));
            compiler.releasing(id, compiled)
        };
        let is_shared = self.uses.get(id.0 as usize).is_some_and(|&uses| uses > 1);
        if !is_shared || self.graph.size(id) <= SHARED_SIZE || self.lists_actions {
            return whole(self);
        }
        let key = (id, self.homes_of(id));
        let known = shared(self).get(&key).cloned().unwrap_or_else(|| Arc::new(whole(self)));
        shared(self).insert(key, Arc::clone(&known));
        T::coded(code(move |m| known.get(m)))
    }

    /// Frees the moves and actions that a node's arguments have made, once it has no more need of them.
    fn releasing<T: Operand>(&self, id: Id, compiled: T) -> T {
        let graph = self.graph;
        let is_made = |&arg: &Id| {
            matches!(graph.ty(arg), Type::Listing | Type::Actions)
                && !matches!(graph.op(arg), Op::Local(_) | Op::ActionsOf(_))
        };
        if matches!(graph.ty(id), Type::Move | Type::Listing | Type::Actions)
            || !graph.node(id).args.iter().any(is_made)
        {
            return compiled;
        }
        // The moves that it gives may have taken over those actions.
        let gives_moves = graph.ty(id) == Type::Moves;
        T::coded(code(move |m| {
            let (held, actions, links) = (m.held.len(), m.listing.actions.len(), m.listing.links.len());
            let value = compiled.get(m);
            m.held.truncate(held);
            if !gives_moves {
                m.listing.actions.truncate(actions);
                m.listing.links.truncate(links);
            }
            value
        }))
    }
}
