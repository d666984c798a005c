//! Finds the cheapest edits that would make a wrong value fit. `blame` turns them into errors.

use std::any::TypeId;
use std::collections::HashMap;
use std::rc::Rc;

use gdc_source::nearest;

use super::language::{CONSTANTS, Opening};
use super::matcher::Matcher;
use super::slots::Slot;
use super::{Kind, Ludeme, Shape};
use crate::expand::{Expr, Form};

/// How unlikely a mistake is. Nought means that there is none.
pub(super) type Cost = u32;
const REPORTED: Cost = 1;
const MISSPELT: Cost = 30;
const WRONG_LABEL: Cost = 75;
pub(super) const UNKNOWN: Cost = 85;
pub(super) const WRONG: Cost = 100;
const MISSING: Cost = 102;
const EXTRA: Cost = 105;

/// Faults inside a value of the right sort always cost less than a value of the wrong sort.
fn inside(cost: Cost) -> Cost {
    (u64::from(cost) * 70).div_ceil(u64::from(cost) + 50) as Cost
}

/// One step of reading a call's arguments against a row's parameters. Both are given by index.
#[derive(Clone, Copy)]
pub(super) enum Step {
    Pair { arg: usize, param: usize },
    Missing { param: usize },
    Extra { arg: usize },
}

/// The likeliest reading of a call that fits no row.
pub(super) struct Reading {
    pub(super) cost: Cost,
    pub(super) opening: &'static Opening,
    pub(super) head: Head,
    /// How many of the call's items the head takes up.
    pub(super) head_length: usize,
    pub(super) steps: Vec<Step>,
}

/// How a call's first words relate to a row's head.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Head {
    Right,
    /// The word with this index is close to the row's.
    Misspelt(usize),
    /// One word stands for the whole head, as `line` or `isLine` does for `is Line`.
    Outdated,
    /// The word with this index is absent, or nothing like the row's.
    Wrong(usize),
}

pub(super) struct Aligner {
    pub(super) matcher: Matcher,
    readings: HashMap<(*const Expr, TypeId), Option<Rc<Reading>>>,
    slots: HashMap<*const Ludeme, Rc<[Vec<Slot>]>>,
}

/// The bare words that a shape accepts.
pub(super) fn words_of(shape: Shape) -> Vec<&'static str> {
    match shape {
        Shape::Keywords(set) => set.words.to_vec(),
        Shape::Bool => vec!["True", "False"],
        Shape::Int => CONSTANTS.map(|(name, _)| name).to_vec(),
        _ => Vec::new(),
    }
}

fn label_cost(expr: &Expr, slot: &Slot) -> Cost {
    match (
        expr.label.as_ref().map(|label| &*label.name),
        slot.label.as_deref(),
    ) {
        (written, needed) if written == needed => 0,
        (Some(written), Some(needed)) if nearest(written, [needed]).is_some() => MISSPELT,
        (Some(_), Some(_)) => WRONG_LABEL + 5,
        (Some(_), None) => WRONG_LABEL + 10,
        _ => WRONG + 1,
    }
}

impl Aligner {
    pub(super) fn new(matcher: Matcher) -> Aligner {
        Aligner {
            matcher,
            readings: HashMap::new(),
            slots: HashMap::new(),
        }
    }

    pub(super) fn slots_of(&mut self, row: &'static Ludeme) -> Rc<[Vec<Slot>]> {
        let slots = self.slots.entry(std::ptr::from_ref(row));
        Rc::clone(slots.or_insert_with(|| row.params.iter().map(|param| param.slots()).collect()))
    }

