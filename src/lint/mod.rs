//! Finds what is legal in a game but probably not meant.

mod text;

use crate::expand::{Settings, Wanted, expand};
use crate::source::{Diagnostic, Diagnostics, Source};

impl Source {
    /// The errors in a game, and the warnings that can be given without playing it.
    ///
    /// ```
    /// let game = gdc::Source::bundled("hex").unwrap();
    /// let slip = gdc::Source::new("slip.lud", game.text().replace("(players", "(playres"));
    /// assert_eq!(slip.check(&gdc::Settings::new()).messages()[0].hints, ["did you mean `players`?"]);
    /// ```
    pub fn check(&self, settings: &Settings) -> Diagnostics {
        let mut found = expand(self, settings, Wanted::Rules);
        let mut warn = |warning: Diagnostic| drop(warning.add_to(&mut found.diagnostics));
        text::defines(&found.trees, &found.sources.expanded_names().collect(), &mut warn);
        text::options(&found.trees, &found.menu, &mut warn);
        Diagnostics::new(found.sources, found.diagnostics)
    }
}

/// The game under each ruleset, and with each option in turn at each of its other items. With each goes the flag that
/// chooses it.
pub(crate) fn variants(source: &Source, settings: &Settings) -> Vec<(String, Settings)> {
    let found = expand(source, settings, Wanted::Rules);
    let items = found.menu.paths().filter(|path| !found.options.contains(path));
    let items = items.map(|path| (format!("--option \"{path}\""), settings.clone().option(path)));
    // A ruleset that chooses nothing only names a way of playing that nobody has written down.
    let rulesets = found.menu.rulesets.iter().filter(|ruleset| !ruleset.options.is_empty());
    let rulesets =
        rulesets.map(|ruleset| (format!("--ruleset \"{}\"", ruleset.name), settings.clone().ruleset(&*ruleset.name)));
    items.chain(rulesets).collect()
}

/// The game with every certain fix made, and how many there were.
pub(crate) fn fixed(source: &Source, settings: &Settings) -> (Source, usize) {
    /// One fix can bring the next mistake to light, but each round must end.
    const ROUNDS: usize = 20;
    let (mut source, mut total) = (source.clone(), 0);
    for _ in 0..ROUNDS {
        let (text, count) = source.check(settings).fixed_text();
        if count == 0 {
            break;
        }
        (source, total) = (Source::edited(source.name(), source.path(), text), total + count);
    }
    (source, total)
}
