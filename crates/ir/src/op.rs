//! What a node can do. Each comment starts with the node's arguments, which are evaluated in order unless it says
//! otherwise. A *sequence* is a set, a list or a listing.

use std::sync::Arc;

use gdc_board::{Absolute, Relation, Relative, SiteType, Turtle};

use crate::schema::{List, Register, Tally};
use crate::{Aspect, FunctionId, Kernel, Kind, Local, Technique};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    // Numbers.
    Int(i32),
    /// A number with a fraction, by its bits.
    Real(u32),
    /// A direction, as its place in [`Absolute::VALUES`].
    Direction(Absolute),
    /// `a b`. It wraps round.
    Arith(Arith),
    /// `a b`, where an operation on one number ignores `b`.
    RealArith(RealOp),
    /// `key`
    Lookup(Arc<Table>),
    /// `number`, if it is from the first of these to the second, and otherwise the first.
    Clamp([i32; 2]),
    /// `count`: a number below that, drawn evenly; 0 if there is none.
    Draw,
    /// `count`: like [`Self::Draw`], but for choosing a move, and so no chance of the game's own.
    Uniform,
    /// `weights`, as a list of reals: a place in that list; -1 if it is empty.
    DrawWeighted,
    /// `die faces`: the face that the game's die of that number lands on.
    Roll,

    // Conditions.
    Bool(bool),
    /// `a b`
    Compare(Comparison),
    /// `condition`
    Not,
    /// `conditions...`, until one fails.
    All,
    /// `conditions...`, until one holds.
    Any,

    // The position.
    Turn(TurnField),
    /// The players who stand so, as a set.
    Players(Standing),
    /// `offset`: the register so many after this one.
    Register(Register),
    /// `player`; -1 if there is no such player.
    Tally(Tally),
    Stored(List),
    /// `site`: a fact about its top piece; 0 for a number that is no site.
    Cell(Field, SiteType),
    /// `site level`. In a game without stacks the level is ignored.
    CellAt(Field, SiteType),
    /// `site level player`
    Hidden(Aspect, SiteType),
    /// `number`: a set of sites.
    Plane(Plane, SiteType),
    /// A table of the board. A number that is no site of the board has no neighbours, rays or directions.
    Board(Geometry, SiteType),

    // Sequences.
    /// A set or a list that is known before play.
    Numbers(Arc<[i32]>),
    /// `key`: that one of some sets or lists; an empty one for any other key.
    Row(Arc<[Box<[i32]>]>),
    /// `numbers...`
    ListOf,
    /// `first last`
    Range,
    /// `sequence`: its numbers as a set, less any below 0, or as a list.
    Convert,
    /// `sets...`, or `lists...` end to end.
    Join,
    /// `sequence sequence`: those of the first that are in the second.
    Intersect,
    /// `sequence sequence`: those of the first that are not in the second.
    Subtract,
    /// `list first count`, as far as there are any.
    Slice,
    /// `list`
    Reverse,
    /// `list`: the first of each number.
    Distinct,
    /// `list`, ascending.
    Sort,
    /// `sequence`
    Len,
    /// `sequence index otherwise`, where the last is evaluated only if there is no such item.
    Nth,
    /// `sequence number`: where it first comes; -1 if it does not.
    IndexOf,
    /// `sequence number`
    Member,
    /// `sequence first`: the first combined with each item in turn.
    Reduce(Arith),

    // Loops, which bind the local to each item of a sequence while they evaluate their last argument.
    /// `sequence condition`, until it holds.
    Exists(Local),
    /// `sequence condition`
    Filter(Local),
    /// `list condition`: the items before the first that fails.
    TakeWhile(Local),
    /// `sequence number`: a list.
    Map(Local),
    /// `sequence items`: all of those sets, or of those lists end to end.
    Image(Local),
    /// `seeds next`: the seeds and all that `next` leads on to, each once. A list has the nearest first.
    Flood(Local),
    /// `sequence body`, for moves or an effect.
    ForEach(Local),
    /// `sequence moves`: those of the first item that has any.
    FirstGiving(Local),

    // Of any type.
    Local(Local),
    /// `value body`
    Let(Local),
    /// `condition yes no`, of which only one of the last two is evaluated.
    If,
    /// `index cases... otherwise`, of which only one is evaluated.
    Switch,
    Call(FunctionId),
    /// `effect body`
    Do,
    /// `body`, after which the position and the ambient locals are as they were.
    Suppose,
    /// `condition`, which is supposed if it fails and otherwise stands. Its actions are not traced.
    Attempt,
    /// `numbers...`, one for each `{}` of the message: stops the game with a fault.
    Fail(Arc<str>),
    /// A plain function, with a declared footprint.
    Kernel(Kernel),

    // Moves.
    /// `from to from_level to_level effect`: one move of the mover's, with the actions that the effect records.
    Emit(Label),
    /// `move`: that move again.
    Offer,
    /// `move is_decision effect`: one move that looks like that one, with other actions and no consequence.
    Reissue,
    /// `parts...`: the moves of them all, or the effects one after another.
    Seq,
    /// `moves...`: those of the first that has any.
    FirstNonEmpty,
    /// `condition body`, for moves or an effect.
    While,
    /// `moves`, each with this function as one more consequence.
    Then(FunctionId),
    /// `effect moves`, each with the actions that the effect records before its own.
    Before,
    /// `effect moves`, each with those actions after its own, and before its consequences.
    After,
    /// `player moves`, each as that player's.
    Credit,
    /// `moves condition`: those for which it holds, with the local bound to each.
    Keep(Local),
    /// `moves number`: those for which it is greatest, with the local bound to each.
    Best(Local),
    /// `moves condition`: one of those for which it holds. They are drawn evenly, without putting back, until one does.
    Pick(Local),

    // Looking at moves.
    /// `moves`
    Listed,
    /// `moves`: whether there is any. It stops at the first, and records no actions for that.
    AnyMove,
    /// `site moves`: whether any goes to the site. It stops at the first.
    Reaches,
    /// Whether the moves that are being generated are wanted only for this question.
    Asked(Question),
    /// `move`
    MoveFact(MoveFact),
    /// `move`
    ActionsOf(MovePart),
    /// `effect`: the actions that it records.
    Recorded,
    /// `effect`: the actions that it performs, with each consequence replaced by what that came to.
    Traced,
    /// `actions`: a list.
    ActionFacts(ActionFact),

    // Effects that record actions.
    /// Records one action, whose sites are of these types.
    Act(Verb, [SiteType; 2]),
    /// `actions`
    Replay,
    /// Records a consequence, to be worked out when the actions before it have been performed.
    Follow(FunctionId),
    /// `moves`: records the actions of each in turn, with its consequences.
    Apply,

    // Effects that act at once.
    /// `effect`: records its actions, and then carries them out.
    Perform,
    /// `value`
    SetLocal(Local),
    /// `number`
    StoreTurn(TurnField),
    /// `player is_member`
    StorePlayer(Standing),
    /// `offset number`
    StoreRegister(Register),
    /// `player number`
    StoreTally(Tally),
    /// `list`
    StoreList(List),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arith {
    Add,
    Sub,
    Mul,
    /// Towards zero. Dividing by zero is a fault.
    Div,
    /// With the sign of the first. Dividing by zero is a fault.
    Rem,
    Min,
    Max,
    /// Towards zero. It does not wrap round, but gives the nearest number that fits.
    Pow,
}

