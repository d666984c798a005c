//! Where each site of the board goes on the page, and what shape it has there.

use std::collections::BTreeMap;
use std::f64::consts::FRAC_PI_2;

use gdc_analysis::structure::{BoardGraph, pair};
use gdc_engine::board::{
    Bounds, Locator, Point, Relation, Site, SiteType, Sites, TrackStop, cyclic_pairs, point,
};
use gdc_engine::graphics::{BoardStyle, Graphics};
use gdc_engine::schema::{Features, Place, Setting};

use super::layout::{self, Spring};
use super::{Layout, Style};

/// The usual distance between neighbouring sites, in pixels.
pub(super) const PITCH: f64 = 60.0;

#[derive(Clone, Debug)]
pub(super) struct Spot {
    pub(super) place: Place,
    pub(super) centre: Point,
    /// The room that a piece has.
    pub(super) radius: f64,
    pub(super) form: Form,
}

#[derive(Clone, Debug)]
pub(super) enum Form {
    Dot,
    Face(Vec<Point>),
    /// An edge of the board, along which a piece lies.
    Bar(Vec<Point>),
    Card,
    /// A site of a hand.
    Tray,
    /// A hollow for seeds, which reaches this far across and down.
    Pit {
        reach: Point,
        is_square: bool,
    },
    /// Room for a row of pieces, the last of which is this far below the first.
    Column {
        rise: f64,
        lane: Lane,
    },
}

/// What a column of a backgammon board is.
#[derive(Clone, Copy, Debug)]
pub(super) enum Lane {
    Point { is_dark: bool },
    Bar,
    Tray,
}

/// The sides of some cells that no other of them shares.
pub(super) fn border<'a>(
    cells: impl Iterator<Item = &'a [Point]>,
) -> impl Iterator<Item = [Point; 2]> {
    let mut sides = BTreeMap::new();
    for (a, b) in cells.flat_map(cyclic_pairs) {
        let mut key = [a, b].map(|p| [p.x, p.y].map(|along| (along * 4.0 + 0.137).round() as i64));
        key.sort_unstable();
        if sides.remove(&key).is_none() {
            sides.insert(key, [a, b]);
        }
    }
    sides.into_values()
}

#[derive(Clone)]
pub(super) struct Plan {
    /// The sites played on, in order, and then those of any other type in use.
    pub(super) spots: Vec<Spot>,
    /// The board's own edges, if it is drawn as described.
    pub(super) wires: Vec<Vec<Point>>,
    /// The steps of tracks that swing round outside the board.
    pub(super) loops: BTreeMap<[Site; 2], Vec<Point>>,
    /// How many pieces each site has room for, one above another, if the board is seen from the side.
    pub(super) upright_levels: Option<usize>,
    /// The sites are pits or points, and are no longer where the board's edges and cells are.
    pub(super) is_rearranged: bool,
    /// The sites have become points, which the wires join.
    pub(super) is_ruled: bool,
    projection: Projection,
}

/// From the board's space to the page.
#[derive(Clone)]
struct Projection {
    scale: f64,
    /// Which way each axis runs on the page, as 1 or -1.
    sense: Point,
    /// The height of each layer of the board, and how far to the right it is moved so that they lie side by side.
    layers: Vec<(f64, f64)>,
}

impl Projection {
    fn new(points: &[Point]) -> Self {
        let (mut sorted, mut layers, mut right) = (points.to_vec(), Vec::new(), 0.0);
        sorted.sort_by(|a, b| a.z.total_cmp(&b.z));
        for layer in sorted.chunk_by(|a, b| b.z - a.z < 1e-3) {
            let bounds = Bounds::of(layer);
            layers.push((layer[layer.len() - 1].z, right - bounds.low.x));
            right += bounds.size().x + 1.5;
        }
        Self {
            scale: 1.0,
            sense: point(1, -1),
            layers,
        }
    }

    fn flattened(&self, p: Point) -> Point {
        let layer = self
            .layers
            .iter()
            .find(|&&(height, _)| height >= p.z - 1e-3);
        point(p.x + layer.map_or(0.0, |&(_, shift)| shift), p.y)
    }

