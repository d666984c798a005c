//! For each form of region, the code that picks its members out of a word of sites.
//!
//! A closure for each form costs far less than one function that tells the forms apart on every call.

use super::{Among, Int, Reads, RegionForm, sifter};
use crate::state::{Plane, bit_count, bits};

/// A site's bit, if it lies in word number `word`.
#[inline(always)]
pub(crate) fn bit_in(word: u32, site: i32) -> u64 {
    u64::from(site as u32 / 64 == word) << (site & 63)
}

pub(super) fn compile(form: &RegionForm) -> Among {
    /// Up to this many sites are quicker tested one by one.
    const FEW: usize = 4;
    macro_rules! with {
        ($($part:ident),* => $code:expr) => {{
            $(let $part = $part.to_owned();)*
            sifter($code)
        }};
    }
    match form {
        RegionForm::Fixed(set) => with!(set => move |_, word, sites| sites & set.word(word as usize)),
        RegionForm::BySeat(seat, sets) => with!(seat, sets => move |m, word, sites| {
            sets.get(seat.of(m)).map_or(0, |set| sites & set.word(word as usize))
        }),
        RegionForm::Chosen(number, sets) => with!(number, sets => move |m, word, sites| {
            sets.get(number.eval(m) as usize).map_or(0, |set| sites & set.word(word as usize))
        }),
        RegionForm::Remembered(region, known) => with!(region, known => move |m, word, sites| {
            match known.get(m, |m| region.eval(m)) {
                Some(set) => sites & set.word(word as usize),
                None => region.among(m, word, sites),
            }
        }),
        RegionForm::Wordwise(_, among) => among.clone(),
        RegionForm::Filtered(all, _, among) => with!(all, among => move |m, word, sites| {
            let sites = all.among(m, word, sites);
            among(m, word, sites)
        }),
        RegionForm::Empty(layer) if layer.is_default() && (1..=64).contains(&layer.count()) => {
            let board = layer.board_bits(0);
            sifter(move |m, word, sites| if word == 0 { sites & board & !m.state.word_at(0) } else { 0 })
        }
        RegionForm::Empty(layer) => with!(layer => move |m, word, sites| {
            let occupied = m.state.plane(Plane::OCCUPIED).get(layer.words().start + word as usize);
            sites & layer.board_bits(word) & !occupied.unwrap_or(&0)
        }),
        RegionForm::Union(parts) => with!(parts => move |m, word, sites| {
            parts.iter().fold(0, |found, part| found | part.among(m, word, sites & !found))
        }),
        RegionForm::Intersection(parts) => {
            with!(parts => move |m, word, sites| parts.iter().fold(sites, |left, part| part.among(m, word, left)))
        }
        RegionForm::Difference(kept, removed) => with!(kept, removed => move |m, word, sites| {
            let kept = kept.among(m, word, sites);
            kept & !removed.among(m, word, kept)
        }),
        &RegionForm::Single(Int::Register(register)) => {
            sifter(move |m, word, sites| sites & bit_in(word, m.state.register(register)))
        }
        RegionForm::Single(site) => with!(site => move |m, word, sites| sites & bit_in(word, site.eval(m))),
        RegionForm::Kept(list) => with!(list => move |m, word, sites| {
            sites & m.state.list(list).iter().fold(0, |all, &site| all | bit_in(word, site))
        }),
        RegionForm::Either(cond, branches) if cond.reads().contains(Reads::IMPURE) => {
            with!(cond, branches => move |m, word, sites| {
                sites & branches[usize::from(cond.eval(m))].eval(m).word(word as usize)
            })
        }
        RegionForm::Either(cond, branches) => {
            with!(cond, branches => move |m, word, sites| branches[usize::from(cond.eval(m))].among(m, word, sites))
        }
        RegionForm::Computed(run, test) => with!(run, test => move |m, word, sites| match &test {
            Some(test) if bit_count(sites) <= FEW => {
                bits(sites).filter(|bit| test(m, 64 * word as i32 + bit)).fold(0, |found, bit| found | 1 << bit)
            }
            _ => sites & run(m).word(word as usize),
        }),
    }
}
