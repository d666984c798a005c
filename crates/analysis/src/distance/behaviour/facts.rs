//! The features that need no play: the equipment, the goals, and those concepts that say what the rules are and not how
//! they are worded. Concepts of arithmetic, of directions and of the ludeme that makes a move are left out.

use std::sync::LazyLock;

use gdc_engine::{Concepts, Position};

use super::board::Snapshot;
use super::term::Term;
use super::{equipment, goals, lines, sides};
use crate::distance::bag::Bag;

fn branches(names: &[&str]) -> Concepts {
    names.iter().fold(Concepts::default(), |all, name| {
        all | Concepts::branch(name)
    })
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
    let space = [
        "Line",
        "Connection",
        "Group",
        "Loop",
        "Pattern",
        "Territory",
        "Threat",
    ];
    let play = [
        "Meta",
        "MaxMovesInTurn",
        "MaxDistance",
        "MaxCapture",
        "PromotionDecision",
        "PromotionEffect",
    ];
    let captures = [
        "HopCapture",
        "DirectionCapture",
        "EncloseCapture",
        "CustodialCapture",
        "InterveneCapture",
        "SurroundCapture",
    ];
    // These only head others, which would then count two or three times.
    let headings = Concepts::named(["Meta", "OpeningContract", "Repetition"]);
    (branches(&space) | branches(&play) | branches(&captures) | Concepts::named(["Sow"])) - headings
});

/// The details of sowing are effects. Among the rules they would outweigh the fact that a game sows at all.
static SOWING: LazyLock<Concepts> = LazyLock::new(|| {
    // Every sowing shows `SowOriginFirst`, as in Ludii. The fact is `SowIntoOrigin`.
    Concepts::branch("Sow")
        - Concepts::named(["Sow", "SowProperties", "SowWithEffect", "SowOriginFirst"])
});

pub(super) struct Facts {
    pub(super) start: Snapshot,
    pub(super) equipment: Bag,
    pub(super) board: Bag,
    pub(super) forces: Bag,
    pub(super) array: Bag,
    pub(super) lines: Bag,
    pub(super) rules: Bag,
    pub(super) sowing: Bag,
    pub(super) goals: Bag,
}

impl Facts {
    pub(super) fn of(position: &Position) -> Self {
        let (concepts, setting, start) = (
            position.game().concepts(),
            position.game().schema(),
            Snapshot::of(position),
        );
        let named = |wanted: Concepts| Bag::of_set((concepts & wanted).names());
        let is_ludemic = position.game().logic().is_none();
        let game = is_ludemic.then(|| Term::of(position.description().outline()));
        Self {
            equipment: named(*EQUIPMENT)
                .iter()
                .chain(equipment::tracks(setting).iter())
                .collect(),
            board: equipment::board(setting),
            forces: equipment::forces(setting, &start),
            array: sides::array(setting, &start),
            lines: game.as_ref().map(lines::lines).unwrap_or_default(),
            rules: named(*RULES),
            sowing: named(*SOWING),
            goals: match &game {
                Some(game) => goals::goals(game),
                None => goals::by_concepts(concepts),
            },
            start,
        }
    }
}