    fn on_page(&self, p: Point) -> Point {
        let p = self.flattened(p);
        point(p.x * self.sense.x, p.y * self.sense.y) * self.scale
    }
}

fn positions(sites: &Sites) -> Vec<Point> {
    (0..sites.count() as Site)
        .map(|site| sites.position(site))
        .collect()
}

impl Plan {
    pub(super) fn on_page(&self, p: Point) -> Point {
        self.projection.on_page(p)
    }

    /// With a `furnishing`, the board is to be drawn as people know it.
    pub(super) fn new(
        setting: &Setting,
        graph: &BoardGraph,
        style: Style,
        layout: Layout,
        furnishing: Option<&Graphics>,
    ) -> Self {
        let (board, played) = (&setting.board.board, setting.layout.default_layer());
        let sites = setting.sites(played);
        let own = positions(sites);
        let mut projection = Projection::new(&own);
        let own: Vec<Point> = own.into_iter().map(|p| projection.flattened(p)).collect();
        let pitch = layout::pitch(&own);
        let own: Vec<Point> = own.into_iter().map(|p| p * (1.0 / pitch)).collect();

        let is_literal = layout == Layout::Board && style != Style::Card;
        let laid = match layout {
            Layout::Board if is_literal => own,
            Layout::Board => layout::spread(own),
            Layout::Grid => layout::grid(sites, &own),
            Layout::Spectral => layout::spectral(&own, &springs(sites, graph)),
            Layout::Force => layout::force(&own, &springs(sites, graph)),
        };
        let step = match style {
            Style::Card => point(1.9, -1.9),
            // Stones touch, as on a real board.
            Style::Node if furnishing.is_some_and(|it| it.style == BoardStyle::Go) => point(1, -1),
            Style::Node if furnishing.is_some() => point(1.12, -1.12),
            // The lines and arrows between nodes must show beside the pieces.
            Style::Node if !is_literal || !setting.board.tracks.is_empty() => point(1.3, -1.3),
            Style::Node => point(1.12, -1.12),
            _ => point(1, -1),
        };
        projection.scale = step.x * PITCH / pitch;
        let centres: Vec<Point> = laid
            .iter()
            .map(|p| point(p.x * step.x, p.y * step.y) * PITCH)
            .collect();
        let mut plan = Self {
            spots: Vec::new(),
            wires: Vec::new(),
            loops: BTreeMap::new(),
            upright_levels: None,
            is_rearranged: false,
            is_ruled: false,
            projection,
        };
        if is_literal {
            let edges = 0..board.graph().count(SiteType::Edge);
            plan.wires = edges
                .filter_map(|edge| plan.wire(setting, edge, board.graph().ends(edge)[0]))
                .collect();
        }
        if is_literal && style == Style::Node && setting.board.mancala.is_none() {
            plan.loops = loops(setting, &centres);
        }

        let faces = (style == Style::Face && !(is_literal && played.on == SiteType::Cell))
            .then(|| dual_faces(sites, &centres));
        for (site, clearance) in (0..).zip(layout::clearances(&centres, PITCH)) {
            let (centre, radius) = (centres[site as usize], (clearance / 2.0).max(0.2 * PITCH));
            let form = match (style, &faces) {
                (Style::Card, _) => Form::Card,
                (_, Some(faces)) => Form::Face(faces[site as usize].clone()),
                (Style::Face, None) => plan.own_form(setting, played.on, site),
                _ if is_literal && played.on == SiteType::Edge => {
                    plan.own_form(setting, played.on, site)
                }
                _ => Form::Dot,
            };
            plan.spots.push(Spot {
                place: site as Place,
                centre,
                radius,
                form,
            });
        }
        // A deck is a stack, but the table that it is dealt to is no column.
        let has_deck = setting.pieces.iter().any(|piece| piece.card.is_some());
        if is_literal
            && setting.has(Features::STACKING)
            && setting.board.tracks.is_empty()
            && !has_deck
        {
            plan.stand_upright(furnishing.is_some_and(|it| it.style == BoardStyle::Rack));
        }
        let others = SiteType::VALUES.map(|on| setting.layout.layer(on));
        for layer in others
            .into_iter()
            .filter(|layer| layer.on != played.on && layer.has(0))
        {
            for site in 0..layer.count() as Site {
                let touching = setting.sites(layer).incident(site, played.on).iter();
                let (centre, form) = if is_literal {
                    (
                        plan.projection.on_page(setting.sites(layer).position(site)),
                        plan.own_form(setting, layer.on, site),
                    )
                } else {
                    (
                        Point::mean(touching.map(|&other| centres[other as usize])),
                        Form::Dot,
                    )
                };
                let radius = PITCH
                    * if matches!(form, Form::Face(_)) {
                        0.36
                    } else {
                        0.22
                    };
                plan.spots.push(Spot {
                    place: layer.place(site as i32),
                    centre,
                    radius,
                    form,
                });
            }
        }
        if let Some(graphics) = furnishing {
            plan.furnish(setting, graphics);
            if setting.logic.is_some() {
                plan.rule_lines(graph);
            }
        }
        plan
    }

