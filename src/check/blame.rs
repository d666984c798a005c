//! Words the errors for a value that does not fit, each on the smallest part that is wrong.

use gdc_source::{Code, Diagnostic, Sources, Span, list_of, nearest};

use super::align::{Aligner, Head, Reading, Step, WRONG, words_of};
use super::language::Language;
use super::matcher::Matcher;
use super::slots::Slot;
use super::wording::{brief, brief_value, expected};
use super::{Kind, Shape};
use crate::expand::{Defines, Expr, Form};

pub(super) struct Blame<'a> {
    language: &'static Language,
    aligner: Aligner,
    sources: &'a Sources,
    defines: &'a Defines,
    diagnostics: &'a mut Vec<Diagnostic>,
    /// How many errors have been worded, repeats included.
    attempts: usize,
}

/// Heads from early Ludii, as papers print them: what each is today, and whether that wraps it or replaces it.
const OUTDATED: [(&str, &str, bool); 2] = [("to", "move Add", true), ("mode", "players", false)];

/// Ludemes that early Ludii wrote as one word. Any other word that is half of a head only suggests the head.
const SHORTENED: [(&str, &str); 2] = [("line", "is Line"), ("empty", "sites Empty")];

/// Whether `written` differs from one of the words, and only one, in nothing but the case of its letters.
fn is_miscased<'a>(written: &str, words: impl IntoIterator<Item = &'a str>) -> bool {
    let mut alike = words
        .into_iter()
        .filter(|word| word.eq_ignore_ascii_case(written));
    alike
        .next()
        .is_some_and(|first| alike.all(|other| other == first))
}

/// Defines are named in upper camel case by custom.
fn looks_like_a_define(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && name.len() > 3 && !name.contains(' ')
}

fn quoted<T: AsRef<str>>(words: impl IntoIterator<Item = T>) -> String {
    let mut words: Vec<_> = words
        .into_iter()
        .map(|word| format!("`{}`", word.as_ref()))
        .collect();
    words.dedup();
    list_of(words)
}

