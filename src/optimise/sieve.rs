//! Conditions on one site, compiled to test 64 sites at a time.

use std::sync::Arc;

use super::bearings::Bearings;
use super::cover::{Basis, Cover, Covers};
use crate::ir::{
    Among, Comparison, Cond, CondForm, Features, Field, Int, Machine, Reads, Region, RegionForm, Rules, Setting, Var,
    sifter,
};
use crate::state::{Layer, Plane, SiteSet, Slot, State, bits};

/// A condition in which some variables all name the site under test.
#[derive(Clone)]
pub(crate) struct Sieve {
    cond: Cond,
    vars: [Var; 2],
    /// The part that asks only which piece is on the site.
    covers: Covers,
    rest: Option<Rest>,
    /// The layer whose sites the planes tell about, if any.
    layer: Option<Layer>,
    /// How many sites the covers are worth asking about: all of the board, or none if they rule none out.
    covered: u32,
    /// The bits of the first word that are sites of that layer.
    first_sites: u64,
    /// It has covers, although no part of it asks only which piece is on the site.
    pub(crate) is_split_further: bool,
}

/// The parts of a condition that its covers leave open.
#[derive(Clone)]
struct Rest {
    cond: Cond,
    test: Test,
    pass: Among,
    is_setwise: bool,
}

impl Rest {
    fn new(cond: Cond, test: Test, vars: [Var; 2]) -> Self {
        Self { pass: test.compile(vars), is_setwise: test.is_setwise(), cond, test }
    }
}

#[derive(Clone)]
enum Test {
    Pieces(Covers),
    In(Region),
    /// It asks only how the site lies to another, or about a throw.
    Bearing(Arc<Bearings>),
    /// It is the same for every site.
    Once(Cond),
    Not(Box<Test>),
    All(Vec<Test>),
    Any(Vec<Test>),
    /// The second where the first passes, and otherwise the third.
    Either(Box<[Test; 3]>),
    /// A field of the site's top against a number that is the same for every site.
    Field(Field, Comparison, Int),
    /// Any number of the site's against one that is the same for every site.
    Against(Int, Comparison, Int),
    Each(Cond),
}

/// What conditions are compiled for.
#[derive(Clone, Copy)]
struct Context<'a> {
    setting: &'a Setting,
    rules: &'a Rules,
    vars: [Var; 2],
}

