//! Drawing all that is on a site: one piece, a stack, a row on a point, seeds, or a piece that covers several cells.

use gdc_engine::board::{Area, Bounds, Point, Site, SiteType, cyclic_pairs, point};
use gdc_engine::graphics::BoardStyle;
use gdc_engine::schema::{Piece, Place};
use gdc_engine::state::Slot;

use super::figures::rim_of;
use super::paint::Paint;
use super::pieces::{badge, corners};
use super::plan::{Form, Lane, PITCH, Spot};
use super::props::{die, domino, seeds};
use super::scene::Token;
use super::svg::{Px, Svg, fill, stroke};
use super::{Artist, Colour, Scene, Shape};

/// How many pieces of a heap are drawn one by one: figures behind one another, and discs or pieces side by side.
const FIGURES_SHOWN: usize = 6;
const MOST_SHOWN: usize = 16;
const PEBBLES: [Colour; 5] = [
    Colour(0xF3_EA_D3),
    Colour(0x9F_C5_A8),
    Colour(0xE8_B8_6B),
    Colour(0xA9_C3_DE),
    Colour(0xDB_97_84),
];

/// The attributes by which a script finds a piece.
pub(super) fn hook(spot: &Spot, level: usize) -> String {
    if spot.place == Place::MAX {
        // A sample stands on no place.
        return String::new();
    }
    format!(
        r#"class="piece" data-place="{}" data-level="{level}""#,
        spot.place
    )
}

/// The top few pieces from the bottom up, with their levels. The pieces of a pile share one.
fn topmost(heap: &[Token], most: usize) -> Vec<(usize, Slot)> {
    let copies = |(level, token): (usize, &Token)| {
        std::iter::repeat_n((level, token.slot), token.slot.count.max(1) as usize)
    };
    let mut pieces: Vec<_> = heap
        .iter()
        .enumerate()
        .rev()
        .flat_map(copies)
        .take(most)
        .collect();
    pieces.reverse();
    pieces
}

/// 0 if it is hidden.
fn total(heap: &[Token]) -> i32 {
    (heap.iter()).fold(0, |sum: i32, token| sum.saturating_add(token.slot.count))
}

fn count_badge(svg: &mut Svg, at: Point, room: f64, count: i32) {
    let text = if count == 0 {
        "?".to_owned()
    } else {
        count.to_string()
    };
    badge(svg, at, room, Colour::WHITE, &text);
}

impl Artist {
    pub(super) fn draw_heap(&self, svg: &mut Svg, spot: &Spot, scene: &Scene) {
        let heap = scene.heap(spot.place);
        let state = heap
            .last()
            .map(|top| &top.slot)
            .or(scene.marked.get(&spot.place));
        let owner = state.map_or(0, |slot| slot.state);
        if self.graphics.shows_pit_owners && (1..=self.setting.players).contains(&owner) {
            spot.draw_area(svg, &self.player_colour(owner).line(4.0));
        }
        let Some(top) = heap.last() else {
            match state.filter(|_| !self.graphics.shows_pit_owners) {
                // It is all that the site has to show, as where a shot has missed.
                Some(slot) if slot.value == 0 && self.is_furnished => {
                    let text = format!("s{}", slot.state);
                    badge(svg, spot.centre, 1.7 * spot.radius, Colour::SKY, &text);
                }
                Some(&slot) => self.badges(svg, spot.centre, spot.radius, slot),
                None => {}
            }
            return;
        };
        let solidity = scene
            .solidity
            .get((self.side(top.slot) as usize).wrapping_sub(1));
        let opacity = if top.spent {
            0.35
        } else {
            0.25 + 0.75 * solidity.unwrap_or(&1.0)
        };
        svg.group(format_args!(r#"opacity="{}""#, Px(opacity)), |svg| {
            let mut whole = Svg::default();
            if self.draw_as_one(&mut whole, spot, heap) {
                svg.group(hook(spot, heap.len() - 1), |svg| svg.raw(whole.0));
            } else {
                let captures = f64::from(scene.captures.get(&spot.place).copied().unwrap_or(0));
                self.draw_levels(svg, spot, heap, 1.0 + 0.4 * captures / (captures + 2.0));
            }
        });
    }

