//! Drawing the empty board: its faces, nodes or cards, and the relations between them.

use std::collections::HashSet;

use gdc_analysis::structure::pair;
use gdc_engine::board::{Point, Site, SiteType, point};
use gdc_engine::schema::Home;

use super::plan::{Form, PITCH, Spot};
use super::svg::{Px, Svg, fill, outlined, stroke};
use super::{Colour, Sheet, Style};

pub(super) const PAPER: Colour = Colour(0xFB_F8_F1);
pub(super) const WOOD: Colour = Colour(0xEA_D9_B5);
pub(super) const GRAIN: Colour = Colour(0x8C_73_4B);
const SHADES: [Colour; 4] = [
    Colour(0xC9_AE_7E),
    Colour(0xF0_E2_C2),
    Colour(0xDD_C8_A0),
    Colour(0xBB_A0_74),
];
const THREADS: [Colour; 6] = [
    Colour(0x5B_4A_30),
    Colour::BLUE,
    Colour::RED,
    Colour::GREEN,
    Colour::PURPLE,
    Colour::ORANGE,
];
/// Each relation has its own dashes as well as its own colour.
const DASHES: [&str; 5] = ["none", "9 5", "2 5", "11 4 2 4", "5 9"];

/// The paint for the lines of the relation that is drawn in this turn.
pub(super) fn thread(turn: usize) -> String {
    let width = if turn == 0 { 2.0 } else { 1.5 };
    format!(
        r#"{} stroke-dasharray="{}""#,
        stroke(THREADS[turn % THREADS.len()], width),
        DASHES[turn % DASHES.len()]
    )
}

/// A relation as it is drawn: only those of its links that no earlier one has.
pub(super) struct Strand {
    pub(super) names: Vec<String>,
    links: Vec<[Site; 2]>,
    is_track: bool,
}

