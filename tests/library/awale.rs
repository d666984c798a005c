//! The bundled Awale, against positions worked out by hand and against the rules written a second time.

use std::collections::HashSet;

use gdc::{Game, Position, Settings, Source};

/// The sites of the pits in the order of sowing, the first player's and then the second's.
const PITS: [usize; 12] = [1, 2, 3, 4, 5, 6, 12, 11, 10, 9, 8, 7];

fn awale_from(seeds: [usize; 12], stored: usize) -> Game {
    awale_under(&Settings::new(), seeds, stored)
}

fn awale_under(settings: &Settings, seeds: [usize; 12], stored: usize) -> Game {
    let piles = PITS
        .into_iter()
        .zip(seeds)
        .chain([(13, stored)])
        .filter(|pile| pile.1 > 0);
    let start: String = piles
        .map(|(site, seeds)| format!("(set Count {seeds} at:{site})"))
        .collect();
    let text = Source::bundled("awale")
        .unwrap()
        .text()
        .replace("(set Count 4 to:(sites {1..12}))", &format!("{{{start}}}"));
    Game::compile(&Source::new("awale", text), settings).unwrap()
}

fn seeds(position: &Position) -> [usize; 12] {
    let sites = position.sites();
    PITS.map(|pit| {
        sites
            .iter()
            .find(|site| site.id[1..].parse() == Ok(pit))
            .map_or(0, |site| site.pieces[0].1)
    })
}

/// The pit of each legal move, from 0.
fn legal(position: &mut Position) -> Vec<usize> {
    position
        .moves()
        .unwrap()
        .iter()
        .map(|each| {
            PITS.iter()
                .position(|&pit| each.from() == Some(pit))
                .unwrap()
        })
        .collect()
}

fn after(game: &Game, pits: &[usize]) -> Position {
    let mut position = game.start(0).unwrap();
    for pit in pits {
        let index = legal(&mut position)
            .iter()
            .position(|legal| legal == pit)
            .unwrap();
        position.play(index).unwrap();
    }
    position
}

#[test]
fn sowing_skips_the_starting_pit() {
    let game = awale_from([0, 0, 0, 0, 0, 12, 0, 0, 0, 0, 0, 0], 0);
    let position = after(&game, &[5]);
    // The twelfth seed passes over its own pit, and makes two in the next.
    assert_eq!(
        (seeds(&position), position.score(1)),
        ([1, 1, 1, 1, 1, 0, 0, 1, 1, 1, 1, 1], 2)
    );
}

#[test]
fn captures_of_two_and_three_run_backwards_within_the_other_row() {
    let game = awale_from([0, 0, 0, 0, 0, 4, 1, 3, 2, 1, 1, 0], 0);
    let position = after(&game, &[5]);
    assert_eq!(
        (seeds(&position), position.score(1)),
        ([0, 0, 0, 0, 0, 0, 2, 4, 0, 0, 1, 0], 5)
    );
    let game = awale_from([0, 0, 0, 0, 2, 1, 1, 0, 0, 0, 1, 0], 0);
    assert_eq!(
        seeds(&after(&game, &[4])),
        [0, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1, 0]
    );
}

#[test]
fn a_player_who_cannot_feed_is_counted_drawn_or_beaten_by_the_option() {
    // South sows its last seed, and North's five seeds cannot reach across.
    let seeds = [0, 0, 0, 0, 0, 1, 3, 1, 0, 0, 0, 0];
    for (item, ranking) in [
        ("Count", [2.0, 1.0]),
        ("Cancel", [1.5, 1.5]),
        ("Loss", [1.0, 2.0]),
    ] {
        let game = awale_under(
            &Settings::new().option(format!("Stalemate/{item}")),
            seeds,
            0,
        );
        assert_eq!(after(&game, &[5]).ranking().unwrap(), ranking, "{item}");
    }
}

