//! Colours that may let what is behind them show.

use gdc_engine::graphics::Rgba;

use super::Colour;
use super::svg::Px;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Paint {
    pub(super) colour: Colour,
    alpha: u8,
}

impl From<Colour> for Paint {
    fn from(colour: Colour) -> Self {
        Self {
            colour,
            alpha: u8::MAX,
        }
    }
}

impl From<Rgba> for Paint {
    fn from(Rgba([red, green, blue, alpha]): Rgba) -> Self {
        Self {
            colour: Colour(u32::from_be_bytes([0, red, green, blue])),
            alpha,
        }
    }
}

impl From<Paint> for Rgba {
    fn from(paint: Paint) -> Self {
        Self((paint.colour.0 << 8 | u32::from(paint.alpha)).to_be_bytes())
    }
}

impl Paint {
    /// With this share of its opacity.
    pub(super) fn thinned(self, share: f64) -> Self {
        Self {
            alpha: (f64::from(self.alpha) * share) as u8,
            ..self
        }
    }

    pub(super) fn is_visible(self) -> bool {
        self.alpha > 8
    }

    pub(super) fn is_dark(self) -> bool {
        self.colour.contrast() == Colour::WHITE
    }

    /// How it looks on top of another colour.
    pub(super) fn over(self, ground: Colour) -> Colour {
        ground.towards(self.colour, f64::from(self.alpha) / 255.0)
    }

    fn attribute(self, name: &str) -> String {
        match self.alpha {
            u8::MAX => format!(r#"{name}="{}""#, self.colour),
            alpha => format!(
                r#"{name}="{}" {name}-opacity="{:.2}""#,
                self.colour,
                f64::from(alpha) / 255.0
            ),
        }
    }

    pub(super) fn fill(self) -> String {
        self.attribute("fill")
    }

    pub(super) fn line(self, width: f64) -> String {
        format!(r#"fill="none" {}"#, self.edge(width))
    }

    pub(super) fn outlined(self, edge: Self, width: f64) -> String {
        format!("{} {}", self.fill(), edge.edge(width))
    }

    fn edge(self, width: f64) -> String {
        format!(
            r#"{} stroke-width="{}""#,
            self.attribute("stroke"),
            Px(width)
        )
    }
}
