//! What sets a group of games apart from the rest.

use std::collections::HashMap;

use serde::Serialize;

use super::Family;
use crate::distance::Traits;

/// A trait is named only if its shares inside and outside a group differ by this much.
const LEAST_GAP: f32 = 0.3;

/// A trait, and how many games have it inside and outside a group.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Contrast<'a> {
    #[serde(rename = "trait")]
    pub text: &'a str,
    pub inside: u32,
    pub outside: u32,
    /// It is the rest that have it more often.
    pub is_lacking: bool,
}

struct Class {
    text: String,
    games: u32,
    /// The sum over those games.
    salience: f32,
}

/// How many games of a group have each class.
type Counts = HashMap<usize, u32>;

/// The traits of every game of a library.
pub struct Contrasts {
    classes: Vec<Class>,
    /// Those that are common enough for a group to stand out by lacking them.
    common: Vec<usize>,
    games: Vec<Vec<usize>>,
}

impl Contrasts {
    pub fn new(traits: &[Traits]) -> Self {
        let (mut classes, mut numbers) = (Vec::new(), HashMap::new());
        let mut games = vec![Vec::new(); traits.len()];
        for (own, traits) in games.iter_mut().zip(traits) {
            for each in traits.clear() {
                let number = *numbers.entry(each.class()).or_insert_with_key(|text| {
                    classes.push(Class {
                        text: text.clone(),
                        games: 0,
                        salience: 0.0,
                    });
                    classes.len() - 1
                });
                classes[number].games += 1;
                classes[number].salience += each.salience;
                own.push(number);
            }
        }
        let is_common = |&class: &usize| 5 * classes[class].games as usize >= games.len();
        let common = (0..classes.len()).filter(is_common).collect();
        Self {
            classes,
            common,
            games,
        }
    }

    fn counts(&self, members: &[usize]) -> Counts {
        let mut counts = Counts::new();
        for &class in members.iter().flat_map(|&game| &self.games[game]) {
            *counts.entry(class).or_default() += 1;
        }
        counts
    }

    /// At most `count` traits, the most telling first.
    pub fn of_group(&self, members: &[usize], count: usize) -> Vec<Contrast<'_>> {
        self.telling(&self.counts(members), members.len(), count)
    }

    /// The same for the games under each fork.
    pub fn of_forks(&self, family: &Family, count: usize) -> Vec<Vec<Contrast<'_>>> {
        let (sizes, mut open) = (family.sizes(), HashMap::new());
        let fork = |(children, node): (&[(usize, f64); 2], usize)| {
            let [mut larger, mut smaller] = children
                .map(|(child, _)| open.remove(&child).unwrap_or_else(|| self.counts(&[child])));
            if larger.len() < smaller.len() {
                std::mem::swap(&mut larger, &mut smaller);
            }
            for (class, games) in smaller {
                *larger.entry(class).or_default() += games;
            }
            let found = self.telling(&larger, sizes[node], count);
            open.insert(node, larger);
            found
        };
        family
            .forks()
            .iter()
            .zip(family.leaves()..)
            .map(fork)
            .collect()
    }

    /// Ranks by Youden's index: the share inside that have a trait, less the share outside. Of traits that divide the
    /// games about as well, those that the metric weighs most come first, and what a group has before what it lacks.
    fn telling(&self, counts: &Counts, size: usize, count: usize) -> Vec<Contrast<'_>> {
        let rest = self.games.len() - size;
        let absent = self
            .common
            .iter()
            .filter(|class| !counts.contains_key(class));
        let all = counts.iter().chain(absent.map(|class| (class, &0)));
        let scored = all.filter(|_| rest > 0).filter_map(|(&number, &inside)| {
            let class = &self.classes[number];
            let outside = class.games - inside;
            let gap = inside as f32 / size as f32 - outside as f32 / rest as f32;
            let salience = (class.salience / class.games as f32).powf(0.05);
            let contrast = Contrast {
                text: &class.text,
                inside,
                outside,
                is_lacking: gap < 0.0,
            };
            (gap.abs() >= LEAST_GAP).then_some((gap.max(-0.8 * gap) * salience, contrast))
        });
        let mut scored: Vec<_> = scored.collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.text.cmp(b.1.text)));
        scored.truncate(count);
        scored.iter().map(|each| each.1.clone()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::distance::Matrix;
    use crate::distance::map::Method;
    use crate::distance::traits::Trait;

    #[test]
    fn a_group_is_told_by_what_it_alone_has_or_lacks() {
        let games = [
            "board dice",
            "board dice hop",
            "board king hop",
            "board king",
        ]
        .map(|words| {
            let facts = words.split(' ').map(|word| Trait::fact(word, 0.5, true));
            Traits::new([(1.0, facts.collect())])
        });
        let contrast = |text, inside, outside| Contrast {
            text,
            inside,
            outside,
            is_lacking: inside == 0,
        };
        let (contrasts, expected) = (
            Contrasts::new(&games),
            [contrast("dice", 2, 0), contrast("king", 0, 2)],
        );
        assert_eq!(contrasts.of_group(&[0, 1], 5), expected);
        let matrix = Matrix::new(
            4,
            |a, b| if a / 2 == b / 2 { b as f64 } else { 9.0 },
            |_| {},
        );
        let forks = contrasts.of_forks(&Family::new(&matrix, Method::Upgma), 5);
        assert_eq!((&forks[0][..], forks[2].len()), (&expected[..], 0));
    }
}
