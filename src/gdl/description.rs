//! Answers what the engine and the analyses ask about the text of a game of GDL.

use std::sync::{Arc, OnceLock};

use gdc_engine::{Argument, Concepts, Description, Form, Outline, mix};
use gdc_gdl::{Goal, RuleSheet, Tree};
use gdc_ir::Origin;
use gdc_ir::logic::Anatomy;
use gdc_source::{Sources, Span};
use xxhash_rust::xxh3::xxh3_64;

const KEYWORDS: [&str; 14] = [
    "<=", "not", "or", "distinct", "role", "init", "true", "does", "next", "legal", "goal", "sees",
    "base", "input",
];

pub(crate) struct GdlDescription {
    sources: Arc<Sources>,
    pub(crate) sheet: RuleSheet,
    sentences: Vec<Tree>,
    fingerprint: u64,
    outline: Outline,
    anatomy: OnceLock<Anatomy>,
    concepts: OnceLock<Concepts>,
}

impl GdlDescription {
    pub(super) fn new(sources: Arc<Sources>, trees: Vec<Tree>, sheet: RuleSheet) -> Self {
        let (anatomy, concepts) = Default::default();
        let outline = Outline::List(trees.iter().map(outline).collect());
        Self {
            sources,
            sheet,
            fingerprint: fingerprint(&trees),
            sentences: trees,
            outline,
            anatomy,
            concepts,
        }
    }
}

impl Description for GdlDescription {
    fn sources(&self) -> &Arc<Sources> {
        &self.sources
    }

    fn span(&self, origin: Option<Origin>) -> Span {
        origin.map_or(Span::NONE, |origin| self.sheet.span(origin))
    }

    fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    fn outline(&self) -> &Outline {
        &self.outline
    }

    fn concepts(&self) -> Concepts {
        let shown = |goal| match goal {
            Goal::Line => &["Line", "LineWin"][..],
            Goal::AvoidLine => &["Line", "LineLoss"],
            Goal::Reach => &["ReachWin"],
            Goal::Target => &["NoTargetPieceWin"],
            Goal::WipeOut => &["EliminatePiecesWin"],
            Goal::Block => &["NoMovesWin"],
            Goal::Majority => &["ScoringWin", "PieceCount"],
        };
        *self.concepts.get_or_init(|| {
            Concepts::named(self.sheet.goals().into_iter().flat_map(shown).copied())
        })
    }

    fn why(&self, goal: &str, holds: bool, facts: &[&str]) -> Vec<(Span, String)> {
        super::prover::explain(&self.sentences, facts, goal, holds)
    }

    fn anatomy(&self) -> Option<&Anatomy> {
        Some(self.anatomy.get_or_init(|| self.sheet.anatomy()))
    }
}

/// Saved models hold it, so it must not change.
fn fingerprint(trees: &[Tree]) -> u64 {
    let of_tree = |tree: &Tree| match tree {
        Tree::Word(word, _) => xxh3_64(word.to_lowercase().as_bytes()),
        Tree::List(items, _) => fingerprint(items),
    };
    trees.iter().map(of_tree).fold(trees.len() as u64, mix)
}

fn outline(tree: &Tree) -> Outline {
    let (items, span) = match tree {
        Tree::Word(word, _) => {
            return word
                .parse()
                .map_or_else(|_| Outline::Text(word.to_lowercase().into()), Outline::Int);
        }
        Tree::List(items, span) => (items, *span),
    };
    let keyword = KEYWORDS.into_iter().find(|known| matches!(items.first(), Some(Tree::Word(word, _)) if word.eq_ignore_ascii_case(known)));
    let (head, args) = keyword.map_or(("term", &items[..]), |keyword| (keyword, &items[1..]));
    let args = args
        .iter()
        .map(|arg| Argument {
            param: "",
            expects: "",
            value: outline(arg),
        })
        .collect();
    Outline::Form(Form {
        head,
        name: head,
        kind: "Sentence",
        args,
        span,
    })
}
