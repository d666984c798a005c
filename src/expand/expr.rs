//! The expanded tree, which the checker reads.

use std::fmt::{self, Write};
use std::sync::Arc;

use gdc_source::Span;

/// One argument, with nothing left to expand.
#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub(crate) label: Option<Label>,
    pub(crate) form: Form,
    /// Without the label.
    pub(crate) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct Label {
    pub(crate) name: Arc<str>,
    /// With the colon.
    pub(crate) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Form {
    Int(i32),
    Float(f32),
    Str(Arc<str>),
    Word(Arc<str>),
    /// `(...)`, head included.
    Call(Vec<Expr>),
    /// `{...}`
    Braces(Vec<Expr>),
    /// Something that has been reported already, and fits anywhere.
    Error,
}

/// How wide [`Expr::pretty`] lets a line grow.
const WIDTH: usize = 100;

impl Expr {
    /// The word, if this is one and has no label.
    pub(crate) fn word(&self) -> Option<&str> {
        match &self.form {
            Form::Word(word) if self.label.is_none() => Some(word),
            _ => None,
        }
    }

    pub(crate) fn items(&self) -> &[Expr] {
        match &self.form {
            Form::Call(items) | Form::Braces(items) => items,
            _ => &[],
        }
    }

    /// The word that a call starts with.
    pub(crate) fn head(&self) -> Option<&str> {
        if let Form::Call(items) = &self.form {
            items.first()?.word()
        } else {
            None
        }
    }

    /// Where a call's first word is, or else the whole.
    pub(crate) fn head_span(&self) -> Span {
        if self.head().is_some() {
            self.items()[0].span
        } else {
            self.span
        }
    }

    /// Laid out over as many lines as it needs, with a final line break.
    pub(crate) fn pretty(&self) -> String {
        let mut text = String::new();
        self.lay_out(0, &mut text);
        text + "\n"
    }

    fn fits(&self, room: usize) -> bool {
        struct Room(usize);
        impl Write for Room {
            fn write_str(&mut self, text: &str) -> fmt::Result {
                self.0 = self.0.checked_sub(text.len()).ok_or(fmt::Error)?;
                Ok(())
            }
        }
        write!(Room(room), "{self}").is_ok()
    }

    fn lay_out(&self, indent: usize, text: &mut String) {
        let is_frame = matches!(self.head(), Some("game" | "match" | "rules"));
        if self.items().is_empty()
            || !is_frame && self.fits(WIDTH.saturating_sub(indent).max(WIDTH / 2))
        {
            text.push_str(&self.to_string());
            return;
        }
        let (open, close) = if matches!(self.form, Form::Call(_)) {
            ('(', ')')
        } else {
            ('{', '}')
        };
        if let Some(label) = &self.label {
            text.extend([&label.name, ":"]);
        }
        text.push(open);
        let mut after_token = open == '(';
        for (index, item) in self.items().iter().enumerate() {
            // Runs of plain values share a line.
            let is_token = item.items().is_empty() && item.label.is_none();
            let column = text.bytes().rev().take_while(|&byte| byte != b'\n').count();
            if after_token
                && is_token
                && (index == 0 || item.fits(WIDTH.saturating_sub(column + 1)))
            {
                text.push_str(if index == 0 { "" } else { " " });
            } else {
                text.extend(["\n", &" ".repeat(indent + 4)]);
            }
            item.lay_out(indent + 4, text);
            after_token = is_token;
        }
        text.extend(["\n", &" ".repeat(indent)]);
        text.push(close);
    }
}

/// On one line.
impl fmt::Display for Expr {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(label) = &self.label {
            write!(formatter, "{}:", label.name)?;
        }
        let (open, close) = match &self.form {
            Form::Int(number) => return write!(formatter, "{number}"),
            Form::Float(number) => return write!(formatter, "{number:?}"),
            Form::Str(text) => return write!(formatter, "\"{}\"", text.replace('"', "\\\"")),
            Form::Word(word) => return formatter.write_str(word),
            Form::Error => return formatter.write_str("..."),
            Form::Call(_) => ('(', ')'),
            Form::Braces(_) => ('{', '}'),
        };
        formatter.write_char(open)?;
        for (index, item) in self.items().iter().enumerate() {
            write!(formatter, "{}{item}", if index == 0 { "" } else { " " })?;
        }
        formatter.write_char(close)
    }
}
