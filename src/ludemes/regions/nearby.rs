//! Regions found by setting out from a site: its neighbours, its lines, and where walks from it end.

use super::contents::Holder;
use crate::board::Turtle;
use crate::ludemes::prelude::*;

keywords!(enum Holding "a kind of contents" { Empty, NotEmpty, Own, NotOwn, Enemy, NotEnemy });
keywords!(enum Sighted "something in sight" { Empty, Farthest, Piece });

choice!(enum Seed { Region(Region), Site("origin": Int) });
choice!(enum Owner { Player("owner": PlayerNumber), Role(Role) });

impl Holding {
    fn fits(self, cx: &Lowerer, what: &Int) -> Bool {
        let owner = of_piece(cx, what, "owner", |piece| piece.owner, 0);
        let is_shared = owner.is(cx.setting().everybody());
        let is_own = owner.is(mover()) | &is_shared;
        what.is_not(0)
            & match self {
                Self::Empty => return what.is(0),
                Self::NotEmpty => true.into(),
                Self::NotOwn => !is_own,
                Self::Enemy => is_enemy(cx, &owner),
                // Ludii oddity: with teams, `NotEnemy` picks the enemy's pieces.
                Self::NotEnemy if cx.has(Features::TEAMS) => is_enemy(cx, &owner) | is_shared,
                Self::Own | Self::NotEnemy => is_own,
            }
    }
}

/// What `part` gives for each straight line that leaves a site in some directions.
fn each_ray(
    cx: &Lowerer,
    grid: Grid,
    from: &Int,
    directions: &Headings,
    part: impl FnOnce(&List) -> List,
) -> List {
    directions
        .at(cx, grid, from)
        .image(|direction| grid.along(from, direction, part))
}

fn site_if(is_wanted: Cond, site: impl Into<Int>) -> Set {
    is_wanted.choose(Set::single(site), Set::empty())
}

