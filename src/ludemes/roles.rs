//! The ways of naming a player.

use super::Lowerer;
use crate::check::{choice, keywords, kind, ludemes};
use crate::ir::{Int, Role};

#[rustfmt::skip]
keywords!(Role, "a role", [
    Neutral, Mover, Next, Prev, NonMover, Enemy, Friend, Ally, Player, Each, Shared, All, TeamMover,
    P1 = Role::Numbered(1), P2 = Role::Numbered(2), P3 = Role::Numbered(3), P4 = Role::Numbered(4),
    P5 = Role::Numbered(5), P6 = Role::Numbered(6), P7 = Role::Numbered(7), P8 = Role::Numbered(8),
    P9 = Role::Numbered(9), P10 = Role::Numbered(10), P11 = Role::Numbered(11), P12 = Role::Numbered(12),
    P13 = Role::Numbered(13), P14 = Role::Numbered(14), P15 = Role::Numbered(15), P16 = Role::Numbered(16),
    Team1 = Role::Team(1), Team2 = Role::Team(2), Team3 = Role::Team(3), Team4 = Role::Team(4),
    Team5 = Role::Team(5), Team6 = Role::Team(6), Team7 = Role::Team(7), Team8 = Role::Team(8),
    Team9 = Role::Team(9), Team10 = Role::Team(10), Team11 = Role::Team(11), Team12 = Role::Team(12),
    Team13 = Role::Team(13), Team14 = Role::Team(14), Team15 = Role::Team(15), Team16 = Role::Team(16),
]);

/// `(player 2)`.
#[derive(Clone)]
pub(crate) struct PlayerNumber(pub(crate) Int);

kind!(PlayerNumber, "a player");

choice!(
    /// `2` or `P2`.
    #[derive(Clone)]
    enum IntOrRole {
        Int(Int),
        Role(Role),
    }
);

choice!(
    /// `(player 2)` or `P2`.
    #[derive(Clone)]
    enum PlayerOrRole {
        Player(PlayerNumber),
        Role(Role),
    }
);

impl IntOrRole {
    pub(crate) fn number(self, cx: &mut Lowerer) -> Int {
        match self {
            Self::Int(number) => number,
            Self::Role(role) => cx.role(role),
        }
    }
}

impl PlayerOrRole {
    pub(crate) fn number(self, cx: &mut Lowerer) -> Int {
        match self {
            Self::Player(number) => number.0,
            Self::Role(role) => cx.role(role),
        }
    }
}

impl Lowerer {
    /// A role as one number (see [`Role::number`]), which the ludeme being lowered then counts as reading.
    pub(crate) fn role(&mut self, role: Role) -> Int {
        let number = role.number(self.setting());
        self.also_reads(number.reads());
        number
    }

    /// Has the ludeme being lowered count as reading what [`Role::players`] and [`Role::owners`] do.
    pub(crate) fn reads_role(&mut self, role: Role) {
        self.also_reads(role.reads(self.setting()));
    }
}

ludemes!(
    /// A player, by number.
    #[ludeme("player", example = "(player 2)")]
    fn player(_: &mut Lowerer, number: Int) -> PlayerNumber {
        Ok(PlayerNumber(number))
    }
);
