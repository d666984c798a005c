//! A card game as it is seen at the table: each hand before its player, with their chips, and the deck between.

use gdc_engine::board::{Bounds, Point, point};
use gdc_engine::graphics::BoardPart;
use gdc_engine::schema::{Container, ContainerKind, Place, Setting};
use gdc_engine::{Aspect, Position};

use super::plan::Spot;
use super::props::card;
use super::svg::{BOLD, Svg, around, fill, outlined, stroke, widened};
use super::{Artist, Colour, Scene, Sheet};

/// With more than these, the cards would be no larger than on a board with trays.
const MOST_IN_A_ROW: usize = 13;
const MOST_CHIPS: i32 = 12;
/// From the middle of a card to a corner.
const CARD: Point = Point {
    x: 42.0,
    y: 57.0,
    z: 0.0,
};
const STEP: f64 = 92.0;
const ROW: f64 = 150.0;
/// The room before a hand for its player's name, and after it for their chips.
const ELBOW: f64 = 0.8 * STEP;
const FELT: Colour = Colour(0x2E_70_49);
const RAIL: Colour = Colour(0x5A_38_1E);

#[derive(Clone)]
pub(super) struct CardTable {
    /// Each place that the deal hides from a player, with that player. It is of a deal of its own, so it tells nothing.
    face_down: Vec<(Place, usize)>,
}

fn is_held(setting: &Setting, container: &Container) -> bool {
    container.kind == ContainerKind::Hand && (1..=setting.players).contains(&container.owner)
}

impl CardTable {
    /// For a game whose pieces are all cards, and few enough.
    pub(super) fn of(position: &Position) -> Option<Self> {
        let setting = position.schema();
        let sizes = |held: bool| {
            let containers = setting.containers.iter();
            containers
                .filter_map(move |it| (is_held(setting, it) == held).then_some(it.sites.len()))
        };
        let mut pieces = setting.each_piece().peekable();
        let suits = !position.game().is_match()
            && pieces.peek().is_some()
            && pieces.all(|(_, piece)| piece.card.is_some())
            && setting.layout.places() == sizes(true).chain(sizes(false)).sum::<usize>()
            && sizes(true).all(|size| size <= MOST_IN_A_ROW)
            && sizes(false).sum::<usize>() <= MOST_IN_A_ROW;
        let deal = suits.then(|| position.game().start(0).ok()).flatten()?;
        let places = 0..setting.layout.places() as Place;
        let pairs =
            places.flat_map(|place| (1..=setting.players as usize).map(move |it| (place, it)));
        let is_face_down = |&(place, player): &(Place, usize)| {
            deal.state().top(place).what != 0
                && (deal.state_view()).is_hidden(place, 0, player as i32, Aspect::Presence)
        };
        Some(Self {
            face_down: pairs.filter(is_face_down).collect(),
        })
    }

    /// The back of a card, where one was dealt face down and the viewers still see nothing.
    pub(super) fn draw_back(&self, svg: &mut Svg, spot: &Spot, scene: &Scene) {
        let is_face_down = |&viewer: &usize| self.face_down.contains(&(spot.place, viewer));
        if scene.heap(spot.place).is_empty() && scene.viewers.iter().any(is_face_down) {
            card(svg, spot.centre, spot.radius, None);
        }
    }
}

impl Artist {
    fn is_held(&self, container: &Container) -> bool {
        is_held(&self.setting, container)
    }

    /// A hand to each row, but for the one that has what is shared. The nearest is last.
    fn card_rows(&self) -> Vec<Vec<&Container>> {
        let (mut hands, mut shared): (Vec<_>, Vec<_>) =
            (self.setting.containers.iter()).partition(|it| self.is_held(it));
        let near = if self.plan.is_turned() { 2 } else { 1 };
        hands.sort_by_key(|hand| (hand.owner == near, hand.owner));
        shared.sort_by_key(|it| it.kind == ContainerKind::Board);
        let mut rows: Vec<_> = hands.iter().map(|&hand| vec![hand]).collect();
        rows.insert(hands.partition_point(|hand| hand.owner != near), shared);
        rows
    }

    pub(super) fn card_spots(&self) -> Vec<Spot> {
        let mut spots = Vec::new();
        for (row, containers) in self.card_rows().into_iter().enumerate() {
            let sites: Vec<i32> = containers.iter().flat_map(|it| it.sites.clone()).collect();
            let left = -STEP * (sites.len() as f64 - 1.0) / 2.0;
            spots.extend(sites.into_iter().enumerate().map(|(nth, site)| Spot {
                radius: CARD.y,
                ..Spot::oblong(
                    site as Place,
                    point(left + STEP * nth as f64, ROW * row as f64),
                    CARD,
                )
            }));
        }
        spots
    }
}

/// The table under these cards.
pub(super) fn table_round(cards: Bounds) -> Bounds {
    let margin = point(2.0 * ELBOW, 34);
    Bounds {
        low: cards.low - margin,
        high: cards.high + margin,
    }
}

fn chips(svg: &mut Svg, foot: Point, amount: i32, caption: &str) {
    for chip in 0..amount.min(MOST_CHIPS) {
        let at = foot - point(0, 7 * chip);
        svg.rectangle(
            around(at, point(22, 4)),
            4.0,
            outlined(Colour(0xC6_22_26), Colour::INK, 1.0),
        );
        let spots = [-12, 0, 12].map(|x| vec![at + point(x, -2), at + point(x, 2)]);
        svg.lines(spots, stroke(Colour::WHITE, 3.0));
    }
    let paint = format!("{} {BOLD}", fill(Colour::WHITE));
    svg.fitted(foot + point(0, 20), 18.0, ELBOW, paint, caption);
}

impl Sheet<'_> {
    fn spot_of(&self, site: i32) -> Option<&Spot> {
        self.spots.iter().find(|spot| spot.place == site as Place)
    }

    pub(super) fn draw_card_table(&self, svg: &mut Svg) {
        let artist = self.artist;
        let chosen = artist.chosen_colour(BoardPart::Phase(0));
        let felt = chosen.map_or(FELT, |paint| paint.over(FELT));
        svg.rectangle(widened(self.board, -7.0), 110.0, outlined(felt, RAIL, 14.0));
        for spot in &self.spots {
            let outline = stroke(felt.towards(Colour::WHITE, 0.18), 1.5);
            svg.rectangle(around(spot.centre, CARD - point(3, 3)), 7.0, outline);
        }
        for hand in (artist.setting.containers.iter()).filter(|it| artist.is_held(it)) {
            if let Some(first) = self.spot_of(hand.sites.start) {
                let paint = format!("{} {BOLD}", fill(felt.contrast()));
                let name = format!("P{}", hand.owner);
                svg.text(first.centre - point(ELBOW, 0), 20.0, paint, &name);
            }
        }
    }

    /// A player's chips go with the last site of their hand, and the pot with that of the board.
    pub(super) fn draw_stakes(&self, svg: &mut Svg, spot: &Spot, scene: &Scene) {
        let mut containers = self.artist.setting.containers.iter();
        let (amount, word) = match containers.find(|it| it.sites.end - 1 == i32::from(spot.place)) {
            Some(hand) if self.artist.is_held(hand) => (scene.stakes.get(hand.owner as usize), ""),
            Some(board) if board.kind == ContainerKind::Board => (scene.stakes.first(), "pot "),
            _ => return,
        };
        if let Some(&amount) = amount.filter(|&&amount| amount > 0) {
            let foot = spot.centre + point(1.15 * ELBOW, 16);
            chips(svg, foot, amount, &format!("{word}{amount}"));
        }
    }
}