impl Arith {
    /// `None` on dividing by zero.
    #[inline]
    pub fn apply(self, a: i32, b: i32) -> Option<i32> {
        Some(match self {
            Self::Add => a.wrapping_add(b),
            Self::Sub => a.wrapping_sub(b),
            Self::Mul => a.wrapping_mul(b),
            Self::Div => (b != 0).then(|| a.wrapping_div(b))?,
            Self::Rem => (b != 0).then(|| a.wrapping_rem(b))?,
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Pow => f64::from(a).powi(b) as i32,
        })
    }
}

/// Arithmetic in single precision.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RealOp {
    /// The only one whose argument is a whole number.
    FromInt,
    /// The only one whose result is: towards zero, and at most the greatest integer.
    ToInt,
    Add,
    Sub,
    Mul,
    Div,
    Min,
    Max,
    Pow,
    Abs,
    Sqrt,
    Sin,
    Cos,
    Tan,
    Exp,
    Ln,
    Log10,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Comparison {
    /// The one that holds when this does not.
    pub fn opposite(self) -> Self {
        [
            Self::NotEqual,
            Self::Equal,
            Self::AtLeast,
            Self::Greater,
            Self::AtMost,
            Self::Less,
        ][self as usize]
    }

    /// The one that holds of the same numbers the other way round.
    pub fn mirrored(self) -> Self {
        [
            Self::Equal,
            Self::NotEqual,
            Self::Greater,
            Self::AtLeast,
            Self::Less,
            Self::AtMost,
        ][self as usize]
    }

    #[inline]
    pub fn holds(self, a: i32, b: i32) -> bool {
        match self {
            Self::Equal => a == b,
            Self::NotEqual => a != b,
            Self::Less => a < b,
            Self::AtMost => a <= b,
            Self::Greater => a > b,
            Self::AtLeast => a >= b,
        }
    }
}

