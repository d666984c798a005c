//! Looking things up in the equipment: pieces, hands, maps, dice and cards.

use gdc_ir::schema::{Card, ContainerKind};

use super::pieces::{Owners, owned_kind};
use crate::ludemes::prelude::*;

keywords!(enum CardFact "a fact about a card" { Rank, Suit, TrumpValue, TrumpRank });
choice!(enum Counted { Region("in": Region), Container("at": Int), Named(String) });

ludemes!(
    /// The number of a role, or with a name that of the role's first piece whose name contains it; -1 if there is none.
    #[ludeme("id", example = "(id \"Disc\" Mover)")]
    fn id_of_owned(cx: &mut Lowerer, name: Option<String>, owner: Role) -> Int {
        Ok(match name {
            // Ludii oddity: with the role `Player`, the name is ignored.
            Some(name) if owner != Role::Player => owned_kind(cx, &name, number_of(cx, owner)),
            _ => number_of(cx, owner),
        })
    }

    /// The number of the container or the piece with exactly this name; -1 if there is none.
    #[ludeme("id", example = "(id \"Disc1\")")]
    fn id_of_named(cx: &mut Lowerer, name: String) -> Int {
        let container = cx
            .setting()
            .containers
            .iter()
            .position(|container| container.name == name);
        Ok(container
            .map(|index| index as i32)
            .or(cx.setting().piece_named(&name))
            .unwrap_or(-1)
            .into())
    }

    /// A site of a player's hand, by default the first; -1 if they have no hand.
    #[ludeme("handSite", example = "(handSite Mover 0)")]
    fn hand_site(cx: &mut Lowerer, owner: IntOrRole, #[default("0")] index: Int) -> Int {
        cx.require(Features::COUNT);
        let hands = cx
            .setting()
            .containers
            .iter()
            .filter(|container| container.kind != ContainerKind::Board);
        let first_site = |owner| {
            hands
                .clone()
                .find(|hand| hand.owner == owner)
                .map_or(-1, |hand| hand.sites.start)
        };
        let first = owner.number(cx).look_up(
            "hand of",
            (0..=cx.setting().everybody()).map(first_site),
            -1,
        );
        Ok(first.bind(|first| first.is(-1).pick(-1, first + index)))
    }

    /// What a map gives for a key, or the key itself if it has no entry. Without a name, every map is tried.
    #[ludeme("mapEntry", example = "(mapEntry Mover)")]
    fn map_entry(cx: &mut Lowerer, name: Option<String>, key: IntOrRole) -> Int {
        let maps = cx
            .game
            .maps
            .iter()
            .filter(|map| name.as_ref().is_none_or(|name| *name == map.name));
        let (keys, values): (Vec<i32>, Vec<i32>) =
            maps.flat_map(|map| map.entries.iter().copied()).unzip();
        Ok(key
            .number(cx)
            .bind(|key| List::fixed(values).nth(List::fixed(keys).index_of(key), key)))
    }

    /// How many sites a region has, or a container that is given by number (`at:`) or by name.
    #[ludeme("count Sites", example = "(count Sites in:(sites Empty))")]
    fn count_sites(cx: &mut Lowerer, _on: Option<SiteType>, counted: Option<Counted>) -> Int {
        let number = match counted {
            None => return Ok(last_to().at_least(0).pick(1, 0)),
            Some(Counted::Region(region)) => return Ok(region.len()),
            Some(Counted::Container(number)) => number,
            Some(Counted::Named(name)) => cx.container_named(&name)?.into(),
        };
        let sizes = cx
            .setting()
            .containers
            .iter()
            .map(|container| Int::from(container.sites.len() as i32));
        Ok(number.bind(|number| {
            number.switch(
                sizes,
                Int::fail("there is no container number {}", [number.clone()]),
            )
        }))
    }

    /// The total that a player's dice showed when they were rolled; by default that of the shared dice.
    #[ludeme("count Pips", example = "(count Pips)", implies = [Stochastic, SumDice])]
    fn count_pips(
        cx: &mut Lowerer,
        _on: Option<SiteType>,
        owner: Option<Owners>,
        _name: Option<String>,
        #[named("in")] _region: Option<Region>,
        #[named("if")] _test: Option<Cond>,
    ) -> Int {
        let owner = match owner.unwrap_or(Owners::Role(Role::Shared)) {
            Owners::Role(role) => number_of(cx, role),
            Owners::Player(number) => number,
        };
        let setting = cx.setting();
        let sets = setting
            .containers
            .iter()
            .filter(|set| set.kind == ContainerKind::Dice)
            .zip(&setting.dice);
        let sum_of = |owner| {
            sets.clone()
                .find(|(set, _)| set.owner == owner)
                .map_or(0.into(), |(_, dice)| register(dice.sum))
        };
        Ok(owner.switch((0..=setting.everybody()).map(sum_of), 0.into()))
    }

    /// The number that the die on a site shows; -1 if no die is there.
    #[ludeme("face", example = "(face 9)")]
    fn face(cx: &mut Lowerer, site: Int) -> Int {
        let grid = grid(cx, None);
        let faces = cx
            .setting()
            .pieces
            .iter()
            .map(|piece| piece.faces.iter().copied());
        Ok(site
            .bind(|site| List::row(&grid.what(site), faces).nth(grid.top(Field::State, site), -1)))
    }

    /// The suit that is trumps.
    #[ludeme("card TrumpSuit", example = "(card TrumpSuit)", implies = [Stochastic, HiddenInformation])]
    fn trump_suit(cx: &mut Lowerer) -> Int {
        cx.require(Features::HIDDEN);
        Ok(register(Register::TRUMP_SUIT))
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
        let grid = grid(cx, None);
        let what = match level.or((fact != CardFact::Suit).then(|| 0.into())) {
            Some(level) => grid.at_level(Field::What, at, level),
            None => grid.what(at),
        };
        let (name, read): (_, fn(Card) -> i32) = match fact {
            CardFact::Rank => ("rank", |card| card.rank),
            CardFact::Suit => ("suit", |card| card.suit),
            CardFact::TrumpValue => ("trump value", |card| card.trump_value),
            CardFact::TrumpRank => ("trump rank", |card| card.trump_rank),
        };
        Ok(of_piece(
            cx,
            &what,
            name,
            |piece| piece.card.map_or(-1, read),
            -1,
        ))
    }

    /// The hint that a puzzle's loop over hints has reached.
    #[ludeme("hint", example = "(hint)")]
    fn hint(_: &mut Lowerer, _on: Option<SiteType>) -> Int {
        Ok(HINT.get())
    }
);
