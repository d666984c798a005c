//! Turns the grammar's matches into trees.

use pest::Parser;
use pest::iterators::{Pair, Pairs};

use super::{Bracket, Term, Tree, brackets};
use crate::source::{Code, Diagnostic, FileId, Span};

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/lud.pest"]
struct Grammar;

/// The top-level trees of a text.
pub(crate) fn parse(text: &str, file: FileId) -> Result<Vec<Tree>, Vec<Diagnostic>> {
    brackets::check(text, file).map_err(|error| vec![error])?;
    let pairs = Grammar::parse(Rule::file, text).map_err(|error| {
        let (pest::error::InputLocation::Pos(at) | pest::error::InputLocation::Span((at, _))) = error.location;
        vec![Diagnostic::error(Code::StrayCharacter, Span::new(file, at..at), "the text cannot be read from here on")]
    })?;
    let mut builder = Builder { text, file, errors: Vec::new(), reported_to: 0 };
    let trees = builder.trees(pairs);
    if builder.errors.is_empty() { Ok(trees) } else { Err(builder.errors) }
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
            Rule::word => Term::Word(text.into()),
            Rule::string => Term::Str(text[1..text.len() - 1].into()),
            Rule::label => {
                let attached =
                    self.text[end..].starts_with(|next: char| !next.is_whitespace() && !")}>/".contains(next));
                Term::Label { name: text[..text.len() - 1].into(), attached }
            }
            Rule::list => Term::Group(Bracket::Round, self.trees(pair.into_inner()).into()),
            Rule::braces => Term::Group(Bracket::Curly, self.trees(pair.into_inner()).into()),
            Rule::argument => {
                if pair.clone().into_inner().next_back().is_none_or(|last| last.as_rule() != Rule::closed) {
                    let opening = Span::new(self.file, start..start + 1);
                    Diagnostic::error(Code::Bracket, opening, "this `<` is never closed").add_to(&mut self.errors);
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
        const CURLY_QUOTES: [char; 7] = ['“', '”', '„', '‘', '’', '\'', '`'];
        if start < self.reported_to || self.errors.len() >= Diagnostic::MAX_REPORTED {
            return;
        }
        let mut characters = self.text[start..].char_indices();
        let Some((_, first)) = characters.next() else { return };
        let mut end = start + first.len_utf8();
        let error = |end: usize, message: String| {
            Diagnostic::error(Code::StrayCharacter, Span::new(self.file, start..end), message)
        };
        let diagnostic = if CURLY_QUOTES.contains(&first) {
            let closing = characters.take_while(|&(_, c)| c != '\n').find(|(_, c)| CURLY_QUOTES.contains(c));
            let kind = if first.is_ascii() { "the wrong" } else { "curly" };
            let inside = closing.map(|(at, quote)| {
                end = start + at + quote.len_utf8();
                format!("\"{}\"", &self.text[start + first.len_utf8()..start + at])
            });
            let error = error(end, format!("this string has {kind} quotes; strings take straight double quotes"));
            error.did_you_mean(inside).safely()
        } else if first.is_whitespace() || matches!(first, '\u{200b}' | '\u{feff}' | '\u{2060}') {
            let name = if first == '\u{a0}' { "a no-break space" } else { "an invisible character" };
            let error = error(end, format!("{name} (U+{:04X}) stands where a plain space belongs", first as u32));
            error.hint("it was probably pasted from a document; replace it with a space").fixed_by(" ").safely()
        } else {
            let error = error(end, format!("`{}` has no meaning outside a string", first.escape_debug()));
            match first {
                ',' | ';' => error.hint("separate arguments with spaces alone").fixed_by(" ").safely(),
                '–' | '—' | '−' => error.did_you_mean(Some("-")).safely(),
                '[' | ']' => error.hint("lists of items go in braces, as in `{1 2 3}`"),
                ':' => error.hint("a label is followed at once by its colon, as in `if:`"),
                _ => error,
            }
        };
        self.reported_to = end;
        diagnostic.add_to(&mut self.errors);
    }
}
