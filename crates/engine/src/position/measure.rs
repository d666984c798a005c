//! What a study of a game's results asks about a position.

use super::Position;

impl Position {
    /// Where a site of the board is drawn.
    pub fn point_of(&self, site: usize) -> Option<[f64; 2]> {
        let setting = self.machine.schema;
        let sites = setting.sites(setting.layout.default_layer());
        sites
            .checked(site as i32)
            .map(|site| sites.position(site))
            .map(|point| [point.x, point.y])
    }

    /// The pieces on the board, whoever owns them.
    pub fn pieces_on_board(&self) -> i32 {
        self.pieces_on(self.occupied().iter())
    }

    /// The pieces, whoever owns them, in the regions that the equipment gives to a player.
    pub fn pieces_at_home(&self, player: usize) -> i32 {
        let is_home = |site: &i32| {
            self.machine
                .schema
                .homes
                .iter()
                .any(|home| home.owner == player as i32 && home.sites.contains(site))
        };
        self.pieces_on(self.occupied().iter().filter(is_home))
    }

    fn pieces_on(&self, sites: impl Iterator<Item = i32>) -> i32 {
        let layer = self.machine.schema.layout.default_layer();
        let piles = sites.flat_map(|site| self.state().stack(layer.place(site)));
        piles
            .map(|pile| pile.count.max(1))
            .fold(0, i32::saturating_add)
    }
}
