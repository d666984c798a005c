//! Profiling the games that `gdc distance`, `gdc nearest` and `gdc map` compare.

use std::path::{Path, PathBuf};
use std::sync::Once;

use gdc_agents::Strategy;
use gdc_analysis::distance::{Labelling, Matrix, Metric, Profile};
use gdc_source::printable;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::cache::Cache;
use super::files::Files;
use super::input::{self, CacheFlags, GameFlags};
use super::output::{self, counted};
use super::{Failure, Outcome};
use crate::expand::{Wanted, expand};
use crate::{Game, Settings, Source};

#[derive(clap::Args)]
pub(super) struct SurveyFlags {
    /// One that `gdc metrics` lists, or several with weights, as in move-ngrams=1,board-graph=2
    #[arg(long, default_value_t)]
    metric: Metric,

    /// New weights for the parts of the metric, as in 0.5,0.5 for `combined`
    #[arg(long, value_delimiter = ',', value_name = "W,W")]
    weights: Vec<f64>,

    /// How many trials to play of each game [default: 100, and fewer of a long or wide game]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=10_000))]
    trials: Option<u32>,

    /// Who plays the trials [default: random]
    #[arg(long)]
    agent: Option<Strategy>,

    /// The seed of the trials
    #[arg(long, default_value_t = 0, value_name = "N")]
    pub(super) seed: u64,

    /// The length of n-grams
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..=10))]
    n: u8,

    /// How trees and traces label a move
    #[arg(long, value_enum, default_value = "list")]
    labels: Labelling,

    /// The most children of a node in a game tree
    #[arg(long, default_value_t = 5, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=40))]
    tree_width: u8,

    /// The most nodes in a game tree
    #[arg(long, default_value_t = 200, value_name = "N", value_parser = clap::value_parser!(u16).range(2..=3000))]
    tree_size: u16,

    /// Cut two game trees to the branching of the narrower before comparing them
    #[arg(long)]
    match_branching: bool,

    /// Make each ruleset of a game an entry of its own
    #[arg(long, conflicts_with = "ruleset")]
    each_ruleset: bool,

    /// The profiles are for support values too.
    #[arg(skip)]
    pub(super) resamples: bool,

    #[command(flatten)]
    cache: CacheFlags,

    #[command(flatten)]
    game: GameFlags,
}

/// A game, under one of its rulesets.
pub(super) struct Entry {
    /// The path as given or found, and the ruleset in brackets.
    pub(super) label: String,
    /// The same without the folders and the extension.
    pub(super) name: String,
    pub(super) folder: String,
    pub(super) source: Source,
    pub(super) settings: Settings,
    pub(super) profile: Profile,
}

pub(super) struct Survey {
    pub(super) metric: Metric,
    pub(super) entries: Vec<Entry>,
    /// Each game that failed, and why.
    pub(super) skipped: Vec<(String, String)>,
    /// Some path that was named could not be read.
    unreadable: bool,
}

impl SurveyFlags {
    pub(super) fn metric(&self) -> Outcome<Metric> {
        let mut metric = self.metric.clone().seed(self.seed);
        if let Some(trials) = self.trials {
            metric = metric.trials(trials);
        }
        let sampling = &mut metric.sampling;
        (sampling.n, sampling.labelling) = (self.n.into(), self.labels);
        (sampling.tree_width, sampling.tree_size) = (self.tree_width.into(), self.tree_size.into());
        sampling.agent.clone_from(&self.agent);
        sampling.resamples = self.resamples;
        metric.match_branching = self.match_branching;
        if !self.weights.is_empty() {
            metric
                .reweigh(&self.weights)
                .map_err(|error| Failure::Usage(error.to_string()))?;
        }
        Ok(metric)
    }

    /// What a survey of these paths reads.
    pub(super) fn files(&self, paths: &[PathBuf]) -> Outcome<Files> {
        Ok(
            Files::for_games(input::games_in(paths)?, &self.game.settings()?)
                .with_agents(&self.agent),
        )
    }

    /// Profiles each game in parallel. Those that fail are named on standard error.
    pub(super) fn survey(&self, paths: &[PathBuf]) -> Outcome<Survey> {
        self.survey_under(paths, &self.game.settings()?, self.each_ruleset)
    }

    /// Profiles one game under the options and the ruleset given, or fails.
    pub(super) fn survey_one(&self, game: &Path) -> Outcome<Survey> {
        let survey = self.survey_under(&[game.to_owned()], &self.game.settings()?, false)?;
        survey.status().map(|()| survey)
    }

    /// Profiles the games that one is looked for among, to which its options and its ruleset do not apply.
    pub(super) fn survey_library(&self, paths: &[PathBuf]) -> Outcome<Survey> {
        let mut settings = self.game.settings()?;
        (settings.options, settings.ruleset) = (Vec::new(), None);
        self.survey_under(paths, &settings, self.each_ruleset)
    }

