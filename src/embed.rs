//! The `lud!` macro: a game written inside Rust source.

use crate::Source;

/// Writes a description inside Rust source, and gives it as a [`Source`].
///
/// An expression in square brackets is spliced in by its [`ToLud`] form. Options and their tags are not needed
/// here, and are not supported.
///
/// ```
/// use gdc::lud;
///
/// let (size, corners) = (4, [0, 3]);
/// let goal = lud! { (is Line [size - 1]) };
/// let source = lud! {
///     (game "Short Lines"
///         (players 2)
///         (equipment {(board (square [size])) (piece "Disc" Each)})
///         (rules
///             (start (place "Disc2" [corners]))
///             (play (move Add (to (sites Empty))))
///             (end (if [goal] (result Mover Win)))
///         )
///     )
/// };
/// assert!(source.text().contains("(place \"Disc2\" {0 3})"));
/// ```
#[macro_export]
macro_rules! lud {
    (@token $writer:ident ($($inner:tt)*)) => {
        $writer.token("(");
        $($crate::lud!(@token $writer $inner);)*
        $writer.token(")");
    };
    (@token $writer:ident {$($inner:tt)*}) => {
        $writer.token("{");
        $($crate::lud!(@token $writer $inner);)*
        $writer.token("}");
    };
    (@token $writer:ident [$value:expr]) => { $writer.token(&$crate::ToLud::to_lud(&$value)); };
    (@token $writer:ident $token:tt) => { $writer.token(stringify!($token)); };
    ($($token:tt)*) => {{
        let mut writer = $crate::LudWriter::default();
        $($crate::lud!(@token writer $token);)*
        writer.finish(concat!("lud! at ", file!(), ":", line!()))
    }};
}

/// A Rust value that [`lud!`] can splice into a description.
pub trait ToLud {
    /// The value as `.lud` text.
    fn to_lud(&self) -> String;
}

macro_rules! as_displayed {
    ($($type:ty),*) => {$(
        impl ToLud for $type {
            fn to_lud(&self) -> String {
                self.to_string()
            }
        }
    )*};
}

as_displayed!(i8, i16, i32, i64, isize, u8, u16, u32, u64, usize, f32, f64);

impl ToLud for bool {
    fn to_lud(&self) -> String {
        if *self { "True" } else { "False" }.to_owned()
    }
}

/// A quoted string, whatever it contains.
impl ToLud for str {
    fn to_lud(&self) -> String {
        // The language cannot end a string with a backslash, which would hide the closing quote.
        format!(
            "\"{}{}\"",
            self.replace('"', "\\\""),
            if self.ends_with('\\') { " " } else { "" }
        )
    }
}

impl ToLud for String {
    fn to_lud(&self) -> String {
        self.as_str().to_lud()
    }
}

/// The text itself, so that descriptions can be built from parts.
impl ToLud for Source {
    fn to_lud(&self) -> String {
        // The line break ends any comment.
        if self.text().contains("//") {
            format!("{}\n", self.text())
        } else {
            self.text().to_owned()
        }
    }
}

/// Nothing, for `None`: an optional argument left out.
impl<T: ToLud> ToLud for Option<T> {
    fn to_lud(&self) -> String {
        self.as_ref().map(T::to_lud).unwrap_or_default()
    }
}

/// A list in braces.
impl<T: ToLud> ToLud for [T] {
    fn to_lud(&self) -> String {
        format!(
            "{{{}}}",
            self.iter().map(T::to_lud).collect::<Vec<_>>().join(" ")
        )
    }
}

impl<T: ToLud, const N: usize> ToLud for [T; N] {
    fn to_lud(&self) -> String {
        self.as_slice().to_lud()
    }
}

impl<T: ToLud> ToLud for Vec<T> {
    fn to_lud(&self) -> String {
        self.as_slice().to_lud()
    }
}

impl<T: ToLud + ?Sized> ToLud for &T {
    fn to_lud(&self) -> String {
        T::to_lud(self)
    }
}

/// Joins Rust's tokens back into the language's. Only for [`lud!`].
#[doc(hidden)]
#[derive(Default)]
pub struct LudWriter {
    text: String,
    /// Whether the next token belongs to the last.
    joined: bool,
}

impl LudWriter {
    pub fn token(&mut self, token: &str) {
        let is_head = self.text.ends_with('(');
        if !self.joined && !self.text.is_empty() && !matches!(token, ")" | "}" | ":" | ".." | "") {
            self.text.push(' ');
        }
        self.text.push_str(token);
        // Rust splits the sign from a number. Only at the head of a list is it a subtraction.
        self.joined =
            matches!(token, "(" | "{" | ":" | ".." | "." | "#") || token == "-" && !is_head;
    }

    pub fn finish(self, name: &str) -> Source {
        Source::new(name, self.text)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn tokens_that_rust_splits_are_joined_again() {
        let source = lud! { (define "A" (- -1 #1)) (f if:(!= 1.5 .5) {0..[2 + 1] "A1".."B2"} ~ [None::<i32>] [true]) };
        assert_eq!(
            source.text(),
            r#"(define "A" (- -1 #1)) (f if:(!= 1.5 .5) {0..3 "A1".."B2"} ~ True)"#
        );
    }

    #[test]
    fn a_spliced_string_stays_one_string() {
        assert_eq!(
            lud! { (game ["a\") (b\\"]) }.text(),
            r#"(game "a\") (b\ ")"#
        );
    }
}
