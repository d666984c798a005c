//! Which sites are one step apart, and in which directions.

use std::f64::consts::{FRAC_PI_2, TAU};

use smallvec::SmallVec;

use super::Absolute::{self, *};
use super::direction::{FALLING, RISING, WINDS};
use super::geometry::{EPSILON, ranked};
use super::graph::Pivot;
use super::{DirectionSet, Directions, Graph, Point, Relation, Site, SiteType, Sites, Table};

/// A step from some site, with every direction that it counts as.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub(super) to: Site,
    pub(super) to_type: SiteType,
    pub(super) directions: DirectionSet,
    /// It cuts across a face or a corner, even if it is also orthogonal.
    slanting: bool,
}

/// The steps from one site. The first way in which a site is reached decides the relation to it.
#[derive(Default)]
struct Reached(SmallVec<[Step; 24]>);

impl Reached {
    fn has_cell(&self, cell: Site) -> bool {
        self.0
            .iter()
            .any(|step| step.to == cell && step.to_type == SiteType::Cell)
    }

    fn add(&mut self, to_type: SiteType, to: Site, relations: &[Absolute]) {
        let slanting = relations.contains(&Diagonal);
        match self
            .0
            .iter_mut()
            .find(|step| step.to == to && step.to_type == to_type)
        {
            Some(step) => step.slanting |= slanting,
            None => {
                let directions = relations.iter().copied().chain([All]).collect();
                self.0.push(Step {
                    to,
                    to_type,
                    directions,
                    slanting,
                });
            }
        }
    }

    fn touching(&mut self, to_type: SiteType, sites: &[Site]) {
        sites
            .iter()
            .for_each(|&to| self.add(to_type, to, &[Orthogonal, Adjacent]));
    }
}

/// The first of the candidates with the least cost.
fn cheapest(candidates: impl Iterator<Item = Site>, cost: impl Fn(Site) -> f64) -> Option<Site> {
    candidates
        .map(|site| (cost(site), site))
        .reduce(|best, next| if next.0 < best.0 { next } else { best })
        .map(|b| b.1)
}

/// A vertex is diagonal to the one most nearly opposite in each face that is not a triangle.
fn from_vertex(graph: &Graph, site: Site, reached: &mut Reached) {
    let vertex = graph.vertex(site);
    for face in vertex
        .faces
        .iter()
        .map(|&face| graph.face(face))
        .filter(|face| face.vertices.len() > 3)
    {
        let others = face.vertices.iter().copied().filter(|&other| other != site);
        if let Some(to) = cheapest(others, |other| {
            face.at.distance_to_line(vertex.at, graph.vertex(other).at)
        }) {
            reached.add(SiteType::Vertex, to, &[Diagonal]);
        }
    }
    reached.touching(SiteType::Edge, &vertex.edges);
    reached.touching(SiteType::Cell, &vertex.faces);
}

fn from_edge(graph: &Graph, site: Site, reached: &mut Reached) {
    reached.touching(SiteType::Vertex, &graph.ends(site));
    reached.touching(
        SiteType::Cell,
        &graph
            .edge(site)
            .sides
            .into_iter()
            .flatten()
            .collect::<SmallVec<[Site; 2]>>(),
    );
    for end in graph.ends(site) {
        reached.touching(SiteType::Cell, &graph.vertex(end).faces);
    }
}

/// Of the cells that share only a corner, the one most nearly opposite is diagonal and the rest are off-diagonal.
/// Where just three edges meet, as between hexagons, the diagonal lies at the far end of the third edge.
fn from_cell(graph: &Graph, site: Site, reached: &mut Reached) {
    let face = graph.face(site);
    let corners = || {
        face.vertices
            .iter()
            .map(|&corner| (corner, graph.vertex(corner)))
    };
    let is_new = |reached: &Reached, cell: Site| cell != site && !reached.has_cell(cell);
    let miss = |p: Point, cell: Site| p.distance_to_line(face.at, graph.face(cell).at);

    for (_, corner) in corners() {
        let around = corner
            .faces
            .iter()
            .copied()
            .filter(|&cell| is_new(reached, cell));
        if let Some(cell) = cheapest(around, |cell| miss(corner.at, cell)) {
            reached.add(SiteType::Cell, cell, &[Diagonal, Adjacent]);
        }
    }
    for &cell in corners().flat_map(|(_, corner)| &corner.faces) {
        if is_new(reached, cell) {
            reached.add(SiteType::Cell, cell, &[OffDiagonal, Adjacent]);
        }
    }
    for (number, corner) in corners().filter(|(_, corner)| corner.edges.len() == 3) {
        let Some(&spoke) = corner.edges.iter().find(|edge| !face.edges.contains(edge)) else {
            continue;
        };
        let far = graph.vertex(graph.across(spoke, number));
        for &cell in &far.faces {
            let span = (graph.face(cell).at - face.at).flat().length();
            if is_new(reached, cell) && miss(corner.at, cell) + miss(far.at, cell) <= 0.1 * span {
                reached.add(SiteType::Cell, cell, &[Diagonal]);
            }
        }
    }
    reached.touching(SiteType::Vertex, &face.vertices);
    reached.touching(SiteType::Edge, &face.edges);
}

/// The heading of a displacement on a compass of 8 or 16 winds, and the family that it belongs to.
fn heading(by: Point, winds: usize, flat_below: f64) -> [Absolute; 2] {
    let wind = (20 - by.sector(winds) * (16 / winds)) % 16;
    // Off the level there are only eight winds, and those between count as the nearest diagonal.
    let octant = if wind.is_multiple_of(4) {
        wind / 2
    } else {
        wind / 4 * 2 + 1
    };
    let plumb = by.flat().length() < flat_below;
    match by.z {
        rise if rise > flat_below => [if plumb { U } else { RISING[octant] }, Upward],
        rise if rise < -flat_below => [if plumb { D } else { FALLING[octant] }, Downward],
        _ => [WINDS[wind], SameLayer],
    }
}

