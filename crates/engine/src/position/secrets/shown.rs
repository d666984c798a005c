//! What one player is shown: the pieces, and the position in words.

use gdc_ir::Aspect;
use gdc_ir::schema::{Features, Place, Setting};
use gdc_runtime::state::Slot;
use serde::{Serialize, Serializer};

use super::sight::tokens;
use crate::{Position, StateView};

/// A piece, a pile, or the marks of an empty site, with 0 for all that is hidden.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shown {
    pub(crate) place: Place,
    /// In a stack, its count is 1.
    pub(crate) piece: Slot,
    /// How many pieces show above it.
    pub(crate) depth: usize,
    pub(crate) is_piece: bool,
    hides_kind: bool,
    hides_owner: bool,
}

impl Shown {
    /// By place, and from the bottom up. With no viewer, nothing is hidden.
    pub(crate) fn all(m: StateView, viewer: Option<usize>) -> Vec<Self> {
        let (schema, mut all) = (m.schema, Vec::new());
        let plain = |place, piece: Slot| Self {
            place,
            piece,
            depth: 0,
            is_piece: piece.count != 0,
            hides_kind: false,
            hides_owner: false,
        };
        let viewer = viewer.filter(|_| schema.has(Features::HIDDEN));
        for place in 0..schema.layout.places() as Place {
            let (first, top) = (all.len(), m.state.top(place));
            if top == Slot::EMPTY {
                continue;
            } else if let Some(viewer) = viewer {
                // All that a hole has to tell is its count, and that may be 0.
                let seen = tokens(m, place, viewer as i32).filter(|token| {
                    !(token.hides(Aspect::Count) && schema.board.mancala.is_some())
                });
                all.extend(seen.map(|token| Self {
                    is_piece: token.piece.count != 0 || token.hides(Aspect::Count),
                    hides_kind: token.hides(Aspect::What),
                    hides_owner: token.hides(Aspect::Who),
                    ..plain(place, token.piece)
                }));
            } else {
                all.extend(
                    m.state
                        .under(place)
                        .iter()
                        .map(|&piece| plain(place, piece)),
                );
                let count = match schema.has(Features::STACKING) {
                    true => top.count.min(1),
                    false => top.count,
                };
                all.push(plain(place, Slot { count, ..top }));
            }
            for (depth, shown) in all[first..].iter_mut().rev().enumerate() {
                shown.depth = depth;
                if shown.hides_owner {
                    shown.piece.what = first_of_family(schema, shown.piece.what);
                }
            }
        }
        all
    }

    fn name(&self, schema: &Setting) -> Option<String> {
        Some(
            match (schema.piece(self.piece.what.into()), self.piece.who) {
                _ if !self.is_piece => return None,
                (Some(kind), _) if self.hides_owner => format!("{}?", kind.family),
                (Some(kind), _) => kind.name.clone(),
                (None, 0) if self.hides_kind => "?".to_owned(),
                (None, owner) if self.hides_kind => format!("?{owner}"),
                (None, _) => return None,
            },
        )
    }
}

/// Each owner's pieces are a kind of their own, so where the owner is hidden the first of the name stands for them all.
fn first_of_family(schema: &Setting, what: u16) -> u16 {
    let Some(own) = schema.piece(what.into()) else {
        return what;
    };
    let mut namesakes = schema.each_piece();
    namesakes
        .find(|(_, other)| other.family == own.family && other.owner != own.owner)
        .map_or(what, |(other, _)| what.min(other as u16))
}

/// A position in words, as one player or the referee sees it. It serialises as the positions of `gdc serve`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct View {
    /// By site, such as `C12`: its pieces from the bottom up, as in `Disc1*2/Disc2`. A `?` stands for a hidden kind,
    /// owner or count.
    #[serde(serialize_with = "as_map")]
    pub pieces: Vec<(String, String)>,
    /// By site, unless all are 0: that of each piece from the bottom up.
    #[serde(serialize_with = "as_map", skip_serializing_if = "Vec::is_empty")]
    pub states: Vec<(String, Vec<i32>)>,
    /// Like `states`.
    #[serde(serialize_with = "as_map", skip_serializing_if = "Vec::is_empty")]
    pub rotations: Vec<(String, Vec<i32>)>,
    /// Like `states`.
    #[serde(serialize_with = "as_map", skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<(String, Vec<i32>)>,
    /// Who is to move, while the game goes on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mover: Option<usize>,
    /// Each player's place, once it is over.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ranking: Option<Vec<f64>>,
    /// By player.
    pub scores: Vec<i32>,
    /// Each player's [value](Position::value), once it is over.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub payoffs: Option<Vec<f64>>,
    /// What each player has to bet with, if that or the pot is not 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub amounts: Option<Vec<i32>>,
    /// What has been bet, if there are `amounts`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pot: Option<i32>,
    /// After a swap, the seat that has each player's pieces.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seats: Option<Vec<usize>>,
    /// In a player's view, the number on each die that they can see.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub dice: Vec<Option<i32>>,
    /// In a game of logic, the facts that hold, unless they are hidden from the player.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub facts: Vec<String>,
    /// In a player's view of such a game, what they were told after the last joint move.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub percepts: Vec<String>,
}

