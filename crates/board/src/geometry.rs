//! Points, polygons, and a grid for finding what lies near a point.
//!
//! Rounding decides ties between sites, and so their numbers: take care before rearranging a formula here.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::f64::consts::TAU;
use std::ops::{Add, Mul, Sub};

use smallvec::SmallVec;

/// Lengths and areas below this count as zero.
pub(super) const EPSILON: f64 = 1e-5;

/// A position, or the displacement between two. `y` grows northwards and `z` upwards.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

/// A point on the ground.
pub fn point(x: impl Into<f64>, y: impl Into<f64>) -> Point {
    Point {
        x: x.into(),
        y: y.into(),
        z: 0.0,
    }
}

impl Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self {
            x: self.x + other.x,
            y: self.y + other.y,
            z: self.z + other.z,
        }
    }
}

impl Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self {
            x: self.x - other.x,
            y: self.y - other.y,
            z: self.z - other.z,
        }
    }
}

impl Mul<f64> for Point {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        Self {
            x: self.x * factor,
            y: self.y * factor,
            z: self.z * factor,
        }
    }
}

impl Point {
    pub fn polar(radius: f64, angle: f64) -> Self {
        point(radius * angle.cos(), radius * angle.sin())
    }

    pub fn mean(points: impl Iterator<Item = Self>) -> Self {
        let (sum, count) = points.fold((Self::default(), 0.0), |(sum, count), next| {
            (sum + next, count + 1.0)
        });
        let count = f64::max(count, 1.0);
        Self {
            x: sum.x / count,
            y: sum.y / count,
            z: sum.z / count,
        }
    }

    /// The point below this one on the ground.
    pub fn flat(self) -> Self {
        point(self.x, self.y)
    }

    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    /// Positive if `other` points to the left of this displacement, seen from above.
    pub fn cross(self, other: Self) -> f64 {
        self.x * other.y - self.y * other.x
    }

    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    pub(super) fn taxicab_length(self) -> f64 {
        self.x.abs() + self.y.abs() + self.z.abs()
    }

    pub fn unit(self) -> Self {
        let length = self.length();
        if length < EPSILON {
            self
        } else {
            Self {
                x: self.x / length,
                y: self.y / length,
                z: self.z / length,
            }
        }
    }

    /// Radians anticlockwise from east, in (-π, π].
    pub fn angle(self) -> f64 {
        self.y.atan2(self.x)
    }

    /// Which of `count` equal sectors this displacement points into, anticlockwise from the one centred on east.
    pub(super) fn sector(self, count: usize) -> usize {
        let width = TAU / count as f64;
        let angle = self.angle();
        ((if angle < 0.0 { angle + TAU } else { angle } + width / 2.0) / width) as usize % count
    }

    /// Turned anticlockwise about the origin.
    pub fn rotated(self, angle: f64) -> Self {
        let (sin, cos) = (angle.sin(), angle.cos());
        Self {
            x: self.x * cos - self.y * sin,
            y: self.y * cos + self.x * sin,
            z: self.z,
        }
    }

    /// The point a fraction of the way to `other`.
    pub fn towards(self, other: Self, fraction: f64) -> Self {
        self + (other - self) * fraction
    }

    /// The distance, seen from above, to the line through `a` and `b`.
    pub fn distance_to_line(self, a: Self, b: Self) -> f64 {
        let (along, offset) = ((b - a).flat(), (self - a).flat());
        if along.taxicab_length() < EPSILON {
            return offset.length();
        }
        let area = along.cross(offset);
        (area * area / along.dot(along)).sqrt()
    }
}

/// Orders finite numbers, with the two zeros equal.
pub(super) fn ascending(a: f64, b: f64) -> Ordering {
    (a + 0.0).total_cmp(&(b + 0.0))
}

/// The items in ascending order of a key; ties keep their order.
pub(super) fn ranked<T>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> f64,
) -> impl Iterator<Item = T> {
    let mut keyed: SmallVec<[(f64, T); 16]> =
        items.into_iter().map(|item| (key(&item), item)).collect();
    keyed.sort_by(|a, b| ascending(a.0, b.0));
    keyed.into_iter().map(|(_, item)| item)
}

/// The tangent of the turn that a path makes at `b`, seen from above; infinite from a right angle on.
pub(super) fn bend(a: Point, b: Point, c: Point) -> f64 {
    let (before, after) = ((b - a).flat(), (c - b).flat());
    let ahead = before.dot(after);
    if ahead <= 0.0 {
        f64::INFINITY
    } else {
        (before.cross(after) / ahead).abs()
    }
}

/// Whether a path goes straight on or turns right at `b`.
pub(super) fn turns_right(a: Point, b: Point, c: Point) -> bool {
    (b - a).cross(c - a) < EPSILON
}

