//! Every question that rules ask about the sites of one type.
//!
//! After its first use, no query allocates or hashes. A query that returns a list returns an empty one for a site that
//! is off the board.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use super::areas::{self, Area, Areas};
use super::coordinates::Coordinates;
use super::outline::Shape;
use super::radials::{Axes, Axis, Radials};
use super::steps::{self, Step, Supported};
use super::{
    Absolute, DirectionSet, Directions, Graph, Point, Relation, Relative, Site, SiteType, Table,
    Turtle,
};

type PerDirection<T> = [OnceLock<Box<T>>; Absolute::VALUES.len()];
type PerRelation<T> = [OnceLock<T>; Relation::VALUES.len()];
type DistanceRows = Vec<OnceLock<Box<[u32]>>>;

/// A board's cells, vertices or edges.
pub struct Sites {
    kind: SiteType,
    shape: Arc<Shape>,
    positions: Vec<Point>,
    all_steps: OnceLock<Table<Step>>,
    steps: [PerDirection<Table<Site>>; 3],
    radials: PerDirection<Radials>,
    axes: PerDirection<Axes>,
    supported: PerRelation<Supported>,
    distances: PerRelation<DistanceRows>,
    sightlines: OnceLock<Vec<OnceLock<Box<[DirectionSet]>>>>,
    ways: OnceLock<Vec<OnceLock<Table<Absolute>>>>,
    incident: [OnceLock<Table<Site>>; 3],
    coordinates: OnceLock<Coordinates>,
    areas: OnceLock<Areas>,
    phases: OnceLock<(Vec<u8>, Table<Site>)>,
}

impl std::fmt::Debug for Sites {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} sites of type {:?}", self.count(), self.kind)
    }
}

fn unbuilt<T, const N: usize>() -> [OnceLock<T>; N] {
    [const { OnceLock::new() }; N]
}

impl Sites {
    pub(super) fn new(kind: SiteType, shape: Arc<Shape>) -> Self {
        Self {
            kind,
            positions: shape.graph.positions(kind),
            shape,
            all_steps: OnceLock::new(),
            steps: [unbuilt(), unbuilt(), unbuilt()],
            radials: unbuilt(),
            axes: unbuilt(),
            supported: unbuilt(),
            distances: unbuilt(),
            sightlines: OnceLock::new(),
            ways: OnceLock::new(),
            incident: unbuilt(),
            coordinates: OnceLock::new(),
            areas: OnceLock::new(),
            phases: OnceLock::new(),
        }
    }

    pub(super) fn graph(&self) -> &Graph {
        &self.shape.graph
    }

    /// How many sites there are; they are numbered from 0.
    #[inline]
    pub fn count(&self) -> usize {
        self.positions.len()
    }

    /// The site with this number, if the board has one.
    #[inline]
    pub fn checked(&self, number: i32) -> Option<Site> {
        ((number as usize) < self.count()).then_some(number as Site)
    }

    /// Where a site of the board is drawn.
    pub fn position(&self, site: Site) -> Point {
        self.positions[site as usize]
    }

    // Coordinates. Each of these needs a site that is on the board.

    fn coordinates(&self) -> &Coordinates {
        self.coordinates.get_or_init(|| {
            Coordinates::new(
                self.graph(),
                self.kind,
                &self.positions,
                self.shape.by_ground_plan,
            )
        })
    }

    /// A name such as `C4`; an edge's is its number.
    pub fn label(&self, site: Site) -> &str {
        &self.coordinates().labels[site as usize]
    }

    /// The first site with this label. Edges cannot be found by label.
    pub fn find(&self, label: &str) -> Option<Site> {
        let labels = if self.kind == SiteType::Edge {
            &[][..]
        } else {
            &self.coordinates().labels
        };
        labels
            .iter()
            .position(|candidate| candidate == label)
            .map(|site| site as Site)
    }

    pub fn row(&self, site: Site) -> u32 {
        self.coordinates().rows.of_site[site as usize]
    }

    pub fn column(&self, site: Site) -> u32 {
        self.coordinates().columns.of_site[site as usize]
    }

    pub fn layer(&self, site: Site) -> u32 {
        self.coordinates().layers.of_site[site as usize]
    }

    /// The site's colour in a chequering of the board.
    pub fn phase(&self, site: Site) -> u32 {
        self.phasing().0[site as usize].into()
    }

    // Fixed regions, each in ascending order.

    /// The sites of each row, from the bottom.
    pub fn rows(&self) -> &Table<Site> {
        &self.coordinates().rows.members
    }

    /// The sites of each column, from the left.
    pub fn columns(&self) -> &Table<Site> {
        &self.coordinates().columns.members
    }

    /// The sites of each layer, from the ground.
    pub fn layers(&self) -> &Table<Site> {
        &self.coordinates().layers.members
    }

