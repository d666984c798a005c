//! The piece, the dice and the captures of a move, and which seats saw them.

use gdc_engine::board::Store;
use gdc_engine::schema::{Features, Place};
use gdc_engine::state::{Slot, State};
use gdc_engine::{Action, Aspect, Kind, PlayError, Position, StateView};
use gdc_render::spoken;

use super::wording::kind_name;

/// Some seats, by bit.
#[derive(Clone, Copy)]
pub(super) struct Witnesses(u32);

impl Witnesses {
    /// The seats of the players who pass a test.
    fn such_that(position: &Position, saw: impl Fn(usize) -> bool) -> Self {
        let seats = (1..=position.game().players()).filter(|&seat| saw(position.player_in(seat)));
        Self(seats.map(|seat| 1 << seat).sum())
    }

    pub(super) fn include(self, seats: &[usize]) -> bool {
        seats.iter().all(|seat| self.0 >> seat & 1 != 0)
    }
}

pub(super) struct Die {
    pub(super) number: i32,
    /// Its number has been played.
    pub(super) is_spent: bool,
    pub(super) witnesses: Witnesses,
}

/// Rival pieces of one kind that a move took from one place.
pub(super) struct Capture {
    pub(super) place: Place,
    pub(super) what: u16,
    pub(super) name: String,
    pub(super) count: i32,
    /// They left the game, and were not turned, sent back or put in a hand.
    pub(super) is_gone: bool,
    /// They stay where they were, and are now the mover's.
    pub(super) is_turned: bool,
    pub(super) witnesses: Witnesses,
}

fn is_plain_to(m: StateView, place: Place, player: usize) -> bool {
    let hides =
        |level| (Aspect::ALL.iter()).any(|&it| m.is_hidden(place, level, player as i32, it));
    !(0..m.state.height(place).max(1)).any(hides)
}

/// The dice as they lie in a state of this position's game.
pub(super) fn dice(position: &Position, state: &State) -> Vec<Die> {
    let m = StateView {
        schema: position.schema(),
        state,
    };
    let each = m.schema.dice.iter().flat_map(|dice| {
        (dice.sites.clone().enumerate()).map(move |(index, site)| Die {
            number: m.face_showing(site),
            is_spent: state.register(dice.values.plus(index)) != m.face_showing(site),
            witnesses: Witnesses::such_that(position, |it| is_plain_to(m, site as Place, it)),
        })
    });
    each.collect()
}

/// The kind of the mover's piece that went between two places or came to one, unless the game hides anything.
pub(super) fn piece_played(
    before: &Position,
    [from, to]: [Place; 2],
    after: &Position,
) -> Option<u16> {
    let piece = match from == to {
        _ if before.game().hides_information() => return None,
        true => after.state().top(to),
        false => before.state().top(from),
    };
    let kind = &before.schema().pieces[usize::from(piece.what)];
    (kind.owner == before.mover() as i32 && kind.flips.is_none()).then_some(piece.what)
}

/// The dice that were rolled for a legal move or by it, if any were.
pub(super) fn roll(
    before: &mut Position,
    index: usize,
    after: &Position,
) -> Result<Vec<Die>, PlayError> {
    if before.schema().dice.is_empty() {
        return Ok(Vec::new());
    }
    let rolled = before.after_roll()?;
    let is_roll = before.listed_move(index).label.kind == Kind::Roll;
    if !is_roll && (before.actions_of(index)).any(|it| matches!(it, Action::FinishRoll { .. })) {
        return Ok(dice(before, &rolled));
    }
    let [old, mut new] = [&rolled, after.state()].map(|state| dice(before, state));
    if !is_roll {
        // That the dice were rolled is told only by those that a seat can see.
        let changed = old
            .iter()
            .zip(&new)
            .filter(|(old, new)| old.number != new.number);
        let knowing = changed.fold(0, |all, (old, new)| all | old.witnesses.0 & new.witnesses.0);
        new.iter_mut().for_each(|die| die.witnesses.0 &= knowing);
        new.retain(|_| knowing != 0);
    }
    Ok(new)
}

