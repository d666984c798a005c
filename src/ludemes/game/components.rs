//! Pieces, tiles, dice, cards and dominoes.

use gdc_ir::schema::{Card, Features, Piece, Tile, TilePath};
use gdc_ir::terms::Moves;
use gdc_source::{Code, Span};

use super::equipment::Item;
use crate::board::{Compass, SiteType, Turtle};
use crate::ludemes::Lowerer;
use crate::ludemes::declare::{Later, Lowered, choice, keywords, kind, ludemes};
use crate::ludemes::roles::Role;

/// The most kinds of piece that a game may have.
pub(super) const MAX_KINDS: usize = 4000;

/// The most faces that a die may have.
const MAX_FACES: i32 = 10_000;

/// A piece as it is declared: for a role, and perhaps with moves.
#[derive(Clone)]
pub(crate) struct Component {
    pub(super) piece: Piece,
    role: Role,
    moves: Option<Later<Moves>>,
    span: Span,
}

pub(crate) struct Flips(i32, i32);

kind!(Flips, "a `(flips …)` clause");
kind!(TilePath, "a `(path …)` clause");
choice!(
    enum Walks {
        One(Vec<Turtle>),
        Several(Vec<Vec<Turtle>>),
    }
);
choice!(enum Slots { BySide("slots": Vec<i32>), Each("slotsPerSide": i32) });
keywords!(enum CardType "a kind of card" { Joker, Ace, Two, Three, Four, Five, Six, Seven, Eight, Nine, Ten, Jack, Queen, King });

