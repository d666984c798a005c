//! Each back end, with the passes, against the evaluator on the program as it was lowered.
//!
//! `GDC_LIBRARY` names a folder of games for the ignored test, and `GDC_GAMES` may list parts of the paths to take from
//! it, with commas between. `GDC_PLIES` is how far each is played, and `GDC_SEED` chooses the moves.

mod backends;
mod batches;
mod cases;
mod generated;
mod playouts;
mod plies;
mod uniformity;

use cases::*;
use gdc::{Settings, Source};
use gdc_codegen::{Backend, PASSES};
use generated::generated;
use playouts::replay_playout;
use plies::compare_plies;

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
fn generated_games_that_suppose_their_moves_play_alike() {
    assert_alike(
        &(0..60)
            .map(|seed| generated("supposing", seed))
            .collect::<Vec<_>>(),
        1,
        60,
    );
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
