//! `gdc solve`

use std::path::PathBuf;
use std::time::{Duration, Instant};

use gdc_agents::solve::{Analysis, Budget, Decision, Method, Question, Unsolved, analyse};
use gdc_engine::{Game, Position};
use gdc_source::printable;
use serde_json::{Value, json};

use super::moment::StartFlags;
use super::output::{self, Format, FormatFlag, Out, counted};
use super::study::between;
use super::{Failure, Outcome};

/// The text shows so many of the first decisions. JSON has them all.
const SHOWN_DECISIONS: usize = 40;

/// Find who wins with best play, and how
#[derive(clap::Args)]
pub(super) struct Args {
    /// A .lud file, a bundled game, or - for standard input
    game: PathBuf,

    /// Solve the position after these moves, as in "B2 A1"
    #[arg(long, value_name = "MOVES")]
    after: Option<String>,

    /// Stop after this long, and report what is proved so far
    #[arg(long, default_value_t = 60.0, value_name = "S", value_parser = between(0.001, 1e7))]
    seconds: f64,

    /// The most memory for its tables, in MiB
    #[arg(long, default_value_t = 2048, value_name = "MIB", value_parser = clap::value_parser!(u32).range(1..=1 << 20))]
    memory: u32,

    /// With secrets or simultaneous moves, the exploitability to stop at [default: 0.00001 of the largest value]
    #[arg(long, value_name = "X", value_parser = between(1e-12, 1e9))]
    tolerance: Option<f64>,

    /// The seed for any rolls among the moves of --after
    #[arg(long, default_value_t = 0, value_name = "N")]
    seed: u64,

    #[command(flatten)]
    flags: StartFlags,

    #[command(flatten)]
    format: FormatFlag,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let deadline = Instant::now() + Duration::from_secs_f64(self.seconds);
        let game = self.flags.compile(&self.game)?;
        let moves = self.after.as_deref().filter(|text| !text.trim().is_empty());
        let position = moves
            .map(|moves| after(&game, moves, self.seed))
            .transpose()?;
        if let Some(puzzle) = game.puzzle() {
            return super::solve_puzzle::run(&game, puzzle, position, deadline, self.format.format);
        }
        let spinner = output::spinner("Solving, moves tried:");
        let progress = |doing: &str, steps| {
            spinner.set_position(steps);
            if !doing.is_empty() {
                spinner.set_message(format!("({doing})"));
            }
        };
        let question = Question {
            position: position.as_ref(),
            wants_moves: true,
            tolerance: self.tolerance,
            progress: Some(&progress),
        };
        let mut budget = Budget {
            steps: u64::MAX,
            deadline: Some(deadline),
            memory: (self.memory as usize).saturating_mul(1 << 20),
            threads: rayon::current_num_threads(),
        };
        let analysis = analyse(&game, &question, &mut budget);
        spinner.finish_and_clear();
        let (analysis, mut out) = (analysis?, Out::new());
        match self.format.format {
            Format::Text => out.line(text(&game, &analysis)),
            Format::Json => out.json(&fields(&game, &analysis)),
            Format::Csv => {
                out.csv(["seat", "value", "at_least", "at_most"])?;
                let values = analysis.values().unwrap_or_default();
                (0..)
                    .zip(analysis.bounds())
                    .try_for_each(|(seat, [low, high])| {
                        let cells = [values.get(seat).copied(), Some(low), Some(high)];
                        let cell = |value: Option<f64>| {
                            value
                                .filter(|value| value.is_finite())
                                .map_or(String::new(), |value| value.to_string())
                        };
                        out.csv([(seat + 1).to_string()].into_iter().chain(cells.map(cell)))
                    })
            }
        }
    }
}

/// The position after some moves, with spaces or commas between them.
fn after(game: &Game, moves: &str, seed: u64) -> Outcome<Position> {
    if game.hides_information() {
        return Err(Failure::Usage(
            "--after does not suit a game with secrets, where best play depends on what each player has come to believe"
                .to_owned(),
        ));
    }
    let mut position = game.start(seed)?;
    super::moment::play_after(&mut position, moves)?;
    if position.is_mid_round() {
        return Err(Failure::Usage(
            "--after stops in the middle of a round of simultaneous moves; give a move for each player".to_owned(),
        ));
    }
    Ok(position)
}

fn reason(why: Unsolved) -> &'static str {
    match why {
        Unsolved::Players => {
            "with three or more players, best play depends on who sides with whom; try `gdc balance`"
        }
        Unsolved::NotZeroSum => {
            "one player's gain is not always the other's loss, so the game has no one value"
        }
        Unsolved::MatchWithSecrets => {
            "a match with secrets is not supported; solve its games one by one"
        }
        Unsolved::Time => "the time ran out; allow more with --seconds",
        Unsolved::Memory => "the memory ran out; allow more with --memory",
        Unsolved::Chance => "chance can fall in too many ways at once",
        Unsolved::Fault => "a rule fails",
    }
}

/// Without digits that say nothing.
fn figure(value: f64, digits: usize) -> String {
    let text = format!("{value:.digits$}");
    match text.trim_end_matches('0').trim_end_matches('.') {
        "-0" => "0".to_owned(),
        text => text.to_owned(),
    }
}

