//! Figures traced by a walk, and how sites lie to each other.

use gdc_ir::terms::Sequence as _;

use crate::board::Turtle;
use crate::ludemes::prelude::*;

choice!(enum Sequence { One("what": Int), Many("whats": Vec<Int>) });

impl Sequence {
    fn kinds(written: Option<Self>) -> Vec<Int> {
        match written {
            None => Vec::new(),
            Some(Self::One(what)) => vec![what],
            Some(Self::Many(kinds)) => kinds,
        }
    }
}

/// The sites of every turn of a walk that meets these kinds of piece in turn; without any, the kind on the first site.
fn traced(cx: &Lowerer, grid: Grid, walk: Vec<Turtle>, from: &Int, kinds: Vec<Int>) -> Set {
    let facings = List::of(
        grid.sites(cx)
            .directions(Relation::Orthogonal)
            .iter()
            .map(|&facing| facing.into()),
    );
    List::of(if kinds.is_empty() {
        vec![grid.what(from)]
    } else {
        kinds
    })
    .bind(|kinds| {
        facings.image(|facing| {
            grid.table::<List, 2>(Geometry::Walk(walk.into()), [from, facing])
                .bind(|path| {
                    let fits = |step: &Int| {
                        grid.what(path.nth(step, -1))
                            .is(kinds.nth(step % kinds.len(), 0))
                    };
                    List::upto(path.len())
                        .all(fits)
                        .choose(path.to_set(), Set::empty())
                })
        })
    })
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
        let (grid, kinds) = (grid(cx, on), Sequence::kinds(pieces));
        Ok(from.bind(|from| {
            grid.on_board(from)
                & (Bool::from(!kinds.is_empty()) | grid.what(from).is_not(0))
                & !traced(cx, grid, walk, from, kinds).is_empty()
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
        let grid = grid(cx, on);
        Ok(from.bind(|from| traced(cx, grid, walk, from, Sequence::kinds(pieces))))
    }

    /// Holds when a site is a neighbour of another, or of any site of a region.
    #[ludeme(
        "is Related",
        example = "(is Related Adjacent (last To) (sites Corners))"
    )]
    fn is_related(
        cx: &mut Lowerer,
        relation: Relation,
        on: Option<SiteType>,
        site: Int,
        others: SiteOrRegion,
    ) -> Cond {
        let grid = geometry(cx, on);
        let others = others.region();
        let way = Int::from(Absolute::from(relation));
        let vertices = geometry(cx, Some(SiteType::Vertex));
        Ok(site.bind(|site| {
            let beside = match grid.on {
                SiteType::Cell => {
                    return others.any(|other| grid.steps(other, &way).contains(site));
                }
                SiteType::Vertex => grid.steps(site, &way),
                SiteType::Edge
                    if matches!(relation, Relation::Diagonal | Relation::OffDiagonal) =>
                {
                    List::empty()
                }
                SiteType::Edge => grid
                    .incident(site, SiteType::Vertex)
                    .image(|end| vertices.incident(end, SiteType::Edge)),
            };
            !beside.intersect(&others).is_empty()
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
        let bearing = match cx.head() {
            "is Acute" => -1,
            "is Right" => 0,
            "is Obtuse" => 1,
            _ => return Ok(false.into()),
        };
        let grid = grid(cx, on);
        Ok(at.bind(|corner| {
            let others = grid.board().subtract(&Set::single(corner));
            let fits = |a: &Int, b: &Int| {
                a.below(b)
                    & grid
                        .table::<List, 2>(Geometry::Bearing, [a, b])
                        .contains(bearing)
            };
            let firsts = others.filter_as(SITE, first);
            grid.on_board(corner)
                & others
                    .filter_as(SITE, second)
                    .bind(|seconds| firsts.any(|a| seconds.any(|b| fits(a, b))))
        }))
    }
);
