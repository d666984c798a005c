//! Arrays of players.

use crate::check::ludemes;
use crate::ir::{Array, Cond, Features, Int, Ints, Machine, Reads, Role, Var};
use crate::ludemes::Lowerer;
use crate::source::Code;
use crate::state::Players;

/// The players that a role stands for when it is seen by `viewer` rather than by the mover.
fn seen_by(m: &Machine, role: Role, viewer: i32) -> Players {
    let (all, side) = (Players::first(m.setting.players).0, m.side_of(viewer).0);
    match role {
        Role::Friend => Players(side),
        Role::Ally => Players(side & !Players::only(viewer).0),
        // Ludii oddity: in a team game the mover is nobody's enemy.
        Role::Enemy if m.setting.has(Features::TEAMS) => Players(all & !side & !Players::only(m.mover()).0),
        Role::Enemy => Players(all & !side),
        Role::Team(number) => Players(all & m.team(number.into()).0),
        _ => role.owners(m),
    }
}

ludemes!(
    /// The players of a team, or `All`, `NonMover`, `Enemy`, `Friend` or `Ally`, for whom a condition on `(player)`
    /// holds. `All` and `NonMover` include nobody (0), and `All` the owner of shared pieces.
    #[ludeme("players", example = "(players Enemy if:(is Active (player)))")]
    fn players(
        cx: &mut Lowerer,
        role: Role,
        /// Whose friends or enemies are meant; by default the mover's.
        #[named]
        of: Option<Int>,
        #[named]
        #[default("True")]
        if_: Cond,
    ) -> Array {
        if !role.is_plural() || role == Role::TeamMover {
            let message = "this takes a numbered team, `All`, `NonMover`, `Enemy`, `Friend` or `Ally`";
            return Err(cx.error(Code::InvalidArgument, message));
        }
        // Ludii oddity: without teams, a player is their own friend and team whatever the condition says.
        let unconditional = !cx.has(Features::TEAMS) && matches!(role, Role::Friend | Role::Team(_));
        let viewer = of.unwrap_or(Int::Mover);
        let reads = role.reads(cx.setting()) | viewer.reads() | if_.reads().binding(&[Var::Player]);
        Ok(Array::new(reads, move |m| {
            let viewer = viewer.eval(m);
            if !role.is_team() && !(1..=m.setting.players).contains(&viewer) {
                return Ints::new();
            }
            let players = seen_by(m, role, viewer).iter();
            players.filter(|&player| unconditional || m.with(Var::Player, player, |m| if_.eval(m))).collect()
        }))
    }

    /// The players of the team that `(forEach Team …)` has reached.
    #[ludeme("team", example = "(team)")]
    fn team(cx: &mut Lowerer) -> Array {
        Ok(cx.array(Reads::TEAM, |m| m.team.iter().collect()))
    }
);
