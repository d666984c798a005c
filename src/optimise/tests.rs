//! Optimised rules against the same rules run as they are written.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use super::generated::generated;
use crate::engine::Playouts;
use crate::ir::Script;
use crate::source::files_under;
use crate::{Game, Move, PlayError, Position, Settings, Source};

type Verdict = Result<(), String>;

/// The optimised game and the plain one; `None` if neither compiles.
fn both(source: &Source) -> Result<Option<[Game; 2]>, String> {
    let settings = Settings::new();
    match (Game::compile(source, &settings), Game::compile_unoptimised(source, &settings)) {
        (Ok(quick), Ok(plain)) => Ok(Some([quick, plain])),
        (Err(quick), Err(plain)) if quick.summary() == plain.summary() => Ok(None),
        (quick, plain) => Err(format!("the optimised rules compile to {quick:?}, and the plain ones to {plain:?}")),
    }
}

fn optimised(source: &Source) -> Game {
    Game::compile(source, &Settings::new()).unwrap()
}

/// What one step gave under the optimised and the plain rules; `None` if it is a fault under both.
fn in_step<T>(what: &str, quick: Result<T, PlayError>, plain: Result<T, PlayError>) -> Result<Option<[T; 2]>, String> {
    match (quick, plain) {
        (Ok(quick), Ok(plain)) => Ok(Some([quick, plain])),
        (Err(_), Err(_)) => Ok(None),
        (Err(fault), _) => Err(format!("{what}, only the optimised rules fail: {}", fault.summary())),
        (_, Err(fault)) => Err(format!("{what}, only the plain rules fail: {}", fault.summary())),
    }
}

fn started([quick, plain]: &[Game; 2], seed: u64) -> Result<Option<[Position<'_>; 2]>, String> {
    let Some(mut pair) = in_step("at the start", quick.start(seed), plain.start(seed))? else { return Ok(None) };
    pair.iter_mut().for_each(Position::stop_tracking);
    if is_same(&pair[0], &pair[1]) { Ok(Some(pair)) } else { Err("the first positions differ".to_owned()) }
}

fn is_same(a: &Position, b: &Position) -> bool {
    let standing =
        |position: &Position| (1..=a.game().players()).map(|player| position.score(player)).collect::<Vec<_>>();
    a.state().is_same(b.state()) && (a.ranking(), standing(a)) == (b.ranking(), standing(b))
}

fn sorted(moves: &[Move]) -> Vec<String> {
    let mut names: Vec<String> = moves.iter().map(|listed| format!("{listed:?}")).collect();
    names.sort();
    names
}

fn script(random: &mut Xoshiro256PlusPlus) -> Script {
    Script { dice: Some((0..16).map(|_| random.random_range(0..720)).collect()), draw: Some(random.random()) }
}

/// Where each move of this look leads.
fn successors<'g>(position: &mut Position<'g>, look: Move) -> Vec<Result<Position<'g>, PlayError>> {
    let moves = match position.moves() {
        Ok(moves) => moves,
        Err(fault) => return vec![Err(fault)],
    };
    let after = |index| {
        let mut next = position.clone();
        next.advance(index).map(|()| next)
    };
    (0..moves.len()).filter(|&index| moves[index].with_variant(0) == look.with_variant(0)).map(after).collect()
}

/// Plays both games side by side, comparing the legal moves and where a random one leads.
fn compare_plies(games: &[Game; 2], seed: u64, most: usize) -> Verdict {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let Some([mut quick, mut plain]) = started(games, seed)? else { return Ok(()) };
    while !plain.is_over() && plain.plies() < most {
        let (script, when) = (script(&mut random), format!("seed {seed}: at ply {}", plain.plies()));
        quick.fix_chance(script.clone());
        plain.fix_chance(script);
        let Some([listed, moves]) = in_step(&when, quick.moves(), plain.moves())? else { return Ok(()) };
        if sorted(&listed) != sorted(&moves) {
            return Err(format!("{when}, the moves differ"));
        }
        let index = random.random_range(0..moves.len());
        let mut candidates = successors(&mut quick, moves[index]).into_iter();
        if let Err(fault) = plain.advance(index) {
            let only = || format!("{when}, only the plain rules fail: {}", fault.summary());
            return candidates.find(Result::is_err).map(drop).ok_or_else(only);
        }
        let next = candidates.flatten().find(|next| is_same(next, &plain));
        quick = next.ok_or_else(|| format!("{when}, {:?} fails or leads elsewhere", moves[index]))?;
    }
    Ok(())
}

