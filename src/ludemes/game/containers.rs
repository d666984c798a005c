//! What lies beside the board: hands, decks and dice.

use gdc_ir::schema::{Card, Container, ContainerKind, Dice, Features, MAX_PLACES, Piece};
use gdc_source::{Code, Span};

use super::components::{CardType, Component, MAX_KINDS, numbered_faces, owner_number};
use super::equipment::Item;
use crate::board::SiteType;
use crate::ludemes::Lowerer;
use crate::ludemes::declare::{Lowered, choice, kind, ludemes};
use crate::ludemes::roles::Role;

pub(crate) struct Holder {
    kind: ContainerKind,
    role: Role,
    size: i32,
    /// The dice or cards that come with it, not yet named.
    pieces: Vec<Piece>,
    span: Span,
}

kind!(Card, "a `(card …)` clause");
choice!(enum Faces { Same("faces": Vec<i32>), ByDie("facesByDie": Vec<Vec<i32>>), From("from": i32) });

ludemes!(
    /// Sites beside the board, for pieces that are not in play.
    #[ludeme("hand", example = "(hand Each size:2)", implies = [Hand])]
    fn hand(
        cx: &mut Lowerer,
        owner: Role,
        #[named]
        #[default("1")]
        size: i32,
    ) -> Item {
        holder(cx, ContainerKind::Hand, owner, size, Vec::new())
    }

    /// Dice that `(roll)` throws.
    #[ludeme("dice", example = "(dice d:2 from:0 num:4)", implies = [Dice])]
    fn dice(
        cx: &mut Lowerer,
        /// How many faces each has; by default 6.
        #[named]
        d: Option<i32>,
        /// The numbers on them; by default counting from 1.
        faces: Option<Faces>,
        #[default("Shared")] owner: Role,
        #[named] num: i32,
        /// Ludii ignores this, and so does gdc.
        #[named]
        _biased: Option<Vec<i32>>,
    ) -> Item {
        let count = num.clamp(0, MAX_KINDS as i32 + 1) as usize;
        let faces = match faces.unwrap_or(Faces::From(1)) {
            Faces::From(first) => vec![numbered_faces(cx, first, d.unwrap_or(6))?; count],
            Faces::Same(faces) => vec![faces; count],
            Faces::ByDie(faces) => faces,
        };
        if faces.len() < count || faces.iter().any(Vec::is_empty) {
            return Err(cx.error(Code::InvalidArgument, "every die needs at least one face"));
        }
        let dice = faces.into_iter().take(count).map(|faces| Piece {
            faces,
            ..Piece::default()
        });
        holder(cx, ContainerKind::Dice, owner, num, dice.collect())
    }

    /// A shuffled stack of cards.
    #[ludeme("deck", example = "(deck cardsBySuit:10 suits:2)")]
    fn deck(
        cx: &mut Lowerer,
        #[default("Shared")] owner: Role,
        #[named]
        #[default("13")]
        cards_by_suit: i32,
        #[named]
        #[default("4")]
        suits: i32,
        /// The cards of each suit; by default ranked and valued from 1.
        cards: Option<Vec<Card>>,
    ) -> Item {
        let plain = |rank| Card {
            suit: 0,
            rank,
            value: rank,
            trump_rank: rank,
            trump_value: rank,
        };
        let cards =
            cards.unwrap_or_else(|| (1..=cards_by_suit).take(MAX_KINDS + 1).map(plain).collect());
        let suits = (1..=suits).take(MAX_KINDS + 1);
        let all = suits.flat_map(|suit| {
            cards.iter().map(move |&card| Piece {
                card: Some(Card { suit, ..card }),
                ..Piece::default()
            })
        });
        holder(
            cx,
            ContainerKind::Deck,
            owner,
            1,
            all.take(MAX_KINDS + 1).collect(),
        )
    }

    /// A card that each suit of a deck has.
    #[ludeme("card", example = "(card Seven rank:0 value:0)")]
    fn card_of_suit(
        _: &mut Lowerer,
        _kind: CardType,
        #[named] rank: i32,
        #[named] value: i32,
        #[named] trump_rank: Option<i32>,
        #[named] trump_value: Option<i32>,
        /// Ludii ignores this, and so does gdc.
        #[named]
        _biased: Option<i32>,
    ) -> Card {
        Ok(Card {
            suit: 0,
            rank,
            value,
            trump_rank: trump_rank.unwrap_or(rank),
            trump_value: trump_value.unwrap_or(value),
        })
    }
);

