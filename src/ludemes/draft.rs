//! The game while it is being lowered.

/// What the ludemes lowered so far have declared.
#[derive(Default)]
pub(crate) struct GameDraft {}
