//! Shcherbakov et al.'s four ways to label a move by its actions.

use gdc_engine::{Action, PlayError, Position, mix};

use super::bag::key_of;
use super::edit::Label;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum Labelling {
    /// The whole move, with its sites
    Whole,
    /// The kinds of its actions, combined by exclusive or
    Xor,
    /// The same, with the rows and columns that the piece crosses
    Walk,
    /// The kinds of its actions, as a list that can match in part
    List,
}

/// The name of an action's variant.
fn kind_of(written: &str) -> &str {
    written
        .split(|letter: char| !letter.is_alphabetic())
        .next()
        .unwrap_or(written)
}

impl Labelling {
    /// Plays a move, and labels it.
    pub(super) fn play(self, position: &mut Position, index: usize) -> Result<Label, PlayError> {
        position.move_count()?;
        let listed = position.listed_move(index);
        let (played, actions) = position.traced(|position| position.advance(index));
        played?;
        let shown = actions
            .iter()
            .filter(|action| !matches!(action, Action::Then(_) | Action::Technique(_)));
        let mut written: Vec<String> = shown.map(|action| format!("{action:?}")).collect();
        if listed.label.kind.is_pass() || written.is_empty() {
            written.push(if listed.label.kind.is_pass() {
                "Pass".to_owned()
            } else {
                format!("{:?}", listed.label.kind)
            });
        }
        let mut kinds: Label = written
            .iter()
            .map(|action| key_of(kind_of(action)))
            .collect();
        let combined = kinds.iter().fold(0, |all, kind| all ^ kind);
        Ok(match self {
            Self::Whole => vec![key_of(&written.concat())],
            Self::Xor => vec![combined],
            Self::Walk => {
                let sites = position.schema().board.board.sites(listed.label.on[1]);
                let ends = sites
                    .checked(listed.sites[0])
                    .zip(sites.checked(listed.sites[1]));
                let (rows, columns) = ends.map_or((0, 0), |(from, to)| {
                    (
                        sites.row(from).abs_diff(sites.row(to)),
                        sites.column(from).abs_diff(sites.column(to)),
                    )
                });
                vec![combined ^ mix(rows.min(columns).into(), rows.max(columns).into())]
            }
            Self::List => {
                kinds.sort_unstable();
                kinds
            }
        })
    }
}