    /// Draws a heap that is seen as one thing, and tells whether this is one.
    fn draw_as_one(&self, svg: &mut Svg, spot: &Spot, heap: &[Token]) -> bool {
        let (top, (centre, room)) = (heap[heap.len() - 1], spot.room());
        let (slot, count) = (top.slot, total(heap));
        let (piece, side) = (
            &self.setting.pieces[usize::from(slot.what)],
            self.side(slot),
        );
        let is_anonymous = self.looks.kinds[usize::from(slot.what)].letters.is_empty()
            && (!self.is_figurative || self.costume(slot).motif.is_coin());
        let is_sown =
            self.setting.board.mancala.is_some() || self.graphics.style == BoardStyle::Mancala;
        let is_seed = slot.what != 0 && side == 0 && (is_sown || (count > 1 && is_anonymous));
        let has_paths = !top.face_down
            && piece
                .tile
                .as_ref()
                .is_some_and(|tile| !tile.paths.is_empty());
        let is_spread = !top.face_down && !piece.walks.is_empty() && self.is_literal();
        let colour = self.costume(slot).fill;
        match &spot.form {
            _ if !piece.faces.is_empty() => {
                let number = piece.faces.get(slot.state as usize).copied();
                die(svg, centre, room, number.filter(|_| !top.face_down));
            }
            // An edge of a puzzle is drawn unless its value is 0.
            Form::Bar(_) if piece.numeral == Some(0) => {}
            Form::Bar(course) => {
                let colour = if piece.numeral.is_some() {
                    Colour::INK.into()
                } else {
                    colour
                };
                svg.line(course, rim_of(colour).line(10.0));
                svg.line(course, colour.line(7.5));
                if self.setting.players > 2 && side > 0 {
                    badge(svg, centre, room, colour.colour, &side.to_string());
                }
            }
            Form::Face(_) | Form::Dot if piece.numeral.is_some() && !self.is_furnished => {
                svg.circle(centre, 0.7 * room, fill(Colour::WHITE));
                svg.fitted(centre, room, 1.2 * room, fill(Colour::INK), &piece.name);
            }
            Form::Face(outline) if has_paths && outline.len() > 2 => {
                self.tile(svg, centre, outline, piece, slot)
            }
            Form::Tray if has_paths => {
                let sides = piece
                    .tile
                    .as_ref()
                    .map_or(4, |tile| tile.sides.clamp(3, 12) as u8);
                let outline = corners(Shape::Polygon(sides), centre, room, false);
                self.tile(svg, centre, &outline, piece, slot);
            }
            Form::Face(_) if is_spread => {
                let site = self.setting.layout.site_at(spot.place).1;
                self.large(svg, site, slot, |p| p);
            }
            Form::Tray if is_spread && piece.domino.is_none() && count == 1 => {
                return self.large_in_hand(svg, spot, slot);
            }
            _ if is_seed && heap.iter().all(|token| *token == top) => {
                let reach = match spot.form {
                    Form::Pit { reach, .. } => reach,
                    _ => point(room, room),
                };
                let is_plain = colour == self.looks.colour(0, 0).into();
                let colours = if is_plain && self.is_figurative {
                    &PEBBLES[..]
                } else {
                    &[colour.colour]
                };
                seeds(svg, centre, reach, colours, count);
            }
            _ => return false,
        }
        true
    }

