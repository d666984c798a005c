//! `gdc tournament`

use std::path::PathBuf;

use gdc_agents::Strategy;
use gdc_analysis::balance::{Journal, Matchup, Record, Results, Standings, Tournament};
use gdc_engine::Game;
use gdc_render::{Section, balance_page};
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

use super::files::{Draft, Files, Kind, Target};
use super::input::{CacheFlags, GameFlags};
use super::output::{self, Format, FormatFlag, Out, counted, csv_row};
use super::sweep::{Skipped, SweepFlag, Variant};
use super::{Failure, Outcome};

/// More seatings than this are surely a mistake.
const MAX_MATCHUPS: u64 = 4096;

/// Play every ordered pairing of some agents; an interrupted run resumes when it is given again
#[derive(clap::Args)]
pub(super) struct Args {
    #[arg(value_name = "GAME", help = "The game to play")]
    game: PathBuf,

    /// As in auto,random,osla,alphabeta:depth=4,mcts:iterations=1000,model.json
    #[arg(
        long,
        value_delimiter = ',',
        default_value = "random,osla,mcts:iterations=200",
        value_name = "A,B"
    )]
    agents: Vec<Strategy>,

    /// How many games each matchup plays
    #[arg(long, default_value_t = 100, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=100_000_000))]
    games: u64,

    /// The seed of every choice and every roll
    #[arg(long, default_value_t = 0, value_name = "N")]
    seed: u64,

    #[command(flatten)]
    sweep: SweepFlag,

    /// Write a page with the tables, the starting board and plots
    #[arg(long, value_name = "FILE.html")]
    out: Option<PathBuf>,

    /// Write a row for every ply: move or capture, legal moves, and each player's pieces
    #[arg(long, value_name = "FILE.csv")]
    plies: Option<PathBuf>,

    #[command(flatten)]
    cache: CacheFlags,

    #[command(flatten)]
    flags: GameFlags,

    #[command(flatten)]
    format: FormatFlag,
}

fn begin_plies(file: &Target, players: usize) -> Outcome<Draft> {
    let headings = [
        "setup",
        "agents",
        "game",
        "ply",
        "mover",
        "kind",
        "legal_moves",
    ]
    .map(str::to_owned);
    let mut draft = file.draft()?;
    draft.write(csv_row(
        headings
            .into_iter()
            .chain((1..=players).map(|player| format!("pieces_p{player}"))),
    ))?;
    Ok(draft)
}

