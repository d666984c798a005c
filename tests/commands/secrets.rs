//! Agents know what their player can see, and nothing else.

use std::sync::{Arc, Mutex};

use crate::common::Folder;
use gdc::agents::{Agent, Strategy, Table};
use gdc::{Game, PlayError, Position, Settings, Source};

fn compile(text: &str) -> Game {
    Game::compile(&Source::new("test", text), &Settings::new())
        .unwrap_or_else(|errors| panic!("{errors}"))
}

/// P1 hides a ball on one of three sites, and P2 wins by pointing at it.
fn cups(start: &str, hiding: &str, found: &str) -> String {
    format!(
        r#"(game "Cups" (players 2)
        (equipment {{(board (rectangle 1 3)) (piece "Ball" P1) (piece "Cup" P1) (hand P1)}})
        (rules {start}
            (play (if (is Mover P1) {hiding} (move Select (from (sites Board)))))
            (end (if (is Mover P2) {{(if {found} (result P2 Win)) (if True (result P1 Win))}}))))"#
    )
}

/// Ways to write the game, each of which could give the ball away by another route.
fn games_of_cups() -> [String; 5] {
    let (ball, all_hidden) = (
        r#"(= (what at:(last To)) (id "Ball1"))"#,
        "(start (set Hidden (sites Board) to:P2))",
    );
    [
        cups(
            all_hidden,
            r#"(move Add (piece "Ball1") (to (sites Board)))"#,
            ball,
        ),
        // Only the ball's own site is hidden.
        cups(
            "",
            r#"(move Add (piece "Ball1") (to (sites Board)) (then (set Hidden at:(last To) to:P2)))"#,
            ball,
        ),
        // Three pieces appear that look alike.
        cups(
            "",
            r#"(move Add (piece "Ball1") (to (sites Board))
                (then (and (add (piece "Cup1") (to (sites Empty))) (set Hidden What (sites Board) to:P2))))"#,
            ball,
        ),
        cups(
            r#"(start (place "Ball1" (handSite P1)))"#,
            "(move (from (handSite P1)) (to (sites Board)) (then (set Hidden at:(last To) to:P2)))",
            ball,
        ),
        cups(
            all_hidden,
            r#"(move Select (from (sites Board)) (then (set Var "At" (last To))))"#,
            r#"(= (last To) (var "At"))"#,
        ),
    ]
}

/// How many of 300 games the second agent wins against one that hides at random.
fn finds(game: &Game, mut seeker: impl FnMut(u64) -> Box<dyn Agent>, at_a_table: bool) -> usize {
    let hider: Strategy = "random".parse().unwrap();
    let is_found = |&seed: &u64| {
        let (mut position, mut agents) = (
            game.start(seed).unwrap(),
            vec![hider.agent(seed), seeker(seed + 1000)],
        );
        if at_a_table {
            let mut table = Table::new(agents, seed);
            (0..2).for_each(|_| _ = table.play(&mut position).unwrap());
        } else {
            for mover in 0..2 {
                let chosen = agents[mover].choose(&mut position).unwrap();
                agents
                    .iter_mut()
                    .for_each(|agent| agent.observe(&mut position, chosen));
                position.play(chosen).unwrap();
            }
        }
        position.ranking().unwrap() == [2.0, 1.0]
    };
    (0..300).filter(is_found).count()
}

/// A third of 300, give or take four standard deviations.
const BY_LUCK: std::ops::RangeInclusive<usize> = 67..=133;

#[test]
fn no_agent_finds_a_ball_under_three_cups_but_by_luck() {
    for text in games_of_cups() {
        let game = compile(&text);
        for name in ["osla", "alphabeta", "mcts:iterations=50"] {
            let strategy: Strategy = name.parse().unwrap();
            let found = finds(&game, |seed| strategy.agent(seed), false);
            assert!(BY_LUCK.contains(&found), "{name} found {found} in\n{text}");
        }
    }
}

#[test]
fn a_ball_in_plain_sight_is_always_found() {
    let hiding = r#"(move Add (piece "Ball1") (to (sites Board)) (then (set Hidden Value at:(last To) to:P2)))"#;
    let game = compile(&cups("", hiding, "(is Occupied (last To))"));
    for name in ["osla", "alphabeta", "mcts:iterations=50"] {
        let strategy: Strategy = name.parse().unwrap();
        assert_eq!(
            finds(&game, |seed| strategy.agent(seed), false),
            300,
            "{name}"
        );
    }
}

/// Takes whatever it is shown for the truth.
enum Cheat {
    TriesEachMove,
    ReadsTheHistory,
    Listens(usize),
}

