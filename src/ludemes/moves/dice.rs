//! Dice, cards, dominoes and other draws.

use smallvec::SmallVec;

use super::clauses::Then;
use crate::check::{keywords, ludemes};
use crate::ir::{
    Action, Cond, ContainerKind, Dice, Features, Int, Kind, Link, Machine, Marks, Move, Moves, MovesForm, Reads,
    RuleId, Setting, Sink, Var,
};
use crate::ludemes::{Float, Lowerer};
use crate::source::Span;
use crate::state::{List, Place, Register};

keywords!(enum Dealable "something to deal" { Dominoes, Cards });

ludemes!(
    /// Rolls all the dice.
    #[ludeme("roll", example = "(roll)", implies = [Roll])]
    fn roll(cx: &mut Lowerer, then: Then) -> Moves {
        cx.require(Features::CHANCE);
        let rule = cx.rule(Reads::IMPURE, &[], |m| {
            let start = m.actions.len();
            throw(m, Sink::List);
            m.offer_built(Move::of(Kind::Roll, false), start);
        });
        let rule = rule
            .with_in_place(|m| {
                if !m.roll_dice() {
                    throw(m, Sink::Act);
                }
                true
            })
            .with_form(MovesForm::Roll);
        Ok(rule.followed_by(then))
    }

    /// Gives a rule's moves for each die, with `(pips)` as its number. Each move uses up its die.
    #[ludeme("forEach Die", example = "(forEach Die if:(!= (pips) 0) (move Pass))", implies = [ByDieMove])]
    fn for_each_die(
        cx: &mut Lowerer,
        /// Which set of dice.
        #[default("0")]
        set: Int,
        /// Also for the sums of two or three dice.
        #[named]
        #[default("False")]
        combined: Cond,
        /// A double is played twice.
        #[named]
        #[default("False")]
        replay_double: Cond,
        #[named]
        #[default("True")]
        if_: Cond,
        moves: Moves,
        then: Then,
    ) -> Moves {
        let outer = set.reads() | replay_double.reads();
        let waiting = waiting_by_die(cx, &set, &moves);
        let using = Using { test: if_, moves: cx.deferring(moves), waiting };
        let rule = cx.rule(outer, &[Var::Pips], move |m| {
            let setting = m.setting;
            let Some(dice) = setting.dice.get(set.eval(m) as usize) else { return };
            let (count, pips) = (dice.sites.len(), |m: &Machine, die| m.state.register(dice.values.plus(die)));
            let holds = |cond: &Cond, m: &mut Machine| cond.constant().unwrap_or_else(|| cond.eval(m));
            let is_double = holds(&replay_double, m) && (1..count).all(|die| pips(m, die) == pips(m, 0));
            m.keeping([Var::Pips], |m| {
                (0..count).for_each(|die| using.generate(m, dice, &[die], pips(m, die), Some(is_double)));
                let sums: &[&[usize]] = match count {
                    _ if !holds(&combined, m) => &[],
                    2 => &[&[0, 1]],
                    3 => &[&[0, 1, 2], &[0, 1], &[0, 2], &[1, 2]],
                    _ => &[],
                };
                for used in sums {
                    if used.iter().all(|&die| pips(m, die) != 0) {
                        using.generate(
                            m,
                            dice,
                            used,
                            used.iter().fold(0, |sum, &die| pips(m, die).wrapping_add(sum)),
                            None,
                        );
                    }
                }
            });
        });
        Ok(rule.followed_by(then))
    }

    /// Gives the moves of one of several rules, drawn with these weights.
    #[ludeme("random", example = "(random {0.25 0.75} {(move Pass) (move Add (to (sites Empty)))})", implies = [Stochastic])]
    fn random_rule(cx: &mut Lowerer, weights: Vec<Float>, rules: Vec<Moves>) -> Moves {
        cx.require(Features::CHANCE);
        Ok(cx.rule(Reads::IMPURE, &[], move |m| {
            let weights: SmallVec<[f64; 8]> =
                weights.iter().take(rules.len()).map(|weight| weight.eval(m).into()).collect();
            if let Some(drawn) = m.chance.choose_weighted(&weights) {
                rules[drawn].generate(m);
            }
        }))
    }

    /// Gives some of a rule's moves, drawn at random. One may be drawn twice.
    #[ludeme("random", example = "(random (move Add (to (sites Empty))) num:2)", implies = [Stochastic])]
    fn random_moves(cx: &mut Lowerer, moves: Moves, #[named] num: Int) -> Moves {
        cx.require(Features::CHANCE);
        Ok(cx.rule(Reads::IMPURE, &[], move |m| {
            m.exactly(|m| {
                let base = m.moves.len();
                m.in_order(|m| moves.generate(m));
                let count = m.moves.len() - base;
                for _ in 0..num.eval(m).min(count as i32) {
                    let drawn = m.moves[base + m.chance.choose(count)];
                    m.moves.push(drawn);
                }
                m.moves.drain(base..base + count);
            });
        }))
    }

    /// Deals cards from the deck, or dominoes, into the players' hands.
    #[ludeme("deal", example = "(deal Cards 2)")]
    fn deal(
        cx: &mut Lowerer,
        what: Dealable,
        #[default("1")] count: Int,
        #[named]
        #[default("1")]
        begin_with: Int,
        then: Then,
    ) -> Moves {
        cx.require(what.features());
        let span = cx.span();
        let rule = cx.rule(Reads::IMPURE, &[], move |m| {
            let (count, first) = (count.eval(m), begin_with.eval(m));
            what.deal(m, count, first, span).into_iter().for_each(|action| m.offer(Move::EFFECT, action));
        });
        Ok(rule.followed_by(then))
    }

    /// Plays a card of the mover's hand to the site whose number is one less than the mover's.
    #[ludeme("move PlayCard" | "playCard", example = "(move PlayCard)")]
    fn play_card(cx: &mut Lowerer, then: Then) -> Moves {
        cx.require(Features::STACKING | Features::HIDDEN | Features::PASSING_ALLOWED);
        let layer = cx.layer(None);
        let template = cx.template(Kind::FromTo, layer);
        let rule = cx.moves(move |m| {
            let (mover, to) = (m.mover(), m.mover() - 1);
            for site in
                m.setting.containers[1..].iter().filter(|hand| hand.owner == mover).flat_map(|hand| hand.sites.clone())
            {
                for level in 0..m.state.height(layer.place(site)) {
                    let template = Move { levels: [level as i16, 0], ..template.between(layer.on, site, to) };
                    m.offer(template, super::step::journey(layer, site, to, level, false));
                }
            }
        });
        Ok(rule.followed_by(then))
    }

    /// Draws a domino into the mover's hand.
    #[ludeme("take Domino", example = "(take Domino)")]
    fn take_domino(cx: &mut Lowerer, then: Then) -> Moves {
        cx.require(Features::CHANCE);
        cx.also_reads(Reads::IMPURE);
        let rule = cx.effect(|m| {
            let hand =
                m.setting.containers.iter().find(|hand| hand.kind == ContainerKind::Hand && hand.owner == m.mover())?;
            let at = hand.sites.clone().map(|site| site as Place).find(|&at| m.state.top(at).what == 0)?;
            let drawn = m.chance.choose(m.state.list(List::BONEYARD).len());
            Some(Action::Add {
                at,
                what: *m.state.list(List::BONEYARD).get(drawn)? as u16,
                count: 1,
                marks: Marks::new(0, -1, -1),
            })
        });
        Ok(rule.followed_by(then))
    }
);

