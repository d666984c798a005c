//! Conditions on a site that ask only how it lies to another, kept as a set of sites for each other.

use super::sieve::one_by_one;
use crate::ir::{ByVariable, Cond, CondForm, Int, Key, Machine, Reads, Setting, Var};
use crate::state::{Layer, SiteSet};

/// Each set takes a test of every site, which on a larger board a few playouts would not repay.
const MAX_SITES: usize = 256;

const MAX_SETS: usize = 1 << 13;

pub(super) struct Bearings {
    cond: Cond,
    vars: [Var; 2],
    layer: Layer,
    /// The sites of the board that pass; `None` if the condition fails on any.
    known: ByVariable<Option<SiteSet>>,
}

impl Bearings {
    /// `None` if the condition looks at the position, or is as quick without a table.
    pub(super) fn new(setting: &Setting, cond: &Cond, vars: [Var; 2]) -> Option<Self> {
        let own = Reads::var(vars[0]) | Reads::var(vars[1]);
        let (others, layer) = (cond.reads().difference(own), setting.layout.default_layer());
        let is_quick = match cond.form() {
            CondForm::Not(inner) => {
                matches!(inner.form(), CondForm::In(Int::Var(_), _) | CondForm::Compare(_, Int::Var(_), _))
            }
            CondForm::In(Int::Var(var), region) => vars.contains(var) && !region.reads().intersects(own),
            form => matches!(form, CondForm::Compare(_, Int::Var(_), Int::Var(_))),
        };
        let is_fit = !is_quick && cond.reads().intersects(own) && !others.is_empty() && layer.count() <= MAX_SITES;
        let key = Key::new(setting, others).filter(|key| is_fit && key.count() <= MAX_SETS)?;
        Some(Self { cond: cond.clone(), vars, layer, known: ByVariable::new(key) })
    }

    /// Those of some sites of a word that pass.
    #[inline]
    pub(super) fn pass(&self, m: &mut Machine, word: u32, sites: u64) -> u64 {
        match self.known.get(m, |m| self.work_out(m)) {
            Some(Some(passing)) if sites & !self.layer.board_bits(word) == 0 => sites & passing.word(word as usize),
            _ => self.test(m, word, sites),
        }
    }

    #[inline(never)]
    fn test(&self, m: &mut Machine, word: u32, sites: u64) -> u64 {
        one_by_one(m, self.vars, word, sites, |m| self.cond.eval(m))
    }

    /// The rule may never ask about some of the sites, so a fault here is not the game's.
    fn work_out(&self, m: &mut Machine) -> Option<SiteSet> {
        let words = 0..self.layer.words().len() as u32;
        m.unless_it_fails(|m| SiteSet::from_words(words.map(|word| self.test(m, word, self.layer.board_bits(word)))))
    }
}
