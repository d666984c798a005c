//! Every ludeme, declared once, one topic a file.
//!
//! A file holds one `ludemes!` call, and a folder's `mod.rs` lists its files with `topics!`.

mod draft;
mod lowerer;

pub(crate) use draft::GameDraft;
pub(crate) use lowerer::Lowerer;

crate::check::topics! {
    // One to a line, in the order of the reference.
}
