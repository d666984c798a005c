//! What a player can see of one position, and of one move.

use std::hash::{Hash, Hasher};

use gdc_ir::schema::{Features, Place, Players, Register, Setting, Tally};
use gdc_ir::{Aspect, Label};
use gdc_runtime::state::{Slot, mix};
use serde::{Deserialize, Serialize};

use crate::position::saved::{Piece, can_hold};
use crate::{ListedMove, Move, PlayError, Position, StateView};

/// The numbers of each player that everyone knows. Variables and remembered values are shown to nobody.
pub(super) const OPEN_TALLIES: [Tally; 6] = [
    Tally::Score,
    Tally::Amount,
    Tally::Phase,
    Tally::Team,
    Tally::Seat,
    Tally::DoubledRank,
];

/// A piece that can be seen to be there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "SavedToken", into = "SavedToken")]
pub(super) struct Token {
    pub(super) place: Place,
    /// With 0 for all that is unseen.
    pub(super) piece: Slot,
    unseen: Aspects,
}

type SavedToken = (Place, Piece, u8);

impl From<Token> for SavedToken {
    fn from(token: Token) -> Self {
        (token.place, token.piece.into(), token.unseen.0)
    }
}

impl From<SavedToken> for Token {
    fn from((place, piece, unseen): SavedToken) -> Self {
        Self {
            place,
            piece: piece.into(),
            unseen: Aspects(unseen),
        }
    }
}

impl Hash for Token {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        SavedToken::from(*self).hash(hasher);
    }
}

impl Token {
    /// Never true of a [detail](DETAILS), which looks the same whether it is hidden or 0.
    pub(super) fn hides(self, aspect: Aspect) -> bool {
        self.unseen.has(aspect)
    }
}

/// What a piece may carry in secret without looking any different.
pub(super) const DETAILS: [Aspect; 3] = [Aspect::State, Aspect::Value, Aspect::Rotation];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Aspects(u8);

impl Aspects {
    pub(super) fn such_that(holds: impl Fn(Aspect) -> bool) -> Self {
        Self(
            Aspect::ALL
                .into_iter()
                .filter(|&aspect| holds(aspect))
                .map(|aspect| 1 << aspect as u8)
                .sum(),
        )
    }

    pub(super) fn has(self, aspect: Aspect) -> bool {
        self.0 >> aspect as u8 & 1 != 0
    }
}

/// How far the game has got, which everyone knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Progress {
    /// The previous player, the mover and the next.
    pub(super) order: [i32; 3],
    /// The plies, the turns and the moves of this turn.
    pub(super) counts: [i32; 3],
    /// Those who play on, have won and have lost, by bit.
    pub(super) standings: [u32; 3],
    pub(super) over: bool,
    /// How many have chosen in this round of simultaneous moves.
    pub(super) chosen: usize,
}

#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub(super) struct Sight {
    /// By place, and from the bottom up.
    pub(super) tokens: Vec<Token>,
    pub(super) progress: Progress,
    /// [`OPEN_TALLIES`] for each player in turn.
    pub(super) tallies: Vec<i32>,
    /// Each by its number, with its value.
    pub(super) registers: Vec<(u32, i32)>,
    /// The sorted labels of their legal moves, if it is their turn and those are listed.
    pub(super) moves: Option<Vec<u64>>,
    /// The face that each die shows for this ply, if they can see it.
    pub(super) faces: Vec<Option<u32>>,
}

