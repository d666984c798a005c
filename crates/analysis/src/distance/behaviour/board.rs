//! What stands on each site, in terms that do not depend on how a game keeps it.

use gdc_engine::Position;
use gdc_engine::schema::{Features, List, Place};

/// The contents of a site.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Pile {
    pub(super) what: u16,
    pub(super) owner: u8,
    /// The height of a stack, or the count of a heap.
    pub(super) size: i32,
    pub(super) state: i32,
}

/// By place. Dice are left out, and so are pieces that are taken but stay until the turn ends.
#[derive(Clone, Debug, Default)]
pub(super) struct Snapshot {
    pub(super) piles: Vec<Pile>,
    pub(super) hands: Vec<Place>,
    pub(super) board: Vec<Place>,
}

impl Snapshot {
    pub(super) fn of(position: &Position) -> Self {
        let setting = position.schema();
        let layer = setting.layout.default_layer();
        let mut snapshot = Self {
            piles: Vec::new(),
            hands: setting
                .layout
                .hand_sites()
                .map(|site| layer.place(site))
                .collect(),
            board: (0..layer.count() as i32)
                .map(|site| layer.place(site))
                .collect(),
        };
        snapshot.retake(position);
        snapshot
    }

    pub(super) fn retake(&mut self, position: &Position) {
        let setting = position.schema();
        let (state, layer) = (position.state(), setting.layout.default_layer());
        let stacking = setting.has(Features::STACKING);
        self.piles.clear();
        self.piles
            .extend((0..=setting.layout.places() as Place).map(|place| {
                let top = state.top(place);
                let size = if stacking {
                    state.height(place)
                } else {
                    top.count.max((top.what != 0).into())
                };
                if size == 0 {
                    Pile::default()
                } else {
                    Pile {
                        what: top.what,
                        owner: top.who,
                        size,
                        state: top.state,
                    }
                }
            }));
        let dice = setting.dice.iter().flat_map(|dice| dice.sites.clone());
        for site in dice.chain(state.list(List::DOOMED).iter().copied()) {
            self.piles[usize::from(layer.place(site))] = Pile::default();
        }
    }

    pub(super) fn at(&self, place: Place) -> Pile {
        self.piles[usize::from(place)]
    }

    /// The occupied ones of some places.
    pub(super) fn among<'a>(
        &'a self,
        places: &'a [Place],
    ) -> impl Iterator<Item = Pile> + Clone + 'a {
        places
            .iter()
            .map(|&place| self.at(place))
            .filter(|pile| pile.size > 0)
    }

    /// The share of the board's sites that are occupied.
    pub(super) fn occupancy(&self) -> f32 {
        self.among(&self.board).count() as f32 / self.board.len().max(1) as f32
    }

    pub(super) fn on_board(&self, owner: usize) -> f32 {
        self.among(&self.board)
            .filter(|pile| usize::from(pile.owner) == owner)
            .map(|pile| pile.size as f32)
            .sum()
    }
}
