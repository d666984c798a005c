//! Finds what is legal in a game but probably not meant.

mod dead;
#[cfg(feature = "cli")]
mod fix;
mod names;
#[cfg(feature = "cli")]
mod play;
mod rules;
mod start;
mod text;

#[cfg(feature = "cli")]
pub(crate) use fix::fixed;
#[cfg(feature = "cli")]
pub(crate) use play::{Finding, play};

use gdc_engine::Backend;
use gdc_source::{Code, Diagnostic, Diagnostics, Severity, Span};

use crate::check::check_expanded;
use crate::expand::{Wanted, expand};
use crate::ludemes::{Arg, LANGUAGE, Probing, Root};
use crate::{Game, Settings, Source};

impl Source {
    /// The errors in a game, and the warnings that can be given without playing it.
    ///
    /// ```
    /// let game = gdc::Source::bundled("hex").unwrap();
    /// let slip = gdc::Source::new("slip.lud", game.text().replace("(players", "(playres"));
    /// assert_eq!(slip.check(&gdc::Settings::new()).messages()[0].hints, ["did you mean `players`?"]);
    /// ```
    pub fn check(&self, settings: &Settings) -> Diagnostics {
        if self.is_gdl() {
            return Game::compile(self, settings)
                .map_or_else(|errors| errors, |game| game.warnings());
        }
        let (expanded, mut lints) = (expand(self, settings.inputs(), Wanted::Rules), Vec::new());
        let mut warn = |warning: Diagnostic| _ = warning.add_to(&mut lints);
        text::defines(
            &expanded.trees,
            &expanded.sources.expanded_names().collect(),
            &mut warn,
        );
        text::options(&expanded.trees, &expanded.menu, &mut warn);
        let description = check_expanded(&LANGUAGE, expanded, Root::SHAPE);
        // One position is not worth the passes.
        let settings = settings.clone().backend(Backend::Evaluator);
        let game = match description
            .and_then(|found| Game::from_description(found, &settings, Probing::Off))
        {
            Ok(game) => game,
            // Beside an error, a lint may only be its echo.
            Err(errors) => return errors.regraded(severity),
        };
        match game.start(0) {
            Err(fault) => {
                return fault
                    .diagnostics()
                    .cloned()
                    .unwrap_or_else(|| game.warnings());
            }
            Ok(_) if game.is_match() => {}
            Ok(start) => {
                names::unknown(&game, &mut warn);
                rules::pieces(&game, &start, &mut warn);
                rules::lines(&game, &mut warn);
                rules::phases(&game, &mut warn);
                dead::rules(&game, &mut warn);
                start::traps(&game, &start, &mut warn);
            }
        }
        game.warnings().and(lints)
    }
}

/// A match may be right although its games are not at hand, and so it cannot be played.
fn severity(diagnostic: &Diagnostic) -> Severity {
    if diagnostic.code == Code::MissingSubgame {
        Severity::Warning
    } else {
        diagnostic.severity
    }
}

/// A rule can run to many lines, and its opening bracket is enough to find it by.
fn opening(span: Span) -> Span {
    Span {
        end: span.end.min(span.start + 1),
        ..span
    }
}
