//! The iterator variables, and the record of what an expression depends on.

use std::ops::{Index, IndexMut};

/// A number that an enclosing ludeme sets for those inside it; -1 while none does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Var {
    From,
    To,
    Between,
    Level,
    Site,
    Player,
    Value,
    Pips,
    Track,
    Edge,
    Hint,
}

/// The values of the iterator variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Vars([i32; 11]);

impl Vars {
    pub(crate) fn values(&self) -> &[i32] {
        &self.0
    }
}

impl Default for Vars {
    fn default() -> Self {
        Self([-1; 11])
    }
}

impl Index<Var> for Vars {
    type Output = i32;

    #[inline]
    fn index(&self, var: Var) -> &i32 {
        &self.0[var as usize]
    }
}

impl IndexMut<Var> for Vars {
    #[inline]
    fn index_mut(&mut self, var: Var) -> &mut i32 {
        &mut self.0[var as usize]
    }
}

bitflags::bitflags! {
    /// What an expression may depend on. Saying too much only costs speed; saying too little gives wrong results, since
    /// an expression that reads nothing is replaced by its value.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Reads: u32 {
        const FROM = 1;
        const TO = 1 << 1;
        const BETWEEN = 1 << 2;
        const LEVEL = 1 << 3;
        const SITE = 1 << 4;
        const PLAYER = 1 << 5;
        const VALUE = 1 << 6;
        const PIPS = 1 << 7;
        const TRACK = 1 << 8;
        const EDGE = 1 << 9;
        const HINT = 1 << 10;
        /// The region that `(sites)` stands for.
        const GROUP = 1 << 11;
        /// The players that `(team)` stands for.
        const TEAM = 1 << 12;

        /// Which kind of piece, if any, is on top of the site `from`, in the layer played on, and nothing else about
        /// that site, not even its number.
        const AT_FROM = 1 << 13;
        const AT_TO = 1 << 14;
        const AT_BETWEEN = 1 << 15;
        const AT_SITE = 1 << 16;

        const MOVER = 1 << 17;
        const NEXT = 1 << 18;
        /// The contents of any site.
        const SITES = 1 << 19;
        /// Any other part of the state: scores, variables, the rest of the last move and so on.
        const STATE = 1 << 20;
        /// It draws on chance, writes to the state or leaves a variable set, so it must run exactly when asked.
        const IMPURE = 1 << 21;
        /// Which way the piece faces that directions are seen from.
        const FACING = 1 << 22;

        /// Its moves have consequences.
        const THEN = 1 << 23;
        /// Some of those read variables that nothing in them sets.
        const THEN_VARS = 1 << 24;

        /// The position that the game began with.
        const START = 1 << 25;

        /// The sum of the first set of dice.
        const ROLL = 1 << 26;
        /// Where the last move went.
        const LAST_TO = 1 << 27;

        /// The contents of sites, with no more of the state than whose turn it is and where the last move went.
        const BOARD = Self::SITES.bits() | Self::MOVER.bits() | Self::NEXT.bits() | Self::LAST_TO.bits();
        /// Every iterator variable, and what is read through them.
        const VARS = (1 << 17) - 1;
        /// The variables that a move can be left to be worked out from, once it is drawn.
        const PROSPECT = Self::FROM.bits() | Self::AT_FROM.bits() | Self::SITE.bits() | Self::AT_SITE.bits()
            | Self::LEVEL.bits() | Self::PIPS.bits() | Self::VALUE.bits();
        /// The whole position.
        const POSITION = Self::MOVER.bits() | Self::NEXT.bits() | Self::SITES.bits() | Self::STATE.bits() | Self::FACING.bits() | Self::START.bits() | Self::ROLL.bits() | Self::LAST_TO.bits();
    }
}

impl Reads {
    /// What asking about teams depends on.
    pub(crate) fn of_teams(setting: &super::Setting) -> Self {
        if setting.has(super::Features::TEAMS) && setting.fixed_teams.is_none() { Self::STATE } else { Self::empty() }
    }

    /// The number in a variable.
    pub(crate) fn var(var: Var) -> Self {
        Self::from_bits_retain(1 << var as u32)
    }

    /// The piece on the site that a variable names, for the variables where that is tracked.
    pub(crate) fn piece_at(var: Var) -> Self {
        match var {
            Var::From => Self::AT_FROM,
            Var::To => Self::AT_TO,
            Var::Between => Self::AT_BETWEEN,
            Var::Site => Self::AT_SITE,
            _ => Self::var(var) | Self::SITES,
        }
    }

    /// Whether evaluating it is sure to leave the position alone, even for a moment. Only rules that give moves try any,
    /// and they read the whole position.
    pub(crate) fn is_steady(self) -> bool {
        !self.contains(Self::IMPURE) && !self.contains(Self::POSITION)
    }

    /// Whether the value can change with this variable.
    pub(crate) fn uses(self, var: Var) -> bool {
        self.intersects((Self::var(var) | Self::piece_at(var)) & Self::VARS)
    }

    /// What is left for the outside to supply once a ludeme sets these variables itself.
    pub(crate) fn binding(self, vars: &[Var]) -> Self {
        vars.iter().fold(self, |reads, &var| {
            let through = Self::piece_at(var) & Self::VARS & !Self::var(var);
            let sites = if reads.intersects(through) { Self::SITES } else { Self::empty() };
            reads.difference(Self::var(var) | through) | sites
        })
    }
}
