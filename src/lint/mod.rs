//! Finds what is legal in a game but probably not meant.

mod fix;
mod names;
mod play;
mod rules;
mod text;

pub(crate) use fix::fixed;
pub(crate) use play::play;

use gdc_codegen::Backend;

use crate::Settings;
use crate::check::{Arg, check_expanded};
use crate::engine::Game;
use crate::expand::{Wanted, expand};
use crate::ludemes::{Probing, Root};
use crate::source::{Code, Diagnostic, Diagnostics, Severity, Source};

impl Source {
    /// The errors in a game, and the warnings that can be given without playing it.
    ///
    /// ```
    /// let game = gdc::Source::bundled("hex").unwrap();
    /// let slip = gdc::Source::new("slip.lud", game.text().replace("(players", "(playres"));
    /// assert_eq!(slip.check(&gdc::Settings::new()).messages()[0].hints, ["did you mean `players`?"]);
    /// ```
    pub fn check(&self, settings: &Settings) -> Diagnostics {
        let (expanded, mut lints) = (expand(self, settings.inputs(), Wanted::Rules), Vec::new());
        let mut warn = |warning: Diagnostic| _ = warning.add_to(&mut lints);
        text::defines(&expanded.trees, &expanded.sources.expanded_names().collect(), &mut warn);
        text::options(&expanded.trees, &expanded.menu, &mut warn);
        let description = check_expanded(expanded, Root::SHAPE);
        // One position is not worth the passes.
        let settings = settings.clone().backend(Backend::Evaluator);
        let game = match description.and_then(|found| Game::from_description(found, &settings, Probing::Off)) {
            Ok(game) => game,
            // Beside an error, a lint may only be its echo.
            Err(errors) => return errors.regraded(severity),
        };
        match game.start(0) {
            Err(fault) => return fault.diagnostics().cloned().unwrap_or_else(|| game.warnings()),
            Ok(_) if game.is_match() => {}
            Ok(start) => {
                names::unknown(&game, &mut warn);
                rules::pieces(&start, &mut warn);
                rules::lines(&game, &mut warn);
                rules::phases(&game, &mut warn);
            }
        }
        game.warnings().and(lints)
    }
}

/// A match may be right although its games are not at hand, and so it cannot be played.
fn severity(diagnostic: &Diagnostic) -> Severity {
    if diagnostic.code == Code::MissingSubgame { Severity::Warning } else { diagnostic.severity }
}

/// The game under each ruleset, and with each option in turn at each of its other items. With each goes the flag that
/// chooses it.
pub(crate) fn variants(source: &Source, settings: &Settings) -> Vec<(String, Settings)> {
    let found = expand(source, settings.inputs(), Wanted::Rules);
    let items = found.menu.paths().filter(|path| !found.options.contains(path));
    let items = items.map(|path| (format!("--option \"{path}\""), settings.clone().option(path)));
    // A ruleset that chooses nothing only names a way of playing that nobody has written down.
    let rulesets = found.menu.rulesets.iter().filter(|ruleset| !ruleset.options.is_empty());
    let rulesets =
        rulesets.map(|ruleset| (format!("--ruleset \"{}\"", ruleset.name), settings.clone().ruleset(&*ruleset.name)));
    items.chain(rulesets).collect()
}
