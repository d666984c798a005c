//! The answers to an editor's questions about one document.

use std::ops::Range;

use gdc_source::{FileId, Message, Severity};
use lsp_types::{self as lsp, CompletionItemKind as ItemKind};

use super::document::Document;
use crate::check::assist::{self, Offer, token_at};
use crate::expand::{outside_defines, tags_in};
use crate::ludemes::LANGUAGE;
use crate::syntax::{self, Bracket, Term, Tree};
use crate::{Settings, Source};

/// Some Markdown, as the editor wants it. Its only marks are those of code.
fn marked_up(markdown: &str, kind: &lsp::MarkupKind) -> lsp::MarkupContent {
    let unfenced = markdown.lines().filter(|line| !line.starts_with("```"));
    let value = match kind {
        lsp::MarkupKind::Markdown => markdown.to_owned(),
        lsp::MarkupKind::PlainText => unfenced.collect::<Vec<_>>().join("\n").replace('`', ""),
    };
    lsp::MarkupContent {
        kind: kind.clone(),
        value,
    }
}

fn defines(trees: &[Tree]) -> impl Iterator<Item = (&str, &Tree)> {
    let all = trees.iter().flat_map(Tree::descendants);
    all.filter_map(|tree| Some((&**tree.form("define")?.first()?.string()?, tree)))
}

/// Each `<Tag>` and `<Tag:name>` that the options declare, with the option that does.
fn tags(trees: &[Tree]) -> Vec<(String, &Tree)> {
    let mut tags = Vec::new();
    for option in trees {
        let Some([_, tag, _, parameters, ..]) = option.form("option") else {
            continue;
        };
        let Some(open) = tag.word().and_then(|tag| tag.strip_suffix('>')) else {
            continue;
        };
        let names = parameters
            .group(Bracket::Curly)
            .unwrap_or_default()
            .iter()
            .filter_map(|name| name.word()?.strip_prefix('<'));
        tags.extend(
            names
                .map(|name| format!("{open}:{name}"))
                .chain([format!("{open}>")])
                .map(|tag| (tag, option)),
        );
    }
    tags
}

/// The trees of a text, or of as much of it as has balanced brackets.
pub(super) fn trees_of(source: &Source) -> Vec<Tree> {
    let parse = |text: &str| syntax::parse(text, FileId::MAIN);
    parse(source.text())
        .or_else(|_| parse(&syntax::completed(source.text())))
        .unwrap_or_default()
}

impl Document {
    fn messages(&self, settings: &Settings) -> Vec<Message> {
        let is_defines = self
            .source
            .path()
            .is_some_and(|path| path.extension().is_some_and(|extension| extension == "def"));
        if is_defines {
            return self
                .source
                .format()
                .err()
                .map(|errors| errors.messages())
                .unwrap_or_default();
        }
        self.source.check(settings).messages()
    }

    fn diagnostic(&self, message: &Message) -> lsp::Diagnostic {
        let is_error = message.severity == Severity::Error;
        lsp::Diagnostic {
            range: self.range(message.bytes.clone()),
            severity: Some(if is_error {
                lsp::DiagnosticSeverity::ERROR
            } else {
                lsp::DiagnosticSeverity::WARNING
            }),
            code: Some(lsp::NumberOrString::String(message.code.id().to_owned())),
            source: Some("gdc".to_owned()),
            message: message
                .hints
                .iter()
                .fold(message.message.clone(), |text, hint| {
                    format!("{text}\nhelp: {hint}")
                }),
            ..Default::default()
        }
    }

    pub(super) fn diagnostics(&self, settings: &Settings) -> Vec<lsp::Diagnostic> {
        self.messages(settings)
            .iter()
            .map(|message| self.diagnostic(message))
            .collect()
    }

    pub(super) fn fixes(
        &self,
        uri: &lsp::Uri,
        wanted: lsp::Range,
        settings: &Settings,
    ) -> lsp::CodeActionResponse {
        let action = |message: &Message| {
            let ((bytes, replacement), diagnostic) =
                (message.fix.clone()?, self.diagnostic(message));
            let touches = diagnostic.range.start.line <= wanted.end.line
                && wanted.start.line <= diagnostic.range.end.line;
            let title = if replacement.trim().is_empty() {
                "Remove it".to_owned()
            } else {
                format!("Write `{replacement}`")
            };
            let edits = vec![lsp::TextEdit::new(self.range(bytes), replacement)];
            touches.then(|| lsp::CodeAction {
                title,
                kind: Some(lsp::CodeActionKind::QUICKFIX),
                diagnostics: Some(vec![diagnostic]),
                edit: Some(lsp::WorkspaceEdit::new([(uri.clone(), edits)].into())),
                ..Default::default()
            })
        };
        self.messages(settings)
            .iter()
            .filter_map(action)
            .map(Into::into)
            .collect()
    }

    pub(super) fn format(&self) -> Option<Vec<lsp::TextEdit>> {
        let (before, after) = (self.source.text(), self.source.format().ok()?);
        let edit = lsp::TextEdit::new(
            self.range(0..before.len()),
            self.source.with_line_breaks(&after),
        );
        Some(if before == after {
            Vec::new()
        } else {
            vec![edit]
        })
    }

