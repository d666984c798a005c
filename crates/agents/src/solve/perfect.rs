//! Games of perfect information: shares the budget between the search and the graph of all positions.

use std::time::Instant;

use gdc_engine::schema::Features;
use gdc_engine::{Game, Keys, Position};

use super::analysis::Stop;
use super::budget::Meter;
use super::graph::{Builder, Growth};
use super::scoring::Scoring;
use super::search::{Answer, Search, widened};
use super::{Analysis, Decision, Method, Question, Unsolved, expectation, retrograde, roots};

/// The steps of each test in the first round. They double with each round.
const FIRST_ROUND: u64 = 10_000;

/// In a game with cycles, the graph gets so many times the steps of the search.
const GRAPH_SHARE: u64 = 3;

/// A graph is small if it takes no more steps than this.
const SMALL_GRAPH: u64 = 500_000;

/// The margin is an extra, so it gets only so many times the steps that the rest took, and so many more.
const MARGIN_SHARE: u64 = 3;
const MARGIN_STEPS: u64 = 2_000_000;

/// Under chance the graph may grow for this share of the time. The rest is for working out its bounds.
const GROWING_SHARE: f64 = 0.75;

/// The most steps for proving symmetries, and how many of them take as long as one of the solver's.
const SYMMETRY_STEPS: u64 = 2_000_000;
const SYMMETRY_STEPS_PER_STEP: u64 = 4;

/// That proof does not read the clock. So many steps for each second that is left take a small part of it.
const SYMMETRY_STEPS_PER_SECOND: f64 = 250_000.0;

struct Solver<'a> {
    game: &'a Game,
    keys: &'a Keys,
    scoring: &'a Scoring,
    meter: &'a Meter<'a>,
    roots: &'a [(f64, Position)],
    wants_moves: bool,
}

pub(super) fn analyse(
    game: &Game,
    question: &Question,
    scoring: &Scoring,
    meter: &Meter,
    analysis: &mut Analysis,
) -> Result<(), Stop> {
    let solver = Solver {
        game,
        keys: &keys(game, meter)?,
        scoring,
        meter,
        roots: &roots(game, question, meter)?,
        wants_moves: question.wants_moves,
    };
    if game.has_chance() {
        return solver.by_graph(solver.builder(false), analysis);
    }
    solver.by_turns(analysis)?;
    let is_scored = game.has(Features::SCORES) && !game.has_payoffs() && !game.is_match();
    if question.wants_moves && is_scored && game.players() == 2 {
        // The value stands, whatever becomes of this.
        solver.find_margin(analysis).ok();
    }
    Ok(())
}

/// Keys that a position shares with its images, under those symmetries of the rules that are quick to prove.
fn keys(game: &Game, meter: &Meter) -> Result<Keys, Stop> {
    let in_time = meter.budget.deadline.map_or(u64::MAX, |deadline| {
        let left = deadline.saturating_duration_since(Instant::now());
        (left.as_secs_f64() * SYMMETRY_STEPS_PER_SECOND) as u64
    });
    let allowed = SYMMETRY_STEPS.min(meter.left()).min(in_time);
    let mut left = allowed;
    let symmetries = game.symmetries(&mut left);
    meter.spend((allowed - left) / SYMMETRY_STEPS_PER_STEP)?;
    Ok(Keys::new(game).up_to(symmetries))
}

