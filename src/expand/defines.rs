//! Collects defines, and replaces their calls.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use gdc_source::{Code, Diagnostic, Expansion, Origin, Reported, Span, nearest};

use super::Context;
use super::library::{Library, PRELUDE};
use super::splice::{Markers, Provenance, splice};
use crate::syntax::{Bracket, MAX_DEPTH, Term, Tree};

/// Stands where a call failed, so that the rest of the game is still checked. No text reads as this word.
pub(super) const FAILED: &str = "?";

#[derive(Clone)]
struct Define {
    /// The whole `(define "Name" ...)`.
    parts: Arc<[Tree]>,
    span: Span,
    /// Its place among the file's own defines; `None` for one from outside.
    rank: Option<usize>,
}

/// A call, with its define found.
struct Call<'a> {
    define: Define,
    name: &'a Tree,
    arguments: &'a [Tree],
    span: Span,
}

/// A point in the order in which Ludii expands: it goes round and round the file's own defines, replacing all the
/// calls of each, and turns to outside defines last.
type Time = usize;
const LAST: Time = usize::MAX;

#[derive(Default)]
pub(crate) struct Defines {
    known: HashMap<Arc<str>, Define>,
    own: usize,
    library: Option<Arc<Library>>,
    /// How many groups and calls are being expanded, one inside another.
    depth: usize,
}

impl Defines {
    pub(super) fn new(library: Option<Arc<Library>>) -> Defines {
        Defines {
            library,
            ..Defines::default()
        }
    }

    /// Collects the defines at any depth, then expands what is left.
    pub(super) fn expand_file(
        &mut self,
        cx: &mut Context,
        trees: &[Tree],
    ) -> Result<Vec<Tree>, Reported> {
        self.collect(cx, trees);
        let mut out = Vec::new();
        self.expand(cx, trees, 0, &mut out)?;
        Ok(out)
    }

    fn collect(&mut self, cx: &mut Context, trees: &[Tree]) {
        for tree in trees {
            match &tree.term {
                Term::Group(_, parts) if tree.form("define").is_some() => {
                    self.declare(cx, parts, tree.span)
                }
                Term::Group(_, items) => self.collect(cx, items),
                _ => {}
            }
        }
    }

    /// The first define of a name is the one that counts.
    fn declare(&mut self, cx: &mut Context, parts: &Arc<[Tree]>, span: Span) {
        let name = match parts.get(1).map(|name| &name.term) {
            Some(Term::Str(name) | Term::Word(name)) => Some(name),
            _ => None,
        };
        if parts.get(1).and_then(Tree::string).is_none() {
            let error = Diagnostic::error(
                Code::BadDefine,
                parts.get(1).unwrap_or(&parts[0]).span,
                "expected the define's name in quotes",
            );
            cx.report(
                error.did_you_mean(
                    parts
                        .get(1)
                        .and_then(Tree::word)
                        .map(|word| format!("\"{word}\"")),
                ),
            );
        }
        // A name that only lacks its quotes still counts, so that its calls are not blamed as well.
        if let Some(name) = name.filter(|name| !self.known.contains_key(*name)) {
            self.known.insert(
                Arc::clone(name),
                Define {
                    parts: Arc::clone(parts),
                    span,
                    rank: Some(self.own),
                },
            );
            self.own += 1;
        }
    }

    fn find(&mut self, cx: &mut Context, name: &Arc<str>) -> Result<Option<Define>, Reported> {
        if let Some(define) = self.known.get(name) {
            return Ok(Some(define.clone()));
        }
        let in_library = self.library.as_ref().and_then(|library| library.find(name));
        let Some(found) = in_library.or_else(|| PRELUDE.find(name)) else {
            return Ok(None);
        };
        let file = cx.sources.add_file(&found.source);
        let trees = found.trees().map_err(|errors| {
            let error = &errors[0];
            cx.report(Diagnostic {
                span: Span { file, ..error.span },
                related: Vec::new(),
                fix: None,
                ..error.clone()
            })
        })?;
        let is_it = |tree: &&Tree| {
            tree.form("define")
                .and_then(|parts| parts.first()?.string())
                == Some(name)
        };
        let Some(Tree {
            term: Term::Group(_, parts),
            span,
        }) = trees.iter().find(is_it)
        else {
            return Ok(None);
        };
        let define = Define {
            parts: Arc::clone(parts),
            span: Span { file, ..*span },
            rank: None,
        };
        self.known.insert(Arc::clone(name), define.clone());
        Ok(Some(define))
    }