    fn survey_under(
        &self,
        paths: &[PathBuf],
        settings: &Settings,
        each_ruleset: bool,
    ) -> Outcome<Survey> {
        let (metric, games) = (self.metric()?, input::games_in(paths)?);
        let cache = self
            .cache
            .folder()
            .map(|folder| Cache::new(&folder, &metric));
        let (bar, warning) = (
            output::progress(games.len() as u64, "Profiling"),
            Once::new(),
        );
        let profile = |source: &Source, settings: &Settings| {
            let place = cache
                .as_ref()
                .and_then(|cache| Some((cache, cache.entry(source, settings)?)));
            if let Some(profile) = place.as_ref().and_then(|(_, entry)| Cache::read(entry)) {
                return Ok(profile);
            }
            let game = Game::compile(source, settings).map_err(|errors| errors.summary())?;
            let profile = metric.profile(&game).map_err(|error| error.summary())?;
            if let Some(Err(error)) = place.map(|(cache, entry)| cache.write(&entry, &profile)) {
                warning.call_once(|| {
                    output::note(format_args!("warning: cannot write to the cache: {error}"))
                });
            }
            Ok(profile)
        };
        let entries_of = |path: &PathBuf| {
            let entries = input::read_or_explain(path, settings).map(|source| {
                let variants = if each_ruleset {
                    under_each_ruleset(&source, settings)
                } else {
                    vec![settings.clone()]
                };
                let entry = |settings: Settings| {
                    let ruleset = settings.ruleset.as_deref().filter(|_| each_ruleset);
                    let suffix = ruleset.map_or(String::new(), |name| {
                        format!(" [{}]", name.trim_start_matches("Ruleset/"))
                    });
                    let label = format!("{}{suffix}", path.display());
                    let name =
                        format!("{}{suffix}", path.file_stem().unwrap_or_default().display());
                    let name = printable(&name);
                    let profile =
                        profile(&source, &settings).map_err(|reason| (label.clone(), reason))?;
                    Ok(Entry {
                        label,
                        name,
                        folder: folder_of(path, paths),
                        source: source.clone(),
                        settings,
                        profile,
                    })
                };
                variants
                    .into_iter()
                    .map(entry)
                    .collect::<Vec<Result<_, (String, String)>>>()
            });
            bar.inc(1);
            entries
        };
        let results: Vec<_> = games.par_iter().with_max_len(1).map(entries_of).collect();
        bar.finish_and_clear();
        cache.iter().for_each(Cache::evict);

        let mut survey = Survey {
            metric: metric.clone(),
            entries: Vec::new(),
            skipped: Vec::new(),
            unreadable: false,
        };
        for (path, result) in games.iter().zip(results) {
            survey.unreadable |= result.is_err() && !path.exists();
            for entry in
                result.unwrap_or_else(|reason| vec![Err((path.display().to_string(), reason))])
            {
                entry.map_or_else(
                    |skip| survey.skipped.push(skip),
                    |entry| survey.entries.push(entry),
                );
            }
        }
        survey.report();
        Ok(survey)
    }
}

/// The settings for each ruleset of a game, or if it has none, those given.
fn under_each_ruleset(source: &Source, settings: &Settings) -> Vec<Settings> {
    let rulesets = expand(source, settings.inputs(), Wanted::Rules)
        .menu
        .rulesets;
    // A ruleset that chooses no option is only a note on a variant that nobody has written.
    let playable = rulesets
        .iter()
        .filter(|ruleset| !ruleset.options.is_empty());
    let variants: Vec<_> = playable
        .map(|ruleset| settings.clone().ruleset(&*ruleset.name))
        .collect();
    if variants.is_empty() {
        vec![settings.clone()]
    } else {
        variants
    }
}

/// The folder of a game, from the one that was searched for it.
fn folder_of(game: &Path, searched: &[PathBuf]) -> String {
    let folder = game.parent().unwrap_or(game);
    let within = searched
        .iter()
        .find_map(|top| folder.strip_prefix(top).ok())
        .filter(|rest| *rest != Path::new(""));
    within
        .or(folder.file_name().map(Path::new))
        .map_or(String::new(), |folder| folder.display().to_string())
}

impl Survey {
    fn report(&self) {
        self.skipped.iter().for_each(|(path, reason)| {
            output::note(format_args!("skipped {}: {reason}", printable(path)))
        });
        let asked = self.metric.sampling.trials;
        let short: Vec<_> = self
            .entries
            .iter()
            .filter_map(|entry| Some((entry.profile.trials()?, &entry.name)))
            .collect();
        let short: Vec<_> = short
            .into_iter()
            .filter(|&(trials, _)| trials < asked)
            .collect();
        if let Some((fewest, name)) = short.iter().min() {
            let games = counted(short.len(), "long or wide game");
            output::note(format_args!(
                "note: {games} got fewer than {asked} trials; {name} got {fewest}. --trials {asked} plays them all"
            ));
        }
    }

    pub(super) fn distance(&self, a: usize, b: usize) -> f64 {
        self.metric
            .distance(&self.entries[a].profile, &self.entries[b].profile)
    }

    pub(super) fn matrix(&self) -> Matrix {
        let size = self.entries.len();
        let bar = output::progress((size * size.saturating_sub(1) / 2) as u64, "Comparing");
        self.metric
            .matrix(&self.profiles(), |pairs| bar.inc(pairs as u64))
    }

    pub(super) fn profiles(&self) -> Vec<&Profile> {
        self.entries.iter().map(|entry| &entry.profile).collect()
    }

    pub(super) fn labels(&self) -> Vec<String> {
        self.entries
            .iter()
            .map(|entry| entry.label.clone())
            .collect()
    }

    pub(super) fn skipped_json(&self) -> Value {
        self.skipped
            .iter()
            .map(|(path, reason)| json!({"path": path, "reason": reason}))
            .collect()
    }

    /// How the command ends once its results are out.
    pub(super) fn status(&self) -> Outcome {
        if self.skipped.is_empty() {
            Ok(())
        } else {
            Err(Failure::Shown(1 + u8::from(self.unreadable)))
        }
    }
}

impl Entry {
    pub(super) fn compile(&self) -> Outcome<gdc_engine::Game> {
        Ok(Game::compile(&self.source, &self.settings)?.into())
    }
}
