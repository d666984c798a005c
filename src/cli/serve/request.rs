//! What `gdc serve` is asked, and how it refuses.

use std::path::PathBuf;

use gdc_engine::PlayError;
use gdc_source::{Diagnostics, Message, list_of, nearest};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case")]
pub(super) enum Request {
    Load(Load),
    Check(Load),
    Distance(Distance),
    Board,
    Balance(Map<String, Value>),
    Start {
        seed: Option<u64>,
        draw: Option<u64>,
        #[serde(default)]
        chance: ChanceMode,
    },
    Copy,
    Drop,
    Moves {
        dice: Option<Vec<u32>>,
        draw: Option<u64>,
    },
    Play {
        r#move: usize,
    },
    Legal,
    Step {
        moves: Vec<Option<String>>,
    },
    Undo,
    Why {
        r#move: Option<String>,
    },
    Eval {
        expression: String,
    },
    View {
        player: usize,
    },
    Choose {
        agent: String,
        seed: Option<u64>,
    },
    Playout {
        count: Option<u32>,
        seed: Option<u64>,
    },
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum ChanceMode {
    #[default]
    Sampled,
    Explicit,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Load {
    pub(super) path: Option<PathBuf>,
    pub(super) text: Option<String>,
    #[serde(default)]
    pub(super) options: Vec<String>,
    pub(super) ruleset: Option<String>,
    /// The position to start from, as it is written down.
    pub(super) start: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Distance {
    /// Each is a path, or has the fields of a [`Load`].
    pub(super) games: Vec<Value>,
    pub(super) metric: Option<String>,
    pub(super) trials: Option<u32>,
    #[serde(default)]
    pub(super) seed: u64,
}

const OF_A_GAME: &[&str] = &["path", "text", "options", "ruleset", "start"];

/// Each operation with its fields. Those of `balance` are its flags, which it checks itself.
const FIELDS: [(&str, &[&str]); 18] = [
    ("load", OF_A_GAME),
    ("check", OF_A_GAME),
    ("distance", &["games", "metric", "trials", "seed"]),
    ("board", &[]),
    ("balance", &[]),
    ("start", &["seed", "draw", "chance"]),
    ("copy", &["position"]),
    ("drop", &["position"]),
    ("moves", &["dice", "draw", "position"]),
    ("play", &["move", "position"]),
    ("legal", &["position"]),
    ("step", &["moves", "position"]),
    ("undo", &["position"]),
    ("why", &["move", "position"]),
    ("eval", &["expression", "position"]),
    ("view", &["player", "position"]),
    ("choose", &["agent", "seed", "position"]),
    ("playout", &["count", "seed", "position"]),
];

impl Request {
    /// Gives the number of the position that it is about too. A misspelt field would otherwise be taken for one that was
    /// left out.
    pub(super) fn parse(line: &[u8]) -> Result<(Self, u64), String> {
        let malformed = |error| format!("not a request: {error}");
        let fields: Map<String, Value> = serde_json::from_slice(line).map_err(malformed)?;
        let unknown = |what: String, name: &str, known: &[&str]| match nearest(name, known) {
            Some(near) => format!("{what}; did you mean \"{near}\"?"),
            None if known.is_empty() => format!("{what}; it has none"),
            None => format!(
                "{what}; expected {}",
                list_of(known.iter().map(|name| format!("\"{name}\"")))
            ),
        };
        if let Some(op) = fields.get("op").and_then(Value::as_str) {
            let Some((_, known)) = FIELDS.iter().find(|(name, _)| *name == op) else {
                return Err(unknown(
                    format!("no operation is called \"{op}\""),
                    op,
                    &FIELDS.map(|(name, _)| name),
                ));
            };
            let is_stray = |name: &&String| {
                *name != "op" && op != "balance" && !known.contains(&name.as_str())
            };
            if let Some(name) = fields.keys().find(is_stray) {
                return Err(unknown(
                    format!("`{op}` has no field \"{name}\""),
                    name,
                    known,
                ));
            }
        }
        let position = fields.get("position").unwrap_or(&Value::Null);
        let position = Option::deserialize(position).map_err(malformed)?;
        let request = serde_json::from_value(fields.into()).map_err(malformed)?;
        Ok((request, position.unwrap_or(0)))
    }
}

/// The reply to a request that fails.
#[derive(Serialize)]
pub(super) struct Refusal {
    pub(super) error: String,
    /// If the game is at fault.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) diagnostics: Vec<Message>,
}

pub(super) type Reply<T = Value> = Result<T, Refusal>;

impl From<String> for Refusal {
    fn from(error: String) -> Self {
        Self {
            error,
            diagnostics: Vec::new(),
        }
    }
}

impl From<&str> for Refusal {
    fn from(error: &str) -> Self {
        error.to_owned().into()
    }
}

impl From<Diagnostics> for Refusal {
    fn from(found: Diagnostics) -> Self {
        Self {
            error: found.to_string(),
            diagnostics: found.messages(),
        }
    }
}

impl From<PlayError> for Refusal {
    fn from(error: PlayError) -> Self {
        (error.diagnostics().cloned()).map_or_else(|| error.to_string().into(), Self::from)
    }
}
