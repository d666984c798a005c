//! The vocabulary of directions: absolute ones, facings, and directions relative to a facing.

use smallvec::SmallVec;

/// Declares a fieldless enum with the list of its values and their names.
macro_rules! named_enum {
    ($(#[$meta:meta])* $name:ident { $($variant:ident),* $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[allow(clippy::upper_case_acronyms)] // spelt as in the language
        pub enum $name { $($variant),* }

        impl $name {
            /// Every value, in declaration order.
            pub const VALUES: [Self; [$(Self::$variant),*].len()] = [$(Self::$variant),*];

            /// The keyword that names this value in a description.
            pub fn name(self) -> &'static str {
                [$(stringify!($variant)),*][self as usize]
            }
        }
    };
}

named_enum! {
    /// A direction, or a family of them, that does not depend on who is looking.
    /// The order is Ludii's, which decides ties between radials.
    Absolute {
        All, Angled, Adjacent, Axial, Orthogonal, Diagonal, OffDiagonal, SameLayer, Upward, Downward, Rotational,
        Base, Support,
        N, E, S, W, NE, SE, NW, SW, NNW, WNW, WSW, SSW, SSE, ESE, ENE, NNE,
        CW, CCW, In, Out,
        U, UN, UNE, UE, USE, US, USW, UW, UNW,
        D, DN, DNE, DE, DSE, DS, DSW, DW, DNW,
    }
}

/// A short list of directions.
pub type Directions = SmallVec<[Absolute; 16]>;

/// The sixteen winds, clockwise from north.
pub(super) const WINDS: [Absolute; 16] = {
    use Absolute::*;
    [
        N, NNE, NE, ENE, E, ESE, SE, SSE, S, SSW, SW, WSW, W, WNW, NW, NNW,
    ]
};
/// The eight ways of climbing and of descending at a slant, clockwise from north.
pub(super) const RISING: [Absolute; 8] = {
    use Absolute::*;
    [UN, UNE, UE, USE, US, USW, UW, UNW]
};
pub(super) const FALLING: [Absolute; 8] = {
    use Absolute::*;
    [DN, DNE, DE, DSE, DS, DSW, DW, DNW]
};
const AROUND_PIVOT: [Absolute; 4] = [Absolute::Out, Absolute::CW, Absolute::In, Absolute::CCW];

impl Absolute {
    /// Whether this names one heading (`NE`, `CW`, `U`) rather than a family (`Diagonal`).
    pub fn is_specific(self) -> bool {
        self >= Self::N
    }

    /// The relation of the same name, if there is one.
    pub fn relation(self) -> Option<Relation> {
        Relation::VALUES
            .into_iter()
            .find(|&relation| Self::from(relation) == self)
    }

    /// The reverse heading. A family is its own opposite.
    pub fn opposite(self) -> Self {
        match self.dial() {
            Some((dial, at)) if dial == RISING => FALLING[(at + 4) % 8],
            Some((dial, at)) if dial == FALLING => RISING[(at + 4) % 8],
            Some((dial, at)) => dial[(at + dial.len() / 2) % dial.len()],
            None if self == Self::U => Self::D,
            None if self == Self::D => Self::U,
            None => self,
        }
    }

    /// The heading `notches` further clockwise (anticlockwise if negative) among those of its kind.
    pub fn turned(self, notches: i32) -> Self {
        self.dial().map_or(self, |(dial, at)| {
            dial[(at as i32 + notches).rem_euclid(dial.len() as i32) as usize]
        })
    }

    /// The cycle of headings that this one turns through, and its place there.
    fn dial(self) -> Option<(&'static [Absolute], usize)> {
        let dial: &'static [Absolute] = match self {
            _ if !self.is_specific() => return None,
            _ if self < Self::CW => &WINDS,
            _ if self < Self::U => &AROUND_PIVOT,
            _ if self < Self::D => &RISING,
            _ => &FALLING,
        };
        Some((dial, dial.iter().position(|&heading| heading == self)?))
    }

    /// The key by which a board lists the directions that it supports.
    pub(super) fn listing_rank(self) -> usize {
        match self {
            _ if self >= Self::D => self as usize - Self::D as usize,
            _ if self >= Self::U => self as usize - Self::U as usize + 9,
            _ => self.dial().map_or(0, |(_, at)| at),
        }
    }

    /// The nearest heading of `supported` clockwise (`sense` 1) or anticlockwise (-1) of this one.
    pub fn next_among(self, sense: i32, supported: DirectionSet) -> Option<Self> {
        (1..=16)
            .map(|notches| self.turned(sense * notches))
            .find(|&heading| supported.contains(heading))
    }

    /// A right angle, in notches of this heading's dial.
    fn quarter(self) -> i32 {
        if (Self::N..Self::CW).contains(&self) {
            4
        } else {
            1
        }
    }
}

/// A set of [`Absolute`] directions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DirectionSet(u64);

