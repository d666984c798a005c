//! Finding the faces that a graph's edges enclose.

use super::geometry::{EPSILON, Locator, Polygon, cyclic_pairs, meeting, ranked};
use super::graph::{Face, Ring};
use super::{Graph, Site, SiteType};

/// A longer boundary encloses a hole, not a cell.
const MAX_SIDES: usize = 32;

/// Whether a face may be bounded by an edge that crosses another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Crossings {
    Allowed,
    Refused,
}

impl Graph {
    /// The face with these corners, in either sense and from any of them.
    pub(super) fn find_face(&self, corners: &[Site]) -> Option<Site> {
        let same = |&face: &Site| {
            let ring = &self.face(face).vertices;
            let count = ring.len();
            let Some(start) = ring.iter().position(|&vertex| vertex == corners[0]) else {
                return false;
            };
            let follows = |stride: usize| {
                (0..count).all(|n| ring[(start + n * stride) % count] == corners[n])
            };
            count == corners.len() && (follows(1) || follows(count - 1))
        };
        self.vertex(*corners.first()?)
            .faces
            .iter()
            .copied()
            .filter(same)
            .min()
    }

    /// Makes a face of these corners, unless it exists already or an edge round it is missing.
    pub(super) fn add_face(&mut self, corners: &[Site]) {
        if corners.is_empty() || self.find_face(corners).is_some() {
            return;
        }
        let Some(edges) = cyclic_pairs(corners)
            .map(|(a, b)| self.find_edge(a, b))
            .collect::<Option<Ring>>()
        else {
            return;
        };
        let face = self.count(SiteType::Cell);
        for (&corner, &edge) in corners.iter().zip(&edges) {
            let on_the_right = self.ends(edge)[0] == corner;
            self.edge_mut(edge).sides[usize::from(on_the_right)] = Some(face);
            self.vertex_mut(corner).faces.push(face);
        }
        self.faces.push(Face {
            at: self.middle(corners),
            vertices: corners.into(),
            edges,
        });
    }

    pub(super) fn clear_faces(&mut self) {
        self.faces.clear();
        self.all(SiteType::Vertex)
            .for_each(|vertex| self.vertex_mut(vertex).faces.clear());
        self.all(SiteType::Edge)
            .for_each(|edge| self.edge_mut(edge).sides = [None; 2]);
    }

    /// Replaces the faces with those that the edges enclose, numbered by their lowest vertex.
    pub fn trace_faces(&mut self, crossings: Crossings) {
        self.clear_faces();
        let barred = if crossings == Crossings::Refused {
            self.crossing_an_earlier_edge()
        } else {
            Vec::new()
        };
        let mut outline = Polygon::default();
        for start in self.all(SiteType::Vertex) {
            for behind in self.bordering(SiteType::Vertex, start) {
                let Some(corners) = self.circuit(start, behind, &barred) else {
                    continue;
                };
                outline.0.clear();
                outline
                    .0
                    .extend(corners.iter().map(|&corner| self.vertex(corner).at));
                if corners.len() >= 3 && outline.is_clockwise() {
                    self.add_face(&corners);
                }
            }
        }
    }

    /// Finishes a graph that was given as bare vertices and edges.
    pub(super) fn with_faces(mut self) -> Self {
        self.trace_faces(Crossings::Allowed);
        for vertex in self.all(SiteType::Vertex) {
            let hub = self.vertex(vertex);
            let faces = ranked(hub.faces.clone(), |&face| {
                (self.face(face).at - hub.at).angle()
            })
            .collect();
            self.vertex_mut(vertex).faces = faces;
        }
        self
    }

    /// The vertices joined to `at`, anticlockwise from the one after `behind`; the way back itself is left out.
    pub(super) fn exits(&self, at: Site, behind: Site) -> impl Iterator<Item = Site> {
        let ring = &self.vertex(at).edges;
        let back = ring
            .iter()
            .position(|&edge| self.across(edge, at) == behind)
            .unwrap_or(0);
        (1..ring.len()).map(move |turn| self.across(ring[(back + turn) % ring.len()], at))
    }

    /// Takes the sharpest right turn within one layer at each vertex, and gives the way round if it closes cleanly.
    fn circuit(&self, start: Site, mut behind: Site, barred: &[bool]) -> Option<Ring> {
        let height = self.vertex(start).at.z;
        let mut corners = Ring::from_slice(&[start]);
        let mut at = start;
        while corners.len() <= MAX_SIDES {
            let next = self
                .exits(at, behind)
                .find(|&next| (self.vertex(next).at.z - height).abs() < 0.0001)?;
            if next == start {
                return Some(corners);
            }
            if corners.contains(&next)
                || (!barred.is_empty() && barred[self.find_edge(at, next)? as usize])
            {
                return None;
            }
            corners.push(next);
            (behind, at) = (at, next);
        }
        None
    }

    /// Whether two edges meet, seen from above, without sharing an end.
    pub fn edges_cross(&self, first: Site, second: Site) -> bool {
        let (first, second) = (self.segment(first), self.segment(second));
        let within = |fraction: &f64| (-EPSILON..=1.0 + EPSILON).contains(fraction);
        meeting(first, second).is_some_and(|fractions| fractions.iter().all(within))
            && first
                .iter()
                .all(|&a| second.iter().all(|&b| (a - b).flat().length() >= 0.001))
    }

    /// Ludii oddity: of two edges that cross, only the later one is kept from bounding a face.
    fn crossing_an_earlier_edge(&self) -> Vec<bool> {
        let reach = 1.001
            * self
                .all(SiteType::Edge)
                .map(|edge| self.edge_length(edge))
                .fold(0.0, f64::max);
        let middles = self.positions(SiteType::Edge);
        let locator = Locator::new(2.0 * reach, middles.iter().copied());
        let crosses = |edge: Site| {
            locator
                .around(middles[edge as usize], reach)
                .any(|other| other < edge && self.edges_cross(edge, other))
        };
        self.all(SiteType::Edge).map(crosses).collect()
    }
}
