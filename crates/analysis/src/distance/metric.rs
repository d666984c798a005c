//! A weighted sum of measures, with the settings that they are taken under.

use std::fmt;
use std::str::FromStr;

use gdc_agents::Strategy;
use gdc_engine::{Game, PlayError};
use gdc_source::nearest;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::measures::{MEASURES, MIXTURES, Measure};
use super::print::Print;
use super::trials::Sampling;
use super::{behaviour, rarity};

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
    pub shared: Vec<String>,
    pub only_first: Vec<String>,
    pub only_second: Vec<String>,
}

impl Metric {
    /// Sets how many trials each game is played for; 100 by default. A long or wide game gets fewer.
    #[must_use]
    pub fn trials(mut self, trials: u32) -> Self {
        self.sampling.trials = trials.max(1);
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
        let prints = self
            .measures
            .iter()
            .map(|(measure, _)| (measure.take)(game, &self.sampling));
        prints.collect::<Result<_, _>>().map(Profile)
    }

    /// From 0 to 1, and the same in either order.
    pub fn distance(&self, a: &Profile, b: &Profile) -> f64 {
        let terms = self
            .terms(a, b)
            .map(|(measure, weight, a, b)| weight * (measure.compare)(a, b, self));
        // Rounding hides the last digits, in which sums taken in different orders differ.
        (terms.sum::<f64>().clamp(0.0, 1.0) * 1e6).round() / 1e6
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

    /// Why two games are as far apart as they are.
    pub fn parts(&self, a: &Profile, b: &Profile) -> Vec<Part> {
        let mut parts = Vec::new();
        for (measure, weight, a, b) in self.terms(a, b) {
            if measure.name == MEASURES[0].name {
                parts.extend(behaviour::parts(a, b).map(|part| Part {
                    weight: weight * part.weight,
                    ..part
                }));
                continue;
            }
            let mut part = Part {
                name: measure.name,
                weight,
                distance: (measure.compare)(a, b, self),
                ..Part::default()
            };
            // These name their features by hashes.
            if !measure.name.ends_with("-traces") && measure.name != "board-graph" {
                a.bags
                    .iter()
                    .zip(&b.bags)
                    .for_each(|(a, b)| part.add_features(a, b));
            }
            parts.push(part);
        }
        parts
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

impl Profile {
    /// How many trials it rests on, unless the metric plays none or a fixed few.
    pub fn trials(&self) -> Option<u32> {
        self.0.iter().filter_map(|print| print.trials).min()
    }

    /// About how far this game's profile from another seed would be. Only `behaviour` estimates it.
    pub fn sampling_error(&self) -> Option<f32> {
        self.0.iter().find_map(|print| print.noise)
    }
}

impl Part {
    pub(super) fn add_features(&mut self, a: &super::bag::Bag, b: &super::bag::Bag) {
        let ranked = |mut features: Vec<(&str, f32)>| {
            // Sampling leaves traces of features that are not worth a mention.
            let heaviest = a
                .iter()
                .chain(b.iter())
                .map(|feature| feature.1)
                .fold(0.0, f32::max);
            features.retain(|feature| feature.1 > 0.02 * heaviest);
            features.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(b.0)));
            features
                .into_iter()
                .map(|(name, _)| name.to_owned())
                .collect::<Vec<_>>()
        };
        self.shared.extend(ranked(
            a.iter()
                .map(|(name, weight)| (name, weight.min(b.weight(name))))
                .collect(),
        ));
        for (only, own, other) in [(&mut self.only_first, a, b), (&mut self.only_second, b, a)] {
            only.extend(ranked(
                own.iter()
                    .filter(|(name, _)| other.weight(name) == 0.0)
                    .collect(),
            ));
        }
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
