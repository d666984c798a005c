//! Depth-first proof that a seat can force a win, for games without chance or payoffs.
//!
//! This is alpha-beta with a null window, a transposition table, enhanced transposition cut-offs and the history
//! heuristic. It keeps its own stack, so a long game cannot overflow the thread's.

use std::cmp::Reverse;
use std::collections::HashMap;

use gdc_engine::{Game, Position, mix};

use super::{Budget, Solution, Unsolved, values};

/// The table takes no more positions than this.
const MAX_ENTRIES: usize = 3 << 20;

const HISTORY_SLOTS: usize = 1 << 14;

/// Whether the attacker can force a win from a position.
#[derive(Clone, Copy, Debug)]
enum Answer {
    /// No line of the proof has more than `height` plies. It holds wherever the length limit is further off than that.
    Proved { wins: bool, height: usize },
    /// A search of this depth found no proof.
    Open { depth: usize },
}

/// A position whose moves are being searched.
struct Frame {
    key: u64,
    attacker_moves: bool,
    /// Where its unsearched moves begin in [`Search::pending`].
    base: usize,
    /// The history slot of the move being searched.
    slot: usize,
    /// The tallest proof among the moves that failed the mover.
    height: usize,
    /// Some move has no proof either way.
    is_open: bool,
}

struct Search {
    position: Position,
    /// The seat that tries to win.
    attacker: usize,
    /// No game reaches the length limit within so many plies.
    horizon: usize,
    table: HashMap<u64, Answer>,
    /// How much each move has settled elsewhere in the tree.
    history: Vec<u64>,
    stack: Vec<Frame>,
    /// The indices of the moves that the frames have yet to search, the best last.
    pending: Vec<usize>,
    met_cycle: bool,
}

/// Gives `None` if play can go round in circles and no quick win was found, since only the whole graph can then tell.
pub(super) fn solve(game: &Game, budget: &mut Budget) -> Result<Option<Solution>, Unsolved> {
    let mut position = game.start(0)?;
    position.set_budget(budget.within_moves());
    let mut search = Search {
        position,
        attacker: 1,
        horizon: *game.length_limit().start() - 1,
        table: HashMap::new(),
        history: vec![0; HISTORY_SLOTS],
        stack: Vec::new(),
        pending: Vec::new(),
        met_cycle: false,
    };
    // Deepening finds a short win in a long game. Each round is nearly as dear as a whole proof of a short game, though,
    // so most of the steps are kept for one search to the end.
    let reserve = budget.steps - budget.steps / 4;
    let mut early = Budget {
        steps: budget.steps / 4,
        ..*budget
    };
    let found = search.deepen(&mut early);
    budget.steps = reserve + early.steps;
    match found {
        Ok(None) | Err(Unsolved::TooLarge) if search.met_cycle => Ok(None),
        Ok(None) | Err(Unsolved::TooLarge) => search.both_seats(search.horizon, budget),
        found => found,
    }
}

impl Search {
    fn deepen(&mut self, budget: &mut Budget) -> Result<Option<Solution>, Unsolved> {
        for depth in 1..self.horizon {
            let known = self.table.len();
            let solution = self.both_seats(depth, budget)?;
            if solution.is_some() || self.met_cycle && self.table.len() == known {
                return Ok(solution);
            }
        }
        Ok(None)
    }

    /// The game is a draw if neither seat can force a win.
    fn both_seats(
        &mut self,
        depth: usize,
        budget: &mut Budget,
    ) -> Result<Option<Solution>, Unsolved> {
        let mut is_draw = true;
        for (seat, values) in [(1, [1.0, 0.0]), (2, [0.0, 1.0])] {
            self.attacker = seat;
            match self.prove(depth, budget)? {
                Answer::Proved { wins: true, .. } => return Ok(Some(Solution { values })),
                Answer::Proved { wins: false, .. } => {}
                Answer::Open { .. } => is_draw = false,
            }
        }
        Ok(is_draw.then_some(Solution { values: [0.5; 2] }))
    }

    fn prove(&mut self, depth: usize, budget: &mut Budget) -> Result<Answer, Unsolved> {
        while self.position.undo() {}
        self.stack.clear();
        self.pending.clear();
        // That of the position just reached, if it is known.
        let mut reached = self.recall(depth)?;
        // A search to the end has no depth to stop it, and would wander among positions that recur.
        while !(self.met_cycle && depth == self.horizon) {
            let settled = match reached {
                None => self.expand(depth, budget)?,
                Some(answer) if self.position.undo() => self.weigh(answer, depth),
                Some(answer) => return Ok(answer),
            };
            reached = if settled.is_some() {
                settled
            } else if let Some(index) = self.next_move() {
                budget.spend_move(&self.position)?;
                self.position.play(index)?;
                self.recall(depth)?
            } else {
                Some(self.exhausted(depth))
            };
        }
        Ok(Answer::Open { depth: 0 })
    }