impl Agent for Cheat {
    fn choose(&mut self, position: &mut Position) -> Result<usize, PlayError> {
        let moves = position.moves()?;
        let site = match *self {
            Self::TriesEachMove => {
                let wins = |&index: &usize| {
                    let mut next = position.clone();
                    next.play(index).unwrap();
                    next.ranking().is_some_and(|ranking| ranking[1] == 1.0)
                };
                return Ok((0..moves.len()).find(wins).unwrap_or(0));
            }
            Self::ReadsTheHistory => position.history()[0].to(),
            Self::Listens(site) => Some(site),
        };
        Ok(moves.iter().position(|each| each.to() == site).unwrap())
    }

    fn observe(&mut self, position: &mut Position, chosen: usize) {
        if let Self::Listens(site) = self {
            *site = position.moves().unwrap()[chosen].to().unwrap();
        }
    }
}

const CHEATS: [fn(u64) -> Box<dyn Agent>; 3] = [
    |_| Box::new(Cheat::TriesEachMove),
    |_| Box::new(Cheat::ReadsTheHistory),
    |_| Box::new(Cheat::Listens(0)),
];

#[test]
fn a_table_keeps_secrets_from_an_agent_of_ones_own() {
    for (text, cheat) in games_of_cups()
        .iter()
        .flat_map(|text| CHEATS.map(|cheat| (text, cheat)))
    {
        let game = compile(text);
        assert_eq!(finds(&game, cheat, false), 300);
        assert!(BY_LUCK.contains(&finds(&game, cheat, true)), "{text}");
    }
}

#[test]
fn a_table_keeps_the_other_choice_of_a_simultaneous_round_secret() {
    let game = compile(
        r#"(game "Pennies" (players 2) (mode Simultaneous)
        (equipment {(board (rectangle 1 3)) (piece "Disc" Shared)})
        (rules
            (play (or (move Select (from (sites Board)) P1) (move Select (from (sites Board)) P2)))
            (end (if True (result P1 Win)))))"#,
    );
    for cheat in &CHEATS[1..] {
        let is_matched = |&seed: &u64| {
            let mut table = Table::new(
                vec![
                    "random".parse::<Strategy>().unwrap().agent(seed),
                    cheat(seed),
                ],
                seed + 1000,
            );
            let mut position = game.start(seed).unwrap();
            (0..2).for_each(|_| _ = table.play(&mut position).unwrap());
            position.history()[0].to() == position.history()[1].to()
        };
        assert!(BY_LUCK.contains(&(0..300).filter(is_matched).count()));
    }
}

#[test]
fn a_table_keeps_the_rolls_to_come_secret() {
    // P2 calls a site, and then a die picks one.
    let game = compile(
        r#"(game "Call" (players 2) (equipment {(board (rectangle 1 3)) (dice d:3 from:0 num:1)})
        (rules (play (move Select (from (sites Board)) (then (roll))))
            (end (if (is Mover P2) {(if (= (last To) (face 3)) (result P2 Win)) (if True (result P1 Win))}))))"#,
    );
    assert_eq!(finds(&game, CHEATS[0], false), 300);
    assert!(BY_LUCK.contains(&finds(&game, CHEATS[0], true)));
}

#[test]
fn a_world_keeps_what_can_be_deduced_and_varies_the_rest() {
    let game = compile(include_str!("../faults/hidden-leak.lud"));
    let mut position = game.start(0).unwrap();
    (0..5).for_each(|_| _ = position.play_random().unwrap());
    let own = |position: &Position| {
        position
            .sites()
            .into_iter()
            .filter(|site| site.pieces[0].0.ends_with('2'))
            .map(|site| format!("{site:?}"))
            .collect::<Vec<_>>()
    };
    let ids = |position: &Position| {
        position
            .sites()
            .into_iter()
            .map(|site| site.id)
            .collect::<Vec<_>>()
    };
    let mut layouts = std::collections::HashSet::new();
    let mut world = position.world(0).unwrap();
    for seed in 1..200 {
        // The legal moves tell which sites are taken.
        assert_eq!((own(&world), ids(&world)), (own(&position), ids(&position)));
        layouts.insert(format!("{:?}", world.sites()));
        world = world.world(seed).unwrap();
    }
    // Each of P1's three pieces is a bomb or a flag.
    assert_eq!(layouts.len(), 8);
}

