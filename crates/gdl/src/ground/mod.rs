//! Grounding: from rules with variables to a circuit without.
//!
//! 1. The relations that do not depend on play are worked out exactly, a stratum at a time.
//! 2. The others are worked out as if every fact that may ever hold did, and every negation of one too. That gives all
//!    the facts and moves that play can reach, and perhaps more, without trusting `base` or `input`.
//! 3. Each rule is joined once more, and this time makes a gate for each step.

mod join;
mod plan;
mod split;
mod tables;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use foldhash::{HashMap, HashSet};
use gdc_ir::logic::Wire;
use gdc_source::{Code, Diagnostic, Span};

use self::join::{Join, Rows};
use self::plan::{Operand, Query};
use self::tables::Tables;
use crate::circuit::Circuit;
use crate::dependencies::Dependencies;
use crate::read::Sheet;
use crate::rules::{Atom, Body, Keyword, Pattern, Rule, Variables};
use crate::terms::{Functor, Term, Terms};

/// The steps that grounding may take. They come to several seconds.
const MAX_STEPS: usize = 200_000_000;
/// The numbers that one join and the circuit may hold, and the terms that there may be.
const MAX_CELLS: usize = 48_000_000;
const MAX_TERMS: usize = 4_000_000;
const MAX_DEPTH: usize = 256;

/// Grounding has passed a limit.
struct TooLarge;

struct Allowance {
    steps: usize,
}

impl Allowance {
    fn spend(&mut self, steps: usize) -> Result<(), TooLarge> {
        self.steps = self.steps.checked_sub(steps).ok_or(TooLarge)?;
        Ok(())
    }

    fn hold(&self, cells: usize) -> Result<(), TooLarge> {
        if cells > MAX_CELLS {
            Err(TooLarge)
        } else {
            Ok(())
        }
    }
}

/// A rule that is ready to be joined.
struct Clause {
    rule: Rule,
    query: Query,
    /// By operand, the rows that it had when the rule was last joined.
    seen: Option<Vec<usize>>,
}

pub(crate) struct Grounder {
    pub(crate) terms: Terms,
    tables: Tables,
    clauses: Vec<Clause>,
    /// Those that give the circuit's gates.
    of_play: Range<usize>,
    dynamic: HashSet<Functor>,
    circuit: Circuit,
    /// By atom, once there is a circuit.
    wires: Vec<Wire>,
    allowance: Allowance,
}

type Grounded<T = ()> = Result<T, Box<Diagnostic>>;

pub(crate) fn too_large(span: Span) -> Box<Diagnostic> {
    let error = Diagnostic::error(
        Code::Limit,
        span,
        "the game is too large to ground: this rule has too many instances",
    );
    Box::new(error.hint(format!(
        "grounding stops at {MAX_TERMS} terms or {MAX_STEPS} steps; relations with fewer arguments have fewer instances"
    )))
}

impl Grounder {
    /// Finds the atoms that may hold, of the relations that play needs.
    pub(crate) fn new(sheet: &Sheet, dependencies: &Dependencies) -> Grounded<Self> {
        use Keyword::*;
        let needed = dependencies.beneath(&[Role, Init, Next, Legal, Goal, Terminal, Sees]);
        let (mut terms, mut rules, mut known) =
            (sheet.terms.clone(), Vec::new(), HashMap::default());
        for rule in sheet
            .rules
            .iter()
            .filter(|rule| needed.contains(&rule.head.pattern.functor(&sheet.terms)))
        {
            rules.extend(split::split(&mut terms, rule, &mut known));
        }
        let sheet = Sheet { terms, rules };
        let (dependencies, Sheet { terms, rules }) = (Dependencies::of(&sheet), sheet);
        let mut dynamic = dependencies.above(&[True, Does]);
        dynamic.extend([True, Does].map(Keyword::functor));
        let stage = |rule: &Rule| match rule.head.pattern.functor(&terms) {
            relation if dynamic.contains(&relation) => usize::MAX,
            relation => dependencies.stratum(relation),
        };
        let mut rules: Vec<_> = rules.into_iter().map(|rule| (stage(&rule), rule)).collect();
        rules.sort_by_key(|&(stage, _)| stage);
        let (tables, clauses, circuit, wires) = Default::default();
        let allowance = Allowance { steps: MAX_STEPS };
        let mut grounder = Self {
            terms,
            tables,
            clauses,
            of_play: 0..0,
            dynamic,
            circuit,
            wires,
            allowance,
        };
        let (fixed, of_play) =
            rules.split_at(rules.partition_point(|&(stage, _)| stage < usize::MAX));
        for stratum in fixed.chunk_by(|a, b| a.0 == b.0) {
            let clauses = grounder.prepare(stratum.iter().map(|(_, rule)| rule.clone()));
            grounder.saturate(clauses)?;
        }
        grounder.of_play = grounder.prepare(of_play.iter().map(|(_, rule)| rule.clone()));
        let feeds = [(True, Init), (True, Next), (Does, Legal)].map(|(head, body)| {
            let span = rules
                .iter()
                .map(|(_, rule)| &rule.head)
                .find(|head| head.pattern.functor(&grounder.terms) == body.functor());
            feed(head, body, span.map_or(Span::NONE, |head| head.span))
        });
        let end = grounder.prepare(feeds).end;
        grounder.saturate(grounder.of_play.start..end)?;
        Ok(grounder)
    }

