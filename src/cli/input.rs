//! How commands find their games.

use std::io;
use std::path::{Path, PathBuf};

use gdc_engine::Backend;
use gdc_source::{nearest, printable};

use super::{Failure, Outcome};
use crate::walk::files_with;
use crate::{Game, Settings, Source};

/// The flags of every command that compiles a game.
#[derive(clap::Args)]
#[command(next_display_order = 800)]
pub(super) struct GameFlags {
    /// Choose an item of one of the game's options, as in "Board Size/9x9"; may be repeated
    #[arg(long = "option", value_name = "CATEGORY/ITEM")]
    options: Vec<String>,

    /// Choose one of the game's rulesets
    #[arg(long, value_name = "NAME")]
    ruleset: Option<String>,

    #[command(flatten)]
    engine: EngineFlags,
}

/// The flags that do not depend on which game it is.
#[derive(clap::Args)]
pub(super) struct EngineFlags {
    /// Where to find the defines that a file lacks: Ludii's def folder, or Ludii.jar
    #[arg(long, env = "GDC_DEFS", value_name = "DIR_OR_JAR", display_order = 810)]
    defs: Option<std::ffi::OsString>,

    #[command(flatten)]
    backend: BackendFlag,
}

/// It is global, so the commands that read it take the value that is given before them too.
#[derive(clap::Args)]
pub(super) struct BackendFlag {
    /// What runs the rules: auto starts on closures and goes on in native code; the evaluator is the slow reference
    #[arg(
        long,
        global = true,
        env = "GDC_BACKEND",
        value_name = "NAME",
        default_value = "auto",
        display_order = 890
    )]
    #[arg(hide_env_values = true, value_parser = ["auto", "evaluator", "closures", "native"])]
    backend: String,
}

impl BackendFlag {
    fn chosen(&self) -> Backend {
        match self.backend.as_str() {
            "evaluator" => Backend::Evaluator,
            "closures" => Backend::Closures,
            "native" => Backend::Native,
            _ => Backend::Auto,
        }
    }
}

impl EngineFlags {
    pub(super) fn settings(&self) -> Outcome<Settings> {
        let mut settings = Settings::new().backend(self.backend.chosen());
        settings.defs = self
            .defs
            .as_ref()
            .filter(|path| !path.is_empty())
            .map(PathBuf::from);
        settings.read_defs().map_err(Failure::Usage)?;
        Ok(settings)
    }
}

impl GameFlags {
    pub(super) fn settings(&self) -> Outcome<Settings> {
        let mut settings = self.engine.settings()?;
        settings.options.clone_from(&self.options);
        settings.ruleset.clone_from(&self.ruleset);
        Ok(settings)
    }

    /// Reads and compiles a GAME.
    pub(super) fn compile(&self, game: &Path) -> Outcome<Game> {
        let settings = self.settings()?;
        Ok(Game::compile(&read(game, &settings)?, &settings)?)
    }
}

/// Reads a GAME: a file, or else a bundled game or one under `--defs`, or standard input for `-`.
pub(super) fn read(game: &Path, settings: &Settings) -> Outcome<Source> {
    read_or_explain(game, settings).map_err(Failure::Usage)
}

pub(super) fn read_or_explain(game: &Path, settings: &Settings) -> Result<Source, String> {
    let name = game.to_string_lossy();
    if name == "-" {
        return Source::from_reader("-", io::stdin())
            .map_err(|error| format!("cannot read standard input: {error}"));
    }
    read_named(game, settings)
}

/// Reads a file, or else a bundled game or one under `--defs`.
pub(super) fn read_named(game: &Path, settings: &Settings) -> Result<Source, String> {
    let name = printable(&game.to_string_lossy());
    Source::read(game).or_else(|error| {
        Source::bundled(&name)
            .or_else(|| settings.library_game(&name))
            .filter(|_| !game.is_file())
            .ok_or_else(|| {
                if game.read_dir().is_ok() {
                    return format!(
                        "cannot read {name}: it is a folder, and stands for no game here"
                    );
                }
                let near = nearest(&name, Source::bundled_games().map(|(_, name)| name));
                let hint = near.map(|name| format!("; did you mean the bundled game `{name}`?"));
                let hint = hint.or_else(|| {
                    let names = settings.library_names();
                    Some(format!(
                        "; did you mean `{}`?",
                        printable(&nearest(&name, names)?)
                    ))
                });
                format!("cannot read {name}: {error}{}", hint.unwrap_or_default())
            })
    })
}

/// The GAMEs that PATHs stand for: each folder is replaced by the games under it.
pub(super) fn games_in(paths: &[PathBuf]) -> Outcome<Vec<PathBuf>> {
    let [kif, gdl] = crate::gdl::EXTENSIONS;
    files_in(paths, &["lud", kif, gdl])
}

/// The same, for the games that have one of these extensions.
pub(super) fn files_in(paths: &[PathBuf], extensions: &[&str]) -> Outcome<Vec<PathBuf>> {
    let mut games = Vec::new();
    for path in paths {
        if !path.is_dir() {
            games.push(path.clone());
            continue;
        }
        // Reading the folder as a game will say what is wrong with it, and the other paths go on.
        let mut files = files_with(path, extensions).unwrap_or_else(|_| vec![path.clone()]);
        // The prelude sits among the bundled games, but is not one.
        let is_prelude = |file: &PathBuf| {
            file.ends_with("prelude.lud")
                && Source::read(file).is_ok_and(|source| !source.text().contains("(game "))
        };
        files.retain(|file| !is_prelude(file));
        if files.is_empty()
            && (paths.len() > 1 || path.to_str().and_then(Source::bundled).is_some())
        {
            files.push(path.clone());
        }
        if files.is_empty() {
            return Err(Failure::Usage(format!(
                "there is no .lud file under {}",
                path.display()
            )));
        }
        games.append(&mut files);
    }
    Ok(games)
}

#[derive(clap::Args)]
pub(super) struct CacheFlags {
    /// Where to keep work for later runs [default: gdc in your cache folder]
    #[arg(long, env = "GDC_CACHE", value_name = "DIR", display_order = 830)]
    cache: Option<std::ffi::OsString>,

    /// Neither use nor keep any
    #[arg(long, display_order = 831)]
    no_cache: bool,
}

impl CacheFlags {
    pub(super) fn folder(&self) -> Option<PathBuf> {
        let chosen = self
            .cache
            .as_ref()
            .filter(|path| !path.is_empty())
            .map(PathBuf::from);
        chosen
            .or_else(|| Some(dirs::cache_dir()?.join("gdc")))
            .filter(|_| !self.no_cache)
    }
}
