//! An expression that is asked of a game from outside its rules.

use std::sync::Arc;

use gdc_engine::Formula;
use gdc_source::Reported;

use super::floats::Float;
use super::prelude::*;

/// What a position holds only where some rule has asked for it.
const KEPT_ON_DEMAND: Features = Features::CELLS
    .union(Features::VERTICES)
    .union(Features::EDGES)
    .union(Features::VISITED)
    .union(Features::TOUCHED)
    .union(Features::LAST_TOUCHED)
    .union(Features::STARTING)
    .union(Features::LINE_OF_PLAY)
    .union(Features::HISTORY)
    .union(Features::STORED_POSITION)
    .union(Features::HIDDEN)
    .union(Features::CROSSED)
    .union(Features::STATE_PLANES);

choice!(
    enum Question {
        Int(Int),
        Cond(Cond),
        Region(Region),
        Array(Array),
        Float(Float),
        Moves(Moves),
    }
);

impl Question {
    /// A program of its own for it, and whether its number has a fraction.
    pub(super) fn formula(
        cx: &mut Lowerer,
        written: &crate::check::Checked,
    ) -> Result<(Formula, bool), Reported> {
        let sizes = |cx: &Lowerer| (cx.setting().registers.len(), cx.game.memories.len());
        let (before, question) = (sizes(cx), <Self as super::Arg>::lower(cx, written)?);
        let lacking = if sizes(cx) != before {
            Some("this names a variable or a list that no rule of the game has")
        } else {
            let asked = (cx.game.required - cx.setting().features).intersects(KEPT_ON_DEMAND);
            asked.then_some("no rule of the game asks for this, so its positions do not keep it")
        };
        if let Some(message) = lacking {
            return Err(cx.error_at(written.span, Code::MissingPart, message));
        }
        let is_real = matches!(question, Self::Float(_));
        let term: Term = match question {
            Self::Int(number) | Self::Float(Float(number)) => number.into(),
            Self::Cond(condition) => condition.into(),
            Self::Region(region) => region.into(),
            Self::Array(array) => array.into(),
            Self::Moves(moves) => moves.into(),
        };
        let setting = Arc::clone(&cx.game.setting);
        let (program, value) = cx.program.builder.fragment(setting, &term);
        Ok((Formula { program, value }, is_real))
    }
}
