//! Rules that keep only some moves of another, or put something before them.

use super::clauses::Then;
use super::track_named;
use crate::check::ludemes;
use crate::ir::{Action, Cond, Features, Int, Machine, Move, Moves, Outline, Reads, Role, RuleId, Var};
use crate::ludemes::Lowerer;
use crate::source::Span;
use crate::state::Register;

ludemes!(
    /// With `next:`, those moves in the position after an effect such as a roll, which becomes part of each. With
    /// `ifAfterwards:`, only the moves after which that holds.
    #[ludeme("do", example = "(do (move Add (to (sites Empty))) ifAfterwards:(not (is Line 3)))")]
    fn do_(
        cx: &mut Lowerer,
        first: Moves,
        #[named] next: Option<Moves>,
        #[named] if_afterwards: Option<Cond>,
        then: Then,
    ) -> Moves {
        let rule = match next {
            Some(next) => super::prelude::after(cx, first, next),
            None if if_afterwards.is_some() => first,
            None => Moves::nothing(),
        };
        let Some(guard) = if_afterwards.filter(|guard| guard.constant() != Some(true)) else {
            return Ok(rule.followed_by(then));
        };
        let (id, can_wait) = (RuleId(cx.game.rules.guards.len() as u32), !guard.reads().intersects(Reads::VARS));
        let any_will_do = can_wait && cx.optimises() && !(guard.reads() | rule.reads()).contains(Reads::IMPURE);
        cx.game.rules.guards.push(guard);
        let same = rule.clone();
        let mut guarded = cx.moves(move |m| {
            if any_will_do && m.wants_any() {
                m.offer_any_guarded(id, |m| rule.generate(m));
            } else {
                m.guarded(id, can_wait, |m| rule.generate(m));
            }
        });
        guarded = guarded.within_reach_of(std::slice::from_ref(&same)).with_outline(Outline::Guarded(same.clone()));
        if can_wait && same.has_bulk() {
            guarded = guarded.with_bulk(move |m, movers| m.guarded(id, true, |m| same.generate_for(m, movers)));
        }
        Ok(guarded.followed_by(then))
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
        let (span, shortcuts) = (cx.span(), cx.optimises());
        Ok(cx.moves(move |m| {
            let by_value = with_value.eval(m);
            // A turn that is being measured is as long as its longest continuation, so those need no filtering.
            let measuring = shortcuts
                && !(by_value && m.setting.has(Features::STACKING))
                && m.asking.turn_length == Some(by_value)
                && m.enclosing_links() == 0;
            if measuring || m.wants_any() {
                return moves.generate(m);
            }
            keep_best(m, &moves, |m, listed| {
                let outer = m.asking.turn_length.replace(by_value);
                let length = turn_length(m, listed, m.enclosing_links(), by_value.then_some(Worth::Level), span);
                m.asking.turn_length = outer;
                length
            });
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
        Ok(cx.moves(move |m| {
            let by_value = with_value.eval(m);
            keep_best(m, &moves, |m, listed| {
                captures(m, listed, m.enclosing_links(), by_value.then_some(Worth::Level))
            });
        }))
    }

    /// Meant to keep the moves that go furthest along a track. As in Ludii, it keeps them all.
    #[ludeme("max Distance", example = "(max Distance (forEach Piece))", implies = [MaxDistance])]
    fn max_distance(_: &mut Lowerer, _track: Option<String>, _owner: Option<Role>, moves: Moves, _then: Then) -> Moves {
        Ok(moves)
    }

    /// The moves that a rule gives at the first site of a track, as `(site)`, where it gives any.
    #[ludeme("firstMoveOnTrack", example = "(firstMoveOnTrack (move Remove (site)))")]
    fn first_move_on_track(
        cx: &mut Lowerer,
        track: Option<String>,
        owner: Option<Role>,
        moves: Moves,
        /// Ludii ignores this, and so does gdc.
        _then: Then,
    ) -> Moves {
        let owner = owner.map_or(Int::Const(-1), |role| cx.role(role));
        Ok(cx.rule(owner.reads(), &[Var::Site], move |m| {
            let Some((_, track)) = track_named(&m.setting.board.tracks, track.as_deref(), owner.eval(m)) else {
                return;
            };
            let mut sites = track.stops.iter().map(|stop| stop.site).filter(|&site| site >= 0);
            sites.any(|site| m.with(Var::Site, site, |m| m.generate_any(|m| moves.generate(m))));
        }))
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
        Ok(cx.moves(move |m| {
            let (base, stored) = (m.moves.len(), Register::STORED_HASH.map(|half| m.state.register(half)));
            m.exactly(|m| moves.generate(m));
            m.retain(base, |m, listed| {
                m.trying(|m| {
                    m.apply(listed, m.enclosing_links());
                    stored != [m.state.turn.hash as i32, (m.state.turn.hash >> 32) as i32]
                })
            });
        }))
    }
);

/// Lists those moves of a rule that measure the most.
fn keep_best(m: &mut Machine, rule: &Moves, mut measure: impl FnMut(&mut Machine, Move) -> i32) {
    m.exactly(|m| {
        let base = m.moves.len();
        rule.generate(m);
        if m.moves.len() <= base + 1 {
            return;
        }
        let (mut best, mut kept) = (0, base);
        for index in base..m.moves.len() {
            let size = measure(m, m.moves[index]);
            if size > best {
                (best, kept) = (size, base);
            }
            if size == best {
                m.moves[kept] = m.moves[index];
                kept += 1;
            }
        }
        m.moves.truncate(kept);
    });
}

/// Which piece of a stack gives a capture its value.
#[derive(Clone, Copy)]
enum Worth {
    /// That at the level named, or the bottom one.
    Level,
    Top,
}

/// How many pieces a move and its consequences take, or the sum of their values.
fn captures(m: &mut Machine, listed: Move, until: u32, by_value: Option<Worth>) -> i32 {
    let start = m.actions.len();
    m.trying(|m| m.tracing(|m| m.apply(listed, until), |m, performed| m.actions.extend_from_slice(performed)));
    let worth = |action: &Action| {
        let [(at, level), _] = action.removes().and(action.ends())?;
        Some(match by_value {
            Some(Worth::Level) => m.state.at_level(at, level.into()).value,
            Some(Worth::Top) => m.state.top(at).value,
            None => 1,
        })
    };
    let total = m.actions[start..].iter().filter_map(worth).fold(0, i32::saturating_add);
    m.actions.truncate(start);
    total
}

/// The measure of the longest turn that begins with a move.
fn turn_length(m: &mut Machine, listed: Move, until: u32, by_value: Option<Worth>, span: Span) -> i32 {
    let gain = if by_value.is_some() { captures(m, listed, until, by_value) } else { 1 };
    // Ludii oddity: after the first move, a stack is worth its top piece.
    let by_value = by_value.and(Some(Worth::Top));
    let rest = m.nested(span, |m| {
        m.trying(|m| {
            m.spend(20, span);
            if !m.play_within_turn(listed, until) {
                return 0;
            }
            let mark = m.mark_stacks();
            let longest = m.list_legal().map(|index| turn_length(m, m.moves[index], 0, by_value, span)).max();
            m.release(mark);
            longest.unwrap_or(0)
        })
    });
    gain.saturating_add(rest)
}
