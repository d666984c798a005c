//! What a run has learnt, and its file.

use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use gdc_engine::Game;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::curve::Point;
use super::file::{Format, Subject};
use super::player::Mind;
use super::sowing::Mobility;
use super::supervised::Case;
use super::{Method, Plan};

const FORMAT: Format = Format {
    noun: "model",
    version: 1,
};

/// No number that is learnt comes near this, and no sum of such numbers overflows.
const LIMIT: f32 = 1e9;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Weight {
    pub feature: String,
    pub weight: f32,
    /// The feature's standard deviation in training, where that was measured. It does not affect play.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spread: Option<f32>,
}

/// Each method has the parts that it needs.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Knowledge {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mobility: Option<Mobility>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub weights: Vec<Weight>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cases: Vec<Case>,
}

#[derive(Serialize, Deserialize)]
pub struct Model {
    pub game: Subject,
    #[serde(flatten)]
    pub plan: Plan,
    pub curve: Vec<Point>,
    #[serde(flatten)]
    pub knowledge: Knowledge,
    /// Made at the first use. It serves every game that the model fits, since they all have the same rules.
    #[serde(skip)]
    mind: OnceLock<Result<Arc<Mind>, String>>,
}

impl Model {
    pub(super) fn new(game: Subject, plan: Plan, curve: Vec<Point>, knowledge: Knowledge) -> Self {
        Self {
            game,
            plan,
            curve,
            knowledge,
            mind: OnceLock::new(),
        }
    }

    pub fn read(path: &Path) -> Result<Self, String> {
        let model: Self = FORMAT.read(path)?;
        let checked = model
            .plan
            .check()
            .and_then(|()| model.knowledge.check(model.plan.method));
        checked
            .map(|()| model)
            .map_err(|why| FORMAT.damaged(path, &why))
    }

    pub fn json(&self) -> String {
        FORMAT.write(self)
    }

    /// Fails unless it was trained on these rules. The error reads on from the name of the file.
    pub(crate) fn mind(&self, game: &Game) -> Result<Arc<Mind>, String> {
        self.game.check(game)?;
        let bind = || {
            Mind::new(game, &self.plan, &self.knowledge).map_err(|why| format!("is damaged: {why}"))
        };
        self.mind.get_or_init(|| bind().map(Arc::new)).clone()
    }

    fn digest(&self) -> u64 {
        xxh3_64(self.json().as_bytes())
    }
}

/// Journals and caches are named after an agent's debug text, so it must change whenever the contents do.
impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Model({:016x})", self.digest())
    }
}

impl PartialEq for Model {
    fn eq(&self, other: &Self) -> bool {
        self.digest() == other.digest()
    }
}

pub(super) fn is_sane(number: f32) -> bool {
    number.abs() <= LIMIT
}

impl Knowledge {
    /// All that can be checked without the game.
    fn check(&self, method: Method) -> Result<(), String> {
        use Method::{Brp, Casing, Cbr, Priority};
        let parts = [
            (
                "mobility",
                self.mobility.is_some(),
                matches!(method, Brp | Priority | Casing),
            ),
            (
                "weights",
                !self.weights.is_empty(),
                !matches!(method, Brp | Cbr),
            ),
            (
                "cases",
                !self.cases.is_empty(),
                matches!(method, Casing | Cbr),
            ),
        ];
        if let Some((part, _, is_needed)) = parts
            .into_iter()
            .find(|(_, is_there, is_needed)| is_there != is_needed)
        {
            return Err(format!(
                "`{method}` {} {part}",
                if is_needed { "needs" } else { "has no use for" }
            ));
        }
        check_range(&self.weights)?;
        let wild = self.cases.iter().position(|case| !is_sane(case.value));
        wild.map_or(Ok(()), |index| {
            Err(format!("the value of case {} is out of range", index + 1))
        })
    }
}

fn check_range(weights: &[Weight]) -> Result<(), String> {
    let wild = weights
        .iter()
        .find(|each| !(is_sane(each.weight) && each.spread.is_none_or(is_sane)));
    wild.map_or(Ok(()), |each| {
        Err(format!("the weight of `{}` is out of range", each.feature))
    })
}

/// The numbers alone, provided that they are for exactly these features.
pub(super) fn weights_for(names: &[String], weights: &[Weight]) -> Result<Vec<f32>, String> {
    if names.len() != weights.len() {
        return Err(format!(
            "it has {} weights for {} features",
            weights.len(),
            names.len()
        ));
    }
    if let Some(index) = (0..names.len()).find(|&index| names[index] != weights[index].feature) {
        return Err(format!(
            "weight {} should be for `{}`",
            index + 1,
            names[index]
        ));
    }
    check_range(weights).map(|()| weights.iter().map(|each| each.weight).collect())
}
