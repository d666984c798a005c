//! The flags of the commands that draw a game.

use std::str::FromStr;

use gdc_render::{Colour, Design, Layout, Shape, Style};

#[derive(clap::Args)]
#[command(next_help_heading = "Design")]
pub(super) struct DesignFlags {
    /// How to draw the board [default: face for a game on cells, otherwise node]
    #[arg(long, value_enum)]
    style: Option<Style>,

    /// Where to put the sites
    #[arg(long, value_enum, default_value_t)]
    layout: Layout,

    /// Draw from the rules alone: polygons for pieces, relations on the board, and no use of the metadata
    #[arg(long = "abstract")]
    is_abstract: bool,

    /// Leave a relation out of the board graph; `gdc structure` lists them
    #[arg(long, value_name = "RELATION", value_delimiter = ',')]
    ignore: Vec<String>,

    /// Give a piece or a player a shape, as in King=star, P1=circle or Pawn=6
    #[arg(long, value_name = "WHO=SHAPE", value_delimiter = ',', value_parser = assignment::<Shape>)]
    shape: Vec<(String, Shape)>,

    /// Give a piece or a player a colour, as in P1=red or Seed=#806040
    #[arg(long, alias = "color", value_name = "WHO=COLOUR", value_delimiter = ',', value_parser = assignment::<Colour>)]
    colour: Vec<(String, Colour)>,

    /// Give a piece or a player a size from 1 to 10, as in Pawn=5
    #[arg(long, value_name = "WHO=SIZE", value_delimiter = ',', value_parser = size)]
    size: Vec<(String, u8)>,

    /// The symbols that cards show, as in ☀,☾,★
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    card_symbols: Vec<String>,

    /// The numbers that cards show, as in I,II,III
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    card_numbers: Vec<String>,

    /// The colours that cards are printed in
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    card_inks: Vec<Colour>,

    /// The colours of the cards themselves
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    card_backgrounds: Vec<Colour>,

    /// Leave out the coordinates
    #[arg(long)]
    no_coordinates: bool,
}

fn assignment<T: FromStr<Err: ToString>>(text: &str) -> Result<(String, T), String> {
    let (key, value) = text
        .rsplit_once('=')
        .ok_or("write a piece or a player, then `=` and a value")?;
    Ok((
        key.to_owned(),
        value.parse().map_err(|error: T::Err| error.to_string())?,
    ))
}

fn size(text: &str) -> Result<(String, u8), String> {
    assignment(text)
        .ok()
        .filter(|(_, size)| (1..=10).contains(size))
        .ok_or("write WHO=SIZE, with a size from 1 to 10".to_owned())
}

impl From<DesignFlags> for Design {
    fn from(flags: DesignFlags) -> Self {
        Self {
            style: flags.style,
            layout: flags.layout,
            coordinates: !flags.no_coordinates,
            is_abstract: flags.is_abstract,
            ignored: flags.ignore,
            shapes: flags.shape,
            colours: flags.colour,
            sizes: flags.size,
            card_symbols: flags.card_symbols,
            card_numbers: flags.card_numbers,
            card_inks: flags.card_inks,
            card_backgrounds: flags.card_backgrounds,
        }
    }
}
