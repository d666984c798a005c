//! What the page says of a game: its author's words, or else a summary that is made from its rules.

use gdc_engine::{Concepts, Outline};
use gdc_source::{printable, printable_lines};
use serde::Serialize;

use crate::expand::{Expr, Form, Wanted, expand};
use crate::play::wording::{capitalised, joined, kind_name};
use crate::{Game, Settings, Source};

/// Each concept with what it says of play.
type Phrases = &'static [(&'static str, &'static str)];

const LINE: &str = "making a line";

const MOVES: Phrases = &[
    ("AddDecision", "place a piece"),
    ("StepDecision", "step a piece to a neighbouring site"),
    ("SlideDecision", "slide a piece along a line"),
    ("HopDecision", "hop a piece over another"),
    ("LeapDecision", "leap with a piece"),
    ("FromToDecision", "move a piece to another site"),
    ("Sow", "sow the seeds of a pit"),
    ("ShootDecision", "shoot"),
    ("RemoveDecision", "remove a piece"),
    ("PromotionDecision", "promote a piece"),
    ("RotationDecision", "turn a piece"),
    ("SwapPiecesDecision", "exchange two pieces"),
    ("BetDecision", "bet"),
    ("VoteDecision", "vote"),
    ("PassDecision", "pass"),
];
const CAPTURES: Phrases = &[
    ("ReplacementCapture", "moving onto them"),
    ("HopCapture", "hopping over them"),
    ("CustodialCapture", "trapping them between two pieces"),
    ("InterveneCapture", "moving between two of them"),
    ("EncloseCapture", "enclosing their group"),
    ("SurroundCapture", "surrounding them"),
    ("DirectionCapture", "moving towards or away from them"),
    ("SowCapture", "sowing"),
];
const WINS: Phrases = &[
    ("LineWin", LINE),
    ("ConnectionWin", "connecting regions of the board"),
    ("GroupWin", "forming a group"),
    ("LoopWin", "making a loop"),
    ("PatternWin", "making a pattern"),
    ("TerritoryWin", "holding territory"),
    ("CheckmateWin", "checkmate"),
    ("NoTargetPieceWin", "capturing a certain piece"),
    (
        "EliminatePiecesWin",
        "capturing all of the other side's pieces",
    ),
    (
        "NoOwnPiecesWin",
        "getting all of their pieces off the board",
    ),
    ("FillWin", "filling a region"),
    ("ReachWin", "reaching a goal"),
    ("ScoringWin", "the score"),
    ("NoMovesWin", "leaving the other side with no move"),
];
const LOSSES: Phrases = &[
    ("LineLoss", LINE),
    ("ConnectionLoss", "connecting regions of the board"),
    ("LoopLoss", "making a loop"),
    ("ReachLoss", "reaching certain sites"),
];
const REMARKS: Phrases = &[
    ("MoveAgain", "A turn can have several moves."),
    (
        "SwapOption",
        "The second player may answer the first move by swapping sides.",
    ),
    ("Dice", "Dice are rolled."),
    (
        "HiddenInformation",
        "Some things are hidden from some players.",
    ),
    ("Team", "The players are in teams."),
    ("Match", "It is a match of several games."),
];

#[derive(Default, Serialize)]
pub(super) struct About {
    description: String,
    rules: String,
    /// Whether the rules are gdc's summary.
    summarised: bool,
    /// Such as the author, each with its heading.
    credits: Vec<(&'static str, String)>,
    /// From player 1.
    #[serde(skip)]
    names: Vec<String>,
}

/// The arguments of each use of a word, parents first.
fn uses<'a>(expr: &'a Expr, head: &str) -> Vec<&'a [Expr]> {
    let own = (expr.head() == Some(head)).then(|| &expr.items()[1..]);
    let inner = expr.items().iter().flat_map(|item| uses(item, head));
    own.into_iter().chain(inner).collect()
}

fn string(expr: &Expr) -> Option<&str> {
    match &expr.form {
        Form::Str(text) => Some(text),
        _ => None,
    }
}

