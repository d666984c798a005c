//! Numbers that the game keeps as it goes: whose turn it is, the last move, scores and variables.

use crate::board::SiteType;
use crate::check::{keywords, ludemes};
use crate::ir::{Cond, Features, Int, MOVE_LIMIT, Machine, Range, Reads, Role, TURN_LIMIT};
use crate::ludemes::{IntOrRole, Lowerer, PlayerOrRole};
use crate::state::{List, Register, Tally};

keywords!(enum Earlier "an earlier mover" { Mover, MoverLastTurn });
keywords!(
    /// In the order of `Turn::touched`.
    enum End "an end of a move" { From, To, LevelFrom, LevelTo }
);

fn tally(cx: &Lowerer, tally: Tally, player: Int) -> Int {
    cx.int(Reads::STATE, move |m| {
        let player = player.eval(m);
        m.state.tally(tally, player)
    })
}

fn end_of_decision(m: &Machine, end: End) -> i32 {
    let last = &m.state.turn.last;
    match end {
        End::From => last.from,
        End::To => last.to,
        End::LevelFrom => last.level_from.into(),
        End::LevelTo => last.level_to.into(),
    }
}

ludemes!(
    /// The player whose turn it is.
    #[ludeme("mover", example = "(mover)")]
    fn mover(_: &mut Lowerer) -> Int {
        Ok(Int::Mover)
    }

    /// The player who moves next.
    #[ludeme("next", example = "(next)")]
    fn next(cx: &mut Lowerer) -> Int {
        Ok(cx.role(Role::Next))
    }

    /// The player who made the last move, or with `MoverLastTurn` the last one other than the mover to make any.
    #[ludeme("prev", example = "(prev MoverLastTurn)")]
    fn prev(cx: &mut Lowerer, #[default("Mover")] which: Earlier) -> Int {
        Ok(match which {
            Earlier::Mover => cx.role(Role::Prev),
            Earlier::MoverLastTurn => cx.int(Reads::STATE | Reads::MOVER, |m| m.state.turn.mover_of_last_turn()),
        })
    }

    /// The site or level that the last move left or reached; -1 before the first.
    #[ludeme("last", example = "(last To)")]
    fn last(
        cx: &mut Lowerer,
        end: End,
        /// Whether to ask about the last of its consequences instead, such as where a sowing ended.
        #[named]
        #[default("False")]
        after_consequence: Cond,
    ) -> Int {
        if after_consequence.constant() == Some(false) {
            return Ok(match end {
                End::From => Int::LastFrom,
                End::To => Int::LastTo,
                _ => cx.int(Reads::STATE, move |m| end_of_decision(m, end)),
            });
        }
        cx.require(Features::LAST_TOUCHED);
        Ok(cx.int(Reads::STATE, move |m| {
            if !after_consequence.eval(m) {
                return end_of_decision(m, end);
            }
            m.state.turn.touched[end as usize].into()
        }))
    }

    /// A count that starts at -1 and goes up with each move, until `(set Counter)` resets it.
    #[ludeme("counter", example = "(counter)")]
    fn counter(cx: &mut Lowerer) -> Int {
        cx.require(Features::CLOCKED | Features::COUNTS_PLIES);
        Ok(cx.int(Reads::STATE, |m| m.state.turn.counter))
    }

    /// How many moves have been played.
    #[ludeme("count Moves", example = "(count Moves)")]
    fn count_moves(cx: &mut Lowerer, _on: Option<SiteType>) -> Int {
        cx.require(Features::COUNTS_PLIES);
        Ok(cx.int(Reads::STATE, |m| m.state.turn.plies))
    }

    /// How many moves the mover has already made in this turn.
    #[ludeme("count MovesThisTurn", example = "(count MovesThisTurn)")]
    fn count_moves_this_turn(cx: &mut Lowerer, _on: Option<SiteType>) -> Int {
        cx.require(Features::CLOCKED);
        Ok(cx.int(Reads::STATE, |m| m.state.turn.moves_this_turn))
    }

    /// The number of this turn, counting from 1.
    #[ludeme("count Turns", example = "(count Turns)")]
    fn count_turns(cx: &mut Lowerer, _on: Option<SiteType>) -> Int {
        cx.require(Features::CLOCKED | Features::COUNTS_PLIES);
        Ok(cx.int(Reads::STATE, |m| m.state.turn.number))
    }

    /// How many players the game has.
    #[ludeme("count Players", example = "(count Players)")]
    fn count_players(cx: &mut Lowerer, _on: Option<SiteType>) -> Int {
        Ok(Int::Const(cx.setting().players))
    }

    /// How many players are still playing.
    #[ludeme("count Active", example = "(count Active)")]
    fn count_active(cx: &mut Lowerer, _on: Option<SiteType>) -> Int {
        Ok(cx.int(Reads::STATE, |m| m.state.turn.active.len()))
    }

    /// How many phases the game has.
    #[ludeme("count Phases", example = "(count Phases)")]
    fn count_phases(cx: &mut Lowerer, _on: Option<SiteType>) -> Int {
        // It must not be folded, since the phases after this one have yet to be lowered.
        Ok(cx.int(Reads::STATE, |m| m.rules.phases.len() as i32))
    }

    /// The number of moves after which any game is drawn.
    #[ludeme("value MoveLimit", example = "(value MoveLimit)")]
    fn move_limit(_: &mut Lowerer) -> Int {
        Ok(Int::Const(MOVE_LIMIT))
    }

    /// The number of turns a player after which any game is drawn.
    #[ludeme("value TurnLimit", example = "(value TurnLimit)")]
    fn turn_limit(_: &mut Lowerer) -> Int {
        Ok(Int::Const(TURN_LIMIT))
    }

    /// A player's score.
    #[ludeme("score", example = "(score Mover)", implies = [Scoring])]
    fn score(cx: &mut Lowerer, of: PlayerOrRole) -> Int {
        cx.require(Features::SCORES);
        let player = of.number(cx);
        Ok(tally(cx, Tally::Score, player))
    }

    /// What a player has to bet with; -1 for anyone but a player.
    #[ludeme("amount", example = "(amount Mover)")]
    fn amount(cx: &mut Lowerer, of: PlayerOrRole) -> Int {
        let player = of.number(cx);
        Ok(cx.int(Reads::STATE, move |m| match player.eval(m) {
            player if (1..=m.setting.players).contains(&player) => m.state.tally(Tally::Amount, player),
            _ => -1,
        }))
    }

    /// What has been bet.
    #[ludeme("pot", example = "(pot)")]
    fn pot(cx: &mut Lowerer) -> Int {
        Ok(cx.int(Reads::STATE, |m| m.state.register(Register::POT)))
    }

    /// The number that `(set Value …)` gave a player; -1 until it has.
    #[ludeme("value Player", example = "(value Player Mover)")]
    fn value_of_player(cx: &mut Lowerer, of: IntOrRole) -> Int {
        let player = of.number(cx);
        Ok(tally(cx, Tally::Value, player))
    }

    /// The value that the last move left pending; 0 unless there is exactly one.
    #[ludeme("value Pending", example = "(value Pending)")]
    fn value_pending(cx: &mut Lowerer) -> Int {
        Ok(cx.int(Reads::STATE, |m| if let &[only] = m.state.list(List::PENDING) { only } else { 0 }))
    }

    /// A variable of `(set Var …)`; -1 until it is set.
    #[ludeme("var", example = "(var \"Stake\")")]
    fn var(cx: &mut Lowerer, name: Option<String>) -> Int {
        Ok(Int::Register(cx.variable(name.as_deref())))
    }

    /// A number drawn from a range, afresh each time that it is asked for; -1 if the range is empty.
    #[ludeme("value Random", example = "(value Random (range 1 6))", implies = [Stochastic])]
    fn value_random(cx: &mut Lowerer, range: Range) -> Int {
        cx.require(Features::CHANCE);
        Ok(cx.int(Reads::IMPURE, move |m| match range.eval(m) {
            (min, max) if min > max => -1,
            (min, max) => min.wrapping_add(m.chance.choose(max.abs_diff(min) as usize + 1) as i32),
        }))
    }
);
