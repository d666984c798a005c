//! What is compared, and on which back ends.

use gdc::{Game, Settings, Source};
use gdc_codegen::{Backend, Options, PASSES, Rules};
use rayon::prelude::*;

use crate::playouts::{compare_endings, compare_roll_outs, replay_playout};
use crate::plies::compare_plies;

/// Those under test.
pub(crate) const BACKENDS: &[Backend] = &[Backend::Closures, Backend::Native];

pub(crate) type Verdict<T = ()> = Result<T, String>;

/// One comparison.
#[derive(Clone)]
pub(crate) struct Case {
    pub(crate) source: Source,
    pub(crate) settings: Settings,
    /// How a message names the settings.
    pub(crate) variant: String,
    /// How many of the passes are run.
    pub(crate) passes: usize,
    pub(crate) seeds: std::ops::Range<u64>,
    pub(crate) plies: usize,
}

impl Case {
    pub(crate) fn new(source: Source, seeds: u64, plies: usize) -> Self {
        Self {
            source,
            settings: Settings::new(),
            variant: String::new(),
            passes: PASSES.len(),
            seeds: 0..seeds,
            plies,
        }
    }

    /// On how many plies a back end agrees with the evaluator; `None` if the game does not compile.
    fn run(&self, backend: Backend) -> Option<Verdict<usize>> {
        let compile = |backend| Side::new(&self.source, &self.settings, backend, self.passes);
        let sides = [compile(backend)?, compile(Backend::Evaluator)?];
        let last = self
            .passes
            .checked_sub(1)
            .map_or("lowering", |last| PASSES[last].name);
        let blame = |how| {
            format!(
                "{} {}, on {backend:?} after {last}: {how}",
                self.source.name(),
                self.variant
            )
        };
        Some(compare(sides.each_ref(), self.seeds.clone(), self.plies).map_err(blame))
    }
}

/// A game on one back end: whole, and as the bare rules of itself or of each game of its match.
pub(crate) struct Side {
    pub(crate) game: Game,
    pub(crate) rules: Vec<Rules>,
}

impl Side {
    pub(crate) fn new(
        source: &Source,
        settings: &Settings,
        backend: Backend,
        passes: usize,
    ) -> Option<Self> {
        let options = Options {
            backend,
            skipped: PASSES[passes..]
                .iter()
                .map(|pass| pass.name.to_owned())
                .collect(),
        };
        let settings = options
            .skipped
            .iter()
            .fold(settings.clone().backend(backend), Settings::skip_pass);
        let game = Game::compile(source, &settings).ok()?;
        let rules = game
            .programs()
            .map(|program| Rules::new(program.clone(), &options))
            .collect();
        Some(Self { game, rules })
    }
}

pub(crate) fn on_each_backend(source: &Source) -> impl Iterator<Item = Game> + use<> {
    let source = source.clone();
    BACKENDS
        .iter()
        .map(move |&backend| Game::compile(&source, &Settings::new().backend(backend)).unwrap())
}

/// Each game of a match is compared on its own.
pub(crate) fn compare(
    sides: [&Side; 2],
    seeds: std::ops::Range<u64>,
    most: usize,
) -> Verdict<usize> {
    let (games, mut plies) = (sides.map(|side| &side.game), 0);
    for seed in seeds {
        for (quick, plain) in sides[0].rules.iter().zip(&sides[1].rules) {
            plies += compare_plies([quick, plain], seed, most)?;
        }
        replay_playout(games, seed, most)?;
        compare_roll_outs(sides[0], seed, most)?;
    }
    compare_endings(games[0]).map(|()| plies)
}

pub(crate) fn assert_cases(cases: &[Case]) {
    BACKENDS
        .iter()
        .for_each(|&backend| assert_cases_on(backend, cases));
}

pub(crate) fn assert_cases_on(backend: Backend, cases: &[Case]) {
    let pool = rayon::ThreadPoolBuilder::new()
        .stack_size(256 << 20)
        .build()
        .unwrap();
    let verdicts: Vec<Verdict<usize>> = pool.install(|| {
        cases
            .par_iter()
            .with_max_len(1)
            .filter_map(|case| case.run(backend))
            .collect()
    });
    let differences: Vec<&str> = verdicts
        .iter()
        .filter_map(|verdict| Some(verdict.as_ref().err()?.as_str()))
        .collect();
    let (compiled, plies) = (verdicts.len(), verdicts.iter().flatten().sum::<usize>());
    println!(
        "{backend:?}: {compiled} of {} games compile, and agree on {plies} plies",
        cases.len()
    );
    assert!(
        differences.is_empty(),
        "{}\n{} of {compiled} games differ",
        differences.join("\n"),
        differences.len()
    );
    assert!(
        compiled * 10 >= cases.len() * 9,
        "only {compiled} of {} games compile",
        cases.len()
    );
    assert!(plies > 2 * compiled, "the games stop too soon to tell");
}

pub(crate) fn assert_alike(sources: &[Source], seeds: u64, most: usize) {
    /// Compiling takes far longer than these short games do.
    const MOST_IN_NATIVE_CODE: usize = 40;
    let cases: Vec<Case> = sources
        .iter()
        .map(|source| Case::new(source.clone(), seeds, most))
        .collect();
    assert_cases_on(Backend::Closures, &cases);
    assert_cases_on(
        Backend::Native,
        &cases[..cases.len().min(MOST_IN_NATIVE_CODE)],
    );
}

pub(crate) fn bundled() -> Vec<Source> {
    Source::bundled_games()
        .filter_map(|(_, name)| Source::bundled(name))
        .collect()
}