fn throw(m: &mut Machine, sink: Sink) {
    let (setting, mut index, mut first, mut all_equal) = (m.setting, 0, None, true);
    for dice in &setting.dice {
        for site in dice.sites.clone() {
            let face = m.chance.roll(index, setting.pieces[usize::from(m.state.site(site).what)].faces.len()) as i32;
            (index, all_equal) = (index + 1, all_equal & (*first.get_or_insert(face) == face));
            sink.put(m, Action::SetDie { site: site as Place, face });
        }
    }
    sink.put(m, Action::FinishRoll { all_equal });
}

struct Using {
    test: Cond,
    moves: Moves,
    /// The rule for one die that is played once and for one that is played twice, if it can wait until it is drawn.
    waiting: Option<[RuleId; 2]>,
}

/// Rules that give the one move of a die, whose number in its set they are given as `(pips)`.
fn waiting_by_die(cx: &mut Lowerer, set: &Int, moves: &Moves) -> Option<[RuleId; 2]> {
    let dice = cx.setting().dice.get(set.constant()? as usize)?.clone();
    cx.can_be_prospect(moves).then(|| {
        [false, true].map(|is_double| {
            let (dice, moves) = (dice.clone(), moves.clone());
            cx.consequence(Moves::new(moves.reads(), move |m| {
                let die = m.vars[Var::Pips] as usize;
                m.vars[Var::Pips] = m.state.register(dice.values.plus(die));
                using_up(m, &dice, &[die], Some(is_double), &moves);
            }))
        })
    })
}

