use super::*;

#[test]
#[cfg(unix)]
fn no_control_character_is_passed_on() {
    const WILD: &str = "\x1b[2J\x07\x7f\u{9b}\u{202e}\u{2066}\u{fffe}";
    let (folder, file) = (Folder::new(), format!("in{WILD}/a{WILD}.lud"));
    let option = format!("(option \"S{WILD}\" <S> args:{{<n>}} {{(item \"x{WILD}\" <3> \"\")}})");
    let game = TRIO
        .replace("Trio", WILD)
        .replace("Disc", &format!("D{WILD}"))
        .replace("square 3", "square <S>")
        + &option;
    folder.write(&file, &game);
    folder.write(
        "bad.lud",
        game.replace("(is Line 3)", &format!("(\"W{WILD}\") // {WILD}\n")),
    );
    let mut texts = Vec::new();
    for line in [
        "check bad.lud",
        "check bad.lud --format json",
        "check bad.lud --format csv",
        "check GAME --explain-speed --option none",
        "check missing/GAME",
        "check --GAME",
        "concepts GAME",
        "fmt --check GAME",
        "structure GAME",
        "structure GAME --format csv",
        "playout GAME --trials 1 --concepts out/moves.csv",
        "tournament GAME --sweep --agents random --games 1 --no-cache --out out/t.html --plies out/t.csv",
        "render GAME --plies 3 --out out/a.svg",
        "render GAME --trial --out out/a.html",
        "render GAME --dot --out out/a.dot",
        "distance GAME nim --no-cache --trials 2",
        "distance GAME nim --no-cache --trials 2 --format json",
        "map GAME nim bad.lud --no-cache --trials 2 --out out/m.html --out out/m.svg --out out/m.nwk --out out/m.csv",
    ] {
        fs::create_dir_all(folder.path("out")).unwrap();
        let ran = run(&folder, &line.replace("GAME", &file));
        assert!(
            line.starts_with("render") || ran.out.len() + ran.err.len() > 0,
            "{line}"
        );
        texts.push((line.to_owned(), ran.out + &ran.err));
    }
    let written: Vec<_> = fs::read_dir(folder.path("out"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    assert_eq!(written.len(), 10);
    texts.extend(written.iter().map(|path| {
        (
            path.display().to_string(),
            fs::read_to_string(path).unwrap(),
        )
    }));
    for (origin, text) in texts {
        let is_wild = |character: char| WILD.contains(character) && !character.is_ascii_graphic();
        assert!(!text.contains(is_wild), "{origin}: {text:?}");
    }
    assert_eq!(
        folder.run(&["concepts", &file, "--format", "json"]).json()[0]["path"],
        file
    );
}

#[test]
fn newick_leaves_are_unique() {
    let folder = Folder::new();
    ["a/game.lud", "b/game.lud", "b/solo.lud"]
        .iter()
        .for_each(|name| folder.write(name, TRIO));
    run(
        &folder,
        "map a b a/game.lud --no-cache --trials 2 --out t.nwk",
    )
    .ok();
    let tree = folder.read("t.nwk");
    let mut leaves: Vec<_> = tree.split('\'').skip(1).step_by(2).collect();
    leaves.sort();
    assert_eq!(leaves, ["a/game", "a/game #2", "b/game", "solo"]);
}

#[test]
fn the_plotted_band_is_the_printed_interval() {
    let (folder, mut model) = (Folder::new(), serde_json::from_str::<Value>(MODEL).unwrap());
    model["curve"] = json!([
        {"games": 25, "value": 0.0, "interval": [0.0, 0.324]},
        {"games": 50, "value": 0.9, "interval": [0.6, 0.98]},
    ]);
    folder.write("m.json", model.to_string());
    run(&folder, "model m.json --plot curve.svg").ok();
    let text = folder.read("curve.svg");
    let svg = roxmltree::Document::parse(&text).unwrap();
    let tick = |label| {
        svg.descendants()
            .filter(|node| node.attribute("text-anchor") == Some("end"))
            .find(|node| node.text().map(str::trim) == Some(label))
            .unwrap()
            .attribute("y")
            .unwrap()
    };
    let [bottom, top] = ["0", "100"].map(|label| tick(label).parse::<f64>().unwrap());
    let band = svg
        .descendants()
        .find(|node| node.has_tag_name("polygon"))
        .unwrap()
        .attribute("points")
        .unwrap();
    let heights = band
        .split_whitespace()
        .map(|corner| corner.split_once(',').unwrap().1.parse::<f64>().unwrap());
    let percents: Vec<_> = heights
        .map(|y| 100.0 * (bottom - y) / (bottom - top))
        .collect();
    // Points are whole pixels, of some 700.
    let is_near = |(drawn, printed): (&f64, f64)| (drawn - printed).abs() < 0.3;
    assert!(
        percents.len() == 4 && percents.iter().zip([32.4, 98.0, 60.0, 0.0]).all(is_near),
        "{percents:?}"
    );
}
