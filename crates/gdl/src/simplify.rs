//! Making a net small, and putting its gates in order.
//!
//! Gates that no output needs are dropped, constants are folded and equal gates are shared. A gate that is used once is
//! merged into its user, and what the branches of an `or` have in common is taken out of them.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use gdc_ir::logic::{Net, Wire};
use hashbrown::HashTable;

/// Each round finds less to do, and the last mostly drops what the others left unused.
const ROUNDS: usize = 3;
/// How often what is left of some branches is factored again.
const DEEPEST_FACTOR: usize = 6;

/// `outputs` are by stage, and are changed to wires of the new net.
pub(crate) fn simplified(mut net: Net, outputs: &mut [Vec<&mut Wire>; 3]) -> Net {
    for _ in 0..ROUNDS {
        let mut order = Order::new(&net);
        let ends = outputs.each_ref().map(|stage| {
            stage.iter().for_each(|output| order.visit(output.signal()));
            order.components.len()
        });
        let mut rebuilder = Rebuilder::new(
            &net,
            &order,
            outputs.iter().flatten().map(|output| **output),
        );
        let mut done = 0;
        for (stage, end) in ends.into_iter().enumerate() {
            order.components[done..end]
                .iter()
                .for_each(|component| rebuilder.add(component));
            (rebuilder.new.stages[stage + 1], done) = (rebuilder.new.signals(), end);
        }
        outputs
            .iter_mut()
            .flatten()
            .for_each(|output| **output = rebuilder.renamed(**output));
        net = rebuilder.new;
    }
    net
}

enum Component {
    Gate(u32),
    Cycle(Box<[u32]>),
}

/// The strongly connected components of a net, each after those that it reads, by Tarjan's algorithm.
struct Order<'a> {
    net: &'a Net,
    /// By signal: 0 before it is met, then its place on the stack from 1, and at last [`Self::DONE`].
    places: Vec<u32>,
    stack: Vec<u32>,
    components: Vec<Component>,
}

impl<'a> Order<'a> {
    const DONE: u32 = u32::MAX;

    fn new(net: &'a Net) -> Self {
        let mut places = vec![0; net.signals()];
        places[..net.first_gate()].fill(Self::DONE);
        Self {
            net,
            places,
            stack: Vec::new(),
            components: Vec::new(),
        }
    }

    fn visit(&mut self, root: usize) {
        // For each gate that is being visited: its inputs that are still to go, and the lowest place that it leads to.
        let (mut path, mut next) = (Vec::<(usize, &[Wire], u32)>::new(), Some(root));
        loop {
            let reached = match next.take() {
                Some(gate) if self.places[gate] == 0 => {
                    self.stack.push(gate as u32);
                    self.places[gate] = self.stack.len() as u32;
                    path.push((gate, self.net.inputs(gate), Self::DONE));
                    Self::DONE
                }
                Some(gate) => self.places[gate],
                None => path
                    .pop()
                    .map_or(Self::DONE, |(gate, _, lowest)| self.leave(gate, lowest)),
            };
            let Some((_, inputs, lowest)) = path.last_mut() else {
                return;
            };
            *lowest = reached.min(*lowest);
            next = inputs.split_off_first().map(|input| input.signal());
        }
    }

    /// Gives the lowest place that it leads to, unless its component is whole.
    fn leave(&mut self, gate: usize, lowest: u32) -> u32 {
        let place = self.places[gate];
        if lowest < place {
            return lowest;
        }
        let members = self.stack.drain(place as usize - 1..).rev();
        let mut members = members.inspect(|&member| self.places[member as usize] = Self::DONE);
        self.components.extend(match lowest == place {
            true => Some(Component::Cycle(members.collect())),
            false => members.next().map(Component::Gate),
        });
        Self::DONE
    }
}

struct Rebuilder<'a> {
    old: &'a Net,
    new: Net,
    /// By old signal.
    names: Vec<Wire>,
    /// By old signal: it is used once, by a gate that takes its inputs for its own.
    is_merged: Vec<bool>,
    gates: HashTable<u32>,
}

impl<'a> Rebuilder<'a> {
    fn new(old: &'a Net, order: &Order, outputs: impl Iterator<Item = Wire>) -> Self {
        // A use that cannot be merged into counts twice.
        let mut uses = vec![0u8; old.signals()];
        let mut count = |signal: usize, can_merge: bool| {
            uses[signal] = uses[signal].saturating_add(2 - u8::from(can_merge))
        };
        (0..old.first_gate())
            .chain(outputs.map(Wire::signal))
            .for_each(|signal| count(signal, false));
        for component in &order.components {
            match *component {
                Component::Gate(gate) => old.inputs(gate as usize).iter().for_each(|input| {
                    count(
                        input.signal(),
                        !input.is_negated()
                            && (old.is_or(gate as usize) || !old.is_or(input.signal())),
                    );
                }),
                Component::Cycle(ref gates) => {
                    let inputs = gates.iter().flat_map(|&gate| old.inputs(gate as usize));
                    inputs.for_each(|input| count(input.signal(), false));
                }
            }
        }
        Self {
            old,
            new: Net::new(old.first_gate()),
            names: (0..old.signals()).map(Wire::of).collect(),
            is_merged: uses.into_iter().map(|uses| uses == 1).collect(),
            gates: HashTable::new(),
        }
    }