    fn key(&self) -> u64 {
        mix(self.position.exact_key(), self.attacker as u64)
    }

    fn slot(&self, index: usize) -> usize {
        mix(
            self.position.sites_key(index),
            self.position.seat_to_move() as u64,
        ) as usize
            % HISTORY_SLOTS
    }

    /// The answer for the present position, if that takes no search.
    fn recall(&mut self, depth: usize) -> Result<Option<Answer>, Unsolved> {
        if self.position.is_over() {
            let values = values(&self.position);
            if values[0] + values[1] != 1.0 {
                return Err(Unsolved::NotZeroSum);
            }
            return Ok(Some(Answer::Proved {
                wins: values[self.attacker - 1] == 1.0,
                height: 0,
            }));
        }
        let (key, plies) = (self.key(), self.position.plies());
        Ok(match self.table.get(&key).copied() {
            Some(known @ Answer::Proved { height, .. }) if plies + height <= self.horizon => {
                Some(known)
            }
            // A repetition is left open rather than called a draw, which would hold only on this path.
            _ if self.stack.iter().any(|frame| frame.key == key) => {
                self.met_cycle = true;
                Some(Answer::Open { depth: 0 })
            }
            Some(known @ Answer::Open { depth: searched }) if plies + searched >= depth => {
                Some(known)
            }
            _ => (plies == depth).then_some(Answer::Open { depth: 0 }),
        })
    }

    /// Opens a frame for the present position. Every move is first tried for an answer that takes no search.
    fn expand(&mut self, depth: usize, budget: &mut Budget) -> Result<Option<Answer>, Unsolved> {
        let (key, base, count) = (self.key(), self.pending.len(), self.position.move_count()?);
        let attacker_moves = self.position.seat_to_move() == self.attacker;
        self.stack.push(Frame {
            key,
            attacker_moves,
            base,
            slot: 0,
            height: 0,
            is_open: false,
        });
        let mut order: Vec<(usize, usize)> =
            (0..count).map(|index| (index, self.slot(index))).collect();
        order.sort_by_key(|&(_, slot)| Reverse(self.history[slot]));
        for (index, slot) in order {
            budget.spend_move(&self.position)?;
            self.position.play(index)?;
            let known = self.recall(depth)?;
            self.position.undo();
            self.top().slot = slot;
            match known {
                None => self.pending.push(index),
                Some(below) => {
                    if let Some(answer) = self.weigh(below, depth) {
                        return Ok(Some(answer));
                    }
                }
            }
        }
        self.pending[base..].reverse();
        Ok(None)
    }

    fn top(&mut self) -> &mut Frame {
        self.stack.last_mut().expect("a position is being searched")
    }

    fn next_move(&mut self) -> Option<usize> {
        let base = self.top().base;
        let index = (self.pending.len() > base).then(|| self.pending.pop())??;
        self.top().slot = self.slot(index);
        Some(index)
    }

    /// Takes in the answer after one move, and closes the frame if that settles it.
    fn weigh(&mut self, below: Answer, depth: usize) -> Option<Answer> {
        let left = depth - self.position.plies();
        let frame = self.top();
        let (answer, slot) = match below {
            Answer::Proved { wins, height } if wins == frame.attacker_moves => (
                Answer::Proved {
                    wins,
                    height: height + 1,
                },
                frame.slot,
            ),
            Answer::Proved { height, .. } => {
                frame.height = frame.height.max(height);
                return None;
            }
            Answer::Open { .. } if frame.attacker_moves => {
                frame.is_open = true;
                return None;
            }
            // One defence that holds to this depth is enough to deny a win.
            Answer::Open { .. } => (Answer::Open { depth: left }, frame.slot),
        };
        self.history[slot] += 1;
        Some(self.close(answer))
    }

    /// Closes a frame in which every move has failed the mover.
    fn exhausted(&mut self, depth: usize) -> Answer {
        let left = depth - self.position.plies();
        let &mut Frame {
            attacker_moves,
            height,
            is_open,
            ..
        } = self.top();
        let proved = Answer::Proved {
            wins: !attacker_moves,
            height: height + 1,
        };
        self.close(if is_open {
            Answer::Open { depth: left }
        } else {
            proved
        })
    }

    fn close(&mut self, answer: Answer) -> Answer {
        if let Some(Frame { key, base, .. }) = self.stack.pop() {
            self.pending.truncate(base);
            if self.table.len() < MAX_ENTRIES || self.table.contains_key(&key) {
                self.table.insert(key, answer);
            }
        }
        answer
    }
}
