//! The names that a document declares: its outline, their uses, and renaming them.

use std::ops::Range;

use lsp_types::{self as lsp, SymbolKind as Kind};

use super::document::Document;
use super::features::trees_of;
use crate::expand::tags_in;
use crate::syntax::{Bracket, Tree};
use crate::{Settings, Source};

/// The forms that an outline shows. Those that are named declare the name.
const FORMS: [(&str, Kind); 15] = [
    ("define", Kind::FUNCTION),
    ("game", Kind::MODULE),
    ("match", Kind::MODULE),
    ("piece", Kind::OBJECT),
    ("tile", Kind::OBJECT),
    ("regions", Kind::CONSTANT),
    ("map", Kind::CONSTANT),
    ("track", Kind::CONSTANT),
    ("phase", Kind::NAMESPACE),
    ("start", Kind::METHOD),
    ("play", Kind::METHOD),
    ("end", Kind::METHOD),
    ("option", Kind::ENUM),
    ("item", Kind::ENUM_MEMBER),
    ("ruleset", Kind::ENUM_MEMBER),
];

fn children(tree: &Tree) -> &[Tree] {
    (tree.group(Bracket::Round).or(tree.group(Bracket::Curly))).unwrap_or_default()
}

fn head(tree: &Tree) -> Option<&str> {
    tree.group(Bracket::Round)?.first()?.word()
}

/// The strings that may name something in the rules, which leaves out titles and prose.
fn names(trees: &[Tree]) -> Vec<&Tree> {
    let of = |tree| match (head(tree), children(tree)) {
        (Some("info" | "rulesets"), _) => Vec::new(),
        (Some("game" | "match" | "option"), [_, _, rest @ ..]) => names(rest),
        (Some("item"), [_, _, rest @ .., _]) => names(rest),
        _ if tree.string().is_some() => vec![tree],
        (_, all) => names(all),
    };
    trees.iter().flat_map(of).collect()
}

/// One name, with the bytes of each place that has it.
pub(super) struct Uses {
    name: String,
    pub(super) places: Vec<Range<usize>>,
    pub(super) declaration: Option<Range<usize>>,
}

impl Document {
    pub(super) fn outline(&self) -> Vec<lsp::DocumentSymbol> {
        self.symbols(&trees_of(&self.source))
    }

    fn symbols(&self, trees: &[Tree]) -> Vec<lsp::DocumentSymbol> {
        let of = |tree: &Tree| {
            let (parts, form) = (
                children(tree),
                FORMS.iter().find(|it| Some(it.0) == head(tree)),
            );
            let Some(&(word, kind)) = form else {
                return if head(tree) == Some("metadata") {
                    Vec::new()
                } else {
                    self.symbols(parts)
                };
            };
            let title = parts.get(1).filter(|it| {
                kind != Kind::METHOD && it.string().is_some_and(|it| !it.trim().is_empty())
            });
            let has_parts = matches!(kind, Kind::MODULE | Kind::NAMESPACE | Kind::ENUM);
            #[expect(deprecated, reason = "the field has no default")]
            let symbol = lsp::DocumentSymbol {
                name: title
                    .and_then(Tree::string)
                    .map_or(word.to_owned(), |it| it.to_string()),
                detail: title.map(|_| word.to_owned()),
                kind,
                tags: None,
                deprecated: None,
                range: self.range(tree.span.range()),
                selection_range: self.range(title.unwrap_or(&parts[0]).span.range()),
                children: has_parts.then(|| self.symbols(parts)),
            };
            vec![symbol]
        };
        trees.iter().flat_map(of).collect()
    }

