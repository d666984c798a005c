//! Drawing what is on a site: figures, stacks, seeds, tiles, dice, cards and dominoes.

use std::f64::consts::{PI, TAU};

use gdc_engine::board::{Point, Relation, Site, SiteType, point};
use gdc_engine::schema::{Features, Piece};
use gdc_engine::state::Slot;

use super::looks::kind_name;
use super::plan::{Form, PITCH, Spot};
use super::scene::Token;
use super::svg::{Px, Svg, around, fill, outlined, stroke, text_width};
use super::{Artist, Colour, Scene, Shape};

/// How many levels of a stack, and how many seeds of a pile, are drawn one by one.
const LEVELS_SHOWN: usize = 6;
const SEEDS_SHOWN: i32 = 24;
const BOLD: &str = r#"font-weight="bold""#;

/// The corners of a shape that fills a circle about as well as any other does. Odd polygons may be turned over.
fn corners(shape: Shape, centre: Point, radius: f64, turned: bool) -> Vec<Point> {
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

fn badge(svg: &mut Svg, at: Point, radius: f64, colour: Colour, text: &str) {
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

/// The attributes by which a script finds a piece.
fn hook(spot: &Spot, level: usize) -> String {
    if spot.place == gdc_engine::schema::Place::MAX {
        // A sample stands on no place.
        return String::new();
    }
    format!(
        r#"class="piece" data-place="{}" data-level="{level}""#,
        spot.place
    )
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

    pub(super) fn draw_heap(&self, svg: &mut Svg, spot: &Spot, scene: &Scene) {
        let heap = scene.heap(spot.place);
        let Some(top) = heap.last() else {
            return scene
                .marked
                .get(&spot.place)
                .map_or((), |&slot| self.badges(svg, spot.centre, spot.radius, slot));
        };
        let (centre, room) = match spot.form {
            Form::Card => (spot.centre + point(0, 8), 0.8 * spot.radius),
            _ => (spot.centre, spot.radius),
        };
        let piece = &self.setting.pieces[usize::from(top.slot.what)];
        let (side, is_uniform) = (self.side(top.slot), heap.iter().all(|token| token == top));
        let count = heap
            .iter()
            .fold(0, |sum: i32, token| sum.saturating_add(token.slot.count));
        let colour = self.looks.colour(top.slot.what.into(), side);
        let is_anonymous = self.looks.kinds[usize::from(top.slot.what)]
            .letters
            .is_empty();
        let is_seed = top.slot.what != 0
            && (self.setting.board.mancala.is_some() || (count > 1 && is_anonymous));
        let has_paths = !top.face_down
            && piece
                .tile
                .as_ref()
                .is_some_and(|tile| !tile.paths.is_empty());
        let is_spread = !top.face_down && !piece.walks.is_empty() && self.is_literal();
        let solidity = scene
            .solidity
            .get((side as usize).wrapping_sub(1))
            .copied()
            .unwrap_or(1.0);
        let opacity = if top.spent {
            0.35
        } else {
            0.25 + 0.75 * solidity
        };
        let is_layered = !matches!(spot.form, Form::Bar(_))
            && piece.faces.is_empty()
            && piece.numeral.is_none()
            && !(has_paths || is_spread || (side == 0 && is_uniform && is_seed));
        let level_of = |level: usize| hook(spot, level);
        let whole = if is_layered {
            String::new()
        } else {
            level_of(heap.len() - 1)
        };
        svg.group(
            format_args!(r#"opacity="{}" {whole}"#, Px(opacity)),
            |svg| match &spot.form {
                _ if !piece.faces.is_empty() => {
                    die(
                        svg,
                        centre,
                        room,
                        piece
                            .faces
                            .get(top.slot.state as usize)
                            .copied()
                            .filter(|_| !top.face_down),
                    );
                }
                // An edge of a puzzle is drawn unless its value is 0.
                Form::Bar(_) if piece.numeral == Some(0) => {}
                Form::Face(_) | Form::Dot if piece.numeral.is_some() => {
                    svg.circle(centre, 0.7 * room, fill(Colour::WHITE));
                    svg.fitted(centre, room, 1.2 * room, fill(Colour::INK), &piece.name);
                }
                Form::Bar(course) => {
                    svg.line(course, stroke(Colour::INK, 10.0));
                    svg.line(course, stroke(colour, 7.0));
                    if self.setting.players > 2 && side > 0 {
                        badge(svg, centre, room, colour, &side.to_string());
                    }
                }
                Form::Face(outline) if has_paths && outline.len() > 2 => {
                    self.tile(svg, centre, outline, piece, top.slot)
                }
                Form::Tray if has_paths => {
                    let sides = piece
                        .tile
                        .as_ref()
                        .map_or(4, |tile| tile.sides.clamp(3, 12) as u8);
                    self.tile(
                        svg,
                        centre,
                        &corners(Shape::Polygon(sides), centre, room, false),
                        piece,
                        top.slot,
                    );
                }
                Form::Face(_) if is_spread => self.large(svg, spot, piece, top.slot),
                Form::Face(_) if self.plan.upright_levels.is_some() => {
                    // A stack that outgrows its column closes up.
                    let headroom = self.plan.upright_levels.unwrap_or(1) - 1;
                    let rise = PITCH * (headroom as f64 / (heap.len() - 1).max(1) as f64).min(1.0);
                    for (level, token) in heap.iter().enumerate() {
                        let at = centre - point(0, rise * level as f64);
                        svg.group(level_of(level), |svg| {
                            self.figure(svg, at, room, token.slot)
                        });
                    }
                }
                _ if side == 0 && is_uniform && is_seed => {
                    seeds(svg, centre, room, colour, count);
                }
                _ => {
                    let levels = |(level, &token): (usize, &Token)| {
                        std::iter::repeat_n(
                            (level, token),
                            (token.slot.count.max(1) as usize).min(LEVELS_SHOWN),
                        )
                    };
                    let all: Vec<_> = heap.iter().enumerate().flat_map(levels).collect();
                    let shown = &all[all.len().saturating_sub(LEVELS_SHOWN)..];
                    let rise = (0.2 * room).min(0.7 * room / shown.len() as f64);
                    let captures = f64::from(scene.captures.get(&spot.place).copied().unwrap_or(0));
                    let radius = (room - rise * (shown.len() - 1) as f64 / 2.5)
                        * (1.0 + 0.4 * captures / (captures + 2.0));
                    for (nth, &(level, token)) in shown.iter().enumerate() {
                        let at =
                            centre + point(0, rise * ((shown.len() - 1) as f64 / 2.0 - nth as f64));
                        svg.group(level_of(level), |svg| {
                            self.figure(svg, at, radius, token.slot)
                        });
                    }
                    if count != 1 {
                        let text = if count == 0 {
                            "?".to_owned()
                        } else {
                            count.to_string()
                        };
                        badge(
                            svg,
                            centre + point(0.62, 0.66) * room,
                            room,
                            Colour::YELLOW,
                            &text,
                        );
                    }
                }
            },
        );
    }

    /// One piece, with the marks that it carries.
    pub(super) fn figure(&self, svg: &mut Svg, at: Point, room: f64, slot: Slot) {
        let (piece, look) = (
            &self.setting.pieces[usize::from(slot.what)],
            &self.looks.kinds[usize::from(slot.what)],
        );
        if let Some(face) = face_text(piece) {
            svg.rectangle(
                around(at, point(0.72, 0.88) * room),
                4.0,
                outlined(Colour::WHITE, Colour::INK, 1.2),
            );
            return svg.fitted(at, 0.7 * room, 1.3 * room, fill(Colour::INK), &face);
        }
        let (side, radius) = (self.side(slot), room * look.size * 0.94);
        let colour = self.looks.colour(slot.what.into(), side);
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
            let headings = self
                .setting
                .sites(self.setting.layout.default_layer())
                .directions(Relation::Adjacent)
                .len();
            let way = Point::polar(
                radius,
                TAU * f64::from(slot.rotation) / headings.max(1) as f64 + self.north(),
            );
            svg.circle(
                at + way * 0.8,
                0.16 * radius,
                outlined(Colour::RED, Colour::WHITE, 1.0),
            );
        }
        self.badges(svg, at, room, slot);
    }

    /// The angle on the page.
    fn north(&self) -> f64 {
        if self.plan.is_turned() {
            PI / 2.0
        } else {
            -PI / 2.0
        }
    }

    /// The state and value of a piece, or of an empty site.
    fn badges(&self, svg: &mut Svg, at: Point, room: f64, slot: Slot) {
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

    /// A piece that covers several cells, as one blot.
    fn large(&self, svg: &mut Svg, spot: &Spot, piece: &Piece, slot: Slot) {
        let cells = self.setting.board.board.sites(SiteType::Cell);
        let covered = piece.footprint(cells, self.setting.layout.site_at(spot.place).1, slot.state);
        let centre = |site: Site| {
            self.plan
                .spots
                .get(site as usize)
                .map_or(spot.centre, |spot| spot.centre)
        };
        let colour = self.looks.colour(slot.what.into(), self.side(slot));
        for (paint, width) in [(Colour::INK, 1.5), (colour, 1.4)] {
            for site in covered.iter().map(|&site| site as Site) {
                let joined = cells
                    .neighbours(site, Relation::Orthogonal)
                    .iter()
                    .filter(|&&to| covered.contains(&(to as i32)));
                for &to in joined.chain([&site]).filter(|&&to| to >= site) {
                    svg.line(
                        &[centre(site), centre(to)],
                        stroke(paint, width * spot.radius),
                    );
                }
            }
        }
        self.figure(
            svg,
            spot.centre,
            0.6 * spot.radius,
            Slot { state: 0, ..slot },
        );
    }

    /// A tile that fills its cell, with its paths between the middles of the sides.
    fn tile(&self, svg: &mut Svg, centre: Point, outline: &[Point], piece: &Piece, slot: Slot) {
        svg.polygon(outline, outlined(Colour::SKY, Colour::INK, 1.0));
        let mut middles: Vec<Point> = gdc_engine::board::cyclic_pairs(outline)
            .map(|(a, b)| a.towards(b, 0.5))
            .collect();
        let from_north = |p: &Point| ((*p - centre).angle() - self.north() + 0.01).rem_euclid(TAU);
        middles.sort_by(|a, b| from_north(a).total_cmp(&from_north(b)));
        let sides = middles.len() as i32;
        let end = |side: i32| {
            middles[side
                .wrapping_add(2 * i32::from(slot.rotation) / sides)
                .rem_euclid(sides) as usize]
        };
        for path in piece.tile.iter().flat_map(|tile| &tile.paths) {
            let paint = format!(
                r#"{} stroke-linecap="butt""#,
                stroke(self.looks.colour(0, path.colour), 8.0)
            );
            svg.curve([end(path.from), centre, end(path.to)], paint);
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

/// A pile of things that nobody owns, in a sunflower's spiral, with their number.
fn seeds(svg: &mut Svg, centre: Point, room: f64, colour: Colour, count: i32) {
    let shown = count.clamp(0, SEEDS_SHOWN);
    let gap = room * (0.68 / f64::from(shown).sqrt()).min(0.27);
    for seed in (0..shown).map(f64::from) {
        let at = centre
            + Point::polar(
                if shown == 1 {
                    0.0
                } else {
                    gap * (seed + 0.5).sqrt()
                },
                2.39996 * seed,
            );
        svg.circle(at, 0.74 * gap, outlined(colour, Colour::INK, 0.8));
    }
    badge(
        svg,
        centre + point(0.62, 0.66) * room,
        room,
        Colour::WHITE,
        &if count > 0 {
            count.to_string()
        } else {
            "?".to_owned()
        },
    );
}

pub(super) fn die(svg: &mut Svg, centre: Point, room: f64, number: Option<i32>) {
    svg.rectangle(
        around(centre, point(0.75, 0.75) * room),
        0.2 * room,
        outlined(Colour::WHITE, Colour::INK, 1.5),
    );
    let Some(pips @ 1..=6) = number else {
        let text = number.map_or("?".to_owned(), |number| number.to_string());
        return svg.fitted(centre, 0.9 * room, 1.3 * room, fill(Colour::INK), &text);
    };
    let pairs = [point(1, -1), point(1, 1), point(1, 0)]
        .into_iter()
        .take(pips as usize / 2);
    for offset in pairs
        .flat_map(|offset| [offset, offset * -1.0])
        .chain((pips % 2 == 1).then_some(Point::default()))
    {
        svg.circle(
            centre + offset * (0.4 * room),
            0.13 * room,
            fill(Colour::INK),
        );
    }
}
