//! Features that any two-player game has, read off its compiled rules.
//!
//! Each counts for the first player and against the second, so a positive weight is good for whoever has the thing.
//! Something that is nobody's counts for the player whose region it is in, or else for the first player.

use gdc_engine::board::Relation;
use gdc_engine::schema::{Features, List, Piece, Place, Setting, bits};
use gdc_engine::state::{Plane, Slot};
use gdc_engine::{Game, PlayError, Position};

use crate::learn::guide::sign;

/// With more pairs of a piece and a site than this, there is too little play to learn a weight for each.
const MAX_SITE_FEATURES: usize = 50_000;

const FIXED: [&str; 7] = [
    "playing as P1",
    "having the move",
    "score",
    "mobility (each doubling of the legal moves)",
    "a capture on offer, with the move",
    "a capture on offer, without the move",
    "neighbouring pairs of own pieces",
];
const SEAT: usize = 0;
const TURN: usize = 1;
const SCORE: usize = 2;
const MOBILITY: usize = 3;
const CAPTURE: usize = 4;
const THREAT: usize = 5;
const PAIRS: usize = 6;

/// The features of one kind of piece.
#[derive(Clone, Copy, Default)]
struct Kind {
    /// It belongs to the player whose number is its state, as a disc that is flipped does.
    is_flipped: bool,
    on_board: Option<usize>,
    in_hand: Option<usize>,
    /// For nobody and each player, the first of a feature for each site.
    sites: [Option<usize>; 3],
}

/// One place of the game.
#[derive(Clone, Default)]
struct Spot {
    /// Its number among the sites of the board, of every type; none in a hand.
    site: Option<usize>,
    /// The player whose region or hand it is in, or 0.
    home: usize,
    /// Only those with higher numbers, so that a pair counts once.
    neighbours: Vec<Place>,
}

pub struct Survey {
    names: Vec<String>,
    /// The features from here on are each about one site.
    first_local: usize,
    kinds: Vec<Kind>,
    spots: Vec<Spot>,
    /// The first of a feature for the size of the pile on each site.
    piles: Option<usize>,
}

fn side(owner: i32) -> usize {
    if (1..=2).contains(&owner) {
        owner as usize
    } else {
        0
    }
}

impl Survey {
    pub fn of(game: &Game) -> Self {
        let setting = game.schema();
        let (spots, labels) = spots(setting);
        let (names, kinds) = (
            FIXED.map(str::to_owned).into(),
            vec![Kind::default(); setting.pieces.len()],
        );
        let mut survey = Self {
            names,
            first_local: 0,
            kinds,
            spots,
            piles: None,
        };
        let pieces = || {
            setting
                .each_piece()
                .filter(|(_, piece)| piece.faces.is_empty())
        };
        for (what, piece) in pieces() {
            survey.kinds[what as usize] = survey.material(setting, piece);
        }
        survey.first_local = survey.names.len();
        if pieces().count() * labels.len() > MAX_SITE_FEATURES {
            return survey;
        }
        for (what, piece) in pieces() {
            let is_flipped = survey.kinds[what as usize].is_flipped;
            for owner in if is_flipped {
                1..=2
            } else {
                side(piece.owner)..=side(piece.owner)
            } {
                let name = if owner == 0 {
                    piece.name.clone()
                } else {
                    format!("P{owner}'s {}", piece.family)
                };
                survey.kinds[what as usize].sites[owner] = Some(survey.names.len());
                survey
                    .names
                    .extend(labels.iter().map(|label| format!("{name} on {label}")));
            }
        }
        if setting.has(Features::COUNT | Features::STACKING) {
            survey.piles = Some(survey.names.len());
            survey.names.extend(
                labels
                    .iter()
                    .map(|label| format!("each further piece on {label}")),
            );
        }
        survey
    }

