//! What the page asks. What it is told is in `view`, and `page/server.js` has the types of both.

use std::sync::mpsc::Sender;

use gdc_engine::PlayError;
use gdc_engine::schema::Place;
use gdc_render::{Layout, Style};
use serde::Deserialize;
use serde_json::Value;

pub(super) enum Event {
    Call(Call, Sender<Value>),
    Wait(Wait, Sender<Value>),
    /// The move that the search of this number has chosen.
    Thought(u64, Result<usize, PlayError>),
}

/// Asks for a view, after any command.
#[derive(Deserialize)]
pub(super) struct Call {
    /// A key that the tab has made up for itself.
    #[serde(default)]
    pub(super) tab: String,
    /// That of the view on which the command was given.
    pub(super) stamp: Option<u64>,
    /// After how many moves to show the game; by default all.
    pub(super) ply: Option<usize>,
    /// By default the board faces whoever is at the tab.
    pub(super) flipped: Option<bool>,
    pub(super) command: Option<Command>,
}

/// Asks for the revision, once it is not the one that was `seen`.
#[derive(Deserialize)]
pub(super) struct Wait {
    #[serde(default)]
    pub(super) tab: String,
    pub(super) seen: u64,
}

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "lowercase")]
pub(super) enum Command {
    /// Makes the move with this index among the choices.
    Play {
        index: usize,
    },
    /// Asks for a picture of what each of these choices leads to.
    Preview {
        indices: Vec<usize>,
    },
    /// Asks why a move is not legal.
    Why {
        attempt: Attempt,
    },
    Hint,
    /// Sets the agent whose turn it is thinking.
    Agent,
    /// Has it move at once.
    Hurry,
    Pause {
        paused: bool,
    },
    Undo,
    /// Plays on from after so many moves.
    Branch {
        ply: usize,
    },
    /// Says that the awaited player has the screen to themselves.
    Take,
    /// Claims these seats for the tab.
    Sit {
        seats: Vec<usize>,
    },
    Seat {
        number: usize,
        seat: String,
    },
    Restart,
    /// Goes back to a game on the shelf.
    Open {
        id: usize,
    },
    Save,
    Load {
        text: String,
    },
    Design {
        style: Option<Style>,
        layout: Layout,
    },
}

#[derive(Deserialize)]
#[serde(untagged)]
pub(super) enum Attempt {
    Clicked([Place; 2]),
    Typed(String),
}

impl Command {
    /// Whether it would mean something else, or be done twice, once the game has changed.
    pub(super) fn is_about_the_position(&self) -> bool {
        matches!(
            self,
            Self::Play { .. }
                | Self::Preview { .. }
                | Self::Why { .. }
                | Self::Hint
                | Self::Agent
                | Self::Hurry
                | Self::Take
        )
    }
}