fn ply_rows(title: &str, matchup: &Matchup, number: u64, record: &Record) -> String {
    // The cells that every ply shares are quoted once.
    let opening = csv_row([title, &matchup.agents.join(" "), &number.to_string()]);
    let row = |(ply, each): (usize, &gdc_analysis::balance::Ply)| {
        let pieces: Vec<String> = each.pieces.iter().map(i32::to_string).collect();
        let kind = if each.capture { "capture" } else { "move" };
        format!(
            "{},{},{},{kind},{},{}\n",
            opening.trim_end(),
            ply + 1,
            each.mover,
            each.legal,
            pieces.join(",")
        )
    };
    record.plies.iter().enumerate().map(row).collect()
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let settings = self.flags.settings()?;
        let mut files = Files::for_games([&self.game], &settings).with_agents(&self.agents);
        let page_file = files.claim_if(self.out.as_deref(), Kind::Html)?;
        let plies_file = files.claim_if(self.plies.as_deref(), Kind::Csv)?;
        let mut skipped = Skipped::default();
        let variants = self.sweep.variants(&self.game, &settings, &mut skipped)?;
        for variant in &variants {
            self.agents
                .iter()
                .try_for_each(|agent| agent.check(&variant.game))?;
        }
        let [journal, journal_version_1] = self.journals(&variants);
        let tournament = Tournament {
            agents: &self.agents,
            games: self.games,
            seed: self.seed,
            journal: &journal,
            journal_version_1: &journal_version_1,
        };
        let matchups = variants
            .iter()
            .map(|variant| tournament.matchups(&variant.game))
            .fold(0, u64::saturating_add);
        if matchups > MAX_MATCHUPS {
            return Err(Failure::Usage(format!(
                "that is {matchups} seatings, and the limit is {MAX_MATCHUPS}; use fewer agents"
            )));
        }
        let resumed: u64 = variants
            .iter()
            .map(|variant| tournament.resumed(&variant.game))
            .sum();
        if resumed > 0 {
            output::note(format_args!(
                "Resuming after {}.",
                counted(resumed as usize, "finished game")
            ));
        }

        let players = variants
            .iter()
            .map(|variant| variant.game.players())
            .max()
            .unwrap_or(0);
        let mut plies = plies_file
            .map(|file| begin_plies(&file, players))
            .transpose()?;
        let (bar, mut results) = (
            output::progress(matchups * self.games, "Playing"),
            Vec::new(),
        );
        for Variant { title, game } in &variants {
            let inspect = |matchup: &Matchup, number, record: &Record| {
                plies
                    .iter_mut()
                    .try_for_each(|plies| plies.write(ply_rows(title, matchup, number, record)))
            };
            let Results { matchups, fault } = tournament.run(game, || bar.inc(1), inspect)?;
            if let Some(fault) = fault {
                let faults: u64 = matchups.iter().map(|matchup| matchup.faults).sum();
                let name = format!(
                    "{} of {title}, the first for this reason",
                    counted(faults as usize, "game")
                );
                bar.suspend(|| skipped.note(name, fault.into()));
            }
            results.push(matchups);
        }
        bar.finish_and_clear();

        self.print(&variants, &results)?;
        plies.map(Draft::finish).transpose()?;
        if let (Some(file), Some(first)) = (page_file, variants.first()) {
            let sections = variants.iter().zip(&results);
            let sections = sections.map(|(each, matchups)| Section {
                title: &each.title,
                game: &each.game,
                assessment: None,
                matchups,
            });
            file.save(balance_page(
                &format!("A tournament of {}", first.game.name()),
                None,
                &sections.collect::<Vec<_>>(),
            ))?;
        }
        journal.discard();
        journal_version_1.discard();
        skipped.outcome()
    }

    /// This run's journal, and the one that it would have had in version 1 of the format.
    fn journals(&self, variants: &[Variant]) -> [Journal; 2] {
        let Some(folder) = self.cache.folder() else {
            return Default::default();
        };
        let path = |rules: fn(&Game) -> u64, release: &str| {
            let rules: Vec<_> = variants
                .iter()
                .map(|variant| rules(&variant.game))
                .collect();
            let run =
                xxh3_64(format!("{rules:?} {:?} {} {release}", self.agents, self.seed).as_bytes());
            folder.join(format!("tournaments/{run:016x}.jsonl"))
        };
        let release = concat!(env!("CARGO_PKG_VERSION"), ", journal 2");
        let journal = Journal::open(&path(Game::digest, release)).unwrap_or_else(|error| {
            output::note(format_args!(
                "warning: this run cannot resume, since {} cannot be written: {error}",
                folder.display()
            ));
            Journal::default()
        });
        [
            journal,
            Journal::open_version_1(&path(Game::fingerprint, "0.1.0")).unwrap_or_default(),
        ]
    }

    fn print(&self, variants: &[Variant], results: &[Vec<Matchup>]) -> Outcome {
        let mut out = Out::new();
        if self.format.format == Format::Csv {
            out.csv(["setup"].into_iter().chain(Matchup::CSV_HEADINGS))?;
        }
        for (Variant { title, .. }, matchups) in variants.iter().zip(results) {
            let standings = Standings::of(matchups);
            match self.format.format {
                Format::Text => {
                    out.line(format_args!("{title}\n{}", Matchup::table(matchups).text()))?;
                    if let Some(table) = standings.table() {
                        out.line(table.text())?;
                    }
                }
                Format::Json => out.json(&json!({
                    "setup": title,
                    "matchups": matchups.iter().map(Matchup::json).collect::<Value>(),
                    "standings": standings.json(),
                }))?,
                Format::Csv => {
                    let mut rows = matchups.iter().flat_map(Matchup::csv_rows);
                    rows.try_for_each(|row| out.csv([title].into_iter().chain(&row)))?;
                }
            }
        }
        Ok(())
    }
}
