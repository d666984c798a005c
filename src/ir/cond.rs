//! Conditions.

use std::sync::Arc;

use super::{Code, Int, Machine, Reads, Region, Run};
use crate::state::Layer;

/// An expression that holds or not.
#[derive(Clone)]
pub(crate) struct Cond {
    run: Code<bool>,
    reads: Reads,
    form: Arc<CondForm>,
}

/// What the passes know of a condition's structure.
pub(crate) enum CondForm {
    Const(bool),
    Not(Cond),
    All(Vec<Cond>),
    Any(Vec<Cond>),
    In(Int, Region),
    Opaque,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Cond {
    /// `reads` must cover everything that `run` depends on, the expressions that it evaluates included.
    pub(crate) fn new(reads: Reads, run: impl Run<bool>) -> Self {
        Self::with_form(CondForm::Opaque, reads, run)
    }

    pub(crate) fn with_form(form: CondForm, reads: Reads, run: impl Run<bool>) -> Self {
        Self { run: Arc::new(run), reads, form: Arc::new(form) }
    }

    /// The same condition, computed another way.
    pub(crate) fn computed_by(&self, run: impl Run<bool>) -> Self {
        Self { run: Arc::new(run), ..self.clone() }
    }

    pub(crate) fn always(holds: bool) -> Self {
        Self::with_form(CondForm::Const(holds), Reads::empty(), move |_| holds)
    }

    pub(crate) fn negated(self) -> Self {
        match self.form() {
            CondForm::Const(holds) => Self::always(!holds),
            CondForm::Not(inner) => inner.clone(),
            _ => Self::with_form(CondForm::Not(self.clone()), self.reads, move |m| !self.eval(m)),
        }
    }

    /// Tests the parts in order, up to the first that fails.
    pub(crate) fn all(parts: Vec<Cond>) -> Self {
        let parts = Self::junction(parts, true);
        let (form, reads) = (CondForm::All(parts.clone()), parts.iter().map(Cond::reads).collect());
        match &parts[..] {
            [] => Self::always(true),
            [only] => only.clone(),
            [a, b] => {
                let (a, b) = (a.clone(), b.clone());
                Self::with_form(form, reads, move |m| a.eval(m) && b.eval(m))
            }
            _ => Self::with_form(form, reads, move |m| parts.iter().all(|part| part.eval(m))),
        }
    }

    /// Tests the parts in order, up to the first that holds.
    pub(crate) fn any(parts: Vec<Cond>) -> Self {
        let parts = Self::junction(parts, false);
        let (form, reads) = (CondForm::Any(parts.clone()), parts.iter().map(Cond::reads).collect());
        match &parts[..] {
            [] => Self::always(false),
            [only] => only.clone(),
            [a, b] => {
                let (a, b) = (a.clone(), b.clone());
                Self::with_form(form, reads, move |m| a.eval(m) || b.eval(m))
            }
            _ => Self::with_form(form, reads, move |m| parts.iter().any(|part| part.eval(m))),
        }
    }

    /// Flattens nested junctions of one kind, drops the parts that are `neutral`, and stops at one that decides.
    fn junction(parts: Vec<Cond>, neutral: bool) -> Vec<Cond> {
        let mut flat: Vec<Cond> = Vec::new();
        for part in parts {
            match (part.form(), neutral) {
                (CondForm::All(inner), true) | (CondForm::Any(inner), false) => flat.extend(inner.iter().cloned()),
                (CondForm::Const(holds), _) if *holds == neutral => {}
                (CondForm::Const(_), _) => {
                    flat.retain(|earlier| earlier.reads.contains(Reads::IMPURE));
                    flat.push(part);
                    break;
                }
                _ => flat.push(part),
            }
        }
        flat
    }

    pub(crate) fn compare(comparison: Comparison, a: Int, b: Int) -> Self {
        fn by(a: Int, b: Int, test: impl Fn(i32, i32) -> bool + Send + Sync + 'static) -> Cond {
            let reads = a.reads() | b.reads();
            match (a, b) {
                (Int::Computed(_, a), Int::Const(b)) => Cond::new(reads, move |m| test(a(m), b)),
                (Int::Const(a), Int::Computed(_, b)) => Cond::new(reads, move |m| test(a, b(m))),
                (a, b) => Cond::new(reads, move |m| test(a.eval(m), b.eval(m))),
            }
        }
        match comparison {
            Comparison::Equal => by(a, b, |a, b| a == b),
            Comparison::NotEqual => by(a, b, |a, b| a != b),
            Comparison::Less => by(a, b, |a, b| a < b),
            Comparison::LessOrEqual => by(a, b, |a, b| a <= b),
            Comparison::Greater => by(a, b, |a, b| a > b),
            Comparison::GreaterOrEqual => by(a, b, |a, b| a >= b),
        }
    }

    /// Whether a site is in a region.
    pub(crate) fn is_in(site: Int, region: Region) -> Self {
        let form = CondForm::In(site.clone(), region.clone());
        Self::with_form(form, site.reads() | region.reads(), move |m| {
            let site = site.eval(m);
            region.contains(m, site)
        })
    }

    /// Whether a number is a site, on the board or in a hand, with nothing on it.
    pub(crate) fn is_empty(layer: Layer, site: Int) -> Self {
        match site {
            Int::Var(var) if layer.is_default() => Self::new(Reads::piece_at(var), move |m| {
                let site = m.vars[var];
                layer.has(site) && m.top(layer, site).count == 0
            }),
            _ => Self::new(site.reads() | Reads::SITES, move |m| {
                let site = site.eval(m);
                layer.has(site) && m.top(layer, site).count == 0
            }),
        }
    }

    #[inline]
    pub(crate) fn eval(&self, m: &mut Machine) -> bool {
        (self.run)(m)
    }

    pub(crate) fn reads(&self) -> Reads {
        self.reads
    }

    pub(crate) fn form(&self) -> &CondForm {
        &self.form
    }

    /// The value, if it is a literal or has been folded to one.
    pub(crate) fn constant(&self) -> Option<bool> {
        if let CondForm::Const(holds) = self.form() { Some(*holds) } else { None }
    }
}
