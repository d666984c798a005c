//! Drawing one piece, as a figure or as one of Merlin's polygons, and putting a heap into words.

use std::f64::consts::{PI, TAU};

use gdc_engine::board::{Point, point};
use gdc_engine::schema::{Features, Piece};
use gdc_engine::state::Slot;

use super::looks::kind_name;
use super::paint::Paint;
use super::props::{card, domino};
use super::scene::Token;
use super::svg::{BOLD, Svg, around, fill, outlined, stroke, text_width};
use super::{Artist, Colour, Shape};

/// The corners of a shape that fills a circle about as well as any other does. Odd polygons may be turned over.
pub(super) fn corners(shape: Shape, centre: Point, radius: f64, turned: bool) -> Vec<Point> {
    let (count, inner) = match shape {
        Shape::Polygon(sides) => (u32::from(sides), 1.0),
        Shape::Star => (10, 0.55),
        Shape::Circle => (32, 1.0),
    };
    let (reach, drop) = match count {
        3 => (1.16, 0.22),
        4 => (1.1, 0.0),
        5 => (1.03, 0.08),
        _ => (1.0, 0.0),
    };
    let up = if turned { 1.0 } else { -1.0 };
    let first = up * PI / 2.0
        + if count % 4 == 0 {
            PI / f64::from(count)
        } else {
            0.0
        };
    let corner = |index: u32| {
        let length = radius * reach * if index % 2 == 1 { inner } else { 1.0 };
        centre - point(0, up * drop * radius)
            + Point::polar(length, first + TAU * f64::from(index) / f64::from(count))
    };
    (0..count).map(corner).collect()
}

pub(super) fn badge(svg: &mut Svg, at: Point, radius: f64, colour: Colour, text: &str) {
    let size = (0.46 * radius).max(9.0);
    let reach = point(
        text_width(text, size).max(0.9 * size) / 2.0 + 0.18 * size,
        0.62 * size,
    );
    svg.rectangle(
        around(at, reach),
        reach.y,
        outlined(colour, Colour::INK, 0.8),
    );
    svg.text(
        at,
        size,
        format_args!("{} {BOLD}", fill(colour.contrast())),
        text,
    );
}

impl Artist {
    /// The player whose colour a piece shows; 0 for none. A piece that flips shows the side that is up.
    pub(super) fn side(&self, slot: Slot) -> i32 {
        let is_player = |number: &i32| (1..=self.setting.players).contains(number);
        let flips = self.setting.pieces[usize::from(slot.what)].flips.is_some();
        Some(slot.state)
            .filter(|state| flips && is_player(state))
            .or(Some(slot.who.into()).filter(is_player))
            .unwrap_or(0)
    }

    /// A piece's state, or 0 if its colour already shows that.
    pub(super) fn own_state(&self, slot: Slot) -> i32 {
        let flips = self.setting.pieces[usize::from(slot.what)].flips.is_some();
        if flips && self.side(slot) == slot.state {
            0
        } else {
            slot.state
        }
    }

    /// The words for a heap, from the bottom up.
    pub(super) fn describe(&self, heap: &[Token]) -> String {
        let run = |run: &[Token]| {
            let slot = run[0].slot;
            let piece = &self.setting.pieces[usize::from(slot.what)];
            let mut words = if slot.what == 0 {
                "hidden piece"
            } else {
                kind_name(piece)
            }
            .to_owned();
            let count = i64::from(slot.count) * run.len() as i64;
            let facts = [
                (" of P", self.side(slot).into(), 0),
                (" ×", count, 1),
                (", state ", slot.state.into(), 0),
            ];
            for (label, number, plain) in
                facts
                    .into_iter()
                    .chain([(", value ", slot.value.into(), 0)])
            {
                if number > plain {
                    words += &format!("{label}{number}");
                }
            }
            words
        };
        heap.chunk_by(|a, b| a == b)
            .map(run)
            .collect::<Vec<_>>()
            .join(" under ")
    }

    pub(super) fn player_colour(&self, player: i32) -> Paint {
        let who = u8::try_from(player).unwrap_or(0);
        self.costume(Slot { who, ..Slot::EMPTY }).fill
    }

    /// Whether a piece is drawn by its name, and not as a polygon, a card or a domino.
    pub(super) fn wears_costume(&self, slot: Slot) -> bool {
        let what = usize::from(slot.what);
        let piece = &self.setting.pieces[what];
        self.is_figurative
            && !self.looks.kinds[what].is_reshaped
            && !self.is_card(slot)
            && piece.domino.is_none()
    }

