//! What a study of a game's results asks about it.

use std::ops::RangeInclusive;

use gdc_ir::schema::Features;

use super::{Game, Position};
use crate::check::{Node, Value};
use crate::ludemes::{MOVE_LIMIT, TURN_LIMIT};

impl Game {
    /// The earliest and the latest ply at which a game can be drawn for its length.
    pub(crate) fn length_limit(&self) -> RangeInclusive<usize> {
        (TURN_LIMIT as usize * self.players()).min(MOVE_LIMIT as usize)..=MOVE_LIMIT as usize
    }

    /// Whether some rule sows on a board of stacks.
    pub(crate) fn sows_stacks(&self) -> bool {
        self.has(Features::STACKING) && self.uses("sow").next().is_some()
    }

    /// The payoffs that the rules give as plain numbers.
    pub(crate) fn stated_payoffs(&self) -> impl Iterator<Item = f64> {
        self.uses("payoff").filter_map(|payoff| match payoff.arg("amount")?.written() {
            Value::Int(amount) => Some(f64::from(*amount)),
            Value::Float(amount) => Some(f64::from(*amount)),
            _ => None,
        })
    }

    fn uses(&self, head: &str) -> impl Iterator<Item = &Node> {
        self.description().root.descendants().filter(move |node| node.head == head)
    }
}

impl Position<'_> {
    /// Where a site of the board is drawn.
    pub(crate) fn point_of(&self, site: usize) -> Option<[f64; 2]> {
        let setting = self.machine.schema;
        let sites = setting.sites(setting.layout.default_layer());
        sites.checked(site as i32).map(|site| sites.position(site)).map(|point| [point.x, point.y])
    }

    /// The pieces on the board, whoever owns them.
    pub(crate) fn pieces_on_board(&self) -> i32 {
        self.pieces_on(self.occupied().iter())
    }

    /// The pieces, whoever owns them, in the regions that the equipment gives to a player.
    pub(crate) fn pieces_at_home(&self, player: usize) -> i32 {
        let is_home = |site: &i32| {
            self.machine.schema.homes.iter().any(|home| home.owner == player as i32 && home.sites.contains(site))
        };
        self.pieces_on(self.occupied().iter().filter(is_home))
    }

    fn pieces_on(&self, sites: impl Iterator<Item = i32>) -> i32 {
        let layer = self.machine.schema.layout.default_layer();
        let piles = sites.flat_map(|site| self.state().stack(layer.place(site)));
        piles.map(|pile| pile.count.max(1)).fold(0, i32::saturating_add)
    }
}
