//! Applies options, then defines, then ranges, to token trees.
//!
//! Ludii splices text, and authors rely on that, so everything here works on tokens and may paste them together.
//! Every token keeps where it was written and what brought it to its place.
//!
//! Invariant: knows no ludeme but the few that frame a file, such as `define`, `option` and `metadata`.

mod defines;
mod expr;
mod finish;
mod gaps;
mod inputs;
mod library;
mod metadata;
mod options;
mod splice;

pub(crate) use defines::Defines;
pub(crate) use expr::{Expr, Form, Label};
pub(crate) use gaps::Gaps;
pub(crate) use inputs::{Inputs, Loader, Passage};
pub(crate) use library::{Library, outside_defines};
pub(crate) use options::{Menu, tags_in};

use gdc_source::{Code, Diagnostic, Diagnostics, FileId, Reported, SourceFile, Sources, Span};

use crate::syntax::{self, Tree};

/// How many tokens expansion may make in all, counting those that a later step replaces.
const MAX_TOKENS: usize = 4_000_000;

/// A description with nothing left to expand.
pub(crate) struct Expanded {
    pub(crate) sources: Sources,
    /// The file as written.
    pub(crate) trees: Vec<Tree>,
    pub(crate) menu: Menu,
    /// The item in force for every option, as `Category/Item`.
    pub(crate) options: Vec<String>,
    pub(crate) defines: Defines,
    /// Missing only if there are errors.
    pub(crate) root: Option<Expr>,
    /// Present only if it was asked for, and the file has any.
    pub(crate) metadata: Option<Expr>,
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) gaps: Gaps,
}

impl Expanded {
    /// The text of a file that stands alone.
    pub(crate) fn text(self) -> Result<String, Diagnostics> {
        let has_errors = self.diagnostics.iter().any(Diagnostic::is_error);
        let Some(root) = self.root.filter(|_| !has_errors) else {
            return Err(Diagnostics::new(self.sources, self.diagnostics));
        };
        let forms = [&root].into_iter().chain(&self.metadata);
        Ok(forms.map(Expr::pretty).collect::<Vec<_>>().join("\n"))
    }
}

/// What to take from a text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wanted {
    Rules,
    RulesAndMetadata,
    /// A lone value of any type, for examples and tests.
    Fragment,
}

/// What all the steps share.
struct Context {
    sources: Sources,
    diagnostics: Vec<Diagnostic>,
    tokens: usize,
    /// How many errors with a costly search for a near miss have been worded.
    searches: usize,
    gaps: Gaps,
}

impl Context {
    fn new(source: SourceFile) -> Context {
        Context {
            sources: Sources::new(source),
            diagnostics: Vec::new(),
            tokens: 0,
            searches: 0,
            gaps: Gaps::default(),
        }
    }

    /// Whether one more search for a near miss is worth its time.
    fn has_room(&mut self) -> bool {
        self.searches += 1;
        self.searches <= 4 * Diagnostic::MAX_REPORTED
    }

    fn report(&mut self, diagnostic: Diagnostic) -> Reported {
        diagnostic.add_to(&mut self.diagnostics)
    }

    /// Counts tokens against the limit.
    fn spend(&mut self, tokens: usize, span: Span) -> Result<(), Reported> {
        self.tokens += tokens;
        if self.tokens <= MAX_TOKENS {
            return Ok(());
        }
        let message =
            format!("the description expands to more than {MAX_TOKENS} tokens, which is the limit");
        Err(self.report(Diagnostic::error(Code::Limit, span, message)))
    }

    fn too_deep(&mut self, span: Span) -> Reported {
        let message = format!(
            "once expanded, this is nested more than {} deep, which is the limit",
            syntax::MAX_DEPTH
        );
        self.report(Diagnostic::error(Code::Limit, span, message))
    }
}

/// Expands as much as it can. What could not be expanded is reported, and left in the tree as [`Form::Error`].
pub(crate) fn expand(source: &SourceFile, inputs: Inputs, wanted: Wanted) -> Expanded {
    complete(source, inputs, wanted, Gaps::default())
}

/// Like [`expand`], with the gaps of a reconstruction filled.
pub(crate) fn complete(
    source: &SourceFile,
    inputs: Inputs,
    wanted: Wanted,
    gaps: Gaps,
) -> Expanded {
    let mut cx = Context {
        gaps,
        ..Context::new(source.clone())
    };
    let (mut trees, mut menu, mut options) = (Vec::new(), Menu::default(), Vec::new());
    let mut defines = Defines::default();
    let mut run = |cx: &mut Context| {
        trees = syntax::parse(source.text(), FileId::MAIN).map_err(|errors| {
            cx.diagnostics = errors;
            Reported
        })?;
        if wanted != Wanted::Fragment {
            misspelt_frame(cx, &trees)?;
        }
        let rest;
        (menu, rest) = Menu::read(cx, &trees)?;
        let selection = menu.select(cx, inputs)?;
        options = selection.names();
        let (metadata, rules): (Vec<_>, Vec<_>) = rest
            .into_iter()
            .partition(|tree| tree.form("metadata").is_some());
        let rules = selection.apply(cx, &rules)?;
        let library = inputs.loader.defines(source);
        let library = library
            .map_err(|why| cx.report(Diagnostic::error(Code::BadDefine, Span::NONE, why)))?;
        defines = Defines::new(library);
        let rules = defines.expand_file(cx, &rules)?;
        let root = finish::finish(cx, &rules, Some(&selection))
            .and_then(|forms| only_game(cx, forms, wanted))?;
        if let Some(passage) = inputs.question {
            return Ok((question(cx, passage, &selection, &mut defines)?, None));
        }
        let metadata = metadata
            .first()
            .filter(|_| wanted == Wanted::RulesAndMetadata);
        Ok((
            root,
            metadata.and_then(|tree| metadata::expand(cx, tree, &selection, &mut defines)),
        ))
    };
    let result: Result<_, Reported> = run(&mut cx);
    let (root, metadata) = result.map_or((None, None), |(root, metadata)| (Some(root), metadata));
    Expanded {
        sources: cx.sources,
        trees,
        menu,
        options,
        defines,
        root,
        metadata,
        diagnostics: cx.diagnostics,
        gaps: cx.gaps,
    }
}

