//! Random games, made of the ludemes that the passes rewrite, for testing those passes.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::Source;

/// Each `$name` in a choice stands for one of the choices of that name.
#[rustfmt::skip]
const GRAMMAR: &[(&str, &[&str])] = &[
    ("board", &[
        "(square 5)", "(square 8)", "(rectangle 9 10)", "(square 13)", "(hex 4)", "(hex Diamond 9)", "(tri 6)",
        "(square 5 diagonals:Alternating) use:Vertex", "(concentric Square rings:3) use:Vertex",
    ]),
    ("way", &["Orthogonal", "Diagonal", "Adjacent", "All"]),
    ("heading", &["$way", "$way", "Forward", "Forwards", "(directions {FR FL})", "(if (is Even (count Moves)) $way Forwards)"]),
    ("landing", &[
        "(is Empty (to))", "(is Empty (to))", "(not (is Friend (who at:(to))))", "(is Enemy (who at:(to)))",
        "(and (is Empty (to)) (not (is In (to) (sites Corners))))", "(and (not (is Mover (who at:(to)))) (!= (to) (last From)))",
        "(<= (state at:(to)) (state at:(from)))", "(or (is Empty (to)) (= (what at:(to)) (id \"Pawn\" Next)))",
        "(is In (to) (difference (sites Empty) (sites Around (last To))))",
    ]),
    ("taking", &["", "(apply (remove (to)))", "(apply (if (is Enemy (who at:(to))) (remove (to) (then (addScore Mover 1)))))"]),
    ("hurdle", &[
        "(is Occupied (between))", "(is Enemy (who at:(between)))",
        "(and (is Enemy (who at:(between))) (not (is In (between) (sites ToClear))))",
    ]),
    ("jumping", &["", "(apply (remove (between)))", "(apply (remove (between) at:EndOfTurn))"]),
    ("then", &[
        "", "", "", "(then (if (is In (last To) (sites Top)) (promote (last To) (piece \"King\") Mover)))",
        "(then (custodial (from (last To)) $way (between (max 2) if:(is Enemy (who at:(between))) (apply (remove (between))))))",
        "(then (enclose (from (last To)) Orthogonal))", "(then (set State at:(last To) (mover)))",
        "(then (if (and (not (is Prev Mover)) (can Move (hop (from (last To)) (between if:$hurdle) (to if:$landing)))) (moveAgain)))",
        "(then (set Pending (last From)))", "(then (set Score Mover (count Sites in:(sites State (mover)))))",
    ]),
    ("move", &[
        "(move Step $heading (to if:$landing $taking) $then)", "(move Step $heading (to if:$landing $taking) $then)",
        "(move Slide $heading $then)", "(move Slide $heading (between (range 2 3)) (to if:(is Enemy (who at:(to))) $taking) $then)",
        "(move Hop $heading (between if:$hurdle $jumping) (to if:$landing) $then)",
        "(move Leap {{F F R F} {F F L F}} (to if:$landing $taking) $then)",
        "(or $move $move $then)", "(if (is In (from) (sites Start (piece (what at:(from))))) $move $move)", "(if (is Pending) $move)",
    ]),
    ("adding", &["(move Add (piece (id \"Pawn\" Mover)) (to (sites Empty)))", "(move Add (to (sites Empty) if:$landing) $then)"]),
    ("play", &[
        "(forEach Piece)", "(forEach Piece $then)", "$adding", "$adding", "(or (forEach Piece) $adding)",
        "(priority (forEach Piece \"Pawn\" $move) (forEach Piece))",
        "(do (or (forEach Piece) $adding) ifAfterwards:(not (is Threatened (id \"King\" Mover) (forEach Piece))) $then)",
        "(do $adding ifAfterwards:(> (count Liberties $way) 0))", "(max Moves (forEach Piece))",
    ]),
    ("meta", &["", "", "", "(meta (swap))", "(meta (no Repeat))"]),
    ("ending", &[
        "(is Line 3)", "(is Line 4 $way)", "(is Line 4 exact:True)", "(is Line 6)", "(no Moves Next)", "(no Moves Next)", "(no Pieces Next)",
        "(is Connected {(sites Left) (sites Right)})", "(is Full)", "(and (no Moves Next) (is Mover P1))", "(< 3 (score Mover))",
    ]),
    ("outcome", &["Win", "Loss"]),
    ("third", &["", "", "(player E)"]),
    ("game", &["(game \"Generated\" (players {(player N) (player S) $third})
        (equipment {(board $board) (piece \"Pawn\" Each $move) (piece \"King\" Each $move)})
        (rules $meta
            (start {(place \"King1\" 0) (place \"King2\" (centrePoint)) (place \"Pawn1\" (sites Bottom)) (place \"Pawn2\" (sites Top))})
            (play $play)
            (end {(if $ending (result Mover $outcome)) (if $ending (result Mover $outcome))})))"]),
];

fn write(name: &str, depth: u32, random: &mut Xoshiro256PlusPlus) -> String {
    let (_, choices) =
        GRAMMAR.iter().find(|(known, _)| *known == name).expect("the grammar has every name that it uses");
    // The first choice never nests, so that every game is finite.
    let chosen = if depth > 5 { choices[0] } else { choices.choose(random).copied().unwrap_or_default() };
    let mut parts = chosen.split('$');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (name, rest) = part.split_at(part.find(|letter: char| !letter.is_ascii_lowercase()).unwrap_or(part.len()));
        text += &write(name, depth + 1, random);
        text += rest;
    }
    text
}

pub(super) fn game(seed: u64) -> Source {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let text = write("game", random.random_range(0..2), &mut random);
    Source::new(text.split_whitespace().collect::<Vec<_>>().join(" "), text)
}