/// How far along each of two segments their lines meet, as fractions; `None` if they are parallel.
pub fn meeting(first: [Point; 2], second: [Point; 2]) -> Option<[f64; 2]> {
    let (u, v, gap) = (
        first[1] - first[0],
        second[1] - second[0],
        second[0] - first[0],
    );
    let spread = v.cross(u);
    (spread.abs() >= EPSILON)
        .then(|| [v.cross(gap) * (1.0 / spread), u.cross(gap) * (1.0 / spread)])
}

/// Each item with the one after it, the last with the first.
pub fn cyclic_pairs<T: Copy>(items: &[T]) -> impl Iterator<Item = (T, T)> {
    items
        .iter()
        .copied()
        .zip(items.iter().copied().cycle().skip(1))
}

/// The smallest upright rectangle round some points.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bounds {
    pub low: Point,
    pub high: Point,
}

impl Bounds {
    pub fn of(points: &[Point]) -> Self {
        let first = points.first().map_or(Point::default(), |p| p.flat());
        points.iter().fold(
            Self {
                low: first,
                high: first,
            },
            |Self { low, high }, p| Self {
                low: point(low.x.min(p.x), low.y.min(p.y)),
                high: point(high.x.max(p.x), high.y.max(p.y)),
            },
        )
    }

    pub fn size(self) -> Point {
        self.high - self.low
    }

    pub fn contains(self, p: Point) -> bool {
        (self.low.x..=self.high.x).contains(&p.x) && (self.low.y..=self.high.y).contains(&p.y)
    }
}

/// A closed outline on the ground.
#[derive(Clone, Debug, Default)]
pub struct Polygon(pub Vec<Point>);

impl Polygon {
    /// The outline made of `copies` of these corners, evenly turned about the origin; clockwise if negative.
    pub fn with_rotations(mut corners: Vec<Point>, copies: i32) -> Self {
        if copies < 0 {
            corners.reverse();
        }
        let mut all = corners.clone();
        let mut angle = 0.0;
        for _ in 1..copies.unsigned_abs() {
            angle += TAU / f64::from(copies);
            all.extend(corners.iter().map(|corner| corner.rotated(angle)));
        }
        Self(all)
    }

    pub(super) fn is_clockwise(&self) -> bool {
        cyclic_pairs(&self.0).map(|(a, b)| a.cross(b)).sum::<f64>() < 0.0
    }

    /// The even-odd rule, by a ray going west.
    pub(super) fn contains(&self, p: Point) -> bool {
        let crossed = |&(b, a): &(Point, Point)| {
            (a.y < p.y) != (b.y < p.y)
                && a.x.min(b.x) <= p.x
                && a.x + (p.y - a.y) / (b.y - a.y) * (b.x - a.x) < p.x
        };
        cyclic_pairs(&self.0).filter(crossed).count() % 2 == 1
    }

    /// Nudged so as to take in the points on its boundary. Ludii oddity: an anticlockwise outline shrinks instead.
    pub(super) fn loosened(&self) -> Self {
        let count = self.0.len();
        let nudge = |index: usize| {
            let [before, corner, after] =
                [count - 1, 0, 1].map(|offset| self.0[(index + offset) % count]);
            let reach = if turns_right(before, corner, after) {
                0.1
            } else {
                -0.1
            };
            corner + ((corner - before).unit() * reach + (corner - after).unit() * reach) * 0.5
        };
        Self((0..count).map(nudge).collect())
    }
}

/// Numbered points, filed by the square of a grid that they fall in.
#[derive(Clone, Debug)]
pub struct Locator {
    pitch: f64,
    count: u32,
    squares: HashMap<(i32, i32), SmallVec<[u32; 4]>>,
}

impl Default for Locator {
    fn default() -> Self {
        Self::new(1.0, [])
    }
}

impl Locator {
    /// Searches are quick when their radius is at most about `pitch`.
    pub fn new(pitch: f64, points: impl IntoIterator<Item = Point>) -> Self {
        let mut locator = Self {
            pitch: pitch.max(0.01),
            count: 0,
            squares: HashMap::new(),
        };
        points.into_iter().for_each(|p| locator.push(p));
        locator
    }

    pub(super) fn len(&self) -> u32 {
        self.count
    }

    pub(super) fn push(&mut self, p: Point) {
        self.squares
            .entry((self.band(p.x), self.band(p.y)))
            .or_default()
            .push(self.count);
        self.count += 1;
    }

    /// The numbers of all points within `radius` of `p` seen from above, and of some further off, in no set order.
    pub fn around(&self, p: Point, radius: f64) -> impl Iterator<Item = u32> {
        let span = move |middle: f64| self.band(middle - radius)..=self.band(middle + radius);
        let squares =
            span(p.x).flat_map(move |x| span(p.y).filter_map(move |y| self.squares.get(&(x, y))));
        squares.flatten().copied()
    }

    fn band(&self, coordinate: f64) -> i32 {
        // The offset keeps whole and half numbers, where most points lie, away from the grid's lines.
        (coordinate / self.pitch + 0.27).floor() as i32
    }
}
