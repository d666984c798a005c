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

/// Checks a game with this board, these moves of its pieces and this rule of play. `-` marks what it must not show.
#[track_caller]
fn assert_shows(board: &str, moves: &str, play: &str, expected: &str) {
    let text = format!(
        r#"(game "Test" (players 2) (equipment {{{board} (piece "Disc" Each {moves})}})
            (rules (start (place "Disc1" 1)) (play {play}) (end (if (no Moves Next) (result Mover Win)))))"#
    );
    let game = Game::compile(&Source::new("test.lud", text), &Settings::new()).unwrap();
    for word in expected.split(' ') {
        let name = word.trim_start_matches('-');
        assert!(Concepts::all().contains(name), "{name}");
        assert_eq!(game.concepts().contains(name), name == word, "{name}");
    }
}

const SQUARE: &str = "(board (square 4))";
const EACH: &str = "(forEach Piece)";

// In these three, Ludii's concepts have the values that Ludii 1.3.12 gives to the same texts.

#[test]
fn a_reworked_board_has_its_tiling_under_another_name() {
    for (graph, expected) in [
        (
            "(rotate 45 (square 3))",
            "SquareShape SquareTiling -ReworkedBoard",
        ),
        (
            "(merge (square 3) (shift 2 0 (square 3)))",
            "-Shape -Tiling ReworkedSquareTiling",
        ),
        (
            "(scale 2 (remove (hex 3) cells:{0}))",
            "-Shape -Tiling ReworkedHexTiling -ReworkedSquareTiling",
        ),
    ] {
        assert_shows(&format!("(board {graph})"), "", "(move Pass)", expected);
    }
}

#[test]
fn where_ludii_misleads_the_fact_has_a_name_of_its_own() {
    let pits = r#"(mancalaBoard 2 4 (track "Round" "1,E,N,W" loop:True))"#;
    for (sow, expected) in [
        ("(sow)", "SowOriginFirst -SowIntoOrigin"),
        ("(sow origin:True)", "SowOriginFirst SowIntoOrigin"),
    ] {
        let play = format!("(move Select (from 1) (then {sow}))");
        assert_shows(pits, "", &play, expected);
    }
    for (slide, expected) in [
        (
            "(move Slide (to if:(is Enemy (who at:(to)))))",
            "-SlideDecisionToEmpty -SlideDecisionToEnemy -IsEmpty SlideOntoEmpty SlideOntoEnemy",
        ),
        (
            "(move Slide (between if:(is Empty (between))))",
            "SlideDecisionToEmpty SlideOntoEmpty -SlideOntoEnemy",
        ),
    ] {
        assert_shows(SQUARE, slide, EACH, expected);
    }
}

#[test]
fn conditions_and_directions_count_where_ludii_counts_them() {
    for (play, expected) in [
        (
            "(move (from 1) (to 2 if:(is Empty (to))))",
            "FromToDecisionEmpty -IsEmpty",
        ),
        (
            "(move (from 1 if:(is Empty 3)) (to 2 if:(is Empty (to))))",
            "IsEmpty",
        ),
        (
            "(move Add (to 2) (then (custodial (from (last To)))))",
            "IsFriend IsEnemy -AdjacentDirection",
        ),
        ("(move Add (to (expand (sites Top))))", "-AdjacentDirection"),
        (
            "(move Add (to (expand (sites Around 1))))",
            "AdjacentDirection",
        ),
    ] {
        assert_shows(SQUARE, "", play, expected);
    }
    let takes = "(move Step (to if:(is Enemy (who at:(to)))))";
    let stuck = "(if (not (can Move (forEach Piece))) (move Pass) (forEach Piece))";
    assert_shows(SQUARE, takes, EACH, "IsEnemy -IsFriend");
    assert_shows(SQUARE, takes, stuck, "IsEnemy IsFriend");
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
