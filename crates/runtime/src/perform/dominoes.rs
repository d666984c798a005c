//! Where the next domino may lie. A domino covers two by four cells.

use gdc_board::{Absolute, SiteType};
use gdc_ir::schema::{Layer, List};

use super::Performer;

/// How many cells a domino reaches beyond an open end.
const REACH: usize = 4;

impl Performer<'_> {
    /// Opens the cells beyond both ends of every domino on the board, and beside a double.
    pub(super) fn redraw_line_of_play(&mut self) {
        let (schema, layer) = (self.schema, self.schema.layout.layer(SiteType::Cell));
        self.state.clear(List::LINE_OF_PLAY);
        for site in 0..layer.count() as i32 {
            let slot = self.top(layer, site);
            let piece = &schema.pieces[usize::from(slot.what)];
            let (Some((first, second)), &[a, b, c, d, e, f, g, h]) = (
                piece.domino,
                &piece.footprint(schema.sites(layer), site, slot.state)[..],
            ) else {
                continue;
            };
            let facing = |side: i32| Absolute::W.turned(4 * (side + slot.state));
            self.open_lane(layer, [a, b], facing(0), Some(-4));
            self.open_lane(layer, [h, g], facing(2), Some(4));
            if first == second {
                self.open_lane(layer, [c, f], facing(1), None);
                self.open_lane(layer, [d, e], facing(3), None);
            }
        }
    }

    /// Opens the lane that leads away from two cells, and with `flank` the cell to that side of each.
    fn open_lane(&mut self, layer: Layer, edge: [i32; 2], heading: Absolute, flank: Option<i32>) {
        let cells = self.schema.sites(layer);
        let [Some(left @ [_, _, _, ..]), Some(right @ [_, _, _, ..])] =
            edge.map(|site| cells.radials(site as u32, heading).next())
        else {
            return;
        };
        let free = |m: &Self, site: u32| m.top(layer, site as i32).count == 0;
        let mut open = Vec::new();
        for (&left, &right) in left.iter().zip(right).skip(1).take(REACH) {
            if !(free(self, left) && free(self, right)) {
                break;
            }
            open.extend([left, right]);
        }
        if let Some(turn) = flank.filter(|_| !open.is_empty()) {
            let beside = [(edge[0], turn), (edge[1], -turn)].map(|(site, turn)| {
                cells
                    .radials(site as u32, heading.turned(turn))
                    .next()
                    .map(|radial| radial[1])
            });
            open.extend(
                beside
                    .into_iter()
                    .flatten()
                    .filter(|&site| free(self, site)),
            );
        }
        for site in open {
            self.state.include(List::LINE_OF_PLAY, site as i32);
        }
    }
}
