//! Matches expanded trees to rows, placing arguments as Ludii does: each in the earliest parameter that lets the
//! rest fit. It says only whether something fits; `blame` works out why not.

use std::any::TypeId;
use std::collections::HashMap;
use std::sync::Arc;

use gdc_source::{Code, Diagnostic};

use super::language::{CONSTANTS, Language, Opening};
use super::{Checked, Kind, Node, Param, Shape, Value};
use crate::expand::{Expr, Form};

pub(super) struct Matcher {
    pub(super) language: &'static Language,
    /// What each call is as each kind, by the call's address. Without this, overloads would cost exponential time.
    known: HashMap<(*const Expr, TypeId), Option<Arc<Node>>>,
    pub(super) warnings: Vec<Diagnostic>,
    /// Ludii oddity: a constant may begin with a small letter.
    pub(super) takes_small_letters: bool,
}

impl Matcher {
    pub(super) fn new(language: &'static Language) -> Matcher {
        Matcher {
            language,
            known: HashMap::new(),
            warnings: Vec::new(),
            takes_small_letters: false,
        }
    }

    fn reads_as(&self, written: &str, constant: &str) -> bool {
        written == constant || self.takes_small_letters && capitalised(written) == constant
    }

    /// Matches a value along with its label.
    pub(super) fn fit(&mut self, expr: &Expr, shape: Shape) -> Option<Checked> {
        self.fit_as(expr, expr.label.as_ref().map(|label| &*label.name), shape)
    }

    /// Matches a value whose label, unless it is `None`, is still to be accounted for.
    pub(super) fn fit_as(
        &mut self,
        expr: &Expr,
        label: Option<&str>,
        shape: Shape,
    ) -> Option<Checked> {
        let alternative = |index: usize, inner: Checked| Value::Alternative(index, Arc::new(inner));
        let value = match (shape, &expr.form) {
            (Shape::Optional(inner), _) => return self.fit_as(expr, label, *inner),
            (Shape::Kind(kind), _) => {
                match label.is_none().then(|| self.node(expr, kind)).flatten() {
                    Some(node) => Value::Node(node),
                    None => (kind.from.iter().enumerate()).find_map(|(index, from)| {
                        Some(alternative(index, self.fit_as(expr, label, *from)?))
                    })?,
                }
            }
            (Shape::Choice(alternatives), _) => {
                alternatives.iter().enumerate().find_map(|(index, each)| {
                    let label = match each.label {
                        "" => label,
                        needed if label == Some(needed) => None,
                        _ => return None,
                    };
                    Some(alternative(index, self.fit_as(expr, label, each.shape)?))
                })?
            }
            (Shape::OneOrMany(item), _) => match self.fit_as(expr, label, *item) {
                Some(one) => Value::List(Arc::new([one])),
                None => return self.fit_as(expr, label, Shape::List(item)),
            },
            _ if label.is_some() => return None,
            (Shape::List(item), Form::Braces(items)) => Value::List(
                items
                    .iter()
                    .map(|each| self.fit(each, *item))
                    .collect::<Option<_>>()?,
            ),
            (Shape::Int, &Form::Int(number)) => Value::Int(number),
            (Shape::Int, Form::Word(word)) => {
                Value::Int(CONSTANTS.iter().find(|(name, _)| *name == &**word)?.1)
            }
            (Shape::Float, &Form::Int(number)) => Value::Float(number as f32),
            (Shape::Float, &Form::Float(number)) => Value::Float(number),
            (Shape::Bool, Form::Word(word)) if word.eq_ignore_ascii_case("true") => {
                Value::Bool(true)
            }
            (Shape::Bool, Form::Word(word)) if word.eq_ignore_ascii_case("false") => {
                Value::Bool(false)
            }
            (Shape::Str, Form::Str(text)) => Value::Str(Arc::clone(text)),
            (Shape::Keywords(set), Form::Word(word)) => {
                let index = set
                    .words
                    .iter()
                    .position(|known| self.reads_as(word, known))?;
                Value::Keyword(set.words[index], index)
            }
            _ => return None,
        };
        Some(Checked {
            value,
            span: expr.span,
        })
    }

