//! The evaluator against the engine of closures, at every ply.
//!
//! `GDC_LIBRARY` names a folder of games for the ignored test, and `GDC_GAMES` may list parts of the paths to take from
//! it, with commas between. `GDC_PLIES` is how far each is played, and `GDC_SEED` chooses the moves.

use gdc_codegen::PASSES;
use gdc_ir::Kind;
use gdc_runtime::{Chance, Evaluator, Script};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use super::twin_of;
use crate::check::{Ludeme, Shape};
use crate::optimise::generated::{KINDS, generated};
use crate::source::files_under;
use crate::state::State;
use crate::{Game, Position, Settings, Source};

type Verdict<T = ()> = Result<T, String>;

/// A move by its kind, whether it is a decision, its mover, and the type, number and level of each site.
type Look = (String, bool, i32, [(u8, i32, i32); 2]);

fn look(listed: &gdc_runtime::Move) -> Look {
    let kind = if listed.label.kind == Kind::BlockedPass { Kind::ForcedPass } else { listed.label.kind };
    let ends = [0, 1].map(|end| (listed.label.on[end] as u8, listed.sites[end], listed.levels[end]));
    (format!("{kind:?}"), listed.label.is_decision, listed.mover, ends)
}

fn look_in(position: &Position, index: usize) -> Look {
    let listed = position.counted(index);
    let ends = [(0, listed.from), (1, listed.to)]
        .map(|(end, site)| (listed.on[end] as u8, site.into(), listed.levels[end].into()));
    (format!("{:?}", listed.kind), listed.decision, listed.mover.into(), ends)
}

/// How two positions differ, if they do.
fn difference(evaluated: &State, expected: &State) -> Option<String> {
    let mut evaluated = evaluated.clone();
    evaluated.turn.chose_next = false;
    evaluated.difference(expected)
}

/// Plays a random game under both, with chance laid down alike. Tells how many plies they agreed on.
fn compare(game: &Game, program: &gdc_ir::Program, seed: u64, plies: usize) -> Verdict<usize> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut script =
        || Script { dice: Some((0..16).map(|_| random.random_range(0..720)).collect()), draw: Some(random.random()) };
    let chance = Chance { script: script(), ..Chance::seeded(seed) };
    let mut evaluator = Evaluator::new(program, chance.clone(), ());
    let mut position = match (evaluator.start(), game.start_with(chance)) {
        (Ok(()), Ok(position)) => position,
        (Err(_), Err(_)) => return Ok(0),
        (own, other) => {
            return Err(format!("the start gives {own:?}, not {:?}", other.err().map(|fault| fault.summary())));
        }
    };
    position.stop_tracking();
    difference(&evaluator.state, position.state()).map_or(Ok(()), |how| Err(format!("at the start, {how}")))?;
    let (mut chosen, mut choices) = (Vec::new(), Xoshiro256PlusPlus::seed_from_u64(!seed));
    while !position.is_over() && position.plies() < plies {
        let (script, ply) = (script(), position.plies());
        evaluator.chance.script = script.clone();
        position.fix_chance(script);
        let (moves, count) = match (evaluator.moves(position.mover() as i32), position.move_count()) {
            (Ok(moves), Ok(count)) => (moves, count),
            (Err(_), Err(_)) => return Ok(ply),
            // The closures may leave a move's actions, and so its fault, until it is played.
            (Err(_), Ok(count)) if (0..count).any(|index| position.clone().advance(index).is_err()) => return Ok(ply),
            (own, other) => {
                return Err(format!(
                    "ply {ply}: listing gives {:?}, not {:?}",
                    own.err(),
                    other.map_err(|fault| fault.summary())
                ));
            }
        };
        let looks: Vec<Look> = (0..count).map(|index| look_in(&position, index)).collect();
        same_moves(moves.iter().map(look).collect(), looks.clone()).map_err(|how| format!("ply {ply}: {how}"))?;
        let index = choices.random_range(0..count);
        let played = position.advance(index);
        let mut alike = moves.into_iter().filter(|listed| look(listed) == looks[index]).collect::<Vec<_>>();
        // Moves that look alike are mostly listed in the same order.
        alike.rotate_left(looks[..index].iter().filter(|&look| *look == looks[index]).count());
        if position.is_mid_round() {
            chosen.push(alike.swap_remove(0));
            continue;
        }
        let attempt = |listed: gdc_runtime::Move| -> Verdict<Evaluator> {
            let (mut next, all) = (evaluator.clone(), [&chosen[..], &[listed]].concat());
            let whole = if game.is_simultaneous() { gdc_runtime::Move::joint(program, &all) } else { all[0].clone() };
            match (next.play(&whole), &played) {
                (Ok(()), Ok(())) => difference(&next.state, position.state()).map_or(Ok(next), Err),
                (Err(_), Err(_)) => Ok(next),
                (own, other) => {
                    Err(format!("it gives {own:?}, not {:?}", other.as_ref().map_err(|fault| fault.summary())))
                }
            }
        };
        let mut attempts = alike.into_iter().map(attempt);
        let first = attempts.next().ok_or("no move")?;
        let next = first.or_else(|how| attempts.find_map(Result::ok).ok_or(how));
        evaluator = next.map_err(|how| format!("ply {ply}: after {:?}, {how}", looks[index]))?;
        chosen.clear();
        if played.is_err() {
            break;
        }
    }
    Ok(position.plies())
}

fn same_moves(mut own: Vec<Look>, mut expected: Vec<Look>) -> Verdict {
    expected.retain(|look| own.iter().position(|other| other == look).map(|index| own.swap_remove(index)).is_none());
    match (own.first(), expected.first()) {
        (None, None) => Ok(()),
        (extra, missing) => {
            Err(format!("{} moves too many, as {extra:?}; {} missing, as {missing:?}", own.len(), expected.len()))
        }
    }
}

