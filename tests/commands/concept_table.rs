//! `gdc concepts --table`, against figures that are known from elsewhere.

use crate::common::Folder;

fn row(game: &str, trials: &str) -> serde_json::Value {
    let ran = Folder::new().run(&[
        "concepts", game, "--table", "--trials", trials, "--format", "json",
    ]);
    ran.json()[0]["concepts"].clone()
}

#[test]
fn random_tic_tac_toe_has_its_known_figures() {
    let row = row("tic-tac-toe", "2000");
    // Of all random games, 737 in 1,260 are won by the first player and 160 are drawn.
    for (column, expected, error) in [
        ("LineWin", 1.0, 0.0),
        ("Capture", 0.0, 0.0),
        ("NumCells", 9.0, 0.0),
        ("NumVertices", 16.0, 0.0),
        ("NumOrthogonalDirections", 24.0 / 9.0, 0.0001),
        ("AddDecisionFrequency", 1.0, 0.0),
        ("BranchingFactorMaximum", 9.0, 0.0),
        ("BranchingFactorChangeAverage", -1.0, 0.0),
        ("PieceNumberChangeLineBestFit", 1.0, 0.0),
        ("Drawishness", 160.0 / 1260.0, 0.025),
        ("LineWinFrequency", 1100.0 / 1260.0, 0.025),
        ("AdvantageP1", 817.0 / 1260.0, 0.03),
        ("DurationMoves", 7.626, 0.1),
    ] {
        let found = row[column].as_f64().unwrap();
        assert!((found - expected).abs() <= error, "{column} is {found}");
    }
}

#[test]
fn cards_and_moves_at_once_are_concepts() {
    assert_eq!(
        [
            &row("kuhn-poker", "0")["Card"],
            &row("kuhn-poker", "0")["Simultaneous"]
        ],
        [1.0, 0.0]
    );
    assert_eq!(row("rock-paper-scissors", "0")["Simultaneous"], 1.0);
}

#[test]
fn the_lead_changes_only_where_it_can() {
    // The pieces never meet, and the first player is always a step ahead.
    let race = r#"(game "Race" (players {(player N) (player N)})
        (equipment {(board (rectangle 9 2)) (piece "Pawn" Each ("StepQuietly" Forward))})
        (rules (start {(place "Pawn1" 0) (place "Pawn2" 1)}) (play (forEach Piece)) (end ("WinByReaching" (sites Top)))))"#;
    let ran = Folder::new().run_with_input(&["concepts", "-", "--table", "--format", "json"], race);
    let decided = &ran.json()[0]["concepts"];
    assert_eq!(
        [
            &decided["LeadChange"],
            &decided["Balance"],
            &decided["ReachWinFrequency"]
        ],
        [0.0, 0.0, 1.0]
    );
    assert!(row("nim", "8")["LeadChange"].is_number());
    assert!(row("kalah", "8")["DramaMaximum"].as_f64().unwrap() > 0.0);
}

#[test]
fn every_game_has_the_same_columns_on_any_number_of_threads() {
    let table = |threads| {
        let games = [
            "concepts",
            "hex",
            "hanoi",
            "backgammon",
            "--table",
            "--format",
            "csv",
            "--trials",
            "2",
        ];
        Folder::new()
            .run(&[&games[..], &["--threads", threads]].concat())
            .ok()
    };
    let widths: Vec<usize> = table("1")
        .lines()
        .map(|line| line.split(',').count())
        .collect();
    assert!(
        widths.len() == 4
            && widths
                .iter()
                .all(|&width| width == widths[0] && width >= 500)
    );
    assert_eq!(table("1"), table("3"));
}
