//! Groups: sets of sites that hang together.

use std::sync::Arc;

use super::search::{Links, Owners, held_by, holding, passing};
use crate::board::{Absolute, SiteType};
use crate::check::{choice, ludemes};
use crate::ir::{Array, Cond, Features, Headings, Int, Ints, Machine, Reads, Region, RegionForm, Role, Var};
use crate::ludemes::{Lowerer, PlayerOrRole, SiteOrRegion};
use crate::state::{Layer, Plane, Players, SiteSet};

choice!(enum Members { Role(Role), Of("of": Int), Passing("if": Cond) });
choice!(enum Origins { Site("at": Int), Region("from": Region) });

/// What a search reads, given the test of its sites.
fn search_reads(directions: &Headings, test: Option<&Cond>) -> Reads {
    Reads::SITES | directions.reads() | test.map_or(Reads::empty(), |test| test.reads().binding(&[Var::From, Var::To]))
}

/// The group of a site: the sites that pass `test`, or without one those that hold the same kind of piece.
fn group_at(m: &mut Machine, links: &Links, start: i32, test: Option<&Cond>) -> SiteSet {
    match test {
        _ if !links.layer.on_board(start) => SiteSet::new(),
        None => links.flood(m, start, holding(m, links.layer, m.top(links.layer, start).what).words()),
        Some(test) if m.with(Var::To, start, |m| test.eval(m)) => {
            m.with(Var::From, start, |m| links.flood_passing(m, start, test))
        }
        Some(_) => SiteSet::new(),
    }
}

/// The board sites with a piece of any of these owners, at any level.
fn with_pieces_of(m: &Machine, layer: Layer, owners: Players) -> SiteSet {
    if !m.setting.has(Features::STACKING) {
        return held_by(m, layer, owners);
    }
    let mut sites = m.state.board_sites(Plane::OCCUPIED, layer);
    sites.retain(|site| m.state.stack(layer.place(site)).any(|slot| owners.contains(slot.who.into())));
    sites
}