impl Context<'_> {
    fn uses_site(self, reads: Reads) -> bool {
        self.vars.iter().any(|&var| reads.uses(var))
    }

    /// Whether a condition depends only on which piece is on the site, and on whose turn it is.
    fn goes_by_piece(self, cond: &Cond) -> bool {
        let by_piece = self.vars.iter().fold(Reads::MOVER | Reads::NEXT, |all, &var| all | Reads::piece_at(var));
        let piece_tells_all = !self.setting.has(Features::LOOSE_SITES | Features::LARGE_PIECES);
        by_piece.contains(cond.reads()) && (piece_tells_all || !self.uses_site(cond.reads()))
    }

    /// Whether a condition only compares the kind of piece on the site with numbers that go by whose turn it is.
    fn goes_by_kind(self, cond: &Cond) -> bool {
        match cond.form() {
            CondForm::Not(inner) => self.goes_by_kind(inner),
            CondForm::All(parts) | CondForm::Any(parts) => parts.iter().all(|part| self.goes_by_kind(part)),
            CondForm::Compare(_, Int::Top(Field::What, var), other) => {
                self.vars.contains(var) && (Reads::MOVER | Reads::NEXT).contains(other.reads())
            }
            _ => false,
        }
    }

    /// Whether a condition only compares the state of the site with players and small numbers, which planes can answer.
    fn goes_by_state(self, cond: &Cond) -> bool {
        match cond.form() {
            CondForm::Not(inner) => self.goes_by_state(inner),
            CondForm::All(parts) | CondForm::Any(parts) => parts.iter().all(|part| self.goes_by_state(part)),
            CondForm::Compare(
                _,
                Int::Top(Field::State, var),
                Int::Mover | Int::Next | Int::Const(..=Plane::STATES),
            ) => self.vars.contains(var) && self.setting.has(Features::STATE_PLANES),
            _ => false,
        }
    }

    fn covers(self, cond: &Cond) -> Option<Covers> {
        let occupancy = |occupied: bool| Some(Covers::always(self.setting, |what| (what != 0) == occupied));
        let is_site = |var| self.vars.contains(var);
        match cond.form() {
            CondForm::Const(holds) => Some(Covers::always(self.setting, |_| *holds)),
            CondForm::Vacant(var) if is_site(var) => occupancy(false),
            CondForm::Compare(comparison, Int::Top(Field::Count, var), Int::Const(bound)) if is_site(var) => {
                comparison.tests_for_any(*bound).and_then(occupancy)
            }
            CondForm::In(Int::Var(var), region) if is_site(var) => {
                let is_all_empty = matches!(region.form(), RegionForm::Empty(layer) if layer.is_default());
                occupancy(false).filter(|_| is_all_empty && self.setting.layout.hand_sites().is_empty())
            }
            _ if self.goes_by_piece(cond) => Covers::tabulate(self.setting, self.rules, cond, self.vars, Basis::Piece),
            _ if self.goes_by_state(cond) => Covers::tabulate(self.setting, self.rules, cond, self.vars, Basis::State),
            _ => None,
        }
    }

    /// The part of a condition that planes can answer, and the rest.
    fn split(self, cond: &Cond) -> (Option<Covers>, Option<Cond>) {
        if let Some(covers) = self.covers(cond) {
            return (Some(covers), None);
        }
        if let CondForm::All(parts) = cond.form() {
            let (simple, rest): (Vec<Cond>, Vec<Cond>) =
                parts.iter().cloned().partition(|part| self.goes_by_piece(part));
            if let Some(covers) =
                Some(simple).filter(|simple| !simple.is_empty()).and_then(|simple| self.covers(&Cond::all(simple)))
            {
                return (Some(covers), Some(Cond::all(rest)));
            }
        }
        (None, Some(cond.clone()))
    }

    /// Another way to split a condition, for one that [`Self::split`] leaves whole.
    fn split_further(self, cond: &Cond) -> Option<(Covers, Option<Cond>)> {
        let found = match cond.form() {
            _ if self.goes_by_kind(cond) => {
                (Covers::tabulate(self.setting, self.rules, cond, self.vars, Basis::Kind)?, None)
            }
            CondForm::In(site @ Int::Var(var), region) if self.vars.contains(var) => {
                let &RegionForm::Empty(layer) = region.form() else { return None };
                let on_board = Cond::is_in(site.clone(), Region::fixed(SiteSet::first(layer.count())));
                (self.covers(&Cond::is_empty(layer, site.clone()))?, Some(on_board))
            }
            CondForm::All(parts) => (0..).zip(parts).find_map(|(index, part)| {
                let (covers, rest) =
                    self.covers(part).map(|covers| (covers, None)).or_else(|| self.split_further(part))?;
                let others = parts[..index].iter().chain(&rest).chain(&parts[index + 1..]);
                Some((covers, Some(Cond::all(others.cloned().collect()))))
            })?,
            _ => return None,
        };
        found.0.are_flat().then_some(found)
    }

    /// Splits a condition either way, and tells whether it took the second.
    fn split_fully(self, cond: &Cond) -> (Option<Covers>, Option<Cond>, bool) {
        let (covers, rest) = self.split(cond);
        match covers.is_none().then(|| self.split_further(cond)).flatten() {
            Some((covers, rest)) => (Some(covers), rest, true),
            None => (covers, rest, false),
        }
    }

    fn test(self, cond: &Cond) -> Test {
        let cond = match self.split_fully(cond) {
            (Some(covers), None, _) => return Test::Pieces(covers),
            (Some(covers), Some(rest), _) => return Test::All(vec![Test::Pieces(covers), self.test(&rest)]),
            _ => cond,
        };
        if let Some(sites) = super::tabulate::sites(self.setting, self.rules, cond, self.vars) {
            return Test::In(sites);
        }
        if let Some(bearings) = Bearings::new(self.setting, cond, self.vars) {
            return Test::Bearing(Arc::new(bearings));
        }
        let each = |parts: &[Cond]| parts.iter().map(|part| self.test(part)).collect();
        match cond.form() {
            _ if !self.uses_site(cond.reads()) => Test::Once(cond.clone()),
            CondForm::Not(inner) => Test::Not(Box::new(self.test(inner))),
            CondForm::All(parts) => Test::All(each(parts)),
            CondForm::Any(parts) => Test::Any(each(parts)),
            CondForm::Either(test, yes, no) => Test::Either(Box::new([test, yes, no].map(|part| self.test(part)))),
            CondForm::In(Int::Var(var), region) if self.vars.contains(var) && !self.uses_site(region.reads()) => {
                Test::In(region.clone())
            }
            CondForm::Compare(comparison, Int::Top(field, var), other)
                if self.vars.contains(var) && !self.uses_site(other.reads()) =>
            {
                Test::Field(*field, *comparison, other.clone())
            }
            CondForm::Compare(comparison @ (Comparison::Equal | Comparison::NotEqual), Int::Var(var), other)
            | CondForm::Compare(comparison @ (Comparison::Equal | Comparison::NotEqual), other, Int::Var(var))
                if self.vars.contains(var) && !self.uses_site(other.reads()) =>
            {
                let is_there = Test::In(Region::single(other.clone()));
                if *comparison == Comparison::Equal { is_there } else { Test::Not(Box::new(is_there)) }
            }
            CondForm::Compare(comparison, own, other @ (Int::Computed(..) | Int::Count(..)))
                if !self.uses_site(other.reads()) =>
            {
                Test::Against(own.clone(), *comparison, other.clone())
            }
            CondForm::Compare(comparison, other @ (Int::Computed(..) | Int::Count(..)), own)
                if !self.uses_site(other.reads()) =>
            {
                Test::Against(own.clone(), comparison.mirrored(), other.clone())
            }
            _ => Test::Each(cond.clone()),
        }
    }
}

