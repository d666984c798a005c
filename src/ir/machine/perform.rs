//! What each action does to the state.

use super::{Action, Machine, Marks};
use crate::board::SiteType;
use crate::ir::Features;
use crate::state::{List, Place, Register, Slot, Tally};

/// Features under which adding or moving a piece does more than change two slots.
pub(crate) const BOOKKEEPING: Features = Features::LARGE_PIECES.union(Features::HIDDEN).union(Features::TRACK_PROGRESS);

impl Machine<'_> {
    #[inline(always)]
    pub(crate) fn perform(&mut self, action: Action) {
        if self.tracing > 0 && !matches!(action, Action::Then(_)) {
            self.trace.push(action);
        }
        match action {
            Action::Add { at, what, count: 1, marks: Marks::KEEP } => self.add_one(at, what),
            Action::Add { at, what, count, marks } => self.add(at, what, count, marks),
            Action::Move { from, to, marks: Marks::KEEP, .. } if !self.stacking() => self.shift(from, to),
            Action::Move { from, to, marks, .. } if !self.stacking() => self.move_flat(from, to, marks),
            Action::Move { from, to, from_level, to_level, marks } if from != to => {
                self.move_stacked(from, to, from_level, to_level, marks);
            }
            Action::Set(register, value) if register != Register::UNNAMED => self.state.set_register(register, value),
            Action::Remove { at, level } => self.remove(at, level),
            Action::SetNext(player) => (self.state.turn.next, self.chose_next) = (player, true),
            Action::Then(rule) => self.follow(rule),
            Action::Select { .. } => {}
            Action::SetDie { site, face } if face >= 0 => self.turn_die(site, face),
            _ => self.perform_rarer(action),
        }
    }

    fn perform_rarer(&mut self, action: Action) {
        match action {
            Action::Insert { at, level, what, state } if self.stacking() => {
                self.state.insert(at, level.into(), self.fresh(what).marked(Marks::new(state, -1, -1)));
                self.enter_tracks(at, what, 1);
            }
            Action::MoveStack { from, to, to_level } if from != to => self.move_stack(from, to, to_level),
            Action::MoveMany { from, to, count } => self.move_many(from, to, count),
            Action::Copy { from, to } => self.copy(from, to),
            Action::Doom { at } => self.state.append(List::DOOMED, self.setting.layout.site_at(at).1),
            Action::Promote { at, what } => self.promote(at, what),
            Action::SetCount { at, count, .. } if count <= 0 => self.remove(at, -1),
            Action::SetCount { at, what, count } if !self.stacking() => {
                self.state.set_top(at, Slot { what, count, ..self.state.top(at) });
            }
            Action::Mark { at, level, marks } => self.mark(at, level, marks),
            Action::Hide { at, level, from_player, aspect, hidden } => {
                self.set_hidden(at, level.into(), from_player.into(), aspect, hidden);
            }
            Action::UseDie { site } => self.set_die_value(site.into(), 0),
            Action::FinishRoll { all_equal } => {
                self.state.turn.dice_equal = all_equal;
                for dice in &self.setting.dice {
                    let sum = (0..dice.sites.len())
                        .map(|die| self.state.register(dice.values.plus(die)))
                        .fold(0, i32::wrapping_add);
                    self.state.set_register(dice.sum, sum);
                }
            }
            Action::SetCounter(value) => self.state.turn.counter = value,
            Action::Set(register, value) => self.state.set_hashed_register(register, value),
            Action::SetTally(tally, player, value) => self.state.set_tally(tally, player, value),
            Action::AddScore(player, points) => {
                self.state.set_tally(Tally::Score, player, self.state.tally(Tally::Score, player).wrapping_add(points));
            }
            Action::SetPending(value) => _ = self.state.include(List::PENDING, if value == -1 { 1 } else { value }),
            Action::Trigger(player) => self.state.turn.triggered.set(player, true),
            Action::Remember(list, value) => self.state.append(list, value),
            Action::Forget(list, value) => self.state.exclude(list, value),
            Action::StorePosition => {
                let hash = self.state.turn.hash;
                self.state.set_register(Register::STORED_HASH[0], hash as i32);
                self.state.set_register(Register::STORED_HASH[1], (hash >> 32) as i32);
            }
            Action::Vote(choice) => self.vote(choice),
            Action::SwapSeats(first, second) => self.swap_seats(first, second),
            _ => {}
        }
    }

    #[inline]
    fn stacking(&self) -> bool {
        self.setting.has(Features::STACKING)
    }

    /// One unmarked piece of this kind.
    #[inline]
    pub(super) fn fresh(&self, what: u16) -> Slot {
        Slot { what, who: self.setting.pieces[usize::from(what)].owner as u8, count: 1, ..Slot::EMPTY }
    }

    /// The count of a pile once more pieces join it.
    #[inline]
    fn piled(&self, count: i32, more: i32) -> i32 {
        if self.setting.has(Features::COUNT) { count.saturating_add(more) } else { 1 }
    }

    #[inline]
    fn add_one(&mut self, at: Place, what: u16) {
        if what != 0 && self.state.top(at) == Slot::EMPTY && !self.setting.has(BOOKKEEPING) {
            self.state.occupy(at, self.fresh(what));
        } else {
            self.add(at, what, 1, Marks::KEEP);
        }
    }

    /// Moves the top piece as it is, in a game without stacks.
    #[inline(always)]
    fn shift(&mut self, from: Place, to: Place) {
        if self.setting.has(BOOKKEEPING | Features::LOOSE_SITES) || !self.state.relocate(from, to) {
            self.move_flat(from, to, Marks::KEEP);
        }
    }

    fn add(&mut self, at: Place, what: u16, count: i32, marks: Marks) {
        let (old, new) = (self.state.top(at), self.fresh(what));
        if what == 0 {
            return;
        } else if self.stacking() {
            self.state.insert(at, old.count, new.marked(marks));
        } else if old.what == 0 {
            self.state.set_top(at, Slot { what, who: new.who, count: self.piled(0, count), ..old }.marked(marks));
        } else {
            // Ludii oddity: the piece that was there stays, whatever its kind.
            self.state.set_top(at, Slot { count: self.piled(old.count, count), ..old }.marked(marks));
        }
        if self.setting.has(BOOKKEEPING) {
            if old.what == 0 && !self.stacking() {
                self.cover(at, what, marks.state.into(), true);
            }
            // Ludii oddity: a piece added to a stack is counted on its tracks twice, so a phantom stays behind it.
            self.enter_tracks(at, what, if self.stacking() { count.saturating_mul(2) } else { count });
        }
    }

    fn move_flat(&mut self, from: Place, to: Place, marks: Marks) {
        let source = self.state.top(from);
        if source.count == 0 {
            return;
        }
        match source.count {
            1 => self.state.set_top(from, Slot::EMPTY),
            _ => self.state.adjust(from, |pile| pile.count -= 1),
        }
        if self.setting.has(Features::LARGE_PIECES) && source.count == 1 {
            self.cover(from, source.what, source.state, false);
        }
        let target = self.state.top(to);
        if target.what == source.what && target.count > 0 {
            let joined = Slot { who: target.who, count: self.piled(target.count, 1), ..source }.marked(marks);
            self.state.adjust(to, |pile| *pile = joined);
        } else {
            self.state.set_top(to, Slot { who: self.fresh(source.what).who, count: 1, ..source }.marked(marks));
        }
        if self.setting.has(BOOKKEEPING) {
            self.cover(to, source.what, marks.state.into(), true);
            self.carry_hidden(from, to);
            self.advance_on_tracks(from, to, source.what, 1);
        }
    }

    /// Ludii oddity: a piece keeps its state, rotation and value only if the move names its level and not the target's.
    fn move_stacked(&mut self, from: Place, to: Place, from_level: i16, to_level: i16, marks: Marks) {
        let top = self.state.top(from);
        if top.what != 0 && top.count > 0 && to_level < 0 && (from_level < 0 || i32::from(from_level) == top.count - 1)
        {
            let piece = if from_level < 0 { self.fresh(top.what) } else { top.marked(marks) };
            if self.state.restack(from, to, piece) {
                return self.advance_on_tracks(from, to, top.what, 1);
            }
        }
        let level = if from_level < 0 { top.count - 1 } else { from_level.into() };
        let taken = self.state.extract(from, level);
        if taken.what == 0 {
            return;
        }
        let (level, piece) = match (from_level >= 0, to_level >= 0) {
            (_, true) => (to_level.into(), self.fresh(taken.what).marked(marks)),
            (true, false) => (self.state.height(to), taken.marked(marks)),
            (false, false) => (self.state.height(to), self.fresh(taken.what)),
        };
        self.state.insert(to, level, piece);
        self.advance_on_tracks(from, to, taken.what, 1);
    }

    fn move_stack(&mut self, from: Place, to: Place, to_level: i16) {
        for level in 0..self.state.height(from) {
            let piece = self.state.at_level(from, level);
            match to_level {
                ..0 => self.state.insert(to, self.state.height(to), piece),
                _ => self.state.insert(to, to_level.into(), self.fresh(piece.what)),
            }
        }
        for level in (0..self.state.height(from)).rev() {
            self.state.extract(from, level);
        }
    }

    fn move_many(&mut self, from: Place, to: Place, count: i32) {
        let source = self.state.top(from);
        if self.stacking() {
            if from != to && (0..=source.count).contains(&count) {
                for level in source.count - count..source.count {
                    self.state.insert(to, self.state.height(to), self.state.at_level(from, level));
                }
                for level in (source.count - count..source.count).rev() {
                    self.state.extract(from, level);
                }
            }
            return;
        }
        let target = self.state.top(to);
        if (count > 0 && count == source.count && target.count > 0 && from != to)
            && (source.what != 0 && target.what == source.what)
        {
            // A capture in a sowing game: one whole pile joins another.
            let joined = self.piled(target.count, count);
            self.state.vacate(from);
            self.state.adjust(to, |target| target.count = joined);
            return self.advance_on_tracks(from, to, source.what, count);
        }
        let left = source.count.saturating_sub(count);
        self.state.set_top(from, if left <= 0 { Slot::EMPTY } else { Slot { count: left, ..source } });
        let target = self.state.top(to);
        if target.count == 0 {
            let count = if self.setting.has(Features::COUNT) { count.max(0) } else { (source.what != 0).into() };
            self.state.set_top(to, Slot { what: source.what, who: self.fresh(source.what).who, count, ..target });
        } else if target.what == source.what {
            self.state.set_top(to, Slot { count: self.piled(target.count, count).max(0), ..target });
        }
        self.advance_on_tracks(from, to, source.what, count);
    }

    fn copy(&mut self, from: Place, to: Place) {
        let source = self.state.top(from);
        if source.what == 0 {
            return;
        }
        if self.stacking() {
            self.move_stacked(from, to, -1, -1, Marks::KEEP);
            self.state.insert(from, self.state.height(from), self.fresh(source.what));
        } else {
            self.move_flat(from, to, Marks::KEEP);
            self.state.set_top(from, Slot { count: source.count, ..self.state.top(to) });
        }
    }

    /// Takes off a whole pile, or one piece of a stack.
    fn remove(&mut self, at: Place, level: i16) {
        let taken = self.state.top(at);
        let taken = if self.stacking() {
            // Ludii oddity: a level above the top takes the top.
            self.state.extract(at, if level < 0 { taken.count - 1 } else { i32::from(level).min(taken.count - 1) })
        } else if taken.what != 0 && taken.count != 0 {
            self.state.vacate(at);
            taken
        } else {
            if taken != Slot::EMPTY {
                self.state.set_top(at, Slot::EMPTY);
            }
            taken
        };
        if self.setting.has(Features::TRACK_PROGRESS) {
            self.leave_tracks(at, taken.what);
        }
    }

    fn promote(&mut self, at: Place, what: u16) {
        let (old, new) = (self.state.top(at), self.fresh(what));
        if what == 0 {
            self.remove(at, -1);
        } else {
            self.state.set_top(at, Slot { count: if self.stacking() { old.count.max(1) } else { 1 }, ..new });
        }
    }

    pub(super) fn mark(&mut self, at: Place, level: i16, marks: Marks) {
        let top = self.state.top(at);
        if !self.stacking() || (top.count > 0 && (level < 0 || i32::from(level) == top.count - 1)) {
            self.state.set_top(at, top.marked(marks));
        } else if (0..top.count).contains(&level.into()) {
            let piece = self.state.extract(at, level.into());
            self.state.insert(at, level.into(), piece.marked(marks));
        }
    }

    /// Occupies or frees the cells under a large piece.
    fn cover(&mut self, at: Place, what: u16, state: i32, covered: bool) {
        let (setting, piece) = (self.setting, &self.setting.pieces[usize::from(what)]);
        if piece.walks.is_empty() {
            return;
        }
        if piece.domino.is_some() {
            self.state.exclude(List::BONEYARD, what.into());
        }
        let layer = setting.layout.layer(SiteType::Cell);
        let footprint = piece.footprint(setting.sites(layer), setting.layout.site_at(at).1, state);
        for (index, &site) in footprint.iter().enumerate() {
            let old = self.top(layer, site);
            let value = piece.domino.map_or(old.value, |(first, second)| if index < 4 { first } else { second });
            let count = if covered && setting.has(Features::LINE_OF_PLAY) { what.into() } else { covered.into() };
            self.state.set_top(layer.place(site), Slot { count, value, ..old });
        }
        if covered && setting.has(Features::LINE_OF_PLAY) && !footprint.is_empty() {
            self.redraw_line_of_play();
        }
    }

    /// Once everyone has voted, a choice with an absolute majority is carried and the ballot is cleared.
    fn vote(&mut self, choice: i32) {
        self.state.append(List::VOTES, choice);
        let votes = self.state.list(List::VOTES);
        if votes.len() == self.setting.players as usize {
            let support = |choice: &i32| votes.iter().filter(|&vote| vote == choice).count();
            if let Some(&carried) = votes.iter().find(|choice| support(choice) > votes.len() / 2) {
                self.state.turn.decided = carried;
            }
            self.state.clear(List::VOTES);
            self.state.clear(List::PROPOSALS);
        }
    }

    fn swap_seats(&mut self, first: i32, second: i32) {
        let seat = |player| (1..=self.setting.players).find(|&seat| self.state.tally(Tally::Seat, seat) == player);
        if let (Some(first_seat), Some(second_seat)) = (seat(first), seat(second)) {
            self.state.set_tally(Tally::Seat, first_seat, second);
            self.state.set_tally(Tally::Seat, second_seat, first);
        }
    }
}
