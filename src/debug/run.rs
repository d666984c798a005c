//! Runs a game's rule tests, and notes which of its rules they reach.

use std::collections::BTreeMap;
use std::sync::Arc;

use gdc_engine::schema::{Features, Place, Tally};
use gdc_engine::{Backend, Chance, PlayError, Position, Reason, Script, place_name};
use gdc_source::{Code, Diagnostic, Diagnostics, FileId, Remark, SourceFile, Sources, Span};

use super::Valued;
use super::arrangement::{Arrangement, Clause, Vocabulary};
use super::script::{self, Step, Test, Verb};
use crate::expand::Passage;
use crate::{Game, Settings, Source};

#[derive(serde::Serialize)]
pub(crate) struct Report {
    pub(crate) tests: Vec<Tested>,
    /// How many rules give a move, an effect or a result.
    pub(crate) rules: usize,
    /// Those that no test reaches, each with its opening text.
    pub(crate) unreached: Vec<Remark>,
}

#[derive(serde::Serialize)]
pub(crate) struct Tested {
    pub(crate) name: String,
    pub(crate) passed: bool,
    /// What went wrong, in the file of tests.
    pub(crate) failure: Option<Remark>,
    /// Why, in the rules.
    pub(crate) reasons: Vec<Reason>,
}

/// Why a test stopped.
enum Stop {
    Failed(Span, String, Vec<Reason>),
    /// The test or the game is wrongly written.
    Broken(Diagnostics),
}

/// By where it begins in the game's file: a rule, and whether a test has reached it.
type Coverage = BTreeMap<u32, (Remark, bool)>;

/// Fails if the file of tests or the game has an error.
pub(crate) fn run_tests(
    source: &Source,
    settings: &Settings,
    file: &SourceFile,
) -> Result<Report, Diagnostics> {
    let sources = Arc::new(Sources::new(file.clone()));
    let tests = script::parse(file).map_err(|it| Diagnostics::new(Arc::clone(&sources), it))?;
    // A few positions are not worth the passes.
    let settings = settings.clone().backend(Backend::Evaluator);
    let (mut coverage, mut tested) = (Coverage::new(), Vec::new());
    note_rules(&mut coverage, &Game::compile(source, &settings)?);
    for test in &tests {
        let (failure, reasons) = match run(source, &settings, &sources, test, &mut coverage) {
            Ok(()) => (None, Vec::new()),
            Err(Stop::Broken(errors)) => return Err(errors),
            Err(Stop::Failed(span, message, reasons)) => (
                Some(Remark::new(&sources, span, message, Vec::new())),
                reasons,
            ),
        };
        tested.push(Tested {
            name: file.text()[test.title.bytes.clone()].to_owned(),
            passed: failure.is_none(),
            failure,
            reasons,
        });
    }
    let rules = coverage.len();
    let unreached = coverage.into_values().filter(|rule| !rule.1);
    Ok(Report {
        tests: tested,
        rules,
        unreached: unreached.map(|rule| rule.0).collect(),
    })
}

fn note_rules(coverage: &mut Coverage, game: &Game) {
    let sources = game.description().sources();
    let rules = game.rules().into_iter().filter(|_| game.logic().is_none());
    for span in rules.filter_map(|span| sources.in_main_file(span)) {
        let opening = sources.main().text()[span.range()].lines().next();
        let opening = opening.unwrap_or_default().chars().take(80).collect();
        let rule = || (Remark::new(sources, span, opening, Vec::new()), false);
        coverage.entry(span.start).or_insert_with(rule);
    }
}

/// Has each die show one of these numbers, in every roll from here on.
pub(crate) fn fix_dice(position: &mut Position, numbers: &str) -> Result<(), String> {
    let schema = position.schema();
    let dice: Vec<i32> = schema.dice.iter().flat_map(|it| it.sites.clone()).collect();
    let words: Vec<&str> = numbers
        .split([' ', ',', '-'])
        .filter(|it| !it.is_empty())
        .collect();
    if words.len() != dice.len() {
        let (wanted, given) = (dice.len(), words.len());
        return Err(format!(
            "the game has {wanted} dice, and this gives {given}"
        ));
    }
    let face = |(&site, word): (&i32, &str)| {
        let faces = &schema.pieces[usize::from(position.state().site(site).what)].faces;
        let face = faces.iter().position(|&face| Ok(face) == word.parse());
        face.map(|face| face as u32)
            .ok_or(format!("the die has no face `{word}`"))
    };
    let faces = dice.iter().zip(words).map(face).collect::<Result<_, _>>()?;
    position.fix_chance(Script {
        dice: Some(faces),
        draw: None,
    });
    Ok(())
}

