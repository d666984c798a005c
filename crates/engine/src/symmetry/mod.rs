//! The turns and reflections of a board that its rules cannot tell apart.
//!
//! The board's drawing only suggests them. Each is then proved from the program, so none rests on sampled play.

mod isometries;
mod loops;
mod operations;
mod proof;
mod relation;

use gdc_ir::schema::{Features, Place};
use gdc_runtime::state::Slot;

use crate::{Game, Position};
use proof::Prover;
pub(crate) use proof::holds_sites;

/// With any other feature, an action or the engine keeps something by site that the proof does not follow.
const UNDERSTOOD: Features = Features::CELLS
    .union(Features::VERTICES)
    .union(Features::EDGES)
    .union(Features::STACKING)
    .union(Features::COUNT)
    .union(Features::TEAMS)
    .union(Features::CHANGING_TEAMS)
    .union(Features::VISITED)
    .union(Features::STARTING)
    .union(Features::PASSING_ALLOWED)
    .union(Features::SCORES)
    .union(Features::ROTATION)
    .union(Features::LOOSE_SITES)
    .union(Features::SWAP_RULE)
    .union(Features::NO_SUICIDE)
    .union(Features::CLOCKED)
    .union(Features::COUNTS_PLIES)
    .union(Features::DOOMS)
    .union(Features::STATE_PLANES)
    .union(Features::LAYERS)
    .union(Features::ADJACENT_DISTANCE)
    .union(Features::ANY_DISTANCE)
    .union(Features::DIAGONAL_DISTANCE)
    .union(Features::OFF_DIAGONAL_DISTANCE);

/// A permutation of the sites of the board. The image of a position has the images of its moves, with the same results.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symmetry(Box<[i32]>);

impl Symmetry {
    pub(crate) fn identity() -> Self {
        Self(Box::default())
    }

    /// Where it takes a site. Any other number, such as that of a site in a hand, stays as it is.
    #[inline]
    pub fn image(&self, site: i32) -> i32 {
        self.0.get(site as usize).copied().unwrap_or(site)
    }

    fn then(&self, next: &Self) -> Self {
        Self(self.0.iter().map(|&site| next.image(site)).collect())
    }

    fn is_identity(&self) -> bool {
        (0..).zip(&self.0).all(|(site, &image)| site == image)
    }
}

impl Game {
    /// The symmetries that can be proved in so many steps, apart from the identity. The steps that it takes come off.
    ///
    /// The start need not be symmetric. None changes the players' places.
    pub fn symmetries(&self, steps: &mut u64) -> Vec<Symmetry> {
        let (schema, mut group) = (self.schema(), Vec::new());
        let is_small = schema.pieces.iter().all(|piece| piece.walks.is_empty());
        if self.is_match() || !is_small || !UNDERSTOOD.contains(schema.features) {
            return group;
        }
        // No proof lets a move change a site of another type, so those stay as they begin.
        let others = schema.layout.numbered()..schema.layout.places();
        let is_bare = |start: Position| {
            others
                .into_iter()
                .all(|at| start.state().top(at as Place) == Slot::EMPTY)
        };
        if !self.start(0).is_ok_and(is_bare) {
            return group;
        }
        let candidates = isometries::of(schema.sites(schema.layout.default_layer()));
        for candidate in candidates {
            // One that is hard to refute leaves steps for the others.
            let share = *steps / 2;
            if !group.contains(&candidate) {
                let mut prover = Prover::new(self.program(), &candidate, share);
                let holds = prover.prove().is_some();
                *steps -= share - prover.steps;
                if holds {
                    group.push(candidate);
                    close(&mut group);
                }
            }
        }
        group
    }
}

/// Adds every product, which needs no proof of its own.
fn close(group: &mut Vec<Symmetry>) {
    let (generators, mut done) = (group.clone(), 0);
    while done < group.len() {
        for generator in &generators {
            let product = group[done].then(generator);
            if !product.is_identity() && !group.contains(&product) {
                group.push(product);
            }
        }
        done += 1;
    }
}
