//! Measures the diagnostics: puts one-token mistakes into games at random, and counts how many are refused and how many
//! are reported on the right line.
//!
//!     cargo run --release --example mistakes -- LUD_FOLDER DEF_FOLDER [MISTAKES] [SEED]
//!
//! Each miss is listed on standard error. The text is taken apart here, without gdc's parser or ludeme table.

use std::error::Error;
use std::ops::Range;

use gdc::{Settings, Severity, Source};
use rand::rngs::Xoshiro256PlusPlus as Generator;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mistake {
    Misspelling,
    WrongType,
    MissingArgument,
    Bracket,
    UnknownPiece,
    UnknownDefine,
}

use Mistake::*;
const MISTAKES: [Mistake; 6] = [
    Misspelling,
    WrongType,
    MissingArgument,
    Bracket,
    UnknownPiece,
    UnknownDefine,
];

/// Ludemes that need every argument that they are given, so that leaving one out is sure to be a mistake.
const FIXED_ARITY: [&str; 14] = [
    "result",
    "=",
    "!=",
    "<",
    "<=",
    ">",
    ">=",
    "%",
    "/",
    "not",
    "players",
    "play",
    "equipment",
    "then",
];

/// The tokens of the game and its defines, without comments, options, rulesets and metadata.
fn tokens(text: &str) -> Vec<Range<usize>> {
    let (mut tokens, mut at, mut depth, mut form) = (Vec::new(), 0, 0, 0);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let is_comment = rest.starts_with("//");
        let length = match first {
            _ if is_comment => rest.find('\n').unwrap_or(rest.len()),
            '"' => {
                (1..rest.len())
                    .find(|&i| rest.as_bytes()[i] == b'"' && rest.as_bytes()[i - 1] != b'\\')
                    .unwrap_or(0)
                    + 1
            }
            _ if first.is_whitespace() || "(){}".contains(first) => first.len_utf8(),
            _ => rest
                .find(|next: char| next.is_whitespace() || "(){}\"".contains(next))
                .unwrap_or(rest.len()),
        };
        if !is_comment && !first.is_whitespace() {
            form = if depth == 0 { at } else { form };
            depth += i32::from("({".contains(first)) - i32::from(")}".contains(first));
            if ["(game", "(match", "(define"]
                .iter()
                .any(|head| text[form..].starts_with(head))
            {
                tokens.push(at..at + length);
            }
        }
        at += length;
    }
    tokens
}

/// Drops, doubles, changes or transposes a letter.
fn misspelt(word: &str, random: &mut Generator) -> String {
    let mut letters: Vec<char> = word.chars().collect();
    let at = random.random_range(1..letters.len());
    match random.random_range(0..4) {
        0 => drop(letters.remove(at)),
        1 => letters.insert(at, letters[at]),
        2 => letters[at] = random.random_range('a'..='z'),
        _ => letters.swap(at - 1, at),
    }
    letters.into_iter().collect()
}

/// The text to put in place of token `index`, if this mistake can be made there.
fn make(mistake: Mistake, words: &[&str], index: usize, random: &mut Generator) -> Option<String> {
    let (word, before) = (words[index], |back: usize| {
        index.checked_sub(back).map_or("", |at| words[at])
    });
    let name = word
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'));
    let name = name.filter(|name| name.len() > 2 && name.chars().all(char::is_alphanumeric));
    let is_name =
        |word: &str| word.len() > 1 && word.chars().all(|letter| letter.is_ascii_alphabetic());
    match mistake {
        Misspelling => {
            let end = word.find(':').unwrap_or(word.len());
            is_name(&word[..end]).then(|| misspelt(&word[..end], random) + &word[end..])
        }
        WrongType if word.parse::<i32>().is_ok() => {
            Some((*["True", "Win", "(pass)"].choose(random)?).to_owned())
        }
        WrongType if is_name(word) && before(1) != "(" => {
            Some((*["2.5", "(pass)"].choose(random)?).to_owned())
        }
        MissingArgument if !"(){}".contains(word) && before(1) != "(" => {
            let mut depth = 0;
            let opening = (0..index).rev().find(|&at| {
                depth += i32::from(")}".contains(words[at])) - i32::from("({".contains(words[at]));
                depth < 0
            })?;
            (words[opening] == "(" && FIXED_ARITY.contains(&words[opening + 1])).then(String::new)
        }
        Bracket if "(){}".contains(word) => Some(if random.random() {
            String::new()
        } else {
            word.repeat(2)
        }),
        UnknownPiece if ["place", "Stack", "piece", "id"].contains(&before(1)) => {
            let in_rules = words[..index].contains(&"rules");
            name.filter(|_| in_rules)
                .map(|name| format!("\"{}\"", misspelt(name, random)))
        }
        UnknownDefine if before(1) == "(" => {
            name.map(|name| format!("\"{}\"", misspelt(name, random)))
        }
        _ => None,
    }
    .filter(|replacement| replacement != word)
}