fn run(
    source: &Source,
    settings: &Settings,
    sources: &Arc<Sources>,
    test: &Test,
    coverage: &mut Coverage,
) -> Result<(), Stop> {
    let (file, mut settings, mut seed) = (sources.main(), settings.clone(), 0);
    for step in &test.set_up {
        let text = file.text()[step.bytes.clone()].trim_matches('"');
        match step.verb {
            Verb::Option => settings = settings.option(text),
            Verb::Ruleset => settings = settings.ruleset(text),
            Verb::Seed => seed = number(sources, step, text)?,
            _ => settings = settings.position_in(passage(file, step)),
        }
    }
    let game = Game::compile(source, &settings).map_err(Stop::Broken)?;
    note_rules(coverage, &game);
    let position = game.start_with(Chance::seeded(seed));
    let position = position.map_err(|error| failed(&test.title, &error))?;
    let mut run = Run {
        game,
        position,
        sources,
        coverage,
    };
    test.steps.iter().try_for_each(|step| run.step(step))
}

fn passage(file: &SourceFile, step: &Step) -> Passage {
    Passage {
        file: file.clone(),
        bytes: step.bytes.clone(),
    }
}

fn broken(sources: &Arc<Sources>, step: &Step, message: String) -> Stop {
    let error = Diagnostic::error(Code::BadTest, step.span(), message);
    Stop::Broken(Diagnostics::new(Arc::clone(sources), vec![error]))
}

fn number<T: std::str::FromStr>(
    sources: &Arc<Sources>,
    step: &Step,
    text: &str,
) -> Result<T, Stop> {
    (text.parse()).map_err(|_| broken(sources, step, format!("`{text}` is not a number")))
}

fn failed(step: &Step, error: &PlayError) -> Stop {
    Stop::Failed(step.span(), error.summary(), Vec::new())
}

struct Run<'a> {
    game: Game,
    position: Position,
    sources: &'a Arc<Sources>,
    coverage: &'a mut Coverage,
}

