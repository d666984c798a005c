//! The concepts that show in a game's players, equipment and starting position.

use std::collections::BTreeSet;

use gdc_board::{SiteType, Track};
use gdc_ir::schema::{ContainerKind, Setting};
use gdc_runtime::state::State;

use super::Concepts;

/// `described` is what the rules show.
pub(super) fn concepts(setting: &Setting, described: Concepts) -> Concepts {
    let (board, tracks) = (&setting.board, &setting.board.tracks);
    let pieces = || setting.each_piece().map(|(_, piece)| piece);
    let has_die = |faces: usize| pieces().any(|piece| piece.faces.len() == faces);
    let kinds_of = |owner| {
        pieces()
            .filter(|piece| piece.owner == owner)
            .map(|piece| &piece.family)
            .collect()
    };
    let first: BTreeSet<_> = kinds_of(1);
    let sows = |turning: fn(f64) -> bool| {
        described.contains("Sow") && tracks.iter().any(|track| turning(area(setting, track)))
    };
    Concepts::those([
        ("Discrete", true),
        (
            "Alternating",
            !setting.has(gdc_ir::schema::Features::SIMULTANEOUS),
        ),
        (
            "Simultaneous",
            setting.has(gdc_ir::schema::Features::SIMULTANEOUS),
        ),
        ("Solitaire", setting.players == 1),
        (
            "PlanningPuzzle",
            setting.players == 1 && !described.contains("DeductionPuzzle"),
        ),
        ("Hints", !setting.clues.is_empty()),
        ("Card", pieces().any(|piece| piece.card.is_some())),
        ("Domino", pieces().any(|piece| piece.domino.is_some())),
        ("DiceD3", has_die(3)),
        ("Play", true),
        ("End", true),
        ("TwoPlayer", setting.players == 2),
        ("Multiplayer", setting.players > 2),
        ("Cell", board.default_type == SiteType::Cell),
        ("Vertex", board.default_type == SiteType::Vertex),
        ("Edge", board.default_type == SiteType::Edge),
        ("Track", !tracks.is_empty()),
        ("TrackLoop", tracks.iter().any(|track| track.looped)),
        ("TrackOwned", tracks.iter().any(|track| track.owner != 0)),
        ("SowCCW", sows(|area| area > 0.0)),
        ("SowCW", sows(|area| area < 0.0)),
        ("MancalaBoard", described.contains("Sow")),
        (
            "MancalaCircular",
            described.contains("Sow") && described.contains("CircleTiling"),
        ),
        (
            "Hand",
            setting
                .containers
                .iter()
                .any(|container| container.kind == ContainerKind::Hand),
        ),
        ("Component", true),
        ("Dice", !setting.dice.is_empty()),
        (
            "Stochastic",
            !setting.dice.is_empty()
                || pieces().any(|piece| piece.card.is_some() || piece.domino.is_some()),
        ),
        ("DiceD2", has_die(2)),
        ("DiceD4", has_die(4)),
        ("DiceD6", has_die(6)),
        (
            "Tile",
            pieces().any(|piece| piece.tile.is_some() || piece.domino.is_some()),
        ),
        ("LargePiece", pieces().any(|piece| !piece.walks.is_empty())),
        (
            "AsymmetricPiecesType",
            (2..=setting.players).any(|player| !first.is_subset(&kinds_of(player))),
        ),
    ])
}

/// Twice the area that a track goes round, positive if it runs anticlockwise.
fn area(setting: &Setting, track: &Track) -> f64 {
    let sites = setting.sites(setting.layout.default_layer());
    let points = track
        .stops
        .iter()
        .filter_map(|stop| sites.checked(stop.site))
        .map(|site| sites.position(site));
    let area: f64 = points
        .clone()
        .zip(points.cycle().skip(1))
        .map(|(a, b)| a.x * b.y - b.x * a.y)
        .sum();
    if area.abs() < 1e-6 { 0.0 } else { area }
}

/// Where the start rules put pieces.
pub(super) fn placed(setting: &Setting, start: &State) -> Concepts {
    let is_die = |site: i32| setting.dice.iter().any(|dice| dice.sites.contains(&site));
    let occupied = (0..setting.layout.places() as u16).filter(|&place| start.top(place).count > 0);
    let in_hand = occupied.filter_map(|place| {
        let (on, site) = setting.layout.site_at(place);
        let in_hand = !setting.layout.layer(on).on_board(site);
        (!(in_hand && is_die(site))).then_some(in_hand)
    });
    in_hand
        .map(|held| {
            Concepts::named([if held {
                "PiecesPlacedOutsideBoard"
            } else {
                "PiecesPlacedOnBoard"
            }])
        })
        .collect()
}
