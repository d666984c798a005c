//! Going from one game of a match to the next.

use super::{PlayError, Position};
use crate::ir::{Machine, Outcome, Standing};
use crate::state::Tally;

/// A match that is still undecided after this many games is a draw.
const MAX_GAMES: i32 = 1000;

/// How far a match has got. Its scores are in the machine, where the rules can read them.
#[derive(Clone, Default)]
pub(super) struct Series {
    pub(super) stage: usize,
    /// By player, from 0, once the match is over.
    pub(super) doubled_ranks: Vec<i32>,
}

impl Series {
    pub(super) fn begin(machine: &mut Machine) -> Box<Self> {
        machine.standing =
            Some(Box::new(Standing { scores: vec![0; machine.setting.everybody() as usize], games_played: 0 }));
        Box::default()
    }
}

impl Position<'_> {
    /// Scores the game that has just ended, and starts the next unless the match is decided.
    pub(super) fn next_game(&mut self) -> Result<(), PlayError> {
        let (compiled, Some(mut series)) = (&*self.game.0, self.series.clone()) else { return Ok(()) };
        let (stage, m) = (&compiled.stages[series.stage], &mut self.machine);
        let (prize, players) = (stage.result.as_ref().map(|result| result.eval(m)), m.setting.players);
        let Some(standing) = &mut m.standing else { return Ok(()) };
        for player in 1..=players {
            let (doubled_rank, won) =
                (m.state.tally(Tally::DoubledRank, player), m.state.turn.winners.contains(player));
            let points = match prize {
                Some(prize) => prize * i32::from(won),
                // Ludii oddity: a draw between two players scores as a win for both.
                None if players == 2 => 2 - doubled_rank / 2,
                None => won.into(),
            };
            // After a swap, the points go to whoever took over this side.
            let seat = (1..=players).find(|&seat| m.state.tally(Tally::Seat, seat) == player).unwrap_or(player);
            standing.scores[seat as usize] = standing.scores[seat as usize].saturating_add(points);
        }
        standing.games_played += 1;

        let mut judge = Machine::new(&compiled.program.setting, &compiled.program.rules, m.chance.clone());
        (1..=players).for_each(|player| judge.state.set_tally(Tally::Score, player, standing.scores[player as usize]));
        judge.standing = Some(standing.clone());
        judge.judge_match();
        if standing.games_played >= MAX_GAMES && !judge.state.turn.over {
            judge.decide(players + 1, Outcome::Draw);
        }
        let next =
            stage.next.as_ref().map_or(series.stage + 1, |next| next.eval(m).max(0) as usize) % compiled.stages.len();
        judge.take_fault().and(m.take_fault()).map_err(|fault| self.blame(*fault, true))?;

        if judge.state.turn.over {
            series.doubled_ranks = (0..=players).map(|player| judge.state.tally(Tally::DoubledRank, player)).collect();
        } else {
            let program = &compiled.stages[next].program;
            self.machine.begin_anew(&program.setting, &program.rules);
            series.stage = next;
        }
        self.series = Some(series);
        self.checked()
    }
}
