//! Sets of directions.

use std::rc::Rc;

use gdc_ir::{Field, Geometry};

use super::prelude::*;
use crate::board::Relative;

/// Where directions are seen from.
pub(crate) struct Viewpoint {
    pub(super) grid: Grid,
    /// It may be read any number of times.
    pub(super) site: Int,
    /// Which way is forward, if not the way that the piece on the site faces.
    pub(super) facing: Option<Int>,
    /// How far that is turned, if not as far as the piece on the site.
    pub(super) rotation: Option<Int>,
}

type Resolve = Rc<dyn Fn(&Lowerer, &Viewpoint) -> List>;

/// Directions in order, perhaps with repeats.
#[derive(Clone)]
pub(crate) enum Headings {
    Fixed(Vec<Absolute>),
    Seen(Resolve),
}

kind!(
    Headings,
    "a direction",
    from [
        Absolute => |direction| Headings::Fixed(vec![direction]),
        Relative => |direction| relative(vec![direction], Relation::Adjacent, false),
    ],
);

impl Headings {
    fn seen(resolve: impl Fn(&Lowerer, &Viewpoint) -> List + 'static) -> Self {
        Self::Seen(Rc::new(resolve))
    }

    /// As the piece on a site sees them.
    pub(super) fn at(&self, cx: &Lowerer, grid: Grid, site: &Int) -> List {
        self.seen_from(
            cx,
            &Viewpoint {
                grid,
                site: site.clone(),
                facing: None,
                rotation: None,
            },
        )
    }

    pub(super) fn seen_from(&self, cx: &Lowerer, view: &Viewpoint) -> List {
        match self {
            Self::Fixed(directions) => Array::node(
                Op::ListOf,
                directions
                    .iter()
                    .map(|&one| Int::from(one).into())
                    .collect(),
            ),
            Self::Seen(resolve) => resolve(cx, view),
        }
    }

    /// With each family replaced by the members that the site has.
    fn spelt_out(&self, cx: &Lowerer, view: &Viewpoint) -> List {
        self.seen_from(cx, view)
            .image(|direction| view.grid.table(Geometry::Specific, [&view.site, direction]))
    }
}

ludemes!(
    /// Directions that are the same for every piece.
    #[ludeme("directions", example = "(directions {N E})")]
    fn absolute_directions(_: &mut Lowerer, directions: OneOrMany<Absolute>) -> Headings {
        Ok(Headings::Fixed(directions.0))
    }

    /// Directions as a piece sees them.
    #[ludeme("directions", example = "(directions Forwards of:Diagonal)")]
    fn relative_directions(
        _: &mut Lowerer,
        #[default("Forward")] directions: OneOrMany<Relative>,
        /// Which neighbours count.
        #[named]
        #[default("Adjacent")]
        of: Relation,
        /// Choose among the directions that this site has, not among those of the whole board.
        #[named]
        #[default("False")]
        by_site: bool,
    ) -> Headings {
        Ok(relative(directions.0, of, by_site))
    }

    /// The directions in which a straight line leads from one site to another.
    #[ludeme(
        "directions",
        example = "(directions Cell from:(last From) to:(last To))"
    )]
    fn directions_between(
        cx: &mut Lowerer,
        on: SiteType,
        #[named] from: Int,
        #[named] to: Int,
    ) -> Headings {
        let grid = grid(cx, Some(on));
        Ok(Headings::seen(move |_, _| {
            grid.table(Geometry::WaysBetween, [&from, &to])
        }))
    }

    /// Some of the directions, drawn at random.
    #[ludeme("directions Random", example = "(directions Random Orthogonal num:2)", implies = [Stochastic])]
    fn random_directions(cx: &mut Lowerer, among: Headings, #[named] num: Int) -> Headings {
        cx.require(Features::CHANCE);
        Ok(Headings::seen(move |cx, view| {
            let left = among.spelt_out(cx, view).reversed().distinct();
            num.bind(|wanted| {
                left.variable(|left| {
                    List::upto(wanted.min(left.get().len())).map(|_| draw_from(left, Int::clone))
                })
            })
        }))
    }

    /// The first directions, less the second.
    #[ludeme("difference", example = "(difference Orthogonal N)", implies = [Complement])]
    fn difference(_: &mut Lowerer, kept: Headings, removed: Headings) -> Headings {
        Ok(Headings::seen(move |cx, view| {
            kept.spelt_out(cx, view)
                .distinct()
                .subtract(&removed.spelt_out(cx, view))
        }))
    }

    /// The directions of either set.
    #[ludeme("union", example = "(union Orthogonal NE)", implies = [Union])]
    fn union(_: &mut Lowerer, first: Headings, second: Headings) -> Headings {
        Ok(Headings::seen(move |cx, view| {
            List::join([first.spelt_out(cx, view), second.spelt_out(cx, view)]).distinct()
        }))
    }

    /// One set of directions or another.
    #[ludeme("if", example = "(if (is Mover P1) N S)", implies = [ConditionalStatement])]
    fn conditional(
        cx: &mut Lowerer,
        condition: Cond,
        then: Headings,
        otherwise: Headings,
    ) -> Headings {
        Ok(match fixed_bool(cx, &condition) {
            Some(true) => then,
            Some(false) => otherwise,
            None => Headings::seen(move |cx, view| {
                condition.choose(then.seen_from(cx, view), otherwise.seen_from(cx, view))
            }),
        })
    }
);

fn relative(relatives: Vec<Relative>, relation: Relation, by_site: bool) -> Headings {
    let follows_last =
        |one: &Relative| matches!(one, Relative::SameDirection | Relative::OppositeDirection);
    Headings::seen(
        move |cx,
              Viewpoint {
                  grid,
                  site,
                  facing,
                  rotation,
              }| {
            let facing = facing
                .clone()
                .unwrap_or_else(|| facing_of(cx, &grid.what(site)));
            let own = if cx.has(Features::ROTATION) {
                grid.top(Field::Rotation, site)
            } else {
                0.into()
            };
            let rotation = rotation.clone().unwrap_or(own);
            let between = |from: Int, to: Int| {
                grid.table(
                    Geometry::HeadingBetween { relation, by_site },
                    [site, &from, &to],
                )
            };
            List::join(
                relatives
                    .chunk_by(|a, b| !follows_last(a) && !follows_last(b))
                    .map(|run| match run {
                        [Relative::SameDirection] => between(last_from(), last_to()),
                        [Relative::OppositeDirection] => between(last_to(), last_from()),
                        _ => grid.table(
                            Geometry::Relative {
                                relatives: run.into(),
                                relation,
                                by_site,
                            },
                            [site, &facing, &rotation],
                        ),
                    }),
            )
        },
    )
}
