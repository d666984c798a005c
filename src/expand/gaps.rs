//! The gaps of a reconstruction: `[#]` for a part that is unknown, and `[a | b]` or `[2..5]` for one of several.

use gdc_source::{Code, Diagnostic, Span};

use crate::syntax::{Bracket, Term, Tree};

/// How many numbers a range of alternatives may have.
const MAX_RANGE: i64 = 1000;

/// The gaps that one expansion meets, and how it is to fill them.
#[derive(Default)]
pub(crate) struct Gaps {
    /// The alternative for each gap in the order met, and the first for any further one. With `None`, a gap is an error.
    chosen: Option<Vec<usize>>,
    met: Vec<Gap>,
}

struct Gap {
    span: Span,
    alternatives: Vec<Vec<Tree>>,
}

impl Gaps {
    /// Takes the first alternative of each.
    pub(crate) fn first() -> Self {
        Self {
            chosen: Some(Vec::new()),
            met: Vec::new(),
        }
    }

    /// After an expansion, the choices of the next, as on an odometer. A choice may decide which later gaps there are.
    pub(crate) fn next(&self) -> Option<Self> {
        let mut chosen: Vec<usize> = (0..self.met.len()).map(|nth| self.choice(nth)).collect();
        let has_more = |nth: &usize| chosen[*nth] + 1 < self.met[*nth].alternatives.len();
        let last = (0..chosen.len()).rfind(has_more)?;
        chosen.truncate(last + 1);
        chosen[last] += 1;
        Some(Self {
            chosen: Some(chosen),
            met: Vec::new(),
        })
    }

    /// After an expansion, where each gap is and what filled it.
    pub(crate) fn filled(&self) -> impl Iterator<Item = (Span, String)> {
        (self.met.iter().enumerate())
            .map(|(nth, gap)| (gap.span, text(&gap.alternatives[self.choice(nth)])))
    }

    fn choice(&self, nth: usize) -> usize {
        let chosen = self.chosen.as_ref().and_then(|chosen| chosen.get(nth));
        chosen.copied().unwrap_or(0)
    }

    /// What stands for the gap with these contents. A gap in a define is filled alike wherever that is called.
    pub(super) fn fill(
        &mut self,
        items: &[Tree],
        span: Span,
    ) -> Result<Vec<Tree>, Box<Diagnostic>> {
        let alternatives = alternatives(items, span)?;
        if self.chosen.is_none() || alternatives.is_empty() {
            return Err(Box::new(open(&alternatives, items, span)));
        }
        let is_it = |gap: &Gap| (gap.span.file, gap.span.range()) == (span.file, span.range());
        let nth = self.met.iter().position(is_it).unwrap_or(self.met.len());
        let filling = alternatives[self.choice(nth).min(alternatives.len() - 1)].clone();
        if nth == self.met.len() {
            self.met.push(Gap { span, alternatives });
        }
        Ok(filling)
    }
}

fn open(alternatives: &[Vec<Tree>], items: &[Tree], span: Span) -> Diagnostic {
    let error = |message: String| Diagnostic::error(Code::OpenGap, span, message);
    match alternatives.len() {
        0 => error("this part of the reconstruction is unknown".to_owned())
            .hint("write the missing part in its place, or some alternatives, as in `[3 | 4]`"),
        1 if !text(items).contains('|') => {
            error("square brackets mark a gap in a reconstruction".to_owned())
                .hint("lists of items go in braces, as in `{1 2 3}`")
        }
        1 => error("this part of the reconstruction is still open".to_owned())
            .hint("`gdc expand --completions` fills it with its one alternative"),
        count => error(format!(
            "this part of the reconstruction is still open, with {count} alternatives"
        ))
        .hint("keep one of them, or have `gdc expand --completions` try each"),
    }
}

fn text(trees: &[Tree]) -> String {
    let each: Vec<String> = trees.iter().map(Tree::to_string).collect();
    each.join(" ")
}

/// Those that are written out. `[+a]` among them keeps only those that contain `a`, and `[-a]` drops those.
fn alternatives(items: &[Tree], span: Span) -> Result<Vec<Vec<Tree>>, Box<Diagnostic>> {
    let (mut found, mut wanted, mut unwanted) = (Vec::new(), Vec::new(), Vec::new());
    for part in parts(items) {
        let inner = match &part[..] {
            [only] => only.group(Bracket::Square).map(text),
            _ => None,
        };
        let written = inner.clone().unwrap_or_else(|| text(&part));
        let filter = |sign| Some(inner.as_ref()?.strip_prefix(sign)?.trim().to_owned());
        let range = (written.split_once("..")).filter(|_| inner.is_none());
        let ends = range.and_then(|(first, last)| {
            let [first, last] = [first, last].map(|end| end.trim().parse::<i32>().ok());
            first.zip(last)
        });
        if let Some(needed) = filter('+') {
            wanted.push(needed);
        } else if let Some(barred) = filter('-') {
            unwanted.push(barred);
        } else if let Some((first, last)) = ends {
            if i64::from(first.abs_diff(last)) >= MAX_RANGE {
                let message = format!("a gap's range has at most {MAX_RANGE} values");
                return Err(Box::new(Diagnostic::error(Code::Limit, span, message)));
            }
            let numbers = first.min(last)..=first.max(last);
            found.extend(numbers.map(|number| vec![word(&number.to_string(), part[0].span)]));
        } else if part.is_empty() && !items.is_empty() || written.contains(|it| !"#?".contains(it))
        {
            found.push(part);
        }
    }
    found.retain(|alternative| {
        let written = text(alternative);
        let has = |part: &String| written.contains(part);
        (wanted.is_empty() || wanted.iter().any(has)) && !unwanted.iter().any(has)
    });
    Ok(found)
}

fn word(text: &str, span: Span) -> Tree {
    Tree {
        term: Term::Word(text.into()),
        span,
    }
}

/// What stands between the bars, which may be parts of words, as in `[1|2]`.
fn parts(items: &[Tree]) -> Vec<Vec<Tree>> {
    let (mut parts, mut part) = (Vec::new(), Vec::new());
    for item in items {
        let Some(text) = item.word() else {
            part.push(item.clone());
            continue;
        };
        for (nth, piece) in text.split('|').enumerate() {
            parts.extend((nth > 0).then(|| std::mem::take(&mut part)));
            part.extend((!piece.is_empty()).then(|| word(piece, item.span)));
        }
    }
    parts.push(part);
    parts
}
