//! The features that need no play: the equipment, and those concepts that say what the rules are and not how they are
//! worded. Concepts of arithmetic, of directions and of the ludeme that makes a move are left out.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::about;
use super::board::Snapshot;
use crate::board::Relation;
use crate::concepts::Concepts;
use crate::distance::bag::Bag;
use crate::engine::Game;

fn branches(names: &[&str]) -> Concepts {
    names.iter().fold(Concepts::default(), |all, name| all | Concepts::branch(name))
}

static EQUIPMENT: LazyLock<Concepts> = LazyLock::new(|| {
    branches(&[
        "MancalaBoard",
        "Track",
        "Boardless",
        "Dice",
        "LargePiece",
        "Tile",
        "Stochastic",
        "HiddenInformation",
        "Team",
    ])
});

static RULES: LazyLock<Concepts> = LazyLock::new(|| {
    let space = ["Line", "Connection", "Group", "Loop", "Pattern", "Territory", "Threat"];
    let play = ["Meta", "Sow", "MaxMovesInTurn", "MaxDistance", "MaxCapture", "PromotionDecision", "PromotionEffect"];
    let captures =
        ["HopCapture", "DirectionCapture", "EncloseCapture", "CustodialCapture", "InterveneCapture", "SurroundCapture"];
    // These only head others, which would then count two or three times.
    let headings = Concepts::named(["Meta", "OpeningContract", "Repetition", "SowProperties", "SowWithEffect"]);
    (branches(&space) | branches(&play) | branches(&captures)) - headings
});

static ENDINGS: LazyLock<Concepts> = LazyLock::new(|| Concepts::branch("End") - Concepts::named(["End"]));

fn named(game: &Game, wanted: Concepts) -> impl Iterator<Item = (String, f32)> + use<> {
    (game.concepts() & wanted).names().map(|name| (name.to_owned(), 1.0))
}

pub(super) fn rules(game: &Game) -> Bag {
    named(game, *RULES).collect()
}

pub(super) fn goals(game: &Game) -> Bag {
    named(game, *ENDINGS).collect()
}

pub(super) fn equipment(game: &Game, start: &Snapshot) -> Bag {
    let setting = game.setting();
    let sites = setting.sites(setting.layout.default_layer());
    let mut features: Vec<_> = named(game, *EQUIPMENT).collect();
    features.extend(about(sites.count() as f32, "sites"));
    features.push((format!("{} players", game.players().min(5)), 1.0));

    let mut degrees = [0.0f32; 9];
    for site in (0..sites.count() as i32).filter_map(|site| sites.checked(site)) {
        degrees[sites.neighbours(site, Relation::Orthogonal).len().min(8)] += 1.0 / sites.count() as f32;
    }
    features.extend(
        degrees.iter().enumerate().map(|(degree, share)| (format!("sites with {degree} neighbours"), share.sqrt())),
    );
    let (rows, columns) = (sites.rows().len(), sites.columns().len());
    features.push((format!("{} rows", rows.min(columns).min(20)), 1.0));
    features.push((if rows == columns { "as wide as high" } else { "oblong" }.to_owned(), 1.0));

    let everywhere = || start.among(&start.board).chain(start.among(&start.hands));
    let owned = |player: usize| everywhere().filter(move |pile| usize::from(pile.owner) == player);
    let forces: Vec<f32> =
        (1..=game.players()).map(|player| owned(player).map(|pile| pile.size as f32).sum()).collect();
    let (most, fewest) = (forces.iter().copied().fold(0.0, f32::max), forces.iter().copied().fold(f32::MAX, f32::min));
    let kinds =
        (1..=game.players()).map(|player| owned(player).map(|pile| pile.what).collect::<BTreeSet<_>>().len()).max();
    features.extend(about(most, "pieces a player"));
    features.extend(about(kinds.unwrap_or(0) as f32, "kinds of piece"));
    let facts = [
        ("unequal forces", most > fewest),
        ("one side far outnumbered", most > 2.0 * fewest),
        ("starts empty", start.occupancy() == 0.0),
        ("starts nearly full", start.occupancy() > 0.7),
        ("starts with heaps", start.among(&start.board).any(|pile| pile.size > 1)),
        ("starts with pieces in hand", start.among(&start.hands).next().is_some()),
        ("pieces that no player owns", everywhere().any(|pile| !(1..=setting.players).contains(&pile.owner.into()))),
    ];
    features.extend(facts.map(|(name, holds)| (name.to_owned(), holds.into())));
    features.into_iter().collect()
}
