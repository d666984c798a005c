//! Drawing one piece in its costume, and the pictures that graphics put on pieces and boards.

use std::f64::consts::TAU;

use gdc_engine::board::{Point, Relation, point};
use gdc_engine::graphics::Image;
use gdc_engine::schema::Features;
use gdc_engine::state::Slot;

use super::art::{self, Family, Figure, REACH};
use super::costume::{Costume, Motif};
use super::paint::Paint;
use super::pieces::{badge, corners};
use super::plan::Form;
use super::props::pip_places;
use super::svg::{BOLD, Px, Svg, fill, outlined, stroke};
use super::{Artist, Colour, Shape};

const ORIGIN: Point = Point {
    x: 0.0,
    y: 0.0,
    z: 0.0,
};
const BOXWOOD: Colour = Colour(0xF8_E7_BE);
const VERMILION: Colour = Colour(0xC0_1F_1A);
const WEDGE: [(i32, i32); 5] = [
    (0, -205),
    (135, -150),
    (178, 200),
    (-178, 200),
    (-135, -150),
];
/// The outline of a piece, in a figure's units.
const RIM: f64 = 10.0;

/// Draws in a figure's own units, with its middle here and reaching this far each way.
pub(super) fn placed(
    svg: &mut Svg,
    at: Point,
    reach: [f64; 2],
    degrees: f64,
    body: impl FnOnce(&mut Svg),
) {
    let [x, y] = reach.map(|reach| reach / REACH);
    let turn = if degrees == 0.0 {
        String::new()
    } else {
        format!(" rotate({})", Px(degrees))
    };
    let scale = if x == y {
        format!("{x:.4}")
    } else {
        format!("{x:.4} {y:.4}")
    };
    svg.group(
        format_args!(
            r#"transform="translate({} {}){turn} scale({scale})""#,
            Px(at.x),
            Px(at.y)
        ),
        body,
    );
}

fn shrunk(svg: &mut Svg, figure: &Figure, at: Point, share: f64, ink: Paint) {
    placed(svg, at, [share * REACH; 2], 0.0, |svg| {
        figure.layer(svg, 0, ink.fill())
    });
}

/// The colour of the lines on a piece.
fn lines_on(body: Paint) -> Paint {
    body.colour.contrast().into()
}

/// The colour of the line round a piece.
pub(super) fn rim_of(body: Paint) -> Paint {
    body.colour.towards(Colour(0x10_10_14), 0.78).into()
}

/// A figure by itself, with no disc or wedge under it. `rim` is the width of its outline.
fn bare(svg: &mut Svg, figure: &Figure, body: Paint, edge: Option<Paint>, rim: f64) {
    let outline = edge.unwrap_or(rim_of(body));
    match figure.family {
        Family::Disc | Family::Spokes => {
            svg.circle(ORIGIN, REACH - RIM / 2.0, body.outlined(outline, rim));
            let lines = lines_on(body);
            if figure.family == Family::Spokes {
                return figure.layer(svg, 0, lines.line(36.0));
            }
            figure.layer(svg, 0, lines.thinned(0.38).line(RIM));
            figure.layer(svg, 1, lines.thinned(0.9).fill());
        }
        Family::Shape => {
            figure.layer(svg, 0, body.outlined(outline, rim));
            figure.layer(svg, 1, lines_on(body).thinned(0.6).line(RIM));
        }
        Family::Stroke => {
            if !body.is_dark() {
                figure.layer(svg, 0, outline.line(52.0 + 2.0 * rim));
            }
            figure.layer(svg, 0, body.line(52.0));
        }
        Family::Hairline => figure.layer(svg, 0, edge.unwrap_or(body).line(1.3 * rim)),
        Family::Chess if body.is_dark() => {
            figure.layer(svg, 0, fill(body.colour.towards(Colour::WHITE, 0.88)));
            figure.layer(svg, 2, body.fill());
            figure.layer(svg, 0, outline.line(0.7 * RIM));
        }
        Family::Chess => {
            figure.layer(svg, 0, body.fill());
            figure.layer(svg, 1, edge.unwrap_or(Colour::INK.into()).fill());
        }
        _ => {
            // The wide line fills the gaps in the picture as well, so that they show as lines.
            let ground = if body.is_dark() {
                Paint::from(Colour::WHITE).thinned(0.8)
            } else {
                outline
            };
            figure.layer(
                svg,
                0,
                ground.outlined(ground, if body.is_dark() { 14.0 } else { 28.0 }),
            );
            figure.layer(svg, 0, body.fill());
        }
    }
}

