//! How a game starts, goes on and ends.

mod end;
mod meta;
mod phases;
mod place;
mod start;

pub(super) use end::{End, EndRule, FinalScore, Payoff, Verdict};
pub(super) use meta::{Meta, MetaRule};
pub(crate) use phases::PhaseOutline;
pub(super) use phases::{Exit, Mode, Phase, Play, RuleBook, Stage};
pub(super) use place::Stock;
pub(super) use start::{Start, StartRule};

crate::ludemes::declare::topics!(phases, meta, start, place, end);
