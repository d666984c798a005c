//! `gdc solve`, for a deduction puzzle.

use std::time::Instant;

use gdc_engine::Position;
use gdc_puzzle::{Puzzle, Stop};
use gdc_render::{Artist, Design, Scene, place_names};
use gdc_source::printable;
use serde_json::{Map, Value, json};

use super::output::{Format, Out};
use super::{Failure, Outcome};
use crate::Game;

/// So many of the sites where two solutions differ are named.
const NAMED: usize = 12;

/// Tells whether it has no solution, one or more, from the start or from a position.
pub(super) fn run(
    game: &Game,
    puzzle: &Puzzle,
    from: Option<Position>,
    deadline: Instant,
    format: Format,
) -> Outcome {
    let start = from.map_or_else(|| game.start(0), Ok)?;
    let solutions =
        (puzzle.solve(start.state(), 2, deadline)).map_err(|fault| start.fault(fault))?;
    let solved = |filling: &Vec<_>| start.showing(puzzle.filled(start.state(), filling));
    let found: Vec<Position> = solutions.found.iter().map(solved).collect();
    let is_settled = matches!(solutions.stop, Stop::Exhausted | Stop::Enough);
    let mut out = Out::new();
    match format {
        Format::Json => out.json(&json!({
            "solved": is_settled,
            "solutions": is_settled.then_some(found.len()),
            "solution": found.first().map(pieces),
            "other_solution": found.get(1).map(pieces),
            "values": (is_settled || !found.is_empty()).then(|| [f64::from(!found.is_empty())]),
        })),
        Format::Csv => {
            out.csv(["solution", "site", "value"])?;
            (1..)
                .zip(&found)
                .try_for_each(|(number, position): (u8, _)| {
                    let mut sites = position.referees_view().pieces.into_iter();
                    sites.try_for_each(|(site, value)| out.csv([number.to_string(), site, value]))
                })
        }
        Format::Text => {
            let verdict = match (solutions.stop, found.len()) {
                (Stop::Exhausted, 0) => "has no solution",
                (Stop::Exhausted, _) => "has exactly one solution",
                (Stop::Enough, _) => "has more than one solution",
                (Stop::TooLarge, _) => "has too many constraints to solve",
                (Stop::OutOfTime, 0) => "was not solved in time; try more --seconds",
                (Stop::OutOfTime, _) => {
                    "has a solution, and there was no time to rule out a second"
                }
            };
            out.line(format_args!("{} {verdict}", printable(game.name())))?;
            let artist = Artist::new(&start, &Design::default()).map_err(Failure::Usage)?;
            for position in &found {
                out.text(format_args!(
                    "\n{}",
                    artist.text(&Scene::of(position.state_view(), &[1]))
                ))?;
            }
            let [first, second] = &solutions.found[..] else {
                return Ok(());
            };
            let names = place_names(start.schema());
            let differing = first.iter().zip(second).filter(|(a, b)| a != b);
            let mut sites: Vec<&str> = differing.map(|(a, _)| &*names[usize::from(a.0)]).collect();
            if sites.len() > NAMED {
                sites.splice(NAMED.., ["..."]);
            }
            out.line(format_args!("\nThese two differ at {}", sites.join(" ")))
        }
    }
}

fn pieces(position: &Position) -> Map<String, Value> {
    let sites = position.referees_view().pieces.into_iter();
    sites.map(|(site, value)| (site, value.into())).collect()
}
