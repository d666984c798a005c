//! Lays a file out: four spaces a level, one space between tokens, and long lines broken.
//!
//! The author's line breaks, blank lines and comments stay, so a file keeps the shape that it was given.

use gdc_source::{Code, Diagnostic, Diagnostics, FileId, SourceFile, Sources, Span};

use super::scan::comments;
use super::{Bracket, Term, Tree, parse};

const WIDTH: usize = 100;
const INDENT: usize = 4;

/// Fails if the brackets, quotes or characters are wrong.
pub(crate) fn format(source: &SourceFile) -> Result<String, Diagnostics> {
    let failed = |errors| Diagnostics::new(Sources::new(source.clone()), errors);
    let trees = parse(source.text(), FileId::MAIN).map_err(failed)?;
    let mut printer = Printer {
        source,
        out: String::new(),
        line_start: 0,
        indent: 0,
    };
    printer.file(&trees);
    if printer.is_full() {
        let message = format!(
            "laid out, the file would pass the limit of {} MiB",
            SourceFile::MAX_BYTES >> 20
        );
        return Err(failed(vec![Diagnostic::error(
            Code::Limit,
            Span::NONE,
            message,
        )]));
    }
    let reads_alike =
        parse(&printer.out, FileId::MAIN).is_ok_and(|after| same(&trees, &after, false));
    if reads_alike && comments(source.text()).eq(comments(&printer.out)) {
        return Ok(printer.out);
    }
    let message = "this file cannot be laid out without changing how it is read";
    Err(failed(vec![Diagnostic::error(
        Code::StrayCharacter,
        Span::NONE,
        message,
    )]))
}

/// Whether a space after a label can matter among these items: in a call of a define, it splits the argument in two.
fn spacing_matters(bracket: Bracket, items: &[Tree]) -> bool {
    let is_ludeme = |head: &str| head != "define" && !head.contains(['#', '<']);
    bracket != Bracket::Curly
        && !(bracket == Bracket::Round && items.first().and_then(Tree::word).is_some_and(is_ludeme))
}

fn same(before: &[Tree], after: &[Tree], spacing: bool) -> bool {
    before.len() == after.len()
        && before
            .iter()
            .zip(after)
            .all(|(a, b)| match (&a.term, &b.term) {
                (Term::Word(a), Term::Word(b)) | (Term::Str(a), Term::Str(b)) => a == b,
                (
                    Term::Label {
                        name: a,
                        attached: was,
                    },
                    Term::Label {
                        name: b,
                        attached: is,
                    },
                ) => a == b && (was == is || !spacing),
                (Term::Group(kind, a), Term::Group(other, b)) => {
                    kind == other && same(a, b, spacing_matters(*kind, a))
                }
                _ => false,
            })
}

struct Printer<'a> {
    source: &'a SourceFile,
    out: String,
    /// Where the current line starts in `out`, and how far it is indented.
    line_start: usize,
    indent: usize,
}

fn is_token(tree: &Tree) -> bool {
    matches!(tree.term, Term::Word(_) | Term::Str(_))
}

