//! The flags of `gdc balance`, which are also the fields of a request to `gdc serve`.

use gdc_agents::Strategy;
use gdc_analysis::balance::Study;
use serde_json::Value;

#[derive(Clone, Debug, clap::Parser)]
#[command(about = None, long_about = None)]
pub(super) struct StudyFlags {
    /// Judge by this agent alone, in every seat [default: solve the game, or else play ever stronger agents]
    #[arg(long)]
    pub(super) agent: Option<Strategy>,

    /// A game is fair if each player's share of the points is this close to even
    #[arg(long, default_value_t = 0.05, value_parser = between(0.001, 0.5))]
    margin: f64,

    /// The chance of a wrong verdict
    #[arg(long, default_value_t = 0.05, value_parser = between(1e-9, 0.5))]
    error: f64,

    /// Call it undecided after so many games of an agent
    #[arg(long, alias = "games", default_value_t = 4000, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=100_000_000))]
    max_games: u64,

    /// How many games measure MCTS against random play [default: 40, or fewer if they are long]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(0..=100_000))]
    skill_games: Option<u64>,

    /// The time for each game or item [default: 10 for several games, and otherwise a fixed amount of work]
    #[arg(long, value_name = "S", value_parser = between(0.001, 1e7))]
    pub(super) seconds: Option<f64>,

    /// The seed of every choice and every roll
    #[arg(long, default_value_t = 0, value_name = "N")]
    seed: u64,
}

impl From<StudyFlags> for Study {
    fn from(flags: StudyFlags) -> Self {
        let StudyFlags {
            agent,
            margin,
            error,
            max_games,
            skill_games,
            seconds,
            seed,
        } = flags;
        Self {
            agent,
            margin,
            error,
            max_games,
            skill_games,
            seconds,
            seed,
        }
    }
}

pub(super) fn between(least: f64, most: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text
            .parse()
            .ok()
            .filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| format!("expected a number from {least} to {most}"))
    }
}

impl StudyFlags {
    /// Reads the flags from JSON, in which `--max-games` is `max_games`.
    pub(super) fn from_fields(fields: &serde_json::Map<String, Value>) -> Result<Self, String> {
        let flag = |(name, value): (&String, &Value)| {
            format!(
                "--{}={}",
                name.replace('_', "-"),
                value
                    .as_str()
                    .map_or_else(|| value.to_string(), str::to_owned)
            )
        };
        let flags = fields
            .iter()
            .filter(|(_, value)| !value.is_null())
            .map(flag);
        clap::Parser::try_parse_from(["balance".to_owned()].into_iter().chain(flags)).map_err(
            |error| {
                error
                    .to_string()
                    .lines()
                    .next()
                    .unwrap_or_default()
                    .trim_start_matches("error: ")
                    .to_owned()
            },
        )
    }
}
