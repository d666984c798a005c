//! Parameter types: each has a shape to check against, and a way to turn a checked value into itself.

use std::borrow::Cow;
use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::Arc;

use gdc_source::{Reported, Span};

use super::{LANGUAGE, body_of};
use crate::check::{Checked, Node, Shape, Value};
use crate::ludemes::{Lowerer, Product};

pub(crate) type Lowered<T> = Result<T, Reported>;

/// A type that a ludeme's parameter may have.
pub(crate) trait Arg: Sized + 'static {
    const SHAPE: Shape;

    /// Builds the argument from a value that was checked against [`Arg::SHAPE`].
    fn lower(cx: &mut Lowerer, value: &Checked) -> Lowered<Self>;
}

#[cold]
fn mismatch(value: &Checked) -> ! {
    unreachable!("{value:?} was lowered as a type that it was not checked against")
}

macro_rules! literal {
    ($type:ty, $variant:ident, $convert:expr) => {
        impl Arg for $type {
            const SHAPE: Shape = Shape::$variant;

            fn lower(_: &mut Lowerer, value: &Checked) -> Lowered<Self> {
                let Value::$variant(literal) = &value.value else {
                    mismatch(value)
                };
                Ok($convert(literal))
            }
        }
    };
}

literal!(i32, Int, i32::clone);
literal!(f32, Float, f32::clone);
// Ludii reads every fraction in single precision, and board geometry depends on the rounding.
literal!(f64, Float, |&number| f64::from(number));
literal!(bool, Bool, bool::clone);
literal!(String, Str, Arc::to_string);

impl<T: Arg> Arg for Option<T> {
    const SHAPE: Shape = Shape::Optional(&T::SHAPE);

    fn lower(cx: &mut Lowerer, value: &Checked) -> Lowered<Self> {
        if value.is_absent() {
            Ok(None)
        } else {
            T::lower(cx, value).map(Some)
        }
    }
}

impl<T: Arg> Arg for Box<T> {
    const SHAPE: Shape = T::SHAPE;

    fn lower(cx: &mut Lowerer, value: &Checked) -> Lowered<Self> {
        T::lower(cx, value).map(Box::new)
    }
}

impl<T: Arg> Arg for Vec<T> {
    const SHAPE: Shape = Shape::List(&T::SHAPE);

    /// Goes on after a bad item, so that one run reports them all.
    fn lower(cx: &mut Lowerer, value: &Checked) -> Lowered<Self> {
        let Value::List(items) = &value.value else {
            mismatch(value)
        };
        let mut lowered = Vec::with_capacity(items.len());
        for item in items.iter() {
            if let Ok(item) = T::lower(cx, item) {
                lowered.push(item);
            }
        }
        if lowered.len() == items.len() {
            Ok(lowered)
        } else {
            Err(Reported)
        }
    }
}

/// `x` or `{x y}`.
#[derive(Clone, Debug)]
pub(crate) struct OneOrMany<T>(pub(crate) Vec<T>);

impl<T: Arg> Arg for OneOrMany<T> {
    const SHAPE: Shape = Shape::OneOrMany(&T::SHAPE);

    fn lower(cx: &mut Lowerer, value: &Checked) -> Lowered<Self> {
        Vec::lower(cx, value).map(OneOrMany)
    }
}

impl<T> Deref for OneOrMany<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> IntoIterator for OneOrMany<T> {
    type Item = T;
    type IntoIter = std::vec::IntoIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

/// An argument with its own position, for errors that blame it rather than the whole ludeme.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spanned<T> {
    pub(crate) value: T,
    pub(crate) span: Span,
}

impl<T: Arg> Arg for Spanned<T> {
    const SHAPE: Shape = T::SHAPE;

    fn lower(cx: &mut Lowerer, value: &Checked) -> Lowered<Self> {
        Ok(Spanned {
            span: value.span.or(cx.span()),
            value: T::lower(cx, value)?,
        })
    }
}

impl<T> Deref for Spanned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

/// An argument that is checked with the rest, but lowered only on request, any number of times.
#[derive(Debug)]
pub(crate) struct Later<T> {
    pub(crate) checked: Checked,
    result: PhantomData<fn() -> T>,
}

impl<T: Arg> Later<T> {
    pub(crate) fn lower(&self, cx: &mut Lowerer) -> Lowered<T> {
        T::lower(cx, &self.checked)
    }
}

impl<T> Clone for Later<T> {
    fn clone(&self) -> Self {
        Later {
            checked: self.checked.clone(),
            result: PhantomData,
        }
    }
}

impl<T: Arg> Arg for Later<T> {
    const SHAPE: Shape = T::SHAPE;

    fn lower(_: &mut Lowerer, value: &Checked) -> Lowered<Self> {
        Ok(Later {
            checked: value.clone(),
            result: PhantomData,
        })
    }
}

/// Hands a node's arguments to its row's function, one after another.
pub(crate) struct Arguments<'a> {
    node: &'a Node,
    next: usize,
}

impl Arguments<'_> {
    // Never inlined: one copy for each type, not for each of thousands of parameters, keeps the build quick.
    #[inline(never)]
    pub(crate) fn take<T: Arg>(&mut self, cx: &mut Lowerer) -> Lowered<T> {
        T::lower(cx, &self.advance())
    }

    fn advance(&mut self) -> Cow<'_, Checked> {
        let param = &self.node.ludeme.params[self.next];
        let written = &self.node.args[self.next];
        self.next += 1;
        if written.is_absent() && param.default.is_some() {
            Cow::Owned(LANGUAGE.default_of(param))
        } else {
            Cow::Borrowed(written)
        }
    }
}

/// Lowers one alternative of a choice, or one conversion to a kind.
pub(crate) type LowerAs<T> = fn(&mut Lowerer, &Checked) -> Lowered<T>;

pub(crate) fn lower_keyword(value: &Checked) -> usize {
    let Value::Keyword(_, index) = value.value else {
        mismatch(value)
    };
    index
}

pub(crate) fn lower_choice<T>(
    cx: &mut Lowerer,
    value: &Checked,
    alternatives: &[LowerAs<T>],
) -> Lowered<T> {
    let Value::Alternative(index, inner) = &value.value else {
        mismatch(value)
    };
    alternatives[*index](cx, inner)
}

pub(crate) fn lower_kind<T: TryFrom<Product>>(
    cx: &mut Lowerer,
    value: &Checked,
    conversions: &[LowerAs<T>],
    around: fn(&mut Lowerer, T) -> T,
) -> Lowered<T> {
    let lower = |cx: &mut Lowerer| {
        let lowered = match &value.value {
            Value::Node(node) => lower_node(cx, node)?
                .try_into()
                .unwrap_or_else(|_| mismatch(value)),
            _ => lower_choice(cx, value, conversions)?,
        };
        Ok(around(cx, lowered))
    };
    cx.at(value.span, lower)
}

fn lower_node(cx: &mut Lowerer, node: &Node) -> Lowered<Product> {
    let row = node.ludeme;
    if !row.unsupported.is_empty() {
        return Err(cx.unsupported(format!("`({} ...)`", node.head), row.unsupported));
    }
    cx.within(node.head, |cx| {
        let product = body_of(row)(cx, &mut Arguments { node, next: 0 })?;
        Ok(cx.probe_decision(product))
    })
}
