//! Guesses at how well a player stands.

use gdc_engine::{PlayError, Position};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heuristic {
    /// The lead in pieces and in score.
    Material,
    /// Pieces, captures on offer and mobility, weighted as in Kooij's thesis on checkers variations.
    Tactical,
}

/// The lead in material at which a player is taken to be half way from even to won.
const CLEAR_LEAD: f64 = 2.0;

/// What a win is worth, against at most 1 for a guess.
const RESULT: f64 = 100.0;

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    if count > 0.0 { sum / count } else { 0.0 }
}

/// What a search asks about the positions where it stops.
pub trait Judge: Send {
    /// From -1 for lost to 1 for won. `scratch` is any position of the same game.
    fn judge(
        &self,
        position: &Position,
        player: usize,
        scratch: &mut Position,
    ) -> Result<f64, PlayError>;

    /// Like [`Self::judge`], but a result outweighs any guess, and a quick win or a slow loss is better.
    fn value(
        &self,
        position: &Position,
        player: usize,
        scratch: &mut Position,
    ) -> Result<f64, PlayError> {
        // Payoffs are averaged over chance, so nothing may be added to them.
        if position.is_over() && position.game().has_payoffs() {
            return Ok(RESULT * position.value(player));
        } else if position.is_over() || position.rank(player) > 0.0 {
            return Ok((2.0 * position.utility(player) - 1.0)
                * (RESULT + 1.0 / (1.0 + position.plies() as f64)));
        }
        Ok(RESULT * outlook(position) + self.judge(position, player, scratch)?)
    }
}

impl Judge for Heuristic {
    fn judge(
        &self,
        position: &Position,
        player: usize,
        scratch: &mut Position,
    ) -> Result<f64, PlayError> {
        let pieces = |owner| f64::from(position.piece_count(owner));
        if *self == Self::Material {
            let material = |owner| pieces(owner) + f64::from(position.score(owner));
            let lead = mean(position.allies(player).map(material))
                - mean(position.rivals(player).map(material));
            return Ok(lead / (lead.abs() + CLEAR_LEAD));
        }

        let own = position.mobility(player, scratch)?;
        let (mut threatened, mut rival_moves, mut rivals) = (false, 0.0, 0.0f64);
        for rival in position.rivals(player) {
            let theirs = position.mobility(rival, scratch)?;
            (threatened, rival_moves, rivals) = (
                threatened || theirs.captures,
                rival_moves + theirs.moves as f64,
                rivals + 1.0,
            );
        }
        let rival_pieces = mean(position.rivals(player).map(pieces));
        let ratio = (pieces(player) - rival_pieces) / rival_pieces.max(1.0);
        let captures = match (own.captures, threatened) {
            // A rival who captures first spoils most of one's own chance.
            (true, true) if position.mover() != player => 0.2 - 1.0,
            (true, _) => 1.0,
            (false, true) => -1.0,
            (false, false) => 0.0,
        };
        let mobility = 0.1 * (own.moves as f64 - rival_moves / rivals.max(1.0));
        Ok(0.5 * ratio.clamp(-1.0, 1.0) + 0.3 * captures + 0.2 * mobility.clamp(-1.0, 1.0))
    }
}

/// From -1 to 1: the mean worth of the places still open, once some of three or more players have finished.
fn outlook(position: &Position) -> f64 {
    let players = position.game().players();
    if players < 3 {
        return 0.0;
    }
    let finished = || (1..=players).filter(|&player| position.rank(player) > 0.0);
    -finished()
        .map(|player| 2.0 * position.utility(player) - 1.0)
        .sum::<f64>()
        / (players - finished().count()) as f64
}
