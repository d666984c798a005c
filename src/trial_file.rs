//! The header of a file of saved trials, which the commands and the play page both read and write.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Settings, Source, bundled};

const FORMAT: &str = "gdc-trials";
const VERSION: u32 = 1;

/// What the trials in a file were played under.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Header {
    format: String,
    version: u32,
    /// As it was given on the command line.
    pub(crate) game: String,
    /// Of a bundled game whose rules have changed. Without it, the first.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) edition: Option<usize>,
    /// The description itself, if it came from standard input.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) text: Option<String>,
    pub(crate) options: Vec<String>,
    pub(crate) ruleset: Option<String>,
    /// The text of `--position`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) start: Option<String>,
}

impl Header {
    pub(crate) fn new(source: &Source, settings: &Settings) -> Header {
        Header {
            format: FORMAT.to_owned(),
            version: VERSION,
            game: source.name().to_owned(),
            edition: Some(bundled::edition(source.name()))
                .filter(|&it| it > 1 && source.path().is_none()),
            text: (source.name() == "-").then(|| source.text().to_owned()),
            options: settings.options.clone(),
            ruleset: settings.ruleset.clone(),
            start: settings.position.as_ref().map(|it| it.text().to_owned()),
        }
    }

    /// From the fields of a file. An error says what is wrong with "it".
    pub(crate) fn read(fields: &Map<String, Value>) -> Result<Header, String> {
        if fields.get("format").is_none_or(|format| format != FORMAT)
            || !fields.contains_key("trials")
        {
            return Err("it is not a file of trials".to_owned());
        }
        match fields.get("version").and_then(Value::as_u64) {
            Some(version) if version != u64::from(VERSION) => Err(format!(
                "it has version {version}, and this gdc reads version {VERSION}"
            )),
            _ => Header::deserialize(fields).map_err(damage),
        }
    }
}

pub(crate) fn damage(error: serde_json::Error) -> String {
    format!("it is not a file of trials ({error})")
}
