//! What must hold for any text at all. The property tests and the fuzzer both check it.

use gdc::{Settings, Source};

pub fn hold_for(source: &Source) {
    let settings = Settings::new();
    let found = source.check(&settings);
    assert_eq!(found.to_string().is_empty(), found.is_empty());
    for message in found.messages() {
        assert!(
            source.text().get(message.bytes.clone()).is_some(),
            "{message:?} points outside the text"
        );
    }
    let Ok(formatted) = source.format() else {
        return assert!(
            found.has_errors(),
            "the formatter refuses a text that has no errors"
        );
    };
    let formatted = Source::new(source.name(), formatted);
    assert_eq!(
        formatted.format().unwrap(),
        formatted.text(),
        "formatting twice changes the text again"
    );
    assert_eq!(
        formatted.expand(&settings).ok(),
        source.expand(&settings).ok(),
        "formatting changes the rules"
    );
}
