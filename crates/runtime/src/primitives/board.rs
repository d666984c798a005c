//! The tables of the board.

use gdc_board::{Absolute, Site, SiteType};
use gdc_ir::Geometry;
use gdc_ir::schema::Setting;

/// Adds an entry of a table to a list. A count is one number, and an entry that does not exist is none.
pub fn board(
    schema: &Setting,
    on: SiteType,
    geometry: &Geometry,
    args: &[i32],
    found: &mut Vec<i32>,
) {
    look_up(schema, on, geometry, args, found);
}

fn look_up(
    schema: &Setting,
    on: SiteType,
    geometry: &Geometry,
    args: &[i32],
    found: &mut Vec<i32>,
) -> Option<()> {
    let sites = schema.board.board.sites(on);
    let site_at = |index: usize| sites.checked(args[index]);
    let direction_at = |index: usize| Absolute::VALUES.get(args[index] as usize).copied();
    let number = |&site: &Site| site as i32;
    let way = |&direction: &Absolute| direction as i32;
    let site = site_at(0)?;
    match *geometry {
        Geometry::Steps => found.extend(sites.steps(site, direction_at(1)?).iter().map(number)),
        Geometry::RayCount => found.push(sites.radials(site, direction_at(1)?).len() as i32),
        Geometry::Ray => {
            found.extend(
                sites
                    .radials(site, direction_at(1)?)
                    .nth(args[2] as usize)?[1..]
                    .iter()
                    .map(number),
            );
        }
        Geometry::AxisCount => found.push(sites.axes(site, direction_at(1)?).len() as i32),
        Geometry::Axis { opposite } => {
            let axis = sites.axes(site, direction_at(1)?).nth(args[2] as usize)?;
            found.extend(
                if opposite { axis.opposite? } else { axis.ray }[1..]
                    .iter()
                    .map(number),
            );
        }
        Geometry::Specific => match direction_at(1)?.relation() {
            Some(relation) => found.extend(sites.directions_at(site, relation).iter().map(way)),
            None => found.push(args[1]),
        },
        Geometry::Relative {
            ref relatives,
            relation,
            by_site,
        } => {
            let (facing, rotation) = (direction_at(1)?, args[2].max(0) as u32);
            found.extend(
                sites
                    .resolve(
                        relatives,
                        facing,
                        rotation,
                        relation,
                        by_site.then_some(site),
                    )
                    .iter()
                    .map(way),
            );
        }
        Geometry::HeadingBetween { relation, by_site } => {
            found.push(sites.heading_between(
                site_at(1)?,
                site_at(2)?,
                relation,
                by_site.then_some(site),
            )? as i32);
        }
        Geometry::WaysBetween => {
            found.extend(sites.ways_between(site, site_at(1)?).iter().map(way))
        }
        Geometry::WalkEnds(ref walks) => found.extend(
            sites
                .walk_ends(site, walks, args[1] != 0)
                .map(|end| end as i32),
        ),
        Geometry::Walk(ref walk) => {
            let mut path = vec![site];
            sites.walk(site, direction_at(1)?, walk, |entered| path.push(entered))?;
            found.extend(path.iter().map(number));
        }
        Geometry::Incident(other) => found.extend(sites.incident(site, other).iter().map(number)),
        Geometry::Distances(relation) => {
            found.extend(
                sites
                    .distances_from(site, relation)
                    .iter()
                    .map(|&steps| steps as i32),
            );
        }
        Geometry::Crossing => {
            let crosses = |&other: &Site| schema.board.board.graph().edges_cross(site, other);
            found.extend(
                (0..sites.count() as Site)
                    .filter(crosses)
                    .map(|edge| edge as i32),
            );
        }
        Geometry::Bearing => {
            let by = sites.position(site_at(1)?) - sites.position(site);
            found.push(by.x.atan2(-by.y).to_degrees().abs().total_cmp(&90.0) as i32);
        }
        Geometry::Footprint => found.extend(schema.piece(args[1])?.footprint(
            sites,
            site as i32,
            args[2],
        )),
    }
    Some(())
}
