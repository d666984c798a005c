//! The facts of a game of logic that its picture leaves out, in words and with the players that they are about.

use gdc_engine::Position;

use crate::play::wording::unbracketed;

pub(super) struct Facts {
    pub(super) general: Vec<String>,
    /// From player 1: their figures, such as `rounds 2` for `(rounds odd 2)`.
    pub(super) own: Vec<Vec<String>>,
}

impl Facts {
    pub(super) fn sorted(position: &Position, facts: &[&str]) -> Self {
        let game = position.game();
        let player = |name: &str| {
            let mut roles = game.logic()?.roles.iter();
            roles
                .find(|role| role.name.eq_ignore_ascii_case(name))?
                .player
        };
        let (mut general, mut own) = (Vec::new(), vec![Vec::new(); game.players()]);
        for fact in facts.iter().map(|fact| unbracketed(fact)) {
            match fact.split(' ').collect::<Vec<_>>()[..] {
                // The page says whose turn it is.
                ["control", role]
                    if player(role) == Some(position.mover()) && !game.is_simultaneous() => {}
                [name, role, figure]
                    if let (Some(player), Ok(_)) = (player(role), figure.parse::<i32>()) =>
                {
                    own[player - 1].push(format!("{name} {figure}"));
                }
                _ => general.push(fact.to_owned()),
            }
        }
        Self { general, own }
    }
}
