//! Conditions on one site, compiled to test 64 sites at a time.

use crate::ir::{
    Chance, Comparison, Cond, CondForm, Features, Field, Int, Machine, Reads, Region, RegionForm, Rules, Setting, Var,
};
use crate::state::{Layer, Plane, Slot, State, bits};

/// A condition in which some variables all name the site under test.
#[derive(Clone)]
pub(crate) struct Sieve {
    cond: Cond,
    vars: [Var; 2],
    /// The part that asks only which piece is on the site.
    covers: Covers,
    /// The other parts, both compiled and as they were.
    rest: Option<(Test, Cond)>,
    /// The layer whose sites the planes tell about, if any.
    layer: Option<Layer>,
    /// How many sites the covers are worth asking about: all of the board, or none if they rule none out.
    covered: u32,
    /// The bits of the first word that are sites of that layer.
    first_sites: u64,
}

#[derive(Clone)]
enum Test {
    Pieces(Covers),
    In(Region),
    /// It is the same for every site.
    Once(Cond),
    Not(Box<Test>),
    All(Vec<Test>),
    Any(Vec<Test>),
    /// A field of the site's top against a number that is the same for every site.
    Field(Field, Comparison, Int),
    /// Any number of the site's against one that is the same for every site.
    Against(Int, Comparison, Int),
    Each(Cond),
}

/// The sites that hold certain kinds of piece, or none: a sum of planes, or its complement.
#[derive(Clone, Debug)]
pub(crate) struct Cover {
    /// The offsets of the planes. Two are always read, since few covers have more.
    first: [u32; 2],
    others: Box<[u32]>,
    flip: u64,
}

impl Cover {
    /// `accepted` tells, for each kind of piece from 0, whether a site that holds it is covered.
    fn new(setting: &Setting, accepted: &[bool]) -> Self {
        let differs = |what: i32| accepted[what as usize] != accepted[0];
        let mut planes = Vec::new();
        if setting.each_piece().all(|(what, _)| differs(what)) {
            planes.push(Plane::OCCUPIED);
        } else {
            for owner in 0..=setting.everybody() {
                let owned = setting.each_piece().filter(|(_, piece)| piece.owner == owner).map(|(what, _)| what);
                if owned.clone().next().is_some() && owned.clone().all(differs) {
                    planes.push(Plane::owner(owner));
                } else {
                    planes.extend(owned.filter(|&what| differs(what)).map(Plane::piece));
                }
            }
        }
        Self::of(setting, planes, accepted[0])
    }

    /// The sites in an odd number of the planes, or with `flip` in an even number.
    fn of(setting: &Setting, mut planes: Vec<Plane>, flip: bool) -> Self {
        let offset = |plane: Plane| plane.offset(setting.dimensions());
        let first = [planes.pop(), planes.pop()].map(|plane| offset(plane.unwrap_or(Plane::NONE)));
        Self { first, others: planes.into_iter().map(offset).collect(), flip: if flip { u64::MAX } else { 0 } }
    }

    /// `accepted` tells, for each state that has a plane and then for all higher ones, whether it is covered.
    fn of_states(setting: &Setting, accepted: &[bool]) -> Self {
        let higher = accepted[Plane::STATES as usize + 1];
        let states = (0..=Plane::STATES).filter(|&state| accepted[state as usize] != higher);
        Self::of(setting, states.filter_map(|state| Plane::state(state, setting.dimensions())).collect(), accepted[0])
    }

    pub(super) fn flat(&self) -> Option<Flat> {
        self.others.is_empty().then_some(Flat { planes: self.first, flip: self.flip })
    }

    /// The covered sites of one word, with junk in the bits that are no site.
    #[inline(always)]
    pub(crate) fn word(&self, state: &State, word: u32) -> u64 {
        let bits = state.word_at(self.first[0] + word) ^ state.word_at(self.first[1] + word);
        (if self.others.is_empty() { bits } else { bits ^ self.other_planes(state, word) }) ^ self.flip
    }

    #[cold]
    fn other_planes(&self, state: &State, word: u32) -> u64 {
        self.others.iter().fold(0, |bits, offset| bits ^ state.word_at(offset + word))
    }
}

/// A cover of at most two planes.
#[derive(Clone, Copy)]
pub(super) struct Flat {
    planes: [u32; 2],
    flip: u64,
}

impl Flat {
    #[inline(always)]
    pub(super) fn words<const N: usize>(&self, state: &State) -> [u64; N] {
        let (first, second) = (state.words_at::<N>(self.planes[0]), state.words_at::<N>(self.planes[1]));
        std::array::from_fn(|word| first[word] ^ second[word] ^ self.flip)
    }
}

/// A cover for each mover and, if it matters, each next player.
#[derive(Clone, Debug)]
pub(crate) struct Covers {
    covers: Box<[Cover]>,
    strides: [usize; 2],
}

