//! Tournaments between agents, and whether a game is fair.

mod assessment;
mod counted;
mod defect;
mod journal;
mod ladder;
mod matchup;
mod page;
mod referee;
mod rung;
mod scores;
mod setup;
mod statistics;
mod study;
mod suggest;
mod summary;
mod tournament;
mod work;

pub(crate) use assessment::{Assessment, Verdict};
pub(crate) use journal::Journal;
pub(crate) use matchup::Matchup;
pub(crate) use page::{Section, page};
pub(crate) use referee::{Ply, Record};
pub(crate) use statistics::{Mean, share_interval};
pub(crate) use study::Study;
pub(crate) use suggest::{SuggestError, suggest};
pub(crate) use tournament::{Results, Tournament};

pub(crate) fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

pub(crate) fn percent_range([low, high]: [f64; 2]) -> String {
    format!("{:.1}–{:.1}", 100.0 * low, 100.0 * high)
}
