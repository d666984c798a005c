//! How a game ends, from what an end rule asks and what it awards.

use gdc_engine::Concepts;

/// The stem of an ending's concepts, and the concepts of a condition that show it.
const CAUSES: [(&str, &str); 14] = [
    ("NoMoves", "NoMoves"),
    ("NoProgress", "ProgressCheck"),
    ("Scoring", "Scoring"),
    ("NoOwnPieces", "NoPieceMover"),
    ("Fill", "Fill"),
    ("Reach", "Contains"),
    ("NoTargetPiece", "NoTargetPiece"),
    ("Line", "Line"),
    ("Connection", "Connection"),
    ("Group", "Group"),
    ("Loop", "Loop"),
    ("Pattern", "Pattern"),
    ("Territory", "Territory"),
    ("PathExtent", "PathExtent"),
];

/// `outcome` is the mover's: `Win`, `Loss`, `Draw`, or empty if the rule does not tell.
pub(super) fn concepts(cause: Concepts, outcome: &str) -> Concepts {
    let has = |name| cause.contains(name);
    let plain = CAUSES
        .iter()
        .filter(|(_, sign)| has(sign))
        .map(|&(stem, _)| stem);
    let mate = ((has("CanNotMove") || has("NoMoves")) && has("Threat")).then_some("Checkmate");
    let wiped_out = has("NoPieceNext")
        || has("CountPiecesNextComparison")
        || has("NoPiece") && !has("NoPieceMover");
    let stems = plain
        .chain(mate)
        .chain(wiped_out.then_some("EliminatePieces"));
    let names = stems.flat_map(|stem| {
        let family = if stem == "Checkmate" {
            stem.to_owned()
        } else {
            format!("{stem}End")
        };
        [
            Some(family),
            (!outcome.is_empty()).then(|| format!("{stem}{outcome}")),
        ]
    });
    // Not every ending has a name for every outcome.
    names
        .flatten()
        .filter_map(|name| Concepts::find(&name))
        .collect()
}
