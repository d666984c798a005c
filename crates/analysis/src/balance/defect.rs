//! Games that do not end by their rules, or end without a proper result.

use std::f64::consts::TAU;
use std::time::Instant;

use gdc_agents::seeded;
use gdc_agents::statistics::rate_interval;
use gdc_engine::{EndCause, Game, PlayError, Position, VoidResult, mix};
use rand::RngExt;
use rayon::prelude::*;

use super::rung::Rung;

/// Fewer games than this do not show that the rules never end one.
const CONVINCING: u64 = 30;

/// How many games are played as races, and how often a move in them is random.
const RACES: u64 = 60;
const STRAY_MOVES: f64 = 0.2;

/// What is wrong with the end of one game. The worst come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Defect {
    ResultForNobody,
    TeamLossOrDraw,
    Unranked,
    /// Stopped for its length.
    Limit,
    /// Stopped since nobody moves, with no rule that says so. Many sound games are drawn this way.
    AllPassed,
}

impl Defect {
    pub(super) fn of(position: &Position) -> Option<Self> {
        let players = position.game().players();
        match (position.void_result(), position.end_cause()?) {
            (Some(VoidResult::NoSuchPlayer), _) => Some(Self::ResultForNobody),
            (Some(VoidResult::TeamLossOrDraw), _) => Some(Self::TeamLossOrDraw),
            (None, EndCause::Limit) => Some(Self::Limit),
            (None, EndCause::AllPassed) => Some(Self::AllPassed),
            // A lone player who does not win has no rank.
            _ if players > 1 && (1..=players).any(|player| position.rank(player) == 0.0) => {
                Some(Self::Unranked)
            }
            (None, EndCause::Rule) => None,
        }
    }
}

/// Why a game is broken: a defect, and in how many of the games played it was found.
#[derive(Clone, Copy, Debug)]
pub(super) struct Breakage {
    defect: Defect,
    found: u64,
    games: u64,
}

impl Breakage {
    fn new(defect: Defect, rungs: &[&Rung]) -> Self {
        let found = rungs.iter().map(|rung| rung.games_with(defect)).sum();
        Self {
            defect,
            found,
            games: rungs.iter().map(|rung| rung.games()).sum(),
        }
    }

    /// A result that is wrong even once shows a mistake in the rules.
    pub(super) fn of_results(rungs: &[&Rung]) -> Option<Self> {
        let defects = [
            Defect::ResultForNobody,
            Defect::TeamLossOrDraw,
            Defect::Unranked,
        ];
        defects
            .into_iter()
            .map(|defect| Self::new(defect, rungs))
            .find(|breakage| breakage.found > 0)
    }

    /// Games that the rules leave unfinished are a mistake only if no kind of play avoids them.
    pub(super) fn of_endings(
        game: &Game,
        rungs: &[&Rung],
        seed: u64,
        deadline: Option<Instant>,
    ) -> Result<Option<Self>, PlayError> {
        let [limit, passed] =
            [Defect::Limit, Defect::AllPassed].map(|defect| Self::new(defect, rungs));
        let by_rule = limit.games - limit.found - passed.found;
        let mostly_too_long = rungs
            .iter()
            .all(|rung| 2 * rung.games_with(Defect::Limit) >= rung.games());
        if limit.games < CONVINCING || by_rule > 0 && !mostly_too_long {
            return Ok(None);
        }
        if limit.found < passed.found && by_rule == 0 {
            return Ok(Some(passed));
        }
        let races = (0..RACES)
            .into_par_iter()
            .map(|number| ends_as_a_race(game, mix(seed, number), deadline));
        let ended = match races
            .collect::<Vec<_>>()
            .into_iter()
            .collect::<Result<Vec<bool>, _>>()
        {
            Err(error) if error.is_timeout() => return Ok(None),
            ended => ended?.into_iter().filter(|&ended| ended).count() as u64,
        };
        let purpose_helps = ended > 0
            && (by_rule == 0
                || rate_interval(ended, RACES)[0] > rate_interval(by_rule, limit.games)[1]);
        Ok((!purpose_helps).then_some(limit))
    }

    pub(super) fn reason(&self) -> String {
        let games = format!("{} of {} games", self.found, self.games);
        match self.defect {
            Defect::ResultForNobody => {
                format!(
                    "in {games} an end rule gave its result to a player or team that is not in the game"
                )
            }
            Defect::TeamLossOrDraw => format!(
                "in {games} an end rule gave a team a loss or a draw, which decides nothing; give the other team a win"
            ),
            Defect::Unranked => format!("{games} ended with players who have no win, loss or draw"),
            Defect::Limit => {
                format!("{games} did not end by the rules, and were stopped at the move limit")
            }
            Defect::AllPassed => {
                format!(
                    "no end rule ever applied, and {games} stopped only because nobody moved any more"
                )
            }
        }
    }
}

/// Whether the rules end a game in which each player pushes their pieces in one direction, chosen at random. Neither
/// random play nor a search that relies on it ever crosses a wide board, although any person would.
fn ends_as_a_race(game: &Game, seed: u64, deadline: Option<Instant>) -> Result<bool, PlayError> {
    let (mut position, mut random) = (game.start(seed)?, seeded(seed));
    position.set_deadline(deadline);
    let headings: Vec<_> = (0..game.players())
        .map(|_| random.random_range(0.0..TAU).sin_cos())
        .collect();
    while !position.is_over() {
        let ((north, east), moves) = (headings[position.seat_to_move() - 1], position.moves()?);
        let along =
            |site: Option<usize>| position.point_of(site?).map(|[x, y]| east * x + north * y);
        let gain = |index: &usize| {
            along(moves[*index].to())
                .zip(along(moves[*index].from()))
                .map_or(0.0, |(to, from)| to - from)
        };
        let best = (0..moves.len())
            .filter(|index| gain(index) > 0.0)
            .max_by(|a, b| gain(a).total_cmp(&gain(b)));
        let chosen = best.filter(|_| !random.random_bool(STRAY_MOVES));
        position.advance(chosen.unwrap_or_else(|| random.random_range(0..moves.len())))?;
    }
    Ok(position.end_cause() == Some(EndCause::Rule))
}
