//! The regions that follow from a board's shape alone, and its chequering.

use std::collections::VecDeque;

use super::geometry::Bounds;
use super::outline::Shape;
use super::{Compass, Graph, Point, Site, SiteType, Table};

/// A region that every board has, though it may be empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Area {
    /// Also known as the outer sites.
    Perimeter,
    Inner,
    Corners,
    ConvexCorners,
    ConcaveCorners,
    Centre,
    Top,
    Bottom,
    Left,
    Right,
    /// The cells with the most sides, and the others.
    Major,
    Minor,
    /// Edges by slope: `Axial` is `Horizontal` or `Vertical`, and `Angled` is `Slash` or `Slosh`.
    Axial,
    Horizontal,
    Vertical,
    Angled,
    Slash,
    Slosh,
    /// The perimeter between two corners. Only the eight main winds name sides.
    Side(Compass),
}

#[rustfmt::skip]
const AREAS: [Area; 26] = {
    use {Area::*, Compass::*};
    [
        Perimeter, Inner, Corners, ConvexCorners, ConcaveCorners, Centre, Top, Bottom, Left, Right, Major, Minor,
        Axial, Horizontal, Vertical, Angled, Slash, Slosh,
        Side(N), Side(NE), Side(E), Side(SE), Side(S), Side(SW), Side(W), Side(NW),
    ]
};

/// The sites of one type in each [`Area`].
pub(super) struct Areas(Table<Site>);

impl Areas {
    pub(super) fn new(shape: &Shape, kind: SiteType, positions: &[Point]) -> Self {
        const LEVEL: f64 = 0.01;
        let (graph, places) = (&shape.graph, shape.places(kind));
        let Bounds { low, high } = Bounds::of(positions);
        let most_sides = graph
            .faces
            .iter()
            .map(|face| face.vertices.len())
            .max()
            .unwrap_or(0);
        let is_major =
            |site| (kind == SiteType::Cell).then(|| graph.face(site).vertices.len() == most_sides);
        let slope = |site| {
            let [a, b] = (kind == SiteType::Edge).then(|| graph.segment(site))?;
            Some((b - a).sector(16) % 8)
        };

        // The centre is nearest, by squared distance, to the corners and, on small boards, to the perimeter.
        let rim = (0..places.len()).filter(|&site| places[site].on_perimeter && places.len() < 100);
        let anchors: Vec<usize> = rim
            .chain((0..places.len()).filter(|&site| places[site].is_corner()))
            .collect();
        let remoteness = |&at: &Point| {
            anchors
                .iter()
                .map(|&anchor| (positions[anchor] - at).flat())
                .map(|by| by.dot(by))
                .sum()
        };
        let remoteness: Vec<f64> = positions.iter().map(remoteness).collect();
        let least = remoteness.iter().copied().fold(f64::INFINITY, f64::min);

        let holds = |area: Area, site: Site| {
            let (place, at) = (places[site as usize], positions[site as usize]);
            match area {
                Area::Perimeter => place.on_perimeter,
                Area::Inner => !place.on_perimeter,
                Area::Corners => place.is_corner(),
                Area::ConvexCorners => place.convex,
                Area::ConcaveCorners => place.concave,
                Area::Centre => remoteness[site as usize] - least < 0.0001,
                Area::Top => high.y - at.y < LEVEL,
                Area::Bottom => at.y - low.y < LEVEL,
                Area::Left => at.x - low.x < LEVEL,
                Area::Right => high.x - at.x < LEVEL,
                Area::Major => is_major(site) == Some(true),
                Area::Minor => is_major(site) == Some(false),
                Area::Axial => matches!(slope(site), Some(0 | 4)),
                Area::Horizontal => slope(site) == Some(0),
                Area::Vertical => slope(site) == Some(4),
                Area::Angled => matches!(slope(site), Some(1..=3 | 5..)),
                Area::Slash => matches!(slope(site), Some(1..=3)),
                Area::Slosh => matches!(slope(site), Some(5..)),
                Area::Side(side) => place.sides >> side as u32 & 1 != 0,
            }
        };
        let holds = &holds;
        Self(
            AREAS
                .into_iter()
                .map(|area| graph.all(kind).filter(move |&site| holds(area, site)))
                .collect(),
        )
    }

    pub(super) fn get(&self, area: Area) -> &[Site] {
        AREAS
            .iter()
            .position(|&listed| listed == area)
            .map_or(&[], |index| self.0.get(index as u32))
    }
}

/// Colours the sites greedily so that bordering ones differ. Gives each site's colour and each colour's sites.
pub(super) fn phases(graph: &Graph, kind: SiteType) -> (Vec<u8>, Table<Site>) {
    /// A site that borders all the other colours takes this one regardless.
    const LAST: u8 = 4;
    let bordering: Table<Site> = graph
        .all(kind)
        .map(|site| graph.bordering(kind, site))
        .collect();
    let mut colours: Vec<Option<u8>> = vec![None; bordering.len()];
    let used_round = |site: Site, colours: &[Option<u8>]| {
        bordering
            .get(site)
            .iter()
            .filter_map(|&other| colours[other as usize])
            .fold(0u8, |used, colour| used | 1 << colour)
    };
    let mut queue = VecDeque::new();
    for start in graph.all(kind) {
        queue.push_back(start);
        while let Some(site) = queue.pop_front() {
            if colours[site as usize].is_some() {
                continue;
            }
            colours[site as usize] =
                Some(LAST.min(used_round(site, &colours).trailing_ones() as u8));
            for &other in bordering
                .get(site)
                .iter()
                .filter(|&&other| colours[other as usize].is_none())
            {
                // Sites with little choice left go first.
                if used_round(other, &colours).count_ones() > 1 {
                    queue.push_front(other)
                } else {
                    queue.push_back(other)
                }
            }
        }
    }
    let colours: Vec<u8> = colours.into_iter().flatten().collect();
    let of_colour = |colour| {
        graph
            .all(kind)
            .filter(|&site| colours[site as usize] == colour)
            .collect::<Vec<_>>()
    };
    let members = (0..=LAST).map(of_colour).collect();
    (colours, members)
}
