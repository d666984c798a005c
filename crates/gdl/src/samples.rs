//! Random games on the bare net, 64 at once, for finding out what its facts and moves are about.

use gdc_ir::logic::{Logic, Stage, Wire};
use gdc_ir::schema::bits;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;

pub(crate) const LANES: usize = 64;
const MAX_STEPS: usize = 400;
/// The gates that may be evaluated and the facts that may be noted, so that a large game takes no longer.
const MAX_WORK: usize = 20_000_000;

/// The facts that hold, ascending.
pub(crate) type Facts = Vec<usize>;

/// What one role did at one step.
#[derive(Clone, Copy)]
pub(crate) struct Choice {
    pub(crate) number: usize,
    /// It had other moves.
    pub(crate) is_free: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Sample {
    pub(crate) states: Vec<Facts>,
    /// Between those, by role.
    pub(crate) steps: Vec<Vec<Choice>>,
    pub(crate) is_over: bool,
}

impl Sample {
    /// Each step, between its two states.
    pub(crate) fn transitions(&self) -> impl Iterator<Item = (&Facts, &[Choice], &Facts)> {
        (self.states.windows(2).zip(&self.steps))
            .map(|(states, step)| (&states[0], &step[..], &states[1]))
    }
}

/// Every signal, with a bit for each of up to [`LANES`] states.
pub(crate) fn signals<'a>(
    logic: &Logic,
    states: impl IntoIterator<Item = &'a Facts>,
    stage: Stage,
) -> Vec<u64> {
    let mut signals = vec![0; logic.net.signals()];
    for (lane, facts) in states.into_iter().enumerate() {
        facts.iter().for_each(|fact| signals[1 + fact] |= 1 << lane);
    }
    logic.net.evaluate(&mut signals, logic.net.through(stage));
    signals
}

/// By lane, the indices of the wires that hold.
fn holding(signals: &[u64], wires: impl Iterator<Item = Wire>, lanes: u64) -> Vec<Vec<usize>> {
    let mut each = vec![Vec::new(); LANES];
    for (index, wire) in wires.enumerate() {
        bits(wire.read(signals) & lanes).for_each(|lane| each[lane as usize].push(index));
    }
    each
}

/// They are the same on every run.
pub(crate) fn samples(logic: &Logic) -> Vec<Sample> {
    let start = (0..logic.facts.len())
        .filter(|&fact| logic.facts[fact].is_initial)
        .collect();
    let mut games = vec![
        Sample {
            states: vec![start],
            ..Sample::default()
        };
        LANES
    ];
    let (mut random, mut playing, mut work) = (Xoshiro256PlusPlus::seed_from_u64(0), u64::MAX, 0);
    for _ in 0..MAX_STEPS {
        let mut signals = signals(
            logic,
            games.iter().filter_map(|game| game.states.last()),
            Stage::Legal,
        );
        bits(playing & logic.terminal.read(&signals))
            .for_each(|lane| games[lane as usize].is_over = true);
        playing &= !logic.terminal.read(&signals);
        let mut steps = vec![Vec::new(); LANES];
        for role in &logic.roles {
            let legal = holding(
                &signals,
                role.offers.iter().map(|offer| offer.legal),
                playing,
            );
            for (lane, legal) in legal.into_iter().enumerate() {
                let Some(&offer) = legal.choose(&mut random) else {
                    playing &= !(1 << lane);
                    continue;
                };
                signals[role.first_input + offer] |= 1 << lane;
                steps[lane].push(Choice {
                    number: role.offers[offer].number as usize,
                    is_free: legal.len() > 1,
                });
                work += legal.len();
            }
        }
        if playing == 0 || work > MAX_WORK {
            break;
        }
        logic
            .net
            .evaluate(&mut signals, logic.net.stage(Stage::Next));
        let mut next = holding(
            &signals,
            logic.next[..logic.facts.len()].iter().copied(),
            playing,
        );
        work += logic.net.signals() + logic.net.size();
        for lane in bits(playing).map(|lane| lane as usize) {
            work += 8 * next[lane].len();
            games[lane].states.push(std::mem::take(&mut next[lane]));
            games[lane].steps.push(std::mem::take(&mut steps[lane]));
        }
    }
    games
}
