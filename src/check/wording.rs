//! How shapes, rows and values are put to people, in errors, hovers and the reference.

use gdc_source::list_of;

use super::slots::Slot;
use super::{Ludeme, Param, Shape};
use crate::expand::{Expr, Form};

fn without_article(noun: &str) -> &str {
    ["a ", "an ", "the "]
        .iter()
        .find_map(|article| noun.strip_prefix(article))
        .unwrap_or(noun)
}

fn distinct(items: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = Vec::new();
    for item in items {
        if !seen.contains(&item) {
            seen.push(item);
        }
    }
    seen
}

impl Shape {
    /// With its article: "an integer".
    pub(crate) fn noun(self) -> String {
        match self {
            Shape::Int => "a whole number".to_owned(),
            Shape::Float => "a number".to_owned(),
            Shape::Bool => "`True` or `False`".to_owned(),
            Shape::Str => "a string".to_owned(),
            Shape::Keywords(set) => set.noun.to_owned(),
            Shape::Kind(kind) => kind.noun.to_owned(),
            Shape::List(item) => format!("`{{{} ...}}`", item.placeholder()),
            Shape::Choice(_) | Shape::Optional(_) | Shape::OneOrMany(_) => expected(&self.slots()),
        }
    }

    /// As it stands in a signature: `<integer>`.
    pub(crate) fn placeholder(self) -> String {
        match self {
            Shape::Bool => "True|False".to_owned(),
            Shape::Keywords(set) if set.words.len() <= 3 => set.words.join("|"),
            Shape::List(item) => format!("{{{} ...}}", item.placeholder()),
            Shape::Choice(_) | Shape::Optional(_) | Shape::OneOrMany(_) => {
                alternatives(&self.slots()).join(" | ")
            }
            // A clause is best shown by its opening: `(then ...)`.
            _ => match self.noun().split('`').nth(1) {
                Some(clause) => clause.replace('…', "..."),
                None => format!("<{}>", without_article(&self.noun())),
            },
        }
    }
}

fn alternatives(slots: &[Slot]) -> Vec<String> {
    let label = |slot: &Slot| {
        slot.label
            .as_ref()
            .map_or(String::new(), |label| format!("{label}:"))
    };
    distinct(
        slots
            .iter()
            .filter(|slot| !slot.implied)
            .map(|slot| label(slot) + &slot.shape.placeholder()),
    )
}

/// "an integer or a region", without any labels.
pub(super) fn expected(slots: &[Slot]) -> String {
    list_of(distinct(
        slots
            .iter()
            .filter(|slot| !slot.implied)
            .map(|slot| slot.shape.noun()),
    ))
}

impl Param {
    /// `through:<integer>`, in square brackets if it is optional.
    pub(crate) fn signature(&self) -> String {
        let alternatives = alternatives(&self.slots());
        let text = alternatives.join(" | ");
        match (self.is_optional(), alternatives.len()) {
            (true, _) => format!("[{text}]"),
            (false, 1) => text,
            (false, _) => format!("<{text}>"),
        }
    }
}

impl Ludeme {
    /// The whole form on one line, under one of its heads.
    pub(crate) fn signature(&self, head: &str) -> String {
        format!(
            "({})",
            [head.to_owned()]
                .into_iter()
                .chain(self.params.iter().map(Param::signature))
                .collect::<Vec<_>>()
                .join(" ")
        )
    }
}

/// A value with its insides left out: `if:(is Empty ...)`.
pub(super) fn brief(expr: &Expr) -> String {
    let label = expr
        .label
        .as_ref()
        .map_or(String::new(), |label| format!("{}:", label.name));
    label + &brief_value(expr)
}

/// The same, without the label.
pub(super) fn brief_value(expr: &Expr) -> String {
    let words: Vec<_> = expr.items().iter().map_while(Expr::word).take(2).collect();
    match &expr.form {
        Form::Call(items) if items.len() > words.len() => format!("({} ...)", words.join(" ")),
        Form::Braces(items) if !items.is_empty() => "{...}".to_owned(),
        Form::Str(text) if text.chars().count() > 30 || text.contains('\n') => "\"...\"".to_owned(),
        form => Expr {
            label: None,
            form: form.clone(),
            span: expr.span,
        }
        .to_string(),
    }
}
