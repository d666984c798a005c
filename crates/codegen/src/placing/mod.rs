//! Random play of a game in which every move adds a piece to a free site, until the last piece completes a pattern.
//!
//! The free sites are kept in a list, and a [`Sight`] follows the lines or chains. Whatever else the rules do does not
//! depend on where the pieces are, so it is run once, as a [`Schedule`]. A result then needs no position at all.

mod chains;
mod filling;
mod lines;
mod schedule;
mod watch;

use std::hint::select_unpredictable;
use std::sync::OnceLock;

pub(crate) use filling::Gate;
pub use filling::{Filled, Filling};
use gdc_ir::schema::{Members, Place, accelerated};
use gdc_ir::{Label, NodeId, Program};
use gdc_runtime::state::{Plane, State};
use gdc_runtime::{Action, Generator};
use schedule::{Next, Schedule};
use watch::{AnySight, Sight, with_sight};
pub(crate) use watch::{Pattern, Run};

use crate::{Ending, Machine, Move};

/// What the `placing` pass found.
pub(crate) struct Placing {
    pub(crate) sites: Vec<i32>,
    /// For each of those. Only a [`Filling`] has any that are ever shut.
    pub(crate) gates: Vec<Gate>,
    /// How many pieces a site takes.
    pub(crate) height: i32,
    pub(crate) label: Label,
    /// A move shows the level that it fills.
    pub(crate) shows_level: bool,
    pub(crate) pattern: Pattern,
    /// The tests of the pattern that the rules make.
    pub(crate) runs: Vec<Run>,
    /// By mover, from 0 for player 1.
    pub(crate) movers: Vec<Mover>,
    pub(crate) tables: OnceLock<Option<(AnySight, Schedule)>>,
}

pub(crate) struct Mover {
    pub(crate) piece: u16,
    /// What is left of `play` for a placement, by the set of runs that it completes.
    pub(crate) plays: Vec<NodeId>,
    /// What is left of it for a pass.
    pub(crate) pass: NodeId,
    /// A rule that may offer one more move, such as a swap of sides, and what is left of `play` for that.
    pub(crate) other: Option<[NodeId; 2]>,
}

/// Where a piece may go. From the lowest bits up: the site, how many more pieces it takes, and the number of the cell.
#[derive(Clone, Copy)]
struct Opening(u64);

impl Opening {
    fn site(self) -> i32 {
        (self.0 as u16).into()
    }

    #[inline(always)]
    fn is_last(self) -> bool {
        (self.0 >> 16) as u16 == 1
    }

    #[inline(always)]
    fn cell(self) -> usize {
        (self.0 >> 32) as usize
    }

    #[inline(always)]
    fn above(self) -> u64 {
        self.0 + (1 << 32) - (1 << 16)
    }
}

/// A sketch is the words of the sight, then the openings, and last the place in the schedule.
impl Placing {
    fn tables(&self, program: &Program) -> Option<&(AnySight, Schedule)> {
        let owners = program.schema.everybody() as usize + 1;
        let make = || {
            Some((
                AnySight::new(&self.pattern, self.height as usize, owners)?,
                Schedule::new(self, program)?,
            ))
        };
        self.tables.get_or_init(make).as_ref()
    }

    /// Tells whether the position is one to go on from.
    pub(crate) fn sketch(&self, program: &Program, state: &State, sketch: &mut Vec<u64>) -> bool {
        let Some((sight, schedule)) = self.tables(program) else {
            return false;
        };
        let Some((at, room)) = schedule.find(state) else {
            return false;
        };
        let layer = program.schema.layout.default_layer();
        sketch.clear();
        let is_calm = with_sight!(sight, |sight| {
            sketch.resize(sight.words(), 0);
            Members::of(state.plane(Plane::OCCUPIED))
                .take_while(|&site| layer.on_board(site))
                .all(|site| {
                    let mut pieces =
                        ((site * self.height) as usize..).zip(state.stack(site as Place));
                    state.height(site as Place) <= self.height
                        && pieces.all(|(cell, piece)| {
                            let owner = self.movers.get(usize::from(piece.who).wrapping_sub(1));
                            owner.is_some_and(|owner| owner.piece == piece.what)
                                && !sight.see(sketch, cell, piece.who.into())
                        })
                })
        });
        let mut free = 0;
        for &site in &self.sites {
            let level = state.height(site as Place);
            if level < self.height {
                let cell = (site * self.height + level) as u64;
                sketch.push(site as u64 | ((self.height - level) as u64) << 16 | cell << 32);
                free += self.height - level;
            }
        }
        sketch.push(at as u64);
        is_calm && free == room
    }

