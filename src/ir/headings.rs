//! Expressions that give directions.

use std::sync::Arc;

use super::{Cond, Features, Machine, Reads};
use crate::board::{Absolute, Directions, Relation, Relative, Site};
use crate::state::Layer;

/// Where directions are seen from.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Viewpoint {
    pub(crate) layer: Layer,
    /// A site of the board.
    pub(crate) site: Site,
    /// Which way is forward, if not the way that the piece on the site faces.
    pub(crate) facing: Option<Absolute>,
}

type Resolve = Arc<dyn Fn(&mut Machine, Viewpoint) -> Directions + Send + Sync>;

/// An expression that gives directions in order, perhaps with repeats.
#[derive(Clone)]
pub(crate) enum Headings {
    Fixed(Arc<[Absolute]>),
    /// They depend only on how the piece on the site faces, and how it is turned.
    Relative(Arc<[Relative]>, Relation),
    /// The first where the condition holds, and otherwise the second.
    Either(Arc<(Cond, Headings, Headings)>),
    Computed(Reads, Resolve),
}

impl Headings {
    pub(crate) fn new(
        reads: Reads,
        run: impl Fn(&mut Machine, Viewpoint) -> Directions + Send + Sync + 'static,
    ) -> Self {
        Self::Computed(reads, Arc::new(run))
    }

    pub(crate) fn one(direction: Absolute) -> Self {
        Self::Fixed(Arc::new([direction]))
    }

    /// The directions as seen by the piece on a site of the board.
    #[inline]
    pub(crate) fn at(&self, m: &mut Machine, layer: Layer, site: Site) -> Directions {
        self.seen_from(m, Viewpoint { layer, site, facing: None })
    }

    #[inline]
    pub(crate) fn seen_from(&self, m: &mut Machine, view: Viewpoint) -> Directions {
        match self {
            Self::Fixed(directions) => Directions::from_slice(directions),
            Self::Relative(relatives, relation) => {
                let (facing, rotation) = view.orientation(m);
                m.setting.sites(view.layer).resolve(relatives, facing, rotation, *relation, None)
            }
            Self::Either(choice) => if choice.0.eval(m) { &choice.1 } else { &choice.2 }.seen_from(m, view),
            Self::Computed(_, run) => run(m, view),
        }
    }

    /// The one direction that it always is, if there is one.
    pub(crate) fn single(&self) -> Option<Absolute> {
        match self {
            Self::Fixed(directions) if directions.len() == 1 => Some(directions[0]),
            _ => None,
        }
    }

    pub(crate) fn reads(&self) -> Reads {
        match self {
            Self::Fixed(_) => Reads::empty(),
            Self::Relative(..) => Reads::FACING,
            Self::Either(choice) => choice.0.reads() | choice.1.reads() | choice.2.reads(),
            Self::Computed(reads, _) => *reads,
        }
    }
}

impl Viewpoint {
    /// Which way is forward, and how many notches the piece on the site is turned from that.
    #[inline]
    pub(crate) fn orientation(self, m: &Machine) -> (Absolute, u32) {
        let slot = m.top(self.layer, self.site as i32);
        let facing = self.facing.or(m.setting.pieces[usize::from(slot.what)].facing).unwrap_or(Absolute::N);
        (facing, if m.setting.has(Features::ROTATION) { slot.rotation.into() } else { 0 })
    }
}
