//! Drawing a board as people know it: its wood, cells and lines, and what the graphics put on them.

mod marks;
mod traditions;

use gdc_engine::board::{Area, Bounds, Point, Relation, Site, SiteType, cyclic_pairs, point};
use gdc_engine::graphics::{BoardPart, BoardStyle, Edges, Pen};

use super::ground::PAPER;
use super::paint::Paint;
use super::plan::{Form, PITCH, Spot};
use super::svg::{Svg, fill, outlined, widened};
use super::{Artist, Colour, Sheet};

const MAPLE: Colour = Colour(0xEB_D3_A0);
const KAYA: Colour = Colour(0xE4_B9_68);
const WALNUT: Colour = Colour(0xB0_7C_48);
/// Dark, light, and the further colours that some tilings need.
const CHEQUERS: [Colour; 4] = [
    Colour(0xB5_88_63),
    Colour(0xF0_D9_B5),
    Colour(0xD4_B1_8B),
    Colour(0x9C_72_50),
];
/// How far the wood reaches beyond the outermost sites.
const BORDER: f64 = 0.62 * PITCH;

/// The corners of the smallest convex shape round some points.
fn hull(mut points: Vec<Point>) -> Vec<Point> {
    points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let mut corners = Vec::new();
    for _ in 0..2 {
        let mut chain: Vec<Point> = Vec::new();
        for &p in &points {
            while matches!(chain[..], [.., a, b] if (b - a).cross(p - a) <= 1e-6) {
                chain.pop();
            }
            chain.push(p);
        }
        corners.append(&mut chain);
        points.reverse();
    }
    corners
}

impl Artist {
    pub(super) fn chosen_colour(&self, part: BoardPart) -> Option<Paint> {
        let chosen = self.graphics.colours.iter().rfind(|it| it.0 == part);
        chosen.map(|&(_, colour)| colour.into())
    }

    fn thickness(&self, part: BoardPart) -> f64 {
        let chosen = self.graphics.thicknesses.iter().rfind(|it| it.0 == part);
        chosen.map_or(1.0, |it| it.1.clamp(0.0, 4.0))
    }

    pub(super) fn is_puzzle(&self) -> bool {
        self.setting
            .pieces
            .iter()
            .any(|piece| piece.numeral.is_some())
    }

    fn is_chequered(&self) -> bool {
        let is_asked = self.graphics.is_chequered
            || self.graphics.style == BoardStyle::Chess
            || self.chosen_colour(BoardPart::Phase(1)).is_some();
        !self.setting.board.boardless
            && (is_asked || (!self.has_graphics && self.wardrobe.has_chessmen))
    }

    /// The colour of a plain cell, or of the wood under the lines.
    pub(super) fn ground_colour(&self) -> Colour {
        let usual = match self.graphics.style {
            BoardStyle::Graph | BoardStyle::Dots | BoardStyle::Futoshiki => Colour::WHITE,
            _ if self.is_puzzle() => Colour::WHITE,
            BoardStyle::Go | BoardStyle::Shogi => KAYA,
            BoardStyle::Rack => Colour(0x1F_5B_C4),
            BoardStyle::Mancala | BoardStyle::Holes => WALNUT,
            _ if self.setting.board.mancala.is_some() => WALNUT,
            _ if self.setting.board.boardless => MAPLE.towards(PAPER, 0.7),
            _ => MAPLE,
        };
        self.chosen_colour(BoardPart::Phase(0))
            .map_or(usual, |chosen| chosen.over(PAPER))
    }

    fn cell_colour(&self, cell: Site) -> Colour {
        let phase = self.setting.board.board.sites(SiteType::Cell).phase(cell);
        if self.is_chequered() {
            let chosen = self.chosen_colour(BoardPart::Phase(phase));
            return chosen.map_or(CHEQUERS[phase as usize % CHEQUERS.len()], |it| {
                it.over(PAPER)
            });
        }
        // A hint of chequering helps the eye along diagonals, in a game that has not said how it looks.
        let is_hinted = !self.has_graphics && !self.is_puzzle() && !self.setting.board.boardless;
        let shade = if is_hinted {
            [0.22, 0.0, 0.11, 0.3][phase as usize % 4]
        } else {
            0.0
        };
        self.ground_colour().towards(WALNUT, shade)
    }