/// Expands a lone expression as if it stood in the game.
fn question(
    cx: &mut Context,
    passage: &Passage,
    selection: &options::Selection,
    defines: &mut Defines,
) -> Result<Expr, Reported> {
    let file = cx.sources.add_file(&passage.file);
    // The game's own warnings are not asked for.
    cx.diagnostics.clear();
    let in_place = " ".repeat(passage.bytes.start) + passage.text();
    let trees = syntax::parse(&in_place, file).map_err(|errors| {
        cx.diagnostics = errors;
        Reported
    })?;
    let trees = selection.apply(cx, &trees)?;
    let trees = defines.expand_file(cx, &trees)?;
    let forms = finish::finish(cx, &trees, Some(selection))?;
    <[Expr; 1]>::try_from(forms)
        .map(|[only]| only)
        .map_err(|_| {
            let span = Span::new(file, passage.bytes.clone());
            cx.report(Diagnostic::error(
                Code::WrongType,
                span,
                "expected one expression, such as `(count Moves)`",
            ))
        })
}

/// Stops at a misspelt `define` or the like, since everything that it should have declared would be blamed too.
fn misspelt_frame(cx: &mut Context, trees: &[Tree]) -> Result<(), Reported> {
    const FRAMES: [&str; 6] = ["define", "option", "rulesets", "metadata", "game", "match"];
    let heads = trees
        .iter()
        .filter_map(|tree| tree.group(syntax::Bracket::Round)?.first());
    let slips = heads.filter_map(|head| {
        let word = head.word().filter(|word| !FRAMES.contains(word))?;
        let error = Diagnostic::error(
            Code::UnknownLudeme,
            head.span,
            format!("no ludeme is called `{word}`"),
        );
        let near = gdc_source::nearest(word, FRAMES)?;
        Some(
            error
                .did_you_mean(Some(near))
                .certain_if(near.eq_ignore_ascii_case(word)),
        )
    });
    let reported: Vec<_> = slips
        .take(Diagnostic::MAX_REPORTED)
        .map(|slip| cx.report(slip))
        .collect();
    if reported.is_empty() {
        Ok(())
    } else {
        Err(Reported)
    }
}

/// Picks the game out of the top-level forms.
fn only_game(cx: &mut Context, mut forms: Vec<Expr>, wanted: Wanted) -> Result<Expr, Reported> {
    forms.retain(|form| form.head() != Some("metadata"));
    let is_game = |form: &Expr| matches!(form.head(), Some("game" | "match"));
    let is_candidate = |form: &Expr| {
        wanted == Wanted::Fragment || matches!(form.form, Form::Call(_) | Form::Error)
    };
    let Some(index) = forms
        .iter()
        .position(is_game)
        .or_else(|| forms.iter().position(is_candidate))
    else {
        let error = Diagnostic::error(
            Code::GameCount,
            Span::new(FileId::MAIN, 0..0),
            "the file holds no game",
        );
        return Err(cx.report(error.hint(
            "a game is written `(game \"Name\" (players ...) (equipment ...) (rules ...))`",
        )));
    };
    let game = forms.remove(index);
    for other in forms {
        if is_game(&other) {
            let error = Diagnostic::error(
                Code::GameCount,
                other.head_span(),
                "the file holds a second game",
            );
            return Err(cx.report(
                error
                    .related(game.head_span(), "the first is here")
                    .hint("give each game a file of its own"),
            ));
        } else if let Some(head) = other.head() {
            let message = format!("`({head} ...)` stands outside the game, and has no effect");
            cx.report(Diagnostic::warning(
                Code::Ignored,
                other.head_span(),
                message,
            ));
        } else if !matches!(other.form, Form::Error) {
            cx.report(Diagnostic::warning(
                Code::Ignored,
                other.span,
                "this stands outside the game, and has no effect",
            ));
        }
    }
    Ok(game)
}

/// Reads a parameter's default, which has no position and uses no defines.
pub(crate) fn literal(text: &str) -> Option<Expr> {
    let mut cx = Context::new(SourceFile::new("", ""));
    let trees = syntax::parse(text, FileId::NONE).ok()?;
    finish::finish(&mut cx, &trees, None).ok()?.pop()
}
