//! Tilings by more than one kind of regular polygon.

use std::f64::consts::{PI, TAU};

use super::lattice::{
    Border, ROOT_3, Spot, Stencil, block, leaning, on_corner, prism, stamp, upright,
};
use super::sixfold::flat_hexagon;
use crate::geometry::point;
use crate::{Built, Graph, Point, reshape};

/// Named for the polygons that meet at a vertex: `T488` has a square and two octagons.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(non_camel_case_types)] // spelt as in the language
pub enum Tiling {
    T31212,
    T3464,
    T488,
    T33434,
    T33336,
    T33344,
    T3636,
    T4612,
    T333333_33434,
}

const HEIGHT: f64 = ROOT_3 / 2.0;

fn octagon_width() -> f64 {
    1.0 + 2.0 / 2f64.sqrt()
}

impl Tiling {
    /// Where the motif goes for a spot.
    fn place(self, spot: Spot) -> Point {
        let (row, column) = (f64::from(spot.0), f64::from(spot.1));
        // The pitch of dodecagons is cut to seven decimals, as in Ludii.
        let dodecagons = |pitch: f64| leaning(pitch, pitch * ROOT_3 / 2.0)(spot);
        match self {
            Self::T31212 => dodecagons(3.732_050_8),
            Self::T4612 => dodecagons(4.732_050_8),
            Self::T3464 => on_corner((3.0 + ROOT_3) / 2.0, 1.0 + ROOT_3)(spot),
            Self::T488 => upright(octagon_width())(spot),
            Self::T33434 => on_corner((1.0 + ROOT_3) / 2.0, 1.0 + ROOT_3)(spot),
            Self::T33336 => point(
                column * 2.5 - row * 2.0,
                row * 2.0 * HEIGHT + column * HEIGHT,
            ),
            Self::T33344 => point(column + 0.5 * row, row * (1.0 + HEIGHT)),
            Self::T3636 => leaning(2.0, ROOT_3)(spot),
            Self::T333333_33434 => on_corner(1.5 + ROOT_3, 2.0 + ROOT_3)(spot),
        }
    }

    /// The points round one spot. Their order decides the numbering of `T488`, and ties elsewhere.
    fn motif(self) -> Vec<Point> {
        // Points of the triangular lattice, in half units across and rows up.
        let triangular = |points: &[(i32, i32)]| -> Vec<Point> {
            points
                .iter()
                .map(|&(x, y)| point(f64::from(x) * 0.5, f64::from(y) * HEIGHT))
                .collect()
        };
        let hexagon = [(-1, 1), (1, 1), (2, 0), (1, -1), (-1, -1), (-2, 0)];
        match self {
            Self::T31212 | Self::T4612 => {
                let corner = |n: i32| PI / 12.0 + f64::from(n) / 12.0 * TAU;
                (0..12)
                    .map(|n| Point::polar(1.0 / (2.0 - ROOT_3).sqrt(), corner(n)))
                    .collect()
            }
            Self::T3464 | Self::T333333_33434 => {
                let radius = (1.0 + HEIGHT) / 15f64.to_radians().cos();
                let rim =
                    (0..12).map(|n| Point::polar(radius, f64::from(15 + 30 * n).to_radians()));
                triangular(&hexagon).into_iter().chain(rim).collect()
            }
            Self::T488 => {
                let far = octagon_width() / 2.0;
                let east = [
                    point(0.5, far),
                    point(far, 0.5),
                    point(far, -0.5),
                    point(0.5, -far),
                ];
                east.into_iter()
                    .chain(east.map(|corner| corner * -1.0))
                    .collect()
            }
            Self::T33434 => {
                let wide = 0.5 + HEIGHT;
                let south = [
                    point(-0.5, -wide),
                    point(0.5, -wide),
                    point(-wide, -HEIGHT),
                    point(wide, -HEIGHT),
                ];
                let rest = [point(0, -0.5), point(-1.0 - HEIGHT, 0), point(-HEIGHT, 0)];
                let half = || south.into_iter().chain(rest);
                let mirrored = [point(HEIGHT, 0), point(1.0 + HEIGHT, 0), point(0, 0.5)];
                half()
                    .chain(mirrored)
                    .chain([2, 3, 0, 1].map(|n| point(south[n].x, -south[n].y)))
                    .collect()
            }
            Self::T33336 => {
                let rim = [(-2, 2), (0, 2), (2, 2), (3, 1), (4, 0), (3, -1)];
                triangular(&[hexagon, rim, rim.map(|(x, y)| (-x, -y))].concat())
            }
            Self::T33344 => vec![point(0, 0), point(1, 0), point(1, 1), point(0, 1)],
            Self::T3636 => flat_hexagon().into(),
        }
    }
}

pub fn tiling(tiling: Tiling, size: i32, length: Option<i32>) -> Built<Graph> {
    use Tiling::*;
    let spots: Box<dyn Iterator<Item = Spot>> = match (tiling, length) {
        (T33434, _) => Box::new(block(size, size)),
        (T488 | T33344, _) | (T3464, Some(_)) => Box::new(block(size, length.unwrap_or(size))),
        (T3636, Some(length)) => Box::new(block(2 * size - 1, 2 * length - 1)),
        _ => Box::new(prism(size, size)),
    };
    let graph = stamp(spots.map(|spot| tiling.place(spot)), &tiling.motif())?;
    // Ludii oddity: this one keeps the order in which it was drawn.
    Ok(if tiling == T488 {
        graph
    } else {
        graph.renumbered()
    })
}

/// Ludii oddity: four of the tilings ignore the border and come in one size.
pub fn tiling_within(kind: Tiling, border: &Border) -> Built<Graph> {
    use Tiling::*;
    let mut motif = kind.motif();
    if kind == T3464 {
        motif
            .iter_mut()
            .for_each(|corner| *corner = point(corner.y, corner.x));
    }
    let place = |spot| {
        if kind == T3464 {
            leaning(1.0 + ROOT_3, (3.0 + ROOT_3) / 2.0)(spot)
        } else {
            kind.place(spot)
        }
    };
    let polygon = match (kind, border) {
        (T333333_33434, _) => return tiling(kind, 2, None),
        (T33434, Border::Polygon(polygon)) => {
            return reshape::keep(&tiling(kind, 5, None)?, polygon);
        }
        (T33434 | T4612 | T31212 | T33336, _) => return tiling(kind, 3, None),
        (T488, _) => border.squared([point(1, 0), point(0, 1), point(-1, 0), point(0, -1)]),
        (T3464 | T33344 | T3636, _) => border.sixfold(place),
    };
    Ok(stamp(Stencil::new(polygon, 2)?.fill(place), &motif)?.renumbered())
}
