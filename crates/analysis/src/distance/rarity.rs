//! How telling a feature is: the fewer games have it, the more it counts.
//!
//! The counts are frozen, so that the distance of a pair never depends on what else is measured with it.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use gdc_engine::Game;
use rayon::prelude::*;

use super::trials::Sampling;
use super::{behaviour, genotype};

pub(super) const TABLE: &str = include_str!("rarity.txt");

/// The entry that every game has.
pub(super) const GAMES: &str = "any game";

/// A feature that fewer games have is not listed, and counts as if so many had it.
const FEWEST: u32 = 5;

static COUNTS: LazyLock<HashMap<&str, f32>> = LazyLock::new(|| {
    let entries = TABLE.lines().filter_map(|line| line.split_once(' '));
    entries
        .filter_map(|(count, name)| Some((name, count.parse().ok()?)))
        .collect()
});

/// The inverse document frequency, smoothed so that it is never 0.
pub(super) fn rarity(feature: &str) -> f32 {
    let count = |name| COUNTS.get(name).copied().unwrap_or(FEWEST as f32);
    (count(GAMES) / count(feature)).ln_1p()
}

/// The text of a new table, from a library. Games that cannot be played are left out.
pub fn count_features(games: impl ParallelIterator<Item = Game>) -> String {
    let features = |game: Game| {
        let mut bags = behaviour::unweighted(&game, &Sampling::default()).ok()?;
        bags.push(genotype::word_counts(&game));
        let names = bags.iter().flat_map(|bag| bag.iter().map(|(name, _)| name));
        Some(names.chain([GAMES]).map(str::to_owned).collect::<Vec<_>>())
    };
    let mut counts = BTreeMap::new();
    for name in games.filter_map(features).flatten().collect::<Vec<_>>() {
        *counts.entry(name).or_insert(0u32) += 1;
    }
    let lines = counts
        .iter()
        .filter(|entry| *entry.1 > FEWEST)
        .map(|(name, count)| format!("{count} {name}\n"));
    "# Version 3. How many games of a library have each feature. Written by `gdc metrics --count-features PATH`.\n"
        .to_owned()
        + &lines.collect::<String>()
}