/// What a move that ended on `to` took, judged by the board before and after it, so that it needs no help from the rules.
pub(super) fn captures(before: &Position, to: Option<Place>, after: &Position) -> Vec<Capture> {
    let (schema, mover) = (before.schema(), before.mover());
    if schema.has(Features::SIMULTANEOUS) {
        return Vec::new();
    }
    let is_stacking = schema.has(Features::STACKING);
    let is_piling = schema.has(Features::COUNT) && !is_stacking;
    let (old, new) = (before.state(), after.state());
    let size = |slot: Slot| i64::from(if is_piling { slot.count } else { 1 });
    let count = |state: &State, places: &[Place], counts: &dyn Fn(Slot) -> bool| -> i64 {
        let pieces = places.iter().flat_map(|&place| state.stack(place));
        pieces
            .filter(|&it| it.what != 0 && counts(it))
            .map(size)
            .sum()
    };
    let loss = |places: &[Place], counts: &dyn Fn(Slot) -> bool| {
        count(old, places, counts) - count(new, places, counts)
    };
    let (hands, board): (Vec<Place>, Vec<Place>) = (0..schema.layout.places() as Place)
        .partition(|&place| schema.layout.hand_sites().contains(&place.into()));
    let is_stowed = loss(&hands, &|_| true) < 0;

    // A piece that flips is theirs whose side is up.
    let side = |slot: Slot| match schema.pieces[usize::from(slot.what)].flips {
        Some(_) if (1..=schema.players).contains(&slot.state) => slot.state as usize,
        _ => usize::from(slot.who),
    };

    let mut captures = Vec::new();
    for rival in before.rivals(mover) {
        let is_theirs = |slot: Slot| side(slot) == rival;
        let has_fewer = loss(&board, &is_theirs) > 0;
        for &place in board.iter().filter(|&&at| loss(&[at], &is_theirs) > 0) {
            let is_landed_on = to == Some(place);
            if !has_fewer && !is_landed_on {
                continue;
            }
            let is_turned = !is_landed_on && side(new.top(place)) == mover;
            // A piece of one's own is missed, and one of another's is known to be taken only if the move was seen.
            let witnesses = Witnesses::such_that(before, |player| {
                is_plain_to(before.state_view(), place, player)
                    && (player == rival
                        || after.seen_move(player).is_none_or(|it| it.whole.is_some()))
            });
            let mut kinds: Vec<u16> = (old.stack(place).filter(|&it| is_theirs(it)))
                .map(|slot| slot.what)
                .collect();
            kinds.sort_unstable();
            kinds.dedup();
            for what in kinds {
                let lost = loss(&[place], &|slot| is_theirs(slot) && slot.what == what);
                captures.extend((lost > 0).then(|| Capture {
                    place,
                    what,
                    name: spoken(kind_name(&schema.pieces[usize::from(what)])).to_owned(),
                    count: lost.min(i32::MAX.into()) as i32,
                    // Where a piece has gone may be a secret, so then it is enough that it has left its place.
                    is_gone: schema.has(Features::HIDDEN) || has_fewer && !is_turned && !is_stowed,
                    is_turned,
                    witnesses,
                }));
            }
        }
    }
    captures
}

/// How many seeds a move put in a store, if the board has two and only one gained any.
pub(super) fn stored(before: &Position, after: &Position) -> Option<i32> {
    let (schema, game) = (before.schema(), before.game());
    let mancala = schema.board.mancala?;
    let is_plain = !game.hides_information() && !game.is_simultaneous();
    (is_plain && mancala.store == Store::Outer && mancala.store_count == 2).then_some(())?;
    let last = schema.layout.default_layer().count().checked_sub(1)? as Place;
    let seeds = |position: &Position, place| {
        position
            .state()
            .stack(place)
            .map(|it| it.count)
            .sum::<i32>()
    };
    match [0, last].map(|store| seeds(after, store) - seeds(before, store)) {
        [0, gain] | [gain, 0] if gain > 0 => Some(gain),
        _ => None,
    }
}

/// What poker calls a legal pass or bet, in a game of cards with stakes. A bet sets its player's stake.
pub(super) fn wager(position: &Position, index: usize) -> Option<String> {
    let (schema, mover) = (position.schema(), position.mover());
    let (stakes, _) = position.stakes();
    let (own, most) = (*stakes.get(mover.checked_sub(1)?)?, *stakes.iter().max()?);
    (most > 0 && schema.pieces.iter().any(|piece| piece.card.is_some())).then_some(())?;
    let stake = match position.listed_move(index).label.kind {
        Kind::Pass if own < most => return Some("fold".to_owned()),
        Kind::Pass => own,
        Kind::Bet => position.announcement(index).trim().parse().ok()?,
        _ => return None,
    };
    match (stake - most, own == most) {
        (..0, _) => None,
        (0, true) => Some("check".to_owned()),
        (0, false) => Some("call".to_owned()),
        (more, true) => Some(format!("open with {more}")),
        (more, false) => Some(format!("raise by {more}")),
    }
}
