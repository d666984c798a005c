//! Why a condition came out as it did, and why a region lacks a site.
//!
//! A node is *written* if it has another span than the node around it. The rest are the inner workings of a construct,
//! which the author never sees, so a finding is always pinned on a written one.

use gdc_board::SiteType;
use gdc_ir::{Comparison, Field, Kernel, NodeId, Op, Plane, Type};
use gdc_runtime::Value;
use gdc_source::Span;

use super::examiner::{Examiner, Witness, items};
use super::words::{Unit, joined};

/// What stands between a rule and a move, from the likeliest cause of a surprise to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Cause {
    /// A condition that the author wrote.
    Condition,
    /// One that a construct has by itself, such as that a slide stops at a piece.
    Default,
    /// The site has nothing of the kind that the rule looks for.
    Contents,
    Region,
    Distance,
    Geometry,
    Unknown,
}

#[derive(Clone)]
pub(super) struct Finding {
    pub(super) cause: Cause,
    pub(super) span: Span,
    pub(super) message: String,
    /// Other places that bear on it.
    pub(super) related: Vec<(Span, String)>,
    /// How many conditions beside it hold, and how many more fail.
    pub(super) passed: u32,
    pub(super) failed: u32,
    /// It tells of the inner workings of a construct, which may be only a part of what that means.
    is_partial: bool,
}

impl Finding {
    pub(super) fn new(cause: Cause, span: Span, message: impl Into<String>) -> Self {
        Self {
            cause,
            span,
            message: message.into(),
            related: Vec::new(),
            passed: 0,
            failed: 0,
            is_partial: false,
        }
    }

    fn partial(cause: Cause, span: Span, message: String) -> Self {
        Self {
            is_partial: true,
            ..Self::new(cause, span, message)
        }
    }

    pub(super) fn prefixed(mut self, prefix: &str) -> Self {
        self.message.insert_str(0, prefix);
        self
    }
}

