//! A person's choices in words and pictures, and what their turn asks of them.
//!
//! Invariant: where the game hides anything, the words come only from a choice's text and its kind, which its player knows.

use gdc_engine::board::SiteType;
use gdc_engine::schema::{Features, Place, Setting};
use gdc_engine::{Kind, Move, Position};
use gdc_render::{Artist, Scene, Sheet, place_names};
use serde_json::{Value, json};

use super::view::Icons;
use crate::play::choices::{Choice, ends};
use crate::play::events::{captures, wager};
use crate::play::wording::{capitalised, joined, kind_name, unbracketed};

/// Each is a whole picture of the board.
const MOST_PREVIEWS: usize = 32;

/// Of a position whose moves are listed.
pub(super) fn offers(position: &Position, choices: &[Choice], icons: &mut Icons) -> Vec<Value> {
    let offer = |(index, choice): (usize, &Choice)| {
        let (label, icon) = label(position, choice, icons);
        json!({
            "index": index,
            "ends": choice.ends,
            "text": choice.text,
            "label": label,
            "icon": icon,
            "copies": choice.copies,
        })
    };
    choices.iter().enumerate().map(offer).collect()
}

/// The choice that stands for a legal move.
pub(super) fn choice_of(position: &Position, choices: &[Choice], listed: usize) -> Option<usize> {
    let exact = choices.iter().position(|choice| choice.listed == listed);
    exact.or_else(|| {
        let ends = ends(&mut position.clone(), listed).ok()?;
        choices.iter().position(|choice| choice.ends == ends)
    })
}

/// What tells a choice from others between the same places, and a picture of it if there is one.
fn label(position: &Position, choice: &Choice, icons: &mut Icons) -> (String, Option<String>) {
    let (listed, schema) = (position.listed_move(choice.listed), position.schema());
    match (listed.label.kind, choice.ends) {
        (Kind::Named, _) => {
            let name = position.short_text(Move::of(listed));
            return (capitalised(unbracketed(&name)), None);
        }
        _ if let Some(words) = wager(position, choice.listed) => {
            return (capitalised(&words), None);
        }
        (Kind::SwapPlayers, _) => return ("Swap sides".to_owned(), None),
        (_, None) => return (capitalised(&choice.text), None),
        _ => {}
    }
    let (mut phrases, mut icon, mut rest) = (Vec::new(), None, choice.details.as_str());
    while !rest.is_empty() {
        let pieces = schema.each_piece().filter(|(_, piece)| {
            (rest.strip_prefix(&piece.name))
                .is_some_and(|after| after.is_empty() || after.starts_with(' '))
        });
        if let Some((what, piece)) = pieces
            .max_by_key(|(_, it)| it.name.len())
            .filter(|it| !it.1.name.is_empty())
        {
            icon.get_or_insert_with(|| icons.piece(what as usize));
            phrases.push(
                piece
                    .numeral
                    .map_or(kind_name(piece).to_owned(), |it| it.to_string()),
            );
            rest = rest[piece.name.len()..].trim_start();
            continue;
        }
        let (word, after) = rest.split_once(' ').unwrap_or((rest, ""));
        let (next, beyond) = after.split_once(' ').unwrap_or((after, ""));
        let numbered = next.parse::<i32>().ok().map(|number| match word {
            "die" => match face_of(position, number) {
                Some((face, is_repeated)) => {
                    icon.get_or_insert_with(|| icons.die(face));
                    match is_repeated {
                        true => format!("use the {face} on die {number}"),
                        false => format!("use the {face}"),
                    }
                }
                None => format!("use die {number}"),
            },
            "count" if number == 1 => "one piece".to_owned(),
            "count" => format!("{number} pieces"),
            "level" => format!("from level {number}"),
            "state" if schema.has(Features::LARGE_PIECES) => format!("way {}", number + 1),
            _ => format!("{word} {number}"),
        });
        rest = if numbered.is_some() { beyond } else { after }.trim_start();
        phrases.push(numbered.unwrap_or_else(|| plain_word(word)));
    }
    if phrases.iter().all(|phrase| phrase.starts_with('(')) {
        phrases.insert(
            0,
            plain_word(&format!("{:?}", listed.label.kind).to_lowercase()),
        );
    }
    (capitalised(&phrases.join(", ").replace(", (", " (")), icon)
}

fn plain_word(word: &str) -> String {
    match (word, word.strip_prefix('x')) {
        (_, Some(site)) => format!("take {site}"),
        ("fromto" | "effect", _) => "move".to_owned(),
        ("add", _) => "place".to_owned(),
        ("swappieces", _) => "exchange".to_owned(),
        _ => word.to_owned(),
    }
}

/// The number on a die, from 1, if the mover can see it, and whether another die shows the same.
fn face_of(position: &Position, die: i32) -> Option<(i32, bool)> {
    let dice = position.view(position.mover()).dice;
    let face = (*dice.get(usize::try_from(die - 1).ok()?)?)?;
    Some((
        face,
        dice.iter().filter(|&&it| it == Some(face)).count() > 1,
    ))
}

