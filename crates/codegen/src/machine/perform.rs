//! Carrying out actions. The commonest are done on the spot, and the rest as the runtime says.

use gdc_ir::schema::{Features, Setting};
use gdc_ir::{FunctionId, Origin};
use gdc_runtime::primitives::perform;
use gdc_runtime::state::Slot;
use gdc_runtime::{Action, MAX_DEPTH, Marks};

use super::sowing::drop_seed;
use super::{Link, Machine, Span};

pub(super) fn is_plain(schema: &Setting) -> bool {
    !schema.has(
        Features::HIDDEN | Features::LARGE_PIECES | Features::TRACK_PROGRESS | Features::STACKING,
    )
}

pub(crate) const NO_ENDS: [i16; 4] = [-1; 4];

/// Whether to keep where each action went, which is quicker than tracing them all to look for the last.
pub(crate) fn notes_ends(schema: &Setting) -> bool {
    schema.has(Features::LAST_TOUCHED)
}

impl Machine<'_> {
    /// Like [`Kernel::NoteEnds`](gdc_ir::Kernel::NoteEnds), for the actions since `ends` was cleared.
    #[inline]
    pub(crate) fn note_ends(&mut self, afresh: bool) {
        let [from, to, from_level, to_level] = self.ends;
        let site = |place: i16| self.schema.layout.site_at(place as u16).1 as i16;
        if self.ends != NO_ENDS {
            self.state.turn.touched = [site(from), site(to), from_level, to_level];
        } else if afresh {
            self.state.turn.touched = NO_ENDS;
        }
    }

    /// Carries out one action. A consequence is worked out and carried out.
    #[inline(always)]
    pub fn perform(&mut self, action: Action) {
        if let Action::Then(consequence) = action {
            return self.follow(consequence);
        }
        if self.is_tracing {
            self.trace.push(action);
        }
        if self.notes_ends
            && let Some([(from, from_level), (to, to_level)]) = action.ends()
        {
            self.ends = [from as i16, to as i16, from_level, to_level];
        }
        let (state, pieces) = (&mut self.state, &self.schema.pieces);
        let owner = |what: u16| pieces[usize::from(what)].owner as u8;
        match action {
            Action::Move {
                from,
                to,
                marks: Marks::KEEP,
                ..
            } if self.is_plain
                && state.top(from).who == owner(state.top(from).what)
                && state.relocate(from, to) => {}
            Action::Add {
                at,
                what: what @ 1..,
                count: 1,
                marks: Marks::KEEP,
            } if self.is_plain && state.top(at) == Slot::EMPTY => {
                state.occupy(
                    at,
                    Slot {
                        what,
                        who: owner(what),
                        count: 1,
                        ..Slot::EMPTY
                    },
                );
            }
            Action::Copy { from, to }
                if self.is_plain
                    && let piece @ Slot {
                        what: 1..,
                        count: 1..,
                        ..
                    } = state.top(from)
                    && piece.who == owner(piece.what)
                    && state.top(to) == Slot::EMPTY
                    && usize::from(to) < self.schema.layout.places() =>
            {
                state.occupy(to, Slot { count: 1, ..piece });
            }
            Action::Remove { at, .. }
                if self.is_plain && state.top(at).what != 0 && state.top(at).count != 0 =>
            {
                state.vacate(at);
            }
            Action::Sow {
                from,
                track,
                stop,
                seeds,
                skips_start,
                ..
            } if self.is_plain && seeds > 0 && state.top(from).what != 0 => {
                self.sow(from, [track, stop], seeds, skips_start);
            }
            Action::Drop { from, to } if self.is_plain => drop_seed(self.schema, state, from, to),
            Action::SetDie {
                site,
                face: face @ 0..0x8000,
            } if state.top(site).count > 0
                && let Some(register) = self.schema.die_register(site.into()) =>
            {
                state.adjust(site, |die| die.state = face);
                let faces = &pieces[usize::from(state.top(site).what)].faces;
                state.set_register(register, faces.get(face as usize).copied().unwrap_or(0));
            }
            Action::Technique(_) | Action::Select { .. } => {}
            _ => perform(self.schema, state, action),
        }
    }

    /// Performs the actions that have been recorded since there were so many, and forgets them.
    #[inline]
    pub(crate) fn perform_recorded(&mut self, first: usize) {
        for index in first..self.recording.len() {
            self.perform(self.recording[index]);
        }
        self.recording.truncate(first);
    }

    pub(crate) fn perform_listed(&mut self, actions: Span) {
        for index in actions.range() {
            self.perform(self.listing.actions[index]);
        }
    }

    /// Follows the consequences that end with `last`.
    #[inline(always)]
    pub(crate) fn follow_all(&mut self, last: Link) {
        if let Some(&earlier) = self.listing.links.get(last.earlier as usize) {
            self.follow_earlier(earlier);
        }
        if !last.is_none() {
            self.follow(last.function);
        }
    }

    fn follow_earlier(&mut self, last: Link) {
        self.follow_all(last);
    }

    #[inline(always)]
    pub(crate) fn call(&mut self, function: FunctionId, origin: Option<Origin>) -> i32 {
        let Some(closures) = self.closures else {
            return 0;
        };
        self.calling(origin, |m| {
            closures.functions[function.0 as usize].unit.run(m)
        })
    }

    #[inline(never)]
    pub(crate) fn follow(&mut self, consequence: FunctionId) {
        let (Some(closures), first) = (self.closures, self.recording.len()) else {
            return;
        };
        let function = &closures.functions[consequence.0 as usize];
        self.calling(function.origin, |m| {
            function.unit.run(m);
            if m.recording.len() > first {
                m.perform_recorded(first);
            }
        });
    }

    /// Runs a function, unless calls have gone too deep.
    #[inline(always)]
    fn calling<T: Default>(
        &mut self,
        origin: Option<Origin>,
        body: impl FnOnce(&mut Self) -> T,
    ) -> T {
        if self.depth == MAX_DEPTH {
            self.fail(origin, "this rule calls itself without end");
        }
        if !self.spend(1, origin) {
            return T::default();
        }
        self.depth += 1;
        let result = body(self);
        self.depth -= 1;
        result
    }
}
