//! Playouts, with all of their shortcuts, against plain play.

use gdc::engine::Playouts;
use gdc::{Game, Move, PlayError, Position};
use gdc_runtime::Script;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::cases::{Side, Verdict};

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

fn is_same(a: &Position, b: &Position) -> bool {
    let standing = |position: &Position| {
        (1..=a.game().players())
            .map(|player| position.score(player))
            .collect::<Vec<_>>()
    };
    a.state().is_same(b.state()) && (a.ranking(), standing(a)) == (b.ranking(), standing(b))
}

pub(crate) fn script(random: &mut Xoshiro256PlusPlus) -> Script {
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
pub(crate) fn replay_playout(games: [&Game; 2], seed: u64, most: usize) -> Verdict {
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
pub(crate) fn compare_endings(game: &Game) -> Verdict {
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
pub(crate) fn compare_roll_outs(side: &Side, seed: u64, most: usize) -> Verdict {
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
