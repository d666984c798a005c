//! The bundled chess beside cozy-chess, an engine written for that game alone.
//!
//! gdc takes two plies for a promotion, so each side's rate is in its own plies.

use std::hint::black_box;

use cozy_chess::{Board, Move};
use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use gdc::{Game, Position, Settings, Source};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// Few random games end this soon, by rules on which the two might differ.
const PLIES: usize = 100;

const DEPTH: u32 = 3;

fn legal(board: &Board, moves: &mut Vec<Move>) {
    moves.clear();
    board.generate_moves(|of_piece| {
        moves.extend(of_piece);
        false
    });
}

fn chess() -> Game {
    Game::compile(
        &Source::bundled("chess").expect("it is bundled"),
        &Settings::new(),
    )
    .expect("it compiles")
}

fn random_play(criterion: &mut Criterion) {
    let (game, mut group) = (chess(), criterion.benchmark_group("chess/random plies"));
    group.throughput(Throughput::Elements(PLIES as u64));
    let (start, mut seed) = (game.start(0).expect("it starts"), 0);
    let mut position = start.clone();
    group.bench_function("gdc", |bencher| {
        bencher.iter(|| {
            let mut left = PLIES;
            while left > 0 {
                seed += 1;
                position.clone_from(&start);
                position.reseed(seed);
                left -= position.roll_out(left).expect("no rule fails");
            }
        });
    });
    let (start, mut random, mut moves) = (
        Board::default(),
        Xoshiro256PlusPlus::seed_from_u64(0),
        Vec::new(),
    );
    group.bench_function("cozy-chess", |bencher| {
        bencher.iter(|| {
            let mut board = start.clone();
            for _ in 0..PLIES {
                legal(&board, &mut moves);
                if moves.is_empty() {
                    board = start.clone();
                    legal(&board, &mut moves);
                }
                board.play_unchecked(moves[random.random_range(0..moves.len())]);
            }
            board
        });
    });
}

fn perft(position: &mut Position, depth: u32) -> usize {
    let count = position.move_count().expect("no rule fails");
    let after = |index| {
        position.play(index).expect("the move is legal");
        let leaves = perft(position, depth - 1);
        position.undo();
        leaves
    };
    if depth == 1 {
        count
    } else {
        (0..count).map(after).sum()
    }
}

fn cozy_perft(board: &Board, depth: u32) -> usize {
    let mut leaves = 0;
    board.generate_moves(|of_piece| {
        let after = |chosen| {
            let mut next = board.clone();
            next.play_unchecked(chosen);
            cozy_perft(&next, depth - 1)
        };
        leaves += if depth == 1 {
            of_piece.len()
        } else {
            of_piece.into_iter().map(after).sum()
        };
        false
    });
    leaves
}

fn counting(criterion: &mut Criterion) {
    let (game, board, mut group) = (
        chess(),
        Board::default(),
        criterion.benchmark_group("chess/perft"),
    );
    let mut position = game.start(0).expect("it starts");
    assert_eq!(perft(&mut position, DEPTH), cozy_perft(&board, DEPTH));
    group.throughput(Throughput::Elements(cozy_perft(&board, DEPTH) as u64));
    group.bench_function("gdc", |bencher| {
        bencher.iter(|| perft(&mut position, black_box(DEPTH)))
    });
    group.bench_function("cozy-chess", |bencher| {
        bencher.iter(|| cozy_perft(&board, black_box(DEPTH)))
    });
}

criterion_group!(benches, random_play, counting);
criterion_main!(benches);