    /// The colour of lines and marks that have none of their own.
    pub(super) fn board_ink(&self) -> Paint {
        let ground = self.ground_colour();
        match ground.contrast() {
            Colour::WHITE if ground != WALNUT => ground.towards(Colour::WHITE, 0.5),
            _ if ground == Colour::WHITE => Colour(0x55_58_60),
            _ => ground.towards(Colour(0x24_16_06), 0.72),
        }
        .into()
    }

    /// The attributes of a line, unless it does not show.
    fn pen(&self, pen: Pen, usual: Paint, width: f64) -> Option<String> {
        let paint = pen.colour.map_or(usual, Paint::from);
        let dashes = if pen.is_broken {
            r#" stroke-dasharray="2 6""#
        } else {
            ""
        };
        (paint.is_visible() && pen.width * width > 0.0)
            .then(|| paint.line((pen.width * width).max(0.6)) + dashes)
    }

    /// How the inner or outer edges are drawn, if they are.
    fn edge_pen(&self, edges: Edges) -> Option<String> {
        let is_outer = edges == Edges::Outer;
        let part = if is_outer {
            BoardPart::OuterEdges
        } else {
            BoardPart::InnerEdges
        };
        let is_on_cells = self.setting.board.default_type == SiteType::Cell;
        let mut chosen = self.graphics.edges.iter().rev();
        let chosen = chosen
            .find(|it| it.0 == edges || it.0 == Edges::All)
            .map(|it| it.1);
        let is_unsaid = chosen.is_none() && self.chosen_colour(part).is_none();
        let usual = match self.graphics.style {
            _ if !is_unsaid => self.board_ink(),
            _ if is_on_cells && self.is_chequered() && !is_outer => return None,
            BoardStyle::Dots | BoardStyle::Futoshiki => self.board_ink().thinned(0.15),
            _ if self.setting.board.boardless => self.board_ink().thinned(0.2),
            _ if self.setting.board.default_type == SiteType::Edge => self.board_ink().thinned(0.3),
            _ if is_on_cells && !is_outer => self.board_ink().thinned(0.7),
            _ => self.board_ink(),
        };
        let width = match (is_on_cells, is_outer) {
            (true, true) => 2.4,
            (true, false) => 1.2,
            _ => 1.8,
        };
        let pen = chosen.unwrap_or(Pen {
            colour: None,
            width: 1.0,
            is_broken: false,
        });
        self.pen(
            pen,
            self.chosen_colour(part).unwrap_or(usual),
            width * self.thickness(part),
        )
    }

    /// The bounds of the board's own vertices, which its backdrop is measured by.
    fn extent(&self) -> Bounds {
        let vertices = self.setting.board.board.sites(SiteType::Vertex);
        let on_page = |vertex| self.plan.on_page(vertices.position(vertex));
        Bounds::of(
            &(0..vertices.count() as Site)
                .map(on_page)
                .collect::<Vec<_>>(),
        )
    }

    /// Points that the board reaches to, beyond its sites.
    pub(super) fn board_reach(&self, sites: Bounds) -> Vec<Point> {
        let is_on_cells = matches!(
            self.plan.spots.first(),
            Some(Spot {
                form: Form::Face(_),
                ..
            })
        );
        let rim = match self.graphics.style {
            BoardStyle::Goals | BoardStyle::Rack | BoardStyle::Backgammon => 10.0,
            _ if is_on_cells => 0.0,
            _ => 2.0,
        };
        let mut reached = vec![widened(sites, rim)];
        if !is_on_cells && !self.plan.is_rearranged {
            reached.push(widened(Bounds::of(&self.slabs().concat()), BORDER));
        }
        reached.extend(self.backdrop_bounds());
        reached
            .into_iter()
            .flat_map(|bounds| [bounds.low, bounds.high])
            .collect()
    }

