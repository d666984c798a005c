//! An assessment in words, tables and JSON.

use gdc_agents::solve::Solution;
use gdc_agents::statistics::rate_interval;
use serde_json::{Value, json};

use super::assessment::Basis;
use super::ladder::{Doubt, Trend};
use super::rung::Rung;
use super::{Assessment, Verdict, percent, percent_range};
use crate::figures::Table;

impl Trend {
    fn word(self) -> &'static str {
        match self {
            Self::Growing => "growing",
            Self::Level => "level",
            Self::Shrinking => "shrinking",
        }
    }
}

impl Doubt {
    fn reason(self) -> &'static str {
        match self {
            Self::TooFewGames => {
                "it takes more games to tell; allow more time with --seconds, or more games with --max-games"
            }
            Self::Weak => {
                "only weak agents could play enough games; allow more time with --seconds"
            }
            Self::Unfinished => "the agents leave many games unfinished at the move limit",
            Self::Growing => "the scores are near even, but the edge grows with strength",
            Self::Shrinking => "the edge shrinks with strength",
            Self::NoDraws => {
                "the scores are near even, but a game without chance or draws is a forced win for one of its players"
            }
        }
    }
}

/// A payoff, without digits that say nothing.
fn amount(value: f64) -> String {
    format!("{value:.4}")
        .trim_end_matches('0')
        .trim_end_matches('.')
        .to_owned()
}

fn shown(name: &str, value: Option<f64>) -> String {
    value.map_or(String::new(), |value| {
        if name == "mean_plies" {
            format!("{value:.1}")
        } else {
            percent(value)
        }
    })
}

