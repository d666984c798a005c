//! Move concepts as coarse as Sondermann et al.'s. They are read from the board, so the ludeme that made a move, its
//! direction and its reach play no part.

use gdc_engine::{Game, PlayError};

use super::events::Event;
use crate::distance::trials::Sampling;

/// The concepts of a move. A pass has none, and nor has a move that changes nothing that they name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::distance) struct Deeds(u16);

type Test = fn(&Event) -> bool;

fn did(event: &Event, effects: &[&str]) -> bool {
    effects.iter().any(|effect| event.effects.contains(effect))
}

fn travels(event: &Event) -> bool {
    matches!(
        event.deed,
        "moves a piece" | "spreads to another site" | "races along a track" | "enters a track"
    )
}

#[rustfmt::skip]
const CONCEPTS: [(&str, Test); 12] = [
    ("add", |event| event.deed == "places a piece" || did(event, &["adds a piece elsewhere"])),
    ("move", travels),
    ("to an empty site", |event| travels(event) && event.lands_on_empty),
    ("by a roll", |event| event.has_dice),
    ("sow", |event| event.deed == "sows"),
    ("capture", |event| event.takes),
    ("remove", |event| event.deed == "takes a piece off the board"),
    ("promote", |event| event.promotion.is_some()),
    ("alter", |event| did(event, &["converts a piece", "alters another piece"])
        || event.deed == "changes a piece" && event.promotion.is_none()),
    ("select", |event| event.deed.starts_with("points at")),
    ("bet", |event| event.bets),
    ("move again", |event| event.keeps_turn),
];

impl Deeds {
    fn of(event: &Event) -> Self {
        if matches!(event.deed, "has to pass" | "passes by choice") {
            return Self::default();
        }
        let bits = CONCEPTS.iter().zip(0..);
        Self(
            bits.map(|((_, test), bit)| u16::from(test(event)) << bit)
                .sum(),
        )
    }

    pub(in crate::distance) fn is_empty(&self) -> bool {
        self.0 == 0
    }

    pub(in crate::distance) fn names(self) -> impl Iterator<Item = &'static str> {
        let bits = CONCEPTS.iter().zip(0..);
        bits.filter_map(move |(concept, bit)| (self.0 >> bit & 1u16 == 1).then_some(concept.0))
    }
}

/// The concepts of each move of each trial.
pub(in crate::distance) fn traces(
    game: &Game,
    sampling: &Sampling,
) -> Result<Vec<Vec<Deeds>>, PlayError> {
    let mut observer = super::Observer::of(&game.start(sampling.seed)?);
    let trials = sampling.play(game, |position, choice| {
        Ok(Deeds::of(&observer.play(position, choice)?))
    })?;
    Ok(trials.into_iter().map(|trial| trial.plies).collect())
}
