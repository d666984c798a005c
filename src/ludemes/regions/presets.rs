//! Families of regions that have a name, such as all the rows or all the sides.

use gdc_ir::schema::SiteSet;
use gdc_ir::terms::{Numbers, Set};

use crate::board::{Absolute, Area, Compass, Relation, Site, Table};
use crate::ludemes::declare::keywords;
use crate::ludemes::{Lowerer, puzzles};

keywords!(enum PresetRegion "a family of regions" {
    Rows, Columns, AllDirections, HintRegions, Layers, Diagonals, SubGrids, Regions, Vertices, Corners, Sides,
    SidesNoCorners, AllSites, Touching,
});

/// The members of a family, on the sites played on.
pub(in crate::ludemes) fn preset(cx: &mut Lowerer, family: PresetRegion) -> Vec<Set> {
    use {Compass::*, PresetRegion::*};
    let layer = cx.layer(None);
    let sites = cx.sites(layer);
    let all = 0..sites.count() as Site;
    let sets: Vec<SiteSet> = match family {
        Rows => sets_of(sites.rows()),
        Columns => sets_of(sites.columns()),
        Layers => sets_of(sites.layers()),
        AllSites => vec![SiteSet::first(sites.count())],
        Corners => sites
            .area(Area::Corners)
            .chunks(1)
            .map(SiteSet::from)
            .collect(),
        Sides | SidesNoCorners => {
            let left_out = SiteSet::from(if family == Sides {
                &[]
            } else {
                sites.area(Area::Corners)
            });
            let mut sides = [N, NE, E, SE, S, SW, W, NW]
                .map(|wind| SiteSet::from(sites.area(Area::Side(wind))));
            sides
                .iter_mut()
                .for_each(|side| side.subtract(left_out.words()));
            sides.into_iter().filter(|side| !side.is_empty()).collect()
        }
        AllDirections => {
            let in_line = |site| {
                sites
                    .radials(site, Absolute::All)
                    .flatten()
                    .copied()
                    .chain([site])
            };
            all.map(|site| in_line(site).map(|site| site as i32).collect())
                .collect()
        }
        SubGrids => {
            let side = sites.count().isqrt().isqrt().max(1) as u32;
            let block = |site: Site| (sites.row(site) / side, sites.column(site) / side);
            let members = |index| {
                all.clone()
                    .filter(move |&site| block(site) == (index / side, index % side))
            };
            (0..side * side)
                .map(|index| members(index).map(|site| site as i32).collect())
                .collect()
        }
        Regions | Vertices | Touching => {
            let pairs = |a| {
                sites
                    .neighbours(a, Relation::Adjacent)
                    .iter()
                    .map(move |&b| SiteSet::from(&[a, b][..]))
            };
            all.flat_map(pairs).collect()
        }
        // Ludii oddity: it never works out a board's diagonals. A puzzle needs them, and gets those between corners.
        Diagonals if puzzles::values(cx).is_none() => Vec::new(),
        Diagonals => {
            let corners = sites.area(Area::Corners);
            let lines =
                (corners.iter()).flat_map(|&corner| sites.radials(corner, Absolute::Diagonal));
            let joins_corners = |line: &&[Site]| {
                line.last()
                    .is_some_and(|end| line[0] < *end && corners.contains(end))
            };
            lines.filter(joins_corners).map(SiteSet::from).collect()
        }
        HintRegions => {
            return (cx.clues().iter())
                .map(|clue| Set::fixed(clue.sites.clone()))
                .collect();
        }
    };
    sets.iter().map(|set| Set::fixed(set.iter())).collect()
}

fn sets_of(table: &Table<Site>) -> Vec<SiteSet> {
    (0..table.len() as u32)
        .map(|index| table.get(index).into())
        .collect()
}
