//! A batch, which plays games of placing without a position, against single episodes under the evaluator.

use gdc::engine::{Batch, Row, stream};
use gdc::{Backend, Episode, Game, Settings, Source};

use crate::cases::bundled;
use crate::generated::generated;

const SLOTS: usize = 3;

/// Plays both at random for so many steps, and tells how many games ended; `None` unless the batch sketches them.
fn compare(source: &Source, steps: usize, max_plies: usize) -> Option<usize> {
    let compile = |backend| Game::compile(source, &Settings::new().backend(backend)).ok();
    let game = compile(Backend::Closures)?;
    let batch = Batch::new(&game, 0..SLOTS, 0, max_plies).ok();
    let mut batch = batch.filter(Batch::is_sketched)?;
    let start = Episode::new(compile(Backend::Evaluator)?.start(0).unwrap()).unwrap();
    let start = start.capped(max_plies);
    let (mut episodes, mut ended) = (vec![start.clone(); SLOTS], 0);
    let (size, count) = (game.observations().size(), game.actions().unwrap().count());
    for step in 0..steps {
        let (nth, draw) = (step % SLOTS, stream(1, step as u64) as usize);
        let episode = &mut episodes[nth];
        let legal: Vec<usize> = episode.legal_actions().unwrap().collect();
        let at = format!("step {step} of {}", source.text());
        let any = draw % (count + 1);
        assert_eq!(batch.check(nth, any).is_ok(), legal.contains(&any), "{at}");

        let mut got = (
            vec![9.0; size],
            vec![true; count],
            vec![9.0; game.players()],
        );
        let row = Row {
            observation: &mut got.0,
            mask: &mut got.1,
            rewards: &mut got.2,
        };
        let action = legal[draw % legal.len()];
        let is_over = batch.step(nth, action, row).unwrap();
        episode.play(action).unwrap();
        assert_eq!(is_over, episode.is_over(), "{at}");
        assert_eq!(batch.was_truncated(nth), episode.is_truncated(), "{at}");

        let mut wanted = (
            vec![0.0; size],
            vec![false; count],
            vec![0.0; game.players()],
        );
        if is_over {
            (1..)
                .zip(&mut wanted.2)
                .for_each(|(seat, it)| *it = episode.value(seat) as f32);
            (*episode, ended) = (start.clone(), ended + 1);
        }
        let seat = episode.mover().unwrap();
        episode.observe(seat, &mut wanted.0);
        (episode.legal_actions().unwrap()).for_each(|action| wanted.1[action] = true);
        assert_eq!((batch.seat_to_move(nth), got), (seat, wanted), "{at}");
        if step % 16 == 0 {
            let copy = batch.episode(nth);
            assert_eq!(copy.position().history(), episode.position().history());
        }
    }
    Some(ended)
}

#[test]
fn bundled_games_of_placing_step_alike_without_a_position() {
    let is_sketched = |source: &Source| {
        let ended = [usize::MAX, 7].map(|cap| compare(source, 1500, cap));
        ended.iter().all(|&ended| ended > Some(0))
    };
    let sketched: Vec<Source> = bundled().into_iter().filter(is_sketched).collect();
    for name in ["connect-four", "tic-tac-toe", "hex", "gomoku"] {
        let text = Source::bundled(name).unwrap();
        assert!(sketched.iter().any(|it| it.text() == text.text()), "{name}");
    }
}

#[test]
fn generated_games_of_placing_step_alike_without_a_position() {
    let each = (0..200).filter_map(|seed| compare(&generated("restricted", seed), 500, 60));
    let ended: Vec<usize> = each.collect();
    assert!(ended.len() > 60, "only {} are sketched", ended.len());
    assert!(ended.iter().all(|&ended| ended > 0));
}

#[test]
fn a_fault_stays_until_the_game_is_restarted() {
    let text = r#"(game "Fault" (players 2) (equipment {(board (square 3)) (piece "Disc" Each)})
        (rules (play (move Add (to (sites Empty))))
            (end {(if (is Line 3) (result Mover Win)) (if (< 9 (/ 1 (- 2 (count Moves)))) (result Mover Win))})))"#;
    let game = Game::compile(&Source::new("fault", text), &Settings::new()).unwrap();
    let mut batch = Batch::new(&game, 0..1, 0, usize::MAX).unwrap();
    let mut step = |action: Option<usize>| {
        let row = Row {
            observation: &mut vec![0.0; game.observations().size()],
            mask: &mut [false; 10],
            rewards: &mut [0.0; 2],
        };
        let outcome = match action {
            Some(action) => batch.step(0, action, row).map(drop),
            None => batch.restart(0, row),
        };
        outcome.is_err_and(|error| error.summary().contains("divides by zero"))
    };
    let failed = [Some(0), Some(1), Some(2), None, Some(2)].map(&mut step);
    assert_eq!(failed, [false, true, true, false, false]);
}

#[test]
#[ignore = "needs a folder of games in GDC_LIBRARY"]
fn a_librarys_games_of_placing_step_alike_without_a_position() {
    let files = walkdir::WalkDir::new(std::env::var("GDC_LIBRARY").unwrap());
    let sources = (files.into_iter()).filter_map(|file| Source::read(file.unwrap().path()).ok());
    let sketched = sources.filter(|source| compare(source, 2000, usize::MAX).is_some());
    let names: Vec<String> = sketched.map(|source| source.name().to_owned()).collect();
    println!("{} are sketched: {names:?}", names.len());
    assert!(!names.is_empty());
}
