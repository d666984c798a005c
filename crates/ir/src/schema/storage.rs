//! The names of the numbers and lists that a position holds beside its sites.

/// A number that the rules keep, such as a variable or a die.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Register(pub u32);

impl Register {
    /// The variable with no name.
    pub const UNNAMED: Self = Self(0);
    pub const POT: Self = Self(1);
    pub const TRUMP_SUIT: Self = Self(2);
    /// The two halves of the hash kept by `(remember State)`.
    pub const STORED_HASH: [Self; 2] = [Self(3), Self(4)];
    pub const FIXED: [i32; 5] = [-1, 0, -1, 0, 0];

    #[inline]
    pub fn plus(self, offset: usize) -> Self {
        Self(self.0 + offset as u32)
    }

    /// That of a player, nobody or everybody.
    #[inline]
    pub fn of(tally: Tally, player: i32) -> Self {
        Self((Self::FIXED.len() + player as usize * TALLIES + tally as usize) as u32)
    }

    /// The starting values of the registers that every game has. A game's own follow these.
    pub fn standard(players: i32) -> Vec<i32> {
        let by_player = (0..players + 2).flat_map(|player| [0, 0, -1, 0, player, player, 0]);
        Self::FIXED.into_iter().chain(by_player).collect()
    }
}

/// A number kept for each player, for nobody (0) and for everybody (one more than the last player).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tally {
    Score,
    Amount,
    Value,
    Phase,
    Team,
    /// The player whose pieces the seat of this number has, after swaps.
    Seat,
    /// Twice the final rank, so that a shared rank is whole; 0 while undecided.
    DoubledRank,
}

pub const TALLIES: usize = 7;

/// A list of numbers that the rules keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct List(pub u16);

impl List {
    /// Values set by `(set Pending)` during the last move, without repeats.
    pub const PENDING: Self = Self(0);
    /// Sites that moves of this turn have left or reached, without repeats.
    pub const VISITED: Self = Self(1);
    /// Sites whose pieces go when the turn ends.
    pub const DOOMED: Self = Self(2);
    /// For each action of the last move that has sites: from, to, level from, level to.
    pub const TOUCHED: Self = Self(3);
    /// The piece on each site of the board after the start rules.
    pub const STARTING: Self = Self(4);
    pub const VOTES: Self = Self(5);
    pub const PROPOSALS: Self = Self(6);
    /// Dominoes not yet drawn.
    pub const BONEYARD: Self = Self(7);
    /// Sites where the next domino may lie.
    pub const LINE_OF_PLAY: Self = Self(8);
    /// What is hidden above the ground level of stacks.
    pub const HIDDEN_ABOVE: Self = Self(9);
    /// The sites that the last move went over.
    pub const CROSSED: Self = Self(10);
    /// Values remembered under no name. Those remembered under names follow.
    pub const REMEMBERED: Self = Self(11);
}

/// Which earlier positions a repetition rule looks at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scope {
    Game,
    Turn,
}

/// What a game needs room for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Dimensions {
    pub players: i32,
    pub places: usize,
    /// The places that are sites of the type played on, or in hands.
    pub numbered: usize,
    /// Kinds of piece, counting 0 for none.
    pub pieces: usize,
    pub stacking: bool,
    pub hashing: bool,
    /// Keep a plane for each of the commonest states.
    pub state_planes: bool,
}
