//! `gdc render`

use std::path::PathBuf;

use gdc_agents::Strategy;
use gdc_analysis::structure::Structure;
use gdc_render::{Artist, Design};
use gdc_source::printable_lines;

use super::design::DesignFlags;
use super::files::{Files, Kind};
use super::moment::StartFlags;
use super::output::Out;
use super::{Failure, Outcome, input};
use crate::Game;
use crate::play::{Reel, Seat, Session, heat_map};

/// Draw a game, as SVG
#[derive(clap::Args)]
pub(super) struct Args {
    /// A .lud file, a bundled game, or - for standard input
    game: PathBuf,

    /// Write to this file, not to standard output
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,

    /// Draw the position after this many moves, not the start
    #[arg(long, value_name = "N", group = "subject")]
    plies: Option<u32>,

    /// Write a whole game as an HTML page to step through
    #[arg(long, group = "subject")]
    trial: bool,

    /// In a trial, do not let pieces grow as they capture or fade as their chances fall
    #[arg(long, requires = "trial")]
    plain: bool,

    /// Draw how many moves end on each site in this many games
    #[arg(long, value_name = "GAMES", group = "subject", value_parser = clap::value_parser!(u32).range(1..))]
    heat: Option<u32>,

    /// Write the board graph in Graphviz's DOT language
    #[arg(long, group = "subject")]
    dot: bool,

    /// Who makes the moves, by seat; the last fills any seats that remain
    #[arg(
        long,
        value_name = "A,B,...",
        value_delimiter = ',',
        default_value = "random"
    )]
    agents: Vec<Strategy>,

    /// The seed of the dice and of the agents
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    #[command(flatten)]
    flags: StartFlags,

    #[command(flatten)]
    design: DesignFlags,
}

fn artist(session: &Session, design: &Design) -> Outcome<Artist> {
    Artist::new(&session.position, design).map_err(Failure::Usage)
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let settings = self.flags.settings()?;
        let kind = if self.dot {
            Kind::Dot
        } else if self.trial {
            Kind::Html
        } else {
            Kind::Svg
        };
        let mut files = Files::for_games([&self.game], &settings).with_agents(&self.agents);
        let out = files.claim_if(self.out.as_deref(), kind)?;
        let game = Game::compile(&input::read(&self.game, &settings)?, &settings)?;
        self.agents
            .iter()
            .try_for_each(|agent| agent.check(&game))?;
        let design = Design::from(self.design);
        let seats: Vec<Seat> = self.agents.iter().cloned().map(Seat::Agent).collect();
        let mut session = Session::new(&game, &seats, self.seed)?;
        if game.site_count() == 0 && !self.trial {
            let lack = match artist(&session, &design)?.has_picture() {
                true if self.dot || self.heat.is_some() => Some("it has no sites to draw"),
                true => None,
                false => Some("there is nothing to draw"),
            };
            if let Some(lack) = lack.filter(|_| game.logic().is_some()) {
                return Err(Failure::Condition(format!(
                    "no relation of this game of GDL looks like a board, so {lack}"
                )));
            }
        }
        let picture = if self.dot {
            let graph = Structure::of(&session.position, 0)
                .graph
                .without(&design.ignored)
                .map_err(Failure::Usage)?;
            printable_lines(&graph.to_dot())
        } else if self.trial {
            // A mistake in the design is the user's, and is told before a game is played for nothing.
            artist(&session, &design)?;
            let reel = Reel::new(&game, design).played_by(session, self.plain, self.seed)?;
            reel.page().map_err(Failure::Condition)?
        } else if let Some(games) = self.heat {
            artist(&session, &design)?.svg(
                game.name(),
                &heat_map(&game, &self.agents, games, self.seed)?,
            )
        } else {
            while session.log().len() < self.plies.unwrap_or(0) as usize && !session.is_over() {
                session.play_agent()?;
            }
            let scene = session.scene()?;
            artist(&session, &design)?.svg(game.name(), &scene)
        };
        match out {
            Some(file) => file.save(picture),
            None => Out::new().text(picture),
        }
    }
}
