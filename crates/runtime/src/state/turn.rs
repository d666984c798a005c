//! The small facts about a position that change with nearly every move, and so are saved by copying.

use gdc_board::SiteType;
use gdc_ir::schema::Players;
use gdc_ir::{EndCause, VoidResult};

/// The latest move, or before any move the latest placement of the start rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LastMove {
    pub from: i32,
    pub to: i32,
    pub level_from: i16,
    pub level_to: i16,
    /// The types of its two sites.
    pub on: [SiteType; 2],
    pub is_pass: bool,
}

/// The moves that one player has made in a row, most recently.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    pub mover: u8,
    /// Saturates, since only 1 and 2 matter.
    pub length: u8,
    pub began_with_pass: bool,
    /// How many runs just before this one count as passes. Saturates.
    pub passes_before: u8,
    /// Where its first move came from.
    pub from: i16,
    /// Whose run came before it; -1 if none did.
    pub after: i8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn {
    pub mover: i32,
    pub next: i32,
    /// Who made the last move; 0 before the first.
    pub prev: i32,
    /// Those still playing.
    pub active: Players,
    pub winners: Players,
    pub losers: Players,
    /// Those last found to have no move.
    pub stalemated: Players,
    pub triggered: Players,
    /// Moves played, the start rules apart.
    pub plies: i32,
    /// Counts from 1, and goes up when the mover changes.
    pub number: i32,
    /// Moves that the mover has already made in this turn.
    pub moves_this_turn: i32,
    pub consecutive_passes: i32,
    /// What `(counter)` reads.
    pub counter: i32,
    /// The proposition that the last move's vote carried, or -1.
    pub decided: i32,
    pub last: LastMove,
    /// Where the last action of the last move and its consequences went: from, to and their levels.
    pub touched: [i16; 4],
    pub run: Run,
    pub dice_equal: bool,
    /// The move being applied has said who is next.
    pub chose_next: bool,
    pub over: bool,
    /// Meaningful once it is over.
    pub end_cause: EndCause,
    pub void_result: Option<VoidResult>,
    /// Of the pieces, teams and the unnamed variable; kept only for games that compare positions.
    pub hash: u64,
}

impl Turn {
    pub fn first(players: i32) -> Self {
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
            last: LastMove {
                from: -1,
                to: -1,
                level_from: -1,
                level_to: -1,
                on: [SiteType::Cell; 2],
                is_pass: false,
            },
            // Ludii oddity: in a game that starts with nothing placed, everyone counts as having passed before it.
            run: Run {
                mover: 0,
                length: 0,
                began_with_pass: true,
                passes_before: u8::MAX,
                from: -1,
                after: -1,
            },
            touched: [-1; 4],
            dice_equal: false,
            chose_next: false,
            over: false,
            end_cause: EndCause::Rule,
            void_result: None,
            hash: 0,
        }
    }

    /// Notes a move, or with `mover` 0 a placement of the start rules.
    #[inline]
    pub fn record(&mut self, mover: u8, last: LastMove) {
        self.last = last;
        let run = &mut self.run;
        if run.mover == mover && run.length > 0 {
            run.length = run.length.saturating_add(1);
        } else if !run.began_with_pass {
            let (began_with_pass, from, after) = (last.is_pass, last.from as i16, run.mover as i8);
            *run = Run {
                mover,
                length: 1,
                began_with_pass,
                passes_before: 0,
                from,
                after,
            };
        } else {
            let passed = run.length <= 2;
            let passes_before = if passed {
                run.passes_before.saturating_add(1)
            } else {
                0
            };
            let after = if run.length > 0 { run.mover as i8 } else { -1 };
            *run = Run {
                mover,
                length: 1,
                began_with_pass: last.is_pass,
                passes_before,
                from: last.from as i16,
                after,
            };
        }
    }

    /// Whether the mover has just passed, and so did the players of the turns before, once round the table.
    #[inline]
    pub fn all_passed(&self, players: i32) -> bool {
        let run = self.run;
        self.last.is_pass
            && (players == 1
                || (i32::from(run.mover) == self.mover
                    && run.length == 1
                    && i32::from(run.passes_before) >= players - 1))
    }

    /// Where the mover's first move of this turn came from; -1 if they have not moved yet.
    pub fn origin_of_turn(&self) -> i32 {
        if i32::from(self.run.mover) == self.mover {
            self.run.from.into()
        } else {
            -1
        }
    }

    /// The last player other than the mover to have moved; 0 for the start rules, and -1 if there is none.
    pub fn mover_of_last_turn(&self) -> i32 {
        let run = self.run;
        if run.length > 0 && i32::from(run.mover) != self.mover {
            run.mover.into()
        } else {
            run.after.into()
        }
    }
}
