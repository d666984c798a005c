//! Reads a file's options and rulesets, chooses among them, and fills in their tags.

use std::ops::Range;
use std::sync::Arc;

use gdc_source::{
    Code, Diagnostic, Expansion, ExpansionId, FileId, Origin, Reported, Span, list_of, nearest,
};

use super::splice::{Markers, Provenance, splice};
use super::{Context, Inputs};
use crate::syntax::{Bracket, Term, Tree};

/// The choices that a file offers.
#[derive(Debug, Default)]
pub(crate) struct Menu {
    pub(crate) categories: Vec<Category>,
    pub(crate) rulesets: Vec<Ruleset>,
}

/// `(option "Board Size" <Board> args:{<rows> <columns>} {(item ...) ...})`
#[derive(Debug)]
pub(crate) struct Category {
    pub(crate) name: Arc<str>,
    /// Without its angle brackets, like the parameters.
    pub(crate) tag: String,
    pub(crate) parameters: Vec<String>,
    pub(crate) items: Vec<Item>,
    /// Of the name.
    pub(crate) span: Span,
}

#[derive(Debug)]
pub(crate) struct Item {
    pub(crate) name: Arc<str>,
    pub(crate) arguments: Vec<Arc<[Tree]>>,
    /// The first item with the most stars is the default.
    stars: usize,
    /// Of the name.
    pub(crate) span: Span,
}

#[derive(Debug)]
pub(crate) struct Ruleset {
    pub(crate) name: Arc<str>,
    pub(crate) options: Vec<(Arc<str>, Span)>,
}

impl Category {
    pub(crate) fn default_item(&self) -> Option<&Item> {
        self.items.iter().rev().max_by_key(|item| item.stars)
    }

    /// As `--option` takes it.
    pub(crate) fn path_of(&self, item: &Item) -> String {
        format!("{}/{}", self.name, item.name)
    }

    fn read(cx: &mut Context, span: Span, parts: &[Tree]) -> Result<Category, Reported> {
        let mut malformed = |part: Option<&Tree>, what: &str| {
            let error =
                Diagnostic::error(Code::BadOption, part.map_or(span, |part| part.span), what);
            cx.report(
                error.hint("write `(option \"Size\" <Size> args:{<n>} {(item \"Small\" <3> \"Described.\") ...})`"),
            )
        };
        let tag_of = |tree: &Tree| {
            Some(
                tree.word()?
                    .strip_prefix('<')?
                    .strip_suffix('>')?
                    .to_owned(),
            )
        };
        let name = parts.first().and_then(Tree::string);
        let name = name
            .ok_or_else(|| malformed(parts.first(), "an option starts with its name in quotes"))?;
        let tag = parts.get(1).and_then(tag_of);
        let tag = tag.ok_or_else(|| {
            malformed(parts.get(1), "expected the option's tag, such as `<Size>`")
        })?;
        if !matches!(parts.get(2), Some(Tree { term: Term::Label { name, .. }, .. }) if &**name == "args")
        {
            return Err(malformed(
                parts.get(2),
                "expected `args:` after the option's tag",
            ));
        }
        let braces = |index: usize| parts.get(index).and_then(|part| part.group(Bracket::Curly));
        let declared = braces(3)
            .ok_or_else(|| malformed(parts.get(3), "expected the option's parameters in braces"))?;
        // Read as text, since Ludii passes over stray spaces and angle brackets here.
        let declared: String = declared.iter().map(Tree::to_string).collect();
        let parameters = tags_in(&declared)
            .map(|tag| declared[tag.start + 1..tag.end - 1].to_owned())
            .collect();
        let mut items: Vec<Item> = Vec::new();
        for tree in braces(4)
            .ok_or_else(|| malformed(parts.get(4), "expected the option's items in braces"))?
        {
            if let (Some(stars), Some(item)) = (stars(tree), items.last_mut()) {
                item.stars += stars;
                continue;
            }
            let parts = tree
                .form("item")
                .ok_or_else(|| malformed(Some(tree), "expected `(item ...)`"))?;
            let name = parts.first().and_then(Tree::string);
            let name = name
                .ok_or_else(|| malformed(Some(tree), "an item starts with its name in quotes"))?;
            let arguments = parts.iter().filter_map(|part| match &part.term {
                Term::Group(Bracket::Angle, trees) => Some(Arc::clone(trees)),
                _ => None,
            });
            items.push(Item {
                name: Arc::clone(name),
                arguments: arguments.collect(),
                stars: 0,
                span: parts[0].span,
            });
        }
        Ok(Category {
            name: Arc::clone(name),
            tag,
            parameters,
            items,
            span: parts[0].span,
        })
    }
}

fn stars(tree: &Tree) -> Option<usize> {
    tree.word()
        .filter(|word| word.bytes().all(|byte| byte == b'*'))
        .map(str::len)
}

