//! How each kind of piece looks: more sides for more mobility, then size and letters, and its owner's colour.

use std::collections::BTreeSet;

use gdc_analysis::structure::PieceMobility;
use gdc_engine::schema::{Piece, Setting};

use super::{Colour, Design, Shape};

/// People cannot tell polygons apart beyond this.
const MOST_SIDES: usize = 8;
const PLAYERS: [Colour; 8] = [
    Colour::WHITE,
    Colour::INK,
    Colour::RED,
    Colour::SKY,
    Colour::GREEN,
    Colour::YELLOW,
    Colour::PURPLE,
    Colour::BLUE,
];
/// Slate shows on every wood.
const UNOWNED: Colour = Colour(0x7C_87_94);

#[derive(Clone, Debug)]
pub(super) struct Look {
    pub(super) shape: Shape,
    /// As a share of the room on its site.
    pub(super) size: f64,
    /// What tells it from the game's other families; empty if there are none.
    pub(super) letters: String,
    pub(super) mobility: usize,
    colour: Option<Colour>,
    /// The designer chose its shape, so it has no figure.
    pub(super) is_reshaped: bool,
    pub(super) chosen_size: Option<f64>,
}

#[derive(Clone)]
pub(super) struct Looks {
    /// By kind. Kind 0 is a piece whose kind is hidden.
    pub(super) kinds: Vec<Look>,
    /// From player 1.
    players: Vec<Colour>,
    /// The players whose colours the designer chose.
    recoloured: Vec<i32>,
}

/// A piece that is drawn as a figure or a polygon, where a die, card, domino or numeral shows its face.
pub(super) fn is_figure(piece: &Piece) -> bool {
    piece.faces.is_empty()
        && piece.card.is_none()
        && piece.domino.is_none()
        && piece.numeral.is_none()
}

/// The name without its owner's number.
pub(super) fn kind_name(piece: &Piece) -> &str {
    piece
        .name
        .strip_suffix(&piece.owner.to_string())
        .filter(|name| !name.is_empty() && piece.numeral.is_none())
        .unwrap_or(&piece.name)
}

/// A piece's name without an ending that only picks its picture, as in `King_noCross`.
pub fn spoken(name: &str) -> &str {
    match name.split_once('_') {
        Some((stem, ending)) if !stem.is_empty() && ending.starts_with(char::is_lowercase) => stem,
        _ => name,
    }
}

/// The shortest abbreviation of each name that no earlier one has taken.
fn abbreviations(names: &[&str]) -> Vec<String> {
    let mut taken: Vec<String> = Vec::new();
    for name in names {
        let initial: String = name.chars().take(1).collect();
        let is_alone = names
            .iter()
            .filter(|other| other.starts_with(&initial))
            .count()
            == 1;
        let marked = name
            .chars()
            .skip(1)
            .filter(|c| !c.is_lowercase() && c.is_alphanumeric());
        let pairs = marked
            .chain(name.chars().skip(1))
            .map(|second| format!("{initial}{second}"));
        let numbered = (2..).map(|number| format!("{initial}{number}"));
        let mut candidates = is_alone
            .then(|| initial.clone())
            .into_iter()
            .chain(pairs)
            .chain(numbered);
        taken.push(
            candidates
                .find(|candidate| !taken.contains(candidate))
                .unwrap_or_default(),
        );
    }
    taken
}