impl<'a> Printer<'a> {
    fn between(&self, from: u32, to: u32) -> &'a str {
        &self.source.text()[from as usize..to as usize]
    }

    fn column(&self) -> usize {
        self.out.len() - self.line_start
    }

    fn is_full(&self) -> bool {
        self.out.len() > SourceFile::MAX_BYTES
    }

    fn new_line(&mut self, indent: usize, blank: bool) {
        // Indentation can make a file hundreds of times larger.
        let indent = if self.is_full() { 0 } else { indent };
        if !self.out.is_empty() {
            self.out.push_str(if blank { "\n\n" } else { "\n" });
        }
        (self.line_start, self.indent) = (self.out.len(), indent);
        self.out.extend(std::iter::repeat_n(' ', indent));
    }

    /// Writes the comments in a gap. Tells whether a blank line follows the last of them.
    fn comments(&mut self, gap: &str, indent: usize, mut first: bool) -> bool {
        let mut breaks = 0;
        for (index, line) in gap.split('\n').enumerate() {
            breaks += usize::from(index > 0);
            let comment = line.trim_start();
            if comment.is_empty() {
                continue;
            }
            if index == 0 && !self.out.is_empty() {
                self.out.push(' ');
            } else {
                self.new_line(indent, breaks > 1 && !first);
                first = false;
            }
            self.out.push_str(comment);
            breaks = 0;
        }
        breaks > 1 && !first
    }

    fn file(&mut self, trees: &[Tree]) {
        let mut end = 0;
        for unit in self.units(trees, true) {
            let blank = self.comments(self.between(end, unit[0].span.start), 0, false);
            self.new_line(0, blank);
            self.unit(unit);
            end = unit[unit.len() - 1].span.end;
        }
        self.comments(&self.source.text()[end as usize..], 0, false);
        self.new_line(0, false);
    }

    /// Runs of trees with no space between: a label and its value, a range, an item and its stars.
    fn units<'t>(
        &self,
        trees: &'t [Tree],
        spacing: bool,
    ) -> impl Iterator<Item = &'t [Tree]> + use<'a, 't> {
        let text = self.source.text();
        let joined = move |a: &Tree, b: &Tree| {
            let gap = &text[a.span.end as usize..b.span.start as usize];
            let marks = |word: &str| word.starts_with("..") || word.starts_with('*');
            match a.term {
                Term::Label { attached, .. } => !gap.contains("//") && (attached || !spacing),
                _ => {
                    gap.is_empty()
                        && (b.word().is_some_and(marks)
                            || a.word().is_some_and(|word| word.ends_with("..")))
                }
            }
        };
        trees.chunk_by(joined)
    }

    fn on_one_line(&self, tree: &Tree) -> bool {
        self.source.line_of(tree.span.start as usize)
            == self.source.line_of(tree.span.end as usize - 1)
    }

    /// The unit on one line, if each of its parts was written on one and it takes no more than `room` bytes.
    fn flat(&self, unit: &[Tree], room: usize) -> Option<String> {
        let mut text = String::new();
        for tree in unit {
            if !is_token(tree) && !self.on_one_line(tree) {
                return None;
            }
            self.write_flat(tree, &mut text, room)?;
        }
        Some(text)
    }

    /// Gives up as soon as the room is spent, or each level of a deep tree would write out all below it.
    fn write_flat(&self, tree: &Tree, text: &mut String, room: usize) -> Option<()> {
        let push = |text: &mut String, more: &str| {
            (text.len() + more.len() <= room).then(|| text.push_str(more))
        };
        let Term::Group(bracket, items) = &tree.term else {
            return push(text, self.between(tree.span.start, tree.span.end));
        };
        push(text, bracket.pair().0.encode_utf8(&mut [0; 1]))?;
        for (index, unit) in self
            .units(items, spacing_matters(*bracket, items))
            .enumerate()
        {
            push(text, if index == 0 { "" } else { " " })?;
            unit.iter()
                .try_for_each(|tree| self.write_flat(tree, text, room))?;
        }
        push(text, bracket.pair().1.encode_utf8(&mut [0; 1]))
    }

    /// The unit on one line, if that fits from this column, or if breaking it would not help.
    fn fitted(&self, unit: &[Tree], column: usize) -> Option<String> {
        let unbreakable = |tree: &Tree| match &tree.term {
            Term::Group(_, items) => items.len() <= 3 && items.iter().all(is_token),
            _ => true,
        };
        self.flat(
            unit,
            if unit.iter().all(unbreakable) {
                usize::MAX
            } else {
                WIDTH.saturating_sub(column)
            },
        )
    }

    fn unit(&mut self, unit: &[Tree]) {
        if let Some(text) = self.fitted(unit, self.column()) {
            return self.out.push_str(&text);
        }
        for tree in unit {
            match &tree.term {
                Term::Group(bracket, items) => self.broken(tree, *bracket, items),
                _ => self
                    .out
                    .push_str(self.between(tree.span.start, tree.span.end)),
            }
        }
    }

    /// A group over several lines, its closing bracket under the start of its first.
    fn broken(&mut self, group: &Tree, bracket: Bracket, items: &[Tree]) {
        let (indent, first_line, reflow) = (self.indent, self.line_start, self.on_one_line(group));
        self.out.push(bracket.pair().0);
        let units: Vec<_> = self.units(items, spacing_matters(bracket, items)).collect();
        let (mut end, mut after_tokens, mut after_broken, mut hugs) =
            (group.span.start + 1, true, false, false);
        for (index, &unit) in units.iter().enumerate() {
            let gap = self.between(end, unit[0].span.start);
            end = unit[unit.len() - 1].span.end;
            let blank = self.comments(gap, indent + INDENT, index == 0);
            let column = self.column() + usize::from(index > 0);
            let fitted = self.fitted(unit, column);
            let tokens = unit.iter().all(is_token);
            // The last item may open on the group's own line, and then the two close together: `(or {` ... `})`.
            let may_hug = index + 1 == units.len()
                && index > 0
                && self.line_start == first_line
                && !self.between(end, group.span.end).contains("//");
            let is_braces = unit[unit.len() - 1]
                .group(Bracket::Curly)
                .is_some_and(|items| !items.is_empty());
            let same_line = match &fitted {
                _ if gap.contains("//") => false,
                _ if index == 0 && bracket == Bracket::Round && tokens => true,
                _ if gap.contains('\n')
                    || after_broken
                    || index == 0 && bracket == Bracket::Angle && units.len() > 1 =>
                {
                    false
                }
                _ if reflow && may_hug && after_tokens && is_braces => true,
                Some(text) if reflow => {
                    let leads = bracket == Bracket::Round && index == 1;
                    after_tokens && (leads || tokens && index > 0 && column + text.len() <= WIDTH)
                }
                Some(_) => true,
                None => may_hug && !reflow,
            };
            if !same_line {
                self.new_line(indent + INDENT, blank);
            } else if index > 0 {
                self.out.push(' ');
            }
            let line = self.line_start;
            self.unit(unit);
            after_broken = self.line_start != line;
            (after_tokens, hugs) = (tokens, same_line && may_hug && after_broken);
        }
        self.comments(
            self.between(end, group.span.end - 1),
            indent + INDENT,
            units.is_empty(),
        );
        if !hugs {
            self.new_line(indent, false);
        }
        self.out.push(bracket.pair().1);
    }
}