impl Run<'_> {
    fn step(&mut self, step: &Step) -> Result<(), Stop> {
        let sources = self.sources;
        let text = &sources.main().text()[step.bytes.clone()];
        let fail = |message: String, reasons| Err(Stop::Failed(step.span(), message, reasons));
        let faulted = |error: PlayError| failed(step, &error);
        match step.verb {
            Verb::Dice => {
                fix_dice(&mut self.position, text).map_err(|it| broken(sources, step, it))
            }
            Verb::After => self.play(step, text),
            Verb::Legal | Verb::Illegal | Verb::Moves => self.judge(step, text),
            Verb::Count => {
                let texts = self.position.move_texts().map_err(faulted)?;
                if texts.len() == number::<usize>(sources, step, text)? {
                    return Ok(());
                }
                fail(
                    format!("there are {} legal moves: {}", texts.len(), some(&texts)),
                    Vec::new(),
                )
            }
            Verb::Board => self.compare(step),
            Verb::Holds => {
                let asked = passage(sources.main(), step);
                let found = self.game.eval_passage(&mut self.position, &asked);
                match found.map_err(Stop::Broken)?.value {
                    Valued::Condition(true) => Ok(()),
                    Valued::Condition(false) => fail("this does not hold".to_owned(), Vec::new()),
                    _ => Err(broken(sources, step, "expected a condition".to_owned())),
                }
            }
            _ => {
                let Some(actual) = self.wrong_result(step, text)? else {
                    return Ok(());
                };
                fail(actual, self.position.why_ended().map_err(faulted)?.reasons)
            }
        }
    }

    fn reach(&mut self, step: &Step, index: usize) -> Result<(), Stop> {
        if self.game.is_match() || self.game.logic().is_some() {
            return Ok(());
        }
        let used = self.position.rules_used_by(index);
        let sources = self.game.description().sources();
        for span in used.map_err(|error| failed(step, &error))? {
            let start = sources.in_main_file(span).map(|span| span.start);
            if let Some(rule) = start.and_then(|start| self.coverage.get_mut(&start)) {
                rule.1 = true;
            }
        }
        Ok(())
    }

    fn play(&mut self, step: &Step, mut text: &str) -> Result<(), Stop> {
        while let Some(next) = self.position.next_typed(text).transpose() {
            let (index, rest) = next.map_err(|error| {
                let wanted = self.position.split_moves(text).into_iter().next();
                let why = wanted.and_then(|wanted| self.position.why(&wanted).ok());
                let reasons = why.filter(|why| !why.legal).map(|why| why.reasons);
                Stop::Failed(step.span(), error.summary(), reasons.unwrap_or_default())
            })?;
            self.reach(step, index)?;
            self.position
                .play(index)
                .map_err(|error| failed(step, &error))?;
            text = rest;
        }
        Ok(())
    }

    /// Checks that some moves are legal, that they are not, or that they are all that is.
    fn judge(&mut self, step: &Step, text: &str) -> Result<(), Stop> {
        let faulted = |error: PlayError| failed(step, &error);
        let mut left: Vec<_> = self
            .position
            .move_texts()
            .map_err(faulted)?
            .into_iter()
            .map(Some)
            .collect();
        for wanted in self.position.split_moves(text) {
            if !self.position.reads_as_move(&wanted) {
                let message = format!("`{wanted}` names no site of this board and no kind of move");
                return Err(broken(self.sources, step, message));
            }
            let meant = self.position.moves_meant_by(&wanted).map_err(faulted)?;
            if meant.is_empty() != (step.verb == Verb::Illegal) {
                let why = self.position.why(&wanted).map_err(faulted)?;
                return Err(Stop::Failed(step.span(), why.summary, why.reasons));
            }
            for index in meant {
                self.reach(step, index)?;
                left[index] = None;
            }
        }
        let left: Vec<String> = left.into_iter().flatten().collect();
        match left.first().filter(|_| step.verb == Verb::Moves) {
            None => Ok(()),
            Some(first) => {
                let why = self.position.why(first).map_err(faulted)?;
                let message = format!("these are legal too: {}", some(&left));
                Err(Stop::Failed(step.span(), message, why.reasons))
            }
        }
    }

    /// What the result is, unless it is as the step says.
    fn wrong_result(&self, step: &Step, text: &str) -> Result<Option<String>, Stop> {
        let (position, text) = (&self.position, text.to_lowercase());
        let words = text
            .split([' ', ','])
            .filter(|it| !matches!(*it, "" | "and"));
        let words: Vec<&str> = words.collect();
        let mut actual = match position.is_over() {
            true => position.result_in_words(),
            false => "the game is not over".to_owned(),
        };
        let player = |word: &&str| {
            let number = word.strip_prefix('p').and_then(|it| it.parse().ok());
            number.filter(|it| (1..=self.game.players()).contains(it))
        };
        let players = |words: &[&str]| words.iter().map(player).collect::<Option<Vec<usize>>>();
        let winners: Vec<usize> = position.winners().collect();
        let is_right = match words[..] {
            _ if step.verb == Verb::Payoffs => {
                let paid = position.payoffs();
                actual = paid
                    .as_ref()
                    .map_or(actual, |paid| format!("the payoffs are {paid:?}"));
                let wanted = words.iter().map(|word| number(self.sources, step, word));
                paid == Some(wanted.collect::<Result<Vec<f64>, _>>()?)
            }
            ["none"] => !position.is_over(),
            ["draw"] => position.is_over() && winners.is_empty() && self.game.players() > 1,
            [ref who @ .., "win" | "wins"] if let Some(mut who) = players(who) => {
                who.sort_unstable();
                position.is_over() && who == winners
            }
            [who, "loses"] if let Some(who) = player(&who) => {
                let is_decided = !winners.is_empty() || self.game.players() == 1;
                position.is_over() && is_decided && !winners.contains(&who)
            }
            _ => {
                let message = "expected a result such as `P1 wins`, `P1 loses`, `draw` or `none`";
                return Err(broken(self.sources, step, message.to_owned()));
            }
        };
        Ok((!is_right).then_some(actual))
    }

    fn compare(&mut self, step: &Step) -> Result<(), Stop> {
        if self.game.settings().is_none() || self.game.is_match() {
            let message = "only a .lud game that is not a match has a board to compare";
            return Err(broken(self.sources, step, message.to_owned()));
        }
        let vocabulary = Vocabulary {
            setting: self.position.schema(),
            phases: self.game.phases().iter().map(|it| &*it.name).collect(),
            variables: &self.game.names().variables,
        };
        let (text, bytes) = (self.sources.main().text(), step.bytes.clone());
        let wanted = Arrangement::parse(text, FileId::MAIN, bytes, &vocabulary);
        let broken = |error: Box<_>| Diagnostics::new(Arc::clone(self.sources), vec![*error]);
        let wanted = wanted.map_err(|error| Stop::Broken(broken(error)))?;
        let Some((span, message)) = difference(&wanted, &self.position, &vocabulary) else {
            return Ok(());
        };
        let last = self.position.why_last_move().ok().flatten();
        Err(Stop::Failed(
            span.or(step.span()),
            message,
            last.into_iter().collect(),
        ))
    }
}

