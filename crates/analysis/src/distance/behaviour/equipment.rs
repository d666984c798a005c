//! What is on the table before anybody moves: the board, its tracks, the dice and the starting forces.

use std::collections::BTreeSet;

use gdc_engine::board::{Relation, Site, Sites, Track};
use gdc_engine::schema::Setting;

use super::board::{Pile, Snapshot};
use super::quantity::about;
use super::those;
use crate::distance::bag::Bag;

fn every_site(sites: &Sites) -> impl Iterator<Item = Site> + Clone {
    (0..sites.count() as i32).filter_map(|site| sites.checked(site))
}

/// The board as a graph, and as it is drawn.
pub(super) fn board(setting: &Setting) -> Bag {
    let sites = setting.sites(setting.layout.default_layer());
    let (mut degrees, mut links, mut slanting) = ([0.0f32; 9], 0, 0);
    for site in every_site(sites) {
        let (at, neighbours) = (
            sites.position(site),
            sites.neighbours(site, Relation::Orthogonal),
        );
        degrees[neighbours.len().min(8)] += 1.0 / sites.count() as f32;
        links += neighbours.len();
        let ends = neighbours.iter().map(|&other| sites.position(other));
        slanting += ends
            .filter(|end| (end.x - at.x).abs().min((end.y - at.y).abs()) > 0.01)
            .count();
    }
    let mut features = Vec::from(about(sites.count() as f32, "sites"));
    features.extend(
        degrees
            .iter()
            .enumerate()
            .map(|(degree, share)| (format!("sites with {degree} neighbours"), share.sqrt())),
    );
    let (rows, columns) = (sites.rows().len(), sites.columns().len());
    features.push((format!("{} rows", rows.min(columns).min(20)), 1.0));
    features.push((
        format!("{} sites with {} links", sites.count(), links / 2),
        1.0,
    ));
    features.extend(those([
        ("as wide as high", rows == columns),
        ("oblong", rows != columns),
        (
            "a plain grid",
            slanting == 0 && rows * columns == sites.count(),
        ),
        ("slanting lines", slanting > 0),
    ]));
    features.into_iter().collect()
}

/// The dice and the tracks. The first two players stand for all.
pub(super) fn tracks(setting: &Setting) -> Bag {
    let (layer, tracks) = (setting.layout.default_layer(), &setting.board.tracks);
    let mut features = Vec::new();
    let dice = setting
        .dice
        .iter()
        .map(|dice| dice.sites.len())
        .sum::<usize>();
    features.extend((dice > 0).then(|| (format!("{} dice", dice.min(7)), 1.0)));
    if tracks.is_empty() {
        return features.into_iter().collect();
    }
    let links_of = |player: u32| -> BTreeSet<(i32, i32)> {
        let own = tracks
            .iter()
            .filter(|track| track.owner == 0 || track.owner == player);
        let links = own
            .flat_map(|track| &track.stops)
            .map(|stop| (stop.site, stop.next));
        links
            .filter(|&(site, next)| layer.on_board(site) && layer.on_board(next))
            .collect()
    };
    let [first, second] = [1, 2].map(links_of);
    let [own, others] = [&first, &second].map(|links| {
        links
            .iter()
            .flat_map(|&(a, b)| [a, b])
            .collect::<BTreeSet<_>>()
    });
    let (common, along) = (
        own.intersection(&others).count(),
        first.intersection(&second).count(),
    );
    let against = first
        .iter()
        .filter(|&&(site, next)| second.contains(&(next, site)))
        .count();
    let leaves = |track: &Track| {
        !track.looped
            && track
                .stops
                .last()
                .is_some_and(|stop| !layer.on_board(stop.site))
    };
    let enters = |track: &Track| {
        track
            .stops
            .first()
            .is_some_and(|stop| !layer.on_board(stop.site))
    };
    features.extend(about(own.len() as f32, "sites on a track"));
    features.extend(those([
        ("the players' tracks never meet", common == 0),
        (
            "the players' tracks meet in part",
            common > 0 && own != others,
        ),
        (
            "the players' tracks cover the same sites",
            common > 0 && own == others,
        ),
        ("the players travel the same way", 2 * along > common),
        ("the players travel opposite ways", 2 * against > common),
        ("a track leads off the board", tracks.iter().any(leaves)),
        ("a track leads onto the board", tracks.iter().any(enters)),
    ]));
    features.into_iter().collect()
}

/// How many pieces each side starts with, and where.
pub(super) fn forces(setting: &Setting, start: &Snapshot) -> Bag {
    let is_owned = |pile: &Pile| (1..=setting.players).contains(&pile.owner.into());
    let everywhere = || start.among(&start.board).chain(start.among(&start.hands));
    let armies = || {
        (1..=setting.players)
            .map(|player| everywhere().filter(move |pile| player == i32::from(pile.owner)))
    };
    let sizes = || armies().map(|army| army.map(|pile| pile.size as f32).sum::<f32>());
    let (most, fewest) = (
        sizes().fold(0.0, f32::max),
        sizes().fold(f32::MAX, f32::min),
    );
    let kinds = armies()
        .map(|army| army.map(|pile| pile.what).collect::<BTreeSet<_>>().len())
        .max();
    let mut features = vec![(format!("{} players", setting.players.min(5)), 1.0)];
    features.extend(about(most, "pieces a player"));
    features.extend(about(kinds.unwrap_or(0) as f32, "kinds of piece"));
    features.extend(those([
        ("unequal forces", most > fewest),
        ("one side far outnumbered", most > 2.0 * fewest),
        ("starts empty", start.occupancy() == 0.0),
        ("starts nearly full", start.occupancy() > 0.7),
        (
            "starts with heaps",
            start.among(&start.board).any(|pile| pile.size > 1),
        ),
        (
            "starts with pieces in hand",
            start.among(&start.hands).next().is_some(),
        ),
        (
            "pieces that no player owns",
            everywhere().any(|pile| !is_owned(&pile)),
        ),
    ]));
    features.into_iter().collect()
}
