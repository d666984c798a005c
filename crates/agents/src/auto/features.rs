//! What can be counted in a position of any game of two players, worked out from its board and from random play.

use gdc_engine::board::Point;
use gdc_engine::schema::{self, ContainerKind, List, Place, Setting, Tally, bits};
use gdc_engine::state::{Plane, State};
use gdc_engine::{Action, Game, Position};

use super::shape::Shape;
use super::trials::{Findings, Gait};

/// A kind of piece has a way forward if the mean of its steps is at least this long.
const CLEAR_HEADING: f64 = 0.35;

/// Each is the first player's count less the second's. `Both` adds them instead, for games whose sides differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Feature {
    Constant,
    ToMove,
    Score,
    /// Pieces, each weighted by how freely its kind moves.
    Material,
    MaterialOfBoth,
    InHand,
    /// Pieces in a player's hand that are not their own.
    Prizes,
    Centre,
    CentreOfBoth,
    Advance,
    AdvanceOfBoth,
    /// Nobody's pieces, on the sites from which only one player moves.
    Seeds,
    /// Nobody's pieces, on the first and the last site from which nobody moves.
    FirstStore,
    LastStore,
    /// Empty sites beside pieces.
    Room,
    RoomOfBoth,
    /// Pieces beside others of the same player.
    Cohesion,
    CohesionOfBoth,
    /// Lines of the length that the rules look for, where the other player has no piece. The fuller count for more.
    OpenLines,
    /// Pairs of pieces within such a line, whatever the other player has there.
    Lines,
}

pub(super) const FEATURES: usize = Feature::Lines as usize + 1;

/// By [`Feature`].
pub(super) type Counts = [f32; FEATURES];

pub(super) struct Features {
    /// By kind of piece: its worth, which is 1 on average, and the way that it goes.
    worth: Vec<f32>,
    forward: Vec<Point>,
    /// By site of the board: where it is from the centre, with the farthest at 1.
    arms: Vec<Point>,
    /// By place: 1 or -1 where it is in the hand of the first or second player, or only that player moves from it.
    hands: Vec<f32>,
    sides: Vec<f32>,
    stores: Vec<usize>,
}

/// Tells `visit` the kind, place and number of the pieces, and takes back with -1 each that is captured but not lifted.
#[inline]
pub(super) fn for_each_piece(
    schema: &Setting,
    state: &State,
    mut visit: impl FnMut(usize, usize, i32),
) {
    let is_stacking = schema.has(schema::Features::STACKING);
    for (index, &word) in state.plane(Plane::OCCUPIED).iter().enumerate() {
        for bit in bits(word) {
            let place = 64 * index + bit as usize;
            let top = state.top(place as Place);
            visit(
                top.what.into(),
                place,
                if is_stacking { 1 } else { top.count },
            );
            if is_stacking {
                for piece in state.under(place as Place) {
                    visit(piece.what.into(), place, 1);
                }
            }
        }
    }
    for &site in state.list(List::DOOMED) {
        if schema.layout.default_layer().on_board(site) {
            visit(state.site(site).what.into(), site as usize, -1);
        }
    }
}

/// The place of a rival's piece that a listed move takes, as far as that shows before it is played.
#[inline]
pub(super) fn victim(position: &Position, index: usize) -> Option<Place> {
    let (state, rival) = (position.state(), 3 - position.mover().min(3) as u8);
    for action in position.actions_of(index) {
        let place = match action {
            Action::Move { to, .. } if !position.schema().has(schema::Features::STACKING) => to,
            Action::Remove { at, .. } | Action::Doom { at } => at,
            _ => continue,
        };
        if state.top(place).who == rival {
            return Some(place);
        }
    }
    None
}

fn sign_of(owner: i32) -> f32 {
    match owner {
        1 => 1.0,
        2 => -1.0,
        _ => 0.0,
    }
}

