//! Proving that the players take turns, although in GDL every role moves at every step.
//!
//! It looks for a relation such as `control`, of which at most one fact ever holds, and each of whose facts leaves at most
//! one player with a choice. Both are shown with all the other facts unknown.

use std::collections::BTreeMap;

use foldhash::HashMap;
use gdc_ir::logic::{Logic, Stage, Truth, Wire};

use crate::propnet::Propnet;
use crate::terms::Terms;

/// The most facts of such a relation, and the most work that the search for one may take.
const MAX_CASES: usize = 255;
const MAX_WORK: usize = 50_000_000;
const MAX_DEPTH: usize = 64;

/// Who alone may have a choice.
pub(crate) struct Turns {
    /// Facts, each with the player whose turn it makes it.
    pub(crate) movers: Vec<(usize, usize)>,
    /// The player when none of those holds.
    pub(crate) otherwise: usize,
}

/// By case, whether a signal is sure to hold and whether it may.
#[derive(Clone, Copy, PartialEq)]
struct Known {
    must: u64,
    may: u64,
}

impl Truth for Known {
    const FALSE: Self = Self { must: 0, may: 0 };

    fn or(self, other: Self) -> Self {
        Self {
            must: self.must | other.must,
            may: self.may | other.may,
        }
    }

    fn negated_if(self, condition: bool) -> Self {
        if condition {
            Self {
                must: !self.may,
                may: !self.must,
            }
        } else {
            self
        }
    }
}

impl Turns {
    /// `None` if two players may have to choose at once, as far as this can tell.
    pub(crate) fn prove(terms: &Terms, propnet: &Propnet) -> Option<Self> {
        let logic = &propnet.logic;
        let mut relations: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (fact, &term) in propnet.facts.iter().enumerate() {
            // Facts with no arguments may do the same job together.
            let name = if terms.args(term).is_empty() {
                String::new()
            } else {
                terms.name(term).to_lowercase()
            };
            relations.entry(name).or_default().push(fact);
        }
        let begins_with_one = |facts: &Vec<usize>| {
            facts
                .iter()
                .filter(|&&fact| logic.facts[fact].is_initial)
                .count()
                <= 1
        };
        let mut relations: Vec<_> = relations
            .into_values()
            .filter(begins_with_one)
            .chain([Vec::new()])
            .collect();
        relations.retain(|facts| facts.len() <= MAX_CASES);
        relations.sort_by_key(Vec::len);
        // A turn may have two parts, each with a relation of its own.
        let small = &relations[..relations.partition_point(|facts| facts.len() <= 8).min(8)];
        let pairs = (1..small.len()).flat_map(|first| {
            (1..first).map(move |second| [&small[first][..], &small[second]].concat())
        });
        let pairs: Vec<_> = pairs.filter(begins_with_one).collect();
        relations.extend(pairs);
        let mut prover = Prover {
            logic,
            signals: Vec::new(),
            case: 0,
            shown: HashMap::default(),
            work: 0,
        };
        relations.into_iter().find_map(|facts| prover.by(&facts))
    }
}

struct Prover<'a> {
    logic: &'a Logic,
    signals: Vec<Known>,
    case: usize,
    /// Whether two wires were shown never to hold together in that case.
    shown: HashMap<(Wire, Wire), bool>,
    work: usize,
}

