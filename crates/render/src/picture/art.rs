//! The stock of figures, and which of them a name calls for.
//!
//! A figure's layers are defined once in a picture and used wherever it stands. Their ids are the same in every picture,
//! so that several may share a page.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use super::svg::Svg;

/// How far a layer reaches from its middle, in its own units.
pub(super) const REACH: f64 = 200.0;
const ID: &str = "gdc-";

/// How the layers of a figure are painted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Family {
    /// A round piece, with lines and then solid marks on it.
    Disc,
    /// A round piece with bold lines on it.
    Spokes,
    /// A body, and lines on it.
    Shape,
    /// A thick line, as made by a pen.
    Stroke,
    Hairline,
    /// A body, a drawing for light colours and one for dark.
    Chess,
    /// A picture in one colour, which as a piece is printed on a disc.
    Emblem,
    /// A character on a wedge.
    Shogi,
    /// A character on a ringed disc.
    Xiangqi,
    /// A character on an octagon.
    Janggi,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Figure {
    /// The first of its names.
    pub(super) name: &'static str,
    pub(super) family: Family,
    layers: Vec<&'static str>,
}

struct Stock {
    figures: Vec<Figure>,
    by_name: HashMap<&'static str, usize>,
}

static STOCK: LazyLock<Stock> = LazyLock::new(|| {
    let files = [
        include_str!("../../art/shapes.txt"),
        include_str!("../../art/outlines.txt"),
    ];
    let (mut figures, mut by_name) = (Vec::new(), HashMap::new());
    for line in files.into_iter().flat_map(str::lines) {
        let mut fields = line.split('|');
        let (Some(family), Some(names)) = (fields.next().and_then(family), fields.next()) else {
            continue;
        };
        by_name.extend(names.split(' ').map(|name| (name, figures.len())));
        figures.push(Figure {
            name: names.split(' ').next().unwrap_or_default(),
            family,
            layers: fields.collect(),
        });
    }
    Stock { figures, by_name }
});

fn family(name: &str) -> Option<Family> {
    Some(match name {
        "disc" => Family::Disc,
        "spokes" => Family::Spokes,
        "shape" => Family::Shape,
        "stroke" => Family::Stroke,
        "hairline" => Family::Hairline,
        "chess" => Family::Chess,
        "emblem" => Family::Emblem,
        "shogi" => Family::Shogi,
        "xiangqi" => Family::Xiangqi,
        "janggi" => Family::Janggi,
        _ => return None,
    })
}

/// The figure with just this name, in small letters.
pub(super) fn exactly(name: &str) -> Option<&'static Figure> {
    STOCK.by_name.get(name).map(|&index| &STOCK.figures[index])
}

/// The words of a name such as `FreeBoar` or `General Blue`.
pub(super) fn words(name: &str) -> Vec<String> {
    let (mut words, mut last) = (Vec::<String>::new(), ' ');
    for letter in name.chars() {
        let goes_on = last.is_alphabetic() && !(last.is_lowercase() && letter.is_uppercase());
        match words.last_mut() {
            _ if !letter.is_alphabetic() => {}
            Some(word) if goes_on => word.push(letter),
            _ => words.push(letter.to_string()),
        }
        last = letter;
    }
    words
}

/// The figure for a name, or for that name without its ending, or else for its last or first word.
pub(super) fn find(name: &str) -> Option<&'static Figure> {
    let small = name.to_lowercase().replace(' ', "");
    let whole = small.strip_suffix(".svg").unwrap_or(&small);
    let stem = whole.split(['_', '-']).next().unwrap_or(whole);
    let stems = [
        whole,
        whole.trim_end_matches(|c: char| c.is_ascii_digit()),
        stem,
        stem.strip_suffix('s').unwrap_or(stem),
    ];
    stems.into_iter().find_map(exactly).or_else(|| {
        let words = words(name);
        // The names of characters are so short that they turn up by chance.
        let is_pictorial = |figure: &&Figure| !figure.is_character();
        let mut ends = words.last().into_iter().chain(words.first());
        ends.find_map(|word| exactly(&word.to_lowercase()).filter(is_pictorial))
    })
}

impl Figure {
    pub(super) fn is_character(&self) -> bool {
        matches!(
            self.family,
            Family::Shogi | Family::Xiangqi | Family::Janggi
        )
    }

    pub(super) fn is_blank(&self) -> bool {
        self.layers.is_empty()
    }

    /// Draws a layer round the origin, if the figure has it.
    pub(super) fn layer(&self, svg: &mut Svg, index: usize, paint: impl std::fmt::Display) {
        if self.layers.get(index).is_some_and(|data| !data.is_empty()) {
            let name = self.name.replace(':', ".");
            svg.raw(format_args!(
                r##"<use href="#{ID}{name}-{index}" {paint}/>"##
            ));
        }
    }
}

/// The definitions of all the layers that this markup uses. Text cannot pass for a use, since its quotes are escaped.
pub(super) fn definitions<'a>(markup: impl IntoIterator<Item = &'a str>) -> String {
    let opening = format!("href=\"#{ID}");
    let uses = markup
        .into_iter()
        .flat_map(|text| text.split(&opening).skip(1));
    let ids: BTreeSet<&str> = uses.filter_map(|rest| rest.split('"').next()).collect();
    let define = |id: &str| {
        let (name, index) = id.rsplit_once('-')?;
        let figure = exactly(&name.replace('.', ":"))?;
        let data = figure.layers.get(index.parse::<usize>().ok()?)?;
        Some(format!(r#"<path id="{ID}{id}" d="{data}"/>"#))
    };
    match ids.into_iter().filter_map(define).collect::<String>() {
        paths if paths.is_empty() => paths,
        paths => format!("<defs><desc>{CREDIT}</desc>{paths}</defs>"),
    }
}

/// It goes wherever the pictures do, as their licence asks.
const CREDIT: &str = "Figures adapted from game-icons.net, by Lorc, Delapouite and others \
    (CC BY 3.0, creativecommons.org/licenses/by/3.0), and from the Noto fonts (OFL 1.1).";

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_finds_its_figure_through_endings_and_other_words() {
        let found = [
            "King_noCross",
            "disc.svg",
            "Hounds",
            "WhiteQueen",
            "General Blue",
            "Osho1",
            "Marker2",
        ];
        assert_eq!(
            found.map(|name| find(name).unwrap().name),
            ["king", "disc", "hound", "queen", "general", "osho1", "disc"]
        );
        assert_eq!(["Widget", "BigMa", ""].map(find), [None; 3]);
    }

    #[test]
    fn no_name_stands_for_two_figures() {
        let files = [
            include_str!("../../art/shapes.txt"),
            include_str!("../../art/outlines.txt"),
        ];
        let rows = files
            .into_iter()
            .flat_map(str::lines)
            .filter(|line| !line.starts_with('#'));
        let names = rows.flat_map(|row| row.split('|').nth(1).unwrap().split(' '));
        assert_eq!(names.count(), STOCK.by_name.len());
    }
}
