//! What sets the winner's position apart from the loser's, which tells what a game is played for.

use gdc_engine::Position;
use gdc_engine::board::{Absolute, Relation, Site, Sites};

use super::board::Snapshot;

/// For each measure of [`standing`], what is said of a winner who has more of it, and of one who has less.
pub(super) const MARGINS: [[&str; 2]; 7] = [
    [
        "the winner has more pieces in play",
        "the winner has fewer pieces in play",
    ],
    [
        "the winner holds more sites",
        "the winner holds fewer sites",
    ],
    [
        "the winner has the largest group",
        "the loser has the largest group",
    ],
    [
        "the winner's pieces are more joined up",
        "the winner's pieces are more scattered",
    ],
    [
        "the winner has the longest line",
        "the loser has the longest line",
    ],
    [
        "the winner has the widest group",
        "the loser has the widest group",
    ],
    [
        "the winner has the higher score",
        "the winner has the lower score",
    ],
];

/// The measures that [`MARGINS`] names, for one player.
pub(super) fn standing(position: &Position, end: &Snapshot, player: usize) -> [f64; 7] {
    let setting = position.schema();
    let sites = setting.sites(setting.layout.default_layer());
    let is_own: Vec<bool> = end
        .board
        .iter()
        .map(|&place| usize::from(end.at(place).owner) == player)
        .collect();
    let groups = groups(sites, is_own.clone());
    let held = groups.iter().map(Vec::len).sum::<usize>();
    let radials = groups
        .iter()
        .flatten()
        .flat_map(|&site| sites.radials(site, Absolute::Adjacent));
    let lines = radials.map(|radial| {
        radial
            .iter()
            .take_while(|&&site| is_own[site as usize])
            .count()
    });
    [
        position.piece_count(player).into(),
        held as f64,
        groups.iter().map(Vec::len).max().unwrap_or(0) as f64,
        -(groups.len() as f64),
        lines.max().unwrap_or(0) as f64,
        groups
            .iter()
            .map(|group| width(sites, group))
            .fold(0.0, f64::max),
        position.score(player).into(),
    ]
}

fn groups(sites: &Sites, mut is_left: Vec<bool>) -> Vec<Vec<Site>> {
    let mut groups = Vec::new();
    for first in 0..is_left.len() {
        if !std::mem::take(&mut is_left[first]) {
            continue;
        }
        let (mut group, mut next) = (vec![first as Site], 0);
        while let Some(&site) = group.get(next) {
            let neighbours = sites.neighbours(site, Relation::Adjacent).iter();
            group.extend(neighbours.filter(|&&other| std::mem::take(&mut is_left[other as usize])));
            next += 1;
        }
        groups.push(group);
    }
    groups
}

/// The mean of a group's extents in six directions.
fn width(sites: &Sites, group: &[Site]) -> f64 {
    let extent = |turn: u8| {
        let (sine, cosine) = (f64::from(turn) * std::f64::consts::FRAC_PI_6).sin_cos();
        let along = || {
            group
                .iter()
                .map(|&site| sites.position(site))
                .map(|at| at.x * cosine + at.y * sine)
        };
        along().fold(f64::MIN, f64::max) - along().fold(f64::MAX, f64::min)
    };
    (0..6).map(extent).sum::<f64>() / 6.0
}