    /// `growth` is how much larger than usual the pieces are.
    fn draw_levels(&self, svg: &mut Svg, spot: &Spot, heap: &[Token], growth: f64) {
        let ((centre, room), count) = (spot.room(), total(heap));
        let draw = |svg: &mut Svg, (level, slot), at, radius: f64| {
            svg.group(hook(spot, level), |svg| {
                self.figure(svg, at, radius * growth, slot)
            });
        };
        let pieces = topmost(heap, MOST_SHOWN);
        let last = (pieces.len() - 1) as f64;
        match spot.form {
            Form::Face(_) if self.plan.upright_levels.is_some() => {
                // A stack that outgrows its column closes up.
                let headroom = self.plan.upright_levels.unwrap_or(1) - 1;
                let rise = PITCH * (headroom as f64 / (heap.len() - 1).max(1) as f64).min(1.0);
                for (level, token) in heap.iter().enumerate() {
                    draw(
                        svg,
                        (level, token.slot),
                        centre - point(0, rise * level as f64),
                        room,
                    );
                }
                return;
            }
            Form::Column { rise, lane } => {
                let step = (2.0 * room * 0.94).min(rise.abs() / last.max(1.0)) * rise.signum();
                let at = |nth: f64| match lane {
                    Lane::Bar => centre + point(0, rise - step * nth),
                    _ => centre + point(0, step * nth),
                };
                for (nth, &piece) in pieces.iter().enumerate() {
                    draw(svg, piece, at(nth as f64), room);
                }
                if !(1..=5).contains(&count) {
                    count_badge(svg, at(last), 1.4 * room, count);
                }
                return;
            }
            _ if pieces.len() == 1 => draw(svg, pieces[0], centre, room),
            _ if self.lies_spread(spot, heap) => {
                let across = (pieces.len() as f64).sqrt().ceil();
                let rows = (pieces.len() as f64 / across).ceil();
                let step = 1.9 * room / across;
                for (nth, &piece) in pieces.iter().enumerate() {
                    let (column, row) = (nth as f64 % across, (nth as f64 / across).floor());
                    let offset = point(column - (across - 1.0) / 2.0, row - (rows - 1.0) / 2.0);
                    draw(svg, piece, centre + offset * step, 0.56 * step);
                }
                if count as usize == pieces.len() {
                    return;
                }
            }
            _ if self.is_figurative && pieces.iter().all(|&(_, slot)| self.is_coin(slot)) => {
                self.draw_coins(svg, spot, &pieces, growth);
            }
            _ => {
                let shown = &pieces[pieces.len().saturating_sub(FIGURES_SHOWN)..];
                let rise = (0.3 * room).min(0.8 * room / shown.len() as f64);
                let height = rise * (shown.len() - 1) as f64;
                for (nth, &piece) in shown.iter().enumerate() {
                    let at = centre + point(0, height / 2.0 - rise * nth as f64);
                    draw(svg, piece, at, room - height / 2.5);
                }
            }
        }
        if count != 1 {
            count_badge(svg, centre + point(0.66, 0.7) * room, room, count);
        }
    }

    fn is_coin(&self, slot: Slot) -> bool {
        let (what, costume) = (usize::from(slot.what), self.costume(slot));
        self.wears_costume(slot)
            && self.looks.kinds[what].chosen_size.is_none()
            && costume.motif.is_coin()
            && costume.under.is_empty()
    }

    /// Whether the pieces lie side by side, because the graphics say so or because some would be lost behind others.
    fn lies_spread(&self, spot: &Spot, heap: &[Token]) -> bool {
        let site = self.setting.layout.site_at(spot.place).1;
        let holder = match spot.form {
            Form::Tray => (self.setting.containers.iter()).rposition(|it| it.sites.contains(&site)),
            _ => Some(0),
        };
        let rule = self.graphics.stacks.iter().rfind(|rule| {
            rule.container.is_none_or(|index| Some(index) == holder)
                && rule
                    .sites
                    .as_ref()
                    .is_none_or(|sites| sites.contains(&site))
        });
        let is_mixed = heap
            .iter()
            .any(|token| token.slot.what != heap[0].slot.what);
        let is_pictorial = |token: &Token| {
            let family = self.costume(token.slot).motif.family();
            self.wears_costume(token.slot) && family == Some(super::art::Family::Emblem)
        };
        rule.is_some_and(|rule| rule.is_spread) || (is_mixed && heap.iter().all(is_pictorial))
    }

