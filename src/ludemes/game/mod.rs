//! A whole game or match, with its players and equipment.

mod components;
mod containers;
mod equipment;
mod matches;
mod names;
mod regions;
mod tables;
mod whole;

pub(super) use components::Flips;
pub(super) use equipment::{Equipment, Item};
pub(super) use regions::NamedRegion;
pub(super) use tables::Pair;
pub(super) use whole::{Games, Seat, Seats};
pub(crate) use whole::{Root, Subgame};

crate::ludemes::declare::topics!(whole, matches, equipment, components, containers, tables);