/// Replays a playout, with all of its shortcuts, under the plain rules. Chance is fixed afresh every few plies.
fn replay_playout(games: &[Game; 2], seed: u64, most: usize) -> Verdict {
    /// Moves that look alike may lead to too many positions to follow.
    const MOST_POSITIONS: usize = 40;
    let Some([mut quick, start]) = started(games, seed)? else { return Ok(()) };
    let (mut random, mut possible, plain) = (Xoshiro256PlusPlus::seed_from_u64(seed), vec![start], &games[1]);
    while !quick.is_over() && quick.plies() < most && !plain.is_match() {
        let first = quick.plies();
        if plain.has_chance() {
            let script = script(&mut random);
            possible.iter_mut().chain([&mut quick]).for_each(|position| position.fix_chance(script.clone()));
        }
        let fault = quick.play_randomly(if plain.has_chance() { 3 } else { most }).err();
        for (ply, &played) in quick.history().iter().enumerate().skip(first) {
            let after: Vec<_> = possible.iter_mut().flat_map(|position| successors(position, played)).collect();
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
                return Err(format!("seed {seed}: the plain rules cannot make a playout's {played:?} at ply {ply}"));
            } else if possible.len() > MOST_POSITIONS {
                return Ok(());
            }
        }
        if let Some(fault) = fault {
            let only = || format!("seed {seed}: in a playout, only the optimised rules fail: {}", fault.summary());
            return possible.iter_mut().find_map(|position| position.moves().err()).map(drop).ok_or_else(only);
        }
        possible.retain(|position| is_same(position, &quick));
        if possible.is_empty() {
            return Err(format!("seed {seed}: a playout of {} plies ended elsewhere", quick.plies()));
        }
    }
    Ok(())
}

/// Compares the results that are found without a position with those of whole playouts, from the start and from later.
fn compare_endings(game: &Game) -> Verdict {
    let Some(mut playouts) = Playouts::new(game, None).ok().filter(Playouts::is_sketched) else { return Ok(()) };
    for (seed, opening) in (0..60).zip((0..6).cycle()) {
        let mut position = game.start(seed).unwrap();
        position.play_randomly(opening).unwrap();
        let foreseen =
            if opening == 0 { Some(playouts.play(seed).map_err(|fault| fault.summary())?) } else { position.foresee() };
        position.playout().unwrap();
        let ranks: Vec<i32> = position.doubled_ranks().collect();
        if foreseen.is_some_and(|ending| (opening + ending.plies, ending.doubled_ranks) != (position.plies(), &ranks)) {
            return Err(format!("seed {seed}: {foreseen:?} was foreseen, not {ranks:?} at ply {}", position.plies()));
        }
    }
    Ok(())
}

fn compare(games: &[Game; 2], seeds: u64, most: usize) -> Verdict {
    (0..seeds)
        .try_for_each(|seed| compare_plies(games, seed, most).and_then(|()| replay_playout(games, seed, most)))?;
    compare_endings(&games[0])
}

fn assert_alike(sources: &[Source], seeds: u64, most: usize) {
    let check = |source: &Source| {
        let verdict = both(source).transpose()?.and_then(|games| compare(&games, seeds, most));
        Some(verdict.map_err(|difference| format!("{}: {difference}", source.name())))
    };
    let pool = rayon::ThreadPoolBuilder::new().stack_size(32 << 20).build().unwrap();
    let verdicts: Vec<Verdict> = pool.install(|| sources.par_iter().filter_map(check).collect());
    assert!(verdicts.len() * 10 >= sources.len() * 9, "only {} of {} games compile", verdicts.len(), sources.len());
    let differences: Vec<String> = verdicts.into_iter().filter_map(Result::err).collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

fn bundled() -> Vec<Source> {
    Source::bundled_games().filter_map(|(_, name)| Source::bundled(name)).collect()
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
        optimised(&Source::new("lane", text))
    };
    let (sown, endless) =
        (|count| format!("(move Select (from 0) (then (sow count:{count})))"), "(while True (moveAgain))");
    let sound = game("", &sown(2));
    let at_the_start = game("(forEach Value min:0 max:99999999 (set Count 3 at:0))", &sown(2));
    for faulty in [at_the_start, game("", &format!("(do {endless} next:{})", sown(2))), game("", &sown(3))] {
        assert_eq!(compare(&[faulty.clone(), faulty.clone()], 1, 9), Ok(()));
        for pair in [[sound.clone(), faulty.clone()], [faulty.clone(), sound.clone()]] {
            assert!(compare_plies(&pair, 0, 9).is_err() && replay_playout(&pair, 0, 9).is_err());
        }
    }
}

#[test]
fn bundled_games_play_alike_with_and_without_optimisation() {
    assert_alike(&bundled(), 3, 150);
}

#[test]
fn generated_games_play_alike_with_and_without_optimisation() {
    assert_alike(&(0..200).map(|seed| generated("game", seed)).collect::<Vec<_>>(), 1, 50);
}

#[test]
fn generated_games_of_placing_end_as_foreseen() {
    let sources: Vec<Source> = (0..80).map(|seed| generated("placing", seed)).collect();
    let is_sketched = |source: &&Source| Playouts::new(&optimised(source), None).unwrap().is_sketched();
    assert!(sources.iter().filter(is_sketched).count() >= 30);
    assert_alike(&sources, 1, 200);
}

