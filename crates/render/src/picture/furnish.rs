//! Reshapes a plan as its board's tradition asks: into points, lines, or pits and stores.

use gdc_analysis::structure::BoardGraph;
use gdc_engine::board::{Bounds, Point, Site, Store, cyclic_pairs, point};
use gdc_engine::graphics::{BoardStyle, Graphics};
use gdc_engine::schema::Setting;

use super::plan::{Form, Lane, PITCH, Plan};

/// How many checkers a point has room for before they overlap, and how many points make a quarter of the board.
const CHECKERS: f64 = 5.0;
const QUARTER: usize = 6;

/// The different values, ascending.
fn distinct(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values.dedup_by(|a, b| (*a - *b).abs() < 1.0);
    values
}

impl Plan {
    pub(super) fn furnish(&mut self, setting: &Setting, graphics: &Graphics) {
        let played = setting.layout.default_layer().count();
        let is_flat = played > 0 && self.upright_levels.is_none();
        match graphics.style {
            BoardStyle::Backgammon if is_flat => self.lay_points(played),
            style
                if is_flat && (style == BoardStyle::Mancala || setting.board.mancala.is_some()) =>
            {
                self.dig_pits(setting, graphics, played)
            }
            _ => {}
        }
        for spot in self
            .spots
            .iter_mut()
            .take(played)
            .filter(|_| self.upright_levels.is_none())
        {
            if matches!(spot.form, Form::Dot)
                && ![
                    BoardStyle::Go,
                    BoardStyle::Xiangqi,
                    BoardStyle::Janggi,
                    BoardStyle::Futoshiki,
                ]
                .contains(&graphics.style)
            {
                // The lines that tell where a piece may go must show between the pieces.
                spot.radius *= 0.84;
            }
            if let Form::Face(outline) = &spot.form {
                // A piece has all the room that its cell has, however near the middle of a neighbour is.
                let sides =
                    cyclic_pairs(outline).map(|(a, b)| (a.towards(b, 0.5) - spot.centre).length());
                spot.radius = sides
                    .fold(f64::INFINITY, f64::min)
                    .clamp(0.2 * PITCH, 1.5 * PITCH);
            }
        }
    }

    /// Rules of logic declare no board. Where they join only some diagonal neighbours, cells could not show which.
    pub(super) fn rule_lines(&mut self, graph: &BoardGraph) {
        let centre = |site: Site| self.spots[site as usize].centre;
        let wires = (graph.links().into_iter())
            .map(|link| link.map(centre).to_vec())
            .filter(|wire| (wire[1] - wire[0]).length() < 1.5 * PITCH);
        let wires: Vec<Vec<Point>> = wires.collect();
        let slants = |wire: &&Vec<Point>| (wire[1] - wire[0]).length() > 1.2 * PITCH;
        let diagonals = wires.iter().filter(slants).count();
        let [columns, rows] = [point(1, 0), point(0, 1)]
            .map(|axis| distinct(self.spots.iter().map(|it| it.centre.dot(axis))).len());
        let squares = columns.saturating_sub(1) * rows.saturating_sub(1);
        // One diagonal to each square of a whole grid, where a line of three or a king's step has two.
        if squares < 9 || diagonals != squares || wires.len() != 3 * squares + columns + rows - 2 {
            return;
        }
        (self.wires, self.is_ruled, self.is_rearranged) = (wires, true, true);
        for spot in &mut self.spots {
            (spot.form, spot.radius) = (Form::Dot, 0.72 * spot.radius);
        }
    }

    /// Two rows become points that face each other. A thirteenth column is the bar, and any more are trays.
    fn lay_points(&mut self, played: usize) {
        let rows = distinct(self.spots[..played].iter().map(|spot| spot.centre.y));
        let columns = distinct(self.spots[..played].iter().map(|spot| spot.centre.x));
        if rows.len() != 2 {
            return;
        }
        // Sites of another type have no place among points.
        self.spots.truncate(played);
        let has_bar = columns.len() > 2 * QUARTER;
        let (radius, half) = (PITCH / 2.0, PITCH * (CHECKERS + 0.2));
        for spot in &mut self.spots {
            let column = columns.partition_point(|&x| x < spot.centre.x - 1.0);
            let inward = if spot.centre.y < rows[0] + 1.0 {
                1.0
            } else {
                -1.0
            };
            let (nth, gap) = match column {
                _ if has_bar && column > 2 * QUARTER => (column, 0.2),
                _ if has_bar => (column - usize::from(column > QUARTER), 0.0),
                _ if columns.len() == 2 * QUARTER && column >= QUARTER => (column, 0.6),
                _ => (column, 0.0),
            };
            let lane = match column {
                QUARTER if has_bar => Lane::Bar,
                _ if has_bar && column > 2 * QUARTER => Lane::Tray,
                _ => Lane::Point {
                    is_dark: (nth % 2 == 0) == (inward < 0.0),
                },
            };
            spot.centre = point(PITCH * (column as f64 + gap), inward * (radius - half));
            spot.radius = radius;
            spot.form = Form::Column {
                rise: inward * 0.94 * PITCH * (CHECKERS - 1.0),
                lane,
            };
        }
        self.is_rearranged = true;
    }

    fn dig_pits(&mut self, setting: &Setting, graphics: &Graphics, played: usize) {
        let last = played - 1;
        let has_stores = (setting.board.mancala)
            .is_some_and(|it| it.store == Store::Outer && it.store_count == 2)
            && last > 2;
        let is_store = |site: usize| has_stores && (site == 0 || site == last);
        let centres: Vec<Point> = (self.spots[..played].iter().enumerate())
            .filter_map(|(site, spot)| (!is_store(site)).then_some(spot.centre))
            .collect();
        let (pits, usual) = (Bounds::of(&centres), self.spots[last / 2].radius);
        for (site, spot) in self.spots[..played].iter_mut().enumerate() {
            spot.radius = 0.98 * if has_stores { usual } else { spot.radius };
            let mut reach = point(spot.radius, spot.radius);
            if is_store(site) {
                let beside = 2.3 * spot.radius;
                spot.centre.x = if site == 0 {
                    pits.low.x - beside
                } else {
                    pits.high.x + beside
                };
                reach.y += pits.size().y / 2.0;
            }
            let is_square = graphics.square_pits.contains(&(site as i32));
            spot.form = Form::Pit { reach, is_square };
        }
        self.is_rearranged = true;
    }
}
