//! The user's table, however it was saved.

use serde_json::json;

use super::{map, map_json};
use crate::common::Folder;

/// Its places and dates are made up.
const CLEAN: &str = "game,place,date,share
tic-tac-toe,Côte Nord,1850,0.5
connect-four,Côte Nord,1974,1.25
yavalath,Côte Nord,2007,2
kalah,\"South, far\",-300,3.5
awale,\"South, far\",-1400,
breakthrough,East,1201-1300,1200.5
knightthrough,East,1500,7
";

#[test]
fn a_table_is_read_alike_however_it_was_saved() {
    let typed = "sep=;\r\nMy games;;;\r\n\r\nplace;Game;date;share;\r\nNowhere;Senet;3100 BC;1\r\n\
        Côte Nord ;Tic Tac Toe;c. 1850;0,5\r\ncôte nord;Connect Four;01/02/1974;1,25\r\n;;;\r\n\
        CÔTE NORD;yavalath.lud;2007-11-05;2\r\nSouth, far;KALAH;300 B.C.;3,5\r\n\
        South,  far;Awalé;1,400 BCE;n/a\r\nEast;Breakthrough;13th century;1.200,5\r\nEast;knightthrough;AD 1500;7\r\n";
    let latin: Vec<u8> = typed.chars().map(|letter| letter as u8).collect();
    let tabs = format!("\u{feff}{}", typed.replace(';', "\t"));
    let wide: Vec<u8> = tabs.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let folder = Folder::new();
    for bytes in [CLEAN.as_bytes(), &latin, &wide] {
        folder.write("t.csv", bytes);
        let fields = &map_json(&folder, "--table t.csv --replicates 0")["fields"];
        let (north, south) = ("Côte Nord", "South, far");
        assert_eq!(
            fields["place"],
            json!([north, north, north, south, south, "East", "East"])
        );
        assert_eq!(
            fields["date"],
            json!([
                "1850",
                "1974",
                "2007",
                "300 BCE",
                "1400 BCE",
                "1201 to 1300",
                "1500"
            ])
        );
        assert_eq!(
            fields["share"],
            json!(["0.5", "1.25", "2", "3.5", "", "1200.5", "7"])
        );
    }
}

#[test]
fn a_table_that_is_unclear_is_refused_with_the_cause() {
    let folder = Folder::new();
    let faults = [
        (
            CLEAN.replace("1974", "2/1/74"),
            "line 3: `2/1/74` under `date` is not a date",
        ),
        (CLEAN.replace('"', ""), "line 5: `3.5` has no heading"),
        (
            CLEAN.replace("East,1201", "\"East,1201"),
            "line 7: a quotation mark is never closed",
        ),
        (
            format!("{CLEAN}\nKalah,East,1,1\n"),
            "lines 5 and 10 say different things of `kalah`",
        ),
        (
            CLEAN.replace("share", "Place"),
            "two columns are called `Place`",
        ),
        (
            CLEAN.replace("game,place,date,share\n", ""),
            "needs a row of headings",
        ),
        (
            "game;size\nkalah;1,200\n".to_owned(),
            "line 2: `1,200` under `size` could have a decimal mark",
        ),
        (
            "game,lat,lon\nkalah,120,5\n".to_owned(),
            "`lat` must hold plain degrees",
        ),
        (
            "game,place\nchess,India\n".to_owned(),
            "no column names any of the games",
        ),
        ("PK\u{3}\u{4}\0".to_owned(), "save the sheet as CSV"),
    ];
    for (text, cause) in faults {
        folder.write("t.csv", text);
        let ran = map(&folder, "--table t.csv");
        assert!(
            ran.status == 2 && ran.err.contains(cause),
            "{cause}: {ran:?}"
        );
    }
    folder.write("t.csv", CLEAN);
    let ran = map(&folder, "--table t.csv --out t.csv");
    assert!(ran.err.contains("it is the table") && folder.read("t.csv") == CLEAN);
}

#[test]
fn fields_filter_order_and_are_tested() {
    let folder = Folder::new();
    folder.write("t.csv", CLEAN);
    let games = |only: &str| map_json(&folder, &format!("--table t.csv {only}"))["games"].clone();
    assert_eq!(
        games("--only Place=east"),
        json!(["breakthrough", "knightthrough"])
    );
    assert_eq!(
        games("--only date=500BC..1300"),
        json!(["kalah", "breakthrough"])
    );
    let mixed = "--only place=east --only place=south,far --only share=3..10";
    assert_eq!(games(mixed), json!(["kalah", "knightthrough"]));

    let found = map_json(
        &folder,
        "--table t.csv --order-by date --tree upgma --out t.svg",
    );
    let leaves: Vec<&str> = found["newick"]
        .as_str()
        .unwrap()
        .split('\'')
        .skip(1)
        .step_by(2)
        .collect();
    assert_eq!(
        leaves[..4],
        ["awale", "kalah", "breakthrough", "knightthrough"]
    );
    assert!(folder.read("t.svg").contains(">1 CE</text>"));
    // The places are the three families, which 2 of the 210 ways to deal them keep whole.
    let test = &found["mantel"][0];
    let [r, p] = ["r", "p"].map(|figure| test[figure].as_f64().unwrap());
    assert!(
        test["field"] == "place" && r > 0.8 && (0.002..0.02).contains(&p),
        "{test}"
    );
}
