//! Looks for the ways in which the rules nearly give a move.
//!
//! It follows the rules as the evaluator does, but may step over a few obstacles: a condition that fails, a region that
//! lacks a site of the move, a rule that is not in force. The way with the least of them tells why the move is illegal.

use std::sync::Arc;

use gdc_ir::schema::Tally;
use gdc_ir::{Local, NodeId, Op, Type};
use gdc_runtime::{Move, Value};
use gdc_source::Span;

use super::blame::{Cause, Finding};
use super::examiner::{Examiner, items};
use super::shape::{is_forced_pass, is_idle};
use super::wanted::Wanted;

/// How many ways with obstacles are kept from each rule.
const KEPT: usize = 8;

/// What an obstacle costs. The figures only order the ways: two slight obstacles count for about as much as one that is
/// plainly meant, such as the shape of a piece's move.
mod cost {
    /// The move was made, and then set aside.
    pub(super) const SET_ASIDE: u32 = 15;
    pub(super) const CONDITION: u32 = 20;
    pub(super) const DEFAULT: u32 = 25;
    /// More, for a condition that chooses between two rules or that is one of several to fail.
    pub(super) const ALTERNATIVE: u32 = 10;
    pub(super) const NO_PIECE: u32 = 32;
    pub(super) const REGION: u32 = 35;
    pub(super) const PHASE: u32 = 40;
    pub(super) const DISTANCE: u32 = 45;
    pub(super) const ELSEWHERE: u32 = 50;
    pub(super) const UNKNOWN: u32 = 70;
    pub(super) const OTHER_PIECE: u32 = 120;
}

/// What the least of obstacles commonly costs.
pub(super) const SLIGHT: u32 = cost::CONDITION;

/// One way to make the wanted move.
#[derive(Clone)]
pub(super) struct Way {
    pub(super) made: Move,
    /// The node that made it, and then those of the effects within it.
    pub(super) rules: Vec<NodeId>,
    /// The outermost first, each with its cost.
    pub(super) obstacles: Vec<(u32, Finding)>,
    /// How many of the author's conditions it met.
    passed: u32,
}

impl Way {
    pub(super) fn cost(&self) -> u32 {
        self.obstacles.iter().map(|(cost, _)| cost).sum()
    }

    pub(super) fn rank(&self) -> impl Ord + use<> {
        (self.cost(), std::cmp::Reverse(self.passed))
    }

    fn hinder(&mut self, cost: u32, finding: &Finding) {
        self.passed += finding.passed;
        let cost = cost + finding.failed * cost::ALTERNATIVE;
        self.obstacles.insert(0, (cost, finding.clone()));
    }
}

fn hindered(mut ways: Vec<Way>, cost: u32, finding: &Finding) -> Vec<Way> {
    ways.iter_mut().for_each(|way| way.hinder(cost, finding));
    ways
}

fn cost_of(finding: &Finding) -> u32 {
    match finding.cause {
        Cause::Condition => cost::CONDITION,
        Cause::Default => cost::DEFAULT,
        Cause::Contents | Cause::Region => cost::REGION,
        Cause::Distance => cost::DISTANCE,
        Cause::Geometry => cost::ELSEWHERE,
        Cause::Unknown => cost::UNKNOWN,
    }
}

pub(super) struct Search<'e, 'p> {
    pub(super) on: &'e mut Examiner<'p>,
    pub(super) wanted: &'e Wanted,
    /// How many more obstacles may be stepped over.
    pub(super) spare: u32,
    /// How many calls are open.
    pub(super) depth: u32,
}

