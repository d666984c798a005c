//! Finds the pits, the stores and the way that seeds go in a game's compiled rules.

use gdc_engine::board::{Area, Track};
use gdc_engine::schema::{Place, Setting};
use gdc_engine::{Game, Position};
use gdc_source::printable;
use smallvec::SmallVec;

use super::row::{Route, Row};

/// Stores are found by watching so many random games, for at most so many plies.
const WATCHED: (u64, usize) = (40, 200);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Whose {
    Own,
    Rival,
}

/// A position from one player's side of the board.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Pits {
    pub player: usize,
    /// The player's row and then the rival's, each in the order of sowing.
    pub seeds: SmallVec<[u16; 20]>,
    /// By the player and by the rival.
    pub captured: [i32; 2],
}

#[derive(Debug)]
struct Side {
    /// In the order of sowing.
    pits: Vec<Place>,
    routes: Vec<Route>,
    stores: Vec<Place>,
}

#[derive(Debug)]
pub struct Rows([Side; 2]);

impl Rows {
    /// Fails with the reason why the game is not a two-row sowing game.
    pub fn of(game: &Game) -> Result<Self, String> {
        let (setting, name) = (game.schema(), printable(game.name()));
        let fault = match setting.board.mancala {
            _ if game.is_match() => Some("is a match of several games".to_owned()),
            // Some descriptions sow seed by seed, without the ludeme, and then only their board tells.
            None if !game.concepts().contains("Sow") => Some("has no sowing".to_owned()),
            _ if game.players() != 2 => Some("is not for two players".to_owned()),
            Some(board) if board.rows != 2 => Some(format!("has {} rows", board.rows)),
            _ => None,
        };
        if let Some(fault) = fault {
            return Err(format!("{name} {fault}"));
        }
        let rows = two_rows(setting)
            .ok_or_else(|| format!("{name} does not give each player a row of pits"))?;
        let tracks = [1, 2].map(|player| track_of(&setting.board.tracks, player, &rows));
        let pits = [0, 1].map(|side| in_sowing_order(&rows[side], &tracks[side]));
        let side = |own: usize| Side {
            pits: pits[own].clone(),
            routes: pits[own]
                .iter()
                .map(|&pit| route(pit, &tracks[own], &pits[1 - own]))
                .collect(),
            stores: Vec::new(),
        };
        let mut rows = Self([0, 1].map(side));
        rows.find_stores(game);
        Ok(rows)
    }

    /// A store is a place outside the rows whose seeds grow, and its owner is the player in whose moves they mostly do.
    fn find_stores(&mut self, game: &Game) {
        let places = 0..game.schema().layout.numbered() as Place;
        let outside: Vec<Place> = places
            .filter(|place| self.0.iter().all(|side| !side.pits.contains(place)))
            .collect();
        let counts = |position: &Position| -> Vec<i64> {
            outside
                .iter()
                .map(|&place| position.state().top(place).count.into())
                .collect()
        };
        let mut gains = vec![[0; 2]; outside.len()];
        // A fault in the rules is left for real play to report.
        for mut position in (0..WATCHED.0).filter_map(|seed| game.start(seed).ok()) {
            while !position.is_over() && position.plies() < WATCHED.1 {
                let (side, before) = (usize::from(position.mover() == 2), counts(&position));
                if position.play_random().is_err() {
                    break;
                }
                for ((gain, before), after) in gains.iter_mut().zip(before).zip(counts(&position)) {
                    gain[side] += (after - before).max(0);
                }
            }
        }
        for (&place, gain) in outside.iter().zip(gains) {
            if let Some(owner) = (0..2).find(|&side| gain[side] > 2 * gain[1 - side]) {
                self.0[owner].stores.push(place);
            }
        }
    }

    fn side(&self, player: usize) -> &Side {
        &self.0[usize::from(player == 2)]
    }

    /// How many pits a row has.
    pub fn width(&self) -> usize {
        self.0[0].pits.len()
    }

    /// Whether seeds go round the two rows and nowhere else, as in Awale.
    pub(crate) fn is_plain_ring(&self) -> bool {
        self.0
            .iter()
            .flat_map(|side| &side.routes)
            .all(|route| route.stops.len() + 1 == 2 * self.width())
    }

    /// Where a site comes in a player's row.
    pub(crate) fn pit_at(&self, player: usize, site: usize) -> Option<usize> {
        self.side(player)
            .pits
            .iter()
            .position(|&pit| usize::from(pit) == site)
    }

    /// The seeds in a player's stores, or their score if that is more, as it is once the last seeds are shared out.
    pub fn captured(&self, position: &Position, player: usize) -> i32 {
        let stored = self
            .side(player)
            .stores
            .iter()
            .map(|&store| position.state().top(store).count);
        stored
            .fold(0, i32::saturating_add)
            .max(position.score(player))
    }

    pub(crate) fn lead(&self, position: &Position, player: usize) -> f32 {
        self.captured(position, player) as f32 - self.captured(position, rival_of(player)) as f32
    }

