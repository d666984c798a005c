//! A net while it is being grounded: gates in any order, which can gain inputs at any time.

use gdc_ir::logic::{Net, Wire};

#[derive(Default)]
pub(crate) struct Circuit {
    inputs: usize,
    /// By gate.
    is_or: Vec<bool>,
    /// Each a gate and one of its inputs.
    links: Vec<(Wire, Wire)>,
}

impl Circuit {
    pub(crate) fn new(inputs: usize) -> Self {
        Self {
            inputs,
            ..Self::default()
        }
    }

    pub(crate) fn size(&self) -> usize {
        self.links.len()
    }

    fn open(&mut self, is_or: bool) -> Wire {
        self.is_or.push(is_or);
        Wire::of(self.inputs + self.is_or.len() - 1)
    }

    /// A gate that holds when any of the inputs that it is given later does.
    pub(crate) fn open_or(&mut self) -> Wire {
        self.open(true)
    }

    pub(crate) fn link(&mut self, gate: Wire, input: Wire) {
        self.links.push((gate, input));
    }

    pub(crate) fn gate(&mut self, is_or: bool, a: Wire, b: Wire) -> Wire {
        let gate = self.open(is_or);
        self.links.extend([(gate, a), (gate, b)]);
        gate
    }

    pub(crate) fn both(&mut self, a: Wire, b: Wire) -> Wire {
        match (a, b) {
            (Wire::FALSE, _) | (_, Wire::TRUE) => a,
            (Wire::TRUE, _) | (_, Wire::FALSE) => b,
            _ => self.gate(false, a, b),
        }
    }

    pub(crate) fn either(&mut self, a: Wire, b: Wire) -> Wire {
        match (a, b) {
            (Wire::TRUE, _) | (_, Wire::FALSE) => a,
            (Wire::FALSE, _) | (_, Wire::TRUE) => b,
            _ => self.gate(true, a, b),
        }
    }

    /// The same gates, which are not yet in the order that evaluating needs.
    pub(crate) fn unordered(mut self) -> Net {
        self.links.sort_unstable();
        let (mut net, mut links) = (Net::new(self.inputs), self.links.into_iter().peekable());
        for is_or in self.is_or {
            let gate = Wire::of(net.signals());
            net.push(
                is_or,
                std::iter::from_fn(|| Some(links.next_if(|link| link.0 == gate)?.1)),
            );
        }
        net
    }
}
