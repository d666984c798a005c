//! The changes that part some games, each with one vote however many features it moved and whatever they weigh.
//!
//! A distance lets one weighty change, such as a new goal, outvote several slight ones. But a weighty change is no less
//! likely to have come about twice.

use std::collections::{BTreeSet, HashMap};

use crate::distance::behaviour;
use crate::distance::print::Print;

/// A feature marks a change only if its weights fall into two groups, this share of the greatest apart.
const LEAST_GAP: f32 = 0.6;

/// The groups must also be this many standard errors clear of each other, or other trials might mix them.
const ERRORS: f32 = 4.0;

/// A feature in one game.
#[derive(Clone, Copy, Default)]
struct Reading {
    game: usize,
    weight: f32,
    error: f32,
}

/// The games with much of a feature, if a clear gap parts them from the rest. Those without a reading have none of it.
fn holders(mut readings: Vec<Reading>, games: usize) -> Option<BTreeSet<usize>> {
    readings.extend((readings.len() < games).then(Reading::default));
    readings.sort_by(|a, b| a.weight.total_cmp(&b.weight));
    let least_gap = LEAST_GAP * readings.last()?.weight;
    let is_gap = |pair: &[Reading]| pair[1].weight - pair[0].weight > least_gap;
    let (low, high) = readings.split_at(readings.windows(2).position(is_gap)? + 1);
    let ceiling = low.iter().map(|it| it.weight + ERRORS * it.error);
    let ceiling = ceiling.fold(0.0, f32::max);
    let is_clear = |it: &Reading| it.weight - ERRORS * it.error > ceiling;
    (high.iter().all(is_clear)).then(|| high.iter().map(|it| it.game).collect())
}

fn readings(prints: &[&Print], block: usize) -> HashMap<u64, Vec<Reading>> {
    let mut features: HashMap<u64, Vec<Reading>> = HashMap::new();
    for (game, print) in prints.iter().enumerate() {
        for (key, weight) in print.bags[block].keyed() {
            let strays = |half: &Print| (half.bags[block].weight_at(key) - weight).powi(2);
            let squares: f32 = print.resamples.iter().map(strays).sum();
            features.entry(key).or_default().push(Reading {
                game,
                weight,
                error: (squares / print.resamples.len().max(1) as f32).sqrt(),
            });
        }
    }
    features
}

/// For each change, the games on its smaller side.
///
/// Features of one aspect that divide the games alike may well have changed together, and count once. A change that
/// sets one game apart fits every tree, and is left out.
pub(super) fn changes(prints: &[&Print]) -> Vec<BTreeSet<usize>> {
    let games = prints.len();
    let smaller = |side: BTreeSet<usize>| {
        let is_larger = 2 * side.len() + usize::from(side.contains(&0)) > games;
        match is_larger {
            true => (0..games).filter(|game| !side.contains(game)).collect(),
            false => side,
        }
    };
    let mut found = BTreeSet::new();
    for (block, aspect) in behaviour::aspects().into_iter().enumerate() {
        let features = readings(prints, block).into_values();
        let sides = features.filter_map(|it| holders(it, games)).map(smaller);
        found.extend(sides.filter(|it| it.len() > 1).map(|it| (aspect as u8, it)));
    }
    found.into_iter().map(|(_, side)| side).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// With these features in one block of play and in one of aims.
    fn print(play: &[(&str, f32)], aims: &[(&str, f32)]) -> Print {
        let mut bags = behaviour::aspects().map(|_| Default::default()).to_vec();
        [bags[3], bags[2]] = [play, aims].map(|features| features.iter().copied().collect());
        Print {
            bags,
            ..Print::default()
        }
    }

    fn sides(prints: &[Print; 4]) -> Vec<Vec<usize>> {
        let found = changes(&prints.each_ref());
        found.into_iter().map(Vec::from_iter).collect()
    }

    #[test]
    fn features_that_divide_the_games_alike_are_one_change_to_an_aspect() {
        let hopper = print(&[("hops", 3.0), ("takes", 1.0)], &[("wipe out", 1.0)]);
        let stepper = print(&[("steps", 2.0)], &[]);
        let roller = print(&[("steps", 2.0), ("dice", 1.0)], &[]);
        let found = sides(&[hopper.clone(), hopper, stepper, roller]);
        assert_eq!(found, [[2, 3], [2, 3]]);
    }

    #[test]
    fn a_matter_of_degree_or_of_chance_is_no_change() {
        let with = |weight: f32| print(&[("takes", weight)], &[]);
        let mut prints = [0.1, 1.0, 0.2, 0.9].map(with);
        assert_eq!(sides(&prints), [[1, 3]]);
        prints[3].resamples = vec![with(0.7), with(1.1)];
        assert!(sides(&prints).is_empty());
        assert!(sides(&[0.1, 1.0, 0.4, 0.9].map(with)).is_empty());
    }
}
