//! Evaluating a net by passing on only what has changed since the last position that it was asked about.

use std::ops::Range;

use gdc_ir::logic::{Logic, Net, Stage, Wire};
use gdc_ir::schema::bits;
use gdc_runtime::state::State;

/// From a signal to a gate that reads it, or to a bit of the outputs.
#[derive(Clone, Copy, Default)]
struct Edge {
    target: u32,
    /// The value of the signal that settles the gate, whatever its other inputs.
    decisive: bool,
    is_output: bool,
    /// The gate may be holding itself up, so any change calls for another look.
    is_in_cycle: bool,
}

pub(super) struct Propagator {
    /// By signal, where its edges begin.
    starts: Vec<u32>,
    edges: Vec<Edge>,
    signals: Vec<bool>,
    /// By gate, how many of its inputs are decisive.
    counts: Vec<u32>,
    /// By bit, the gates whose signals may be out of date.
    stale: Vec<u64>,
    /// The next memory and then each role's legal offers, 32 to a word. With them, where each role's words begin.
    outputs: Vec<u32>,
    offers: Vec<usize>,
    /// The memory and, by role, the move that the inputs stand for.
    memory: Vec<i32>,
    chosen: Vec<Option<usize>>,
}

impl Propagator {
    pub(super) fn new(logic: &Logic) -> Self {
        let (net, mut wires, mut offers) = (&logic.net, logic.next.clone(), Vec::new());
        for role in &logic.roles {
            offers.push(wires.len() / 32);
            wires.extend(role.offers.iter().map(|offer| offer.legal));
            wires.resize(wires.len().next_multiple_of(32), Wire::FALSE);
        }
        offers.push(wires.len() / 32);
        let (mut signals, mut counts) = (vec![false; net.signals()], vec![0; net.signals()]);
        net.evaluate(&mut signals, net.through(Stage::Goals));
        let output = |(target, wire): (u32, &Wire)| {
            (
                wire.signal() as u32,
                Edge {
                    target,
                    is_output: true,
                    ..Edge::default()
                },
            )
        };
        let mut edges: Vec<(u32, Edge)> = (0..).zip(&wires).map(output).collect();
        for gate in net.through(Stage::Goals) {
            let is_in_cycle = net.cycle_of(gate).is_some();
            for input in net.inputs(gate) {
                let decisive = net.is_or(gate) != input.is_negated();
                counts[gate] += u32::from(signals[input.signal()] == decisive);
                edges.push((
                    input.signal() as u32,
                    Edge {
                        target: gate as u32,
                        decisive,
                        is_output: false,
                        is_in_cycle,
                    },
                ));
            }
        }
        edges.sort_by_key(|&(signal, _)| signal);
        let word = |wires: &[Wire]| {
            wires
                .iter()
                .rfold(0, |word, wire| word << 1 | u32::from(wire.read(&signals)))
        };
        Self {
            starts: (0..=net.signals() as u32)
                .map(|signal| edges.partition_point(|edge| edge.0 < signal) as u32)
                .collect(),
            edges: edges.into_iter().map(|(_, edge)| edge).collect(),
            outputs: wires.chunks(32).map(word).collect(),
            stale: vec![0; net.signals() / 64 + 1],
            memory: vec![0; logic.facts.len().div_ceil(32)],
            chosen: vec![None; logic.roles.len()],
            signals,
            counts,
            offers,
        }
    }

    pub(super) fn holds(&mut self, logic: &Logic, state: &State, wire: Wire) -> bool {
        self.settle(logic, state, logic.net.stage_of(wire));
        wire.read(&self.signals)
    }

    pub(super) fn legal(
        &mut self,
        logic: &Logic,
        state: &State,
        role: usize,
        numbers: &mut Vec<i32>,
    ) {
        self.settle(logic, state, Stage::Legal);
        let words = &self.outputs[self.offers[role]..self.offers[role + 1]];
        for (&word, offers) in words.iter().zip(logic.roles[role].offers.chunks(32)) {
            numbers.extend(bits(word.into()).map(|bit| offers[bit as usize].number));
        }
    }

    /// The memory after the moves that the roles have chosen.
    pub(super) fn next(&mut self, logic: &Logic, state: &State) -> &[u32] {
        for (index, role) in logic.roles.iter().enumerate() {
            let now = role.input(state.register(role.choice));
            let before = std::mem::replace(&mut self.chosen[index], now);
            before
                .filter(|_| before != now)
                .into_iter()
                .for_each(|input| self.set(input, false));
            now.into_iter().for_each(|input| self.set(input, true));
        }
        self.settle(logic, state, Stage::Next);
        &self.outputs[..self.offers[0]]
    }

    fn settle(&mut self, logic: &Logic, state: &State, stage: Stage) {
        let (net, memory) = (
            &logic.net,
            &state.registers()[logic.memory.0 as usize..][..self.memory.len()],
        );
        if self.memory != memory {
            for (index, &word) in memory.iter().enumerate() {
                let changed = (std::mem::replace(&mut self.memory[index], word) ^ word) as u32;
                bits(changed.into())
                    .for_each(|bit| self.set(1 + 32 * index + bit as usize, word >> bit & 1 != 0));
            }
        }
        let mut left = net.through(stage);
        while let Some(gate) = self.take_stale(&left) {
            left.start = gate;
            match net.cycle_of(gate) {
                None => self.update(net, gate),
                Some(cycle) => self.regrow(net, cycle),
            }
        }
    }

    /// Makes all of a cycle false, and then true only as far as it must be.
    fn regrow(&mut self, net: &Net, cycle: &Range<usize>) {
        cycle.clone().for_each(|gate| self.set(gate, false));
        cycle.clone().for_each(|gate| self.update(net, gate));
        while let Some(gate) = self.take_stale(cycle) {
            self.update(net, gate);
        }
    }

    /// The first of some gates that is stale.
    #[inline(always)]
    fn take_stale(&mut self, gates: &Range<usize>) -> Option<usize> {
        let (mut index, mut wanted) = (gates.start / 64, u64::MAX << (gates.start % 64));
        while self.stale[index] & wanted == 0 && 64 * (index + 1) < gates.end {
            (index, wanted) = (index + 1, u64::MAX);
        }
        let found = self.stale[index] & wanted;
        let gate = 64 * index + found.trailing_zeros() as usize;
        (gate < gates.end).then(|| {
            self.stale[index] ^= found & found.wrapping_neg();
            gate
        })
    }

    #[inline(always)]
    fn update(&mut self, net: &Net, gate: usize) {
        self.set(gate, (self.counts[gate] > 0) == net.is_or(gate));
    }

    #[inline(always)]
    fn set(&mut self, signal: usize, value: bool) {
        if std::mem::replace(&mut self.signals[signal], value) == value {
            return;
        }
        for edge in &self.edges[self.starts[signal] as usize..self.starts[signal + 1] as usize] {
            let target = edge.target as usize;
            if edge.is_output {
                self.outputs[target / 32] ^= 1 << (target % 32);
                continue;
            }
            let gained = u32::from(value == edge.decisive);
            self.counts[target] = self.counts[target] + 2 * gained - 1;
            self.stale[target / 64] |=
                u64::from((self.counts[target] == gained) | edge.is_in_cycle) << (target % 64);
        }
    }
}
