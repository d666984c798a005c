//! Action numbers, observations, explicit chance and saved positions.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use gdc::engine::{Game, stream};
use gdc::{Backend, Episode, Move, Position, Settings, Source};
use rayon::prelude::*;

fn fault(name: &str) -> gdc::Game {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/faults");
    gdc::Game::compile(&Source::read(path.join(name)).unwrap(), &Settings::new()).unwrap()
}

/// Kuhn poker, with the undealt card face down.
fn kuhn() -> gdc::Game {
    let hidden = "(deal Cards 1) (set Hidden at:1 to:P1) (set Hidden at:1 to:P2)";
    let text = include_str!("../faults/kuhn.lud").replace("(deal Cards 1)", hidden);
    gdc::Game::compile(&Source::new("kuhn", text), &Settings::new()).unwrap()
}

fn every_game() -> Vec<gdc::Game> {
    let bundled = Source::bundled_games().map(|(_, name)| gdc::Game::bundled(name).unwrap());
    let odd = ["hidden-leak.lud", "same-text.lud", "odds.lud"];
    bundled.chain(odd.map(fault)).chain([kuhn()]).collect()
}

fn observation(position: &Position, player: usize) -> Vec<f32> {
    let mut tensor = vec![f32::NAN; position.game().observations().size()];
    position.observe(player, &mut tensor);
    tensor
}

/// What random play showed of a game's numbers.
#[derive(Default)]
struct Tally {
    plies: usize,
    moves: usize,
    /// Those whose number does not stand for their sites.
    strays: usize,
    worlds: usize,
}

/// Plays at random, and holds each position to the laws of its numbers, its observations and its saved form.
fn audit(game: &Game, seed: u64, plies: usize, tally: &mut Tally) -> Result<(), String> {
    let text = |error: gdc::PlayError| error.summary();
    let (space, mut legal) = (game.actions().map_err(text)?, Vec::new());
    let mut position = game.start(seed).map_err(text)?;
    while !position.is_over() && position.plies() < plies {
        let ply = position.plies();
        let require = |holds: bool, what: &str| match holds {
            true => Ok(()),
            false => Err(format!("seed {seed}, ply {ply}: {what}")),
        };
        // A fault in the rules, such as too many steps, ends a game and is none of the numbers'.
        if position.move_count().is_err() {
            break;
        }
        position.number_moves(&mut legal).map_err(text)?;
        let numbers: Vec<usize> = legal.iter().map(|each| each.action as usize).collect();
        require(
            numbers.is_sorted_by(|a, b| a < b),
            "two moves share a number",
        )?;
        require(
            numbers.last() < Some(&space.count()),
            "a number is too great",
        )?;

        let moves = position.moves().map_err(text)?;
        let whole = |index: usize| {
            let it = position.listed_move(index);
            let actions: Vec<_> = position.actions_of(index).collect();
            format!("{:?}", (it.label, it.mover, it.sites, it.levels, actions))
        };
        let numbered: HashSet<_> = legal.iter().map(|it| whole(it.index as usize)).collect();
        require(numbered.len() == legal.len(), "one move has two numbers")?;
        if legal.len() < moves.len() {
            let is_numbered = |index| numbered.contains(&whole(index));
            require((0..moves.len()).all(is_numbered), "a move has no number")?;
        }
        for each in legal.iter().filter(|_| !game.is_match()) {
            let (chosen, name) = (moves[each.index as usize], space.name(each.action as usize));
            let name = name.unwrap_or_default();
            let sites = name.split(" #").next().unwrap_or_default();
            let has_sites = chosen.from().is_some() && chosen.to().is_some();
            let is_misnamed = has_sites && sites != position.short_text(chosen);
            // Sites of two types may have one name, which a move gives twice and a number once.
            tally.strays += usize::from(
                name.starts_with("spare") || is_misnamed && chosen.on[0] == chosen.on[1],
            );
        }
        (tally.plies, tally.moves) = (tally.plies + 1, tally.moves + legal.len());

        if ply.is_power_of_two() || ply == 0 {
            let saved = serde_json::to_string(&position).unwrap();
            let restored = game.restore(serde_json::from_str(&saved).unwrap());
            let mut restored = restored.map_err(text)?;
            require(restored == position, "it is restored as another position")?;
            let known = |it: &Position| it.information_state(1);
            require(known(&restored) == known(&position), "its past is lost")?;
            let mut original = position.clone();
            let played = [&mut restored, &mut original].map(|it| it.play_randomly(4).is_ok());
            require(!played[0] || restored == original, "its dice are lost")?;
            let reads_back = |each: &Move| each.to_string().parse().ok() == Some(*each);
            require(moves.iter().all(reads_back), "a move does not parse back")?;
        }
        if game.has_unknowns() && (ply < 8 || ply % 8 == 0 && ply <= 32) {
            for player in 1..=game.players() {
                let world = gdc::engine::Belief::default().draw(&mut position, player, seed);
                let (world, is_exact) = world.map_err(text)?;
                let seen = |it: &Position| (observation(it, player), it.view(player));
                require(
                    !is_exact || seen(&world) == seen(&position),
                    "a secret shows",
                )?;
                tally.worlds += usize::from(is_exact && game.hides_information());
            }
        }
        let chosen = legal[stream(seed, ply as u64) as usize % legal.len()];
        if position.advance(chosen.index as usize).is_err() {
            break;
        }
    }
    Ok(())
}

