//! A whole game as a page to step through, in which pieces grow as they capture and fade as their side's chances fall.

use std::collections::BTreeMap;

use gdc_engine::schema::Place;
use gdc_engine::{PlayError, Position, mix};
use gdc_render::report::{document, escaped, script_data};
use gdc_render::{Artist, Scene, Sheet};
use rayon::prelude::*;
use serde::Serialize;

use super::Session;

/// Chances are estimated at no more positions than this, each by this many random games.
const ESTIMATES: usize = 100;
const PLAYOUTS: u64 = 64;

#[derive(Serialize)]
struct Frame {
    caption: String,
    /// From player 1.
    chances: Vec<f64>,
    /// The markup of each place that differs from the frame before.
    changes: Vec<(Place, String)>,
}

/// Each player's share of first places in random games from here.
fn chances(position: &Position, seed: u64) -> Result<Vec<f64>, PlayError> {
    let players = position.schema().players;
    let mut shares = vec![0.0; players as usize];
    for playout in 0..PLAYOUTS {
        let mut ending = position.clone();
        ending.reseed(mix(seed, playout));
        ending.playout()?;
        let mut firsts: Vec<usize> = ending.winners().collect();
        if firsts.is_empty() && players > 1 {
            firsts.extend(1..=players as usize);
        }
        firsts.iter().for_each(|&player| {
            shares[player - 1] += 1.0 / (firsts.len() as u64 * PLAYOUTS) as f64
        });
    }
    Ok(shares)
}

/// Carries the tallies of captures over from one scene to the next, and credits the piece that moved with any new ones.
fn tally_captures(artist: &Artist, before: &Scene, after: &mut Scene, mover: i32) {
    let taken = (artist.rivals(before, mover) - artist.rivals(after, mover)).clamp(0, 1000) as u32;
    let mut tallies = before.captures.clone();
    tallies.retain(|&place, _| artist.owner_at(before, place) == artist.owner_at(after, place));
    if let (Some(from), Some(&to)) = (after.last.first(), after.last.last())
        && artist.owner_at(after, to) == Some(mover)
    {
        tallies.insert(to, before.captures.get(from).copied().unwrap_or(0) + taken);
    }
    after.captures = tallies;
}

/// Lets the agents of a new session play it out. A `plain` page draws every piece at its usual size and strength.
/// Of a match, only the first game is shown.
pub(crate) fn trial_page(
    artist: &Artist,
    mut session: Session,
    plain: bool,
    seed: u64,
) -> Result<String, PlayError> {
    let (mut scenes, mut positions) = (vec![session.scene()?], vec![(0, session.position.clone())]);
    let mut stride = 1;
    let mut captions = vec![format!("Start. {}", session.status())];
    while session.agent().is_some() {
        let mover = session.mover() as i32;
        session.play_agent()?;
        if !artist.can_draw(&session.position) {
            break;
        }
        let mut scene = session.scene()?;
        if !plain {
            tally_captures(artist, &scenes[scenes.len() - 1], &mut scene, mover);
        }
        captions.push(format!(
            "{}. {}. {}",
            scenes.len(),
            session.log().next_back().unwrap_or_default(),
            session.status()
        ));
        scenes.push(scene);
        if positions.len() >= ESTIMATES {
            stride *= 2;
            positions.retain(|&(ply, _)| usize::is_multiple_of(ply, stride));
        }
        // The last position is always estimated, since there the result is known.
        let ply = scenes.len() - 1;
        if ply.is_multiple_of(stride) || session.is_over() {
            positions.push((ply, session.position.clone()));
        }
    }
    let estimate =
        |(ply, position): (usize, Position)| Ok((ply, chances(&position, mix(seed, ply as u64))?));
    let estimates = positions
        .into_par_iter()
        .map(estimate)
        .collect::<Result<BTreeMap<_, _>, PlayError>>()?;

    let last = scenes.len() - 1;
    let sheet = Sheet::new(artist, &scenes);
    let (title, mut frames, mut shown) = (session.game.name(), Vec::new(), Vec::new());
    let board = sheet.svg(title, &scenes[0]);
    for (ply, (mut scene, caption)) in scenes.into_iter().zip(captions).enumerate() {
        let chances = estimates
            .range(..=ply)
            .next_back()
            .map_or(Vec::new(), |(_, chances)| chances.clone());
        if !plain {
            scene.solidity = chances
                .iter()
                .map(|chance| (chance * chances.len() as f64).min(1.0))
                .collect();
        }
        let contents = sheet.contents(&scene);
        let changes = contents
            .iter()
            .enumerate()
            .filter(|&(index, now)| shown.get(index) != Some(now));
        frames.push(Frame {
            caption,
            chances,
            changes: changes.map(|(_, now)| now.clone()).collect(),
        });
        shown = contents;
    }
    let data = script_data(serde_json::json!(frames));
    let meaning = if plain {
        ""
    } else {
        " Pieces grow as they capture, and fade as their side's chances fall."
    };
    let body = format!(
        "<h1>{}</h1>\n<p id=\"caption\" role=\"status\"></p>\n<div id=\"controls\">\
         <button id=\"back\">Back</button><button id=\"run\">Play</button><button id=\"forward\">Forward</button>\
         <input id=\"ply\" type=\"range\" min=\"0\" max=\"{last}\" value=\"0\" aria-label=\"Move\"></div>\n\
         <div id=\"picture\">{board}</div>\n<p id=\"chances\"></p>\n\
         <p>Chances are each player's share of first places in {PLAYOUTS} random games.{meaning}</p>\n\
         <script id=\"frames\" type=\"application/json\">{data}</script>\n<script type=\"module\">\n{}</script>",
        escaped(title),
        include_str!("trial.js"),
    );
    Ok(document(title, include_str!("trial.css"), &body))
}
