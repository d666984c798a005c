//! Looking things up in the equipment: pieces, hands, maps, dice and cards.

use std::collections::BTreeMap;

use super::Extent;
use super::pieces::{Owners, owned_kind};
use crate::board::SiteType;
use crate::check::{choice, keywords, ludemes};
use crate::ir::{Cond, ContainerKind, Features, Int, Machine, Reads, Region, Role, Var};
use crate::ludemes::{IntOrRole, Lowerer};
use crate::source::Code;
use crate::state::Register;

keywords!(enum CardFact "a fact about a card" { Rank, Suit, TrumpValue, TrumpRank });
choice!(enum Counted { Region("in": Region), Container("at": Int), Named(String) });

/// Keys from 0 up to this are looked up by index, and the rest by search.
const DENSE_KEYS: i32 = 4096;

/// A map in which a key that has no entry stands for itself.
struct Lookup {
    dense: Vec<i32>,
    sparse: BTreeMap<i32, i32>,
}

impl Lookup {
    /// The first entry for a key wins.
    fn new(entries: impl DoubleEndedIterator<Item = (i32, i32)>) -> Self {
        let mut sparse = BTreeMap::new();
        sparse.extend(entries.rev());
        let length = sparse.range(0..DENSE_KEYS).next_back().map_or(0, |(&key, _)| key + 1);
        Self { dense: (0..length).map(|key| sparse.remove(&key).unwrap_or(key)).collect(), sparse }
    }

    #[inline]
    fn get(&self, key: i32) -> i32 {
        self.dense.get(key as usize).or_else(|| self.sparse.get(&key)).copied().unwrap_or(key)
    }
}

