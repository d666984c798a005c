//! What is written on a piece.

use gdc_engine::board::{Point, point};
use gdc_engine::schema::Features;
use gdc_engine::state::Slot;

use super::art::Family;
use super::costume::{Costume, Motif};
use super::figures::lines_on;
use super::pieces::badge;
use super::svg::{BOLD, Svg};
use super::{Artist, Colour};

impl Artist {
    /// The letters, numbers and marks that tell what the figure does not.
    pub(super) fn captions(
        &self,
        svg: &mut Svg,
        at: Point,
        room: f64,
        slot: Slot,
        costume: &Costume,
    ) {
        let (what, side) = (usize::from(slot.what), self.side(slot));
        let is_blank = match costume.motif {
            Motif::Figure(figure) => figure.is_blank() || ["square", "hex"].contains(&figure.name),
            ref motif => matches!(motif, Motif::Plain | Motif::Tile(_)),
        } && costume.over.is_empty();
        let mut text = String::new();
        if what == 0 || self.wardrobe.is_lettered[what] {
            text += &self.looks.kinds[what].letters;
        }
        // With many players, colour alone is not enough for everyone.
        if side > 0 && self.setting.players > 2 && !self.has_graphics {
            text += &side.to_string();
        }
        let (mut cornered, mut has_room) = (Vec::new(), is_blank);
        for &(number, is_central) in &costume.numbers {
            match is_central || (is_blank && text.is_empty()) {
                true => (text, has_room) = (number.to_string(), true),
                false => cornered.push(number),
            }
        }
        if has_room && !text.is_empty() {
            let paint = format!("{} {BOLD}", lines_on(costume.fill).fill());
            svg.fitted(at, 0.85 * room, 1.3 * room, paint, &text);
        } else if !text.is_empty() {
            badge(
                svg,
                at + point(-0.6, 0.66) * room,
                room,
                costume.fill.colour,
                &text,
            );
        }
        for (number, across) in cornered.into_iter().zip([0.62, -0.62]) {
            badge(
                svg,
                at + point(across, -0.66) * room,
                room,
                Colour::WHITE,
                &number.to_string(),
            );
        }
        let shows_heading = matches!(
            costume.motif.family(),
            Some(Family::Shogi | Family::Spokes | Family::Shape)
        );
        if self.setting.has(Features::ROTATION) && !shows_heading {
            self.heading_mark(svg, at, 0.9 * room, slot);
        }
        // An author who gave graphics has said which numbers matter.
        if !self.has_graphics {
            self.badges(svg, at, room, slot);
        }
    }
}