    /// Where every piece is a card, so is one whose kind is hidden.
    fn is_card(&self, slot: Slot) -> bool {
        let mut kinds = self
            .setting
            .each_piece()
            .map(|(_, piece)| piece.card.is_some());
        match self.setting.piece(slot.what.into()) {
            Some(piece) => piece.card.is_some(),
            None => kinds.clone().next().is_some() && kinds.all(|is_card| is_card),
        }
    }

    /// One piece, with the marks that it carries.
    pub(super) fn figure(&self, svg: &mut Svg, at: Point, room: f64, slot: Slot) {
        let (piece, look) = (
            &self.setting.pieces[usize::from(slot.what)],
            &self.looks.kinds[usize::from(slot.what)],
        );
        if self.wears_costume(slot) {
            return self.dressed(svg, at, room, slot);
        }
        if self.is_card(slot) {
            return card(svg, at, room, piece.card);
        }
        if let Some(halves) = piece.domino {
            return domino(
                svg,
                around(at, point(0.47, 0.94) * room),
                at - point(0, 1),
                halves,
            );
        }
        if let Some(face) = face_text(piece) {
            svg.rectangle(
                around(at, point(0.72, 0.88) * room),
                4.0,
                outlined(Colour::WHITE, Colour::INK, 1.2),
            );
            return svg.fitted(at, 0.7 * room, 1.3 * room, fill(Colour::INK), &face);
        }
        let (side, radius) = (self.side(slot), room * look.size * 0.94);
        let colour = self.costume(slot).fill.colour;
        let outline = |share: f64| corners(look.shape, at, radius * share, side == 2);
        svg.polygon(&outline(1.0), outlined(colour, Colour::INK, 1.5));
        // The second player's pieces have an inner line, and with more players each has its owner's number.
        if side == 2 {
            svg.polygon(
                &outline(0.88),
                stroke(colour.towards(colour.contrast(), 0.45), 1.0),
            );
        }
        let number = if side > 0 && self.setting.players > 2 {
            side.to_string()
        } else {
            String::new()
        };
        let (text, is_narrow) = (
            format!("{}{number}", look.letters),
            look.shape == Shape::Polygon(3),
        );
        if !text.is_empty() {
            let (size, width) = if is_narrow { (0.66, 0.85) } else { (0.8, 1.15) };
            let middle = Point::mean(outline(1.0).into_iter());
            svg.fitted(
                middle,
                size * radius,
                width * radius,
                format_args!("{} {BOLD}", fill(colour.contrast())),
                &text,
            );
        }
        if self.setting.has(Features::ROTATION) {
            self.heading_mark(svg, at, radius, slot);
        }
        self.badges(svg, at, room, slot);
    }

    /// A dot on the side that a piece faces.
    pub(super) fn heading_mark(&self, svg: &mut Svg, at: Point, radius: f64, slot: Slot) {
        let way = Point::polar(0.8 * radius, self.rotation_of(slot) + self.north());
        svg.circle(
            at + way,
            0.16 * radius,
            outlined(Colour::RED, Colour::WHITE, 1.0),
        );
    }

    /// The angle on the page.
    pub(super) fn north(&self) -> f64 {
        if self.plan.is_turned() {
            PI / 2.0
        } else {
            -PI / 2.0
        }
    }

    /// The state and value of a piece, or of an empty site.
    pub(super) fn badges(&self, svg: &mut Svg, at: Point, room: f64, slot: Slot) {
        if self.own_state(slot) != 0 {
            badge(
                svg,
                at + point(-0.66, -0.66) * room,
                0.8 * room,
                Colour::SKY,
                &format!("s{}", slot.state),
            );
        }
        if slot.value > 0 {
            badge(
                svg,
                at + point(0.66, -0.66) * room,
                0.8 * room,
                Colour::WHITE,
                &format!("v{}", slot.value),
            );
        }
    }
}

/// What is printed on a card or a domino.
pub(super) fn face_text(piece: &Piece) -> Option<String> {
    let suit = |suit: i32| {
        ["♣", "♠", "♦", "♥"]
            .get((suit as usize).wrapping_sub(1))
            .copied()
            .unwrap_or("*")
    };
    let card = piece
        .card
        .map(|card| format!("{}{}", card.rank, suit(card.suit)));
    card.or(piece
        .domino
        .map(|(first, second)| format!("{first}|{second}")))
        .or(piece.numeral.map(|number| number.to_string()))
}
