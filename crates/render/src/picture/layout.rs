//! Placing the nodes of a graph. Every layout starts from the board's own positions, so north stays roughly north.

use gdc_engine::board::{Bounds, Locator, Point, Site, Sites, meeting, point};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// How many node and edge visits an iterative layout may make, whatever the size of the graph.
const EFFORT: usize = 30_000_000;

/// An edge, and how hard it pulls.
pub(super) type Spring = ([Site; 2], f64);

/// The distance from each point to the nearest other, or `limit` if that is less.
pub(super) fn clearances(points: &[Point], limit: f64) -> Vec<f64> {
    let locator = Locator::new(limit, points.iter().copied());
    let clearance = |(own, &p): (u32, &Point)| {
        let others = locator.around(p, limit).filter(|&other| other != own);
        others
            .map(|other| (points[other as usize] - p).length())
            .fold(limit, f64::min)
    };
    (0..).zip(points).map(clearance).collect()
}

/// The median distance from a point to its nearest neighbour, leaving out those that coincide.
pub(super) fn pitch(points: &[Point]) -> f64 {
    let size = Bounds::of(points).size();
    // Points spread evenly over the bounds, or along their longer side, would be closer than this.
    let limit = 3.0 * (size.x.max(size.y) / (points.len().max(1) as f64).sqrt()).max(0.01);
    let mut gaps: Vec<f64> = clearances(points, limit)
        .into_iter()
        .filter(|&gap| gap > 1e-4 * limit)
        .collect();
    gaps.sort_by(f64::total_cmp);
    gaps.get(gaps.len() / 2)
        .copied()
        .filter(|_| points.len() > 1)
        .unwrap_or(1.0)
}

/// The board's own rows and columns if they are dense and tell sites apart; otherwise a square filled row by row.
pub(super) fn grid(sites: &Sites, own: &[Point]) -> Vec<Point> {
    let count = own.len();
    let by_label: Vec<Point> = (0..count as Site)
        .map(|site| point(sites.column(site), sites.row(site)))
        .collect();
    let size = Bounds::of(&by_label).size();
    if (size.x + 1.0) * (size.y + 1.0) <= 2.5 * count as f64
        && clearances(&by_label, 1.0).iter().all(|&gap| gap > 0.5)
    {
        return by_label;
    }
    let (mut order, mut points): (Vec<usize>, _) = ((0..count).collect(), by_label);
    order.sort_by(|&a, &b| own[a].y.total_cmp(&own[b].y));
    for (row, members) in order
        .chunks_mut((count as f64).sqrt().ceil().max(1.0) as usize)
        .enumerate()
    {
        members.sort_by(|&a, &b| own[a].x.total_cmp(&own[b].x));
        members
            .iter()
            .enumerate()
            .for_each(|(column, &site)| points[site] = point(column as f64, row as f64));
    }
    points
}

/// The two leading non-trivial eigenvectors of a lazy walk on the graph, by power iteration.
fn eigenvectors(own: &[Point], springs: &[Spring]) -> Vec<Point> {
    let mut degrees = vec![1e-9; own.len()];
    springs.iter().for_each(|&(ends, pull)| {
        ends.into_iter()
            .for_each(|end| degrees[end as usize] += pull)
    });
    let product = |a: &[f64], b: &[f64]| {
        a.iter()
            .zip(b)
            .zip(&degrees)
            .map(|((a, b), d)| a * b * d)
            .sum::<f64>()
    };
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut found = vec![vec![1.0; own.len()]];
    for axis in [point(1, 0), point(0, 1)] {
        // The noise gives the start a part in every eigenvector.
        let mut vector: Vec<f64> = own
            .iter()
            .map(|p| p.dot(axis) + random.random_range(-0.01..0.01))
            .collect();
        for _ in 0..(EFFORT / (own.len() + springs.len() + 1)).clamp(20, 3000) {
            let before = vector.clone();
            for &([a, b], pull) in springs {
                vector[a as usize] += before[b as usize] * pull / degrees[a as usize];
                vector[b as usize] += before[a as usize] * pull / degrees[b as usize];
            }
            for earlier in &found {
                let share = product(&vector, earlier) / product(earlier, earlier).max(1e-300);
                vector
                    .iter_mut()
                    .zip(earlier)
                    .for_each(|(value, other)| *value -= share * other);
            }
            let length = product(&vector, &vector).sqrt().max(1e-150);
            vector.iter_mut().for_each(|value| *value /= length);
        }
        found.push(vector);
    }
    found[1]
        .iter()
        .zip(&found[2])
        .map(|(&x, &y)| point(x, y))
        .collect()
}

pub(super) fn spectral(own: &[Point], springs: &[Spring]) -> Vec<Point> {
    spread(with_room(eigenvectors(own, springs), 1.5))
}

/// Of several runs of Fruchterman and Reingold's method, the one with the fewest crossings.
pub(super) fn force(own: &[Point], springs: &[Spring]) -> Vec<Point> {
    let mut starts = vec![own.to_vec()];
    if springs.len() <= 2000 {
        starts.push(eigenvectors(own, springs));
    }
    if springs.len() <= 200 {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
        let mut scatter = || {
            own.iter()
                .map(|_| point(random.random::<f64>(), random.random::<f64>()))
                .collect()
        };
        starts.extend((0..4).map(|_| scatter()));
    }
    let run = |start: Vec<Point>, heat: f64| {
        spread(with_room(
            relaxed(with_room(start, 1.0), springs, heat),
            1.25,
        ))
    };
    if starts.len() == 1 {
        return run(own.to_vec(), 0.4);
    }
    // A cool run stays near the board's own drawing, which may have no crossings at all.
    let runs = starts
        .into_iter()
        .map(|start| run(start, 0.4))
        .chain([0.01, 0.002].map(|heat| run(own.to_vec(), heat)));
    runs.min_by_key(|points| crossings(points, springs))
        .unwrap_or_default()
}

