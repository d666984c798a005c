//! Algorithms that are plain functions of the runtime, and not written as nodes.

use gdc_board::SiteType;

use crate::Type::{Actions, Bool, Effect, Int, List, Move};
use crate::logic::Wire;
use crate::schema::Scope;
use crate::signature::Signature;
use crate::{EndCause, Outcome, VoidResult};

/// Each comment starts with the kernel's arguments, which are evaluated in order before it runs.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Kernel {
    // The course of play.
    /// `move`: makes it the last move, and counts a ply.
    NoteMove,
    /// `actions`: notes where the last of them that has sites went. If none has, it notes no site when it starts `afresh`.
    NoteEnds {
        afresh: bool,
    },
    /// `actions`: performs each as a placement of the start rules, which counts as the last move.
    SetUp,
    /// `player`: the first player after that one who is still playing, going round the table.
    PlayerAfter,
    /// `site kind`: has the top piece be of this kind, and changes nothing else.
    Substitute(SiteType),
    /// `track stop seeds skipped`: the stop that the last of so many seeds falls on, as in [`Verb::Sow`](crate::Verb::Sow);
    /// -1 if the track ends first.
    StopAfter,

    /// `site direction length is_exact kinds`: whether so many pieces of these kinds are in a row with the top one of a
    /// stack: down the stack, or along the board on the level or at a slope.
    LineOfLevels(SiteType),

    // Ranking.
    /// `who losses`: gives a player or everybody a result. `losses` counts those that the same move has caused.
    Decide(Outcome),
    /// `team`
    DecideForTeam(Outcome),
    /// `figures`, by player: ends the game with the highest first. They are reals, or else whole numbers.
    RankBy {
        are_real: bool,
    },
    /// `winners`: ends the game with these first and the others last.
    Crown,
    /// Draws a game that no rule has ended.
    CallOff(EndCause),
    /// Notes that an end rule did not give the result that it names.
    Void(VoidResult),

    // Repetition.
    /// Adds the position to a history. A situation is a position together with whose turn it is, and the like.
    NotePosition {
        scope: Scope,
        situational: bool,
    },
    ClearHistory(Scope),
    IsRepeated {
        scope: Scope,
        situational: bool,
    },
    /// `low high`: whether these are the halves of the position's hash.
    HasHash,
    /// `period`: whether the last positions are the same run of so many, three times over.
    IsCycling,

    // Graphs. Each takes `nodes ends` first: how many nodes there are, and a list of the two ends of each edge.
    IsForest,
    IsSpanningTree,
    /// Whether it is a spanning tree that, without its leaves, is a path.
    IsCaterpillar,
    /// `node`: whether it is a forest, and no branch at the node has over half of its tree.
    IsTreeCentre,
    /// `edge is_closed least most`: whether the edge at this index is on a path or a cycle of such a length, in a graph
    /// of sites of this type.
    HasPath(SiteType),

    // Matches.
    /// `player`; -1 outside a match.
    MatchScore,
    GamesPlayed,

    // Logic.
    /// Whether a wire holds that does not depend on the moves.
    Holds(Wire),
    /// The numbers of the legal moves of the role with this index, ascending.
    Legal(usize),
    /// Makes the move that each role has chosen: sets the facts, the percepts and the pieces, and forgets the choices.
    Advance,
}

impl Kernel {
    pub(crate) fn signature(&self) -> Signature {
        match self {
            Self::NoteMove => Signature::of(&[Move], Effect),
            Self::SetUp | Self::NoteEnds { .. } => Signature::of(&[Actions], Effect),
            Self::PlayerAfter | Self::MatchScore => Signature::of(&[Int], Int),
            Self::StopAfter => Signature::of(&[Int, Int, Int, Int], Int),
            Self::Decide(_) | Self::Substitute(_) => Signature::of(&[Int, Int], Effect),
            Self::DecideForTeam(_) => Signature::of(&[Int], Effect),
            Self::RankBy { .. } | Self::Crown => Signature::of(&[List], Effect),
            Self::CallOff(_)
            | Self::Void(_)
            | Self::NotePosition { .. }
            | Self::ClearHistory(_) => Signature::of(&[], Effect),
            Self::IsRepeated { .. } => Signature::of(&[], Bool),
            Self::LineOfLevels(_) => Signature::of(&[Int, Int, Int, Bool, List], Bool),
            Self::HasHash => Signature::of(&[Int, Int], Bool),
            Self::IsCycling => Signature::of(&[Int], Bool),
            Self::IsForest | Self::IsSpanningTree | Self::IsCaterpillar => {
                Signature::of(&[Int, List], Bool)
            }
            Self::IsTreeCentre => Signature::of(&[Int, List, Int], Bool),
            Self::HasPath(_) => Signature::of(&[Int, List, Int, Bool, Int, Int], Bool),
            Self::GamesPlayed => Signature::of(&[], Int),
            Self::Holds(_) => Signature::of(&[], Bool),
            Self::Legal(_) => Signature::of(&[], List),
            Self::Advance => Signature::of(&[], Effect),
        }
    }
}
