//! Moves that involve no site: passing, choosing who is next, voting, betting and messages.

use gdc_ir::{Label, Question};

use super::super::floats::Float;
use super::prelude::*;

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
        Ok(siteless(siteless_label(cx, Kind::Pass), nothing()).then(then))
    }

    /// Gives the mover the next move too.
    #[ludeme("moveAgain", example = "(moveAgain)", implies = [MoveAgain])]
    fn move_again(_: &mut Lowerer, then: Then) -> Moves {
        Ok(effect_of(Verb::SetNext, [mover()]).then(then))
    }

    /// Chooses who moves next: a move for each of the players given.
    #[ludeme("move Set NextPlayer" | "set NextPlayer", example = "(set NextPlayer (player 2))", implies = [SetNextPlayer])]
    fn set_next_player(
        cx: &mut Lowerer,
        players: NextPlayers,
        /// Ludii ignores this, and so does gdc.
        _then: Then,
    ) -> Moves {
        let players = match players {
            NextPlayers::One(player) => List::of([player.0]),
            NextPlayers::Several(players) => players,
        };
        let choose = |player: &Int| {
            siteless(
                siteless_label(cx, Kind::ChooseNext),
                plain_act(Verb::SetNext, [player.clone()]),
            )
        };
        Ok(players.each(|player| choose(player).only_if(is_player(cx, player))))
    }

    /// Makes two players change sides.
    #[ludeme("move Swap Players" | "swap Players", example = "(move Swap Players P1 P2)")]
    fn swap_players(cx: &mut Lowerer, first: IntOrRole, second: IntOrRole, then: Then) -> Moves {
        Ok(swap_sides(first.number(cx), second.number(cx)).then(then))
    }

    /// Puts something to the vote, or casts a vote: a move for each choice.
    #[ludeme("move Propose" | "propose" | "move Vote" | "vote", example = "(move Vote {\"Stop\" \"Go on\"})")]
    fn vote(cx: &mut Lowerer, choices: OneOrMany<String>, then: Then) -> Moves {
        let votes = cx.head().to_lowercase().ends_with("vote");
        let (kind, verb) = if votes {
            (Kind::Vote, Verb::Vote)
        } else {
            (Kind::Propose, Verb::Remember(Stored::PROPOSALS))
        };
        let label = siteless_label(cx, kind);
        Ok(seq(choices
            .iter()
            .map(|choice| siteless(label, plain_act(verb, [cx.proposition(choice).into()]))))
        .then(then))
    }

    /// Sets a player's amount: a move for each amount in the range.
    #[ludeme("move Bet" | "bet", example = "(move Bet P1 (range 1 5))")]
    fn bet(cx: &mut Lowerer, player: PlayerOrRole, amounts: Range, then: Then) -> Moves {
        let label = Label {
            kind: Kind::Bet,
            is_decision: true,
            ..EFFECT
        };
        let bets = player.number(cx).bind(|player| {
            let bet = |amount: &Int| {
                siteless(
                    label,
                    plain_act(
                        Verb::SetTally(Tally::Amount),
                        [player.clone(), amount.clone()],
                    ),
                )
            };
            List::range(amounts.min, amounts.max)
                .each(bet)
                .credited_to(cx.has(Features::SIMULTANEOUS).then(|| player.clone()))
        });
        Ok(bets.then(then))
    }

    /// Chooses the trump suit: a move for each of the suits given.
    #[ludeme("move Set TrumpSuit" | "set TrumpSuit", example = "(move Set TrumpSuit 1)")]
    fn set_trump_suit(cx: &mut Lowerer, suits: Suits, then: Then) -> Moves {
        cx.require(Features::PASSING_ALLOWED);
        let suits = match suits {
            Suits::One(suit) => List::of([suit]),
            Suits::Several(suits) => suits,
        };
        let label = siteless_label(cx, Kind::ChooseTrumps);
        Ok(suits
            .each(|suit| {
                siteless(
                    label,
                    plain_act(Verb::Set(Register::TRUMP_SUIT), [0.into(), suit.clone()]),
                )
            })
            .then(then))
    }

    /// Sends a message to a player, or to each. It changes nothing, and gdc does not show it.
    #[ludeme("note", example = "(note \"Check\" to:Next)")]
    fn note(
        cx: &mut Lowerer,
        #[named] _player: Option<IntOrRole>,
        _message: Later<Message>,
        #[named] to: Option<PlayerOrRole>,
    ) -> Moves {
        let reader = to.map_or(cx.setting().everybody().into(), |to| to.number(cx));
        let players = cx.setting().players;
        let copies = reader.bind(|reader| {
            reader
                .above(players)
                .pick(players, reader.above(0).pick(1, 0))
        });
        // A message alone is not being able to move.
        let is_asked: Bool = node!(Op::Asked(Question::AnyMove));
        Ok(List::upto(copies)
            .each(|_| siteless(EFFECT, nothing::<Effect>()))
            .only_if(!is_asked))
    }
);

/// Two players change sides, and the same side is still to move.
pub(in crate::ludemes) fn swap_sides(first: Int, second: Int) -> Moves {
    let actions = seq([
        plain_act(Verb::SwapSeats, [first, second]),
        plain_act(Verb::SetNext, [mover()]),
    ]);
    siteless(
        Label {
            kind: Kind::SwapPlayers,
            is_decision: true,
            ..EFFECT
        },
        actions,
    )
}