    /// Matches a call to a row that returns exactly this kind.
    pub(super) fn node(&mut self, expr: &Expr, kind: &Kind) -> Option<Arc<Node>> {
        let openings = self.language.starting_with(expr.head()?);
        let key = (std::ptr::from_ref(expr), (kind.id)());
        if let Some(known) = self.known.get(&key) {
            return known.clone();
        }
        let items = expr.items();
        let opens = |opening: &&Opening| {
            let mut words = opening.words.iter().enumerate().skip(1);
            words.all(|(at, word)| {
                (items.get(at).and_then(Expr::word)).is_some_and(|it| self.reads_as(it, word))
            }) && opening.row.returns.is(kind)
        };
        let openings: Vec<&Opening> = openings.iter().filter(opens).collect();
        let found = [Matcher::in_order, Matcher::by_label]
            .into_iter()
            .find_map(|place| {
                openings.iter().find_map(|opening| {
                    let args = place(self, opening.row.params, &items[opening.words.len()..])?;
                    Some(Arc::new(Node {
                        ludeme: opening.row,
                        head: opening.head,
                        args,
                        span: expr.span,
                    }))
                })
            });
        self.known.insert(key, found.clone());
        found
    }

    fn argument(&mut self, expr: &Expr, param: &Param) -> Option<Checked> {
        match &expr.label {
            _ if !param.is_named() => self.fit(expr, param.shape),
            Some(label) if param.has_label(&label.name) => self.fit_as(expr, None, param.shape),
            _ => None,
        }
    }

    fn in_order(&mut self, params: &[Param], args: &[Expr]) -> Option<Vec<Checked>> {
        if args.len() > params.len() {
            return None;
        }
        let (params, args): (Vec<_>, Vec<_>) = (params.iter().collect(), args.iter().collect());
        let mut placed = vec![Checked::ABSENT; params.len()];
        self.place(&params, &args, &mut placed, &mut vec![0; params.len()])
            .then_some(placed)
    }

    /// Fills `placed`, which runs alongside `params`. So does `failed`, with a bit for each number of arguments
    /// that is known not to fit from there on.
    fn place(
        &mut self,
        params: &[&Param],
        args: &[&Expr],
        placed: &mut [Checked],
        failed: &mut [u64],
    ) -> bool {
        let Some((arg, rest)) = args.split_first() else {
            return params.iter().all(|param| param.is_optional());
        };
        for at in 0..(params.len() + 1).saturating_sub(args.len()) {
            let bit = 1 << (args.len() % 64);
            if failed[at] & bit != 0 {
                break;
            }
            failed[at] |= bit;
            if let Some(checked) = self.argument(arg, params[at])
                && self.place(
                    &params[at + 1..],
                    rest,
                    &mut placed[at + 1..],
                    &mut failed[at + 1..],
                )
            {
                placed[at] = checked;
                return true;
            }
            if !params[at].is_optional() {
                break;
            }
        }
        false
    }

    /// Lets labelled arguments stand anywhere, since their meaning is plain, but warns that Ludii will not.
    fn by_label(&mut self, params: &[Param], args: &[Expr]) -> Option<Vec<Checked>> {
        if args.len() > params.len() || args.iter().all(|arg| arg.label.is_none()) {
            return None;
        }
        let mut placed = vec![Checked::ABSENT; params.len()];
        let (labelled, plain): (Vec<_>, Vec<_>) = args.iter().partition(|arg| arg.label.is_some());
        for arg in &labelled {
            let mut free = params
                .iter()
                .enumerate()
                .filter(|&(at, _)| placed[at].is_absent());
            let (at, checked) =
                free.find_map(|(at, param)| Some((at, self.argument(arg, param)?)))?;
            placed[at] = checked;
        }
        let free: Vec<_> = (0..params.len())
            .filter(|&at| placed[at].is_absent())
            .collect();
        let free_params: Vec<_> = free.iter().map(|&at| &params[at]).collect();
        let mut rest = vec![Checked::ABSENT; free.len()];
        if !self.place(&free_params, &plain, &mut rest, &mut vec![0; free.len()]) {
            return None;
        }
        free.into_iter()
            .zip(rest)
            .for_each(|(at, checked)| placed[at] = checked);

        let written = |checked: &Checked| args.iter().find(|arg| arg.span == checked.span);
        let order: Vec<_> = placed
            .iter()
            .filter(|checked| !checked.is_absent())
            .filter_map(written)
            .collect();
        let moved = args
            .iter()
            .zip(&order)
            .filter(|(arg, wanted)| arg.span != wanted.span);
        let label = moved
            .flat_map(|(arg, wanted)| [arg, *wanted])
            .chain(labelled)
            .find_map(|arg| arg.label.as_ref())?;
        let shown: Vec<_> = order.iter().map(|arg| super::wording::brief(arg)).collect();
        Diagnostic::warning(
            Code::Portability,
            label.span,
            format!(
                "`{}:` is out of order, so Ludii would refuse it",
                label.name
            ),
        )
        .hint(format!("the order is `{}`", shown.join(" ")))
        .add_to(&mut self.warnings);
        Some(placed)
    }
}

pub(super) fn capitalised(word: &str) -> String {
    let mut text = word.to_owned();
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    text
}
