//! A `.lud` text, and what can be done with it short of compiling it.

use std::io::{self, Read};
use std::ops::Deref;
use std::path::Path;

use gdc_source::{Code, Diagnostics, SourceFile};

use crate::expand::{Wanted, expand};
use crate::{Settings, bundled, gdl, syntax};

/// A text in `.lud` or GDL, with the name that diagnostics call it by. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Source(SourceFile);

impl Source {
    /// Wraps text that is already in memory.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Source {
        Source(SourceFile::new(name, text))
    }

    /// Reads a file saved as UTF-8, as UTF-16 with a byte order mark or in a legacy encoding such as Windows-1252, with
    /// any style of line break.
    pub fn read(path: impl AsRef<Path>) -> io::Result<Source> {
        SourceFile::read(path).map(Source)
    }

    /// Reads a stream to its end, and decodes it as [`Source::read`] does.
    pub fn from_reader(name: impl Into<String>, reader: impl Read) -> io::Result<Source> {
        SourceFile::from_reader(name, reader).map(Source)
    }

    /// The bundled game of this name, such as `chess` or `tic-tac-toe`.
    pub fn bundled(name: &str) -> Option<Source> {
        bundled::game(name).map(Source)
    }

    /// Whether it is in the Game Description Language: named `.kif` or `.gdl`, or not named `.lud` and beginning with a `;`,
    /// a role, an initial fact or a rule.
    pub fn is_gdl(&self) -> bool {
        gdl::is_gdl(self)
    }

    /// The name of every bundled game of GDL, in alphabetical order.
    pub fn bundled_gdl_games() -> impl Iterator<Item = &'static str> {
        bundled::gdl_games()
    }

    /// The family and the name of every bundled `.lud` game, in alphabetical order.
    pub fn bundled_games() -> impl Iterator<Item = (&'static str, &'static str)> {
        bundled::games()
    }

    /// The text, laid out as `gdc fmt` does. Fails if the brackets, quotes or characters are wrong.
    ///
    /// ```
    /// let source = gdc::Source::new("untidy", "( players   2 ) // two");
    /// assert_eq!(source.format()?, "(players 2) // two\n");
    /// # Ok::<(), gdc::Diagnostics>(())
    /// ```
    pub fn format(&self) -> Result<String, Diagnostics> {
        match self.is_gdl() {
            true => Err(gdl::refusal(
                self,
                Code::Unsupported,
                "only a .lud file can be laid out, and this is GDL",
            )),
            false => syntax::format(self),
        }
    }

    /// The game with its options, defines and ranges written out, as the text of a file that stands alone.
    ///
    /// ```
    /// let text = gdc::Source::bundled("tic-tac-toe").unwrap().expand(&gdc::Settings::new())?;
    /// assert!(text.contains("(is Line 3)"));
    /// # Ok::<(), gdc::Diagnostics>(())
    /// ```
    pub fn expand(&self, settings: &Settings) -> Result<String, Diagnostics> {
        if self.is_gdl() {
            return Err(gdl::refusal(
                self,
                Code::Unsupported,
                "a game of GDL has no options or defines to write out",
            ));
        }
        expand(self, settings.inputs(), Wanted::RulesAndMetadata).text()
    }

    /// The game under each ruleset, and with each option in turn at each of its other items. With each goes the flag that
    /// chooses it.
    pub fn variants(&self, settings: &Settings) -> Vec<(String, Settings)> {
        if self.is_gdl() {
            return Vec::new();
        }
        let found = expand(self, settings.inputs(), Wanted::Rules);
        let items = found
            .menu
            .paths()
            .filter(|path| !found.options.contains(path));
        let items = items.map(|path| {
            (
                format!("--option \"{path}\""),
                settings.clone().option(path),
            )
        });
        // A ruleset that chooses nothing only names a way of playing that nobody has written down.
        let rulesets = found
            .menu
            .rulesets
            .iter()
            .filter(|ruleset| !ruleset.options.is_empty());
        let rulesets = rulesets.map(|ruleset| {
            (
                format!("--ruleset \"{}\"", ruleset.name),
                settings.clone().ruleset(&*ruleset.name),
            )
        });
        items.chain(rulesets).collect()
    }
}

impl From<SourceFile> for Source {
    fn from(file: SourceFile) -> Source {
        Source(file)
    }
}

impl Deref for Source {
    type Target = SourceFile;

    fn deref(&self) -> &SourceFile {
        &self.0
    }
}