/// Takes seeds one by one, leaving out those in earlier groups, until `grow` gives `None`. Tells whether it never did.
#[inline]
fn each_group(mut seeds: SiteSet, mut grow: impl FnMut(i32) -> Option<SiteSet>) -> bool {
    while let Some(seed) = seeds.pop_first() {
        let Some(group) = grow(seed) else { return false };
        seeds.subtract(group.words());
    }
    true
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
    ) -> Region {
        let origins = match origins {
            Origins::Site(site) => SiteOrRegion::Site(site).region(),
            Origins::Region(region) => region,
        };
        let (layer, reads) = (cx.layer(on), origins.reads() | search_reads(&directions, if_.as_ref()));
        // A group is the same from any of its sites if the steps go both ways and the test ignores the origin.
        let two_way = directions.single().is_some_and(|direction| direction.relation().is_some());
        let alike = two_way && if_.as_ref().is_none_or(|test| !test.reads().uses(Var::From));
        let links = Links::new(cx, layer, directions).testing(cx, if_.as_ref());
        if let (RegionForm::Single(origin), None, true) = (origins.form(), &if_, links.table.is_some())
            && (cx.optimises() && layer.is_default() && layer.count() <= 64 && !reads.contains(Reads::IMPURE))
        {
            let origin = origin.clone();
            return Ok(Region::wordwise(reads, layer.count(), move |m, _, candidates| {
                let start = origin.eval(m);
                match (&links.table, m.state.site(start).what) {
                    (Some(table), what @ 1..) if layer.on_board(start) => {
                        candidates & table.flood_word(start as u32, m.state.plane_word(Plane::piece(what.into()), 0))
                    }
                    _ => candidates & group_at(m, &links, start, None).word(0),
                }
            }));
        }
        Ok(Region::new(reads, move |m| {
            let mut all = SiteSet::new();
            for origin in origins.eval(m).iter() {
                if !(alike && all.contains(origin)) {
                    all.union_with(group_at(m, &links, origin, if_.as_ref()).words());
                }
            }
            all
        }))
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
        let (layer, reads) = (cx.layer(on), at.reads() | search_reads(&directions, if_.as_ref()));
        let links = Links::new(cx, layer, directions).testing(cx, if_.as_ref());
        Ok(Int::new(reads, move |m| {
            let start = at.eval(m);
            group_at(m, &links, start, if_.as_ref()).len() as i32
        }))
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
        let (layer, reads) = (cx.layer(on), at.reads() | search_reads(&directions, if_.as_ref()));
        let links = Arc::new(Links::new(cx, layer, directions).testing(cx, if_.as_ref()));
        let is_plain = cx.optimises() && layer.is_default() && !cx.has(Features::LARGE_PIECES | Features::LOOSE_SITES);
        let (quick, site) =
            ((is_plain && if_.is_none() && !reads.contains(Reads::IMPURE)).then(|| Arc::clone(&links)), at.clone());
        let count = Int::new(reads, move |m| {
            let start = at.eval(m);
            let what = m.top(layer, start).what;
            let passes =
                |m: &mut Machine, site| if_.as_ref().is_none_or(|test| m.with(Var::To, site, |m| test.eval(m)));
            let group = match &if_ {
                _ if !layer.on_board(start) || !passes(m, start) => return 0,
                None => group_at(m, &links, start, None),
                Some(_) => m.with(Var::From, start, |m| match links.members(m) {
                    Some(mut members) => {
                        members.intersect_with(holding(m, layer, what).words());
                        links.flood(m, start, members.words())
                    }
                    None => links.flood_where(m, start, |m, site| m.top(layer, site).what == what && passes(m, site)),
                }),
            };
            let mut beside = links.around(m, &group);
            beside.subtract(group.words());
            if m.setting.has(Features::LARGE_PIECES | Features::LOOSE_SITES) {
                beside.retain(|site| m.top(layer, site).what == 0);
            } else {
                beside.subtract(m.state.plane(Plane::OCCUPIED).get(layer.words()).unwrap_or(&[]));
            }
            beside.len() as i32
        });
        let (Some(links), same) = (quick, count.clone()) else { return Ok(count) };
        let whole = same.clone();
        let any = move |m: &mut Machine| {
            let start = site.eval(m);
            match (&links.table, m.top(layer, start).what) {
                (Some(table), what @ 1..) if layer.on_board(start) => {
                    let word = |plane, word: u32| m.state.plane_word(plane, word as usize);
                    table.escapes(
                        start as u32,
                        |at| word(Plane::piece(what.into()), at),
                        |at| !word(Plane::OCCUPIED, at),
                    )
                }
                _ => count.eval(m) > 0,
            }
        };
        Ok(Int::counting(
            reads,
            move |m| same.eval(m),
            move |m, enough| if enough == 1 { any(m).into() } else { whole.eval(m) },
        ))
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
    ) -> Int {
        let layer = cx.layer(on);
        let test_reads = if_.as_ref().map_or(Reads::empty(), |test| test.reads().binding(&[Var::To]));
        let reads = Reads::SITES | directions.reads() | test_reads | min.reads();
        let (links, span) = (Links::new(cx, layer, directions).testing(cx, if_.as_ref()), cx.span());
        let count = move |m: &mut Machine, enough: i32| {
            let (least, mut count) = (min.eval(m), 0);
            let members = match &if_ {
                Some(test) if m.spend(layer.count() as i64, span) => {
                    links.members(m).unwrap_or_else(|| passing(m, Var::To, test, SiteSet::first(layer.count())))
                }
                _ => m.state.board_sites(Plane::OCCUPIED, layer),
            };
            each_group(members.clone(), |seed| {
                let group = links.flood(m, seed, members.words());
                count += i32::from(least <= 1 || group.len() as i32 >= least);
                (count < enough).then_some(group)
            });
            count
        };
        let count = Arc::new(count);
        let same = Arc::clone(&count);
        Ok(cx.slow_int(Int::counting(reads, move |m| count(m, i32::MAX), move |m, enough| same(m, enough))))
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
        let (layer, span) = (cx.layer(on), cx.span());
        let (owner, test) = match members {
            None | Some(Members::Role(Role::All | Role::Shared)) => (None, None),
            Some(Members::Role(role)) => (Some(cx.role(role)), None),
            Some(Members::Of(owner)) => (Some(owner), None),
            // Ludii oddity: with a test, groups grow only from shared pieces.
            Some(Members::Passing(test)) => (Some(cx.role(Role::Shared)), Some(test)),
        };
        let links = Links::new(cx, layer, directions).testing(cx, test.as_ref());
        Ok(cx.array(Reads::SITES, move |m| {
            let (least, mut sizes) = (min.eval(m), Ints::new());
            let owner = owner.as_ref().map(|owner| Players::only(owner.eval(m)));
            let members = held_by(m, layer, owner.unwrap_or(Role::All.owners(m)));
            let seeds = if owner.is_some() { members.clone() } else { with_pieces_of(m, layer, Role::All.players(m)) };
            each_group(seeds, |seed| {
                let group = match &test {
                    None => links.flood(m, seed, members.words()),
                    Some(test) => m.with(Var::From, seed, |m| {
                        if test.eval(m) { links.flood_passing(m, seed, test) } else { SiteSet::new() }
                    }),
                };
                sizes.extend(Some(group.len() as i32).filter(|&size| size >= least.max(1)));
                m.spend(1, span).then_some(group)
            });
            sizes
        }))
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
        let (layer, span) = (cx.layer(on), cx.span());
        let reads = Reads::MOVER
            | search_reads(&directions, of.as_ref())
            | search_reads(&directions, Some(&if_)).difference(Reads::GROUP);
        let links = Links::new(cx, layer, directions).testing(cx, of.as_ref());
        Ok(Cond::new(reads | of.as_ref().map_or(Reads::empty(), |of| of.reads() & Reads::GROUP), move |m| {
            let seeds = held_by(m, layer, if of.is_some() { Role::All } else { Role::Mover }.owners(m));
            let outer = std::mem::take(&mut m.group);
            let holds = m.keeping([Var::From, Var::To], |m| {
                each_group(seeds.clone(), |seed| {
                    (m.vars[Var::From], m.vars[Var::To]) = (seed, seed);
                    m.group = match &of {
                        None => links.flood(m, seed, seeds.words()),
                        Some(test) if test.eval(m) => links.flood_passing(m, seed, test),
                        Some(_) => return Some(SiteSet::new()),
                    };
                    (m.spend(1, span) && if_.eval(m)).then(|| m.group.clone())
                })
            });
            m.group = outer;
            holds
        }))
    }

    /// How many empty sites lie in areas that only a player's pieces border.
    #[ludeme("size Territory", example = "(size Territory P1 Orthogonal)", implies = [Territory])]
    fn territory(
        cx: &mut Lowerer,
        on: Option<SiteType>,
        owner: PlayerOrRole,
        #[default("Adjacent")] direction: Absolute,
    ) -> Int {
        let (layer, owners) = (cx.layer(on), Owners::new(cx, owner));
        let links = Links::new(cx, layer, Headings::one(direction));
        Ok(cx.int(Reads::SITES, move |m| {
            let (owners, empty, mut size) = (owners.eval(m), Region::empty_sites(layer).eval(m), 0);
            each_group(empty.clone(), |seed| {
                let area = links.flood(m, seed, empty.words());
                let mut border = links.around(m, &area);
                border.subtract(area.words());
                if border.iter().all(|site| owners.contains(m.top(layer, site).who.into())) {
                    size += area.len() as i32;
                }
                Some(area)
            });
            size
        }))
    }
);