    pub(crate) fn pits(&self, position: &Position, player: usize) -> Pits {
        let players = [player, rival_of(player)];
        let count = |&pit: &Place| position.state().top(pit).count.clamp(0, u16::MAX.into()) as u16;
        let mut seeds = SmallVec::new();
        players
            .iter()
            .for_each(|&player| seeds.extend(self.side(player).pits.iter().map(count)));
        Pits {
            player,
            seeds,
            captured: players.map(|player| self.captured(position, player)),
        }
    }

    /// From the side of the player who is not to move, which is how every example and case is seen.
    pub(crate) fn waiting(&self, position: &Position) -> Pits {
        self.pits(position, rival_of(position.mover()))
    }

    pub(super) fn row<'a>(&'a self, pits: &'a Pits, whose: Whose) -> Row<'a> {
        let (own, rival) = pits.seeds.split_at(self.width());
        let (seeds, facing, player) = if whose == Whose::Own {
            (own, rival, pits.player)
        } else {
            (rival, own, rival_of(pits.player))
        };
        Row {
            seeds,
            facing,
            routes: &self.side(player).routes,
        }
    }

    /// Whether the rival could sow so as to leave two or three seeds in this pit of the player's.
    pub(crate) fn is_exposed(&self, pits: &Pits, pit: usize) -> bool {
        self.row(pits, Whose::Rival)
            .landings()
            .any(|(target, seeds)| target == pit && (2..=3).contains(&seeds))
    }
}

fn rival_of(player: usize) -> usize {
    if player == 2 { 1 } else { 2 }
}

/// The players' own regions if those divide the pits between them, or else the bottom row and the top.
fn two_rows(setting: &Setting) -> Option<[Vec<Place>; 2]> {
    let layer = setting.layout.default_layer();
    let home = |player| {
        let first = setting
            .homes
            .iter()
            .find(|home| home.owner == player)
            .map_or(&[][..], |home| &home.sites);
        first
            .iter()
            .filter(|&&site| layer.on_board(site))
            .map(|&site| site as Place)
            .collect()
    };
    let edge = |area| {
        setting
            .sites(layer)
            .area(area)
            .iter()
            .map(|&site| site as Place)
            .collect()
    };
    let stores = setting
        .board
        .mancala
        .map_or(2, |board| board.store_count.max(2) as usize);
    let divides_the_pits = |[first, second]: &[Vec<Place>; 2]| {
        first.len() == second.len()
            && !first.is_empty()
            && first.iter().all(|pit| !second.contains(pit))
            && 2 * first.len() + stores >= layer.count()
    };
    [[1, 2].map(home), [Area::Bottom, Area::Top].map(edge)]
        .into_iter()
        .find(divides_the_pits)
}

/// The sites of the first track that passes the most pits, with a player's own preferred to those that are shared.
fn track_of(tracks: &[Track], player: u32, rows: &[Vec<Place>; 2]) -> Vec<Place> {
    let merit = |track: &&Track| {
        let passed = rows
            .iter()
            .flatten()
            .filter(|&&pit| track.index_of(pit.into()).is_some())
            .count();
        (passed, track.owner == player, track.owner == 0)
    };
    let stops = tracks
        .iter()
        .rev()
        .max_by_key(merit)
        .map_or(&[][..], |track| &track.stops);
    stops
        .iter()
        .filter_map(|stop| Place::try_from(stop.site).ok())
        .collect()
}

fn in_sowing_order(row: &[Place], track: &[Place]) -> Vec<Place> {
    let entry = track
        .iter()
        .position(|site| !row.contains(site))
        .unwrap_or(0);
    let mut ordered = row.to_vec();
    ordered.sort_by_key(|pit| {
        track[entry..]
            .iter()
            .chain(&track[..entry])
            .position(|site| site == pit)
    });
    ordered
}

fn route(pit: Place, track: &[Place], facing: &[Place]) -> Route {
    let lap = track
        .iter()
        .position(|&site| site == pit)
        .map(|at| track[at + 1..].iter().chain(&track[..at]));
    Route::new(
        lap.into_iter()
            .flatten()
            .map(|site| facing.iter().position(|pit| pit == site))
            .collect(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_player_sees_their_own_row_first_and_their_own_store() {
        let game = gdc::Game::bundled("kalah").unwrap();
        let (rows, mut position) = (Rows::of(&game).unwrap(), game.start(0).unwrap());
        // The fifth pit sows into the sixth, the store and two of the rival's.
        position.play(4).unwrap();
        let pits = rows.pits(&position, 1);
        assert_eq!(
            (&pits.seeds[..], pits.captured),
            (&[4, 4, 4, 4, 0, 5, 5, 5, 4, 4, 4, 4][..], [1, 0])
        );
        let pits = rows.pits(&position, 2);
        assert_eq!(
            (&pits.seeds[..], pits.captured),
            (&[5, 5, 4, 4, 4, 4, 4, 4, 4, 4, 0, 5][..], [0, 1])
        );
        assert_eq!([&rows.0[0].stores, &rows.0[1].stores], [&[13], &[0]]);
        assert!(!rows.is_plain_ring());
    }
}
