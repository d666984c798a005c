//! `gdc serve`

use std::io::{self, BufRead};
use std::path::PathBuf;

use gdc_analysis::balance::Study;
use gdc_engine::board::{Relation, SiteType};
use gdc_engine::{Chance, Position, Script};
use gdc_source::{list_of, nearest};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::Outcome;
use super::input::{self, EngineFlags};
use super::output::Out;
use super::study::StudyFlags;
use crate::{Game, Settings, Source};

/// Play games for another program, by JSON lines on standard input and output
#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    engine: EngineFlags,

    /// The seed for chance that a request does not fix
    #[arg(long, default_value_t = 0, value_name = "N")]
    seed: u64,
}

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case")]
enum Request {
    Load(Load),
    Board,
    Start {
        draw: Option<u64>,
    },
    Moves {
        dice: Option<Vec<u32>>,
        draw: Option<u64>,
    },
    Play {
        r#move: usize,
    },
    Undo,
    Balance(Map<String, Value>),
}

#[derive(Deserialize)]
struct Load {
    path: Option<PathBuf>,
    text: Option<String>,
    #[serde(default)]
    options: Vec<String>,
    ruleset: Option<String>,
}

/// Each operation with its fields. Those of `balance` are its flags, which it checks itself.
const FIELDS: [(&str, &[&str]); 7] = [
    ("load", &["path", "text", "options", "ruleset"]),
    ("board", &[]),
    ("start", &["draw"]),
    ("moves", &["dice", "draw"]),
    ("play", &["move"]),
    ("undo", &[]),
    ("balance", &[]),
];

impl Request {
    /// A misspelt field would otherwise be taken for one that was left out.
    fn parse(line: &[u8]) -> Result<Self, String> {
        let malformed = |error| format!("not a request: {error}");
        let fields: Map<String, Value> = serde_json::from_slice(line).map_err(malformed)?;
        let unknown = |what: String, name: &str, known: &[&str]| match nearest(name, known) {
            Some(near) => format!("{what}; did you mean \"{near}\"?"),
            None if known.is_empty() => format!("{what}; it has none"),
            None => format!(
                "{what}; expected {}",
                list_of(known.iter().map(|name| format!("\"{name}\"")))
            ),
        };
        if let Some(op) = fields.get("op").and_then(Value::as_str) {
            let Some((_, known)) = FIELDS.iter().find(|(name, _)| *name == op) else {
                return Err(unknown(
                    format!("no operation is called \"{op}\""),
                    op,
                    &FIELDS.map(|(name, _)| name),
                ));
            };
            let is_stray = |name: &&String| {
                *name != "op" && op != "balance" && !known.contains(&name.as_str())
            };
            if let Some(name) = fields.keys().find(is_stray) {
                return Err(unknown(
                    format!("`{op}` has no field \"{name}\""),
                    name,
                    known,
                ));
            }
        }
        serde_json::from_value(fields.into()).map_err(malformed)
    }
}

type Reply = Result<Value, String>;

impl Args {
    pub(super) fn run(self) -> Outcome {
        let (settings, mut out) = (self.engine.settings()?, Out::new());
        let (mut lines, mut loaded, mut seeds) =
            (io::stdin().lock().split(b'\n'), None, self.seed..);
        // A position borrows its game, so each game has a round of the outer loop.
        loop {
            let game: Option<Game> = loaded.take();
            let mut position = None;
            while loaded.is_none() {
                let Some(line) = lines.next().transpose()? else {
                    return Ok(());
                };
                let reply = match (Request::parse(&line), &game) {
                    _ if line.trim_ascii().is_empty() => continue,
                    (Err(error), _) => Err(error),
                    (Ok(Request::Load(load)), _) => load
                        .compile(&settings)
                        .map(|game| introduce(loaded.insert(game))),
                    (Ok(request), Some(game)) => answer(request, game, &mut position, &mut seeds),
                    (Ok(_), None) => Err("no game is loaded".to_owned()),
                };
                out.json(&reply.unwrap_or_else(|error| json!({ "error": error })))?;
            }
        }
    }
}

impl Load {
    fn compile(self, settings: &Settings) -> Result<Game, String> {
        let source = match (self.path, self.text) {
            (Some(path), None) => input::read_named(&path)?,
            (None, Some(text)) => Source::new("text", text),
            _ => return Err("`load` needs either \"path\" or \"text\"".to_owned()),
        };
        let mut settings = settings.clone();
        settings.forget_defs();
        (settings.options, settings.ruleset) = (self.options, self.ruleset);
        Game::compile(&source, &settings).map_err(text)
    }
}

