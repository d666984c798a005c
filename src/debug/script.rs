//! Reads a file of rule tests into its tests and their steps.

use std::ops::Range;

use gdc_source::{Code, Diagnostic, FileId, SourceFile, Span, list_of, nearest};

macro_rules! verbs {
    ($($verb:ident $word:literal),*) => {
        /// What a line begins with.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum Verb { $($verb),* }

        const VERBS: &[(&str, Verb)] = &[$(($word, Verb::$verb)),*];
    };
}

verbs!(
    Test "test", Option "option", Ruleset "ruleset", Position "position", Seed "seed", Dice "dice", After "after",
    Legal "legal", Illegal "illegal", Moves "moves", Count "count", Board "board", Holds "holds", Result "result",
    Payoffs "payoffs"
);

impl Verb {
    /// Whether it bears on how the game is compiled or begun.
    fn sets_up(self) -> bool {
        matches!(
            self,
            Self::Option | Self::Ruleset | Self::Position | Self::Seed
        )
    }

    fn asserts(self) -> bool {
        !self.sets_up() && !matches!(self, Self::Test | Self::Dice | Self::After)
    }
}

#[derive(Clone)]
pub(super) struct Step {
    pub(super) verb: Verb,
    /// Of what follows the verb.
    pub(super) bytes: Range<usize>,
}

impl Step {
    pub(super) fn span(&self) -> Span {
        Span::new(FileId::MAIN, self.bytes.clone())
    }
}

pub(super) struct Test {
    pub(super) title: Step,
    /// With those that come before the first test of the file.
    pub(super) set_up: Vec<Step>,
    pub(super) steps: Vec<Step>,
}

/// The bytes of each line, less its comment and the space around it. One that ends in `;` or `,` goes on.
fn lines(text: &str) -> Vec<Range<usize>> {
    let (mut lines, mut start) = (Vec::<Range<usize>>::new(), 0);
    let mut goes_on = false;
    for line in text.split_inclusive('\n') {
        let code = line.split_once("//").map_or(line, |(code, _)| code);
        let first = start + code.len() - code.trim_start().len();
        let (code, is_bare) = (code.trim(), code.len() == line.len());
        match lines.last_mut() {
            _ if code.is_empty() => {}
            Some(last) if goes_on && verb_of(code).is_none() => last.end = first + code.len(),
            _ => lines.push(first..first + code.len()),
        }
        goes_on = is_bare && code.ends_with([';', ',']);
        start += line.len();
    }
    lines
}

fn first_word(line: &str) -> &str {
    line.split_whitespace().next().unwrap_or_default()
}

fn verb_of(line: &str) -> Option<Verb> {
    let word = first_word(line).trim_end_matches(':');
    let known = VERBS.iter().find(|it| it.0.eq_ignore_ascii_case(word));
    known.map(|it| it.1)
}

pub(super) fn parse(file: &SourceFile) -> Result<Vec<Test>, Vec<Diagnostic>> {
    let (mut tests, mut shared, mut errors) = (Vec::<Test>::new(), Vec::new(), Vec::new());
    let error = |bytes, message: &str| {
        Diagnostic::error(Code::BadTest, Span::new(FileId::MAIN, bytes), message)
    };
    for bytes in lines(file.text()) {
        let (line, words) = (&file.text()[bytes.clone()], VERBS.iter().map(|it| it.0));
        let word = first_word(line);
        let head = bytes.start..bytes.start + word.len();
        let Some(verb) = verb_of(line) else {
            let unknown = error(head, &format!("no line of a test begins with `{word}`"));
            match nearest(word, words.clone()) {
                None => unknown.hint(format!("expected {}", list_of(words))),
                near => unknown.did_you_mean(near),
            }
            .add_to(&mut errors);
            continue;
        };
        let bytes = bytes.end - line[word.len()..].trim_start().len()..bytes.end;
        let (step, mut mistake) = (Step { verb, bytes }, None);
        match tests.last_mut() {
            _ if step.bytes.is_empty() => mistake = Some("something should follow this"),
            _ if verb == Verb::Test => tests.push(Test {
                title: step,
                set_up: shared.clone(),
                steps: Vec::new(),
            }),
            None if verb.sets_up() => shared.push(step),
            None => mistake = Some("this belongs in a test; begin one with `test NAME`"),
            Some(test) if !verb.sets_up() => test.steps.push(step),
            Some(test) if test.steps.iter().all(|it| it.verb == Verb::Dice) => {
                test.set_up.push(step)
            }
            Some(_) => mistake = Some("this must come before the test's moves and checks"),
        }
        if let Some(message) = mistake {
            error(head, message).add_to(&mut errors);
        }
    }
    let is_idle = |test: &&Test| !test.steps.iter().any(|step| step.verb.asserts());
    for test in tests
        .iter()
        .filter(is_idle)
        .take(usize::from(errors.is_empty()))
    {
        errors.push(error(test.title.bytes.clone(), "this test checks nothing"));
    }
    if tests.is_empty() && errors.is_empty() {
        errors.push(error(
            0..0,
            "the file holds no test; begin one with `test NAME`",
        ));
    }
    if errors.is_empty() {
        Ok(tests)
    } else {
        Err(errors)
    }
}
