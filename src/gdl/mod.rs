//! Compiles a text in the Game Description Language for the engine, by way of `gdc_gdl`.

mod description;
mod parse;
#[cfg(feature = "cli")]
pub(crate) mod play;
mod prover;

use std::path::Path;
use std::sync::Arc;

pub(crate) use description::GdlDescription;
use gdc_engine::{Definition, LengthLimit, Lowered};
use gdc_gdl::MAX_STEPS;
use gdc_source::{Code, Diagnostic, Diagnostics, FileId, SourceFile, Sources, Span};
pub(crate) use parse::parse;

use crate::Settings;

pub(crate) const EXTENSIONS: [&str; 2] = ["kif", "gdl"];

/// Whether a file is named as GDL or, unless it is named as a `.lud`, begins as only GDL does.
pub(crate) fn is_gdl(source: &SourceFile) -> bool {
    let extension = Path::new(source.name()).extension().unwrap_or_default();
    let text = source.text().trim_start();
    let opening = text
        .strip_prefix('(')
        .and_then(|rest| rest.split_whitespace().next())
        .unwrap_or_default();
    let begins_so = text.starts_with(';')
        || ["role", "<=", "init"]
            .iter()
            .any(|word| opening.eq_ignore_ascii_case(word));
    EXTENSIONS
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known))
        || begins_so && !extension.eq_ignore_ascii_case("lud")
}

/// The error for asking of a GDL file what only a `.lud` file has.
pub(crate) fn refusal(source: &SourceFile, code: Code, message: &str) -> Diagnostics {
    Diagnostics::new(
        Sources::new(source.clone()),
        vec![Diagnostic::error(
            code,
            Span::new(FileId::MAIN, 0..0),
            message,
        )],
    )
}

pub(crate) fn lower(
    source: &SourceFile,
    settings: &Settings,
) -> Result<(Definition, Arc<GdlDescription>), Diagnostics> {
    if !settings.options.is_empty() || settings.ruleset.is_some() {
        return Err(refusal(
            source,
            Code::UnknownOption,
            "a game of GDL has no options or rulesets",
        ));
    }
    if settings.inputs().position.is_some() {
        return Err(refusal(
            source,
            Code::Unsupported,
            "a game of GDL starts only from its own facts; reach a position by moves",
        ));
    }
    let (sources, mut warnings) = (Arc::new(Sources::new(source.clone())), Vec::new());
    let trees = parse(source.text())
        .map_err(|error| Diagnostics::new(Arc::clone(&sources), vec![*error]))?;
    let Some((program, sheet)) = gdc_gdl::compile(&trees, &mut warnings) else {
        return Err(Diagnostics::new(sources, warnings));
    };
    let description = Arc::new(GdlDescription::new(sources, trees, sheet));
    let definition = Definition {
        name: Path::new(source.name())
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned(),
        warnings,
        limit: LengthLimit {
            turns_each: MAX_STEPS + 1,
            moves: MAX_STEPS,
        },
        main: Lowered {
            program,
            description: description.clone(),
        },
        stages: Vec::new(),
    };
    Ok((definition, description))
}