struct Verdict {
    mistake: Mistake,
    refused: bool,
    on_line: bool,
    alone: bool,
}

fn trial(games: &[Source], settings: &Settings, mistake: Mistake, seed: u64) -> Verdict {
    let mut random = Generator::seed_from_u64(seed);
    loop {
        let game = &games[random.random_range(0..games.len())];
        let (text, tokens) = (game.text(), tokens(game.text()));
        let words: Vec<_> = tokens.iter().map(|token| &text[token.clone()]).collect();
        let places: Vec<_> = (0..words.len())
            .filter_map(|at| Some((at, make(mistake, &words, at, &mut random)?)))
            .collect();
        let Some((index, replacement)) = places.choose(&mut random) else {
            continue;
        };
        let token = &tokens[*index];
        let wrong = Source::new(
            game.name(),
            [&text[..token.start], replacement, &text[token.end..]].concat(),
        );
        // A change to text that the default options never use is not a mistake in the game.
        if wrong.expand(settings).ok() == game.expand(settings).ok() && mistake != Bracket {
            continue;
        }
        let line = text[..token.start].matches('\n').count() + 1;
        let mut errors = wrong.check(settings).messages();
        errors.retain(|message| message.severity == Severity::Error);
        let on_line = errors.first().is_some_and(|error| error.line == line);
        if !on_line || errors.len() > 1 {
            let said: Vec<_> = errors
                .iter()
                .take(2)
                .map(|error| (error.line, &error.message))
                .collect();
            eprintln!(
                "{mistake:?} {}:{line}: `{}` to `{replacement}`: {said:?}",
                game.name(),
                words[*index]
            );
        }
        return Verdict {
            mistake,
            refused: !errors.is_empty(),
            on_line,
            alone: errors.len() == 1,
        };
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [folder, defs, numbers @ ..] = &arguments[..] else {
        return Err("usage: mistakes LUD_FOLDER DEF_FOLDER [MISTAKES] [SEED]".into());
    };
    let number = |at: usize, default: u64| numbers.get(at).map_or(Ok(default), |text| text.parse());
    let (count, seed, settings) = (number(0, 6000)?, number(1, 0)?, Settings::new().defs(defs));
    let mut games = Vec::new();
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| extension == "lud") {
            games.push(Source::read(path)?);
        }
    }
    let games: Vec<_> = games
        .into_par_iter()
        .filter(|game| !game.check(&settings).has_errors())
        .collect();
    if games.is_empty() {
        return Err("the folder has no game without errors".into());
    }
    let mistake = |number: u64| MISTAKES[number as usize % MISTAKES.len()];
    let verdicts: Vec<_> = (0..count)
        .into_par_iter()
        .map(|n| trial(&games, &settings, mistake(n), (seed << 32) + n))
        .collect();

    println!(
        "{} games\n{:<18}{:>6}{:>9}{:>12}{:>11}",
        games.len(),
        "Mistake",
        "Made",
        "Refused",
        "Right line",
        "One error"
    );
    for kind in MISTAKES.map(Some).into_iter().chain([None]) {
        let made: Vec<_> = verdicts
            .iter()
            .filter(|verdict| kind.is_none_or(|kind| verdict.mistake == kind))
            .collect();
        let share = |test: fn(&Verdict) -> bool| {
            100.0 * made.iter().filter(|each| test(each)).count() as f64 / made.len() as f64
        };
        let (refused, on_line, alone) = (
            share(|v| v.refused),
            share(|v| v.on_line),
            share(|v| v.alone),
        );
        let name = kind.map_or("All".to_owned(), |kind| format!("{kind:?}"));
        println!(
            "{name:<18}{:>6}{refused:>8.1}%{on_line:>11.1}%{alone:>10.1}%",
            made.len()
        );
    }
    Ok(())
}
