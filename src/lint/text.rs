//! Lints on the file as written, which hold whatever options are chosen.

use std::collections::{HashMap, HashSet};

use gdc_source::{Code, Diagnostic};

use crate::expand::{Menu, tags_in};
use crate::syntax::{Bracket, Term, Tree};

fn text_of(tree: &Tree) -> Option<&str> {
    match &tree.term {
        Term::Word(text) | Term::Str(text) | Term::Label { name: text, .. } => Some(text),
        Term::Group(..) => None,
    }
}

fn all(trees: &[Tree]) -> impl Iterator<Item = &Tree> {
    trees.iter().flat_map(Tree::descendants)
}

/// The name and the body of a `(define ...)`.
fn define(tree: &Tree) -> Option<(&str, &Tree, &[Tree])> {
    let (name, body) = tree.form("define")?.split_first()?;
    Some((name.string()?, name, body))
}

/// `called` names the defines that expansion met, which covers any that are called by a pasted name.
pub(super) fn defines(trees: &[Tree], called: &HashSet<&str>, warn: &mut impl FnMut(Diagnostic)) {
    let declared: HashSet<_> = all(trees)
        .filter_map(define)
        .map(|(_, name, _)| name.span)
        .collect();
    let strings: HashSet<&str> = all(trees)
        .filter(|tree| !declared.contains(&tree.span))
        .filter_map(|tree| Some(&**tree.string()?))
        .collect();
    // A name with a tag or a parameter in it may become any name that starts and ends the same.
    let pasted = strings
        .iter()
        .filter_map(|text| Some((&text[..text.find(['<', '#'])?], text.contains(' '))));
    let prefixes: Vec<_> = pasted
        .filter(|&(prefix, prose)| !prose && !prefix.is_empty())
        .map(|(prefix, _)| prefix)
        .take(100)
        .collect();
    for (name, token, _) in all(trees).filter_map(define) {
        if !strings.contains(name)
            && !called.contains(name)
            && !prefixes.iter().any(|prefix| name.starts_with(prefix))
        {
            warn(Diagnostic::warning(
                Code::UnusedDefine,
                token.span,
                format!("the define \"{name}\" is never used"),
            ));
        }
    }

    // Only those outside any option are certain to be in force together.
    let mut first: HashMap<&str, (&Tree, usize)> = HashMap::new();
    for (name, token, body) in trees.iter().filter_map(define) {
        if let Some((earlier, _)) = first.get(name) {
            let message =
                format!("\"{name}\" is defined again here, and only the first definition counts");
            warn(
                Diagnostic::warning(Code::DuplicateDefine, token.span, message)
                    .related(earlier.span, "the first"),
            );
        } else {
            first.insert(name, (token, parameters_used(body)));
        }
    }
    for call in all(trees).filter_map(|tree| tree.group(Bracket::Round)) {
        let Some((name, &(token, used))) = call
            .first()
            .and_then(Tree::string)
            .and_then(|name| first.get_key_value(&**name))
        else {
            continue;
        };
        let arguments =
            call[1..].chunk_by(|tree, _| matches!(tree.term, Term::Label { attached: true, .. }));
        // A tag or a parameter may stand for nothing, and then the arguments after it move up.
        let is_certain = |argument: &&[Tree]| {
            !argument[0]
                .word()
                .is_some_and(|word| word.starts_with(['<', '#']))
        };
        if let Some(extra) = arguments
            .filter(is_certain)
            .skip(used)
            .find(|argument| argument[0].word() != Some("~"))
        {
            let takes = match used {
                0 => "no arguments".to_owned(),
                1 => "one argument".to_owned(),
                _ => format!("{used} arguments"),
            };
            let message = format!("\"{name}\" takes {takes}, so this one is dropped");
            warn(
                Diagnostic::warning(Code::DefineArguments, extra[0].span, message)
                    .related(token.span, "defined here"),
            );
        }
    }
}

/// The highest `#n` in a body. A tag might bring in any.
fn parameters_used(body: &[Tree]) -> usize {
    let highest = |text: &str| {
        let numbers = text
            .as_bytes()
            .windows(2)
            .filter(|pair| pair[0] == b'#' && pair[1].is_ascii_digit());
        numbers
            .map(|pair| usize::from(pair[1] - b'0'))
            .chain(tags_in(text).map(|_| usize::MAX))
            .max()
    };
    all(body)
        .filter_map(text_of)
        .filter_map(highest)
        .max()
        .unwrap_or(0)
}

pub(super) fn options(trees: &[Tree], menu: &Menu, warn: &mut impl FnMut(Diagnostic)) {
    // An option's own header names its tag and parameters without using them.
    let uses = trees.iter().flat_map(|tree| {
        all(tree
            .form("option")
            .and_then(|parts| parts.get(4..))
            .unwrap_or(std::slice::from_ref(tree)))
    });
    let tags = uses
        .filter_map(text_of)
        .flat_map(|text| tags_in(text).map(|tag| &text[tag.start + 1..tag.end - 1]));
    let used: HashSet<_> = tags.filter_map(|tag| tag.split(':').next()).collect();
    for category in &menu.categories {
        // An option whose items hold nothing only gives names to rulesets or to metadata.
        let has_content = category
            .items
            .iter()
            .flat_map(|item| &item.arguments)
            .any(|argument| !argument.is_empty());
        if has_content && !used.contains(category.tag.as_str()) {
            let message = format!(
                "the option \"{}\" has no effect, since `<{}>` is never used",
                category.name, category.tag
            );
            warn(Diagnostic::warning(
                Code::UnusedOption,
                category.span,
                message,
            ));
        }
        let wanted = category.parameters.len();
        for item in category
            .items
            .iter()
            .filter(|item| item.arguments.len() != wanted)
        {
            let message = format!(
                "this item gives {} of the option's {wanted} arguments",
                item.arguments.len()
            );
            let message = if item.arguments.len() < wanted {
                message
            } else {
                format!(
                    "this item has {} arguments, but the option takes {wanted}",
                    item.arguments.len()
                )
            };
            warn(
                Diagnostic::warning(Code::ItemArguments, item.span, message)
                    .related(category.span, "declared here"),
            );
        }
    }
    let settings = menu.rulesets.iter().flat_map(|ruleset| &ruleset.options);
    for (path, span) in settings
        .take(10_000)
        .filter(|(path, _)| menu.find(path).is_none())
        .take(Diagnostic::MAX_REPORTED)
    {
        let error = menu.unknown_item(path, *span);
        warn(Diagnostic {
            hints: error.hints,
            ..Diagnostic::warning(Code::BrokenRuleset, *span, error.message)
        });
    }
}
