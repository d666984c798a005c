//! Holds every declaration to its word.

use gdc_source::{Diagnostics, SourceFile};

use super::LANGUAGE;
use crate::Settings;
use crate::check::{Description, Shape, check_expanded};
use crate::expand::{Wanted, expand};

fn fragment(text: &str, shape: Shape) -> Result<Description, Diagnostics> {
    check_expanded(
        &LANGUAGE,
        expand(
            &SourceFile::new("test.lud", text),
            Settings::new().inputs(),
            Wanted::Fragment,
        ),
        shape,
    )
}

#[test]
fn every_example_checks_and_uses_its_own_row() {
    let faults = LANGUAGE
        .rows()
        .filter(|row| !row.example.is_empty())
        .filter_map(
            |row| match fragment(row.example, Shape::Kind(row.returns)) {
                Ok(found) if !found.warnings.is_empty() => {
                    Some(format!("{}: {}", row.example, found.warnings[0].message))
                }
                Ok(found)
                    if found
                        .root
                        .descendants()
                        .any(|node| std::ptr::eq(node.ludeme, row)) =>
                {
                    None
                }
                Ok(_) => Some(format!(
                    "{} matches another row than {}",
                    row.example,
                    row.signature(row.head())
                )),
                Err(errors) => Some(errors.to_string()),
            },
        );
    let faults: Vec<_> = faults.collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_default_checks() {
    for param in LANGUAGE
        .rows()
        .flat_map(|row| row.params)
        .filter(|param| param.default.is_some())
    {
        assert!(!LANGUAGE.default_of(param).is_absent());
    }
}
