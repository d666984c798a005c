//! Makes the fixes that cannot change what a game means.

use std::collections::HashSet;

use gdc_source::{FileId, Fix, SourceFile};

use crate::check::assist::token_at;
use crate::expand::outside_defines;
use crate::syntax::{self, Bracket, Tree};
use crate::{Settings, Source};

/// One fix can bring the next mistake to light, but the rounds must end.
const ROUNDS: usize = 20;

/// The game with every certain fix made, and how many there were.
pub(crate) fn fixed(source: &Source, settings: &Settings) -> (Source, usize) {
    let (mut source, mut total) = (source.clone(), 0);
    for _ in 0..ROUNDS {
        let found = source.check(settings);
        let mut fixes: Vec<&Fix> = found.certain_fixes().collect();
        if !fixes.is_empty() {
            drop_doubtful(&mut fixes, &source, settings);
        }
        let (text, count) = applied(source.text(), fixes);
        if count == 0 {
            break;
        }
        (source, total) = (
            SourceFile::edited(source.name(), source.path(), text).into(),
            total + count,
        );
    }
    (source, total)
}

/// A fix is judged by one use of its token, after expansion. The file as written may give the token other readings.
fn drop_doubtful(fixes: &mut Vec<&Fix>, source: &Source, settings: &Settings) {
    let Ok(trees) = syntax::parse(source.text(), FileId::MAIN) else {
        return;
    };
    let outside = outside_defines(source, settings);
    let strings = trees
        .iter()
        .flat_map(Tree::descendants)
        .filter_map(|tree| Some(&**tree.string()?));
    let names: HashSet<&str> = strings
        .chain(outside.iter().map(|(name, _)| name.as_str()))
        .collect();
    fixes.retain(|fix| {
        let written = &source.text()[fix.span.range()];
        let parent =
            token_at(&trees, fix.span.start as usize).and_then(|(_, path)| path.last().copied());
        // An argument of a define or an option, or the whole of a define, may also be pasted into a name.
        let is_passed_on = parent.is_some_and(|(bracket, items, index)| match bracket {
            Bracket::Round => index > 0 && items[0].word().is_none_or(|head| head == "define"),
            Bracket::Angle | Bracket::Square => true,
            Bracket::Curly => false,
        });
        // A word that is also a name may only have lost its quotes.
        !is_passed_on && !written.contains(['#', '<']) && !names.contains(written)
    });
}

fn applied(original: &str, mut fixes: Vec<&Fix>) -> (String, usize) {
    fixes.sort_by_key(|fix| fix.span.start);
    let (mut text, mut copied, mut count) = (String::new(), 0, 0);
    for fix in fixes {
        let bytes = fix.span.range();
        // A fix inside another waits for the next round.
        if bytes.start >= copied {
            text.extend([&original[copied..bytes.start], &fix.replacement]);
            (copied, count) = (bytes.end, count + 1);
        }
    }
    (text + &original[copied..], count)
}
