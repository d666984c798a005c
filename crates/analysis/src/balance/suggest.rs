//! The search for a fairer starting position, one small change at a time.

use std::collections::HashSet;

use gdc_agents::solve::{Budget, solve};
use gdc_agents::{Strategy, seeded};
use gdc_engine::{Game, PlayError, mix};
use rand::seq::SliceRandom;

use super::assessment::Basis;
use super::ladder::Doubt;
use super::rung::{Arena, Rung};
use super::scores::{Scores, gap};
use super::setup::{Change, Reach, Setup, StartEditor};
use super::study::{SOLVER_SHARE, WORK, solver_budget};
use super::work::Allowance;
use super::{Assessment, Study, Verdict};

/// How many changes race in each round, and the games that each plays before the worse half drop out.
const CANDIDATES: usize = 12;
const FIRST_HEAT: u64 = 30;

/// The most starts of a solved game that are tried, and the share of a study's work that solving them all may take.
const SOLVED_STARTS: usize = 20_000;
const SOLVING_SHARE: f64 = 0.5;

pub struct Suggestion {
    /// In words, in the order made.
    pub changes: Vec<String>,
    /// A description that stands alone.
    pub text: String,
    pub game: Game,
    /// From a proof, or from games that had no part in choosing it.
    pub assessment: Assessment,
}

pub enum SuggestError {
    Play(PlayError),
    /// Why this game's start cannot be changed.
    Unsuited(String),
}

impl From<PlayError> for SuggestError {
    fn from(error: PlayError) -> Self {
        Self::Play(error)
    }
}

/// A start, how it was reached, and each seat's share of the points from it.
#[derive(Clone)]
struct Start {
    setup: Setup,
    changes: Vec<String>,
    shares: Vec<f64>,
}

impl Start {
    /// Its shares are still those of this one.
    fn with(&self, change: Change) -> Self {
        let changes = self
            .changes
            .iter()
            .cloned()
            .chain([self.setup.describe(change)])
            .collect();
        Self {
            setup: self.setup.with(change),
            changes,
            shares: self.shares.clone(),
        }
    }
}

/// What solving changed starts found.
struct Proofs {
    /// If any is fairer than the game as it is.
    fairest: Option<Suggestion>,
    all_solved: bool,
}

struct Search<'a> {
    before: &'a Assessment,
    study: &'a Study,
    /// The most changes.
    limit: usize,
    finished: &'a (dyn Fn() + Sync),
}

/// Makes up to `limit` changes to the editor's game, stopping at the first set-up that is found fair.
/// `before` is the verdict on it as it is, and `tell` hears of each change that is made by play.
pub fn suggest(
    editor: Box<dyn StartEditor>,
    before: &Assessment,
    study: &Study,
    limit: usize,
    finished: &(dyn Fn() + Sync),
    tell: impl FnMut(&str, &[f64]),
) -> Result<Suggestion, SuggestError> {
    let unsuited = |why: &str| SuggestError::Unsuited(why.to_owned());
    if before.verdict() == Verdict::Broken {
        return Err(unsuited("its rules are broken"));
    }
    let shares = before
        .shares()
        .ok_or_else(|| unsuited("no game finished in the time allowed"))?;
    let start = Start {
        setup: Setup::new(editor, study.seed)?,
        changes: Vec::new(),
        shares,
    };
    let search = Search {
        before,
        study,
        limit,
        finished,
    };
    if before.proof().is_none() {
        let found = search.by_play(start, tell)?;
        return found
            .ok_or_else(|| unsuited("no change to its pieces gives a game that can be judged"));
    }
    let found = match search.by_proof(start.clone())? {
        Proofs {
            fairest: None,
            all_solved: false,
        } => search.by_play(start, tell)?,
        proofs => proofs.fairest,
    };
    let fairer = found.filter(|found| found.assessment.balance() > before.balance());
    fairer.ok_or_else(|| unsuited("no start that was tried is any fairer"))
}

