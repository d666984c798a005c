//! Rings of pieces round at least one site.

use super::links::Links;
use super::tiles::{follow, is_tile, starts};
use crate::board::Area;
use crate::ludemes::prelude::*;

choice!(enum Enclosed { One("surround": Role), Many(Vec<Role>) });

struct Ring<'a> {
    links: Links<'a>,
    sides: Links<'a>,
    rim: Set,
    /// Who may own what lies inside.
    enclosed: Option<List>,
    owner: Int,
}

impl<'a> Ring<'a> {
    fn new(
        cx: &'a Lowerer,
        grid: Grid,
        enclosed: Option<Enclosed>,
        directions: Headings,
        owner: Int,
    ) -> Self {
        let roles = enclosed.map(|enclosed| match enclosed {
            Enclosed::One(role) => vec![role],
            Enclosed::Many(roles) => roles,
        });
        Self {
            links: Links::new(cx, grid, directions),
            sides: Links::new(cx, grid, Headings::Fixed(vec![Absolute::Orthogonal])),
            rim: grid.area(cx, Area::Perimeter),
            enclosed: roles
                .map(|roles| List::of(roles.into_iter().map(|role| number_of(cx, role)))),
            owner,
        }
    }

    fn may_enclose(&self, site: &Int) -> Bool {
        all(self
            .enclosed
            .iter()
            .map(|owners| owners.contains(self.links.grid.who(site))))
    }

    /// The sites that can be reached from `origin` without crossing a piece of the kind `wall`, at least as far as the rim.
    fn area(&self, origin: &Int, wall: &Int) -> Set {
        let grid = self.links.grid;
        // Only a site that may not be enclosed makes a whole ray lead further than its steps do.
        if self.enclosed.is_none() {
            return self
                .sides
                .flood(origin, |site| grid.what(site).is_not(wall));
        }
        let reached = |ray: &List| {
            let open = ray.take_while(|site| site.is(origin) | grid.what(site).is_not(wall));
            open.filter(|site| self.rim.contains(site) | self.may_enclose(site))
        };
        let next = |from: &Int| {
            self.rim.contains(from).choose(
                List::empty(),
                grid.along(from, &Absolute::Orthogonal.into(), reached),
            )
        };
        Set::single(origin).flood(next).to_set()
    }

    fn ring(&self, inside: &Set, wall: &Int) -> Set {
        self.sides
            .border(inside)
            .filter(|site| self.links.grid.what(site).is(wall))
    }

    fn encloses(&self, origin: &Int, wall: &Int) -> Bool {
        let is_closed = self.area(origin, wall).bind(|inside| {
            inside.intersect(&self.rim).is_empty()
                & self.sides.border(inside).all(|site| self.links.grid.who(site).is(&self.owner))
                // Ludii oddity: it is enough that two pieces of the ring are a step apart.
                & self.ring(inside, wall).bind(|ring| !self.links.around(ring).intersect(ring).is_empty())
        });
        wall.is_not(0) & self.may_enclose(origin) & is_closed
    }

    /// The sites beside `start` that a ring through it may enclose, in the order in which they are tried.
    fn origins(&self, start: &Int) -> List {
        self.links
            .grid
            .steps(start, &Absolute::Adjacent.into())
            .reversed()
    }
}

fn start_of(written: Option<&SiteOrRegion>) -> Int {
    if let Some(SiteOrRegion::Site(site)) = written {
        site.clone()
    } else {
        last_to()
    }
}

ludemes!(
    /// Holds when a piece is part of a ring round at least one site, or with `path:True` when a tile's path closes.
    #[ludeme("is Loop", example = "(is Loop)", implies = [Loop])]
    fn is_loop(
        cx: &mut Lowerer,
        on: Option<SiteType>,
        /// Whose pieces the ring must enclose; `Neutral` stands for empty sites too.
        enclosed: Option<Enclosed>,
        #[default("Adjacent")] directions: Headings,
        /// The owner of the ring, or the colour of the path.
        #[default("(mover)")]
        colour: Int,
        start: Option<SiteOrRegion>,
        #[named]
        #[default("False")]
        path: bool,
    ) -> Cond {
        let grid = grid(cx, on);
        let first = start_of(start.as_ref());
        let tiles = path.then(|| starts(cx, start));
        let ring = Ring::new(cx, grid, enclosed, directions, colour.clone());
        Ok(first.bind(|start| {
            let is_ring = grid.what(start).bind(|wall| {
                ring.origins(start)
                    .any(|origin| ring.encloses(origin, wall))
            });
            let Some(tiles) = tiles else { return is_ring };
            let is_closed =
                colour.bind(|colour| tiles.any(|tile| follow(cx, tile, colour).contains(tile)));
            is_tile(cx, &grid.what(start)).choose(is_closed, is_ring)
        }))
    }

    /// The sites of the ring that makes `(is Loop …)` hold, or those inside it.
    #[ludeme("sites Loop", example = "(sites Loop inside:True)", implies = [Loop])]
    fn loop_sites(
        cx: &mut Lowerer,
        #[named]
        #[default("False")]
        inside: Cond,
        on: Option<SiteType>,
        enclosed: Option<Enclosed>,
        #[default("Adjacent")] directions: Headings,
        #[default("(mover)")] colour: Int,
        start: Option<SiteOrRegion>,
    ) -> Region {
        let grid = grid(cx, on);
        let ring = Ring::new(cx, grid, enclosed, directions, colour);
        Ok(start_of(start.as_ref()).bind(|start| {
            grid.what(start).bind(|wall| {
                let first = ring
                    .origins(start)
                    .filter(|origin| ring.encloses(origin, wall))
                    .slice(0, 1);
                first.image(|origin| {
                    ring.area(origin, wall)
                        .bind(|area| inside.choose(area.clone(), ring.ring(area, wall)))
                })
            })
        }))
    }
);
