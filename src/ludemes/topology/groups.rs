//! Groups: sets of sites that hang together.

use super::links::{Links, each_group};
use crate::ludemes::prelude::*;
use crate::ludemes::puzzles;

choice!(enum Members { Role(Role), Of("of": Int), Passing("if": Cond) });
choice!(enum Origins { Site("at": Int), Region("from": Region) });

/// The group of a site: the sites that pass `test`, or without one those that hold the same kind of piece.
fn group_at(links: &Links, start: &Int, test: Option<Cond>) -> Set {
    let grid = links.grid;
    let group = match &test {
        None => grid
            .what(start)
            .bind(|what| links.flood(start, |site| grid.what(site).is(what))),
        Some(test) => links.flood_passing(start, test),
    };
    (grid.on_board(start) & crate::ludemes::prelude::all(test.map(|test| TO.with(start, test))))
        .choose(group, Set::empty())
}

fn size_of(_: &Int, group: &Set) -> List {
    List::of([group.len()])
}

ludemes!(
    /// The group at a site, or the groups at the sites of a region.
    #[ludeme("sites Group", example = "(sites Group at:(last To) Orthogonal)", implies = [Group])]
    fn sites(
        cx: &mut Lowerer,
        on: Option<SiteType>,
        origins: Origins,
        #[default("Adjacent")] directions: Headings,
        /// Which sites belong, each being `(to)`; by default those with the same kind of piece.
        #[named]
        if_: Option<Cond>,
        /// On a pyramid, only the pieces and links that can be seen from above count.
        #[named]
        #[default("False")]
        #[since("1.3.13")]
        is_visible: Cond,
    ) -> Region {
        let grid = grid(cx, on);
        let links = Links::new(cx, grid, directions).visible_if(is_visible);
        Ok(match origins {
            Origins::Site(site) => site.bind(|site| group_at(&links, site, if_)),
            Origins::Region(region) => region.image(|site| group_at(&links, site, if_)),
        })
    }

    /// How many sites the group at a site has.
    #[ludeme("size Group", example = "(size Group at:(last To))", implies = [Group])]
    fn size(
        cx: &mut Lowerer,
        on: Option<SiteType>,
        #[named] at: Int,
        #[default("Adjacent")] directions: Headings,
        /// Which sites belong, each being `(to)`; by default those with the same kind of piece.
        #[named]
        if_: Option<Cond>,
    ) -> Int {
        let grid = grid(cx, on);
        Ok(at.bind(|site| group_at(&Links::new(cx, grid, directions), site, if_).len()))
    }

    /// How many empty sites lie beside the group at a site.
    #[ludeme("count Liberties", example = "(count Liberties Orthogonal)", implies = [Group])]
    fn liberties(
        cx: &mut Lowerer,
        on: Option<SiteType>,
        #[named]
        #[default("(last To)")]
        at: Int,
        #[default("Adjacent")] directions: Headings,
        /// A further test of the group's sites, each being `(to)`.
        #[named]
        if_: Option<Cond>,
    ) -> Int {
        let grid = grid(cx, on);
        let links = Links::new(cx, grid, directions);
        Ok(at.bind(|start| {
            let group = group_at(
                &links,
                start,
                if_.map(|test| grid.what(TO).is(grid.what(start)) & test),
            );
            links
                .border(&group)
                .filter(|site| grid.what(site).is(0))
                .len()
        }))
    }

    /// How many groups there are.
    #[ludeme("count Groups", example = "(count Groups if:(= (who at:(to)) (mover)))", implies = [Group])]
    fn count(
        cx: &mut Lowerer,
        on: Option<SiteType>,
        #[default("Adjacent")] directions: Headings,
        /// Which sites belong, each being `(to)`; by default all that are occupied.
        #[named]
        if_: Option<Cond>,
        /// Smaller groups are not counted.
        #[named]
        #[default("0")]
        min: Int,
        /// Ludii ignores this, and so does gdc.
        #[named]
        #[since("1.3.13")]
        _is_visible: Option<Cond>,
    ) -> Int {
        let grid = grid(cx, on);
        let links = Links::new(cx, grid, directions);
        let occupied = match puzzles::values(cx) {
            Some(_) => grid
                .occupied()
                .filter(|site| puzzles::value_of(cx, grid.what(site)).is_not(0)),
            None => grid.occupied(),
        };
        let members = if_.map_or(occupied, |test| grid.board().filter_as(TO, test));
        let sizes = members.bind(|members| {
            each_group(
                members,
                |seed| links.flood(seed, |site| members.contains(site)),
                size_of,
            )
        });
        Ok(min.bind(|least| sizes.filter(|size| size.at_least(least)).len()))
    }

    /// How many sites the largest group has.
    #[ludeme("count SizeBiggestGroup", example = "(count SizeBiggestGroup Orthogonal)", implies = [Group])]
    fn largest(
        cx: &mut Lowerer,
        on: Option<SiteType>,
        #[default("Adjacent")] directions: Headings,
        /// Which sites belong, each being `(to)`; by default all that are occupied.
        #[named]
        if_: Option<Cond>,
        /// Ludii ignores this, and so does gdc.
        #[named]
        _min: Option<Int>,
        /// On a pyramid, only the pieces and links that can be seen from above count.
        #[named]
        #[default("False")]
        is_visible: Cond,
    ) -> Int {
        let grid = grid(cx, on);
        let links = Links::new(cx, grid, directions).visible_if(is_visible);
        let members = if_.map_or(grid.occupied(), |test| grid.board().filter_as(TO, test));
        let sizes = members.filter(|site| links.shows(site)).bind(|members| {
            let grow = |seed: &Int| links.flood(seed, |site| members.contains(site));
            each_group(members, grow, size_of)
        });
        Ok(sizes.reduce(Arith::Max, 0))
    }

    /// The sizes of a player's groups; by default, of the groups that all pieces make together.
    #[ludeme("sizes Group", example = "(sizes Group Orthogonal Mover)", implies = [Group])]
    fn sizes(
        cx: &mut Lowerer,
        on: Option<SiteType>,
        #[default("Adjacent")] directions: Headings,
        members: Option<Members>,
        /// Smaller groups are left out.
        #[named]
        #[default("0")]
        min: Int,
    ) -> Array {
        let grid = grid(cx, on);
        let links = Links::new(cx, grid, directions);
        let within = |members: &Set, seeds: &Set| {
            each_group(
                seeds,
                |seed| links.flood(seed, |site| members.contains(site)),
                size_of,
            )
        };
        let of = |owner: Int| grid.plane(Plane::Owner, owner).bind(|own| within(own, own));
        let sizes = match members {
            None | Some(Members::Role(Role::All | Role::Shared)) => {
                let seeds = grid
                    .occupied()
                    .filter(|site| grid.stack(Field::Who, site).any(|who| is_player(cx, who)));
                grid.held_by(&owners_of(cx, Role::All))
                    .bind(|members| within(members, &seeds))
            }
            Some(Members::Role(role)) => of(number_of(cx, role)),
            Some(Members::Of(owner)) => of(owner),
            // Ludii oddity: with a test, groups grow only from shared pieces.
            Some(Members::Passing(test)) => {
                let grow = |seed: &Int| {
                    FROM.with(seed, test.clone())
                        .choose(links.flood_passing(seed, &test), Set::empty())
                };
                each_group(
                    &grid.plane(Plane::Owner, cx.setting().everybody()),
                    grow,
                    size_of,
                )
            }
        };
        Ok(min
            .max(1)
            .bind(|least| sizes.filter(|size| size.at_least(least))))
    }

    /// Holds when every group passes a test, in which `(sites)` is the group.
    #[ludeme("all Groups", example = "(all Groups if:(< 2 (count Sites in:(sites))))", implies = [Group])]
    fn all(
        cx: &mut Lowerer,
        on: Option<SiteType>,
        #[default("Adjacent")] directions: Headings,
        /// Which sites belong, each being `(to)`; by default the mover's.
        #[named]
        of: Option<Cond>,
        #[named] if_: Cond,
    ) -> Cond {
        let grid = grid(cx, on);
        let links = Links::new(cx, grid, directions);
        let from = |seed: &Int, test: Cond| FROM.with(seed, TO.with(seed, test));
        let seeds = grid.held_by(&owners_of(
            cx,
            if of.is_some() { Role::All } else { Role::Mover },
        ));
        let verdicts = seeds.bind(|seeds| {
            let grow = |seed: &Int| match &of {
                None => links.flood(seed, |site| seeds.contains(site)),
                Some(test) => {
                    from(seed, test.clone()).choose(links.flood_passing(seed, test), Set::empty())
                }
            };
            each_group(seeds, grow, |seed, group| {
                List::of([(group.is_empty() | GROUP.with(group, from(seed, if_))).pick(1, 0)])
            })
        });
        Ok(!verdicts.contains(0))
    }

    /// How many empty sites lie in areas that only a player's pieces border.
    #[ludeme("size Territory", example = "(size Territory P1 Orthogonal)", implies = [Territory])]
    fn territory(
        cx: &mut Lowerer,
        on: Option<SiteType>,
        owner: PlayerOrRole,
        #[default("Adjacent")] direction: Absolute,
    ) -> Int {
        let grid = grid(cx, on);
        let links = Links::new(cx, grid, Headings::Fixed(vec![direction]));
        Ok(owner.owners(cx).bind(|owners| {
            let held = |_: &Int, area: &Set| {
                List::of([links
                    .border(area)
                    .all(|site| owners.contains(grid.who(site)))
                    .pick(area.len(), 0)])
            };
            each_group(
                &grid.vacant(),
                |seed| links.flood(seed, |site| grid.count(site).is(0)),
                held,
            )
            .sum()
        }))
    }
);
