//! `gdc eval`

use std::path::PathBuf;

use gdc_engine::schema::Place;
use gdc_engine::{Position, StateView};
use gdc_render::{Artist, Design, Scene};

use super::files::{Files, Kind};
use super::moment::MomentFlags;
use super::output::{Format, FormatFlag, Out};
use super::{Failure, Outcome};
use crate::{Evaluated, Valued};

/// Give the value of an expression in a position, with a region drawn on the board
#[derive(clap::Args)]
pub(super) struct Args {
    /// A .lud file, a bundled game, or - for standard input
    game: PathBuf,
    /// A number, condition, region, array or rule, as in "(sites Empty)". It may use the game's defines
    #[arg(allow_negative_numbers = true)]
    expression: String,
    /// Draw the position, with any region, as SVG in this file
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    #[command(flatten)]
    moment: MomentFlags,
    #[command(flatten)]
    format: FormatFlag,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let mut files = Files::default().reading("the game", [&self.game]);
        let picture = files.claim_if(self.out.as_deref(), Kind::Svg)?;
        let ((game, mut position), mut out) = (self.moment.reach(&self.game)?, Out::new());
        let found = game.eval(&mut position, &self.expression)?;
        if let Some(file) = picture {
            let (artist, mut scene) = easel(&mut position)?;
            scene.last = places(&position, &found);
            file.save(artist.svg(game.name(), &scene))?;
        }
        match self.format.format {
            Format::Text => show(&mut position, &found, &mut out),
            Format::Json => out.json(&found),
            Format::Csv => out.csv(["value"]).and_then(|()| out.csv([found.text])),
        }
    }
}

fn easel(position: &mut Position) -> Outcome<(Artist, Scene)> {
    let state = &position.after_roll()?;
    let schema = position.schema();
    let artist = Artist::new(position, &Design::default()).map_err(Failure::Usage)?;
    Ok((artist, Scene::of(StateView { schema, state }, &[])))
}

fn places(position: &Position, found: &Evaluated) -> Vec<Place> {
    let (Valued::Region(sites), layer) = (&found.value, position.schema().layout.default_layer())
    else {
        return Vec::new();
    };
    let sites = sites.iter().filter(|&&site| layer.has(site));
    sites.map(|&site| layer.place(site)).collect()
}

pub(super) fn show(position: &mut Position, found: &Evaluated, out: &mut Out) -> Outcome {
    out.line(gdc_source::printable(&found.text))?;
    let region = places(position, found);
    if region.is_empty() {
        return Ok(());
    }
    let (artist, scene) = easel(position)?;
    out.text(format_args!("\n{}", artist.text_marking(&scene, &region)))
}
