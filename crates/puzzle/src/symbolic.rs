//! Evaluating a program while the kinds of some pieces are unknown.
//!
//! Whatever does not depend on those is left to the evaluator. `None` stands for a node that has no circuit.

use std::collections::HashMap;

use batsat::Lit;
use gdc_ir::schema::Place;
use gdc_ir::{Arith, Field, Footprints, Local, NodeId, Op, Parts, Plane, Program, Type};
use gdc_runtime::state::State;
use gdc_runtime::{Chance, Evaluator, Value};

use crate::circuit::{Circuit, Number};

/// Calls may nest so deep.
const MAX_CALLS: usize = 16;

/// The items of a set or a list, each with whether it is there.
type Items = Vec<(Lit, Number)>;

#[derive(Clone)]
enum Symbol {
    Bool(Lit),
    Int(Number),
    Items(Items),
}

pub(crate) struct Encoder<'a> {
    program: &'a Program,
    footprints: Footprints,
    /// By node, whether it looks at the kinds of pieces.
    reads_kinds: Vec<bool>,
    /// It has the locals that are known.
    evaluator: Evaluator<'a>,
    /// Those that are not, by index.
    locals: HashMap<u32, Symbol>,
    unknowns: HashMap<Place, &'a Number>,
    circuit: &'a mut Circuit,
    calls: usize,
}

impl<'a> Encoder<'a> {
    /// `state` has some piece on each of the unknown places.
    pub(crate) fn new(
        program: &'a Program,
        state: State,
        unknowns: &'a [(Place, Number)],
        circuit: &'a mut Circuit,
    ) -> Self {
        let (footprints, mut reads_kinds) = (Footprints::of(program), Vec::new());
        for (id, node) in (0..).map(NodeId).zip(&program.nodes) {
            let reads = match node.op {
                Op::Cell(field, _) | Op::CellAt(field, _) => field == Field::What,
                Op::Plane(plane, _) => matches!(plane, Plane::Piece | Plane::Holding),
                Op::Call(_) | Op::Kernel(_) => footprints[id].reads.contains(Parts::SITES),
                _ => !footprints[id].disturbs.is_empty(),
            };
            reads_kinds.push(reads || node.args.iter().any(|arg| reads_kinds[arg.0 as usize]));
        }
        Self {
            program,
            footprints,
            reads_kinds,
            evaluator: Evaluator::at(program, state, Chance::seeded(0), ()),
            locals: HashMap::new(),
            unknowns: unknowns
                .iter()
                .map(|(place, kind)| (*place, kind))
                .collect(),
            circuit,
            calls: 0,
        }
    }

    /// A literal that can hold whenever the node does.
    pub(crate) fn condition_of(mut self, id: NodeId) -> Lit {
        self.bool(id).unwrap_or(self.circuit.always)
    }

    fn is_known(&self, id: NodeId) -> bool {
        let mut free = self.footprints[id].free.indices();
        !self.reads_kinds[id.0 as usize] && !free.any(|index| self.locals.contains_key(&index))
    }

    fn eval(&mut self, id: NodeId) -> Option<Symbol> {
        // An effect might be one that some fillings never come to.
        (self.footprints[id].is_pure() && self.circuit.may_go_on().is_ok()).then_some(())?;
        let symbol = match self.is_known(id) {
            true => self.known(id),
            false => self.unknown(id),
        };
        let is_condition = self.program.node(id).ty == Type::Bool;
        symbol.or_else(|| is_condition.then(|| Symbol::Bool(self.circuit.free())))
    }

    fn known(&mut self, id: NodeId) -> Option<Symbol> {
        let (value, circuit) = (self.evaluator.evaluate(id).ok()?, &self.circuit);
        Some(match value {
            Value::Bool(holds) => Symbol::Bool(circuit.truth(holds)),
            Value::Int(number) => Symbol::Int(circuit.constant(number)),
            Value::Numbers(numbers) => {
                let item = |&number: &i32| (circuit.always, circuit.constant(number));
                Symbol::Items(numbers.iter().map(item).collect())
            }
            _ => return None,
        })
    }

    fn bool(&mut self, id: NodeId) -> Option<Lit> {
        match self.eval(id)? {
            Symbol::Bool(literal) => Some(literal),
            _ => None,
        }
    }

    fn int(&mut self, id: NodeId) -> Option<Number> {
        match self.eval(id)? {
            Symbol::Int(number) => Some(number),
            _ => None,
        }
    }

    fn items(&mut self, id: NodeId) -> Option<Items> {
        match self.eval(id)? {
            Symbol::Items(items) => Some(items),
            _ => None,
        }
    }

