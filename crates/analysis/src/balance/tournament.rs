//! Every ordered pairing of some agents.

use std::ops::Range;

use gdc_agents::Strategy;
use gdc_engine::schema::Features;
use gdc_engine::{Game, PlayError, mix};
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::counted::Counted;
use super::referee::Referee;
use super::{Journal, Matchup, Record};

/// So many games are in memory at once.
const BATCH: u64 = 256;

/// A matchup is given up if its first so many games all meet a fault.
const HOPELESS: u64 = 8;

pub struct Tournament<'a> {
    pub agents: &'a [Strategy],
    /// In each matchup.
    pub games: u64,
    pub seed: u64,
    pub journal: &'a Journal,
    pub journal_version_1: &'a Journal,
}

/// The results of one game's matchups.
pub struct Results {
    pub matchups: Vec<Matchup>,
    /// The first, if a fault in the rules stopped any games.
    pub fault: Option<PlayError>,
}

/// One seating of agents at one game.
struct Seating<'a> {
    seats: Vec<&'a Strategy>,
    /// The seed of its games, which are the same whichever other agents take part.
    stream: u64,
    /// A hash of all that decides its games.
    key: u64,
    /// That of the rules in a journal of version 1, if its records of these games are right.
    key_version_1: Option<u64>,
}

impl Seating<'_> {
    fn seed(&self, number: u64) -> u64 {
        mix(self.stream, number)
    }

    fn batch_key(&self, number: u64) -> u64 {
        mix(self.key, number / BATCH)
    }

    fn game_key(&self, number: u64) -> u64 {
        mix(!self.key, number)
    }

    fn game_key_version_1(&self, number: u64) -> Option<u64> {
        self.key_version_1
            .map(|rules| mix(rules, self.seed(number)))
    }
}

/// Whether a journal of version 1 has what would be recorded now. It did not tell one subgame from another, follow seats
/// through a swap, keep payoffs, or count anything but pieces. Its agents saw secrets, and its stacks were sown wrongly.
fn version_1_is_right(referee: &Referee) -> bool {
    let (game, concepts) = (referee.game, referee.game.concepts());
    let swaps = ["SwapOption", "SwapPlayersDecision", "SwapPlayersEffect"]
        .iter()
        .any(|name| concepts.contains(name));
    let sows_stacks = game.has(Features::STACKING)
        && game
            .description()
            .outline()
            .forms()
            .any(|form| form.head == "sow");
    let is_affected =
        game.is_match() || swaps || game.has_payoffs() || game.hides_information() || sows_stacks;
    !is_affected && matches!(referee.counted, Counted::Pieces | Counted::Nothing)
}

impl<'a> Tournament<'a> {
    /// How many ways there are to seat the agents.
    pub fn matchups(&self, game: &Game) -> u64 {
        (self.agents.len() as u64).saturating_pow(game.players() as u32)
    }

    fn seatings(&self, referee: &Referee) -> Vec<Seating<'a>> {
        let (game, kinds) = (referee.game, self.agents.len() as u64);
        let version_1 = (!self.journal_version_1.is_empty() && version_1_is_right(referee))
            .then(|| game.fingerprint());
        let digest = game.digest();
        let seating = |number: u64| {
            let digit = |place: usize| (number / kinds.pow(place as u32) % kinds) as usize;
            let seats: Vec<&Strategy> = (0..game.players())
                .rev()
                .map(|place| &self.agents[digit(place)])
                .collect();
            let names: Vec<String> = seats.iter().map(ToString::to_string).collect();
            let stream = xxh3_64_with_seed(names.join(",").as_bytes(), self.seed);
            // An agent's debug text covers the contents of its model.
            let key = xxh3_64_with_seed(format!("{seats:?}").as_bytes(), mix(digest, stream));
            // Alpha-beta then guessed at chance from a few rolls, and so was another agent.
            let has_changed =
                game.is_uncertain() && seats.iter().any(|agent| agent.searches_by_alpha_beta());
            Seating {
                seats,
                stream,
                key,
                key_version_1: version_1.filter(|_| !has_changed),
            }
        };
        (0..self.matchups(game)).map(seating).collect()
    }

    /// How many games an earlier run has finished.
    pub fn resumed(&self, game: &Game) -> u64 {
        if self.journal.is_empty() && self.journal_version_1.is_empty() {
            return 0;
        }
        let finished = |seating: &Seating| {
            let in_batch = |first| {
                self.journal
                    .games_in(seating.batch_key(first))
                    .min(self.games - first)
            };
            let old_keys = (0..self.games).map_while(|number| seating.game_key_version_1(number));
            let old = old_keys
                .filter(|&key| self.journal_version_1.games_in(key) > 0)
                .count();
            (0..self.games)
                .step_by(BATCH as usize)
                .map(in_batch)
                .sum::<u64>()
                + old as u64
        };
        self.seatings(&Referee::new(game, None))
            .iter()
            .map(finished)
            .sum()
    }

    /// Plays every matchup. `finished` hears of each game as it ends, and `inspect` sees them all in order, by number.
    pub fn run<E>(
        &self,
        game: &Game,
        finished: impl Fn() + Sync,
        mut inspect: impl FnMut(&Matchup, u64, &Record) -> Result<(), E>,
    ) -> Result<Results, E> {
        let referee = Referee::new(game, None).noting_captures();
        let mut results = Results {
            matchups: Vec::new(),
            fault: None,
        };
        for seating in self.seatings(&referee) {
            let (mut matchup, mut first) = (Matchup::new(&seating.seats, referee.counted), 0);
            while first < self.games && (first == 0 || matchup.games > 0) {
                let end = self.games.min(if first == 0 {
                    HOPELESS
                } else {
                    (first / BATCH + 1) * BATCH
                });
                for (number, record) in
                    (first..).zip(self.play(&referee, &seating, first..end, &finished))
                {
                    match record {
                        Ok(record) => {
                            matchup.add(&record);
                            inspect(&matchup, number + 1, &record)?;
                        }
                        Err(fault) => {
                            matchup.faults += 1;
                            results.fault.get_or_insert(fault);
                        }
                    }
                }
                first = end;
            }
            results.matchups.push(matchup);
        }
        Ok(results)
    }

    /// Some games of one batch, each from a journal if it is there.
    fn play(
        &self,
        referee: &Referee,
        seating: &Seating,
        numbers: Range<u64>,
        finished: &(impl Fn() + Sync),
    ) -> Vec<Result<Record, PlayError>> {
        let (batch, seats) = (seating.batch_key(numbers.start), seating.seats.len());
        let mut earlier = self.journal.read(batch, seats);
        let recall = |number| {
            let old = || {
                seating
                    .game_key_version_1(number)
                    .and_then(|key| self.journal_version_1.read(key, seats).remove(&key))
            };
            (
                number,
                earlier.remove(&seating.game_key(number)).or_else(old),
            )
        };
        let play = |(number, recalled): (u64, Option<Record>)| {
            let keep = |record: &Record| self.journal.add(batch, seating.game_key(number), record);
            let record = recalled.map_or_else(
                || {
                    referee
                        .play(&seating.seats, seating.seed(number), None)
                        .inspect(keep)
                },
                Ok,
            );
            finished();
            record
        };
        numbers
            .map(recall)
            .collect::<Vec<_>>()
            .into_par_iter()
            .map(play)
            .collect()
    }
}
