//! What the graphics put on a board: coloured regions, symbols, lines and backdrops, and each player's goals.

use std::collections::BTreeSet;

use gdc_engine::board::{Area, Bounds, Point, Site, SiteType, point};
use gdc_engine::graphics::{BoardPart, BoardStyle, Image, Region};
use gdc_engine::schema::Home;

use crate::picture::figures::{image, rim_of};
use crate::picture::paint::Paint;
use crate::picture::plan::{Form, PITCH, Spot, border};
use crate::picture::svg::{Svg, around};
use crate::picture::{Artist, Colour, Sheet};

impl Artist {
    /// Where a site of any type is, unless the board lacks it or has been rearranged without it.
    pub(in crate::picture) fn spot_of(&self, on: SiteType, site: i32) -> Option<Spot> {
        let sites = self.setting.board.board.sites(on);
        let site = sites.checked(site)?;
        if on == self.setting.board.default_type {
            return self.plan.spots.get(site as usize).cloned();
        }
        (self.is_literal() && !self.plan.is_rearranged).then(|| Spot {
            place: 0,
            centre: self.plan.on_page(sites.position(site)),
            radius: PITCH / 2.0,
            form: self.plan.own_form(&self.setting, on, site),
        })
    }

    /// The middle of the board, and its longer side.
    fn measure(&self) -> (Point, f64) {
        let extent = self.extent();
        (
            extent.low.towards(extent.high, 0.5),
            extent.size().x.max(extent.size().y),
        )
    }

    pub(super) fn backdrop_bounds(&self) -> Vec<Bounds> {
        let images = self.graphics.backdrop.iter().chain(&self.graphics.overlay);
        let bounds = |image: &Image| {
            let (middle, side) = self.measure();
            let sense = if self.plan.is_turned() { -side } else { side };
            let centre = middle + point(image.offset[0], image.offset[1]) * sense;
            let reach = point(image.scale[0], image.scale[1]) * (side / 2.0);
            let is_sideways = (image.degrees.rem_euclid(180.0) - 90.0).abs() < 45.0;
            around(
                centre,
                if is_sideways {
                    point(reach.y, reach.x)
                } else {
                    reach
                },
            )
        };
        images
            .filter(|_| !self.plan.is_rearranged)
            .map(bounds)
            .collect()
    }

    pub(super) fn draw_backdrop(&self, svg: &mut Svg, images: &[Image]) {
        if images.is_empty() || self.plan.is_rearranged {
            return;
        }
        let (middle, side) = self.measure();
        let degrees = if self.plan.is_turned() { 180 } else { 0 };
        svg.group(
            format_args!(
                r#"transform="rotate({degrees} {:.1} {:.1})""#,
                middle.x, middle.y
            ),
            |svg| {
                images
                    .iter()
                    .for_each(|it| image(svg, it, middle, [side / 2.0, side], self.board_ink()));
            },
        );
    }

    /// The courses of the edges that a region colours.
    fn edges_of(&self, region: &Region) -> Vec<Vec<Point>> {
        let spots = |on, sites: &[i32]| {
            sites
                .iter()
                .filter_map(|&site| self.spot_of(on, site))
                .collect::<Vec<_>>()
        };
        let graph = self.setting.board.board.graph();
        let edges = match region.on {
            SiteType::Cell => {
                let cells = spots(
                    SiteType::Cell,
                    &Vec::from_iter(BTreeSet::from_iter(region.sites.iter().copied())),
                );
                return border(cells.iter().map(Spot::outline))
                    .map(Vec::from)
                    .collect();
            }
            SiteType::Edge => region.sites.clone(),
            SiteType::Vertex => {
                let within = BTreeSet::from_iter(&region.sites);
                let joins = |&edge: &i32| {
                    graph
                        .ends(edge as Site)
                        .iter()
                        .all(|&end| within.contains(&(end as i32)))
                };
                (0..graph.count(SiteType::Edge) as i32)
                    .filter(joins)
                    .collect()
            }
        };
        let course = |spot: Spot| match spot.form {
            Form::Bar(course) => Some(course),
            _ => None,
        };
        spots(SiteType::Edge, &edges)
            .into_iter()
            .filter_map(course)
            .collect()
    }

    /// Whether the players' regions are sides of the board, which are marked along its rim.
    pub(in crate::picture) fn has_goal_sides(&self) -> bool {
        let rim = self
            .setting
            .sites(self.setting.layout.default_layer())
            .area(Area::Perimeter);
        let is_on_rim = |home: &Home| home.sites.iter().all(|&site| rim.contains(&(site as Site)));
        let is_asked = self.graphics.style == BoardStyle::Goals;
        self.is_furnished
            && !self.plan.is_rearranged
            && (is_asked || !self.has_graphics)
            && self.setting.homes.iter().all(is_on_rim)
    }
}

