//! `gdc reference`

use gdc_source::nearest;

use super::output::Out;
use super::{Failure, Outcome};
use crate::check::reference;
use crate::ludemes::LANGUAGE;

/// Print the forms of a ludeme, or the whole reference, as Markdown
#[derive(clap::Args)]
pub(super) struct Args {
    /// The ludeme's first words, as in `is Line`
    #[arg(value_name = "LUDEME")]
    words: Vec<String>,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        if self.words.is_empty() {
            return Out::new().text(reference::page(&LANGUAGE));
        }
        let name = self.words.join(" ");
        let entries = reference::entries(&LANGUAGE, name.trim_matches(['(', ')']));
        if entries.is_empty() {
            let ends_so = |head: &&str| {
                head.rsplit(' ')
                    .next()
                    .is_some_and(|last| last.eq_ignore_ascii_case(&name))
            };
            let near = nearest(&name, reference::heads(&LANGUAGE))
                .or_else(|| reference::heads(&LANGUAGE).find(ends_so));
            let hint = near.map_or(String::new(), |near| format!("; did you mean `{near}`?"));
            return Err(Failure::Usage(format!(
                "no ludeme is called `{name}`{hint}"
            )));
        }
        Out::new().text(entries.join("\n"))
    }
}