impl Examiner<'_> {
    /// Why a condition holds or not, as it does. `outer` is the span of the node around it. It leaves no trace.
    pub(super) fn blame(&mut self, id: NodeId, holds: bool, outer: Span) -> Option<Finding> {
        let span = self.span(id).or(outer);
        let inner = self.aside(|this| this.blame_within(id, holds, span, span != outer));
        match inner {
            _ if span == outer => inner,
            Some(found) if !found.is_partial || self.workings(id, span).is_simple => {
                Some(Finding {
                    cause: Cause::Condition,
                    is_partial: false,
                    ..found
                })
            }
            _ => Some(self.aside(|this| this.recount(id, holds, span))),
        }
    }

    fn blame_within(
        &mut self,
        id: NodeId,
        holds: bool,
        span: Span,
        is_written: bool,
    ) -> Option<Finding> {
        let node = self.program.node(id);
        let args = &node.args[..];
        let decisive = |message: String| Some(Finding::new(Cause::Default, span, message));
        match node.op {
            Op::Not => self.blame(args[0], !holds, span),
            Op::All | Op::Any if holds == (node.op == Op::Any) => self.decider(args, holds, span),
            Op::All | Op::Any => self.unanimous(args, holds, span, is_written),
            Op::Let(local) => self.binding(local, args[0], |this| this.blame(args[1], holds, span)),
            Op::Do => (self.value(args[0])).and_then(|_| self.blame(args[1], holds, span)),
            Op::Suppose => self.blame(args[0], holds, span),
            Op::Call(function) => self.blame(self.program.function(function).body, holds, span),
            Op::If => {
                let test = self.aside(|this| this.holds(args[0]))?;
                let branch = args[if test { 1 } else { 2 }];
                if matches!(self.program.node(branch).op, Op::Bool(_)) {
                    return self.blame(args[0], test, span);
                }
                (self.value(args[0])).and_then(|_| self.blame(branch, holds, span))
            }
            Op::Exists(local) if holds => {
                let is_witness = |this: &mut Self| this.aside(|this| this.holds(args[1]));
                let witness = items(&self.value(args[0])?)
                    .into_iter()
                    .find(|item| self.with(local, item.clone(), is_witness) == Some(true))?;
                self.with(local, witness, |this| this.blame(args[1], true, span))
            }
            Op::Compare(Comparison::Equal | Comparison::NotEqual)
                if let Op::Cell(Field::Count | Field::What, on) = self.program.node(args[0]).op
                    && self.program.node(args[1]).op == Op::Int(0)
                    && args.iter().all(|&arg| self.span(arg).or(span) == span) =>
            {
                let site = self.value(self.program.node(args[0]).args[0])?.int();
                let message = self.words().vacancy(on, site);
                Some(Finding::partial(Cause::Default, span, message))
            }
            Op::Member
                if self.program.node(args[0]).ty == Type::Set
                    && self.span(args[0]).or(span) != span =>
            {
                let number = self.aside(|this| this.value(args[1]))?.int();
                let found = match holds {
                    true => self.presence(args[0], number),
                    false => self.absence(args[0], number, span)?,
                };
                Some(Finding {
                    is_partial: found.cause != Cause::Condition,
                    ..found
                })
            }
            Op::Reaches if holds => {
                let site = self.value(args[0])?.int();
                let attack = (self.moves(args[1])?.into_iter()).find(|it| it.sites[1] == site)?;
                let (words, on) = (self.words(), attack.label.on[1]);
                decisive(format!(
                    "{}, which {}, is under attack by P{}'s {}",
                    words.site(on, site),
                    words.contents(on, site),
                    attack.mover,
                    words.name(&attack)
                ))
            }
            Op::AnyMove if holds => {
                let first = self.moves(args[0])?.into_iter().next()?;
                decisive(format!("there is the move {}", self.words().name(&first)))
            }
            Op::Kernel(Kernel::IsRepeated { .. }) if holds => {
                decisive("the position has occurred before".to_owned())
            }
            _ => None,
        }
    }

    /// The first of some conditions to come out so, which settles them all.
    fn decider(&mut self, parts: &[NodeId], holds: bool, span: Span) -> Option<Finding> {
        let mut passed = 0;
        for (index, &part) in parts.iter().enumerate() {
            if self.aside(|this| this.holds(part))? != holds {
                passed += u32::from(self.span(part).or(span) != span);
                self.value(part)?;
                continue;
            }
            let mut found = self.blame(part, holds, span)?;
            found.passed += passed;
            for &later in &parts[index + 1..] {
                if self.span(later).or(span) != span {
                    match self.aside(|this| this.holds(later)) == Some(holds) {
                        true => found.failed += 1,
                        false => found.passed += 1,
                    }
                }
            }
            return Some(found);
        }
        None
    }

    /// Conditions that all came out so, each of which is part of the reason.
    fn unanimous(
        &mut self,
        parts: &[NodeId],
        holds: bool,
        span: Span,
        is_written: bool,
    ) -> Option<Finding> {
        let mut found = Vec::new();
        for &part in parts {
            found.extend(self.blame(part, holds, span));
            self.value(part)?;
        }
        if found.iter().any(|each| !each.is_partial) {
            found.retain(|each| !each.is_partial);
        }
        if found.len() < 2 || !is_written || found[0].is_partial {
            return found.pop();
        }
        let mut messages: Vec<&str> = found.iter().map(|each| &*each.message).collect();
        messages.dedup();
        let (how, rest) = (if holds { "all" } else { "none" }, messages.len() > 3);
        messages.truncate(3);
        let message = format!(
            "{how} of these hold: {}{}",
            messages.join("; "),
            if rest { "; ..." } else { "" }
        );
        Some(Finding::new(Cause::Condition, span, message))
    }

    /// Whether a condition is written, or is made of some that are.
    pub(super) fn is_written_within(&self, id: NodeId, outer: Span) -> bool {
        let node = self.program.node(id);
        node.ty == Type::Bool
            && (self.span(id).or(outer) != outer
                || node
                    .args
                    .iter()
                    .any(|&arg| self.is_written_within(arg, outer)))
    }

    /// The inner workings of a written node.
    fn workings(&self, id: NodeId, span: Span) -> Workings {
        let (mut workings, mut reads) = (Workings::default(), 0);
        let mut pending = vec![(id, true)];
        for _ in 0..2000 {
            let Some((id, is_own)) = pending.pop() else {
                break;
            };
            let node = self.program.node(id);
            let is_inner = self.span(id).or(span) == span;
            match node.op {
                Op::Int(_) | Op::Numbers(_) => {}
                Op::Local(local) if !is_inner && local.is_ambient() => workings.variables.push(id),
                _ if is_own && !is_inner && matches!(node.ty, Type::Int | Type::Set) => {
                    workings.operands.push(id);
                }
                _ => {}
            }
            if let Op::Cell(_, on) | Op::CellAt(_, on) = node.op {
                workings.sites.push((node.args[0], on));
            }
            if is_own && is_inner {
                use Op::*;
                reads += match node.op {
                    Int(_) | Bool(_) | Local(_) | Let(_) | Compare(_) | Not | All | Any => 0,
                    Cell(..) | Member => 1,
                    _ => 2,
                };
            }
            let args = node.args.iter().rev();
            pending.extend(args.map(|&arg| (arg, is_own && is_inner)));
        }
        workings.is_simple = reads <= 1 && pending.is_empty();
        workings
    }

    /// The condition in the author's words, with the values that it saw.
    fn recount(&mut self, id: NodeId, holds: bool, span: Span) -> Finding {
        let workings = self.workings(id, span);
        let shown = workings.operands.iter().chain(&workings.variables);
        let all = shown.chain(workings.sites.iter().map(|(site, _)| site));
        self.evaluator.tracer.watched = all.map(|&id| (id, Vec::new())).collect();
        self.value(id);
        let (seen, words) = (
            std::mem::take(&mut self.evaluator.tracer.watched),
            self.words(),
        );

        let mut sites: Vec<(SiteType, i32)> = Vec::new();
        for &(site, on) in &workings.sites {
            sites.extend(seen[&site].iter().map(|site| (on, site.int())));
        }
        let is_secret = sites.iter().any(|&(on, site)| words.is_secret(on, site));
        sites.retain(|&(on, site)| words.place(on, site).is_some());
        sites.sort_unstable_by_key(|&(on, site)| (on as u8, site));
        sites.dedup();
        let has_sites = (1..Witness::VALUES).contains(&sites.len());

        let variables = workings.variables.iter().filter(|_| !has_sites);
        let shown = (workings.operands.iter().filter(|_| !is_secret)).chain(variables);
        let mut facts: Vec<String> = Vec::new();
        for &id in shown {
            if let [value] = &seen[&id][..] {
                let value = words.value(Unit::of(self.program, id), value);
                let fact = format!("{} is {value}", words.quote(self.span(id)));
                if !facts.contains(&fact) {
                    facts.push(fact);
                }
            }
        }
        facts.extend(
            (sites.iter().filter(|_| has_sites)).map(|&(on, site)| {
                format!("{} {}", words.site(on, site), words.contents(on, site))
            }),
        );
        let verdict = if holds { "holds" } else { "does not hold" };
        let colon = if facts.is_empty() { "" } else { ": " };
        let message = format!("{} {verdict}{colon}{}", words.quote(span), joined(facts));
        Finding::new(Cause::Condition, span, message)
    }

    fn presence(&self, region: NodeId, number: i32) -> Finding {
        let (words, span) = (self.words(), self.span(region));
        let item = words.number(Unit::of(self.program, region), number);
        let message = format!("{item} is in {}", words.quote(span));
        Finding::new(Cause::Region, span, message)
    }

    fn contains(&mut self, sequence: NodeId, number: i32) -> Option<bool> {
        let numbers = self.aside(|this| this.value(sequence))?;
        Some(numbers.numbers().contains(&number))
    }

    /// Why a set or a list lacks a site. It leaves no trace.
    pub(super) fn absence(&mut self, id: NodeId, site: i32, outer: Span) -> Option<Finding> {
        let span = self.span(id).or(outer);
        let inner = self.aside(|this| this.absence_within(id, site, span));
        let is_own = |found: &Finding| found.is_partial && found.cause > Cause::Default;
        let is_named = self.program.node(id).ty == Type::Set;
        if span == outer || !is_named || inner.as_ref().is_some_and(|found| !is_own(found)) {
            return inner;
        }
        let (words, on) = (self.words(), self.schema.board.default_type);
        let item = words.number(Unit::of(self.program, id), site);
        let mut message = format!("{item} is not in {}", words.quote(span));
        if inner.is_some_and(|found| found.cause == Cause::Contents) {
            message += &format!(": it {}", words.contents(on, site));
        }
        Some(Finding::new(Cause::Region, span, message))
    }

    fn absence_within(&mut self, id: NodeId, site: i32, span: Span) -> Option<Finding> {
        let node = self.program.node(id);
        let args = &node.args[..];
        let partial = |cause, message: &str| Some(Finding::partial(cause, span, message.into()));
        match node.op {
            Op::Local(local) => {
                let source = *self.bound_to.get(&local)?;
                self.absence(source, site, span)
            }
            Op::Let(local) => {
                self.binding(local, args[0], |this| this.absence(args[1], site, span))
            }
            Op::If => {
                let test = self.aside(|this| this.holds(args[0]))?;
                let [taken, other] = if test { [1, 2] } else { [2, 1] }.map(|at| args[at]);
                (self.contains(other, site) == Some(true))
                    .then(|| self.blame(args[0], test, span))
                    .flatten()
                    .or_else(|| self.absence(taken, site, span))
            }
            Op::Convert | Op::Distinct | Op::Reverse | Op::Sort => {
                self.absence(args[0], site, span)
            }
            Op::Filter(_) | Op::TakeWhile(_) | Op::Intersect | Op::Subtract | Op::Slice
                if !self.contains(args[0], site)? =>
            {
                self.absence(args[0], site, span)
            }
            Op::Filter(local) => self.with(local, Value::Int(site), |this| {
                this.blame(args[1], false, span)
            }),
            Op::TakeWhile(local) => {
                let passed = self.aside(|this| this.value(id))?.numbers().len();
                let stop = *self.value(args[0])?.numbers().get(passed)?;
                let found = self.with(local, Value::Int(stop), |this| {
                    this.blame(args[1], false, span)
                })?;
                Some(found.prefixed(if stop == site { "" } else { "on the way, " }))
            }
            Op::Intersect => self.absence(args[1], site, span),
            Op::Subtract => match self.program.node(args[1]).op {
                Op::Plane(Plane::Occupied, on) => {
                    partial(Cause::Default, &self.words().vacancy(on, site))
                }
                Op::Filter(local) => self.with(local, Value::Int(site), |this| {
                    this.blame(this.program.node(args[1]).args[1], true, span)
                }),
                _ => None,
            }
            .or_else(|| {
                (self.span(args[1]).or(span) != span).then(|| self.presence(args[1], site))
            }),
            Op::Slice => partial(Cause::Distance, ""),
            Op::Join => {
                let found = args.iter().filter_map(|&it| self.absence(it, site, span));
                found.min_by_key(|found| found.cause).map(one_of_several)
            }
            Op::Image(local) => {
                let keys = items(&self.value(args[0])?);
                let found = keys.into_iter().take(64).filter_map(|key| {
                    self.with(local, key, |this| this.absence(args[1], site, span))
                });
                found.min_by_key(|found| found.cause).map(one_of_several)
            }
            Op::Plane(..) => partial(Cause::Contents, ""),
            Op::Board(..) => partial(Cause::Geometry, ""),
            _ => None,
        }
    }
}

/// That one part of a union lacks a site says little, unless a condition took it out.
fn one_of_several(found: Finding) -> Finding {
    Finding {
        is_partial: found.is_partial || found.cause > Cause::Default,
        ..found
    }
}

#[derive(Default)]
struct Workings {
    /// The written numbers and regions that it is given.
    operands: Vec<NodeId>,
    variables: Vec<NodeId>,
    /// The sites whose contents it or an operand reads.
    sites: Vec<(NodeId, SiteType)>,
    /// It reads the position at most once, so that one fact is all that it means.
    is_simple: bool,
}
