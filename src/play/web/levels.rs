//! Who can be put in a seat from the page.

use serde::Serialize;

use crate::play::Seat;

const STOCK: [(&str, &str, &str); 6] = [
    ("human", "Person", ""),
    ("random", "Level 1", "plays at random"),
    ("osla", "Level 2", "looks one move ahead"),
    ("auto:iterations=200", "Level 3", "a short search"),
    ("auto", "Level 4", "a full search"),
    ("auto:seconds=5", "Level 5", "five seconds a move"),
];

#[derive(Serialize)]
pub(super) struct Level {
    /// As `--agents` takes it.
    pub(super) seat: String,
    pub(super) name: String,
    detail: &'static str,
    #[serde(skip)]
    parsed: Seat,
}

/// The stock ones, and those of the command line. No other text is ever parsed, since it might name a file.
#[derive(Serialize)]
pub(super) struct Levels(Vec<Level>);

impl Levels {
    pub(super) fn with(seats: &[Seat]) -> Self {
        let stock = STOCK.iter().filter_map(|&(seat, name, detail)| {
            Some(Level {
                seat: seat.to_owned(),
                name: name.to_owned(),
                detail,
                parsed: seat.parse().ok()?,
            })
        });
        let mut levels = Self(stock.collect());
        for seat in seats {
            if levels.find(&seat.to_string()).is_none() {
                levels.0.push(Level {
                    seat: seat.to_string(),
                    name: seat.to_string(),
                    detail: "",
                    parsed: seat.clone(),
                });
            }
        }
        levels
    }

    pub(super) fn find(&self, text: &str) -> Option<Seat> {
        let level = self.0.iter().find(|level| level.seat == text);
        level.map(|level| level.parsed.clone())
    }
}