impl Using {
    /// Lists the moves that use some dice. For a single die, `is_double` tells whether it is to be played again.
    #[inline(always)]
    fn generate(&self, m: &mut Machine, dice: &Dice, used: &[usize], pips: i32, is_double: Option<bool>) {
        m.vars[Var::Pips] = pips;
        if m.has_enough() || !self.test.eval(m) {
            return;
        }
        if let (Some(waiting), &[die], Some(is_double)) = (self.waiting, used, is_double)
            && m.with(Var::Pips, die as i32, |m| m.offer_prospect(waiting[usize::from(is_double)]))
        {
            return;
        }
        using_up(m, dice, used, is_double, &self.moves);
    }
}

/// Lists the moves of a rule, each of which uses up some dice.
#[inline(never)]
fn using_up(m: &mut Machine, dice: &Dice, used: &[usize], is_double: Option<bool>, moves: &Moves) {
    let pips = m.vars[Var::Pips];
    // The unnamed variable holds the number of a double whose second half is still to come.
    let (start, to_replay) = (m.actions.len(), m.state.register(Register::UNNAMED));
    used.iter().for_each(|&die| m.actions.push(Action::UseDie { site: dice.sites.start as Place + die as Place }));
    match is_double {
        Some(true) => m.actions.push(Action::Set(Register::UNNAMED, if to_replay == -1 { pips } else { -1 })),
        Some(false) if to_replay != -1 => {
            for site in m.setting.dice.iter().flat_map(|dice| dice.sites.clone()).map(|site| site as Place) {
                let faces = m.setting.pieces[usize::from(m.state.top(site).what)].faces.len() as i32;
                m.actions
                    .extend((to_replay <= faces).then_some(Action::SetDie { site, face: to_replay.wrapping_sub(1) }));
            }
        }
        _ => {}
    }
    m.linked(Link::After(start as u32, m.actions.len() as u32), |m| moves.generate(m));
}

/// The first site of each player's hand, if there is exactly one hand each.
pub(crate) fn hands(setting: &Setting) -> Option<Vec<Place>> {
    let hands = setting.containers.iter().filter(|hand| hand.kind == ContainerKind::Hand);
    Some(hands.map(|hand| hand.sites.start as Place).collect::<Vec<_>>())
        .filter(|hands| hands.len() == setting.players as usize)
}

pub(crate) fn deck(setting: &Setting) -> Option<Place> {
    setting.containers.iter().find(|deck| deck.kind == ContainerKind::Deck).map(|deck| deck.sites.start as Place)
}

impl Dealable {
    pub(crate) fn features(self) -> Features {
        if self == Self::Cards { Features::STACKING } else { Features::CHANCE | Features::HIDDEN }
    }

    /// The actions that deal `count` to each player in turn, beginning with `first`.
    pub(crate) fn deal(self, m: &mut Machine, count: i32, first: i32, span: Span) -> Vec<Action> {
        let Some(hands) = hands(m.setting) else { return Vec::new() };
        let (players, deck) = (hands.len(), deck(m.setting));
        let stock = match (self, deck) {
            (Self::Cards, None) => return Vec::new(),
            (Self::Cards, Some(deck)) => m.state.height(deck) as usize,
            (Self::Dominoes, _) => m.setting.pieces.len() - 1,
        };
        // Ludii oddity: twice the count of dominoes is dealt, however many play.
        let dealt = count.max(0) as usize * if self == Self::Cards { players } else { 2 };
        if dealt > stock {
            m.fail(span, format!("{dealt} cannot be dealt from {stock}"));
            return Vec::new();
        }
        let mut dominoes: Vec<u16> = (1..=stock as u16).collect();
        let deal_one = |index: usize| match deck.filter(|_| self == Self::Cards) {
            Some(from) => {
                let to = hands[(index + first.max(1) as usize - 1) % players];
                Action::Move { from, to, from_level: (stock - 1 - index) as i16, to_level: -1, marks: Marks::KEEP }
            }
            None => {
                let at = m
                    .setting
                    .layout
                    .default_layer()
                    .place(i32::from(hands[index % players]) + (index / players) as i32);
                Action::add(at, dominoes.remove(m.chance.choose(dominoes.len())))
            }
        };
        (0..dealt).map(deal_one).collect()
    }
}
