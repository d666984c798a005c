//! The reference meaning of a program: each node is evaluated as its op says, and nothing is ever skipped or kept.
//!
//! Moves are listed whole, with their actions. Looking ahead changes the position and then takes that back.

mod effects;
mod moves;
mod position;
mod sequences;

use std::sync::Arc;

use gdc_ir::{Local, Node, NodeId, Op, Program};

use crate::fault::{MAX_DEPTH, Outcome, fault};
use crate::primitives::real;
use crate::state::State;
use crate::{Action, Budget, Chance, Fault, Move, Value};
use moves::Wanted;

/// How many nodes one step of a game may evaluate.
const FUEL: u64 = 1_000_000_000;

/// The budget is looked at once in so many nodes.
const AUDIT_PERIOD: u64 = 1 << 16;

/// Hears of every node as it is evaluated. `()` hears nothing, and costs nothing.
pub trait Tracer {
    #[inline]
    fn enter(&mut self, _node: NodeId) {}

    #[inline]
    fn leave(&mut self, _node: NodeId, _value: &Value) {}
}

impl Tracer for () {}

/// How a match stands, for the rules that ask.
#[derive(Clone, Debug, Default)]
pub struct MatchStanding {
    /// By player, from 0.
    pub scores: Vec<i32>,
    pub games_played: i32,
}

/// One game in progress under a [verified](Program::verify) program. After a fault, its position is undefined.
#[derive(Clone)]
pub struct Evaluator<'p, T = ()> {
    program: &'p Program,
    pub state: State,
    pub chance: Chance,
    pub standing: Option<MatchStanding>,
    pub tracer: T,
    pub budget: Option<Arc<Budget>>,
    /// [`Value::None`] for an ambient local that has never been set.
    locals: Vec<Value>,
    /// The lists that are being made, end to end.
    moves: Vec<Move>,
    wanted: Wanted,
    /// The actions that are being recorded, end to end.
    actions: Vec<Action>,
    /// The actions that have been performed, while anyone asks.
    pub trace: Option<Vec<Action>>,
    depth: u32,
    fuel: u64,
}

impl<'p, T: Tracer> Evaluator<'p, T> {
    /// With an empty board, before the start rules.
    pub fn new(program: &'p Program, chance: Chance, tracer: T) -> Self {
        Self::at(
            program,
            State::new(program.schema.dimensions(), &program.schema.registers),
            chance,
            tracer,
        )
    }

    /// In any position of the game.
    pub fn at(program: &'p Program, state: State, chance: Chance, tracer: T) -> Self {
        Self {
            program,
            state,
            budget: None,
            chance,
            standing: None,
            tracer,
            locals: vec![Value::None; program.locals as usize],
            moves: Vec::new(),
            wanted: Wanted::all(0),
            actions: Vec::new(),
            trace: None,
            depth: 0,
            fuel: FUEL,
        }
    }

    /// The ambient locals, by index. [`Value::None`] stands for one that has never been set.
    pub fn ambient(&mut self) -> &mut [Value] {
        &mut self.locals[..Local::AMBIENT as usize]
    }

    /// What any local is bound to.
    pub fn local(&mut self, local: Local) -> &mut Value {
        &mut self.locals[local.index as usize]
    }

    pub fn start(&mut self) -> Result<(), Fault> {
        self.evaluate(self.program.start).map(drop)
    }

    /// The legal moves of the mover or, where players move at once, of this player.
    pub fn moves(&mut self, chooser: i32) -> Result<Vec<Move>, Fault> {
        self.moves_of(self.program.moves, chooser)
    }

    /// One of those, drawn evenly.
    pub fn draw(&mut self, chooser: i32) -> Result<Vec<Move>, Fault> {
        self.moves_of(self.program.draw, chooser)
    }

    /// The moves of any node.
    pub fn list_of(&mut self, moves: NodeId) -> Result<Vec<Move>, Fault> {
        self.moves_of(moves, self.state.turn.mover)
    }

    /// The same, where this player chooses.
    pub fn moves_of(&mut self, entry: NodeId, chooser: i32) -> Result<Vec<Move>, Fault> {
        self.fuel = FUEL;
        self.with(Program::CHOOSER, Value::Int(chooser), |this| {
            this.list(entry)
        })
        .map_err(|fault| *fault)
    }

