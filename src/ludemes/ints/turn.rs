//! Numbers that the game keeps as it goes: whose turn it is, the last move, scores and variables.

use crate::ludemes::prelude::*;
use crate::ludemes::{MOVE_LIMIT, TURN_LIMIT};

keywords!(enum Earlier "an earlier mover" { Mover, MoverLastTurn });
keywords!(enum End "an end of a move" { From, To, LevelFrom, LevelTo });

ludemes!(
    /// The player whose turn it is.
    #[ludeme("mover", example = "(mover)")]
    fn mover(_: &mut Lowerer) -> Int {
        Ok(turn(TurnField::Mover))
    }

    /// The player who moves next.
    #[ludeme("next", example = "(next)")]
    fn next(_: &mut Lowerer) -> Int {
        Ok(turn(TurnField::Next))
    }

    /// The player who made the last move, or with `MoverLastTurn` the last one other than the mover to make any.
    #[ludeme("prev", example = "(prev MoverLastTurn)")]
    fn prev(_: &mut Lowerer, #[default("Mover")] which: Earlier) -> Int {
        Ok(turn(if which == Earlier::Mover {
            TurnField::Prev
        } else {
            TurnField::MoverOfLastTurn
        }))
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
        if fixed_bool(cx, &after_consequence) != Some(false) {
            cx.require(Features::LAST_TOUCHED);
        }
        let (touched, decided) = match end {
            End::From => (TurnField::TouchedFrom, TurnField::LastFrom),
            End::To => (TurnField::TouchedTo, TurnField::LastTo),
            End::LevelFrom => (TurnField::TouchedFromLevel, TurnField::LastFromLevel),
            End::LevelTo => (TurnField::TouchedToLevel, TurnField::LastToLevel),
        };
        Ok(after_consequence.pick(turn(touched), turn(decided)))
    }

    /// A count that starts at -1 and goes up with each move, until `(set Counter)` resets it.
    #[ludeme("counter", example = "(counter)")]
    fn counter(cx: &mut Lowerer) -> Int {
        cx.require(Features::COUNTS_PLIES);
        Ok(turn(TurnField::Counter))
    }

    /// How many moves have been played.
    #[ludeme("count Moves", example = "(count Moves)")]
    fn count_moves(cx: &mut Lowerer, _on: Option<SiteType>) -> Int {
        cx.require(Features::COUNTS_PLIES);
        Ok(turn(TurnField::Plies))
    }

    /// How many moves the mover has already made in this turn.
    #[ludeme("count MovesThisTurn", example = "(count MovesThisTurn)")]
    fn count_moves_this_turn(_: &mut Lowerer, _on: Option<SiteType>) -> Int {
        Ok(turn(TurnField::MovesThisTurn))
    }

    /// The number of this turn, counting from 1.
    #[ludeme("count Turns", example = "(count Turns)")]
    fn count_turns(cx: &mut Lowerer, _on: Option<SiteType>) -> Int {
        cx.require(Features::COUNTS_PLIES);
        Ok(turn(TurnField::Number))
    }

    /// How many players the game has.
    #[ludeme("count Players", example = "(count Players)")]
    fn count_players(cx: &mut Lowerer, _on: Option<SiteType>) -> Int {
        Ok(cx.setting().players.into())
    }

    /// How many players are still playing.
    #[ludeme("count Active", example = "(count Active)")]
    fn count_active(_: &mut Lowerer, _on: Option<SiteType>) -> Int {
        Ok(standing(Standing::Active).len())
    }

    /// How many phases the game has.
    #[ludeme("count Phases", example = "(count Phases)")]
    fn count_phases(cx: &mut Lowerer, _on: Option<SiteType>) -> Int {
        Ok((cx.game.survey.map_or(1, |survey| survey.phases) as i32).into())
    }

    /// The number of moves after which any game is drawn.
    #[ludeme("value MoveLimit", example = "(value MoveLimit)")]
    fn move_limit(_: &mut Lowerer) -> Int {
        Ok(MOVE_LIMIT.into())
    }

    /// The number of turns a player after which any game is drawn.
    #[ludeme("value TurnLimit", example = "(value TurnLimit)")]
    fn turn_limit(_: &mut Lowerer) -> Int {
        Ok(TURN_LIMIT.into())
    }

    /// A player's score.
    #[ludeme("score", example = "(score Mover)", implies = [Scoring])]
    fn score(cx: &mut Lowerer, of: PlayerOrRole) -> Int {
        cx.require(Features::SCORES);
        Ok(tally(Tally::Score, of.number(cx)))
    }

    /// What a player has to bet with; -1 for anyone but a player.
    #[ludeme("amount", example = "(amount Mover)")]
    fn amount(cx: &mut Lowerer, of: PlayerOrRole) -> Int {
        Ok(of
            .number(cx)
            .bind(|player| is_player(cx, player).pick(tally(Tally::Amount, player), -1)))
    }

    /// What has been bet.
    #[ludeme("pot", example = "(pot)")]
    fn pot(_: &mut Lowerer) -> Int {
        Ok(register(Register::POT))
    }

    /// The number that `(set Value …)` gave a player; -1 until it has.
    #[ludeme("value Player", example = "(value Player Mover)")]
    fn value_of_player(cx: &mut Lowerer, of: IntOrRole) -> Int {
        Ok(tally(Tally::Value, of.number(cx)))
    }

    /// The value that the last move left pending; 0 unless there is exactly one.
    #[ludeme("value Pending", example = "(value Pending)")]
    fn value_pending(_: &mut Lowerer) -> Int {
        Ok(stored(Stored::PENDING)
            .len()
            .is(1)
            .pick(stored(Stored::PENDING).nth(0, 0), 0))
    }

    /// A variable of `(set Var …)`; -1 until it is set.
    #[ludeme("var", example = "(var \"Stake\")")]
    fn var(cx: &mut Lowerer, name: Option<String>) -> Int {
        Ok(register(cx.variable(name.as_deref())))
    }

    /// A number drawn from a range, afresh each time that it is asked for; -1 if the range is empty.
    #[ludeme("value Random", example = "(value Random (range 1 6))", implies = [Stochastic])]
    fn value_random(cx: &mut Lowerer, range: Range) -> Int {
        cx.require(Features::CHANCE);
        Ok(range.bind(|min, max| min.above(max).pick(-1, min + draw(max - min + 1))))
    }
);
