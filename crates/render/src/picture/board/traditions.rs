//! What each tradition adds to a board: star points, a river, points, pits, boxes, snakes and ladders.

use gdc_engine::board::{Area, Bounds, Point, Site, SiteType, point};
use gdc_engine::graphics::BoardStyle;

use crate::picture::art;
use crate::picture::figures::placed;
use crate::picture::ground::PAPER;
use crate::picture::plan::{Form, Lane, PITCH, Spot, border};
use crate::picture::svg::{Svg, around, fill, outlined, stroke, widened};
use crate::picture::{Artist, Colour, Sheet};

const FRAME: Colour = Colour(0x6B_45_26);
const POINTS: [Colour; 2] = [Colour(0x9E_3B_2F), Colour(0xFA_F0_D8)];

/// The lines that have star points, of so many.
fn star_lines(count: u32) -> Vec<u32> {
    let edge = if count >= 12 { 3 } else { 2 };
    let middle = (count % 2 == 1).then_some(count / 2);
    let sides = [edge, count.saturating_sub(edge + 1)]
        .into_iter()
        .filter(|_| count >= 8);
    sides.chain(middle).collect()
}

impl Artist {
    /// The rows of vertices on the two banks, if there is a river.
    fn banks(&self) -> Option<[u32; 2]> {
        let rows = self
            .setting
            .board
            .board
            .sites(SiteType::Vertex)
            .rows()
            .len() as u32;
        (self.graphics.style == BoardStyle::Xiangqi && rows >= 8 && rows.is_multiple_of(2))
            .then(|| [rows / 2 - 1, rows / 2])
    }

    pub(super) fn crosses_river(&self, edge: Site) -> bool {
        let board = &self.setting.board.board;
        let mut rows = board
            .graph()
            .ends(edge)
            .map(|end| board.sites(SiteType::Vertex).row(end));
        rows.sort_unstable();
        self.banks() == Some(rows)
    }

    /// The vertices that have a dot.
    fn star_points(&self) -> Vec<Point> {
        let vertices = self.setting.board.board.sites(SiteType::Vertex);
        let (rows, columns) = (
            vertices.rows().len() as u32,
            vertices.columns().len() as u32,
        );
        let is_grid = vertices.count() as u32 == rows * columns;
        let is_star = |&vertex: &Site| {
            let (row, column) = (vertices.row(vertex), vertices.column(vertex));
            if self.graphics.style == BoardStyle::Shogi {
                let is_third = |line, lines: u32| {
                    lines >= 10
                        && lines % 3 == 1
                        && line % (lines / 3) == 0
                        && line % (lines - 1) != 0
                };
                return is_third(row, rows) && is_third(column, columns);
            }
            // Only a large board has them in the middles of its sides.
            let is_on_side = (2 * row + 1 == rows) != (2 * column + 1 == columns);
            star_lines(rows).contains(&row)
                && star_lines(columns).contains(&column)
                && (!is_on_side || rows >= 15)
        };
        let stars = (0..vertices.count() as Site)
            .filter(|_| is_grid)
            .filter(is_star);
        stars
            .map(|vertex| self.plan.on_page(vertices.position(vertex)))
            .collect()
    }
}

