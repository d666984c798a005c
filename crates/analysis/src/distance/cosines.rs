//! The cosine distances between all of many games' bags, several times faster than pair by pair and with equal results.

use std::collections::HashMap;

use super::bag::{Bag, cosine_distance};

/// The bags of one game, end to end.
struct Row {
    /// Each feature's column and weight.
    cells: Vec<(u32, f32)>,
    /// Each bag's length and sum of squares.
    bags: Vec<(usize, f64)>,
}

pub(super) struct Cosines {
    rows: Vec<Row>,
    columns: usize,
}

impl Cosines {
    pub(super) fn new<'a>(games: impl Iterator<Item = &'a [Bag]>) -> Self {
        let mut columns = HashMap::new();
        let row = |bags: &[Bag]| {
            let mut cells = Vec::new();
            for (place, bag) in bags.iter().enumerate() {
                for (key, weight) in bag.keyed() {
                    let next = columns.len() as u32;
                    cells.push((*columns.entry((place, key)).or_insert(next), weight));
                }
            }
            let bags = bags.iter().map(|bag| (bag.len(), bag.sum_of_squares()));
            Row {
                cells,
                bags: bags.collect(),
            }
        };
        Self {
            rows: games.map(row).collect(),
            columns: columns.len(),
        }
    }

    /// From one game to each after it: the sum of their bags' distances, each times its weight.
    pub(super) fn after(&self, game: usize, weights: &[f64]) -> impl Iterator<Item = f64> {
        let (own, mut dense) = (&self.rows[game], vec![0.0; self.columns]);
        for &(column, weight) in &own.cells {
            dense[column as usize] = f64::from(weight);
        }
        self.rows[game + 1..].iter().map(move |other| {
            let (mut rest, mut sum) = (&other.cells[..], 0.0);
            for ((&(length, squares), own), weight) in other.bags.iter().zip(&own.bags).zip(weights)
            {
                let (cells, mut product);
                ((cells, rest), product) = (rest.split_at(length), 0.0);
                for &(column, weight) in cells {
                    product += dense[column as usize] * f64::from(weight);
                }
                sum += weight * cosine_distance(product, [own.1, squares]);
            }
            sum
        })
    }
}
