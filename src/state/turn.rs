//! The small facts about a position that change with nearly every move, and so are saved by copying.

use crate::board::SiteType;

/// A set of players, in which player `p` is bit `p`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Players(pub(crate) u32);

impl Players {
    /// Players 1 to `count`.
    pub(crate) fn first(count: i32) -> Self {
        Self((1 << (count + 1)) - 2)
    }

    /// One player, or nobody if the number is no player's.
    #[inline]
    pub(crate) fn only(player: i32) -> Self {
        Self(1u32.checked_shl(player as u32).unwrap_or(0))
    }

    #[inline]
    pub(crate) fn contains(self, player: i32) -> bool {
        self.0 & Self::only(player).0 != 0
    }

    #[inline]
    pub(crate) fn set(&mut self, player: i32, member: bool) {
        let bit = Self::only(player).0;
        self.0 = if member { self.0 | bit } else { self.0 & !bit };
    }

    #[inline]
    pub(crate) fn len(self) -> i32 {
        super::bit_count(self.0.into()) as i32
    }

    #[inline]
    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub(crate) fn iter(self) -> impl Iterator<Item = i32> + Clone {
        super::bits(self.0.into())
    }

    /// The first member after `player`, going round the table.
    #[inline]
    pub(crate) fn after(self, player: i32) -> i32 {
        let later = self.0 & (u32::MAX << 1 << (player & 31));
        (if later != 0 { later } else { self.0 }).trailing_zeros() as i32 & 31
    }
}

impl FromIterator<i32> for Players {
    fn from_iter<I: IntoIterator<Item = i32>>(players: I) -> Self {
        Self(players.into_iter().fold(0, |bits, player| bits | Self::only(player).0))
    }
}

/// The latest move, or before any move the latest placement of the start rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct LastMove {
    pub(crate) from: i32,
    pub(crate) to: i32,
    pub(crate) level_from: i16,
    pub(crate) level_to: i16,
    /// The types of its two sites.
    pub(crate) on: [SiteType; 2],
    pub(crate) is_pass: bool,
}

/// The moves that one player has made in a row, most recently.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Run {
    pub(crate) mover: u8,
    /// Saturates, since only 1 and 2 matter.
    pub(crate) length: u8,
    pub(crate) began_with_pass: bool,
    /// How many runs just before this one count as passes. Saturates.
    pub(crate) passes_before: u8,
    /// Where its first move came from.
    pub(crate) from: i16,
    /// Whose run came before it; -1 if none did.
    pub(crate) after: i8,
}

/// What ended a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum EndCause {
    Rule,
    /// No rule did, but every player passed in turn, which is a draw.
    AllPassed,
    /// No rule did, but it reached the limit on turns or moves, which is a draw.
    Limit,
}

/// Why an end rule that applied did not give the result that it names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum VoidResult {
    /// It is for a player or a team that is not in the game.
    NoSuchPlayer,
    /// It is a team's loss or draw, which Ludii ignores.
    TeamLossOrDraw,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Turn {
    pub(crate) mover: i32,
    pub(crate) next: i32,
    /// Who made the last move; 0 before the first.
    pub(crate) prev: i32,
    /// Those still playing.
    pub(crate) active: Players,
    pub(crate) winners: Players,
    pub(crate) losers: Players,
    /// Those last found to have no move.
    pub(crate) stalemated: Players,
    pub(crate) triggered: Players,
    /// Moves played, the start rules apart.
    pub(crate) plies: i32,
    /// Counts from 1, and goes up when the mover changes.
    pub(crate) number: i32,
    /// Moves that the mover has already made in this turn.
    pub(crate) moves_this_turn: i32,
    pub(crate) consecutive_passes: i32,
    /// What `(counter)` reads.
    pub(crate) counter: i32,
    /// The proposition that the last move's vote carried, or -1.
    pub(crate) decided: i32,
    pub(crate) last: LastMove,
    /// Where the last action of the last move and its consequences went: from, to and their levels.
    pub(crate) touched: [i16; 4],
    pub(crate) run: Run,
    pub(crate) dice_equal: bool,
    pub(crate) over: bool,
    /// Meaningful once it is over.
    pub(crate) end_cause: EndCause,
    pub(crate) void_result: Option<VoidResult>,
    /// Of the pieces, teams and the unnamed variable; kept only for games that compare positions.
    pub(crate) hash: u64,
}

impl Turn {
    pub(crate) fn first(players: i32) -> Self {
        Self {
            mover: 1,
            next: players.clamp(1, 2),
            prev: 0,
            active: Players::first(players),
            winners: Players::default(),
            losers: Players::default(),
            stalemated: Players::default(),
            triggered: Players::default(),
            plies: 0,
            number: 1,
            moves_this_turn: 0,
            consecutive_passes: 0,
            counter: -1,
            decided: -1,
            last: LastMove { from: -1, to: -1, level_from: -1, level_to: -1, on: [SiteType::Cell; 2], is_pass: false },
            // Ludii oddity: in a game that starts with nothing placed, everyone counts as having passed before it.
            run: Run { mover: 0, length: 0, began_with_pass: true, passes_before: u8::MAX, from: -1, after: -1 },
            touched: [-1; 4],
            dice_equal: false,
            over: false,
            end_cause: EndCause::Rule,
            void_result: None,
            hash: 0,
        }
    }

    /// Notes a move, or with `mover` 0 a placement of the start rules.
    #[inline]
    pub(crate) fn record(&mut self, mover: u8, last: LastMove) {
        self.last = last;
        let run = &mut self.run;
        if run.mover == mover && run.length > 0 {
            run.length = run.length.saturating_add(1);
        } else if !run.began_with_pass {
            let (began_with_pass, from, after) = (last.is_pass, last.from as i16, run.mover as i8);
            *run = Run { mover, length: 1, began_with_pass, passes_before: 0, from, after };
        } else {
            let passed = run.length <= 2;
            let passes_before = if passed { run.passes_before.saturating_add(1) } else { 0 };
            let after = if run.length > 0 { run.mover as i8 } else { -1 };
            *run =
                Run { mover, length: 1, began_with_pass: last.is_pass, passes_before, from: last.from as i16, after };
        }
    }

    /// Whether the mover was last found to have no move.
    #[inline(always)]
    pub(crate) fn mover_is_stalemated(&self) -> bool {
        self.stalemated.0 >> (self.mover & 31) & 1 != 0
    }

    /// Whether the mover has just passed, and so did the players of the turns before, once round the table.
    #[inline]
    pub(crate) fn all_passed(&self, players: i32) -> bool {
        let run = self.run;
        self.last.is_pass
            && (players == 1
                || (i32::from(run.mover) == self.mover
                    && run.length == 1
                    && i32::from(run.passes_before) >= players - 1))
    }

    /// Where the mover's first move of this turn came from; -1 if they have not moved yet.
    pub(crate) fn origin_of_turn(&self) -> i32 {
        if i32::from(self.run.mover) == self.mover { self.run.from.into() } else { -1 }
    }

    /// The last player other than the mover to have moved; 0 for the start rules, and -1 if there is none.
    pub(crate) fn mover_of_last_turn(&self) -> i32 {
        let run = self.run;
        if run.length > 0 && i32::from(run.mover) != self.mover { run.mover.into() } else { run.after.into() }
    }
}