    /// Pieces that lie on one another still do, so a board that is seen from the side is only mirrored.
    pub(super) fn turn_half_round(&mut self) {
        let down = if self.upright_levels.is_some() {
            1.0
        } else {
            -1.0
        };
        let turn = |p: &mut Point| *p = point(-p.x, down * p.y);
        for spot in &mut self.spots {
            turn(&mut spot.centre);
            if let Form::Face(points) | Form::Bar(points) = &mut spot.form {
                points.iter_mut().for_each(turn);
            }
            if let Form::Column { rise, .. } = &mut spot.form {
                *rise = -*rise;
            }
        }
        let lines = self.wires.iter_mut().chain(self.loops.values_mut());
        lines.flatten().for_each(turn);
        turn(&mut self.projection.sense);
    }

    /// Whether north is at the bottom of the page.
    pub(super) fn is_turned(&self) -> bool {
        self.projection.sense.y > 0.0
    }

    /// Stretches a single row of faces into columns. Its stacks are then the second dimension, and lines across them show.
    fn stand_upright(&mut self, is_rack: bool) {
        let Some(row) = self.spots.first().map(|spot| spot.centre.y) else {
            return;
        };
        if !self
            .spots
            .iter()
            .all(|spot| matches!(spot.form, Form::Face(_)) && (spot.centre.y - row).abs() < 1.0)
        {
            return;
        }
        let levels = (self.spots.len() - usize::from(is_rack)).clamp(6, 12);
        for spot in &mut self.spots {
            if let Form::Face(outline) = &mut spot.form {
                outline
                    .iter_mut()
                    .filter(|p| p.y < row)
                    .for_each(|p| p.y -= PITCH * (levels - 1) as f64);
            }
        }
        self.upright_levels = Some(levels);
    }

    /// An edge of the board as it runs from one end, unless it leads to another layer.
    pub(super) fn wire(&self, setting: &Setting, edge: Site, from: Site) -> Option<Vec<Point>> {
        let course = setting.board.board.graph().course(edge, from);
        let is_level = course.iter().all(|p| (p.z - course[0].z).abs() < 1e-3);
        is_level.then(|| {
            course
                .into_iter()
                .map(|p| self.projection.on_page(p))
                .collect()
        })
    }

    pub(super) fn own_form(&self, setting: &Setting, on: SiteType, site: Site) -> Form {
        let (graph, sites) = (setting.board.board.graph(), setting.board.board.sites(on));
        match on {
            SiteType::Vertex => Form::Dot,
            SiteType::Edge => self
                .wire(setting, site, graph.ends(site)[0])
                .map_or(Form::Dot, Form::Bar),
            SiteType::Cell => {
                let side = |(a, b)| self.wire(setting, graph.find_edge(a, b)?, a);
                let sides = cyclic_pairs(sites.incident(site, SiteType::Vertex)).filter_map(side);
                let outline: Vec<Point> = sides.flat_map(|side| side.into_iter().skip(1)).collect();
                if outline.len() < 3 {
                    Form::Dot
                } else {
                    Form::Face(outline)
                }
            }
        }
    }