impl Sheet<'_> {
    /// Draws the regions that colour this type of site.
    pub(super) fn draw_regions(&self, svg: &mut Svg, paints: SiteType) {
        let artist = self.artist;
        for region in artist
            .graphics
            .regions
            .iter()
            .filter(|it| it.paints == paints)
        {
            let paint = region
                .colour
                .map_or(artist.player_colour(region.owner).thinned(0.5), Paint::from);
            if paints == SiteType::Edge {
                svg.lines(artist.edges_of(region), paint.line(4.5));
                continue;
            }
            for spot in region
                .sites
                .iter()
                .filter_map(|&site| artist.spot_of(region.on, site))
            {
                match spot.form {
                    Form::Dot => svg.circle(spot.centre, 0.42 * spot.radius, paint.fill()),
                    Form::Face(_) => spot.draw_area(svg, &paint.fill()),
                    _ => spot.draw_area(svg, &paint.thinned(0.6).fill()),
                }
            }
        }
    }

    pub(super) fn draw_symbols(&self, svg: &mut Svg) {
        let artist = self.artist;
        let ink = artist
            .chosen_colour(BoardPart::Symbols)
            .unwrap_or(artist.board_ink());
        for symbol in &artist.graphics.symbols {
            for spot in symbol
                .sites
                .iter()
                .filter_map(|&site| artist.spot_of(symbol.on, site))
            {
                image(
                    svg,
                    &symbol.image,
                    spot.centre,
                    [0.94 * spot.radius, spot.radius],
                    ink,
                );
            }
        }
    }

    pub(super) fn draw_lines(&self, svg: &mut Svg) {
        let artist = self.artist;
        for line in &artist.graphics.lines {
            let centres = line
                .sites
                .iter()
                .map(|&site| Some(artist.spot_of(line.on, site)?.centre));
            let pen = artist.pen(line.pen, artist.board_ink(), 1.8);
            let Some((points, pen)) = centres.collect::<Option<Vec<_>>>().zip(pen) else {
                continue;
            };
            match (line.curve, &points[..]) {
                (Some([a, b, c, d]), &[from, .., to]) => {
                    let (middle, side) = artist.measure();
                    let sense = if artist.plan.is_turned() { -side } else { side };
                    let [first, second] =
                        [(a, b), (c, d)].map(|(x, y)| middle + point(x - 0.5, 0.5 - y) * sense);
                    svg.cubic([from, first, second, to], pen);
                }
                _ => svg.line(&points, pen),
            }
        }
    }

    pub(super) fn draw_homes(&self, svg: &mut Svg) {
        let artist = self.artist;
        if artist.has_goal_sides() {
            return self.draw_goal_sides(svg);
        }
        for home in self.marked_homes() {
            let colour = artist.player_colour(home.owner);
            for spot in self
                .played()
                .filter(|spot| home.sites.contains(&spot.place.into()))
            {
                match spot.form {
                    Form::Dot => svg.circle(
                        spot.centre,
                        0.4 * spot.radius,
                        colour.outlined(rim_of(colour), 1.0),
                    ),
                    Form::Pit { .. } => spot.draw_area(svg, &colour.thinned(0.7).line(2.0)),
                    _ => spot.draw_area(svg, &colour.thinned(0.3).fill()),
                }
            }
        }
    }

    /// A band along the rim. Where two players' sides meet, each has the half of the corner that is nearer their own.
    fn draw_goal_sides(&self, svg: &mut Svg) {
        let (artist, homes) = (self.artist, self.marked_homes());
        let owners_of = |spot: &Spot| -> BTreeSet<i32> {
            let holders = homes
                .iter()
                .filter(|home| home.sites.contains(&spot.place.into()));
            holders.map(|home| home.owner).collect()
        };
        let sole: Vec<(Point, i32)> = self
            .played()
            .filter_map(|spot| {
                Some((
                    spot.centre,
                    *owners_of(spot)
                        .first()
                        .filter(|_| owners_of(spot).len() == 1)?,
                ))
            })
            .collect();
        let mut bands: Vec<(i32, Vec<Point>)> = Vec::new();
        if artist.setting.board.default_type == SiteType::Cell {
            let rim: Vec<[Point; 2]> = border(self.played().map(Spot::outline)).collect();
            for spot in self.played().filter(|spot| !owners_of(spot).is_empty()) {
                let is_its =
                    |side: &&[Point; 2]| side.iter().all(|end| spot.outline().contains(end));
                // A side of a corner cell may itself be shared.
                let halves = rim
                    .iter()
                    .filter(is_its)
                    .flat_map(|&[a, b]| [[a, a.towards(b, 0.5)], [a.towards(b, 0.5), b]]);
                for [a, b] in halves {
                    let apart = |it: &&(Point, i32)| (it.0 - a.towards(b, 0.5)).length();
                    let owners = owners_of(spot);
                    let near = sole.iter().filter(|it| owners.contains(&it.1));
                    let out = (a.towards(b, 0.5) - spot.centre).unit() * 2.5;
                    bands.extend(
                        near.min_by(|a, b| apart(a).total_cmp(&apart(b)))
                            .map(|it| (it.1, vec![a + out, b + out])),
                    );
                }
            }
        } else {
            for home in homes.iter().filter(|_| !sole.is_empty()) {
                let on = artist.setting.board.default_type;
                let region = Region {
                    on,
                    sites: home.sites.clone(),
                    paints: SiteType::Edge,
                    colour: None,
                    owner: home.owner,
                };
                bands.extend(
                    artist
                        .edges_of(&region)
                        .into_iter()
                        .map(|course| (home.owner, course)),
                );
            }
        }
        svg.lines(
            bands.iter().map(|band| band.1.clone()),
            Paint::from(Colour::INK).line(9.0),
        );
        for owner in 1..=artist.setting.players {
            let own = bands
                .iter()
                .filter(|band| band.0 == owner)
                .map(|band| band.1.clone());
            svg.lines(own, artist.player_colour(owner).line(7.0));
        }
    }

    /// The players' regions that the picture shows.
    pub(in crate::picture) fn marked_homes(&self) -> Vec<&Home> {
        let artist = self.artist;
        let has_sides = artist.plan.is_rearranged && !artist.graphics.shows_homes;
        match artist.graphics.style {
            _ if !artist.is_furnished => self.homes().collect(),
            BoardStyle::Goals => artist.setting.homes.iter().collect(),
            _ if artist.graphics.shows_homes => artist.setting.homes.iter().collect(),
            _ if artist.has_graphics || has_sides => Vec::new(),
            _ => self.homes().collect(),
        }
    }
}
