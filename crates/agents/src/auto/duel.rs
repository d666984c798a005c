//! Alpha-beta and a tree search together, for two players without chance or secrets.
//!
//! Each is strong where the other is blind. Alpha-beta finds what can be forced, in material or outright. Playouts see
//! further, though dimly. Where the evaluation says much, alpha-beta chooses and playouts break its near ties. Where it
//! says little, the tree chooses and alpha-beta rules out its blunders.

use std::cmp::Ordering;
use std::time::{Duration, Instant};

use gdc_engine::{Budget, Game, Keys, PlayError, Position};
use rand::RngExt;

use super::clock::Clock;
use super::judge::Judge;
use super::memo::Memo;
use super::past::Past;
use super::tactics::Tactics;
use super::tree::Tree;
use super::trials::Trials;
use crate::agent::{Agent, Random};

/// The share of a move's time that the trials may take, until they are done.
const TRIAL_SHARE: f64 = 0.3;

/// Where alpha-beta chooses: the tree's share of a move, and in thousandths of log-odds the bonus for its favourite.
const ADVICE_SHARE: f64 = 0.25;
const BONUS: f32 = 100.0;

/// The small steps of a hunt must outweigh that bonus. Among lines there is no tree, and a bonus only varies the play.
const BONUS_IN_A_HUNT: f32 = 20.0;
const BONUS_AMONG_LINES: i32 = 20;

/// Where the tree chooses: alpha-beta's share, and how much worse than its best a move may be, if pieces move.
const GUARD_SHARE: f64 = 0.1;
const SLACK: i32 = 400;

/// The tree grows in so many stages up to this share. After each, alpha-beta checks its favourite.
const STAGES: u32 = 3;
const LAST_STAGE: f64 = 0.93;

/// Once alpha-beta sees this share of the way to the end, it tries to solve the game, between these shares of a move.
const ENDGAME_REACH: f64 = 0.25;
const ENDGAME: [f64; 2] = [0.2, 0.7];

static TRIALS: Memo<Trials> = Memo::new();

pub(super) struct Duel {
    /// The game's, in the memo.
    key: u64,
    past: Past,
    iterations: u64,
    time: Option<Duration>,
    tactics: Tactics,
    random: Random,
}

impl Duel {
    pub(super) fn new(
        game: &Game,
        key: u64,
        iterations: u64,
        time: Option<Duration>,
        random: Random,
    ) -> Self {
        let in_time = time.map_or(u64::MAX, |time| time.as_micros() as u64);
        Self {
            key,
            past: Past::default(),
            iterations,
            time,
            tactics: Tactics::new(Keys::new(game), iterations.saturating_mul(8).min(in_time)),
            random,
        }
    }
}

impl Agent for Duel {
    fn choose(&mut self, position: &mut Position) -> Result<usize, PlayError> {
        let began = Instant::now();
        if position.move_count()? <= 1 {
            return Ok(0);
        }
        let (game, mut root) = (position.game(), position.clone());
        let pause = self.time.map(|time| began + time.mul_f64(TRIAL_SHARE));
        let evaluation = TRIALS.with(
            self.key,
            || Trials::new(game),
            |trials| trials.evaluation(position, pause),
        )?;
        // Fitting, and compiling the rules, cannot be interrupted. Should they run over, there is still a search.
        let time = self
            .time
            .map(|time| time.saturating_sub(began.elapsed()).max(time / 2));
        let began = Instant::now();
        if let Some(time) = time {
            root.set_budget(Some(Budget::new(
                Some(began + time),
                None,
                position.budget(),
            )));
        }
        let plies_per_node = if evaluation.is_placing { 12.0 } else { 6.0 };
        let cost = (3.0 + evaluation.length.min(200.0) / plies_per_node) as u64;
        let mut clock = Clock::new(began, time, self.iterations.saturating_mul(cost));
        let judge = &mut Judge::new(&evaluation, &root);
        let count = root.move_count()?;
        self.tactics.arrive_at(&root, &mut self.past);
        if evaluation.is_placing && evaluation.lines_win {
            let bonus = |_| self.random.random_range(0..BONUS_AMONG_LINES);
            let bonuses: Vec<i32> = (0..count).map(bonus).collect();
            return self.by_alpha_beta(&root, &bonuses, judge, &mut clock);
        }
        let mut tree = Tree::new(&root, judge, cost, &mut self.random)?;
        if evaluation.is_placing || !(evaluation.is_telling || judge.is_hunt()) {
            return self.by_tree(&root, tree, judge, &mut clock);
        }
        tree.grow(judge, (&mut clock, ADVICE_SHARE), &mut self.random)?;
        if let Some(index) = tree.winning_move() {
            return Ok(index);
        }
        let most = if judge.is_hunt() {
            BONUS_IN_A_HUNT
        } else {
            BONUS
        };
        let bonuses = Vec::from_iter(tree.preferences().iter().map(|share| (most * share) as i32));
        self.by_alpha_beta(&root, &bonuses, judge, &mut clock)
    }
}

impl Duel {
    fn by_alpha_beta(
        &mut self,
        root: &Position,
        bonuses: &[i32],
        judge: &mut Judge,
        clock: &mut Clock,
    ) -> Result<usize, PlayError> {
        let (tactics, random) = (&mut self.tactics, &mut self.random);
        Ok(tactics
            .deepen(root, bonuses, judge, (clock, 1.0), random)?
            .best)
    }

    fn by_tree(
        &mut self,
        root: &Position,
        mut tree: Tree,
        judge: &mut Judge,
        clock: &mut Clock,
    ) -> Result<usize, PlayError> {
        let (tactics, random, evaluation) = (&mut self.tactics, &mut self.random, judge.evaluation);
        let level = vec![0; tree.open_moves()];
        let found = tactics.deepen(root, &level, judge, (clock, GUARD_SHARE), random)?;
        if found.is_won() {
            return Ok(found.best);
        }
        tree.grow(judge, (clock, ENDGAME[0]), random)?;
        let is_near_end = f64::from(found.depth) >= ENDGAME_REACH * tree.plies_left();
        while evaluation.converges && is_near_end && tree.open_moves() > 0 {
            let leader = tree.leader();
            match tactics.outcome(root, leader, judge, (clock, ENDGAME[1]))? {
                Some(Ordering::Greater) => return Ok(leader),
                Some(Ordering::Less) => tree.exclude(leader),
                _ => break,
            }
        }

        // Where pieces are placed, only a move that loses is a blunder.
        let least = found.less(if evaluation.is_placing {
            100_000
        } else {
            SLACK
        });
        let is_deep = found.depth >= 4 && !found.is_decided();
        let depth = found.depth - if is_deep { 2 } else { 0 };
        let (mut checked, from) = (vec![found.best], clock.used());
        for stage in 1..=STAGES {
            let until = from + (LAST_STAGE - from) * f64::from(stage) / f64::from(STAGES);
            tree.grow(judge, (clock, until), random)?;
            if let Some(index) = tree.winning_move() {
                return Ok(index);
            }
            while depth > 0 && tree.open_moves() > 0 {
                let leader = tree.leader();
                if checked.contains(&leader) {
                    break;
                }
                // The tree has the benefit of the doubt.
                match tactics.holds(root, leader, (least, depth), judge, clock)? {
                    Some(false) => tree.exclude(leader),
                    _ => checked.push(leader),
                }
            }
        }
        Ok(tree.leader())
    }
}