    /// Both players' pieces of one name share their features.
    fn material(&mut self, setting: &Setting, piece: &Piece) -> Kind {
        let mut feature = |place: &str| {
            let name = format!("material: {} {place}", piece.family);
            self.names
                .iter()
                .position(|known| *known == name)
                .unwrap_or_else(|| {
                    self.names.push(name);
                    self.names.len() - 1
                })
        };
        let is_flipped = side(piece.owner) == 0 && piece.flips.is_some();
        let on_board = if is_flipped || side(piece.owner) != 0 {
            "on the board"
        } else {
            "in one's own region"
        };
        let on_board = Some(feature(on_board));
        let in_hand = (!setting.layout.hand_sites().is_empty()).then(|| feature("in hand"));
        Kind {
            is_flipped,
            on_board,
            in_hand,
            sites: [None; 3],
        }
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    pub(super) fn is_local(&self, feature: usize) -> bool {
        feature >= self.first_local
    }

    fn kind(&self, piece: Slot) -> (&Kind, usize) {
        let kind = self
            .kinds
            .get(usize::from(piece.what))
            .unwrap_or(&self.kinds[0]);
        (
            kind,
            side(if kind.is_flipped {
                piece.state
            } else {
                piece.who.into()
            }),
        )
    }

    /// Calls `add` with features and amounts, whose sum for each is its value. `scratch` is any position of the game.
    pub(crate) fn visit(
        &self,
        position: &Position,
        scratch: &mut Position,
        mut add: impl FnMut(usize, f32),
    ) -> Result<(), PlayError> {
        add(SEAT, 1.0);
        add(TURN, sign(position.mover() == 1));
        for player in [1, 2] {
            let (prospects, sign) = (position.mobility(player, scratch)?, sign(player == 1));
            add(SCORE, sign * position.score(player) as f32);
            add(MOBILITY, sign * (1.0 + prospects.moves as f32).log2());
            if prospects.captures {
                add(
                    if player == position.mover() {
                        CAPTURE
                    } else {
                        THREAT
                    },
                    sign,
                );
            }
        }
        // The later games of a match have other pieces and another board.
        if std::ptr::eq(position.schema(), position.game().schema()) {
            self.visit_pieces(position, &mut add);
        }
        Ok(())
    }

    fn visit_pieces(&self, position: &Position, add: &mut impl FnMut(usize, f32)) {
        let (state, setting) = (position.state(), position.schema());
        let are_piles = setting.has(Features::COUNT) && !setting.has(Features::STACKING);
        let words = state.plane(Plane::OCCUPIED).iter().enumerate();
        let occupied = words.flat_map(|(index, &word)| {
            bits(word).map(move |bit| (index * 64) as Place + bit as Place)
        });
        let (doomed, mut pairs) = (state.list(List::DOOMED), 0.0);
        for place in occupied.filter(|&place| !doomed.contains(&place.into())) {
            let Some(spot) = self.spots.get(usize::from(place)) else {
                continue;
            };
            for piece in state.stack(place) {
                let (kind, owner) = self.kind(piece);
                let holder = if owner == 0 { spot.home } else { owner };
                if let Some(feature) = if spot.site.is_some() {
                    kind.on_board
                } else {
                    kind.in_hand
                }
                .filter(|_| holder != 0)
                {
                    add(
                        feature,
                        sign(holder == 1) * if are_piles { piece.count as f32 } else { 1.0 },
                    );
                }
            }
            let (Some(site), top) = (spot.site, state.top(place)) else {
                continue;
            };
            let (kind, owner) = self.kind(top);
            let sign = sign(if owner == 0 { spot.home } else { owner } != 2);
            if let Some(first) = kind.sites[owner] {
                add(first + site, sign);
            }
            if let Some(first) = self.piles.filter(|_| top.count > 1) {
                add(first + site, sign * (top.count - 1) as f32);
            }
            if owner != 0 {
                pairs += sign
                    * spot
                        .neighbours
                        .iter()
                        .filter(|&&next| self.kind(state.top(next)).1 == owner)
                        .count() as f32;
            }
        }
        add(PAIRS, pairs);
    }
}

/// Every place, and the label of each that is on the board.
fn spots(setting: &Setting) -> (Vec<Spot>, Vec<String>) {
    let (layout, mut labels) = (&setting.layout, Vec::new());
    let spot = |place: Place| {
        let (on, site) = layout.site_at(place);
        if layout.hand_sites().contains(&place.into()) {
            let hand = setting
                .containers
                .iter()
                .skip(1)
                .find(|hand| hand.sites.contains(&site));
            return Spot {
                home: hand.map_or(0, |hand| side(hand.owner)),
                ..Spot::default()
            };
        }
        let (layer, sites) = (layout.layer(on), setting.board.board.sites(on));
        let Some(checked) = sites.checked(site) else {
            return Spot::default();
        };
        labels.push(match sites.label(checked) {
            label if layer.is_default() && !label.is_empty() => label.to_owned(),
            _ => format!("{on:?} {site}").to_lowercase(),
        });
        let is_home = |player| {
            setting
                .homes
                .iter()
                .any(|home| home.owner == player && home.sites.contains(&site))
        };
        let home = match [1, 2].map(|player| layer.is_default() && is_home(player)) {
            [true, false] => 1,
            [false, true] => 2,
            _ => 0,
        };
        let neighbours = sites
            .neighbours(checked, Relation::Adjacent)
            .iter()
            .map(|&next| layer.place(next as i32));
        Spot {
            site: Some(labels.len() - 1),
            home,
            neighbours: neighbours.filter(|&next| next > place).collect(),
        }
    };
    ((0..layout.places() as Place).map(spot).collect(), labels)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    /// The features that are not 0 after these moves.
    fn features_after(name: &str, moves: &[&str]) -> BTreeMap<String, f32> {
        let game = gdc::Game::bundled(name).unwrap();
        let (survey, mut position) = (Survey::of(&game), game.start(0).unwrap());
        for &wanted in moves {
            let index = position
                .moves()
                .unwrap()
                .iter()
                .position(|&each| position.describe(each) == wanted);
            position.play(index.unwrap()).unwrap();
        }
        let mut values = BTreeMap::new();
        let add = |feature: usize, value| {
            *values.entry(survey.names[feature].clone()).or_default() += value
        };
        survey.visit(&position, &mut position.clone(), add).unwrap();
        values.retain(|_, value| *value != 0.0);
        values
    }

    #[test]
    fn they_are_as_counted_by_hand() {
        // White has won a pawn, and the black queen can take it back.
        let chess = features_after("chess", &["E2-E4", "D7-D5", "E4-D5"]);
        assert_eq!(chess["material: Pawn on the board"], 1.0);
        assert_eq!(
            [chess["P1's Pawn on D5"], chess["P2's Queen on D8"]],
            [1.0, -1.0]
        );
        assert_eq!(
            [
                chess["having the move"],
                chess["a capture on offer, with the move"]
            ],
            [-1.0, -1.0]
        );
        assert!(
            !chess.contains_key("material: Queen on the board")
                && !chess.contains_key(FIXED[THREAT])
        );

        assert_eq!(
            features_after("tic-tac-toe", &["A1", "C3", "B1"])["neighbouring pairs of own pieces"],
            1.0
        );

        // The last pit gives all four seeds away, and leaves five moves against six.
        let awale = features_after("awale", &["G1"]);
        assert_eq!(awale["material: Seed in one's own region"], -8.0);
        assert_eq!(awale[FIXED[MOBILITY]], 6f32.log2() - 7f32.log2());
    }
}
