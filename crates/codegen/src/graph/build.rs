//! Short ways to make the commonest nodes, each simplified.

use gdc_ir::{Arith, Comparison, Local, Op, Type};

use super::{Args, Graph, Id};

impl Graph {
    pub(crate) fn int(&mut self, number: i32) -> Id {
        self.add(Op::Int(number), Type::Int, &[])
    }

    pub(crate) fn bool(&mut self, holds: bool) -> Id {
        self.add(Op::Bool(holds), Type::Bool, &[])
    }

    /// Those of a set must be ascending.
    pub(crate) fn numbers(&mut self, ty: Type, numbers: impl IntoIterator<Item = i32>) -> Id {
        self.add(Op::Numbers(numbers.into_iter().collect()), ty, &[])
    }

    /// See [`Self::is_nothing`].
    pub(crate) fn nothing(&mut self, ty: Type) -> Id {
        match ty {
            Type::Bool => self.bool(false),
            Type::Int => self.int(0),
            Type::Set | Type::List => self.numbers(ty, []),
            Type::Listing => {
                let moves = self.nothing(Type::Moves);
                self.add(Op::Listed, ty, &[moves])
            }
            _ => self.add(Op::Seq, ty, &[]),
        }
    }

    pub(crate) fn get(&mut self, local: Local) -> Id {
        self.make(Op::Local(local), local.ty, &[])
    }

    pub(crate) fn arith(&mut self, op: Arith, a: Id, b: Id) -> Id {
        self.make(Op::Arith(op), Type::Int, &[a, b])
    }

    pub(crate) fn compare(&mut self, comparison: Comparison, a: Id, b: Id) -> Id {
        self.make(Op::Compare(comparison), Type::Bool, &[a, b])
    }

    pub(crate) fn compare_with(&mut self, comparison: Comparison, a: Id, number: i32) -> Id {
        let b = self.int(number);
        self.compare(comparison, a, b)
    }

    pub(crate) fn not(&mut self, condition: Id) -> Id {
        self.make(Op::Not, Type::Bool, &[condition])
    }

    pub(crate) fn all(&mut self, conditions: &[Id]) -> Id {
        self.make(Op::All, Type::Bool, conditions)
    }

    pub(crate) fn choose(&mut self, condition: Id, yes: Id, no: Id) -> Id {
        self.make(Op::If, self.ty(yes), &[condition, yes, no])
    }

    /// `body` if all the conditions hold, and otherwise nothing.
    pub(crate) fn when(&mut self, conditions: &[Id], body: Id) -> Id {
        let (condition, nothing) = (self.all(conditions), self.nothing(self.ty(body)));
        self.choose(condition, body, nothing)
    }

    /// The conditions and the rest of a node that [`Self::when`] could have made. The rest of a condition is its last part.
    pub(crate) fn guards(&self, id: Id) -> (Args, Id) {
        let node = self.node(id);
        match node.op {
            Op::If if self.is_nothing(node.args[2]) => (self.conjuncts(node.args[0]), node.args[1]),
            Op::All if let [guards @ .., last] = &node.args[..] => {
                (Args::from_slice(guards), *last)
            }
            _ => (Args::new(), id),
        }
    }

    pub(crate) fn conjuncts(&self, condition: Id) -> Args {
        if *self.op(condition) == Op::All {
            self.args(condition)
        } else {
            Args::from_slice(&[condition])
        }
    }

    pub(crate) fn len(&mut self, sequence: Id) -> Id {
        self.make(Op::Len, Type::Int, &[sequence])
    }

    pub(crate) fn has_any(&mut self, sequence: Id) -> Id {
        let length = self.len(sequence);
        self.compare_with(Comparison::NotEqual, length, 0)
    }

    pub(crate) fn member(&mut self, sequence: Id, number: Id) -> Id {
        self.make(Op::Member, Type::Bool, &[sequence, number])
    }

    /// An item that a set or a list is known to have.
    pub(crate) fn item(&mut self, sequence: Id, index: Id) -> Id {
        let any = self.int(self.range(sequence).least);
        self.make(Op::Nth, Type::Int, &[sequence, index, any])
    }

    pub(crate) fn with(&mut self, local: Local, value: Id, body: Id) -> Id {
        self.make(Op::Let(local), self.ty(body), &[value, body])
    }

    /// Evaluates a value once, for `body` to use any number of times.
    pub(crate) fn bind(&mut self, value: Id, body: impl FnOnce(&mut Self, Id) -> Id) -> Id {
        let local = self.fresh(self.ty(value), self.facts(value).bounds);
        let name = self.get(local);
        let body = body(self, name);
        self.with(local, value, body)
    }

    /// Evaluates a value for its effects alone, and then `body`.
    pub(crate) fn after(&mut self, value: Id, body: Id) -> Id {
        if self.is_idle(value) {
            body
        } else {
            self.bind(value, |_, _| body)
        }
    }
}