impl DirectionSet {
    pub fn contains(self, direction: Absolute) -> bool {
        self.0 >> direction as u32 & 1 != 0
    }

    pub fn insert(&mut self, direction: Absolute) {
        self.0 |= 1 << direction as u32;
    }

    /// The members, in the order of [`Absolute::VALUES`].
    pub fn iter(self) -> impl Iterator<Item = Absolute> {
        let rest = |bits: u64| (bits != 0).then_some(bits);
        std::iter::successors(rest(self.0), move |bits| rest(bits & (bits - 1)))
            .map(|bits| Absolute::VALUES[bits.trailing_zeros() as usize])
    }
}

impl FromIterator<Absolute> for DirectionSet {
    fn from_iter<I: IntoIterator<Item = Absolute>>(directions: I) -> Self {
        Self(
            directions
                .into_iter()
                .fold(0, |bits, direction| bits | 1 << direction as u32),
        )
    }
}

/// One of the sixteen winds: the way that a piece or player faces, or a side of the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[allow(clippy::upper_case_acronyms)] // spelt as in the language
#[rustfmt::skip]
pub enum Compass { #[default] N, NNE, NE, ENE, E, ESE, SE, SSE, S, SSW, SW, WSW, W, WNW, NW, NNW }

impl From<Compass> for Absolute {
    fn from(wind: Compass) -> Self {
        WINDS[wind as usize]
    }
}

/// How two sites touch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    Orthogonal,
    Diagonal,
    OffDiagonal,
    Adjacent,
    All,
}

impl Relation {
    pub const VALUES: [Self; 5] = [
        Self::Orthogonal,
        Self::Diagonal,
        Self::OffDiagonal,
        Self::Adjacent,
        Self::All,
    ];
}

impl From<Relation> for Absolute {
    fn from(relation: Relation) -> Self {
        match relation {
            Relation::Orthogonal => Self::Orthogonal,
            Relation::Diagonal => Self::Diagonal,
            Relation::OffDiagonal => Self::OffDiagonal,
            Relation::Adjacent => Self::Adjacent,
            Relation::All => Self::All,
        }
    }
}

/// A direction as seen by a piece that faces some way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(clippy::upper_case_acronyms)] // spelt as in the language
#[rustfmt::skip]
pub enum Relative {
    Forward, Backward, Rightward, Leftward, Forwards, Backwards, Rightwards, Leftwards,
    FL, FLL, FLLL, BL, BLL, BLLL, FR, FRR, FRRR, BR, BRR, BRRR,
    /// The heading of the last move; see `Sites::heading_between`.
    SameDirection,
    /// The reverse of the last move's heading; see `Sites::heading_between`.
    OppositeDirection,
}

impl Relative {
    /// Those that depend only on the facing, in the order of declaration.
    #[rustfmt::skip]
    pub const BY_FACING: [Self; 20] = {
        use Relative::*;
        [Forward, Backward, Rightward, Leftward, Forwards, Backwards, Rightwards, Leftwards,
         FL, FLL, FLLL, BL, BLL, BLLL, FR, FRR, FRRR, BR, BRR, BRRR]
    };

    /// Appends the headings of `supported` that this stands for. The two that depend on the last move append nothing.
    pub fn resolve(self, facing: Absolute, supported: DirectionSet, out: &mut Directions) {
        use Relative::*;
        let quarter = facing.quarter();
        let behind = facing.opposite();
        let mut sweep = |from: Absolute, sense: i32, notches: std::ops::RangeInclusive<i32>| {
            out.extend(
                notches
                    .map(|n| from.turned(sense * n))
                    .filter(|&heading| supported.contains(heading)),
            );
        };
        // Ludii oddities: a doubled letter (FLL, FLLL) turns no further than a single one, and the L and R of the
        // backward forms are those of someone who has turned round.
        match self {
            Forward => sweep(facing, 1, 0..=0),
            Backward => sweep(behind, 1, 0..=0),
            Rightward => sweep(facing, 1, quarter..=quarter),
            Leftward => sweep(facing, -1, quarter..=quarter),
            Forwards => sweep(facing, 1, 1 - quarter..=quarter - 1),
            Backwards => sweep(behind, 1, 1 - quarter..=quarter - 1),
            Rightwards => sweep(facing, 1, 1..=2 * quarter - 1),
            Leftwards => sweep(facing, -1, 1..=2 * quarter - 1),
            FL | FLL | FLLL => out.extend(facing.next_among(-1, supported)),
            FR | FRR | FRRR => out.extend(facing.next_among(1, supported)),
            BL | BLL | BLLL => out.extend(behind.next_among(-1, supported)),
            BR | BRR | BRRR => out.extend(behind.next_among(1, supported)),
            SameDirection | OppositeDirection => {}
        }
    }
}

/// One instruction of a turtle walk: go forward, or turn left or right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Turtle {
    F,
    L,
    R,
}
