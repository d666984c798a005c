//! A move as a player sees it.

use std::fmt;
use std::str::FromStr;

use gdc_board::SiteType;
use gdc_ir::{Kind, Label};
use serde::{Deserialize, Serialize};

use super::{ListedMove, PlayError};

/// A move, by the sites that a player would point at.
///
/// It displays without its position, by its kind and the numbers of its sites, and that text parses back. For people,
/// [`Position::describe`](crate::Position::describe) gives coordinates.
///
/// ```
/// let mut position = gdc::Game::bundled("chess").expect("it is bundled").start(0)?;
/// let knight = position.parse_move("G1-F3")?;
/// assert_eq!(knight.to_string(), "Leap C6>C21");
/// assert_eq!("Leap C6>C21".parse::<gdc::Move>()?, knight);
/// # Ok::<(), gdc::PlayError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Move {
    /// What sort of move it is.
    pub kind: Kind,
    pub(crate) decision: bool,
    /// The types of the sites that it goes from and to.
    pub on: [SiteType; 2],
    from: i16,
    to: i16,
    /// Which of the legal moves that are alike in all the above, from 0. Of a named move, the number of its name.
    pub variant: u32,
}

impl Move {
    /// A listed move as its player sees it, as the first of any that look alike.
    #[inline]
    pub fn of(listed: ListedMove) -> Self {
        Self::labelled(listed.label, listed.sites, listed.levels)
    }

    #[inline]
    pub(crate) fn labelled(label: Label, sites: [i32; 2], levels: [i32; 2]) -> Self {
        let (
            Label {
                kind,
                is_decision,
                on,
            },
            [from, to],
        ) = (label, sites.map(|site| site as i16));
        // To its player, one reason for having to pass is like another.
        let kind = if kind == Kind::BlockedPass {
            Kind::ForcedPass
        } else {
            kind
        };
        Self {
            kind,
            decision: is_decision,
            on,
            from,
            to,
            variant: if kind == Kind::Named {
                levels[0] as u32
            } else {
                0
            },
        }
    }

    /// The same to look at, but the one of this number, from 0, among those that look alike.
    pub fn with_variant(self, variant: usize) -> Self {
        Self {
            variant: if self.kind == Kind::Named {
                self.variant
            } else {
                variant as u32
            },
            ..self
        }
    }

    /// The number of the site where it starts, which for a move of one site is that site.
    pub fn from(self) -> Option<usize> {
        usize::try_from(self.from).ok().filter(|_| self.decision)
    }

    /// The number of the site where it ends.
    pub fn to(self) -> Option<usize> {
        usize::try_from(self.to).ok().filter(|_| self.decision)
    }

    /// Whether the player passes, by choice or for want of a move.
    pub fn is_pass(self) -> bool {
        self.kind.is_pass()
    }
}

const LETTERS: [char; 3] = ['C', 'V', 'E'];

#[rustfmt::skip]
pub(crate) const KINDS: [Kind; 23] = {
    use Kind::*;
    [
        Add, Step, Slide, Hop, Leap, FromTo, Shoot, Remove, Promote, Select, Rotate, SwapPieces, SwapPlayers, Pass,
        ForcedPass, Bet, Propose, Vote, ChooseNext, ChooseTrumps, Roll, Effect, Named,
    ]
};

/// As in `Pass`, `Add V3`, `Step C8>C16` or `Promote C60 #2`. One that is no decision begins with `~`.
impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{:?}", if self.decision { "" } else { "~" }, self.kind)?;
        let [from, to] = [(self.on[0], self.from), (self.on[1], self.to)];
        if [from, to] != [(SiteType::Cell, -1); 2] {
            write!(f, " {}{}", LETTERS[from.0 as usize], from.1)?;
        }
        if from != to {
            write!(f, ">{}{}", LETTERS[to.0 as usize], to.1)?;
        }
        match self.variant {
            0 => Ok(()),
            variant => write!(f, " #{}", u64::from(variant) + 1),
        }
    }
}

impl FromStr for Move {
    type Err = PlayError;

    fn from_str(text: &str) -> Result<Self, PlayError> {
        let site = |text: &str| {
            let on = LETTERS.iter().position(|&on| text.starts_with(on))?;
            Some((SiteType::VALUES[on], text[1..].parse().ok()?))
        };
        let parse = || {
            let (rest, nth) = text.split_once(" #").unwrap_or((text, "1"));
            let (head, sites) = rest.split_once(' ').unwrap_or((rest, "C-1"));
            let (from, to) = sites.split_once('>').unwrap_or((sites, sites));
            let (name, from, to) = (head.strip_prefix('~'), site(from)?, site(to)?);
            let is_named = |kind: &Kind| format!("{kind:?}") == name.unwrap_or(head);
            Some(Self {
                kind: KINDS.into_iter().find(is_named)?,
                decision: name.is_none(),
                on: [from.0, to.0],
                from: from.1,
                to: to.1,
                variant: nth.parse::<u32>().ok()?.checked_sub(1)?,
            })
        };
        parse().ok_or_else(|| {
            let text = gdc_source::printable(text);
            PlayError::misuse(format!("`{text}` is not a move, such as `Step C8>C16`"))
        })
    }
}

impl TryFrom<String> for Move {
    type Error = PlayError;

    fn try_from(text: String) -> Result<Self, PlayError> {
        text.parse()
    }
}

impl From<Move> for String {
    fn from(played: Move) -> Self {
        played.to_string()
    }
}