impl Ruleset {
    fn read(cx: &mut Context, tree: &Tree) -> Result<Ruleset, Reported> {
        let parts = tree.form("ruleset").unwrap_or_default();
        let Some(name) = parts.first().and_then(Tree::string) else {
            let message = "expected `(ruleset \"Ruleset/Name\" {\"Category/Item\" ...})`";
            return Err(cx.report(Diagnostic::error(Code::BadOption, tree.span, message)));
        };
        // What follows `variations:` lists alternatives that people play, and chooses nothing.
        let settings = parts[1..]
            .iter()
            .take_while(|part| !matches!(part.term, Term::Label { .. }));
        let options = settings
            .flat_map(Tree::descendants)
            .filter_map(|tree| Some((tree.string()?.clone(), tree.span)));
        Ok(Ruleset {
            name: Arc::clone(name),
            options: options.collect(),
        })
    }

    fn is_called(&self, name: &str) -> bool {
        let short = self.name.strip_prefix("Ruleset/").unwrap_or(&self.name);
        name == &*self.name || name == short
    }
}

impl Menu {
    /// The menu, and the trees that are no part of it.
    pub(super) fn read(cx: &mut Context, trees: &[Tree]) -> Result<(Menu, Vec<Tree>), Reported> {
        let mut menu = Menu::default();
        let rest = menu.take_from(cx, trees)?;
        Ok((menu, rest.unwrap_or_else(|| trees.to_vec())))
    }

    /// Takes the options and rulesets out of trees at any depth. Gives what is left, unless that is everything.
    fn take_from(
        &mut self,
        cx: &mut Context,
        trees: &[Tree],
    ) -> Result<Option<Vec<Tree>>, Reported> {
        let mut rest: Option<Vec<Tree>> = None;
        for (index, tree) in trees.iter().enumerate() {
            let kept = if let Some(parts) = tree.form("option") {
                self.categories.push(Category::read(cx, tree.span, parts)?);
                None
            } else if let Some(parts) = tree.form("rulesets") {
                let lists = parts.iter().flat_map(|part| {
                    part.group(Bracket::Curly)
                        .unwrap_or(std::slice::from_ref(part))
                });
                for ruleset in lists.filter(|tree| stars(tree).is_none()) {
                    self.rulesets.push(Ruleset::read(cx, ruleset)?);
                }
                None
            } else if let Term::Group(bracket, items) = &tree.term
                && let Some(items) = self.take_from(cx, items)?
            {
                Some(Tree {
                    term: Term::Group(*bracket, items.into()),
                    span: tree.span,
                })
            } else {
                rest.iter_mut().for_each(|rest| rest.push(tree.clone()));
                continue;
            };
            rest.get_or_insert_with(|| trees[..index].to_vec())
                .extend(kept);
        }
        Ok(rest)
    }

    /// Every item, as `--option` takes it.
    pub(crate) fn paths(&self) -> impl Iterator<Item = String> {
        self.categories
            .iter()
            .flat_map(|category| category.items.iter().map(|item| category.path_of(item)))
    }

    /// The item that `Category/Item` names, with the place of its category.
    pub(crate) fn find(&self, path: &str) -> Option<(usize, &Item)> {
        self.categories
            .iter()
            .enumerate()
            .find_map(|(index, category)| {
                let name = path.strip_prefix(&*category.name)?.strip_prefix('/')?;
                Some((
                    index,
                    category.items.iter().find(|item| &*item.name == name)?,
                ))
            })
    }

    pub(super) fn select(
        &self,
        cx: &mut Context,
        inputs: Inputs,
    ) -> Result<Selection<'_>, Reported> {
        let mut items: Vec<_> = self.categories.iter().map(Category::default_item).collect();
        let mut ruleset = None;
        if let Some(name) = inputs.ruleset {
            ruleset = self.rulesets.iter().find(|ruleset| ruleset.is_called(name));
            let names = self
                .rulesets
                .iter()
                .map(|ruleset| ruleset.name.trim_start_matches("Ruleset/").to_owned());
            let chosen = ruleset
                .ok_or_else(|| cx.report(unknown("ruleset", name, Span::NONE, names.collect())))?;
            for (path, span) in &chosen.options {
                let (category, item) = self
                    .find(path)
                    .ok_or_else(|| cx.report(self.unknown_item(path, *span)))?;
                items[category] = Some(item);
            }
        }
        for path in inputs.options {
            let (category, item) = self
                .find(path)
                .ok_or_else(|| cx.report(self.unknown_item(path, Span::NONE)))?;
            items[category] = Some(item);
        }
        let items = self
            .categories
            .iter()
            .zip(items)
            .filter_map(|(category, item)| Some((category, item?)));
        Ok(Selection {
            menu: self,
            items: items.collect(),
            ruleset,
        })
    }

    pub(crate) fn unknown_item(&self, path: &str, span: Span) -> Diagnostic {
        let category = format!("{}/", path.split('/').next().unwrap_or_default());
        let siblings: Vec<_> = self
            .paths()
            .filter(|known| known.starts_with(&category))
            .collect();
        unknown(
            "option",
            path,
            span,
            if siblings.is_empty() {
                self.paths().collect()
            } else {
                siblings
            },
        )
    }
}