    /// Plays a listed move, or a [joint](Move::joint) one.
    pub fn play(&mut self, chosen: &Move) -> Result<(), Fault> {
        self.fuel = FUEL;
        let played = self.with(
            Program::MOVE,
            Value::Move(Arc::new(chosen.clone())),
            |this| this.eval(this.program.play),
        );
        played.map(drop).map_err(|fault| *fault)
    }

    /// The actions that any effect records.
    pub fn actions_of(&mut self, effect: NodeId) -> Result<Vec<Action>, Fault> {
        self.fuel = FUEL;
        self.record(effect).map_err(|fault| *fault)
    }

    /// The value of any node in the present position.
    pub fn evaluate(&mut self, id: NodeId) -> Result<Value, Fault> {
        self.evaluate_within(id, FUEL)
    }

    /// The same, with a fault after so many steps.
    pub fn evaluate_within(&mut self, id: NodeId, steps: u64) -> Result<Value, Fault> {
        self.fuel = steps;
        self.eval(id).map_err(|fault| *fault)
    }

    fn eval(&mut self, id: NodeId) -> Outcome {
        self.tracer.enter(id);
        let outcome = self
            .spend(1)
            .and_then(|()| self.dispatch(self.program.node(id)));
        match outcome {
            Ok(value) => {
                self.tracer.leave(id, &value);
                Ok(value)
            }
            Err(mut fault) => {
                fault.origin = fault.origin.or(self.program.origin(id));
                Err(fault)
            }
        }
    }

    fn dispatch(&mut self, node: &'p Node) -> Outcome {
        let args = &node.args[..];
        Ok(match &node.op {
            &Op::Int(number) => Value::Int(number),
            &Op::Real(bits) => Value::Int(bits as i32),
            &Op::Direction(direction) => Value::Int(direction as i32),
            Op::Arith(op) => match op.apply(self.int(args[0])?, self.int(args[1])?) {
                Some(result) => Value::Int(result),
                None => return fault("this divides by zero"),
            },
            &Op::RealArith(op) => Value::Int(real(op, self.int(args[0])?, self.int(args[1])?)?),
            Op::Lookup(table) => Value::Int(table.get(self.int(args[0])?)),
            &Op::Clamp([least, greatest]) => Value::Int(
                Some(self.int(args[0])?)
                    .filter(|number| (least..=greatest).contains(number))
                    .unwrap_or(least),
            ),

            &Op::Bool(holds) => Value::Bool(holds),
            Op::Compare(comparison) => {
                Value::Bool(comparison.holds(self.int(args[0])?, self.int(args[1])?))
            }
            Op::Not => Value::Bool(!self.bool(args[0])?),
            Op::All => Value::Bool(!self.finds(args, false)?),
            Op::Any => Value::Bool(self.finds(args, true)?),

            Op::Local(local) => match &self.locals[local.index as usize] {
                Value::None => Value::initial(local.ty),
                value => value.clone(),
            },
            Op::SetLocal(local) => {
                self.locals[local.index as usize] = self.eval(args[0])?;
                Value::None
            }
            &Op::Let(local) => {
                let value = self.eval(args[0])?;
                self.with(local, value, |this| this.eval(args[1]))?
            }
            Op::If => {
                let branch = if self.bool(args[0])? {
                    args[1]
                } else {
                    args[2]
                };
                self.eval(branch)?
            }
            Op::Switch => {
                let index = self.int(args[0])? as usize;
                self.eval(args[1..][index.min(args.len() - 2)])?
            }
            &Op::Call(function) => self.call(self.program.function(function).body)?,
            Op::Do => self.eval(args[0]).and_then(|_| self.eval(args[1]))?,
            Op::Suppose | Op::Attempt => self.suppose(args[0], node.op == Op::Attempt)?,
            Op::Fail(message) => return self.fail(message, args),
            _ => return self.dispatch_further(node),
        })
    }