ludemes!(
    /// The sites a number of steps in a straight line from a site, or from any site of a region.
    #[ludeme("sites Around", example = "(sites Around (last To) Empty Orthogonal)")]
    fn around(
        cx: &mut Lowerer,
        on: Option<SiteType>,
        origins: SiteOrRegion,
        /// What must be on a site for it to count.
        holding: Option<Holding>,
        #[named]
        #[default("1")]
        distance: Int,
        #[default("Adjacent")] direction: Absolute,
        /// A test of each site, which is `(to)`, reached from `(from)`.
        #[named]
        if_: Option<Cond>,
        /// Whether the origins are in the result.
        #[named]
        #[default("False")]
        include_self: Cond,
    ) -> Region {
        let grid = grid(cx, on);
        Ok(distance.bind(|distance| {
            origins.region().bind(|origins| {
                let reached = grid
                    .at_distance(&FROM.get(), &direction.into(), distance)
                    .subtract(origins);
                let found = origins.image_as(FROM, reached.filter_as(TO, all(if_)).to_set());
                let found = found
                    .filter(|site| all(holding.map(|holding| holding.fits(cx, &grid.what(site)))));
                match include_self.literal() {
                    Some(false) => found,
                    _ => Set::join([found, include_self.choose(origins.clone(), Set::empty())]),
                }
            })
        }))
    }

    /// A region, or one site, with all that lies within some steps of it.
    #[ludeme("expand", example = "(expand (sites Bottom) steps:2)")]
    fn expand(
        cx: &mut Lowerer,
        container: Option<Holder>,
        seed: Seed,
        #[named]
        #[default("1")]
        steps: Int,
        #[default("Adjacent")] direction: Absolute,
        on: Option<SiteType>,
    ) -> Region {
        let container = container.map_or(Ok(0.into()), |holder| holder.number(cx, None))?;
        if fixed_int(cx, &container) != Some(0) {
            return Err(cx.error(
                Code::InvalidArgument,
                "only regions of the board can be expanded",
            ));
        }
        let grid = grid(cx, on);
        let direction = Int::from(if grid.on == SiteType::Edge {
            Absolute::Adjacent
        } else {
            direction
        });
        let seed = match seed {
            Seed::Region(region) => region,
            Seed::Site(site) => Set::single(site),
        };
        let grown = |sites: &Set| {
            Set::join([
                sites.clone(),
                sites.image(|site| grid.steps(site, &direction).to_set()),
            ])
        };
        Ok(match steps.literal() {
            Some(1) => seed.bind(grown),
            // It has stopped growing after as many steps as there are sites.
            _ => seed.variable(|sites| {
                List::upto(steps.min(grid.size()))
                    .each(|_| sites.set(grown(&sites.get())))
                    .before(sites.get())
            }),
        })
    }

    /// The sites on the straight line between two others.
    #[ludeme(
        "sites Between",
        example = "(sites Between from:(last From) to:(last To))"
    )]
    fn between(
        cx: &mut Lowerer,
        #[default("Adjacent")] directions: Headings,
        on: Option<SiteType>,
        #[named] from: Int,
        #[named]
        #[default("False")]
        from_included: Cond,
        #[named] to: Int,
        #[named]
        #[default("False")]
        to_included: Cond,
        /// A test of each site, which is `(between)`.
        #[named]
        #[default("True")]
        cond: Cond,
    ) -> Region {
        let grid = grid(cx, on);
        let inside = |from: &Int, to: &Int| {
            let up_to = |ray: &List| {
                ray.index_of(to)
                    .bind(|end| end.is(-1).choose(List::empty(), ray.slice(0, end + 1)))
            };
            let first =
                each_ray(cx, grid, from, &directions, up_to).take_while(|site| site.is_not(to));
            let ends = [site_if(from_included, from), site_if(to_included, to)];
            let sites = Set::join(
                ends.into_iter()
                    .chain([first.reversed().filter_as(BETWEEN, cond).to_set()]),
            );
            (grid.on_board(from) & grid.on_board(to))
                .choose(FROM.with(from, TO.with(to, sites)), Set::empty())
        };
        Ok(from.bind(|from| to.bind(|to| inside(from, to))))
    }

    /// The sites in straight lines from a site, or from any site of a region.
    #[ludeme(
        "sites Direction",
        example = "(sites Direction from:(last To) Orthogonal stop:(is Occupied (to)))"
    )]
    fn direction(
        cx: &mut Lowerer,
        #[named] from: SiteOrRegion,
        #[default("Adjacent")] directions: Headings,
        /// Whether the origins are in the result.
        #[named]
        #[default("False")]
        included: Cond,
        /// Ends a line at the site `(to)`.
        #[named]
        #[default("False")]
        stop: Cond,
        #[named]
        #[default("False")]
        stop_included: Cond,
        #[named]
        #[default("1000")]
        distance: Int,
        on: Option<SiteType>,
    ) -> Region {
        let grid = grid(cx, on);
        let seen = |ray: &List| {
            ray.take_while_as(TO, !stop).bind(|clear| {
                List::join([
                    clear.clone(),
                    ray.slice(clear.len(), 1).filter_as(TO, stop_included),
                ])
            })
        };
        Ok(from.region().bind(|origins| {
            distance.bind(|reach| {
                origins.image(|origin| {
                    let lines = each_ray(cx, grid, origin, &directions, |ray| {
                        ray.slice(0, reach).bind(seen)
                    });
                    Set::join([site_if(included, origin), lines.to_set()])
                })
            })
        }))
    }

    /// What can be seen along straight lines from a site: the empty sites, the last of them, or the first piece.
    #[ludeme("sites LineOfSight", example = "(sites LineOfSight Piece at:(last To) Orthogonal)", implies = [LineOfSight])]
    fn line_of_sight(
        cx: &mut Lowerer,
        #[default("Piece")] wanted: Sighted,
        _on: Option<SiteType>,
        #[named]
        #[default("(last To)")]
        at: Int,
        #[default("Adjacent")] directions: Headings,
    ) -> Region {
        // Ludii oddity: the type of site is ignored.
        let grid = grid(cx, None);
        let seen = |ray: &List| {
            let clear = ray.take_while(|site| grid.what(site).is(0));
            match wanted {
                Sighted::Empty => clear,
                Sighted::Farthest => clear.reversed().slice(0, 1),
                Sighted::Piece => ray.slice(clear.len(), 1),
            }
        };
        Ok(at.bind(|from| each_ray(cx, grid, from, &directions, seen).to_set()))
    }

    /// The sites of one type that touch a site of another, or that border a site of the same type.
    #[ludeme("sites Incident", example = "(sites Incident Vertex of:Cell at:0)")]
    fn incident(
        cx: &mut Lowerer,
        wanted: SiteType,
        #[named] of: SiteType,
        #[named] at: Int,
        /// Keeps only the sites that this player holds.
        owner: Option<Owner>,
    ) -> Region {
        let (found_on, grid) = (grid(cx, Some(wanted)), grid(cx, Some(of)));
        let via = geometry(
            cx,
            Some(if of == SiteType::Edge {
                SiteType::Vertex
            } else {
                SiteType::Edge
            }),
        );
        // Ludii oddity: for a vertex, these are the numbers of the cells beside its edges.
        let beyond = if of == SiteType::Vertex {
            SiteType::Cell
        } else {
            of
        };
        let touching = at.bind(|site| match wanted == of {
            true => grid
                .incident(site, via.on)
                .image(|link| via.incident(link, beyond))
                .to_set()
                .subtract(&Set::single(site)),
            false => grid.incident(site, wanted).to_set(),
        });
        let owner = match owner {
            None => return Ok(touching),
            Some(Owner::Player(number)) => number.0,
            Some(Owner::Role(role)) => number_of(cx, role),
        };
        Ok(owner.bind(|owner| {
            touching.filter(|site| {
                found_on.who(site).is(owner)
                    | owner.is(cx.setting().everybody()) & found_on.who(site).is_not(0)
            })
        }))
    }

    /// Where walks end that set out from a site, facing each orthogonal direction in turn.
    #[ludeme("sites", example = "(sites 0 {{F F R F} {F F L F}})")]
    fn walk_ends(
        cx: &mut Lowerer,
        on: Option<SiteType>,
        #[default("(from)")] start: Int,
        walks: Vec<Vec<Turtle>>,
        /// If false, the walks set out in the first direction only.
        #[named]
        #[default("True")]
        rotations: Cond,
    ) -> Region {
        let ends: List = node!(
            Op::Board(Geometry::WalkEnds(walks.into()), grid(cx, on).on),
            start,
            rotations
        );
        Ok(ends.to_set())
    }
);