/// A key that orders displacements clockwise from north.
pub(super) fn clock_order(by: Point) -> f64 {
    let turn = FRAC_PI_2 - by.angle() + 0.0001;
    if turn < 0.0 { turn + TAU } else { turn }
}

fn pivot_of(graph: &Graph, kind: SiteType, site: Site) -> Option<Pivot> {
    let first = |vertices: &[Site]| {
        vertices
            .iter()
            .find_map(|&vertex| graph.vertex(vertex).pivot)
    };
    match kind {
        SiteType::Vertex => first(&[site]),
        SiteType::Edge => first(&graph.ends(site)),
        SiteType::Cell => first(&graph.face(site).vertices),
    }
}

/// How a step from `site`, which lies at `from`, goes round a pivot at `centre`.
fn rotation(
    graph: &Graph,
    site: Site,
    from: Point,
    step: &Step,
    centre: Point,
) -> Option<Absolute> {
    let to = graph.position(step.to_type, step.to);
    // Ludii oddity: whatever their types, the two sites' numbers are taken as vertices, which an arc must join.
    let on_arc = || {
        site < graph.count(SiteType::Vertex)
            && graph
                .edges_between(site, step.to)
                .any(|edge| graph.edge(edge).curved)
    };
    match (to - from).unit().dot((centre - from).unit()) {
        _ if step.slanting => None,
        inwardness if inwardness > 0.9 => Some(In),
        inwardness if inwardness < -0.9 => Some(Out),
        _ => on_arc().then(|| {
            if (to - centre).cross(from - centre) > EPSILON {
                CW
            } else {
                CCW
            }
        }),
    }
}

/// For each site of one type, its steps to sites of every type, clockwise from north.
pub(super) fn all_steps(graph: &Graph, kind: SiteType) -> Table<Step> {
    let flat_below = 0.1 * graph.mean_edge_length();
    let mut is_pivot = vec![false; graph.count(kind) as usize];
    if kind == SiteType::Vertex {
        for pivot in graph
            .all(kind)
            .filter_map(|vertex| graph.vertex(vertex).pivot)
        {
            is_pivot
                .get_mut(pivot.vertex as usize)
                .into_iter()
                .for_each(|flag| *flag = true);
        }
    }

    let steps_from = |site: Site| {
        let mut reached = Reached::default();
        reached.touching(kind, &graph.bordering(kind, site));
        match kind {
            SiteType::Cell => from_cell(graph, site, &mut reached),
            SiteType::Vertex => from_vertex(graph, site, &mut reached),
            SiteType::Edge => from_edge(graph, site, &mut reached),
        }
        let from = graph.position(kind, site);
        let by = move |step: &Step| graph.position(step.to_type, step.to) - from;

        // Eight winds serve as long as they tell all of the site's steps apart.
        let mut taken = DirectionSet::default();
        let crowded = reached.0.iter().any(|step| {
            let [wind, _] = heading(by(step), 8, flat_below);
            let clash = taken.contains(wind);
            taken.insert(wind);
            clash
        });
        let centre = pivot_of(graph, kind, site).map(|pivot| graph.pivot_position(pivot));
        for step in &mut reached.0 {
            let turn = match centre {
                _ if is_pivot[site as usize] => Some(Out),
                Some(centre) => rotation(graph, site, from, step, centre),
                None => None,
            };
            let headings = heading(by(step), if crowded { 16 } else { 8 }, flat_below);
            for direction in headings
                .into_iter()
                .chain(turn.into_iter().flat_map(|turn| [turn, Rotational]))
            {
                step.directions.insert(direction);
            }
        }
        ranked(reached.0, move |step| clock_order(by(step)))
    };
    graph.all(kind).map(steps_from).collect()
}

/// The specific headings in which sites have neighbours in one relation.
pub(super) struct Supported {
    pub(super) by_site: Table<Absolute>,
    pub(super) anywhere: Directions,
    pub(super) set: DirectionSet,
}

impl Supported {
    pub(super) fn new(sites: &Sites, relation: Relation) -> Self {
        let at = |site| {
            let steps = sites.all_steps().get(site).iter();
            let related = steps.filter(|step| {
                step.to_type == sites.kind() && step.directions.contains(relation.into())
            });
            let headings = related
                .flat_map(|step| step.directions.iter())
                .filter(|heading| heading.is_specific());
            without_repeats(headings)
        };
        let by_site: Vec<Directions> = (0..sites.count() as Site).map(at).collect();
        let mut anywhere = without_repeats(by_site.iter().flatten().copied());
        anywhere.sort_by_key(|heading| heading.listing_rank());

        // Ludii oddity: a step down to the north-west is reported as one to the south-west.
        let misreport =
            |headings: Directions| headings.into_iter().map(|h| if h == DNW { DSW } else { h });
        Self {
            set: anywhere.iter().copied().collect(),
            anywhere: misreport(anywhere).collect(),
            by_site: by_site.into_iter().map(misreport).collect(),
        }
    }
}

fn without_repeats(headings: impl Iterator<Item = Absolute>) -> Directions {
    let mut seen = DirectionSet::default();
    let first_time = |&heading: &Absolute| {
        let new = !seen.contains(heading);
        seen.insert(heading);
        new
    };
    headings.filter(first_time).collect()
}
