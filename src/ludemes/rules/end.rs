//! When a game ends, and with what result.

use std::sync::Arc;

use crate::check::{OneOrMany, choice, keywords, kind, ludemes};
use crate::ir::{Cond, EndRule, Features, Int, Machine, Outcome, Role, Subjects, Verdict};
use crate::ludemes::{Float, Lowerer};
use crate::source::Code;
use crate::state::{Tally, VoidResult};

pub(crate) struct End(pub(crate) Vec<EndRule>);
pub(crate) struct FinalScore(Int, Int);
pub(crate) struct Payoff(Int, Float);

kind!(End, "an `(end …)` clause");
kind!(EndRule, "an end rule");
kind!(Verdict, "a result");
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
    fn when(cx: &mut Lowerer, test: Cond, inner: Option<OneOrMany<EndRule>>, result: Option<Verdict>) -> EndRule {
        if inner.is_none() && result.is_none() {
            return Err(cx.error(Code::MissingArgument, "this end rule has no result, such as `(result Mover Win)`"));
        }
        Ok(EndRule::When { test, inner: inner.map_or(Vec::new(), |inner| inner.0), verdict: result })
    }

    /// Gives a result for each player still in the game, as `(player)`, or each track, for whom a condition holds.
    #[ludeme("forEach", example = "(forEach NonMover if:(no Pieces Player) (result Player Loss))")]
    fn for_each(cx: &mut Lowerer, among: Option<Among>, #[named] if_: Cond, result: Verdict) -> EndRule {
        let subjects = match among {
            Some(Among::Tracks(Tracks::Track)) => Subjects::Tracks,
            Some(Among::Players(Role::NonMover)) => Subjects::OtherPlayers,
            _ => Subjects::Players,
        };
        if let Subjects::Tracks = subjects {
            cx.require(Features::TRACK_LOOP);
        }
        Ok(EndRule::ForEach { subjects, test: if_, verdict: result })
    }

    /// A win, loss or draw. With more than two players, the others play on for the places that are left.
    #[ludeme("result", example = "(result Mover Win)")]
    fn result(cx: &mut Lowerer, who: Role, outcome: Outcome) -> Verdict {
        let names_nobody = matches!(who, Role::Numbered(number) if i32::from(number) > cx.setting().players);
        Ok(Verdict::Given { who: cx.role(who), is_team: who.is_team(), outcome, names_nobody })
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
        Ok(Verdict::Ranked(Arc::new(move |m: &mut Machine| {
            let sign = if misere.eval(m) { -1.0 } else { 1.0 };
            for FinalScore(player, score) in scores.iter().flatten() {
                let (player, score) = (player.eval(m), score.eval(m));
                m.state.set_tally(Tally::Score, player, score);
            }
            m.pay(|_| None);
            m.rank_by(|m, player| sign * f64::from(m.state.tally(Tally::Score, player)));
        })))
    }

    /// A player's final score.
    #[ludeme("score", example = "(score P1 (count Pieces P1))")]
    fn score(cx: &mut Lowerer, player: Role, score: Int) -> FinalScore {
        Ok(FinalScore(cx.role(player), score))
    }

    /// Ends the game, and ranks the players by what each is paid. A lone player wins with more than 0.
    #[ludeme("payoffs", example = "(payoffs {(payoff P1 0.5) (payoff P2 -0.5)})")]
    fn payoffs(cx: &mut Lowerer, payoffs: Vec<Payoff>) -> Verdict {
        let setting = &mut cx.game.setting;
        if setting.payoffs.is_none() {
            setting.payoffs = Some(setting.add_registers(setting.players as usize, f32::NAN.to_bits() as i32));
        }
        Ok(Verdict::Ranked(Arc::new(move |m: &mut Machine| {
            let paid: Vec<_> = payoffs.iter().map(|Payoff(player, amount)| (player.eval(m), amount.eval(m))).collect();
            let paid_to = |player| paid.iter().rfind(|(who, _)| *who == player).map_or(0.0, |&(_, amount)| amount);
            if paid.iter().any(|(who, _)| !(1..=m.setting.players).contains(who)) {
                m.state.turn.void_result = Some(VoidResult::NoSuchPlayer);
            }
            m.pay(|player| Some(paid_to(player)));
            if m.setting.players == 1 && paid_to(1) <= 0.0 {
                return m.decide(1, Outcome::Loss);
            }
            m.rank_by(|_, player| paid_to(player).into());
        })))
    }

    /// What a player is paid.
    #[ludeme("payoff", example = "(payoff P1 0.5)")]
    fn payoff(cx: &mut Lowerer, player: Role, amount: Float) -> Payoff {
        Ok(Payoff(cx.role(player), amount))
    }
);
