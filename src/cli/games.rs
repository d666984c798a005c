//! `gdc games`

use gdc_source::printable;
use serde_json::json;

use super::Outcome;
use super::input::EngineFlags;
use super::output::{Format, FormatFlag, Out};
use crate::Source;
use crate::expand::{Wanted, expand};

/// List the bundled games and those under --defs, which any command takes by name
#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    engine: EngineFlags,

    #[command(flatten)]
    format: FormatFlag,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let (mut out, settings) = (Out::new(), self.engine.settings()?);
        let of_gdl = Source::bundled_gdl_games().map(|name| ("gdl", name));
        let bundled = Source::bundled_games()
            .chain(of_gdl)
            .filter_map(|(family, name)| {
                Some((family.to_owned(), name.to_owned(), Source::bundled(name)?))
            });
        let games: Vec<_> = bundled.chain(settings.library_games()).collect();
        let width = |least: usize, lengths: &mut dyn Iterator<Item = usize>| {
            lengths.fold(least - 1, usize::max) + 1
        };
        let names = width(24, &mut games.iter().map(|it| it.1.chars().count()));
        let families = width(14, &mut games.iter().map(|it| it.0.chars().count()));
        match self.format.format {
            Format::Text => out.line(format_args!(
                "{:<names$}{:<families$}Options",
                "Game", "Family"
            ))?,
            Format::Csv => out.csv(["name", "family", "options"])?,
            Format::Json => {}
        }
        for (family, name, source) in &games {
            let menu = expand(source, settings.inputs(), Wanted::Rules).menu;
            let options: Vec<_> = menu.paths().collect();
            let categories: Vec<_> = menu
                .categories
                .iter()
                .map(|category| &*category.name)
                .collect();
            match self.format.format {
                Format::Text => {
                    let row = format!("{name:<names$}{family:<families$}{}", categories.join(", "));
                    out.line(printable(row.trim_end()))?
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
