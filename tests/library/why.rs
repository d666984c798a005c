//! `why` against the list of legal moves, and against conditions that are planted in the rules.

use gdc::engine::schema::Place;
use gdc::engine::{Why, place_name};
use gdc::{Backend, Game, Position, Settings, Source};
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;
use rayon::prelude::*;

fn bundled() -> Vec<&'static str> {
    let names = Source::bundled_games().map(|(_, name)| name);
    names.chain(Source::bundled_gdl_games()).collect()
}

/// The text that the first reason points at.
fn blamed(position: &Position, why: &Why) -> String {
    let span = why.reasons[0].span;
    let file = position.description().sources().file(span.file);
    file.map_or(String::new(), |file| file.text()[span.range()].to_owned())
}

/// Asks about so many legal moves at each ply of a random game, and about as many that were never listed.
fn audit(name: &str, plies: usize, asked: usize) -> [usize; 2] {
    let (game, mut random) = (
        Game::bundled(name).unwrap(),
        Xoshiro256PlusPlus::seed_from_u64(1),
    );
    let (mut position, mut counts, mut earlier) = (game.start(1).unwrap(), [0, 0], Vec::new());
    let places = game.schema().layout.places() as Place;
    while !position.is_over() && position.plies() < plies {
        let (texts, moves) = (position.move_texts().unwrap(), position.moves().unwrap());
        let names: Vec<String> = moves.iter().map(|&it| position.short_text(it)).collect();
        let context = format!("in {name} at ply {}", position.plies());
        for text in texts.sample(&mut random, asked) {
            let why = position.why(text).unwrap();
            let rule = blamed(&position, &why);
            let gives = ["(move", "(<=", "(swap"]
                .iter()
                .any(|it| rule.starts_with(it));
            assert!(
                why.legal && (gives || text == "pass"),
                "{text} {context}: {why:?} {rule}"
            );
            counts[0] += 1;
        }
        // Moves that were legal once are near misses, and those between any two sites are wild ones.
        let mut others: Vec<String> = earlier.sample(&mut random, asked.min(4)).cloned().collect();
        if game.logic().is_none() {
            let [from, to] =
                [(); 2].map(|()| place_name(game.schema(), random.random_range(0..places)));
            others.push(if from == to {
                from
            } else {
                format!("{from}-{to}")
            });
        }
        for text in others {
            let why = position.why(&text).unwrap();
            assert_eq!(why.legal, names.contains(&text), "{text} {context}");
            assert!(
                !blamed(&position, &why).is_empty(),
                "{text} {context}: {why:?}"
            );
            counts[1] += usize::from(!why.legal);
        }
        earlier.extend(names.choose(&mut random).cloned());
        position.play(random.random_range(0..texts.len())).unwrap();
    }
    let ended = position.why_ended().unwrap();
    assert_eq!(ended.over, position.is_over());
    assert!(
        ended.reasons.iter().all(|it| !it.span.is_none()),
        "{name}: {ended:?}"
    );
    counts
}

#[test]
fn why_calls_legal_just_the_moves_that_are() {
    bundled().par_iter().for_each(|name| _ = audit(name, 12, 2));
}

#[test]
#[ignore = "asks about every legal move of a game of each, up to 300 plies"]
fn why_calls_legal_just_the_moves_that_are_at_every_ply() {
    let counts: Vec<_> = bundled()
        .par_iter()
        .map(|name| audit(name, 300, usize::MAX))
        .collect();
    let [legal, illegal] = [0, 1].map(|kind| counts.iter().map(|it| it[kind]).sum::<usize>());
    println!("{legal} legal moves and {illegal} illegal ones");
}

/// The bytes of each list that begins so, comments and strings apart.
fn lists(text: &str, opening: &str) -> Vec<(usize, usize)> {
    let (mut open, mut found, mut closer) = (Vec::new(), Vec::new(), None);
    for (at, character) in text.char_indices() {
        match (closer, character) {
            (Some(end), _) => closer = Some(end).filter(|&end| end != character),
            (_, '"') => closer = Some('"'),
            (_, '/') if text[at..].starts_with("//") => closer = Some('\n'),
            (_, '(') => open.push(at),
            (_, ')') => found.extend(open.pop().map(|start| (start, at + 1))),
            _ => {}
        }
    }
    found.retain(|&(start, _)| {
        let rest = text[start..].strip_prefix(opening);
        rest.is_some_and(|rest| rest.starts_with(char::is_whitespace))
    });
    found
}

const PLANTED: &str = "// planted";

