//! A propositional net: gates that work out truths from other truths.

use std::ops::{Not, Range};

/// A signal of a net, or its negation. Signal 0 is always false.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Wire(pub u32);

impl Wire {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);

    #[inline]
    pub fn of(signal: usize) -> Self {
        Self(2 * signal as u32)
    }

    #[inline]
    pub fn signal(self) -> usize {
        self.0 as usize / 2
    }

    #[inline]
    pub fn is_negated(self) -> bool {
        self.0 & 1 != 0
    }

    #[inline]
    pub fn negated_if(self, condition: bool) -> Self {
        Self(self.0 ^ u32::from(condition))
    }

    /// Its truth, given that of each signal.
    #[inline(always)]
    pub fn read<T: Truth>(self, signals: &[T]) -> T {
        signals[self.signal()].negated_if(self.is_negated())
    }
}

impl Not for Wire {
    type Output = Self;

    fn not(self) -> Self {
        self.negated_if(true)
    }
}

/// What a signal carries: one truth, or one for each of many positions.
pub trait Truth: Copy + PartialEq {
    const FALSE: Self;

    fn or(self, other: Self) -> Self;

    fn negated_if(self, condition: bool) -> Self;
}

impl Truth for bool {
    const FALSE: Self = false;

    fn or(self, other: Self) -> Self {
        self | other
    }

    fn negated_if(self, condition: bool) -> Self {
        self ^ condition
    }
}

impl Truth for u64 {
    const FALSE: Self = 0;

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        self | other
    }

    #[inline(always)]
    fn negated_if(self, condition: bool) -> Self {
        self ^ u64::from(condition).wrapping_neg()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Gate {
    is_or: bool,
    /// Its inputs among the links.
    start: u32,
    end: u32,
}

/// What the gates of a net are for, in the order in which they come. A stage may use those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// The legal moves, and whether the game is over.
    Legal,
    /// What the moves lead to.
    Next,
    Goals,
}

/// Inputs, and then gates. A gate comes after all that it reads, unless they are in one cycle.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Net {
    /// By signal. Those of the inputs mean nothing.
    gates: Vec<Gate>,
    links: Vec<Wire>,
    /// Ascending runs of gates that read each other, never negated. As few of them hold as can.
    pub cycles: Vec<Range<usize>>,
    /// Where each stage begins, and the last ends.
    pub stages: [usize; 4],
}

impl Net {
    /// With so many inputs, counting the signal that is always false.
    pub fn new(inputs: usize) -> Self {
        let input = Gate {
            is_or: true,
            start: 0,
            end: 0,
        };
        Self {
            gates: vec![input; inputs],
            links: Vec::new(),
            cycles: Vec::new(),
            stages: [inputs; 4],
        }
    }

    pub fn push(&mut self, is_or: bool, inputs: impl IntoIterator<Item = Wire>) -> Wire {
        let start = self.links.len() as u32;
        self.links.extend(inputs);
        self.gates.push(Gate {
            is_or,
            start,
            end: self.links.len() as u32,
        });
        Wire::of(self.gates.len() - 1)
    }

    pub fn signals(&self) -> usize {
        self.gates.len()
    }

    pub fn first_gate(&self) -> usize {
        self.stages[0]
    }

    /// How many inputs all the gates have, which is the work of evaluating them.
    pub fn size(&self) -> usize {
        self.links.len()
    }

    /// Whether a gate holds when any of its inputs does, and not only when all do.
    #[inline]
    pub fn is_or(&self, signal: usize) -> bool {
        self.gates[signal].is_or
    }

    #[inline]
    pub fn inputs(&self, signal: usize) -> &[Wire] {
        let Gate { start, end, .. } = self.gates[signal];
        &self.links[start as usize..end as usize]
    }

    /// The gates of one stage.
    pub fn stage(&self, stage: Stage) -> Range<usize> {
        self.stages[stage as usize]..self.stages[stage as usize + 1]
    }

    /// The gates of a stage, and of those before it.
    pub fn through(&self, stage: Stage) -> Range<usize> {
        self.first_gate()..self.stage(stage).end
    }

    /// The first stage after which a wire is known.
    pub fn stage_of(&self, wire: Wire) -> Stage {
        let is_known = |&stage: &Stage| wire.signal() < self.stage(stage).end;
        [Stage::Legal, Stage::Next]
            .into_iter()
            .find(is_known)
            .unwrap_or(Stage::Goals)
    }

    pub fn cycle_of(&self, signal: usize) -> Option<&Range<usize>> {
        let index = self.cycles.partition_point(|cycle| cycle.end <= signal);
        self.cycles
            .get(index)
            .filter(|cycle| cycle.contains(&signal))
    }

    /// Works out the gates of some stages, given the signals before them.
    #[inline(always)]
    pub fn evaluate<T: Truth>(&self, signals: &mut [T], gates: Range<usize>) {
        let within = self
            .cycles
            .iter()
            .filter(|cycle| gates.contains(&cycle.start));
        let mut done = gates.start;
        for cycle in within.cloned().chain(std::iter::once(gates.end..gates.end)) {
            for gate in done..cycle.start {
                signals[gate] = self.output(signals, gate);
            }
            signals[cycle.clone()].fill(T::FALSE);
            let mut has_grown = true;
            while std::mem::take(&mut has_grown) {
                for gate in cycle.clone() {
                    let output = self.output(signals, gate);
                    has_grown |= std::mem::replace(&mut signals[gate], output) != output;
                }
            }
            done = cycle.end;
        }
    }

    #[inline(always)]
    fn output<T: Truth>(&self, signals: &[T], gate: usize) -> T {
        // All hold just if none fails.
        let (is_and, mut any) = (!self.is_or(gate), T::FALSE);
        for input in self.inputs(gate) {
            any = any.or(input.negated_if(is_and).read(signals));
        }
        any.negated_if(is_and)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cycle_does_not_hold_itself_up() {
        // a = seed or b, b = a and open.
        let ([seed, open, a, b], mut net) = ([1, 2, 3, 4].map(Wire::of), Net::new(3));
        net.push(true, [seed, b]);
        net.push(false, [a, open]);
        net.cycles.push(3..5);
        let mut signals = [0, 0b0011, 0b0101, u64::MAX, u64::MAX];
        net.evaluate(&mut signals, 3..5);
        assert_eq!(signals[3..], [0b0011, 0b0001]);
    }
}
