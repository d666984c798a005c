//! A game as one row of numbers: the concepts that it shows, the sizes of its parts, and what random play finds.
//!
//! The columns have Ludii's names, and are the same for every game.

mod counted;
mod played;
mod series;

use gdc_engine::{Concepts, Game, PlayError};

/// A column's name, and its value unless that does not apply to the game.
pub type Cell = (String, Option<f64>);

/// The row of a game, from at most so many random games. With none, it has only what the rules alone tell.
pub fn row(game: &Game, trials: u32, seed: u64) -> Result<Vec<Cell>, PlayError> {
    let shown = game.concepts();
    let boolean = |name: &str| (name.to_owned(), Some(u8::from(shown.contains(name)).into()));
    let mut row: Vec<Cell> = Concepts::all().names().map(boolean).collect();
    row.extend(counted::cells(game, shown));
    if trials > 0 {
        row.extend(played::cells(game, trials, seed)?);
    }
    Ok(row)
}

/// `None` if there are none.
fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let add = |(sum, count), value| (sum + value, count + 1.0);
    let (sum, count) = values.into_iter().fold((0.0, 0.0), add);
    (count > 0.0).then(|| sum / count)
}