ludemes!(
    /// A kind of piece. Its full name ends with its owner's number, unless it is shared.
    #[ludeme("piece", example = "(piece \"Pawn\" Each (move Step Forward (to if:(is Empty (to)))))", implies = [Piece])]
    fn piece(
        cx: &mut Lowerer,
        name: String,
        #[default("Each")] owner: Role,
        /// Unless its owner faces some way.
        facing: Option<Compass>,
        flips: Option<Flips>,
        /// What `(forEach Piece)` gives for it.
        moves: Option<Later<Moves>>,
        /// gdc needs none of these three bounds.
        #[named]
        _max_state: Option<i32>,
        #[named] _max_count: Option<i32>,
        #[named] _max_value: Option<i32>,
    ) -> Item {
        let piece = Piece {
            name,
            facing: facing.map(Into::into),
            flips: flips.map(|Flips(a, b)| (a, b)),
            ..Piece::default()
        };
        Ok(declare(cx, piece, owner, moves))
    }

    /// A piece that fills its cell and may carry paths, or with a walk covers several cells.
    #[ludeme("tile", example = "(tile \"Bar\" Each {F F})", implies = [Tile])]
    fn tile(
        cx: &mut Lowerer,
        name: String,
        #[default("Shared")] owner: Role,
        walks: Option<Walks>,
        /// By default as many as the first cell has.
        #[named]
        #[default("-1")]
        num_sides: i32,
        /// How many paths can end on each side.
        slots: Option<Slots>,
        paths: Option<Vec<TilePath>>,
        flips: Option<Flips>,
        moves: Option<Later<Moves>>,
        /// gdc needs none of these three bounds.
        #[named]
        _max_state: Option<i32>,
        #[named] _max_count: Option<i32>,
        #[named] _max_value: Option<i32>,
    ) -> Item {
        let walks = match walks {
            Some(Walks::One(walk)) => vec![walk],
            Some(Walks::Several(walks)) => walks,
            None => Vec::new(),
        };
        let slots = match slots.unwrap_or(Slots::Each(1)) {
            Slots::BySide(slots) => slots,
            Slots::Each(count) => vec![count],
        };
        let tile = Some(Tile {
            sides: num_sides.min(MAX_FACES),
            slots,
            paths: paths.unwrap_or_default(),
        });
        Ok(declare(
            cx,
            Piece {
                name,
                walks,
                tile,
                flips: flips.map(|Flips(a, b)| (a, b)),
                ..Piece::default()
            },
            owner,
            moves,
        ))
    }

    /// A coloured line across a tile, between two of its sides.
    #[ludeme("path", example = "(path from:0 to:2 colour:1)")]
    fn path(
        _: &mut Lowerer,
        #[named] from: i32,
        #[named]
        #[default("0")]
        slots_from: i32,
        #[named] to: i32,
        #[named]
        #[default("0")]
        slots_to: i32,
        #[named] colour: i32,
    ) -> TilePath {
        Ok(TilePath {
            from,
            from_slot: slots_from,
            to,
            to_slot: slots_to,
            colour,
        })
    }

    /// The two states that `(flip …)` exchanges.
    #[ludeme("flips", example = "(flips 1 2)")]
    fn flips(_: &mut Lowerer, one: i32, other: i32) -> Flips {
        Ok(Flips(one, other))
    }

    /// A die that stands on the board as a piece.
    #[ludeme("die", example = "(die \"Die6\" All numFaces:6)", implies = [Dice])]
    fn die(
        cx: &mut Lowerer,
        name: String,
        owner: Role,
        #[named] num_faces: i32,
        facing: Option<Compass>,
        moves: Option<Later<Moves>>,
    ) -> Item {
        let piece = Piece {
            name,
            facing: facing.map(Into::into),
            faces: numbered_faces(cx, 1, num_faces)?,
            ..Piece::default()
        };
        Ok(declare(cx, piece, owner, moves))
    }

    /// One domino.
    #[ludeme("domino", example = "(domino \"Domino45\" Shared value:4 value2:5)")]
    fn domino(
        cx: &mut Lowerer,
        name: String,
        owner: Role,
        #[named] value: i32,
        #[named] value2: i32,
        moves: Option<Later<Moves>>,
    ) -> Item {
        Ok(declare(cx, domino_piece(name, value, value2), owner, moves))
    }

    /// A full set of dominoes.
    #[ludeme("dominoes", example = "(dominoes upTo:6)")]
    fn dominoes(
        cx: &mut Lowerer,
        #[named]
        #[default("6")]
        up_to: i32,
    ) -> Item {
        const MOST_PIPS: i32 = 16;
        if !(0..=MOST_PIPS).contains(&up_to) {
            return Err(cx.error(
                Code::InvalidArgument,
                format!("a domino has from 0 to {MOST_PIPS} pips on an end"),
            ));
        }
        let ends = (0..=up_to).flat_map(|low| (low..=up_to).map(move |high| (low, high)));
        let set = ends.map(|(low, high)| {
            Component::of(
                domino_piece(format!("Domino{low}{high}"), low, high),
                Role::Shared,
            )
        });
        Ok(Item::Components(set.collect()))
    }

    /// One playing card.
    #[ludeme(
        "card",
        example = "(card \"Card\" Shared King rank:6 value:4 trumpRank:3 trumpValue:4 suit:1)"
    )]
    fn card(
        cx: &mut Lowerer,
        name: String,
        owner: Role,
        _kind: CardType,
        #[named] rank: i32,
        #[named] value: i32,
        #[named] trump_rank: i32,
        #[named] trump_value: i32,
        #[named] suit: i32,
        moves: Option<Later<Moves>>,
        /// gdc needs none of these three bounds.
        #[named]
        _max_state: Option<i32>,
        #[named] _max_count: Option<i32>,
        #[named] _max_value: Option<i32>,
    ) -> Item {
        let card = Some(Card {
            suit,
            rank,
            value,
            trump_rank,
            trump_value,
        });
        Ok(declare(
            cx,
            Piece {
                name,
                card,
                ..Piece::default()
            },
            owner,
            moves,
        ))
    }
);

impl Component {
    pub(super) fn of(piece: Piece, role: Role) -> Self {
        Self {
            piece,
            role,
            moves: None,
            span: Span::NONE,
        }
    }

    /// The piece that stands for a value in a puzzle.
    pub(super) fn numeral(value: i32) -> Self {
        let mut component = Self::named(value.to_string(), Role::Numbered(1));
        component.piece.numeral = Some(value);
        component
    }

