//! Tournaments between agents, and whether a game is fair.

mod assess;
mod journal;
mod page;
mod referee;
mod setup;
mod statistics;
mod suggest;
mod tournament;

pub(crate) use assess::{Assessment, Study, Verdict};
pub(crate) use journal::Journal;
pub(crate) use page::{Section, page};
pub(crate) use referee::{Ply, Record};
pub(crate) use statistics::{Mean, share_interval};
pub(crate) use suggest::{SuggestError, suggest};
pub(crate) use tournament::{Matchup, Tournament};

/// Said wherever results of such a game are shown.
pub(crate) const HIDDEN_WARNING: &str = "This game hides information from its players, but the agents can see it.";

pub(crate) fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

pub(crate) fn percent_range([low, high]: [f64; 2]) -> String {
    format!("{:.1}–{:.1}", 100.0 * low, 100.0 * high)
}
