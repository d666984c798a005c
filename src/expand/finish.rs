//! The last step: ranges are written out, numbers read, labels joined to their values and doubled brackets dropped.

use gdc_source::{Code, Diagnostic, ExpansionId, Reported, Span};

use super::defines::FAILED;
use super::options::{Selection, tags_in};
use super::{Context, Expr, Form, Label};
use crate::syntax::{Bracket, MAX_DEPTH, Term, Tree};

/// How many values one range may stand for.
const MAX_RANGE: u32 = 100_000;

pub(super) fn finish(
    cx: &mut Context,
    trees: &[Tree],
    selection: Option<&Selection>,
) -> Result<Vec<Expr>, Reported> {
    Finisher { cx, selection }.sequence(trees, 0)
}

struct Finisher<'a> {
    cx: &'a mut Context,
    selection: Option<&'a Selection<'a>>,
}

impl Finisher<'_> {
    fn sequence(&mut self, mut trees: &[Tree], depth: usize) -> Result<Vec<Expr>, Reported> {
        let mut out = Vec::with_capacity(trees.len());
        let mut label: Option<Label> = None;
        while let [tree, rest @ ..] = trees {
            trees = rest;
            let (first, span) = (out.len(), tree.span);
            let mut push = |form| {
                out.push(Expr {
                    label: None,
                    form,
                    span,
                })
            };
            match &tree.term {
                Term::Label { name, .. } => {
                    self.dangling(label.replace(Label {
                        name: name.clone(),
                        span,
                    }));
                    continue;
                }
                Term::Group(..) if depth >= MAX_DEPTH => return Err(self.cx.too_deep(span)),
                // Ludii oddity: `(#2)` vanishes if its define is given no such argument.
                Term::Group(Bracket::Round, items)
                    if items.is_empty() && span.expansion != ExpansionId::NONE => {}
                Term::Group(Bracket::Square, items) => match self.cx.gaps.fill(items, span) {
                    Ok(filling) => out.extend(self.sequence(&filling, depth + 1)?),
                    Err(open) => push(self.failed(*open)),
                },
                Term::Group(Bracket::Round, items) => {
                    let mut items = self.call(items, depth + 1)?;
                    // Ludii oddity: brackets round nothing but calls vanish, even if there are several calls.
                    let is_call = |item: &Expr| matches!(item.form, Form::Call(_) | Form::Error);
                    match (items.first(), items.last()) {
                        (Some(first), Some(last))
                            if first.label.is_none() && is_call(first) && is_call(last) =>
                        {
                            out.append(&mut items);
                        }
                        _ => push(Form::Call(items)),
                    }
                }
                Term::Group(_, items) => push(Form::Braces(self.sequence(items, depth + 1)?)),
                Term::Str(from) => match rest {
                    [
                        dots,
                        Tree {
                            term: Term::Str(to),
                            ..
                        },
                        after @ ..,
                    ] if dots.word() == Some("..") => {
                        trees = after;
                        self.coordinates(from, to, span)?.into_iter().for_each(push);
                    }
                    _ if from.contains("\\\"") => {
                        push(Form::Str(from.replace("\\\"", "\"").into()))
                    }
                    _ => push(Form::Str(from.clone())),
                },
                Term::Word(word) => match word.split_once("..") {
                    _ if &**word == FAILED => push(Form::Error),
                    _ if word.len() > 2 && word.contains('<') => push(self.unfilled(word, span)),
                    Some((from, to)) => self
                        .integers(from, to, &mut trees, span)?
                        .into_iter()
                        .for_each(push),
                    None => match rest
                        .first()
                        .and_then(Tree::word)
                        .and_then(|next| next.strip_prefix(".."))
                    {
                        Some(to) => {
                            trees = &rest[1..];
                            self.integers(word, to, &mut trees, span)?
                                .into_iter()
                                .for_each(push);
                        }
                        None => push(
                            self.number(word, span)
                                .unwrap_or_else(|| Form::Word(word.clone())),
                        ),
                    },
                },
            }
            if let Some(value) = out.get_mut(first) {
                value.label = label.take();
            }
        }
        self.dangling(label);
        Ok(out)
    }

    fn call(&mut self, trees: &[Tree], depth: usize) -> Result<Vec<Expr>, Reported> {
        // Ludii oddity: a colon after a list's first word is passed over, so `(from: 3)` is `(from 3)`.
        let [
            Tree {
                term: Term::Label { name, .. },
                span,
            },
            rest @ ..,
        ] = trees
        else {
            return self.sequence(trees, depth);
        };
        let head = Expr {
            label: None,
            form: Form::Word(name.clone()),
            span: *span,
        };
        Ok([head]
            .into_iter()
            .chain(self.sequence(rest, depth)?)
            .collect())
    }

    /// A label is dropped if no value follows. In a define, that is how an argument is left out.
    fn dangling(&mut self, label: Option<Label>) {
        if let Some(Label { name, span }) =
            label.filter(|label| label.span.expansion == ExpansionId::NONE)
        {
            self.cx.report(Diagnostic::warning(
                Code::Ignored,
                span,
                format!("`{name}:` has no value, and is ignored"),
            ));
        }
    }

    fn failed(&mut self, error: Diagnostic) -> Form {
        self.cx.report(error);
        Form::Error
    }

    fn unfilled(&mut self, word: &str, span: Span) -> Form {
        match (
            self.selection.filter(|_| self.cx.has_room()),
            tags_in(word).next(),
        ) {
            (Some(selection), Some(tag)) => {
                let mut error = selection.unfilled(&word[tag.clone()], span);
                error.fix = error.fix.filter(|_| tag.len() == word.len());
                self.failed(error)
            }
            _ => self.failed(Diagnostic::error(
                Code::UnknownOption,
                span,
                format!("no option fills `{word}`"),
            )),
        }
    }

    fn number(&mut self, word: &str, span: Span) -> Option<Form> {
        let digits = word.strip_prefix(['-', '+']).unwrap_or(word);
        if !digits.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
            return None;
        }
        if digits.bytes().all(|byte| byte.is_ascii_digit()) {
            let message = || {
                format!(
                    "`{word}` is too large: integers run from {} to {}",
                    i32::MIN,
                    i32::MAX
                )
            };
            let too_large = |_| self.failed(Diagnostic::error(Code::Limit, span, message()));
            return Some(word.parse().map_or_else(too_large, Form::Int));
        }
        let number: f32 = word
            .strip_suffix(['f', 'F', 'd', 'D'])
            .unwrap_or(word)
            .parse()
            .ok()?;
        number.is_finite().then_some(Form::Float(number))
    }

    fn reserve(&mut self, count: u64, span: Span) -> Result<(), Reported> {
        if count > u64::from(MAX_RANGE) {
            let message = format!("this range has {count} values, and the limit is {MAX_RANGE}");
            return Err(self
                .cx
                .report(Diagnostic::error(Code::Limit, span, message)));
        }
        self.cx.spend(count as usize, span)
    }

    /// `3..6` or `6..3`. An end that a define supplied is a token of its own, which is taken from `rest`.
    fn integers<'t>(
        &mut self,
        from: &str,
        mut to: &'t str,
        rest: &mut &'t [Tree],
        span: Span,
    ) -> Result<Vec<Form>, Reported> {
        if let Some(next) = rest.first().and_then(Tree::word).filter(|_| to.is_empty()) {
            (to, *rest) = (next, &rest[1..]);
        }
        let (Ok(first), Ok(last @ 0..)) = (from.parse::<i32>(), to.parse::<i32>()) else {
            let error = Diagnostic::error(
                Code::BadRange,
                span,
                format!("`{from}..{to}` is not a range"),
            );
            let hint = "a range joins two whole numbers, as in `0..9`, or two coordinates, as in `\"A1\"..\"C3\"`";
            return Ok(vec![self.failed(error.hint(hint))]);
        };
        // Ludii oddity: both ends stay as written and only the gap is filled, counting as if there were no minus
        // sign. So `4..4` is two values, and `-2..1` is -2 and 1.
        let start = first.saturating_abs();
        if first < 0 {
            let message = format!(
                "the minus sign applies to the first value alone; the rest count on from {start}"
            );
            self.cx.report(
                Diagnostic::warning(Code::Portability, span, message).hint("write the values out"),
            );
        }
        self.reserve(u64::from(start.abs_diff(last)) + 1, span)?;
        let step = if start < last { 1 } else { -1 };
        let between = (1..(last - start).abs()).map(|offset| start + step * offset);
        Ok([first]
            .into_iter()
            .chain(between)
            .chain([last])
            .map(Form::Int)
            .collect())
    }

    /// `"A1".."C3"`: a rectangle, column by column.
    fn coordinates(&mut self, from: &str, to: &str, span: Span) -> Result<Vec<Form>, Reported> {
        let read = |text: &str| {
            let column = text.bytes().next().filter(u8::is_ascii_alphabetic)?;
            Some((column.to_ascii_uppercase(), text[1..].parse::<u16>().ok()?))
        };
        let (Some((left, bottom)), Some((right, top))) = (read(from), read(to)) else {
            let error = Diagnostic::error(
                Code::BadRange,
                span,
                format!("\"{from}\"..\"{to}\" is not a range"),
            );
            return Ok(vec![self.failed(error.hint(
                "each end is one letter and a number, as in `\"A1\"..\"C3\"`",
            ))]);
        };
        if left > right || bottom > top {
            let message = "this range is empty, since coordinates only count upwards";
            self.cx
                .report(Diagnostic::warning(Code::Ignored, span, message));
        }
        self.reserve(((left..=right).len() * (bottom..=top).len()) as u64, span)?;
        let column = |column: u8| {
            (bottom..=top).map(move |row| Form::Str(format!("{}{row}", char::from(column)).into()))
        };
        Ok((left..=right).flat_map(column).collect())
    }
}