    /// Those of the quoted name or the option's tag at an offset.
    pub(super) fn uses(&self, offset: usize) -> Option<Uses> {
        let (trees, text) = (trees_of(&self.source), self.source.text());
        let all = || trees.iter().flat_map(Tree::descendants);
        let tags = all().filter(|tree| tree.word().is_some()).flat_map(|tree| {
            let (start, word) = (tree.span.start as usize, &text[tree.span.range()]);
            tags_in(word).map(move |tag| {
                let length = word[tag.clone()].find([':', '>']).unwrap_or(1);
                start + tag.start + 1..start + tag.start + length
            })
        });
        let tags: Vec<Range<usize>> = tags.collect();
        let options: Vec<&Tree> = all()
            .filter_map(|tree| tree.form("option")?.get(1))
            .collect();
        let declared = |tag: &&Range<usize>| {
            options
                .iter()
                .any(|it| it.span.range().contains(&tag.start))
        };
        if let Some(here) = tags
            .iter()
            .find(|tag| (tag.start - 1..=tag.end).contains(&offset))
        {
            let name = &text[here.clone()];
            let same = || tags.iter().filter(|tag| text[(*tag).clone()] == *name);
            return Some(Uses {
                name: name.to_owned(),
                declaration: same().find(declared).cloned(),
                places: same().cloned().collect(),
            });
        }

        let strings = names(&trees);
        let here = strings
            .iter()
            .find(|it| it.span.range().contains(&offset))?
            .string()?;
        let declares = |heads: &[&str], name: &str| {
            let forms = all().filter(|&tree| head(tree).is_some_and(|it| heads.contains(&it)));
            let mut titles = forms.filter_map(|tree| children(tree).get(1));
            titles.find(|it| it.string().is_some_and(|it| **it == *name))
        };
        // A piece goes by its name with its owner's number after it.
        let bare = |name| str::trim_end_matches(name, |last: char| last.is_ascii_digit());
        let piece = declares(&["piece", "tile"], bare(here));
        let piece = piece.filter(|_| declares(&["define"], here).is_none());
        let name: &str = if piece.is_some() { bare(here) } else { here };
        let is_use = |it: &str| {
            it == name
                || piece.is_some()
                    && it
                        .strip_prefix(name)
                        .is_some_and(|it| it.parse::<u8>().is_ok())
        };
        let inside =
            |tree: &Tree| tree.span.start as usize + 1..tree.span.start as usize + 1 + name.len();
        let is_plain = |tree: &&Tree| text.get(inside(tree)) == Some(name);
        let places = strings
            .iter()
            .copied()
            .filter(|it| it.string().is_some_and(|it| is_use(it)));
        let variable = || {
            let mut set = all().filter_map(|tree| tree.form("set")?.get(1));
            set.find(|it| it.string().is_some_and(|it| **it == *name))
        };
        let declaration = declares(
            &[
                "define", "piece", "tile", "regions", "map", "track", "phase",
            ],
            name,
        );
        Some(Uses {
            name: name.to_owned(),
            places: places.filter(is_plain).map(inside).collect(),
            declaration: declaration.or_else(variable).map(inside),
        })
    }

    /// Fails, with the cause, where the game would not stay the same.
    pub(super) fn rename(
        &self,
        offset: usize,
        new: &str,
        settings: &Settings,
    ) -> Result<Vec<lsp::TextEdit>, String> {
        let uses = self
            .uses(offset)
            .ok_or("only a quoted name or an option's tag can be renamed")?;
        let (old, new, text) = (&uses.name, new.trim().trim_matches('"'), self.source.text());
        if uses.declaration.is_none() {
            return Err(format!("\"{old}\" is not declared in this file"));
        } else if new.is_empty() || new.contains(['"', '\\', '\n', '<', '>']) {
            return Err(format!("`{new}` cannot be a name"));
        }
        let is_taken = |tree: &&Tree| tree.string().is_some_and(|it| **it == *new);
        if new != old
            && (names(&trees_of(&self.source)).iter().any(is_taken)
                || text.contains(&format!("<{new}>")))
        {
            return Err(format!("\"{new}\" is already in use"));
        }
        let mut renamed = text.to_owned();
        (uses.places.iter().rev()).for_each(|place| renamed.replace_range(place.clone(), new));
        // Some ludemes match a part of a name, and a define of another file may spell it out.
        let edited =
            gdc_source::SourceFile::edited(self.source.name(), self.source.path(), renamed);
        let [before, after] =
            [&self.source, &Source::from(edited)].map(|it| it.check(settings).messages());
        let is_new = |it: &&gdc_source::Message| {
            !before
                .iter()
                .any(|old| old.code == it.code && old.line == it.line)
        };
        if let Some(broken) = after.iter().find(is_new) {
            return Err(format!(
                "that would break line {}: {}",
                broken.line, broken.message
            ));
        }
        let edit = |place| lsp::TextEdit::new(self.range(place), new.to_owned());
        Ok(uses.places.into_iter().map(edit).collect())
    }
}

/// An outline for an editor that cannot nest one.
pub(super) fn flattened(
    outline: Vec<lsp::DocumentSymbol>,
    uri: &lsp::Uri,
    container: Option<&String>,
) -> Vec<lsp::SymbolInformation> {
    let of = |symbol: lsp::DocumentSymbol| {
        let inner = flattened(symbol.children.unwrap_or_default(), uri, Some(&symbol.name));
        #[expect(deprecated, reason = "the field has no default")]
        let own = lsp::SymbolInformation {
            name: symbol.name,
            kind: symbol.kind,
            tags: None,
            deprecated: None,
            location: lsp::Location::new(uri.clone(), symbol.range),
            container_name: container.cloned(),
        };
        [own].into_iter().chain(inner)
    };
    outline.into_iter().flat_map(of).collect()
}