fn disc(svg: &mut Svg, body: Paint, edge: Option<Paint>) {
    svg.circle(
        ORIGIN,
        REACH - RIM / 2.0,
        body.outlined(edge.unwrap_or(rim_of(body)), RIM),
    );
}

fn gloss(svg: &mut Svg, body: Paint) {
    let light = Paint::from(Colour::WHITE).thinned(if body.is_dark() { 0.3 } else { 0.6 });
    let shade = Paint::from(Colour::INK).thinned(0.12);
    svg.raw(format_args!(
        r#"<path d="M-140-50A150 150 0 0 1-50-140" {}/><path d="M178-60A188 188 0 0 1-60 178A250 250 0 0 0 178-60" {}/>"#,
        light.line(24.0),
        shade.fill()
    ));
}

/// Draws a picture of the graphics. At scale 1 it reaches `reach` each way, and an offset of 1 moves it by `step`.
pub(super) fn image(svg: &mut Svg, image: &Image, at: Point, [reach, step]: [f64; 2], ink: Paint) {
    let at = at + point(image.offset[0], image.offset[1]) * step;
    let (body, edge) = (image.fill.map(Paint::from), image.edge.map(Paint::from));
    let size = image.scale.map(|scale| scale * reach);
    let motif = if image.is_text {
        Motif::Text(image.name.clone())
    } else {
        Motif::named(&image.name)
    };
    let ink = edge.unwrap_or(ink);
    if size[0].min(size[1]) <= 0.0 {
        return;
    }
    // About a pixel, however large the picture is.
    let rim = 1.4 * REACH / size[0].max(size[1]);
    placed(svg, at, size, image.degrees, |svg| match motif {
        Motif::Figure(figure) => match figure.family {
            // A backdrop is measured to its very edge, and a rectangle is a square that is stretched.
            Family::Shape
                if ["square", "rectangle"].contains(&figure.name) && step > 2.0 * reach - 1.0 =>
            {
                let paint = body.unwrap_or(ink).outlined(ink, rim);
                svg.rectangle(super::svg::around(ORIGIN, point(REACH, REACH)), 0.0, paint);
            }
            Family::Disc | Family::Spokes | Family::Shape | Family::Chess => {
                let usual = if figure.name == "dot" {
                    ink
                } else {
                    ink.thinned(0.25)
                };
                bare(svg, figure, body.unwrap_or(usual), Some(ink), rim);
            }
            Family::Stroke => figure.layer(svg, 0, edge.or(body).unwrap_or(ink).line(44.0)),
            Family::Hairline => figure.layer(svg, 0, ink.line(1.2 * rim)),
            // Fine drawings would fade away without a line round them.
            _ => figure.layer(svg, 0, ink.outlined(ink, 4.0)),
        },
        Motif::Text(text) => svg.fitted(
            ORIGIN,
            380.0,
            520.0,
            format_args!("{} {BOLD}", ink.fill()),
            &text,
        ),
        // The author marked this site, so something must.
        _ => svg.polygon(
            &corners(Shape::Star, ORIGIN, 0.6 * REACH, false),
            ink.thinned(0.5).fill(),
        ),
    });
}

impl Artist {
    /// One piece as its name and the graphics would have it, with the marks that it carries.
    pub(super) fn dressed(&self, svg: &mut Svg, at: Point, room: f64, slot: Slot) {
        let (what, costume) = (usize::from(slot.what), self.costume(slot));
        let radius = room * self.looks.kinds[what].chosen_size.unwrap_or(0.93);
        let ink = lines_on(costume.fill);
        // A character brings its own wedge or disc.
        let is_character = costume.motif.family().is_some_and(|family| {
            [Family::Shogi, Family::Xiangqi, Family::Janggi].contains(&family)
        });
        let is_janggi = costume.motif.family() == Some(Family::Janggi);
        // Authors shrink pieces so that several fit a site, which is done here in any case.
        let reach = costume.scale.map(|scale| match scale {
            _ if is_janggi => radius * (0.55 + 0.7 * scale).min(1.05),
            _ if is_character => radius,
            _ if costume.under.is_empty() && scale < 1.0 => radius * (0.3 + 0.7 * scale),
            _ => radius * scale.min(1.08),
        });
        let name = match costume.motif {
            Motif::Figure(figure) | Motif::Several(_, figure) => figure.name,
            Motif::Text(_) | Motif::Wedge(_) => "text",
            Motif::Tile(_) => "tile",
            Motif::Plain => "none",
        };
        svg.group(format_args!(r#"data-figure="{name}""#), |svg| {
            for under in costume.under.iter().filter(|_| !is_character) {
                let under = Image {
                    fill: under.fill.or(Some(costume.fill.into())),
                    ..(*under).clone()
                };
                image(svg, &under, at, [room, 0.4 * room], rim_of(costume.fill));
            }
            placed(svg, at, reach, self.heading(&costume, slot), |svg| {
                self.motif_drawn(svg, &costume, slot)
            });
            for over in &costume.over {
                let half_turn = self.plan.is_turned() && self.wardrobe.has_headings;
                let degrees = over.degrees + costume.degrees + if half_turn { 180.0 } else { 0.0 };
                image(
                    svg,
                    &Image {
                        degrees,
                        ..(*over).clone()
                    },
                    at,
                    [0.8 * radius, 0.4 * room],
                    ink,
                );
            }
        });
        self.captions(svg, at, room, slot, &costume);
    }

