//! Mantel's test of whether games that are near in some field are near in their rules.

use gdc_engine::mix;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rayon::prelude::*;
use serde::Serialize;

use super::Field;
use crate::distance::Matrix;

const PERMUTATIONS: u32 = 999;

/// With fewer games, no result could be significant. More are sampled down, since each permutation reads every pair.
const FEWEST: usize = 4;
const MOST: usize = 1500;

#[derive(Clone, Debug, Serialize)]
pub struct Mantel {
    pub field: String,
    /// How many games it rests on.
    pub games: usize,
    /// Pearson's correlation, over all pairs, of the distance with the gap in the field.
    pub r: f64,
    /// The chance of a correlation this high if the field's values were dealt to the games at random.
    pub p: f64,
    pub permutations: u32,
}

/// A whole square matrix with the mean of its pairs taken off and a length of 1, unless all pairs are alike.
fn standardised(games: &[usize], gap: impl Fn(usize, usize) -> f64) -> Option<Vec<Vec<f64>>> {
    let mut rows: Vec<Vec<f64>> = (games.iter())
        .map(|&a| games.iter().map(|&b| gap(a, b)).collect())
        .collect();
    let pairs = || rows.iter().enumerate().flat_map(|(a, row)| &row[..a]);
    let mean = pairs().sum::<f64>() / pairs().count() as f64;
    let length = pairs().map(|gap| (gap - mean).powi(2)).sum::<f64>().sqrt();
    rows.iter_mut()
        .flatten()
        .for_each(|gap| *gap = (*gap - mean) / length);
    (length > 1e-9 * mean && length.is_finite()).then_some(rows)
}

/// It leaves out the games that lack a value, and fails with the reason if the rest allow no test.
pub fn mantel(matrix: &Matrix, field: &Field, seed: u64) -> Result<Mantel, &'static str> {
    let shuffled = |mut games: Vec<usize>, number: u32| {
        games.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(mix(
            seed,
            number.into(),
        )));
        games
    };
    let known = (0..matrix.games()).filter(|&game| !field.texts[game].is_empty());
    let mut games = shuffled(known.collect(), PERMUTATIONS);
    games.truncate(MOST);
    if games.len() < FEWEST {
        return Err("fewer than four games have a value");
    }
    let distances = standardised(&games, |a, b| matrix.get(a, b).into())
        .ok_or("the games are all equally far apart")?;
    let gaps = standardised(&games, |a, b| field.gap(a, b))
        .ok_or("the games all have the same value, or all have different names for one")?;
    let correlation = |order: &[usize]| {
        let mut sum = 0.0;
        for (a, row) in distances.iter().enumerate() {
            let gaps = &gaps[order[a]];
            for (distance, &b) in row[..a].iter().zip(order) {
                sum += distance * gaps[b];
            }
        }
        sum
    };
    let order: Vec<usize> = (0..games.len()).collect();
    let r = correlation(&order);
    let as_high = (0..PERMUTATIONS)
        .into_par_iter()
        .filter(|&number| correlation(&shuffled(order.clone(), number)) >= r - 1e-9);
    Ok(Mantel {
        field: field.name.clone(),
        games: games.len(),
        r: (r * 1e6).round() / 1e6,
        p: (as_high.count() + 1) as f64 / f64::from(PERMUTATIONS + 1),
        permutations: PERMUTATIONS,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_tight_groups_of_three_have_the_exact_tests_one_chance_in_ten() {
        // Of the 20 ways to deal three of each letter, two keep the groups whole.
        let matrix = Matrix::new(7, |a, b| if a / 3 == b / 3 { 0.1 } else { 0.8 }, |_| {});
        let test = |texts: [&str; 7]| {
            mantel(
                &matrix,
                &Field::categories("f", texts.map(String::from).to_vec()),
                0,
            )
        };
        let found = test(["a", "a", "a", "b", "b", "b", ""]).unwrap();
        assert_eq!((found.r, found.games), (1.0, 6));
        assert!((found.p - 0.1).abs() < 0.03, "{found:?}");
        // 2 of the 6 near pairs are alike and 4 of the 9 far ones: (2 * 5 - 4 * 4) / (6 * 9).
        let mixed = test(["a", "a", "b", "a", "b", "b", ""]).unwrap();
        assert!(
            (mixed.r + 1.0 / 9.0).abs() < 1e-5 && mixed.p == 1.0,
            "{mixed:?}"
        );
        assert!(test(["a"; 7]).is_err());
    }
}
