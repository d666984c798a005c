//! Finding out whether a game is fair: by proof if it can be had, and otherwise by play.

use gdc_agents::Strategy;
use gdc_agents::solve::{Budget, Solution, solve};
use gdc_engine::{Game, PlayError, mix};

use super::Assessment;
use super::assessment::Basis;
use super::defect::Breakage;
use super::ladder::{Ladder, STRENGTHS};
use super::rung::{Arena, BATCH, Rung, random_agent};
use super::scores::Scores;
use super::work::{Allowance, Costs, Searcher};

/// The work that the ladder may take. The other parts of a study have shares of it on top, or of a time limit within it.
pub(super) const WORK: f64 = 40e9;
const SURVEY_SHARE: f64 = 0.1;
pub(super) const SOLVER_SHARE: f64 = 0.1;
const SKILL_SHARE: f64 = 0.15;

/// How many random games look for defects. Rare payoffs can be large ones, so with payoffs there are more.
const SURVEY_GAMES: u64 = 200;
const SURVEY_GAMES_WITH_PAYOFFS: u64 = 4000;

/// A game that is proved or broken is played only for its measures: with this share, so many games, up to this rung.
const MEASURED_SHARE: f64 = 0.05;
const MEASURED_GAMES: u64 = 100;
const MEASURED_STRENGTHS: usize = 2;

const SKILL_GAMES: u64 = 40;
const SKILL_ITERATIONS: u64 = 100;

/// How to find out whether a game is fair.
#[derive(Clone, Debug)]
pub struct Study {
    /// Judge by this agent alone, in every seat. By default: solve the game, or else play ever stronger agents.
    pub agent: Option<Strategy>,
    /// A game is fair if each player's share of the points is this close to even.
    pub margin: f64,
    /// The chance of a wrong verdict.
    pub error: f64,
    /// Call it undecided after so many games of an agent.
    pub max_games: u64,
    /// How many games measure MCTS against random play. By default: 40, or fewer if they are long.
    pub skill_games: Option<u64>,
    /// The time for each game or item. By default: 10 for several games, and otherwise a fixed amount of work.
    pub seconds: Option<f64>,
    /// The seed of every choice and every roll.
    pub seed: u64,
}

/// What the solver may spend on a game, as a share of a study's work.
pub(super) fn solver_budget(game: &Game, share: f64, allowance: &Allowance) -> Budget {
    Budget {
        deadline: allowance.deadline,
        ..Budget::of_steps((share * WORK / Costs::of(game).step()) as u64)
    }
}

impl Study {
    /// Works until the question is settled, or the games, the work or the time run out. `finished` hears of each game.
    pub fn assess(
        &self,
        game: &Game,
        finished: &(dyn Fn() + Sync),
    ) -> Result<Assessment, PlayError> {
        let mut allowance = Allowance::new(WORK, self.seconds);
        let mut surveying = allowance.part(SURVEY_SHARE);
        let arena = Arena::new(game, surveying.part(0.5).deadline, finished);
        let survey = self.survey(&arena, &mut surveying)?;
        let skill = self.measure_skill(&survey, &arena, allowance.part(SKILL_SHARE))?;
        let is_broken = Breakage::of_results(&[&survey]).is_some();
        let mut ladder = Ladder::new(game, survey.clone(), self.margin);
        // Time is kept for a last look at a game that does not seem to end.
        let last_look = allowance;
        if survey
            .completion()
            .is_some_and(|completion| completion <= 0.5)
        {
            allowance.deadline = allowance.part(0.5).deadline;
        }

        let basis = if let Some(agent) = &self.agent {
            let rung = Rung::new(&arena, agent.clone(), survey.scores.afresh(), self.seed);
            ladder.rungs = vec![self.play_alone(rung, is_broken, &arena, &mut allowance)?];
            Basis::Agent
        } else {
            let proof = if is_broken || game.players() == 1 {
                None
            } else {
                Self::prove(game, &allowance)
            };
            let (mut strengths, mut games) = (&STRENGTHS[..], self.max_games);
            let is_open = !is_broken && proof.is_none() && game.players() > 1;
            if !is_open {
                (strengths, games) = (&STRENGTHS[..MEASURED_STRENGTHS], games.min(MEASURED_GAMES));
                allowance = allowance.part(MEASURED_SHARE);
            }
            ladder.climb(strengths, games, &arena, &mut allowance)?;
            if is_open {
                ladder.crown(games, &arena, &mut allowance)?;
            }
            ladder.settle(games, &arena, &mut allowance)?;
            proof.map_or(Basis::Ladder, |solution| Basis::Proof {
                solution,
                has_chance: game.has_unknowns(),
            })
        };

        let rungs: Vec<&Rung> = ladder
            .rungs
            .iter()
            .chain(self.agent.as_ref().map(|_| &survey))
            .collect();
        let breakage = match (Breakage::of_results(&rungs), basis) {
            (Some(breakage), _) => Some(breakage),
            // A seat that can force more than a draw can end the game, whatever weaker players do.
            (None, Basis::Proof { solution, .. }) if solution.values[0] != solution.values[1] => {
                None
            }
            // Agents that never solve a puzzle do not show that it has no solution.
            (None, _) if game.players() == 1 => None,
            (None, _) => Breakage::of_endings(game, &rungs, self.seed, last_look.deadline)?,
        };
        Ok(Assessment {
            margin: self.margin,
            error: self.error,
            basis,
            ladder,
            breakage,
            skill,
        })
    }

