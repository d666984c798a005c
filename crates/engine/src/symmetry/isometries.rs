//! The turns and reflections that take a board's sites to one another.

use gdc_board::{Point, Sites};

use super::Symmetry;

/// A larger board is not looked at, nor one whose rim has more sites than this, as a long ring does.
const MAX_SITES: usize = 1024;
const MAX_RIM: usize = 24;

/// As a share of the board's radius.
const TOLERANCE: f64 = 1e-4;

/// All but the identity.
pub(super) fn of(sites: &Sites) -> Vec<Symmetry> {
    let points = || (0..sites.count() as u32).map(|site| sites.position(site));
    let centre = Point::mean(points());
    let arms: Vec<Point> = points().map(|point| point - centre).collect();
    let reach = |arm: &Point| arm.flat().length();
    let radius = arms.iter().map(reach).fold(0.0, f64::max);
    let tolerance = TOLERANCE * radius;
    // Each is fixed by where it takes one of the outermost sites.
    let rim = arms.iter().filter(|arm| reach(arm) > radius - tolerance);
    let rim: Vec<f64> = rim.map(|arm| arm.y.atan2(arm.x)).collect();
    if arms.len() > MAX_SITES || rim.len() > MAX_RIM {
        return Vec::new();
    }
    let permutation = |angle: f64, handedness: f64| {
        let (sin, cos) = (angle - handedness * rim[0]).sin_cos();
        let mut is_taken = vec![false; arms.len()];
        let image = |arm: &Point| {
            let moved = Point {
                x: cos * arm.x - sin * handedness * arm.y,
                y: sin * arm.x + cos * handedness * arm.y,
                z: arm.z,
            };
            let is_there = |&site: &usize| (arms[site] - moved).length() <= tolerance;
            let site = (0..arms.len()).find(is_there)?;
            (!std::mem::replace(&mut is_taken[site], true)).then_some(site as i32)
        };
        arms.iter().map(image).collect::<Option<_>>().map(Symmetry)
    };
    let mut found = Vec::new();
    for handedness in [1.0, -1.0] {
        for each in rim.iter().filter_map(|&to| permutation(to, handedness)) {
            if !each.is_identity() && !found.contains(&each) {
                found.push(each);
            }
        }
    }
    found
}
