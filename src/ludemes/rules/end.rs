//! When a game ends, and with what result.

use gdc_ir::{Outcome, VoidResult};

use super::super::floats::Float;
use super::super::prelude::*;

pub(crate) struct End(pub(in crate::ludemes) Vec<EndRule>);

pub(crate) struct EndRule {
    /// Gives its result, if it applies.
    pub(in crate::ludemes) run: Effect,
    /// The same, and tells whether it applies.
    applies: Bool,
}

pub(crate) struct Verdict {
    /// Unless it ranks everyone.
    who: Option<Int>,
    give: Effect,
}

pub(crate) struct FinalScore(Int, Int);
pub(crate) struct Payoff(Int, Float);

kind!(End, "an `(end …)` clause");
kind!(
    EndRule,
    "an end rule",
    around = |cx, rule| EndRule {
        run: located(cx, rule.run),
        applies: located(cx, rule.applies)
    }
);
kind!(
    Verdict,
    "a result",
    around = |cx, verdict| Verdict {
        give: located(cx, verdict.give),
        ..verdict
    }
);
kind!(FinalScore, "a `(score …)` clause");
kind!(Payoff, "a `(payoff …)` clause");
#[rustfmt::skip]
keywords!(Outcome, "an outcome", [Win, Loss, Draw, Tie = Outcome::Unranked, Abandon = Outcome::Unranked, Crash = Outcome::Unranked]);
keywords!(enum Tracks "`Track`" { Track });
choice!(
    enum Among {
        Players(Role),
        Tracks(Tracks),
    }
);

