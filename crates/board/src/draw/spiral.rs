//! A single path that winds out from the centre.

use std::f64::consts::TAU;

use super::lattice::dots;
use crate::geometry::point;
use crate::{Built, Graph, Point, SiteType, require};

/// Vertices on an Archimedean spiral, whose distance from the centre is its angle in radians, each joined to the next
/// by a curved edge. Vertex 0 is the centre and every vertex's pivot, and the numbers rise outwards. A clockwise spiral
/// is the mirror image, in the vertical axis, of an anticlockwise one.
///
/// Lap `k`, from 1, covers the angles from `k` to `k + 1` full turns. The first lap holds some number of sites, the
/// second twice that and every later one four times. That number is the largest for which the centre and `turns - 1`
/// laps need no more than `sites`, and those left over run on, ending within two more laps. The sites of
/// a lap are evenly spaced, except that the spacing changes gradually where laps meet.
pub fn spiral(turns: i32, sites: i32, clockwise: bool) -> Built<Graph> {
    let shares = |laps: i32| (1..=laps).map(share).sum::<i32>();
    let unit = if turns < 3 {
        0
    } else {
        (sites - 1) / shares(turns - 1)
    };
    require!(
        unit > 0 && sites <= unit * shares(turns + 1),
        "{sites} sites cannot be spread over {turns} turns"
    );

    // The centre has no angle, so the last of these is no site's: it holds the outer end in place.
    let even: Vec<f64> = (1..)
        .flat_map(|lap| evenly_round(lap, unit * share(lap)))
        .take(sites as usize)
        .collect();
    let mut angles = eased(&eased(&even));
    angles.pop();
    // The innermost gap is half as wide again, which leads the path in towards the centre.
    angles[0] -= (angles[1] - angles[0]) / 2.0;

    let mirror = if clockwise { -1.0 } else { 1.0 };
    let path = angles
        .into_iter()
        .map(|angle| Point::polar(angle, angle))
        .map(|at| point(mirror * at.x, at.y));
    let mut graph = dots([Point::default()].into_iter().chain(path))?;
    for vertex in graph.all(SiteType::Vertex) {
        graph.set_pivot(vertex, 0);
        if vertex > 0 {
            graph.add_arc(vertex - 1, vertex)?;
        }
    }
    Ok(graph)
}

/// How many times as many sites a lap holds as the first does.
fn share(lap: i32) -> i32 {
    if lap < 3 { lap } else { 4 }
}

/// Evenly spaced angles for the sites of a lap. They begin at its start, or half a spacing before it in lap 2 and in
/// the odd laps, so that the sites of neighbouring laps are staggered.
fn evenly_round(lap: i32, count: i32) -> impl Iterator<Item = f64> {
    let lead = if lap == 2 || lap % 2 == 1 { 0.5 } else { 0.0 };
    (0..count).map(move |site| TAU * (f64::from(lap) + (f64::from(site) - lead) / f64::from(count)))
}

/// Spreads out any jump in the spacing: going outwards, each angle moves to midway between the one just settled and the
/// next. Even spacing stays as it is, and so do the two ends.
///
/// Doing this twice gives the positions on Ludii's board for Mehen, where 3/4, 4/8, 5/16, 6/32 and so on of a jump
/// remain to be made up, from two sites before it.
fn eased(angles: &[f64]) -> Vec<f64> {
    let between = angles[2..].iter().scan(angles[0], |settled, next| {
        *settled = settled.midpoint(*next);
        Some(*settled)
    });
    [angles[0]]
        .into_iter()
        .chain(between)
        .chain(angles.last().copied())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_site_is_as_far_out_as_its_angle_and_clockwise_is_the_mirror_image() {
        let [left, right] = [false, true].map(|clockwise| {
            spiral(4, 60, clockwise)
                .unwrap()
                .positions(SiteType::Vertex)
        });
        assert!(left.is_sorted_by(|inner, outer| inner.length() < outer.length()));
        for (at, mirrored) in left.into_iter().zip(right) {
            assert!(
                (Point::polar(at.length(), at.length()) - at).length() < 1e-9,
                "{at:?}"
            );
            assert_eq!(mirrored, point(-at.x, at.y));
        }
    }

    #[test]
    fn far_from_where_laps_meet_the_sites_are_evenly_spaced() {
        // Lap 3 holds 4 * 20 sites, from site 1 + 20 + 40 on, and the first is half a spacing early.
        let positions = spiral(4, 141, false).unwrap().positions(SiteType::Vertex);
        for along in 40..70 {
            let expected = TAU * (3.0 + (f64::from(along) - 0.5) / 80.0);
            assert!(
                (positions[61 + along as usize].length() - expected).abs() < 1e-9,
                "{along}"
            );
        }
    }
}
