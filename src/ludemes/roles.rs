//! The ways of naming a player.

use super::prelude::*;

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

impl Role {
    /// The number that the role has whatever the position: a player's or a team's, and otherwise 0.
    pub(super) fn fixed_number(self) -> i32 {
        if let Self::Numbered(number) | Self::Team(number) = self {
            number.into()
        } else {
            0
        }
    }

    pub(super) fn is_team(self) -> bool {
        matches!(self, Self::Team(_) | Self::TeamMover)
    }

    /// Whether the role may stand for more than one player.
    pub(super) fn is_plural(self) -> bool {
        self.is_team()
            || matches!(
                self,
                Self::All | Self::NonMover | Self::Enemy | Self::Friend | Self::Ally
            )
    }
}

/// `(player 2)`.
#[derive(Clone)]
pub(crate) struct PlayerNumber(pub(super) Int);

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

ludemes!(
    /// A player, by number.
    #[ludeme("player", example = "(player 2)")]
    fn player(_: &mut Lowerer, number: Int) -> PlayerNumber {
        Ok(PlayerNumber(number))
    }
);

impl IntOrRole {
    pub(super) fn number(self, cx: &Lowerer) -> Int {
        match self {
            Self::Int(number) => number,
            Self::Role(role) => number_of(cx, role),
        }
    }
}

impl PlayerOrRole {
    pub(super) fn owners(self, cx: &Lowerer) -> Set {
        match self {
            Self::Player(number) => Set::single(number.0),
            Self::Role(role) => owners_of(cx, role),
        }
    }

    pub(super) fn number(self, cx: &Lowerer) -> Int {
        match self {
            Self::Player(number) => number.0,
            Self::Role(role) => number_of(cx, role),
        }
    }
}

/// A role as one number: 0 for nobody, a player, a team, one more than the last player for everybody, or -1 for a role
/// that is several players.
pub(super) fn number_of(cx: &Lowerer, role: Role) -> Int {
    match role {
        Role::Neutral => 0.into(),
        Role::Numbered(number) | Role::Team(number) => i32::from(number).into(),
        Role::TeamMover if cx.has(Features::TEAMS) => tally(Tally::Team, mover()),
        Role::Each | Role::Shared | Role::All => cx.setting().everybody().into(),
        Role::Mover => mover(),
        Role::Next => turn(TurnField::Next),
        Role::Prev => turn(TurnField::Prev),
        Role::Player => PLAYER.get(),
        Role::TeamMover | Role::NonMover | Role::Enemy | Role::Friend | Role::Ally => (-1).into(),
    }
}

pub(super) fn all_players(cx: &Lowerer) -> Set {
    Set::fixed(1..=cx.setting().players)
}

pub(super) fn is_player(cx: &Lowerer, number: &Int) -> Bool {
    number.within(1, cx.setting().players)
}

/// The members of a team. In a game without teams, each player is the team of their own number.
pub(super) fn team(cx: &Lowerer, number: &Int) -> Set {
    match cx.has(Features::TEAMS) {
        true => number
            .bind(|number| all_players(cx).filter(|player| tally(Tally::Team, player).is(number))),
        false => Set::single(number),
    }
}

/// A player and their team-mates.
pub(super) fn side_of(cx: &Lowerer, player: &Int) -> Set {
    if cx.has(Features::TEAMS) {
        team(cx, &tally(Tally::Team, player))
    } else {
        Set::single(player)
    }
}

/// Whether an owner is the mover or a team-mate.
pub(super) fn is_friend(cx: &Lowerer, who: &Int) -> Bool {
    if cx.has(Features::TEAMS) {
        side_of(cx, &mover()).contains(who)
    } else {
        who.is(mover())
    }
}

/// Whether an owner is a player of another side.
pub(super) fn is_enemy(cx: &Lowerer, who: &Int) -> Bool {
    who.bind(|who| is_player(cx, who) & !is_friend(cx, who))
}

/// The real players that a role stands for.
pub(super) fn players_of(cx: &Lowerer, role: Role) -> Set {
    let but_mover = |players: Set| players.subtract(&Set::single(mover()));
    match role {
        Role::Neutral | Role::Each | Role::Shared => Set::empty(),
        Role::Numbered(_) | Role::Mover | Role::Next | Role::Prev | Role::Player => {
            Set::single(number_of(cx, role))
        }
        Role::Team(_) => team(cx, &number_of(cx, role)),
        Role::All => all_players(cx),
        Role::NonMover => but_mover(all_players(cx)),
        Role::TeamMover | Role::Friend => side_of(cx, &mover()),
        Role::Ally => but_mover(side_of(cx, &mover())),
        Role::Enemy => all_players(cx).subtract(&side_of(cx, &mover())),
    }
}

/// The owners of pieces that a role stands for, among whom nobody (0) and everybody count too.
pub(super) fn owners_of(cx: &Lowerer, role: Role) -> Set {
    match role {
        Role::Neutral | Role::Each | Role::Shared => Set::single(number_of(cx, role)),
        Role::All => Set::fixed(0..=cx.setting().everybody()),
        Role::NonMover => Set::join([Set::fixed([0]), players_of(cx, role)]),
        _ => players_of(cx, role),
    }
}

/// `body` for each team that has members, as `(team)`.
pub(super) fn each_team<T: Body>(cx: &Lowerer, body: T) -> T {
    all_players(cx).each(|number| TEAM.with(team(cx, number), body.only_if(!TEAM.get().is_empty())))
}
