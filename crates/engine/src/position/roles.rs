//! Games whose rules are logic, in their own terms: facts, percepts, and a move by every role at every step.

use gdc_ir::logic::{Logic, Role};
use gdc_source::printable;

use super::Position;
use crate::{Game, PlayError};

impl Game {
    /// Its rules, if they are given as logic.
    pub fn logic(&self) -> Option<&Logic> {
        self.schema().logic.as_deref()
    }

    /// The names of the players, in order. In a game of logic, chance may be among them.
    pub fn roles(&self) -> Vec<String> {
        match self.logic() {
            Some(logic) => logic.roles.iter().map(|role| role.name.clone()).collect(),
            None => (1..=self.players())
                .map(|player| format!("P{player}"))
                .collect(),
        }
    }
}

impl Position {
    fn roles(&self) -> &[Role] {
        self.game.logic().map_or(&[], |logic| &logic.roles)
    }

    /// The plies that have been played, but in a game of logic the joint moves.
    pub fn steps(&self) -> usize {
        self.game
            .logic()
            .map_or(self.plies(), |_| self.state().turn.plies as usize)
    }

    /// The facts that hold in a game of logic, secrets included.
    pub fn facts(&self) -> Vec<&str> {
        let Some(logic) = self.game.logic() else {
            return Vec::new();
        };
        let holding = logic
            .facts
            .iter()
            .enumerate()
            .filter(|&(bit, _)| logic.bit(self.state().registers(), bit));
        holding.map(|(_, fact)| fact.name.as_str()).collect()
    }

    /// What a player of a game of logic was told after the last joint move.
    pub fn percepts(&self, player: usize) -> Vec<&str> {
        let Some((logic, role)) = self
            .game
            .logic()
            .and_then(|logic| Some((logic, logic.role_of(player)?)))
        else {
            return Vec::new();
        };
        let seen = role
            .percept_bits()
            .zip(&role.percepts)
            .filter(|&(bit, _)| logic.bit(self.state().registers(), bit));
        seen.map(|(_, name)| name.as_str()).collect()
    }

    /// By role of a game of logic, the goals that hold. A well-formed game ends with one for each player.
    pub fn goals(&self) -> Vec<Vec<i32>> {
        let reached = |role: &Role| {
            role.goals
                .iter()
                .filter(|goal| self.machine.holds(goal.1))
                .map(|goal| goal.0)
                .collect()
        };
        self.roles().iter().map(reached).collect()
    }

    fn numbers_by_role(&mut self) -> Vec<Vec<i32>> {
        let (roles, is_over) = (0..self.roles().len(), self.is_over());
        roles
            .map(|role| {
                if is_over {
                    Vec::new()
                } else {
                    self.machine.legal(role)
                }
            })
            .collect()
    }

    /// By role of a game of logic, the texts of its legal moves.
    pub fn moves_by_role(&mut self) -> Vec<Vec<String>> {
        let (legal, names) = (
            self.numbers_by_role(),
            self.game.logic().map_or(&[][..], |logic| &logic.moves),
        );
        legal
            .iter()
            .map(|own| {
                own.iter()
                    .map(|&number| names[number as usize].clone())
                    .collect()
            })
            .collect()
    }

    /// Plays a move for each role of a game of logic, chance too, or none if any is illegal.
    pub fn play_roles(&mut self, texts: &[&str]) -> Result<(), PlayError> {
        let (legal, roles) = (self.numbers_by_role(), self.roles());
        if self.is_over() {
            return Err(PlayError::no_such_move(0, 0));
        } else if self.is_mid_round() {
            return Err(PlayError::misuse(
                "some players have already chosen in this round".to_owned(),
            ));
        } else if texts.len() != roles.len() {
            let (wanted, given) = (roles.len(), texts.len());
            return Err(PlayError::misuse(format!(
                "a joint move takes a move for each of {wanted} roles, not {given}"
            )));
        }
        let mut chosen = Vec::new();
        for ((role, legal), text) in roles.iter().zip(&legal).zip(texts) {
            let number = self.game.logic().and_then(|logic| logic.move_named(text));
            let illegal = || {
                PlayError::misuse(printable(&format!(
                    "`{text}` is not a legal move of `{}`",
                    role.name
                )))
            };
            chosen.push((
                role.player,
                legal
                    .iter()
                    .position(|&each| Some(each) == number)
                    .ok_or_else(illegal)?,
            ));
        }
        let drawn = chosen
            .iter()
            .find(|(player, _)| player.is_none())
            .map(|&(_, index)| index as u64);
        let (script, steps) = (
            std::mem::replace(&mut self.machine.chance.script.draw, drawn),
            self.steps(),
        );
        let mut outcome = Ok(());
        for (player, index) in chosen {
            if outcome.is_ok() && self.steps() == steps && player == Some(self.mover()) {
                outcome = self.play(index);
            }
        }
        self.machine.chance.script.draw = script;
        outcome
    }
}
