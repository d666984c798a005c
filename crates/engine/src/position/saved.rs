//! A position as data, to be stored or sent.
//!
//! The types of other packages are spelt out here, so that the format changes only when this file does.

use gdc_board::SiteType;
use gdc_ir::schema::{Features, List, Place, Players, Scope, Setting, Tally};
use gdc_ir::{EndCause, VoidResult};
use gdc_runtime::state::{LastMove, Run, Slot, State, Turn};
use gdc_runtime::{Chance, Generator, MatchStanding, Script, Tape};
use rand::rngs::Xoshiro256PlusPlus;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::secrets::{Knowledge, Observation};
use super::series::Series;
use super::{Ambient, Position};
use crate::{Game, Move, PlayError};

const FORMAT: &str = "gdc position";
const VERSION: u32 = 1;

const SCOPES: [Scope; 2] = [Scope::Game, Scope::Turn];

/// A position without its game, for any format of `serde`. It has the secrets, the rolls to come and what each player
/// has seen, but nothing to undo.
///
/// ```
/// let game = gdc::Game::bundled("backgammon").expect("it is bundled");
/// let mut position = game.start(7)?;
/// position.play_randomly(20)?;
/// assert_eq!(game.restore(position.save())?, position);
/// # Ok::<(), gdc::PlayError>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedPosition {
    format: String,
    version: u32,
    /// The game's [digest](Game::digest), as text since not every reader of JSON keeps 64 bits.
    rules: String,
    /// The game of a match, its standing and its result.
    series: Option<(usize, Vec<i32>, i32, Vec<i32>)>,
    #[serde(with = "TurnFormat")]
    turn: Turn,
    /// Each from the bottom up.
    places: Vec<(Place, Vec<Piece>)>,
    registers: Vec<i32>,
    lists: Vec<Vec<i32>>,
    histories: [Vec<u64>; 2],
    ambient: Ambient,
    moves: Vec<Move>,
    /// How many of the last moves are choices in a round that is not over.
    chosen: usize,
    is_listed: bool,
    /// Chance as it was before each of those players' moves were listed.
    rolls: Vec<SavedChance>,
    chance: SavedChance,
    /// By player.
    seen: Option<Vec<Vec<Observation>>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedChance {
    dice: Xoshiro256PlusPlus,
    moves: u64,
    script: (Option<Vec<u32>>, Option<u64>),
    drawn: Option<Vec<usize>>,
}

impl From<&Chance> for SavedChance {
    fn from(chance: &Chance) -> Self {
        Self {
            dice: chance.generator.dice.clone(),
            moves: chance.generator.moves,
            script: (chance.script.dice.clone(), chance.script.draw),
            drawn: chance.tape.as_ref().map(|tape| tape.drawn().collect()),
        }
    }
}

impl From<SavedChance> for Chance {
    fn from(saved: SavedChance) -> Self {
        let (dice, draw) = saved.script;
        Self {
            generator: Generator {
                dice: saved.dice,
                moves: saved.moves,
            },
            script: Script { dice, draw },
            tape: saved.drawn.map(|drawn| Box::new(Tape::after(&drawn))),
            split_mix: None,
        }
    }
}

/// Kind, owner, rotation, count, state and value.
#[derive(Clone, Copy, Debug, Hash, Serialize, Deserialize)]
pub(super) struct Piece(u16, u8, u8, i32, i32, i32);

impl From<Slot> for Piece {
    fn from(it: Slot) -> Self {
        Self(it.what, it.who, it.rotation, it.count, it.state, it.value)
    }
}

impl From<Piece> for Slot {
    fn from(Piece(what, who, rotation, count, state, value): Piece) -> Self {
        Self {
            what,
            who,
            rotation,
            count,
            state,
            value,
        }
    }
}

