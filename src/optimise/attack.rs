//! Whether a rule has a move to a site, found by looking back from the site instead of listing moves.

use std::sync::Arc;

use super::Sweep;
use super::plan::{Group, Plan, Shape};
use crate::board::{Site, Table};
use crate::ir::{Attack, Machine, Movers, Moves, MovesForm, Outline, Reads, Var, code_of};
use crate::source::Span;
use crate::state::{SiteSet, accelerated, bits};

/// Gives what [`Machine::can_reach`] does for a rule.
pub(crate) fn attack(rule: &Moves) -> Attack {
    let whole = rule.clone();
    match rule.outline() {
        _ if rule.reads().contains(Reads::IMPURE) => {}
        Outline::All(parts) => {
            let parts: Vec<Attack> = parts.iter().map(attack).collect();
            return code_of(move |m, site| parts.iter().any(|part| part(m, site)));
        }
        Outline::Followed(inner, _) => return attack(inner),
        Outline::Either(cond, yes, no) => {
            let no = (!matches!(no.form(), MovesForm::Nothing)).then(|| attack(no));
            let (cond, yes) = (cond.clone(), attack(yes));
            return code_of(
                move |m, site| if cond.eval(m) { yes(m, site) } else { no.as_ref().is_some_and(|no| no(m, site)) },
            );
        }
        Outline::Guarded(inner) => {
            let inner = attack(inner);
            return code_of(move |m, site| inner(m, site) && m.can_reach(&whole, site));
        }
        Outline::Sweep(sweep) => {
            if let Ok(sweep) = Arc::clone(sweep).downcast::<Sweep>() {
                return code_of(move |m, site| sweep.attacks(m, site).unwrap_or_else(|| m.can_reach(&whole, site)));
            }
        }
        Outline::Travel(_) | Outline::Opaque => {}
    }
    code_of(move |m, site| m.can_reach(&whole, site))
}

/// Where, in one word, the pieces of one part of a plan could come to some site from.
pub(super) struct Aim {
    origins: u64,
    /// The index of that word of the pieces' plane.
    at: u32,
    /// A group, or beyond those one of the others.
    part: u16,
    word: u16,
}

impl Plan {
    /// The aims at each site.
    #[cold]
    fn take_aim(&self, m: &mut Machine) -> Table<Aim> {
        let sites = m.setting.layout.default_layer().count();
        let mut aims: Vec<Vec<Aim>> = (0..sites).map(|_| Vec::new()).collect();
        let groups = self.groups.iter().map(|group| (&group.pieces, Ok(group)));
        for (part, (pieces, way)) in
            (0..).zip(groups.chain(self.others.iter().map(|(pieces, rule)| (pieces, Err(rule)))))
        {
            for from in (0..sites).filter(|from| pieces.sites[from / 64] >> (from % 64) & 1 != 0) {
                let targets = match way {
                    Ok(group) => group.shape.reach(from),
                    Err(rule) => rule.reach(m, pieces.what, from as Site).unwrap_or_else(|| SiteSet::first(sites)),
                };
                let (word, bit) = ((from / 64) as u16, 1 << (from % 64));
                for to in targets.iter() {
                    match aims[to as usize].last_mut().filter(|aim| (aim.part, aim.word) == (part, word)) {
                        Some(aim) => aim.origins |= bit,
                        None => {
                            aims[to as usize].push(Aim { origins: bit, at: pieces.plane + u32::from(word), part, word })
                        }
                    }
                }
            }
        }
        aims.into_iter().collect()
    }

    #[inline(always)]
    pub(super) fn attacks(&self, m: &mut Machine, target: Site, span: Span) -> bool {
        self.aims.get_or_init(|| self.take_aim(m)).get(target).iter().any(|aim| {
            let pieces = m.state.word_at(aim.at) & aim.origins;
            pieces != 0 && self.hits(m, aim, pieces, target, span)
        })
    }

    #[inline(never)]
    fn hits(&self, m: &mut Machine, aim: &Aim, pieces: u64, target: Site, span: Span) -> bool {
        let (part, word) = (usize::from(aim.part), u32::from(aim.word));
        let (what, rule) = match self.groups.get(part) {
            Some(group) if !group.may_hit(m, word, pieces, target) => return false,
            Some(group) if group.refiner.is_none() => return true,
            Some(group) => (group.pieces.what, &group.rule),
            None => {
                let (pieces, rule) = &self.others[part - self.groups.len()];
                (pieces.what, rule)
            }
        };
        m.keeping([Var::From, Var::Level], |m| {
            m.vars[Var::Level] = 0;
            let movers = Movers { what, word, bits: pieces };
            m.nested(span, |m| m.lists_a_move_to(target as i32, |m| rule.generate_for(m, movers)))
        })
    }
}

impl Shape {
    /// Where a piece could go from a site of an empty board.
    fn reach(&self, from: usize) -> SiteSet {
        match self {
            Self::Steps(tables, _) | Self::Hops(tables, _) => {
                tables.jumps.get(from as Site).iter().map(|jump| jump.to as i32).collect()
            }
            Self::Slides(stars) => SiteSet::from_words(stars.slide(from, &[u64::MAX; 2], &[0; 2])),
        }
    }
}

impl Group {
    /// Whether the planes let any of some pieces, which are all within reach, go to a site.
    #[inline(always)]
    fn may_hit(&self, m: &Machine, word: u32, pieces: u64, target: Site) -> bool {
        let mut origins = bits(pieces).map(|bit| 64 * word + bit as Site);
        match &self.shape {
            Shape::Steps(..) => self.open.has(&m.state, target),
            Shape::Hops(tables, _) => {
                let mut jumps = origins.flat_map(|from| tables.jumps.get(from));
                self.open.has(&m.state, target)
                    && jumps.any(|jump| jump.to == target && self.other.has(&m.state, jump.over))
            }
            Shape::Slides(stars) => accelerated(
                #[inline(always)]
                || {
                    let [open, stop] = [self.open, self.other].map(|cover| cover.words::<2>(&m.state));
                    origins.any(|from| {
                        stars.slide(from as usize, &open, &stop)[target as usize / 64 % 2] >> (target % 64) & 1 != 0
                    })
                },
            ),
        }
    }
}