impl<'a> Blame<'a> {
    pub(super) fn new(
        matcher: Matcher,
        sources: &'a Sources,
        defines: &'a Defines,
        diagnostics: &'a mut Vec<Diagnostic>,
    ) -> Blame<'a> {
        Blame {
            language: matcher.language,
            aligner: Aligner::new(matcher),
            sources,
            defines,
            diagnostics,
            attempts: 0,
        }
    }

    /// Adds to the diagnostics why the value does not have the shape.
    pub(super) fn explain(mut self, expr: &Expr, shape: Shape) {
        self.value(expr, &shape.slots(), None);
        if !self.diagnostics.iter().any(Diagnostic::is_error) {
            self.wrong_type(expr, &shape.slots(), None);
        }
    }

    /// `within` is the call whose argument is wrong, so that its form can be shown.
    fn report(&mut self, error: Diagnostic, within: Option<&Reading>) {
        self.attempts += 1;
        let form = within
            .filter(|_| error.fix.is_none())
            .map(|reading| reading.opening.row.signature(reading.opening.head));
        form.into_iter()
            .fold(error, |error, form| {
                error.hint(format!("the form is `{form}`"))
            })
            .add_to(self.diagnostics);
    }

    fn value(&mut self, expr: &Expr, slots: &[Slot], within: Option<&Reading>) {
        if self.attempts >= 4 * Diagnostic::MAX_REPORTED || matches!(expr.form, Form::Error) {
            return;
        }
        let Some((1.., slot)) = self.aligner.closest(expr, slots) else {
            return;
        };
        if expr.label.as_ref().map(|label| &*label.name) != slot.label.as_deref() {
            self.label(expr, slot, within);
        }
        let cost = self.aligner.value_cost(expr, slot.shape);
        let alike: Vec<_> = slots
            .iter()
            .filter(|other| other.label == slot.label)
            .cloned()
            .collect();
        match (&expr.form, slot.shape) {
            _ if cost == 0 || self.outdated(expr, &alike) => {}
            (Form::Str(name), _)
                if looks_like_a_define(name)
                    && alike
                        .iter()
                        .any(|slot| matches!(slot.shape, Shape::Kind(_))) =>
            {
                let error = self.defines.unknown(name, expr.span);
                self.report(
                    error.hint(format!(
                        "expected {} here, so this cannot be a plain string",
                        expected(&alike)
                    )),
                    None,
                );
            }
            (Form::Call(_), Shape::Kind(kind)) if cost < WRONG => {
                self.call(expr, kind, &alike, within)
            }
            (Form::Call(_), _)
                if expr
                    .head()
                    .is_none_or(|head| self.language.starting_with(head).is_empty()) =>
            {
                self.unknown_ludeme(expr, &alike);
            }
            (Form::Braces(items), Shape::List(item)) if cost < WRONG => {
                let slots = item.slots();
                items.iter().for_each(|each| self.value(each, &slots, None));
            }
            (Form::Word(word), _) if self.language.noun_of_constant(word).is_none() => {
                self.unknown_word(expr, word, &alike, within)
            }
            _ => self.wrong_type(expr, &alike, within),
        }
    }

    /// Reports a form from early Ludii that has a counterpart among these slots.
    fn outdated(&mut self, expr: &Expr, slots: &[Slot]) -> bool {
        let wanted = |head: &str| {
            let openings = self
                .language
                .openings()
                .filter(|opening| opening.head == head);
            openings.into_iter().any(|opening| {
                slots.iter().any(
                    |slot| matches!(slot.shape, Shape::Kind(kind) if kind.is(opening.row.returns)),
                )
            })
        };
        let Some(&(old, new, wraps)) = OUTDATED
            .iter()
            .find(|(old, new, _)| expr.head() == Some(old) && wanted(new))
        else {
            return false;
        };
        let error = |span| {
            Diagnostic::error(
                Code::Outdated,
                span,
                format!("this use of `({old} ...)` is from an early version of Ludii"),
            )
        };
        let error = if wraps {
            let written = self
                .sources
                .file(expr.span.file)
                .and_then(|file| file.text().get(expr.span.range()));
            let fix = format!("({new} {})", written.unwrap_or_default());
            error(expr.span)
                .hint(format!("today it is written `({new} ({old} ...))`"))
                .fixed_by(fix)
        } else {
            error(expr.head_span())
                .hint(format!("today it is written `({new} ...)`"))
                .fixed_by(new)
        };
        // Otherwise it may be today's form in the wrong place, such as the `(to ...)` of a step.
        let is_early = match &expr.items()[1..] {
            [.., last] if wraps => last.head() == Some("empty"),
            [only] => matches!(only.form, Form::Int(_)),
            _ => false,
        };
        self.report(error.certain_if(is_early), None);
        true
    }

    fn label(&mut self, expr: &Expr, slot: &Slot, within: Option<&Reading>) {
        let Some(written) = &expr.label else {
            let needed = slot.label.as_deref().unwrap_or_default();
            let message = format!("`{}` does not fit here without a label", brief(expr));
            let error = Diagnostic::error(Code::WrongLabel, expr.span, message);
            return self.report(
                error.hint(format!("it would fit as `{needed}:{}`", brief(expr))),
                within,
            );
        };
        let name = &written.name;
        let Some(reading) = within else {
            let error = Diagnostic::error(
                Code::WrongLabel,
                written.span,
                format!("no label belongs here, found `{name}:`"),
            );
            return self.report(error.hint("remove the label").fixed_by(""), None);
        };
        let slots = self.aligner.slots_of(reading.opening.row);
        let labels: Vec<_> = slots
            .iter()
            .flatten()
            .filter_map(|slot| slot.label.as_deref())
            .collect();
        let head = reading.opening.head;
        let error = |message| Diagnostic::error(Code::WrongLabel, written.span, message);
        if labels.contains(&&**name) {
            return self.report(
                error(format!(
                    "`{name}:` is given twice, or out of place, in `({head} ...)`"
                )),
                within,
            );
        }
        let error = error(format!("`({head} ...)` has no label `{name}:`"));
        let near =
            nearest(name, slot.label.as_deref()).or_else(|| nearest(name, labels.iter().copied()));
        let is_certain = is_miscased(name, near) && is_miscased(name, labels);
        self.report(
            error
                .did_you_mean(near.map(|label| format!("{label}:")))
                .certain_if(is_certain),
            within,
        );
    }

    fn call(&mut self, expr: &Expr, kind: &Kind, slots: &[Slot], within: Option<&Reading>) {
        let Some(reading) = self.aligner.reading(expr, kind) else {
            return self.unknown_ludeme(expr, slots);
        };
        let far_off = reading.cost > WRONG + 5 || reading.head != Head::Right;
        if far_off && self.kind_of(expr).is_some() {
            return self.wrong_type(expr, slots, within);
        }
        let (items, words) = (expr.items(), &reading.opening.words);
        let unknown = |at: usize| {
            let written: Vec<_> = items[..=at].iter().map(brief).collect();
            Diagnostic::error(
                Code::UnknownLudeme,
                items[at].span,
                format!("no ludeme is called `{}`", written.join(" ")),
            )
        };
        match reading.head {
            Head::Right => {}
            Head::Misspelt(at) => {
                let is_certain = is_miscased(items[at].word().unwrap_or_default(), [words[at]]);
                self.report(
                    unknown(at)
                        .did_you_mean(Some(words[at]))
                        .certain_if(is_certain),
                    None,
                );
            }
            Head::Outdated => {
                let head = reading.opening.head;
                let error = Diagnostic {
                    code: Code::Outdated,
                    ..unknown(0)
                }
                .hint(format!("today it is written `({head} ...)`"));
                let written = expr.head().unwrap_or_default();
                let is_certain = is_miscased(written, [&*words.concat()])
                    || SHORTENED.contains(&(written, head));
                self.report(error.fixed_by(head).certain_if(is_certain), None);
            }
            Head::Wrong(at) => {
                let alike = self
                    .language
                    .starting_with(words[0])
                    .iter()
                    .filter(|other| other.row.returns.is(kind));
                let mut next: Vec<_> = alike.filter_map(|other| other.words.get(at)).collect();
                next.sort_unstable();
                let error = match items.get(at).and_then(Expr::word) {
                    Some(_) => unknown(at),
                    None => {
                        let message = format!(
                            "`({} ...)` needs a word that says which form is meant",
                            words[0]
                        );
                        Diagnostic::error(Code::MissingArgument, items[at - 1].span, message)
                    }
                };
                return self.report(error.hint(format!("expected {}", quoted(next))), None);
            }
        }
        self.arguments(expr, &reading);
    }

    fn arguments(&mut self, expr: &Expr, reading: &Reading) {
        let (row, head) = (reading.opening.row, reading.opening.head);
        let (args, slots) = (
            &expr.items()[reading.head_length..],
            self.aligner.slots_of(row),
        );
        // A call that failed to expand may have stood for any number of arguments.
        let mut counted = args.iter().any(|arg| matches!(arg.form, Form::Error));
        for &step in &reading.steps {
            match step {
                Step::Pair { arg, param } => self.value(&args[arg], &slots[param], Some(reading)),
                _ if std::mem::replace(&mut counted, true) => {}
                Step::Missing { param } => {
                    let label = row.params[param]
                        .label()
                        .map_or(String::new(), |label| format!("`{label}:` with "));
                    let message =
                        format!("`({head} ...)` lacks {label}{}", expected(&slots[param]));
                    self.report(
                        Diagnostic::error(Code::MissingArgument, head_of(expr, reading), message),
                        Some(reading),
                    );
                }
                Step::Extra { arg } => self.extra(&args[arg], reading),
            }
        }
    }

    fn extra(&mut self, arg: &Expr, reading: &Reading) {
        let slots = self.aligner.slots_of(reading.opening.row);
        if arg.label.is_some() {
            return self.label(
                arg,
                &Slot {
                    label: None,
                    shape: Shape::Str,
                    implied: false,
                },
                Some(reading),
            );
        }
        let head = reading.opening.head;
        let fits_elsewhere = slots
            .iter()
            .any(|slots| matches!(self.aligner.closest(arg, slots), Some((0, _))));
        let message = if fits_elsewhere {
            format!(
                "`{}` is out of order, or one too many, in `({head} ...)`",
                brief(arg)
            )
        } else {
            format!("`({head} ...)` has no place for `{}`", brief(arg))
        };
        self.report(
            Diagnostic::error(Code::UnexpectedArgument, arg.span, message),
            Some(reading),
        );
    }

    fn unknown_ludeme(&mut self, expr: &Expr, slots: &[Slot]) {
        let error = match (expr.head(), expr.items().first()) {
            (Some(head), _) => {
                let near = nearest(
                    head,
                    self.language.openings().map(|opening| opening.words[0]),
                );
                Diagnostic::error(
                    Code::UnknownLudeme,
                    expr.head_span(),
                    format!("no ludeme is called `{head}`"),
                )
                .did_you_mean(near)
            }
            (
                _,
                Some(Expr {
                    form: Form::Error, ..
                }),
            ) => return,
            (_, Some(first)) => {
                let message = format!("expected the name of a ludeme, found `{}`", brief(first));
                Diagnostic::error(Code::UnknownLudeme, expr.span, message)
            }
            (_, None) => {
                Diagnostic::error(Code::UnknownLudeme, expr.span, "these brackets are empty")
            }
        };
        self.report(
            error.hint(format!("expected {} here", expected(slots))),
            None,
        );
    }

    fn unknown_word(&mut self, expr: &Expr, word: &str, slots: &[Slot], within: Option<&Reading>) {
        let words: Vec<_> = slots.iter().flat_map(|slot| words_of(slot.shape)).collect();
        let message = format!(
            "expected {}, found the unknown word `{word}`",
            expected(slots)
        );
        let error = Diagnostic::error(Code::UnknownConstant, expr.span, message);
        let keywords: Vec<_> = slots
            .iter()
            .filter(|slot| matches!(slot.shape, Shape::Keywords(_)))
            .flat_map(|slot| words_of(slot.shape))
            .collect();
        let error = if let Some(near) = nearest(word, &words) {
            // Where a string or a ludeme would do, the word may instead have lost its quotes or its brackets.
            let is_ludeme = !self.language.starting_with(word).is_empty();
            let has_rival = |slot: &Slot| {
                matches!(slot.shape, Shape::Str)
                    || is_ludeme && matches!(slot.shape, Shape::Kind(_))
            };
            let is_certain =
                is_miscased(word, words.iter().copied()) && !slots.iter().any(has_rival);
            error.did_you_mean(Some(*near)).certain_if(is_certain)
        } else if word.starts_with('#') || word == "~" {
            error.hint(format!(
                "`{word}` has a meaning only in a define, or in a call of one"
            ))
        } else if !self.language.starting_with(word).is_empty() {
            error.hint(format!("a ludeme goes in brackets: `({word} ...)`"))
        } else if slots.iter().any(|slot| matches!(slot.shape, Shape::Str)) {
            error.did_you_mean(Some(format!("\"{word}\"")))
        } else if !keywords.is_empty() {
            error.hint(format!("the choices are {}", quoted(keywords)))
        } else {
            error
        };
        self.report(error, within);
    }

    /// What a call is, if it is right in itself.
    fn kind_of(&mut self, expr: &Expr) -> Option<&'static Kind> {
        let mut kinds = self
            .language
            .starting_with(expr.head()?)
            .iter()
            .map(|opening| opening.row.returns);
        kinds.find(|kind| self.aligner.matcher.node(expr, kind).is_some())
    }

    fn wrong_type(&mut self, expr: &Expr, slots: &[Slot], within: Option<&Reading>) {
        let found = match &expr.form {
            Form::Int(_) => Some("a whole number"),
            Form::Float(_) => Some("a number with a fraction"),
            Form::Str(_) => Some("a string"),
            Form::Braces(_) => Some("a list in braces"),
            Form::Word(word) => self.language.noun_of_constant(word),
            Form::Call(_) | Form::Error => self.kind_of(expr).map(|kind| kind.noun),
        };
        let found = found.map_or(String::new(), |noun| format!(", which is {noun}"));
        let message = format!(
            "expected {}, found `{}`{found}",
            expected(slots),
            brief_value(expr)
        );
        let mut error = Diagnostic::error(Code::WrongType, expr.span, message);
        if let Form::Word(word) = &expr.form {
            error = error.did_you_mean(nearest(
                word,
                slots.iter().flat_map(|slot| words_of(slot.shape)),
            ));
        }
        if let Some(wrapped) = self.wrapping(expr, slots) {
            error = error.hint(format!("perhaps `{wrapped}`"));
        }
        self.report(error, within);
    }

    /// A row of the expected kind, or braces, that would take the value as its only argument.
    fn wrapping(&mut self, expr: &Expr, slots: &[Slot]) -> Option<String> {
        let shown = brief_value(expr);
        let mut fits = |shape: Shape| self.aligner.matcher.fit_as(expr, None, shape).is_some();
        let in_braces = |shape: Shape| {
            if let Shape::List(item) = shape {
                Some(*item)
            } else {
                None
            }
        };
        if slots
            .iter()
            .filter_map(|slot| in_braces(slot.shape))
            .any(&mut fits)
        {
            return Some(format!("{{{shown}}}"));
        }
        let wanted = |kind: &Kind| {
            slots
                .iter()
                .any(|slot| matches!(slot.shape, Shape::Kind(own) if own.is(kind)))
        };
        let mut wrappers = self.language.openings().filter(|opening| wanted(opening.row.returns)).filter(|opening| {
            let mut required = opening.row.params.iter().filter(|param| !param.is_optional());
            matches!((required.next(), required.next()), (Some(only), None) if !only.is_named() && fits(only.shape))
        });
        // With several to choose from, any one would be a guess.
        let only = wrappers.next().filter(|_| wrappers.next().is_none())?;
        Some(format!("({} {shown})", only.head))
    }
}

/// The opening bracket and the head's words, if they were written together.
fn head_of(expr: &Expr, reading: &Reading) -> Span {
    let last = expr.items()[reading.head_length - 1].span;
    let together = (last.file, last.expansion) == (expr.span.file, expr.span.expansion)
        && last.end > expr.span.start;
    if together {
        Span {
            end: last.end,
            ..expr.span
        }
    } else {
        expr.span
    }
}
