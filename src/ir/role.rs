//! Roles: the words that stand for players.

use super::{Features, Int, Machine, Reads, Setting, Var};
use crate::state::Players;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    Neutral,
    /// `P1` to `P16`.
    Numbered(u8),
    Team(u8),
    TeamMover,
    Each,
    Shared,
    All,
    Mover,
    Next,
    Prev,
    NonMover,
    Enemy,
    Friend,
    Ally,
    /// The one that `(forEach Player …)` has reached.
    Player,
}

impl Role {
    /// The role as one number: 0 for nobody, a player, a team, one more than the last player for everybody, or -1 for
    /// a role that is several players.
    pub(crate) fn number(self, setting: &Setting) -> Int {
        match self {
            Self::Neutral => Int::Const(0),
            Self::Numbered(number) | Self::Team(number) => Int::Const(number.into()),
            Self::TeamMover if setting.has(Features::TEAMS) => {
                Int::new(Reads::MOVER | Reads::of_teams(setting), |m| m.team_of(m.mover()))
            }
            Self::Each | Self::Shared | Self::All => Int::Const(setting.everybody()),
            Self::Mover => Int::Mover,
            Self::Next => Int::Next,
            Self::Prev => Int::Prev,
            Self::Player => Int::Var(Var::Player),
            Self::TeamMover | Self::NonMover | Self::Enemy | Self::Friend | Self::Ally => Int::Const(-1),
        }
    }

    /// The number that the role has whatever the position: a player's or a team's, and otherwise 0.
    pub(crate) fn fixed_number(self) -> i32 {
        if let Self::Numbered(number) | Self::Team(number) = self { number.into() } else { 0 }
    }

    pub(crate) fn is_team(self) -> bool {
        matches!(self, Self::Team(_) | Self::TeamMover)
    }

    /// Whether the role may stand for more than one player.
    pub(crate) fn is_plural(self) -> bool {
        self.is_team() || matches!(self, Self::All | Self::NonMover | Self::Enemy | Self::Friend | Self::Ally)
    }

    /// What [`Self::players`] and [`Self::owners`] depend on.
    pub(crate) fn reads(self, setting: &Setting) -> Reads {
        let teams = Reads::of_teams(setting);
        match self {
            Self::Team(_) => teams,
            Self::TeamMover | Self::Enemy | Self::Friend | Self::Ally => Reads::MOVER | teams,
            Self::NonMover => Reads::MOVER,
            _ => self.number(setting).reads(),
        }
    }

    /// The real players that the role stands for.
    #[inline]
    pub(crate) fn players(self, m: &Machine) -> Players {
        let (all, mover) = (Players::first(m.setting.players), Players::only(m.mover()));
        match self {
            Self::Neutral | Self::Each | Self::Shared => Players::default(),
            Self::Numbered(number) => Players::only(number.into()),
            Self::Team(number) => m.team(number.into()),
            Self::All => all,
            Self::Mover => mover,
            Self::Next => Players::only(m.state.turn.next),
            Self::Prev => Players::only(m.state.turn.prev),
            Self::Player => Players::only(m.vars[Var::Player]),
            Self::NonMover => Players(all.0 & !mover.0),
            Self::TeamMover | Self::Friend => m.side_of(m.mover()),
            Self::Ally => Players(m.side_of(m.mover()).0 & !mover.0),
            Self::Enemy => Players(all.0 & !m.side_of(m.mover()).0),
        }
    }

    /// The owners of pieces that the role stands for, among whom nobody (0) and everybody count too.
    #[inline]
    pub(crate) fn owners(self, m: &Machine) -> Players {
        match self {
            Self::Neutral => Players::only(0),
            Self::Each | Self::Shared => Players::only(m.setting.everybody()),
            Self::All => Players(Players::first(m.setting.everybody()).0 | 1),
            Self::NonMover => Players(self.players(m).0 | 1),
            _ => self.players(m),
        }
    }
}
