//! Reads `rules.txt`, which explains its own notation.

use std::collections::HashMap;
use std::sync::LazyLock;

use gdc_engine::Concepts;

/// By head, or by `:Type` for constants.
pub(super) static RULES: LazyLock<HashMap<&str, Vec<Rule>>> =
    LazyLock::new(|| read(include_str!("rules.txt")));

#[derive(Clone)]
pub(super) struct Rule {
    /// The Rust name of the only result type that it is for.
    pub(super) kind: Option<&'static str>,
    pub(super) adds: Concepts,
    pub(super) drops: Concepts,
    /// If it is given, what is also shown outside this place is not dropped.
    pub(super) within: Option<Place>,
    pub(super) tests: Vec<Test>,
}

/// Parameter names, from the outside in.
pub(super) type Place = Vec<&'static str>;

#[derive(Clone)]
pub(super) struct Test {
    pub(super) negated: bool,
    pub(super) place: Place,
    pub(super) question: Question,
}

#[derive(Clone)]
pub(super) enum Question {
    Given,
    Shows(Concepts),
    Is(Vec<String>),
    Above(i32),
    All(Concepts),
    Equals(Place),
}

fn place(text: &'static str) -> Place {
    text.split('.').filter(|step| !step.is_empty()).collect()
}

fn one_or_branch(name: &str) -> Concepts {
    name.strip_suffix('*')
        .map_or_else(|| Concepts::named([name]), Concepts::branch)
}

fn test(text: &'static str) -> Test {
    let (negated, text) = text
        .strip_prefix("not ")
        .map_or((false, text), |rest| (true, rest));
    let words: Vec<_> = text.split(' ').collect();
    let question = match words[1..] {
        [] => Question::Given,
        ["shows", names] => Question::Shows(Concepts::named(names.split('|'))),
        ["is", values] => Question::Is(
            values
                .split('|')
                .map(|value| value.replace('_', " "))
                .collect(),
        ),
        ["above", number] => Question::Above(number.parse().expect("`above` takes a number")),
        ["all", name] => Question::All(Concepts::named([name])),
        ["equals", other] => Question::Equals(place(other)),
        _ => panic!("`{text}` is no test"),
    };
    Test {
        negated,
        place: place(words[0]),
        question,
    }
}

fn read(text: &'static str) -> HashMap<&'static str, Vec<Rule>> {
    let mut rules: HashMap<_, Vec<_>> = HashMap::new();
    let (mut heads, mut kind) = ("", None);
    for line in text
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
    {
        if let Some(section) = line
            .strip_prefix('[')
            .and_then(|line| line.strip_suffix(']'))
        {
            (heads, kind) = section
                .split_once(" -> ")
                .map_or((section, None), |(heads, kind)| (heads, Some(kind)));
            continue;
        }
        let (names, tests) = line
            .split_once(" if ")
            .map_or((line, None), |(names, tests)| (names, Some(tests)));
        let (names, within) = names
            .split_once(" within ")
            .map_or((names, None), |(names, at)| (names, Some(place(at))));
        let dropped = names.split(' ').filter_map(|name| name.strip_prefix('-'));
        let rule = Rule {
            kind,
            adds: Concepts::named(names.split(' ').filter(|name| !name.starts_with('-'))),
            drops: dropped.map(one_or_branch).collect(),
            within,
            tests: tests
                .into_iter()
                .flat_map(|tests| tests.split(" and "))
                .map(test)
                .collect(),
        };
        for head in heads.split(" | ") {
            rules.entry(head).or_default().push(rule.clone());
        }
    }
    rules
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ludemes::LANGUAGE;

    #[test]
    fn rules_name_only_ludemes_and_parameters_that_exist() {
        let anywhere: Vec<_> = LANGUAGE
            .rows()
            .flat_map(|row| row.params)
            .map(|param| param.name())
            .collect();
        for (head, rules) in RULES.iter().filter(|(head, _)| !head.starts_with(':')) {
            assert!(
                LANGUAGE.rows().any(|row| row.heads.contains(head)),
                "no ludeme is called {head}"
            );
            let tests = rules.iter().flat_map(|rule| &rule.tests);
            let limits = rules.iter().filter_map(|rule| rule.within.as_ref());
            for step in tests.map(|test| &test.place).chain(limits).flatten() {
                assert!(
                    *step == "*" || anywhere.contains(step),
                    "{head}: no parameter is called {step}"
                );
            }
        }
    }

    #[test]
    fn rows_imply_only_concepts_that_exist() {
        let unknown = LANGUAGE
            .rows()
            .flat_map(|row| row.implies)
            .filter(|name| Concepts::find(name).is_none());
        assert_eq!(unknown.collect::<Vec<_>>(), Vec::<&&str>::new());
    }
}
