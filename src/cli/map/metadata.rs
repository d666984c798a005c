//! The fields that the games' own metadata gives.

use std::collections::HashMap;
use std::sync::LazyLock;

use gdc_analysis::distance::map::Field;
use rayon::prelude::*;

use super::dates::years;
use super::table::plain;
use crate::cli::survey::Entry;
use crate::expand::{Expr, Form, Wanted, expand};

const LONGEST_VALUE: usize = 80;

static REGIONS: LazyLock<HashMap<String, &str>> = LazyLock::new(|| {
    let lines = include_str!("regions.txt")
        .lines()
        .filter_map(|line| line.split_once(": "));
    let places = |(region, places): (&'static str, &'static str)| {
        places
            .split(',')
            .chain([region])
            .map(move |place| (plain(place), region))
    };
    lines.flat_map(places).collect()
});

#[derive(Debug, Default, PartialEq)]
struct Origin {
    /// The place itself, if its region is not known.
    region: String,
    place: String,
    years: Option<[i32; 2]>,
}

fn tidy(text: &str) -> String {
    text.trim()
        .trim_end_matches('.')
        .chars()
        .take(LONGEST_VALUE)
        .collect()
}

impl Origin {
    /// From "Ghana, 1900", or a sentence that gives the place after "in" or "from" and ends with the date.
    fn read(text: &str) -> Self {
        let lead = [" in ", " from "]
            .iter()
            .filter_map(|word| Some(text.find(word)? + word.len()))
            .min();
        let text = &text[lead.filter(|&end| !text[..end].contains(',')).unwrap_or(0)..];
        let is_date = |part: &&str| part.contains(|letter: char| letter.is_ascii_digit());
        let parts = text
            .split([',', '(', ')'])
            .filter(|part| !["", "unknown"].contains(&plain(part).as_str()));
        let (dates, places): (Vec<&str>, Vec<&str>) = parts.partition(is_date);
        // The widest place comes last.
        let place = places.last().map_or(String::new(), |place| {
            tidy(place.trim().trim_start_matches("the "))
        });
        Self {
            region: REGIONS
                .get(&plain(&place))
                .map_or(place.clone(), |&region| region.to_owned()),
            place,
            years: years(&dates.join(",")),
        }
    }
}

fn find<'a>(expr: &'a Expr, name: &str) -> Option<&'a str> {
    match expr.items() {
        [
            _,
            Expr {
                form: Form::Str(text),
                ..
            },
            ..,
        ] if expr.head() == Some(name) => Some(text),
        items => items.iter().find_map(|item| find(item, name)),
    }
}

/// The fields `origin`, `place` and `date`, and those of these others that any game has.
pub(super) fn fields(entries: &[Entry], others: &[&str]) -> Vec<Field> {
    let read = |entry: &Entry| {
        let metadata = expand(
            &entry.source,
            entry.settings.inputs(),
            Wanted::RulesAndMetadata,
        )
        .metadata;
        let text = |name| {
            metadata
                .as_ref()
                .and_then(|metadata| find(metadata, name))
                .unwrap_or_default()
        };
        let mut origin = Origin::read(text("origin"));
        origin.years = origin.years.or(years(text("date")));
        // Up to the first comma, so that "Ann Lee, 1990" and "Ann Lee, 1995" go together.
        let value = |&name| tidy(text(name).split(',').next().unwrap_or_default());
        (origin, others.iter().map(value).collect::<Vec<_>>())
    };
    let (origins, values): (Vec<_>, Vec<_>) = entries.par_iter().map(read).unzip();
    let mut fields = vec![
        Field::categories(
            "origin",
            origins.iter().map(|each| each.region.clone()).collect(),
        ),
        Field::categories(
            "place",
            origins.iter().map(|each| each.place.clone()).collect(),
        ),
        Field::dates("date", origins.iter().map(|each| each.years).collect()),
    ];
    for (place, name) in others.iter().enumerate() {
        fields.push(Field::categories(
            name,
            values.iter().map(|each| each[place].clone()).collect(),
        ));
    }
    fields.retain(|field| !field.is_empty());
    fields
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_origin_gives_its_region_its_place_and_its_years() {
        let origins = [
            ("Ghana, 1900", "West Africa", "Ghana", Some([1900; 2])),
            (
                "It was known in Iraq, from around 2600BCE to 177BCE.",
                "West Asia",
                "Iraq",
                Some([-2600, -177]),
            ),
            (
                "It comes from Leiden, the Netherlands, on 25-03-2020.",
                "Europe",
                "Netherlands",
                Some([2020; 2]),
            ),
            ("Atlantis.", "Atlantis", "Atlantis", None),
            ("", "", "", None),
        ];
        for (text, region, place, years) in origins {
            let (region, place) = (region.to_owned(), place.to_owned());
            assert_eq!(
                Origin::read(text),
                Origin {
                    region,
                    place,
                    years
                }
            );
        }
    }
}
