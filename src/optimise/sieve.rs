//! Conditions on one site, compiled to test 64 sites at a time.

use crate::ir::{Chance, Cond, CondForm, Features, Int, Machine, Reads, Region, RegionForm, Rules, Setting, Var};
use crate::state::{Layer, Plane, Slot, State, bits};

/// A condition in which some variables all name the site under test.
#[derive(Clone)]
pub(crate) struct Sieve {
    cond: Cond,
    vars: [Var; 2],
    test: Test,
    /// Sites below this are on the board.
    limit: u32,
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
    Each(Cond),
}

/// The sites that hold certain kinds of piece, or none: a union of planes, or its complement.
#[derive(Clone, Debug)]
pub(crate) struct Cover {
    first: Plane,
    others: Box<[Plane]>,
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
        let first = planes.pop().unwrap_or(Plane::NONE);
        Self { first, others: planes.into(), flip: if accepted[0] { u64::MAX } else { 0 } }
    }

    /// The covered sites of one word, with junk in the bits that are no site.
    #[inline]
    pub(crate) fn word(&self, state: &State, word: u32) -> u64 {
        let plane = |plane| state.plane_word(plane, word as usize);
        self.others.iter().fold(plane(self.first), |bits, &other| bits | plane(other)) ^ self.flip
    }
}

/// A cover for each mover and, if it matters, each next player.
#[derive(Clone, Debug)]
pub(crate) struct Covers {
    covers: Box<[Cover]>,
    strides: [usize; 2],
}

impl Covers {
    fn always(setting: &Setting, accepted: impl Fn(usize) -> bool) -> Self {
        let accepted: Vec<bool> = (0..setting.pieces.len()).map(accepted).collect();
        Self { covers: [Cover::new(setting, &accepted)].into(), strides: [0, 0] }
    }

    /// Tries the condition on every kind of piece, for everyone who could be to move.
    fn tabulate(setting: &Setting, rules: &Rules, cond: &Cond, vars: [Var; 2]) -> Option<Self> {
        let seats = |reads| if cond.reads().contains(reads) { setting.everybody() + 1 } else { 1 };
        let (movers, nexts) = (seats(Reads::MOVER), seats(Reads::NEXT));
        let mut m = Machine::new(setting, rules, Chance::seeded(0));
        vars.into_iter().for_each(|var| m.vars[var] = 0);
        let mut covers = Vec::new();
        for (mover, next) in (0..movers).flat_map(|mover| (0..nexts).map(move |next| (mover, next))) {
            (m.state.turn.mover, m.state.turn.next) = (mover, next);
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

impl Test {
    fn new(setting: &Setting, rules: &Rules, cond: &Cond, vars: [Var; 2]) -> Self {
        let reads = cond.reads();
        let uses_site = |reads: Reads| vars.iter().any(|&var| reads.uses(var));
        let by_piece = vars.iter().fold(Reads::MOVER | Reads::NEXT, |all, &var| all | Reads::piece_at(var));
        let part = |part| Self::new(setting, rules, part, vars);
        let piece_tells_all = !setting.has(Features::LOOSE_SITES | Features::LARGE_PIECES);
        if by_piece.contains(reads)
            && (piece_tells_all || !uses_site(reads))
            && let Some(covers) = Covers::tabulate(setting, rules, cond, vars)
        {
            return Self::Pieces(covers);
        }
        match cond.form() {
            _ if !uses_site(reads) => Self::Once(cond.clone()),
            CondForm::Not(inner) => Self::Not(Box::new(part(inner))),
            CondForm::All(parts) => Self::All(parts.iter().map(part).collect()),
            CondForm::Any(parts) => Self::Any(parts.iter().map(part).collect()),
            CondForm::In(Int::Var(var), region) if vars.contains(var) && !uses_site(region.reads()) => {
                match region.form() {
                    RegionForm::Empty(layer) if layer.is_default() && setting.layout.hand_sites().is_empty() => {
                        Self::Pieces(Covers::always(setting, |what| what == 0))
                    }
                    _ => Self::In(region.clone()),
                }
            }
            _ => Self::Each(cond.clone()),
        }
    }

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
            Self::Each(cond) => m.keeping(vars, |m| {
                bits(candidates).fold(0, |found, bit| {
                    vars.into_iter().for_each(|var| m.vars[var] = 64 * word as i32 + bit);
                    found | u64::from(cond.eval(m)) << bit
                })
            }),
        }
    }
}

impl Sieve {
    /// A sieve that only evaluates the condition.
    pub(crate) fn plain(cond: Cond, vars: [Var; 2]) -> Self {
        Self { test: Test::Each(cond.clone()), cond, vars, limit: 0 }
    }

    /// A sieve for sites of `layer`. Name a variable twice if there is only one.
    pub(crate) fn new(setting: &Setting, rules: &Rules, layer: Layer, cond: Cond, vars: [Var; 2]) -> Self {
        if !layer.is_default() || layer.count() == 0 || cond.reads().contains(Reads::IMPURE) {
            return Self::plain(cond, vars);
        }
        Self { test: Test::new(setting, rules, &cond, vars), cond, vars, limit: layer.count() as u32 }
    }

    /// Sets the variables to a site, and tests it.
    #[inline]
    pub(crate) fn holds(&self, m: &mut Machine, site: i32) -> bool {
        (m.vars[self.vars[0]], m.vars[self.vars[1]]) = (site, site);
        match &self.test {
            Test::Pieces(covers) if (site as u32) < self.limit => {
                covers.now(&m.state).word(&m.state, site as u32 / 64) >> (site & 63) & 1 != 0
            }
            _ => self.cond.eval(m),
        }
    }

    /// Those of `candidates`, which are sites in word number `word`, that pass. The variables stay as they are.
    #[inline]
    pub(crate) fn pass(&self, m: &mut Machine, word: u32, candidates: u64) -> u64 {
        match &self.test {
            Test::Pieces(covers) => candidates & covers.now(&m.state).word(&m.state, word),
            test => test.pass(m, self.vars, word, candidates),
        }
    }

    /// The test as planes, if it asks only which piece is on the site.
    pub(crate) fn covers(&self) -> Option<&Covers> {
        if let Test::Pieces(covers) = &self.test { Some(covers) } else { None }
    }

    pub(crate) fn reads(&self) -> Reads {
        self.cond.reads()
    }

    /// Whether sites may be tested in any order and without these variables being set.
    pub(crate) fn is_free_of(&self, vars: &[Var]) -> bool {
        !self.reads().contains(Reads::IMPURE) && !vars.iter().any(|&var| self.reads().uses(var))
    }
}
