//! What surrounds the board: coordinates, and the key to pieces, lines and card properties.

use std::collections::{BTreeMap, BTreeSet};

use gdc_engine::board::point;
use gdc_engine::schema::{Home, Piece};
use gdc_engine::state::Slot;

use super::art::Family;
use super::costume::{Motif, specimen};
use super::ground::{GRAIN, Strand, WOOD, thread};
use super::looks::{is_figure, kind_name, spoken};
use super::plan::{Form, Spot};
use super::svg::{Svg, fill, outlined, text_width};
use super::{Colour, Sheet, cards};

const KEY_TEXT: f64 = 13.0;
const KEY_LINE: f64 = 30.0;

/// Something to explain under the picture.
enum Sample {
    Piece(Slot),
    Player(i32),
    Home(i32),
    Thread(usize),
    Heat(f64),
    None,
}

/// The colour of a site that was used this much, as a share of the most. It darkens as it warms.
pub(super) fn heat_colour(share: f64) -> Colour {
    Colour(0xFF_F7_D6)
        .towards(Colour::ORANGE, (2.0 * share).min(1.0))
        .towards(Colour(0x7A_1F_00), (2.0 * share - 1.0).max(0.0))
}

pub(super) fn home_caption(home: &Home) -> String {
    // A region that has no name of its own is given one from its owner.
    let name = if home.name.starts_with("Region") {
        "region"
    } else {
        &home.name
    };
    format!("P{}'s {name}", home.owner)
}