impl Test {
    /// The code, which must be given at least one site.
    fn compile(&self, vars: [Var; 2]) -> Among {
        let each = |parts: &[Test]| parts.iter().map(|part| part.compile(vars)).collect::<Vec<_>>();
        let run = |part: &Among, m: &mut Machine, word, sites| if sites == 0 { 0 } else { part(m, word, sites) };
        match self.clone() {
            Self::Pieces(covers) => sifter(move |m, word, sites| sites & covers.now(&m.state).word(&m.state, word)),
            Self::In(region) => sifter(move |m, word, sites| region.among(m, word, sites)),
            Self::Bearing(bearings) => sifter(move |m, word, sites| bearings.pass(m, word, sites)),
            Self::Once(cond) => sifter(move |m, _, sites| sites * u64::from(cond.eval(m))),
            Self::Not(inner) => {
                let inner = inner.compile(vars);
                sifter(move |m, word, sites| sites & !inner(m, word, sites))
            }
            Self::All(parts) => {
                let parts = each(&parts);
                sifter(move |m, word, sites| parts.iter().fold(sites, |left, part| run(part, m, word, left)))
            }
            Self::Any(parts) => {
                let parts = each(&parts);
                sifter(move |m, word, sites| {
                    parts.iter().fold(0, |found, part| found | run(part, m, word, sites & !found))
                })
            }
            Self::Either(parts) => {
                let [test, yes, no] = parts.map(|part| part.compile(vars));
                sifter(move |m, word, sites| {
                    let chosen = test(m, word, sites);
                    run(&yes, m, word, chosen) | run(&no, m, word, sites & !chosen)
                })
            }
            Self::Field(Field::Count, comparison, other) => sifter(move |m, word, sites| {
                let (accepted, occupied) = (comparison.against(other.eval(m)), m.state.word_at(word));
                let vacant = if accepted.contains(0) { sites & !occupied } else { 0 };
                vacant | by_field(&m.state, word, sites & occupied, |top| accepted.contains(top.count))
            }),
            Self::Field(Field::State, comparison, other) => sifter(move |m, word, sites| {
                let accepted = comparison.against(other.eval(m));
                by_field(&m.state, word, sites, |top| accepted.contains(top.state))
            }),
            Self::Field(field, comparison, other) => sifter(move |m, word, sites| {
                let accepted = comparison.against(other.eval(m));
                by_field(&m.state, word, sites, |top| accepted.contains(field.of(*top)))
            }),
            Self::Against(own, comparison, other) => sifter(move |m, word, sites| {
                let accepted = comparison.against(other.eval(m));
                one_by_one(m, vars, word, sites, |m| accepted.contains(own.eval(m)))
            }),
            Self::Each(cond) => sifter(move |m, word, sites| {
                m.looping(cond.reads().is_steady(), |m| one_by_one(m, vars, word, sites, |m| cond.eval(m)))
            }),
        }
    }

    fn all_parts(&self, holds: &impl Fn(&Self) -> bool) -> bool {
        match self {
            Self::Not(inner) => inner.all_parts(holds),
            Self::All(parts) | Self::Any(parts) => parts.iter().all(|part| part.all_parts(holds)),
            Self::Either(parts) => parts.iter().all(|part| part.all_parts(holds)),
            _ => holds(self),
        }
    }

