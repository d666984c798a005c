//! The passes, one to a file.

mod bounds;
mod fold;
mod inline;
mod propagate;
mod prune;
mod simplify;

pub(crate) use bounds::bounds;
pub(crate) use fold::fold;
pub(crate) use inline::inline;
pub(crate) use propagate::propagate;
pub(crate) use prune::prune;
pub(crate) use simplify::simplify;
