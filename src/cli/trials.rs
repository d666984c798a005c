//! Files of saved trials.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::files::{Draft, Target};
use super::output::csv_row;
use super::{Failure, Outcome, input};
use crate::engine::{Ply, Trial};
use crate::expand::Settings;
use crate::source::Source;

const FORMAT: &str = "gdc-trials";
const VERSION: u32 = 1;

/// What the trials in a file were played under.
#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    format: String,
    version: u32,
    /// As it was given on the command line.
    game: String,
    /// The description itself, if it came from standard input.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    pub(super) options: Vec<String>,
    pub(super) ruleset: Option<String>,
}

impl Header {
    /// The game's description: as it was named, or else from beside the file of trials.
    pub(super) fn source(&self, trials: &Path) -> Outcome<Source> {
        if let Some(text) = &self.text {
            return Ok(Source::new(&self.game, text));
        }
        let beside: PathBuf = trials.with_file_name(Path::new(&self.game).file_name().unwrap_or_default());
        let source = input::read_named(Path::new(&self.game)).or_else(|error| Source::read(beside).or(Err(error)));
        source.map_err(|error| Failure::Usage(format!("{error}; name the game with --game")))
    }
}

pub(super) fn read(path: &Path) -> Outcome<(Header, Vec<Trial>)> {
    #[derive(Deserialize)]
    struct Stamp {
        format: String,
        version: u32,
    }
    #[derive(Deserialize)]
    struct Saved {
        #[serde(flatten)]
        header: Header,
        trials: Vec<Trial>,
    }
    let refuse = |why: String| Failure::Usage(format!("cannot read {}: {why}", path.display()));
    let file = File::open(path).map_err(|error| refuse(error.to_string()))?;
    let damaged = |error: serde_json::Error| refuse(format!("it is not a file of trials ({error})"));
    let value: serde_json::Value = serde_json::from_reader(BufReader::new(file)).map_err(damaged)?;
    match Stamp::deserialize(&value).map_err(damaged)? {
        Stamp { format, .. } if format != FORMAT => Err(refuse("it is not a file of trials".to_owned())),
        Stamp { version: VERSION, .. } => {
            Saved::deserialize(value).map(|saved| (saved.header, saved.trials)).map_err(damaged)
        }
        Stamp { version, .. } => Err(refuse(format!("it has version {version}, and this gdc reads version {VERSION}"))),
    }
}

/// Writes trials as they are played, one to a line.
pub(super) struct Writer {
    draft: Draft,
    separator: &'static str,
}

impl Writer {
    pub(super) fn new(file: &Target, source: &Source, settings: &Settings) -> Outcome<Writer> {
        let header = Header {
            format: FORMAT.to_owned(),
            version: VERSION,
            game: source.name().to_owned(),
            text: (source.name() == "-").then(|| source.text().to_owned()),
            options: settings.options.clone(),
            ruleset: settings.ruleset.clone(),
        };
        let mut draft = file.draft()?;
        let header = serde_json::to_string(&header).map_err(std::io::Error::from)?;
        draft.write(format!("{},\"trials\":[", &header[..header.len() - 1]))?;
        Ok(Writer { draft, separator: "\n" })
    }

    pub(super) fn add(&mut self, trial: &Trial) -> Outcome {
        self.draft.write(std::mem::replace(&mut self.separator, ",\n"))?;
        self.draft.write(serde_json::to_vec(trial).map_err(std::io::Error::from)?)
    }

    pub(super) fn finish(mut self) -> Outcome {
        self.draft.write("\n]}\n")?;
        self.draft.finish()
    }
}

pub(super) fn csv_header() -> String {
    csv_row(["trial", "ply", "player", "move", "concepts"])
}

/// The plies of a trial as CSV, with each one's concepts separated by spaces.
pub(super) fn csv_rows(number: u64, plies: &[Ply]) -> String {
    let row = |(count, ply): (usize, &Ply)| {
        let concepts = ply.concepts.names().collect::<Vec<_>>().join(" ");
        csv_row([number.to_string(), count.to_string(), ply.player.to_string(), ply.text.clone(), concepts])
    };
    (1..).zip(plies).map(row).collect()
}