impl Sight {
    /// With no faces.
    pub(super) fn of(position: &Position, player: usize) -> Self {
        let (m, viewer) = (position.state_view(), player as i32);
        let (state, turn) = (m.state, &m.state.turn);
        let progress = Progress {
            order: [turn.prev, turn.mover, turn.next],
            counts: [turn.plies, turn.number, turn.moves_this_turn],
            standings: [turn.active, turn.winners, turn.losers].map(|Players(bits)| bits),
            over: turn.over,
            chosen: position.chosen.len(),
        };
        let open_dice = m.schema.dice.iter().filter(|dice| {
            !dice
                .sites
                .clone()
                .any(|die| m.has_secret(die as Place, viewer))
        });
        let of_dice = open_dice.flat_map(|dice| {
            (0..dice.sites.len())
                .map(|die| dice.values.plus(die))
                .chain([dice.sum])
        });
        let registers = [Register::POT, Register::TRUMP_SUIT]
            .into_iter()
            .chain(of_dice)
            .chain(of_percepts(m.schema, player));
        let listed = position
            .legal
            .clone()
            .filter(|_| position.mover() == player)
            .map(|legal| &position.machine.listing.moves[legal]);
        Self {
            tokens: (0..m.schema.layout.places() as Place)
                .flat_map(|place| tokens(m, place, viewer))
                .collect(),
            progress,
            tallies: (1..=m.schema.players)
                .flat_map(|each| OPEN_TALLIES.map(|tally| state.tally(tally, each)))
                .collect(),
            registers: registers
                .map(|register| (register.0, state.register(register)))
                .collect(),
            moves: listed.map(labels),
            faces: Vec::new(),
        }
    }

    /// Whether the two show the same, moves and faces apart.
    pub(super) fn agrees_with(&self, other: &Self) -> bool {
        (self.progress, &self.tallies, &self.registers)
            == (other.progress, &other.tallies, &other.registers)
            && self.tokens == other.tokens
    }

    /// Whether it could be of a game of this schema, as one that was read from a file may not.
    pub(super) fn fits(&self, schema: &Setting) -> bool {
        let is_register =
            |&(register, _): &(u32, i32)| (register as usize) < schema.registers.len();
        (self.tokens.iter()).all(|token| can_hold(schema, token.place, token.piece))
            && self.registers.iter().all(is_register)
            && self.tallies.len() == schema.players as usize * OPEN_TALLIES.len()
    }

    pub(super) fn at(&self, place: Place) -> &[Token] {
        let start = self.tokens.partition_point(|token| token.place < place);
        &self.tokens[start..self.tokens.partition_point(|token| token.place <= place)]
    }
}

/// The registers that hold what a player of a game of logic was last told.
fn of_percepts(schema: &Setting, player: usize) -> impl Iterator<Item = Register> {
    let own = schema
        .logic
        .iter()
        .filter_map(move |logic| Some((logic.memory, logic.role_of(player)?)));
    own.flat_map(|(memory, role)| {
        role.percept_bits()
            .step_by(32)
            .map(move |bit| memory.plus(bit / 32))
    })
}

/// What a player sees on a place, from the bottom up. A place that is wholly hidden looks empty.
pub(super) fn tokens<'a>(
    m: StateView<'a>,
    place: Place,
    viewer: i32,
) -> impl Iterator<Item = Token> + 'a {
    let is_stacking = m.schema.has(Features::STACKING);
    // Of a stack whose height is hidden, only the top shows.
    let lowest = if is_stacking && m.is_hidden(place, 0, viewer, Aspect::Count) {
        m.state.height(place) - 1
    } else {
        0
    };
    // A site with no piece may still have a state.
    let bare = Some(m.state.top(place)).filter(|&top| top.count == 0 && top != Slot::EMPTY);
    let levels = (0..)
        .zip(m.state.stack(place).chain(bare))
        .filter(move |&(level, _)| level >= lowest);
    levels.filter_map(move |(level, piece)| {
        let hides = |aspect| m.is_hidden(place, level, viewer, aspect);
        let unless = |aspect, value: i32| if hides(aspect) { 0 } else { value };
        let piece = Slot {
            what: unless(Aspect::What, piece.what.into()) as u16,
            who: unless(Aspect::Who, piece.who.into()) as u8,
            rotation: unless(Aspect::Rotation, piece.rotation.into()) as u8,
            count: unless(
                Aspect::Count,
                if is_stacking {
                    piece.count.min(1)
                } else {
                    piece.count
                },
            ),
            state: unless(Aspect::State, piece.state),
            value: unless(Aspect::Value, piece.value),
        };
        let unseen = Aspects::such_that(|aspect| hides(aspect) && !DETAILS.contains(&aspect));
        let is_blank = bare.is_some() && piece == Slot::EMPTY;
        (!hides(Aspect::Presence) && !is_blank).then_some(Token {
            place,
            piece,
            unseen,
        })
    })
}