/// A move rule with one more condition, on a line of its own, which refuses moves to a site at one ply.
fn planted(rule: &str, ply: usize, site: usize, style: u32) -> Option<String> {
    let test = |site_now: &str, ply: usize| {
        format!("\n(or (!= {site_now} {site}) (!= (count Moves) {ply})) {PLANTED}\n")
    };
    match style {
        0 => Some(format!(
            "(if \n(!= (count Moves) {ply}) {PLANTED}\n {rule})"
        )),
        1 => Some(format!(
            "(do {rule} ifAfterwards:{})",
            test("(last To)", ply + 1)
        )),
        _ => {
            // The rule's own `(to ...)` is the first that is not inside another of its parts.
            let is_own = |&(start, _): &(usize, usize)| {
                rule[..start].matches('(').count() == rule[..start].matches(')').count() + 1
            };
            let (start, end) = lists(rule, "(to").into_iter().find(is_own)?;
            let (to, test) = (&rule[start..end], test("(to)", ply));
            let changed = match to.split_once("if:") {
                Some((before, after)) => {
                    let (_, length) = (after.char_indices())
                        .filter(|it| it.1 == ')')
                        .map(|(at, _)| (after[..=at].matches('(').count(), at + 1))
                        .find(|&(opened, length)| opened == after[..length].matches(')').count())?;
                    let (own, rest) = after.split_at(length);
                    format!("{before}if:(and {own} {test}){rest}")
                }
                None => {
                    let at = to.find("(apply").unwrap_or(to.len() - 1);
                    format!("{} if:{test}{}", &to[..at], &to[at..])
                }
            };
            Some(format!("{}{changed}{}", &rule[..start], &rule[end..]))
        }
    }
}

/// Plants a condition that refuses a move which was legal. Gives the move, the condition's line and the answer.
fn refused(source: &Source, settings: &Settings, seed: u64) -> Option<(String, usize, Why)> {
    let (settings, random) = (
        settings.clone().backend(Backend::Closures),
        &mut Xoshiro256PlusPlus::seed_from_u64(seed),
    );
    let game = Game::compile(source, &settings)
        .ok()
        .filter(|game| !game.is_match())?;
    let expanded = source.expand(&settings).ok()?;
    for attempt in 0..40 {
        let (mut position, mut played) = (game.start(seed).ok()?, Vec::new());
        for _ in 0..random.random_range(0..30) {
            let count = position.move_count().ok()?;
            played.extend((count > 0).then(|| random.random_range(0..count)));
            played
                .last()
                .filter(|_| count > 0)
                .map(|&index| position.play(index))
                .transpose()
                .ok()?;
        }
        let Some(&chosen) = position.moves().ok()?.choose(random) else {
            continue;
        };
        // The rules as written first. Many take all their moves from the defines of other files.
        let text = if attempt < 10 {
            source.text()
        } else {
            &expanded
        };
        let (wanted, ply) = (
            position.short_text(chosen),
            position.state().turn.plies as usize,
        );
        let Some((site, &(start, end))) = chosen.to().zip(lists(text, "(move").choose(random))
        else {
            continue;
        };
        let Some(rule) = planted(&text[start..end], ply, site, random.random_range(0..4)) else {
            continue;
        };
        let text = format!("{}{rule}{}", &text[..start], &text[end..]);
        let line = 1 + text.lines().position(|line| line.ends_with(PLANTED))?;
        let ask = || {
            let game = Game::compile(&Source::new("planted.lud", &*text), &settings).ok()?;
            let mut same = game.start(seed).ok()?;
            played.iter().try_for_each(|&index| same.play(index)).ok()?;
            let is_same = same.history() == position.history() && same.sites() == position.sites();
            let moves = same.moves().ok().filter(|_| is_same && !same.is_over())?;
            let is_refused = moves.iter().all(|&it| same.short_text(it) != wanted);
            is_refused.then(|| same.why(&wanted).unwrap())
        };
        if let Some(why) = ask() {
            return Some((wanted, line, why));
        }
    }
    None
}

/// How many games had a condition planted, and for how many `why` gave its line first.
fn score(games: &[Source], settings: &Settings, most: usize) -> (usize, usize) {
    let ask = |(seed, source): (usize, &Source)| {
        let (wanted, line, why) = refused(source, settings, seed as u64)?;
        let is_first = !why.legal && why.reasons[0].line == line;
        if !is_first {
            println!(
                "{}: {wanted} is refused on line {line}, but {:?}",
                source.name(),
                why.reasons
            );
        }
        Some(is_first)
    };
    let found: Vec<bool> = games.par_iter().enumerate().filter_map(ask).collect();
    let found = &found[..found.len().min(most)];
    (
        found.len(),
        found.iter().filter(|&&is_first| is_first).count(),
    )
}

#[test]
fn a_planted_condition_is_blamed_first() {
    let games = [
        "chess",
        "english-draughts",
        "backgammon",
        "go",
        "kalah",
        "nine-mens-morris",
    ];
    let games = games.map(|name| Source::bundled(name).unwrap());
    assert_eq!(score(&games, &Settings::new(), 6), (6, 6));
}

#[test]
#[ignore = "needs Ludii's lud folder in GDC_LIBRARY"]
fn a_planted_condition_is_blamed_first_in_a_library() {
    let folder = std::path::PathBuf::from(std::env::var("GDC_LIBRARY").unwrap());
    let files = walkdir::WalkDir::new(&folder)
        .sort_by_file_name()
        .into_iter()
        .flatten();
    let files = files.filter(|file| file.path().extension().is_some_and(|it| it == "lud"));
    let mut games: Vec<Source> = files
        .map(|file| Source::read(file.path()).unwrap())
        .collect();
    let seed = std::env::var("GDC_SEED").map_or(0, |seed| seed.parse().unwrap());
    games.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
    let (planted, first) = score(
        &games[..220],
        &Settings::new().defs(folder.with_file_name("def")),
        200,
    );
    println!("first for {first} of {planted}");
    assert!(planted == 200 && first >= 180);
}