    /// Reads `"Name"` or `("Name" ...)` as a call, if there is such a define.
    fn call<'a>(&mut self, cx: &mut Context, tree: &'a Tree) -> Result<Option<Call<'a>>, Reported> {
        let (name, arguments) = tree
            .group(Bracket::Round)
            .and_then(<[Tree]>::split_first)
            .unwrap_or((tree, &[]));
        let Some(text) = name.string() else {
            return Ok(None);
        };
        Ok(self.find(cx, text)?.map(|define| Call {
            define,
            name,
            arguments,
            span: tree.span,
        }))
    }

    fn expand(
        &mut self,
        cx: &mut Context,
        trees: &[Tree],
        now: Time,
        out: &mut Vec<Tree>,
    ) -> Result<(), Reported> {
        for (index, tree) in trees.iter().enumerate() {
            cx.spend(1, tree.span)?;
            let names_game = index > 0
                && tree.string().is_some()
                && matches!(trees[index - 1].word(), Some("game" | "match" | "subgame"));
            if !names_game && let Some(call) = self.call(cx, tree)? {
                let time = self.time_of(&call.define, now);
                let body = self.instantiate(cx, &call, now)?;
                self.nested(cx, tree.span, |this, cx| {
                    this.expand(cx, &body, if time == LAST { 0 } else { time }, out)
                })?;
                continue;
            }
            let term = match &tree.term {
                Term::Group(_, parts) if tree.form("define").is_some() => {
                    self.declare(cx, parts, tree.span);
                    continue;
                }
                Term::Group(Bracket::Round, items)
                    if items.first().is_some_and(|head| head.string().is_some()) =>
                {
                    if cx.has_room() {
                        cx.report(
                            self.unknown(items[0].string().map_or("", |name| name), items[0].span),
                        );
                    }
                    Term::Word(FAILED.into())
                }
                Term::Group(bracket, items) => {
                    let mut inner = Vec::with_capacity(items.len());
                    self.nested(cx, tree.span, |this, cx| {
                        this.expand(cx, items, now, &mut inner)
                    })?;
                    Term::Group(*bracket, inner.into())
                }
                token => token.clone(),
            };
            out.push(Tree {
                term,
                span: tree.span,
            });
        }
        Ok(())
    }

    fn nested(
        &mut self,
        cx: &mut Context,
        span: Span,
        body: impl FnOnce(&mut Defines, &mut Context) -> Result<(), Reported>,
    ) -> Result<(), Reported> {
        // Calls count as well as groups, so there is room for as many again.
        if self.depth >= 2 * MAX_DEPTH {
            return Err(cx.too_deep(span));
        }
        self.depth += 1;
        let result = body(self, cx);
        self.depth -= 1;
        result
    }

    /// When a call that appears at `now` gets its turn.
    fn time_of(&self, define: &Define, now: Time) -> Time {
        define.rank.map_or(LAST, |rank| {
            now + (rank + self.own - now % self.own) % self.own
        })
    }

    /// Expands the calls among the arguments that get their turn before `deadline`.
    ///
    /// Ludii oddity: such a call, if it expands to several values or none, counts as that many arguments.
    fn expand_before(
        &mut self,
        cx: &mut Context,
        trees: &[Tree],
        (now, deadline): (Time, Time),
        out: &mut Vec<Tree>,
    ) -> Result<(), Reported> {
        for tree in trees {
            match self
                .call(cx, tree)?
                .map(|call| (self.time_of(&call.define, now), call))
            {
                Some((time, call)) if time < deadline => {
                    self.nested(cx, tree.span, |this, cx| {
                        let body = this.instantiate(cx, &call, now)?;
                        this.expand_before(cx, &body, (time, deadline), out)
                    })?
                }
                _ => out.push(tree.clone()),
            }
        }
        cx.spend(
            trees.len(),
            trees.first().map_or(Span::NONE, |tree| tree.span),
        )
    }

    /// The define's body, with the call's arguments in it.
    fn instantiate(
        &mut self,
        cx: &mut Context,
        call: &Call,
        now: Time,
    ) -> Result<Vec<Tree>, Reported> {
        let name = call.name.string().cloned().unwrap_or_default();
        if cx
            .sources
            .trace(call.name.span)
            .any(|step| step.origin == Origin::Define && step.name == name)
        {
            let message = format!(
                "\"{name}\" is used in its own definition, so its expansion would never end"
            );
            cx.report(Diagnostic::error(
                Code::RecursiveDefine,
                call.name.span,
                message,
            ));
            return Ok(vec![Tree {
                term: Term::Word(FAILED.into()),
                span: call.span,
            }]);
        }
        let mut values = Vec::with_capacity(call.arguments.len());
        self.expand_before(
            cx,
            call.arguments,
            (now, self.time_of(&call.define, now)),
            &mut values,
        )?;
        // A label and the value that touches it make one argument.
        let arguments = values
            .chunk_by(|tree, _| matches!(tree.term, Term::Label { attached: true, .. }))
            .collect();
        let expansion = cx.sources.add_expansion(Expansion {
            origin: Origin::Define,
            name,
            call: call.span,
        });
        let from = Provenance {
            file: call.define.span.file,
            expansion,
        };
        splice(cx, &call.define.parts[2..], &Parameters(arguments), from, 0)
    }

    pub(crate) fn unknown(&self, name: &str, span: Span) -> Diagnostic {
        let error = Diagnostic::error(
            Code::UnknownDefine,
            span,
            format!("no define is called \"{name}\""),
        );
        let outside = self
            .library
            .iter()
            .flat_map(|library| library.names())
            .chain(PRELUDE.names());
        let near = nearest(name, self.known.keys().map(|name| &**name).chain(outside));
        let error = error.did_you_mean(near.map(|name| format!("\"{name}\"")));
        match &self.library {
            None => {
                error.hint("if it is one of Ludii's, give Ludii's `def` folder or Ludii.jar with `--defs` or GDC_DEFS")
            }
            Some(_) if near.is_some() => error,
            Some(library) => error.hint(format!("it is not in this file, the prelude or {}", library.name)),
        }
    }
}

/// The arguments for `#1` to `#9`.
struct Parameters<'a>(Vec<&'a [Tree]>);

impl Markers for Parameters<'_> {
    fn find(&self, text: &str) -> Option<Range<usize>> {
        let start = text
            .as_bytes()
            .windows(2)
            .position(|pair| matches!(pair, [b'#', b'1'..=b'9']))?;
        Some(start..start + 2)
    }

    fn value(
        &self,
        _: &mut Context,
        marker: &str,
        _: Span,
        _: usize,
    ) -> Result<Vec<Tree>, Reported> {
        Ok(match self.0.get(usize::from(marker.as_bytes()[1] - b'1')) {
            Some([only]) if only.word() == Some("~") => Vec::new(),
            Some(argument) => argument.to_vec(),
            None => Vec::new(),
        })
    }
}