    pub(super) fn complete(
        &self,
        offset: usize,
        settings: &Settings,
        markup: &lsp::MarkupKind,
    ) -> Vec<lsp::CompletionItem> {
        let text = self.source.text();
        let item = |label: String, kind, from: usize| lsp::CompletionItem {
            text_edit: Some(lsp::TextEdit::new(self.range(from..offset), label.clone()).into()),
            label,
            kind: Some(kind),
            ..Default::default()
        };
        let start = text[..offset]
            .trim_end_matches(|letter: char| letter.is_ascii_alphanumeric())
            .len();
        let tag_start = text[..offset]
            .trim_end_matches(|letter: char| letter.is_ascii_alphanumeric() || letter == ':')
            .len();
        if text[..tag_start].ends_with('<') {
            let trees = trees_of(&Source::new(
                "",
                [&text[..tag_start - 1], &text[offset..]].concat(),
            ));
            return tags(&trees)
                .into_iter()
                .map(|(tag, _)| item(tag, ItemKind::VARIABLE, tag_start - 1))
                .collect();
        }
        // A stand-in for the word being typed, and the closing brackets that the text so far lacks.
        let so_far = syntax::completed(&format!("{}_", &text[..start]));
        let trees = syntax::parse(&so_far, FileId::MAIN).unwrap_or_default();
        let Some((token, path)) = token_at(&trees, start) else {
            return Vec::new();
        };
        if token.string().is_some() {
            let own = syntax::define_names(text)
                .into_iter()
                .map(|(name, _)| name.to_owned());
            let names = own.chain(
                outside_defines(&self.source, settings)
                    .into_iter()
                    .map(|(name, _)| name),
            );
            let starts_string = token.span.start as usize + 1 == start;
            return names
                .filter(|_| starts_string)
                .map(|name| item(name, ItemKind::SNIPPET, start))
                .collect();
        }
        let items = assist::complete(&LANGUAGE, &path)
            .into_iter()
            .map(|completion| {
                let kind = match completion.offer {
                    Offer::Ludeme => ItemKind::FUNCTION,
                    Offer::Label => ItemKind::FIELD,
                    Offer::Constant => ItemKind::CONSTANT,
                };
                let documentation = Some(completion.doc)
                    .filter(|doc| !doc.is_empty())
                    .map(|doc| marked_up(&doc, markup))
                    .map(lsp::Documentation::MarkupContent);
                lsp::CompletionItem {
                    detail: Some(completion.detail),
                    documentation,
                    ..item(completion.text, kind, start)
                }
            });
        items.collect()
    }

    pub(super) fn hover(
        &self,
        offset: usize,
        settings: &Settings,
        markup: &lsp::MarkupKind,
    ) -> Option<lsp::Hover> {
        let trees = trees_of(&self.source);
        let (token, path) = token_at(&trees, offset)?;
        let text = match self.definition(offset, settings) {
            Some((target, bytes)) => {
                let (before, definition) = (
                    &target.source.text()[..bytes.start],
                    &target.source.text()[bytes],
                );
                let mut comments: Vec<_> = before
                    .lines()
                    .rev()
                    .take_while(|line| line.starts_with("//"))
                    .collect();
                comments.reverse();
                comments.push(definition);
                format!(
                    "````lud\n{}\n````",
                    comments.join("\n").replace("````", "` ` ` `")
                )
            }
            None => assist::explain(&LANGUAGE, &path)?,
        };
        Some(lsp::Hover {
            contents: lsp::HoverContents::Markup(marked_up(&text, markup)),
            range: Some(self.range(token.span.range())),
        })
    }

    /// Where the define, the option or the phase that is named at an offset is declared.
    pub(super) fn definition(
        &self,
        offset: usize,
        settings: &Settings,
    ) -> Option<(Document, Range<usize>)> {
        let trees = trees_of(&self.source);
        let (token, _) = token_at(&trees, offset)?;
        let here = |tree: &Tree| (self.clone(), tree.span.range());
        let written = &self.source.text()[token.span.range()];
        if let Some(tag) =
            tags_in(written).find(|tag| tag.contains(&(offset - token.span.start as usize)))
        {
            return tags(&trees)
                .into_iter()
                .find(|(known, _)| *known == written[tag.clone()])
                .map(|(_, option)| here(option));
        }
        let Term::Str(name) = &token.term else {
            return None;
        };
        if let Some((_, define)) = defines(&trees).find(|(known, _)| *known == &**name) {
            return Some(here(define));
        }
        if let Some((_, source)) = outside_defines(&self.source, settings)
            .into_iter()
            .find(|(known, _)| *known == **name)
        {
            let source = Source::from(source);
            let bytes = defines(&trees_of(&source))
                .find(|(known, _)| *known == &**name)?
                .1
                .span
                .range();
            return Some((
                Document {
                    source,
                    has_mark: false,
                },
                bytes,
            ));
        }
        let is_named = |first: &Tree| {
            first.string().is_some_and(|known| {
                known == name
                    || **known == *name.trim_end_matches(|last: char| last.is_ascii_digit())
            })
        };
        let equipment = trees
            .iter()
            .flat_map(Tree::descendants)
            .filter(|tree| tree.form("equipment").is_some());
        let phases = trees
            .iter()
            .flat_map(Tree::descendants)
            .filter(|tree| tree.form("phase").is_some());
        let mut declarations = equipment.flat_map(Tree::descendants).chain(phases);
        let declares = |tree: &&Tree| {
            ["piece", "tile", "regions", "map", "track", "phase"]
                .iter()
                .any(|head| {
                    tree.form(head)
                        .and_then(<[Tree]>::first)
                        .is_some_and(is_named)
                })
        };
        declarations.find(declares).map(here)
    }
}
