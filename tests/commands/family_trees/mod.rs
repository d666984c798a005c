//! What `gdc map` gives a historian: support values, a table of their own, and what sets a branch apart.

mod evolution;
mod table;

use serde_json::{Value, json};

use crate::common::{Folder, Ran};

const GAMES: &str = "tic-tac-toe connect-four yavalath kalah awale breakthrough knightthrough";

fn map(folder: &Folder, arguments: &str) -> Ran {
    let line = format!("map {GAMES} --cache cache --trials 8 {arguments}");
    folder.run(&line.split_whitespace().collect::<Vec<_>>())
}

fn map_json(folder: &Folder, arguments: &str) -> Value {
    serde_json::from_str(&map(folder, &format!("--format json {arguments}")).ok()).unwrap()
}

#[test]
fn a_true_family_is_well_supported_in_every_format_and_told_by_its_traits() {
    let folder = Folder::new();
    let found = map_json(
        &folder,
        "--branch kalah --branch AWALE --out t.nwk --out t.nex --out t.svg --threads 1",
    );
    let branch = &found["branch"];
    let mut games: Vec<usize> = serde_json::from_value(branch["games"].clone()).unwrap();
    games.sort_unstable();
    assert_eq!(games, [3, 4]);
    let support = branch["support"].as_u64().unwrap();
    assert!(support >= 90, "{branch}");
    let sowing = json!({"trait": "sowing", "inside": 2, "outside": 0, "is_lacking": false});
    assert!(
        branch["traits"].as_array().unwrap().contains(&sowing),
        "{branch}"
    );

    // Each inner node but the root has a label, and NEXUS has the same ones.
    let labels = |text: String| -> Vec<u64> {
        let labels = text
            .split(')')
            .skip(1)
            .filter_map(|rest| rest.split_once(':'));
        labels.map(|(label, _)| label.parse().unwrap()).collect()
    };
    let newick = labels(folder.read("t.nwk"));
    assert!(newick.len() == 5 && newick.contains(&support), "{newick:?}");
    assert_eq!(labels(folder.read("t.nex")), newick);
    assert!(folder.read("t.svg").contains(&format!(">{support}</text>")));
    assert_eq!(map_json(&folder, "--threads 3")["newick"], found["newick"]);
}

#[test]
fn copies_of_one_game_give_no_support_to_any_order_among_them() {
    let folder = Folder::new();
    (1..=6).for_each(|copy| folder.write(&format!("g/{copy}.lud"), crate::common::TRIO));
    for metric in ["behaviour", "tf-idf"] {
        let ran = folder.run(&[
            "map",
            "g",
            "--no-cache",
            "--metric",
            metric,
            "--format",
            "json",
        ]);
        let found = &ran.json()[0];
        let forks = &found["forks"].as_array().unwrap()[..4];
        assert!(
            forks
                .iter()
                .all(|fork| fork["support"].as_u64().unwrap() < 50),
            "{found}"
        );
    }
}

#[test]
fn a_metric_with_nothing_to_resample_gives_no_support() {
    let ran = map(&Folder::new(), "--metric ludeme-edit --format json");
    assert!(ran.err.contains("no support values"), "{}", ran.err);
    assert_eq!(ran.json()[0]["forks"][0]["support"], Value::Null);
}
