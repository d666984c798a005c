//! What a node is translated for, its locals, and the nodes that give a value of any type.

use std::cell::{Cell, RefCell};
use std::mem::offset_of;
use std::sync::atomic::Ordering::Relaxed;

use cranelift_codegen::ir::types::I8;
use cranelift_codegen::ir::{Block, InstBuilder};
use gdc_ir::{Local, Op, Origin, Type};
use smallvec::{SmallVec, smallvec};

use super::actions::Sink;
use super::assembler::{Assembler, Values};
use super::items::Items;
use super::memory::{Memory, Region};
use super::moves::Giving;
use super::value::{Value, Var};
use crate::Machine;
use crate::closures::{Closures, Unit};
use crate::graph::{Graph, Id, Map};
use crate::machine::{STEPS_OF_A_PLY, offsets};

/// A unit is compiled with the whole if it runs at least once for so many runs of that, and is otherwise called. The
/// second is for one of at most [`SMALL`] nodes.
const OFTEN: [u32; 2] = [6, 50];
const SMALL: u32 = 150;

/// One of more nodes than this is called if it is used in several places.
const LARGE: u32 = 400;

/// So is any, once so many nodes have been translated.
const MANY_NODES: u32 = 30_000;

/// Beyond so many, the whole stays a closure.
const MAX_NODES: u32 = 60_000;

/// What is wanted of a node, and so which values it gives.
#[derive(Clone, Copy)]
pub(super) enum Goal<'t> {
    Effect,
    Moves(Giving<'t>),
    /// A number, a truth as 1 or 0, or a move by its place among those held.
    Int,
    /// To go on in one block if it holds, and otherwise in the other.
    Branch([Block; 2]),
    /// Its numbers that are below 64 times this, as bits.
    Words(usize),
    /// Its numbers, on top of the stack of numbers.
    Append,
    /// The address and the length of a list that is part of a table.
    View,
    /// The start and the length of some held moves, or of some actions of the listing.
    Span,
}