impl Covers {
    pub(super) fn always(setting: &Setting, accepted: impl Fn(usize) -> bool) -> Self {
        let accepted: Vec<bool> = (0..setting.pieces.len()).map(accepted).collect();
        Self { covers: [Cover::new(setting, &accepted)].into(), strides: [0, 0] }
    }

    /// Tries the condition on every kind of piece, or `by_state` in every state, for everyone who could be to move.
    fn tabulate(setting: &Setting, rules: &Rules, cond: &Cond, vars: [Var; 2], by_state: bool) -> Option<Self> {
        let seats = |reads| if cond.reads().contains(reads) { setting.everybody() + 1 } else { 1 };
        let (movers, nexts) = (seats(Reads::MOVER), seats(Reads::NEXT));
        let mut m = Machine::new(setting, rules, Chance::seeded(0));
        vars.into_iter().for_each(|var| m.vars[var] = 0);
        let mut covers = Vec::new();
        for (mover, next) in (0..movers).flat_map(|mover| (0..nexts).map(move |next| (mover, next))) {
            (m.state.turn.mover, m.state.turn.next) = (mover, next);
            if by_state {
                let accepted = (0..=Plane::STATES + 1).map(|state| {
                    m.state.set_top(0, Slot { state, ..Slot::EMPTY });
                    cond.eval(&mut m)
                });
                covers.push(Cover::of_states(setting, &accepted.collect::<Vec<_>>()));
                continue;
            }
            let accepted = (0..).zip(&setting.pieces).map(|(what, piece)| {
                let slot = Slot { what, who: piece.owner as u8, count: 1, ..Slot::EMPTY };
                m.state.set_top(0, if what == 0 { Slot::EMPTY } else { slot });
                cond.eval(&mut m)
            });
            covers.push(Cover::new(setting, &accepted.collect::<Vec<_>>()));
        }
        let strides = [if movers > 1 { nexts as usize } else { 0 }, (nexts > 1).into()];
        m.take_fault().is_ok().then(|| Self { covers: covers.into(), strides })
    }

    #[inline]
    pub(crate) fn now(&self, state: &State) -> &Cover {
        &self.covers[state.turn.mover as usize * self.strides[0] + state.turn.next as usize * self.strides[1]]
    }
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
            _ if self.goes_by_piece(cond) => Covers::tabulate(self.setting, self.rules, cond, self.vars, false),
            _ if self.goes_by_state(cond) => Covers::tabulate(self.setting, self.rules, cond, self.vars, true),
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

    fn test(self, cond: &Cond) -> Test {
        let cond = match self.split(cond) {
            (Some(covers), None) => return Test::Pieces(covers),
            (Some(covers), Some(rest)) => return Test::All(vec![Test::Pieces(covers), self.test(&rest)]),
            _ => cond,
        };
        if let Some(sites) = super::tabulate::sites(self.setting, self.rules, cond, self.vars) {
            return Test::In(sites);
        }
        let each = |parts: &[Cond]| parts.iter().map(|part| self.test(part)).collect();
        match cond.form() {
            _ if !self.uses_site(cond.reads()) => Test::Once(cond.clone()),
            CondForm::Not(inner) => Test::Not(Box::new(self.test(inner))),
            CondForm::All(parts) => Test::All(each(parts)),
            CondForm::Any(parts) => Test::Any(each(parts)),
            CondForm::In(Int::Var(var), region) if self.vars.contains(var) && !self.uses_site(region.reads()) => {
                Test::In(region.clone())
            }
            CondForm::Compare(comparison, Int::Top(field, var), other)
                if self.vars.contains(var) && !self.uses_site(other.reads()) =>
            {
                Test::Field(*field, *comparison, other.clone())
            }
            CondForm::Compare(Comparison::Equal, Int::Var(var), other)
                if self.vars.contains(var) && !self.uses_site(other.reads()) =>
            {
                Test::In(Region::single(other.clone()))
            }
            CondForm::Compare(comparison, own, other @ (Int::Computed(..) | Int::Count(..)))
                if !self.uses_site(other.reads()) =>
            {
                Test::Against(own.clone(), *comparison, other.clone())
            }
            _ => Test::Each(cond.clone()),
        }
    }
}

