//! A description as a plain tree, for the analyses that read how a game is written.

use std::sync::Arc;

use gdc_source::Span;

/// A value as it was written.
#[derive(Clone, Debug)]
pub enum Outline {
    /// A whole number.
    Int(i32),
    /// A number with a fraction.
    Float(f32),
    /// A truth value.
    Bool(bool),
    /// A name or other text that the author chose.
    Text(Arc<str>),
    /// A constant of the language.
    Word(&'static str),
    /// Any number of values.
    List(Vec<Outline>),
    /// A construct of the language, with its arguments.
    Form(Form),
}

/// One use of a construct, such as a ludeme.
#[derive(Clone, Debug)]
pub struct Form {
    /// Its opening words, as they were spelt.
    pub head: &'static str,
    /// The same for every spelling of the construct.
    pub name: &'static str,
    /// The type that it gives.
    pub kind: &'static str,
    /// Only those that were written.
    pub args: Vec<Argument>,
    /// Where it was written.
    pub span: Span,
}

/// A value in its place in a [`Form`].
#[derive(Clone, Debug)]
pub struct Argument {
    /// The name of the parameter that it fills.
    pub param: &'static str,
    /// The type of that parameter; empty if it takes a literal, a list or one of several types.
    pub expects: &'static str,
    /// What was written.
    pub value: Outline,
}

impl Outline {
    /// The form that it is, if it is one.
    pub fn form(&self) -> Option<&Form> {
        if let Self::Form(form) = self {
            Some(form)
        } else {
            None
        }
    }

    /// Every form in it, parents first, in the order written.
    pub fn forms(&self) -> impl Iterator<Item = &Form> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            loop {
                match pending.pop()? {
                    Self::List(items) => pending.extend(items.iter().rev()),
                    Self::Form(form) => {
                        pending.extend(form.values().rev());
                        return Some(form);
                    }
                    _ => {}
                }
            }
        })
    }
}

impl Form {
    /// What was written for a parameter.
    pub fn arg(&self, param: &str) -> Option<&Outline> {
        self.args
            .iter()
            .find(|arg| arg.param == param)
            .map(|arg| &arg.value)
    }

    /// Its arguments, in order.
    pub fn values(&self) -> impl DoubleEndedIterator<Item = &Outline> {
        self.args.iter().map(|arg| &arg.value)
    }
}
