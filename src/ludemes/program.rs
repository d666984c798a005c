//! The program while it is being written.

use gdc_ir::terms::{Bool, Effect, Int, Moves, Typed};
use gdc_ir::{Builder, FunctionId, Origin};
use gdc_source::Span;

use super::Lowerer;

pub(super) struct ProgramDraft {
    pub(super) builder: Builder,
    /// By origin.
    pub(super) spans: Vec<Span>,
    pub(super) routines: Routines,
    /// The rule that each kind of piece is declared with, from kind 0.
    pub(super) piece_rules: Vec<Option<FunctionId>>,
    /// The last region to be lowered that has its own test for one site, and where it is written.
    pub(super) membership: Option<(Span, Membership)>,
}

pub(super) type Membership = Box<dyn Fn(&Int) -> Bool>;

/// The functions of the turn protocol that rules may call. Those about a move find it in [`Move::CURRENT`].
///
/// [`Move::CURRENT`]: gdc_ir::terms::Move::CURRENT
#[derive(Clone, Copy)]
pub(super) struct Routines {
    /// The moves of the mover's phase.
    pub(super) phase_moves: FunctionId,
    /// Those that the meta rules allow, or else a pass.
    pub(super) legal_moves: FunctionId,
    /// Whether a move neither repeats a position nor loses at once, where the meta rules forbid those.
    pub(super) is_allowed: FunctionId,
    /// Carries out a move and its consequences, as the last move.
    pub(super) apply: FunctionId,
    /// That, and all that follows until the next player's turn.
    pub(super) play: FunctionId,
    /// Whether the mover has a move.
    pub(super) can_move: FunctionId,
    /// The measure of the longest turn that begins with a move which is not its first.
    pub(super) rest_of_turn: FunctionId,
}

impl Default for ProgramDraft {
    fn default() -> Self {
        let mut builder = Builder::default();
        let routines = Routines {
            phase_moves: builder.declare::<Moves>("phase-moves"),
            legal_moves: builder.declare::<Moves>("legal-moves"),
            is_allowed: builder.declare::<Bool>("is-allowed"),
            apply: builder.declare::<Effect>("apply"),
            play: builder.declare::<Effect>("play"),
            can_move: builder.declare::<Bool>("can-move"),
            rest_of_turn: builder.declare::<Int>("rest-of-turn"),
        };
        Self {
            builder,
            spans: Vec::new(),
            routines,
            piece_rules: Vec::new(),
            membership: None,
        }
    }
}

pub(super) fn routines(cx: &Lowerer) -> Routines {
    cx.program.routines
}

/// Has a term come from the ludeme that is being lowered.
pub(super) fn located<T: Typed>(cx: &mut Lowerer, term: T) -> T {
    let (span, spans) = (cx.span(), &mut cx.program.spans);
    spans.push(span);
    term.at(Origin(spans.len() as u32 - 1))
}

/// Has `(is In …)` put this test to a site, where its region is the ludeme that is being lowered.
pub(super) fn tested_by(cx: &mut Lowerer, test: impl Fn(&Int) -> Bool + 'static) {
    cx.program.membership = Some((cx.span(), Box::new(test)));
}