    fn value_of(&self, symbol: &Symbol) -> Option<Value> {
        let always = self.circuit.always;
        let only = |number: &Number| (number.len() == 1).then(|| number[0].0);
        Some(match symbol {
            &Symbol::Bool(it) => (it.var() == always.var()).then_some(Value::Bool(it == always))?,
            Symbol::Int(number) => Value::Int(only(number)?),
            Symbol::Items(items) => {
                let each = items
                    .iter()
                    .map(|(is, it)| only(it).filter(|_| *is == always));
                Value::Numbers(each.collect::<Option<_>>()?)
            }
        })
    }

    fn with(&mut self, local: Local, symbol: Symbol, body: NodeId) -> Option<Symbol> {
        let value = self.value_of(&symbol);
        let outer = match value {
            Some(_) => self.locals.remove(&local.index),
            None => self.locals.insert(local.index, symbol),
        };
        let known = std::mem::replace(self.evaluator.local(local), value.unwrap_or(Value::None));
        let result = self.eval(body);
        *self.evaluator.local(local) = known;
        self.locals.remove(&local.index);
        self.locals.extend(outer.map(|it| (local.index, it)));
        result
    }

    fn unknown(&mut self, id: NodeId) -> Option<Symbol> {
        let node = self.program.node(id);
        let args = &node.args[..];
        Some(match &node.op {
            Op::Local(local) => self.locals.get(&local.index)?.clone(),
            &Op::Let(local) => {
                let symbol = self.eval(args[0])?;
                self.with(local, symbol, args[1])?
            }
            &Op::Call(function) if self.calls < MAX_CALLS => {
                self.calls += 1;
                let result = self.eval(self.program.function(function).body);
                self.calls -= 1;
                result?
            }
            Op::If => self.choice(args)?,
            Op::Not => Symbol::Bool(!self.bool(args[0])?),
            Op::All => Symbol::Bool(self.every(args, true)?),
            Op::Any => Symbol::Bool(!self.every(args, false)?),
            Op::Compare(comparison) => {
                let (a, b) = (self.int(args[0])?, self.int(args[1])?);
                Symbol::Bool(self.circuit.relate(&a, &b, |x, y| comparison.holds(x, y))?)
            }
            Op::Arith(op) => {
                let (a, b) = (self.int(args[0])?, self.int(args[1])?);
                Symbol::Int(self.circuit.combine(&a, &b, |x, y| op.apply(x, y))?)
            }
            Op::Lookup(table) => {
                let cases = self.int(args[0])?.into_iter();
                Symbol::Int(
                    self.circuit
                        .merged(cases.map(|(key, it)| (table.get(key), it))),
                )
            }
            &Op::Cell(Field::What, on) => {
                let [(site, _)] = self.int(args[0])?[..] else {
                    return None;
                };
                let place = self.program.schema.layout.layer(on).place(site);
                let given = || {
                    self.circuit
                        .constant(self.evaluator.state.top(place).what.into())
                };
                Symbol::Int(
                    self.unknowns
                        .get(&place)
                        .map_or_else(given, |&it| it.clone()),
                )
            }
            op => match op.binds() {
                Some(local) => self.of_loop(op, local, node.ty, args)?,
                None => self.of_items(op, node.ty, args)?,
            },
        })
    }

    /// Whether all the conditions come out so. Like the evaluator, it stops at one that cannot.
    fn every(&mut self, conditions: &[NodeId], wanted: bool) -> Option<Lit> {
        let mut parts = Vec::new();
        for &condition in conditions {
            let holds = self.bool(condition)?;
            parts.push(if wanted { holds } else { !holds });
            if parts.last() == Some(&!self.circuit.always) {
                break;
            }
        }
        Some(self.circuit.all(parts))
    }

    fn choice(&mut self, args: &[NodeId]) -> Option<Symbol> {
        let condition = self.bool(args[0])?;
        if condition.var() == self.circuit.always.var() {
            return self.eval(
                args[if condition == self.circuit.always {
                    1
                } else {
                    2
                }],
            );
        }
        Some(match (self.eval(args[1])?, self.eval(args[2])?) {
            (Symbol::Bool(yes), Symbol::Bool(no)) => {
                let sides = [[condition, yes], [!condition, no]].map(|it| self.circuit.all(it));
                Symbol::Bool(self.circuit.any(sides))
            }
            (Symbol::Int(yes), Symbol::Int(no)) => {
                Symbol::Int(self.circuit.choose(condition, &yes, &no))
            }
            (Symbol::Items(yes), Symbol::Items(no)) => {
                Symbol::Items([self.only_if(condition, yes), self.only_if(!condition, no)].concat())
            }
            _ => return None,
        })
    }

    fn only_if(&mut self, condition: Lit, mut items: Items) -> Items {
        (items.iter_mut()).for_each(|item| item.0 = self.circuit.all([condition, item.0]));
        items.retain(|item| item.0 != !self.circuit.always);
        items
    }

