//! The agents `auto` and `ismcts`, and the standings of a tournament.

use std::collections::HashSet;

use gdc::agents::{Strategy, Table};
use gdc::{Game, Settings, Source};

use crate::common::Folder;
use crate::verdicts::{json_of, run};

/// The first agent's mean value over so many games, in each seat by turns.
fn score(game: &str, agents: [&str; 2], games: u64) -> f64 {
    score_at(&Game::bundled(game).unwrap(), agents, games)
}

fn score_at(game: &Game, agents: [&str; 2], games: u64) -> f64 {
    let mut total = 0.0;
    let agents = agents.map(|name| name.parse::<Strategy>().unwrap());
    for seed in 0..games {
        let seat = seed as usize % 2;
        let mut table = Table::of([&agents[seat], &agents[1 - seat]], seed);
        let mut position = game.start(seed).unwrap();
        while !position.is_over() {
            table.play(&mut position).unwrap();
        }
        total += position.value(position.player_in(1 + seat));
    }
    total / games as f64
}

#[test]
fn auto_holds_a_draw_against_perfect_play() {
    assert_eq!(score("tic-tac-toe", ["auto", "alphabeta:depth=9"], 6), 0.5);
}

#[test]
fn auto_beats_plain_mcts_at_capturing_sowing_and_making_lines() {
    let games = ["english-draughts", "kalah", "yavalath"];
    let scores = games.map(|game| score(game, ["auto:iterations=150", "mcts:iterations=150"], 6));
    assert!(scores.iter().sum::<f64>() >= 0.7 * 3.0, "{scores:?}");
}

fn compiled(text: &str) -> Game {
    Game::compile(&Source::new("test", text), &Settings::new()).unwrap()
}

#[test]
fn auto_sees_threats_on_a_board_too_large_for_playouts() {
    let agents = ["auto:iterations=60", "mcts:iterations=1000"];
    assert_eq!(score("gomoku", agents, 4), 1.0);
}

#[test]
fn auto_is_not_misled_by_sites_that_change_hands() {
    let flipping = compiled(
        r#"(game "Flip" (players 2) (equipment {(board (square 6)) (piece "Disc" Each)
                (regions P1 {(sites Top) (sites Bottom)}) (regions P2 {(sites Left) (sites Right)})})
            (rules (play (move Add (to (sites Empty)) (then (custodial (from (last To)) Adjacent
                    (between if:(is Enemy (who at:(between))) (apply (and (remove (between)) (add (piece (mover)) (to (between))))))
                    (to if:(is Friend (who at:(to))))))))
                (end (if (is Connected Orthogonal Mover) (result Mover Win)))))"#,
    );
    let found = score_at(
        &flipping,
        ["auto:iterations=200", "mcts:iterations=200"],
        30,
    );
    assert!(found > 0.55, "{found}");
}

#[test]
fn auto_corners_a_piece_that_keeps_out_of_reach() {
    let hunt = compiled(
        r#"(game "Hunt" (players 2) (equipment {(board (square 5)) (piece "Disc" Each (move Step Orthogonal (to if:(is Empty (to)))))})
            (rules (start {(place "Disc1" (sites Bottom)) (place "Disc2" 22)}) (play (forEach Piece))
                (end (if (no Moves P2) (result P1 Win)))))"#,
    );
    let agents = ["auto:iterations=100", "alphabeta:depth=4"];
    let agents = agents.map(|name| name.parse::<Strategy>().unwrap());
    for seed in 0..3 {
        let (mut table, mut position) = (Table::of(&agents, seed), hunt.start(0).unwrap());
        while !position.is_over() && position.plies() < 80 {
            table.play(&mut position).unwrap();
        }
        assert_eq!(position.ranking(), Some(vec![1.0, 2.0]), "seed {seed}");
    }
}

#[test]
fn auto_varies_its_games_with_the_seed_and_with_nothing_else() {
    let auto = "auto:iterations=30".parse::<Strategy>().unwrap();
    for name in ["english-draughts", "connect-four", "hex"] {
        let game = Game::bundled(name).unwrap();
        let opening = |seed| {
            let (mut table, mut position) = (Table::of([&auto], seed), game.start(0).unwrap());
            while position.plies() < 16 && !position.is_over() {
                table.play(&mut position).unwrap();
            }
            position.history().to_vec()
        };
        // The games of a rung are taken for independent samples.
        let openings: HashSet<_> = (0..20).map(opening).collect();
        assert!(openings.len() >= 15, "{name}: {}", openings.len());
        assert!(openings.contains(&opening(0)), "{name}");
    }
}

#[test]
fn auto_plays_every_kind_of_game() {
    for game in [
        "backgammon",
        "tron",
        "rock-paper-scissors",
        "domineering",
        "towers",
    ] {
        let (game, auto) = (
            Game::bundled(game).unwrap(),
            "auto:iterations=4".parse::<Strategy>().unwrap(),
        );
        let (mut table, mut position) = (Table::of([&auto], 0), game.start(0).unwrap());
        while !position.is_over() {
            table.play(&mut position).unwrap();
        }
        assert!(position.ranking().is_some());
    }
}

#[test]
fn at_poker_they_win_money_from_random_play() {
    assert!(score("leduc-poker", ["ismcts:iterations=60", "random"], 200) > 0.2);
    assert!(score("kuhn-poker", ["auto", "random"], 2000) > 0.05);
}

#[test]
fn their_choice_depends_on_their_own_card_and_not_on_the_others() {
    let game = Game::bundled("kuhn-poker").unwrap();
    for agent in ["auto", "ismcts:iterations=50"].map(|name| name.parse::<Strategy>().unwrap()) {
        let mut by_card = std::collections::HashMap::new();
        for deal in 0..30 {
            let mut position = game.start(deal).unwrap();
            let card = position
                .sites()
                .into_iter()
                .find(|site| site.id == "H2")
                .unwrap()
                .pieces[0]
                .0
                .to_owned();
            let choices: Vec<usize> = (0..12)
                .map(|seed| agent.agent(seed).choose(&mut position).unwrap())
                .collect();
            assert_eq!(
                *by_card.entry(card).or_insert(choices.clone()),
                choices,
                "{agent}"
            );
        }
        assert!(
            by_card.values().any(|choices| *choices != by_card["Card2"]),
            "{agent}"
        );
    }
}

#[test]
fn a_tournament_ranks_its_agents_alike_on_any_number_of_threads() {
    let folder = Folder::new();
    let command =
        "tournament connect-four --agents random,auto:iterations=30 --games 12 --no-cache";
    let [one, three] =
        [1, 3].map(|threads| json_of(&folder, &format!("{command} --threads {threads}")));
    assert_eq!(one, three);
    let (best, matchups) = (&one[0]["standings"][0], &one[0]["matchups"]);
    let count = |value: &serde_json::Value| value.as_f64().unwrap();
    let points = |at: usize, seat: usize| {
        count(&matchups[at]["wins"][seat]) + count(&matchups[at]["draws"]) / 2.0
    };
    assert!(
        best["agent"] == "auto:iterations=30"
            && best["games"] == 24
            && count(&best["interval"][0]) > 0.0
    );
    assert!((count(&best["score"]) - (points(1, 1) + points(2, 0)) / 24.0).abs() < 1e-9);
    let text = run(&folder, &format!("{command} --out page.html")).ok();
    assert!(text.contains("rating"));
    let page = folder.read("page.html");
    assert!(page.find("<h3>Standings</h3>").unwrap() < page.find("The starting position").unwrap());
}