    #[inline(always)]
    fn take(&self, openings: &mut &mut [u64], index: usize) -> Opening {
        let all = std::mem::take(openings);
        let (drawn, last) = (Opening(all[index]), all.len() - 1);
        // Without stacks, the next draw need not wait to learn how many are left.
        if self.height == 1 {
            all[index] = all[last];
            *openings = &mut all[..last];
        } else {
            all[index] = select_unpredictable(drawn.is_last(), all[last], drawn.above());
            *openings = &mut all[..last + usize::from(!drawn.is_last())];
        }
        drawn
    }

    /// Plays to the end on a sketch alone. `None` if the rules take a turn that is not in the schedule.
    #[inline]
    pub(crate) fn foresee(&self, sketch: &mut [u64], generator: Generator) -> Option<Ending<'_>> {
        let (sight, schedule) = self.tables.get()?.as_ref()?;
        with_sight!(sight, |sight| accelerated(
            #[inline(always)]
            || self.race(sight, schedule, sketch, generator)
        ))
    }

    #[inline(always)]
    fn race<'s>(
        &self,
        sight: &impl Sight,
        schedule: &'s Schedule,
        sketch: &mut [u64],
        mut generator: Generator,
    ) -> Option<Ending<'s>> {
        let (&mut first, sketch) = sketch.split_last_mut()?;
        let (mut at, (words, mut openings)) = (first as usize, sketch.split_at_mut(sight.words()));
        loop {
            let (mover, index) = match schedule.next[at] {
                Next::Place { mover } => (mover, generator.below(openings.len())),
                Next::Choose { mover, other } => match generator.below(openings.len() + 1) {
                    index if index < openings.len() => (mover, index),
                    _ => {
                        at = other.into();
                        continue;
                    }
                },
                Next::Stop => return schedule.ending(first as usize, at, 0),
            };
            let cell = self.take(&mut openings, index).cell();
            if sight.see(words, cell, mover.into()) {
                let holds = |&run| usize::from(sight.confirms(words, cell, mover.into(), run));
                let completed = self.runs.iter().rfold(0, |set, run| set << 1 | holds(run));
                if completed != 0 {
                    return schedule.ending(first as usize, at, completed);
                }
            }
            at += 1;
        }
    }

    /// Plays up to `most` moves, drawn just as [`Self::foresee`] draws them, and tells how many.
    pub(crate) fn play(
        &self,
        program: &Program,
        m: &mut Machine,
        most: usize,
        note: &mut dyn FnMut(&Move),
    ) -> usize {
        let mut sketch = Vec::new();
        let Some((sight, schedule)) = self
            .sketch(program, &m.state, &mut sketch)
            .then(|| self.tables(program))
            .flatten()
        else {
            return 0;
        };
        sketch.pop();
        let mut openings = &mut sketch[with_sight!(sight, |sight| sight.words())..];
        for played in 0..most {
            m.listing.clear();
            let (mover, others) = match schedule.find(&m.state).map(|(at, _)| schedule.next[at]) {
                _ if m.has_failed() => return played,
                Some(Next::Place { mover }) => (mover, 0),
                Some(Next::Choose { mover, .. }) => (mover, 1),
                _ => return played,
            };
            let index = m.chance.uniform(openings.len() + others);
            let drawn = if index < openings.len() {
                let placement = self.placement(
                    &m.state,
                    mover.into(),
                    self.take(&mut openings, index).site(),
                );
                m.listing.store(&placement)
            } else {
                m.list(mover.into());
                let Some(other) = m.listing.moves.pop() else {
                    return played;
                };
                other
            };
            note(&drawn);
            m.play(drawn);
        }
        most
    }

    fn placement(&self, state: &State, mover: i32, site: i32) -> gdc_runtime::Move {
        let levels = [if self.shows_level {
            state.height(site as Place)
        } else {
            0
        }; 2];
        let actions = vec![Action::add(
            site as Place,
            self.movers[mover as usize - 1].piece,
        )];
        gdc_runtime::Move {
            label: self.label,
            mover,
            sites: [site; 2],
            levels,
            actions,
            consequences: Vec::new(),
        }
    }
}
