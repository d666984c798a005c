//! The winning positions of the solitaire game Tchoukaillon, and the Awale endgames that they stand for.
//!
//! In Tchoukaillon a pit may be sown only if its last seed falls in the store, and for each number of seeds exactly one
//! position can be cleared. In Awale the rival's second pit acts as the store and their first as the nearest pit: they
//! must move their lone seed on, and every reply captures two seeds and leaves them one again.

use super::row::Row;
use super::{Pits, Rows};

/// The seeds of the winning position with so many in all, from the pit nearest the store.
fn winning_position(total: usize) -> impl Iterator<Item = usize> {
    // What lies beyond pit `n` must come down to it in whole sowings of `n + 1`.
    (2..).scan(total, |left, modulus| {
        let seeds = (*left > 0).then_some(*left % modulus)?;
        *left -= seeds;
        Some(seeds)
    })
}

/// Whether this row, against a lone seed in one of the first two pits of the other, is a winning position.
pub(super) fn holds(row: Row) -> bool {
    let ([1, 0, rest @ ..] | [0, 1, rest @ ..]) = row.facing else {
        return false;
    };
    let pits = || {
        row.facing[..1]
            .iter()
            .chain(row.seeds.iter().rev())
            .map(|&seeds| usize::from(seeds))
    };
    let total = pits().sum();
    rest.iter().all(|&seeds| seeds == 0)
        && total > 1
        && pits()
            .zip(winning_position(total).chain(std::iter::repeat(0)))
            .all(|(seeds, wanted)| seeds == wanted)
}

/// Every such endgame that fits the board, from the side of the player who is not to move, with the lead in seeds that
/// it brings that player. There are none unless seeds go round as in Awale.
pub(crate) fn endgames(rows: &Rows) -> Vec<(Pits, f32)> {
    let width = rows.width();
    let positions = (2..).map(|total| winning_position(total).collect::<Vec<_>>());
    let endgame = |position: Vec<usize>| {
        let holder = (1..=width)
            .rev()
            .map(|pit| position.get(pit).map_or(0, |&seeds| seeds as u16));
        // With the lone seed in its first pit, its owner is to move; otherwise the holder is.
        let lone = (0..width).map(|pit| u16::from(pit == 1 - position[0]));
        let captures = 2.0 * harvests(&position) as f32;
        let (seeds, gain) = if position[0] == 1 {
            (holder.chain(lone).collect(), captures)
        } else {
            (lone.chain(holder).collect(), -captures)
        };
        (
            Pits {
                player: 1,
                seeds,
                captured: [0, 0],
            },
            gain,
        )
    };
    let fits =
        |position: &Vec<usize>| rows.is_plain_ring() && width > 1 && position.len() <= width + 1;
    positions.take_while(fits).map(endgame).collect()
}

/// Every second sowing is the holder's.
fn harvests(position: &[usize]) -> usize {
    position.iter().sum::<usize>() / 2
}

#[cfg(test)]
mod tests {
    use gdc::{Game, Settings, Source};

    use super::*;
    use crate::learn::sowing::Whose;

    #[test]
    fn the_positions_are_those_of_oeis_a028931() {
        let published = "1 20 21 310 311 4200 4201 4220 4221 53110 53111 642000 642001 642020 642021 642310 642311 \
                         7531200 7531201 7531220 7531221 86420110 86420111 86424000";
        for (total, wanted) in (1..).zip(published.split_whitespace()) {
            let found: String = winning_position(total)
                .map(|seeds| seeds.to_string())
                .collect();
            assert_eq!(found.chars().rev().collect::<String>(), wanted);
        }
    }

    #[test]
    fn in_awale_the_holder_captures_at_every_turn() {
        let awale = Source::bundled("awale").unwrap();
        let rows = Rows::of(&Game::bundled("awale").unwrap()).unwrap();
        let endgames = endgames(&rows);
        assert_eq!(endgames.len(), 20);
        for (pits, gain) in endgames {
            assert!(holds(
                rows.row(&pits, if gain > 0.0 { Whose::Own } else { Whose::Rival })
            ));
            // The first player moves first, so the second is the one who waits.
            let sites = [12, 11, 10, 9, 8, 7, 1, 2, 3, 4, 5, 6]
                .iter()
                .zip(&pits.seeds)
                .filter(|pit| *pit.1 > 0);
            let start: String = sites
                .map(|(site, seeds)| format!("(set Count {seeds} at:{site})"))
                .collect();
            let text = awale
                .text()
                .replace("(set Count 4 to:(sites {1..12}))", &format!("{{{start}}}"));
            let game = Game::compile(&Source::new("endgame", text), &Settings::new()).unwrap();
            let (mut position, holder) = (game.start(0).unwrap(), if gain > 0.0 { 2 } else { 1 });
            let mut taken = 0;
            while taken < gain.abs() as i32 {
                if position.mover() != holder {
                    assert_eq!(position.move_count().unwrap(), 1);
                    position.play(0).unwrap();
                }
                taken += 2;
                let harvest = (0..position.move_count().unwrap()).find_map(|index| {
                    let mut next = position.clone();
                    next.play(index).unwrap();
                    let after = rows.pits(&next, holder);
                    let goes_on =
                        holds(rows.row(&after, Whose::Own)) || after.seeds.iter().sum::<u16>() == 1;
                    (after.captured[0] == taken && goes_on).then_some(next)
                });
                position = harvest.unwrap_or_else(|| panic!("{pits:?}"));
            }
        }
    }

    #[test]
    fn a_seed_out_of_place_spoils_it() {
        let rows = Rows::of(&Game::bundled("awale").unwrap()).unwrap();
        let is_held = |seeds: [u16; 12]| {
            holds(rows.row(
                &Pits {
                    player: 1,
                    seeds: seeds[..].into(),
                    captured: [0, 0],
                },
                Whose::Own,
            ))
        };
        assert!(is_held([0, 0, 0, 4, 2, 0, 1, 0, 0, 0, 0, 0]));
        assert!(!is_held([0, 0, 0, 4, 0, 2, 1, 0, 0, 0, 0, 0]));
        assert!(!is_held([0, 0, 0, 4, 2, 0, 1, 0, 0, 1, 0, 0]));
    }
}