#[derive(Clone)]
pub(super) enum Binding<'t> {
    Int(Value<'t>),
    Items(Items<'t>),
    /// A number or the words of a set, that can be set.
    Vars(SmallVec<[Var<'t>; 2]>),
    /// The number of one of the machine's variables.
    Variable(Value<'t>),
    Frame,
}

pub(super) struct Translator<'t> {
    pub(super) asm: &'t Assembler<'t>,
    pub(super) graph: &'t Graph,
    pub(super) closures: &'t Closures,
    root: &'t Unit,
    /// There are no counts of calls to go by.
    is_eager: bool,
    scope: RefCell<Vec<(u32, Binding<'t>)>>,
    pub(super) sink: Cell<Sink>,
    /// The indices that are known to be those of held moves.
    pub(super) held: RefCell<Vec<Value<'t>>>,
    /// The address of each table that has been made, by that of its source and by its form.
    tables: RefCell<Map<(usize, usize), usize>>,
    translated: Cell<u32>,
}

impl<'t> Translator<'t> {
    pub(super) fn new(
        asm: &'t Assembler<'t>,
        graph: &'t Graph,
        closures: &'t Closures,
        root: &'t Unit,
        is_eager: bool,
    ) -> Self {
        let (scope, held, tables, translated) = Default::default();
        Self {
            asm,
            graph,
            closures,
            root,
            is_eager,
            scope,
            sink: Cell::new(Sink::Recording),
            held,
            tables,
            translated,
        }
    }

    /// `None` if it is too large.
    pub(super) fn translate_root(&self) -> Option<()> {
        let (asm, id) = (self.asm, self.root.node);
        let values = match self.graph.ty(id) {
            _ if self.closures.ply.as_ref().is_some_and(|ply| ply.node == id) => self.plies(id),
            Type::Effect => self.translate(id, Goal::Effect),
            Type::Moves => self.translate(id, Goal::Moves(Giving::default())),
            _ => self.translate(id, Goal::Int),
        };
        let result = values.first().copied().unwrap_or_else(|| asm.int(0));
        asm.builder().ins().return_(&[result.raw]);
        (self.translated.get() < MAX_NODES).then_some(())
    }

    /// The loop of [`Machine::play_out`].
    fn plies(&self, ply: Id) -> Values<'t> {
        let asm = self.asm;
        let [left, plies] = [
            offset_of!(Machine, plies_left),
            offset_of!(Machine, meter.plies),
        ]
        .map(|at| asm.field(Region::Meter, at));
        asm.repeat(asm.block(), |[again, done]| {
            self.run(ply);
            asm.require(left.word(), done);
            asm.require(
                asm.field(Region::Turn, offset_of!(Machine, state.turn.over))
                    .get(I8)
                    .equals(0),
                done,
            );
            plies.set(plies.word() + 1);
            self.spend(STEPS_OF_A_PLY as usize, None, done);
            left.set(left.word() - 1);
            asm.jump(again);
        });
        Values::new()
    }

    /// Like [`Machine::spend`], and leaves for a block if it may not go on.
    pub(super) fn spend(&self, steps: usize, origin: Option<Origin>, otherwise: Block) {
        if steps > 0 {
            let asm = self.asm;
            let left = self
                .asm
                .field(Region::Meter, offset_of!(Machine, meter.left));
            let rest = left.word() - steps;
            left.set(rest);
            asm.rarely(rest.less(1), || {
                asm.require(asm.rust([], move |m, []| m.audit(origin)), otherwise)
            });
        }
    }

    pub(super) fn origin(&self, id: Id) -> Option<Origin> {
        self.graph.program.origin(id)
    }

    /// A table that is made from some other, once for each form.
    pub(super) fn table<S, T: Send + Sync + 'static>(
        &self,
        source: *const S,
        form: usize,
        make: impl FnOnce() -> Vec<T>,
    ) -> Memory<'t> {
        let key = (source.addr(), form);
        let address = *self
            .tables
            .borrow_mut()
            .entry(key)
            .or_insert_with(|| self.asm.keep(make()).expose_provenance());
        self.asm.word(address as u64).memory(Region::Fixed)
    }

    pub(super) fn run(&self, effect: Id) {
        self.translate(effect, Goal::Effect);
    }

    pub(super) fn int(&self, id: Id) -> Value<'t> {
        self.translate(id, Goal::Int)[0]
    }

    pub(super) fn ints(&self, ids: &[Id]) -> Values<'t> {
        ids.iter().map(|&id| self.int(id)).collect()
    }

    pub(super) fn translate(&self, id: Id, goal: Goal<'t>) -> Values<'t> {
        let asm = self.asm;
        if self.translated.replace(self.translated.get() + 1) > MAX_NODES {
            return self.nothing(goal);
        } else if let Some(unit) = self.unit_to_call(id, goal) {
            return self.called(goal, || self.run_unit(asm.address(unit)));
        } else if !self.graph.releases(id) {
            return self.dispatch(id, goal);
        }
        // The moves that it gives may have taken over the actions.
        let stacks = &[asm.held(), asm.actions(), asm.links()][..if self.graph.ty(id) == Type::Moves
        {
            1
        } else {
            3
        }];
        let lengths: Values = stacks.iter().map(|stack| stack.length()).collect();
        let cut = || {
            stacks
                .iter()
                .zip(&lengths)
                .for_each(|(stack, &length)| stack.cut(length))
        };
        self.finally(goal, |goal| self.dispatch(id, goal), cut)
    }

    fn unit_to_call(&self, id: Id, goal: Goal) -> Option<&'t Unit> {
        let (unit, uses) = self
            .closures
            .units
            .get(&id)
            .filter(|_| id != self.root.node)?;
        let size = self.graph.size(id);
        let is_often = self.is_eager
            || unit.is_native()
            || unit.calls.load(Relaxed)
                >= self.root.calls.load(Relaxed) / OFTEN[usize::from(size <= SMALL)];
        // A call would have to list the one move that is drawn.
        let is_own =
            *uses <= 1 || size <= LARGE || matches!(goal, Goal::Moves(giving) if giving.is_one());
        let is_inline = is_often && is_own && self.translated.get() < MANY_NODES;
        (!is_inline && self.sink.get() == Sink::Recording).then_some(unit)
    }

    fn called(&self, goal: Goal<'t>, call: impl FnOnce() -> Value<'t>) -> Values<'t> {
        match goal {
            Goal::Moves(giving) => self.give_by_listing(giving, || _ = call()),
            Goal::Effect => _ = call(),
            _ => return self.give(goal, call()),
        }
        Values::new()
    }

    /// Meets a goal of a number or a branch with a number or a truth.
    pub(super) fn give(&self, goal: Goal<'t>, value: Value<'t>) -> Values<'t> {
        let Goal::Branch(blocks) = goal else {
            return smallvec![value.int()];
        };
        self.asm.branch(value, blocks);
        Values::new()
    }

    /// What a rule that has failed gives.
    fn nothing(&self, goal: Goal<'t>) -> Values<'t> {
        let asm = self.asm;
        match goal {
            Goal::Effect | Goal::Moves(_) | Goal::Append => Values::new(),
            Goal::Int | Goal::Branch(_) => self.give(goal, asm.int(0)),
            Goal::Words(count) => smallvec![asm.word(0); count],
            Goal::View => smallvec![asm.word(0), asm.int(0)],
            Goal::Span => smallvec![asm.int(0); 2],
        }
    }

    /// Runs `last` after `body`, whichever way that goes.
    pub(super) fn finally(
        &self,
        goal: Goal<'t>,
        body: impl FnOnce(Goal<'t>) -> Values<'t>,
        last: impl Fn(),
    ) -> Values<'t> {
        let Goal::Branch(targets) = goal else {
            let values = body(goal);
            last();
            return values;
        };
        let blocks = targets.map(|_| self.asm.block());
        body(Goal::Branch(blocks));
        for (block, target) in blocks.into_iter().zip(targets) {
            self.asm.enter(block);
            last();
            self.asm.jump(target);
        }
        Values::new()
    }

    fn dispatch(&self, id: Id, goal: Goal<'t>) -> Values<'t> {
        let (asm, node, origin) = (self.asm, self.graph.node(id), self.origin(id));
        let args = &node.args[..];
        match (&node.op, goal) {
            (&Op::Let(local), _) => self.bind(id, local, goal),
            (Op::If, Goal::Int | Goal::Words(_)) if self.is_quick(args, 24) => {
                let holds = self.truth(args[0]);
                let [yes, no] = [1, 2].map(|case| self.translate(args[case], goal));
                yes.into_iter()
                    .zip(no)
                    .map(|(yes, no)| holds.pick(yes, no))
                    .collect()
            }
            (Op::If, _) => {
                let blocks = [asm.block(), asm.block()];
                self.branch(args[0], blocks);
                self.cases(blocks.into_iter().zip(args[1..].iter().copied()), goal)
            }
            (Op::Switch, _) => self.switch(args[0], &args[1..], goal),
            (Op::Do, _) => {
                self.run(args[0]);
                self.translate(args[1], goal)
            }
            (Op::Suppose | Op::Attempt, _) => self.suppose(id, goal),
            (&Op::Call(function), _) => self.called(goal, || self.call(function, origin)),
            (Op::Fail(message), _) => {
                let message = message.clone();
                let count = args.len().min(8);
                asm.chill();
                asm.rust_with_many(&self.ints(args), move |m, numbers| {
                    let fill =
                        |text: String, number: &i32| text.replacen("{}", &number.to_string(), 1);
                    m.fail(
                        origin,
                        numbers[..count].iter().fold(message.to_string(), fill),
                    );
                });
                self.nothing(goal)
            }
            (_, Goal::Effect) => self.effect(id),
            (_, Goal::Moves(giving)) => self.moves(id, giving),
            (_, Goal::Int | Goal::Branch(_)) if node.ty == Type::Bool => self.condition(id, goal),
            (_, Goal::Int | Goal::Branch(_)) => smallvec![self.number(id)],
            (_, Goal::Words(count)) => self.bits(id, count),
            (_, Goal::Append) => self.append(id),
            (_, Goal::View) => self.view(id),
            (_, Goal::Span) => self.gathered(id),
        }
    }

    fn cases(&self, cases: impl IntoIterator<Item = (Block, Id)>, goal: Goal<'t>) -> Values<'t> {
        let done = (!matches!(goal, Goal::Branch(_))).then(|| self.asm.block());
        for (block, case) in cases {
            self.asm.enter(block);
            let values = self.translate(case, goal);
            done.into_iter()
                .for_each(|done| self.asm.jump_with(done, &values));
        }
        done.map(|done| self.asm.land(done)).unwrap_or_default()
    }

    fn switch(&self, index: Id, cases: &[Id], goal: Goal<'t>) -> Values<'t> {
        let (asm, index, mut blocks) = (self.asm, self.int(index), Vec::<(Block, Id)>::new());
        let mut block_of = |case: Id| {
            let known = blocks
                .iter()
                .position(|known| known.1 == case)
                .unwrap_or_else(|| {
                    blocks.push((asm.block(), case));
                    blocks.len() - 1
                });
            blocks[known].0
        };
        let targets: Vec<Block> = cases.iter().map(|&case| block_of(case)).collect();
        let mut switch = cranelift_frontend::Switch::new();
        let otherwise = targets[targets.len() - 1];
        let special: Vec<(i32, Block)> = (0..)
            .zip(targets)
            .filter(|case| case.1 != otherwise)
            .collect();
        if special.len() <= 4 {
            for &(number, block) in &special {
                asm.require(index.differs(number), block);
            }
            asm.jump(otherwise);
        } else {
            special
                .iter()
                .for_each(|&(number, block)| switch.set_entry(number as u128, block));
            switch.emit(&mut asm.builder(), index.raw, otherwise);
        }
        self.cases(blocks, goal)
    }

    pub(super) fn binding(&self, local: Local) -> Binding<'t> {
        self.scope
            .borrow()
            .iter()
            .rfind(|bound| bound.0 == local.index)
            .map_or(Binding::Frame, |bound| bound.1.clone())
    }

    pub(super) fn slot(&self, index: u32) -> Memory<'t> {
        self.asm.field(Region::Frame, offsets::of_slot(index as u8))
    }

    pub(super) fn within<T>(
        &self,
        local: Local,
        binding: Binding<'t>,
        body: impl FnOnce() -> T,
    ) -> T {
        self.scope.borrow_mut().push((local.index, binding));
        let result = body();
        self.scope.borrow_mut().pop();
        result
    }

    /// The last argument of a binder, with its local bound to a number. An ambient local is not put back.
    pub(super) fn with_int(&self, binder: Id, number: Value<'t>, goal: Goal<'t>) -> Values<'t> {
        let (Some(local), body) = (self.graph.op(binder).binds(), self.graph.arg(binder, 1)) else {
            return Values::new();
        };
        if local.is_ambient() {
            self.slot(local.index).set(number.wide());
        }
        let binding = match self.graph.footprint(body).assigns(local) {
            false => Binding::Int(number),
            true if local.is_ambient() => Binding::Frame,
            true => Binding::Vars(smallvec![Var::new(number)]),
        };
        self.within(local, binding, || self.translate(body, goal))
    }

    /// Puts back what a binder's local held, if it is ambient.
    pub(super) fn keeping(
        &self,
        binder: Id,
        goal: Goal<'t>,
        body: impl FnOnce(Goal<'t>) -> Values<'t>,
    ) -> Values<'t> {
        let Some(local) = self
            .graph
            .op(binder)
            .binds()
            .filter(|local| local.is_ambient())
        else {
            return body(goal);
        };
        let outer = self.slot(local.index).word();
        self.finally(goal, body, || self.slot(local.index).set(outer))
    }

    fn bind(&self, id: Id, local: Local, goal: Goal<'t>) -> Values<'t> {
        let (asm, [value, body]) = (self.asm, [0, 1].map(|index| self.graph.arg(id, index)));
        let inside = |binding, goal| self.within(local, binding, || self.translate(body, goal));
        let is_set = self.graph.footprint(body).assigns(local);
        let width = self.width_of_local(local);
        if matches!(local.ty, Type::Int | Type::Bool | Type::Move) {
            let number = self.int(value);
            self.keeping(id, goal, |goal| self.with_int(id, number, goal))
        } else if local.is_ambient() {
            let (items, mark) = if local.ty.item() == Some(Type::Int) {
                self.stacked(value)
            } else {
                self.items(value, id)
            };
            let (Items::Stack(start, length) | Items::Range(start, length, _)) = items else {
                return self.nothing(goal);
            };
            self.releasing(mark, goal, |goal| {
                self.keeping(id, goal, |goal| {
                    self.slot(local.index)
                        .set((start + length).wide() << 32 | start.wide());
                    inside(Binding::Frame, goal)
                })
            })
        } else if !is_set {
            let (items, mark) = self.items(value, id);
            self.releasing(mark, goal, |goal| inside(Binding::Items(items), goal))
        } else if let Some(width) = width {
            inside(
                Binding::Vars(self.words(value, width).into_iter().map(Var::new).collect()),
                goal,
            )
        } else {
            let variable = asm.rust([self.appended(value)], |m, [start]| {
                m.open_variable(start as usize) as i32
            });
            let close = || {
                asm.field(Region::Other, offset_of!(Machine, variables_in_use))
                    .set(variable.wide())
            };
            self.finally(
                goal,
                |goal| inside(Binding::Variable(variable), goal),
                close,
            )
        }
    }

    pub(super) fn set_local(&self, local: Local, value: Id) {
        match self.binding(local) {
            Binding::Vars(vars) => {
                let goal = if local.ty == Type::Set {
                    Goal::Words(vars.len())
                } else {
                    Goal::Int
                };
                vars.into_iter()
                    .zip(self.translate(value, goal))
                    .for_each(|(var, value)| var.set(value));
            }
            Binding::Variable(variable) => {
                let start = self.appended(value);
                self.asm.rust([variable, start], |m, [variable, start]| {
                    m.assign(variable as usize, start as usize)
                });
            }
            _ => self.slot(local.index).set(self.int(value).wide()),
        }
    }
}
