//! Going from one game of a match to the next.

use gdc_codegen::Machine;
use gdc_ir::schema::Tally;
use gdc_runtime::MatchStanding;

use super::Position;
use crate::{Formula, ListedMove, PlayError};

/// How far a match has got. Its scores are in the machine, where the rules can read them.
#[derive(Clone, Default)]
pub(crate) struct Series {
    pub(super) stage: usize,
    /// By player, from 0, once the match is over.
    pub(super) doubled_ranks: Vec<i32>,
    /// The next game is not to begin, so the result is that of this one.
    pub(super) is_paused: bool,
}

impl Series {
    pub(super) fn begin(machine: &mut Machine) -> Box<Self> {
        machine.standing = Some(Box::new(MatchStanding {
            scores: vec![0; machine.schema.everybody() as usize],
            games_played: 0,
        }));
        Box::default()
    }
}

impl Position {
    /// A copy with a move played, to look at or draw. In a match it goes no further than the end of this game, where it
    /// has the ranks of the game and the scores of the match.
    pub fn pausing_after(&self, index: usize) -> Result<Self, PlayError> {
        let mut copy = self.clone();
        if let Some(series) = &mut copy.series {
            series.is_paused = true;
        }
        copy.advance(index).map(|()| copy)
    }

    /// Scores the game that has just ended, and starts the next unless the match is decided.
    pub(super) fn next_game(&mut self) -> Result<(), PlayError> {
        let (compiled, Some(mut series)) = (self.game.pinned(), self.series.clone()) else {
            return Ok(());
        };
        let (stage, m) = (&compiled.stages[series.stage], &mut self.machine);
        let (prize, players) = (
            stage.result.as_ref().map(|result| value_of(m, result)),
            m.schema.players,
        );
        let Some(standing) = &mut m.standing else {
            return Ok(());
        };
        for player in 1..=players {
            let (doubled_rank, won) = (
                m.state.tally(Tally::DoubledRank, player),
                m.state.turn.winners.contains(player),
            );
            let points = match prize {
                Some(prize) => prize * i32::from(won),
                // Ludii oddity: a draw between two players scores as a win for both.
                None if players == 2 => 2 - doubled_rank / 2,
                None => won.into(),
            };
            // After a swap, the points go to whoever took over this side.
            let seat = (1..=players)
                .find(|&seat| m.state.tally(Tally::Seat, seat) == player)
                .unwrap_or(player);
            standing.scores[seat as usize] = standing.scores[seat as usize].saturating_add(points);
        }
        standing.games_played += 1;
        if series.is_paused {
            return Ok(());
        }

        let mut judge = Machine::new(&compiled.main.rules, m.chance.clone());
        (1..=players).for_each(|player| {
            judge
                .state
                .set_tally(Tally::Score, player, standing.scores[player as usize])
        });
        judge.standing = Some(standing.clone());
        judge.play(ListedMove::BLANK);
        let next = stage
            .next
            .as_ref()
            .map_or(series.stage + 1, |next| value_of(m, next).max(0) as usize)
            % compiled.stages.len();
        let faults = [
            (judge.take_fault(), &compiled.main),
            (m.take_fault(), &stage.game),
        ];
        for (outcome, lowered) in faults {
            outcome.map_err(|fault| self.blame(*fault, lowered, &compiled.main))?;
        }

        if judge.state.turn.over {
            series.doubled_ranks = (0..=players)
                .map(|player| judge.state.tally(Tally::DoubledRank, player))
                .collect();
        } else {
            self.machine.begin_anew(&compiled.stages[next].game.rules);
            series.stage = next;
        }
        self.series = Some(series);
        self.checked()
    }
}

fn value_of(m: &mut Machine, formula: &Formula) -> i32 {
    m.evaluate(&formula.program, formula.value)
}
