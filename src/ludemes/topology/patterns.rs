//! Figures traced by a walk, and how sites lie to each other.

use std::sync::OnceLock;

use crate::board::{Relation, Site, SiteType, Sites, Table, Turtle};
use crate::check::{choice, ludemes};
use crate::ir::{Cond, Int, Ints, Machine, Reads, Region, Var};
use crate::ludemes::topology::passing;
use crate::ludemes::{Lowerer, SiteOrRegion};
use crate::state::{Layer, SiteSet};

choice!(enum Sequence { One("what": Int), Many("whats": Vec<Int>) });

struct Pattern {
    layer: Layer,
    walk: Vec<Turtle>,
    from: Int,
    /// What the sites of the walk must hold in turn; if empty, the same as the first.
    kinds: Vec<Int>,
    /// By site and then by facing, the sites of the walk from the first on; none if it leaves the board.
    paths: OnceLock<Table<Site>>,
}

impl Pattern {
    fn new(cx: &mut Lowerer, walk: Vec<Turtle>, on: Option<SiteType>, from: Int, kinds: Option<Sequence>) -> Self {
        let kinds = match kinds {
            None => Vec::new(),
            Some(Sequence::One(what)) => vec![what],
            Some(Sequence::Many(kinds)) => kinds,
        };
        Self { layer: cx.layer(on), walk, from, kinds, paths: OnceLock::new() }
    }

    fn trace(&self, sites: &Sites) -> Table<Site> {
        let path = |from, facing| {
            let mut path = vec![from];
            sites.walk(from, facing, &self.walk, |site| path.push(site)).map(|_| path).unwrap_or_default()
        };
        let facings = sites.directions(Relation::Orthogonal);
        (0..sites.count() as Site).flat_map(|from| facings.iter().map(move |&facing| path(from, facing))).collect()
    }

    /// The sites of every turn of the pattern that fits.
    fn sites(&self, m: &mut Machine, from: i32) -> SiteSet {
        let mut kinds: Ints = self.kinds.iter().map(|what| what.eval(m)).collect();
        let (sites, mut found) = (m.setting.sites(self.layer), SiteSet::new());
        let what_at = |site: Site| i32::from(m.top(self.layer, site as i32).what);
        let Some(from) = sites.checked(from) else { return found };
        kinds.extend(kinds.is_empty().then(|| what_at(from)));
        let (paths, facings) =
            (self.paths.get_or_init(|| self.trace(sites)), sites.directions(Relation::Orthogonal).len() as u32);
        for path in (0..facings).map(|facing| paths.get(from * facings + facing)) {
            if path.iter().zip(kinds.iter().cycle()).all(|(&site, &what)| what_at(site) == what) {
                found.extend(path.iter().map(|&site| site as i32));
            }
        }
        found
    }
}

ludemes!(
    /// Holds when a walk from a site, in any orthogonal direction, meets only the right pieces.
    #[ludeme("is Pattern", example = "(is Pattern {F R F R F})", implies = [Pattern])]
    fn is_pattern(
        cx: &mut Lowerer,
        walk: Vec<Turtle>,
        on: Option<SiteType>,
        #[named]
        #[default("(last To)")]
        from: Int,
        /// The kinds of piece to meet in turn; by default the one at the start.
        pieces: Option<Sequence>,
    ) -> Cond {
        let pattern = Pattern::new(cx, walk, on, from, pieces);
        Ok(cx.cond(Reads::SITES, move |m| {
            let from = pattern.from.eval(m);
            (!pattern.kinds.is_empty() || m.top(pattern.layer, from).what != 0) && !pattern.sites(m, from).is_empty()
        }))
    }

    /// The sites of the walks that make `(is Pattern …)` hold.
    #[ludeme("sites Pattern", example = "(sites Pattern {F R F R F})", implies = [Pattern])]
    fn pattern_sites(
        cx: &mut Lowerer,
        walk: Vec<Turtle>,
        on: Option<SiteType>,
        #[named]
        #[default("(last To)")]
        from: Int,
        pieces: Option<Sequence>,
    ) -> Region {
        let pattern = Pattern::new(cx, walk, on, from, pieces);
        Ok(cx.region(Reads::SITES, move |m| {
            let from = pattern.from.eval(m);
            pattern.sites(m, from)
        }))
    }

    /// Holds when a site is a neighbour of another, or of any site of a region.
    #[ludeme("is Related", example = "(is Related Adjacent (last To) (sites Corners))")]
    fn is_related(cx: &mut Lowerer, relation: Relation, on: Option<SiteType>, site: Int, others: SiteOrRegion) -> Cond {
        let on = on.unwrap_or(cx.setting().board.default_type);
        let others = others.region();
        Ok(cx.cond(Reads::empty(), move |m| {
            let (sites, others, site) = (m.setting.board.board.sites(on), others.eval(m), site.eval(m));
            let beside = |from: i32| sites.neighbours(from as Site, relation).iter().map(|&to| to as i32);
            match on {
                SiteType::Cell => others.iter().any(|other| beside(other).any(|to| to == site)),
                SiteType::Vertex => beside(site).any(|to| others.contains(to)),
                SiteType::Edge if matches!(relation, Relation::Diagonal | Relation::OffDiagonal) => false,
                SiteType::Edge => {
                    let vertices = m.setting.board.board.sites(SiteType::Vertex);
                    let ends = sites.checked(site).map_or(&[][..], |edge| sites.incident(edge, SiteType::Vertex));
                    ends.iter().flat_map(|&end| vertices.incident(end, on)).any(|&edge| others.contains(edge as i32))
                }
            }
        }))
    }

    /// Holds when the line between two sites, one passing each test as `(site)`, makes such an angle with due south.
    #[ludeme("is Acute" | "is Right" | "is Obtuse" | "is Reflex", example = "(is Right at:0 (is Occupied (site)) (is Occupied (site)))")]
    fn is_angle(
        cx: &mut Lowerer,
        on: Option<SiteType>,
        /// A site that is neither of the two.
        #[named]
        at: Int,
        /// The test for the site with the lower number.
        first: Cond,
        second: Cond,
    ) -> Cond {
        // Ludii oddity: the angle is not measured at `at:`, and is never reflex.
        let fits: fn(f64) -> bool = match cx.head() {
            "is Acute" => |degrees| degrees < 90.0,
            "is Right" => |degrees| degrees == 90.0,
            "is Obtuse" => |degrees| degrees > 90.0,
            _ => |degrees| degrees > 180.0,
        };
        let (layer, span) = (cx.layer(on), cx.span());
        Ok(Cond::new(at.reads() | (first.reads() | second.reads()).binding(&[Var::Site]), move |m| {
            let (corner, mut others) = (at.eval(m), SiteSet::first(layer.count()));
            others.remove(corner);
            let [firsts, seconds] = [&first, &second].map(|test| passing(m, Var::Site, test, others.clone()));
            let sites = m.setting.sites(layer);
            let angle = |a: i32, b: i32| {
                let by = sites.position(b as Site) - sites.position(a as Site);
                by.x.atan2(-by.y).to_degrees().abs()
            };
            layer.on_board(corner)
                && m.spend((layer.count() + firsts.len() * seconds.len()) as i64, span)
                && firsts.iter().any(|a| seconds.iter().any(|b| a < b && fits(angle(a, b))))
        }))
    }
);
