//! The command line, one file a command.
//!
//! Invariant: the only place that prints.

mod balance;
mod cache;
mod check;
mod commit;
mod completions;
mod concepts;
mod design;
mod distance;
mod eval;
mod evaluate;
mod expand;
mod explain;
mod files;
mod fmt;
mod games;
mod ggp;
mod input;
mod ir;
mod lsp;
mod map;
mod matrix;
mod metrics;
mod model;
mod moment;
mod nearest;
mod new;
mod output;
mod perft;
mod play;
mod playout;
mod quota;
mod reference;
mod render;
mod replay;
mod rewrite;
mod serve;
mod solve;
mod solve_puzzle;
mod speed;
mod start_rules;
mod structure;
mod study;
mod survey;
mod sweep;
mod test;
mod tournament;
mod train;
mod trials;
mod why;

use std::io;
use std::process::ExitCode;

use clap::Parser;
use gdc_agents::StrategyError;
use gdc_engine::PlayError;
use gdc_source::{Diagnostics, is_unprintable};

/// Compile, check, play and compare board games written in Ludii's .lud language.
#[derive(Parser)]
#[command(name = "gdc", version, max_term_width = 100)]
#[command(
    after_help = "A GAME is a .lud, .kif or .gdl file, the name of a bundled game (see `gdc games`) or - for standard input."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    #[command(flatten)]
    _backend: input::BackendFlag,

    /// How many threads to use [default: one a core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024), display_order = 900)]
    threads: Option<u16>,
}

#[derive(clap::Subcommand)]
enum Command {
    Check(check::Args),
    Why(why::Args),
    Eval(eval::Args),
    Test(test::Args),
    Expand(expand::Args),
    Concepts(concepts::Args),
    Playout(playout::Args),
    Replay(replay::Args),
    Perft(perft::Args),
    Ir(ir::Args),
    Games(games::Args),
    New(new::Args),
    Fmt(fmt::Args),
    Explain(explain::Args),
    Reference(reference::Args),
    Distance(distance::Args),
    Nearest(nearest::Args),
    Map(map::Args),
    Metrics(metrics::Args),
    Tournament(tournament::Args),
    Balance(balance::Args),
    Solve(solve::Args),
    Train(train::Args),
    Evaluate(evaluate::Args),
    Model(model::Args),
    Serve(serve::Args),
    Ggp(ggp::Args),
    Structure(structure::Args),
    Render(render::Args),
    Play(play::Args),
    Lsp(lsp::Args),
    Completions(completions::Args),
}

impl Command {
    fn run(self) -> Outcome {
        match self {
            Command::Check(args) => args.run(),
            Command::Why(args) => args.run(),
            Command::Eval(args) => args.run(),
            Command::Test(args) => args.run(),
            Command::Expand(args) => args.run(),
            Command::Concepts(args) => args.run(),
            Command::Playout(args) => args.run(),
            Command::Replay(args) => args.run(),
            Command::Perft(args) => args.run(),
            Command::Ir(args) => args.run(),
            Command::Games(args) => args.run(),
            Command::New(args) => args.run(),
            Command::Fmt(args) => args.run(),
            Command::Explain(args) => args.run(),
            Command::Reference(args) => args.run(),
            Command::Balance(args) => args.run(),
            Command::Solve(args) => args.run(),
            Command::Distance(args) => args.run(),
            Command::Map(args) => args.run(),
            Command::Metrics(args) => args.run(),
            Command::Nearest(args) => args.run(),
            Command::Tournament(args) => args.run(),
            Command::Train(args) => args.run(),
            Command::Evaluate(args) => args.run(),
            Command::Model(args) => args.run(),
            Command::Serve(args) => args.run(),
            Command::Ggp(args) => args.run(),
            Command::Structure(args) => args.run(),
            Command::Render(args) => args.run(),
            Command::Play(args) => args.run(),
            Command::Lsp(args) => args.run(),
            Command::Completions(args) => args.run(),
        }
    }
}

/// Why a command did not succeed.
#[derive(Debug)]
enum Failure {
    /// A game has errors. Status 1.
    Game(Diagnostics),
    /// A requested condition does not hold. Status 1.
    Condition(String),
    /// Wrong usage, or a path that cannot be read or written. Status 2.
    Usage(String),
    /// The command has said what is wrong, and exits with this status.
    Shown(u8),
    /// Standard output could not be written.
    Output(io::Error),
}

type Outcome<T = ()> = Result<T, Failure>;

impl Failure {
    /// Tells the user, and gives the exit status.
    fn show(self) -> u8 {
        let (status, message) = match self {
            Failure::Game(diagnostics) => {
                output::diagnostics(&diagnostics);
                return 1;
            }
            Failure::Shown(status) => return status,
            // Whoever reads the output has all that they want.
            Failure::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => return 0,
            Failure::Output(error) => (2, format!("cannot write the output: {error}")),
            Failure::Condition(message) => (1, message),
            Failure::Usage(message) => (2, message),
        };
        output::note(format_args!("error: {message}"));
        status
    }
}

impl From<Diagnostics> for Failure {
    fn from(diagnostics: Diagnostics) -> Failure {
        Failure::Game(diagnostics)
    }
}

impl From<PlayError> for Failure {
    fn from(error: PlayError) -> Failure {
        error
            .diagnostics()
            .cloned()
            .map_or_else(|| Failure::Condition(error.to_string()), Failure::Game)
    }
}

impl From<StrategyError> for Failure {
    fn from(error: StrategyError) -> Failure {
        Failure::Usage(error.to_string())
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Failure {
        Failure::Output(error)
    }
}

/// Room on each thread for rules that nest to the limit. Only the pages that are used cost memory.
pub(crate) const STACK_BYTES: usize = 32 << 20;

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        // The message quotes the arguments.
        Err(error)
            if error.use_stderr()
                && std::env::args_os()
                    .any(|each| each.to_string_lossy().contains(is_unprintable)) =>
        {
            output::note(error.to_string().trim_end());
            return ExitCode::from(2);
        }
        Err(error) => error.exit(),
    };
    let threads = cli.threads.map_or(0, usize::from);
    let outcome = match rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .stack_size(STACK_BYTES)
        .build()
    {
        Ok(pool) => pool.install(|| cli.command.run()),
        Err(error) => Err(Failure::Usage(format!("cannot start the threads: {error}"))),
    };
    ExitCode::from(outcome.map_or_else(Failure::show, |()| 0))
}
