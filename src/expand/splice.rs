//! Puts trees in the place of markers, which may be whole tokens or parts of them.

use std::ops::Range;
use std::sync::Arc;

use gdc_source::{Code, Diagnostic, ExpansionId, FileId, Reported, Span};

use super::Context;
use crate::syntax::{self, MAX_DEPTH, Term, Tree};

/// The longest token that pasting may make, in bytes.
const MAX_PASTED: usize = 100_000;

/// A kind of marker, with the values to put in.
pub(super) trait Markers {
    /// Where the first marker in the text is.
    fn find(&self, text: &str) -> Option<Range<usize>>;

    /// What stands for `marker`, which is in the token at `span`.
    fn value(
        &self,
        cx: &mut Context,
        marker: &str,
        span: Span,
        depth: usize,
    ) -> Result<Vec<Tree>, Reported>;
}

/// Where copied tokens are to say that they came from.
#[derive(Clone, Copy)]
pub(super) struct Provenance {
    pub(super) file: FileId,
    pub(super) expansion: ExpansionId,
}

/// Copies trees with their markers replaced.
pub(super) fn splice(
    cx: &mut Context,
    trees: &[Tree],
    markers: &impl Markers,
    from: Provenance,
    depth: usize,
) -> Result<Vec<Tree>, Reported> {
    let mut out = Vec::with_capacity(trees.len());
    for tree in trees {
        let span = Span {
            file: from.file,
            expansion: from.expansion,
            ..tree.span
        };
        cx.spend(1, span)?;
        if depth > MAX_DEPTH {
            return Err(cx.too_deep(span));
        }
        let term = match &tree.term {
            Term::Group(bracket, items) => Term::Group(
                *bracket,
                splice(cx, items, markers, from, depth + 1)?.into(),
            ),
            Term::Str(text) => Term::Str(paste(cx, text, markers, span, depth, true)?),
            Term::Label { name, attached } => Term::Label {
                name: paste(cx, name, markers, span, depth, true)?,
                attached: *attached,
            },
            Term::Word(word) => match markers.find(word) {
                None => tree.term.clone(),
                Some(marker) if marker.len() == word.len() => {
                    let value = markers.value(cx, word, span, depth)?;
                    cx.spend(value.len(), span)?;
                    out.extend(value);
                    continue;
                }
                Some(_) => {
                    let text = paste(cx, word, markers, span, depth, false)?;
                    out.extend(reread(cx, &text, span)?);
                    continue;
                }
            },
        };
        out.push(Tree { term, span });
    }
    Ok(out)
}

/// The text with the text of each marker's value in its place.
fn paste(
    cx: &mut Context,
    text: &Arc<str>,
    markers: &impl Markers,
    span: Span,
    depth: usize,
    unquoted: bool,
) -> Result<Arc<str>, Reported> {
    let mut pasted = Bounded(String::new());
    let mut rest = &**text;
    while let Some(marker) = markers.find(rest) {
        use std::fmt::Write;
        pasted.0.push_str(&rest[..marker.start]);
        for (index, tree) in markers
            .value(cx, &rest[marker.clone()], span, depth)?
            .iter()
            .enumerate()
        {
            let gap = if index == 0 { "" } else { " " };
            let written = match tree.string() {
                Some(inside) if unquoted => write!(pasted, "{gap}{inside}"),
                _ => write!(pasted, "{gap}{tree}"),
            };
            let message = || format!("this token grows past the limit of {MAX_PASTED} bytes");
            written.map_err(|_| cx.report(Diagnostic::error(Code::Limit, span, message())))?;
        }
        rest = &rest[marker.end..];
    }
    if rest.len() == text.len() {
        // Searching a long string costs as much as copying many tokens.
        cx.spend(text.len() / 64, span)?;
        return Ok(Arc::clone(text));
    }
    pasted.0.push_str(rest);
    cx.spend(pasted.0.len(), span)?;
    Ok(pasted.0.into())
}

/// Refuses to grow too long. Trees share their parts, so a small one can stand for a vast text.
struct Bounded(String);

impl std::fmt::Write for Bounded {
    fn write_str(&mut self, text: &str) -> std::fmt::Result {
        self.0.push_str(text);
        if self.0.len() > MAX_PASTED {
            Err(std::fmt::Error)
        } else {
            Ok(())
        }
    }
}

/// Reads pasted text as tokens, all placed at the token that they came from.
fn reread(cx: &mut Context, text: &str, span: Span) -> Result<Vec<Tree>, Reported> {
    fn placed(tree: &Tree, span: Span) -> Tree {
        let term = match &tree.term {
            Term::Group(bracket, items) => Term::Group(
                *bracket,
                items.iter().map(|item| placed(item, span)).collect(),
            ),
            token => token.clone(),
        };
        Tree { term, span }
    }
    let trees = syntax::parse(text, span.file).map_err(|_| {
        cx.report(Diagnostic::error(
            Code::StrayCharacter,
            span,
            format!("this becomes `{text}`, which cannot be read"),
        ))
    })?;
    Ok(trees.iter().map(|tree| placed(tree, span)).collect())
}
