//! Arrays of players.

use crate::ludemes::prelude::*;
use crate::ludemes::roles;

/// The players that a role stands for when it is seen by `viewer` rather than by the mover.
fn seen_by(cx: &Lowerer, role: Role, viewer: &Int) -> Set {
    let others = all_players(cx).subtract(&side_of(cx, viewer));
    match role {
        Role::Friend => side_of(cx, viewer),
        Role::Ally => side_of(cx, viewer).subtract(&Set::single(viewer)),
        // Ludii oddity: in a team game the mover is nobody's enemy.
        Role::Enemy if cx.has(Features::TEAMS) => others.subtract(&Set::single(mover())),
        Role::Enemy => others,
        Role::Team(_) => all_players(cx).intersect(&roles::team(cx, &number_of(cx, role))),
        _ => owners_of(cx, role),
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
            let message =
                "this takes a numbered team, `All`, `NonMover`, `Enemy`, `Friend` or `Ally`";
            return Err(cx.error(Code::InvalidArgument, message));
        }
        // Ludii oddity: without teams, a player is their own friend and team whatever the condition says.
        let is_unconditional =
            Bool::from(!cx.has(Features::TEAMS) && matches!(role, Role::Friend | Role::Team(_)));
        Ok(of.unwrap_or_else(mover).bind(|viewer| {
            let players = seen_by(cx, role, viewer)
                .filter_as(PLAYER, is_unconditional | if_)
                .to_list();
            (Bool::from(role.is_team()) | is_player(cx, viewer)).choose(players, List::empty())
        }))
    }

    /// The players of the team that `(forEach Team …)` has reached.
    #[ludeme("team", example = "(team)")]
    fn team(_: &mut Lowerer) -> Array {
        Ok(TEAM.get().to_list())
    }
);