impl<'p> Search<'_, 'p> {
    /// The ways in which a rule gives the move: those with no obstacle in the order of the legal moves, and then the
    /// best of the rest.
    pub(super) fn ways(&mut self, rule: NodeId) -> Vec<Way> {
        let mut ways = self.walk(rule).unwrap_or_default();
        ways.sort_by_key(|way| (!way.obstacles.is_empty()).then(|| way.rank()));
        ways.truncate(ways.partition_point(|way| way.obstacles.is_empty()) + KEPT);
        ways
    }

    /// The same search, from inside one of the examiner's scopes.
    fn inside(&self) -> impl Fn(&mut Examiner<'p>, NodeId) -> Vec<Way> + use<'p> {
        let (wanted, spare, depth) = (self.wanted.clone(), self.spare, self.depth);
        move |on, rule| {
            let wanted = &wanted;
            Search {
                on,
                wanted,
                spare,
                depth,
            }
            .ways(rule)
        }
    }

    fn with(&mut self, local: Local, value: Value, rule: NodeId) -> Vec<Way> {
        let ways = self.inside();
        self.on.with(local, value, |on| ways(on, rule))
    }

    /// The ways that a rule would have, were it tried and a local bound so.
    fn supposed(&mut self, binding: Option<(Local, Value)>, rule: NodeId) -> Vec<Way> {
        if self.spare == 0 || self.on.is_tired() {
            return Vec::new();
        }
        self.spare -= 1;
        let ways = self.inside();
        self.spare += 1;
        self.on.aside(|on| match binding {
            Some((local, value)) => on.with(local, value, |on| ways(on, rule)),
            None => ways(on, rule),
        })
    }

    fn walk(&mut self, id: NodeId) -> Option<Vec<Way>> {
        let node = self.on.program.node(id);
        let args = &node.args[..];
        Some(match node.op {
            Op::Seq => args.iter().flat_map(|&part| self.ways(part)).collect(),
            Op::If => self.branch(id, args)?,
            Op::Switch => self.switch(id, args)?,
            Op::Let(local) => self.bind(id, local, args)?,
            Op::ForEach(local) => self.each(id, local, args)?,
            Op::Do => self.on.value(args[0]).map(|_| self.ways(args[1]))?,
            Op::Suppose => {
                let ways = self.inside();
                self.on.supposing(|on| ways(on, args[0]))
            }
            Op::Call(function) if self.depth < 32 => {
                self.depth += 1;
                let ways = self.ways(self.on.program.function(function).body);
                self.depth -= 1;
                ways
            }
            Op::FirstNonEmpty => self.first(id, args.iter().map(|&rule| (None, rule)).collect()),
            Op::FirstGiving(local) => {
                let items = items(&self.on.value(args[0])?).into_iter();
                self.first(id, items.map(|it| (Some((local, it)), args[1])).collect())
            }
            Op::Then(_) | Op::Before | Op::After | Op::Credit => self.amend(id, args)?,
            Op::Keep(local) => self.keep(id, local, args),
            Op::Best(local) => self.best(id, local, args)?,
            Op::Emit(label) => {
                let sites = [self.on.value(args[0])?.int(), self.on.value(args[1])?.int()];
                match self.wanted.fits(self.on.schema, label, sites) {
                    true => self.made_by(id)?,
                    false => Vec::new(),
                }
            }
            _ => self.made_by(id)?,
        })
    }

    fn made_by(&mut self, id: NodeId) -> Option<Vec<Way>> {
        let (moves, mut rules) = self.on.noting(|on| on.moves(id));
        if rules.is_empty() {
            rules.push(id);
        }
        let fits = |made: &Move| self.wanted.fits(self.on.schema, made.label, made.sites);
        let way = |made| Way {
            made,
            rules: rules.clone(),
            obstacles: Vec::new(),
            passed: 0,
        };
        Some(moves?.into_iter().filter(fits).map(way).collect())
    }

    fn unknown(&self, span: Span) -> Finding {
        let message = format!("this rule does not give {} here", self.wanted.name());
        Finding::new(Cause::Unknown, span, message)
    }

    fn branch(&mut self, id: NodeId, args: &[NodeId]) -> Option<Vec<Way>> {
        let (span, holds) = (self.on.span(id), self.on.aside(|on| on.holds(args[0]))?);
        let [taken, other] = if holds { [1, 2] } else { [2, 1] }.map(|at| args[at]);
        let is_choice = !is_idle(self.on.program, taken);
        let is_written = self.on.is_written_within(args[0], span);
        let mut ways = Vec::new();
        if (is_written || !is_choice) && !is_idle(self.on.program, other) {
            ways = self.supposed(None, other);
        }
        if !ways.is_empty() {
            let found = self.on.blame(args[0], holds, span);
            let found = found.unwrap_or_else(|| self.unknown(span));
            let cost = cost_of(&found) + u32::from(is_choice) * cost::ALTERNATIVE;
            ways = hindered(ways, cost, &found);
        }
        self.on.value(args[0])?;
        for mut way in self.ways(taken) {
            way.passed += u32::from(is_written);
            ways.push(way);
        }
        Some(ways)
    }

    /// Of the cases that are not in force, only other phases are tried: the rest are for other kinds of piece.
    fn switch(&mut self, id: NodeId, args: &[NodeId]) -> Option<Vec<Way>> {
        let (program, cases) = (self.on.program, &args[1..]);
        let taken = cases[(self.on.value(args[0])?.int() as usize).min(cases.len() - 1)];
        let name = |case: NodeId| match program.node(case).op {
            Op::Call(function) => Some(program.function(function)),
            _ => None,
        };
        let is_phase = |&id: &NodeId| program.node(id).op == Op::Tally(Tally::Phase);
        let mut ways = Vec::new();
        if program.node(args[0]).args.iter().any(is_phase) && program.origin(id).is_none() {
            for &case in cases.iter().filter(|&&case| case != taken) {
                if let Some((own, now)) = name(case).zip(name(taken)) {
                    let (own, player, now) = (own, self.on.chooser, &now.name);
                    let message =
                        format!("this is of the {}, and P{player} is in the {now}", own.name);
                    let found = Finding::new(Cause::Condition, self.on.span(own.body), message);
                    ways.extend(hindered(self.supposed(None, case), cost::PHASE, &found));
                }
            }
        }
        ways.extend(self.ways(taken));
        Some(ways)
    }

    fn bind(&mut self, id: NodeId, local: Local, args: &[NodeId]) -> Option<Vec<Way>> {
        let (source, body, span) = (self.on.program.node(args[0]), args[1], self.on.span(id));
        let near_misses = self.near_misses(args[0]);
        let (value, mut ways) = (self.on.value(args[0])?, Vec::new());
        if !local.is_ambient() {
            self.on.bound_to.insert(local, args[0]);
        }
        match (&value, &source.op) {
            (_, Op::Local(_) | Op::Int(_)) if self.on.span(args[0]).or(span) == span => {}
            (Value::Int(_), Op::Local(_)) => {}
            (&Value::Int(actual), _) => {
                let sites = self.wanted.sites(self.on.shape.ends(local));
                for site in sites.into_iter().filter(|&site| site != actual) {
                    let supposed = self.supposed(Some((local, Value::Int(site))), body);
                    if !supposed.is_empty() {
                        let found = self.elsewhere(args[0], span, [actual, site]);
                        ways.extend(hindered(supposed, cost::ELSEWHERE, &found));
                    }
                }
            }
            // A run of sites, such as a hurdle, might have been one longer.
            (Value::Numbers(run), Op::TakeWhile(_)) if self.spare > 0 => {
                let all = self.on.aside(|on| on.value(source.args[0]))?;
                if let Some(longer) = all.numbers().get(..=run.len()) {
                    let binding = (local, Value::Numbers(longer.into()));
                    let supposed = self.supposed(Some(binding), body);
                    if !supposed.is_empty()
                        && let Some(found) = self.on.absence(args[0], longer[run.len()], span)
                    {
                        ways = hindered(supposed, cost_of(&found) + 2, &found);
                    }
                }
            }
            (Value::Listing(listed), _) => {
                for missed in near_misses {
                    let first = [Arc::new(missed.made.clone())].into_iter();
                    let more = Value::Listing(first.chain(listed.iter().cloned()).collect());
                    ways.extend(behind(&missed, self.supposed(Some((local, more)), body)));
                }
            }
            _ => {}
        }
        ways.extend(self.with(local, value, body));
        Some(ways)
    }

    /// Where moves are listed to be made into others, those that the list lacks.
    fn near_misses(&mut self, listing: NodeId) -> Vec<Way> {
        let node = self.on.program.node(listing);
        if node.op != Op::Listed || self.spare == 0 {
            return Vec::new();
        }
        let ways = self.inside();
        let ways = self.on.aside(|on| ways(on, node.args[0])).into_iter();
        ways.filter(|way| !way.obstacles.is_empty())
            .take(2)
            .collect()
    }

    fn elsewhere(&self, source: NodeId, outer: Span, [actual, wanted]: [i32; 2]) -> Finding {
        let (words, span) = (self.on.words(), self.on.span(source).or(outer));
        let [actual, wanted] = [actual, wanted].map(|site| words.site(self.wanted.on(), site));
        let message = match span == outer {
            true => format!("this rule leads to {actual}, not {wanted}"),
            false => format!("{} is {actual}, not {wanted}", words.quote(span)),
        };
        Finding::new(Cause::Geometry, span, message)
    }

    fn each(&mut self, id: NodeId, local: Local, args: &[NodeId]) -> Option<Vec<Way>> {
        let (sequence, body, mut ways) = (args[0], args[1], Vec::new());
        for missed in self.near_misses(sequence) {
            let binding = (local, Value::Move(Arc::new(missed.made.clone())));
            ways.extend(behind(&missed, self.supposed(Some(binding), body)));
        }
        let value = self.on.value(sequence)?;
        if local.ty == Type::Int && self.spare > 0 {
            let sites = self.wanted.sites(self.on.shape.ends(local));
            for site in sites.into_iter().filter(|it| !value.numbers().contains(it)) {
                let supposed = self.supposed(Some((local, Value::Int(site))), body);
                if !supposed.is_empty() {
                    ways.extend(self.lacking(supposed, sequence, site, self.on.span(id)));
                }
            }
        }
        for item in items(&value) {
            ways.extend(self.with(local, item, body));
        }
        Some(ways)
    }

    /// Ways that take a site which a loop does not come to.
    fn lacking(&mut self, mut ways: Vec<Way>, sequence: NodeId, site: i32, span: Span) -> Vec<Way> {
        let found = self.on.absence(sequence, site, span);
        let mut found = found.unwrap_or_else(|| self.unknown(span));
        let (words, on, mut cost) = (self.on.words(), self.wanted.on(), cost_of(&found));
        let name = words.site(on, site);
        match found.cause {
            Cause::Contents => {
                let owner = words.place(on, site).map(|at| words.view.state.top(at).who);
                let (contents, player) = (words.contents(on, site), self.on.chooser);
                if owner.map(i32::from) == Some(player) {
                    found.message = format!("{name} {contents}, which this rule does not move");
                    cost = cost::OTHER_PIECE;
                } else {
                    found.message = format!("P{player} has no piece on {name}: it {contents}");
                    cost = cost::NO_PIECE;
                    // How a piece that is not there would move is beside the point.
                    if self.wanted.is_journey() {
                        ways.iter_mut().for_each(|way| way.obstacles.clear());
                    }
                }
            }
            Cause::Distance => {
                found.message = format!("{name} is not at a distance that this rule allows");
            }
            Cause::Geometry => found.message = self.wanted.out_of_reach(),
            _ => {}
        }
        // A condition on the move itself is a likelier cause than one that shapes a region.
        hindered(ways, cost + 2, &found)
    }

    /// Rules of which only the first to have a move counts.
    fn first(&mut self, id: NodeId, rules: Vec<(Option<(Local, Value)>, NodeId)>) -> Vec<Way> {
        let (mut ways, mut winner) = (Vec::new(), None::<(NodeId, Move)>);
        let (search, count) = (self.inside(), rules.len());
        for (index, (binding, rule)) in rules.into_iter().enumerate() {
            let try_it = |on: &mut Examiner<'p>| {
                let found = on.aside(|on| search(on, rule));
                // The listing that the position has already made tells whether the last resort is needed.
                let is_needed = winner.is_none() && index + 1 < count;
                let listed = is_needed.then(|| on.moves(rule)).flatten();
                (found, listed.into_iter().flatten().next())
            };
            let (found, first) = match binding {
                Some((local, item)) => self.on.with(local, item, try_it),
                None => try_it(self.on),
            };
            for mut way in found {
                if let Some((rule, chosen)) = &winner {
                    let (cost, found) = self.outranked(id, *rule, chosen, &way.made);
                    way.hinder(cost, &found);
                }
                ways.push(way);
            }
            winner = winner.or(first.map(|first| (rule, first)));
        }
        ways
    }

    fn outranked(&self, id: NodeId, rule: NodeId, chosen: &Move, made: &Move) -> (u32, Finding) {
        let (name, span) = (self.on.words().name(chosen), self.on.span(id));
        if is_forced_pass(made.label.kind) {
            let message = format!("no rule offers a pass, and there is a move to play: {name}");
            return (cost::UNKNOWN, Finding::new(Cause::Unknown, span, message));
        }
        let message = format!("{name} has priority over it");
        let mut found = Finding::new(Cause::Condition, span, message);
        (found.related).push((self.on.span(rule), format!("this gives {name}")));
        (cost::SET_ASIDE, found)
    }

    /// The ops that change each move of a rule.
    fn amend(&mut self, id: NodeId, args: &[NodeId]) -> Option<Vec<Way>> {
        let op = &self.on.program.node(id).op;
        let (mut actions, mut effects, mut player) = (Some(Vec::new()), Vec::new(), None);
        match op {
            Op::Credit => player = Some(self.on.value(args[0])?.int()),
            Op::Before | Op::After => {
                (actions, effects) = self.on.noting(|on| on.evaluator.actions_of(args[0]).ok());
            }
            _ => {}
        }
        let (actions, mut ways) = (actions?, self.ways(args[args.len() - 1]));
        for Way { made, rules, .. } in &mut ways {
            let at = if *op == Op::Before {
                0
            } else {
                made.actions.len()
            };
            made.actions.splice(at..at, actions.iter().copied());
            made.mover = player.unwrap_or(made.mover);
            if let &Op::Then(consequence) = op {
                made.consequences.push(consequence);
            }
            rules.extend(&effects);
        }
        Some(ways)
    }

    fn about<T>(&mut self, local: Local, made: &Move, ask: impl FnOnce(&mut Examiner) -> T) -> T {
        let made = Value::Move(Arc::new(made.clone()));
        self.on.aside(|on| on.with(local, made, ask))
    }

    fn keep(&mut self, id: NodeId, local: Local, args: &[NodeId]) -> Vec<Way> {
        let (span, mut ways) = (self.on.span(id), self.ways(args[0]));
        for way in ways.iter_mut().filter(|way| way.obstacles.is_empty()) {
            if self.about(local, &way.made, |on| on.holds(args[1])) == Some(false) {
                match self.about(local, &way.made, |on| on.blame(args[1], false, span)) {
                    Some(found) => way.hinder(cost::SET_ASIDE, &found.prefixed("after it, ")),
                    None => way.hinder(cost::UNKNOWN, &self.unknown(span)),
                }
            }
        }
        ways
    }

    fn best(&mut self, id: NodeId, local: Local, args: &[NodeId]) -> Option<Vec<Way>> {
        let search = self.inside();
        let mut ways = self.on.aside(|on| search(on, args[0]));
        if ways.iter().all(|way| !way.obstacles.is_empty()) {
            return Some(ways);
        }
        let best = self.on.moves(id)?.into_iter().next()?;
        let mut measure = |made| self.about(local, made, |on| Some(on.value(args[1])?.int()));
        let most = measure(&best)?;
        let free = ways
            .iter()
            .map(|way| way.obstacles.is_empty().then(|| measure(&way.made)));
        let measures: Vec<Option<i32>> = free.map(Option::flatten).collect();
        for (way, own) in ways.iter_mut().zip(measures) {
            if let Some(own) = own.filter(|&own| own < most) {
                let message = format!(
                    "only the greatest may be played: it counts {own}, and {} counts {most}",
                    self.on.words().name(&best)
                );
                let found = Finding::new(Cause::Condition, self.on.span(id), message);
                way.hinder(cost::SET_ASIDE, &found);
            }
        }
        Some(ways)
    }
}

/// Ways that need a move which itself has obstacles.
fn behind(missed: &Way, mut ways: Vec<Way>) -> Vec<Way> {
    for way in &mut ways {
        way.obstacles.splice(..0, missed.obstacles.iter().cloned());
    }
    ways
}
