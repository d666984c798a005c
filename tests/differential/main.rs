//! Each back end, with the passes, against the evaluator on the program as it was lowered.
//!
//! `GDC_LIBRARY` names a folder of games for the ignored test, and `GDC_GAMES` may list parts of the paths to take from
//! it, with commas between. `GDC_PLIES` is how far each is played, and `GDC_SEED` chooses the moves.

mod backends;
mod generated;

use gdc::engine::Playouts;
use gdc::{Game, Move, PlayError, Position, Settings, Source};
use gdc_codegen::{Backend, Machine, Move as ListedMove, Options, PASSES, Rules};
use gdc_ir::schema::Features;
use gdc_runtime::{Chance, Generator, Script};
use generated::generated;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

/// Those under test.
const BACKENDS: &[Backend] = &[Backend::Closures, Backend::Native];

type Verdict<T = ()> = Result<T, String>;

/// One comparison.
#[derive(Clone)]
struct Case {
    source: Source,
    settings: Settings,
    /// How a message names the settings.
    variant: String,
    /// How many of the passes are run.
    passes: usize,
    seeds: std::ops::Range<u64>,
    plies: usize,
}

impl Case {
    fn new(source: Source, seeds: u64, plies: usize) -> Self {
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
struct Side {
    game: Game,
    rules: Vec<Rules>,
}

impl Side {
    fn new(source: &Source, settings: &Settings, backend: Backend, passes: usize) -> Option<Self> {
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

fn on_each_backend(source: &Source) -> impl Iterator<Item = Game> + use<> {
    let source = source.clone();
    BACKENDS
        .iter()
        .map(move |&backend| Game::compile(&source, &Settings::new().backend(backend)).unwrap())
}

/// What one step gave under the optimised and the plain rules; `None` if it is a fault under both.
fn in_step<T>(
    what: &str,
    quick: Result<T, PlayError>,
    plain: Result<T, PlayError>,
) -> Result<Option<[T; 2]>, String> {
    match (quick, plain) {
        (Ok(quick), Ok(plain)) => Ok(Some([quick, plain])),
        (Err(_), Err(_)) => Ok(None),
        (Err(fault), _) => Err(format!(
            "{what}, only the optimised rules fail: {}",
            fault.summary()
        )),
        (_, Err(fault)) => Err(format!(
            "{what}, only the plain rules fail: {}",
            fault.summary()
        )),
    }
}

fn started([quick, plain]: [&Game; 2], seed: u64) -> Result<Option<[Position; 2]>, String> {
    let Some(mut pair) = in_step("at the start", quick.start(seed), plain.start(seed))? else {
        return Ok(None);
    };
    pair.iter_mut().for_each(Position::stop_tracking);
    if is_same(&pair[0], &pair[1]) {
        Ok(Some(pair))
    } else {
        Err("the first positions differ".to_owned())
    }
}

/// Two machines in step: that under test, and the reference.
struct Pair<'r>([Machine<'r>; 2]);

impl Pair<'_> {
    /// Whether both can go on after a step. They must have failed alike, or be in the same position.
    fn agree(&mut self) -> Verdict<bool> {
        let [quick, plain] = &mut self.0;
        match (quick.take_fault(), plain.take_fault()) {
            (Err(_), Err(_)) => Ok(false),
            (Err(fault), _) => Err(format!("only the optimised rules fail: {}", fault.message)),
            (_, Err(fault)) => Err(format!("only the plain rules fail: {}", fault.message)),
            _ if quick.chance.generator != plain.chance.generator => {
                Err("they draw differently on chance".to_owned())
            }
            _ => quick.state.difference(&plain.state).map_or(Ok(true), Err),
        }
    }

    /// Lists the moves, which must be the same in every action and in order, and chooses one. `None` after a fault.
    fn choose(&mut self, chooser: i32, random: &mut Generator) -> Verdict<Option<[ListedMove; 2]>> {
        let legal = self.0.each_mut().map(|m| {
            let legal = m.list(chooser);
            m.listing.moves[legal].to_vec()
        });
        if !self.agree()? {
            return Ok(None);
        }
        let whole = |side: usize, index: usize| {
            legal[side]
                .get(index)
                .map(|listed| self.0[side].listing.whole(listed))
        };
        let (count, expected) = (legal[0].len(), legal[1].len());
        if let Some(index) =
            (0..count.max(expected)).find(|&index| whole(0, index) != whole(1, index))
        {
            return Err(format!(
                "move {index} of {count} is {:?}, and of {expected} {:?}",
                whole(0, index),
                whole(1, index)
            ));
        }
        let index = random.below(count);
        Ok(Some(legal.map(|legal| legal[index])))
    }

    /// Plays a random move, or one of each player. Tells whether both can go on.
    fn ply(&mut self, random: &mut Generator) -> Verdict<bool> {
        self.0.iter_mut().for_each(|m| m.listing.clear());
        let (turn, at_once) = (
            &self.0[1].state.turn,
            self.0[1].schema.has(Features::SIMULTANEOUS),
        );
        let (choosers, mut chosen) = (
            if at_once {
                turn.active.iter().collect()
            } else {
                vec![turn.mover]
            },
            Vec::new(),
        );
        for chooser in choosers {
            let Some(both) = self.choose(chooser, random)? else {
                return Ok(false);
            };
            chosen.push(both);
        }
        for (side, m) in self.0.iter_mut().enumerate() {
            let own: Vec<ListedMove> = chosen.iter().map(|both| both[side]).collect();
            if at_once {
                m.play_together(&own)
            } else {
                m.play(own[0])
            }
        }
        self.agree().map_err(|how| {
            format!(
                "after {:?}, {how}",
                chosen.iter().map(|both| both[1]).collect::<Vec<_>>()
            )
        })
    }
}

/// Plays one game under both, and tells for how many plies.
fn compare_plies(rules: [&Rules; 2], seed: u64, most: usize) -> Verdict<usize> {
    rules[1].program().verify()?;
    let (mut pair, mut random) = (
        Pair(rules.map(|rules| Machine::new(rules, Chance::seeded(seed)))),
        Generator::seeded(!seed),
    );
    pair.0.iter_mut().for_each(Machine::start);
    let (mut goes_on, mut plies) = (
        pair.agree()
            .map_err(|how| format!("seed {seed}: at the start, {how}"))?,
        0,
    );
    while goes_on && !pair.0[1].state.turn.over && plies < most {
        goes_on = pair
            .ply(&mut random)
            .map_err(|how| format!("seed {seed}: at ply {plies}, {how}"))?;
        plies += 1;
    }
    Ok(plies)
}

fn is_same(a: &Position, b: &Position) -> bool {
    let standing = |position: &Position| {
        (1..=a.game().players())
            .map(|player| position.score(player))
            .collect::<Vec<_>>()
    };
    a.state().is_same(b.state()) && (a.ranking(), standing(a)) == (b.ranking(), standing(b))
}

fn script(random: &mut Xoshiro256PlusPlus) -> Script {
    Script {
        dice: Some((0..16).map(|_| random.random_range(0..720)).collect()),
        draw: Some(random.random()),
    }
}

/// Where each move of this look leads.
fn successors(position: &mut Position, look: Move) -> Vec<Result<Position, PlayError>> {
    let moves = match position.moves() {
        Ok(moves) => moves,
        Err(fault) => return vec![Err(fault)],
    };
    let after = |index| {
        let mut next = position.clone();
        next.advance(index).map(|()| next)
    };
    (0..moves.len())
        .filter(|&index| moves[index].with_variant(0) == look.with_variant(0))
        .map(after)
        .collect()
}

/// Replays a playout, with all of its shortcuts, under the plain rules. Chance is fixed afresh every few plies.
fn replay_playout(games: [&Game; 2], seed: u64, most: usize) -> Verdict {
    /// Moves that look alike may lead to too many positions to follow.
    const MOST_POSITIONS: usize = 40;
    let Some([mut quick, start]) = started(games, seed)? else {
        return Ok(());
    };
    let (mut random, mut possible, plain) = (
        Xoshiro256PlusPlus::seed_from_u64(seed),
        vec![start],
        games[1],
    );
    while !quick.is_over() && quick.plies() < most && !plain.is_match() {
        let first = quick.plies();
        if plain.has_chance() {
            let script = script(&mut random);
            possible
                .iter_mut()
                .chain([&mut quick])
                .for_each(|position| position.fix_chance(script.clone()));
        }
        let fault = quick
            .play_randomly(if plain.has_chance() { 3 } else { most })
            .err();
        for (ply, &played) in quick.history().iter().enumerate().skip(first) {
            let after: Vec<_> = possible
                .iter_mut()
                .flat_map(|position| successors(position, played))
                .collect();
            if fault.is_some() && ply + 1 == quick.plies() && after.iter().any(Result::is_err) {
                return Ok(());
            }
            possible.clear();
            for next in after.into_iter().flatten() {
                if plain.is_simultaneous() || !possible.iter().any(|known| is_same(known, &next)) {
                    possible.push(next);
                }
            }
            if possible.is_empty() {
                return Err(format!(
                    "seed {seed}: the plain rules cannot make a playout's {played:?} at ply {ply}"
                ));
            } else if possible.len() > MOST_POSITIONS {
                return Ok(());
            }
        }
        if let Some(fault) = fault {
            let only = || {
                format!(
                    "seed {seed}: in a playout, only the optimised rules fail: {}",
                    fault.summary()
                )
            };
            return possible
                .iter_mut()
                .find_map(|position| position.moves().err())
                .map(drop)
                .ok_or_else(only);
        }
        possible.retain(|position| is_same(position, &quick));
        if possible.is_empty() {
            return Err(format!(
                "seed {seed}: a playout of {} plies ended elsewhere",
                quick.plies()
            ));
        }
    }
    Ok(())
}

/// Compares the results that are found without a position with those of whole playouts, from the start and from later.
fn compare_endings(game: &Game) -> Verdict {
    let Some(mut playouts) = Playouts::new(game, None).ok().filter(Playouts::is_sketched) else {
        return Ok(());
    };
    for (seed, opening) in (0..60).zip((0..6).cycle()) {
        let mut position = game.start(seed).unwrap();
        position.play_randomly(opening).unwrap();
        let before = position.clone();
        let foreseen = if opening == 0 {
            Some(playouts.play(seed).map_err(|fault| fault.summary())?)
        } else {
            before.rollout_result(&mut Vec::new())
        };
        position.playout().unwrap();
        let ranks: Vec<i32> = position.doubled_ranks().collect();
        let foreseen = foreseen.map(|ending| (opening + ending.plies, ending.doubled_ranks));
        if foreseen.is_some_and(|foreseen| foreseen != (position.plies(), &ranks)) {
            return Err(format!(
                "seed {seed}: {foreseen:?} was foreseen, not {ranks:?} at ply {}",
                position.plies()
            ));
        }
    }
    Ok(())
}

/// A roll-out keeps no moves, but must play the same game as a playout.
fn compare_roll_outs(side: &Side, seed: u64, most: usize) -> Verdict {
    let (Ok(mut quick), Ok(mut kept)) = (side.game.start(seed), side.game.start(seed)) else {
        return Ok(());
    };
    match (quick.roll_out(most), kept.play_randomly(most)) {
        (Err(_), Err(_)) => Ok(()),
        (Ok(plies), Ok(())) if plies == kept.plies() && is_same(&quick, &kept) => Ok(()),
        _ => Err(format!(
            "seed {seed}: a roll-out is not the playout of {} plies",
            kept.plies()
        )),
    }
}

/// Each game of a match is compared on its own.
fn compare(sides: [&Side; 2], seeds: std::ops::Range<u64>, most: usize) -> Verdict<usize> {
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

fn assert_cases(cases: &[Case]) {
    BACKENDS
        .iter()
        .for_each(|&backend| assert_cases_on(backend, cases));
}

fn assert_cases_on(backend: Backend, cases: &[Case]) {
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

fn assert_alike(sources: &[Source], seeds: u64, most: usize) {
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

fn bundled() -> Vec<Source> {
    Source::bundled_games()
        .filter_map(|(_, name)| Source::bundled(name))
        .collect()
}

#[test]
fn a_fault_on_either_side_alone_is_a_difference() {
    // A sowing fails if it runs off its track, which only three seeds do.
    let game = |start: &str, play: &str| {
        let text = format!(
            r#"(game "Lane" (players 2)
            (equipment {{(board (rectangle 1 3) (track "Lane" {{0 1 2}} directed:True) use:Vertex) (piece "Seed" Shared)}})
            (rules (start {{(set Count 3 at:0) {start}}}) (play {play}) (end (if (= 1 (count Moves)) (result Mover Win)))))"#
        );
        Side::new(
            &Source::new("lane", text),
            &Settings::new(),
            Backend::default(),
            PASSES.len(),
        )
        .unwrap()
    };
    let (sown, endless) = (
        |count| format!("(move Select (from 0) (then (sow count:{count})))"),
        "(while True (moveAgain))",
    );
    let sound = game("", &sown(2));
    let at_the_start = game(
        "(forEach Value min:0 max:99999999 (set Count 3 at:0))",
        &sown(2),
    );
    for faulty in [
        at_the_start,
        game("", &format!("(do {endless} next:{})", sown(2))),
        game("", &sown(3)),
    ] {
        assert_eq!(compare([&faulty, &faulty], 0..1, 9).map(drop), Ok(()));
        for pair in [[&sound, &faulty], [&faulty, &sound]] {
            let (rules, games) = (pair.map(|side| &side.rules[0]), pair.map(|side| &side.game));
            assert!(compare_plies(rules, 0, 9).is_err() && replay_playout(games, 0, 9).is_err());
        }
    }
}

#[test]
fn bundled_games_play_alike_with_and_without_optimisation() {
    assert_alike(&bundled(), 1, 100);
}

#[test]
fn bundled_games_play_alike_after_each_pass() {
    let after = |passes| {
        bundled().into_iter().map(move |source| Case {
            passes,
            ..Case::new(source, 1, 20)
        })
    };
    assert_cases_on(
        Backend::Closures,
        &(0..PASSES.len()).flat_map(after).collect::<Vec<_>>(),
    );
}

#[test]
fn generated_games_play_alike_with_and_without_optimisation() {
    assert_alike(
        &(0..200)
            .map(|seed| generated("game", seed))
            .collect::<Vec<_>>(),
        1,
        50,
    );
}

#[test]
fn generated_games_of_placing_end_as_foreseen() {
    let sources: Vec<Source> = (0..80).map(|seed| generated("placing", seed)).collect();
    assert_alike(&sources, 1, 200);
}

#[test]
fn generated_games_that_end_in_a_phase_of_placing_play_alike() {
    let sources: Vec<Source> = (0..60).map(|seed| generated("phased", seed)).collect();
    assert_alike(&sources, 1, 60);
}

#[test]
fn generated_games_of_sowing_and_racing_play_alike() {
    let sources = (0..40).flat_map(|seed| [generated("sowing", seed), generated("racing", seed)]);
    assert_alike(&sources.collect::<Vec<_>>(), 1, 60);
}

#[test]
fn generated_games_of_stacks_and_armies_play_alike() {
    let sources = (0..40).flat_map(|seed| [generated("stacking", seed), generated("army", seed)]);
    assert_alike(&sources.collect::<Vec<_>>(), 1, 50);
}

#[test]
fn generated_games_of_lines_of_sight_tiles_and_walls_play_alike() {
    let kinds = ["sighting", "sighting", "sighting", "tiling", "walling"];
    let sources = (0..80)
        .zip(kinds.into_iter().cycle())
        .map(|(seed, kind)| generated(kind, seed));
    assert_alike(&sources.collect::<Vec<_>>(), 1, 30);
}

#[test]
fn generated_games_of_hosts_crowds_and_aid_from_stacks_play_alike() {
    let sources =
        (0..20).flat_map(|seed| ["host", "crowd", "aiding"].map(|kind| generated(kind, seed)));
    assert_alike(&sources.collect::<Vec<_>>(), 1, 30);
}

#[test]
fn generated_games_of_rings_and_changing_lines_play_alike() {
    assert_alike(
        &(0..40)
            .map(|seed| generated("figuring", seed))
            .collect::<Vec<_>>(),
        1,
        120,
    );
}

#[test]
fn generated_games_on_edges_and_vertices_play_alike() {
    assert_alike(
        &(0..30)
            .map(|seed| generated("fencing", seed))
            .collect::<Vec<_>>(),
        1,
        30,
    );
}

#[test]
fn generated_games_of_slides_on_tracks_and_choices_with_one_target_play_alike() {
    let sources =
        (0..30).flat_map(|seed| [generated("circling", seed), generated("pointing", seed)]);
    assert_alike(&sources.collect::<Vec<_>>(), 1, 60);
}

#[test]
fn generated_games_that_test_every_site_play_alike() {
    assert_alike(
        &(0..60)
            .map(|seed| generated("gating", seed))
            .collect::<Vec<_>>(),
        1,
        30,
    );
}

#[test]
fn a_blocked_roll_is_not_having_no_moves_in_a_playout() {
    let text = r#"(game "Blocked" (players 2) (equipment {(board (square 2)) (dice num:1) (piece "Disc" Each)})
        (rules (play (do (roll) next:(if (= (count Pips) 6) (move Add (to (sites Empty))))))
            (end {(if (no Moves Mover) (result Mover Loss)) (if (or (is Full) (all Passed)) (result All Draw))})))"#;
    for game in on_each_backend(&Source::new("blocked", text)) {
        for seed in 0..20 {
            let mut position = game.start(seed).unwrap();
            position.playout().unwrap();
            assert_eq!(position.ranking(), Some(vec![1.5, 1.5]));
        }
    }
}

#[test]
#[ignore = "needs a folder of games in GDC_LIBRARY"]
fn a_library_plays_alike_under_every_option_item() {
    /// There are many more of these than games.
    const PLIES_OF_A_VARIANT: usize = 3;
    let folder = std::env::var_os("GDC_LIBRARY").expect("GDC_LIBRARY names a folder");
    let entries = walkdir::WalkDir::new(folder)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter();
    let mut files: Vec<_> = entries.map(|entry| entry.unwrap().into_path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "lud"));
    let wanted = std::env::var("GDC_GAMES").unwrap_or_default();
    files.retain(|file| {
        wanted
            .split(',')
            .any(|part| file.to_string_lossy().contains(part))
    });
    let number =
        |name, default| std::env::var(name).map_or(default, |number| number.parse().unwrap());
    let (seed, plies, settings) = (
        number("GDC_SEED", 0) as u64,
        number("GDC_PLIES", 30),
        Settings::new(),
    );
    let (mut cases, mut usual_cases) = (Vec::new(), Vec::new());
    for source in files.iter().map(|file| Source::read(file).unwrap()) {
        let usual = Case {
            settings: settings.clone(),
            seeds: seed..seed + 1,
            ..Case::new(source, 1, plies)
        };
        let variants = usual.source.variants(&settings).into_iter();
        cases.extend(variants.map(|(variant, settings)| Case {
            variant,
            settings,
            plies: PLIES_OF_A_VARIANT,
            ..usual.clone()
        }));
        usual_cases.push(usual);
    }
    assert_cases(&usual_cases);
    assert_cases_on(Backend::Closures, &cases);
}

/// Whether the moves that playouts draw here fit an even spread over the legal ones, by a chi-squared test that a fair
/// sampler fails less than once in a million. The dice fall the same way each time.
fn draws_evenly(position: &Position) -> bool {
    let script = script(&mut Xoshiro256PlusPlus::seed_from_u64(
        position.plies() as u64
    ));
    let with_seed = |seed| {
        let mut trial = position.clone();
        trial.reseed(seed);
        trial.fix_chance(script.clone());
        trial
    };
    let moves = with_seed(0).moves().unwrap();
    let draws = 40 * moves.len();
    let mut counts = std::collections::HashMap::<Move, (f64, f64)>::new();
    moves
        .iter()
        .for_each(|&listed| counts.entry(listed.with_variant(0)).or_default().0 += 40.0);
    for seed in 0..draws {
        let mut trial = with_seed(seed as u64);
        trial.play_randomly(2).unwrap();
        counts
            .entry(trial.history()[position.plies()].with_variant(0))
            .or_default()
            .1 += 1.0;
    }
    let statistic: f64 = counts
        .values()
        .map(|(expected, seen)| (seen - expected).powi(2) / expected)
        .sum();
    let freedom = counts.len() as f64 - 1.0;
    // Laurent and Massart's bound on the tail, at e^-14.
    statistic <= freedom + 2.0 * (14.0 * freedom).sqrt() + 28.0
}

#[test]
fn playouts_draw_evenly_from_the_legal_moves() {
    // The races have stacks of like pieces, each of which must be as likely to go as a lone one.
    // The armies have so many moves that one is guessed rather than counted out.
    // The hosts have so many kinds of piece that only a few list their moves.
    // The choices with one target are tested only once they are drawn.
    let kinds = [
        "racing", "stacking", "army", "tiling", "host", "crowd", "pointing",
    ];
    let sources = bundled()
        .into_iter()
        .chain((0..12).flat_map(|seed| kinds.map(|kind| generated(kind, seed))));
    // Every back end draws the same moves for a seed.
    sources.collect::<Vec<_>>().par_iter().for_each(|source| {
        let game = Game::compile(source, &Settings::new().backend(Backend::Closures)).unwrap();
        let mut position = game.start(5).unwrap();
        for plies in [3, 25, 60] {
            position.play_randomly(plies).unwrap();
            assert!(
                position.is_over() || draws_evenly(&position),
                "{} after {} plies",
                game.name(),
                position.plies()
            );
        }
    });
}