#[test]
fn a_move_may_not_take_every_seed_and_must_feed_an_empty_row() {
    assert_eq!(
        legal(&mut after(
            &awale_from([1, 0, 0, 0, 0, 2, 1, 2, 0, 0, 0, 0], 0),
            &[]
        )),
        [0]
    );
    assert_eq!(
        legal(&mut after(
            &awale_from([5, 5, 0, 1, 0, 1, 0, 0, 0, 0, 0, 0], 0),
            &[]
        )),
        [1, 5]
    );
}

#[test]
fn twenty_five_seeds_win() {
    let ranking = |stored| {
        after(
            &awale_from([0, 0, 0, 0, 0, 1, 1, 0, 0, 9, 0, 0], stored),
            &[5],
        )
        .ranking()
    };
    assert_eq!([22, 23].map(ranking), [None, Some(vec![1.0, 2.0])]);
}

#[test]
fn an_endless_cycle_gives_each_side_its_own_row() {
    // Two seeds chase each other round the board, and every move is forced.
    let game = awale_from([0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1], 0);
    let mut position = game.start(0).unwrap();
    position.playout().unwrap();
    // A lap takes twelve plies, so the repetition comes in the second.
    assert_eq!(position.plies() / 12, 1);
    assert_eq!(
        (position.ranking(), position.score(1), position.score(2)),
        (Some(vec![1.5, 1.5]), 1, 1)
    );
}

/// The board and the seeds captured after a sowing, if it is legal.
fn sown(mut board: [usize; 12], pit: usize) -> Option<([usize; 12], usize)> {
    let is_rivals = |other: usize| other / 6 != pit / 6;
    let hand = std::mem::take(&mut board[pit]);
    let holes = (pit..)
        .map(|hole| hole % 12)
        .filter(|&hole| hole != pit)
        .take(hand);
    let last = holes.inspect(|&hole| board[hole] += 1).last()?;
    let reaped: Vec<usize> = (0..=last)
        .rev()
        .take_while(|&hole| is_rivals(hole) && (2..=3).contains(&board[hole]))
        .collect();
    let captured = reaped
        .iter()
        .map(|&hole| std::mem::take(&mut board[hole]))
        .sum();
    (0..12)
        .any(|hole| is_rivals(hole) && board[hole] > 0)
        .then_some((board, captured))
}

#[test]
fn random_games_follow_the_rules_to_every_kind_of_end() {
    let (game, mut endings) = (Game::bundled("awale").unwrap(), HashSet::new());
    for seed in 0..300 {
        let (mut position, mut board, mut scores) = (game.start(seed).unwrap(), [4; 12], [0; 2]);
        let mut seen = HashSet::new();
        let ending = loop {
            let side = position.plies() % 2;
            let moves: Vec<usize> = (6 * side..6 * side + 6)
                .filter(|&pit| sown(board, pit).is_some())
                .collect();
            match () {
                () if scores.iter().any(|&score| score >= 25) => break "won",
                () if moves.is_empty() => break "stuck",
                () if !seen.insert((board, side)) => break "cycle",
                () => {}
            }
            let mut offered = legal(&mut position);
            offered.sort_unstable();
            assert_eq!(offered, moves, "seed {seed}, {board:?}");
            let site = position.play_random().unwrap().from();
            let (next, captured) = sown(
                board,
                PITS.iter().position(|&pit| site == Some(pit)).unwrap(),
            )
            .unwrap();
            (board, scores[side]) = (next, scores[side] + captured);
            assert_eq!(seeds(&position), board);
        };
        if ending != "won" {
            (0..12).for_each(|pit| scores[pit / 6] += board[pit]);
        }
        let first = 1.5 - 0.5 * f64::from(scores[0].cmp(&scores[1]) as i8);
        assert_eq!(
            position.ranking(),
            Some(vec![first, 3.0 - first]),
            "seed {seed}, {ending}"
        );
        assert_eq!([1, 2].map(|player| position.score(player) as usize), scores);
        endings.insert(ending);
    }
    assert_eq!(endings.len(), 3, "{endings:?}");
}
