//! A board's geometry while it is being drawn: vertices and edges in a petgraph, with the faces that they bound.

use petgraph::graph::{EdgeIndex, NodeIndex, UnGraph};
use smallvec::SmallVec;

use super::geometry::{Locator, ranked};
use super::{Built, Point, Site, SiteType, Table, require};

pub(super) const MAX_VERTICES: usize = 30_000;
const MAX_EDGES: usize = 100_000;
const MAX_DEGREE: usize = 400;
const MAX_COORDINATE: f64 = 1e6;
/// Two positions closer than this are one vertex.
const SAME_SPOT: f64 = 0.001;

pub(super) type Ring = SmallVec<[Site; 6]>;

#[derive(Clone, Debug, Default)]
pub(super) struct Vertex {
    pub(super) at: Point,
    /// Anticlockwise from west, as the board lay when the last of them was added.
    pub(super) edges: Ring,
    pub(super) faces: Ring,
    pub(super) pivot: Option<Pivot>,
}

/// The centre that `In`, `Out`, `CW` and `CCW` refer to.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pivot {
    pub(super) vertex: Site,
    /// Where the vertex was, if it has been removed. Its number then stays as it was.
    pub(super) removed_at: Option<Point>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Edge {
    /// The faces to the left and to the right, going from the first end to the second.
    pub(super) sides: [Option<Site>; 2],
    /// An arc, along which `CW` and `CCW` run.
    pub(super) curved: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Face {
    pub(super) at: Point,
    pub(super) vertices: Ring,
    /// Each leads on from the vertex at the same index.
    pub(super) edges: Ring,
}

/// Vertices, edges and faces, each numbered from 0 without gaps.
#[derive(Clone, Debug, Default)]
pub struct Graph {
    net: UnGraph<Vertex, Edge>,
    pub(super) faces: Vec<Face>,
    /// The vertices, filed on demand.
    locator: Locator,
}

impl Graph {
    pub fn count(&self, kind: SiteType) -> Site {
        (match kind {
            SiteType::Cell => self.faces.len(),
            SiteType::Vertex => self.net.node_count(),
            SiteType::Edge => self.net.edge_count(),
        }) as Site
    }

    pub(super) fn all(&self, kind: SiteType) -> std::ops::Range<Site> {
        0..self.count(kind)
    }

    pub(super) fn vertex(&self, vertex: Site) -> &Vertex {
        &self.net[NodeIndex::from(vertex)]
    }

    pub(super) fn vertex_mut(&mut self, vertex: Site) -> &mut Vertex {
        &mut self.net[NodeIndex::from(vertex)]
    }

    pub(super) fn edge(&self, edge: Site) -> &Edge {
        &self.net[EdgeIndex::from(edge)]
    }

    pub(super) fn edge_mut(&mut self, edge: Site) -> &mut Edge {
        &mut self.net[EdgeIndex::from(edge)]
    }

    pub(super) fn face(&self, face: Site) -> &Face {
        &self.faces[face as usize]
    }

    /// The two vertices of an edge.
    pub fn ends(&self, edge: Site) -> [Site; 2] {
        let edge = &self.net.raw_edges()[edge as usize];
        [edge.source().index() as Site, edge.target().index() as Site]
    }

    pub(super) fn segment(&self, edge: Site) -> [Point; 2] {
        self.ends(edge).map(|end| self.vertex(end).at)
    }

    /// The way that an edge runs from one of its ends to the other: straight, or round its pivot in short steps.
    pub fn course(&self, edge: Site, from: Site) -> Vec<Point> {
        let [a, b] = [from, self.across(edge, from)].map(|end| self.vertex(end));
        let pivot = a
            .pivot
            .filter(|_| self.edge(edge).curved)
            .map(|pivot| self.pivot_position(pivot));
        let is_centre =
            |centre: &Point| ((a.at - *centre).length() - (b.at - *centre).length()).abs() < 0.05;
        let Some(centre) = pivot.filter(is_centre) else {
            return vec![a.at, b.at];
        };
        let (first, last) = (a.at - centre, b.at - centre);
        let sweep = first.cross(last).atan2(first.dot(last));
        let steps = (sweep.abs() * 8.0).ceil().max(1.0) as u32;
        (0..=steps)
            .map(|step| centre + first.rotated(sweep * f64::from(step) / f64::from(steps)))
            .collect()
    }

    /// The end of `edge` that is not `from`.
    pub fn across(&self, edge: Site, from: Site) -> Site {
        let [a, b] = self.ends(edge);
        if a == from { b } else { a }
    }

    pub(super) fn position(&self, kind: SiteType, site: Site) -> Point {
        match kind {
            SiteType::Cell => self.face(site).at,
            SiteType::Vertex => self.vertex(site).at,
            SiteType::Edge => {
                let [a, b] = self.segment(site);
                (a + b) * 0.5
            }
        }
    }

    pub(super) fn positions(&self, kind: SiteType) -> Vec<Point> {
        self.all(kind)
            .map(|site| self.position(kind, site))
            .collect()
    }

    pub(super) fn edge_length(&self, edge: Site) -> f64 {
        let [a, b] = self.segment(edge);
        (b - a).length()
    }

    pub(super) fn mean_edge_length(&self) -> f64 {
        let total: f64 = self
            .all(SiteType::Edge)
            .map(|edge| self.edge_length(edge))
            .sum();
        total / f64::from(self.count(SiteType::Edge).max(1))
    }

    pub(super) fn pivot_position(&self, pivot: Pivot) -> Point {
        pivot
            .removed_at
            .unwrap_or_else(|| self.vertex(pivot.vertex).at)
    }

    pub(super) fn set_pivot(&mut self, vertex: Site, pivot: Site) {
        self.vertex_mut(vertex).pivot = Some(Pivot {
            vertex: pivot,
            removed_at: None,
        });
    }

    /// The sites of the same type that share an edge with this one (for an edge, a vertex).
    pub(super) fn bordering(&self, kind: SiteType, site: Site) -> Ring {
        match kind {
            SiteType::Vertex => self
                .vertex(site)
                .edges
                .iter()
                .map(|&edge| self.across(edge, site))
                .collect(),
            SiteType::Edge => {
                let ends = self.ends(site).into_iter();
                ends.flat_map(|end| &self.vertex(end).edges)
                    .copied()
                    .filter(|&edge| edge != site)
                    .collect()
            }
            SiteType::Cell => {
                let beyond = |&edge: &Site| match self.edge(edge).sides {
                    [left, right] if left == Some(site) => right,
                    [left, right] if right == Some(site) => left,
                    _ => None,
                };
                self.face(site).edges.iter().filter_map(beyond).collect()
            }
        }
    }

    /// For each site of type `from`, the sites of type `to` that it touches.
    pub(super) fn incidence(&self, from: SiteType, to: SiteType) -> Table<Site> {
        use SiteType::{Cell, Edge, Vertex};
        match (from, to) {
            (Cell, Vertex) => self
                .faces
                .iter()
                .map(|face| face.vertices.clone())
                .collect(),
            (Cell, Edge) => self.faces.iter().map(|face| face.edges.clone()).collect(),
            (Edge, Vertex) => self.all(Edge).map(|edge| self.ends(edge)).collect(),
            _ if from == to => self.all(from).map(|site| [site]).collect(),
            _ => {
                let reverse = self.incidence(to, from);
                let mut lists = vec![Ring::new(); self.count(from) as usize];
                for whole in self.all(to) {
                    reverse
                        .get(whole)
                        .iter()
                        .for_each(|&part| lists[part as usize].push(whole));
                }
                lists.into_iter().collect()
            }
        }
    }

    // Adding.

    pub(super) fn add_vertex(&mut self, at: Point) -> Built<Site> {
        require!(
            self.net.node_count() < MAX_VERTICES,
            "this board has more than {MAX_VERTICES} vertices"
        );
        check_position(at)?;
        Ok(self
            .net
            .add_node(Vertex {
                at,
                ..Vertex::default()
            })
            .index() as Site)
    }

    /// The first vertex whose taxicab distance from `at` is below `tolerance`.
    pub(super) fn vertex_within(&mut self, at: Point, tolerance: f64) -> Option<Site> {
        for vertex in self.locator.len()..self.count(SiteType::Vertex) {
            self.locator.push(self.vertex(vertex).at);
        }
        let near = self.locator.around(at, tolerance);
        near.filter(|&vertex| (self.vertex(vertex).at - at).taxicab_length() < tolerance)
            .min()
    }

    pub(super) fn find_vertex(&mut self, at: Point) -> Option<Site> {
        self.vertex_within(at, SAME_SPOT)
    }

    /// The vertex at this spot, added if there is none.
    pub(super) fn vertex_at(&mut self, at: Point) -> Built<Site> {
        self.find_vertex(at).map_or_else(|| self.add_vertex(at), Ok)
    }

    /// Adds an edge, even if one joins these vertices already.
    pub(super) fn add_edge(&mut self, a: Site, b: Site) -> Built<Site> {
        require!(
            self.net.edge_count() < MAX_EDGES,
            "this board has more than {MAX_EDGES} edges"
        );
        let edge = self
            .net
            .add_edge(a.into(), b.into(), Edge::default())
            .index() as Site;
        for end in [a, b] {
            let Vertex { at, edges, .. } = self.vertex(end);
            require!(
                edges.len() < MAX_DEGREE,
                "more than {MAX_DEGREE} edges meet at one vertex"
            );
            let heading = |&edge: &Site| (self.vertex(self.across(edge, end)).at - *at).angle();
            self.vertex_mut(end).edges =
                ranked(edges.iter().copied().chain([edge]), heading).collect();
        }
        Ok(edge)
    }

    pub(super) fn add_arc(&mut self, a: Site, b: Site) -> Built<()> {
        let edge = self.add_edge(a, b)?;
        self.edge_mut(edge).curved = true;
        Ok(())
    }

    /// Every edge that joins two vertices.
    pub(super) fn edges_between(&self, a: Site, b: Site) -> impl Iterator<Item = Site> {
        self.vertex(a)
            .edges
            .iter()
            .copied()
            .filter(move |&edge| self.across(edge, a) == b)
    }

    /// The first edge that joins two vertices.
    pub fn find_edge(&self, a: Site, b: Site) -> Option<Site> {
        self.edges_between(a, b).min()
    }

    /// The edge that joins two vertices, added if there is none.
    pub(super) fn join(&mut self, a: Site, b: Site) -> Built<Site> {
        self.find_edge(a, b).map_or_else(|| self.add_edge(a, b), Ok)
    }

    /// The vertices after `from` whose displacement from it passes `test`, which must fail beyond `reach`.
    fn later_within(&self, from: Site, reach: f64, test: impl Fn(Point) -> bool) -> Ring {
        let at = self.vertex(from).at;
        let near = self.locator.around(at, reach);
        let mut found: Ring = near
            .filter(|&other| other > from && test(self.vertex(other).at - at))
            .collect();
        found.sort_unstable();
        found
    }

    /// Joins, in order, the pairs of vertices whose displacement passes `test`, which must fail beyond `reach`.
    pub(super) fn join_where(&mut self, reach: f64, test: impl Fn(Point) -> bool) -> Built<()> {
        self.locator = Locator::new(2.0 * reach, self.positions(SiteType::Vertex));
        for a in self.all(SiteType::Vertex) {
            for b in self.later_within(a, reach, &test) {
                self.join(a, b)?;
            }
        }
        self.locator = Locator::default();
        Ok(())
    }

    /// Adds a copy of `other`, its sites numbered after this graph's.
    pub(super) fn append(&mut self, other: &Graph) -> Built<()> {
        let [faces, vertices, edges] = SiteType::VALUES.map(|kind| self.count(kind));
        require!(
            edges as usize + other.net.edge_count() <= MAX_EDGES,
            "this board has more than {MAX_EDGES} edges"
        );
        let shifted = |ring: &Ring, by: Site| ring.iter().map(|site| site + by).collect();
        for old in other.net.node_weights() {
            let added = self.add_vertex(old.at)?;
            let pivot = old.pivot.map(|pivot| match pivot.removed_at {
                None => Pivot {
                    vertex: pivot.vertex + vertices,
                    ..pivot
                },
                Some(_) => pivot,
            });
            *self.vertex_mut(added) = Vertex {
                at: old.at,
                edges: shifted(&old.edges, edges),
                faces: shifted(&old.faces, faces),
                pivot,
            };
        }
        for old in other.all(SiteType::Edge) {
            let [a, b] = other.ends(old).map(|end| NodeIndex::from(end + vertices));
            let Edge { sides, curved } = *other.edge(old);
            self.net.add_edge(
                a,
                b,
                Edge {
                    sides: sides.map(|side| side.map(|face| face + faces)),
                    curved,
                },
            );
        }
        self.faces.extend(other.faces.iter().map(|old| Face {
            at: old.at,
            vertices: shifted(&old.vertices, vertices),
            edges: shifted(&old.edges, edges),
        }));
        Ok(())
    }

    // Moving, renumbering and removing.

    /// Moves every vertex.
    pub(super) fn displace(&mut self, to: impl Fn(Point) -> Point) -> Built<()> {
        for vertex in self.net.node_weights_mut() {
            vertex.at = to(vertex.at);
            check_position(vertex.at)?;
        }
        for face in 0..self.faces.len() {
            self.faces[face].at = self.middle(&self.faces[face].vertices);
        }
        self.locator = Locator::default();
        Ok(())
    }

    pub(super) fn middle(&self, vertices: &[Site]) -> Point {
        Point::mean(vertices.iter().map(|&vertex| self.vertex(vertex).at))
    }

    /// Numbers the sites of these types row by row from the bottom left.
    pub fn renumber(&mut self, kinds: &[SiteType]) {
        self.rearrange(SiteType::VALUES.map(|kind| {
            let place = |&site: &Site| {
                let at = self.position(kind, site);
                at.y * 100.0 + at.x
            };
            if kinds.contains(&kind) {
                ranked(self.all(kind), place).collect()
            } else {
                self.all(kind).collect()
            }
        }));
    }

    /// [`Self::renumber`] for every type.
    pub(super) fn renumbered(mut self) -> Self {
        self.renumber(&SiteType::VALUES);
        self
    }

    /// Removes the sites that `doomed` picks, and the edges and faces that need them. The rest keep their order.
    pub(super) fn remove_where(&mut self, doomed: impl Fn(SiteType, Site) -> bool) {
        let vertex_stays = |vertex: Site| !doomed(SiteType::Vertex, vertex);
        let edge_stays = |edge: Site| {
            !doomed(SiteType::Edge, edge) && self.ends(edge).into_iter().all(vertex_stays)
        };
        let face_stays = |face| {
            !doomed(SiteType::Cell, face) && self.face(face).edges.iter().all(|&e| edge_stays(e))
        };
        self.rearrange([
            self.all(SiteType::Cell)
                .filter(|&face| face_stays(face))
                .collect(),
            self.all(SiteType::Vertex)
                .filter(|&vertex| vertex_stays(vertex))
                .collect(),
            self.all(SiteType::Edge)
                .filter(|&edge| edge_stays(edge))
                .collect(),
        ]);
    }

    /// Keeps the listed sites of each type, in that order. A kept edge or face must have all its parts kept.
    fn rearrange(&mut self, kept: [Vec<Site>; 3]) {
        let [face_map, vertex_map, edge_map] = SiteType::VALUES.map(|kind| {
            let mut map = vec![None; self.count(kind) as usize];
            kept[kind as usize]
                .iter()
                .zip(0..)
                .for_each(|(&old, new)| map[old as usize] = Some(new));
            map
        });
        let mapped = |ring: &[Site], map: &[Option<Site>]| {
            ring.iter().filter_map(|&old| map[old as usize]).collect()
        };
        let [faces, vertices, edges] = kept;

        let mut net = UnGraph::with_capacity(vertices.len(), edges.len());
        for old in vertices.into_iter().map(|old| self.vertex(old)) {
            let pivot = old.pivot.map(|pivot| match pivot.removed_at {
                Some(_) => pivot,
                None => match vertex_map[pivot.vertex as usize] {
                    Some(vertex) => Pivot {
                        vertex,
                        removed_at: None,
                    },
                    None => Pivot {
                        removed_at: Some(self.pivot_position(pivot)),
                        ..pivot
                    },
                },
            });
            let (edges, faces) = (mapped(&old.edges, &edge_map), mapped(&old.faces, &face_map));
            net.add_node(Vertex {
                at: old.at,
                edges,
                faces,
                pivot,
            });
        }
        for old in edges {
            let ends: Ring = mapped(&self.ends(old), &vertex_map);
            let Edge { sides, curved } = *self.edge(old);
            let sides = sides.map(|side| side.and_then(|face| face_map[face as usize]));
            net.add_edge(ends[0].into(), ends[1].into(), Edge { sides, curved });
        }
        let faces = faces.into_iter().map(|old| self.face(old)).map(|old| Face {
            at: old.at,
            vertices: mapped(&old.vertices, &vertex_map),
            edges: mapped(&old.edges, &edge_map),
        });
        *self = Self {
            faces: faces.collect(),
            net,
            locator: Locator::default(),
        };
    }
}

pub(super) fn check_position(at: Point) -> Built<()> {
    require!(
        [at.x, at.y, at.z]
            .iter()
            .all(|coordinate| coordinate.abs() < MAX_COORDINATE),
        "({}, {}) is out of range: coordinates must be numbers smaller than {MAX_COORDINATE}",
        at.x,
        at.y
    );
    Ok(())
}
