//! Things that look alike in every game: dice, cards, dominoes and seeds.

use gdc_engine::board::{Bounds, Point, point};
use gdc_engine::schema::Card;

use super::Colour;
use super::art;
use super::figures::placed;
use super::pieces::badge;
use super::svg::{BOLD, Svg, around, fill, outlined, stroke};

/// The figures of the suits, from suit 1.
pub(super) const SUITS: [&str; 4] = ["club", "spade", "card-suit-diamond", "heart"];
const IVORY: Colour = Colour(0xFF_FD_F6);
const CARD_RED: Colour = Colour(0xC6_22_26);
/// How many seeds of a pile are drawn one by one.
const SEEDS_SHOWN: i32 = 24;

/// Where the pips of a number up to 9 go, on a grid from -1 to 1.
pub(super) fn pip_places(number: i32) -> impl Iterator<Item = Point> {
    let pairs = [point(1, -1), point(1, 1), point(1, 0), point(0, 1)];
    let pairs = pairs.into_iter().take(number.max(0) as usize / 2);
    let middle = (number % 2 == 1).then_some(Point::default());
    pairs.flat_map(|place| [place, place * -1.0]).chain(middle)
}

/// A number as pips if it can be, within a square that reaches this far.
fn pips(svg: &mut Svg, centre: Point, reach: f64, number: i32) {
    if !(0..=9).contains(&number) {
        return svg.fitted(
            centre,
            1.2 * reach,
            1.7 * reach,
            fill(Colour::INK),
            &number.to_string(),
        );
    }
    for place in pip_places(number) {
        svg.circle(
            centre + place * (0.53 * reach),
            0.175 * reach,
            fill(Colour::INK),
        );
    }
}

/// With no number, it is hidden.
pub(super) fn die(svg: &mut Svg, centre: Point, room: f64, number: Option<i32>) {
    let paint = outlined(IVORY, Colour::INK, 1.5);
    svg.rectangle(around(centre, point(0.75, 0.75) * room), 0.2 * room, paint);
    match number {
        Some(number @ 1..=6) => pips(svg, centre, 0.75 * room, number),
        _ => {
            let text = number.map_or("?".to_owned(), |number| number.to_string());
            svg.fitted(centre, 0.9 * room, 1.3 * room, fill(Colour::INK), &text);
        }
    }
}

/// With no card, its back.
pub(super) fn card(svg: &mut Svg, centre: Point, room: f64, card: Option<Card>) {
    let face = |inset: f64| around(centre, point(0.72 - inset, 0.98 - inset) * room);
    svg.rectangle(face(0.0), 0.12 * room, outlined(IVORY, Colour::INK, 1.2));
    let Some(card) = card else {
        svg.rectangle(face(0.1), 0.06 * room, fill(Colour(0x2B_4C_8C)));
        return svg.text(
            centre,
            0.8 * room,
            format_args!("{} {BOLD}", fill(IVORY)),
            "?",
        );
    };
    let rank = match card.rank {
        1 | 14 => "A".to_owned(),
        court @ 11..=13 => ["J", "Q", "K"][court as usize - 11].to_owned(),
        number => number.to_string(),
    };
    let ink = fill(if card.suit > 2 { CARD_RED } else { Colour::INK });
    let (above, below) = (
        centre - point(0, 0.44 * room),
        centre + point(0, 0.44 * room),
    );
    svg.fitted(
        above,
        0.85 * room,
        1.25 * room,
        format_args!("{ink} {BOLD}"),
        &rank,
    );
    let suit = SUITS.get((card.suit as usize).wrapping_sub(1));
    match suit.and_then(|name| art::exactly(name)) {
        Some(suit) => placed(svg, below, [0.36 * room; 2], 0.0, |svg| {
            suit.layer(svg, 0, &ink)
        }),
        None => svg.fitted(below, 0.6 * room, room, &ink, &format!("({})", card.suit)),
    }
}

/// A domino that fills these bounds, with its first half at the end that is nearer to a point.
pub(super) fn domino(svg: &mut Svg, bounds: Bounds, near: Point, (first, second): (i32, i32)) {
    let (centre, size) = (bounds.low.towards(bounds.high, 0.5), bounds.size());
    let reach = size.x.min(size.y) / 2.0;
    let along = if size.x > size.y {
        point(size.x / 4.0, 0)
    } else {
        point(0, size.y / 4.0)
    };
    let along = along
        * if (near - centre).dot(along) < 0.0 {
            -1.0
        } else {
            1.0
        };
    svg.rectangle(bounds, 0.2 * reach, outlined(IVORY, Colour::INK, 1.4));
    let across = point(-along.y, along.x) * 0.8;
    svg.line(
        &[centre - across, centre + across],
        stroke(Colour::INK, 0.06 * reach),
    );
    pips(svg, centre + along, reach, first);
    pips(svg, centre - along, reach, second);
}

/// A pile of things that nobody owns, in a sunflower's spiral, with their number. It may be taller than it is wide.
pub(super) fn seeds(svg: &mut Svg, centre: Point, reach: Point, colours: &[Colour], count: i32) {
    let (room, tallness) = (reach.x, reach.y / reach.x);
    let shown = count.clamp(0, (f64::from(SEEDS_SHOWN) * tallness) as i32);
    let gap = room * (0.7 * (tallness / f64::from(shown)).sqrt()).min(0.29);
    for (seed, &colour) in (0..shown).map(f64::from).zip(colours.iter().cycle()) {
        let out = if shown == 1 {
            0.0
        } else {
            gap * (seed + 0.5).sqrt()
        };
        let way = Point::polar(out, 2.39996 * seed);
        let at = centre + point(way.x / tallness.sqrt(), way.y * tallness.sqrt());
        svg.circle(
            at,
            0.78 * gap,
            outlined(colour, colour.towards(Colour::INK, 0.7), 0.8),
        );
    }
    let text = if count > 0 {
        count.to_string()
    } else {
        "?".to_owned()
    };
    let corner = centre + point(0.62 * room, reach.y - 0.3 * room);
    svg.group(r#"class="count""#, |svg| {
        badge(svg, corner, 1.15 * room, Colour::WHITE, &text)
    });
}
