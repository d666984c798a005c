//! Self-play at rising strengths, and what that says of the game itself.

use gdc_agents::is_duel;
use gdc_engine::{Game, PlayError};

use super::Verdict;
use super::rung::{Arena, BATCH, Rung};
use super::work::{Allowance, Searcher};

/// The iterations on the rungs above random play.
pub(super) const STRENGTHS: [u64; 5] = [16, 64, 256, 1024, 4096];

/// So many games show what a new rung costs.
const PILOTS: [u64; 2] = [2, 8];

/// A rung is added only if it can have so many games, which is enough to show a clear edge. The first needs fewer,
/// since anything is better than random play alone.
const FEWEST_GAMES: f64 = 100.0;
const FEWEST_GAMES_ABOVE_RANDOM: f64 = 20.0;

/// A rung can show a game to be fair only with so many iterations, and so many for each legal move.
const STRONG: u64 = 256;
const STRONG_PER_MOVE: f64 = 8.0;

/// In a duel, an iteration of `auto` counts for so many.
const WORTH_OF_AUTO: u64 = 4;

/// The top is compared with so many rungs beneath it, and differs from them at so many standard errors.
const COMPARED: usize = 2;
const SIGNIFICANT: f64 = 1.96;

/// With more games than this stopped for their length, the scores say little.
const MOST_UNFINISHED: f64 = 0.25;

/// How the leading seat's edge changes towards the top.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Trend {
    Growing,
    Level,
    Shrinking,
}

/// Why the ladder gives no verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Doubt {
    TooFewGames,
    /// The strongest agent that could be afforded is a weak one.
    Weak,
    /// The agents do not finish the game.
    Unfinished,
    /// The top is even, but stronger play may not be.
    Growing,
    /// The top is uneven, but stronger play may not be.
    Shrinking,
    /// The top is even, but a game with no chance, secrets or draws is a forced win for one seat, by Zermelo's theorem.
    NoDraws,
}

#[derive(Clone, Debug)]
pub(super) struct Ladder {
    /// From random play up. There is at least one.
    pub(super) rungs: Vec<Rung>,
    margin: f64,
    /// It has two players and neither chance nor secrets.
    is_determined: bool,
    is_duel: bool,
}

impl Ladder {
    pub(super) fn new(game: &Game, bottom: Rung, margin: f64) -> Self {
        let is_determined =
            game.players() == 2 && !game.is_uncertain() && !game.hides_information();
        Self {
            rungs: vec![bottom],
            margin,
            is_determined,
            is_duel: is_duel(game),
        }
    }

    pub(super) fn top(&self) -> &Rung {
        &self.rungs[self.rungs.len() - 1]
    }

    /// Adds each of these strengths for as long as enough games of it could be afforded.
    pub(super) fn climb(
        &mut self,
        strengths: &[u64],
        max_games: u64,
        arena: &Arena,
        allowance: &mut Allowance,
    ) -> Result<(), PlayError> {
        for &iterations in strengths {
            let rung = self.top().stronger(arena, Searcher::Mcts, iterations);
            if !self.try_rung(rung, max_games, arena, allowance)? {
                break;
            }
        }
        Ok(())
    }

    /// Gives `auto` the highest rung at which it can be afforded, in place of MCTS there and above.
    pub(super) fn crown(
        &mut self,
        max_games: u64,
        arena: &Arena,
        allowance: &mut Allowance,
    ) -> Result<(), PlayError> {
        let mut lower = self.clone();
        while lower.rungs.len() > 1
            && let Some(Rung { iterations, .. }) = lower.rungs.pop()
        {
            let rung = lower.top().stronger(arena, Searcher::Auto, iterations);
            if lower.try_rung(rung, max_games, arena, allowance)? {
                *self = lower;
                break;
            }
        }
        Ok(())
    }

    /// Adds a rung if a few games show that enough could be afforded, and tells whether it did.
    fn try_rung(
        &mut self,
        mut rung: Rung,
        max_games: u64,
        arena: &Arena,
        allowance: &mut Allowance,
    ) -> Result<bool, PlayError> {
        let (beneath, wanted) = (self.round_work(), self.games_wanted().min(max_games as f64));
        if self.top().games() == 0
            || (beneath + self.top().work_at(rung.iterations)) * wanted > allowance.left()
        {
            return Ok(false);
        }
        for games in PILOTS {
            rung.play_to(games.min(max_games), arena, allowance)?;
            // Stronger play can make games far longer than was reckoned.
            if rung.games() == 0
                || (beneath + rung.work_at(rung.iterations)) * wanted / 2.0 > allowance.left()
            {
                return Ok(false);
            }
        }
        self.rungs.push(rung);
        Ok(true)
    }