impl About {
    pub(super) fn new(game: &Game, source: &Source, settings: &Settings) -> Self {
        let metadata = (!source.is_gdl())
            .then(|| expand(source, settings.inputs(), Wanted::RulesAndMetadata).metadata)
            .flatten();
        let entries = |head| {
            metadata
                .iter()
                .flat_map(move |metadata| uses(metadata, head))
        };
        let field = |head| {
            let texts = entries(head).filter_map(|arguments| string(arguments.first()?));
            let lines = texts.flat_map(|text| text.lines().map(str::trim));
            // A line that begins with a small letter was only wrapped in the file.
            let joined = lines.flat_map(|line| match line.starts_with(char::is_lowercase) {
                true => [" ", line],
                false => ["\n", line],
            });
            printable_lines(joined.collect::<String>().trim())
        };
        let name = |player: usize| {
            let given = entries("player").find_map(|arguments| match arguments {
                [what, who, name] if what.word() == Some("Name") => {
                    string(name).filter(|_| who.word() == Some(&format!("P{player}")))
                }
                _ => None,
            });
            let role = game.logic().and_then(|logic| logic.role_of(player));
            (given.or(role.map(|role| &*role.name))).map_or_else(
                || format!("Player {player}"),
                |name| capitalised(&printable(name)),
            )
        };
        let credits = [
            ("Author", "author"),
            ("Date", "date"),
            ("Origin", "origin"),
            ("Credit", "credit"),
        ];
        let credits = credits
            .into_iter()
            .map(|(heading, head)| (heading, field(head)));
        let rules = field("rules");
        Self {
            description: match source.is_gdl() {
                true => opening_comment(source.text()),
                false => field("description"),
            },
            summarised: rules.is_empty(),
            rules: if rules.is_empty() {
                summary(game)
            } else {
                rules
            },
            credits: credits.filter(|(_, text)| !text.is_empty()).collect(),
            names: (1..=game.players()).map(name).collect(),
        }
    }

    pub(super) fn name_of(&self, player: usize) -> String {
        let name = self.names.get(player.wrapping_sub(1)).cloned();
        name.unwrap_or_else(|| format!("Player {player}"))
    }
}

/// GDL has no metadata, so its authors say what a game is in the comment at the top.
fn opening_comment(text: &str) -> String {
    let lines = text
        .trim_start()
        .lines()
        .map_while(|line| line.trim().strip_prefix(';'));
    let worded = lines.map(|line| line.trim_matches([';', ' ', '\t']));
    let worded: Vec<&str> = worded
        .filter(|line| line.contains(char::is_alphabetic))
        .collect();
    printable(&worded.join(" "))
}

fn summary(game: &Game) -> String {
    let concepts = game.concepts();
    let mut sentences = vec![setting(game)];
    let mut kinds: Vec<&str> = Vec::new();
    let pieces = game.schema().each_piece().map(|(_, piece)| piece);
    for piece in pieces.filter(|it| it.faces.is_empty() && it.card.is_none() && it.domino.is_none())
    {
        if piece.numeral.is_none() && !kinds.contains(&kind_name(piece)) {
            kinds.push(kind_name(piece));
        }
    }
    if kinds.len() > 1 {
        sentences.push(format!("The pieces are {}.", joined(&kinds, "and")));
    }
    let line = line_length(game).map(|length| format!("making a line of {length}"));
    let mut say = |opening: &str, phrases: Phrases| {
        let mut shown: Vec<&str> = those(concepts, phrases);
        for phrase in shown.iter_mut().filter(|phrase| **phrase == LINE) {
            *phrase = line.as_deref().unwrap_or(LINE);
        }
        if !shown.is_empty() {
            sentences.push(format!("{opening} {}.", joined(&shown, "or")));
        }
    };
    if game.puzzle().is_some() {
        sentences.push("Give each empty site a value, so that every constraint holds.".to_owned());
    } else {
        say("The moves are to", MOVES);
        say("Pieces are captured by", CAPTURES);
        say("A player wins by", WINS);
        say("A player loses by", LOSSES);
    }
    if game.logic().is_some() {
        sentences.push("At the end, each player is paid from 0 to 100.".to_owned());
    }
    sentences.extend(those(concepts, REMARKS).into_iter().map(str::to_owned));
    printable(&sentences.join(" "))
}

fn those(concepts: Concepts, phrases: Phrases) -> Vec<&'static str> {
    let shown = phrases.iter().filter(|(name, _)| concepts.contains(name));
    shown.map(|&(_, phrase)| phrase).collect()
}

/// Who plays, and on what.
fn setting(game: &Game) -> String {
    let who = match game.players() {
        1 => "One player plays alone".to_owned(),
        players if game.is_simultaneous() => format!("{players} players move at the same time"),
        players => format!("{players} players take turns"),
    };
    let board = &game.schema().board;
    match game.site_count() {
        0 | 1 => format!("{who}."),
        _ if board.boardless => format!("{who}, on an open table."),
        sites if board.mancala.is_some() => format!("{who}, on a board of {sites} pits."),
        sites => {
            let kind = ["cells", "points", "edges"][board.default_type as usize];
            format!("{who}, on a board of {sites} {kind}.")
        }
    }
}

/// How long a line must be, if the rules have only one length.
fn line_length(game: &Game) -> Option<i32> {
    let lines = (game.description().outline().forms()).filter(|form| form.name == "is Line");
    let mut lengths = lines.map(|form| match form.arg("length") {
        Some(&Outline::Int(length)) => Some(length),
        _ => None,
    });
    let first = lengths.next()?;
    lengths.all(|other| other == first).then_some(first)?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_phrase_is_of_a_concept() {
        for (name, _) in [MOVES, CAPTURES, WINS, LOSSES, REMARKS].concat() {
            assert!(Concepts::all().contains(name), "{name}");
        }
    }
}