fn summary(game: &Game, analysis: &Analysis) -> String {
    let is_plain = !game.has_unknowns() && !game.has_payoffs();
    let values = match analysis.values() {
        Ok(values) => values,
        Err(why) => {
            return format!(
                "Not solved: {}.{}",
                reason(why),
                what_is_proved(analysis, is_plain)
            );
        }
    };
    let by = analysis.margin.map_or(String::new(), |margin| {
        format!(", by {}", counted(margin.unsigned_abs() as usize, "point"))
    });
    match values[..] {
        [1.0] if is_plain => "The game can be won.".to_owned(),
        [_] if is_plain => "The game cannot be won.".to_owned(),
        [first, second] if is_plain && first == second => "It is a draw with best play.".to_owned(),
        [first, second] if is_plain => {
            format!("P{} wins with best play{by}.", 1 + u8::from(second > first))
        }
        _ => {
            let digits = if analysis.exploitability.is_some() {
                4
            } else {
                6
            };
            let each = (1..)
                .zip(&values)
                .map(|(seat, &value)| format!("{} to P{seat}", figure(value, digits)));
            format!(
                "With best play it is worth {}.",
                Vec::from_iter(each).join(" and ")
            )
        }
    }
}

fn what_is_proved(analysis: &Analysis, is_plain: bool) -> String {
    // Rounded outwards, so that they still hold.
    let low = |value: f64| figure((value * 1e6).floor() / 1e6, 6);
    let high = |value: f64| figure((value * 1e6).ceil() / 1e6, 6);
    match analysis.bounds()[0] {
        [0.0, 1.0] if analysis.method != Some(Method::Cfr) => String::new(),
        [f64::NEG_INFINITY, f64::INFINITY] => String::new(),
        [0.5, 1.0] if is_plain => " P1 can force at least a draw.".to_owned(),
        [0.0, 0.5] if is_plain => " P2 can force at least a draw.".to_owned(),
        [least, f64::INFINITY] => format!(" It is worth at least {} to P1.", low(least)),
        [f64::NEG_INFINITY, most] => format!(" It is worth at most {} to P1.", high(most)),
        [least, most] => format!(" It is worth from {} to {} to P1.", low(least), high(most)),
    }
}

fn text(game: &Game, analysis: &Analysis) -> String {
    let mut lines = vec![summary(game, analysis)];
    if let Some(exploitability) = analysis.exploitability {
        lines.push(format!("Exploitability: {exploitability:.6}"));
    }
    for decision in analysis.decisions.iter().take(SHOWN_DECISIONS) {
        lines.extend(decision_lines(decision, analysis.stopped));
    }
    if analysis.decisions.len() > SHOWN_DECISIONS {
        let more = analysis.decisions.len() - SHOWN_DECISIONS;
        lines.push(format!("... and {more} more, which --format json lists"));
    }
    if !analysis.line.is_empty() {
        lines.push(format!("A line of best play: {}", analysis.line.join(" ")));
    }
    Vec::from_iter(lines.iter().map(|line| printable(line))).join("\n")
}

fn decision_lines(decision: &Decision, stopped: Option<Unsolved>) -> Vec<String> {
    let who = match decision.given.as_str() {
        "" => format!("P{}", decision.seat),
        given => format!("P{} ({given})", decision.seat),
    };
    let share = |each: &gdc_agents::solve::Candidate| {
        Some(format!("{} {:.1}%", each.text, 100.0 * each.probability?))
    };
    if let Some(mix) = decision.moves.iter().map(share).collect::<Option<Vec<_>>>() {
        return vec![format!("{who}: {}", mix.join(", "))];
    }
    let [best, open] =
        [Some(true), None].map(|is_best| Vec::from_iter(decision.moves_that_are(is_best)));
    let of_all = match decision.moves.len() {
        1 => "the only one".to_owned(),
        count if count == best.len() => format!("all {count}"),
        count => format!("{} of {count}", best.len()),
    };
    let mut lines = vec![format!(
        "Best moves for {who}, {of_all}: {}",
        best.join(", ")
    )];
    if let Some(why) = stopped.filter(|_| !open.is_empty()) {
        lines.push(format!(
            "Others may be as good, but {}: {}",
            reason(why),
            open.join(", ")
        ));
    }
    lines
}

fn fields(game: &Game, analysis: &Analysis) -> Value {
    let method = |method| match method {
        Method::ProofNumbers => "proof-number search",
        Method::Retrograde => "retrograde analysis",
        Method::ValueIteration => "value iteration",
        Method::Cfr => "CFR+",
    };
    let decision = |decision: &Decision| {
        let moves = decision.moves.iter();
        let moves = moves.map(|each| json!({"text": each.text, "best": each.is_best, "probability": each.probability}));
        json!({"seat": decision.seat, "given": decision.given, "moves": moves.collect::<Value>()})
    };
    json!({
        "solved": analysis.values().is_ok(),
        "values": analysis.values().ok(),
        "bounds": analysis.bounds(),
        "best_moves": analysis.best_moves(),
        "line": analysis.line,
        "margin": analysis.margin,
        "exploitability": analysis.exploitability,
        "decisions": analysis.decisions.iter().map(decision).collect::<Value>(),
        "method": analysis.method.map(method),
        "reason": analysis.stopped.map(reason),
        "summary": summary(game, analysis),
    })
}