/// `heat` is the furthest that a point may move in the first round.
fn relaxed(mut points: Vec<Point>, springs: &[Spring], heat: f64) -> Vec<Point> {
    const RANGE: f64 = 3.0;
    let rounds = (EFFORT / (100 * points.len() + springs.len() + 1)).clamp(5, 300);
    // Dense graphs would otherwise collapse.
    let strength = (2.0 * points.len() as f64
        / springs.iter().map(|spring| spring.1).sum::<f64>().max(1e-9))
    .min(1.0);
    for round in 0..rounds {
        let mut pushes = repulsion(&points, RANGE, |distance| {
            1.0 / distance.max(0.05) - 1.0 / RANGE
        });
        for &([a, b], pull) in springs {
            let gap = points[b as usize] - points[a as usize];
            let tug = gap * (gap.length() * pull * strength);
            pushes[a as usize] = pushes[a as usize] + tug;
            pushes[b as usize] = pushes[b as usize] - tug;
        }
        let reach = heat * (1.0 - round as f64 / rounds as f64);
        points
            .iter_mut()
            .zip(pushes)
            .for_each(|(p, push)| *p = *p + push.unit() * (0.2 * push.length()).min(reach));
    }
    points
}

/// The sum of the pushes on each point from those within `range`.
fn repulsion(points: &[Point], range: f64, push: impl Fn(f64) -> f64) -> Vec<Point> {
    let locator = Locator::new(range, points.iter().copied());
    let on = |(own, &p): (u32, &Point)| {
        // In a dense clump, a sample of the neighbours is enough to open it up.
        let others = locator
            .around(p, range)
            .filter(|&other| other != own)
            .take(400);
        others.fold(Point::default(), |sum, other| {
            let gap = p - points[other as usize];
            let way = if gap.length() < 1e-3 {
                Point::polar(1.0, f64::from(own) * 2.4)
            } else {
                gap.unit()
            };
            if gap.length() < range {
                sum + way * push(gap.length())
            } else {
                sum
            }
        })
    };
    (0..).zip(points).map(on).collect()
}

/// Scaled so that each point has about a square of this side.
fn with_room(points: Vec<Point>, side: f64) -> Vec<Point> {
    let (size, count) = (Bounds::of(&points).size(), points.len() as f64);
    let scale = side
        * (((count.sqrt() - 1.0).powi(2) / (size.x * size.y)).sqrt())
            .min(count / size.x.max(size.y));
    points
        .into_iter()
        .map(|p| p * if scale.is_finite() { scale } else { 1.0 })
        .collect()
}

/// Pushed apart until no two are much closer than 1.
pub(super) fn spread(mut points: Vec<Point>) -> Vec<Point> {
    for _ in 0..(EFFORT / (40 * points.len() + 1)).clamp(10, 400) {
        let pushes = repulsion(&points, 1.0, |distance| 0.5 * (1.02 - distance));
        if pushes.iter().all(|push| push.length() == 0.0) {
            break;
        }
        points
            .iter_mut()
            .zip(pushes)
            .for_each(|(p, push)| *p = *p + push.unit() * push.length().min(0.5));
    }
    points
}

fn crossings(points: &[Point], springs: &[Spring]) -> usize {
    let drawn = springs.iter().filter(|spring| spring.1 >= 1.0);
    let segments: Vec<[Point; 2]> = drawn
        .map(|(ends, _)| ends.map(|end| points[end as usize]))
        .collect();
    let cross = |a, b| {
        meeting(a, b).is_some_and(|along| along.iter().all(|t| (1e-6..1.0 - 1e-6).contains(t)))
    };
    segments
        .iter()
        .enumerate()
        .map(|(index, &a)| segments[..index].iter().filter(|&&b| cross(a, b)).count())
        .sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A ring of twelve, drawn as a star that crosses itself 48 times.
    fn tangled_ring() -> (Vec<Point>, Vec<Spring>) {
        let points = (0..12)
            .map(|node| Point::polar(1.0, f64::from(node * 5) * std::f64::consts::TAU / 12.0));
        (
            points.collect(),
            (0..12).map(|node| ([node, (node + 1) % 12], 1.0)).collect(),
        )
    }

    #[test]
    fn the_eigenvectors_of_a_ring_are_a_circle() {
        let (own, springs) = tangled_ring();
        let points = eigenvectors(&own, &springs);
        assert!(
            points
                .iter()
                .all(|p| (p.length() / points[0].length() - 1.0).abs() < 1e-3),
            "{points:?}"
        );
        assert_eq!(crossings(&points, &springs), 0);
    }

    #[test]
    fn the_force_layout_untangles_a_ring() {
        let (own, springs) = tangled_ring();
        assert_eq!(crossings(&own, &springs), 48);
        assert_eq!(crossings(&force(&own, &springs), &springs), 0);
    }

    #[test]
    fn points_that_coincide_are_spread_apart() {
        let points = spread(vec![Point::default(); 30]);
        assert!(
            clearances(&points, 2.0).iter().all(|&gap| gap > 0.9),
            "{points:?}"
        );
    }
}
