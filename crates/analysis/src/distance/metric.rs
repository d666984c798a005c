//! A weighted sum of measures, with the settings that they are taken under.

use std::fmt;
use std::str::FromStr;

use gdc_agents::Strategy;
use gdc_engine::{Game, PlayError, mix};
use gdc_source::nearest;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::cosines::Cosines;
use super::measures::{MEASURES, MIXTURES, Measure};
use super::print::Print;
use super::traits::{Reasons, Trait, Traits};
use super::trials::Sampling;
use super::{Matrix, behaviour, rarity, resampling};

/// A measure that cannot resample its own trials is taken again under so many other seeds.
const OTHER_SEEDS: u64 = 3;

/// A way to compare games. It is parsed from a name that `gdc metrics` lists, such as `combined`, or from several with
/// weights, such as `move-ngrams=1,board-graph=2`. The default is `behaviour`.
#[derive(Clone, Debug)]
pub struct Metric {
    written: String,
    /// The weights add up to 1.
    measures: Vec<(&'static Measure, f64)>,
    pub sampling: Sampling,
    /// Two game trees are cut to the branching of the narrower before they are compared.
    pub match_branching: bool,
}

/// All that a [`Metric`] needs to know of one game. It is of use only to the metric that made it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Profile(Vec<Print>);

/// Why a text names no [`Metric`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MetricError(String);

/// One term of a distance, and the features behind it, the weightiest first.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Part {
    pub name: &'static str,
    pub weight: f64,
    pub distance: f64,
    #[serde(flatten)]
    pub reasons: Reasons,
}

impl Metric {
    /// Sets how many trials each game is played for. By default that is 100, and fewer for a long or wide game.
    #[must_use]
    pub fn trials(mut self, trials: u32) -> Self {
        self.sampling.trials = trials.max(1);
        self.sampling.is_budgeted = false;
        self
    }

