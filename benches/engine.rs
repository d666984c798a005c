//! Compiling, random play and search, each beside the same rules under the reference evaluator.

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use gdc::{Backend, Game, Position, Settings, Source};

const GAMES: [&str; 9] = [
    "tic-tac-toe",
    "connect-four",
    "hex",
    "go",
    "reversi",
    "breakthrough",
    "chess",
    "english-draughts",
    "kalah",
];

fn source(name: &str) -> Source {
    Source::bundled(name).expect("the game is bundled")
}

/// Runs `measure` on each game, under each back end.
fn each_game(
    criterion: &mut Criterion,
    group: &str,
    mut measure: impl FnMut(&mut criterion::Bencher, Position),
) {
    for name in GAMES {
        let mut group = criterion.benchmark_group(format!("{group}/{name}"));
        for (label, backend) in [
            ("native", Backend::Native),
            ("closures", Backend::Closures),
            ("evaluator", Backend::Evaluator),
        ] {
            let game = Game::compile(&source(name), &Settings::new().backend(backend))
                .expect("the game compiles");
            group.bench_function(label, |bencher| {
                measure(bencher, game.start(0).expect("the game starts"))
            });
        }
    }
}

fn playouts(criterion: &mut Criterion) {
    each_game(criterion, "playout", |bencher, start| {
        let (mut position, mut seed) = (start.clone(), 0);
        bencher.iter(|| {
            seed += 1;
            position.clone_from(&start);
            position.reseed(seed);
            position.roll_out(usize::MAX)
        });
    });
}

/// Lists, plays and takes back every move to this depth.
fn walk(position: &mut Position, depth: u32) -> usize {
    if depth == 0 {
        return 1;
    }
    let after = |position: &mut Position, index| {
        position.play(index).expect("the move is legal");
        let leaves = walk(position, depth - 1);
        position.undo();
        leaves
    };
    (0..position.move_count().expect("the moves can be listed"))
        .map(|index| after(position, index))
        .sum()
}

fn search(criterion: &mut Criterion) {
    each_game(criterion, "search", |bencher, mut start| {
        bencher.iter(|| walk(&mut start, black_box(2)))
    });
}

fn compiling(criterion: &mut Criterion) {
    for name in GAMES {
        let source = source(name);
        criterion.bench_function(&format!("compile/{name}"), |bencher| {
            bencher.iter(|| Game::compile(&source, &Settings::new()))
        });
    }
}

criterion_group!(benches, playouts, search, compiling);
criterion_main!(benches);