#[test]
fn worlds_of_a_long_game_do_not_depend_on_what_is_hidden() {
    // P2 turns over one of twenty hidden tiles at a time, which no replay from a fresh shuffle is likely to match.
    let kinds: String = ('A'..='T')
        .map(|kind| format!(r#"(piece "Tile{kind}" P1)"#))
        .collect();
    let tiles: String = ('A'..='T')
        .map(|kind| format!(r#""Tile{kind}1" "#))
        .collect();
    let game = compile(&format!(
        r#"(game "Tiles" (players 2) (equipment {{(board (rectangle 1 20)) {kinds}}})
        (rules (start {{(place Random {{{tiles}}}) (set Hidden What (sites Board) to:P2)}})
            (play (if (is Mover P1) (move Pass)
                (move Select (from (sites Hidden What to:P2)) (then (set Hidden What at:(last To) False to:P2)))))
            (end (if (= (count Moves) 40) (result P1 Win)))))"#
    ));
    let mut position = game.start(3).unwrap();
    (0..31).for_each(|_| position.play(0).unwrap());
    let names = |position: &Position| {
        position
            .sites()
            .iter()
            .map(|site| site.pieces[0].0.to_owned())
            .collect::<Vec<_>>()
    };
    let (truth, mut right) = (names(&position), 0);
    for seed in 0..40 {
        let mut drawn = names(&position.world(seed).unwrap());
        assert_eq!(drawn[..15], truth[..15]);
        right += (15..20).filter(|&site| drawn[site] == truth[site]).count();
        drawn.sort();
        drawn.dedup();
        assert_eq!(drawn.len(), 20);
    }
    // Of 200 guesses among five tiles, 40 are right by luck.
    assert!((15..=70).contains(&right), "{right}");
}

#[test]
fn worlds_do_not_tell_which_piece_carries_a_hidden_value() {
    let game = compile(
        r#"(game "Courier" (players 2) (equipment {(board (square 4)) (piece "Disc" Each)})
        (rules (start {(place "Disc1" (sites Bottom)) (place "Disc2" (sites Top))})
            (play (if (= (count Moves) 0)
                (move Select (from (sites Occupied by:Mover))
                    (then (and (set Value at:(last To) 1) (set Hidden Value at:(last To) to:Next))))
                (if (is Mover P2) (move Pass)
                    (move Select (from (sites Occupied by:Mover) if:(= 1 (value Piece at:(from))))))))
            (end (if (= (count Moves) 9) (result P1 Win)))))"#,
    );
    let guesses = |carrier: usize| {
        let mut position = game.start(0).unwrap();
        position.play(carrier).unwrap();
        let guess = |seed| {
            let mut world = position.world(seed).unwrap();
            world.play(0).unwrap();
            world.moves().unwrap()[0].from()
        };
        (0..40).map(guess).collect::<Vec<_>>()
    };
    assert_eq!(guesses(0), guesses(3));
    assert_eq!(
        guesses(0)
            .iter()
            .collect::<std::collections::HashSet<_>>()
            .len(),
        4
    );
}

#[test]
fn in_kuhn_poker_the_other_card_is_either_of_those_unseen() {
    let face_down = include_str!("../faults/kuhn.lud").replace(
        "(deal Cards 1)",
        "(deal Cards 1) (set Hidden at:1 to:P1) (set Hidden at:1 to:P2)",
    );
    // With the undealt card face up, the other hand can be deduced.
    for (text, possible) in [(include_str!("../faults/kuhn.lud"), 1), (&face_down, 2)] {
        let game = compile(text);
        let mut position = game.start(5).unwrap();
        let deals: std::collections::HashSet<String> = (0..50)
            .map(|seed| format!("{:?}", position.world(seed).unwrap().sites()))
            .collect();
        assert!(deals.contains(&format!("{:?}", position.sites())));
        assert_eq!(deals.len(), possible);
    }
}

#[test]
fn an_agent_hears_of_every_move() {
    struct Counter(Arc<Mutex<usize>>);
    impl Agent for Counter {
        fn choose(&mut self, _: &mut Position) -> Result<usize, PlayError> {
            Ok(0)
        }
        fn observe(&mut self, position: &mut Position, chosen: usize) {
            assert!(chosen < position.move_count().unwrap());
            *self.0.lock().unwrap() += 1;
        }
    }
    let (game, heard) = (
        compile(include_str!("../faults/hidden-leak.lud")),
        Arc::new(Mutex::new(0)),
    );
    let mut table = Table::new(
        vec![
            Box::new(Counter(heard.clone())),
            "random".parse::<Strategy>().unwrap().agent(0),
        ],
        0,
    );
    let mut position = game.start(0).unwrap();
    while !position.is_over() {
        table.play(&mut position).unwrap();
    }
    assert_eq!(*heard.lock().unwrap(), 9);
}

#[test]
fn a_learner_cannot_learn_to_see_through_cups() {
    let folder = Folder::new();
    folder.write("cups.lud", &games_of_cups()[1]);
    folder
        .run(&[
            "train",
            "cups.lud",
            "--games",
            "100",
            "--rounds",
            "2",
            "--out",
            "model.json",
        ])
        .ok();
    let model: Strategy = folder.path("model.json").to_str().unwrap().parse().unwrap();
    assert!(BY_LUCK.contains(&finds(
        &compile(&games_of_cups()[1]),
        |seed| model.agent(seed),
        false
    )));
}
