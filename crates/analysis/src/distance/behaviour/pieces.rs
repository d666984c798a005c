//! How each kind of piece moves. Kinds are known by their moves alone, so a fers is a fers whatever it is called.

use std::collections::{BTreeMap, BTreeSet};

use super::events::Path;
use super::summary::{Trials, events, tally};
use crate::distance::bag::Bag;

/// A way of moving belongs to a kind if it makes up this share of the kind's moves.
const LEAST_SHARE: f32 = 0.02;

/// The moves of one kind of piece: how often it went each way, taking or not.
#[derive(Default)]
struct Habits(BTreeMap<(Path, bool), f32>);

impl Habits {
    fn count(&self, test: impl Fn(&Path, bool) -> bool) -> f32 {
        self.0
            .iter()
            .filter(|((path, takes), _)| test(path, *takes))
            .map(|(_, count)| count)
            .sum()
    }

    fn total(&self) -> f32 {
        self.count(|_, _| true)
    }

    /// Such as "slides orthogonally", "steps diagonally forwards to take" or "leaps 1 by 2".
    fn ways(&self) -> Vec<String> {
        let least = (LEAST_SHARE * self.total()).max(2.0);
        let mut ways = Vec::new();
        for (line, is_diagonal) in [("orthogonally", false), ("diagonally", true)] {
            let along =
                |path: &Path| !path.line.is_empty() && (path.line == "diagonally") == is_diagonal;
            let slides = self.count(|path, _| along(path) && path.gait == "slides") >= least;
            let reach = |path: &Path| match path.gait {
                "steps" | "goes two sites" | "slides" if slides => "slides",
                "steps" => "steps",
                _ if path.span[0] == 2 => "goes two sites",
                _ => "flies",
            };
            for gait in ["slides", "steps", "goes two sites", "flies"] {
                let is_such = |path: &Path| along(path) && reach(path) == gait;
                if self.count(|path, _| is_such(path)) >= least {
                    ways.push(format!("{gait} {line}{}", self.limits(is_such)));
                }
            }
        }
        let leaps: BTreeSet<_> = self
            .0
            .keys()
            .filter(|(path, _)| path.line.is_empty())
            .map(|key| key.0.span)
            .collect();
        let is_usual = |&span: &[u8; 2]| {
            self.count(|path, _| path.line.is_empty() && path.span == span) >= least
        };
        match leaps.into_iter().filter(is_usual).collect::<Vec<_>>()[..] {
            [] => {}
            [[long, short]] => ways.push(format!("leaps {long} by {short}")),
            _ => ways.push("leaps in several ways".to_owned()),
        }
        ways
    }

    /// The headings and the purpose that some of its moves are kept to.
    fn limits(&self, is_such: impl Fn(&Path) -> bool) -> String {
        let all = self.count(|path, _| is_such(path));
        let goes = |heading| {
            self.count(|path, _| is_such(path) && path.heading == heading) > LEAST_SHARE * all
        };
        let heading = match ["forwards", "sideways", "backwards"].map(goes) {
            [true, false, false] => " forwards",
            [true, true, false] => " but never back",
            _ => "",
        };
        let only_takes = self.count(|path, takes| is_such(path) && takes) > 0.9 * all;
        format!("{heading}{}", if only_takes { " to take" } else { "" })
    }
}

/// Each kind of piece, and each that others are promoted to. A kind that is seldom seen counts for less.
pub(super) fn pieces(trials: Trials) -> Bag {
    let mut kinds: BTreeMap<u16, Habits> = BTreeMap::new();
    for event in events(trials) {
        if let Some((kind, path)) = event.path {
            *kinds
                .entry(kind)
                .or_default()
                .0
                .entry((path, event.takes))
                .or_default() += 1.0;
        }
    }
    let promotions = tally(events(trials).filter_map(|event| event.promotion));
    let (mut moved, mut promoted) = (Vec::new(), Vec::new());
    for (kind, habits) in &kinds {
        let ways = habits.ways().join(" and ");
        if !ways.is_empty() {
            moved.push((format!("a piece that {ways}"), habits.total()));
            promoted.extend(
                promotions
                    .get(kind)
                    .map(|&count| (format!("promotes to a piece that {ways}"), count)),
            );
        }
    }
    let levelled = |counts: Vec<(String, f32)>, half: f32| {
        counts
            .into_iter()
            .collect::<Bag>()
            .reweighted(|_, count| count / (count + half))
    };
    let moved = levelled(moved, 0.01 * events(trials).count() as f32);
    moved
        .iter()
        .chain(levelled(promoted, 0.1 * trials.len() as f32).iter())
        .collect()
}
