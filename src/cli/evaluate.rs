//! `gdc evaluate`

use std::path::PathBuf;

use gdc_agents::Strategy;
use gdc_agents::learn::{Duel, Results, Rows};
use gdc_agents::statistics::Mean;
use gdc_analysis::Table;
use gdc_analysis::balance::{percent, percent_range};
use gdc_engine::{Game, mix};
use gdc_source::printable;
use serde_json::{Value, json};

use super::input::GameFlags;
use super::output::{self, Format, FormatFlag, Out};
use super::{Failure, Outcome};

/// Play a model or another agent against the four levels, in both seats and from varied openings
#[derive(clap::Args)]
pub(super) struct Args {
    #[arg(value_name = "GAME", help = "The game to play")]
    game: PathBuf,

    /// A file from `gdc train`, or any other agent
    agent: Strategy,

    /// Its opponents; the levels are alphabeta at depths 2, 4, 6 and 8
    #[arg(
        long,
        value_delimiter = ',',
        default_value = "initiation,beginner,amateur,grandmaster",
        value_name = "A,B"
    )]
    against: Vec<Strategy>,

    /// How many games to play against each; an even number, since each opening is played from both seats
    #[arg(long, default_value_t = 20, value_name = "N", value_parser = clap::value_parser!(u64).range(2..=1_000_000))]
    games: u64,

    /// How many plies at the start are random
    #[arg(long, default_value_t = 4, value_name = "PLIES", value_parser = clap::value_parser!(u32).range(0..=1000))]
    opening: u32,

    /// The seed of the openings, the choices and the rolls; no seed gives the games of a training run
    #[arg(long, default_value_t = 0, value_name = "N")]
    seed: u64,

    #[command(flatten)]
    flags: GameFlags,

    #[command(flatten)]
    format: FormatFlag,
}

/// What is counted in each game: its field, its heading and its figures. Not all apply to every game and agent.
fn counts(results: &Results) -> [(&'static str, &'static str, Mean); 4] {
    [
        ("moves", "moves (sd)", results.plies),
        ("seeds", "seeds captured (sd)", results.captured[0]),
        ("opponent_seeds", "by opponent (sd)", results.captured[1]),
        ("overrides", "overrides (sd)", results.overrides),
    ]
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let game = self.flags.compile(&self.game)?;
        if game.players() != 2 {
            let (name, players) = (printable(game.name()), game.players());
            return Err(Failure::Usage(format!(
                "{name} is for {players}, not two players; try `gdc tournament`"
            )));
        }
        if self.games % 2 == 1 {
            return Err(Failure::Usage(
                "--games must be even, so that both seats are played as often".to_owned(),
            ));
        }
        self.against
            .iter()
            .chain([&self.agent])
            .try_for_each(|agent| agent.check(&game))?;

        let (rows, seed) = (
            Rows::of(&game).ok(),
            mix(self.seed, u64::from_be_bytes(*b"evaluate")),
        );
        let duel = Duel {
            game: &game,
            rows: rows.as_ref(),
            opening: self.opening,
            limit: usize::MAX,
            seed,
        };
        let bar = output::progress(self.games * self.against.len() as u64, "Playing");
        let play = |opponent: &Strategy| {
            duel.run(
                self.games,
                &|[own, other]| [self.agent.agent(own), opponent.agent(other)],
                &|| bar.inc(1),
            )
        };
        let results: Vec<Results> = self.against.iter().map(play).collect::<Result<_, _>>()?;
        bar.finish_and_clear();
        match self.format.format {
            Format::Text => Out::new().text(self.text(&game, &results)),
            Format::Json => Out::new().json(&self.json(&game, &results)),
            Format::Csv => self.csv(&results),
        }
    }

    fn text(&self, game: &Game, results: &[Results]) -> String {
        let counted = results
            .iter()
            .take(1)
            .flat_map(counts)
            .filter(|count| count.2.value().is_some());
        let headings = ["opponent", "won", "drawn", "lost", "score", "95% interval"];
        let mut table = Table::new(headings.into_iter().chain(counted.map(|count| count.1)));
        for (opponent, each) in self.against.iter().zip(results) {
            let games = [each.wins, each.draws, each.losses].map(|games| games.to_string());
            let score = [percent(each.score()), percent_range(each.interval())];
            let means = counts(each).map(|(_, _, mean)| {
                Some(format!("{:.2} ({:.2})", mean.value()?, mean.deviation()))
            });
            table.push(
                [opponent.to_string()]
                    .into_iter()
                    .chain(games)
                    .chain(score)
                    .chain(means.into_iter().flatten()),
            );
        }
        format!(
            "{} at {}\n{}",
            self.agent,
            printable(game.name()),
            table.text()
        )
    }

    fn json(&self, game: &Game, results: &[Results]) -> Value {
        let row = |(opponent, each): (&Strategy, &Results)| {
            let mut row = json!({
                "opponent": opponent.to_string(),
                "games": each.games(),
                "wins": each.wins,
                "draws": each.draws,
                "losses": each.losses,
                "score": each.score(),
                "interval": each.interval(),
            });
            for (field, _, mean) in counts(each) {
                row[field] = mean
                    .value()
                    .map(|value| json!({"mean": value, "deviation": mean.deviation()}))
                    .into();
            }
            row
        };
        let rows: Value = self.against.iter().zip(results).map(row).collect();
        json!({"game": game.name(), "agent": self.agent.to_string(), "results": rows})
    }

    fn csv(&self, results: &[Results]) -> Outcome {
        let mut out = Out::new();
        let headings = [
            "opponent",
            "wins",
            "draws",
            "losses",
            "score",
            "score_low",
            "score_high",
        ]
        .map(str::to_owned);
        let fields = counts(&Results::default())
            .map(|(field, ..)| [format!("{field}_mean"), format!("{field}_deviation")]);
        out.csv(headings.into_iter().chain(fields.into_iter().flatten()))?;
        for (opponent, each) in self.against.iter().zip(results) {
            let games = [each.wins, each.draws, each.losses].map(|games| games.to_string());
            let means = counts(each)
                .map(|(_, _, mean)| [mean.value(), mean.value().map(|_| mean.deviation())]);
            let figures = [each.score()]
                .into_iter()
                .chain(each.interval())
                .map(Some)
                .chain(means.into_iter().flatten());
            let figures =
                figures.map(|figure| figure.map_or(String::new(), |figure| format!("{figure:.4}")));
            out.csv(
                [opponent.to_string()]
                    .into_iter()
                    .chain(games)
                    .chain(figures),
            )?;
        }
        Ok(())
    }
}
