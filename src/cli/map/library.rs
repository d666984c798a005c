//! The games of a map, with their names and all that is known of them beside their rules.

use std::collections::{HashMap, HashSet};

use gdc_analysis::distance::map::{Field, Values};
use gdc_source::{list_of, nearest, printable};

use super::dates::years;
use super::metadata;
use super::table::{Directory, Sheet, plain};
use crate::cli::survey::{Entry, Survey};
use crate::cli::{Failure, Outcome};

pub(super) struct Library {
    pub(super) survey: Survey,
    /// No two are the same.
    pub(super) names: Vec<String>,
    /// Those of the user's table come first.
    pub(super) fields: Vec<Field>,
    /// How many fields the table gave.
    pub(super) columns: usize,
}

/// Games of one name are told apart by their folders, and failing that by numbers, since a tree's leaves must differ.
/// In NEXUS they must differ by more than their case.
fn unique_names(entries: &[Entry]) -> Vec<String> {
    let mut folders: HashMap<&str, HashSet<&str>> = HashMap::new();
    for entry in entries {
        folders
            .entry(&entry.name)
            .or_default()
            .insert(&entry.folder);
    }
    let mut taken = HashSet::new();
    let unique = |Entry { name, folder, .. }: &Entry| {
        let needs_folder = folders[name.as_str()].len() > 1 && !folder.is_empty();
        let name = if needs_folder {
            format!("{}/{name}", printable(folder))
        } else {
            name.clone()
        };
        let mut names = [name.clone()]
            .into_iter()
            .chain((2..).map(|number| format!("{name} #{number}")));
        names
            .find(|name| taken.insert(name.to_lowercase()))
            .unwrap_or_default()
    };
    entries.iter().map(unique).collect()
}

fn is_called(field: &Field, name: &str) -> bool {
    field.name.to_lowercase() == name.trim().to_lowercase()
}

impl Library {
    /// `wanted` are the fields that the user has named, which may be any of the metadata.
    pub(super) fn new(survey: Survey, sheet: Option<&Sheet>, wanted: &[&str]) -> Outcome<Self> {
        let names = unique_names(&survey.entries);
        let mut library = Self {
            survey,
            names,
            fields: Vec::new(),
            columns: 0,
        };
        if let Some(sheet) = sheet {
            library.fields = sheet.fields(&library.directory(), &library.names)?;
            library.columns = library.fields.len();
        }
        let entries = &library.survey.entries;
        let folders = Field::categories(
            "folder",
            entries.iter().map(|entry| entry.folder.clone()).collect(),
        );
        let described = metadata::fields(entries, wanted);
        [folders]
            .into_iter()
            .chain(described)
            .for_each(|field| library.add(field));
        Ok(library)
    }

    /// Adds a field, unless one of its name is there already.
    pub(super) fn add(&mut self, field: Field) {
        if !self
            .fields
            .iter()
            .any(|other| is_called(other, &field.name))
        {
            self.fields.push(field);
        }
    }

    fn directory(&self) -> Directory {
        let games = self.survey.entries.iter().zip(&self.names);
        Directory::new(games.map(|(entry, name)| {
            let file = entry
                .source
                .path()
                .and_then(|path| path.file_stem()?.to_str());
            [&**name, &entry.name, &entry.label]
                .into_iter()
                .chain(file)
                .collect()
        }))
    }

    /// The games that go by these names.
    pub(super) fn games(&self, names: &[String]) -> Outcome<Vec<usize>> {
        let (directory, mut games) = (self.directory(), Vec::new());
        for name in names {
            if directory.find(name).is_empty() {
                let hint = nearest(name, &self.names)
                    .map_or(String::new(), |near| format!("; did you mean `{near}`?"));
                return Err(Failure::Usage(format!(
                    "no game on the map is called `{name}`{hint}"
                )));
            }
            games.extend(directory.find(name));
        }
        Ok(games)
    }

    pub(super) fn field(&self, name: &str) -> Outcome<&Field> {
        self.fields
            .iter()
            .find(|field| is_called(field, name))
            .ok_or_else(|| {
                let known = list_of(self.fields.iter().map(|field| &field.name));
                Failure::Usage(format!(
                    "no column, and no game's metadata, has a field called `{name}`; use {known}"
                ))
            })
    }

    /// For each game, whether it has this value, or a number or date in a range such as `1200..1500`.
    fn having(&self, name: &str, value: &str) -> Outcome<Vec<bool>> {
        let field = self.field(name)?;
        let is_date = match field.values {
            Values::Dates(_) => true,
            Values::Numbers(_) => false,
            _ => {
                let loose = |text: &str| {
                    Some(plain(text))
                        .filter(|text| !text.is_empty())
                        .unwrap_or(text.to_owned())
                };
                return Ok(field
                    .texts
                    .iter()
                    .map(|text| loose(text) == loose(value))
                    .collect());
            }
        };
        let bound = |text: &str, end: usize| match text.trim() {
            "" => Some([f64::NEG_INFINITY, f64::INFINITY][end]),
            text if is_date => years(text).map(|span| span[end].into()),
            text => text.parse().ok(),
        };
        let (low, high) = value.split_once("..").unwrap_or((value, value));
        let (low, high) = bound(low, 0).zip(bound(high, 1)).ok_or_else(|| {
            Failure::Usage(format!(
                "`{value}` is not a value of `{name}`, nor a range such as 1200..1500"
            ))
        })?;
        let is_within = |game| {
            field
                .number(game)
                .is_some_and(|number| (low..=high).contains(&number))
        };
        Ok((0..self.names.len()).map(is_within).collect())
    }

    /// Keeps the games that, for each field named, have one of the values given for it.
    pub(super) fn keep_only(&mut self, conditions: &[(String, String)]) -> Outcome {
        let mut passes: HashMap<String, Vec<bool>> = HashMap::new();
        for (name, value) in conditions {
            let having = self.having(name, value)?;
            let any = passes.entry(name.to_lowercase()).or_insert(having.clone());
            any.iter_mut()
                .zip(having)
                .for_each(|(any, has)| *any |= has);
        }
        let is_kept = |game: usize| passes.values().all(|passes| passes[game]);
        let kept: Vec<usize> = (0..self.names.len())
            .filter(|&game| is_kept(game))
            .collect();
        if kept.len() < 2 {
            let (kept, all) = (kept.len(), self.names.len());
            return Err(Failure::Usage(format!(
                "--only leaves {kept} of the {all} games, and a map needs at least two"
            )));
        }
        let mut games = 0..;
        self.survey
            .entries
            .retain(|_| games.next().is_some_and(is_kept));
        self.names = kept.iter().map(|&game| self.names[game].clone()).collect();
        self.fields = self
            .fields
            .iter()
            .map(|field| field.of_games(&kept))
            .collect();
        Ok(())
    }
}