    /// Sets the seed of the trials; 0 by default.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.sampling.seed = seed;
        self
    }

    /// Has an agent play the trials, which are otherwise random.
    #[must_use]
    pub fn agent(mut self, agent: Strategy) -> Self {
        self.sampling.agent = Some(agent);
        self
    }

    /// Reads and plays a game. It fails if the game's rules do.
    pub fn profile(&self, game: &Game) -> Result<Profile, PlayError> {
        let take = |&(measure, _): &(&Measure, f64)| {
            let mut print = (measure.take)(game, &self.sampling)?;
            if self.sampling.resamples && measure.plays() && print.resamples.is_empty() {
                let again = |number: u64| {
                    let seed = mix(self.sampling.seed, !number);
                    (measure.take)(
                        game,
                        &Sampling {
                            seed,
                            ..self.sampling.clone()
                        },
                    )
                };
                // A seed under which the rules break down tells nothing of the spread.
                let others = (0..OTHER_SEEDS).filter_map(|number| again(number).ok());
                print.resamples = others.chain([print.clone()]).collect();
            }
            Ok(print)
        };
        self.measures
            .iter()
            .map(take)
            .collect::<Result<_, _>>()
            .map(Profile)
    }

    /// From 0 to 1, and the same in either order.
    pub fn distance(&self, a: &Profile, b: &Profile) -> f64 {
        let terms = self
            .terms(a, b)
            .map(|(measure, weight, a, b)| weight * (measure.compare)(a, b, self));
        rounded(terms.sum())
    }

    /// The distances between all these games. It tells `done` how many more pairs are finished.
    pub fn matrix(&self, profiles: &[&Profile], done: impl Fn(usize) + Sync) -> Matrix {
        self.matrix_under(&behaviour::weights(), profiles, done)
    }

    /// The distances of one replicate. All games get the same features, and each its own sample of trials.
    pub(super) fn resampled_matrix(&self, profiles: &[&Profile], draw: u64) -> Matrix {
        let resampled = |(profile, game): (&&Profile, u64)| {
            let prints = profile.0.iter().zip(0..).map(|(print, place)| {
                let [trials, features] = [game, 0].map(|part| mix(mix(draw, part), place));
                print.resampled(trials, features, self.is_behaviour())
            });
            Profile(prints.collect())
        };
        let profiles: Vec<Profile> = profiles.iter().zip(1..).map(resampled).collect();
        let weights = resampling::block_weights(mix(draw, u64::MAX));
        self.matrix_under(&weights, &profiles.iter().collect::<Vec<_>>(), |_| {})
    }

    /// Each game's blocks, if the metric is `behaviour`.
    pub(super) fn blocks<'a>(&self, profiles: &[&'a Profile]) -> Option<Vec<&'a Print>> {
        let prints = profiles.iter().map(|&profile| &profile.0[0]);
        self.is_behaviour().then(|| prints.collect())
    }

    /// The weights are for the blocks, if the metric is `behaviour`.
    fn matrix_under(
        &self,
        weights: &[f64],
        profiles: &[&Profile],
        done: impl Fn(usize) + Sync,
    ) -> Matrix {
        if !self.is_behaviour() {
            let distance = |a: usize, b: usize| self.distance(profiles[a], profiles[b]);
            return Matrix::new(profiles.len(), distance, done);
        }
        let cosines = Cosines::new(profiles.iter().map(|profile| &profile.0[0].bags[..]));
        let row = |game| {
            cosines
                .after(game, weights)
                .map(|sum| rounded(sum) as f32)
                .collect()
        };
        Matrix::of_rows(profiles.len(), row, done)
    }

    fn is_behaviour(&self) -> bool {
        matches!(self.measures[..], [(measure, _)] if measure.is_behaviour())
    }

    /// The most games whose matrix is quick to make a hundred times over.
    pub fn most_games_to_resample(&self) -> usize {
        if self.is_behaviour() {
            1500
        } else if self
            .measures
            .iter()
            .any(|(measure, _)| measure.has_slow_pairs())
        {
            10
        } else {
            200
        }
    }

    fn terms<'a>(
        &'a self,
        a: &'a Profile,
        b: &'a Profile,
    ) -> impl Iterator<Item = (&'static Measure, f64, &'a Print, &'a Print)> {
        self.measures
            .iter()
            .zip(a.0.iter().zip(&b.0))
            .map(|(&(measure, weight), (a, b))| (measure, weight, a, b))
    }

    /// The name, weight and traits of each part of a distance.
    fn traits_by_part(&self, profile: &Profile) -> Vec<(&'static str, f64, Vec<Trait>)> {
        let mut parts = Vec::new();
        for (&(measure, weight), print) in self.measures.iter().zip(&profile.0) {
            if measure.is_behaviour() {
                let blocks = behaviour::traits(print);
                parts.extend(blocks.map(|(name, share, traits)| (name, weight * share, traits)));
            } else {
                let bags = print.bags.iter().filter(|_| measure.names_features());
                parts.push((measure.name, weight, bags.flat_map(Trait::of_bag).collect()));
            }
        }
        parts
    }

    /// What it sees in a game, in words.
    pub fn traits(&self, profile: &Profile) -> Traits {
        let parts = self.traits_by_part(profile).into_iter();
        Traits::new(parts.map(|(_, weight, traits)| (weight, traits)))
    }

    /// The terms of the distance between two games.
    pub fn parts(&self, a: &Profile, b: &Profile) -> Vec<Part> {
        let distances = self.terms(a, b).flat_map(|(measure, _, a, b)| {
            if measure.is_behaviour() {
                let blocks = a.bags.iter().zip(&b.bags);
                blocks.map(|(a, b)| a.cosine_distance(b)).collect()
            } else {
                vec![(measure.compare)(a, b, self)]
            }
        });
        let traits = self
            .traits_by_part(a)
            .into_iter()
            .zip(self.traits_by_part(b));
        let part = |(((name, weight, a), (_, _, b)), distance)| Part {
            name,
            weight,
            distance,
            reasons: Traits::new([(1.0, a)]).all_reasons(&Traits::new([(1.0, b)])),
        };
        traits.zip(distances).map(part).collect()
    }

    /// Replaces the weights of the measures, in the order that they are written.
    pub fn reweigh(&mut self, weights: &[f64]) -> Result<(), MetricError> {
        if weights.len() != self.measures.len() {
            let names = self.measure_names().join(", ");
            return Err(MetricError(format!(
                "`{self}` takes a weight for each of {names}, but got {}",
                weights.len()
            )));
        }
        let total: f64 = weights.iter().sum();
        if !(total > 0.0 && total.is_finite() && weights.iter().all(|&weight| weight >= 0.0)) {
            return Err(MetricError(
                "weights must not be negative, and one must be positive".to_owned(),
            ));
        }
        self.measures
            .iter_mut()
            .zip(weights)
            .for_each(|(measure, weight)| measure.1 = weight / total);
        Ok(())
    }

    /// All that its profiles depend on beside the game and the version of gdc, for a cache to be keyed on.
    pub fn profile_key(&self) -> String {
        format!(
            "{} {:?} {:?}",
            xxh3_64(rarity::TABLE.as_bytes()),
            self.measure_names(),
            self.sampling
        )
    }

    fn measure_names(&self) -> Vec<&'static str> {
        self.measures
            .iter()
            .map(|(measure, _)| measure.name)
            .collect()
    }
}

