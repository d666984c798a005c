//! How the two sides stand to each other: where they start, and whether they play the same part. That tells a hunt
//! from a siege, and both from a battle of equals. The first two players stand for all.

use gdc_engine::board::{Relation, Site, Sites};
use gdc_engine::schema::Setting;

use super::board::Snapshot;
use super::events::Event;
use super::summary::{Trials, events, tally};
use super::those;
use crate::distance::bag::Bag;

/// A side is surrounded if it starts so much nearer the middle of the board than the other.
const INNER: f64 = 0.6;

/// Fewer moves of a kind than this do not show who makes them.
const FEWEST_MOVES: f32 = 10.0;

/// What the start shows.
pub(super) fn array(setting: &Setting, start: &Snapshot) -> Bag {
    let sites = setting.sites(setting.layout.default_layer());
    let held = [1, 2].map(|player| {
        let numbered = start.board.iter().zip(0..);
        let own = numbered.filter(|&(&place, _)| start.at(place).owner == player);
        own.filter_map(|(_, site)| sites.checked(site))
            .collect::<Vec<_>>()
    });
    // For each side, how many it has of each kind of piece.
    let armies = [1, 2].map(|player| {
        let piles = start.among(&start.board).chain(start.among(&start.hands));
        let own = || piles.clone().filter(|pile| pile.owner == player);
        let of_kind = |what| own().filter(move |pile| pile.what == what);
        let kinds = tally(own().map(|pile| pile.what)).into_keys();
        let mut counts: Vec<i64> = kinds
            .map(|what| of_kind(what).map(|pile| i64::from(pile.size)).sum())
            .collect();
        counts.sort_unstable();
        counts
    });
    let [first, second] = armies.each_ref().map(|army| army.iter().sum::<i64>());
    let has_leader = |army: &Vec<i64>| army.len() > 1 && army[0] == 1;
    let forces = those([
        (
            "a piece that is one of a kind",
            armies.iter().any(has_leader),
        ),
        ("the sides have different armies", armies[0] != armies[1]),
        (
            "one or two pieces against more",
            (1..=2).contains(&first.min(second)) && first.max(second) > 2,
        ),
    ]);
    let formation = formation(sites, &held).into_iter().flatten();
    forces
        .chain(formation.map(|name| (name.to_owned(), 1.0)))
        .collect()
}

/// How the sites of the two sides lie, if both have some.
fn formation(sites: &Sites, held: &[Vec<Site>; 2]) -> Option<[&'static str; 2]> {
    if held.iter().any(Vec::is_empty) {
        return None;
    }
    let point = |&site: &Site| [sites.position(site).x, sites.position(site).y];
    let centre =
        |members: &[Site]| [0, 1].map(|axis| mean(members.iter().map(|site| point(site)[axis])));
    let all: Vec<Site> = (0..sites.count() as i32)
        .filter_map(|site| sites.checked(site))
        .collect();
    let [middle, from, to] = [&all, &held[0], &held[1]].map(|members| centre(members));
    let advance = |[x, y]: [f64; 2]| x * (to[0] - from[0]) + y * (to[1] - from[1]);
    let [first, second] = held.each_ref().map(|own| own.iter().map(point));
    let is_apart = first.clone().map(advance).fold(f64::MIN, f64::max) + 1e-6
        < second.clone().map(advance).fold(f64::MAX, f64::min);
    let radii = [first, second]
        .map(|points| mean(points.map(|[x, y]| (x - middle[0]).hypot(y - middle[1]))));
    let mut around =
        (held[0].iter()).flat_map(|&site| sites.neighbours(site, Relation::Orthogonal));
    Some([
        if is_apart {
            "the sides start facing each other"
        } else if radii[0].min(radii[1]) < INNER * radii[0].max(radii[1]) {
            "one side starts surrounded"
        } else {
            "the sides start mingled"
        },
        if around.any(|site| held[1].binary_search(site).is_ok()) {
            "the sides start in contact"
        } else {
            "the sides start out of contact"
        },
    ])
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len().max(1) as f64;
    values.sum::<f64>() / count
}

/// What play shows. Squaring leaves little of a gap that is only chance.
pub(super) fn roles(trials: Trials) -> [(&'static str, f32); 5] {
    let moves_of = |player| events(trials).filter(move |event| event.mover == player);
    let gap = |test: fn(&Event) -> bool| {
        let [a, b] =
            [1, 2].map(|player| moves_of(player).filter(|event| test(event)).count() as f32);
        f32::from(a + b >= FEWEST_MOVES) * ((a - b) / (a + b).max(1.0)).powi(2)
    };
    let choices = [1, 2].map(|player| {
        let total: usize = moves_of(player).map(|event| event.choices).sum();
        total.max(1) as f32 / moves_of(player).count().max(1) as f32
    });
    let wins = [1, 2].map(|player| {
        let duels = trials.iter().filter(|each| each.end.game().players() == 2);
        duels.filter(|each| each.end.winners().eq([player])).count() as f32
    });
    let features = [
        (
            "one side does the placing",
            gap(|event| event.deed == "places a piece"),
        ),
        (
            "one side does the moving",
            gap(|event| event.path.is_some()),
        ),
        (
            "one side does the capturing",
            gap(|event| event.takes || event.effects.contains(&"removes an enemy from play")),
        ),
        (
            "one side has far more moves to choose from",
            1.0 - choices[0].min(choices[1]) / choices[0].max(choices[1]),
        ),
        (
            "one side usually wins in random play",
            ((wins[0] - wins[1]) / (wins[0] + wins[1] + 2.0)).powi(2),
        ),
    ];
    let has_sides = trials.iter().any(|each| each.end.game().players() > 1);
    features.map(|(name, weight)| (name, weight * f32::from(has_sides)))
}
