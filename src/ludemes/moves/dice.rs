//! Dice, cards, dominoes and other draws.

use gdc_ir::Label;
use gdc_ir::schema::{ContainerKind, Dice};

use super::super::floats::Float;
use super::prelude::*;

keywords!(enum Dealable "something to deal" { Dominoes, Cards });

ludemes!(
    /// Rolls all the dice.
    #[ludeme("roll", example = "(roll)", implies = [Roll])]
    fn roll(cx: &mut Lowerer, then: Then) -> Moves {
        cx.require(Features::CHANCE);
        let grid = grid(cx, None);
        let sites = List::fixed(cx.setting().dice.iter().flat_map(|dice| dice.sites.clone()));
        let rolled = List::upto(sites.len())
            .map(|die| node!(Op::Roll, die, face_count(cx, grid, &sites.nth(die, -1))));
        let throw = rolled.bind(|faces| {
            let turn = List::upto(sites.len())
                .each(|die| site_act(Verb::SetDie, grid, [sites.nth(die, -1), faces.nth(die, 0)]));
            seq([
                turn,
                plain_act(
                    Verb::FinishRoll,
                    [faces.distinct().len().at_most(1).pick(1, 0)],
                ),
            ])
        });
        Ok(siteless(
            Label {
                kind: Kind::Roll,
                ..EFFECT
            },
            throw,
        )
        .then(then))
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
        let (grid, rule) = (grid(cx, None), Using { test: if_, moves });
        let of_set = |dice: &Dice| {
            let count = dice.sites.len() as i32;
            let pips = |die: &Int| register_after(dice.values, die);
            let is_double =
                &replay_double & all((1..count).map(|die| pips(&die.into()).is(pips(&0.into()))));
            let singly = is_double.bind(|is_double| {
                List::upto(count).each(|die| {
                    rule.using(
                        grid,
                        dice,
                        &List::of([die.clone()]),
                        replay(cx, grid, is_double),
                    )
                })
            });
            let sums: &[&[i32]] = match count {
                2 => &[&[0, 1]],
                3 => &[&[0, 1, 2], &[0, 1], &[0, 2], &[1, 2]],
                _ => &[],
            };
            let together = List::upto(sums.len() as i32).each(|sum| {
                List::row(sum, sums.iter().map(|used| used.iter().copied())).bind(|used| {
                    rule.using(grid, dice, used, nothing())
                        .only_if(used.all(|die| pips(die).is_not(0)))
                })
            });
            seq([singly, together.only_if(&combined)])
        };
        Ok(set
            .switch(cx.setting().dice.iter().map(of_set), nothing())
            .then(then))
    }

    /// Gives the moves of one of several rules, drawn with these weights.
    #[ludeme("random", example = "(random {0.25 0.75} {(move Pass) (move Add (to (sites Empty)))})", implies = [Stochastic])]
    fn random_rule(cx: &mut Lowerer, weights: Vec<Float>, rules: Vec<Moves>) -> Moves {
        cx.require(Features::CHANCE);
        let drawn: Int = node!(
            Op::DrawWeighted,
            List::of(weights.into_iter().take(rules.len()).map(|weight| weight.0))
        );
        Ok(drawn.switch(rules, nothing()))
    }

    /// Gives some of a rule's moves, drawn at random. One may be drawn twice.
    #[ludeme("random", example = "(random (move Add (to (sites Empty))) num:2)", implies = [Stochastic])]
    fn random_moves(cx: &mut Lowerer, moves: Moves, #[named] num: Int) -> Moves {
        cx.require(Features::CHANCE);
        Ok(moves.listed().bind(|all| {
            let drawn = all.nth(draw(all.len()), Move::CURRENT);
            List::upto(num.min(all.len())).each(|_| node!(Op::Offer, drawn))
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
        let dealt = count.bind(|count| begin_with.bind(|first| what.deal(cx, count, first)));
        // Each piece that is dealt is a move, but only their actions are ever wanted.
        Ok(siteless(EFFECT, dealt).then(then))
    }

    /// Plays a card of the mover's hand to the site whose number is one less than the mover's.
    #[ludeme("move PlayCard" | "playCard", example = "(move PlayCard)")]
    fn play_card(cx: &mut Lowerer, then: Then) -> Moves {
        cx.require(Features::STACKING | Features::HIDDEN | Features::PASSING_ALLOWED);
        let (grid, setting, to) = (grid(cx, None), cx.setting(), mover() - 1);
        let owned = |owner| {
            setting.containers[1..]
                .iter()
                .filter(move |hand| hand.owner == owner)
                .flat_map(|hand| hand.sites.clone())
        };
        let moves = List::row(&mover(), (0..=setting.players).map(owned)).each(|site| {
            List::upto(grid.height(site)).each(|level| {
                emit(
                    label(cx, Kind::FromTo, grid),
                    [site, &to],
                    [level.clone(), 0.into()],
                    journey(grid, site, &to, level, false),
                )
            })
        });
        Ok(moves.then(then))
    }

    /// Draws a domino into the mover's hand.
    #[ludeme("take Domino", example = "(take Domino)")]
    fn take_domino(cx: &mut Lowerer, then: Then) -> Moves {
        cx.require(Features::CHANCE);
        let (grid, setting, boneyard) = (grid(cx, None), cx.setting(), stored(Stored::BONEYARD));
        let hand = |owner| {
            setting
                .containers
                .iter()
                .find(|hand| hand.kind == ContainerKind::Hand && hand.owner == owner)
        };
        let hands =
            (0..=setting.players).map(|owner| hand(owner).map_or(0..0, |hand| hand.sites.clone()));
        let free = List::row(&mover(), hands)
            .filter(|site| grid.what(site).is(0))
            .slice(0, 1);
        let drawn = boneyard.slice(draw(boneyard.len()), 1);
        Ok(free
            .each(|site| {
                drawn.each(|what| siteless(EFFECT, add_marked(grid, site, what, 1, in_state(0))))
            })
            .then(then))
    }
);

fn face_count(cx: &Lowerer, grid: Grid, site: &Int) -> Int {
    of_piece(
        cx,
        &grid.what(site),
        "faces",
        |piece| piece.faces.len() as i32,
        0,
    )
}

/// What using one die does about a double. The unnamed variable holds the number of one whose second half is to come.
fn replay(cx: &Lowerer, grid: Grid, is_double: &Bool) -> Effect {
    let to_replay = register(Register::UNNAMED);
    let note = plain_act(
        Verb::Set(Register::UNNAMED),
        [0.into(), to_replay.is(-1).pick(PIPS, -1)],
    );
    let restore =
        List::fixed(cx.setting().dice.iter().flat_map(|dice| dice.sites.clone())).each(|site| {
            site_act(Verb::SetDie, grid, [site.clone(), &to_replay - 1])
                .only_if(to_replay.at_most(face_count(cx, grid, site)))
        });
    is_double.choose(note, restore.only_if(to_replay.is_not(-1)))
}

struct Using {
    test: Cond,
    moves: Moves,
}

impl Using {
    /// The moves for the sum of some dice, each of which uses them up.
    fn using(&self, grid: Grid, dice: &Dice, used: &List, afterwards: Effect) -> Moves {
        let use_up = used.each(|die| site_act(Verb::UseDie, grid, [die + dice.sites.start]));
        let pips = used.map(|die| register_after(dice.values, die)).sum();
        PIPS.with(
            pips,
            self.moves
                .clone()
                .followed_by(seq([use_up, afterwards]))
                .only_if(&self.test),
        )
    }
}

/// The first site of each player's hand, if there is exactly one hand each.
pub(in crate::ludemes) fn hands(cx: &Lowerer) -> Option<Vec<i32>> {
    let hands = cx
        .setting()
        .containers
        .iter()
        .filter(|hand| hand.kind == ContainerKind::Hand);
    Some(hands.map(|hand| hand.sites.start).collect::<Vec<_>>())
        .filter(|hands| hands.len() == cx.setting().players as usize)
}

pub(in crate::ludemes) fn deck(cx: &Lowerer) -> Option<i32> {
    cx.setting()
        .containers
        .iter()
        .find(|deck| deck.kind == ContainerKind::Deck)
        .map(|deck| deck.sites.start)
}

impl Dealable {
    /// The actions that deal `count` to each player in turn, beginning with `first`.
    pub(in crate::ludemes) fn deal(self, cx: &mut Lowerer, count: &Int, first: &Int) -> Effect {
        cx.require(if self == Self::Cards {
            Features::STACKING
        } else {
            Features::CHANCE | Features::HIDDEN
        });
        let grid = grid(cx, None);
        let players = cx.setting().players;
        let kinds = cx.setting().pieces.len() as i32 - 1;
        let Some(hands) = hands(cx) else {
            return nothing();
        };
        let hand = |turn: Int| (turn % players).look_up("hand", hands, -1);
        let (stock, dealt, deal) = match (self, deck(cx)) {
            (Self::Cards, None) => return nothing(),
            (Self::Cards, Some(deck)) => {
                let (stock, dealt) = (grid.height(deck), count.max(0) * players);
                let deal = |card: &Int| {
                    journey(
                        grid,
                        &deck.into(),
                        &hand(card + first.max(1) - 1),
                        &(&stock - 1 - card),
                        false,
                    )
                };
                let deal = List::upto(&dealt).each(deal);
                (stock, dealt, deal)
            }
            // Ludii oddity: twice the count of dominoes is dealt, however many play.
            (Self::Dominoes, _) => {
                let dealt = count.max(0) * 2;
                let deal = List::fixed(1..=kinds).variable(|left| {
                    List::upto(&dealt).each(|turn| {
                        draw_from(left, |what| {
                            add_piece(grid, &(hand(turn.clone()) + turn / players), what)
                        })
                    })
                });
                (kinds.into(), dealt, deal)
            }
        };
        dealt.above(&stock).choose(
            Effect::fail("{} cannot be dealt from {}", [dealt.clone(), stock.clone()]),
            deal,
        )
    }
}