fn holder(
    cx: &mut Lowerer,
    kind: ContainerKind,
    role: Role,
    size: i32,
    pieces: Vec<Piece>,
) -> Lowered<Item> {
    if !(0..=MAX_PLACES as i32).contains(&size) {
        return Err(cx.error(
            Code::InvalidArgument,
            format!("{size} is not a number from 0 to {MAX_PLACES}"),
        ));
    }
    Ok(Item::Holder(Holder {
        kind,
        role,
        size,
        pieces,
        span: cx.span(),
    }))
}

impl Holder {
    pub(super) fn has_pieces(&self) -> bool {
        !self.pieces.is_empty()
    }
}

/// Numbers the sites beside the board, and gives the dice and cards, which are the first kinds of piece.
pub(super) fn set_out(cx: &mut Lowerer, mut holders: Vec<Holder>) -> Lowered<Vec<Component>> {
    let board = &cx.setting().board;
    let [on_board, cells] =
        [board.default_type, SiteType::Cell].map(|on| board.board.sites(on).count() as i32);
    cx.setting_mut().containers = vec![Container {
        name: "Board".to_owned(),
        kind: ContainerKind::Board,
        owner: 0,
        sites: 0..on_board,
    }];
    holders.sort_by_key(|holder| holder.kind == ContainerKind::Dice);
    let (mut next_site, mut components) = (on_board.max(cells), Vec::<Component>::new());
    for holder in merge_dice(holders) {
        let each = (1..=cx.setting().players as u8).map(Role::Numbered);
        for role in if holder.role == Role::Each {
            each.collect()
        } else {
            vec![holder.role]
        } {
            let owner = owner_number(cx, role, holder.span)?;
            let sites = next_site..next_site.saturating_add(holder.size);
            // Ludii oddity: in a container's name, everybody's number is -1.
            let name = format!(
                "{:?}{}",
                holder.kind,
                if owner == cx.setting().everybody() {
                    -1
                } else {
                    owner
                }
            );
            let first = components.len() as u16 + 1;
            let prefix = if holder.kind == ContainerKind::Dice {
                "Die"
            } else {
                "Card"
            };
            let earlier = components
                .iter()
                .filter(|earlier| earlier.piece.name.starts_with(prefix))
                .count();
            for (number, piece) in (earlier + 1..)
                .zip(&holder.pieces)
                .take(MAX_KINDS + 1 - components.len())
            {
                components.push(Component::of(
                    Piece {
                        name: format!("{prefix}{number}"),
                        ..piece.clone()
                    },
                    role,
                ));
            }
            fill(
                cx,
                holder.kind,
                sites.clone(),
                first..components.len() as u16 + 1,
            );
            next_site = sites.end;
            cx.setting_mut().containers.push(Container {
                name,
                kind: holder.kind,
                owner,
                sites,
            });
        }
    }
    Ok(components)
}

/// Dice with the same owner are one set.
fn merge_dice(holders: Vec<Holder>) -> Vec<Holder> {
    let mut merged: Vec<Holder> = Vec::new();
    for mut holder in holders {
        let is_same = |set: &&mut Holder| {
            (set.kind, holder.kind, set.role)
                == (ContainerKind::Dice, ContainerKind::Dice, holder.role)
        };
        match merged.iter_mut().find(is_same) {
            Some(set) => {
                set.size = set.size.saturating_add(holder.size);
                set.pieces.append(&mut holder.pieces);
            }
            None => merged.push(holder),
        }
    }
    merged
}

/// Notes what a container needs, and has the game start with its pieces in it.
fn fill(
    cx: &mut Lowerer,
    kind: ContainerKind,
    sites: std::ops::Range<i32>,
    pieces: std::ops::Range<u16>,
) {
    cx.require(Features::CELLS | Features::COUNT);
    if matches!(kind, ContainerKind::Dice | ContainerKind::Deck) {
        cx.game.stocks.push((kind, sites.start, pieces));
    }
    if kind == ContainerKind::Dice {
        cx.require(Features::DICE | Features::CHANCE | Features::PASSING_ALLOWED);
        let setting = cx.setting_mut();
        let values = setting.add_registers(sites.len().min(MAX_PLACES), 0);
        let sum = setting.add_registers(1, 0);
        setting.dice.push(Dice { sites, values, sum });
    } else if kind == ContainerKind::Deck {
        cx.require(Features::STACKING | Features::CHANCE);
    }
}