/// What the mover has to do, as a sentence or two.
pub(super) fn instruction(
    position: &Position,
    choices: &[Choice],
    is_puzzle: bool,
) -> Option<String> {
    let kind_of = |choice: &Choice| position.listed_move(choice.listed).label.kind;
    if choices.is_empty() {
        return None;
    } else if choices.iter().all(|it| kind_of(it).is_pass()) {
        return Some("You have no move, and must pass.".to_owned());
    }
    let mut tasks: Vec<&str> = Vec::new();
    for choice in choices {
        let task = match kind_of(choice) {
            _ if wager(position, choice.listed).is_some() => "decide what to stake",
            _ if is_puzzle && choice.ends.is_some() => "choose a site to fill in",
            kind => task(position.schema(), kind, choice.ends),
        };
        if !tasks.contains(&task) {
            tasks.push(task);
        }
    }
    let (turn, game) = (&position.state().turn, position.game());
    let goes_on = game.players() > 1 && turn.moves_this_turn > 0 && turn.prev == turn.mover;
    let mut words = match joined(&tasks, "or") {
        tasks if game.is_simultaneous() => format!("All choose in secret: {tasks}."),
        tasks if goes_on => format!("Your turn goes on: {tasks}."),
        tasks => capitalised(&tasks) + ".",
    };
    if !game.hides_information() && choices.iter().all(|it| moves_and_takes(position, it)) {
        words += " You must capture.";
    }
    Some(words)
}

fn task(schema: &Setting, kind: Kind, ends: Option<[Place; 2]>) -> &'static str {
    let is_in_hand = |place: Place| schema.layout.hand_sites().contains(&place.into());
    match (kind, ends) {
        (Kind::Pass | Kind::ForcedPass | Kind::BlockedPass, _) => "pass",
        (Kind::SwapPlayers, _) => "swap sides",
        (Kind::Bet, _) => "bet",
        (Kind::Propose, _) => "make a proposal",
        (Kind::Vote, _) => "vote",
        (Kind::ChooseNext, _) => "choose who moves next",
        (Kind::ChooseTrumps, _) => "choose trumps",
        (Kind::Roll, _) => "roll the dice",
        (_, None) => "choose a move from the list",
        (Kind::Named, Some([from, to])) if from == to && schema.layout.places() == 0 => {
            "choose one in the picture"
        }
        (Kind::Add, _) if schema.board.default_type == SiteType::Edge => "draw a line",
        (Kind::Add, _) => "place a piece",
        (Kind::Remove, _) => "remove a marked piece",
        (Kind::Promote, _) => "choose what the piece becomes",
        (Kind::Shoot, _) => "shoot at a marked site",
        (Kind::Rotate, _) => "turn a piece",
        (Kind::SwapPieces, _) => "exchange two pieces",
        (Kind::Select, _) if schema.board.mancala.is_some() => "choose a pit",
        (_, Some([from, to])) if from == to => "choose a marked site",
        (Kind::Select, _) => "choose a site and then a second",
        (_, Some([from, _])) if is_in_hand(from) => "bring a piece into play",
        _ => "move a piece",
    }
}

/// Whether a choice moves a piece, and removes a rival's on its way.
fn moves_and_takes(position: &Position, choice: &Choice) -> bool {
    let is_rivals = |place| {
        let owner = usize::from(position.state().top(place).who);
        position
            .rivals(position.mover())
            .any(|rival| rival == owner)
    };
    let mut removed = position
        .actions_of(choice.listed)
        .filter_map(|it| it.removes());
    choice.ends.is_some_and(|[from, to]| from != to) && removed.any(is_rivals)
}

/// Whether playing a move ahead of time would give away neither a secret nor a roll.
pub(super) fn can_preview(position: &Position) -> bool {
    !position.game().has_unknowns()
}

/// For each of these choices: the board after it, the places where that differs from the others', and what it takes.
pub(super) fn previews(
    artist: &Artist,
    position: &Position,
    choices: &[Choice],
    indices: &[usize],
) -> Value {
    if !can_preview(position) || indices.len() > MOST_PREVIEWS {
        return json!([]);
    }
    let outcome = |&index: &usize| {
        let choice = choices.get(index)?;
        Some((index, choice, position.pausing_after(choice.listed).ok()?))
    };
    let outcomes: Vec<_> = indices.iter().filter_map(outcome).collect();
    let names = place_names(position.schema());
    let preview = |(index, choice, after): &(usize, &Choice, Position)| {
        let (old, new) = (position.state(), after.state());
        let changed = (0..names.len() as Place)
            .filter(|&at| old.top(at) != new.top(at) || old.under(at) != new.under(at));
        let scene = Scene::of(after.state_view(), &[]).recalling(after, &[]);
        let taken = captures(position, choice.ends.map(|[_, to]| to), after);
        let taken: Vec<&str> = (taken.iter().map(|it| &*names[usize::from(it.place)])).collect();
        json!({
            "index": index,
            "svg": Sheet::new(artist, [&scene]).svg("", &scene),
            "changed": changed.collect::<Vec<_>>(),
            "taken": joined(&taken, "and"),
        })
    };
    outcomes.iter().map(preview).collect()
}
