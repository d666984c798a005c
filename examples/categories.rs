//! Scores a distance metric by how well it recovers the folders that Ludii's library is sorted into.
//!
//!     cargo run --release --example categories -- LUD_FOLDER DEF_FOLDER [METRIC] [TRIALS]
//!
//! The games under `LUD_FOLDER/board` are ranked. Matches, and games that fail, are named on standard error and left out.

use std::error::Error;
use std::path::{Path, PathBuf};

use gdc::distance::{Metric, Profile};
use gdc::{Game, Settings, Source};
use rayon::prelude::*;

struct Entry {
    /// Within the library.
    path: PathBuf,
    profile: Profile,
}

/// How the other games rank by their distance from one.
struct Ranking {
    is_nearest_related: bool,
    average_precision: f64,
    /// The distances to the games of its own folder, and to the rest.
    distances: [Vec<f64>; 2],
}

fn profile(file: &Path, settings: &Settings, metric: &Metric) -> Result<Profile, Box<dyn Error>> {
    let game = Game::compile(&Source::read(file)?, settings)?;
    if game.is_match() {
        Err("it is a match".into())
    } else {
        Ok(metric.profile(&game)?)
    }
}

/// `None` if the game is alone in its folder. Of games that tie, the unrelated come first, so that a tie earns nothing.
fn ranking(game: &Entry, all: &[&Entry], metric: &Metric) -> Option<Ranking> {
    let place = |other: &&Entry| {
        (
            metric.distance(&game.profile, &other.profile),
            other.path.parent() == game.path.parent(),
        )
    };
    let mut others: Vec<(f64, bool)> = all
        .iter()
        .filter(|other| other.path != game.path)
        .map(place)
        .collect();
    others.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    let ranks = (1..)
        .zip(&others)
        .filter(|(_, other)| other.1)
        .map(|(rank, _)| f64::from(rank));
    let precisions: Vec<f64> = (1..)
        .zip(ranks)
        .map(|(found, rank)| f64::from(found) / rank)
        .collect();
    let of_kind = |is_related| {
        others
            .iter()
            .filter(|other| other.1 == is_related)
            .map(|other| other.0)
            .collect()
    };
    Some(Ranking {
        is_nearest_related: *precisions.first()? == 1.0,
        average_precision: mean(precisions),
        distances: [true, false].map(of_kind),
    })
}

fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) = values
        .into_iter()
        .fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [library, defs, rest @ ..] = &arguments[..] else {
        return Err("usage: categories LUD_FOLDER DEF_FOLDER [METRIC] [TRIALS]".into());
    };
    let metric: Metric = rest
        .first()
        .map_or(Ok(Metric::default()), |name| name.parse())?;
    let metric = match rest.get(1) {
        Some(trials) => metric.trials(trials.parse()?),
        None => metric,
    };
    let settings = Settings::new().defs(defs);
    // Rules may nest deeper than a thread's usual stack allows.
    rayon::ThreadPoolBuilder::new()
        .stack_size(32 << 20)
        .build_global()?;

    let mut paths = Vec::new();
    for found in walkdir::WalkDir::new(library)
        .follow_links(true)
        .sort_by_file_name()
    {
        let path = found?.path().strip_prefix(library)?.to_owned();
        let is_wanted = path.starts_with("board") || path.starts_with("knightMoves");
        paths.extend(
            (is_wanted && path.extension().is_some_and(|extension| extension == "lud"))
                .then_some(path),
        );
    }
    let entry = |path: PathBuf| match profile(&Path::new(library).join(&path), &settings, &metric) {
        Ok(profile) => Some(Entry { path, profile }),
        Err(why) => {
            eprintln!(
                "left out {}: {}",
                path.display(),
                why.to_string().lines().next().unwrap_or_default()
            );
            None
        }
    };
    let entries: Vec<Entry> = paths
        .into_par_iter()
        .with_max_len(1)
        .filter_map(entry)
        .collect();
    let (games, knights): (Vec<&Entry>, Vec<&Entry>) = entries
        .iter()
        .partition(|entry| entry.path.starts_with("board"));
    let rankings: Vec<Ranking> = games
        .par_iter()
        .filter_map(|game| ranking(game, &games, &metric))
        .collect();
    if rankings.is_empty() {
        return Err(format!("no folder under {library}/board has two games").into());
    }

    let distance = |a: &Entry, b: &Entry| metric.distance(&a.profile, &b.profile);
    let named = |name: &str| games.iter().find(|game| game.path.ends_with(name));
    let apart = |kind: usize| {
        mean(
            rankings
                .iter()
                .flat_map(|ranking| &ranking.distances[kind])
                .copied(),
        )
    };
    let scores = [
        (
            "nearest",
            Some(mean(
                rankings
                    .iter()
                    .map(|ranking| f64::from(ranking.is_nearest_related)),
            )),
        ),
        (
            "map",
            Some(mean(
                rankings.iter().map(|ranking| ranking.average_precision),
            )),
        ),
        (
            "knights",
            knights
                .iter()
                .flat_map(|a| knights.iter().map(move |b| distance(a, b)))
                .reduce(f64::max),
        ),
        (
            "hex_go",
            named("Hex.lud")
                .zip(named("Go.lud"))
                .map(|(hex, go)| distance(hex, go)),
        ),
        ("same folder", Some(apart(0))),
        ("different folders", Some(apart(1))),
    ];
    println!("{} games by {metric}", entries.len());
    for (name, score) in scores {
        score
            .into_iter()
            .for_each(|score| println!("{name:<18}{score:.3}"));
    }
    Ok(())
}