fn unknown(what: &str, name: &str, span: Span, known: Vec<String>) -> Diagnostic {
    let error = Diagnostic::error(
        Code::UnknownOption,
        span,
        format!("the game has no {what} \"{name}\""),
    );
    if known.is_empty() {
        return error.hint(format!("it declares no {what}s"));
    }
    error.hint(format!(
        "choose {}",
        list_of(known.iter().map(|name| format!("\"{name}\"")))
    ))
}

/// One item of every option.
pub(super) struct Selection<'a> {
    menu: &'a Menu,
    items: Vec<(&'a Category, &'a Item)>,
    ruleset: Option<&'a Ruleset>,
}

impl Selection<'_> {
    pub(super) fn names(&self) -> Vec<String> {
        self.items
            .iter()
            .map(|(category, item)| category.path_of(item))
            .collect()
    }

    /// Whether an item, or a ruleset, is in force. Unless one was named, the first ruleset that fits is.
    pub(super) fn includes(&self, name: &str) -> bool {
        let names = self.names();
        let chosen = |name: &str| names.iter().any(|known| known == name);
        let fits = |ruleset: &&Ruleset| {
            !ruleset.options.is_empty() && ruleset.options.iter().all(|(path, _)| chosen(path))
        };
        chosen(name)
            || self
                .ruleset
                .or_else(|| self.menu.rulesets.iter().find(fits))
                .is_some_and(|r| &*r.name == name)
    }

    pub(super) fn apply(&self, cx: &mut Context, trees: &[Tree]) -> Result<Vec<Tree>, Reported> {
        splice(
            cx,
            trees,
            self,
            Provenance {
                file: FileId::MAIN,
                expansion: ExpansionId::NONE,
            },
            0,
        )
    }

    /// The option that a tag such as `<Board:size>` belongs to, and which of its arguments is meant.
    fn resolve(&self, marker: &str) -> Option<(&Category, &Item, usize)> {
        let inside = &marker[1..marker.len() - 1];
        let (tag, parameter) = inside
            .split_once(':')
            .map_or((inside, None), |(tag, name)| (tag, Some(name)));
        self.items
            .iter()
            .filter(|(category, _)| category.tag == tag)
            .find_map(|&(category, item)| {
                let place = parameter.map_or(Some(0), |name| {
                    category.parameters.iter().position(|known| known == name)
                })?;
                Some((category, item, place))
            })
    }

    /// The error for a tag that is still in the rules after expansion.
    pub(super) fn unfilled(&self, marker: &str, span: Span) -> Diagnostic {
        if let Some((category, item, place)) = self.resolve(marker) {
            let message = format!(
                "the item \"{}\" has no argument for `{marker}`",
                category.path_of(item)
            );
            let error = Diagnostic::error(Code::BadOption, item.span, message)
                .related(span, "it is needed here");
            return error.hint(format!(
                "it gives {}, and this is number {}",
                item.arguments.len(),
                place + 1
            ));
        }
        let tags = self.menu.categories.iter().flat_map(|category| {
            let full = category
                .parameters
                .iter()
                .map(|name| format!("<{}:{name}>", category.tag));
            full.chain([format!("<{}>", category.tag)])
        });
        Diagnostic::error(
            Code::UnknownOption,
            span,
            format!("no option fills the tag `{marker}`"),
        )
        .did_you_mean(nearest(marker, tags))
    }
}

/// Where the things that look like tags are in a text.
pub(crate) fn tags_in(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.match_indices('<').filter_map(|(start, _)| {
        let in_name =
            |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b':');
        let end = start + 1 + text[start + 1..].bytes().take_while(in_name).count();
        (end > start + 1 && text[end..].starts_with('>')).then_some(start..end + 1)
    })
}

impl Markers for Selection<'_> {
    fn find(&self, text: &str) -> Option<Range<usize>> {
        tags_in(text).find(|tag| {
            self.resolve(&text[tag.clone()])
                .is_some_and(|(_, item, at)| at < item.arguments.len())
        })
    }

    fn value(
        &self,
        cx: &mut Context,
        marker: &str,
        span: Span,
        depth: usize,
    ) -> Result<Vec<Tree>, Reported> {
        let Some((category, item, place)) = self.resolve(marker) else {
            return Ok(Vec::new());
        };
        let argument = &item.arguments[place];
        if cx
            .sources
            .trace(span)
            .any(|step| step.call.range() == span.range())
        {
            let message =
                format!("`{marker}` is filled by an argument that needs `{marker}` itself");
            return Err(cx.report(Diagnostic::error(Code::BadOption, span, message)));
        }
        let step = Expansion {
            origin: Origin::Option,
            name: category.path_of(item).into(),
            call: span,
        };
        let from = Provenance {
            file: FileId::MAIN,
            expansion: cx.sources.add_expansion(step),
        };
        splice(cx, argument, self, from, depth + 1)
    }
}
