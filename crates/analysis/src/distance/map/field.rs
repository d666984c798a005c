//! Something known of the games from outside their rules, such as a place or a date.

use std::collections::BTreeMap;

/// Numbers and dates fall into at most so many groups.
const BINS: usize = 7;

/// By game, with `None` where it is not known.
#[derive(Clone, Debug, PartialEq)]
pub enum Values {
    /// The texts are all there is to know.
    Categories,
    Numbers(Vec<Option<f64>>),
    /// The first and last year, negative before the common era.
    Dates(Vec<Option<[i32; 2]>>),
    /// Latitude and longitude, in degrees.
    Coordinates(Vec<Option<[f64; 2]>>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub name: String,
    /// By game, and empty where it is not known.
    pub texts: Vec<String>,
    pub values: Values,
}

/// A field's values, gathered for a legend.
#[derive(Clone, Debug, PartialEq)]
pub struct Groups {
    /// From the lowest if they are ordered, and otherwise from the commonest.
    pub labels: Vec<String>,
    pub is_ordered: bool,
    /// By game, the number of its label.
    pub members: Vec<Option<usize>>,
}

pub fn year_text(year: i32) -> String {
    if year < 0 {
        format!("{} BCE", year.unsigned_abs())
    } else {
        year.to_string()
    }
}

fn picked<T: Clone>(items: &[T], games: &[usize]) -> Vec<T> {
    games.iter().map(|&game| items[game].clone()).collect()
}

impl Field {
    pub fn categories(name: &str, texts: Vec<String>) -> Self {
        Self {
            name: name.to_owned(),
            texts,
            values: Values::Categories,
        }
    }

    pub fn dates(name: &str, spans: Vec<Option<[i32; 2]>>) -> Self {
        let text = |&[first, last]: &[i32; 2]| match first == last {
            true => year_text(first),
            false => format!("{} to {}", year_text(first), year_text(last)),
        };
        Self {
            name: name.to_owned(),
            texts: spans
                .iter()
                .map(|span| span.as_ref().map(text).unwrap_or_default())
                .collect(),
            values: Values::Dates(spans),
        }
    }

    pub fn numbers(name: &str, numbers: Vec<Option<f64>>) -> Self {
        let text =
            |number: &Option<f64>| number.map(|number| number.to_string()).unwrap_or_default();
        Self {
            name: name.to_owned(),
            texts: numbers.iter().map(text).collect(),
            values: Values::Numbers(numbers),
        }
    }

    pub fn coordinates(name: &str, points: Vec<Option<[f64; 2]>>) -> Self {
        let text = |point: &Option<[f64; 2]>| point.map(|[north, east]| format!("{north}, {east}"));
        Self {
            name: name.to_owned(),
            texts: points
                .iter()
                .map(|point| text(point).unwrap_or_default())
                .collect(),
            values: Values::Coordinates(points),
        }
    }

    /// The field for only these games.
    pub fn of_games(&self, games: &[usize]) -> Self {
        Self {
            name: self.name.clone(),
            texts: picked(&self.texts, games),
            values: match &self.values {
                Values::Categories => Values::Categories,
                Values::Numbers(all) => Values::Numbers(picked(all, games)),
                Values::Dates(all) => Values::Dates(picked(all, games)),
                Values::Coordinates(all) => Values::Coordinates(picked(all, games)),
            },
        }
    }

    pub fn is_empty(&self) -> bool {
        self.texts.iter().all(String::is_empty)
    }

    /// A game's number, its first year, or its longitude.
    pub fn number(&self, game: usize) -> Option<f64> {
        match &self.values {
            Values::Categories => None,
            Values::Numbers(all) => all[game],
            Values::Dates(all) => all[game].map(|span| span[0].into()),
            Values::Coordinates(all) => all[game].map(|point| point[1]),
        }
    }

