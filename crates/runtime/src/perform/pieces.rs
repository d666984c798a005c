//! Adding, moving and removing pieces, piles and stacks.

use gdc_board::SiteType;
use gdc_ir::schema::{Features, List, Place};

use super::Performer;
use crate::state::Slot;
use crate::{Action, Marks};

impl Performer<'_> {
    /// One unmarked piece of this kind.
    pub(super) fn fresh(&self, what: u16) -> Slot {
        Slot {
            what,
            who: self.schema.pieces[usize::from(what)].owner as u8,
            count: 1,
            ..Slot::EMPTY
        }
    }

    /// The count of a pile once more pieces join it.
    fn piled(&self, count: i32, more: i32) -> i32 {
        if self.schema.has(Features::COUNT) {
            count.saturating_add(more)
        } else {
            1
        }
    }

    /// Without stacks, a piece that is already there stays, whatever its kind, and only its count grows.
    pub(super) fn add(&mut self, at: Place, what: u16, count: i32, marks: Marks) {
        let (old, new) = (self.state.top(at), self.fresh(what));
        if what == 0 {
            return;
        } else if self.is_stacking() {
            self.state.insert(at, old.count, new.marked(marks));
        } else if old.what == 0 {
            self.state.set_top(
                at,
                Slot {
                    what,
                    who: new.who,
                    count: self.piled(0, count),
                    ..old
                }
                .marked(marks),
            );
            self.cover(at, what, marks.state.into(), true);
        } else {
            self.state.set_top(
                at,
                Slot {
                    count: self.piled(old.count, count),
                    ..old
                }
                .marked(marks),
            );
        }
        // A piece that is added to a stack counts twice on its tracks, so a phantom stays behind it.
        self.enter_tracks(
            at,
            what,
            if self.is_stacking() {
                count.saturating_mul(2)
            } else {
                count
            },
        );
    }

    /// Moves one piece of a pile. It replaces any other kind.
    pub(super) fn move_flat(&mut self, from: Place, to: Place, marks: Marks) {
        let source = self.state.top(from);
        match source.count {
            0 => return,
            1 => {
                self.state.set_top(from, Slot::EMPTY);
                self.cover(from, source.what, source.state, false);
            }
            count => self.state.set_top(
                from,
                Slot {
                    count: count - 1,
                    ..source
                },
            ),
        }
        let target = self.state.top(to);
        let (who, count) = match target.what == source.what && target.count > 0 {
            true => (target.who, self.piled(target.count, 1)),
            false => (self.fresh(source.what).who, 1),
        };
        self.state.set_top(
            to,
            Slot {
                who,
                count,
                ..source
            }
            .marked(marks),
        );
        self.cover(to, source.what, marks.state.into(), true);
        self.carry_hidden(from, to);
        self.advance_on_tracks(from, to, source.what, 1);
    }

    /// A piece keeps its state, rotation and value only if the move names its level and not the target's.
    pub(super) fn move_stacked(
        &mut self,
        from: Place,
        to: Place,
        from_level: i16,
        to_level: i16,
        marks: Marks,
    ) {
        let level = if from_level < 0 {
            self.state.height(from) - 1
        } else {
            from_level.into()
        };
        let source = self.state.top(from);
        if source.what != 0 && level == source.count - 1 && level >= 0 && to_level < 0 {
            let piece = if from_level >= 0 {
                source.marked(marks)
            } else {
                self.fresh(source.what)
            };
            if self.state.restack(from, to, piece) {
                return self.advance_on_tracks(from, to, source.what, 1);
            }
        }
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

    pub(super) fn move_stack(&mut self, from: Place, to: Place, to_level: i16) {
        if to_level < 0 {
            return self.move_levels(from, to, self.state.height(from));
        }
        while self.state.height(from) > 0 {
            let piece = self.state.extract(from, 0);
            self.state
                .insert(to, to_level.into(), self.fresh(piece.what));
        }
    }

    /// Moves so many pieces from the top of a stack, in their order, if it has that many.
    pub(super) fn move_levels(&mut self, from: Place, to: Place, count: i32) {
        let height = self.state.height(from);
        if from != to && (0..=height).contains(&count) {
            for _ in 0..count {
                let piece = self.state.extract(from, height - count);
                self.state.insert(to, self.state.height(to), piece);
            }
        }
    }

    /// Pieces that land on another kind are lost.
    pub(super) fn move_part_of_pile(&mut self, from: Place, to: Place, count: i32) {
        let source = self.state.top(from);
        let left = source.count.saturating_sub(count);
        self.state.set_top(
            from,
            if left <= 0 {
                Slot::EMPTY
            } else {
                Slot {
                    count: left,
                    ..source
                }
            },
        );
        let target = self.state.top(to);
        if target.count == 0 {
            let count = if self.schema.has(Features::COUNT) {
                count.max(0)
            } else {
                (source.what != 0).into()
            };
            self.state.set_top(
                to,
                Slot {
                    what: source.what,
                    who: self.fresh(source.what).who,
                    count,
                    ..target
                },
            );
        } else if target.what == source.what {
            self.state.set_top(
                to,
                Slot {
                    count: self.piled(target.count, count).max(0),
                    ..target
                },
            );
        }
        self.advance_on_tracks(from, to, source.what, count);
    }

    pub(super) fn sow(&mut self, sowing: Action) {
        for seed in sowing.one_by_one(self.schema) {
            if let Action::Move { from, to, .. } = seed {
                let Slot {
                    state,
                    rotation,
                    value,
                    ..
                } = self.state.top(to);
                let marks = Marks::new(state, rotation.into(), value);
                self.perform(Action::Move {
                    from,
                    to,
                    from_level: -1,
                    to_level: -1,
                    marks,
                });
            }
        }
    }

    pub(super) fn copy(&mut self, from: Place, to: Place) {
        let source = self.state.top(from);
        if source.what != 0 && self.is_stacking() {
            self.move_stacked(from, to, -1, -1, Marks::KEEP);
            self.state
                .insert(from, self.state.height(from), self.fresh(source.what));
        } else if source.what != 0 {
            self.move_flat(from, to, Marks::KEEP);
            self.state.set_top(
                from,
                Slot {
                    count: source.count,
                    ..self.state.top(to)
                },
            );
        }
    }

    /// Takes off a whole pile, or one piece of a stack. A level above the top takes the top.
    pub(super) fn remove(&mut self, at: Place, level: i16) {
        let mut taken = self.state.top(at);
        if self.is_stacking() {
            taken = self.state.extract(
                at,
                if level < 0 {
                    taken.count - 1
                } else {
                    i32::from(level).min(taken.count - 1)
                },
            );
        } else {
            self.state.set_top(at, Slot::EMPTY);
        }
        self.leave_tracks(at, taken.what);
    }

    pub(super) fn promote(&mut self, at: Place, what: u16) {
        let count = if self.is_stacking() {
            self.state.height(at).max(1)
        } else {
            1
        };
        if what == 0 {
            self.remove(at, -1)
        } else {
            self.state.set_top(
                at,
                Slot {
                    count,
                    ..self.fresh(what)
                },
            )
        }
    }

    pub(super) fn mark(&mut self, at: Place, level: i16, marks: Marks) {
        let top = self.state.top(at);
        if !self.is_stacking()
            || (top.count > 0 && (level < 0 || i32::from(level) == top.count - 1))
        {
            self.state.set_top(at, top.marked(marks));
        } else if (0..top.count).contains(&level.into()) {
            let piece = self.state.extract(at, level.into());
            self.state.insert(at, level.into(), piece.marked(marks));
        }
    }

    /// Occupies or frees the cells under a large piece.
    #[inline]
    fn cover(&mut self, at: Place, what: u16, state: i32, covered: bool) {
        if !self.schema.pieces[usize::from(what)].walks.is_empty() {
            self.cover_cells(at, what, state, covered);
        }
    }

    fn cover_cells(&mut self, at: Place, what: u16, state: i32, covered: bool) {
        let (schema, piece) = (self.schema, &self.schema.pieces[usize::from(what)]);
        if piece.domino.is_some() {
            self.state.exclude(List::BONEYARD, what.into());
        }
        let layer = schema.layout.layer(SiteType::Cell);
        let is_in_line = covered && schema.has(Features::LINE_OF_PLAY);
        let footprint = piece.footprint(schema.sites(layer), schema.layout.site_at(at).1, state);
        for (index, &site) in footprint.iter().enumerate() {
            let old = self.top(layer, site);
            let value = piece.domino.map_or(
                old.value,
                |(first, second)| if index < 4 { first } else { second },
            );
            let count = if is_in_line {
                what.into()
            } else {
                covered.into()
            };
            self.state.set_top(
                layer.place(site),
                Slot {
                    count,
                    value,
                    ..old
                },
            );
        }
        if is_in_line && !footprint.is_empty() {
            self.redraw_line_of_play();
        }
    }
}
