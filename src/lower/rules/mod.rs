//! How a game starts, goes on and ends.

mod end;
mod meta;
mod phases;
mod place;
mod start;

pub(super) use end::End;
pub(super) use phases::{Phase, RuleBook};

crate::check::topics!(phases, meta, start, place, end);