/// Numbers by key, known before play.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Table {
    pub name: String,
    /// From key 0.
    pub values: Box<[i32]>,
    /// For any other key.
    pub otherwise: i32,
}

impl Table {
    #[inline]
    pub fn get(&self, key: i32) -> i32 {
        self.values
            .get(key as usize)
            .copied()
            .unwrap_or(self.otherwise)
    }
}

/// A fact about the course of play. Those that hold or not are 1 or 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TurnField {
    Mover,
    /// Who moves after this move, unless an action says otherwise.
    Next,
    Prev,
    Plies,
    Number,
    MovesThisTurn,
    ConsecutivePasses,
    Counter,
    /// The proposition that the last move's vote carried, or -1.
    Decided,
    IsOver,
    ChoseNext,
    // The rest are not stored one by one.
    /// Where the last action of the last move went.
    TouchedFrom,
    TouchedTo,
    TouchedFromLevel,
    TouchedToLevel,
    LastFrom,
    LastTo,
    LastFromLevel,
    LastToLevel,
    /// As a place in [`SiteType::VALUES`].
    LastFromType,
    LastToType,
    LastIsPass,
    DiceEqual,
    /// The mover has just passed, and so did everyone else in the turns before.
    AllPassed,
    /// Where the mover's first move of this turn came from, or -1.
    OriginOfTurn,
    /// The last player other than the mover to have moved; 0 for the start rules, and -1 if there is none.
    MoverOfLastTurn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Standing {
    /// Still playing.
    Active,
    Winner,
    Loser,
    /// Last found to have no move.
    Stalemated,
    Triggered,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Field {
    /// The kind of piece; 0 for none.
    What,
    Who,
    /// The size of a pile, or the height of a stack. A site under a large piece has a count but no kind.
    Count,
    /// How many levels there are. A pile is one.
    Height,
    State,
    Rotation,
    Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Plane {
    /// The sites of the board that have a count. It ignores its number.
    Occupied,
    /// The sites of the board whose top piece has this owner.
    Owner,
    /// The sites of the board whose top piece is of this kind.
    Piece,
    /// The sites, on the board or in a hand, that have this kind of piece at any level.
    Holding,
    /// The sites of the board in this state, from 1 to 16, or for 0 in any state but 0. It needs `Features::STATE_PLANES`.
    State,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Geometry {
    /// `site direction`: the sites one step away.
    Steps,
    /// `site direction`: how many straight lines leave the site.
    RayCount,
    /// `site direction index`: the sites of one of those, without the site itself.
    Ray,
    /// `site direction`: how many lines go through the site, a ray and its opposite being one.
    AxisCount,
    /// `site direction index`: the ray of one of those, or its opposite, which may be empty.
    Axis { opposite: bool },
    /// `site direction`: the directions of a family that the site has, or else the direction itself.
    Specific,
    /// `site facing rotation`: the directions as a piece sees them, among those of the board or of its site.
    Relative {
        relatives: Arc<[Relative]>,
        relation: Relation,
        by_site: bool,
    },
    /// `site from to`: a list of the first direction that leads from one site to the other, if any does.
    HeadingBetween { relation: Relation, by_site: bool },
    /// `from to`: the direction of each ray that leads from one to the other.
    WaysBetween,
    /// `site in_every_direction`: where some walks end, with repeats.
    WalkEnds(Arc<[Vec<Turtle>]>),
    /// `site facing`: the sites of a walk, from the site on; none if it leaves the board.
    Walk(Arc<[Turtle]>),
    /// `site`: the sites of another type that touch it.
    Incident(SiteType),
    /// `site`: by site, the fewest steps that lead there; 0 where none do.
    Distances(Relation),
    /// `edge`: the edges that cross it.
    Crossing,
    /// `from to`: a list of -1, 0 or 1, as the line between them makes less than, just or more than a right angle with south.
    Bearing,
    /// `site kind state`: the cells that a large piece covers, from the site on; none if it would leave the board.
    Footprint,
}

/// What a move looks like, apart from its sites.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label {
    pub kind: Kind,
    /// A player chooses it, and its sites are shown.
    pub is_decision: bool,
    pub on: [SiteType; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Question {
    AnyMove,
    Reaches,
}

/// Those that hold or not are 1 or 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MoveFact {
    From,
    To,
    FromLevel,
    ToLevel,
    Mover,
    IsDecision,
    IsPass,
    Is(Kind),
}

impl MoveFact {
    #[inline(always)]
    pub fn of(self, label: Label, mover: i32, sites: [i32; 2], levels: [i32; 2]) -> i32 {
        match self {
            Self::From => sites[0],
            Self::To => sites[1],
            Self::FromLevel => levels[0],
            Self::ToLevel => levels[1],
            Self::Mover => mover,
            Self::IsDecision => label.is_decision.into(),
            Self::IsPass => label.kind.is_pass().into(),
            Self::Is(kind) => (label.kind == kind).into(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MovePart {
    Own,
    Consequences,
    /// Its own, and then its consequences.
    Whole,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ActionFact {
    /// For each action with sites: from, to, and their levels.
    Ends,
    /// For each piece taken off, now or at the end of the turn: its site, or its level.
    RemovedSites,
    RemovedLevels,
    /// The sites gone over.
    Crossings,
    /// For each piece or stack that is moved: from and to.
    Journeys,
}

/// An atomic change. *Marks* are a state, a rotation and a value, each of which -1 leaves as it is. Level -1 is the top.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verb {
    /// `site kind count marks`
    Add,
    /// `site level kind state`
    Insert,
    /// `from to from_level to_level marks`
    Move,
    /// `from to to_level`
    MoveStack,
    /// `from to count`
    MoveMany,
    /// `from to track stop seeds skipped`: moves one piece to each of the sites that follow a stop of a track, as far as
    /// `to`. It passes over the site `skipped`, and each site keeps its own marks.
    Sow,
    /// `from to`: moves one piece, and the site that it goes to keeps its own marks.
    Drop,
    /// `from to`
    Copy,
    /// `site level`
    Remove,
    /// `site`: marks its piece for removal when the turn ends.
    Doom,
    /// `site kind`
    Promote,
    /// `from to from_level to_level`: changes nothing.
    Select,
    /// `site kind count`
    SetCount,
    /// `site level marks`
    Mark,
    /// `site level player is_hidden`, the last as 1 or 0.
    Hide(Aspect),
    /// `site face`
    SetDie,
    /// `site`
    UseDie,
    /// `all_equal`, as 1 or 0.
    FinishRoll,
    /// `player`
    SetNext,
    /// `number`
    SetCounter,
    /// `offset number`
    Set(Register),
    /// `player number`
    SetTally(Tally),
    /// `player points`
    AddScore,
    /// `number`
    SetPending,
    /// `player`
    Trigger,
    /// `number`
    Remember(List),
    /// `number`
    Forget(List),
    StorePosition,
    /// `proposition`
    Vote,
    /// `player player`
    SwapSeats,
    /// `site`: changes nothing, but is a site that the move went over.
    Cross,
    /// Changes nothing, but tells how the actions after it came about.
    Technique(Technique),
}
