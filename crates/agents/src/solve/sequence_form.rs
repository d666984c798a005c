//! A game with secrets or simultaneous moves in sequence form.
//!
//! A *sequence* is one seat's own choices on the way to a position, and 0 is the empty one. Chance and the tree fold into
//! one sparse matrix: what each pair of sequences that ends the game adds to the first seat's expected value.

use std::collections::HashMap;

use gdc_engine::Position;

use super::analysis::Stop;
use super::budget::{Meter, position_bytes, steps_of_move};
use super::scoring::Scoring;
use super::{Decision, Unsolved};

/// Keeping what each player has seen makes a move so many times as dear.
const TRACKING_STEPS: u64 = 8;

/// What each part takes, while it is built and while it is solved.
const SET_BYTES: usize = 160;
const SEQUENCE_BYTES: usize = 56;
const ENTRY_BYTES: usize = 80;
const PLY_BYTES: usize = 48;

/// So many first decisions are described.
const MAX_OPENINGS: usize = 1000;

/// The positions that a seat cannot tell apart.
pub(super) struct InformationSet {
    /// As [`Position::information_set`] gives it.
    pub(super) key: u64,
    /// The sequence that leads to it.
    pub(super) parent: usize,
    /// Those that its moves make of that, in the order of [`Position::moves_by_label`].
    pub(super) sequences: std::ops::Range<usize>,
}

/// One seat's part of the game.
pub(super) struct Seat {
    /// Each comes after the one that its parent is of.
    pub(super) sets: Vec<InformationSet>,
    pub(super) sequences: usize,
    /// Its own sequence, the other seat's, and what they add to its value less any constant. They are in order.
    pub(super) entries: Vec<(u32, u32, f64)>,
}

/// A seat's first choice.
pub(super) struct Opening {
    pub(super) decision: Decision,
    /// By move.
    pub(super) sequences: Vec<usize>,
}

pub(super) struct SequenceForm {
    pub(super) seats: [Seat; 2],
    pub(super) openings: Vec<Opening>,
    /// The size of the largest value.
    pub(super) scale: f64,
}

impl SequenceForm {
    /// Walks the whole tree.
    pub(super) fn new(
        roots: Vec<(f64, Position)>,
        scoring: &Scoring,
        meter: &Meter,
    ) -> Result<Self, Stop> {
        let seat = || Seat {
            sets: Vec::new(),
            sequences: 1,
            entries: Vec::new(),
        };
        let mut form = Self {
            seats: [seat(), seat()],
            openings: Vec::new(),
            scale: 0.0,
        };
        let game = roots[0].1.game().clone();
        let (most, whole) = (meter.most_positions(&game), position_bytes(&game));
        let mut numbers: HashMap<(usize, usize, u64), usize> = HashMap::new();
        let mut matrix: HashMap<[usize; 2], f64> = HashMap::new();
        let mut pending: Vec<_> = roots.into_iter().rev().map(|root| (root, [0; 2])).collect();
        while let Some(((reach, position), sequences)) = pending.pop() {
            let bytes = numbers.len() * SET_BYTES
                + (form.seats[0].sequences + form.seats[1].sequences) * SEQUENCE_BYTES
                + matrix.len() * ENTRY_BYTES
                + pending.len() * (whole + PLY_BYTES * position.plies());
            if bytes > meter.budget.memory / 4 * 3 {
                return Err(Unsolved::Memory.into());
            }
            let rolls = position.each_way_tracked(most, |next| next.move_count().map(drop))?;
            for (chance, mut rolled) in rolls.ok_or(Unsolved::Chance)? {
                let side = rolled.seat_to_move() - 1;
                let order = rolled.moves_by_label()?;
                if rolled.is_over() {
                    let value = scoring.value(&rolled)?;
                    form.scale = form.scale.max(value.abs());
                    *matrix.entry(sequences).or_default() += reach * chance * value;
                    continue;
                }
                // With the parent in its name, a set never mixes positions that the seat's own moves tell apart.
                let name = (side, sequences[side], rolled.information_set()?);
                let set = match numbers.get(&name) {
                    Some(&set) => set,
                    None => form.add_set(name, &mut rolled, &order)?,
                };
                numbers.insert(name, set);
                for (sequence, index) in form.seats[side].sets[set].sequences.clone().zip(order) {
                    let outcomes = rolled.each_way_tracked(most, |next| next.advance(index))?;
                    let outcomes = outcomes.filter(|all| all.len() + pending.len() <= 3 * most);
                    let (outcomes, mut next) = (outcomes.ok_or(Unsolved::Memory)?, sequences);
                    meter.spend(TRACKING_STEPS * steps_of_move(&rolled) * outcomes.len() as u64)?;
                    next[side] = sequence;
                    for (probability, after) in outcomes {
                        pending.push(((reach * chance * probability, after), next));
                    }
                }
            }
        }
        for (side, seat) in form.seats.iter_mut().enumerate() {
            let sign = if side == 0 { 1.0 } else { -1.0 };
            let entry = |(pair, value): (&[usize; 2], &f64)| {
                (pair[side] as u32, pair[1 - side] as u32, sign * value)
            };
            seat.entries = matrix.iter().map(entry).collect();
            seat.entries
                .sort_unstable_by_key(|&(own, other, _)| (own, other));
        }
        let first = form.openings.first().map(|opening| opening.decision.seat);
        form.openings
            .sort_by_cached_key(|Opening { decision, .. }| {
                (Some(decision.seat) != first, decision.given.clone())
            });
        Ok(form)
    }

    /// Gives its number among the seat's.
    fn add_set(
        &mut self,
        (side, parent, key): (usize, usize, u64),
        position: &mut Position,
        order: &[usize],
    ) -> Result<usize, Stop> {
        let seat = &mut self.seats[side];
        let first = seat.sequences;
        seat.sequences += order.len();
        seat.sets.push(InformationSet {
            key,
            parent,
            sequences: first..seat.sequences,
        });
        if parent == 0 && self.openings.len() < MAX_OPENINGS {
            let mut decision = Decision::new(side + 1, position.move_texts()?);
            let [pieces, moves] = position.private_knowledge()?;
            let seen = (!moves.is_empty()).then(|| format!("after {}", moves.join(" ")));
            decision.given = Vec::from_iter(pieces.into_iter().chain(seen)).join(", ");
            let mut sequences = vec![0; order.len()];
            (first..)
                .zip(order)
                .for_each(|(sequence, &index)| sequences[index] = sequence);
            self.openings.push(Opening {
                decision,
                sequences,
            });
        }
        Ok(seat.sets.len() - 1)
    }
}