    pub(super) fn named(name: String, role: Role) -> Self {
        Self::of(
            Piece {
                name,
                ..Piece::default()
            },
            role,
        )
    }
}

fn declare(cx: &Lowerer, piece: Piece, role: Role, moves: Option<Later<Moves>>) -> Item {
    Item::Components(vec![Component {
        piece,
        role,
        moves,
        span: cx.span(),
    }])
}

fn domino_piece(name: String, first: i32, second: i32) -> Piece {
    use Turtle::{F, L, R};
    let snake = vec![F, R, F, R, F, L, F, L, F, R, F, R, F];
    Piece {
        name,
        domino: Some((first, second)),
        walks: vec![snake],
        ..Piece::default()
    }
}

pub(super) fn numbered_faces(cx: &mut Lowerer, first: i32, count: i32) -> Lowered<Vec<i32>> {
    if !(1..=MAX_FACES).contains(&count) {
        return Err(cx.error(
            Code::InvalidArgument,
            format!("a die has from 1 to {MAX_FACES} faces"),
        ));
    }
    Ok((0..count).map(|face| first.wrapping_add(face)).collect())
}

/// The number of the owner that a role stands for in the equipment.
pub(super) fn owner_number(cx: &mut Lowerer, role: Role, span: Span) -> Lowered<i32> {
    let players = cx.setting().players;
    match role {
        Role::Shared | Role::All => Ok(players + 1),
        _ if role.fixed_number() <= players => Ok(role.fixed_number()),
        _ => Err(cx.error_at(
            span,
            Code::InvalidArgument,
            format!(
                "there is no player {} in a game for {players}",
                role.fixed_number()
            ),
        )),
    }
}

/// Numbers the kinds of piece, and gives the moves of each from 1.
pub(super) fn set_out(
    cx: &mut Lowerer,
    components: Vec<Component>,
) -> Lowered<Vec<Option<Later<Moves>>>> {
    let (players, mut moves) = (cx.setting().players, Vec::new());
    for component in components {
        let roles = if component.role == Role::Each {
            (1..=players as u8).map(Role::Numbered).collect()
        } else {
            vec![component.role]
        };
        for role in roles {
            let owner = owner_number(cx, role, component.span)?;
            let piece = finished(cx, component.piece.clone(), role, owner);
            cx.setting_mut().pieces.push(piece);
            moves.push(component.moves.clone());
        }
        if moves.len() > MAX_KINDS {
            return Err(cx.error(
                Code::Limit,
                format!("a game has at most {MAX_KINDS} kinds of piece"),
            ));
        }
    }
    Ok(moves)
}

/// A piece with its full name, and with what it takes from its owner and the board.
fn finished(cx: &mut Lowerer, mut piece: Piece, role: Role, owner: i32) -> Piece {
    let is_numbered =
        role == Role::Neutral || (role.fixed_number() > 0 && cx.setting().players > 1);
    // Ludii oddity: a name that contains "Die" or "Domino" never gets its owner's number.
    if is_numbered && !piece.name.contains("Die") && !piece.name.contains("Domino") {
        piece.name += &owner.to_string();
    }
    piece.family = piece
        .name
        .trim_end_matches(|last: char| last.is_ascii_digit())
        .to_owned();
    piece.owner = owner;
    piece.facing = cx
        .game
        .facings
        .get(owner as usize)
        .copied()
        .flatten()
        .map(Into::into)
        .or(piece.facing);
    if let Some(tile) = &mut piece.tile {
        let cells = cx.setting().board.board.sites(SiteType::Cell);
        if tile.sides < 0 {
            tile.sides = cells.checked(0).map_or(0, |first| {
                cells.incident(first, SiteType::Edge).len() as i32
            });
        }
        if let [each] = tile.slots[..] {
            tile.slots = vec![each; tile.sides as usize];
        }
    }
    if !piece.walks.is_empty() {
        cx.require(Features::LARGE_PIECES | Features::CELLS);
    }
    if piece.card.is_some() {
        cx.require(Features::STACKING);
    }
    piece
}
