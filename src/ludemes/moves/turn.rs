//! Moves that involve no site: passing, choosing who is next, voting, betting and messages.

use super::clauses::Then;
use crate::check::{Later, OneOrMany, choice, ludemes};
use crate::ir::{Action, Array, Cond, Features, Headings, Int, Kind, Move, Moves, Range, Reads, Region};
use crate::ludemes::{Float, IntOrRole, Lowerer, PlayerNumber, PlayerOrRole};
use crate::state::{List, Register, Tally};

choice!(
    enum NextPlayers {
        One(PlayerNumber),
        Several(Array),
    }
);
choice!(
    enum Suits {
        One(Int),
        Several(Array),
    }
);
choice!(
    #[expect(dead_code, reason = "a note is checked, but changes nothing")]
    enum Message {
        Text(String),
        Int(Int),
        Array(Array),
        Float(Float),
        Cond(Cond),
        Region(Region),
        Range(Range),
        Directions(Headings),
    }
);

ludemes!(
    /// Does nothing.
    #[ludeme("move Pass" | "pass", example = "(move Pass)")]
    fn pass(cx: &mut Lowerer, then: Then) -> Moves {
        if cx.setting().players == 1 {
            cx.require(Features::PASSING_ALLOWED);
        }
        let template = cx.siteless(Kind::Pass);
        Ok(cx.moves(move |m| m.offer_all(template, [])).followed_by(then))
    }

    /// Gives the mover the next move too.
    #[ludeme("moveAgain", example = "(moveAgain)", implies = [MoveAgain])]
    fn move_again(cx: &mut Lowerer, then: Then) -> Moves {
        let span = cx.span();
        let rule = cx.effect(move |m| {
            m.kept_turn_at = span;
            Some(Action::SetNext(m.mover()))
        });
        Ok(rule.followed_by(then))
    }

    /// Chooses who moves next: a move for each of the players given.
    #[ludeme("move Set NextPlayer" | "set NextPlayer", example = "(set NextPlayer (player 2))", implies = [SetNextPlayer])]
    fn set_next_player(
        cx: &mut Lowerer,
        players: NextPlayers,
        /// Ludii ignores this, and so does gdc.
        _then: Then,
    ) -> Moves {
        let (template, span) = (cx.siteless(Kind::ChooseNext), cx.span());
        let players = match players {
            NextPlayers::One(player) => Array::of(vec![player.0]),
            NextPlayers::Several(players) => players,
        };
        Ok(cx.moves(move |m| {
            m.kept_turn_at = span;
            for player in players.eval(m) {
                if (1..=m.setting.players).contains(&player) {
                    m.offer(template, Action::SetNext(player));
                }
            }
        }))
    }

    /// Makes two players change sides.
    #[ludeme("move Swap Players" | "swap Players", example = "(move Swap Players P1 P2)")]
    fn swap_players(cx: &mut Lowerer, first: IntOrRole, second: IntOrRole, then: Then) -> Moves {
        let (first, second) = (first.number(cx), second.number(cx));
        let rule = cx.moves(move |m| {
            let actions = [Action::SwapSeats(first.eval(m), second.eval(m)), Action::SetNext(m.mover())];
            m.offer_all(Move::of(Kind::SwapPlayers, true), actions);
        });
        Ok(rule.followed_by(then))
    }

    /// Puts something to the vote, or casts a vote: a move for each choice.
    #[ludeme("move Propose" | "propose" | "move Vote" | "vote", example = "(move Vote {\"Stop\" \"Go on\"})")]
    fn vote(cx: &mut Lowerer, choices: OneOrMany<String>, then: Then) -> Moves {
        let votes = cx.head().to_lowercase().ends_with("vote");
        let action = |choice| if votes { Action::Vote(choice) } else { Action::Remember(List::PROPOSALS, choice) };
        let actions: Vec<Action> = choices.iter().map(|choice| action(cx.proposition(choice))).collect();
        let template = cx.siteless(if votes { Kind::Vote } else { Kind::Propose });
        Ok(cx.moves(move |m| actions.iter().for_each(|&action| m.offer(template, action))).followed_by(then))
    }

    /// Sets a player's amount: a move for each amount in the range.
    #[ludeme("move Bet" | "bet", example = "(move Bet P1 (range 1 5))")]
    fn bet(cx: &mut Lowerer, player: PlayerOrRole, amounts: Range, then: Then) -> Moves {
        let (player, span) = (player.number(cx), cx.span());
        let rule = cx.moves(move |m| {
            let (player, (min, max)) = (player.eval(m), amounts.eval(m));
            let mover = if m.setting.has(Features::SIMULTANEOUS) { player as u8 } else { 0 };
            for amount in min..=max {
                if !m.has_room(span) {
                    return;
                }
                m.offer(Move { mover, ..Move::of(Kind::Bet, true) }, Action::SetTally(Tally::Amount, player, amount));
            }
        });
        Ok(rule.followed_by(then))
    }

    /// Chooses the trump suit: a move for each of the suits given.
    #[ludeme("move Set TrumpSuit" | "set TrumpSuit", example = "(move Set TrumpSuit 1)")]
    fn set_trump_suit(cx: &mut Lowerer, suits: Suits, then: Then) -> Moves {
        cx.require(Features::PASSING_ALLOWED);
        let template = cx.siteless(Kind::ChooseTrumps);
        let suits = match suits {
            Suits::One(suit) => Array::of(vec![suit]),
            Suits::Several(suits) => suits,
        };
        let rule = cx.moves(move |m| {
            suits.eval(m).into_iter().for_each(|suit| m.offer(template, Action::Set(Register::TRUMP_SUIT, suit)));
        });
        Ok(rule.followed_by(then))
    }

    /// Sends a message to a player, or to each. It changes nothing, and gdc does not show it.
    #[ludeme("note", example = "(note \"Check\" to:Next)")]
    fn note(
        cx: &mut Lowerer,
        #[named] _player: Option<IntOrRole>,
        _message: Later<Message>,
        #[named] to: Option<PlayerOrRole>,
    ) -> Moves {
        let reader = to.map_or(Int::Const(cx.setting().everybody()), |to| to.number(cx));
        // Whether it gives a move depends on who asks.
        Ok(cx.rule(Reads::IMPURE, &[], move |m| {
            let (reader, players) = (reader.eval(m), m.setting.players);
            let copies = if reader > players { players } else { (reader > 0).into() };
            // A message alone is not being able to move.
            for _ in 0..copies * i32::from(!m.wants_any()) {
                m.offer_all(Move::EFFECT, []);
            }
        }))
    }

    /// The values that keep the constraints of a deduction puzzle.
    #[ludeme("satisfy", unsupported = "deduction puzzles are not played")]
    fn satisfy(cx: &mut Lowerer, constraints: OneOrMany<Cond>) -> Moves;
);
