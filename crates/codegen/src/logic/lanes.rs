//! Many random games of one logic at once, each in its own bit of every signal.
//!
//! A game draws on its seed just as it would by itself, so it is the same game.

use gdc_ir::logic::{Logic, Stage, Truth, Wire};
use gdc_ir::schema::{Features, Setting, bits};
use gdc_runtime::{Chance, Generator};

const WORDS: usize = 4;
const LANES: usize = 64 * WORDS;

/// The compiler turns its loops into vector instructions.
#[derive(Clone, Copy, PartialEq)]
#[repr(align(32))]
struct Block([u64; WORDS]);

impl Truth for Block {
    const FALSE: Self = Self([0; WORDS]);

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    #[inline(always)]
    fn negated_if(self, condition: bool) -> Self {
        Self(self.0.map(|word| word.negated_if(condition)))
    }
}

impl Block {
    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }

    #[inline(always)]
    fn each(self, mut visit: impl FnMut(usize)) {
        for (index, word) in self.0.into_iter().enumerate() {
            bits(word).for_each(|bit| visit(64 * index + bit as usize));
        }
    }

    fn has(self, lane: usize) -> bool {
        self.0[lane / 64] >> (lane % 64) & 1 != 0
    }

    #[inline(always)]
    fn flip(&mut self, lane: usize) {
        self.0[lane / 64] ^= 1 << (lane % 64);
    }
}

/// How a game came out.
pub enum Finish<'a> {
    /// After so many joint moves, with these of all the roles' goals, by their places among them.
    Terminal { steps: usize, goals: &'a [usize] },
    /// A role had no move, or the game reached its limit.
    Irregular,
}

struct Game {
    /// Its place among the seeds.
    number: usize,
    steps: usize,
    chance: Chance,
}

pub struct Lanes<'l> {
    logic: &'l Logic,
    takes_turns: bool,
    most_steps: usize,
    signals: Vec<Block>,
    /// By lane.
    games: Vec<Game>,
    /// By lane and then by role: its legal offers.
    legal: Vec<Vec<u32>>,
}

impl<'l> Lanes<'l> {
    /// `None` unless the game is one of logic.
    pub fn new(schema: &'l Setting, most_steps: usize) -> Option<Self> {
        let logic = schema.logic.as_deref()?;
        Some(Self {
            logic,
            takes_turns: !schema.has(Features::SIMULTANEOUS),
            most_steps,
            signals: vec![Block::FALSE; logic.net.signals()],
            games: (0..LANES)
                .map(|_| Game {
                    number: 0,
                    steps: 0,
                    chance: Chance::seeded(0),
                })
                .collect(),
            legal: vec![Vec::new(); LANES * logic.roles.len()],
        })
    }

    /// Plays the game of each seed from the start, for as long as `may_go_on`. They finish in any order.
    pub fn play(
        &mut self,
        seeds: impl Iterator<Item = u64>,
        may_go_on: impl Fn() -> bool,
        mut note: impl FnMut(usize, Finish),
    ) {
        let (logic, net, mut seeds) = (self.logic, &self.logic.net, seeds.enumerate());
        let goals: Vec<Wire> = logic
            .roles
            .iter()
            .flat_map(|role| &role.goals)
            .map(|goal| goal.1)
            .collect();
        let (mut playing, mut next, mut reached) = (
            Block::FALSE,
            vec![Block::FALSE; logic.facts.len()],
            Vec::new(),
        );
        while may_go_on() {
            let idle = playing.negated_if(true);
            for ((signal, fact), next) in self.signals[1..].iter_mut().zip(&logic.facts).zip(&next)
            {
                *signal = next
                    .and(playing)
                    .or(if fact.is_initial { idle } else { Block::FALSE });
            }
            idle.each(|lane| {
                if let Some((number, seed)) = seeds.next() {
                    let game = &mut self.games[lane];
                    (game.number, game.steps, game.chance.generator) =
                        (number, 0, Generator::seeded(seed));
                    playing.flip(lane);
                }
            });
            if playing == Block::FALSE {
                return;
            }
            net.evaluate(&mut self.signals, net.stage(Stage::Legal));
            let ended = logic.terminal.read(&self.signals).and(playing);
            playing = playing.and(ended.negated_if(true));
            self.list(playing);
            playing.each(|lane| {
                if !self.choose(lane) {
                    note(self.games[lane].number, Finish::Irregular);
                    playing.flip(lane);
                }
            });
            let last = if ended == Block::FALSE {
                Stage::Next
            } else {
                Stage::Goals
            };
            net.evaluate(
                &mut self.signals,
                net.stage(Stage::Next).start..net.stage(last).end,
            );
            ended.each(|lane| {
                reached.clear();
                reached.extend(
                    (0..goals.len()).filter(|&goal| goals[goal].read(&self.signals).has(lane)),
                );
                note(
                    self.games[lane].number,
                    Finish::Terminal {
                        steps: self.games[lane].steps,
                        goals: &reached,
                    },
                );
            });
            next.iter_mut()
                .zip(&logic.next)
                .for_each(|(next, wire)| *next = wire.read(&self.signals));
        }
    }

    fn list(&mut self, playing: Block) {
        let roles = &self.logic.roles;
        self.legal.iter_mut().for_each(Vec::clear);
        for (index, role) in roles.iter().enumerate() {
            for (nth, offer) in (0..).zip(&role.offers) {
                let legal = offer.legal.read(&self.signals).and(playing);
                legal.each(|lane| self.legal[lane * roles.len() + index].push(nth));
            }
            self.signals[role.first_input..][..role.offers.len()].fill(Block::FALSE);
        }
    }

    /// Sets the inputs of one game's moves, and tells whether it can go on.
    #[inline(always)]
    fn choose(&mut self, lane: usize) -> bool {
        let (roles, game) = (&self.logic.roles, &mut self.games[lane]);
        let each = || roles.iter().zip(&self.legal[lane * roles.len()..]);
        if game.steps == self.most_steps || each().any(|(_, legal)| legal.is_empty()) {
            return false;
        }
        // Where the players take turns only the mover draws, and the others have one move.
        let most = each()
            .filter(|(role, _)| role.player.is_some())
            .map(|(_, legal)| legal.len())
            .max();
        let drawn = most
            .filter(|_| self.takes_turns)
            .map(|most| game.chance.uniform(most));
        for (role, legal) in each() {
            let nth = match (role.player, drawn) {
                (None, _) => game.chance.choose(legal.len()),
                (_, Some(drawn)) => drawn.min(legal.len() - 1),
                (_, None) => game.chance.uniform(legal.len()),
            };
            self.signals[role.first_input + legal[nth] as usize].flip(lane);
        }
        game.steps += 1;
        true
    }
}
