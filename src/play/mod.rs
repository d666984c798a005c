//! Playing a game with people at the table, and pictures of games that have been played.

mod choices;
mod heat;
mod record;
mod session;
mod trial;
mod web;

pub(crate) use choices::Choice;
pub(crate) use heat::heat_map;
pub(crate) use session::{Seat, Session};
pub(crate) use trial::trial_page;
pub(crate) use web::{Host, Server};
