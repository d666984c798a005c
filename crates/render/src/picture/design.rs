//! What a designer may choose.

use std::fmt;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, serde::Serialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Style {
    /// Pieces stand on the nodes of the board graph
    Node,
    /// Pieces stand on the faces of its dual
    Face,
    /// Each site is a card, and related sites share a property
    Card,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize, serde::Serialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    /// The board's own geometry
    #[default]
    Board,
    /// Rows and columns
    Grid,
    /// The eigenvectors of the board graph
    Spectral,
    /// Springs along the board graph, with few crossings
    Force,
}

#[derive(Clone, Debug, Default)]
pub struct Design {
    /// By default faces for a game on cells, and nodes for any other.
    pub style: Option<Style>,
    pub layout: Layout,
    pub coordinates: bool,
    /// Draw from the rules alone, as Merlin does: polygons for pieces, relations on the board, and no graphics.
    pub is_abstract: bool,
    /// Relations to leave out of the board graph.
    pub ignored: Vec<String>,
    /// These three are by a piece's name or family, or a player such as `P2`. A later entry overrides an earlier.
    pub shapes: Vec<(String, Shape)>,
    pub colours: Vec<(String, Colour)>,
    /// From 1 to 10.
    pub sizes: Vec<(String, u8)>,
    /// The values of the four card properties; the defaults where empty.
    pub card_symbols: Vec<String>,
    pub card_numbers: Vec<String>,
    pub card_inks: Vec<Colour>,
    pub card_backgrounds: Vec<Colour>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Polygon(u8),
    Circle,
    Star,
}

impl FromStr for Shape {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let named = (3..).zip([
            "triangle", "square", "pentagon", "hexagon", "heptagon", "octagon",
        ]);
        let sides = named
            .filter(|&(_, name)| name == text)
            .map(|(sides, _)| sides)
            .next()
            .or(text.parse().ok());
        match (text, sides) {
            ("circle", _) => Ok(Self::Circle),
            ("star", _) => Ok(Self::Star),
            (_, Some(sides @ 3..=12)) => Ok(Self::Polygon(sides)),
            _ => Err(format!(
                "`{text}` is no shape: use circle, star, triangle to octagon, or from 3 to 12 sides"
            )),
        }
    }
}

/// Red, green and blue, a byte each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(pub(super) u32);

impl Colour {
    pub(super) const WHITE: Self = Self(0xFF_FF_FF);
    pub(super) const INK: Self = Self(0x24_27_2E);
    // Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
    pub(super) const ORANGE: Self = Self(0xE6_9F_00);
    pub(super) const SKY: Self = Self(0x56_B4_E9);
    pub(super) const GREEN: Self = Self(0x00_9E_73);
    pub(super) const YELLOW: Self = Self(0xF0_E4_42);
    pub(super) const BLUE: Self = Self(0x00_72_B2);
    pub(super) const RED: Self = Self(0xD5_5E_00);
    pub(super) const PURPLE: Self = Self(0xCC_79_A7);
    pub(super) const GREY: Self = Self(0x8A_8D_93);

    fn channels(self) -> [f64; 3] {
        [16, 8, 0].map(|shift| f64::from(self.0 >> shift & 0xFF))
    }

    /// The colour a fraction of the way to `other`.
    pub(super) fn towards(self, other: Self, fraction: f64) -> Self {
        let mixed = self
            .channels()
            .into_iter()
            .zip(other.channels())
            .map(|(a, b)| a + (b - a) * fraction);
        Self(mixed.fold(0, |bits, channel| bits << 8 | channel.round() as u32))
    }

    /// Ink or white, whichever reads better on this.
    pub(super) fn contrast(self) -> Self {
        let [red, green, blue] = self.channels();
        if 0.299 * red + 0.587 * green + 0.114 * blue > 135.0 {
            Self::INK
        } else {
            Self::WHITE
        }
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:06x}", self.0)
    }
}

impl FromStr for Colour {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let named = [
            ("white", Self::WHITE),
            ("black", Self::INK),
            ("grey", Self::GREY),
            ("red", Self::RED),
            ("orange", Self::ORANGE),
            ("yellow", Self::YELLOW),
            ("green", Self::GREEN),
            ("sky", Self::SKY),
            ("blue", Self::BLUE),
            ("purple", Self::PURPLE),
        ];
        let digits = text
            .strip_prefix('#')
            .filter(|hex| hex.len() == 6 && hex.bytes().all(|b| b.is_ascii_hexdigit()));
        let written = digits
            .and_then(|hex| u32::from_str_radix(hex, 16).ok())
            .map(Self);
        written
            .or(named
                .iter()
                .find(|(name, _)| *name == text)
                .map(|&(_, colour)| colour))
            .ok_or_else(|| {
                format!(
                    "`{text}` is no colour: use #rrggbb or one of {}",
                    named.map(|(name, _)| name).join(", ")
                )
            })
    }
}