    /// The way from one site played on to another, along the board's own edge if it has one.
    pub(super) fn route(&self, setting: &Setting, from: Site, to: Site) -> Vec<Point> {
        let is_wired = !self.wires.is_empty() && setting.board.default_type == SiteType::Vertex;
        let edge = is_wired
            .then(|| setting.board.board.graph().find_edge(from, to))
            .flatten();
        let straight = || {
            [from, to]
                .map(|site| self.spots[site as usize].centre)
                .to_vec()
        };
        let wire = edge.and_then(|edge| self.wire(setting, edge, from));
        wire.or_else(|| self.loops.get(&[from, to]).cloned())
            .unwrap_or_else(straight)
    }
}

/// A track that lists a site twice goes from it round three quarters of a circle, about a corner of the board.
fn loops(setting: &Setting, centres: &[Point]) -> BTreeMap<[Site; 2], Vec<Point>> {
    let middle = Point::mean(centres.iter().copied());
    let swing = |stop: &TrackStop| {
        let (from, to) = (
            *centres.get(stop.site as usize)?,
            *centres.get(stop.next as usize)?,
        );
        let corners = [point(from.x, to.y), point(to.x, from.y)];
        let corner = corners
            .into_iter()
            .max_by(|a, b| (*a - middle).length().total_cmp(&(*b - middle).length()))?;
        let (first, last) = (from - corner, to - corner);
        let sweep = -3.0 * FRAC_PI_2 * first.cross(last).signum();
        let course = (0..=36)
            .map(|step| corner + first.rotated(sweep * f64::from(step) / 36.0))
            .collect();
        ((first.length() - last.length()).abs() < 1.0)
            .then_some(([stop.site as Site, stop.next as Site], course))
    };
    setting
        .board
        .tracks
        .iter()
        .flat_map(|track| &track.stops)
        .filter(|stop| stop.bump > 0)
        .filter_map(swing)
        .collect()
}

/// The links of the board graph, and weak ties between neighbours that hold its parts together.
fn springs(sites: &Sites, graph: &BoardGraph) -> Vec<Spring> {
    let mut springs: Vec<Spring> = graph.links().into_iter().map(|link| (link, 1.0)).collect();
    for site in 0..sites.count() as Site {
        let later = sites
            .neighbours(site, Relation::Orthogonal)
            .iter()
            .filter(|&&other| other > site);
        springs.extend(later.map(|&other| (pair(site, other), 0.02)));
    }
    springs
}

/// The geometric dual of a drawing: each node's Voronoi cell, cut back where the node has no neighbour.
fn dual_faces(sites: &Sites, centres: &[Point]) -> Vec<Vec<Point>> {
    let locator = Locator::new(2.0 * PITCH, centres.iter().copied());
    let Bounds { low, high } = Bounds::of(centres);
    let (low, high) = (
        low - point(PITCH, PITCH) * 0.55,
        high + point(PITCH, PITCH) * 0.55,
    );
    let face = |(site, &centre): (Site, &Point)| {
        // Far enough to meet the faces of its neighbours, and to fill the corners between them.
        let gaps = sites
            .neighbours(site, Relation::Orthogonal)
            .iter()
            .map(|&other| (centres[other as usize] - centre).length());
        let reach = 0.72 * gaps.fold(PITCH, f64::max).min(3.0 * PITCH);
        let within = |p: Point| point(p.x.clamp(low.x, high.x), p.y.clamp(low.y, high.y));
        let corners = [point(-1, -1), point(1, -1), point(1, 1), point(-1, 1)];
        let mut outline: Vec<Point> = corners
            .into_iter()
            .map(|corner| within(centre + corner * reach))
            .collect();
        for other in locator
            .around(centre, 3.0 * reach)
            .map(|other| centres[other as usize])
        {
            let beyond = |p: Point| (p - centre.towards(other, 0.5)).dot(other - centre);
            let clipped = |(a, b): (Point, Point)| {
                let crossing = (beyond(a) * beyond(b) < 0.0)
                    .then(|| a.towards(b, beyond(a) / (beyond(a) - beyond(b))));
                (beyond(a) <= 0.0).then_some(a).into_iter().chain(crossing)
            };
            outline = cyclic_pairs(&outline).flat_map(clipped).collect();
        }
        outline
    };
    (0..).zip(centres).map(face).collect()
}