fn as_map<S: Serializer>(pairs: &[(String, impl Serialize)], to: S) -> Result<S::Ok, S::Error> {
    to.collect_map(pairs.iter().map(|(key, value)| (key, value)))
}

/// The pieces of one site, with repeats folded.
fn contents(schema: &Setting, stack: &[Shown]) -> String {
    let is_piling = schema.has(Features::COUNT) && !schema.has(Features::STACKING);
    let mut runs: Vec<(String, i32)> = Vec::new();
    for (name, shown) in (stack.iter()).filter_map(|shown| Some((shown.name(schema)?, shown))) {
        let is_pile = is_piling
            && schema.pieces[usize::from(shown.piece.what)]
                .walks
                .is_empty();
        let count = match shown.piece.count {
            0 => 0,
            count if is_pile => count.max(1),
            _ => 1,
        };
        match runs.last_mut() {
            Some((last, run)) if *last == name => *run += count,
            _ => runs.push((name, count)),
        }
    }
    let run = |(name, count)| match count {
        0 if schema.has(Features::COUNT | Features::STACKING) => format!("{name}*?"),
        0 | 1 => name,
        _ => format!("{name}*{count}"),
    };
    runs.into_iter().map(run).collect::<Vec<_>>().join("/")
}

impl Position {
    /// The position as a player sees it, with any roll that listing the moves has made.
    pub fn view(&self, player: usize) -> View {
        let state = self.rolled();
        let m = StateView {
            schema: self.schema(),
            state: &state,
        };
        let number =
            |die| (!m.has_secret(die as Place, player as i32)).then(|| m.face_showing(die));
        let dice = m.schema.dice.iter().flat_map(|dice| dice.sites.clone());
        View {
            dice: dice.map(number).collect(),
            ..self.in_words(Some(player))
        }
    }

    /// The position with all its secrets.
    pub fn referees_view(&self) -> View {
        self.in_words(None)
    }

    pub(super) fn in_words(&self, viewer: Option<usize>) -> View {
        let (players, (amounts, pot)) = (1..=self.game.players(), self.stakes());
        let has_stakes = pot != 0 || amounts.iter().any(|&amount| amount != 0);
        let seats: Vec<_> = players.clone().map(|player| self.seat_of(player)).collect();
        let values = || players.clone().map(|player| self.value(player)).collect();
        let owned = |names: Vec<&str>| names.into_iter().map(str::to_owned).collect();
        let is_open = viewer.is_none() || !self.game.hides_information();
        let mut view = View {
            facts: owned(if is_open { self.facts() } else { Vec::new() }),
            percepts: owned(viewer.map_or(Vec::new(), |player| self.percepts(player))),
            mover: (!self.is_over()).then(|| self.mover()),
            ranking: self.ranking(),
            scores: players.clone().map(|player| self.score(player)).collect(),
            payoffs: self.is_over().then(values),
            amounts: has_stakes.then_some(amounts),
            pot: has_stakes.then_some(pot),
            seats: (!players.clone().eq(seats.iter().copied())).then_some(seats),
            ..View::default()
        };
        for stack in Shown::all(self.state_view(), viewer).chunk_by(|a, b| a.place == b.place) {
            let Some(id) = self.site_id(stack[0].place) else {
                continue;
            };
            let marks = |piece: Slot| [piece.state, piece.rotation.into(), piece.value];
            let fields = [&mut view.states, &mut view.rotations, &mut view.values];
            for (index, field) in fields.into_iter().enumerate() {
                let levels = || stack.iter().map(|shown| marks(shown.piece)[index]);
                if levels().any(|mark| mark != 0) {
                    field.push((id.clone(), levels().collect()));
                }
            }
            let contents = contents(self.schema(), stack);
            if !contents.is_empty() {
                view.pieces.push((id, contents));
            }
        }
        view
    }
}
