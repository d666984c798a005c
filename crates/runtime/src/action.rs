//! The atomic changes that moves are made of.

use gdc_ir::schema::{List, Place, Register, Setting, Tally};
use gdc_ir::{Aspect, FunctionId, Technique};

use crate::state::Slot;

/// The state, rotation and value to give a piece; -1 leaves one as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Marks {
    pub state: i16,
    pub rotation: i16,
    pub value: i32,
}

impl Marks {
    pub const KEEP: Self = Self {
        state: -1,
        rotation: -1,
        value: -1,
    };

    pub fn new(state: i32, rotation: i32, value: i32) -> Self {
        let short = |number: i32| number.clamp(-1, i16::MAX.into()) as i16;
        Self {
            state: short(state),
            rotation: short(rotation),
            value,
        }
    }
}

/// A level is counted from the ground; -1 stands for the top.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Add {
        at: Place,
        what: u16,
        count: i32,
        marks: Marks,
    },
    Insert {
        at: Place,
        level: i16,
        what: u16,
        state: i32,
    },
    Move {
        from: Place,
        to: Place,
        from_level: i16,
        to_level: i16,
        marks: Marks,
    },
    MoveStack {
        from: Place,
        to: Place,
        to_level: i16,
    },
    /// Moves part of a pile, or the top of a stack.
    MoveMany {
        from: Place,
        to: Place,
        count: i32,
    },
    /// See [`Verb::Sow`](gdc_ir::Verb::Sow).
    Sow {
        from: Place,
        to: Place,
        track: u16,
        stop: u16,
        seeds: i32,
        skips_start: bool,
    },
    Drop {
        from: Place,
        to: Place,
    },
    Copy {
        from: Place,
        to: Place,
    },
    Remove {
        at: Place,
        level: i16,
    },
    /// Marks a piece for removal when the turn ends.
    Doom {
        at: Place,
    },
    Promote {
        at: Place,
        what: u16,
    },
    /// Changes nothing, but is where the move went.
    Select {
        from: Place,
        to: Place,
        from_level: i16,
        to_level: i16,
    },
    SetCount {
        at: Place,
        what: u16,
        count: i32,
    },
    Mark {
        at: Place,
        level: i16,
        marks: Marks,
    },
    Hide {
        at: Place,
        level: i16,
        from_player: u8,
        aspect: Aspect,
        hidden: bool,
    },
    /// Turns the die on this site of a hand to a face.
    SetDie {
        site: Place,
        face: i32,
    },
    UseDie {
        site: Place,
    },
    FinishRoll {
        all_equal: bool,
    },
    SetNext(i32),
    SetCounter(i32),
    Set(Register, i32),
    SetTally(Tally, i32, i32),
    AddScore(i32, i32),
    SetPending(i32),
    Trigger(i32),
    Remember(List, i32),
    Forget(List, i32),
    StorePosition,
    Vote(i32),
    SwapSeats(i32, i32),
    /// Changes nothing, but is a site that the move went over. Only games with `Features::CROSSED` have these.
    Cross(i32),
    /// Changes nothing, but tells how the actions after it came about.
    Technique(Technique),
    /// Evaluates a consequence at this point, and applies all of its moves.
    Then(FunctionId),
}

impl Action {
    /// Moves the top piece as it is.
    #[inline]
    pub fn shift(from: Place, to: Place) -> Self {
        Self::Move {
            from,
            to,
            from_level: -1,
            to_level: -1,
            marks: Marks::KEEP,
        }
    }

    /// Adds one plain piece.
    #[inline]
    pub fn add(at: Place, what: u16) -> Self {
        Self::Add {
            at,
            what,
            count: 1,
            marks: Marks::KEEP,
        }
    }

    /// The places that it goes from and to, and their levels, if it has any.
    #[inline]
    pub fn ends(self) -> Option<[(Place, i16); 2]> {
        Some(match self {
            Self::Move {
                from,
                to,
                from_level,
                to_level,
                ..
            }
            | Self::Select {
                from,
                to,
                from_level,
                to_level,
            } => [(from, from_level.max(0)), (to, to_level.max(0))],
            Self::MoveStack { from, to, to_level } => [(from, 0), (to, to_level.max(0))],
            Self::MoveMany { from, to, .. }
            | Self::Sow { from, to, .. }
            | Self::Drop { from, to }
            | Self::Copy { from, to } => [(from, 0), (to, 0)],
            Self::Insert { at, level, .. } | Self::Remove { at, level } => [(at, level.max(0)); 2],
            Self::Add { at, .. }
            | Self::Doom { at }
            | Self::Promote { at, .. }
            | Self::SetCount { at, .. }
            | Self::Mark { at, .. }
            | Self::Hide { at, .. }
            | Self::SetDie { site: at, .. }
            | Self::UseDie { site: at } => [(at, 0); 2],
            _ => return None,
        })
    }

    /// A sowing as the move of each seed, and any other action as itself.
    pub fn one_by_one(self, schema: &Setting) -> impl Iterator<Item = Self> {
        let seeds = if let Self::Sow {
            from,
            track,
            stop,
            seeds,
            skips_start,
            ..
        } = self
        {
            let layer = schema.layout.default_layer();
            let skipped = if skips_start { from.into() } else { -1 };
            let holes = crate::kernels::holes(schema, track.into(), stop.into(), skipped)
                .take(seeds.max(0) as usize);
            Some(holes.map(move |(site, _)| Self::shift(from, layer.place(site))))
        } else {
            None
        };
        let own = if let Self::Drop { from, to } = self {
            Self::shift(from, to)
        } else {
            self
        };
        seeds
            .is_none()
            .then_some(own)
            .into_iter()
            .chain(seeds.into_iter().flatten())
    }

    /// The work of performing it, beyond that of any action.
    #[inline]
    pub fn steps(self) -> usize {
        if let Self::Sow { seeds, .. } = self {
            seeds.max(0) as usize
        } else {
            0
        }
    }

    pub fn crosses(self) -> Option<i32> {
        if let Self::Cross(site) = self {
            Some(site)
        } else {
            None
        }
    }

    /// The place that it takes a piece off, now or at the end of the turn.
    pub fn removes(self) -> Option<Place> {
        if let Self::Remove { at, .. } | Self::Doom { at } = self {
            Some(at)
        } else {
            None
        }
    }
}

impl Slot {
    #[inline]
    pub fn marked(self, marks: Marks) -> Self {
        let pick = |new: i32, old: i32| if new == -1 { old } else { new };
        Self {
            state: pick(marks.state.into(), self.state),
            rotation: pick(marks.rotation.into(), self.rotation.into()) as u8,
            value: pick(marks.value, self.value),
            ..self
        }
    }
}