    /// More strength is not worth giving up the games that could show fairness.
    fn games_wanted(&self) -> f64 {
        let scores = &self.top().scores;
        if self.rungs.len() == 1 {
            FEWEST_GAMES_ABOVE_RANDOM
        } else if self.is_strong() && !self.is_a_forced_win() {
            FEWEST_GAMES.max(16.0 * scores.variance(scores.leader()) / self.margin.powi(2))
        } else {
            FEWEST_GAMES
        }
    }

    /// The work of one game on every rung.
    fn round_work(&self) -> f64 {
        self.rungs
            .iter()
            .map(|rung| rung.work_at(rung.iterations))
            .sum()
    }

    /// Plays as many games on every rung, since the trend is only as sure as its least played rung. Stops when more
    /// would change nothing, or the games or the allowance run out.
    pub(super) fn settle(
        &mut self,
        max_games: u64,
        arena: &Arena,
        allowance: &mut Allowance,
    ) -> Result<(), PlayError> {
        // Weak agents can show only a large edge, which takes few games.
        if !self.is_strong() {
            *allowance = allowance.part(0.5);
        }
        loop {
            let (played, affordable) = (
                self.top().games(),
                (allowance.left() / self.round_work()) as u64,
            );
            let games = (played + affordable.min(BATCH - played % BATCH)).min(max_games);
            // Random play alone gives measures, but never a verdict.
            let has_measures = self.rungs.len() == 1 && played as f64 >= FEWEST_GAMES_ABOVE_RANDOM;
            if games <= played || has_measures || allowance.is_out_of_time() {
                return Ok(());
            }
            // The top comes last, so that a time limit is reckoned at its pace.
            self.rungs
                .iter_mut()
                .try_for_each(|rung| rung.play_to(games, arena, allowance))?;
            if self.verdict().is_ok() || self.top().scores.is_even(self.margin) {
                return Ok(());
            }
        }
    }

    fn is_strong(&self) -> bool {
        let top = self.top();
        let iterations = match top.searcher {
            Searcher::Auto if self.is_duel => WORTH_OF_AUTO * top.iterations,
            _ => top.iterations,
        };
        iterations >= STRONG
            && iterations as f64 >= STRONG_PER_MOVE * top.branching.value().unwrap_or(0.0)
    }

    fn is_a_forced_win(&self) -> bool {
        self.is_determined && self.rungs.iter().all(|rung| rung.matchup.draws() == 0)
    }

    /// `None` with only one rung.
    pub(super) fn trend(&self) -> Option<Trend> {
        let (top, beneath) = self
            .rungs
            .split_last()
            .filter(|(_, beneath)| !beneath.is_empty())?;
        let beneath = &beneath[beneath.len().saturating_sub(COMPARED)..];
        let (leader, count) = (top.scores.leader(), beneath.len() as f64);
        let edge = |rung: &Rung| rung.scores.share(leader) - rung.scores.even();
        let variance = |rung: &Rung| rung.scores.variance(leader) / rung.games().max(1) as f64;
        // Another seat's edge that fades is not this one's growing.
        let change = edge(top) - (beneath.iter().map(edge).sum::<f64>() / count).max(0.0);
        let noise = SIGNIFICANT
            * (variance(top) + beneath.iter().map(variance).sum::<f64>() / count.powi(2)).sqrt();
        Some(match change {
            _ if change.abs() <= noise + 1e-9 => Trend::Level,
            ..0.0 => Trend::Shrinking,
            _ => Trend::Growing,
        })
    }

    pub(super) fn verdict(&self) -> Result<Verdict, Doubt> {
        let (top, trend) = (self.top(), self.trend());
        if top
            .completion()
            .is_some_and(|completion| 1.0 - completion > MOST_UNFINISHED)
        {
            // Unfinished games count as draws, so an edge that shows in spite of them is real.
            let favoured = top.scores.favoured(self.margin).filter(|_| trend.is_some());
            return favoured.map(Verdict::Favours).ok_or(Doubt::Unfinished);
        }
        if top.scores.is_even(self.margin) {
            return match trend {
                _ if !self.is_strong() => Err(Doubt::Weak),
                Some(Trend::Growing) => Err(Doubt::Growing),
                _ if self.is_a_forced_win() => Err(Doubt::NoDraws),
                _ => Ok(Verdict::Fair),
            };
        }
        // An edge beyond the margin stands. A slighter one must be that of strong play, and not be fading.
        match (top.scores.favoured(self.margin), top.scores.favoured(0.0)) {
            _ if trend.is_none() => Err(Doubt::Weak),
            (Some(seat), _) => Ok(Verdict::Favours(seat)),
            _ if !self.is_strong() => Err(Doubt::Weak),
            (_, Some(_)) if trend == Some(Trend::Shrinking) => Err(Doubt::Shrinking),
            (_, favoured) => favoured.map(Verdict::Favours).ok_or(Doubt::TooFewGames),
        }
    }
}
