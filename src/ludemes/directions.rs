//! Sets of directions.

use super::Lowerer;
use crate::board::{Absolute, Directions, Relation, Relative, SiteType};
use crate::check::{OneOrMany, ludemes};
use crate::ir::{Cond, Features, Headings, Int, Machine, Reads, Viewpoint};

ludemes!(
    /// Directions that are the same for every piece.
    #[ludeme("directions", example = "(directions {N E})")]
    fn absolute_directions(_: &mut Lowerer, directions: OneOrMany<Absolute>) -> Headings {
        Ok(Headings::Fixed(directions.0.into()))
    }

    /// Directions as a piece sees them.
    #[ludeme("directions", example = "(directions Forwards of:Diagonal)")]
    fn relative_directions(
        cx: &mut Lowerer,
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
        Ok(relative(cx, directions.0, of, by_site))
    }

    /// The directions in which a straight line leads from one site to another.
    #[ludeme("directions", example = "(directions Cell from:(last From) to:(last To))")]
    fn directions_between(cx: &mut Lowerer, on: SiteType, #[named] from: Int, #[named] to: Int) -> Headings {
        let layer = cx.layer(Some(on));
        Ok(Headings::new(cx.reads(), move |m, _| {
            let sites = m.setting.sites(layer);
            let Some((from, to)) = sites.checked(from.eval(m)).zip(sites.checked(to.eval(m))) else {
                return Directions::new();
            };
            Directions::from_slice(sites.ways_between(from, to))
        }))
    }

    /// Some of the directions, drawn at random.
    #[ludeme("directions Random", example = "(directions Random Orthogonal num:2)", implies = [Stochastic])]
    fn random_directions(cx: &mut Lowerer, among: Headings, #[named] num: Int) -> Headings {
        cx.require(Features::CHANCE);
        Ok(Headings::new(cx.reads() | Reads::IMPURE, move |m, view| {
            let (wanted, mut drawn) = (num.eval(m), Directions::new());
            let mut left = spelt_out(m, &among, view);
            left.reverse();
            while (drawn.len() as i32) < wanted && !left.is_empty() {
                let direction = left[m.chance.choose(left.len())];
                left.retain(|other| *other != direction);
                drawn.push(direction);
            }
            drawn
        }))
    }

    /// The first directions, less the second.
    #[ludeme("difference", example = "(difference Orthogonal N)", implies = [Complement])]
    fn difference(cx: &mut Lowerer, kept: Headings, removed: Headings) -> Headings {
        Ok(Headings::new(cx.reads(), move |m, view| {
            let (mut kept, removed) = (spelt_out(m, &kept, view), spelt_out(m, &removed, view));
            kept.retain(|direction| !removed.contains(direction));
            kept
        }))
    }

    /// The directions of either set.
    #[ludeme("union", example = "(union Orthogonal NE)", implies = [Union])]
    fn union(cx: &mut Lowerer, first: Headings, second: Headings) -> Headings {
        Ok(Headings::new(cx.reads(), move |m, view| {
            let mut all = spelt_out(m, &first, view);
            add_new(&mut all, &spelt_out(m, &second, view));
            all
        }))
    }

    /// One set of directions or another.
    #[ludeme("if", example = "(if (is Mover P1) N S)", implies = [ConditionalStatement])]
    fn conditional(_cx: &mut Lowerer, condition: Cond, then: Headings, otherwise: Headings) -> Headings {
        Ok(match condition.constant() {
            Some(true) => then,
            Some(false) => otherwise,
            None => Headings::Either(std::sync::Arc::new((condition, then, otherwise))),
        })
    }
);

pub(super) fn relative(_: &mut Lowerer, relatives: Vec<Relative>, relation: Relation, by_site: bool) -> Headings {
    let follows_last = relatives.iter().any(|one| matches!(one, Relative::SameDirection | Relative::OppositeDirection));
    if !by_site && !follows_last {
        return Headings::Relative(relatives.into(), relation);
    }
    Headings::new(if follows_last { Reads::FACING | Reads::STATE } else { Reads::FACING }, move |m, view| {
        let (sites, site, last) = (m.setting.sites(view.layer), by_site.then_some(view.site), m.state.turn.last);
        let (facing, rotation) = view.orientation(m);
        let between = |from, to| sites.heading_between(sites.checked(from)?, sites.checked(to)?, relation, site);
        let mut directions = Directions::new();
        for &relative in &relatives {
            match relative {
                Relative::SameDirection => directions.extend(between(last.from, last.to)),
                Relative::OppositeDirection => directions.extend(between(last.to, last.from)),
                _ => directions.extend(sites.resolve(&[relative], facing, rotation, relation, site)),
            }
        }
        directions
    })
}

/// The directions, with each family replaced by the members that the site has.
fn spelt_out(m: &mut Machine, headings: &Headings, view: Viewpoint) -> Directions {
    let mut specific = Directions::new();
    for direction in headings.seen_from(m, view) {
        match direction.relation() {
            Some(relation) => add_new(&mut specific, m.setting.sites(view.layer).directions_at(view.site, relation)),
            None => specific.push(direction),
        }
    }
    specific
}

fn add_new(list: &mut Directions, more: &[Absolute]) {
    for direction in more {
        if !list.contains(direction) {
            list.push(*direction);
        }
    }
}
