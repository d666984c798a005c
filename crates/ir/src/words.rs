//! The kinds of move, result and secret that rules speak of.

/// What a move looks like to a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Add,
    Step,
    Slide,
    Hop,
    Leap,
    FromTo,
    Shoot,
    Remove,
    Promote,
    Select,
    Rotate,
    SwapPieces,
    SwapPlayers,
    Pass,
    /// The pass of a player who has no move.
    ForcedPass,
    /// The pass that goes with a roll which allows no move.
    BlockedPass,
    Bet,
    Propose,
    Vote,
    ChooseNext,
    ChooseTrumps,
    Roll,
    /// A change that no player would call a move, such as setting a variable.
    Effect,
    /// A move of [logic](crate::logic), which is known by its name. Its first level is the number of that.
    Named,
}

impl Kind {
    pub const PASSES: [Self; 3] = [Self::Pass, Self::ForcedPass, Self::BlockedPass];

    #[inline]
    pub fn is_pass(self) -> bool {
        Self::PASSES.contains(&self)
    }
}

/// A way of acting on other pieces that cannot be told from the actions alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Technique {
    Custodial,
    Intervene,
    Surround,
    Enclose,
    Directional,
    Push,
    Attract,
    Flip,
    Sow,
    /// What a sowing does where it ends.
    AfterSowing,
}

/// Something about a site that can be hidden.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Aspect {
    /// That there is anything there at all.
    Presence,
    What,
    Who,
    State,
    Count,
    Rotation,
    Value,
}

impl Aspect {
    pub const COUNT: usize = 7;
    pub const ALL: [Self; Self::COUNT] = [
        Self::Presence,
        Self::What,
        Self::Who,
        Self::State,
        Self::Count,
        Self::Rotation,
        Self::Value,
    ];
}

/// What an end rule gives a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    Win,
    Loss,
    Draw,
    /// The game stops, and those still in it get no rank.
    Unranked,
}

/// What ended a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EndCause {
    Rule,
    /// No rule did, but every player passed in turn, which is a draw.
    AllPassed,
    /// No rule did, but it reached the limit on turns or moves, which is a draw.
    Limit,
}

/// Why an end rule that applied did not give the result that it names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum VoidResult {
    /// It is for a player or a team that is not in the game.
    NoSuchPlayer,
    /// It is a team's loss or draw, which Ludii ignores.
    TeamLossOrDraw,
}