/// The first of many moves.
fn some(texts: &[String]) -> String {
    let more = if texts.len() > 20 { ", ..." } else { "" };
    texts[..texts.len().min(20)].join(", ") + more
}

/// The first thing about a position that is not as it is written, with the clause that says otherwise.
fn difference(
    wanted: &Arrangement,
    position: &Position,
    names: &Vocabulary,
) -> Option<(Span, String)> {
    let (schema, state) = (position.schema(), position.state());
    let is_stacking = schema.has(Features::STACKING);
    // By place, the kind, count and marks of each level.
    let mut stacks: BTreeMap<Place, (Span, Vec<_>)> = BTreeMap::new();
    for &(ref clause, span) in &wanted.clauses {
        let differs = match *clause {
            Clause::Pieces {
                what,
                ref places,
                count,
                marks,
            } => {
                let (levels, count) = if is_stacking { (count, 1) } else { (1, count) };
                for &place in places {
                    let stack = &mut stacks.entry(place).or_insert((span, Vec::new())).1;
                    stack.extend((0..levels).map(|_| (what, count, marks)));
                }
                None
            }
            Clause::Empty(ref places) => {
                stacks.extend(places.iter().map(|&place| (place, (span, Vec::new()))));
                None
            }
            Clause::Mover(player) => (position.mover() as i32 != player || position.is_over())
                .then(|| format!("the mover is P{}", position.mover())),
            Clause::Again => {
                (state.turn.prev != state.turn.mover).then(|| "the turn has passed".to_owned())
            }
            Clause::Last(ends) => {
                let sites = ends.map(|place| schema.layout.site_at(place).1);
                (sites != [state.turn.last.from, state.turn.last.to])
                    .then(|| "the last move was another".to_owned())
            }
            Clause::Score(player, score) => Some(state.tally(Tally::Score, player))
                .filter(|&actual| actual != score)
                .map(|actual| format!("P{player}'s score is {actual}")),
            Clause::Phase(player, phase) => (player.map_or(1..=schema.players, |it| it..=it))
                .map(|player| (player, state.tally(Tally::Phase, player).max(0)))
                .find(|&(_, actual)| actual != phase)
                .map(|(player, it)| {
                    format!("P{player} is in the phase {}", names.phases[it as usize])
                }),
            Clause::Variable(register, value) => Some(state.register(register))
                .filter(|&actual| actual != value)
                .map(|actual| format!("the variable is {actual}")),
        };
        if let Some(message) = differs {
            return Some((span, message));
        }
    }
    let board = (0..schema.layout.places() as Place).filter(|&place| {
        let (on, site) = schema.layout.site_at(place);
        wanted.is_whole && schema.layout.layer(on).on_board(site)
    });
    for place in board {
        stacks.entry(place).or_insert((Span::NONE, Vec::new()));
    }
    stacks.into_iter().find_map(|(place, (span, wanted))| {
        let actual: Vec<_> = state.stack(place).filter(|slot| slot.what != 0).collect();
        let is_same = actual.len() == wanted.len()
            && actual
                .iter()
                .zip(wanted)
                .all(|(slot, (what, count, marks))| {
                    let own = [slot.state, slot.rotation.into(), slot.value];
                    i32::from(slot.what) == what
                        && (is_stacking || slot.count == count)
                        && marks
                            .into_iter()
                            .zip(own)
                            .all(|(mark, own)| mark.is_none_or(|it| it == own))
                });
        let name = place_name(schema, place);
        (!is_same).then(|| {
            (
                span,
                format!("{name} {}", position.contents_in_words(place)),
            )
        })
    })
}
