//! What the page's script is told, as `data.js` declares it. It grows with the games, and not with their pairs.

use std::collections::HashMap;

use gdc_analysis::distance::map::{Contrast, Family, Field, Plane, Values};
use serde_json::{Value, json};

use super::{MapPage, Timeline, colours};
use crate::pages::family::{STROKES, depths};
use crate::report::script_data;

/// How many neighbours each game lists, and how many reasons of each kind for each.
const NEIGHBOURS: usize = 8;
const REASONS: usize = 3;

/// How many traits tell a branch or a cluster apart.
pub(super) const TRAITS: usize = 5;

/// The most cells along a side of the heat map. With more games, a cell is the mean of several.
const HEAT_CELLS: usize = 240;

/// Phrases recur, so each is sent once and then named by its number.
#[derive(Default)]
struct Phrases(HashMap<String, usize>);

impl Phrases {
    fn number(&mut self, phrase: String) -> usize {
        let next = self.0.len();
        *self.0.entry(phrase).or_insert(next)
    }

    fn listed(self) -> Vec<String> {
        let mut list = vec![String::new(); self.0.len()];
        self.0
            .into_iter()
            .for_each(|(phrase, number)| list[number] = phrase);
        list
    }

    fn contrasts(&mut self, contrasts: &[Contrast]) -> Vec<[usize; 3]> {
        let each = |each: &Contrast| {
            [
                self.number(each.text.to_owned()),
                each.inside as usize,
                each.outside as usize,
            ]
        };
        contrasts.iter().map(each).collect()
    }
}

fn rounded(figure: f64) -> f64 {
    (figure * 1e5).round() / 1e5
}

fn plane(plane: &Plane) -> Value {
    let points: Vec<_> = plane
        .points
        .iter()
        .map(|point| point.map(rounded))
        .collect();
    json!({"points": points, "share": plane.share})
}

fn field(field: &Field) -> Value {
    let groups = field.groups();
    let texts = (field.values != Values::Categories).then_some(&field.texts);
    json!({"name": field.name, "labels": groups.labels, "colours": colours(&groups), "members": groups.members, "texts": texts})
}

impl MapPage<'_> {
    pub(super) fn data(&self) -> String {
        let mut phrases = Phrases::default();
        // These hold only numbers, and would take ten times the memory as one `Value`.
        let neighbours: Vec<String> = (0..self.names.len())
            .map(|game| self.neighbours(game, &mut phrases).to_string())
            .collect();
        let trees = self
            .trees
            .map(|family| self.tree(family, &mut phrases).to_string());
        let cluster = |games: &Vec<usize>| json!({"games": games, "traits": phrases.contrasts(&self.contrasts.of_group(games, TRAITS))});
        let clusters: Vec<Value> = self.clusters.iter().map(cluster).collect();
        let library = json!({
            "names": self.names,
            "planes": self.planes.map(|(_, each)| plane(each)),
            "fields": self.fields.iter().map(field).collect::<Vec<_>>(),
            "timeline": self.dates.and_then(Timeline::of),
            "clusters": clusters,
            "strokes": STROKES,
            "heat": self.heat(),
            "phrases": phrases.listed(),
        });
        format!(
            r#"{{"library":{},"trees":[{}],"neighbours":[{}]}}"#,
            script_data(library),
            trees.join(","),
            neighbours.join(",")
        )
    }

    fn neighbours(&self, game: usize, phrases: &mut Phrases) -> Value {
        let neighbour = |other: usize| {
            let reasons = self.traits[game].reasons(&self.traits[other], REASONS);
            let [shared, own, theirs] = [reasons.shared, reasons.only_first, reasons.only_second]
                .map(|list| {
                    list.into_iter()
                        .map(|text| phrases.number(text))
                        .collect::<Vec<_>>()
                });
            let thousandths = (1000.0 * self.matrix.get(game, other)).round() as u32;
            json!([other, thousandths, shared, own, theirs])
        };
        self.matrix
            .nearest(game, NEIGHBOURS)
            .into_iter()
            .map(neighbour)
            .collect()
    }

    fn tree(&self, family: &Family, phrases: &mut Phrases) -> Value {
        let traits = self.contrasts.of_forks(family, TRAITS);
        json!({
            "depths": depths(family).into_iter().map(rounded).collect::<Vec<_>>(),
            "order": family.order(),
            "forks": family.forks().iter().map(|fork| fork.map(|child| child.0)).collect::<Vec<_>>(),
            "support": (family.leaves()..family.nodes()).map(|node| family.support(node)).collect::<Vec<_>>(),
            "traits": traits.iter().map(|each| phrases.contrasts(each)).collect::<Vec<_>>(),
        })
    }

    /// The rows of the heat map in hundredths, in the order of the first tree.
    fn heat(&self) -> Vec<Vec<u8>> {
        let (games, mut cell_of) = (self.names.len(), vec![0; self.names.len()]);
        let side = games.min(HEAT_CELLS);
        for (row, game) in self.trees[0].order().into_iter().enumerate() {
            cell_of[game] = row * side / games;
        }
        let mut cells = vec![vec![(0.0, 0.0); side]; side];
        for (a, row) in self.matrix.upper_rows() {
            for (&distance, &column) in row.iter().zip(&cell_of[a + 1..]) {
                let cell = &mut cells[cell_of[a]][column];
                *cell = (cell.0 + f64::from(distance), cell.1 + 1.0);
            }
        }
        let mean = |a: usize, b: usize| {
            let (sum, count): (f64, f64) =
                (cells[a][b].0 + cells[b][a].0, cells[a][b].1 + cells[b][a].1);
            (100.0 * sum / count.max(1.0)).round() as u8
        };
        (0..side)
            .map(|a| (0..side).map(|b| mean(a, b)).collect())
            .collect()
    }
}