impl Sheet<'_> {
    pub(super) fn draw_tradition(&self, svg: &mut Svg) {
        let (artist, ink) = (self.artist, self.artist.board_ink());
        match artist.graphics.style {
            BoardStyle::Go | BoardStyle::Shogi => {
                artist
                    .star_points()
                    .into_iter()
                    .for_each(|at| svg.circle(at, 5.0, ink.fill()));
            }
            BoardStyle::Xiangqi | BoardStyle::Janggi => self.draw_palaces_and_river(svg),
            BoardStyle::Tafl => {
                let sites = artist.setting.sites(artist.setting.layout.default_layer());
                let centre = sites
                    .area(Area::Centre)
                    .iter()
                    .filter_map(|&site| artist.plan.spots.get(site as usize));
                for (spot, knot) in centre.zip(art::exactly("knotsquare")) {
                    spot.draw_area(svg, &ink.thinned(0.2).fill());
                    placed(svg, spot.centre, [0.8 * spot.radius; 2], 0.0, |svg| {
                        knot.layer(svg, 0, ink.fill())
                    });
                }
            }
            BoardStyle::Holes => {
                for spot in self.played() {
                    self.draw_hollow(
                        svg,
                        &Spot {
                            radius: 0.5 * spot.radius,
                            form: Form::Dot,
                            ..*spot
                        },
                    );
                }
            }
            BoardStyle::Rack => self.draw_rack(svg),
            BoardStyle::Ladders => artist
                .graphics
                .jumps
                .iter()
                .for_each(|&jump| self.draw_jump(svg, jump)),
            BoardStyle::Sudoku => self.draw_boxes(svg),
            BoardStyle::Futoshiki => {
                for spot in self.played() {
                    let reach = point(0.68, 0.68) * spot.radius;
                    svg.rectangle(
                        around(spot.centre, reach),
                        3.0,
                        outlined(Colour::WHITE, Colour::INK, 1.8),
                    );
                }
            }
            _ => {}
        }
    }

    fn draw_palaces_and_river(&self, svg: &mut Svg) {
        let (artist, ink) = (self.artist, self.artist.board_ink());
        for palace in artist
            .setting
            .homes
            .iter()
            .filter(|home| home.name == "Palace")
        {
            let spots = palace
                .sites
                .iter()
                .filter_map(|&site| artist.plan.spots.get(site as usize));
            let Bounds { low, high } =
                Bounds::of(&spots.map(|spot| spot.centre).collect::<Vec<_>>());
            if !palace.sites.is_empty() {
                svg.lines(
                    [
                        vec![low, high],
                        vec![point(low.x, high.y), point(high.x, low.y)],
                    ],
                    ink.line(1.8),
                );
            }
        }
        let extent = artist.extent();
        let characters = [
            ("cho", 0.17),
            ("river:he", 0.3),
            ("han", 0.7),
            ("river:jie", 0.83),
        ];
        for (name, along) in characters.into_iter().filter(|_| artist.banks().is_some()) {
            let at = point(
                extent.low.towards(extent.high, along).x,
                extent.low.towards(extent.high, 0.5).y,
            );
            if let Some(character) = art::exactly(name) {
                placed(svg, at, [0.3 * PITCH; 2], 0.0, |svg| {
                    character.layer(svg, 0, ink.thinned(0.7).fill())
                });
            }
        }
    }

    fn draw_rack(&self, svg: &mut Svg) {
        let plastic = self.artist.ground_colour();
        svg.rectangle(self.board, 12.0, fill(plastic));
        let window = outlined(PAPER, plastic.towards(Colour::INK, 0.4), 2.0);
        for spot in self.played() {
            for level in 0..self.artist.plan.upright_levels.unwrap_or(1) {
                svg.circle(
                    spot.centre - point(0, PITCH * level as f64),
                    0.84 * spot.radius,
                    &window,
                );
            }
        }
    }

    /// Heavy lines round each square of cells whose side is the root of the board's.
    fn draw_boxes(&self, svg: &mut Svg) {
        let least = self
            .played()
            .map(|spot| spot.radius)
            .fold(f64::INFINITY, f64::min);
        let cells: Vec<&Spot> = self
            .played()
            .filter(|spot| spot.radius < 1.5 * least)
            .collect();
        let side = 2.0 * least * cells.len().isqrt().isqrt() as f64;
        let box_of = |spot: &Spot| {
            let within = spot.centre - self.artist.extent().low;
            [within.x, within.y].map(|along| (along / side).floor() as i64)
        };
        let mut boxed: Vec<_> = cells
            .iter()
            .map(|spot| (box_of(spot), spot.outline()))
            .collect();
        boxed.sort_by_key(|it| it.0);
        let borders = boxed
            .chunk_by(|a, b| a.0 == b.0)
            .flat_map(|cells| border(cells.iter().map(|it| it.1)));
        svg.lines(borders.map(Vec::from), stroke(Colour::INK, 3.0));
    }

    /// A ladder leads to a later site, and a snake to an earlier.
    fn draw_jump(&self, svg: &mut Svg, [from, to]: [i32; 2]) {
        let centre = |site: i32| {
            self.artist
                .plan
                .spots
                .get(site as usize)
                .map(|spot| spot.centre)
        };
        let Some((start, end)) = centre(from).zip(centre(to)).filter(|_| from != to) else {
            return;
        };
        let (length, way) = ((end - start).length(), (end - start).unit());
        let side = point(-way.y, way.x) * 7.0;
        let steps = |gap: f64| {
            let count = (length / gap).ceil().max(1.0);
            (0..=count as usize).map(move |step| step as f64 / count)
        };
        if to > from {
            let rungs = steps(15.0)
                .map(|share| start.towards(end, share))
                .map(|at| vec![at - side, at + side]);
            let rails = [side, side * -1.0]
                .map(|side| vec![start + side - way * 6.0, end + side + way * 6.0]);
            return svg.lines(rungs.chain(rails), stroke(FRAME, 2.6));
        }
        let bends = (length / 50.0).round().max(2.0) * std::f64::consts::PI;
        let body: Vec<Point> = steps(5.0)
            .map(|share| start.towards(end, share) + side * (bends * share).sin())
            .collect();
        let green = Colour(0x3F_8F_4A);
        svg.line(&body, stroke(green.towards(Colour::INK, 0.6), 8.5));
        svg.line(&body, stroke(green, 6.0));
        svg.circle(
            start,
            8.0,
            outlined(green, green.towards(Colour::INK, 0.6), 1.2),
        );
        [0.5, -0.5]
            .into_iter()
            .for_each(|eye| svg.circle(start + side * eye, 1.6, fill(Colour::WHITE)));
    }

    /// A board whose sites are pits or points.
    pub(super) fn draw_hollows(&self, svg: &mut Svg) {
        let wood = self.artist.ground_colour();
        let has_points = self
            .played()
            .any(|spot| matches!(spot.form, Form::Column { .. }));
        if !has_points {
            svg.rectangle(
                self.board,
                0.5 * PITCH,
                outlined(wood, wood.towards(Colour::INK, 0.4), 1.5),
            );
            return self.played().for_each(|spot| self.draw_hollow(svg, spot));
        }
        svg.rectangle(self.board, 8.0, fill(FRAME));
        let inside = widened(self.board, -10.0);
        for spot in self.played() {
            let Form::Column { rise, lane } = spot.form else {
                continue;
            };
            let (left, right) = (spot.centre.x - spot.radius, spot.centre.x + spot.radius);
            let base = spot.centre.y - rise.signum() * spot.radius;
            let middle = inside.low.towards(inside.high, 0.5).y;
            match lane {
                Lane::Point { is_dark } => {
                    let half = Bounds::of(&[point(left, base), point(right, middle)]);
                    let cloth = wood.towards(super::WALNUT, 0.35);
                    svg.rectangle(half, 0.0, outlined(cloth, cloth, 0.8));
                    let corners = [
                        point(left + 1.0, base),
                        point(right - 1.0, base),
                        spot.centre + point(0, rise),
                    ];
                    svg.polygon(&corners, fill(POINTS[usize::from(!is_dark)]));
                }
                Lane::Tray => spot
                    .inset(2.0)
                    .draw_area(svg, &fill(FRAME.towards(Colour::INK, 0.4))),
                Lane::Bar => {}
            }
        }
    }
}