/// Checks the program after each of these numbers of passes. `None` if it does not compile. A match is not played, since
/// its games have programs of their own.
fn check(source: &Source, stages: &[usize], seed: u64, plies: usize) -> Option<Verdict<usize>> {
    let game = Game::compile_unoptimised(source, &Settings::new()).ok()?;
    let verdict = game.lowered().map_err(|errors| errors.summary()).and_then(|lowering| {
        let (mut program, mut agreed) = (lowering.program, 0);
        for (stage, pass) in [None].into_iter().chain(PASSES.iter().map(Some)).enumerate() {
            program = gdc_codegen::optimised(program, pass);
            let blame = |how| format!("after {}, {how}", pass.map_or("lowering", |pass| pass.name));
            program.verify().map_err(blame)?;
            if stages.contains(&stage) && !game.is_match() {
                agreed = compare(&game, &program, seed, plies).map_err(blame)?;
            }
        }
        Ok(agreed)
    });
    Some(verdict.map_err(|how| format!("{}: {how}", source.name())))
}

fn assert_alike(sources: &[Source], stages: &[usize], seed: u64, plies: usize) {
    let pool = rayon::ThreadPoolBuilder::new().stack_size(256 << 20).build().unwrap();
    let verdicts: Vec<Verdict<usize>> = pool.install(|| {
        sources.par_iter().with_max_len(1).filter_map(|source| check(source, stages, seed, plies)).collect()
    });
    let agreed: usize = verdicts.iter().flatten().sum();
    println!("{} of {} games compile, and agree on {agreed} plies", verdicts.len(), sources.len());
    assert!(agreed > 5 * verdicts.len(), "the games stop too soon to tell");
    assert!(verdicts.len() * 10 >= sources.len() * 9, "only {} of {} games compile", verdicts.len(), sources.len());
    let differences: Vec<&str> = verdicts.iter().filter_map(|verdict| Some(verdict.as_ref().err()?.as_str())).collect();
    assert!(
        differences.is_empty(),
        "{}\n{} of {} games differ",
        differences.join("\n"),
        differences.len(),
        verdicts.len()
    );
}

#[test]
fn bundled_games_are_evaluated_as_the_closures_play_them() {
    let every_stage: Vec<usize> = (0..=PASSES.len()).collect();
    assert_alike(
        &Source::bundled_games().filter_map(|(_, name)| Source::bundled(name)).collect::<Vec<_>>(),
        &every_stage,
        0,
        40,
    );
}

#[test]
fn generated_games_are_evaluated_as_the_closures_play_them() {
    assert_alike(
        &(0..12).flat_map(|seed| KINDS.map(|kind| generated(kind, seed))).collect::<Vec<_>>(),
        &[0, PASSES.len()],
        0,
        20,
    );
}

#[test]
#[ignore = "needs a folder of games in GDC_LIBRARY"]
fn a_library_is_evaluated_as_the_closures_play_it() {
    let folder = std::env::var_os("GDC_LIBRARY").expect("GDC_LIBRARY names a folder");
    let (wanted, mut files) =
        (std::env::var("GDC_GAMES").unwrap_or_default(), files_under(folder.as_ref(), "lud").unwrap());
    files.retain(|file| wanted.split(',').any(|part| file.to_string_lossy().contains(part)));
    let number = |name, default| std::env::var(name).map_or(default, |number| number.parse().unwrap());
    let (seed, plies) = (number("GDC_SEED", 0) as u64, number("GDC_PLIES", 30));
    assert_alike(
        &files.iter().map(|file| Source::read(file).unwrap()).collect::<Vec<_>>(),
        &[PASSES.len()],
        seed,
        plies,
    );
}

/// What the matcher makes of a type, which a twin's must equal for the checked tree to fit it.
fn outline(shape: Shape, depth: usize) -> String {
    let all = |shapes: &mut dyn Iterator<Item = String>| shapes.collect::<Vec<_>>().join("|");
    match shape {
        Shape::Kind(kind) if depth > 0 => {
            format!("{}({})", kind.noun, all(&mut kind.from.iter().map(|&from| outline(from, depth - 1))))
        }
        Shape::Kind(kind) => kind.noun.to_owned(),
        Shape::Keywords(set) => set.words.join("|"),
        Shape::Choice(options) => {
            all(&mut options.iter().map(|option| format!("{}:{}", option.label, outline(option.shape, depth))))
        }
        Shape::Optional(inner) => format!("[{}]", outline(*inner, depth)),
        Shape::List(inner) => format!("{{{}}}", outline(*inner, depth)),
        Shape::OneOrMany(inner) => format!("{}+", outline(*inner, depth)),
        literal => format!("{literal:?}"),
    }
}

#[test]
fn every_ludeme_of_the_rules_has_a_twin_with_its_parameters() {
    let signature =
        |row: &Ludeme| (row.returns.noun, row.params.iter().map(|param| outline(param.shape, 2)).collect::<Vec<_>>());
    let given: Vec<&str> = super::ROWS.iter().map(|twin| twin.returns.noun).collect();
    let mut missing = Vec::new();
    // The rest are the equipment, whose rows have nouns of their own but for those that make a board's measurements.
    for row in crate::ludemes::ROWS.iter().filter(|row| given.contains(&row.returns.noun)) {
        match twin_of(row) {
            Some(twin) => assert_eq!(signature(twin), signature(row), "{}", row.example),
            None => missing.push(format!("{} {}", row.head(), row.example)),
        }
    }
    assert_eq!(missing, [""; 0]);
}
