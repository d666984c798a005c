//! Playing a game for its profile.
//!
//! The move played is the one whose sites hash lowest. That is uniform, and it does not depend on the order of the list
//! or on repeats in it, so two descriptions of one game play the very same trials.

use gdc_agents::Strategy;
use gdc_engine::{Game, PlayError, Position, mix};

use super::Labelling;

/// A trial stops here even if the game goes on.
const MAX_PLIES: u64 = 1000;

/// Work is counted in legal moves listed, with so many more for each ply.
const WORK_OF_A_PLY: u64 = 30;

/// Unless a number is asked for, a game gets so many trials, or fewer if it uses up the work allowed for each.
const USUAL_TRIALS: u32 = 100;
const WORK_OF_A_TRIAL: u64 = 6000;

/// Rules that search, or try moves out, also count a unit for so many steps, when that comes to more.
const STEPS_IN_A_UNIT: u64 = 256;

/// Everything that decides what a profile holds.
#[derive(Clone, Debug)]
pub struct Sampling {
    pub trials: u32,
    /// A long or wide game gets fewer trials.
    pub is_budgeted: bool,
    /// Profiles also hold other samples of trials, which support values need.
    pub resamples: bool,
    pub seed: u64,
    /// Who plays every seat; by default moves are random.
    pub agent: Option<Strategy>,
    /// The length of n-grams.
    pub n: usize,
    pub labelling: Labelling,
    /// The most children of a node of a game tree.
    pub tree_width: usize,
    /// The most nodes of a game tree.
    pub tree_size: usize,
}

impl Default for Sampling {
    fn default() -> Self {
        Self {
            trials: USUAL_TRIALS,
            is_budgeted: true,
            resamples: false,
            seed: 0,
            agent: None,
            n: 3,
            labelling: Labelling::List,
            tree_width: 5,
            tree_size: 200,
        }
    }
}

/// The move to play.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub(super) index: usize,
    /// How many legal moves have different sites.
    pub(super) among: usize,
}

pub(super) struct Trial<T> {
    pub(super) plies: Vec<T>,
    pub(super) end: Position,
}

/// A hash of the pieces, the scores, the mover and any bets.
pub(super) fn outcome_key(position: &Position) -> u64 {
    let (amounts, pot) = position.stakes();
    let bets = amounts.into_iter().chain([pot]).zip(0..);
    bets.filter(|bet| bet.0 != 0)
        .fold(position.outcome_key(), |key, (bet, place)| {
            mix(mix(key, place), bet as u64)
        })
}

/// Chooses a move by the number `draw`.
pub(super) fn choose(
    position: &mut Position,
    draw: u64,
    keys: &mut Vec<u64>,
) -> Result<Choice, PlayError> {
    keys.clear();
    keys.extend((0..position.move_count()?).map(|index| mix(draw, position.sites_key(index))));
    let lowest = keys.iter().min().copied();
    let mut tied = (0..keys.len())
        .filter(|&index| Some(keys[index]) == lowest)
        .peekable();
    let mut index = tied.next().unwrap_or(0);
    if tied.peek().is_some() {
        // Moves between the same sites, such as promotions, are told apart by where they lead.
        let mut next = position.clone();
        let mut best = None;
        for candidate in std::iter::once(index).chain(tied) {
            next.clone_from(position);
            next.advance(candidate)?;
            let key = mix(draw, outcome_key(&next));
            if best.is_none_or(|best| key < best) {
                (best, index) = (Some(key), candidate);
            }
        }
    }
    keys.sort_unstable();
    keys.dedup();
    Ok(Choice {
        index,
        among: keys.len(),
    })
}

impl Sampling {
    /// Plays trials until there are enough or their work is used up. `play` makes each move, and notes what it likes.
    pub(super) fn play<T>(
        &self,
        game: &Game,
        mut play: impl FnMut(&mut Position, Choice) -> Result<T, PlayError>,
    ) -> Result<Vec<Trial<T>>, PlayError> {
        let counted = if self.is_budgeted {
            self.trials.max(20)
        } else {
            USUAL_TRIALS
        };
        let budget = u64::from(counted) * WORK_OF_A_TRIAL;
        let (mut trials, mut work, mut keys) = (Vec::new(), 0, Vec::new());
        while trials.len() < self.trials as usize && (work < budget || !self.is_budgeted) {
            let seed = mix(self.seed, trials.len() as u64);
            let mut agent = self.agent.as_ref().map(|strategy| strategy.agent(seed));
            let (mut position, mut plies, work_before) = (game.start(seed)?, Vec::new(), work);
            let mut listed = 0;
            // No trial may take more than half a budget, so that each ends and there are two to compare.
            while !position.is_over()
                && (plies.len() as u64) < MAX_PLIES
                && work - work_before < budget / 2
            {
                let mut choice = choose(&mut position, mix(seed, plies.len() as u64), &mut keys)?;
                if let Some(agent) = &mut agent {
                    choice.index = agent.choose(&mut position)?;
                    agent.observe(&mut position, choice.index);
                }
                listed += WORK_OF_A_PLY + choice.among as u64;
                work = work_before + listed.max(position.effort() / STEPS_IN_A_UNIT);
                plies.push(play(&mut position, choice)?);
            }
            trials.push(Trial {
                plies,
                end: position,
            });
        }
        Ok(trials)
    }
}
