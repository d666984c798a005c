//! Measures of the numbers in a game: how long and wide it is, and how it changes as it goes on.

use gdc_engine::board::Relation;
use gdc_engine::{Game, PlayError, Position};

use super::bag::Bag;
use super::print::{Print, mean_distance};
use super::traces::concept_frequencies;
use super::trials::{Sampling, Trial};

/// A game's course is sampled at so many points.
const STAGES: usize = 20;

/// A count of this size or more is scaled to 1.
const LARGE: f32 = 1000.0;

/// A position just after a move.
struct Moment {
    /// How many moves there were to choose from.
    choices: f32,
    occupied: f32,
    /// The gap between the most and the fewest pieces that a player has.
    gap: f32,
    keeps_turn: bool,
}

fn moments(game: &Game, sampling: &Sampling) -> Result<Vec<Trial<Moment>>, PlayError> {
    sampling.play(game, |position, choice| {
        let mover = position.mover();
        position.advance(choice.index)?;
        let counts = || (1..=game.players()).map(|player| position.piece_count(player));
        Ok(Moment {
            choices: choice.among as f32,
            occupied: position.occupied().len() as f32 / game.site_count().max(1) as f32,
            gap: (counts().max().unwrap_or(0) - counts().min().unwrap_or(0)) as f32,
            keeps_turn: position.mover() == mover && !position.is_over(),
        })
    })
}

fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    if count > 0.0 { sum / count } else { 0.0 }
}

/// From 0 to 1, such that ratios matter rather than differences.
fn scaled(count: f32) -> f32 {
    (count.ln_1p() / LARGE.ln_1p()).min(1.0)
}

pub(super) const FEATURES: usize = 9;

pub(super) fn features(game: &Game, sampling: &Sampling) -> Result<Print, PlayError> {
    let trials = moments(game, sampling)?;
    let by_ply =
        |value: fn(&Moment) -> f32| mean(trials.iter().flat_map(|trial| &trial.plies).map(value));
    let by_trial =
        |holds: fn(&Position) -> bool| mean(trials.iter().map(|trial| holds(&trial.end).into()));
    let features: [_; FEATURES] = [
        (
            "length",
            scaled(mean(trials.iter().map(|trial| trial.plies.len() as f32))),
        ),
        ("branching", scaled(by_ply(|moment| moment.choices))),
        ("gap in pieces", scaled(by_ply(|moment| moment.gap))),
        (
            "real choices",
            by_ply(|moment| (moment.choices > 1.0).into()),
        ),
        ("repeated turns", by_ply(|moment| moment.keeps_turn.into())),
        ("occupancy", by_ply(|moment| moment.occupied)),
        (
            "completion",
            by_trial(|end| end.is_over() && !end.reached_limit()),
        ),
        (
            "decided games",
            by_trial(|end| end.winners().next().is_some()),
        ),
        (
            "first player's wins",
            by_trial(|end| end.winners().any(|winner| winner == 1)),
        ),
    ];
    Ok(Print::of_bag(features.into_iter().collect()).resting_on(trials.len()))
}

pub(super) fn time_series(game: &Game, sampling: &Sampling) -> Result<Print, PlayError> {
    let trials = moments(game, sampling)?;
    let course = |value: fn(&Moment) -> f32| {
        let at = |stage| {
            trials
                .iter()
                .filter_map(move |trial| trial.plies.get(stage * trial.plies.len() / STAGES))
        };
        (0..STAGES)
            .map(|stage| mean(at(stage).map(value)))
            .collect()
    };
    let series = vec![
        course(|moment| moment.choices),
        course(|moment| moment.occupied),
        course(|moment| moment.gap),
    ];
    Ok(Print {
        series,
        ..Print::default()
    }
    .resting_on(trials.len()))
}

/// Half of one less Pearson's correlation. A flat series is like another, and unrelated to any that varies.
fn correlation_distance(a: &[f32], b: &[f32]) -> f64 {
    let centred = |series: &[f32]| {
        let middle = mean(series.iter().copied());
        series
            .iter()
            .map(|value| f64::from(value - middle))
            .collect::<Vec<_>>()
    };
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let (a, b) = (centred(a), centred(b));
    match [dot(&a, &a), dot(&b, &b)].map(|square| Some(square).filter(|&square| square > 1e-8)) {
        [Some(own), Some(their)] => (1.0 - dot(&a, &b) / (own * their).sqrt()) / 2.0,
        [None, None] => 0.0,
        _ => 0.5,
    }
}

pub(super) fn series_distance(a: &Print, b: &Print) -> f64 {
    mean_distance(&a.series, &b.series, |a, b| correlation_distance(a, b))
}

/// The counts in a game's equipment, and the frequencies of its move concepts.
pub(super) fn numeric_concepts(game: &Game, sampling: &Sampling) -> Result<Print, PlayError> {
    let (setting, start) = (game.schema(), game.start(sampling.seed)?);
    let sites = setting.sites(setting.layout.default_layer());
    let degree = |relation| {
        let every_site = (0..sites.count() as i32).filter_map(|site| sites.checked(site));
        mean(every_site.map(|site| sites.neighbours(site, relation).len() as f32))
    };
    let counts = [
        ("NumPlayers", game.players() as f32),
        ("NumPlayableSites", sites.count() as f32),
        ("NumRows", sites.rows().len() as f32),
        ("NumColumns", sites.columns().len() as f32),
        ("NumOrthogonalDirections", degree(Relation::Orthogonal)),
        ("NumDiagonalDirections", degree(Relation::Diagonal)),
        ("NumContainers", setting.containers.len() as f32),
        ("NumTracks", setting.board.tracks.len() as f32),
        ("NumComponentsType", setting.each_piece().count() as f32),
        (
            "NumDice",
            setting
                .dice
                .iter()
                .map(|dice| dice.sites.len())
                .sum::<usize>() as f32,
        ),
        (
            "NumStartComponents",
            (0..=game.players() + 1)
                .map(|owner| start.piece_count(owner))
                .sum::<u32>() as f32,
        ),
    ];
    let mut print = concept_frequencies(game, sampling)?;
    print.bags.push(
        counts
            .into_iter()
            .map(|(name, count)| (name, scaled(count)))
            .collect::<Bag>(),
    );
    Ok(print)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn correlation_ignores_scale() {
        let rising = [1.0, 2.0, 3.0];
        assert!(correlation_distance(&rising, &[10.0, 30.0, 50.0]).abs() < 1e-9);
        assert!((correlation_distance(&rising, &[6.0, 4.0, 2.0]) - 1.0).abs() < 1e-9);
        assert_eq!(correlation_distance(&rising, &[7.0; 3]), 0.5);
    }
}
