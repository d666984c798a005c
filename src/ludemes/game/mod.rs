//! A whole game or match, with its players and equipment.

mod components;
mod containers;
mod equipment;
mod names;
mod tables;
mod whole;

pub(crate) use whole::{Root, Subgame};

crate::check::topics!(whole, equipment, components, containers, tables);
