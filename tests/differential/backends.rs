//! What must be the same whichever back end runs a game.

use std::time::{Duration, Instant};

use gdc::{Backend, Game, PlayError, Settings, Source};

const ALL: [Backend; 4] = [
    Backend::Evaluator,
    Backend::Closures,
    Backend::Native,
    Backend::Auto,
];

fn compiled(source: &Source, backend: Backend) -> Game {
    Game::compile(source, &Settings::new().backend(backend)).unwrap()
}

/// A game whose every move has this consequence, which is on line 3.
fn with_consequence(consequence: &str) -> Source {
    let text = format!(
        r#"(game "Faulty" (players 2) (equipment {{(board (square 3)) (piece "Disc" Each)}})
            (rules (play (move Add (to (sites Empty)) (then
                {consequence}
            ))) (end (if (is Full) (result Mover Win)))))"#
    );
    Source::new("faulty.lud", text)
}

fn fault_of(source: &Source, backend: Backend, seconds: Option<f64>) -> PlayError {
    let game = compiled(source, backend);
    let mut position = game.start(0).unwrap();
    position.set_deadline(seconds.map(|seconds| Instant::now() + Duration::from_secs_f64(seconds)));
    position.roll_out(usize::MAX).unwrap_err()
}

#[test]
fn a_fault_has_the_same_place_and_cause_on_every_back_end() {
    let faulty = [
        ("(set Var (/ 1 (- (count Moves) 2)))", "divides by zero"),
        (
            "(add (piece (+ 70 (last To))) (to 0))",
            "there is no piece number",
        ),
        (
            "(forEach Value min:(last To) max:2000000000 (set Var 1))",
            "a list of more than",
        ),
    ];
    for (consequence, cause) in faulty {
        let [expected, others @ ..] =
            ALL.map(|backend| fault_of(&with_consequence(consequence), backend, None).summary());
        assert!(
            expected.contains(cause) && expected.starts_with("line 3:"),
            "{expected}"
        );
        others
            .iter()
            .for_each(|summary| assert_eq!(*summary, expected));
    }
}

#[test]
fn a_rule_that_runs_away_is_stopped_in_that_rule_on_every_back_end() {
    let inner = "(forEach Value min:(value) max:300000 (if (= (* (value) (value)) (- -1 (last To))) (set Var 1)))";
    let source = with_consequence(&format!("(forEach Value min:0 max:300000 {inner})"));
    for backend in ALL {
        // On a busy machine a deadline may pass before the rule has begun.
        let fault = (0..10)
            .map(|doublings| fault_of(&source, backend, Some(0.01 * f64::from(1 << doublings))))
            .find(|fault| !fault.is_timeout() || fault.summary().starts_with("line 3:"))
            .unwrap_or_else(|| panic!("{backend:?} never blames the rule"));
        assert!(
            fault.is_timeout() && fault.summary().starts_with("line 3:"),
            "{backend:?}: {}",
            fault.summary()
        );
    }
    let [closures, native] = [Backend::Closures, Backend::Native]
        .map(|backend| fault_of(&source, backend, None).summary());
    assert!(
        closures.contains("may never finish") && closures.starts_with("line 3:"),
        "{closures}"
    );
    assert_eq!(native, closures);
}

#[test]
fn a_number_that_is_no_site_reads_as_empty_and_takes_no_piece_on_every_back_end() {
    for site in [
        "(* 100000 (+ 1 (last To)))",
        "(- -1 (last To))",
        "(+ 9 (last To))",
        "(- 2147483647 (last To))",
    ] {
        let source = with_consequence(&format!(
            "(and {{(addScore Mover (+ {{(what at:{site}) (count at:{site}) (count Sites in:(sites Around {site}))}}))
                (fromTo (from {site}) (to 0)) (remove {site}) (set State at:{site} 3)}})"
        ));
        for backend in ALL {
            let game = compiled(&source, backend);
            let mut position = game.start(1).unwrap();
            let plies = position.roll_out(usize::MAX).unwrap();
            assert_eq!(
                (plies, position.score(1), position.score(2)),
                (9, 0, 0),
                "{site} on {backend:?}"
            );
        }
    }
}

/// Long enough for the default to change from closures to native code, one rule after another, on the way.
#[test]
fn a_seed_gives_the_same_games_in_the_same_steps_before_and_after_rules_are_compiled() {
    for name in [
        "chess",
        "backgammon",
        "awale",
        "go",
        "international-draughts",
    ] {
        let source = Source::bundled(name).unwrap();
        let games = |backend, count| {
            let game = compiled(&source, backend);
            let play = |seed| {
                let mut position = game.start(seed).unwrap();
                (
                    position.roll_out(200).unwrap(),
                    position.state().key(),
                    position.effort(),
                )
            };
            (0..count).map(play).collect::<Vec<_>>()
        };
        let expected = games(Backend::Closures, 200);
        assert!(
            games(Backend::Auto, 200) == expected && games(Backend::Native, 20) == expected[..20],
            "{name}"
        );
        assert_eq!(games(Backend::Evaluator, 1)[0].1, expected[0].1, "{name}");
    }
}
