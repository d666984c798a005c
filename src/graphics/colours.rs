//! The ways to write `(colour …)`.

use gdc_engine::graphics::Rgba;

use super::entry::{int, number, text};
use crate::expand::Expr;

/// The names are the language's. The shades are our own, and are softened so that a board of them is easy on the eye.
#[rustfmt::skip]
const NAMED: [(&str, u32); 46] = [
    ("White", 0xFFFFFF), ("VeryLightGrey", 0xE8E8E6), ("LightGrey", 0xCBCBC9), ("Silver", 0xBFC3C7),
    ("Grey", 0x94969A), ("DarkGrey", 0x63666B), ("GunMetal", 0x3A444C), ("VeryDarkGrey", 0x37393E),
    ("Dark", 0x24272E), ("Black", 0x17181C), ("BlackSabbath", 0x14122A),
    ("LightRed", 0xF28B82), ("Red", 0xD3322B), ("KingCrimson", 0xC21E3C), ("DarkRed", 0x8E1B17),
    ("Burgundy", 0x6A1A2E), ("Pink", 0xF07CB8), ("PinkFloyd", 0xEE5A9B), ("Magenta", 0xCE35B5),
    ("Purple", 0x7D3C98), ("DeepPurple", 0x54237A),
    ("LightOrange", 0xF8BC6A), ("Orange", 0xEE8A1F), ("TangerineDream", 0xF07F2A), ("Yellow", 0xF5D630),
    ("Gold", 0xD9AE34), ("Bronze", 0xB97A3A), ("Cream", 0xFAF1D4), ("LightTan", 0xE9CFA4),
    ("HumanLight", 0xDDB78F), ("HumanDark", 0x7A5236), ("Brown", 0x8D5524), ("DarkBrown", 0x603C1E),
    ("VeryDarkBrown", 0x38230F),
    ("LightGreen", 0x98DB8C), ("Green", 0x35A548), ("DarkGreen", 0x1C6B34), ("Turquoise", 0x23A39B),
    ("Cyan", 0x4DD6E2), ("IceBlue", 0xC4E8F4), ("VeryLightBlue", 0xD3E9FB), ("BabyBlue", 0x9CCBF2),
    ("LightBlue", 0x86BFEE), ("Blue", 0x2470D0), ("DarkBlue", 0x1B3380), ("Hidden", 0xFFFFFF),
];

fn opaque(rgb: u32) -> Rgba {
    Rgba((rgb << 8 | 0xFF).to_be_bytes())
}

/// The hue is in degrees, and the others are from 0 to 1.
fn from_hsv([hue, saturation, value]: [f64; 3]) -> Rgba {
    let [red, green, blue] = [5.0, 3.0, 1.0].map(|shift: f64| {
        let sector = (shift + hue / 60.0).rem_euclid(6.0);
        let dip = sector.min(4.0 - sector).clamp(0.0, 1.0);
        (255.0 * value * (1.0 - saturation * dip)).round() as u8
    });
    Rgba([red, green, blue, 0xFF])
}

pub(super) fn colour(expr: &Expr) -> Option<Rgba> {
    let args = (expr.head()? == "colour").then(|| &expr.items()[1..])?;
    let byte = |arg: &Expr| Some(int(arg)?.clamp(0, 0xFF) as u8);
    match args {
        [only] if text(only).is_some() => {
            let digits = text(only)?.strip_prefix('#').filter(|it| it.len() == 6)?;
            u32::from_str_radix(digits, 16).ok().map(opaque)
        }
        [only] => {
            let word = only.word()?;
            let &(name, rgb) = NAMED.iter().find(|it| it.0.eq_ignore_ascii_case(word))?;
            Some(if name == "Hidden" {
                Rgba([0xFF, 0xFF, 0xFF, 0])
            } else {
                opaque(rgb)
            })
        }
        [a, b, c] => match [a, b, c].map(byte) {
            [Some(red), Some(green), Some(blue)] => Some(Rgba([red, green, blue, 0xFF])),
            _ => Some(from_hsv([number(a)?, number(b)?, number(c)?])),
        },
        [red, green, blue, alpha] => {
            Some(Rgba([byte(red)?, byte(green)?, byte(blue)?, byte(alpha)?]))
        }
        _ => None,
    }
}