impl Search<'_> {
    /// `None` if the changes break the game.
    fn judge(
        &self,
        start: &Start,
        game: Game,
        study: &Study,
    ) -> Result<Option<Suggestion>, PlayError> {
        let assessment = study.assess(&game, self.finished)?;
        let suggestion = Suggestion {
            changes: start.changes.clone(),
            text: start.setup.text(),
            game,
            assessment,
        };
        Ok(suggestion.assessment.balance().map(|_| suggestion))
    }

    /// Best-first search among starts that can be solved: the fairest first, and of those the least changed. Play would
    /// be no guide, since agents can score evenly from a start that is a forced win.
    fn by_proof(&self, start: Start) -> Result<Proofs, PlayError> {
        let mut all_solved = true;
        let allowance = Allowance::new(WORK, self.study.seconds);
        let mut all = solver_budget(start.setup.game(), SOLVING_SHARE, &allowance);
        let each = solver_budget(start.setup.game(), SOLVER_SHARE, &allowance).steps;
        let (mut seen, mut fairest, mut open) = (
            HashSet::from([start.setup.text()]),
            start.clone(),
            vec![start],
        );
        let order = |a: &Start, b: &Start| {
            gap(&a.shares)
                .total_cmp(&gap(&b.shares))
                .then(a.changes.len().cmp(&b.changes.len()))
        };
        'search: while let Some(next) = (0..open.len()).min_by(|&a, &b| order(&open[a], &open[b])) {
            let parent = open.remove(next);
            for change in parent
                .setup
                .changes_towards_balance(&parent.shares, Reach::Anywhere)
                .concat()
            {
                if seen.len() > SOLVED_STARTS || all.steps < each || allowance.is_out_of_time() {
                    break 'search;
                }
                let mut start = parent.with(change);
                let Some(game) = seen
                    .insert(start.setup.text())
                    .then(|| start.setup.compile())
                    .flatten()
                else {
                    continue;
                };
                let mut budget = Budget { steps: each, ..all };
                let solved = solve(&game, &mut budget);
                all.steps -= each - budget.steps;
                all_solved &= solved.is_ok();
                let Ok(solution) = solved else { continue };
                if self.before.verdict_on(solution, game.has_unknowns()) == Verdict::Fair {
                    match self.judge(&start, game, self.study)? {
                        Some(found) if found.assessment.verdict() == Verdict::Fair => {
                            return Ok(Proofs {
                                fairest: Some(found),
                                all_solved,
                            });
                        }
                        _ => continue,
                    }
                }
                start.shares = self.before.shares_in(solution).into();
                if order(&start, &fairest).is_lt() {
                    fairest = start.clone();
                }
                open.extend((start.changes.len() < self.limit).then_some(start));
            }
        }
        let game = fairest
            .setup
            .compile()
            .filter(|_| !fairest.changes.is_empty());
        let fairest = game
            .map(|game| self.judge(&fairest, game, self.study))
            .transpose()?
            .flatten();
        Ok(Proofs {
            fairest,
            all_solved,
        })
    }

    /// Makes the change that wins a race, again and again.
    fn by_play(
        &self,
        mut start: Start,
        mut tell: impl FnMut(&str, &[f64]),
    ) -> Result<Option<Suggestion>, PlayError> {
        let (study, mut best) = (self.study, None::<Suggestion>);
        // A race takes several times the games of a verdict, so it is run one rung below a ladder that gave one.
        let rungs = &self.before.ladder.rungs;
        let agent = &rungs[rungs
            .len()
            .saturating_sub(if self.before.proof().is_some() { 1 } else { 2 })]
        .agent;
        for round in 1..=self.limit {
            let seed = mix(study.seed, round as u64);
            let mut options = start
                .setup
                .changes_towards_balance(&start.shares, Reach::Near);
            options
                .iter_mut()
                .for_each(|kind| kind.shuffle(&mut seeded(seed)));
            // Additions, promotions and removals take turns, so that the most numerous do not crowd out the others.
            let mixed = (0..CANDIDATES)
                .flat_map(|index| options.iter().filter_map(move |kind| kind.get(index)));
            let compiled =
                mixed.filter_map(|&change| Some((change, start.setup.with(change).compile()?)));
            let field: Vec<(Change, Game)> = compiled.take(CANDIDATES).collect();
            let Some((winner, shares)) = self.race(&field, agent, seed) else {
                break;
            };
            let (change, game) = field[winner].clone();
            start = Start {
                shares,
                ..start.with(change)
            };
            tell(&start.changes[round - 1], &start.shares);
            if gap(&start.shares) > 2.0 * study.margin && round < self.limit {
                continue;
            }
            // Any round may claim fairness, so they share the chance of a wrong claim.
            let fresh = Study {
                seed: mix(seed, u64::MAX),
                error: study.error / self.limit as f64,
                ..study.clone()
            };
            let Some(found) = self.judge(&start, game, &fresh)? else {
                continue;
            };
            let assessment = &found.assessment;
            let is_as_even_as_can_be = matches!(assessment.basis, Basis::Ladder)
                && assessment.ladder.verdict() == Err(Doubt::NoDraws);
            if assessment.verdict() == Verdict::Fair || is_as_even_as_can_be {
                return Ok(Some(found));
            }
            start.shares = assessment.shares().unwrap_or(start.shares);
            if best
                .as_ref()
                .is_none_or(|best| assessment.balance() > best.assessment.balance())
            {
                best = Some(found);
            }
        }
        Ok(best)
    }

    /// Successive halving: gives the place in the field of the fairest game, and its shares of the points.
    fn race(
        &self,
        field: &[(Change, Game)],
        agent: &Strategy,
        seed: u64,
    ) -> Option<(usize, Vec<f64>)> {
        let mut allowance = Allowance::new(WORK, self.study.seconds);
        let mut runners = Vec::new();
        for (place, (_, game)) in field.iter().enumerate() {
            let arena = Arena::new(game, allowance.deadline, self.finished);
            runners.push((
                place,
                arena,
                Rung::new(
                    &arena,
                    agent.clone(),
                    Scores::new(game, self.study.error),
                    seed,
                ),
            ));
        }
        let (mut games, mut heat) = (0, FIRST_HEAT);
        while games == 0 || runners.len() > 1 {
            (games, heat) = (games + heat, 2 * heat);
            // A change under which the rules break down is no candidate.
            runners.retain_mut(|(_, arena, rung)| {
                rung.play_to(games, arena, &mut allowance).is_ok() && rung.games() > 0
            });
            runners.sort_by(|a, b| gap(&a.2.scores.shares()).total_cmp(&gap(&b.2.scores.shares())));
            runners.truncate((runners.len() / 2).max(1));
        }
        runners
            .pop()
            .map(|(place, _, rung)| (place, rung.scores.shares()))
    }
}