    /// The sites of each phase.
    pub fn phases(&self) -> &Table<Site> {
        &self.phasing().1
    }

    fn phasing(&self) -> &(Vec<u8>, Table<Site>) {
        self.phases
            .get_or_init(|| areas::phases(self.graph(), self.kind))
    }

    /// The corners, a side, the centre and so on.
    pub fn area(&self, area: Area) -> &[Site] {
        self.areas
            .get_or_init(|| Areas::new(&self.shape, self.kind, &self.positions))
            .get(area)
    }

    // Neighbours.

    pub(super) fn all_steps(&self) -> &Table<Step> {
        self.all_steps
            .get_or_init(|| steps::all_steps(self.graph(), self.kind))
    }

    /// The sites of this type one step away, clockwise from north.
    #[inline]
    pub fn steps(&self, site: Site, direction: Absolute) -> &[Site] {
        self.step_table(direction, self.kind).get(site)
    }

    /// For each site, the sites of type `to` one step away, clockwise from north.
    #[inline]
    pub fn step_table(&self, direction: Absolute, to: SiteType) -> &Table<Site> {
        self.steps[to as usize][direction as usize].get_or_init(|| {
            let wanted = |step: &&Step| step.to_type == to && step.directions.contains(direction);
            let from = |site| {
                self.all_steps()
                    .get(site)
                    .iter()
                    .filter(wanted)
                    .map(|step| step.to)
            };
            Box::new((0..self.count() as Site).map(from).collect())
        })
    }

    /// The sites in this relation to `site`, clockwise from north.
    #[inline]
    pub fn neighbours(&self, site: Site, relation: Relation) -> &[Site] {
        self.steps(site, relation.into())
    }

    /// The sites of type `to` that touch `site`: a cell's in order round it, an edge's two ends, the rest ascending.
    /// Within one type, a site touches only itself.
    pub fn incident(&self, site: Site, to: SiteType) -> &[Site] {
        self.incident[to as usize]
            .get_or_init(|| self.graph().incidence(self.kind, to))
            .get(site)
    }

    /// The number of steps from a site of the board to every site; 0 where there is no path.
    pub fn distances_from(&self, site: Site, relation: Relation) -> &[u32] {
        let rows =
            self.distances[relation as usize].get_or_init(|| vec![OnceLock::new(); self.count()]);
        rows[site as usize].get_or_init(|| {
            let mut distances = vec![0; self.count()];
            let mut queue = VecDeque::from([site]);
            while let Some(at) = queue.pop_front() {
                for &next in self.neighbours(at, relation) {
                    if next != site && distances[next as usize] == 0 {
                        distances[next as usize] = distances[at as usize] + 1;
                        queue.push_back(next);
                    }
                }
            }
            distances.into()
        })
    }

    // Lines.

    /// The straight paths that leave `site`, clockwise from north. Each starts with `site` and has two sites or more.
    #[inline]
    pub fn radials(
        &self,
        site: Site,
        direction: Absolute,
    ) -> impl ExactSizeIterator<Item = &[Site]> + Clone {
        self.radial_table(direction).from(site)
    }

    /// The radials of every site.
    #[inline]
    pub fn radial_table(&self, direction: Absolute) -> &Radials {
        self.radials[direction as usize].get_or_init(|| Box::new(Radials::new(self, direction)))
    }

