//! Playing a game with people at the table, and pictures of games that have been played.

mod choices;
mod events;
mod gauges;
mod heat;
mod record;
mod session;
mod trial;
mod web;
mod wording;

pub(crate) use choices::Choice;
pub(crate) use heat::heat_map;
pub(crate) use session::{Seat, Session};
pub(crate) use trial::Reel;
pub(crate) use web::{Host, Launch, Server, Shelf};
