//! A page that holds the board, the hands and the key, on which any number of scenes can be drawn.

use gdc_engine::board::{Bounds, Point, Site, point};
use gdc_engine::schema::{ContainerKind, Place};

use super::ground::{GRAIN, PAPER, Strand, WOOD};
use super::margins::heat_colour;
use super::plan::{Form, PITCH, Spot};
use super::svg::{Px, Svg, around, fill, outlined, stroke, widened};
use super::{Artist, Colour, Scene, Style, card_table, cards};

const MARGIN: f64 = 28.0;
const NARROWEST: f64 = 340.0;

pub struct Sheet<'a> {
    pub(super) artist: &'a Artist,
    /// Those of the board that are in view, and then the hands'.
    pub(super) spots: Vec<Spot>,
    pub(super) board: Bounds,
    /// The whole page but for the key.
    pub(super) frame: Bounds,
    /// The part of an open table that is in view.
    window: Option<Bounds>,
    captions: Vec<(Point, String)>,
}

impl Spot {
    /// A face that reaches this far across and down.
    pub(super) fn oblong(place: Place, centre: Point, reach: Point) -> Self {
        let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
        let outline = corners.map(|(x, y)| centre + point(x * reach.x, y * reach.y));
        Self {
            place,
            centre,
            radius: reach.x.min(reach.y),
            form: Form::Face(outline.into()),
        }
    }

    /// Points that it reaches no further than.
    fn extremes(&self) -> Vec<Point> {
        let square = |reach: Point| vec![self.centre - reach, self.centre + reach];
        match &self.form {
            Form::Face(outline) => outline.clone(),
            Form::Bar(course) => course
                .iter()
                .flat_map(|&p| [p - point(15, 15), p + point(15, 15)])
                .collect(),
            Form::Card => square(cards::REACH),
            Form::Pit { reach, .. } => square(*reach + point(12, 12)),
            Form::Column { rise, .. } => self.column(*rise).into(),
            Form::Dot | Form::Tray => square(point(self.radius + 6.0, self.radius + 6.0)),
        }
    }

    /// Opposite corners of a column that rises so far.
    fn column(&self, rise: f64) -> [Point; 2] {
        let corner = point(self.radius, self.radius * rise.signum());
        [self.centre - corner, self.centre + corner + point(0, rise)]
    }

    /// Where a piece stands, and how much room it has.
    pub(super) fn room(&self) -> (Point, f64) {
        match self.form {
            Form::Card => (self.centre + point(0, 8), 0.8 * self.radius),
            _ => (self.centre, self.radius),
        }
    }

    /// The corners of a face, and otherwise none.
    pub(super) fn outline(&self) -> &[Point] {
        match &self.form {
            Form::Face(outline) => outline,
            _ => &[],
        }
    }

    /// A dot, pit or column that is smaller by this much all round.
    pub(super) fn inset(&self, by: f64) -> Self {
        let mut smaller = Self {
            radius: (self.radius - by).max(1.0),
            ..self.clone()
        };
        if let Form::Pit { reach, .. } = &mut smaller.form {
            *reach = *reach - point(by, by);
        }
        smaller
    }

    /// The area that counts as this site.
    pub(super) fn draw_area(&self, svg: &mut Svg, paint: &str) {
        match &self.form {
            Form::Face(outline) => svg.polygon(outline, paint),
            Form::Card => svg.rectangle(around(self.centre, cards::REACH), 7.0, paint),
            Form::Tray => svg.rectangle(
                around(self.centre, point(self.radius, self.radius)),
                8.0,
                paint,
            ),
            &Form::Pit { reach, is_square } => {
                let rounding = reach.x * if is_square { 0.2 } else { 0.94 };
                svg.rectangle(
                    widened(around(self.centre, reach), -0.06 * reach.x),
                    rounding,
                    paint,
                )
            }
            Form::Column { rise, .. } => svg.rectangle(Bounds::of(&self.column(*rise)), 4.0, paint),
            Form::Bar(_) => svg.circle(self.centre, 0.7 * self.radius, paint),
            Form::Dot => svg.circle(self.centre, 0.96 * self.radius, paint),
        }
    }
}

