//! A net as text, for people to read.

use std::fmt::{self, Display, Write};

use super::{Logic, Wire};

impl Logic {
    /// What an input stands for, or the number of a gate.
    fn signal_name(&self, signal: usize) -> String {
        let offer = self.roles.iter().find_map(|role| {
            let offer = role.offers.get(signal.checked_sub(role.first_input)?)?;
            Some(format!(
                "(does {} {})",
                role.name, self.moves[offer.number as usize]
            ))
        });
        match signal.checked_sub(1).map(|fact| self.facts.get(fact)) {
            None => "false".to_owned(),
            Some(Some(fact)) => format!("(true {})", fact.name),
            Some(None) => offer.unwrap_or_else(|| format!("g{}", signal - self.net.first_gate())),
        }
    }

    pub(crate) fn wire_name(&self, wire: Wire) -> String {
        match wire {
            Wire::TRUE => "true".to_owned(),
            _ if wire.is_negated() => format!("(not {})", self.signal_name(wire.signal())),
            _ => self.signal_name(wire.signal()),
        }
    }

    /// All that the net is asked, by name.
    fn outputs(&self) -> Vec<(String, Wire)> {
        let mut outputs = vec![("terminal".to_owned(), self.terminal)];
        for role in &self.roles {
            let about =
                |relation: &str, what: &dyn Display| format!("({relation} {} {what})", role.name);
            let offers = role.offers.iter();
            outputs.extend(
                offers.map(|it| (about("legal", &self.moves[it.number as usize]), it.legal)),
            );
            outputs.extend(
                role.goals
                    .iter()
                    .map(|(goal, wire)| (about("goal", goal), *wire)),
            );
            let percepts = role.percepts.iter().zip(&self.next[role.percept_bits()]);
            outputs.extend(percepts.map(|(name, &wire)| (about("sees", name), wire)));
        }
        let facts = self.facts.iter().zip(&self.next);
        outputs.extend(facts.map(|(fact, &wire)| (format!("(next {})", fact.name), wire)));
        outputs
    }

    /// The net in Graphviz's DOT language. A dashed edge negates.
    pub fn to_dot(&self) -> String {
        let (mut text, net) = ("digraph {\n    rankdir = LR\n".to_owned(), &self.net);
        let mut node = |id: &dyn Display, label: &str, shape: &str, inputs: &[Wire]| {
            let label = label.replace('\\', "\\\\").replace('"', "\\\"");
            _ = writeln!(text, "    {id} [ label = \"{label}\", shape = {shape} ]");
            for input in inputs {
                let style = if input.is_negated() {
                    " [ style = dashed ]"
                } else {
                    ""
                };
                _ = writeln!(text, "    {} -> {id}{style}", input.signal());
            }
        };
        for signal in 0..net.signals() {
            match signal < net.first_gate() {
                true => node(&signal, &self.signal_name(signal), "box", &[]),
                false => node(
                    &signal,
                    self.connective(signal),
                    "ellipse",
                    net.inputs(signal),
                ),
            }
        }
        for (id, (name, wire)) in (net.signals()..).zip(self.outputs()) {
            node(&id, &name, "box", &[wire]);
        }
        text + "}\n"
    }

    fn connective(&self, gate: usize) -> &'static str {
        if self.net.is_or(gate) { "or" } else { "and" }
    }
}

/// A line for each gate, and then for each output.
impl Display for Logic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for gate in self.net.first_gate()..self.net.signals() {
            write!(
                f,
                "  {} = ({}",
                self.signal_name(gate),
                self.connective(gate)
            )?;
            for &input in self.net.inputs(gate) {
                write!(f, " {}", self.wire_name(input))?;
            }
            writeln!(f, ")")?;
        }
        let line = |(name, wire)| writeln!(f, "  {name} = {}", self.wire_name(wire));
        self.outputs().into_iter().try_for_each(line)
    }
}
