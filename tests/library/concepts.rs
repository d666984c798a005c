//! What the bundled games are about, and what their moves do.

use gdc::{Concepts, Game, Settings, Source};

fn compile(name: &str) -> Game {
    Game::compile(&Source::bundled(name).unwrap(), &Settings::new()).unwrap()
}

#[test]
fn each_bundled_game_has_its_snapshot() {
    for (_, name) in Source::bundled_games() {
        insta::with_settings!({ snapshot_path => "../../snapshots/concepts", prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(name, compile(name).concepts());
        });
    }
}

#[test]
fn games_show_what_they_are_known_for() {
    for (name, has, lacks) in [
        (
            "tic-tac-toe",
            "AddDecision LineWin SquareShape TwoPlayer",
            "Capture Stochastic",
        ),
        (
            "hex",
            "HexTiling DiamondShape ConnectionWin",
            "SquareTiling Capture",
        ),
        (
            "go",
            "EncloseCapture PassDecision ScoringEnd Vertex",
            "StepDecision",
        ),
        (
            "chess",
            "CheckmateWin ReplacementCapture LeapDecision SlideDecision PromotionDecision",
            "HopCapture",
        ),
        ("english-draughts", "HopCapture DiagonalDirection", "Dice"),
        ("kalah", "Sow SowCCW MancalaTwoRows MancalaStores", "SowCW"),
        ("backgammon", "DiceD6 Stochastic Track Roll", "Sow"),
        ("tron", "Multiplayer", "TwoPlayer"),
        ("yavalath", "LineWin LineLoss", "Capture"),
    ] {
        let concepts = compile(name).concepts();
        has.split(' ')
            .for_each(|concept| assert!(concepts.contains(concept), "{name} lacks {concept}"));
        lacks
            .split(' ')
            .for_each(|concept| assert!(!concepts.contains(concept), "{name} has {concept}"));
    }
}

/// What the last of these moves did.
fn after(name: &str, moves: &str) -> Concepts {
    let game = compile(name);
    let mut position = game.start(0).unwrap();
    let play = |text| {
        let index = position
            .moves()
            .unwrap()
            .into_iter()
            .position(|each| position.describe(each) == text);
        position
            .play_watched(index.unwrap_or_else(|| panic!("{text} is not legal in {name}")))
            .unwrap()
    };
    moves
        .split(' ')
        .map(play)
        .collect::<Vec<_>>()
        .pop()
        .unwrap()
}

#[test]
fn a_move_shows_a_capture_only_when_it_takes_something() {
    for (name, quiet, taking, concept) in [
        ("chess", "E2-E4 D7-D5", "E4-D5", "ReplacementCapture"),
        ("chess", "E2-E4 A7-A6 E4-E5 D7-D5", "E5-D6", "RemoveEffect"),
        ("english-draughts", "C3-D4 F6-E5", "D4-F6", "HopCapture"),
        ("go", "A2 A1", "B1", "EncloseCapture"),
        (
            "tablut",
            "D1-D3 E4-H4 A4-C4 F5-F7",
            "F1-F3",
            "CustodialCapture",
        ),
    ] {
        assert!(!after(name, quiet).contains("Capture"), "{name}: {quiet}");
        let shown = after(name, &format!("{quiet} {taking}"));
        assert!(
            shown.contains("Capture") && shown.contains(concept),
            "{name}: {shown:?}"
        );
    }
}

#[test]
fn a_move_shows_how_it_went_and_whether_it_ended_the_game() {
    let names = |concepts: Concepts| concepts.names().collect::<std::collections::BTreeSet<_>>();
    assert_eq!(
        names(after("chess", "G1-F3")),
        ["LeapDecision", "LeapDecisionToEmpty"].into()
    );
    assert_eq!(
        names(after("tic-tac-toe", "A1 B1 A2 B2 A3")),
        ["AddDecision", "End"].into()
    );
    assert!(after("amazons", "D1-D2").contains("MoveAgain"));
    assert!(after("reversi", "E3").contains("CustodialCapture"));
}

#[test]
fn in_random_play_a_move_captures_just_when_the_other_side_loses_a_piece() {
    for name in [
        "breakthrough",
        "chess",
        "clobber",
        "english-draughts",
        "go",
        "konane",
        "nine-mens-morris",
        "tablut",
    ] {
        let game = compile(name);
        let mut position = game.start(0).unwrap();
        for ply in 0..300 {
            let (count, theirs) = (
                position.move_count().unwrap(),
                if position.mover() == 1 { '2' } else { '1' },
            );
            if count == 0 {
                break;
            }
            let pieces = |position: &gdc::Position| {
                let all = position.sites().into_iter().flat_map(|site| site.pieces);
                all.filter(|(name, _)| name.ends_with(theirs))
                    .map(|(_, count)| count)
                    .sum::<usize>()
            };
            let before = pieces(&position);
            let shown = position.play_watched(ply * 7919 % count).unwrap();
            assert_eq!(
                shown.contains("Capture"),
                pieces(&position) < before,
                "{name}, ply {ply}: {shown:?}"
            );
        }
    }
}