    /// Discs are seen from a little above, so that the colour of every level shows.
    fn draw_coins(&self, svg: &mut Svg, spot: &Spot, pieces: &[(usize, Slot)], growth: f64) {
        const SQUASH: f64 = 0.56;
        let ((centre, room), count) = (spot.room(), pieces.len() as f64);
        let radius = 0.84 * room * growth;
        let thickness = (0.3 * room).min((1.95 - 1.68 * SQUASH) * room / count);
        for (nth, &(level, slot)) in pieces.iter().enumerate() {
            let top = centre + point(0, thickness * (count / 2.0 - nth as f64 - 1.0));
            let body = self.costume(slot).fill;
            let lines = if body.is_dark() {
                body.colour.towards(Colour::WHITE, 0.45).into()
            } else {
                rim_of(body)
            };
            svg.group(hook(spot, level), |svg| {
                let [x, y, wide, high, thick, across] =
                    [top.x - radius, top.y, radius, SQUASH * radius, thickness, 2.0 * radius].map(Px);
                svg.raw(format_args!(
                    r#"<path d="M{x} {y}v{thick}a{wide} {high} 0 0 0 {across} 0v-{thick}a{wide} {high} 0 0 0-{across} 0z" {}/>"#,
                    body.outlined(lines, 0.9)
                ));
                if nth + 1 == pieces.len() {
                    let squash = format!(r#"transform="translate({} {y}) scale(1 {SQUASH})""#, Px(top.x));
                    svg.group(squash, |svg| self.figure(svg, Point::default(), radius / 0.93, slot));
                }
            });
        }
    }

    /// The outlines of the cells that a large piece covers from a site.
    fn cells_covered(&self, site: i32, slot: Slot) -> Vec<&[Point]> {
        let cells = self.setting.board.board.sites(SiteType::Cell);
        let footprint =
            self.setting.pieces[usize::from(slot.what)].footprint(cells, site, slot.state);
        let outline = |site: i32| match &self.plan.spots.get(site as usize)?.form {
            Form::Face(outline) => Some(&outline[..]),
            _ => None,
        };
        footprint.into_iter().filter_map(outline).collect()
    }

    /// A piece that covers several cells, as one shape. `moved` takes the board's points to where they are drawn.
    fn large(&self, svg: &mut Svg, site: i32, slot: Slot, moved: impl Fn(Point) -> Point) {
        let cells: Vec<Vec<Point>> = (self.cells_covered(site, slot).into_iter())
            .map(|cell| cell.iter().map(|&p| moved(p)).collect())
            .collect();
        let Some(first) = cells.first() else {
            let spot = self.plan.spots.get(site as usize);
            return spot.map_or((), |spot| self.figure(svg, spot.centre, spot.radius, slot));
        };
        if let Some(halves) = self.setting.pieces[usize::from(slot.what)].domino {
            return domino(svg, Bounds::of(&cells.concat()), first[0], halves);
        }
        let body = self.costume(slot).fill;
        svg.group(body.outlined(body, 0.6), |svg| {
            cells.iter().for_each(|cell| svg.polygon(cell, ""))
        });
        let lines: Paint = if body.is_dark() {
            body.colour.towards(Colour::WHITE, 0.6).into()
        } else {
            rim_of(body)
        };
        let width = ((first[1] - first[0]).length() / 24.0).clamp(0.8, 2.5);
        svg.group(lines.line(width), |svg| {
            super::plan::border(cells.iter().map(Vec::as_slice))
                .for_each(|side| svg.line(&side, ""));
        });
    }

    /// Shows the piece as it would lie in the middle of the board, if it fits there.
    fn large_in_hand(&self, svg: &mut Svg, spot: &Spot, slot: Slot) -> bool {
        let cells = self.setting.board.board.sites(SiteType::Cell);
        let sites = cells
            .area(Area::Centre)
            .iter()
            .copied()
            .chain(0..cells.count() as Site);
        let Some(site) = sites
            .map(|site| site as i32)
            .find(|&site| !self.cells_covered(site, slot).is_empty())
        else {
            return false;
        };
        let bounds = Bounds::of(&self.cells_covered(site, slot).concat());
        let (middle, size) = (bounds.low.towards(bounds.high, 0.5), bounds.size());
        let scale = 1.8 * spot.radius / size.x.max(size.y).max(5.0 * PITCH);
        self.large(svg, site, slot, |p| spot.centre + (p - middle) * scale);
        true
    }

    /// A tile that fills its cell, with its paths between the middles of the sides.
    fn tile(&self, svg: &mut Svg, centre: Point, outline: &[Point], piece: &Piece, slot: Slot) {
        let is_coloured = self.costume(slot).fill != self.looks.colour(0, 0).into();
        let body = if is_coloured && self.side(slot) == 0 {
            self.costume(slot).fill
        } else {
            Colour(0x4A_55_63).into()
        };
        svg.polygon(outline, body.outlined(Colour::INK.into(), 1.0));
        let mut middles: Vec<Point> = cyclic_pairs(outline)
            .map(|(a, b)| a.towards(b, 0.5))
            .collect();
        let from_north = |p: &Point| {
            ((*p - centre).angle() - self.north() + 0.01).rem_euclid(std::f64::consts::TAU)
        };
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
                stroke(self.player_colour(path.colour).colour, 8.0)
            );
            svg.curve([end(path.from), centre, end(path.to)], paint);
        }
    }
}
