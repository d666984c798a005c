//! The cells that each large piece covers, from each site and in each state.

use std::sync::OnceLock;

use crate::board::Table;
use crate::ir::{Features, Setting};
use crate::state::Layer;

/// By kind of piece, and then by site and state. Each is built when a piece of its kind is first tried.
pub(crate) struct Footprints(Box<[OnceLock<Table<i32>>]>);

impl Footprints {
    pub(crate) fn new(setting: &Setting) -> Self {
        Self(setting.pieces.iter().filter(|_| setting.has(Features::LARGE_PIECES)).map(|_| OnceLock::new()).collect())
    }

    /// What [`Piece::footprint`](crate::ir::Piece::footprint) gives, for a state below four times the piece's shapes.
    #[inline]
    pub(crate) fn of(&self, setting: &Setting, layer: Layer, what: u16, site: i32, state: i32) -> &[i32] {
        let piece = &setting.pieces[usize::from(what)];
        let states = 4 * piece.walks.len() as i32;
        let Some(table) = self.0.get(usize::from(what)).filter(|_| layer.on_board(site)) else { return &[] };
        let table = table.get_or_init(|| {
            let all = (0..layer.count() as i32).flat_map(|site| (0..states).map(move |state| (site, state)));
            all.map(|(site, state)| piece.footprint(setting.sites(layer), site, state)).collect()
        });
        table.get((site * states + state) as u32)
    }
}