/// Whether a game has such a place, kind and owner.
pub(super) fn can_hold(schema: &Setting, place: Place, piece: Slot) -> bool {
    usize::from(place) < schema.layout.places()
        && usize::from(piece.what) < schema.pieces.len()
        && i32::from(piece.who) <= schema.everybody()
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Turn")]
struct TurnFormat {
    mover: i32,
    next: i32,
    prev: i32,
    #[serde(with = "PlayersFormat")]
    active: Players,
    #[serde(with = "PlayersFormat")]
    winners: Players,
    #[serde(with = "PlayersFormat")]
    losers: Players,
    #[serde(with = "PlayersFormat")]
    stalemated: Players,
    #[serde(with = "PlayersFormat")]
    triggered: Players,
    plies: i32,
    number: i32,
    moves_this_turn: i32,
    consecutive_passes: i32,
    counter: i32,
    decided: i32,
    #[serde(with = "LastMoveFormat")]
    last: LastMove,
    touched: [i16; 4],
    #[serde(with = "RunFormat")]
    run: Run,
    dice_equal: bool,
    chose_next: bool,
    over: bool,
    #[serde(with = "by_index")]
    end_cause: EndCause,
    #[serde(with = "by_index")]
    void_result: Option<VoidResult>,
    hash: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Players")]
struct PlayersFormat(u32);

#[derive(Serialize, Deserialize)]
#[serde(remote = "LastMove")]
struct LastMoveFormat {
    from: i32,
    to: i32,
    level_from: i16,
    level_to: i16,
    #[serde(with = "by_index")]
    on: [SiteType; 2],
    is_pass: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Run")]
struct RunFormat {
    mover: u8,
    length: u8,
    began_with_pass: bool,
    passes_before: u8,
    from: i16,
    after: i8,
}

/// A type of a few values, which is stored as the index of one.
trait Few: PartialEq + Sized {
    fn values() -> impl Iterator<Item = Self>;
}

impl Few for EndCause {
    fn values() -> impl Iterator<Item = Self> {
        [Self::Rule, Self::AllPassed, Self::Limit].into_iter()
    }
}

impl Few for Option<VoidResult> {
    fn values() -> impl Iterator<Item = Self> {
        let reasons = [VoidResult::NoSuchPlayer, VoidResult::TeamLossOrDraw];
        [None].into_iter().chain(reasons.map(Some))
    }
}

impl Few for [SiteType; 2] {
    fn values() -> impl Iterator<Item = Self> {
        let pairs = SiteType::VALUES.map(|from| SiteType::VALUES.map(|to| [from, to]));
        pairs.into_iter().flatten()
    }
}

mod by_index {
    use super::*;

    pub(super) fn serialize<T: Few, S: Serializer>(value: &T, to: S) -> Result<S::Ok, S::Error> {
        let index = T::values().position(|each| each == *value);
        let index = index.ok_or_else(|| serde::ser::Error::custom("a value has no index"))?;
        index.serialize(to)
    }

    pub(super) fn deserialize<'a, T: Few, D: Deserializer<'a>>(from: D) -> Result<T, D::Error> {
        let value = T::values().nth(usize::deserialize(from)?);
        value.ok_or_else(|| serde::de::Error::custom("an index is out of range"))
    }
}

/// It serialises as its [`SavedPosition`].
impl Serialize for Position {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.save().serialize(to)
    }
}

impl Position {
    /// All of it but the game, which [`Game::restore`] puts back.
    pub fn save(&self) -> SavedPosition {
        let (m, state) = (&self.machine, self.state());
        let places = (0..m.schema.layout.places() as Place)
            .filter(|&place| state.top(place) != Slot::EMPTY)
            .map(|place| {
                let levels = state.under(place).iter().copied().chain([state.top(place)]);
                (place, levels.map(Piece::from).collect())
            });
        let lists = (0..List::REMEMBERED.0).map(List).chain(state.memories());
        let series = self.series.clone().zip(m.standing.clone());
        SavedPosition {
            format: FORMAT.to_owned(),
            version: VERSION,
            rules: format!("{:016x}", self.game.digest()),
            series: series.map(|(it, so_far)| {
                (
                    it.stage,
                    so_far.scores,
                    so_far.games_played,
                    it.doubled_ranks,
                )
            }),
            turn: state.turn,
            places: places.collect(),
            registers: state.registers().to_vec(),
            lists: lists.map(|list| state.list(list).to_vec()).collect(),
            histories: SCOPES.map(|scope| state.history(scope).hashes().to_vec()),
            ambient: m.ambient(),
            moves: self.path.clone(),
            chosen: self.chosen.len(),
            is_listed: self.legal.is_some(),
            rolls: self.rolls.iter().map(SavedChance::from).collect(),
            chance: (&m.chance).into(),
            seen: self.knowledge.saved(),
        }
    }
}

impl SavedPosition {
    /// `None` if it does not fit the game.
    fn state(&self, schema: &Setting) -> Option<State> {
        if self.registers.len() != schema.registers.len() || self.lists.len() > u16::MAX.into() {
            return None;
        }
        let mut state = State::new(schema.dimensions(), &self.registers);
        let is_stacking = schema.has(Features::STACKING);
        for &(place, ref levels) in &self.places {
            let top = Slot::from(*levels.last()?);
            let height = if is_stacking { top.count.max(1) } else { 1 };
            let fits = |&piece: &Piece| can_hold(schema, place, piece.into());
            if levels.len() != height as usize
                || !levels.iter().all(fits)
                || state.top(place) != Slot::EMPTY
            {
                return None;
            }
            for (level, &piece) in (0..).zip(levels).filter(|_| height > 1) {
                state.insert(place, level, piece.into());
            }
            state.set_top(place, top);
        }
        for (list, items) in (0..).map(List).zip(&self.lists) {
            items.iter().for_each(|&item| state.append(list, item));
        }
        for (scope, hashes) in SCOPES.into_iter().zip(&self.histories) {
            (hashes.iter()).for_each(|&hash| state.extend_history(scope, hash));
        }
        state.turn = self.turn;
        let (players, everyone) = (1..=schema.players, Players::first(schema.players));
        let has_seat = |seat| players.contains(&state.tally(Tally::Seat, seat));
        (players.clone().all(has_seat) && self.turn.active.0 & !everyone.0 == 0).then_some(state)
    }
}

impl Game {
    /// The position that was saved. Fails if it is of other rules or of a later release, or is damaged.
    pub fn restore(&self, saved: SavedPosition) -> Result<Position, PlayError> {
        let refusal = if saved.format != FORMAT {
            "this is no saved position".to_owned()
        } else if saved.version != VERSION {
            let version = saved.version;
            format!("this position is of version {version}, and this gdc reads version {VERSION}")
        } else if saved.rules != format!("{:016x}", self.digest()) {
            format!("this position is not of these rules of {}", self.name())
        } else if let Some(position) = self.rebuild(saved) {
            return Ok(position);
        } else {
            "this saved position is damaged".to_owned()
        };
        Err(PlayError::misuse(refusal))
    }

    fn rebuild(&self, saved: SavedPosition) -> Option<Position> {
        let mut position = Position::blank(self, Chance::seeded(0));
        if saved.series.is_some() != self.is_match() {
            return None;
        } else if let Some((stage, scores, games_played, doubled_ranks)) = saved.series.clone() {
            let rules = &self.pinned().stages.get(stage)?.game.rules;
            position.machine = gdc_codegen::Machine::new(rules, Chance::seeded(0));
            position.set_budget(None);
            position.machine.standing = Some(Box::new(MatchStanding {
                scores: Some(scores).filter(|scores| scores.len() == self.players() + 1)?,
                games_played,
            }));
            position.series = Some(Box::new(Series {
                stage,
                doubled_ranks,
                is_paused: false,
            }));
        }
        position.machine.state = saved.state(position.schema())?;
        position.machine.set_ambient(saved.ambient);

        // The moves are not stored, but listed again under the same roll.
        let settled = saved.moves.len().checked_sub(saved.chosen)?;
        let mut rolls = saved.rolls.into_iter().map(Chance::from);
        position.path = saved.moves[..settled].to_vec();
        for &chosen in &saved.moves[settled..] {
            position.machine.chance = rolls.next().unwrap_or(Chance::seeded(0));
            let index = position.index_of(chosen).ok()?;
            position.advance(index).ok()?;
        }
        if saved.is_listed {
            position.machine.chance = rolls.next().unwrap_or(Chance::seeded(0));
            position.move_count().ok()?;
        }
        position.machine.chance = saved.chance.into();
        position.machine.state.turn = saved.turn;
        position.machine.set_ambient(saved.ambient);
        position.knowledge = Knowledge::restored(saved.seen, position.schema())?;
        (position.chosen.len() == saved.chosen).then_some(position)
    }
}
