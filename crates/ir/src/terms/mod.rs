//! Typed trees, in which a front end says what its rules mean.
//!
//! A term is cheap to clone, and is evaluated wherever it is used. To evaluate one once, [`bind`](Typed::bind) it.
//! Only what would clutter a printed program is simplified here: the passes do the rest.
//!
//! ```
//! use gdc_ir::terms::{Int, List, Numbers, Sequence};
//!
//! // The sum of the squares of the odd numbers up to 9.
//! let odd = List::range(1, 9).filter(|number| (number % 2).is(1));
//! let sum: Int = odd.map(|number| number * number).sum();
//! ```

mod moves;
mod scalars;
mod sequences;

use std::marker::PhantomData;
use std::rc::Rc;
use std::sync::atomic::{AtomicU32, Ordering};

pub use moves::{Body, act, emit, first_non_empty, nothing, seq};
pub use scalars::{all, any};
pub use sequences::{Numbers, Sequence};

use crate::{FunctionId, Local, Op, Origin, Type};

/// A tree of any type.
#[derive(Clone, Debug)]
pub struct Term(Rc<Expr>);

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    op: Op,
    ty: Type,
    args: Vec<Term>,
    origin: Option<Origin>,
    /// It reads a local that is never set, so it has one value wherever it can be used.
    is_name: bool,
}

impl Term {
    pub fn op(&self) -> &Op {
        &self.0.op
    }

    pub fn ty(&self) -> Type {
        self.0.ty
    }

    pub fn args(&self) -> &[Term] {
        &self.0.args
    }

    /// Whether it or any term inside it has such an op. Functions are not looked into.
    pub fn has(&self, is_wanted: &impl Fn(&Op) -> bool) -> bool {
        is_wanted(self.op()) || self.args().iter().any(|arg| arg.has(is_wanted))
    }

    pub(crate) fn origin(&self) -> Option<Origin> {
        self.0.origin
    }

    pub(crate) fn address(&self) -> *const Expr {
        Rc::as_ptr(&self.0)
    }
}

/// A node of any op, as in `node!(Op::Len, sites)`. Each argument is a term, a reference to one, a number or a truth.
#[macro_export]
macro_rules! node {
    ($op:expr $(, $arg:expr)* $(,)?) => {
        $crate::terms::Typed::node($op, vec![$($crate::terms::Term::from($arg)),*])
    };
}

/// A term whose type Rust knows.
pub trait Typed: Clone + Into<Term> {
    const TYPE: Type;

    fn term(&self) -> &Term;

    #[doc(hidden)]
    fn wrap(term: Term) -> Self;

    fn node(op: Op, args: Vec<Term>) -> Self {
        Self::wrap(Term(Rc::new(Expr {
            op,
            ty: Self::TYPE,
            args,
            origin: None,
            is_name: false,
        })))
    }

    fn call(function: FunctionId) -> Self {
        node!(Op::Call(function))
    }

    /// Stops the game. Each `{}` of the message stands for one of the numbers.
    fn fail<const N: usize>(message: &str, numbers: [Int; N]) -> Self {
        Self::node(Op::Fail(message.into()), numbers.map(Into::into).into())
    }

    /// The same term as coming from here, unless it already comes from somewhere.
    fn at(self, origin: Origin) -> Self {
        let expr = &self.term().0;
        Self::wrap(Term(Rc::new(Expr {
            origin: expr.origin.or(Some(origin)),
            ..Expr::clone(expr)
        })))
    }

    /// Evaluates it once, for `body` to use any number of times.
    fn bind<T: Typed>(&self, body: impl FnOnce(&Self) -> T) -> T {
        let expr = &self.term().0;
        if expr.is_name
            || matches!(
                expr.op,
                Op::Int(_) | Op::Direction(_) | Op::Bool(_) | Op::Numbers(_)
            )
        {
            return body(self);
        }
        let var = Var::<Self>::fresh();
        var.with::<T>(self.clone(), body(&var.name()))
    }

    /// Gives `body` a local that starts with this value, and can be set.
    fn variable<T: Typed>(&self, body: impl FnOnce(Var<Self>) -> T) -> T {
        let var = Var::<Self>::fresh();
        var.with::<T>(self.clone(), body(var))
    }

    /// Evaluates it, and then takes back all that it did to the position and the ambient locals.
    fn supposed(&self) -> Self {
        node!(Op::Suppose, self.clone().into())
    }
}

macro_rules! typed {
    ($($(#[$doc:meta])* $name:ident),*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug)]
        pub struct $name(Term);

        impl Typed for $name {
            const TYPE: Type = Type::$name;

            fn term(&self) -> &Term {
                &self.0
            }

            fn wrap(term: Term) -> Self {
                Self(term)
            }
        }

        impl From<$name> for Term {
            fn from(typed: $name) -> Self {
                typed.0
            }
        }

        impl From<&$name> for Term {
            fn from(typed: &$name) -> Self {
                typed.0.clone()
            }
        }

        impl From<&$name> for $name {
            fn from(typed: &$name) -> Self {
                typed.clone()
            }
        }

        impl From<Var<$name>> for $name {
            fn from(var: Var<$name>) -> Self {
                var.get()
            }
        }
    )*};
}

typed!(Int, Bool, Set, List, Move, Listing, Actions, Moves, Effect);

impl<T: Typed> From<Var<T>> for Term {
    fn from(var: Var<T>) -> Self {
        var.get().into()
    }
}

/// A local of a type that Rust knows.
#[derive(Debug)]
pub struct Var<T>(Local, PhantomData<fn() -> T>);

impl<T> Clone for Var<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Var<T> {}

impl<T: Typed> Var<T> {
    /// One of a front end's ambient locals, which it numbers from 0.
    pub const fn ambient(index: u32, name: &'static str) -> Self {
        assert!(index < Local::AMBIENT);
        Self(
            Local {
                index,
                ty: T::TYPE,
                name,
            },
            PhantomData,
        )
    }

    fn fresh() -> Self {
        // A program renumbers its locals, so these only have to differ within one.
        static NEXT: AtomicU32 = AtomicU32::new(0);
        let index = Local::AMBIENT + NEXT.fetch_add(1, Ordering::Relaxed) % (u32::MAX / 2);
        Self(
            Local {
                index,
                ty: T::TYPE,
                name: "",
            },
            PhantomData,
        )
    }

    /// A read of a local that nothing will set.
    fn name(self) -> T {
        T::wrap(Term(Rc::new(Expr {
            op: Op::Local(self.0),
            ty: T::TYPE,
            args: Vec::new(),
            origin: None,
            is_name: true,
        })))
    }

    pub fn local(self) -> Local {
        self.0
    }

    pub fn get(self) -> T {
        node!(Op::Local(self.0))
    }

    pub fn set(self, value: impl Into<T>) -> Effect {
        node!(Op::SetLocal(self.0), value.into().into())
    }

    /// Evaluates `body` with this value, and then puts the old one back.
    pub fn with<U: Typed>(self, value: impl Into<T>, body: U) -> U {
        node!(Op::Let(self.0), value.into().into(), body.into())
    }

    /// Evaluates `body`, and then takes back any value that it set.
    pub fn kept<U: Typed>(self, body: U) -> U {
        self.with(self.get(), body)
    }
}