    /// How far a figure is turned on the page, in degrees.
    fn heading(&self, costume: &Costume, slot: Slot) -> f64 {
        let points = match (&costume.motif, costume.motif.family()) {
            (Motif::Tile(6), _) => return self.hexagon_turn() + 30.0,
            (Motif::Figure(figure), _) if figure.name == "hex" => return self.hexagon_turn(),
            (_, Some(Family::Shogi)) => true,
            (_, Some(Family::Shape | Family::Spokes | Family::Emblem | Family::Stroke)) => {
                self.wardrobe.has_headings
            }
            _ => false,
        };
        let half_turn = if self.plan.is_turned() { 180.0 } else { 0.0 };
        costume.degrees
            + if points {
                half_turn + self.rotation_of(slot).to_degrees()
            } else {
                0.0
            }
    }

    /// The angle that a piece has been turned through in play.
    pub(super) fn rotation_of(&self, slot: Slot) -> f64 {
        let sites = self.setting.sites(self.setting.layout.default_layer());
        TAU * f64::from(slot.rotation) / sites.directions(Relation::Adjacent).len().max(1) as f64
    }

    /// What turns a hexagon that stands on its point to lie as the board's do.
    fn hexagon_turn(&self) -> f64 {
        let corner = self
            .plan
            .spots
            .iter()
            .take(8)
            .find_map(|spot| match &spot.form {
                Form::Face(outline) if outline.len() == 6 => Some(outline[0] - spot.centre),
                _ => None,
            });
        corner.map_or(0.0, |corner| {
            (corner.angle().to_degrees() + 90.0).rem_euclid(60.0)
        })
    }

