//! The bundled games against published counts. Each file in `tests/perft` names a game, its options and the source.

use gdc::{Game, Settings, Source};

fn matches_published_counts(file: &str) {
    let field = |name: &'static str| {
        file.lines()
            .filter_map(move |line| line.strip_prefix(name)?.strip_prefix(' '))
    };
    let source = Source::bundled(field("game").next().unwrap().trim_end_matches(".lud")).unwrap();
    let game = Game::compile(
        &source,
        &field("option").fold(Settings::new(), Settings::option),
    )
    .unwrap();
    let published: Vec<u64> = field("perft")
        .flat_map(str::split_whitespace)
        .map(|count| count.parse().unwrap())
        .collect();
    assert!(!published.is_empty());
    assert_eq!(
        game.start(0).unwrap().perft(published.len()).unwrap(),
        published
    );
}

macro_rules! published {
    ($($test:ident $file:literal,)*) => {$(
        #[test]
        fn $test() {
            matches_published_counts(include_str!(concat!("../perft/", $file, ".txt")));
        }
    )*};
}

published! {
    chess "chess",
    chess_kiwipete "chess-kiwipete",
    chess_knight_fork "chess-knight-fork",
    chess_promotions "chess-promotions",
    chess_rook_ending "chess-rook-ending",
    connect_four "connect-four",
    english_draughts "english-draughts",
    international_draughts "international-draughts",
    reversi "reversi",
    tic_tac_toe "tic-tac-toe",
}

/// How many games from here end in a win for the first player, a win for the second, and a draw.
fn outcomes(position: &mut gdc::Position, totals: &mut [u32; 3]) {
    if let Some(ranking) = position.ranking() {
        totals[ranking.iter().position(|&place| place == 1.0).unwrap_or(2)] += 1;
    }
    for index in 0..position.move_count().unwrap() {
        position.play(index).unwrap();
        outcomes(position, totals);
        position.undo();
    }
}

#[test]
fn tic_tac_toe_has_255168_complete_games() {
    let game = Game::compile(&Source::bundled("tic-tac-toe").unwrap(), &Settings::new()).unwrap();
    let mut totals = [0; 3];
    outcomes(&mut game.start(0).unwrap(), &mut totals);
    assert_eq!(totals, [131_184, 77_904, 46_080]);
}