    /// Apart from [`Self::dispatch`], so that the frames of deep rules stay small.
    #[inline(never)]
    fn dispatch_further(&mut self, node: &'p Node) -> Outcome {
        use Op::*;
        match node.op {
            Draw | Uniform | DrawWeighted | Roll | Turn(_) | Players(_) | Register(_)
            | Tally(_) | Stored(_) | Cell(..) | CellAt(..) | Hidden(..) | Plane(..) | Board(..)
            | Kernel(_) => self.of_position(node),
            Numbers(_) | Row(_) | ListOf | Range | Convert | Join | Intersect | Subtract
            | Slice | Reverse | Distinct | Sort | Len | Nth | IndexOf | Member | Reduce(_) => {
                self.of_sequences(node)
            }
            Exists(local) | Filter(local) | TakeWhile(local) | Map(local) | Image(local)
            | Flood(local) => self.over_items(node, local),
            ForEach(_) | FirstGiving(_) | Emit(_) | Offer | Reissue | Seq | FirstNonEmpty
            | While | Then(_) | Before | After | Credit | Keep(_) | Best(_) | Pick(_) => {
                self.generate(node).map(|()| Value::None)
            }
            Listed | AnyMove | Reaches | Asked(_) | MoveFact(_) | ActionsOf(_) | Recorded
            | Traced | ActionFacts(_) => self.about_moves(node),
            _ => self.carry_out(node).map(|()| Value::None),
        }
    }

    /// Half of all nodes are constants or locals, which are not worth a call.
    #[inline(always)]
    fn int(&mut self, id: NodeId) -> Outcome<i32> {
        let number = match self.program.node(id).op {
            Op::Int(number) => number,
            Op::Local(local) if let Value::Int(number) = self.locals[local.index as usize] => {
                number
            }
            _ => return Ok(self.eval(id)?.int()),
        };
        self.tracer.enter(id);
        self.tracer.leave(id, &Value::Int(number));
        Ok(number)
    }

    #[inline]
    fn bool(&mut self, id: NodeId) -> Outcome<bool> {
        Ok(self.eval(id)?.bool())
    }

    fn ints(&mut self, ids: &[NodeId]) -> Outcome<smallvec::SmallVec<[i32; 8]>> {
        let mut numbers = smallvec::SmallVec::new();
        for &id in ids {
            numbers.push(self.int(id)?);
        }
        Ok(numbers)
    }

    /// Whether one of the conditions comes out so.
    fn finds(&mut self, conditions: &[NodeId], wanted: bool) -> Outcome<bool> {
        for &condition in conditions {
            if self.bool(condition)? == wanted {
                return Ok(true);
            }
        }
        Ok(false)
    }

    #[inline]
    fn with<R>(&mut self, local: Local, value: Value, body: impl FnOnce(&mut Self) -> R) -> R {
        let outer = std::mem::replace(&mut self.locals[local.index as usize], value);
        let result = body(self);
        self.locals[local.index as usize] = outer;
        result
    }

    fn call(&mut self, body: NodeId) -> Outcome {
        if self.depth == MAX_DEPTH {
            return fault("this rule calls itself without end");
        }
        self.depth += 1;
        let value = self.eval(body);
        self.depth -= 1;
        value
    }

    #[inline(never)]
    fn suppose(&mut self, body: NodeId, is_attempt: bool) -> Outcome {
        let ambient = self.locals[..Local::AMBIENT as usize].to_vec();
        let (checkpoint, trace) = (self.state.checkpoint(), self.trace.take());
        let value = self.eval(body);
        self.trace = trace;
        if is_attempt && matches!(value, Ok(Value::Bool(true))) {
            self.state.commit();
        } else {
            self.state.rollback(&checkpoint);
            self.ambient().clone_from_slice(&ambient);
        }
        value
    }

    #[cold]
    fn fail(&mut self, message: &str, numbers: &[NodeId]) -> Outcome {
        let fill = |message: String, number: i32| message.replacen("{}", &number.to_string(), 1);
        fault(
            self.ints(numbers)?
                .into_iter()
                .fold(message.to_owned(), fill),
        )
    }

    #[inline]
    fn spend(&mut self, steps: usize) -> Outcome<()> {
        let before = self.fuel;
        self.fuel = before.saturating_sub(steps as u64);
        let is_due = before / AUDIT_PERIOD != self.fuel / AUDIT_PERIOD;
        if is_due
            && self
                .budget
                .as_ref()
                .is_some_and(|budget| !budget.charge(AUDIT_PERIOD as i64 / 8))
        {
            return Err(Box::new(Fault::timeout(None)));
        }
        if self.fuel == 0 {
            fault("this rule takes too many steps; it may never finish")
        } else {
            Ok(())
        }
    }
}