    /// The atoms of a relation that may hold, in the order in which they were found.
    pub(crate) fn atoms(&self, relation: Functor) -> &[Term] {
        self.tables.atoms(relation)
    }

    fn prepare(&mut self, rules: impl IntoIterator<Item = Rule>) -> Range<usize> {
        let first = self.clauses.len();
        for rule in rules {
            let operand = |Atom { pattern, .. }: &Atom| {
                let mut columns = Vec::new();
                let normal = pattern.normalised(&mut columns);
                let table = self.tables.of(&self.terms, normal, columns.len());
                self.tables.all[table].readers.push(self.clauses.len());
                Operand {
                    table,
                    columns,
                    variables: pattern.variables(),
                }
            };
            let query = Query {
                operands: rule.body.joined.iter().map(operand).collect(),
                filters: rule
                    .body
                    .filters
                    .iter()
                    .map(|filter| filter.variables())
                    .collect(),
                wanted: rule.head.pattern.variables(),
            };
            self.clauses.push(Clause {
                rule,
                query,
                seen: None,
            });
        }
        first..self.clauses.len()
    }

    /// Joins some clauses until they give nothing new. The cheapest goes first, so that a costly one waits for all that
    /// the others can give it.
    fn saturate(&mut self, clauses: Range<usize>) -> Grounded {
        let mut queue: BinaryHeap<_> = clauses.clone().map(|clause| Reverse((0, clause))).collect();
        // By clause, what it has cost, unless it is in the queue.
        let mut resting: Vec<Option<usize>> = vec![None; clauses.len()];
        while let Some(Reverse((cost, clause))) = queue.pop() {
            let (before, span) = (self.allowance.steps, self.clauses[clause].rule.head.span);
            if self.derive(clause).map_err(|TooLarge| too_large(span))? > MAX_DEPTH {
                let message = format!(
                    "this makes ever larger terms: one is nested more than {MAX_DEPTH} deep"
                );
                return Err(Box::new(Diagnostic::error(
                    Code::UnboundedRecursion,
                    span,
                    message,
                )));
            }
            resting[clause - clauses.start] = Some(cost.max(before - self.allowance.steps));
            let mut grown = std::mem::take(&mut self.tables.grown);
            grown.sort_unstable();
            grown.dedup();
            for &reader in grown
                .iter()
                .flat_map(|&table| &self.tables.all[table].readers)
            {
                let cost = reader
                    .checked_sub(clauses.start)
                    .and_then(|at| resting[at].take());
                queue.extend(cost.map(|cost| Reverse((cost, reader))));
            }
        }
        Ok(())
    }

    /// Adds the atoms that a clause gives from the rows that it has not seen, and tells the depth of the deepest.
    fn derive(&mut self, clause: usize) -> Result<usize, TooLarge> {
        let Clause { query, seen, .. } = &mut self.clauses[clause];
        let now: Vec<usize> = query
            .operands
            .iter()
            .map(|operand| self.tables.all[operand.table].len())
            .collect();
        self.allowance.spend(8 + now.len())?;
        if now.contains(&0) {
            return Ok(0);
        }
        let fresh = |seen: Vec<usize>| {
            let fresh = seen
                .into_iter()
                .zip(&now)
                .map(|(seen, &now)| seen..now)
                .enumerate();
            fresh
                .filter(|(_, rows)| !rows.is_empty())
                .collect::<Vec<_>>()
        };
        let share = |fresh: &Vec<(usize, Range<usize>)>| {
            fresh
                .iter()
                .map(|(_, rows)| rows.len() as f64 / rows.end as f64)
                .sum::<f64>()
        };
        // Joining the new rows of each operand in turn pays only while they are few.
        let parts = match seen
            .replace(now.clone())
            .map(fresh)
            .filter(|fresh| share(fresh) < 0.5)
        {
            Some(fresh) => fresh.into_iter().map(Some).collect(),
            None => vec![None],
        };
        let mut deepest = 0;
        for part in parts {
            let rows = self.join(clause, part)?;
            for (atom, _) in self.heads(clause, &rows)? {
                deepest = deepest.max(self.terms.depth(atom));
                self.tables.add(&self.terms, atom);
                self.allowance
                    .spend(std::mem::take(&mut self.tables.work))?;
            }
        }
        Ok(deepest)
    }

