//! `gdc new`

use std::path::PathBuf;

use gdc_source::{FileId, nearest};

use super::files::{Files, Kind};
use super::output::{self, Out};
use super::{Failure, Outcome};
use crate::Source;
use crate::syntax::{self, Tree};

/// Start a game in a new file, as a copy of a bundled one, with its rule tests beside it
#[derive(clap::Args)]
pub(super) struct Args {
    /// The file to create, with or without .lud. The game is named after it
    path: PathBuf,

    /// The bundled game to start from (see `gdc games`)
    #[arg(long, default_value = "tic-tac-toe", value_name = "GAME")]
    template: String,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let template = Source::bundled(&self.template).ok_or_else(|| {
            let near = nearest(
                &self.template,
                Source::bundled_games().map(|(_, name)| name),
            );
            let hint = near.map_or("`gdc games` lists them".to_owned(), |near| {
                format!("did you mean `{near}`?")
            });
            Failure::Usage(format!(
                "no bundled game is called `{}`; {hint}",
                self.template
            ))
        })?;
        if template.is_gdl() {
            return Err(Failure::Usage(format!(
                "`{}` is in GDL, and `gdc new` starts only .lud games",
                self.template
            )));
        }
        if self.path.as_os_str() == "-" {
            return Out::new().text(renamed(&template, "Untitled"));
        }
        let mut path = self.path.clone();
        if !Kind::Game.fits(&path) {
            path.as_mut_os_string().push(".lud");
        }
        let text = renamed(
            &template,
            &title(&path.file_stem().unwrap_or_default().to_string_lossy()),
        );
        let (mut files, tests) = (
            Files::default(),
            path.with_extension(super::test::EXTENSION),
        );
        let game = files.claim(&path, Kind::Game)?;
        // Tests that are already there are the author's own.
        let is_new = game.is_file() && tests.symlink_metadata().is_err();
        let beside = files.claim_if(is_new.then_some(&*tests), Kind::Tests)?;
        game.save(text)?;
        output::note(format_args!("Created {}", path.display()));
        if let Some((file, own)) = beside.zip(crate::bundled::tests(&self.template)) {
            file.save(own.text())?;
            output::note(format_args!("Created {}, for `gdc test`", tests.display()));
        }
        Ok(())
    }
}

/// `four-in-a-row` becomes "Four In A Row".
fn title(stem: &str) -> String {
    let words = stem
        .split(['-', '_', ' ', '"', '\\'])
        .filter(|word| !word.is_empty())
        .map(|word| {
            let mut letters = word.chars();
            letters
                .next()
                .into_iter()
                .flat_map(char::to_uppercase)
                .chain(letters)
                .collect::<String>()
        });
    words.collect::<Vec<_>>().join(" ")
}

fn renamed(template: &Source, name: &str) -> String {
    let mut text = template.text().to_owned();
    let trees = syntax::parse(&text, FileId::MAIN).unwrap_or_default();
    if let Some(old) = trees
        .iter()
        .find_map(|tree| tree.form("game").and_then(<[Tree]>::first))
    {
        text.replace_range(old.span.range(), &format!("\"{name}\""));
    }
    text
}