impl<'a> Sheet<'a> {
    /// A sheet with room for each of these scenes.
    pub fn new<'s>(artist: &'a Artist, scenes: impl IntoIterator<Item = &'s Scene>) -> Self {
        if let Some(tableau) = &artist.tableau {
            Self::without_board(artist, tableau.spots(), |it| widened(it, 24.0))
        } else if artist.card_table.is_some() {
            Self::without_board(artist, artist.card_spots(), card_table::table_round)
        } else {
            Self::with_board(artist, scenes)
        }
    }

    /// With the game's own board, and trays under it.
    pub(super) fn with_board<'s>(
        artist: &'a Artist,
        scenes: impl IntoIterator<Item = &'s Scene>,
    ) -> Self {
        let all = &artist.plan.spots;
        let window = artist.setting.board.boardless.then(|| {
            let played = artist.setting.layout.default_layer().count();
            let heated =
                |scene: &'s Scene| (0..scene.heat.len()).filter(|&place| scene.heat[place] > 0);
            let used = scenes.into_iter().flat_map(|scene| {
                scene
                    .heaps
                    .keys()
                    .map(|&place| place.into())
                    .chain(heated(scene))
            });
            let mut centres: Vec<Point> = used
                .filter(|&place| place < played)
                .map(|place: usize| all[place].centre)
                .collect();
            if centres.is_empty() {
                centres.push(Point::mean(all.iter().map(|spot| spot.centre)));
            }
            widened(
                Bounds::of(&centres),
                PITCH
                    * if artist.style == Style::Card {
                        4.2
                    } else {
                        2.2
                    },
            )
        });
        let spots: Vec<Spot> = all
            .iter()
            .filter(|spot| window.is_none_or(|window| window.contains(spot.centre)))
            .cloned()
            .collect();
        let mut reached: Vec<Point> = spots.iter().flat_map(Spot::extremes).collect();
        if artist.is_furnished && window.is_none() && !reached.is_empty() {
            reached = artist.board_reach(Bounds::of(&reached));
        } else if artist.style == Style::Node && window.is_none() {
            let lines = artist
                .plan
                .wires
                .iter()
                .chain(artist.plan.loops.values())
                .flatten();
            reached.extend(lines.flat_map(|&p| [p - point(12, 12), p + point(12, 12)]));
        }
        let board = Bounds::of(&reached);
        let mut frame = widened(board, if artist.coordinates { MARGIN } else { 12.0 });
        let lack = (NARROWEST - frame.size().x).max(0.0) / 2.0;
        (frame.low.x, frame.high.x) = (frame.low.x - lack, frame.high.x + lack);
        let mut sheet = Self {
            artist,
            spots,
            board,
            frame,
            window,
            captions: Vec::new(),
        };
        sheet.lay_trays();
        sheet
    }

    /// `surround` gives the bounds of the whole from those of the spots.
    fn without_board(artist: &'a Artist, spots: Vec<Spot>, surround: fn(Bounds) -> Bounds) -> Self {
        let reached: Vec<Point> = spots.iter().flat_map(Spot::extremes).collect();
        let board = surround(Bounds::of(&reached));
        Self {
            artist,
            spots,
            board,
            frame: widened(board, 8.0),
            window: None,
            captions: Vec::new(),
        }
    }

    /// Puts the hands and dice in rows under the board.
    fn lay_trays(&mut self) {
        let setting = &*self.artist.setting;
        let (zoom, pitch) = (self.zoom(), self.zoom() * PITCH);
        let (left, right) = (self.frame.low.x + 12.0, self.frame.high.x - 12.0);
        let mut at = point(right, self.board.high.y + MARGIN - pitch);
        for container in setting
            .containers
            .iter()
            .filter(|container| container.kind != ContainerKind::Board)
        {
            let caption = match container.kind {
                ContainerKind::Dice => "dice".to_owned(),
                ContainerKind::Deck => "deck".to_owned(),
                _ if (1..=setting.players).contains(&container.owner) => {
                    format!("P{} hand", container.owner)
                }
                _ => "pool".to_owned(),
            };
            if at.x + pitch * container.sites.len() as f64 > right {
                at = point(left, at.y + pitch + 20.0 * zoom);
            }
            self.captions.push((at - point(0, 9.0 * zoom), caption));
            for site in container.sites.clone() {
                if at.x + pitch > right {
                    at = point(left, at.y + pitch);
                }
                let centre = at + point(pitch, pitch) * 0.5;
                self.spots.push(Spot {
                    place: site as Place,
                    centre,
                    radius: 0.47 * pitch,
                    form: Form::Tray,
                });
                at.x += pitch;
            }
            at.x += 20.0 * zoom;
            self.frame.high.y = at.y + pitch + 8.0;
        }
    }

    /// What is beside a large board grows with it, since the whole will be shown reduced.
    pub(super) fn zoom(&self) -> f64 {
        (self.frame.size().x / 640.0).max(1.0)
    }

    /// Whether a site that is played on is in view.
    pub(super) fn shows(&self, site: Site) -> bool {
        self.window
            .is_none_or(|window| window.contains(self.artist.plan.spots[site as usize].centre))
    }

    /// What a scene draws on each place in view. A page can swap these into the group of class `heap` with that place.
    ///
    /// Each piece in it is a group of class `piece`, with `data-place` and `data-level`, and with no transform of its own,
    /// so that a script may give it one. The last is on top. The pieces of a pile share level 0, and seeds are one group.
    pub fn contents(&self, scene: &Scene) -> Vec<(Place, String)> {
        let most = scene.heat.iter().copied().max().unwrap_or(0).max(1);
        let draw = |spot: &Spot| {
            let mut svg = Svg::default();
            if let Some(tableau) = &self.artist.tableau {
                tableau.draw_contents(&mut svg, spot, scene);
                return (spot.place, svg.0);
            } else if let Some(table) = &self.artist.card_table {
                table.draw_back(&mut svg, spot, scene);
                self.draw_stakes(&mut svg, spot, scene);
            }
            self.artist.draw_boxes_closed(&mut svg, spot, scene);
            if let Some(&uses) = scene
                .heat
                .get(usize::from(spot.place))
                .filter(|&&uses| uses > 0)
            {
                let share = uses as f64 / most as f64;
                spot.draw_area(
                    &mut svg,
                    &format!(
                        r#"{} fill-opacity="0.9""#,
                        outlined(heat_colour(share), GRAIN, 1.0)
                    ),
                );
                let paint = fill(heat_colour(share).contrast());
                svg.fitted(
                    spot.centre,
                    0.5 * spot.radius,
                    1.5 * spot.radius,
                    paint,
                    &uses.to_string(),
                );
            }
            match spot.form {
                _ if !scene.last.contains(&spot.place) => {}
                // A card's own colours mean something, so they are not painted over.
                Form::Card => svg.rectangle(
                    widened(around(spot.centre, cards::REACH), 5.0),
                    11.0,
                    stroke(Colour::YELLOW, 5.0),
                ),
                // Only a square or a point has room round its pieces for a tint alone to show.
                Form::Face(_) | Form::Column { .. }
                    if self.artist.is_furnished && [0, 4].contains(&spot.outline().len()) =>
                {
                    spot.draw_area(
                        &mut svg,
                        &format!(r#"{} fill-opacity="0.5""#, fill(Colour(0xC9_D8_3A))),
                    )
                }
                // A stone covers its site, so the mark must be larger.
                Form::Dot | Form::Face(_) if self.artist.is_furnished => svg.circle(
                    spot.centre,
                    1.04 * spot.radius,
                    format!(
                        r#"{} fill-opacity="0.45""#,
                        outlined(Colour::YELLOW, Colour::RED, 3.0)
                    ),
                ),
                _ => spot.draw_area(
                    &mut svg,
                    &format!(
                        r#"{} fill-opacity="0.45""#,
                        outlined(Colour::YELLOW, Colour::ORANGE, 2.0)
                    ),
                ),
            }
            self.artist.draw_heap(&mut svg, spot, scene);
            (spot.place, svg.0)
        };
        self.spots.iter().map(draw).collect()
    }

    pub fn svg(&self, title: &str, scene: &Scene) -> String {
        self.compose(title, scene, |_| {})
    }

    /// With an invisible shape of class `site` over each place, for a page to light up and take clicks on.
    pub fn clickable_svg(&self, title: &str, scene: &Scene) -> String {
        self.compose(title, scene, |svg| {
            // The smaller go last, so that a face never covers the edges and corners round it.
            let (faces, rest): (Vec<_>, Vec<_>) = self
                .spots
                .iter()
                .partition(|spot| matches!(spot.form, Form::Face(_)));
            for spot in faces.into_iter().chain(rest) {
                svg.group(
                    format_args!(
                        r#"class="site" data-place="{}" fill="transparent""#,
                        spot.place
                    ),
                    |svg| {
                        let name = &self.artist.names[usize::from(spot.place)];
                        svg.title(
                            format!("{name} {}", self.artist.describe(scene.heap(spot.place)))
                                .trim_end(),
                        );
                        spot.draw_area(svg, "");
                    },
                );
            }
        })
    }

    /// All that lies under the pieces.
    fn draw_setting(&self, svg: &mut Svg, strands: &[Strand]) {
        if let Some(tableau) = &self.artist.tableau {
            return tableau.draw_ground(svg, &self.spots);
        } else if self.artist.card_table.is_some() {
            return self.draw_card_table(svg);
        } else if self.artist.is_furnished {
            self.draw_board(svg);
            self.draw_strands(svg, strands);
        } else {
            self.draw_ground(svg, strands);
        }
        self.artist.draw_clue_grounds(svg);
        if self.artist.coordinates {
            self.draw_coordinates(svg);
        }
    }

    fn compose(&self, title: &str, scene: &Scene, overlay: impl FnOnce(&mut Svg)) -> String {
        let (mut body, strands) = (Svg::default(), self.strands());
        self.draw_setting(&mut body, &strands);
        for spot in self
            .spots
            .iter()
            .filter(|spot| matches!(spot.form, Form::Tray))
        {
            spot.draw_area(&mut body, &fill(WOOD.towards(PAPER, 0.3)));
        }
        for (at, caption) in &self.captions {
            body.text(
                *at,
                12.0 * self.zoom(),
                format_args!(
                    r#"{} text-anchor="start""#,
                    fill(GRAIN.towards(Colour::INK, 0.4))
                ),
                caption,
            );
        }
        for (place, markup) in self.contents(scene) {
            body.group(
                format_args!(r#"class="heap" data-place="{place}""#),
                |svg| svg.raw(markup),
            );
        }
        self.artist.draw_clues(&mut body);
        let (zoom, mut key) = (self.zoom(), Svg::default());
        let height = self.draw_key(
            &mut key,
            &strands,
            scene.heat.iter().copied().max(),
            self.frame.size().x / zoom,
        );
        let [left, top] = [self.frame.low.x, self.frame.high.y].map(Px);
        body.group(
            format_args!(r#"transform="translate({left} {top}) scale({zoom:.3})""#),
            |svg| svg.raw(key.0),
        );
        let bottom = self.frame.high.y + zoom * (height + 6.0);
        overlay(&mut body);

        let page = Bounds {
            high: point(self.frame.high.x, bottom),
            ..self.frame
        };
        let mut whole = Svg::default();
        whole.rectangle(page, 0.0, fill(PAPER));
        whole.raw(body.0);
        Svg::document(page, title, &whole, &self.artist.figures_used)
    }
}