impl<'a> Solver<'a> {
    fn builder(&self, is_clocked: bool) -> Builder<'a> {
        Builder::new(self.roots, self.keys, self.scoring, self.meter, is_clocked)
    }

    /// The search and the graph take turns, each for twice as long as before, until one of them has the answer.
    fn by_turns(&self, analysis: &mut Analysis) -> Result<(), Stop> {
        let (root, memory) = (&self.roots[0].1, self.meter.budget.memory);
        let mut search = Search::new(self.keys, self.scoring, self.meter);
        let (mut builder, mut steps) = (Some(self.builder(false)), FIRST_ROUND);
        loop {
            let before = self.meter.spent();
            let answer = self.by_search(&mut search, steps, analysis);
            analysis.narrow(search.bounds(root)?);
            match (answer?, &mut builder) {
                // A proof among cycles can go a long way round, so a small graph is asked for the shortest line.
                (Answer::Proved(()), Some(growing)) if self.wants_moves && search.met_cycle() => {
                    let room = memory.saturating_sub(search.bytes());
                    match growing.grow(self.meter.spent() + SMALL_GRAPH, room, None) {
                        Ok(Growth::Complete) => break,
                        _ => return Ok(()),
                    }
                }
                (Answer::Proved(()), _) => return Ok(()),
                (Answer::Circular, _) => break,
                (Answer::Paused, Some(growing)) if search.met_cycle() => {
                    let until = self.meter.spent() + GRAPH_SHARE * (self.meter.spent() - before);
                    let room = memory.saturating_sub(search.bytes());
                    match growing.grow(until, room, None)? {
                        Growth::Paused => {
                            search.limit_to(memory.saturating_sub(growing.bytes()) / 2)
                        }
                        Growth::Complete => break,
                        Growth::Full | Growth::AtLimit => {
                            builder = None;
                            search.limit_to(memory);
                        }
                    }
                }
                (Answer::Paused, _) => {}
            }
            steps = steps.saturating_mul(2);
        }
        drop(search);
        self.by_graph(builder.unwrap_or_else(|| self.builder(false)), analysis)
    }

    /// One round of the search, in which each question that is still open gets so many steps.
    fn by_search(
        &self,
        search: &mut Search,
        steps: u64,
        analysis: &mut Analysis,
    ) -> Result<Answer<()>, Stop> {
        let root = &self.roots[0].1;
        if !analysis.is_solved {
            self.meter.report("searching for the value");
        }
        let answer = match analysis.is_solved {
            true => Answer::Proved(analysis.bounds[0] as f32),
            false => search.value(root, steps)?,
        };
        let value = match answer {
            Answer::Proved(value) => value,
            Answer::Circular => return Ok(Answer::Circular),
            Answer::Paused => return Ok(Answer::Paused),
        };
        analysis.bounds = [widened(value); 2];
        (analysis.is_solved, analysis.method) = (true, Some(Method::ProofNumbers));
        if !self.wants_moves || root.is_over() {
            return Ok(Answer::Proved(()));
        } else if analysis.decisions.is_empty() {
            let texts = root.clone().move_texts()?;
            analysis.decisions = vec![Decision::new(root.seat_to_move(), texts)];
            analysis.line = search.line(root, value)?;
            // This one is noted before the time can run out on another.
            let mut moves = analysis.decisions[0].moves.iter_mut();
            if let Some(first) = moves.find(|each| analysis.line.first() == Some(&each.text)) {
                first.is_best = Some(true);
            }
        }
        self.meter.report("solved; looking for every best move");
        let mut answer = Answer::Proved(());
        for (index, candidate) in analysis.decisions[0].moves.iter_mut().enumerate() {
            if candidate.is_best.is_none() {
                match search.keeps(root, index, value, steps)? {
                    Answer::Proved(is_best) => candidate.is_best = Some(is_best),
                    Answer::Circular if answer != Answer::Paused => answer = Answer::Circular,
                    _ => answer = Answer::Paused,
                }
            }
        }
        Ok(answer)
    }

    /// Lists every position. If the limit on length turns out to matter, it lists them again with their clocks.
    fn by_graph(&self, mut builder: Builder<'a>, analysis: &mut Analysis) -> Result<(), Stop> {
        let (budget, has_chance) = (self.meter.budget, self.game.has_chance());
        loop {
            self.meter.report("listing the positions");
            let (now, share) = (Instant::now(), if has_chance { GROWING_SHARE } else { 1.0 });
            let pause = budget
                .deadline
                .map(|end| now + end.saturating_duration_since(now).mul_f64(share));
            let growth = builder.grow(u64::MAX, budget.memory, pause)?;
            let graph = builder.finish();
            self.meter.report("working back from the ends");
            let at_limit = self.scoring.at_limit(self.game);
            let is_plain = !has_chance && !graph.is_clocked && at_limit[0] == at_limit[1];
            let verdict = match growth {
                Growth::Complete if is_plain => {
                    Some(retrograde::solve(&graph, at_limit[0], self.meter)?)
                }
                Growth::Complete => Some(expectation::solve(
                    &graph,
                    self.scoring.range,
                    Some(at_limit),
                    self.meter,
                )),
                Growth::Paused | Growth::Full if has_chance => Some(expectation::solve(
                    &graph,
                    self.scoring.range,
                    None,
                    self.meter,
                )),
                _ => None,
            };
            if let Some(verdict) = verdict
                && graph.report(
                    &verdict,
                    (self.roots, self.keys),
                    self.wants_moves,
                    analysis,
                )?
            {
                return Ok(());
            }
            self.meter.spend(0)?;
            match growth {
                Growth::Paused => return Err(Unsolved::Time.into()),
                Growth::Complete | Growth::AtLimit if !graph.is_clocked => {
                    builder = self.builder(true)
                }
                _ => return Err(Unsolved::Memory.into()),
            }
        }
    }

    /// A line that keeps the margin also keeps the value, and says more, so it replaces the other.
    fn find_margin(&self, analysis: &mut Analysis) -> Result<(), Stop> {
        self.meter.report("solved; looking for the margin");
        let (root, scoring) = (&self.roots[0].1, Scoring::by_margin());
        let mut search = Search::new(self.keys, &scoring, self.meter);
        let end = (1 + MARGIN_SHARE) * self.meter.spent() + MARGIN_STEPS;
        while self.meter.spent() < end {
            match search.value(root, MARGIN_STEPS / 4)? {
                Answer::Proved(margin) => {
                    analysis.line = search.line(root, margin)?;
                    analysis.margin = Some(margin as i32);
                    break;
                }
                Answer::Circular => break,
                Answer::Paused => {}
            }
        }
        Ok(())
    }
}