    /// The corners of the wood under each layer of the board.
    fn slabs(&self) -> Vec<Vec<Point>> {
        let sites = self.setting.sites(self.setting.layout.default_layer());
        let centres = |layer: &[Site]| {
            layer
                .iter()
                .map(|&site| self.plan.spots[site as usize].centre)
                .collect()
        };
        let height = |&site: &Site| (1e3 * sites.position(site).z).round() as i64;
        let mut all = Vec::from_iter(0..sites.count() as Site);
        all.sort_by_key(height);
        let mut layers: Vec<Vec<Point>> = all
            .chunk_by(|a, b| height(a) == height(b))
            .map(centres)
            .collect();
        if let [only] = &mut layers[..] {
            only.extend(
                self.plan
                    .wires
                    .iter()
                    .chain(self.plan.loops.values())
                    .flatten(),
            );
        }
        layers.into_iter().map(hull).collect()
    }
}

impl Sheet<'_> {
    pub(super) fn draw_board(&self, svg: &mut Svg) {
        let artist = self.artist;
        let is_drawn = !artist.graphics.is_boardless;
        let is_on_cells = artist.setting.board.default_type == SiteType::Cell;
        if artist.plan.is_ruled {
            let (wood, ink) = (artist.ground_colour(), artist.board_ink());
            let edge = wood.towards(Colour::INK, 0.25);
            svg.rectangle(self.board, 8.0, outlined(wood, edge, 1.2));
            svg.lines(artist.plan.wires.iter().cloned(), ink.line(1.8));
            (self.played()).for_each(|spot| svg.circle(spot.centre, 4.5, ink.fill()));
        } else if artist.plan.is_rearranged {
            self.draw_hollows(svg);
        } else {
            if is_drawn && !is_on_cells {
                self.draw_slab(svg);
            }
            artist.draw_backdrop(svg, &artist.graphics.backdrop);
            if is_drawn && is_on_cells {
                self.draw_cells(svg);
            }
        }
        self.draw_regions(svg, SiteType::Cell);
        if is_drawn && !artist.plan.is_rearranged {
            self.draw_edges(svg);
            self.draw_tradition(svg);
        }
        self.draw_regions(svg, SiteType::Edge);
        self.draw_lines(svg);
        if is_drawn && !is_on_cells && !artist.plan.is_rearranged {
            self.draw_vertices(svg);
        }
        self.draw_regions(svg, SiteType::Vertex);
        self.draw_homes(svg);
        self.draw_symbols(svg);
        artist.draw_backdrop(svg, &artist.graphics.overlay);
    }

    /// The wood under a board of lines.
    fn draw_slab(&self, svg: &mut Svg) {
        let is_replaced = |image: &gdc_engine::graphics::Image| {
            image.scale[0].min(image.scale[1]) > 0.9
                && image
                    .fill
                    .is_some_and(|fill| Paint::from(fill).is_visible())
        };
        if self.artist.graphics.backdrop.iter().any(is_replaced) {
            return;
        }
        let wood = self.artist.ground_colour();
        for corners in self.artist.slabs() {
            let bounds = Bounds::of(&corners);
            let area: f64 = cyclic_pairs(&corners).map(|(a, b)| a.cross(b) / 2.0).sum();
            let edge = wood.towards(Colour::INK, 0.25);
            if area.abs() >= 0.98 * bounds.size().x * bounds.size().y {
                svg.rectangle(widened(bounds, BORDER), 8.0, outlined(wood, edge, 1.2));
            } else {
                svg.polygon(&corners, outlined(edge, edge, 2.0 * BORDER));
                svg.polygon(&corners, outlined(wood, wood, 2.0 * BORDER - 2.4));
            }
        }
    }

    fn draw_cells(&self, svg: &mut Svg) {
        // Where cells overlap, the smaller must show.
        let mut cells: Vec<&Spot> = self.played().collect();
        cells.sort_by_key(|spot| -spot.radius.round() as i64);
        for spot in cells {
            let colour = self.artist.cell_colour(spot.place.into());
            spot.draw_area(svg, &outlined(colour, colour, 0.6));
        }
    }

    fn draw_edges(&self, svg: &mut Svg) {
        let (artist, setting) = (self.artist, &*self.artist.setting);
        let (graph, vertices) = (
            setting.board.board.graph(),
            setting.board.board.sites(SiteType::Vertex),
        );
        if artist.plan.upright_levels.is_some() {
            let paint = artist.board_ink().line(1.2);
            return self
                .played()
                .filter(|_| artist.graphics.style != BoardStyle::Rack)
                .for_each(|spot| spot.draw_area(svg, &paint));
        }
        let mut is_outer = vec![false; graph.count(SiteType::Edge) as usize];
        for &edge in setting
            .board
            .board
            .sites(SiteType::Edge)
            .area(Area::Perimeter)
        {
            is_outer[edge as usize] = true;
        }
        let is_in_view =
            |wire: &Vec<Point>| wire.iter().all(|&p| widened(self.board, 1.0).contains(p));
        for (edges, outer) in [(Edges::Inner, false), (Edges::Outer, true)] {
            let chosen = (0..graph.count(SiteType::Edge)).filter(|&edge| {
                is_outer[edge as usize] == outer && (outer || !artist.crosses_river(edge))
            });
            let wires =
                chosen.filter_map(|edge| artist.plan.wire(setting, edge, graph.ends(edge)[0]));
            if let Some(pen) = artist.edge_pen(edges) {
                svg.lines(wires.filter(is_in_view), pen);
            }
        }
        let diagonal = artist
            .graphics
            .edges
            .iter()
            .rfind(|it| it.0 == Edges::Diagonal);
        if let Some(pen) = diagonal.and_then(|it| artist.pen(it.1, artist.board_ink(), 1.4)) {
            let on_page = |vertex| artist.plan.on_page(vertices.position(vertex));
            let across = |from: Site| {
                let later = vertices
                    .neighbours(from, Relation::Diagonal)
                    .iter()
                    .filter(move |&&to| to > from);
                later.map(move |&to| vec![on_page(from), on_page(to)])
            };
            svg.lines((0..vertices.count() as Site).flat_map(across), pen);
        }
        svg.lines(
            artist.plan.loops.values().cloned(),
            artist.board_ink().line(2.4),
        );
    }

    fn draw_vertices(&self, svg: &mut Svg) {
        let artist = self.artist;
        let radius = match artist.graphics.style {
            BoardStyle::Go
            | BoardStyle::Xiangqi
            | BoardStyle::Janggi
            | BoardStyle::Futoshiki
            | BoardStyle::Holes => return,
            BoardStyle::Graph => 6.5,
            _ => 4.5,
        };
        let vertices = artist.setting.board.board.sites(SiteType::Vertex);
        for vertex in 0..vertices.count() as Site {
            let is_outer = vertices.area(Area::Perimeter).contains(&vertex);
            let part = if is_outer {
                BoardPart::OuterVertices
            } else {
                BoardPart::InnerVertices
            };
            let paint = artist.chosen_colour(part).unwrap_or(artist.board_ink());
            let radius = radius * artist.thickness(part).min(2.0);
            if paint.is_visible() && radius > 0.0 {
                svg.circle(
                    artist.plan.on_page(vertices.position(vertex)),
                    radius,
                    paint.fill(),
                );
            }
        }
    }

    /// A hollow in the wood, with the shadow that its rim casts.
    fn draw_hollow(&self, svg: &mut Svg, spot: &Spot) {
        let wood = self.artist.ground_colour();
        spot.draw_area(
            svg,
            &outlined(
                wood.towards(Colour(0x1E_10_04), 0.58),
                wood.towards(Colour::WHITE, 0.25),
                1.5,
            ),
        );
        let floor = Spot {
            centre: spot.centre + point(0, 1.5),
            ..spot.inset(2.5)
        };
        floor.draw_area(svg, &fill(wood.towards(Colour(0x1E_10_04), 0.4)));
    }
}
