//! What models and checkpoints share: JSON that names its format, its version and the rules that it belongs to.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use gdc_engine::Game;
use gdc_source::{decoded, printable};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

const MAX_BYTES: u64 = 256 << 20;

pub(super) struct Format {
    /// What it is called after `gdc-`, and in messages.
    pub(super) noun: &'static str,
    pub(super) version: u64,
}

impl Format {
    /// One field a line, and one line for each item of a list, so that a person can read and edit it.
    pub(super) fn write(&self, contents: &impl Serialize) -> String {
        // By way of text, which keeps an `f32` to the few digits that it needs.
        let fields = serde_json::to_string(contents).and_then(|text| serde_json::from_str(&text));
        let fields: serde_json::Map<String, Value> =
            fields.expect("the contents are a struct of plain data");
        let mut text = format!(
            "{{\n\"format\": \"gdc-{}\",\n\"version\": {}",
            self.noun, self.version
        );
        for (name, value) in fields {
            let value = match value {
                Value::Array(items) => {
                    format!(
                        "[\n  {}\n]",
                        items
                            .iter()
                            .map(Value::to_string)
                            .collect::<Vec<_>>()
                            .join(",\n  ")
                    )
                }
                other => other.to_string(),
            };
            text += &format!(",\n\"{name}\": {value}");
        }
        text + "\n}\n"
    }

    pub(super) fn read<T: DeserializeOwned>(&self, path: &Path) -> Result<T, String> {
        #[derive(Deserialize)]
        struct Header {
            format: Option<Value>,
            version: Option<Value>,
        }
        let (shown, noun) = (path.display(), self.noun);
        let bytes =
            read_bytes(path).map_err(|error| format!("cannot read the {noun} {shown}: {error}"))?;
        let damaged = |error: serde_json::Error| self.damaged(path, &error.to_string());
        let foreign = || format!("{shown} is not a {noun} from `gdc train`");
        if !bytes.trim_ascii_start().starts_with(b"{") {
            return Err(foreign());
        }
        let header: Header = serde_json::from_slice(&bytes).map_err(damaged)?;
        if header
            .format
            .is_none_or(|format| format != format!("gdc-{noun}"))
        {
            return Err(foreign());
        }
        match header.version.and_then(|version| version.as_u64()) {
            Some(version) if version > self.version => Err(format!(
                "{shown} is from a newer gdc: its format is version {version}, and this gdc reads up to {}",
                self.version
            )),
            Some(1..) => serde_json::from_slice(&bytes).map_err(damaged),
            _ => Err(self.damaged(path, "it has no valid version")),
        }
    }

    pub(super) fn damaged(&self, path: &Path, why: &str) -> String {
        format!(
            "the {} {} is damaged: {}",
            self.noun,
            path.display(),
            printable(why)
        )
    }
}

fn read_bytes(path: &Path) -> std::io::Result<Vec<u8>> {
    // Opening a pipe could wait for ever.
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() || metadata.len() > MAX_BYTES {
        return Err(std::io::Error::other(if metadata.is_file() {
            "it is too large"
        } else {
            "it is not a file"
        }));
    }
    let mut bytes = Vec::new();
    decoded(File::open(path)?.take(MAX_BYTES))?
        .0
        .read_to_end(&mut bytes)
        .map(|_| bytes)
}

/// The game that something was trained on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Subject {
    name: String,
    options: Vec<String>,
    ruleset: Option<String>,
    /// A hash of the rules and of any subgames, once options and defines are applied. It alone decides what fits.
    rules: String,
}

impl Subject {
    /// The options and the ruleset are those that the game was compiled with.
    pub fn new(game: &Game, options: Vec<String>, ruleset: Option<String>) -> Self {
        Self {
            name: game.name().to_owned(),
            options,
            ruleset,
            rules: hex(game.digest()),
        }
    }

    /// The name, and the options that were chosen.
    pub fn title(&self) -> String {
        let chosen: Vec<&str> = self
            .ruleset
            .iter()
            .chain(&self.options)
            .map(String::as_str)
            .collect();
        printable(&if chosen.is_empty() {
            self.name.clone()
        } else {
            format!("{} ({})", self.name, chosen.join(", "))
        })
    }

    /// The error reads on from the name of the file.
    pub(super) fn check(&self, game: &Game) -> Result<(), String> {
        match self.title() {
            // A file may name a match by its own rules alone, without its subgames.
            _ if [game.digest(), game.fingerprint()]
                .map(hex)
                .contains(&self.rules) =>
            {
                Ok(())
            }
            title if self.name != game.name() => Err(format!(
                "was trained on {title}, not on {}",
                printable(game.name())
            )),
            title => Err(format!(
                "was trained on {title} with other rules or options than these"
            )),
        }
    }
}

fn hex(hash: u64) -> String {
    format!("{hash:016x}")
}