impl Sheet<'_> {
    /// A board's own cells show which sites touch, so only tracks are drawn on them. Cards show everything themselves.
    pub(super) fn strands(&self) -> Vec<Strand> {
        let (artist, mut drawn) = (self.artist, HashSet::new());
        let mut strands: Vec<Strand> = Vec::new();
        let has_own_faces =
            artist.is_literal() && artist.setting.board.default_type == SiteType::Cell;
        let is_drawn = |is_track: bool| match artist.style {
            // An author's own board shows the way, and so do pits and points.
            _ if artist.is_furnished => {
                is_track
                    && !artist.has_graphics
                    && !artist.plan.is_rearranged
                    && artist.plan.loops.is_empty()
            }
            Style::Node => true,
            Style::Face => is_track || !has_own_faces,
            Style::Card => false,
        };
        let mut relations: Vec<_> = artist
            .graph
            .relations
            .iter()
            .filter(|relation| is_drawn(relation.is_track))
            .collect();
        // Short steps first, so that they get the plainest line.
        let length = |link: &[Site]| {
            (artist.plan.spots[link[0] as usize].centre
                - artist.plan.spots[link[1] as usize].centre)
                .length()
        };
        relations.sort_by_cached_key(|relation| {
            let lengths: Vec<f64> = relation
                .chains
                .iter()
                .flat_map(|chain| chain.windows(2))
                .map(length)
                .collect();
            (
                relation.is_track,
                (5.0 * lengths.iter().sum::<f64>() / PITCH / lengths.len().max(1) as f64).round()
                    as i64,
            )
        });
        for relation in relations {
            let all = relation
                .chains
                .iter()
                .flat_map(|chain| chain.windows(2))
                .filter(|link| link[0] != link[1]);
            let key = |link: &[Site]| {
                if relation.is_track {
                    [link[0], link[1]]
                } else {
                    pair(link[0], link[1])
                }
            };
            let all: Vec<[Site; 2]> = all
                .map(key)
                .filter(|link| link.iter().all(|&site| self.shows(site)))
                .collect();
            let links: Vec<[Site; 2]> = all
                .iter()
                .copied()
                .filter(|&link| drawn.insert((relation.is_track, link)))
                .collect();
            if !links.is_empty() {
                strands.push(Strand {
                    names: vec![relation.name.clone()],
                    links,
                    is_track: relation.is_track,
                });
            } else if let Some(strand) = strands.iter_mut().find(|strand| {
                strand.links.len() == all.len()
                    && all.first().is_some_and(|link| strand.links.contains(link))
            }) {
                strand.names.push(relation.name.clone());
            }
        }
        strands
    }

    pub(super) fn draw_ground(&self, svg: &mut Svg, strands: &[Strand]) {
        let (artist, setting) = (self.artist, &*self.artist.setting);
        let (played, has_pits) = (
            setting.layout.default_layer(),
            setting.board.mancala.is_some(),
        );
        let spots = || {
            self.spots
                .iter()
                .filter(|spot| played.on_board(spot.place.into()))
        };
        if artist.style == Style::Node {
            svg.rectangle(self.board, 14.0, fill(WOOD));
        }
        if artist.style == Style::Node && !has_pits {
            let is_shown = |wire: &&Vec<Point>| wire.iter().all(|&p| self.board.contains(p));
            let faint = WOOD.towards(
                GRAIN,
                if played.on == SiteType::Vertex {
                    0.7
                } else {
                    0.2
                },
            );
            svg.group(stroke(faint, 1.5), |svg| {
                artist
                    .plan
                    .wires
                    .iter()
                    .filter(is_shown)
                    .for_each(|wire| svg.line(wire, ""))
            });
        }
        for spot in spots() {
            match (&spot.form, &artist.deck) {
                (Form::Face(outline), _) => {
                    let is_chequered = played.on == SiteType::Cell
                        && artist.is_literal()
                        && !setting.board.boardless;
                    let phase = if is_chequered {
                        setting.sites(played).phase(spot.place.into())
                    } else {
                        1
                    };
                    svg.polygon(
                        outline,
                        outlined(SHADES[phase as usize % SHADES.len()], GRAIN, 1.0),
                    );
                }
                (_, Some(deck)) => svg.group(r#"class="card""#, |svg| deck.draw(svg, spot)),
                _ => {}
            }
        }
        for home in self.homes() {
            for spot in spots().filter(|spot| home.sites.contains(&spot.place.into())) {
                // Where two players' regions meet, the second is marked inside the first.
                let earlier = self.homes().filter(|other| {
                    other.owner < home.owner && other.sites.contains(&spot.place.into())
                });
                let share = 0.78_f64.powi(earlier.count() as i32);
                self.draw_home(svg, home.owner, |svg, paint| match &spot.form {
                    Form::Face(outline) => {
                        svg.polygon(
                            &outline
                                .iter()
                                .map(|&p| spot.centre.towards(p, 0.88 * share))
                                .collect::<Vec<_>>(),
                            paint,
                        );
                    }
                    _ => svg.circle(
                        spot.centre,
                        spot.radius * share * if has_pits { 1.0 } else { 0.5 },
                        paint,
                    ),
                });
            }
        }
        self.draw_strands(svg, strands);
        spots().for_each(|spot| self.draw_node(svg, spot, has_pits));
    }

    pub(super) fn draw_strands(&self, svg: &mut Svg, strands: &[Strand]) {
        let (artist, setting) = (self.artist, &*self.artist.setting);
        for (turn, strand) in strands.iter().enumerate().rev() {
            // A crowd of long lines would hide the board.
            let crowding = strand.links.len() as f64 / self.played().count().max(1) as f64;
            let opacity = if turn == 0 && !strand.is_track && artist.style == Style::Node {
                1.0
            } else {
                (0.9 / crowding).clamp(0.2, if strand.is_track { 0.8 } else { 0.5 })
            };
            svg.group(
                format_args!(r#"{} opacity="{}""#, thread(turn), Px(opacity)),
                |svg| {
                    for &[from, to] in &strand.links {
                        let route = artist.plan.route(setting, from, to);
                        if strand.is_track {
                            arrow(svg, &route)
                        } else {
                            svg.line(&route, "")
                        }
                    }
                },
            );
        }
    }

    /// The regions worth marking. A player with several would be hard to make sense of, and one with most of the board
    /// has nothing to point at.
    pub(super) fn homes(&self) -> impl Iterator<Item = &Home> {
        let setting = &*self.artist.setting;
        let is_only = |home: &&Home| {
            setting
                .homes
                .iter()
                .filter(|other| other.owner == home.owner)
                .count()
                == 1
        };
        let is_clear =
            self.artist.style != Style::Card && setting.homes.iter().all(|home| is_only(&home));
        setting.homes.iter().filter(move |home| {
            is_clear && (1..=setting.layout.default_layer().count() / 2).contains(&home.sites.len())
        })
    }

    /// An outline in a player's colour, edged so that white shows too.
    pub(super) fn draw_home(&self, svg: &mut Svg, owner: i32, outline: impl Fn(&mut Svg, &str)) {
        outline(svg, &stroke(THREADS[0], 5.0));
        outline(svg, &self.artist.player_colour(owner).line(3.6));
    }

    fn draw_node(&self, svg: &mut Svg, spot: &Spot, is_pit: bool) {
        match &spot.form {
            Form::Dot if is_pit => {
                svg.circle(spot.centre, 0.92 * spot.radius, outlined(PAPER, GRAIN, 1.5))
            }
            Form::Dot => svg.circle(
                spot.centre,
                0.2 * spot.radius,
                outlined(PAPER, THREADS[0], 1.8),
            ),
            Form::Bar(course) => {
                svg.line(course, stroke(WOOD.towards(GRAIN, 0.45), 4.0));
                [course[0], course[course.len() - 1]]
                    .into_iter()
                    .for_each(|end| svg.circle(end, 5.0, fill(THREADS[0])));
            }
            _ => {}
        }
    }
}

/// A step of a track, which if straight is drawn a little to the right, so that opposite steps both show.
fn arrow(svg: &mut Svg, route: &[Point]) {
    let last = route[route.len() - 1];
    let way = (route[route.len() / 2] - route[route.len() / 2 - 1]).unit();
    let right = point(-way.y, way.x);
    let shifted = [route[0] + (right + way) * 4.0, last + (right - way) * 4.0];
    if route.len() > 2 {
        svg.line(route, "");
    } else {
        svg.line(&shifted, "");
    }
    let middle = if route.len() > 2 {
        route[route.len() / 2]
    } else {
        shifted[0].towards(shifted[1], 0.5)
    };
    let head = [
        middle - way * 3.0 + right * 4.0,
        middle + way * 3.0,
        middle - way * 3.0 - right * 4.0,
    ];
    svg.line(&head, r#"stroke-dasharray="none" stroke-width="2.2""#);
}
