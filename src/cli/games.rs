//! `gdc games`

use serde_json::json;

use super::Outcome;
use super::output::{Format, FormatFlag, Out};
use crate::expand::{Wanted, expand};
use crate::{Settings, Source};

/// List the bundled games, which any command takes by name
#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    format: FormatFlag,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let mut out = Out::new();
        match self.format.format {
            Format::Text => out.line(format_args!("{:<24}{:<14}Options", "Game", "Family"))?,
            Format::Csv => out.csv(["name", "family", "options"])?,
            Format::Json => {}
        }
        for (family, name) in Source::bundled_games() {
            let Some(source) = Source::bundled(name) else {
                continue;
            };
            let menu = expand(&source, Settings::new().inputs(), Wanted::Rules).menu;
            let options: Vec<_> = menu.paths().collect();
            let categories: Vec<_> = menu
                .categories
                .iter()
                .map(|category| &*category.name)
                .collect();
            match self.format.format {
                Format::Text => {
                    out.line(format!("{name:<24}{family:<14}{}", categories.join(", ")).trim_end())?
                }
                Format::Json => {
                    out.json(&json!({ "name": name, "family": family, "options": options }))?
                }
                Format::Csv => out.csv([name, family, &options.join(";")])?,
            }
        }
        Ok(())
    }
}