    /// Random games, which find defects and show what the game costs to play.
    fn survey(&self, arena: &Arena, allowance: &mut Allowance) -> Result<Rung, PlayError> {
        let game = arena.game();
        let mut rung = Rung::new(
            arena,
            random_agent(),
            Scores::new(game, self.error),
            mix(self.seed, u64::MAX),
        );
        let wanted = if game.has_payoffs() {
            SURVEY_GAMES_WITH_PAYOFFS
        } else {
            SURVEY_GAMES
        };
        while rung.games() < wanted && allowance.left() > 0.0 {
            // It starts small, so that a fault in every game is soon reported.
            rung.play_to(
                wanted.min(rung.games() + rung.games().clamp(2, BATCH)),
                arena,
                allowance,
            )?;
        }
        Ok(rung)
    }

    fn prove(game: &Game, allowance: &Allowance) -> Option<Solution> {
        solve(
            game,
            &mut solver_budget(game, SOLVER_SHARE, &allowance.part(0.3)),
        )
        .ok()
    }

    /// Has the one agent play until the question is settled for it.
    fn play_alone(
        &self,
        mut rung: Rung,
        is_broken: bool,
        arena: &Arena,
        allowance: &mut Allowance,
    ) -> Result<Rung, PlayError> {
        while rung.games() < self.max_games && !allowance.is_out_of_time() {
            rung.play_to(self.max_games.min(rung.games() + BATCH), arena, allowance)?;
            let scores = &rung.scores;
            if is_broken
                || scores.seats() == 1
                || scores.is_even(self.margin)
                || scores.favoured(0.0).is_some()
            {
                break;
            }
        }
        Ok(rung)
    }

    /// The wins of MCTS, and the games, when it takes each seat in turn and the rest play at random.
    fn measure_skill(
        &self,
        survey: &Rung,
        arena: &Arena,
        allowance: Allowance,
    ) -> Result<(u64, u64), PlayError> {
        let (players, random, default) = (
            arena.game().players(),
            random_agent(),
            Searcher::Mcts.agent(SKILL_ITERATIONS),
        );
        let expert = self
            .agent
            .as_ref()
            .filter(|agent| agent.is_mcts())
            .unwrap_or(&default);
        let affordable = SKILL_SHARE * WORK * players as f64 / survey.work_at(SKILL_ITERATIONS);
        let games = self
            .skill_games
            .unwrap_or(SKILL_GAMES.min(affordable as u64));
        let seat_in = |number: u64| number as usize % players;
        let seats = |number| {
            (0..players)
                .map(|seat| {
                    if seat == seat_in(number) {
                        expert
                    } else {
                        &random
                    }
                })
                .collect()
        };
        let (mut wins, mut played) = (0, 0);
        while played < games && !allowance.is_out_of_time() {
            for record in arena.play(
                played..games.min(played + BATCH),
                !self.seed,
                allowance.deadline,
                seats,
            )? {
                wins += u64::from(record.winners.contains(&seat_in(played)));
                played += 1;
            }
        }
        Ok((wins, played))
    }
}