    /// The slot that a value comes closest to filling.
    pub(super) fn closest<'a>(
        &mut self,
        expr: &Expr,
        slots: &'a [Slot],
    ) -> Option<(Cost, &'a Slot)> {
        let costs = slots.iter().map(|slot| {
            (
                label_cost(expr, slot) + self.value_cost(expr, slot.shape),
                slot,
            )
        });
        costs.min_by_key(|&(cost, _)| cost)
    }

    /// Leaves the label aside.
    pub(super) fn value_cost(&mut self, expr: &Expr, shape: Shape) -> Cost {
        match (&expr.form, shape) {
            (Form::Error, _) => REPORTED,
            (Form::Call(_), Shape::Kind(kind)) if self.matcher.node(expr, kind).is_some() => 0,
            (Form::Call(_), Shape::Kind(kind)) => match self.reading(expr, kind) {
                Some(reading) if !matches!(reading.head, Head::Wrong(_)) => {
                    inside(reading.cost.max(REPORTED))
                }
                Some(_) => UNKNOWN,
                None if expr
                    .head()
                    .is_none_or(|head| self.matcher.language.starting_with(head).is_empty()) =>
                {
                    UNKNOWN
                }
                None => WRONG,
            },
            (_, Shape::Kind(_)) => WRONG,
            _ if self.matcher.fit_as(expr, None, shape).is_some() => 0,
            (Form::Braces(items), Shape::List(item)) => {
                let slots = item.slots();
                let costs = items
                    .iter()
                    .map(|each| self.closest(each, &slots).map_or(WRONG, |(cost, _)| cost));
                let (wrong, sum) = costs.fold((0, 0), |(n, sum), cost| {
                    (n + usize::from(cost >= WRONG), cost + sum)
                });
                if wrong == items.len() {
                    WRONG - 1
                } else {
                    inside(sum)
                }
            }
            (Form::Word(word), _) if nearest(word, words_of(shape)).is_some() => {
                if self.matcher.language.noun_of_constant(word).is_some() {
                    UNKNOWN
                } else {
                    MISSPELT
                }
            }
            (Form::Word(word), Shape::Keywords(_))
                if self.matcher.language.noun_of_constant(word).is_none() =>
            {
                UNKNOWN
            }
            _ => WRONG,
        }
    }

    /// The best reading of a call as a row of this kind, if its first word suggests any.
    pub(super) fn reading(&mut self, expr: &Expr, kind: &Kind) -> Option<Rc<Reading>> {
        let key = (std::ptr::from_ref(expr), (kind.id)());
        if let Some(known) = self.readings.get(&key) {
            return known.clone();
        }
        let first = expr.head()?;
        let exact = self.matcher.language.starting_with(first);
        let openings: Vec<_> = if exact.is_empty() {
            self.matcher.language.openings().collect()
        } else {
            exact.iter().collect()
        };
        let heads = openings
            .into_iter()
            .filter(|opening| opening.row.returns.is(kind));
        let mut heads: Vec<_> = heads
            .filter_map(|opening| Some((read_head(expr.items(), opening)?, opening)))
            .collect();
        heads.sort_by_key(|&((cost, ..), _)| cost);
        let mut best: Option<Reading> = None;
        for ((head_cost, head, head_length), opening) in heads {
            if best.as_ref().is_some_and(|best| best.cost <= head_cost) {
                break;
            }
            let (cost, steps) = self.align(&expr.items()[head_length..], opening.row);
            if best
                .as_ref()
                .is_none_or(|best| head_cost + cost < best.cost)
            {
                best = Some(Reading {
                    cost: head_cost + cost,
                    opening,
                    head,
                    head_length,
                    steps,
                });
            }
        }
        let best = best.map(Rc::new);
        self.readings.insert(key, best.clone());
        best
    }

    /// An edit distance between arguments and parameters.
    fn align(&mut self, args: &[Expr], row: &'static Ludeme) -> (Cost, Vec<Step>) {
        // Arguments far beyond the last parameter are all extra, and one error covers them.
        let args = &args[..args.len().min(row.params.len() + 8)];
        let (slots, width) = (self.slots_of(row), row.params.len() + 1);
        // For the arguments and parameters from these indices on: the least cost, and the first step.
        let mut table: Vec<(Cost, Option<Step>)> = vec![(0, None); (args.len() + 1) * width];
        for arg in (0..=args.len()).rev() {
            for param in (0..width).rev() {
                let mut options = Vec::with_capacity(3);
                if let Some(expected) = row.params.get(param) {
                    if let Some((cost, _)) = args
                        .get(arg)
                        .and_then(|expr| self.closest(expr, &slots[param]))
                    {
                        options.push((
                            cost + table[(arg + 1) * width + param + 1].0,
                            Some(Step::Pair { arg, param }),
                        ));
                    }
                    let cost = if expected.is_optional() { 0 } else { MISSING };
                    options.push((
                        cost + table[arg * width + param + 1].0,
                        Some(Step::Missing { param }),
                    ));
                }
                if let Some(expr) = args.get(arg) {
                    let cost = if matches!(expr.form, Form::Error) {
                        2 * REPORTED
                    } else {
                        EXTRA
                    };
                    options.push((
                        cost + table[(arg + 1) * width + param].0,
                        Some(Step::Extra { arg }),
                    ));
                }
                table[arg * width + param] = options
                    .into_iter()
                    .min_by_key(|&(cost, _)| cost)
                    .unwrap_or((0, None));
            }
        }
        let (mut at, mut steps) = (0, Vec::new());
        while let Some(step) = table[at].1 {
            at += match step {
                Step::Pair { .. } => width + 1,
                Step::Missing { .. } => 1,
                Step::Extra { .. } => width,
            };
            if !matches!(step, Step::Missing { param } if row.params[param].is_optional()) {
                steps.push(step);
            }
        }
        (table[0].0, steps)
    }
}

/// What it costs to take these items as opening this way, how they differ, and how many of them that uses.
fn read_head(items: &[Expr], opening: &Opening) -> Option<(Cost, Head, usize)> {
    let first = items[0].word()?;
    let words = &opening.words;
    if words.len() > 1
        && [words[1], &words.concat()]
            .iter()
            .any(|whole| whole.eq_ignore_ascii_case(first))
        && first != words[0]
    {
        return Some((MISSPELT - 1, Head::Outdated, 1));
    }
    let written = |at: usize| items.get(at).and_then(Expr::word);
    let mut wrong = (0..words.len()).filter(|&at| written(at) != Some(words[at]));
    let Some(at) = wrong.next() else {
        return Some((0, Head::Right, words.len()));
    };
    let only_one = wrong.next().is_none();
    match written(at) {
        Some(word) if only_one && nearest(word, [words[at]]).is_some() => {
            let distance = strsim::osa_distance(word, words[at]) as Cost;
            Some((
                MISSPELT - 2 + distance.min(4),
                Head::Misspelt(at),
                words.len(),
            ))
        }
        _ if at == 0 => None,
        Some(_) => Some((WRONG + 10, Head::Wrong(at), words.len().min(items.len()))),
        None => Some((WRONG + 12, Head::Wrong(at), at)),
    }
}
