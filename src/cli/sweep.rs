//! Running a command on every item of one option.

use std::fmt::Display;
use std::path::Path;

use super::{Failure, Outcome, input, output};
use crate::expand::{Wanted, expand};
use crate::{Game, Settings};

#[derive(clap::Args)]
pub(super) struct SweepFlag {
    /// Run over every item of this option; the name may be left out if the game has only one
    #[arg(long, value_name = "CATEGORY", num_args = 0..=1, default_missing_value = "")]
    pub(super) sweep: Option<String>,
}

pub(super) struct Variant {
    /// The option's item, or without a sweep the game's name and the options chosen.
    pub(super) title: String,
    pub(super) game: gdc_engine::Game,
}

/// The games of a batch that failed while the rest went on.
#[derive(Default)]
pub(super) struct Skipped {
    status: u8,
}

impl Skipped {
    pub(super) fn note(&mut self, name: impl Display, failure: Failure) {
        output::note(format_args!("skipped {name}:"));
        self.status = self.status.max(failure.show());
    }

    /// How the command ends, once the other results are out.
    pub(super) fn outcome(self) -> Outcome {
        if self.status == 0 {
            Ok(())
        } else {
            Err(Failure::Shown(self.status))
        }
    }
}

impl SweepFlag {
    /// The game under each item, or without the flag just the game. An item that does not compile is skipped.
    pub(super) fn variants(
        &self,
        path: &Path,
        settings: &Settings,
        skipped: &mut Skipped,
    ) -> Outcome<Vec<Variant>> {
        let source = input::read(path, settings)?;
        let game = Game::compile(&source, settings)?;
        let Some(name) = &self.sweep else {
            let title = [game.name()].into_iter().chain(
                settings
                    .ruleset
                    .iter()
                    .chain(&settings.options)
                    .map(String::as_str),
            );
            return Ok(vec![Variant {
                title: title.collect::<Vec<_>>().join(", "),
                game: game.into(),
            }]);
        };
        let categories = expand(&source, settings.inputs(), Wanted::Rules)
            .menu
            .categories;
        let is_meant = |category: &str| {
            category.eq_ignore_ascii_case(name) || name.is_empty() && categories.len() == 1
        };
        let Some(category) = categories.iter().find(|category| is_meant(&category.name)) else {
            let names: Vec<&str> = categories.iter().map(|category| &*category.name).collect();
            return Err(Failure::Usage(match names[..] {
                [] => format!("{} has no options to sweep", game.name()),
                _ => format!(
                    "--sweep takes one of the game's options: {}",
                    names.join(", ")
                ),
            }));
        };
        let variant = |item| {
            let mut settings = settings.clone();
            settings
                .options
                .retain(|option| !option.starts_with(&format!("{}/", category.name)));
            let game = Game::compile(&source, &settings.option(category.path_of(item)));
            let game = game
                .map_err(|errors| skipped.note(&item.name, errors.into()))
                .ok()?;
            Some(Variant {
                title: item.name.to_string(),
                game: game.into(),
            })
        };
        Ok(category.items.iter().filter_map(variant).collect())
    }
}