#[test]
fn generated_games_that_end_in_a_phase_of_placing_play_alike() {
    let sources: Vec<Source> = (0..60).map(|seed| generated("phased", seed)).collect();
    let has_shortcut = |source: &&Source| optimised(source).rules().pace.shortcut.is_some();
    assert!(sources.iter().filter(has_shortcut).count() >= 30);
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
    let sources = (0..80).zip(kinds.into_iter().cycle()).map(|(seed, kind)| generated(kind, seed));
    assert_alike(&sources.collect::<Vec<_>>(), 1, 30);
}

#[test]
fn generated_games_of_hosts_crowds_and_aid_from_stacks_play_alike() {
    let sources = (0..20).flat_map(|seed| ["host", "crowd", "aiding"].map(|kind| generated(kind, seed)));
    assert_alike(&sources.collect::<Vec<_>>(), 1, 30);
}

#[test]
fn generated_games_of_rings_and_changing_lines_play_alike() {
    assert_alike(&(0..40).map(|seed| generated("figuring", seed)).collect::<Vec<_>>(), 1, 120);
}

#[test]
fn generated_games_on_edges_and_vertices_play_alike() {
    assert_alike(&(0..30).map(|seed| generated("fencing", seed)).collect::<Vec<_>>(), 1, 30);
}

#[test]
fn generated_games_of_slides_on_tracks_and_choices_with_one_target_play_alike() {
    let sources = (0..30).flat_map(|seed| [generated("circling", seed), generated("pointing", seed)]);
    assert_alike(&sources.collect::<Vec<_>>(), 1, 60);
}

#[test]
fn generated_games_that_test_every_site_play_alike() {
    assert_alike(&(0..60).map(|seed| generated("gating", seed)).collect::<Vec<_>>(), 1, 30);
}

#[test]
fn a_blocked_roll_is_not_having_no_moves_in_a_playout() {
    let text = r#"(game "Blocked" (players 2) (equipment {(board (square 2)) (dice num:1) (piece "Disc" Each)})
        (rules (play (do (roll) next:(if (= (count Pips) 6) (move Add (to (sites Empty))))))
            (end {(if (no Moves Mover) (result Mover Loss)) (if (or (is Full) (all Passed)) (result All Draw))})))"#;
    let game = Game::compile(&Source::new("blocked", text), &Settings::new()).unwrap();
    for seed in 0..20 {
        let mut position = game.start(seed).unwrap();
        position.playout().unwrap();
        assert_eq!(position.ranking(), Some(vec![1.5, 1.5]));
    }
}

#[test]
#[ignore = "needs a folder of games in GDC_LIBRARY"]
fn a_library_plays_alike_with_and_without_optimisation() {
    let folder = std::env::var_os("GDC_LIBRARY").expect("GDC_LIBRARY names a folder");
    let files = files_under(folder.as_ref(), "lud").unwrap();
    assert_alike(&files.iter().map(|file| Source::read(file).unwrap()).collect::<Vec<_>>(), 1, 120);
}

/// Whether the moves that playouts draw here fit an even spread over the legal ones, by a chi-squared test that a fair
/// sampler fails less than once in a million. The dice fall the same way each time.
fn draws_evenly(position: &Position) -> bool {
    let script = script(&mut Xoshiro256PlusPlus::seed_from_u64(position.plies() as u64));
    let with_seed = |seed| {
        let mut trial = position.clone();
        trial.reseed(seed);
        trial.fix_chance(script.clone());
        trial
    };
    let moves = with_seed(0).moves().unwrap();
    let draws = 40 * moves.len();
    let mut counts = std::collections::HashMap::<Move, (f64, f64)>::new();
    moves.iter().for_each(|&listed| counts.entry(listed.with_variant(0)).or_default().0 += 40.0);
    for seed in 0..draws {
        let mut trial = with_seed(seed as u64);
        trial.play_randomly(2).unwrap();
        counts.entry(trial.history()[position.plies()].with_variant(0)).or_default().1 += 1.0;
    }
    let statistic: f64 = counts.values().map(|(expected, seen)| (seen - expected).powi(2) / expected).sum();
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
    let kinds = ["racing", "stacking", "army", "tiling", "host", "crowd", "pointing"];
    let sources = bundled().into_iter().chain((0..12).flat_map(|seed| kinds.map(|kind| generated(kind, seed))));
    for game in sources.map(|source| Game::compile(&source, &Settings::new()).unwrap()) {
        let mut position = game.start(5).unwrap();
        for plies in [3, 25, 60] {
            position.play_randomly(plies).unwrap();
            assert!(position.is_over() || draws_evenly(&position), "{} after {} plies", game.name(), position.plies());
        }
    }
}