    /// `part` is an operand and some of its rows, if not all are wanted.
    fn join(
        &mut self,
        clause: usize,
        part: Option<(usize, Range<usize>)>,
    ) -> Result<Rows, TooLarge> {
        let (Clause { rule, query, .. }, tables) = (&self.clauses[clause], &self.tables.all);
        self.allowance
            .spend(32 * query.operands.len().min(48).pow(2))?;
        let (order, first) = match part {
            Some((operand, rows)) => (query.beginning_with(tables, operand, rows.len()).0, rows),
            None => {
                let order = query.order(tables);
                let rows = order
                    .first()
                    .map_or(0, |&first| tables[query.operands[first].table].len());
                (order, 0..rows)
            }
        };
        let Self {
            terms,
            tables,
            circuit,
            wires,
            dynamic,
            allowance,
            ..
        } = self;
        Join {
            terms,
            tables,
            circuit,
            wires,
            dynamic,
            allowance,
        }
        .run(query, &rule.body.filters, &order, first)
    }

    fn heads(&mut self, clause: usize, rows: &Rows) -> Result<Vec<(Term, Wire)>, TooLarge> {
        let (head, mut values) = (
            &self.clauses[clause].rule.head.pattern,
            [0; Variables::BITS as usize],
        );
        self.allowance.spend(4 * rows.wires.len())?;
        let instance = |(row, &wire)| {
            rows.load(row, &mut values);
            let atom = head.instance(&mut self.terms, &values);
            if self.terms.len() > MAX_TERMS {
                Err(TooLarge)
            } else {
                Ok((atom, wire))
            }
        };
        rows.wires.iter().enumerate().map(instance).collect()
    }

    /// The instances of a rule's head whose bodies may hold, unless finding them takes more than so many steps.
    pub(crate) fn instances(&mut self, rule: Rule, steps: usize) -> Option<Vec<Term>> {
        let clause = self.prepare([rule]).start;
        let operands = &self.clauses[clause].query.operands;
        if operands
            .iter()
            .any(|operand| self.tables.all[operand.table].len() == 0)
        {
            return Some(Vec::new());
        }
        self.allowance.steps = steps;
        let heads = self
            .join(clause, None)
            .and_then(|rows| self.heads(clause, &rows));
        Some(heads.ok()?.into_iter().map(|(atom, _)| atom).collect())
    }

    /// A circuit whose inputs, from signal 1, are these atoms of `true` and `does`. With it goes the wire of each atom.
    pub(crate) fn circuit(&mut self, inputs: &[Term]) -> Grounded<(Circuit, Vec<Wire>)> {
        self.circuit = Circuit::new(1 + inputs.len());
        let is_input =
            |relation| matches!(Keyword::of(relation), Some(Keyword::True | Keyword::Does));
        let wire = |atom: Term| match self.terms.functor(atom) {
            relation if !self.tables.may_hold(atom) || is_input(relation) => Wire::FALSE,
            relation if self.dynamic.contains(&relation) => self.circuit.open_or(),
            _ => Wire::TRUE,
        };
        self.wires = (0..self.terms.len() as Term).map(wire).collect();
        (1..)
            .zip(inputs)
            .for_each(|(signal, &atom)| self.wires[atom as usize] = Wire::of(signal));
        for clause in self.of_play.clone() {
            let Clause { rule, seen, .. } = &self.clauses[clause];
            let span = rule.head.span;
            if seen.is_some() {
                let heads = self
                    .join(clause, None)
                    .and_then(|rows| self.heads(clause, &rows));
                for (atom, wire) in heads.map_err(|TooLarge| too_large(span))? {
                    self.circuit.link(self.wires[atom as usize], wire);
                }
            }
        }
        Ok((
            std::mem::take(&mut self.circuit),
            std::mem::take(&mut self.wires),
        ))
    }
}

/// The rule by which all that one keyword gives may hold of another.
fn feed(head: Keyword, body: Keyword, span: Span) -> Rule {
    let atom = |keyword: Keyword| {
        let (symbol, arity) = keyword.functor();
        Atom {
            pattern: Pattern::Compound(symbol, (0..arity).map(Pattern::Variable).collect()),
            span,
        }
    };
    Rule {
        head: atom(head),
        body: Body {
            joined: vec![atom(body)],
            filters: Vec::new(),
        },
    }
}
