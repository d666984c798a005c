//! Rules that keep only some moves of another, or put something before them.

use gdc_ir::{ActionFact, Arith, Field, Question};

use super::super::protocol::{after_applying, performed_by};
use super::super::tracks::Tracks;
use super::prelude::*;

ludemes!(
    /// With `next:`, those moves in the position after an effect such as a roll, which becomes part of each. With
    /// `ifAfterwards:`, only the moves after which that holds.
    #[ludeme(
        "do",
        example = "(do (move Add (to (sites Empty))) ifAfterwards:(not (is Line 3)))"
    )]
    fn do_(
        cx: &mut Lowerer,
        first: Moves,
        #[named] next: Option<Moves>,
        #[named] if_afterwards: Option<Cond>,
        then: Then,
    ) -> Moves {
        let moves = match next {
            Some(next) => after(cx, &first, next),
            None if if_afterwards.is_some() => first,
            None => nothing(),
        };
        let Some(guard) = if_afterwards.filter(|guard| guard.literal() != Some(true)) else {
            return Ok(moves.then(then));
        };
        // Ludii oddity: a guard never sees the mover as the next player too.
        let hand_on = store_turn(TurnField::Next, turn(TurnField::Prev))
            .only_if(mover().is(turn(TurnField::Next)));
        Ok(moves
            .keep(|listed| after_applying(cx, listed, hand_on.before(guard)))
            .then(then))
    }

    /// Only the moves that begin the longest turn.
    #[ludeme("max Moves", example = "(max Moves (forEach Piece))", implies = [MaxMovesInTurn])]
    fn max_moves(
        cx: &mut Lowerer,
        /// Measure a turn by the values of the pieces that it takes.
        #[named]
        #[default("False")]
        with_value: Cond,
        moves: Moves,
        /// Ludii ignores this, and so does gdc.
        _then: Then,
    ) -> Moves {
        Ok(with_value.bind(|by_value| {
            moves.best(|listed| BY_VALUE.with(by_value, turn_length(cx, listed, false)))
        }))
    }

    /// Only the moves that take the most pieces.
    #[ludeme("max Captures", example = "(max Captures (forEach Piece))", implies = [MaxCapture])]
    fn max_captures(
        cx: &mut Lowerer,
        /// Count each piece by its value.
        #[named]
        #[default("False")]
        with_value: Cond,
        moves: Moves,
        /// Ludii ignores this, and so does gdc.
        _then: Then,
    ) -> Moves {
        Ok(with_value.bind(|by_value| {
            moves.best(|listed| {
                let count = performed_by(cx, listed)
                    .facts(ActionFact::RemovedSites)
                    .len();
                by_value.choose(value_taken(cx, listed, false), count)
            })
        }))
    }

    /// Meant to keep the moves that go furthest along a track. As in Ludii, it keeps them all.
    #[ludeme("max Distance", example = "(max Distance (forEach Piece))", implies = [MaxDistance])]
    fn max_distance(
        _: &mut Lowerer,
        _track: Option<String>,
        _owner: Option<Role>,
        moves: Moves,
        _then: Then,
    ) -> Moves {
        Ok(moves)
    }

    /// The moves that a rule gives at the first site of a track, as `(site)`, where it gives any.
    #[ludeme(
        "firstMoveOnTrack",
        example = "(firstMoveOnTrack (move Remove (site)))"
    )]
    fn first_move_on_track(
        cx: &mut Lowerer,
        track: Option<String>,
        owner: Option<Role>,
        moves: Moves,
        /// Ludii ignores this, and so does gdc.
        _then: Then,
    ) -> Moves {
        let tracks = Tracks::of(cx);
        let owner = owner.map_or((-1).into(), |role| number_of(cx, role));
        Ok(tracks
            .sites(&tracks.named(track.as_deref(), &owner))
            .filter(|site| site.at_least(0))
            .first_giving_as(SITE, moves))
    }

    /// Only the moves that do not lead back to the position noted by `(remember State)`.
    #[ludeme("avoidStoredState", example = "(avoidStoredState (forEach Piece))")]
    fn avoid_stored_state(
        cx: &mut Lowerer,
        moves: Moves,
        /// Ludii ignores this, and so does gdc.
        _then: Then,
    ) -> Moves {
        cx.require(Features::STORED_POSITION);
        let [low, high] = Register::STORED_HASH.map(register);
        let avoiding = |low: &Int, high: &Int| {
            moves.keep(|listed| {
                !after_applying::<Bool>(cx, listed, node!(Op::Kernel(Kernel::HasHash), low, high))
            })
        };
        Ok(low.bind(|low| high.bind(|high| avoiding(low, high))))
    }
);

/// The moves of `next` in the position after `first`, which becomes part of each.
fn after(cx: &Lowerer, first: &Moves, next: Moves) -> Moves {
    // In a game with dice, a roll stands even if it allows no move.
    let or_pass = if cx.has(Features::DICE) {
        first_non_empty([next.clone(), forced_pass(Kind::BlockedPass)])
    } else {
        next.clone()
    };
    let moves = or_pass
        .preceded_by(first.applied().performed().traced().replayed())
        .supposed();
    // Ludii oddity: a test for threats ignores the effect.
    let is_for_a_threat: Bool = node!(Op::Asked(Question::Reaches));
    is_for_a_threat.choose(next, moves)
}

/// The sum of the values of the pieces that a move and its consequences take, or of the tops of their stacks.
fn value_taken(cx: &mut Lowerer, listed: &Move, by_top: bool) -> Int {
    let grid = grid(cx, None);
    performed_by(cx, listed).bind(|actions| {
        let sites = actions.facts(ActionFact::RemovedSites);
        let levels = actions.facts(ActionFact::RemovedLevels);
        let at_levels = List::upto(sites.len())
            .map(|index| grid.at_level(Field::Value, sites.nth(index, -1), levels.nth(index, 0)));
        if by_top {
            sites.map(|site| grid.top(Field::Value, site))
        } else {
            at_levels
        }
        .sum()
    })
}

/// The measure of the longest turn that begins with a move.
fn turn_length(cx: &mut Lowerer, listed: &Move, by_top: bool) -> Int {
    let routines = routines(cx);
    let longest = Moves::call(routines.legal_moves)
        .listed()
        .map_as(Move::CURRENT, Int::call(routines.rest_of_turn))
        .reduce(Arith::Max, 0);
    let rest = mover().bind(|player| {
        let goes_on = mover().is(player) & !turn_is(TurnField::IsOver);
        Move::CURRENT
            .with(listed, Effect::call(routines.play))
            .before(goes_on.pick(longest, 0))
            .supposed()
    });
    BY_VALUE.get().pick(value_taken(cx, listed, by_top), 1) + rest
}

/// Ludii oddity: after the first move of a turn, a stack is worth its top piece.
pub(in crate::ludemes) fn rest_of_turn(cx: &mut Lowerer) -> Int {
    turn_length(cx, &Move::CURRENT.get(), true)
}