impl Looks {
    pub(super) fn new(
        setting: &Setting,
        mobilities: &[PieceMobility],
        design: &Design,
    ) -> Result<Self, String> {
        let figures = || setting.each_piece().filter(|(_, piece)| is_figure(piece));
        let names: Vec<&str> = figures()
            .map(|(_, piece)| kind_name(piece))
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect();
        // All the pieces of one name look alike, though a board may favour one side's.
        let mobility_of = |name: &str| {
            let kinds = figures().filter(|(_, piece)| kind_name(piece) == name);
            kinds
                .map(|(what, _)| mobilities[what as usize].mobility)
                .max()
                .unwrap_or(1)
        };
        let by_name: Vec<usize> = names.iter().map(|name| mobility_of(name)).collect();
        let classes: Vec<usize> = by_name
            .iter()
            .copied()
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect();
        // Letters are needed only if colour does not already tell the names apart.
        let owners: BTreeSet<i32> = figures()
            .map(|(_, piece)| piece.owner.min(setting.everybody()) % setting.everybody())
            .collect();
        let letters = if owners.len() < figures().count() {
            abbreviations(&names)
        } else {
            vec![String::new(); names.len()]
        };

        let hidden = Look {
            shape: Shape::Circle,
            size: 0.9,
            letters: "?".to_owned(),
            mobility: 1,
            colour: None,
            is_reshaped: false,
            chosen_size: None,
        };
        let look = |piece: &Piece| {
            let index = names
                .binary_search(&kind_name(piece))
                .ok()
                .filter(|_| is_figure(piece))?;
            let class = classes.partition_point(|&lower| lower < by_name[index]);
            // With nothing to compare it to, a piece takes the roundest shape.
            let sides = match classes.len() {
                1 => MOST_SIDES,
                count => 3 + class * (MOST_SIDES - 2) / count.max(MOST_SIDES - 2),
            };
            let peers = by_name[..index]
                .iter()
                .filter(|&&other| other == by_name[index])
                .count();
            let size = if letters[index].is_empty() {
                0.9
            } else {
                [0.95, 0.84, 0.75][peers % 3]
            };
            let shape = Shape::Polygon(sides as u8);
            Some(Look {
                shape,
                size,
                letters: letters[index].clone(),
                mobility: by_name[index],
                colour: None,
                is_reshaped: false,
                chosen_size: None,
            })
        };
        let kinds = setting.pieces.iter().map(|piece| {
            look(piece)
                .filter(|_| !piece.name.is_empty())
                .unwrap_or(hidden.clone())
        });
        let players = PLAYERS
            .into_iter()
            .cycle()
            .take(setting.players as usize)
            .collect();
        let mut looks = Self {
            kinds: kinds.collect(),
            players,
            recoloured: Vec::new(),
        };
        looks.customise(setting, design)?;
        Ok(looks)
    }

    fn customise(&mut self, setting: &Setting, design: &Design) -> Result<(), String> {
        let player = |key: &str| {
            (1..=setting.players).find(|player| key.eq_ignore_ascii_case(&format!("P{player}")))
        };
        let named = |key: &str| {
            let fits = |piece: &Piece| {
                player(key) == Some(piece.owner)
                    || [&piece.name, kind_name(piece)]
                        .iter()
                        .any(|name| name.eq_ignore_ascii_case(key))
            };
            let kinds: Vec<usize> = setting
                .each_piece()
                .filter(|(_, piece)| fits(piece))
                .map(|(what, _)| what as usize)
                .collect();
            let known: BTreeSet<&str> = setting
                .each_piece()
                .map(|(_, piece)| kind_name(piece))
                .collect();
            let missing = || {
                format!(
                    "the game has no piece or player `{key}`; its pieces are: {}",
                    Vec::from_iter(known).join(", ")
                )
            };
            if kinds.is_empty() && player(key).is_none() {
                Err(missing())
            } else {
                Ok(kinds)
            }
        };
        for (key, shape) in &design.shapes {
            for kind in named(key)? {
                (self.kinds[kind].shape, self.kinds[kind].is_reshaped) = (*shape, true);
            }
        }
        for (key, size) in &design.sizes {
            let size = 0.3 + 0.07 * f64::from(*size);
            for kind in named(key)? {
                (self.kinds[kind].size, self.kinds[kind].chosen_size) = (size, Some(size));
            }
        }
        for (key, colour) in &design.colours {
            match player(key) {
                Some(player) => {
                    self.players[player as usize - 1] = *colour;
                    self.recoloured.push(player);
                }
                None => named(key)?
                    .into_iter()
                    .for_each(|kind| self.kinds[kind].colour = Some(*colour)),
            }
        }
        Ok(())
    }

    /// Whether the designer chose this colour, which then overrides the game's own.
    pub(super) fn is_recoloured(&self, kind: usize, side: i32) -> bool {
        self.kinds[kind].colour.is_some() || self.recoloured.contains(&side)
    }

    pub(super) fn colour(&self, kind: usize, side: i32) -> Colour {
        self.kinds[kind]
            .colour
            .or(self.players.get((side as usize).wrapping_sub(1)).copied())
            .unwrap_or(UNOWNED)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn abbreviations_are_short_and_distinct() {
        let names = ["Counter", "DoubleCounter", "Disc", "King", "Knight", "K"];
        assert_eq!(abbreviations(&names), ["C", "DC", "Di", "Ki", "Kn", "K2"]);
    }
}
