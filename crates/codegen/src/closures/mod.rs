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
mod unit;

use std::sync::Arc;

pub(crate) use fragment::Fragment;
use gdc_ir::{Op, Origin, Type};
use operands::{Body, Called, Int, List, Operand, Test};
use scope::Home;
use smallvec::SmallVec;
pub(crate) use unit::Unit;

use crate::graph::{Graph, Id, Map};
use crate::{Backend, Machine};

type Code<T> = Box<dyn Fn(&mut Machine<'_>) -> T + Send + Sync>;

fn code<T>(run: impl Fn(&mut Machine<'_>) -> T + Send + Sync + 'static) -> Code<T> {
    Box::new(run)
}

/// A node with more nodes than this is compiled once for all its uses, at the price of one more call.
const SHARED_SIZE: u32 = 200;

/// A branch with more nodes than this is a unit, so that native code can leave it out if it is seldom taken.
const UNIT_SIZE: u32 = 60;

/// The most nodes that are compiled for one program.
const MAX_NODES: u32 = 4_000_000;

pub(crate) struct Closures {
    pub(crate) start: Arc<Unit>,
    pub(crate) moves: Arc<Unit>,
    pub(crate) draw: Arc<Unit>,
    pub(crate) play: Arc<Unit>,
    pub(crate) ply: Option<Arc<Unit>>,
    pub(crate) functions: Vec<Function>,
    /// Those that closures call in the middle of a rule, with how many others have it as an argument.
    #[cfg(feature = "native")]
    pub(crate) units: Map<Id, (Arc<Unit>, u8)>,
    /// `None` if they are to stay closures.
    #[cfg(feature = "native")]
    pub(crate) jit: Option<crate::native::Jit>,
}

pub(crate) struct Function {
    pub(crate) unit: Arc<Unit>,
    pub(crate) origin: Option<Origin>,
}

impl Closures {
    /// `None` for a program that is too large, has too many locals at once, or sets an ambient list.
    #[cfg_attr(not(feature = "native"), expect(unused_variables))]
    pub(crate) fn new(graph: &mut Graph, backend: Backend) -> Option<Self> {
        crate::passes::answer_questions(graph);
        let (program, count) = (&graph.program, graph.program.nodes.len());
        let mut compiler = Compiler {
            uses: vec![0; count],
            is_branch: vec![false; count],
            ..Compiler::new(graph)
        };
        let live = graph.each_live(|id| {
            let branches = matches!(
                graph.op(id),
                Op::If | Op::Switch | Op::FirstNonEmpty | Op::All | Op::Any
            );
            for (index, arg) in graph
                .node(id)
                .args
                .iter()
                .map(|arg| arg.0 as usize)
                .enumerate()
            {
                compiler.uses[arg] = compiler.uses[arg].saturating_add(1);
                compiler.is_branch[arg] |= branches && index > 0;
            }
        });
        let unused = Arc::new(Unit::new(program.start, code(|_| 0)));
        let function = |(id, function): (u32, &gdc_ir::Function)| {
            let is_live = live.contains(&gdc_ir::FunctionId(id));
            let unit = if is_live {
                compiler.unit(function.body)
            } else {
                Arc::clone(&unused)
            };
            Function {
                unit,
                origin: program.origin(function.body),
            }
        };
        let functions: Vec<Function> = (0..).zip(&program.functions).map(function).collect();
        let [start, moves, draw, play] =
            [program.start, program.moves, program.draw, program.play].map(|id| compiler.unit(id));
        (!compiler.has_given_up).then(|| Self {
            start,
            moves,
            draw,
            play,
            ply: graph
                .ply
                .map(|ply| Arc::clone(&functions[ply.0 as usize].unit)),
            functions,
            #[cfg(feature = "native")]
            units: (compiler
                .units
                .iter()
                .filter(|unit| compiler.is_apart(*unit.0)))
            .map(|(&id, unit)| (id, (Arc::clone(unit), compiler.uses[id.0 as usize])))
            .collect(),
            #[cfg(feature = "native")]
            jit: crate::native::Jit::new(backend),
        })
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
    /// By node, whether another may or may not evaluate it.
    is_branch: Vec<bool>,
    units: Map<Id, Arc<Unit>>,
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
            is_branch: Vec::new(),
            units: Map::default(),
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
        if self.compiled > MAX_NODES || self.has_given_up {
            self.give_up()
        } else {
            compile(self)
        }
    }

    fn whole<T: Operand>(&mut self, id: Id, compile: fn(&mut Self, Id) -> T) -> T {
        let compiled = self.counted(|compiler| compile(compiler, id));
        self.releasing(id, compiled)
    }

    fn unit(&mut self, id: Id) -> Arc<Unit> {
        if let Some(unit) = self.units.get(&id) {
            return Arc::clone(unit);
        }
        let closure = match self.graph.ty(id) {
            Type::Moves | Type::Effect => {
                let body = self.whole(id, Self::statement);
                code(move |m| {
                    body.run(m);
                    0
                })
            }
            Type::Bool => self.whole(id, Self::condition).into_code(),
            _ => {
                let number = self.whole(id, Self::number);
                code(move |m| number.get(m))
            }
        };
        Arc::clone(
            self.units
                .entry(id)
                .or_insert(Arc::new(Unit::new(id, closure))),
        )
    }

    /// Whether it is a unit wherever it is used.
    fn is_apart(&self, id: Id) -> bool {
        let (index, footprint) = (id.0 as usize, self.graph.footprint(id));
        let is_closed = footprint.free.lexical().is_empty() && footprint.sets.lexical().is_empty();
        let is_optional = self
            .uses
            .get(index)
            .is_some_and(|&uses| uses > 1 || self.is_branch[index]);
        self.graph.size(id) > UNIT_SIZE
            && is_optional
            && is_closed
            && self.graph.ty(id) != Type::Move
    }

    fn sharing<T: Operand + Called>(
        &mut self,
        id: Id,
        shared: fn(&mut Self) -> &mut Map<Key, Arc<T>>,
        compile: fn(&mut Self, Id) -> T,
    ) -> T {
        let is_shared = self.uses.get(id.0 as usize).is_some_and(|&uses| uses > 1);
        if self.is_apart(id) && !self.lists_actions {
            return T::called(self.unit(id));
        } else if !is_shared || self.graph.size(id) <= SHARED_SIZE || self.lists_actions {
            return self.whole(id, compile);
        }
        let key = (id, self.homes_of(id));
        let known = shared(self)
            .get(&key)
            .cloned()
            .unwrap_or_else(|| Arc::new(self.whole(id, compile)));
        shared(self).insert(key, Arc::clone(&known));
        T::coded(code(move |m| known.get(m)))
    }

    /// Frees the moves and actions that a node's arguments have made, once it has no more need of them.
    fn releasing<T: Operand>(&self, id: Id, compiled: T) -> T {
        let graph = self.graph;
        if !graph.releases(id) {
            return compiled;
        }
        // The moves that it gives may have taken over those actions.
        let gives_moves = graph.ty(id) == Type::Moves;
        T::coded(code(move |m| {
            let held = m.held.len();
            let actions = m.listing.actions.len();
            let links = m.listing.links.len();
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
