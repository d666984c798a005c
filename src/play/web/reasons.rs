//! Why a move is not legal and why a game has ended, as far as a player may know.
//!
//! Invariant: in a game with secrets, only worlds that are drawn from a player's own view are asked.

use gdc_engine::schema::Place;
use gdc_engine::{Belief, EndCause, Form, Outline, PlayError, Position, Reason, mix};
use gdc_render::{Artist, Scene, place_names, spoken};
use gdc_source::{Origin, Sources, printable};
use serde::Serialize;

use super::about::About;
use super::protocol::Attempt;
use super::table::Table;
use crate::play::choices::between;
use crate::play::wording::{capitalised, kind_name};

/// In how many of each viewer's worlds the last move is tried.
const WORLDS: u64 = 12;
/// A rule is quoted up to so many characters.
const QUOTED: usize = 200;

#[derive(Clone, PartialEq, Serialize)]
pub(super) struct Told {
    message: String,
    /// The line, and the defines that lead from there to the rule.
    r#where: Option<String>,
    rule: Option<String>,
}

impl Told {
    fn plainly(message: &str) -> Self {
        Self {
            message: capitalised(&printable(message)),
            r#where: None,
            rule: None,
        }
    }

    fn of(reason: &Reason, sources: &Sources) -> Self {
        let text =
            (sources.file(reason.span.file)).and_then(|file| file.text().get(reason.span.range()));
        let rule = text.map(|text| {
            let words = printable(&text.split_whitespace().collect::<Vec<_>>().join(" "));
            match words.char_indices().nth(QUOTED) {
                Some((end, _)) => format!("{}…", &words[..end]),
                None => words,
            }
        });
        let within = sources
            .trace(reason.span)
            .map(|it| format!(", in {}", printable(&it.name)));
        Self {
            r#where: Some(format!(
                "Line {}{}",
                reason.line,
                within.collect::<String>()
            )),
            rule,
            ..Self::plainly(&reason.message)
        }
    }

    /// Under the name that the author gave the rule, and with its commonest conditions in plain words.
    fn of_ending(reason: &Reason, position: &Position) -> Self {
        let (description, rule) = (position.description(), reason.span);
        let (sources, mut message) = (description.sources(), reason.message.clone());
        let within = description.outline().forms().filter(|Form { span, .. }| {
            (span.file, span.expansion) == (rule.file, rule.expansion)
                && rule.start <= span.start
                && span.end <= rule.end
        });
        for form in within {
            let written = || sources.file(rule.file)?.text().get(form.span.range());
            let text = (description.filled_in(form.span)).or_else(|| written().map(str::to_owned));
            if let Some((text, words)) = text.zip(paraphrase(form)) {
                message = message.replace(&format!("`{text}` holds"), &words);
            }
        }
        let defines = sources.trace(rule).filter(|it| it.origin == Origin::Define);
        if let Some(define) = defines.last() {
            let conditions = message.trim_start_matches("all of these hold: ");
            message = format!("by the rule {}: {conditions}", define.name);
        }
        Self {
            message: capitalised(&printable(&message)),
            ..Self::of(reason, sources)
        }
    }

    fn all(reasons: &[Reason], position: &Position) -> Vec<Self> {
        let sources = position.description().sources();
        reasons.iter().map(|it| Self::of(it, sources)).collect()
    }
}

/// That a condition holds after the last move.
fn paraphrase(form: &Form) -> Option<String> {
    let who = || match form.args.as_slice() {
        [only] => match only.value {
            Outline::Word("Next") => Some("the next player"),
            Outline::Word("Mover") => Some("the player who moved"),
            _ => None,
        },
        _ => None,
    };
    Some(match (form.name, form.arg("length")) {
        ("is Line", Some(Outline::Int(length))) => format!("a line of {length} is made"),
        ("is Full", _) => "the board is full".to_owned(),
        ("is Connected", _) => "the regions are connected".to_owned(),
        ("is Loop", _) => "a loop is made".to_owned(),
        ("is Solved", _) => "every constraint is met".to_owned(),
        ("all Passed", _) => "every player has passed".to_owned(),
        ("no Moves", _) => format!("{} has no move", who()?),
        ("no Pieces", _) => format!("{} has no pieces", who()?),
        _ => return None,
    })
}

/// For the player to move.
pub(super) fn why_not(
    table: &Table,
    artist: &Artist,
    attempt: &Attempt,
) -> Result<Vec<Told>, PlayError> {
    let mut position = table.history.present().clone();
    position.move_count()?;
    if table.has_secrets() {
        position = position.world(table.plies() as u64)?;
    }
    let names = place_names(position.schema());
    let text = match attempt {
        Attempt::Typed(text) => text.clone(),
        &Attempt::Clicked(ends) if position.game().logic().is_some() => {
            match move_between(&position, artist, ends) {
                Some(name) => name,
                None => return Ok(vec![Told::plainly("no rule ever gives such a move")]),
            }
        }
        Attempt::Clicked(ends) => match ends.map(|place| names.get(usize::from(place))) {
            [Some(from), Some(to)] => between(from, to),
            _ => return Ok(vec![Told::plainly("the board has no such site")]),
        },
    };
    let why = position.why(&text)?;
    Ok(match why.legal {
        true => vec![Told::plainly(
            "that move is in the list, under another name",
        )],
        false => Told::all(&why.reasons, &position),
    })
}