pub(super) fn faces(m: StateView, viewer: i32) -> Vec<Option<u32>> {
    let dice = m.schema.dice.iter().flat_map(|dice| dice.sites.clone());
    dice.map(|die| (!m.has_secret(die as Place, viewer)).then(|| m.state.site(die).state as u32))
        .collect()
}

impl Position {
    /// The faces that a player sees once any roll before the move is made.
    pub(super) fn faces_rolled(&mut self, viewer: i32) -> Result<Vec<Option<u32>>, PlayError> {
        Ok(faces(
            StateView {
                schema: self.machine.schema,
                state: &self.after_roll()?,
            },
            viewer,
        ))
    }
}

/// What a player points at to make a move. It says nothing of what the move does, which may depend on secrets.
pub(super) fn label(listed: ListedMove) -> u64 {
    let ListedMove {
        label: Label { kind, on, .. },
        sites: [from, to],
        levels,
        ..
    } = listed;
    let numbers = [
        kind as i32,
        on[0] as i32,
        on[1] as i32,
        from,
        to,
        levels[0],
        levels[1],
    ];
    numbers
        .into_iter()
        .fold(0, |label, number| mix(label, number as u64))
}

pub(super) fn labels(listed: &[ListedMove]) -> Vec<u64> {
    let mut labels: Vec<u64> = listed.iter().copied().map(label).collect();
    labels.sort_unstable();
    labels
}

/// What a player may know of a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SeenMove {
    /// The move, if it was their own or touched nothing that is hidden from them.
    pub whole: Option<Move>,
    /// The places that it went from and to, as far as they know.
    pub ends: [Option<Place>; 2],
}

impl SeenMove {
    pub(super) const UNSEEN: Self = Self {
        whole: None,
        ends: [None; 2],
    };

    pub(super) fn whole(schema: &Setting, listed: ListedMove) -> Self {
        Self {
            whole: Some(Move::of(listed)),
            ends: ends(schema, listed),
        }
    }

    /// Of a move that touches a secret, a player knows only the ends that the change on the board gives away.
    pub(super) fn of(before: StateView, listed: ListedMove, after: StateView, viewer: i32) -> Self {
        let (ends, places) = (
            ends(before.schema, listed),
            0..before.schema.layout.places() as Place,
        );
        let is_touched = |&place: &Place| {
            let [before, after] = [before.state, after.state];
            ends.contains(&Some(place))
                || before.top(place) != after.top(place)
                || before.under(place) != after.under(place)
        };
        let hidden = |place| {
            before
                .hidden_at(place, viewer)
                .chain(after.hidden_at(place, viewer))
        };
        let hidden: Vec<Aspect> = places.clone().filter(is_touched).flat_map(hidden).collect();
        if hidden.is_empty() {
            return Self::whole(before.schema, listed);
        }
        // That a detail has become hidden does not show on the board.
        let shown = |m, place| tokens(m, place, viewer).map(|token| token.piece);
        let changed: Vec<Place> = places
            .filter(|&place| !shown(before, place).eq(shown(after, place)))
            .collect();
        // A piece that carries a secret must be seen to move like any other.
        let was_seen_to_move = ends[0] != ends[1]
            && ends
                .iter()
                .all(|end| end.is_some_and(|end| changed.contains(&end)));
        if was_seen_to_move && hidden.iter().all(|aspect| DETAILS.contains(aspect)) {
            return Self::whole(before.schema, listed);
        }
        let is_plain = changed.iter().all(|&place| ends.contains(&Some(place)));
        Self {
            whole: None,
            ends: ends.map(|end| end.filter(|end| is_plain && changed.contains(end))),
        }
    }

    /// Whether it may have been this move.
    pub(super) fn allows(self, schema: &Setting, listed: ListedMove) -> bool {
        let is_at = |(seen, end): (Option<Place>, Option<Place>)| seen.is_none() || seen == end;
        self.whole.is_none_or(|whole| whole == Move::of(listed))
            && self.ends.into_iter().zip(ends(schema, listed)).all(is_at)
    }
}

fn ends(schema: &Setting, listed: ListedMove) -> [Option<Place>; 2] {
    let layout = &schema.layout;
    [0, 1].map(|end| {
        let place = layout.layer(listed.label.on[end]).place(listed.sites[end]);
        Some(place)
            .filter(|&place| usize::from(place) < layout.places() && !listed.label.kind.is_pass())
    })
}
