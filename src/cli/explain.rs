//! `gdc explain`

use gdc_source::Code;

use super::output::Out;
use super::{Failure, Outcome};

/// Explain a diagnostic's code, or list all the codes
#[derive(clap::Args)]
pub(super) struct Args {
    /// A code such as E0302
    code: Option<String>,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let mut out = Out::new();
        let Some(wanted) = self.code else {
            return Code::ALL
                .iter()
                .try_for_each(|code| out.line(format_args!("{code}  {}", code.explanation())));
        };
        let code = Code::ALL
            .iter()
            .find(|code| code.id().eq_ignore_ascii_case(&wanted));
        let code = code.ok_or_else(|| {
            Failure::Usage(format!(
                "`{wanted}` is not a code; `gdc explain` lists them"
            ))
        })?;
        let (wrong, right) = code.example();
        out.line(format_args!(
            "{code}: {}\n\nFor example:\n\n    {wrong}\n\nPut right:\n\n    {right}",
            code.explanation()
        ))
    }
}