/// Rounding hides the last digits, in which sums taken in different orders differ.
fn rounded(distance: f64) -> f64 {
    (distance.clamp(0.0, 1.0) * 1e6).round() / 1e6
}

impl Profile {
    /// Whether it has any features, or any trials that made a difference.
    pub(super) fn can_be_resampled(&self) -> bool {
        let varies = |print: &Print| print.resamples.windows(2).any(|pair| pair[0] != pair[1]);
        self.0
            .iter()
            .any(|print| !print.bags.is_empty() || varies(print))
    }

    /// How many trials it rests on, unless the metric plays none or a fixed few.
    pub fn trials(&self) -> Option<u32> {
        self.0.iter().filter_map(|print| print.trials).min()
    }

    /// About how far this game's profile from another seed would be. Only `behaviour` estimates it.
    pub fn sampling_error(&self) -> Option<f32> {
        self.0.iter().find_map(|print| print.noise)
    }
}

impl Default for Metric {
    fn default() -> Self {
        let (written, measures) = (MEASURES[0].name.to_owned(), vec![(&MEASURES[0], 1.0)]);
        Self {
            written,
            measures,
            sampling: Sampling::default(),
            match_branching: false,
        }
    }
}

impl FromStr for Metric {
    type Err = MetricError;

    fn from_str(text: &str) -> Result<Self, MetricError> {
        let (mut measures, mut weights) = (Vec::new(), Vec::new());
        for term in text.split(',') {
            let (name, weight) = term
                .split_once('=')
                .map_or((term.trim(), "1"), |(name, weight)| (name.trim(), weight));
            let weight: f64 = weight
                .trim()
                .parse()
                .map_err(|_| MetricError(format!("`{weight}` is not a weight")))?;
            let parts = if let Some(mixture) = MIXTURES.iter().find(|mixture| mixture.name == name)
            {
                mixture.parts.parse::<Self>()?.measures
            } else if let Some(measure) = MEASURES.iter().find(|measure| measure.name == name) {
                vec![(measure, 1.0)]
            } else {
                let known = MEASURES
                    .iter()
                    .map(|measure| measure.name)
                    .chain(MIXTURES.iter().map(|mixture| mixture.name));
                let help = nearest(name, known)
                    .map_or("`gdc metrics` lists them".to_owned(), |near| {
                        format!("did you mean `{near}`?")
                    });
                return Err(MetricError(format!("no metric is called `{name}`; {help}")));
            };
            weights.extend(parts.iter().map(|part| weight * part.1));
            measures.extend(parts);
        }
        let mut metric = Self {
            written: text.to_owned(),
            measures,
            ..Self::default()
        };
        metric.reweigh(&weights)?;
        Ok(metric)
    }
}

impl fmt::Display for Metric {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.written)
    }
}

impl fmt::Display for MetricError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for MetricError {}
