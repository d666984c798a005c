//! What each action does to a position.

mod dominoes;
mod hidden;
mod pieces;
mod tracks;

use gdc_ir::schema::{Features, Layer, List, Place, Register, Setting, Tally};
pub use hidden::is_hidden;

use crate::state::{Slot, State};
use crate::{Action, Marks};

struct Performer<'a> {
    schema: &'a Setting,
    state: &'a mut State,
}

/// Carries out any action but a consequence, which takes a program to work out.
#[inline(never)]
pub fn perform(schema: &Setting, state: &mut State, action: Action) {
    Performer { schema, state }.perform(action);
}

impl Performer<'_> {
    fn perform(&mut self, action: Action) {
        let is_stacking = self.is_stacking();
        match action {
            Action::Add {
                at,
                what,
                count,
                marks,
            } => self.add(at, what, count, marks),
            Action::Insert {
                at,
                level,
                what,
                state,
            } if is_stacking => {
                self.state.insert(
                    at,
                    level.into(),
                    self.fresh(what).marked(Marks::new(state, -1, -1)),
                );
                self.enter_tracks(at, what, 1);
            }
            Action::Move {
                from, to, marks, ..
            } if !is_stacking => self.move_flat(from, to, marks),
            Action::Move {
                from,
                to,
                from_level,
                to_level,
                marks,
            } if from != to => {
                self.move_stacked(from, to, from_level, to_level, marks);
            }
            Action::MoveStack { from, to, to_level } if from != to => {
                self.move_stack(from, to, to_level)
            }
            Action::MoveMany { from, to, count } if is_stacking => {
                self.move_levels(from, to, count)
            }
            Action::MoveMany { from, to, count } => self.move_part_of_pile(from, to, count),
            Action::Sow { .. } | Action::Drop { .. } => self.sow(action),
            Action::Copy { from, to } => self.copy(from, to),
            Action::Remove { at, level } => self.remove(at, level),
            Action::Doom { at } => self
                .state
                .append(List::DOOMED, self.schema.layout.site_at(at).1),
            Action::Promote { at, what } => self.promote(at, what),
            Action::SetCount { at, count, .. } if count <= 0 => self.remove(at, -1),
            Action::SetCount { at, what, count } if !is_stacking => {
                self.state.set_top(
                    at,
                    Slot {
                        what,
                        count,
                        ..self.state.top(at)
                    },
                );
            }
            Action::Mark { at, level, marks } => self.mark(at, level, marks),
            Action::Hide {
                at,
                level,
                from_player,
                aspect,
                hidden,
            } => {
                self.hide(at, level.into(), from_player.into(), aspect, hidden);
            }
            Action::SetDie { site, face } if face >= 0 => self.turn_die(site, face),
            Action::UseDie { site } => self.set_die_value(site, 0),
            Action::FinishRoll { all_equal } => self.finish_roll(all_equal),
            Action::SetNext(player) => {
                (self.state.turn.next, self.state.turn.chose_next) = (player, true)
            }
            Action::SetCounter(value) => self.state.turn.counter = value,
            Action::Set(Register::UNNAMED, value) => {
                self.state.set_hashed_register(Register::UNNAMED, value)
            }
            Action::Set(register, value) => self.state.set_register(register, value),
            Action::SetTally(tally, player, value) => self.state.set_tally(tally, player, value),
            Action::AddScore(player, points) => {
                self.state.set_tally(
                    Tally::Score,
                    player,
                    self.state.tally(Tally::Score, player).wrapping_add(points),
                );
            }
            Action::SetPending(value) => {
                _ = self
                    .state
                    .include(List::PENDING, if value == -1 { 1 } else { value })
            }
            Action::Trigger(player) => self.state.turn.triggered.set(player, true),
            Action::Remember(list, value) => self.state.append(list, value),
            Action::Forget(list, value) => self.state.exclude(list, value),
            Action::StorePosition => {
                let hash = self.state.turn.hash;
                self.state
                    .set_register(Register::STORED_HASH[0], hash as i32);
                self.state
                    .set_register(Register::STORED_HASH[1], (hash >> 32) as i32);
            }
            Action::Vote(choice) => self.vote(choice),
            Action::SwapSeats(first, second) => self.swap_seats(first, second),
            _ => {}
        }
    }

    fn is_stacking(&self) -> bool {
        self.schema.has(Features::STACKING)
    }

    fn top(&self, layer: Layer, site: i32) -> Slot {
        self.state.top(layer.place(site))
    }

    /// A die is a piece in a hand, whose state is the face that shows.
    fn turn_die(&mut self, site: Place, face: i32) {
        self.mark(site, -1, Marks::new(face, -1, -1));
        let die = self.state.top(site);
        self.set_die_value(
            site,
            self.schema.pieces[usize::from(die.what)]
                .faces
                .get(die.state as usize)
                .copied()
                .unwrap_or(0),
        );
    }

    fn set_die_value(&mut self, site: Place, value: i32) {
        if let Some(register) = self.schema.die_register(site.into()) {
            self.state.set_register(register, value);
        }
    }

    fn finish_roll(&mut self, all_equal: bool) {
        self.state.turn.dice_equal = all_equal;
        for dice in &self.schema.dice {
            let values =
                (0..dice.sites.len()).map(|die| self.state.register(dice.values.plus(die)));
            self.state
                .set_register(dice.sum, values.fold(0, i32::wrapping_add));
        }
    }

    /// Once everyone has voted, a choice with an absolute majority is carried and the ballot is cleared.
    fn vote(&mut self, choice: i32) {
        self.state.append(List::VOTES, choice);
        let votes = self.state.list(List::VOTES);
        if votes.len() == self.schema.players as usize {
            let support = |choice: &i32| votes.iter().filter(|&vote| vote == choice).count();
            if let Some(&carried) = votes
                .iter()
                .find(|choice| support(choice) > votes.len() / 2)
            {
                self.state.turn.decided = carried;
            }
            self.state.clear(List::VOTES);
            self.state.clear(List::PROPOSALS);
        }
    }

    fn swap_seats(&mut self, first: i32, second: i32) {
        let seat = |player| {
            (1..=self.schema.players).find(|&seat| self.state.tally(Tally::Seat, seat) == player)
        };
        if let (Some(first_seat), Some(second_seat)) = (seat(first), seat(second)) {
            self.state.set_tally(Tally::Seat, first_seat, second);
            self.state.set_tally(Tally::Seat, second_seat, first);
        }
    }
}