impl Sheet<'_> {
    pub(super) fn played(&self) -> impl Iterator<Item = &Spot> {
        self.spots.iter().filter(|spot| {
            self.artist
                .setting
                .layout
                .default_layer()
                .on_board(spot.place.into())
        })
    }

    /// Where each letter and each number of the coordinates goes, if all that share one lie in line and the
    /// lines are well apart.
    pub(super) fn rulers(&self) -> Option<[BTreeMap<&str, f64>; 2]> {
        let mut rulers = [BTreeMap::new(), BTreeMap::new()];
        for spot in self.played() {
            let name = &self.artist.names[usize::from(spot.place)];
            let (letters, number) = name.split_at(
                name.find(|c: char| c.is_ascii_digit())
                    .filter(|&at| at > 0)?,
            );
            for (ruler, (mark, at)) in rulers
                .iter_mut()
                .zip([(letters, spot.centre.x), (number, spot.centre.y)])
            {
                if (*ruler.entry(mark).or_insert(at) - at).abs() > 3.0 {
                    return None;
                }
            }
        }
        let is_legible = |ruler: &BTreeMap<&str, f64>| {
            let mut places: Vec<f64> = ruler.values().copied().collect();
            places.sort_by(f64::total_cmp);
            places.windows(2).all(|pair| pair[1] - pair[0] > 20.0)
        };
        rulers.iter().all(is_legible).then_some(rulers)
    }

    /// Along two sides of the board where that is clear, and otherwise on each site.
    pub(super) fn draw_coordinates(&self, svg: &mut Svg) {
        svg.group(fill(GRAIN.towards(Colour::INK, 0.4)), |svg| {
            if let Some([columns, rows]) = self.rulers() {
                let size = (13.0 * self.zoom()).min(20.0);
                columns.iter().for_each(|(mark, &x)| {
                    svg.text(point(x, self.board.high.y + 14.0), size, "", mark)
                });
                rows.iter().for_each(|(mark, &y)| {
                    svg.text(point(self.board.low.x - 14.0, y), size, "", mark)
                });
                return;
            }
            // In a puzzle they would be taken for clues.
            for spot in self
                .played()
                .filter(|_| !(self.artist.is_furnished && self.artist.is_puzzle()))
            {
                let offset = match spot.form {
                    Form::Card => point(0, 0.82 * cards::REACH.y),
                    Form::Face(_) => point(0, 0),
                    Form::Pit { reach, .. } => {
                        point(-0.8 * reach.x, -0.2 * reach.x - 0.8 * reach.y)
                    }
                    Form::Dot if self.artist.setting.board.mancala.is_some() => {
                        point(-0.92, -0.98) * spot.radius
                    }
                    _ => point(0.48, -0.48) * spot.radius,
                };
                // A halo keeps lines from running through the letters.
                let ground = if self.artist.is_furnished {
                    self.artist.ground_colour()
                } else {
                    WOOD
                };
                let mut paint = fill(ground.towards(ground.contrast(), 0.6));
                if matches!(spot.form, Form::Dot) {
                    paint +=
                        &format!(r#" stroke="{ground}" stroke-width="3" paint-order="stroke""#);
                }
                svg.text(
                    spot.centre + offset,
                    10.0,
                    paint,
                    &self.artist.names[usize::from(spot.place)],
                );
            }
        });
    }

    fn key_entries(&self, strands: &[Strand], most_used: Option<u64>) -> Vec<(Sample, String)> {
        let (artist, mut entries, mut named) = (self.artist, Vec::new(), BTreeSet::new());
        if let Some(most) = most_used {
            return [
                (0.0, "unused".to_owned()),
                (1.0, format!("used {most} times")),
            ]
            .map(|(share, text)| (Sample::Heat(share), text))
            .into();
        }
        let sample = |what: i32, who: i32| {
            Sample::Piece(Slot {
                what: what as u16,
                who: who as u8,
                count: 1,
                ..Slot::EMPTY
            })
        };
        let figures = || {
            artist
                .setting
                .each_piece()
                .filter(|(_, piece)| is_figure(piece))
        };
        for player in (1..=artist.setting.players).filter(|_| !artist.is_puzzle()) {
            let own = figures().find(|(_, piece)| piece.owner == player || piece.flips.is_some());
            let is_plain = |what: i32| artist.looks.kinds[what as usize].letters.is_empty();
            let shown = own.map(|(what, piece)| {
                if piece.flips.is_some() {
                    Sample::Piece(Slot {
                        state: player,
                        ..specimen(what, piece)
                    })
                } else if is_plain(what) || (artist.is_figurative && piece.walks.is_empty()) {
                    sample(what, player)
                } else {
                    Sample::Player(player)
                }
            });
            entries.extend(shown.map(|shown| (shown, format!("P{player}"))));
        }
        let mut owners = BTreeSet::new();
        entries.extend(
            self.marked_homes()
                .into_iter()
                .filter(|home| owners.insert(home.owner))
                .map(|home| (Sample::Home(home.owner), home_caption(home))),
        );
        let mut kinds: Vec<_> = figures()
            .filter(|(_, piece)| named.insert(kind_name(piece)))
            .collect();
        kinds.sort_by_key(|&(what, _)| artist.looks.kinds[what as usize].mobility);
        // Everybody knows chessmen, a word names itself, and so does the shape of a large piece.
        let is_obscure = |&(what, piece): &(i32, &Piece)| {
            let slot = specimen(what, piece);
            let is_known = match artist.costume(slot).motif {
                Motif::Figure(figure) => {
                    figure.family == Family::Chess
                        && kind_name(piece).to_lowercase().starts_with(figure.name)
                }
                Motif::Wedge(_) | Motif::Several(..) => true,
                _ => !piece.walks.is_empty(),
            };
            let is_plain = artist.looks.kinds[what as usize].letters.is_empty();
            !(is_plain || (is_known && artist.wears_costume(slot)))
        };
        if kinds.iter().any(is_obscure) {
            entries.extend(kinds.into_iter().map(|(what, piece)| {
                (
                    sample(what, piece.owner),
                    spoken(kind_name(piece)).to_owned(),
                )
            }));
        }
        for (turn, strand) in strands.iter().enumerate() {
            let more = if strand.names.len() > 3 { ", …" } else { "" };
            entries.push((
                Sample::Thread(turn),
                strand.names[..strand.names.len().min(3)].join(", ") + more,
            ));
        }
        entries.extend(
            artist
                .deck
                .iter()
                .flat_map(cards::Deck::key)
                .map(|text| (Sample::None, text)),
        );
        entries
    }

    /// Draws the key from the origin down, within this width, and gives its height.
    pub(super) fn draw_key(
        &self,
        svg: &mut Svg,
        strands: &[Strand],
        most_used: Option<u64>,
        width: f64,
    ) -> f64 {
        let (left, right) = (12.0, width - 12.0);
        let mut at = point(right, -KEY_LINE / 2.0);
        for (sample, text) in self.key_entries(strands, most_used) {
            let indent = if matches!(sample, Sample::None) {
                0.0
            } else {
                32.0
            };
            let width = (0.9 * text_width(&text, KEY_TEXT)).min(right - left - indent);
            if at.x + indent + width > right {
                at = point(left, at.y + KEY_LINE);
            }
            match sample {
                Sample::Piece(slot) => self.artist.figure(svg, at + point(14, 0), 14.0, slot),
                Sample::Player(player) => svg.circle(
                    at + point(14, 0),
                    10.0,
                    self.artist
                        .player_colour(player)
                        .outlined(Colour::INK.into(), 1.5),
                ),
                Sample::Home(player) => self.draw_home(svg, player, |svg, paint| {
                    svg.circle(at + point(14, 0), 9.0, paint)
                }),
                Sample::Thread(turn) => svg.line(&[at, at + point(27, 0)], thread(turn)),
                Sample::Heat(share) => svg.circle(
                    at + point(14, 0),
                    11.0,
                    outlined(heat_colour(share), GRAIN, 1.0),
                ),
                Sample::None => {}
            }
            let paint = format!(r#"{} text-anchor="start""#, fill(Colour::INK));
            svg.fitted(at + point(indent, 0), KEY_TEXT, width / 0.9, paint, &text);
            at.x += indent + width + 16.0;
        }
        at.y + KEY_LINE / 2.0
    }
}
