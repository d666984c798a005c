//! Tournaments between agents, and whether a game is fair.

mod assessment;
mod counted;
mod defect;
mod evidence;
mod journal;
mod ladder;
mod matchup;
mod referee;
mod rung;
mod scores;
mod setup;
mod standings;
mod study;
mod suggest;
mod summary;
mod tournament;
mod work;

pub use assessment::{Assessment, Verdict};
pub use counted::Counted;
pub use journal::Journal;
pub use matchup::Matchup;
pub use referee::{Ply, Record};
pub use setup::{Pieces, StartEditor};
pub use standings::Standings;
pub use study::Study;
pub use suggest::{SuggestError, suggest};
pub use tournament::{Results, Tournament};

pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

pub fn percent_range([low, high]: [f64; 2]) -> String {
    format!("{:.1}–{:.1}", 100.0 * low, 100.0 * high)
}