/// A move of logic that the mover could ever have between two places. Its sites are only gdc's reading of its name.
fn move_between(position: &Position, artist: &Artist, ends: [Place; 2]) -> Option<String> {
    let (logic, anatomy) = (position.game().logic()?, position.description().anatomy()?);
    let scene = Scene::of(position.state_view(), &[position.mover()]);
    let offers = &logic.role_of(position.mover())?.offers;
    let mut numbers = offers.iter().map(|offer| offer.number as usize);
    let number = numbers.find(|&number| {
        let on_board = anatomy.ends.get(number).copied().flatten();
        let on_board = on_board.map(|sites| sites.map(|site| site as Place));
        on_board.or_else(|| artist.ends_of(&scene, &logic.moves[number])) == Some(ends)
    })?;
    Some(logic.moves[number].clone())
}

/// With the pieces and the players named as the page names them. What is quoted from the rules stays as written.
pub(super) fn for_players(mut reasons: Vec<Told>, position: &Position, about: &About) -> Vec<Told> {
    let (schema, sites) = (position.schema(), place_names(position.schema()));
    let player = |number: i32| {
        (1..=schema.players)
            .contains(&number)
            .then(|| about.name_of(number as usize))
    };
    let renamed = |word: &str| {
        let Some((_, piece)) = schema.each_piece().find(|(_, piece)| piece.name == word) else {
            return player(word.strip_prefix('P')?.parse().ok()?);
        };
        let owner = player(piece.owner).map(|name| format!("{name}'s "));
        Some(owner.unwrap_or_default() + spoken(kind_name(piece)))
    };
    let plain = |text: &str| -> String {
        let words = text.split_inclusive(|c: char| !c.is_alphanumeric());
        let each = words.map(|word| {
            let (name, mark) =
                word.split_at(word.trim_end_matches(|c: char| !c.is_alphanumeric()).len());
            // A large board has a site `P2`.
            let is_site = || sites.iter().any(|site| site == name);
            renamed(name)
                .filter(|_| !is_site())
                .map_or_else(|| word.to_owned(), |name| name + mark)
        });
        each.collect()
    };
    for Told { message, .. } in reasons.iter_mut().filter(|_| schema.logic.is_none()) {
        // A piece's numbers matter only to a rule that is quoted.
        if !message.contains('`') {
            *message = without_marks(message);
        }
        let parts = message.split('`').enumerate();
        let parts = parts.map(|(nth, part)| {
            if nth % 2 == 0 {
                plain(part)
            } else {
                part.to_owned()
            }
        });
        *message = capitalised(&parts.collect::<Vec<_>>().join("`"));
    }
    reasons
}

/// Drops each remark such as `(state 1)`.
fn without_marks(message: &str) -> String {
    let mut parts = message.split(" (");
    let mut kept = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let is_mark = ["state ", "rotation ", "value "]
            .iter()
            .any(|it| part.starts_with(it));
        match part.split_once(')').filter(|_| is_mark) {
            Some((_, rest)) => kept += rest,
            None => kept += &format!(" ({part}"),
        }
    }
    kept
}

/// Of a game that is over, for these seats.
pub(super) fn why_ended(table: &Table, audience: &[usize]) -> Vec<Told> {
    let end = table.history.present();
    let found = match end.end_cause() {
        Some(EndCause::AllPassed) => return vec![Told::plainly("every player has passed in turn")],
        Some(EndCause::Limit) => {
            return vec![Told::plainly(
                "the game has reached the limit on its length",
            )];
        }
        _ if end.game().hides_information() && !audience.is_empty() => agreed_rule(table, audience),
        _ => table.history.last_move().and_then(|last| {
            last.map_or(Ok(Vec::new()), |(mut position, index)| {
                position.play(index)?;
                let reasons = position.why_ended()?.reasons;
                Ok(reasons
                    .iter()
                    .map(|it| Told::of_ending(it, &position))
                    .collect())
            })
        }),
    };
    found.unwrap_or_default()
}

/// The rule that gives this result in every world that the viewers can think of. What it saw there is only imagined.
fn agreed_rule(table: &Table, audience: &[usize]) -> Result<Vec<Told>, PlayError> {
    let (end, Some((mut before, index))) = (table.history.present(), table.history.last_move()?)
    else {
        return Ok(Vec::new());
    };
    let mut rules: Vec<Told> = Vec::new();
    for (&seat, draw) in audience
        .iter()
        .flat_map(|seat| (0..WORLDS).map(move |draw| (seat, draw)))
    {
        let player = before.player_in(seat);
        let (mut world, _) =
            Belief::default().draw(&mut before, player, mix(player as u64, draw))?;
        let like = match player == before.mover() {
            true => Vec::from_iter(world.counterpart(&mut before, index)?),
            false => world.moves_like(end.seen_move(player))?,
        };
        let Some(&guess) = like.get(mix(draw, 0) as usize % like.len().max(1)) else {
            continue;
        };
        if world.play(guess).is_err() || world.ranking() != end.ranking() {
            continue;
        }
        let rule = Told::all(&world.why_ended()?.reasons, &world)
            .into_iter()
            .next();
        let rule = rule.map(|rule| Told {
            message: "As far as you can see, the rule below has ended it".to_owned(),
            ..rule
        });
        rules.extend(rule.filter(|rule| !rules.contains(rule)));
    }
    Ok(match rules.len() {
        1 => rules,
        _ => vec![Told::plainly(
            "which rule has ended the game depends on what is hidden",
        )],
    })
}