impl Assessment {
    fn verdict_word(&self) -> &'static str {
        match self.verdict() {
            Verdict::Fair => "fair",
            Verdict::Favours(_) => "favours",
            Verdict::Undecided => "undecided",
            Verdict::Broken => "broken",
        }
    }

    fn favoured(&self) -> Option<usize> {
        if let Verdict::Favours(seat) = self.verdict() {
            Some(seat + 1)
        } else {
            None
        }
    }

    fn verdict_cell(&self) -> String {
        self.favoured().map_or_else(
            || self.verdict_word().to_owned(),
            |seat| format!("favours P{seat}"),
        )
    }

    /// Whether the verdict is the ladder's.
    fn rests_on_ladder(&self) -> bool {
        matches!(self.basis, Basis::Ladder)
            && self.breakage.is_none()
            && !self.is_solo()
            && self.top().games() > 0
    }

    fn trend(&self) -> Option<Trend> {
        self.ladder.trend().filter(|_| self.rests_on_ladder())
    }

    /// Why the game is broken, or the ladder leaves it undecided.
    fn reason(&self) -> Option<String> {
        let doubt = self
            .ladder
            .verdict()
            .err()
            .filter(|_| self.rests_on_ladder());
        self.breakage
            .map(|breakage| breakage.reason())
            .or(doubt.map(|doubt| doubt.reason().to_owned()))
    }

    pub fn sentence(&self) -> String {
        let top = self.top();
        match (self.breakage, self.basis) {
            (Some(breakage), _) => format!("Broken: {}.", breakage.reason()),
            (
                _,
                Basis::Proof {
                    solution,
                    has_chance,
                },
            ) => self.proved_sentence(solution, has_chance),
            _ if top.games() == 0 => "Undecided: no game finished in the time allowed.".to_owned(),
            _ if self.is_solo() => {
                format!(
                    "One player: {} won {} of {} games.",
                    top.agent,
                    top.matchup.wins(0),
                    top.games()
                )
            }
            _ => self.played_sentence(),
        }
    }

    fn proved_sentence(&self, solution: Solution, has_chance: bool) -> String {
        let (verdict, [first, second]) = (self.verdict(), solution.values);
        let opening = match verdict {
            Verdict::Favours(seat) => format!("Favours P{}", seat + 1),
            _ if first == second => "Fair".to_owned(),
            _ => format!("Fair, to within {:.1} points", 100.0 * self.margin),
        };
        let finding = match verdict {
            _ if self.top().scores.has_payoffs() => {
                let mean = if has_chance { " on average" } else { "" };
                format!(
                    "with best play P1 is paid {} and P2 {}{mean}",
                    amount(first),
                    amount(second)
                )
            }
            _ if has_chance => format!(
                "with best play P1 scores {} and P2 {}",
                percent(first),
                percent(second)
            ),
            Verdict::Favours(seat) => format!("P{} wins by force", seat + 1),
            _ => "with best play it is a draw".to_owned(),
        };
        format!("{opening}: {finding}. This is proved.")
    }

    fn played_sentence(&self) -> String {
        let Rung {
            agent,
            scores,
            matchup,
            ..
        } = self.top();
        let leader = scores.leader();
        let opening = match self.verdict() {
            Verdict::Fair => format!("Fair, to within {:.1} points", 100.0 * self.margin),
            Verdict::Favours(_) => {
                format!(
                    "Favours P{} by {:.1} points",
                    leader + 1,
                    100.0 * (scores.share(leader) - scores.even())
                )
            }
            _ => "Undecided".to_owned(),
        };
        let mut sentence = format!(
            "{opening}: P{} scores {} against an even {} ({} interval {}), in {} games of {agent} against itself.",
            leader + 1,
            percent(scores.share(leader)),
            percent(scores.even()),
            percent(1.0 - self.error).replace(".0%", "%"),
            percent_range(scores.interval(leader)),
            matchup.games,
        );
        if let Some(payoffs) = matchup.mean_payoffs() {
            let payoffs: Vec<_> = payoffs.into_iter().map(amount).collect();
            sentence += &format!(" The mean payoffs are {}.", payoffs.join(" : "));
        }
        match (self.reason(), self.trend()) {
            (Some(reason), _) => sentence + &format!("\nThere is no verdict, since {reason}."),
            (_, Some(Trend::Growing)) => sentence + "\nThe edge grows with strength.",
            (_, Some(Trend::Shrinking)) => sentence + "\nThe edge shrinks with strength.",
            (_, Some(Trend::Level)) => sentence + "\nThe strongest agents show no clear trend.",
            (_, None) => sentence,
        }
    }

    /// The ladder, if the verdict rests on it, and then the measures, each with its title.
    pub fn tables(&self) -> impl Iterator<Item = (&'static str, Table)> {
        let ladder = self
            .rests_on_ladder()
            .then(|| ("As the agents grow stronger", self.ladder_table()));
        ladder
            .into_iter()
            .chain((self.top().games() > 0).then(|| ("Measures", self.measure_table())))
    }

    fn ladder_table(&self) -> Table {
        let leader = self.top().scores.leader();
        let mut table = Table::new([
            "agent",
            "games",
            &format!("P{} score", leader + 1),
            "interval",
            "draws",
        ]);
        for rung in &self.ladder.rungs {
            table.push([
                rung.agent.to_string(),
                rung.games().to_string(),
                percent(rung.scores.share(leader)),
                percent_range(rung.scores.interval(leader)),
                shown("draw_rate", rung.draw_rate()),
            ]);
        }
        table
    }

    /// Each measure's name in JSON and CSV, its value, and what it means.
    fn measures(&self) -> [(&'static str, Option<f64>, &'static str); 7] {
        let (top, (wins, games)) = (self.top(), self.skill);
        [
            (
                "balance",
                self.balance(),
                "100% less the gap between the best and worst seats' scores",
            ),
            (
                "completion",
                top.completion(),
                "games that ended before the move limit",
            ),
            ("draw_rate", top.draw_rate(), "games with no winner"),
            (
                "mean_plies",
                top.matchup.plies.value(),
                "the length of a game",
            ),
            (
                "choice",
                top.choice.value(),
                "plies with more than one legal move",
            ),
            (
                "coverage",
                top.coverage.value(),
                "sites that hold a piece at some time in a game",
            ),
            (
                "skill",
                (games > 0).then(|| wins as f64 / games as f64),
                "games that MCTS wins against random play",
            ),
        ]
    }

    fn measure_table(&self) -> Table {
        let mut table = Table::new(["measure", "value", "meaning"]);
        for (name, value, meaning) in self
            .measures()
            .into_iter()
            .filter(|measure| measure.1.is_some())
        {
            let sample = match name {
                "skill" => format!(" ({} of {})", self.skill.0, self.skill.1),
                "completion" => format!(" ({} played by {})", self.top().games(), self.top().agent),
                _ => String::new(),
            };
            table.push([
                name.replace('_', " "),
                shown(name, value),
                format!("{meaning}{sample}"),
            ]);
        }
        table
    }

    /// P1's share of the points.
    pub fn first_share(&self) -> Option<f64> {
        self.shares().map(|shares| shares[0])
    }

    /// A line for each of several games or set-ups.
    pub fn summary_table<'a>(
        heading: &str,
        entries: impl IntoIterator<Item = (&'a str, &'a Self)>,
    ) -> Table {
        let measures = [
            "balance",
            "completion",
            "draws",
            "plies",
            "choice",
            "coverage",
            "skill",
        ];
        let opening = [heading, "verdict", "by", "games", "P1 score", "interval"];
        let mut table = Table::new(opening.into_iter().chain(measures));
        for (name, assessment) in entries {
            let top = assessment.top();
            let opening = [
                name.to_owned(),
                assessment.verdict_cell(),
                assessment
                    .proof()
                    .map_or_else(|| top.agent.to_string(), |_| "proof".to_owned()),
                top.games().to_string(),
                shown("score", assessment.first_share()),
                percent_range(assessment.interval(0)),
            ];
            table.push(
                opening.into_iter().chain(
                    assessment
                        .measures()
                        .map(|(name, value, _)| shown(name, value)),
                ),
            );
        }
        table
    }

    /// Column names with their cells.
    pub fn csv_cells(&self) -> Vec<(&'static str, String)> {
        let [low, high] = self.interval(0);
        let scores = [
            ("p1_score", self.first_share()),
            ("p1_low", Some(low)),
            ("p1_high", Some(high)),
        ];
        let figures = scores
            .into_iter()
            .chain(self.measures().map(|(name, value, _)| (name, value)));
        let figures = figures.map(|(name, value)| {
            (
                name,
                value.map_or(String::new(), |value| format!("{value:.4}")),
            )
        });
        let opening = [
            ("verdict", self.verdict_cell()),
            ("games", self.top().games().to_string()),
        ];
        let closing = [
            ("proved", self.proof().is_some().to_string()),
            ("reason", self.reason().unwrap_or_default()),
        ];
        opening.into_iter().chain(figures).chain(closing).collect()
    }

    pub fn json(&self) -> Value {
        let (top, shares) = (self.top(), self.shares());
        let seats = || 0..top.scores.seats();
        let score = |seat| json!({"mean": shares.as_ref().map(|shares| shares[seat]), "interval": self.interval(seat)});
        let rung = |rung: &Rung| {
            let score = |seat| json!({"mean": rung.scores.share(seat), "interval": rung.scores.interval(seat)});
            json!({
                "agent": rung.agent.to_string(),
                "games": rung.games(),
                "scores": seats().map(score).collect::<Value>(),
                "draw_rate": rung.draw_rate(),
            })
        };
        let mut fields = json!({
            "verdict": self.verdict_word(),
            "favoured": self.favoured(),
            "proved": self.proof().is_some(),
            "values": self.proof().map(|solution| solution.values),
            "reason": self.reason(),
            "summary": self.sentence(),
            "agent": top.agent.to_string(),
            "games": top.games(),
            "scores": seats().map(score).collect::<Value>(),
            "mean_payoffs": top.matchup.mean_payoffs(),
            "ladder": self.ladder.rungs.iter().filter(|_| self.rests_on_ladder()).map(rung).collect::<Value>(),
            "trend": self.trend().map(Trend::word),
            "skill_interval": rate_interval(self.skill.0, self.skill.1),
        });
        self.measures()
            .into_iter()
            .for_each(|(name, value, _)| fields[name] = json!(value));
        fields
    }
}
