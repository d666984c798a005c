//! Descriptions made to exhaust time, memory or the stack are refused, or cost no more than their size.

use gdc::{Code, Game, Settings, Source};

const TRIO: &str = include_str!("../common/trio.lud");

#[track_caller]
fn is_past_a_limit(text: &str) {
    let found = Source::new("test.lud", text).check(&Settings::new());
    let messages = found.messages();

    assert!(
        messages.iter().any(|each| each.code == Code::Limit),
        "{messages:?}"
    );
}

/// Defines or regions numbered from 1, each made of the one before.
fn chain(links: usize, link: impl Fn(usize, usize) -> String) -> String {
    (1..=links).map(|number| link(number, number - 1)).collect()
}

fn nested(depth: usize) -> String {
    TRIO.replace(
        "(is Line 3)",
        &format!("{}(is Line 3){}", "(not ".repeat(depth), ")".repeat(depth)),
    )
}

#[test]
fn nesting_is_limited_and_fits_an_ordinary_stack() {
    is_past_a_limit(&nested(100_000));
    is_past_a_limit(&"{".repeat(1_000_000));
    let deep = Source::new("test.lud", nested(250));
    Game::compile(&deep, &Settings::new())
        .unwrap()
        .start(0)
        .unwrap()
        .playout()
        .unwrap();
    assert!(
        Source::new("test.lud", deep.text().replace("Line", "Lien"))
            .check(&Settings::new())
            .has_errors()
    );
}

#[test]
fn defines_that_double_are_limited() {
    let game = TRIO.replace("(is Line 3)", "(or {(\"D60\" True)})");
    for body in [
        "(\"D{}\" #1) (\"D{}\" #1)",
        "(\"D{}\" (or #1 #1))",
        "(\"D{}\" \"#1#1\")",
        "(\"D{}\" #1#1)",
    ] {
        let link = |number, before: usize| {
            format!(
                "(define \"D{number}\" {})",
                body.replace("{}", &before.to_string())
            )
        };
        is_past_a_limit(&format!("(define \"D0\" #1){}{game}", chain(60, link)));
    }
}

#[test]
fn options_that_double_are_limited() {
    let link = |number, before| {
        format!(
            "(option \"{number}\" <T{number}> args:{{<a>}} {{(item \"x\" <<T{before}:a> <T{before}:a>> \"\")}})"
        )
    };
    let first = "(option \"0\" <T0> args:{<a>} {(item \"x\" <True> \"\")})";
    is_past_a_limit(&format!(
        "{}{first}{}",
        TRIO.replace("(is Line 3)", "(or {<T60:a>})"),
        chain(60, link)
    ));
}

#[test]
fn ranges_are_limited_singly_and_together() {
    is_past_a_limit(&TRIO.replace("Empty", "{0..2000000000}"));
    is_past_a_limit(&TRIO.replace("Empty", &format!("{{{}}}", "0..99999 ".repeat(1000))));
}

#[test]
fn boards_are_limited() {
    let doubled = (0..30).fold("(square 3)".to_owned(), |board, _| {
        format!("(subdivide {board})")
    });
    for board in [
        "(square 1000000)",
        "(square 1999)",
        "(hex 1999)",
        "(rectangle 2000000000 1)",
        "(complete (square 100))",
        &doubled,
    ] {
        assert!(
            Source::new("test.lud", TRIO.replace("(square 3)", board))
                .check(&Settings::new())
                .has_errors(),
            "{board}"
        );
    }
}

#[test]
fn regions_made_of_each_other_are_worked_out_once() {
    let link = |number, before| {
        format!(
            "(regions \"Area{number}x\" (union (sites \"Area{before}x\") (sites \"Area{before}x\")))"
        )
    };
    let regions = format!(
        "(regions \"Area0x\" (sites Random num:2)){}(piece",
        chain(60, link)
    );
    let text = TRIO
        .replace("(piece", &regions)
        .replace("sites Empty", "sites \"Area60x\"");
    let game = Game::compile(&Source::new("test.lud", text), &Settings::new()).unwrap();
    assert_eq!(game.start(0).unwrap().move_count().unwrap(), 2);
}
