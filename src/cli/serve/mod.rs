//! `gdc serve`

mod playing;
mod request;

use std::collections::HashMap;
use std::io::{self, BufRead};

use gdc_analysis::balance::Study;
use gdc_analysis::distance::Metric;
use gdc_engine::board::{Relation, SiteType};
use gdc_engine::{Chance, Script};
use rayon::prelude::*;
use serde_json::{Value, json};

use self::playing::Playing;
use self::request::{ChanceMode, Distance, Load, Reply, Request};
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

struct Server {
    settings: Settings,
    seed: u64,
    /// How many games have begun with no seed of their own.
    starts: u64,
    game: Option<Game>,
    /// By number. The one that `start` made is 0.
    positions: HashMap<u64, Playing>,
    copies: u64,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let mut server = Server {
            settings: self.engine.settings()?,
            seed: self.seed,
            starts: 0,
            game: None,
            positions: HashMap::new(),
            copies: 0,
        };
        let mut out = Out::new();
        for line in io::stdin().lock().split(b'\n') {
            let line = line?;
            if !line.trim_ascii().is_empty() {
                out.json(
                    &server
                        .answer(&line)
                        .unwrap_or_else(|refusal| json!(refusal)),
                )?;
            }
        }
        Ok(())
    }
}

impl Server {
    fn answer(&mut self, line: &[u8]) -> Reply {
        let ((request, number), own_seed) = (Request::parse(line)?, self.seed);
        match request {
            Request::Load(load) => self.load(load),
            Request::Check(load) => {
                let (source, settings) = load.read(&self.settings)?;
                let found = source.check(&settings);
                Ok(json!({ "ok": !found.has_errors(), "diagnostics": found.messages() }))
            }
            Request::Distance(request) => distance(request, &self.settings),
            Request::Board => Ok(board(self.game()?)),
            Request::Balance(fields) => {
                let (game, study) = (self.game()?, Study::from(StudyFlags::from_fields(&fields)?));
                Ok(study.assess(game, &|| {})?.json())
            }
            Request::Start { seed, draw, chance } => self.start(seed, draw, chance),
            Request::Copy => {
                let copy = self.position(number)?.copy();
                self.copies += 1;
                self.positions.insert(self.copies, copy);
                Ok(json!({ "position": self.copies }))
            }
            Request::Drop => {
                self.position(number)?;
                self.positions.remove(&number);
                Ok(json!({}))
            }
            Request::Moves { dice, draw } => self.position(number)?.moves(Script { dice, draw }),
            Request::Play { r#move } => self.position(number)?.play(r#move),
            Request::Legal => self.position(number)?.legal(),
            Request::Step { moves } => self.position(number)?.step(&moves),
            Request::Undo => self.position(number)?.undo(),
            Request::Why { r#move } => self.position(number)?.why(r#move.as_deref()),
            Request::Eval { expression } => {
                let game = self.game()?.clone();
                self.position(number)?.eval(&game, &expression)
            }
            Request::View { player } => self.position(number)?.view(player),
            Request::Choose { agent, seed } => {
                (self.position(number)?).choose(&agent, seed.unwrap_or(own_seed))
            }
            Request::Playout { count, seed } => {
                (self.position(number)?).playout(count.unwrap_or(1), seed.unwrap_or(own_seed))
            }
        }
    }

    fn game(&self) -> Reply<&Game> {
        Ok(self.game.as_ref().ok_or("no game is loaded")?)
    }

    fn position(&mut self, number: u64) -> Reply<&mut Playing> {
        self.game()?;
        self.positions.get_mut(&number).ok_or_else(|| match number {
            0 => "no game has been started".into(),
            _ => format!("there is no position {number}").into(),
        })
    }

    fn load(&mut self, load: Load) -> Reply {
        let (source, settings) = load.read(&self.settings)?;
        let game = self.game.insert(Game::compile(&source, &settings)?);
        self.positions.clear();

        Ok(json!({
            "name": game.name(),
            "players": game.players(),
            "roles": game.roles(),
            "concepts": game.concepts(),
        }))
    }

    fn start(&mut self, seed: Option<u64>, draw: Option<u64>, mode: ChanceMode) -> Reply {
        let game = self.game()?;
        let playing = match mode {
            ChanceMode::Explicit if draw.is_some() => {
                return Err("with explicit chance, `play` makes the draws".into());
            }
            ChanceMode::Explicit => Playing::explicit(game.start_explicitly()?),
            ChanceMode::Sampled => {
                let mut chance =
                    Chance::seeded(seed.unwrap_or(self.seed.wrapping_add(self.starts)));
                chance.script = Script {
                    dice: draw.map(|_| Vec::new()),
                    draw,
                };
                let started = game.start_with(chance);
                self.starts += u64::from(seed.is_none());
                Playing::sampled(started?)
            }
        };
        let shown = playing.show();
        self.positions.insert(0, playing);
        Ok(shown)
    }
}

impl Load {
    fn read(self, settings: &Settings) -> Reply<(Source, Settings)> {
        let source = match (self.path, self.text) {
            (Some(path), None) => input::read_named(&path, settings)?,
            (None, Some(text)) => Source::new("text", text),
            _ => return Err("`load` needs either \"path\" or \"text\"".into()),
        };
        let mut settings = settings.clone();
        settings.forget_defs();
        (settings.options, settings.ruleset) = (self.options, self.ruleset);
        Ok((
            source,
            self.start.into_iter().fold(settings, Settings::position),
        ))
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

fn distance(request: Distance, settings: &Settings) -> Reply {
    let metric = (request.metric.as_deref()).map_or(Ok(Metric::default()), str::parse);
    let mut metric = metric
        .map_err(|error| error.to_string())?
        .seed(request.seed);
    match request.trials {
        Some(trials @ 1..=10_000) => metric = metric.trials(trials),
        Some(_) => return Err("\"trials\" must be from 1 to 10000".into()),
        None => {}
    }
    let profile = |game: Value| {
        let load = match game {
            Value::String(path) => Load {
                path: Some(path.into()),
                ..Load::default()
            },
            fields => serde_json::from_value(fields).map_err(|why| format!("not a game: {why}"))?,
        };
        let (source, settings) = load.read(settings)?;
        Ok(metric.profile(&*Game::compile(&source, &settings)?)?)
    };
    let profiles: Vec<Reply<_>> = request.games.into_par_iter().map(profile).collect();
    let profiles = profiles.into_iter().collect::<Reply<Vec<_>>>()?;
    let row = |a| profiles.iter().map(|b| metric.distance(a, b)).collect();
    Ok(json!({ "matrix": profiles.par_iter().map(row).collect::<Vec<Value>>() }))
}