    fn is_setwise(&self) -> bool {
        self.all_parts(&|part| !matches!(part, Self::Each(_) | Self::Against(..)))
    }

    /// Whether some part that is the same for every site takes a look at the board.
    fn shares_work(&self) -> bool {
        !self.all_parts(&|part| !matches!(part, Self::Once(cond) if cond.reads().contains(Reads::SITES)))
    }
}

#[inline(always)]
fn by_field(state: &State, word: u32, candidates: u64, test: impl Fn(&Slot) -> bool) -> u64 {
    let (tops, mut left, mut found) = (state.tops_of_word(word), candidates, 0);
    while left != 0 {
        let lowest = left & left.wrapping_neg();
        let passes = tops.get(left.trailing_zeros() as usize).is_some_and(&test);
        found |= std::hint::select_unpredictable(passes, lowest, 0);
        left ^= lowest;
    }
    found
}

pub(super) fn one_by_one(
    m: &mut Machine,
    vars: [Var; 2],
    word: u32,
    candidates: u64,
    test: impl Fn(&mut Machine) -> bool,
) -> u64 {
    m.keeping(vars, |m| {
        bits(candidates).fold(0, |found, bit| {
            vars.into_iter().for_each(|var| m.vars[var] = 64 * word as i32 + bit);
            found | u64::from(test(m)) << bit
        })
    })
}

impl Sieve {
    /// A sieve that only evaluates the condition.
    pub(crate) fn plain(setting: &Setting, cond: Cond, vars: [Var; 2]) -> Self {
        let rest = Some(Rest::new(cond.clone(), Test::Each(cond.clone()), vars));
        Self {
            covers: Covers::always(setting, |_| true),
            rest,
            cond,
            vars,
            layer: None,
            covered: 0,
            is_split_further: false,
            first_sites: 0,
        }
    }

    /// A sieve for sites of `layer`. Name a variable twice if there is only one.
    pub(crate) fn new(setting: &Setting, rules: &Rules, layer: Layer, cond: Cond, vars: [Var; 2]) -> Self {
        if !layer.is_default() || layer.count() == 0 || cond.reads().contains(Reads::IMPURE) {
            return Self::plain(setting, cond, vars);
        }
        let context = Context { setting, rules, vars };
        let (covers, rest, is_split_further) = context.split_fully(&cond);
        let (is_split, covers) = (covers.is_some(), covers.unwrap_or_else(|| Covers::always(setting, |_| true)));
        Self {
            covers,
            rest: rest.map(|rest| Rest::new(rest.clone(), context.test(&rest), vars)),
            cond,
            vars,
            layer: Some(layer),
            is_split_further,
            first_sites: layer.site_bits(0),
            covered: if is_split { layer.count() as u32 } else { 0 },
        }
    }

    /// The same sieve, for whoever passes it only sites of the board.
    pub(crate) fn on_board(self) -> Self {
        let spans_board = |sites: &SiteSet| (0..self.covered as i32).all(|site| sites.contains(site));
        let is_idle =
            |rest: &Rest| matches!(&rest.test, Test::In(region) if region.constant().is_some_and(spans_board));
        Self { rest: self.rest.clone().filter(|rest| self.covered == 0 || !is_idle(rest)), ..self }
    }

    /// Sets the variables to a site, and tests it.
    #[inline(always)]
    pub(crate) fn holds(&self, m: &mut Machine, site: i32) -> bool {
        (m.vars[self.vars[0]], m.vars[self.vars[1]]) = (site, site);
        if site as u32 >= self.covered {
            return self.cond.eval(m);
        }
        self.covers.now(&m.state).word(&m.state, site as u32 / 64) >> (site & 63) & 1 != 0
            && self.rest.as_ref().is_none_or(|rest| rest.cond.eval(m))
    }

    /// Those of `candidates`, which are sites in word number `word`, that pass. The variables stay as they are.
    #[inline(always)]
    pub(crate) fn pass(&self, m: &mut Machine, word: u32, candidates: u64) -> u64 {
        self.pass_rest(m, word, self.likely(&m.state, word, candidates))
    }

    /// The sites that may pass, which [`Self::pass_rest`] then decides about.
    #[inline]
    pub(super) fn cover(&self, state: &State) -> &Cover {
        self.covers.now(state)
    }

    #[inline]
    pub(super) fn pass_rest(&self, m: &mut Machine, word: u32, likely: u64) -> u64 {
        match &self.rest {
            Some(rest) if likely != 0 => (rest.pass)(m, word, likely),
            _ => likely,
        }
    }