impl Features {
    pub(super) fn new(game: &Game, findings: &Findings) -> Self {
        let schema = game.schema();
        let sites = schema.sites(schema.layout.default_layer());
        let points = || (0..sites.count() as u32).map(|site| sites.position(site));
        let centre = Point::mean(points());
        let radius = points()
            .map(|point| (point - centre).length())
            .fold(1e-9, f64::max);
        let forward = |gait: &Gait| {
            let mean = gait.heading * (1.0 / gait.moves.max(1.0));
            if mean.length() >= CLEAR_HEADING {
                mean.unit()
            } else {
                Point::default()
            }
        };
        let mut hands = vec![0.0; schema.layout.places()];
        for hand in schema
            .containers
            .iter()
            .filter(|each| each.kind == ContainerKind::Hand)
        {
            hand.sites
                .clone()
                .for_each(|site| hands[site as usize] = sign_of(hand.owner));
        }
        let side = |&[first, second]: &[u32; 2]| {
            f32::from(first > 20 * second) - f32::from(second > 20 * first)
        };
        let is_store = |&site: &usize| findings.departures[site] == [0, 0];
        Self {
            worth: worth(&findings.gaits),
            forward: findings.gaits.iter().map(forward).collect(),
            arms: points()
                .map(|point| (point - centre) * (1.0 / radius))
                .collect(),
            hands,
            sides: findings.departures.iter().map(side).collect(),
            stores: (0..sites.count()).filter(is_store).collect(),
        }
    }

    /// Adds what so many pieces of a kind count for on a place.
    pub(super) fn add_piece(
        &self,
        schema: &Setting,
        (what, place, count): (usize, usize, f32),
        counts: &mut Counts,
    ) {
        let (sign, hand) = (sign_of(schema.pieces[what].owner), self.hands[place]);
        let mut add = |feature: Feature, amount: f32| counts[feature as usize] += count * amount;
        if what == 0 {
            return;
        } else if hand != 0.0 && hand != sign {
            return add(Feature::Prizes, hand);
        } else if sign == 0.0 {
            add(Feature::Seeds, self.sides[place]);
            add(
                Feature::FirstStore,
                (self.stores.first() == Some(&place)).into(),
            );
            return add(
                Feature::LastStore,
                (self.stores.last() == Some(&place)).into(),
            );
        }
        add(Feature::Material, sign * self.worth[what]);
        add(Feature::MaterialOfBoth, self.worth[what]);
        add(Feature::InHand, hand);
        if let Some(arm) = self.arms.get(place) {
            let (centre, advance) = (
                0.65 - arm.length() as f32,
                arm.dot(self.forward[what]) as f32,
            );
            add(Feature::Centre, sign * centre);
            add(Feature::CentreOfBoth, centre);
            add(Feature::Advance, sign * advance);
            add(Feature::AdvanceOfBoth, advance);
        }
    }
}

/// Sets the features that no one piece decides. `shape` must have seen the position.
#[inline]
pub(super) fn count_whole(state: &State, shape: &Shape, counts: &mut Counts) {
    let mut set = |feature: Feature, amount: f32| counts[feature as usize] = amount;
    let scores = [1, 2].map(|player| state.tally(Tally::Score, player) as f32);
    let (room, cohesion) = (shape.room(), shape.cohesion());
    set(Feature::Constant, 1.0);
    set(Feature::ToMove, sign_of(state.turn.mover));
    set(Feature::Score, scores[0] - scores[1]);
    set(Feature::Room, room[0] - room[1]);
    set(Feature::RoomOfBoth, room[0] + room[1]);
    set(Feature::Cohesion, cohesion[0] - cohesion[1]);
    set(Feature::CohesionOfBoth, cohesion[0] + cohesion[1]);
    set(Feature::OpenLines, shape.open_lines());
    set(Feature::Lines, shape.pairs_in_line());
}

/// A piece's worth grows a little more slowly than its mean number of moves, as it does in chess and draughts.
fn worth(gaits: &[Gait]) -> Vec<f32> {
    let total = |of: &dyn Fn(&Gait) -> f64| gaits.iter().map(of).sum::<f64>();
    let (pieces, moves) = (total(&|gait| gait.pieces), total(&|gait| gait.moves));
    if moves == 0.0 {
        return vec![1.0; gaits.len()];
    }
    // A kind that was seldom seen is taken to be like the rest.
    let raw = |gait: &Gait| {
        ((gait.moves * pieces / moves + 5.0) / (gait.pieces + 5.0))
            .max(0.1)
            .powf(0.75)
    };
    let mean = total(&|gait| gait.pieces * raw(gait)) / pieces;
    gaits.iter().map(|gait| (raw(gait) / mean) as f32).collect()
}
