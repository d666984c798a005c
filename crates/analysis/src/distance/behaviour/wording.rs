//! The features of a block as a person would say them, with each quantity as its real figure.

use std::collections::BTreeMap;

use super::quantity::{power_named, quantity};
use crate::distance::bag::Bag;
use crate::distance::rarity::GAMES;
use crate::distance::traits::{Trait, Wording};

/// A feature with less weight than this, before its rarity, is seen only now and then.
const CLEAR: f32 = 0.3;

/// One with less than this is as good as absent.
const FAINT: f32 = 0.08;

#[rustfmt::skip]
static FIGURES: [(&str, [&str; 2]); 8] = [
    ("sites", ["a board of one site", "a board of {} sites"]),
    ("sites on a track", ["a track of one site", "a track of {} sites"]),
    ("plies", ["over in one move", "over in {} moves on average"]),
    ("legal moves", ["one move to choose from", "{} moves to choose from on average"]),
    ("plies a turn", ["one move a turn", "{} moves a turn"]),
    ("pieces a player", ["starts with one piece a player", "starts with {} pieces a player"]),
    ("kinds of piece", ["one kind of piece", "{} kinds of piece"]),
    ("at stake", ["a stake of 1 at most", "stakes of up to {}"]),
];

/// The features whose names do not speak for themselves. Those that are worded alike become one trait.
fn plainly(name: &str) -> Option<&'static str> {
    Some(match name {
        "Boardless" => "no fixed board",
        "Connection" => "a rule about connecting",
        "CustodialCapture" => "captures between two pieces",
        "DiceD2" => "two-sided dice",
        "DiceD4" => "four-sided dice",
        "DiceD6" => "six-sided dice",
        "DirectionCapture" => "captures along a line of movement",
        "EncloseCapture" => "captures by enclosing",
        "Group" => "a rule about groups",
        "HopCapture" => "captures by hopping",
        "HopCaptureMoreThanOne" => "can capture several pieces in a hop",
        "InterveneCapture" => "captures by moving between two pieces",
        "LargePiece" => "pieces that cover several sites",
        "Line" => "a rule about lines",
        "Loop" => "a rule about loops",
        "MancalaCircular" => "a ring of pits",
        "MancalaFourRows" => "four rows of pits",
        "MancalaSixRows" => "six rows of pits",
        "MancalaStores" => "stores for seeds",
        "MancalaThreeRows" => "three rows of pits",
        "MancalaTwoRows" => "two rows of pits",
        "MaxCapture" | "MaxMovesInTurn" => "has to take the longest chain",
        "MaxDistance" => "has to use as much of a roll as it can",
        "Pattern" => "a rule about patterns",
        "PositionalSuperko" | "SituationalSuperko" => "a rule about repeated positions",
        "PromotionDecision" => "promotion by choice",
        "PromotionEffect" => "automatic promotion",
        "Sow" | "sows" => "sowing",
        "SowBacktracking" => "captures run back along the row",
        "SowCCW" => "sows anticlockwise",
        "SowCW" => "sows clockwise",
        "SowCapture" | "SowRemove" => "captures by sowing",
        "SowIntoOrigin" => "sows into the pit that it starts from",
        "SowSkip" => "sowing skips some pits",
        "Stochastic" => "chance",
        "SurroundCapture" => "captures by surrounding",
        "SwapOption" => "the swap rule",
        "Team" => "teams",
        "Territory" => "a rule about territory",
        "Threat" => "a rule about check",
        "Tile" => "tiles",
        "Track" => "a track",
        "TrackLoop" => "a track that loops",
        "TrackOwned" => "a track for each player",
        "TurnKo" | "SituationalTurnKo" => "a rule about repeats within a turn",
        "as wide as high" => "a board as wide as it is high",
        "oblong" => "an oblong board",
        "places a piece" => "pieces are placed",
        "places pieces of its own" => "players place their own pieces",
        "places pieces that are not its own" => "players place pieces that are not theirs",
        "declares something" => "moves that name no site",
        "scores" => "points are scored in play",
        "takes" => "captures",
        "takes between two" => "captures between two pieces",
        "takes by enclosing" => "captures by enclosing",
        "takes by hopping" => "captures by hopping",
        "1 players" => "one player",
        "5 players" => "five or more players",
        "1 dice" => "one die",
        "7 dice" => "seven or more dice",
        "1 rows" => "one row",
        "20 rows" => "20 or more rows",
        _ => return None,
    })
}

/// `HiddenInformation` as "hidden information".
fn spaced(name: &str) -> String {
    let mut text = String::new();
    for letter in name.chars() {
        text.extend((letter.is_uppercase() && !text.is_empty()).then_some(' '));
        text.push(letter.to_ascii_lowercase());
    }
    text
}

/// `worth` is what a feature's weight has been multiplied by.
pub(super) fn traits(block: &Bag, worth: impl Fn(&str) -> f32) -> Vec<Trait> {
    let mut traits = Vec::new();
    let mut quantities: BTreeMap<&str, (Vec<_>, f32)> = BTreeMap::new();
    for (name, weighted) in block.iter() {
        let (weight, salience) = (weighted / worth(name), block.share(weighted));
        if let Some((power, what)) = power_named(name) {
            let (powers, total) = quantities.entry(what).or_default();
            powers.push((power, weight));
            *total += salience;
        } else if name != GAMES && !name.ends_with(" links") && weight >= FAINT {
            let text = plainly(name).map_or_else(|| spaced(name), str::to_owned);
            let text = text.replace("ends as a player ", "the last mover ");
            traits.push(Trait::fact(&text, salience, weight >= CLEAR));
        }
    }
    for (what, wording) in &FIGURES {
        let wording: Wording = wording;
        if let Some((powers, salience)) = quantities.get(what) {
            traits.extend(quantity(powers).map(|size| Trait::figure(wording, size, *salience)));
        }
    }
    traits
}
