//! What the graph ludemes return, and the outlines and points that they share.

use gdc_source::{Code, Span};

use super::dimensions::{Dim, Size};
use crate::board::draw::Border;
use crate::board::{BoardError, Built, Graph, Point, Polygon, SiteType};
use crate::ludemes::Lowerer;
use crate::ludemes::declare::{Lowered, choice, kind};
use crate::ludemes::floats::Measure;

type Drawn<T> = Result<T, (Span, BoardError)>;

/// A graph that is not drawn yet, since its size counts the sites played on, and `use:` comes after it.
pub(crate) struct Drawing(Box<dyn FnOnce(SiteType) -> Drawn<Graph>>);

kind!(Drawing, "a graph");

impl Drawing {
    /// A graph drawn from nothing. A failure is blamed on the ludeme being lowered.
    pub(super) fn new(
        cx: &Lowerer,
        draw: impl FnOnce(SiteType) -> Built<Graph> + 'static,
    ) -> Lowered<Self> {
        Self::of_all(cx, Vec::new(), |_, on| draw(on))
    }

    /// A graph made from this one.
    pub(super) fn then(
        self,
        cx: &Lowerer,
        change: impl FnOnce(Graph) -> Built<Graph> + 'static,
    ) -> Lowered<Self> {
        Self::of_all(cx, vec![self], |mut graphs, _| change(graphs.remove(0)))
    }

    /// A graph made from several.
    pub(super) fn of_all(
        cx: &Lowerer,
        parts: Vec<Self>,
        combine: impl FnOnce(Vec<Graph>, SiteType) -> Built<Graph> + 'static,
    ) -> Lowered<Self> {
        let span = cx.span();
        Ok(Self(Box::new(move |on| {
            let graphs = parts
                .into_iter()
                .map(|part| part.0(on))
                .collect::<Drawn<_>>()?;
            combine(graphs, on).map_err(|error| (span, error))
        })))
    }

    pub(super) fn draw(self, cx: &mut Lowerer, on: SiteType) -> Lowered<Graph> {
        self.0(on).map_err(|(span, BoardError(why))| cx.error_at(span, Code::InvalidBoard, why))
    }
}

kind!(Polygon, "a polygon");

choice!(
    enum Outline {
        Polygon(Polygon),
        Sides(Vec<Size>),
    }
);

impl From<Outline> for Border {
    fn from(outline: Outline) -> Self {
        match outline {
            Outline::Polygon(polygon) => Self::Polygon(polygon),
            Outline::Sides(sides) => Self::Sides(sides.into_iter().map(Size::get).collect()),
        }
    }
}

/// `{x y}` or `{x y z}`.
pub(super) type Coordinates = Vec<Measure>;

/// Ludii oddity: a point with fewer than two coordinates is left out, and so is an edge or a cell that has one.
pub(super) fn point(coordinates: &Coordinates) -> Option<Point> {
    let [x, y, rest @ ..] = &coordinates[..] else {
        return None;
    };
    Some(Point {
        x: x.0,
        y: y.0,
        z: rest.first().map_or(0.0, |z| z.0),
    })
}

pub(super) fn points(list: &[Coordinates]) -> Vec<Point> {
    list.iter().filter_map(point).collect()
}

/// The first two points of each item.
pub(super) fn segments(list: &[Vec<Coordinates>]) -> Vec<[Point; 2]> {
    list.iter()
        .filter_map(|ends| Some([point(ends.first()?)?, point(ends.get(1)?)?]))
        .collect()
}

/// A negative number becomes one that no graph has.
pub(super) fn numbers(list: &[Dim]) -> Vec<u32> {
    list.iter().map(|number| number.0 as u32).collect()
}