ludemes!(
    /// The rules that are tried, in order, after every move.
    #[ludeme("end", example = "(end (if (is Line 3) (result Mover Win)))")]
    fn end(_: &mut Lowerer, rules: OneOrMany<EndRule>) -> End {
        Ok(End(rules.0))
    }

    /// Gives a result when a condition holds: that of the first inner rule that holds too, or else its own.
    #[ludeme("if", example = "(if (no Moves Next) (result Mover Win))")]
    fn when(
        cx: &mut Lowerer,
        test: Cond,
        inner: Option<OneOrMany<EndRule>>,
        result: Option<Verdict>,
    ) -> EndRule {
        if inner.is_none() && result.is_none() {
            return Err(cx.error(
                Code::MissingArgument,
                "this end rule has no result, such as `(result Mover Win)`",
            ));
        }
        let (test, everybody) = (cx.probe_end(test), cx.setting().everybody());
        // A player who has finished gets no second result.
        let own = result.map_or_else(nothing, |Verdict { who, give }| match who {
            None => give,
            Some(who) => who.bind(|who| {
                let is_playing = who.is(everybody) | standing(Standing::Active).contains(who);
                is_playing.choose(give, void().only_if(!who.within(1, everybody)))
            }),
        });
        let settle =
            any(inner.into_iter().flatten().map(|rule| rule.applies)).choose(nothing(), own);
        Ok(EndRule {
            applies: &test & settle.clone().before(Bool::from(true)),
            run: settle.only_if(test),
        })
    }

    /// Gives a result for each player still in the game, as `(player)`, or each track, for whom a condition holds.
    #[ludeme(
        "forEach",
        example = "(forEach NonMover if:(no Pieces Player) (result Player Loss))"
    )]
    fn for_each(
        cx: &mut Lowerer,
        among: Option<Among>,
        #[named] if_: Cond,
        result: Verdict,
    ) -> EndRule {
        let active = standing(Standing::Active);
        let give = result.give.only_if(cx.probe_end(if_));
        let run = match among {
            Some(Among::Tracks(Tracks::Track)) => {
                List::upto(cx.setting().board.tracks.len() as i32)
                    .each_as(TRACK, give.only_if(!active.is_empty()))
            }
            _ => {
                let is_asked = Bool::from(!matches!(among, Some(Among::Players(Role::NonMover))))
                    | mover().is_not(PLAYER);
                all_players(cx).each_as(PLAYER, give.only_if(active.contains(PLAYER) & is_asked))
            }
        };
        Ok(EndRule {
            applies: run.clone().before(true.into()),
            run,
        })
    }

    /// A win, loss or draw. With more than two players, the others play on for the places that are left.
    #[ludeme("result", example = "(result Mover Win)")]
    fn result(cx: &mut Lowerer, who: Role, outcome: Outcome) -> Verdict {
        let (number, everybody) = (number_of(cx, who), cx.setting().everybody());
        let names_nobody = matches!(who, Role::Numbered(number) if i32::from(number) >= everybody);
        if names_nobody {
            let message = format!("the game has no P{}", number.literal().unwrap_or(everybody));
            cx.warn(
                Code::VoidResult,
                message,
                "name a player who is in the game",
            );
        } else if who.is_team() && matches!(outcome, Outcome::Loss | Outcome::Draw) {
            let message = "as in Ludii, a team's loss or draw does nothing";
            cx.warn(
                Code::VoidResult,
                message,
                "give the other team a win, or `All` a draw",
            );
        }
        let give = number.bind(|player| {
            let count_loss = LOSSES
                .set(LOSSES.get() + 1)
                .only_if(Bool::from(outcome == Outcome::Loss) & player.is_not(everybody));
            let decide = match who.is_team() {
                true => node!(Op::Kernel(Kernel::DecideForTeam(outcome)), player),
                false => seq([
                    count_loss,
                    node!(Op::Kernel(Kernel::Decide(outcome)), player, LOSSES),
                ]),
            };
            seq([
                void().only_if(Bool::from(names_nobody) | !player.within(1, everybody)),
                decide,
            ])
        });
        let give = match outcome {
            _ if !cx.game.is_match => give,
            Outcome::Win if !who.is_team() => {
                WINNERS.set(Set::join([WINNERS.get(), Set::single(&number)]))
            }
            // Ludii oddity: a loss does not end a match.
            Outcome::Loss => nothing(),
            _ => unless_won(cx, give),
        };
        Ok(Verdict {
            who: Some(number),
            give,
        })
    }

    /// Ends the game, and ranks the players by their scores.
    #[ludeme("byScore", example = "(byScore {(score P1 1) (score P2 2)})", implies = [Scoring])]
    fn by_score(
        cx: &mut Lowerer,
        /// Scores to set first.
        scores: Option<Vec<FinalScore>>,
        /// The lowest score wins.
        #[named]
        #[default("False")]
        misere: Cond,
    ) -> Verdict {
        cx.require(Features::SCORES);
        let set = scores
            .into_iter()
            .flatten()
            .map(|FinalScore(player, score)| node!(Op::StoreTally(Tally::Score), player, score));
        let give = misere.pick(-1, 1).bind(|sign| {
            let figures = all_players(cx).map(|player| tally(Tally::Score, player) * sign);
            let unpaid = pay(cx, |_| Float::written(f32::NAN).0);
            seq([
                seq(set),
                unpaid,
                node!(Op::Kernel(Kernel::RankBy { are_real: false }), figures),
            ])
        });
        Ok(Verdict {
            who: None,
            give: unless_won(cx, give),
        })
    }

    /// A player's final score.
    #[ludeme("score", example = "(score P1 (count Pieces P1))")]
    fn score(cx: &mut Lowerer, player: Role, score: Int) -> FinalScore {
        Ok(FinalScore(number_of(cx, player), score))
    }

    /// Ends the game, and ranks the players by what each is paid. A lone player wins with more than 0.
    #[ludeme("payoffs", example = "(payoffs {(payoff P1 0.5) (payoff P2 -0.5)})")]
    fn payoffs(cx: &mut Lowerer, payoffs: Vec<Payoff>) -> Verdict {
        cx.game.has_payoffs = true;
        // The last payoff to a player counts.
        let (named, amounts): (Vec<Int>, Vec<Int>) = payoffs
            .into_iter()
            .rev()
            .map(|Payoff(who, amount)| (who, amount.0))
            .unzip();
        let give = List::of(named).bind(|named| {
            let paid = List::of(amounts).bind(|amounts| {
                all_players(cx).map(|player| amounts.nth(named.index_of(player), 0))
            });
            paid.bind(|paid| {
                // The bits of a number are above 0 just where it is.
                let is_lost = Bool::from(cx.setting().players == 1) & paid.nth(0, 0).at_most(0);
                let lose = node!(Op::Kernel(Kernel::Decide(Outcome::Loss)), 1, 1);
                seq([
                    void().only_if(named.any(|who| !is_player(cx, who))),
                    pay(cx, |player| paid.nth(player - 1, 0)),
                    is_lost.choose(
                        lose,
                        node!(Op::Kernel(Kernel::RankBy { are_real: true }), paid),
                    ),
                ])
            })
        });
        Ok(Verdict {
            who: None,
            give: unless_won(cx, give),
        })
    }

    /// What a player is paid.
    #[ludeme("payoff", example = "(payoff P1 0.5)")]
    fn payoff(cx: &mut Lowerer, player: Role, amount: Float) -> Payoff {
        Ok(Payoff(number_of(cx, player), amount))
    }
);

fn void() -> Effect {
    node!(Op::Kernel(Kernel::Void(VoidResult::NoSuchPlayer)))
}

/// Notes each player's payoff, in a game that has any.
fn pay(cx: &Lowerer, payoff: impl FnOnce(&Int) -> Int) -> Effect {
    let Some(first) = cx.setting().payoffs else {
        return nothing();
    };
    all_players(cx).each(|player| node!(Op::StoreRegister(first), player - 1, payoff(player)))
}

/// In a match, a win comes before any other result.
fn unless_won(cx: &Lowerer, give: Effect) -> Effect {
    if cx.game.is_match {
        give.only_if(WINNERS.get().is_empty())
    } else {
        give
    }
}