    fn motif_drawn(&self, svg: &mut Svg, costume: &Costume, slot: Slot) {
        let (body, edge, side) = (costume.fill, costume.edge, self.side(slot));
        let is_backed = !costume.under.is_empty();
        let is_recoloured = self.looks.is_recoloured(slot.what.into(), side);
        match &costume.motif {
            Motif::Plain => {
                disc(svg, body, edge);
                gloss(svg, body);
            }
            &Motif::Tile(sides) => {
                let outline = corners(Shape::Polygon(sides), ORIGIN, 1.15 * REACH, false);
                svg.polygon(&outline, body.outlined(edge.unwrap_or(rim_of(body)), RIM));
            }
            Motif::Text(text) => {
                let is_numeral = self.setting.pieces[usize::from(slot.what)]
                    .numeral
                    .is_some();
                if is_numeral {
                    // A letter in place of a value only says that the site is empty.
                    let is_value = text.starts_with(|c: char| c.is_ascii_digit() || c == '-');
                    let ink = Paint::from(Colour::INK).thinned(if is_value { 1.0 } else { 0.3 });
                    return svg.fitted(
                        ORIGIN,
                        if is_value { 270.0 } else { 170.0 },
                        330.0,
                        ink.fill(),
                        text,
                    );
                }
                disc(svg, body, None);
                svg.fitted(
                    ORIGIN,
                    240.0,
                    310.0,
                    format_args!("{} {BOLD}", lines_on(body).fill()),
                    text,
                );
            }
            &Motif::Several(count, figure) => {
                disc(svg, body, edge);
                let share = if count == 1 { 0.5 } else { 0.26 };
                for place in pip_places(count as i32) {
                    shrunk(svg, figure, place * 82.0, share, lines_on(body));
                }
            }
            Motif::Wedge(words) => {
                let ink = wedge(svg, is_recoloured.then_some(body), edge);
                let step = 300.0 / words.len().max(2) as f64;
                for (row, word) in words.iter().enumerate() {
                    let at = point(
                        0,
                        35.0 + step * (row as f64 - (words.len() - 1) as f64 / 2.0),
                    );
                    svg.fitted(
                        at,
                        0.75 * step,
                        320.0,
                        format_args!("{} {BOLD}", ink.fill()),
                        word,
                    );
                }
            }
            Motif::Figure(figure) => match figure.family {
                Family::Shogi => {
                    let ink = wedge(svg, is_recoloured.then_some(body), edge);
                    shrunk(svg, figure, point(0, 28), 0.62, ink);
                }
                Family::Xiangqi | Family::Janggi => {
                    let usual = match side {
                        _ if is_recoloured || self.setting.players > 2 => body
                            .colour
                            .towards(Colour::INK, if body.is_dark() { 0.0 } else { 0.5 }),
                        1 => VERMILION,
                        _ => Colour::INK,
                    };
                    let ink = edge.filter(|_| !is_recoloured).unwrap_or(usual.into());
                    let wood = outlined(BOXWOOD, Colour(0x6B_4C_1E), RIM);
                    if figure.family == Family::Janggi {
                        svg.polygon(
                            &corners(Shape::Polygon(8), ORIGIN, 1.05 * REACH, false),
                            wood,
                        );
                    } else {
                        svg.circle(ORIGIN, REACH - RIM / 2.0, wood);
                        svg.circle(ORIGIN, 166.0, ink.line(RIM));
                    }
                    shrunk(svg, figure, ORIGIN, 0.58, ink);
                }
                Family::Emblem if is_backed => {
                    let behind = costume
                        .under
                        .last()
                        .and_then(|under| under.fill)
                        .map_or(body, Paint::from);
                    if behind.is_visible() {
                        shrunk(
                            svg,
                            figure,
                            ORIGIN,
                            0.72 / costume.scale[0].max(0.72),
                            lines_on(behind),
                        );
                    } else {
                        bare(svg, figure, body, edge, RIM);
                    }
                }
                Family::Emblem if self.wardrobe.has_chessmen => {
                    placed(svg, ORIGIN, [0.9 * REACH; 2], 0.0, |svg| {
                        bare(svg, figure, body, edge, RIM)
                    });
                }
                Family::Emblem => {
                    disc(svg, body, edge);
                    shrunk(svg, figure, ORIGIN, 0.68, lines_on(body));
                }
                _ => {
                    bare(svg, figure, body, edge, RIM);
                    if figure.is_blank() && body.is_visible() {
                        gloss(svg, body);
                    }
                }
            },
        }
    }

    /// The letters, numbers and marks that tell what the figure does not.
    fn captions(&self, svg: &mut Svg, at: Point, room: f64, slot: Slot, costume: &Costume) {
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
        let mut cornered = Vec::new();
        for &(number, is_central) in &costume.numbers {
            match is_central || (is_blank && text.is_empty()) {
                true => text = number.to_string(),
                false => cornered.push(number),
            }
        }
        if is_blank && !text.is_empty() {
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

    /// The uses of every figure that a scene could call for.
    pub(super) fn every_figure(&self) -> String {
        let (mut all, mut seen) = (Svg::default(), Vec::new());
        for slot in self.specimens().filter(|_| self.is_figurative) {
            let costume = self.costume(slot);
            let key = (
                costume.motif,
                costume.fill.is_dark(),
                costume.under,
                costume.over,
            );
            if !seen.contains(&key) {
                seen.push(key);
                self.dressed(&mut all, ORIGIN, 1.0, slot);
            }
        }
        // A piece may change its colour, and cards show their suits.
        let chessmen = seen.iter().filter_map(|(motif, ..)| match motif {
            Motif::Figure(figure) => Some(*figure),
            _ => None,
        });
        let has_cards = self.setting.pieces.iter().any(|piece| piece.card.is_some());
        let suits = super::props::SUITS
            .into_iter()
            .filter(|_| has_cards)
            .filter_map(art::exactly);
        for figure in chessmen.chain(suits) {
            (0..3).for_each(|layer| figure.layer(&mut all, layer, ""));
        }
        all.0
    }
}

/// Draws a shogi wedge, and gives the colour to write on it in.
fn wedge(svg: &mut Svg, colour: Option<Paint>, ink: Option<Paint>) -> Paint {
    let body = colour.unwrap_or(BOXWOOD.into());
    let outline = WEDGE.map(|(x, y)| point(x, y));
    svg.polygon(&outline, body.outlined(Colour(0x5B_40_18).into(), RIM));
    svg.line(
        &[point(-170, 188), point(170, 188)],
        stroke(body.colour.towards(Colour::INK, 0.3), 14.0),
    );
    ink.unwrap_or(lines_on(body))
}