    /// The lines through `site`: its radials, less those that are the opposite of an earlier one, with their opposites.
    #[inline]
    pub fn axes(
        &self,
        site: Site,
        direction: Absolute,
    ) -> impl ExactSizeIterator<Item = Axis<'_>> + Clone {
        self.axes[direction as usize]
            .get_or_init(|| Box::new(Axes::new(self, direction)))
            .through(self, site)
    }

    pub(super) fn kind(&self) -> SiteType {
        self.kind
    }

    // Headings.

    fn supported(&self, relation: Relation) -> &Supported {
        self.supported[relation as usize].get_or_init(|| Supported::new(self, relation))
    }

    /// The specific headings in which some site has a neighbour in this relation, clockwise from north.
    pub fn directions(&self, relation: Relation) -> &[Absolute] {
        &self.supported(relation).anywhere
    }

    /// The specific headings in which this site has a neighbour in this relation.
    pub fn directions_at(&self, site: Site, relation: Relation) -> &[Absolute] {
        self.supported(relation).by_site.get(site)
    }

    /// [`Self::directions_at`] the site if one is given, else [`Self::directions`], as a set.
    pub fn direction_set(&self, by_site: Option<Site>, relation: Relation) -> DirectionSet {
        match by_site {
            Some(site) => self.directions_at(site, relation).iter().copied().collect(),
            None => self.supported(relation).set,
        }
    }

    /// The headings that `relatives` stand for, in order, for a piece that faced `facing` and has since been turned
    /// `rotation` notches to the right. `by_site` limits the headings to those of one site (`bySite:True`).
    /// `SameDirection` and `OppositeDirection` add nothing: see [`Self::heading_between`].
    pub fn resolve(
        &self,
        relatives: &[Relative],
        facing: impl Into<Absolute>,
        rotation: u32,
        relation: Relation,
        by_site: Option<Site>,
    ) -> Directions {
        let supported = self.direction_set(by_site, relation);
        let mut facing = facing.into();
        // After the first notch the facing cycles with a period of at most 16, which divides this number.
        const FULL_CYCLES: u32 = 720_720;
        for _ in 0..rotation.min(1 + rotation.saturating_sub(1) % FULL_CYCLES) {
            facing = facing.next_among(1, supported).unwrap_or(facing);
        }
        let mut headings = Directions::new();
        for relative in relatives {
            relative.resolve(facing, supported, &mut headings);
        }
        headings
    }

    /// Those of `candidates`, which are supported headings, along which a radial from `from` reaches `to`, once for each such radial.
    fn headings_between(
        &self,
        from: Site,
        to: Site,
        candidates: &[Absolute],
    ) -> impl Iterator<Item = Absolute> {
        let leading = self.sightlines(from, to);
        candidates
            .iter()
            .filter(move |&&heading| leading.contains(heading))
            .flat_map(move |&heading| {
                self.radials(from, heading)
                    .filter(move |radial| radial[1..].contains(&to))
                    .map(move |_| heading)
            })
    }

    /// The heading of each radial that leads from one site of the board to another.
    #[inline]
    pub fn ways_between(&self, from: Site, to: Site) -> &[Absolute] {
        let rows = self
            .ways
            .get_or_init(|| (0..self.count()).map(|_| OnceLock::new()).collect());
        let ways_to = |to| self.headings_between(from, to, self.directions(Relation::All));
        rows[from as usize]
            .get_or_init(|| (0..self.count() as Site).map(ways_to).collect())
            .get(to)
    }

    /// The supported headings along which a radial from `from` reaches `to`.
    #[inline]
    pub fn sightlines(&self, from: Site, to: Site) -> DirectionSet {
        let row = self
            .sightlines
            .get_or_init(|| vec![OnceLock::new(); self.count()])
            .get(from as usize);
        row.and_then(|row| {
            row.get_or_init(|| self.sightlines_from(from))
                .get(to as usize)
        })
        .copied()
        .unwrap_or_default()
    }

    /// For each site, the supported headings along which a radial from `from` reaches it.
    fn sightlines_from(&self, from: Site) -> Box<[DirectionSet]> {
        use Relation::{Adjacent, All, Diagonal, OffDiagonal, Orthogonal};
        let supported = [All, Adjacent, Orthogonal, Diagonal, OffDiagonal]
            .into_iter()
            .flat_map(|relation| self.directions(relation));
        let mut row = vec![DirectionSet::default(); self.count()];
        for heading in supported.copied().collect::<DirectionSet>().iter() {
            self.radials(from, heading)
                .flat_map(|radial| &radial[1..])
                .for_each(|&to| row[to as usize].insert(heading));
        }
        row.into()
    }

    /// The first supported heading that leads from `from` to `to`. With the last move's sites this is `SameDirection`,
    /// and with them swapped `OppositeDirection`.
    pub fn heading_between(
        &self,
        from: Site,
        to: Site,
        relation: Relation,
        by_site: Option<Site>,
    ) -> Option<Absolute> {
        let candidates = by_site.map_or(self.directions(relation), |site| {
            self.directions_at(site, relation)
        });
        self.headings_between(from, to, candidates).next()
    }

    // Turtle walks.

    /// Follows a walk, calling `visit` on each site entered. Returns where it ends, or `None` if it leaves the board.
    pub fn walk(
        &self,
        from: Site,
        mut facing: Absolute,
        walk: &[Turtle],
        mut visit: impl FnMut(Site),
    ) -> Option<Site> {
        let supported = self.supported(Relation::Orthogonal).set;
        let mut at = from;
        for instruction in walk {
            match instruction {
                Turtle::F => {
                    at = *self.steps(at, facing).last()?;
                    visit(at);
                }
                Turtle::L => facing = facing.next_among(-1, supported)?,
                Turtle::R => facing = facing.next_among(1, supported)?,
            }
        }
        Some(at)
    }

    /// Where `walks` end, repeats included, setting out in every orthogonal heading, or only in the first.
    pub fn walk_ends(
        &self,
        from: Site,
        walks: &[Vec<Turtle>],
        rotations: bool,
    ) -> impl Iterator<Item = Site> {
        let facings = self
            .directions(Relation::Orthogonal)
            .iter()
            .take(if rotations { usize::MAX } else { 1 });
        facings.flat_map(move |&facing| {
            walks
                .iter()
                .filter_map(move |walk| self.walk(from, facing, walk, |_| {}))
        })
    }
}