#[test]
fn numbers_observations_and_saving_hold_in_random_play() {
    let mut worlds = 0;
    for game in every_game() {
        let mut tally = Tally::default();
        for seed in 0..2 {
            assert_eq!(audit(&game, seed, 150, &mut tally), Ok(()), "{game:?}");
        }
        assert_eq!(tally.strays, 0, "{game:?}");
        worlds += tally.worlds;
    }
    assert!(worlds > 10);
}

fn games_under(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().unwrap().map(|it| it.unwrap().path());
    let games = entries.flat_map(|path| match path.is_dir() {
        true => games_under(&path),
        false => vec![path],
    });
    let mut games: Vec<_> = games.collect();
    games.retain(|path| path.extension().is_some_and(|it| it == "lud"));
    games.sort();
    games
}

/// Prints a row for each game: its actions, the size of its observations, and the [`Tally`].
#[test]
#[ignore = "needs a folder of games in GDC_LIBRARY"]
fn numbers_observations_and_saving_hold_in_a_library() {
    let (folder, settings) = (std::env::var("GDC_LIBRARY").unwrap(), Settings::new());
    let settings = settings.backend(Backend::Closures);
    let failure = |path: &PathBuf| {
        let game = gdc::Game::compile(&Source::read(path).unwrap(), &settings).ok()?;
        let (name, mut tally) = (path.file_stem()?.display(), Tally::default());
        let started = std::time::Instant::now();
        let actions = game.actions().map_or(0, |space| space.count());
        let analysed = started.elapsed().as_millis();
        let outcome = audit(&game, 0, 200, &mut tally);
        let Tally {
            plies,
            moves,
            strays,
            worlds,
        } = tally;
        let (sites, size) = (game.site_count(), game.observations().size());
        let played = started.elapsed().as_millis();
        println!(
            "{name}\t{sites}\t{actions}\t{size}\t{plies}\t{moves}\t{strays}\t{worlds}\t{analysed}\t{played}"
        );
        Some(format!("{name}: {}", outcome.err()?))
    };
    println!(
        "game\tsites\tactions\tobservation\tplies\tmoves\tstrays\tworlds\tms to number\tms in all"
    );
    let pool = rayon::ThreadPoolBuilder::new().stack_size(32 << 20).build();
    let games = games_under(Path::new(&folder));
    let failures: Vec<_> = (pool.unwrap()).install(|| {
        games
            .par_iter()
            .with_max_len(1)
            .filter_map(failure)
            .collect()
    });
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn the_numbers_are_those_that_the_rules_allow() {
    let count = |name| gdc::Game::bundled(name).unwrap().actions().unwrap().count();
    // Each has a pass too. In Breakthrough a side has 8 steps straight on and 14 aslant from each of 7 rows.
    assert_eq!(count("tic-tac-toe"), 9 + 1);
    assert_eq!(count("connect-four"), 42 + 1);
    assert_eq!(count("kalah"), 12 + 1);
    assert_eq!(count("breakthrough"), 2 * 7 * (8 + 14) + 1);
    // A knight has 336 leaps on a chessboard.
    assert!(count("knightthrough") <= 336 + 1);
    // A queen has 1,456 slides there.
    assert_eq!(count("lines-of-action"), 1456 + 1);
}

/// Trained networks depend on these. If one changes, raise `ActionSpace::VERSION` or `ObservationSpace::VERSION`.
#[test]
fn the_spaces_stay_as_they_are() {
    let describe = |game: gdc::Game| {
        let (actions, observations) = (game.actions().unwrap(), game.observations());
        let names: String = (0..actions.count())
            .flat_map(|it| actions.name(it))
            .collect();
        let digest = xxhash_rust::xxh3::xxh3_64(names.as_bytes()) as u32;
        let planes: Vec<_> = observations.planes().collect();
        let (name, count, shape) = (game.name(), actions.count(), observations.shape());
        format!(
            "{name}: {count} actions ({digest:08x}), {shape:?}: {}\n",
            planes.join(", ")
        )
    };
    let versions = (gdc::ActionSpace::VERSION, gdc::ObservationSpace::VERSION);
    let names = "amazons backgammon chess connect-four dots-and-boxes go hex international-draughts kalah \
        nine-mens-morris rock-paper-scissors towers tron";
    let games = names
        .split(' ')
        .map(|name| gdc::Game::bundled(name).unwrap());
    let games: String = games
        .chain([kuhn(), fault("same-text.lud")])
        .map(describe)
        .collect();
    insta::with_settings!({snapshot_path => "../../snapshots", prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!("spaces", format!("versions {versions:?}\n{games}"));
    });
}

#[test]
fn no_back_end_or_pass_changes_a_number_or_an_observation() {
    let plain = Settings::new().backend(Backend::Evaluator);
    let others = [
        Settings::new().backend(Backend::Native),
        Settings::new().skip_pass("paths").skip_pass("sets"),
    ];
    for name in ["chess", "backgammon", "towers", "international-draughts"] {
        let record = |settings: &Settings| {
            let game = gdc::Game::compile(&Source::bundled(name).unwrap(), settings).unwrap();
            let mut episode = Episode::new(game.start(3).unwrap()).unwrap().capped(40);
            let mut record = Vec::new();
            while let Some(mover) = episode.mover() {
                let legal: Vec<_> = episode.legal_actions().unwrap().collect();
                let chosen = legal[stream(1, record.len() as u64) as usize % legal.len()];
                record.push((legal, observation(episode.position(), mover)));
                episode.play(chosen).unwrap();
            }
            record
        };
        let expected = record(&plain);
        assert!(others.iter().all(|it| record(it) == expected), "{name}");
    }
}

#[test]
fn an_observation_is_laid_out_as_the_board() {
    let mut position = gdc::Game::bundled("tic-tac-toe").unwrap().start(0).unwrap();
    for text in ["A1", "C2", "B3"] {
        let chosen = position.parse_move(text).unwrap();
        position.play_move(chosen).unwrap();
    }
    let expected = ["100 000 010", "000 001 000", "111 111 111"].concat();
    let expected = expected.bytes().filter(u8::is_ascii_digit);
    let expected: Vec<f32> = expected.map(|digit| (digit - b'0').into()).collect();
    assert_eq!(observation(&position, 2), expected);
}

/// Every position in which a player is to move, with the probability that chance gives it.
fn decisions(episode: &Episode, probability: f64, found: &mut Vec<(Episode, f64)>) {
    let odds: HashMap<_, _> = (episode.chance().into_iter())
        .flat_map(|node| node.outcomes())
        .collect();
    found.extend(episode.mover().map(|_| (episode.clone(), probability)));
    for action in episode.legal_actions().unwrap() {
        let mut next = episode.clone();
        next.play(action).unwrap();
        decisions(
            &next,
            probability * odds.get(&action).unwrap_or(&1.0),
            found,
        );
    }
}

#[test]
fn kuhn_poker_has_six_deals_and_twelve_information_states() {
    let mut found = Vec::new();
    decisions(&Episode::explicit(&kuhn()).unwrap(), 1.0, &mut found);
    assert_eq!(found.len(), 6 * 4);
    assert!(found.iter().all(|it| (it.1 - 1.0 / 6.0).abs() < 1e-12));
    let mut states: HashMap<String, Vec<Vec<f32>>> = HashMap::new();
    for (episode, _) in &found {
        let (position, mover) = (episode.position(), episode.position().mover());
        let alike = states.entry(position.information_state(mover)).or_default();
        alike.push(observation(position, mover));
    }
    assert_eq!(states.len(), 12);
    assert!(states.values().all(|it| it.len() == 2 && it[0] == it[1]));
}

#[test]
fn explicit_dice_fall_each_way_once() {
    let game = gdc::Game::bundled("backgammon").unwrap();
    let mut found = Vec::new();
    decisions(
        &Episode::explicit(&game).unwrap().capped(1),
        1.0,
        &mut found,
    );
    let rolls: HashSet<_> = found
        .iter()
        .map(|it| it.0.position().view(1).dice)
        .collect();
    assert_eq!((found.len(), rolls.len()), (36, 36));
    let saved = serde_json::to_string(&found[20].0.save().unwrap()).unwrap();
    let restored = Episode::restore(&game, serde_json::from_str(&saved).unwrap()).unwrap();
    assert_eq!(restored.position().view(1).dice, [Some(4), Some(3)]);
}

#[test]
fn positions_are_equal_whatever_order_led_to_them() {
    fn is_sent<T: Send + Sync + 'static>(position: T) -> T {
        position
    }
    let after = |moves: [&str; 5]| {
        let mut position = gdc::Game::bundled("tic-tac-toe").unwrap().start(0).unwrap();
        for text in moves {
            let chosen = position.parse_move(text).unwrap();
            position.play_move(chosen).unwrap();
        }
        is_sent(position)
    };
    let one = after(["A1", "B2", "C3", "A2", "C2"]);
    #[expect(clippy::mutable_key_type, reason = "only caches change in a game")]
    let seen = HashSet::from([one]);
    assert!(seen.contains(&after(["C2", "A2", "A1", "B2", "C3"])));
    assert!(!seen.contains(&after(["A1", "B2", "C3", "A2", "C1"])));

    let game = gdc::Game::bundled("backgammon").unwrap();
    let (start, mut listed) = (game.start(1).unwrap(), game.start(1).unwrap());
    let roll = listed.dice().unwrap();
    assert_eq!(start, listed);
    for seed in 2..40 {
        let mut other = game.start(seed).unwrap();
        assert_eq!(other == start, other.dice().unwrap() == roll);
    }
}

#[test]
fn a_saved_position_opens_only_under_its_own_rules_and_version() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/position-1-kuhn.json");
    let stored = std::fs::read_to_string(path).unwrap();
    let restore = |game: &Game, text: &str| game.restore(serde_json::from_str(text).unwrap());
    let kuhn = kuhn();
    let mut position = restore(&kuhn, &stored).unwrap();
    assert_eq!((position.mover(), position.move_count().unwrap()), (2, 2));
    assert!(position.information_state(2).contains("after bet"));

    let refusal = |game: &Game, text: &str| restore(game, text).unwrap_err().to_string();
    assert!(refusal(&fault("odds.lud"), &stored).contains("not of these rules"));
    let later = stored.replace(r#""version":1"#, r#""version":2"#);
    assert!(refusal(&kuhn, &later).contains("version 2"));
    let damaged = stored.replace(r#""places":["#, r#""places":[[900,[[1,1,0,1,0,0]]],"#);
    assert!(refusal(&kuhn, &damaged).contains("damaged"));
}
