//! The checked tree: every list matched to a row, and every argument to a parameter.

use std::fmt;
use std::sync::Arc;

use gdc_source::Span;

use super::{Alternative, Ludeme, Shape};

/// An argument that fits its parameter. Cloning is cheap.
#[derive(Clone, Debug)]
pub(crate) struct Checked {
    pub(crate) value: Value,
    pub(crate) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Value {
    /// Left out. A default, if the parameter has one, is supplied only while lowering.
    Absent,
    Int(i32),
    Float(f32),
    Bool(bool),
    Str(Arc<str>),
    /// A constant, and its place among the words of its type.
    Keyword(&'static str, usize),
    /// The items in braces; also the lone item where one or many may stand.
    List(Arc<[Checked]>),
    /// The alternative of a choice, or the conversion to a kind, with this index.
    Alternative(usize, Arc<Checked>),
    Node(Arc<Node>),
}

/// One use of a ludeme.
#[derive(Debug)]
pub(crate) struct Node {
    pub(crate) ludeme: &'static Ludeme,
    /// Which of the row's heads was written.
    pub(crate) head: &'static str,
    /// One for each of the row's parameters.
    pub(crate) args: Vec<Checked>,
    pub(crate) span: Span,
}

impl Checked {
    pub(crate) const ABSENT: Checked = Checked {
        value: Value::Absent,
        span: Span::NONE,
    };

    pub(crate) fn is_absent(&self) -> bool {
        matches!(self.value, Value::Absent)
    }

    /// The value as it was written, looking through choices and conversions.
    pub(crate) fn written(&self) -> &Value {
        match &self.value {
            Value::Alternative(_, inner) => inner.written(),
            value => value,
        }
    }

    pub(crate) fn node(&self) -> Option<&Node> {
        match self.written() {
            Value::Node(node) => Some(node),
            _ => None,
        }
    }

    /// Every ludeme in this value, parents first, in the order written.
    pub(crate) fn descendants(&self) -> impl Iterator<Item = &Node> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            loop {
                match pending.pop()?.written() {
                    Value::List(items) => pending.extend(items.iter().rev()),
                    Value::Node(node) => {
                        pending.extend(node.args.iter().rev());
                        return Some(&**node);
                    }
                    _ => {}
                }
            }
        })
    }
}

impl Node {
    /// The argument written for the parameter with this Rust name.
    pub(crate) fn arg(&self, name: &str) -> Option<&Checked> {
        let index = self
            .ludeme
            .params
            .iter()
            .position(|param| param.name() == name)?;
        Some(&self.args[index]).filter(|arg| !arg.is_absent())
    }
}

/// On one line, with its defines and options written out.
impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "({}", self.head)?;
        let args = self.ludeme.params.iter().zip(&self.args);
        for (param, arg) in args.filter(|(_, arg)| !arg.is_absent()) {
            let label = param.label().map(|label| label + ":");
            write!(f, " {}", label.unwrap_or_default())?;
            arg.write(f, param.shape)?;
        }
        f.write_str(")")
    }
}

impl Checked {
    fn write(&self, f: &mut fmt::Formatter, shape: Shape) -> fmt::Result {
        match (&self.value, shape) {
            (_, Shape::Optional(inner)) => self.write(f, *inner),
            (Value::Alternative(index, inner), Shape::Choice(choices)) => {
                let &Alternative { label, shape } = &choices[*index];
                write!(f, "{label}{}", if label.is_empty() { "" } else { ":" })?;
                inner.write(f, shape)
            }
            (Value::Alternative(_, inner), _) => inner.write(f, shape),
            (Value::List(items), Shape::OneOrMany(inner)) if items.len() == 1 => {
                items[0].write(f, *inner)
            }
            (Value::List(items), _) => {
                f.write_str("{")?;
                for (index, item) in items.iter().enumerate() {
                    f.write_str(if index == 0 { "" } else { " " })?;
                    item.write(f, Shape::Int)?;
                }
                f.write_str("}")
            }
            (Value::Absent, _) => Ok(()),
            (Value::Int(number), _) => write!(f, "{number}"),
            (Value::Float(number), _) => write!(f, "{number:?}"),
            (Value::Bool(truth), _) => f.write_str(if *truth { "True" } else { "False" }),
            (Value::Str(text), _) => write!(f, "\"{text}\""),
            (Value::Keyword(word, _), _) => f.write_str(word),
            (Value::Node(node), _) => write!(f, "{node}"),
        }
    }
}
