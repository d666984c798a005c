//! From the text of a GDL file to trees.

use gdc_gdl::Tree;
use gdc_source::{Code, Diagnostic, FileId, Span};
use pest::Parser;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/kif.pest"]
struct Grammar;

const MAX_DEPTH: usize = 200;

pub(crate) fn parse(text: &str) -> Result<Vec<Tree>, Box<Diagnostic>> {
    let span = |bytes| Span::new(FileId::MAIN, bytes);
    let refusal = |code, at: usize, message: &str| {
        Box::new(Diagnostic::error(
            code,
            span(at..text.len().min(at + 1)),
            message,
        ))
    };
    let tokens = Grammar::parse(Rule::file, text)
        .map_err(|_| refusal(Code::StrayCharacter, 0, "this is not KIF"))?;
    // For each list that is open: where it began, and what came before it.
    let (mut open, mut trees) = (Vec::<(usize, Vec<Tree>)>::new(), Vec::new());
    for token in tokens {
        let (start, end) = (token.as_span().start(), token.as_span().end());
        match token.as_rule() {
            Rule::open if open.len() == MAX_DEPTH => {
                return Err(refusal(
                    Code::Limit,
                    start,
                    &format!("this is nested more than {MAX_DEPTH} deep"),
                ));
            }
            Rule::open => open.push((start, std::mem::take(&mut trees))),
            Rule::close => {
                let (first, outer) = open
                    .pop()
                    .ok_or_else(|| refusal(Code::Bracket, start, "this `)` closes nothing"))?;
                let items = std::mem::replace(&mut trees, outer);
                trees.push(Tree::List(items, span(first..end)));
            }

            Rule::word => trees.push(Tree::Word(token.as_str().to_owned(), span(start..end))),
            _ => {}
        }
    }
    match open.first() {
        Some(&(first, _)) => Err(refusal(Code::Bracket, first, "this `(` is never closed")),
        None => Ok(trees),
    }
}