impl Prover<'_> {
    /// There is a case for each of these facts, and one for none of them.
    fn by(&mut self, facts: &[usize]) -> Option<Turns> {
        let (cases, mut movers): (Vec<_>, _) = (
            facts.iter().copied().map(Some).chain([None]).collect(),
            Vec::new(),
        );
        for cases in cases.chunks(64) {
            self.suppose(facts, cases)?;
            for case in 0..cases.len() {
                self.case = case;
                movers.push(self.only_chooser()?);
            }
            for case in 0..cases.len() {
                self.case = case;
                self.shown.clear();
                let next = facts.iter().map(|&fact| self.logic.next[fact]);
                let next: Vec<Wire> = next.filter(|&wire| self.may_hold(wire)).collect();
                let mut pairs =
                    (0..next.len()).flat_map(|first| (0..first).map(move |second| (first, second)));
                pairs
                    .all(|(a, b)| self.exclude(next[a], next[b], MAX_DEPTH))
                    .then_some(())?;
            }
        }
        let otherwise = movers.iter().rev().find_map(|&mover| mover).unwrap_or(1);
        let movers = facts
            .iter()
            .zip(movers)
            .filter_map(|(&fact, mover)| Some((fact, mover?)));
        Some(Turns {
            movers: movers.filter(|&(_, mover)| mover != otherwise).collect(),
            otherwise,
        })
    }

    /// `None` if there has been too much work.
    fn suppose(&mut self, facts: &[usize], cases: &[Option<usize>]) -> Option<()> {
        let (net, signals) = (&self.logic.net, &mut self.signals);
        self.work += net.signals() + net.size();
        (self.work < MAX_WORK).then_some(())?;
        *signals = vec![
            Known {
                must: 0,
                may: u64::MAX
            };
            net.signals()
        ];
        signals[0] = Known::FALSE;
        for &fact in facts {
            let own = cases
                .iter()
                .position(|&case| case == Some(fact))
                .map_or(0, |case| 1 << case);
            signals[1 + fact] = Known {
                must: own,
                may: own,
            };
        }
        net.evaluate(signals, net.stage(Stage::Legal));
        for role in &self.logic.roles {
            for (input, offer) in (role.first_input..).zip(&role.offers) {
                signals[input].may = offer.legal.read(signals).may;
            }
        }
        net.evaluate(signals, net.stage(Stage::Next));
        Some(())
    }

    fn may_hold(&self, wire: Wire) -> bool {
        wire.read(&self.signals).may >> self.case & 1 != 0
    }

    /// The player who may have two moves, if any; `None` if several may.
    fn only_chooser(&self) -> Option<Option<usize>> {
        let roles = self.logic.roles.iter();
        let choosers = roles.filter(|role| {
            role.offers
                .iter()
                .filter(|offer| self.may_hold(offer.legal))
                .nth(1)
                .is_some()
        });
        let mut players = choosers.filter_map(|role| role.player);
        let first = players.next();
        players.next().is_none().then_some(first)
    }

    /// Whether it can show that two wires never hold together.
    fn exclude(&mut self, a: Wire, b: Wire, depth: usize) -> bool {
        let role = |wire: Wire| {
            let mut roles = self.logic.roles.iter().filter(|_| !wire.is_negated());
            roles.position(|role| {
                (role.first_input..role.first_input + role.offers.len()).contains(&wire.signal())
            })
        };
        let are_rival_moves = a != b && role(a).is_some() && role(a) == role(b);
        if !self.may_hold(a) || !self.may_hold(b) || a == !b || are_rival_moves {
            return true;
        }
        let pair @ (later, earlier) = (a.max(b), a.min(b));
        self.work += 32;
        if depth == 0 || self.work > MAX_WORK {
            return false;
        } else if let Some(&known) = self.shown.get(&pair) {
            return known;
        }
        let shown =
            self.by_inputs(later, earlier, depth - 1) || self.by_inputs(earlier, later, depth - 1);
        self.shown.insert(pair, shown);
        shown
    }

    fn by_inputs(&mut self, gate: Wire, other: Wire, depth: usize) -> bool {
        let (net, signal) = (&self.logic.net, gate.signal());
        let mut inputs = net
            .inputs(signal)
            .iter()
            .map(|input| input.negated_if(gate.is_negated()));
        match net.is_or(signal) != gate.is_negated() {
            _ if signal < net.first_gate() || net.cycle_of(signal).is_some() => false,
            true => inputs.all(|input| self.exclude(input, other, depth)),
            false => inputs.any(|input| self.exclude(input, other, depth)),
        }
    }
}