    /// As they are for a list, and for a set each number once, ascending.
    fn collected(&mut self, ty: Type, items: Items) -> Symbol {
        if ty != Type::Set {
            return Symbol::Items(items);
        }
        let cases = items
            .iter()
            .flat_map(|(is, number)| number.iter().map(|it| (*is, *it)));
        let cases = cases.filter(|(_, it)| gdc_ir::schema::SiteSet::can_hold(it.0));
        let cases: Vec<_> = cases
            .map(|(is, it)| (it.0, self.circuit.all([is, it.1])))
            .collect();
        let members = self.circuit.by_value(cases).into_iter();
        Symbol::Items(
            members
                .map(|(number, is)| (is, self.circuit.constant(number)))
                .collect(),
        )
    }

    fn has(&mut self, items: &Items, wanted: &Number) -> Option<Lit> {
        let is_it = |(is, number): &(Lit, Number)| {
            let is_equal = self.circuit.relate(number, wanted, |x, y| x == y)?;
            Some(self.circuit.all([*is, is_equal]))
        };
        let each: Vec<Lit> = items.iter().map(is_it).collect::<Option<_>>()?;
        Some(self.circuit.any(each))
    }

    fn reduced(&mut self, op: Arith, first: Number, items: Items) -> Option<Symbol> {
        let step = |total: Number, (is, number): (Lit, Number)| {
            if op == Arith::Add {
                let term = self.circuit.choose(is, &number, &self.circuit.constant(0));
                return self.circuit.combine(&total, &term, |x, y| op.apply(x, y));
            }
            let next = self
                .circuit
                .combine(&total, &number, |x, y| op.apply(x, y))?;
            Some(self.circuit.choose(is, &next, &total))
        };
        items.into_iter().try_fold(first, step).map(Symbol::Int)
    }

    fn of_items(&mut self, op: &Op, ty: Type, args: &[NodeId]) -> Option<Symbol> {
        Some(match op {
            Op::ListOf => {
                let each = |&arg: &NodeId| Some((self.circuit.always, self.int(arg)?));
                Symbol::Items(args.iter().map(each).collect::<Option<_>>()?)
            }
            Op::Join | Op::Convert => {
                let parts = args.iter().map(|&arg| self.items(arg));
                let parts: Vec<Items> = parts.collect::<Option<_>>()?;
                self.collected(ty, parts.concat())
            }
            Op::Intersect | Op::Subtract => {
                let (items, others, mut kept) =
                    (self.items(args[0])?, self.items(args[1])?, Vec::new());
                for item in items {
                    let is_in = self.has(&others, &item.1)?;
                    kept.extend(
                        self.only_if(if *op == Op::Subtract { !is_in } else { is_in }, vec![item]),
                    );
                }
                Symbol::Items(kept)
            }
            Op::Member => {
                let (items, wanted) = (self.items(args[0])?, self.int(args[1])?);
                Symbol::Bool(self.has(&items, &wanted)?)
            }
            Op::Len => {
                let (items, one) = (self.items(args[0])?, self.circuit.constant(1));
                let ones = items.into_iter().map(|(is, _)| (is, one.clone())).collect();
                self.reduced(Arith::Add, self.circuit.constant(0), ones)?
            }
            &Op::Reduce(op) => {
                let (items, first) = (self.items(args[0])?, self.int(args[1])?);
                self.reduced(op, first, items)?
            }
            _ => return None,
        })
    }

    fn of_loop(&mut self, op: &Op, local: Local, ty: Type, args: &[NodeId]) -> Option<Symbol> {
        let (mut made, mut goes_on) = (Vec::new(), self.circuit.always);
        for (is, number) in self.items(args[0])? {
            let (condition, items) =
                match (op, self.with(local, Symbol::Int(number.clone()), args[1])?) {
                    (Op::Exists(_) | Op::Filter(_), Symbol::Bool(passes)) => {
                        (passes, vec![(is, number)])
                    }
                    (Op::TakeWhile(_), Symbol::Bool(passes)) => {
                        let is_fine = self.circuit.any([!is, passes]);
                        goes_on = self.circuit.all([goes_on, is_fine]);
                        (goes_on, vec![(is, number)])
                    }
                    (Op::Map(_), Symbol::Int(image)) => (is, vec![(self.circuit.always, image)]),
                    (Op::Image(_), Symbol::Items(images)) => (is, images),
                    _ => return None,
                };
            made.extend(self.only_if(condition, items));
        }
        Some(match op {
            Op::Exists(_) => Symbol::Bool(self.circuit.any(made.into_iter().map(|item| item.0))),
            Op::Image(_) => self.collected(ty, made),
            Op::Filter(_) | Op::TakeWhile(_) | Op::Map(_) => Symbol::Items(made),
            _ => return None,
        })
    }
}
