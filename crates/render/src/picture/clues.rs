//! Drawing the clues of a puzzle.

use gdc_engine::board::{Bounds, Point, cyclic_pairs, point};
use gdc_engine::graphics::BoardStyle;
use gdc_engine::schema::Clue;

use super::plan::{PITCH, Spot, border};
use super::svg::{BOLD, Svg, fill, outlined, stroke};
use super::{Artist, Colour};

/// How far inside its cells the line round a cage runs.
const CAGE_INSET: f64 = 4.5;

impl Artist {
    fn clue_spots(&self, clue: &Clue) -> Option<Vec<Spot>> {
        let spots = clue.sites.iter().map(|&site| self.spot_of(clue.on, site));
        spots.collect()
    }

    /// The black cell before a run, and whether the run goes across.
    fn head_of_run(&self, run: &[Spot]) -> Option<(Point, bool)> {
        let bounds = Bounds::of(&run.iter().map(|spot| spot.centre).collect::<Vec<_>>());
        let is_across = bounds.size().y < 1.0;
        let back = if is_across {
            point(-PITCH, 0)
        } else {
            point(0, -PITCH)
        };
        let is_run =
            self.is_furnished && self.graphics.style == BoardStyle::Kakuro && run.len() > 1;
        (is_run && (is_across || bounds.size().x < 1.0)).then_some((bounds.low + back, is_across))
    }

    /// What goes under the values: black cells, the lines round cages, or else a band that joins a clue's sites.
    pub(super) fn draw_clue_grounds(&self, svg: &mut Svg) {
        let clues = &self.setting.clues;
        if self.is_furnished && self.graphics.style == BoardStyle::Kakuro {
            let is_used = |spot: &&Spot| {
                clues
                    .iter()
                    .any(|clue| clue.sites.contains(&spot.place.into()))
            };
            for spot in self.plan.spots.iter().filter(|spot| !is_used(spot)) {
                spot.draw_area(svg, &outlined(Colour(0x3A_3D_45), Colour::GREY, 1.0));
            }
        }
        let numbered = clues
            .iter()
            .filter(|clue| clue.number.is_some() && clue.sites.len() > 1);
        for spots in numbered.filter_map(|clue| self.clue_spots(clue)) {
            if let Some((head, _)) = self.head_of_run(&spots) {
                let corner = point(PITCH, PITCH) * 0.5;
                svg.line(&[head - corner, head + corner], stroke(Colour::GREY, 1.2));
            } else if self.is_literal() && spots.iter().all(|spot| !spot.outline().is_empty()) {
                svg.lines(
                    cage(&spots),
                    format_args!(r#"{} stroke-dasharray="3 4""#, stroke(Colour::BLUE, 1.4)),
                );
            } else {
                band(svg, &spots);
            }
        }
    }

    /// A pair without a number gets a sign that opens to the second.
    pub(super) fn draw_clues(&self, svg: &mut Svg) {
        let ink = |colour| format!("{} {BOLD}", fill(colour));
        let haloed = format!(
            r##"{} stroke="#ffffff" stroke-width="4" paint-order="stroke""##,
            ink(Colour::BLUE)
        );
        for clue in &self.setting.clues {
            let spots = self.clue_spots(clue).unwrap_or_default();
            let text = clue.number.map(|number| number.to_string());
            match (&spots[..], text, self.head_of_run(&spots)) {
                ([first, second], None, _) => {
                    let (first, second) = (first.centre, second.centre);
                    let (middle, along) = ((first + second) * 0.5, (second - first) * 0.06);
                    let across = point(-along.y, along.x) * 1.5;
                    let sign = [
                        middle + along + across,
                        middle - along,
                        middle + along - across,
                    ];
                    svg.line(&sign, stroke(Colour::BLUE, 3.0));
                }
                (_, Some(text), Some((head, is_across))) => {
                    let aside = point(0.22, -0.2) * if is_across { PITCH } else { -PITCH };
                    svg.text(head + aside, 0.34 * PITCH, ink(Colour::WHITE), &text);
                }
                // A value that is a number needs the middle of its site.
                ([only], Some(text), _)
                    if clue.on != self.setting.board.default_type || self.has_two_values() =>
                {
                    svg.text(only.centre, 0.45 * PITCH, &haloed, &text);
                }
                ([_, ..], Some(text), _) => {
                    let reading_order = |p: &Point| (p.y.round() as i64, p.x.round() as i64);
                    let first = spots
                        .iter()
                        .map(|spot| spot.centre)
                        .min_by_key(reading_order);
                    let corner = first.unwrap_or_default() - point(0.29, 0.33) * PITCH;
                    svg.text(corner, 0.26 * PITCH, &haloed, &text);
                }
                _ => {}
            }
        }
    }

    fn has_two_values(&self) -> bool {
        self.setting
            .pieces
            .iter()
            .filter(|piece| piece.numeral.is_some())
            .count()
            == 2
    }

    /// Each clue in a few words.
    pub(super) fn clue_texts(&self) -> impl Iterator<Item = String> {
        self.setting.clues.iter().map(|clue| {
            let sites = self.setting.board.board.sites(clue.on);
            let label = |&site: &i32| match sites.checked(site) {
                Some(site) if clue.on == self.setting.board.default_type => {
                    self.names[site as usize].clone()
                }
                Some(site) => format!("{:?} {}", clue.on, sites.label(site)),
                None => site.to_string(),
            };
            let labels: Vec<String> = clue.sites.iter().map(label).collect();
            let number = clue.number.map(|number| format!(": {number}"));
            format!("({}{})", labels.join(" "), number.unwrap_or_default())
        })
    }
}

/// The border of some cells, drawn a little inside them.
fn cage(cells: &[Spot]) -> Vec<Vec<Point>> {
    let sides: Vec<[Point; 2]> = border(cells.iter().map(Spot::outline)).collect();
    let inward = |&[a, b]: &[Point; 2]| {
        let owner = cells
            .iter()
            .find(|cell| cyclic_pairs(cell.outline()).any(|side| side == (a, b)));
        owner.map_or(Point::default(), |cell| {
            (cell.centre - a.towards(b, 0.5)).unit()
        })
    };
    // Where two sides meet, the corner moves so as to be that far from both.
    let moved = |side: &[Point; 2], end: Point| {
        let meets =
            |other: &&[Point; 2]| *other != side && other.iter().any(|&p| (p - end).length() < 0.5);
        let (own, other) = (
            inward(side),
            inward(sides.iter().find(meets).unwrap_or(side)),
        );
        end + (own + other) * (CAGE_INSET / (1.0 + own.dot(other)).max(0.5))
    };
    sides
        .iter()
        .map(|side| side.map(|end| moved(side, end)).into())
        .collect()
}

/// Joins each site to the nearest of those before it.
fn band(svg: &mut Svg, spots: &[Spot]) {
    let link = |(nth, spot): (usize, &Spot)| {
        let apart = |other: &&Spot| (other.centre - spot.centre).length();
        let nearest = spots[..nth]
            .iter()
            .min_by(|a, b| apart(a).total_cmp(&apart(b)))?;
        Some(vec![nearest.centre, spot.centre])
    };
    let paint = format!(
        r#"{} stroke-opacity="0.3""#,
        stroke(Colour::BLUE, 0.3 * PITCH)
    );
    svg.lines(spots.iter().enumerate().filter_map(link), paint);
}
