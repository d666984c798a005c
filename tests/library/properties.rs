//! Seeded random damage to the bundled games, and every text that the fuzzer has broken gdc with.

use crate::laws;
use gdc::Source;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

/// Pieces of syntax that mean something to one phase or another.
const SPLINTERS: &[&str] = &[
    "(",
    ")",
    "{",
    "}",
    "<",
    ">",
    "\"",
    "\\\"",
    "//",
    "\n",
    "#1",
    "~",
    "..",
    "0..9",
    "-1",
    "0",
    "2147483647",
    "1e9",
    ":",
    "if:",
    "*",
    "<Board>",
    "(define \"A\" #1 \"A\")",
    "\"A\"",
    "é",
    "“",
    "\u{a0}",
    "Mover",
    "Each",
    "(to)",
    "(sites Board)",
    "(pass)",
];

fn words_of(game: &str) -> Vec<String> {
    let game = Source::bundled(game).unwrap();
    let rules = game.text().split("(metadata").next().unwrap();
    let uncommented = rules
        .lines()
        .filter_map(|line| line.split("//").next())
        .collect::<Vec<_>>()
        .join("\n");
    let spaced = uncommented
        .replace('(', " ( ")
        .replace(')', " ) ")
        .replace(": ", ":");
    spaced
        .split(' ')
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

fn games() -> impl Strategy<Value = &'static str> {
    select(
        Source::bundled_games()
            .map(|(_, name)| name)
            .collect::<Vec<_>>(),
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_run_of_splinters_is_survived(splinters in prop::collection::vec(select(SPLINTERS), 0..30), glue in " ?") {
        laws::hold_for(&Source::new("test.lud", splinters.join(&glue)));
    }

    #[test]
    fn any_bytes_are_survived(bytes in prop::collection::vec(any::<u8>(), 0..60)) {
        laws::hold_for(&Source::from_reader("test.lud", &bytes[..]).unwrap());
    }

    #[test]
    fn a_splinter_in_a_game_is_survived(game in games(), at: Index, splinter in select(SPLINTERS), replace: bool) {
        let mut words = words_of(game);
        let at = at.index(words.len());
        words.splice(at..at + usize::from(replace), [splinter.to_owned()]);
        laws::hold_for(&Source::new("test.lud", words.join(" ")));
    }

    #[test]
    fn words_of_a_game_that_change_places_are_survived(game in games(), first: Index, second: Index) {
        let mut words = words_of(game);
        let plain: Vec<_> = (0..words.len()).filter(|&at| !words[at].contains(['(', ')', '{', '}'])).collect();
        words.swap(*first.get(&plain), *second.get(&plain));
        laws::hold_for(&Source::new("test.lud", words.join(" ")));
    }
}
