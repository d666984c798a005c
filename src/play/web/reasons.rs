use super::protocol::Attempt;
use gdc_engine::Position;
pub(super) fn why_not(_: &Position, _: &Attempt) -> Vec<String> {
    Vec::new()
}
pub(super) fn why_ended(_: &Position) -> Vec<String> {
    Vec::new()
}
