//! Flattens a parameter's shape into the plain things that may be written for it.

use super::{Param, Shape};

/// One thing that may be written in a place.
#[derive(Clone, Debug)]
pub(crate) struct Slot {
    pub(crate) label: Option<String>,
    /// A literal, keywords, a list, or a kind. A kind here means its own rows, without its conversions.
    pub(crate) shape: Shape,
    /// Whether it is reached through a kind's conversion, and so goes without saying once that kind is named.
    pub(crate) implied: bool,
}

impl Shape {
    pub(crate) fn slots(self) -> Vec<Slot> {
        let mut slots = Vec::new();
        self.add_slots(None, false, &mut slots);
        slots
    }

    fn add_slots(self, label: Option<&str>, implied: bool, slots: &mut Vec<Slot>) {
        let mut add = |shape| {
            slots.push(Slot {
                label: label.map(str::to_owned),
                shape,
                implied,
            })
        };
        match self {
            Shape::Optional(inner) => inner.add_slots(label, implied, slots),
            Shape::OneOrMany(item) => {
                let first = slots.len();
                item.add_slots(label, implied, slots);
                let list = Slot {
                    label: label.map(str::to_owned),
                    shape: Shape::List(item),
                    implied,
                };
                slots.insert((first + 1).min(slots.len()), list);
            }
            Shape::Choice(alternatives) => {
                for each in alternatives {
                    each.shape.add_slots(
                        Some(each.label).filter(|own| !own.is_empty()).or(label),
                        implied,
                        slots,
                    );
                }
            }
            Shape::Kind(kind) => {
                add(self);
                kind.from
                    .iter()
                    .for_each(|from| from.add_slots(label, true, slots));
            }
            _ => add(self),
        }
    }
}

impl Param {
    pub(crate) fn slots(&self) -> Vec<Slot> {
        let mut slots = Vec::new();
        self.shape
            .add_slots(self.label().as_deref(), false, &mut slots);
        slots
    }
}