ludemes!(
    /// The number of a role, or with a name that of the role's first piece whose name contains it; -1 if there is none.
    #[ludeme("id", example = "(id \"Disc\" Mover)")]
    fn id_of_owned(cx: &mut Lowerer, name: Option<String>, owner: Role) -> Int {
        let number = cx.role(owner);
        Ok(match name {
            // Ludii oddity: with the role `Player`, the name is ignored.
            Some(name) if owner != Role::Player => owned_kind(cx, &name, number),
            _ => number,
        })
    }

    /// The number of the container or the piece with exactly this name; -1 if there is none.
    #[ludeme("id", example = "(id \"Disc1\")")]
    fn id_of_named(cx: &mut Lowerer, name: String) -> Int {
        let container = cx.setting().containers.iter().position(|container| container.name == name);
        Ok(Int::Const(container.map(|index| index as i32).or(cx.setting().piece_named(&name)).unwrap_or(-1)))
    }

    /// A site of a player's hand, by default the first; -1 if they have no hand.
    #[ludeme("handSite", example = "(handSite Mover 0)")]
    fn hand_site(cx: &mut Lowerer, owner: IntOrRole, #[default("0")] index: Int) -> Int {
        cx.require(Features::COUNT);
        let (owner, setting) = (owner.number(cx), cx.setting());
        let hands = || setting.containers.iter().filter(|container| container.kind != ContainerKind::Board);
        let first_site = |owner| hands().find(|hand| hand.owner == owner).map(|hand| hand.sites.start);
        let first_sites: Vec<Option<i32>> = (0..=setting.everybody()).map(first_site).collect();
        Ok(cx.int(Reads::empty(), move |m| {
            let (owner, index) = (owner.eval(m), index.eval(m));
            first_sites.get(owner as usize).copied().flatten().map_or(-1, |first| first.wrapping_add(index))
        }))
    }

    /// What a map gives for a key, or the key itself if it has no entry. Without a name, every map is tried.
    #[ludeme("mapEntry", example = "(mapEntry Mover)")]
    fn map_entry(cx: &mut Lowerer, name: Option<String>, key: IntOrRole) -> Int {
        let key = key.number(cx);
        let maps = cx.game.maps.iter().filter(|map| name.as_ref().is_none_or(|name| *name == map.name));
        let lookup = Lookup::new(maps.flat_map(|map| map.entries.iter().copied()));
        Ok(Int::Computed(cx.reads(), key.then(move |_, key| lookup.get(key))))
    }

    /// How many sites a region has, or a container that is given by number (`at:`) or by name.
    #[ludeme("count Sites", example = "(count Sites in:(sites Empty))")]
    fn count_sites(cx: &mut Lowerer, _on: Option<SiteType>, counted: Option<Counted>) -> Int {
        let span = cx.span();
        Ok(match counted {
            None => Extent::or_last_move(None, cx).total(cx, Reads::empty(), |_, _| 1),
            Some(Counted::Region(region)) => {
                let none = crate::ludemes::conds::throughout(cx, region.clone(), Cond::always(false));
                let (none, same) = (cx.slow_cond(none), region.clone());
                let all = cx.slow_int(Int::new(region.reads(), move |m| same.len(m) as i32));
                let same = all.clone();
                let up_to = move |m: &mut Machine, enough| {
                    if enough == 1 { (!none.eval(m)).into() } else { same.eval(m) }
                };
                Int::counting(region.reads(), move |m| all.eval(m), up_to)
            }
            Some(Counted::Container(index)) => cx.int(Reads::empty(), move |m| {
                let index = index.eval(m);
                let size = m.setting.containers.get(index as usize).map(|container| container.sites.len() as i32);
                size.unwrap_or_else(|| {
                    m.fail(span, format!("there is no container number {index}"));
                    0
                })
            }),
            Some(Counted::Named(name)) => {
                let containers = &cx.setting().containers;
                let Some(container) = containers.iter().find(|container| container.name == name) else {
                    let known: Vec<String> = containers.iter().map(|container| container.name.clone()).collect();
                    return Err(cx.unknown_name(span, Code::UnknownName, "container", &name, known));
                };
                Int::Const(container.sites.len() as i32)
            }
        })
    }

    /// The total that a player's dice showed when they were rolled; by default that of the shared dice.
    #[ludeme("count Pips", example = "(count Pips)", implies = [Stochastic, SumDice])]
    fn count_pips(
        cx: &mut Lowerer,
        _on: Option<SiteType>,
        owner: Option<Owners>,
        _name: Option<String>,
        #[named("in")] _region: Option<Region>,
        #[named("if")] _test: Option<crate::ir::Cond>,
    ) -> Int {
        let owner = match owner.unwrap_or(Owners::Role(Role::Shared)) {
            Owners::Role(role) => cx.role(role),
            Owners::Player(number) => number,
        };
        let setting = cx.setting();
        let sets = || setting.containers.iter().filter(|set| set.kind == ContainerKind::Dice).zip(&setting.dice);
        let sum_of = |owner| sets().find(|(set, _)| set.owner == owner).map(|(_, dice)| dice.sum);
        let sums: Vec<Option<Register>> = (0..=setting.everybody()).map(sum_of).collect();
        if let Some(&Some(sum)) = owner.constant().and_then(|owner| sums.get(owner as usize)) {
            return Ok(if sum == setting.dice[0].sum { Int::Roll(sum) } else { Int::Register(sum) });
        }
        Ok(cx.int(Reads::STATE, move |m| {
            sums.get(owner.eval(m) as usize).copied().flatten().map_or(0, |sum| m.state.register(sum))
        }))
    }

    /// The number that the die on a site shows; -1 if no die is there.
    #[ludeme("face", example = "(face 9)")]
    fn face(cx: &mut Lowerer, site: Int) -> Int {
        let showing = |m: &mut Machine, site| {
            let die = m.state.site(site);
            m.setting.pieces[usize::from(die.what)].faces.get(die.state as usize).copied().unwrap_or(-1)
        };
        cx.layer(None);
        Ok(Int::Computed(cx.reads() | Reads::SITES, site.then(showing)))
    }

    /// The suit that is trumps.
    #[ludeme("card TrumpSuit", example = "(card TrumpSuit)", implies = [Stochastic, HiddenInformation])]
    fn trump_suit(cx: &mut Lowerer) -> Int {
        cx.require(Features::HIDDEN);
        Ok(cx.int(Reads::STATE, |m| m.state.register(Register::TRUMP_SUIT)))
    }

    /// A fact about the card on a site; -1 if no card is there.
    #[ludeme("card", example = "(card Rank at:(last To))", implies = [HiddenInformation])]
    fn card(
        cx: &mut Lowerer,
        fact: CardFact,
        #[named] at: Int,
        /// By default the top of a stack for `Suit`, and the bottom for the others.
        #[named]
        level: Option<Int>,
    ) -> Int {
        cx.require(Features::HIDDEN);
        let layer = cx.layer(None);
        let level = level.or((fact != CardFact::Suit).then_some(Int::Const(0)));
        Ok(cx.int(Reads::SITES, move |m| {
            let place = layer.place(at.eval(m));
            let level = level.as_ref().map(|level| level.eval(m));
            let slot = level.map_or(m.state.top(place), |level| m.state.at_level(place, level));
            m.setting.pieces[usize::from(slot.what)].card.map_or(-1, |card| match fact {
                CardFact::Rank => card.rank,
                CardFact::Suit => card.suit,
                CardFact::TrumpValue => card.trump_value,
                CardFact::TrumpRank => card.trump_rank,
            })
        }))
    }

    /// The hint that a puzzle's loop over hints has reached.
    #[ludeme("hint", example = "(hint)")]
    fn hint(_: &mut Lowerer, _on: Option<SiteType>) -> Int {
        Ok(Int::Var(Var::Hint))
    }

    /// The hint written on a site of a puzzle.
    #[ludeme("hint", example = "(hint Cell at:0)", unsupported = "it belongs to deduction puzzles")]
    fn hint_at(cx: &mut Lowerer, on: Option<SiteType>, #[named] at: Int) -> Int;
);
