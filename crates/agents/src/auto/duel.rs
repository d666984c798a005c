//! Alpha-beta and a tree search together, for two players without chance or secrets.
//!
//! Each is strong where the other is blind. Alpha-beta finds what can be forced, in material or outright, and so rules
//! moves out. Playouts see further, though dimly, and choose among the rest. Where the evaluation says little,
//! alpha-beta rules out only what loses, so no game has to be assigned to one search or the other.

use std::time::{Duration, Instant};

use gdc_engine::{Budget, Game, Keys, PlayError, Position};

use super::clock::Clock;
use super::memo::Memo;
use super::past::Past;
use super::tactics::Tactics;
use super::tree::Tree;
use super::trials::Trials;
use crate::agent::{Agent, Random};

/// The share of a move's time that the trials may take, until they are done.
const TRIAL_SHARE: f64 = 0.3;

/// The tree grows in so many stages up to this share. After each, alpha-beta checks its favourite.
const STAGES: u32 = 3;
const LAST_STAGE: f64 = 0.93;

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
        if let Some(time) = self.time {
            root.set_budget(Some(Budget::new(
                Some(began + time),
                None,
                position.budget(),
            )));
        }
        let pause = self.time.map(|time| began + time.mul_f64(TRIAL_SHARE));
        let evaluation = TRIALS.with(
            self.key,
            || Trials::new(game.schema()),
            |trials| trials.evaluation(game, pause),
        )?;

        let plies_per_node = if evaluation.is_placing { 12.0 } else { 6.0 };
        let cost = (3.0 + evaluation.length.min(200.0) / plies_per_node) as u64;
        let mut clock = Clock::new(began, self.time, self.iterations.saturating_mul(cost));
        // Alpha-beta's share of the move, and how much worse than its best a move may be, in thousandths of log-odds.
        let (share, slack) = match (evaluation.is_placing, evaluation.is_telling) {
            (true, _) => (0.12, 100_000),
            (false, true) => (0.55, 50),
            (false, false) => (0.1, 400),
        };
        let until = clock.used() + share * (1.0 - clock.used());
        let (tactics, random) = (&mut self.tactics, &mut self.random);
        tactics.arrive_at(&root, &mut self.past);
        let found = tactics.deepen(&mut root, (&evaluation, None), (&mut clock, until), random)?;
        if found.is_decided() {
            return Ok(found.best);
        }

        let least = found.value - slack;
        // Where alpha-beta only guards against blunders, its checks are shallower, and the tree has the benefit of doubt.
        let is_guard = evaluation.is_placing || !evaluation.is_telling;
        let depth = if is_guard && found.depth >= 4 {
            found.depth - 2
        } else {
            found.depth
        };
        let mut tree = Tree::new(&root, &evaluation, cost, random)?;
        let (mut sound, from) = (vec![found.best], clock.used());
        for stage in 1..=STAGES {
            let until = from + (LAST_STAGE - from) * f64::from(stage) / f64::from(STAGES);
            tree.grow(&mut clock, until, random)?;
            if let Some(index) = tree.winning_move() {
                return Ok(index);
            }
            while tree.open_moves() > 0 {
                let leader = tree.leader(|_| true);
                if found.depth == 0 {
                    // Alpha-beta had no time to form a view.
                    sound.push(leader);
                }
                if sound.contains(&leader) {
                    break;
                }
                match tactics.holds(&root, leader, (least, depth), &evaluation, &mut clock)? {
                    Some(true) => sound.push(leader),
                    Some(false) => tree.exclude(leader),
                    None if is_guard => sound.push(leader),
                    None => break,
                }
            }
        }
        let chosen = tree.leader(|index| sound.contains(&index));
        if tree.open_moves() > 1 || chosen != found.best {
            return Ok(chosen);
        }
        // The tree had nothing to choose between, so alpha-beta has the time that is left.
        let deeper = tactics.deepen(
            &mut root.clone(),
            (&evaluation, Some(found)),
            (&mut clock, 1.0),
            random,
        )?;
        Ok(if tree.loses(deeper.best) {
            chosen
        } else {
            deeper.best
        })
    }
}