fn text(error: impl ToString) -> String {
    error.to_string()
}

fn introduce(game: &Game) -> Value {
    json!({ "name": game.name(), "players": game.players(), "concepts": game.concepts() })
}

fn answer(
    request: Request,
    game: &Game,
    position: &mut Option<Position>,
    seeds: &mut impl Iterator<Item = u64>,
) -> Reply {
    match (request, position) {
        (Request::Load(_) | Request::Board, _) => Ok(board(game)),
        (Request::Start { draw }, position) => {
            let mut chance = Chance::seeded(seeds.next().unwrap_or_default());
            chance.script = Script {
                dice: draw.map(|_| Vec::new()),
                draw,
            };
            Ok(show(
                position.insert(game.start_with(chance).map_err(text)?),
            ))
        }
        (Request::Balance(fields), _) => Study::from(StudyFlags::from_fields(&fields)?)
            .assess(game, &|| {})
            .map(|assessment| assessment.json())
            .map_err(text),
        (_, None) => Err("no game has been started".to_owned()),
        (Request::Moves { dice, draw }, Some(position)) => {
            position.fix_chance(Script { dice, draw });
            let (moves, texts) = (
                position.moves().map_err(text)?,
                position.move_texts().map_err(text)?,
            );
            let moves = moves.into_iter().zip(texts).map(|(listed, text)| {
                match (listed.from(), listed.to()) {
                    _ if listed.is_pass() => json!({ "pass": true, "text": text }),
                    (None, None) => json!({ "text": text }),
                    (from, to) => json!({ "from": from.or(to), "to": to.or(from), "text": text }),
                }
            });
            let (mut reply, dice) = (
                json!({ "moves": moves.collect::<Vec<_>>() }),
                position.dice().map_err(text)?,
            );
            if !dice.is_empty() {
                reply["dice"] = dice.into();
            }
            Ok(reply)
        }
        (Request::Play { r#move }, Some(position)) => {
            position.play(r#move).map(|()| show(position)).map_err(text)
        }
        (Request::Undo, Some(position)) => position
            .undo()
            .then(|| show(position))
            .ok_or_else(|| text("there is no move to undo")),
    }
}

fn board(game: &Game) -> Value {
    let spec = &game.schema().board;
    let [cells, vertices, edges] = SiteType::VALUES.map(|on| spec.board.sites(on).count());
    let sites = spec.board.sites(spec.default_type);
    let each = (0..sites.count() as u32)
        .map(|site| json!({ "label": sites.label(site), "adjacent": sites.neighbours(site, Relation::Adjacent) }));
    json!({ "cells": cells, "vertices": vertices, "edges": edges, "sites": each.collect::<Vec<_>>() })
}

fn show(position: &Position) -> Value {
    let run = |&(name, count): &(&str, usize)| {
        if count > 1 {
            format!("{name}*{count}")
        } else {
            name.to_owned()
        }
    };
    let sites = position.sites().into_iter();
    let pieces: Map<_, _> = sites
        .map(|site| {
            (
                site.id,
                site.pieces
                    .iter()
                    .map(run)
                    .collect::<Vec<_>>()
                    .join("/")
                    .into(),
            )
        })
        .collect();
    let players = 1..=position.game().players();
    let mut shown = json!({ "pieces": pieces });
    for (id, levels) in position.markings() {
        for (index, field) in ["states", "rotations", "values"].into_iter().enumerate() {
            if levels.iter().any(|marks| marks[index] != 0) {
                shown[field][&id] = levels.iter().map(|marks| marks[index]).collect();
            }
        }
    }
    match position.ranking() {
        Some(ranking) => shown["ranking"] = ranking.into(),
        None => shown["mover"] = position.mover().into(),
    }
    shown["scores"] = players
        .clone()
        .map(|player| position.score(player))
        .collect();
    if let Some(payoffs) = position.payoffs() {
        shown["payoffs"] = payoffs.into();
    }
    let (amounts, pot) = position.stakes();
    if pot != 0 || amounts.iter().any(|&amount| amount != 0) {
        (shown["amounts"], shown["pot"]) = (amounts.into(), pot.into());
    }
    if players
        .clone()
        .any(|player| position.seat_of(player) != player)
    {
        shown["seats"] = players.map(|player| position.seat_of(player)).collect();
    }
    shown
}