    fn renamed(&self, wire: Wire) -> Wire {
        self.names[wire.signal()].negated_if(wire.is_negated())
    }

    /// The inputs of a gate, and of those of its own kind that are merged into it.
    fn leaves(&self, gate: usize) -> Vec<Wire> {
        let (mut pending, mut leaves) = (self.old.inputs(gate).to_vec(), Vec::new());
        while let Some(wire) = pending.pop() {
            match self.is_merged[wire.signal()]
                && self.old.is_or(wire.signal()) == self.old.is_or(gate)
            {
                true => pending.extend(self.old.inputs(wire.signal())),
                false => leaves.push(wire),
            }
        }
        leaves
    }

    /// The new wires that must all hold for an old one to.
    fn conjuncts(&self, wires: Vec<Wire>) -> Vec<Wire> {
        let mut wires: Vec<Wire> = wires.into_iter().map(|wire| self.renamed(wire)).collect();
        wires.sort_unstable();
        wires.dedup();
        wires
    }

    fn add(&mut self, component: &Component) {
        match *component {
            Component::Gate(gate) if self.is_merged[gate as usize] => {}
            Component::Gate(gate) => {
                let (gate, leaves) = (gate as usize, self.leaves(gate as usize));
                self.names[gate] = if self.old.is_or(gate) {
                    let branch = |wire: Wire| match self.is_merged[wire.signal()] {
                        true => self.conjuncts(self.leaves(wire.signal())),
                        false => vec![self.renamed(wire)],
                    };
                    self.factored(leaves.into_iter().map(branch).collect(), DEEPEST_FACTOR)
                } else {
                    self.gate(false, self.conjuncts(leaves))
                };
            }
            Component::Cycle(ref gates) => {
                let first = self.new.signals();
                (first..)
                    .zip(gates)
                    .for_each(|(signal, &gate)| self.names[gate as usize] = Wire::of(signal));
                for &gate in gates {
                    let inputs = self.conjuncts(self.old.inputs(gate as usize).to_vec());
                    self.new.push(self.old.is_or(gate as usize), inputs);
                }
                self.new.cycles.push(first..self.new.signals());
            }
        }
    }

    /// The `or` of some conjunctions. Each goes with the others that have its commonest wire.
    fn factored(&mut self, branches: Vec<Vec<Wire>>, depth: usize) -> Wire {
        let mut counts: HashMap<Wire, usize> = HashMap::default();
        if depth > 0 && branches.iter().any(|branch| branch.len() > 1) {
            branches
                .iter()
                .flatten()
                .for_each(|&wire| *counts.entry(wire).or_default() += 1);
        }
        let commonest = |branch: Vec<Wire>| {
            let each = branch
                .iter()
                .filter_map(|&wire| Some((*counts.get(&wire)?, Reverse(wire))));
            (each.max().map(|(_, Reverse(wire))| wire), branch)
        };
        let mut branches: Vec<_> = branches.into_iter().map(commonest).collect();
        branches.sort_by_key(|&(common, _)| common);
        let mut inputs = Vec::new();
        for group in branches.chunk_by_mut(|a, b| a.0 == b.0 && a.0.is_some()) {
            inputs.push(match group {
                [(Some(common), _), _, ..] => {
                    let common = *common;
                    let rest = |(_, branch): &(_, Vec<Wire>)| {
                        branch
                            .iter()
                            .copied()
                            .filter(|&wire| wire != common)
                            .collect()
                    };
                    let rest = self.factored(group.iter().map(rest).collect(), depth - 1);
                    self.gate(false, vec![common, rest])
                }
                _ => self.gate(false, std::mem::take(&mut group[0].1)),
            });
        }
        self.gate(true, inputs)
    }

    fn gate(&mut self, is_or: bool, mut inputs: Vec<Wire>) -> Wire {
        let decisive = Wire::FALSE.negated_if(is_or);
        inputs.retain(|&input| input != !decisive);
        inputs.sort_unstable();
        inputs.dedup();
        if inputs.first() == Some(&decisive) || inputs.windows(2).any(|pair| pair[0] == !pair[1]) {
            return decisive;
        } else if inputs.len() < 2 {
            return inputs.pop().unwrap_or(!decisive);
        }
        let hash = |is_or: bool, inputs: &[Wire]| FixedState::default().hash_one((is_or, inputs));
        let is_it = |&gate: &u32| {
            self.new.is_or(gate as usize) == is_or && self.new.inputs(gate as usize) == inputs
        };
        let key = hash(is_or, &inputs);
        if let Some(&gate) = self.gates.find(key, is_it) {
            return Wire::of(gate as usize);
        }
        let wire = self.new.push(is_or, inputs);
        let rehash = |&gate: &u32| {
            hash(
                self.new.is_or(gate as usize),
                self.new.inputs(gate as usize),
            )
        };
        self.gates.insert_unique(key, wire.signal() as u32, rehash);
        wire
    }
}