impl Test {
    fn pass(&self, m: &mut Machine, vars: [Var; 2], word: u32, candidates: u64) -> u64 {
        match self {
            _ if candidates == 0 => 0,
            Self::Pieces(covers) => candidates & covers.now(&m.state).word(&m.state, word),
            Self::In(region) => region.among(m, word, candidates),
            Self::Once(cond) => candidates * u64::from(cond.eval(m)),
            Self::Not(inner) => candidates & !inner.pass(m, vars, word, candidates),
            Self::All(parts) => parts.iter().fold(candidates, |left, part| part.pass(m, vars, word, left)),
            Self::Any(parts) => {
                parts.iter().fold(0, |found, part| found | part.pass(m, vars, word, candidates & !found))
            }
            Self::Field(field, comparison, other) => {
                let other = other.eval(m);
                match field {
                    Field::Count => by_field(&m.state, word, candidates, |top| comparison.holds(top.count, other)),
                    Field::State => by_field(&m.state, word, candidates, |top| comparison.holds(top.state, other)),
                    _ => by_field(&m.state, word, candidates, |top| comparison.holds(field.of(*top), other)),
                }
            }
            Self::Against(own, comparison, other) => {
                let other = other.eval(m);
                one_by_one(m, vars, word, candidates, |m| comparison.holds(own.eval(m), other))
            }
            Self::Each(cond) => {
                m.looping(cond.reads().is_steady(), |m| one_by_one(m, vars, word, candidates, |m| cond.eval(m)))
            }
        }
    }

    fn is_setwise(&self) -> bool {
        match self {
            Self::Not(inner) => inner.is_setwise(),
            Self::All(parts) | Self::Any(parts) => parts.iter().all(Self::is_setwise),
            Self::Each(_) | Self::Against(..) => false,
            _ => true,
        }
    }
}

#[inline(always)]
fn by_field(state: &State, word: u32, candidates: u64, test: impl Fn(&Slot) -> bool) -> u64 {
    bits(candidates).fold(0, |found, bit| found | u64::from(test(state.site(64 * word as i32 + bit))) << bit)
}

fn one_by_one(m: &mut Machine, vars: [Var; 2], word: u32, candidates: u64, test: impl Fn(&mut Machine) -> bool) -> u64 {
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
        let rest = Some((Test::Each(cond.clone()), cond.clone()));
        Self { covers: Covers::always(setting, |_| true), rest, cond, vars, layer: None, covered: 0, first_sites: 0 }
    }

    /// A sieve for sites of `layer`. Name a variable twice if there is only one.
    pub(crate) fn new(setting: &Setting, rules: &Rules, layer: Layer, cond: Cond, vars: [Var; 2]) -> Self {
        if !layer.is_default() || layer.count() == 0 || cond.reads().contains(Reads::IMPURE) {
            return Self::plain(setting, cond, vars);
        }
        let context = Context { setting, rules, vars };
        let (covers, rest) = context.split(&cond);
        let (is_split, covers) = (covers.is_some(), covers.unwrap_or_else(|| Covers::always(setting, |_| true)));
        Self {
            covers,
            rest: rest.map(|rest| (context.test(&rest), rest)),
            cond,
            vars,
            layer: Some(layer),
            first_sites: layer.site_bits(0),
            covered: if is_split { layer.count() as u32 } else { 0 },
        }
    }

    /// Sets the variables to a site, and tests it.
    #[inline(always)]
    pub(crate) fn holds(&self, m: &mut Machine, site: i32) -> bool {
        (m.vars[self.vars[0]], m.vars[self.vars[1]]) = (site, site);
        if site as u32 >= self.covered {
            return self.cond.eval(m);
        }
        self.covers.now(&m.state).word(&m.state, site as u32 / 64) >> (site & 63) & 1 != 0
            && self.rest.as_ref().is_none_or(|(_, rest)| rest.eval(m))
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
            Some((test, _)) if likely != 0 => test.pass(m, self.vars, word, likely),
            _ => likely,
        }
    }

    /// Like [`Self::pass`], for numbers that need not be sites.
    #[inline]
    pub(crate) fn sift(&self, m: &mut Machine, word: u32, candidates: u64) -> u64 {
        match self.layer {
            _ if candidates == 0 => 0,
            Some(layer) if candidates & !(if word == 0 { self.first_sites } else { layer.site_bits(word) }) == 0 => {
                self.pass(m, word, candidates)
            }
            _ => one_by_one(m, self.vars, word, candidates, |m| self.cond.eval(m)),
        }
    }

    /// The test as planes, if it asks only which piece is on the site.
    pub(crate) fn covers(&self) -> Option<&Covers> {
        self.rest.is_none().then_some(&self.covers)
    }

    /// The test as planes and a region that depends at most on the mover, if it is both of those and no more.
    pub(crate) fn covers_within(&self) -> Option<(&Covers, &Region)> {
        match &self.rest {
            Some((Test::In(region), _)) if Reads::MOVER.contains(region.reads()) => Some((&self.covers, region)),
            _ => None,
        }
    }

    /// Whether no part of it evaluates an expression for each site.
    pub(crate) fn is_setwise(&self) -> bool {
        self.rest.as_ref().is_none_or(|(test, _)| test.is_setwise())
    }

    /// What [`Self::likely`] leaves untested, if that is slow, and needs no variable but those among `known`.
    pub(crate) fn proviso(&self, known: &[Var]) -> Option<Cond> {
        let (_, rest) = self.rest.as_ref().filter(|_| self.layer.is_some())?;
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
