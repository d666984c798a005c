//! Turns the grammar's matches into trees.

use gdc_source::{Code, Diagnostic, FileId, Span};
use pest::Parser;
use pest::iterators::{Pair, Pairs};

use super::{Bracket, Term, Tree, brackets, stray};

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/lud.pest"]
struct Grammar;

/// The top-level trees of a text.
pub(crate) fn parse(text: &str, file: FileId) -> Result<Vec<Tree>, Vec<Diagnostic>> {
    brackets::check(text, file).map_err(|error| vec![error])?;
    let pairs = Grammar::parse(Rule::file, text).map_err(|error| {
        let (pest::error::InputLocation::Pos(at) | pest::error::InputLocation::Span((at, _))) =
            error.location;
        vec![Diagnostic::error(
            Code::StrayCharacter,
            Span::new(file, at..at),
            "the text cannot be read from here on",
        )]
    })?;
    let mut builder = Builder {
        text,
        file,
        errors: Vec::new(),
        reported_to: 0,
    };
    let trees = builder.trees(pairs);
    if builder.errors.is_empty() {
        Ok(trees)
    } else {
        Err(builder.errors)
    }
}

struct Builder<'a> {
    text: &'a str,
    file: FileId,
    errors: Vec<Diagnostic>,
    /// The end of the last stray text reported.
    reported_to: usize,
}

impl Builder<'_> {
    fn trees(&mut self, pairs: Pairs<Rule>) -> Vec<Tree> {
        pairs.filter_map(|pair| self.tree(pair)).collect()
    }

    fn tree(&mut self, pair: Pair<Rule>) -> Option<Tree> {
        let (start, end) = (pair.as_span().start(), pair.as_span().end());
        let span = Span::new(self.file, start..end);
        let text = pair.as_str();
        let term = match pair.as_rule() {
            Rule::word | Rule::unknown => Term::Word(text.into()),
            Rule::string => Term::Str(text[1..text.len() - 1].into()),
            Rule::label => {
                let attached = self.text[end..]
                    .starts_with(|next: char| !next.is_whitespace() && !")}>/".contains(next));
                Term::Label {
                    name: text[..text.len() - 1].into(),
                    attached,
                }
            }
            Rule::list => Term::Group(Bracket::Round, self.trees(pair.into_inner()).into()),
            Rule::braces => Term::Group(Bracket::Curly, self.trees(pair.into_inner()).into()),
            Rule::gap => Term::Group(Bracket::Square, self.trees(pair.into_inner()).into()),
            Rule::argument => {
                if pair
                    .clone()
                    .into_inner()
                    .next_back()
                    .is_none_or(|last| last.as_rule() != Rule::closed)
                {
                    let opening = Span::new(self.file, start..start + 1);
                    Diagnostic::error(Code::Bracket, opening, "this `<` is never closed")
                        .add_to(&mut self.errors);
                }
                Term::Group(Bracket::Angle, self.trees(pair.into_inner()).into())
            }
            Rule::stray => {
                self.stray(start);
                return None;
            }
            _ => return None,
        };
        Some(Tree { term, span })
    }

    fn stray(&mut self, start: usize) {
        if start < self.reported_to || self.errors.len() >= Diagnostic::MAX_REPORTED {
            return;
        }
        let Some(character) = self.text[start..].chars().next() else {
            return;
        };
        let diagnostic = stray::error(self.text, self.file, start, character);
        self.reported_to = diagnostic.span.range().end;
        diagnostic.add_to(&mut self.errors);
    }
}