    /// Where each game comes in the field's order, which for categories is that of the alphabet.
    pub fn ranks(&self) -> Vec<Option<f64>> {
        let games = 0..self.texts.len();
        if self.values != Values::Categories {
            return games.map(|game| self.number(game)).collect();
        }
        let texts: Vec<String> = self.texts.iter().map(|text| text.to_lowercase()).collect();
        let mut sorted: Vec<&String> = texts.iter().filter(|text| !text.is_empty()).collect();
        sorted.sort();
        sorted.dedup();
        let rank = |text| sorted.binary_search(&text).ok().map(|rank| rank as f64);
        texts.iter().map(rank).collect()
    }

    /// How far apart two games are that both have a value: 0 or 1 for categories, and for places the angle between them.
    pub(super) fn gap(&self, a: usize, b: usize) -> f64 {
        match &self.values {
            Values::Categories => f64::from(self.texts[a] != self.texts[b]),
            Values::Coordinates(points) => {
                let [a, b] =
                    [a, b].map(|game| points[game].unwrap_or_default().map(f64::to_radians));
                let haversine = |axis: usize| ((a[axis] - b[axis]) / 2.0).sin().powi(2);
                let chord = haversine(0) + a[0].cos() * b[0].cos() * haversine(1);
                2.0 * chord.sqrt().min(1.0).asin()
            }
            _ => (self.number(a).zip(self.number(b))).map_or(0.0, |(a, b)| (a - b).abs()),
        }
    }

    pub fn groups(&self) -> Groups {
        match self.values {
            Values::Categories => self.by_text(),
            Values::Dates(_) => self.by_quantile(|year| year_text(year as i32)),
            _ => self.by_quantile(|number| number.to_string()),
        }
    }

    fn by_text(&self) -> Groups {
        let mut games: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for (game, text) in self
            .texts
            .iter()
            .enumerate()
            .filter(|each| !each.1.is_empty())
        {
            games.entry(text).or_default().push(game);
        }
        let mut groups: Vec<_> = games.into_iter().collect();
        groups.sort_by_key(|group| std::cmp::Reverse(group.1.len()));
        let mut members = vec![None; self.texts.len()];
        for (number, (_, games)) in groups.iter().enumerate() {
            games.iter().for_each(|&game| members[game] = Some(number));
        }
        let labels = groups.iter().map(|group| group.0.to_owned()).collect();
        Groups {
            labels,
            is_ordered: false,
            members,
        }
    }

    fn by_quantile(&self, shown: impl Fn(f64) -> String) -> Groups {
        let numbers = self.ranks();
        let mut sorted: Vec<f64> = numbers.iter().flatten().copied().collect();
        sorted.sort_by(f64::total_cmp);
        let mut starts = sorted.clone();
        starts.dedup();
        if starts.len() > BINS {
            starts = (0..BINS)
                .map(|bin| sorted[bin * sorted.len() / BINS])
                .collect();
            starts.dedup();
        }
        let bin = |number: f64| starts.partition_point(|&start| start <= number) - 1;
        let label = |run: &[f64]| match (run[0], run[run.len() - 1]) {
            (low, high) if low == high => shown(low),
            (low, high) => format!("{} to {}", shown(low), shown(high)),
        };
        Groups {
            labels: sorted
                .chunk_by(|&a, &b| bin(a) == bin(b))
                .map(label)
                .collect(),
            is_ordered: true,
            members: numbers.iter().map(|number| number.map(bin)).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_dates_fall_into_ranges_of_equal_counts() {
        let years = (0..14).map(|step| Some([100 * step - 150; 2]));
        let groups = Field::dates("date", years.chain([None]).collect()).groups();
        assert_eq!(groups.labels[..2], ["150 BCE to 50 BCE", "50 to 150"]);
        assert_eq!(groups.members[11..], [Some(5), Some(6), Some(6), None]);
    }

    #[test]
    fn places_are_as_far_apart_as_on_a_globe() {
        let points = [[0.0, 179.0], [0.0, -179.0], [90.0, 0.0]].map(Some);
        let field = Field::coordinates("place", points.to_vec());
        assert!((field.gap(0, 1).to_degrees() - 2.0).abs() < 1e-9);
        assert!((field.gap(0, 2).to_degrees() - 90.0).abs() < 1e-9);
    }
}
