//! The games and the prelude that are built into the crate.

use gdc_source::SourceFile;

macro_rules! games {
    ($extension:literal: $($path:literal),* $(,)?) => { &[$((
            $path,
            include_str!(concat!("../../games/", $path, $extension)),
            include_str!(concat!("../../games/", $path, ".test")),
        )),*] };
}

/// Each game's `family/name`, its text and its tests.
const GAMES: &[(&str, &str, &str)] = games![
    ".lud":
    "blocking/amazons",
    "blocking/clobber",
    "blocking/domineering",
    "blocking/fox-and-hounds",
    "blocking/konane",
    "blocking/mu-torere",
    "blocking/nim",
    "blocking/tron",
    "capture/tablut",
    "cards/kuhn-poker",
    "cards/leduc-poker",
    "chess/chess",
    "connection/hex",
    "connection/lines-of-action",
    "draughts/checkers",
    "draughts/english-draughts",
    "draughts/international-draughts",
    "line/connect-four",
    "line/gomoku",
    "line/nine-mens-morris",
    "line/tic-tac-toe",
    "line/yavalath",
    "race/backgammon",
    "race/breakthrough",
    "race/halma",
    "race/knightthrough",
    "simultaneous/rock-paper-scissors",
    "sowing/awale",
    "sowing/kalah",
    "territory/dots-and-boxes",
    "territory/go",
    "territory/reversi",
    "territory/towers",
];

const GDL_GAMES: &[(&str, &str, &str)] = games![
    ".kif": "gdl/alquerque", "gdl/hanoi", "gdl/monty-hall", "gdl/odds-and-evens"
];

/// The rules that a game had before they were changed, as `name@edition` from 1. What users stored goes with those.
const EARLIER: &[(&str, &str)] = &[("checkers@1", include_str!("checkers@1.lud"))];

/// That of a game's present rules, from 1.
pub(crate) fn edition(name: &str) -> usize {
    let of_game = |(earlier, _): &&(&str, &str)| earlier.split('@').next() == Some(name);
    1 + EARLIER.iter().filter(of_game).count()
}

pub(crate) fn gdl_games() -> impl Iterator<Item = &'static str> {
    GDL_GAMES.iter().map(|(path, ..)| family_and_name(path).1)
}

fn family_and_name(path: &'static str) -> (&'static str, &'static str) {
    path.split_once('/').unwrap_or(("", path))
}

fn named(name: &str) -> Option<&'static (&'static str, &'static str, &'static str)> {
    let mut all = GAMES.iter().chain(GDL_GAMES);
    all.find(|(path, ..)| family_and_name(path).1 == name)
}

pub(crate) fn game(name: &str) -> Option<SourceFile> {
    let earlier = || EARLIER.iter().find(|it| it.0 == name).map(|it| it.1);
    let text = named(name).map(|game| game.1).or_else(earlier)?;
    Some(SourceFile::new(name, text))
}

/// A game's rule tests.
pub(crate) fn tests(name: &str) -> Option<SourceFile> {
    Some(SourceFile::new(format!("{name}.test"), named(name)?.2))
}

/// The family and the name of each, in alphabetical order.
pub(crate) fn games() -> impl Iterator<Item = (&'static str, &'static str)> {
    GAMES.iter().map(|(path, ..)| family_and_name(path))
}

/// The defines that every game may use.
pub(crate) fn prelude() -> SourceFile {
    SourceFile::new("prelude", include_str!("../../games/prelude.lud"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_game_in_the_folder_is_bundled() {
        let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("games");
        let mut files = crate::walk::files_under(&folder, "lud").unwrap();
        files.retain(|file| !file.ends_with("prelude.lud"));
        let listed: Vec<_> = GAMES
            .iter()
            .map(|(path, ..)| folder.join(format!("{path}.lud")))
            .collect();
        assert_eq!(files, listed);
    }
}
