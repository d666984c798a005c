//! The cells that each large piece covers, from each site and in each state.

use std::sync::OnceLock;

use crate::board::Table;
use crate::ir::{Features, Setting};
use crate::state::{Layer, SiteSet};

/// By kind of piece. Each is built when a piece of its kind is first tried.
pub(crate) struct Footprints(Box<[OnceLock<Prints>]>);

struct Prints {
    /// By site, and then by state.
    cells: Table<i32>,
    /// By state. A board that is numbered row by row has one for each.
    stencils: Vec<Vec<Stencil>>,
}

/// The sites from which a piece covers the cells at the same distances in site numbers.
struct Stencil {
    distances: Vec<i32>,
    anchors: SiteSet,
}

/// The 64 bits of some words from bit `first` on, which may lie outside them.
#[inline(always)]
fn window(words: &[u64], first: i32) -> u64 {
    let word = |index: i32| u128::from(words.get(index as usize).copied().unwrap_or(0));
    ((word(first >> 6) | word((first >> 6) + 1) << 64) >> (first & 63)) as u64
}

impl Footprints {
    pub(crate) fn new(setting: &Setting) -> Self {
        Self(setting.pieces.iter().filter(|_| setting.has(Features::LARGE_PIECES)).map(|_| OnceLock::new()).collect())
    }

    /// How many states a kind of piece can be put down in.
    #[inline]
    pub(crate) fn states(setting: &Setting, what: u16) -> i32 {
        4 * setting.pieces[usize::from(what)].walks.len() as i32
    }

    #[inline]
    fn prints(&self, setting: &Setting, layer: Layer, what: u16) -> Option<&Prints> {
        Some(self.0.get(usize::from(what))?.get_or_init(|| {
            let (piece, states) = (&setting.pieces[usize::from(what)], Self::states(setting, what));
            let mut stencils: Vec<Vec<Stencil>> = (0..states).map(|_| Vec::new()).collect();
            let all = (0..layer.count() as i32).flat_map(|site| (0..states).map(move |state| (site, state)));
            let cells = all.map(|(site, state)| {
                let (cells, stencils) =
                    (piece.footprint(setting.sites(layer), site, state), &mut stencils[state as usize]);
                let distances: Vec<i32> = cells.iter().map(|cell| cell - site).collect();
                match stencils.iter_mut().find(|stencil| stencil.distances == distances) {
                    Some(stencil) => _ = stencil.anchors.insert(site),
                    None if cells.is_empty() => {}
                    None => stencils.push(Stencil { distances, anchors: SiteSet::from_iter([site]) }),
                }
                cells
            });
            Prints { cells: cells.collect(), stencils }
        }))
    }

    /// What [`Piece::footprint`](crate::ir::Piece::footprint) gives, for one of [`Self::states`].
    #[inline]
    pub(crate) fn of(&self, setting: &Setting, layer: Layer, what: u16, site: i32, state: i32) -> &[i32] {
        let prints = self.prints(setting, layer, what).filter(|_| layer.on_board(site));
        prints.map_or(&[], |prints| prints.cells.get((site * Self::states(setting, what) + state) as u32))
    }

    /// The sites of a word from which a piece in one of [`Self::states`] covers only cells of `room`.
    #[inline]
    pub(crate) fn fitting(
        &self,
        setting: &Setting,
        layer: Layer,
        (what, state): (u16, i32),
        room: &[u64],
        word: u32,
    ) -> u64 {
        let stencils = self.prints(setting, layer, what).map_or(&[][..], |prints| &prints.stencils[state as usize]);
        stencils.iter().fold(0, |found, Stencil { distances, anchors }| {
            let fits = |sites, distance| sites & window(room, 64 * word as i32 + distance);
            found | distances.iter().copied().fold(anchors.word(word as usize), fits)
        })
    }
}