    /// Whether these numbers are all sites that the planes tell about.
    #[inline(always)]
    fn knows(&self, word: u32, numbers: u64) -> bool {
        numbers & !(if word == 0 { self.first_sites } else { self.layer.map_or(0, |layer| layer.site_bits(word)) }) == 0
    }

    /// Like [`Self::pass`], for numbers that need not be sites.
    #[inline]
    pub(crate) fn sift(&self, m: &mut Machine, word: u32, candidates: u64) -> u64 {
        if self.knows(word, candidates) {
            self.pass(m, word, candidates)
        } else {
            self.sift_numbers(m, word, candidates)
        }
    }

    #[inline(never)]
    fn sift_numbers(&self, m: &mut Machine, word: u32, numbers: u64) -> u64 {
        one_by_one(m, self.vars, word, numbers, |m| self.cond.eval(m))
    }

    /// Whether all of some numbers pass, which is known at the first that does not.
    #[inline(always)]
    pub(crate) fn passes_all(&self, m: &mut Machine, word: u32, numbers: u64) -> bool {
        let cond = match &self.rest {
            _ if !self.knows(word, numbers) => &self.cond,
            _ if self.likely(&m.state, word, numbers) != numbers => return false,
            &Some(Rest { test: Test::Field(field, comparison, Int::Const(other)), .. }) => {
                let (accepted, tops) = (comparison.against(other), m.state.tops_of_word(word));
                let read = |top: &Slot| if field == Field::Count { top.count } else { field.of(*top) };
                return bits(numbers).all(|bit| accepted.contains(read(&tops[bit as usize])));
            }
            Some(rest) if rest.is_setwise => return (rest.pass)(m, word, numbers) == numbers,
            Some(rest) => &rest.cond,
            None => return true,
        };
        m.keeping(self.vars, |m| {
            bits(numbers).all(|bit| {
                self.vars.into_iter().for_each(|var| m.vars[var] = 64 * word as i32 + bit);
                cond.eval(m)
            })
        })
    }

    /// The test as planes, if it asks only which piece is on the site.
    pub(crate) fn covers(&self) -> Option<&Covers> {
        self.rest.is_none().then_some(&self.covers)
    }

    /// The sites that pass, if nothing but the mover decides that.
    pub(crate) fn terrain(&self) -> Option<Region> {
        self.covers_within().filter(|_| self.covered == 0).map(|(_, region)| region.clone())
    }

    /// The test as planes and a region that depends at most on the mover, if it is both of those and no more.
    pub(crate) fn covers_within(&self) -> Option<(&Covers, &Region)> {
        match &self.rest {
            Some(Rest { test: Test::In(region), .. }) if Reads::MOVER.contains(region.reads()) => {
                Some((&self.covers, region))
            }
            _ => None,
        }
    }

    /// Whether no part of it evaluates an expression for each site.
    pub(crate) fn is_setwise(&self) -> bool {
        self.rest.as_ref().is_none_or(|rest| rest.is_setwise)
    }

    /// Whether it takes no longer for a whole word than for one site.
    pub(crate) fn is_flat(&self) -> bool {
        let is_flat = |part: &Test| {
            matches!(part, Test::Pieces(_) | Test::Bearing(_)) || matches!(part, Test::In(it) if it.is_wordwise())
        };
        self.rest.as_ref().is_none_or(|rest| rest.test.all_parts(&is_flat))
    }

    /// What [`Self::likely`] leaves untested, if that is slow, and needs no variable but those among `known`.
    pub(crate) fn proviso(&self, known: &[Var]) -> Option<Cond> {
        let rest = &self.rest.as_ref().filter(|rest| self.layer.is_some() && !rest.test.shares_work())?.cond;
        let is_slow = !self.is_setwise() || (rest.reads().uses(Var::From) && !self.vars.contains(&Var::From));
        (is_slow && !rest.reads().binding(known).intersects(Reads::VARS | Reads::IMPURE)).then(|| rest.clone())
    }

    /// Those of `candidates` that the planes do not rule out.
    #[inline]
    pub(crate) fn likely(&self, state: &State, word: u32, candidates: u64) -> u64 {
        candidates & self.cover(state).word(state, word)
    }

    pub(crate) fn reads(&self) -> Reads {
        self.cond.reads()
    }

    /// Whether sites may be tested in any order and without these variables being set.
    pub(crate) fn is_free_of(&self, vars: &[Var]) -> bool {
        !self.reads().contains(Reads::IMPURE) && !vars.iter().any(|&var| self.reads().uses(var))
    }
}
