//! The course of a game of placing while nobody completes a pattern, and how it ends at each ply if somebody does.

use gdc_ir::schema::{Place, Tally};
use gdc_ir::{Kind, NodeId, Program};
use gdc_runtime::state::{LastMove, Run, State, Turn};
use gdc_runtime::{Chance, Evaluator, Move, Value};

use super::Placing;
use crate::Ending;

/// The most courses that the other moves may lead to.
const MAX_COURSES: usize = 4;

/// A game that goes on for more passes than this on a full board is played in full.
const MAX_PASSES: usize = 64;

#[derive(Clone, Copy)]
pub(super) enum Next {
    /// A placement, which leads to the next stage.
    Place { mover: u8 },
    /// That, or one other move, which leads to this stage.
    Choose { mover: u8, other: u16 },
    /// The board is full, or the game is over.
    Stop,
}

/// A position, but for where its pieces are.
struct Stage {
    turn: Turn,
    registers: Box<[i32]>,
    /// How many more pieces the board takes.
    room: i32,
}

/// Stages, in runs that are one ply apart.
pub(crate) struct Schedule {
    pub(super) next: Vec<Next>,
    stages: Vec<Stage>,
    /// Where each run begins.
    courses: Vec<usize>,
    /// By stage, and then by the set of patterns that its move completes: the plies of the whole game, or -1 if it goes
    /// on, and everyone's doubled rank.
    endings: Vec<i32>,
    sets: usize,
    players: usize,
}

/// Less what tells where the last moves went.
#[inline]
fn blind(turn: &Turn) -> Turn {
    let last = LastMove {
        from: 0,
        to: 0,
        level_from: 0,
        level_to: 0,
        ..turn.last
    };
    Turn {
        last,
        touched: [0; 4],
        run: Run {
            from: 0,
            ..turn.run
        },
        ..*turn
    }
}

fn play(evaluator: &mut Evaluator, rest: NodeId, made: Move) -> Option<()> {
    evaluator.ambient()[Program::MOVE.index as usize] = Value::Move(made.into());
    evaluator.evaluate(rest).ok().map(drop)
}

impl Schedule {
    pub(super) fn new(placing: &Placing, program: &Program) -> Option<Self> {
        let mut first = Evaluator::new(program, Chance::seeded(0), ());
        first.start().ok()?;
        let (sets, players) = (1 << placing.runs.len(), program.schema.players as usize);
        let (next, stages, courses, endings) = Default::default();
        let mut schedule = Self {
            next,
            stages,
            courses,
            endings,
            sets,
            players,
        };
        let mut pending = vec![(first, None)];
        while let Some((mut evaluator, from)) = pending.pop() {
            if let Some(Next::Choose { other, .. }) =
                from.map(|from: usize| &mut schedule.next[from])
            {
                *other = schedule.stages.len().try_into().ok()?;
            }
            schedule.courses.push(schedule.stages.len());
            while schedule.add(placing, &mut evaluator, &mut pending)? {}
            if schedule.courses.len() + pending.len() > MAX_COURSES {
                return None;
            }
        }
        Some(schedule)
    }

    /// Adds the evaluator's position as a stage, and tells whether it could play on.
    fn add<'p>(
        &mut self,
        placing: &Placing,
        evaluator: &mut Evaluator<'p>,
        pending: &mut Vec<(Evaluator<'p>, Option<usize>)>,
    ) -> Option<bool> {
        let (state, mover) = (&evaluator.state, evaluator.state.turn.mover);
        let rules = |state: &State| {
            placing
                .movers
                .get((state.turn.mover as usize).wrapping_sub(1))
        };
        let room = |&site: &i32| (placing.height - state.height(site as Place)).max(0);
        let own = rules(state)?;
        let free = placing.sites.iter().find(|site| room(site) > 0);
        let (turn, registers) = (blind(&state.turn), state.registers().into());
        self.stages.push(Stage {
            turn,
            registers,
            room: placing.sites.iter().map(room).sum(),
        });
        let Some(placement) = free
            .filter(|_| !turn.over)
            .map(|&site| placing.placement(state, mover, site))
        else {
            for _ in 0..MAX_PASSES {
                let rules = rules(&evaluator.state)?;
                if evaluator.state.turn.over
                    || rules
                        .other
                        .is_some_and(|[rule, _]| evaluator.list_of(rule) != Ok(vec![]))
                {
                    break;
                }
                let pass = evaluator
                    .moves(0)
                    .ok()?
                    .pop()
                    .filter(|pass| pass.label.kind == Kind::ForcedPass)?;
                play(evaluator, rules.pass, pass)?;
            }
            (0..self.sets).for_each(|_| self.note_ending(&evaluator.state));
            self.next.push(Next::Stop);
            return Some(false);
        };
        let mut next = Next::Place { mover: mover as u8 };
        if let Some([rule, rest]) = own.other
            && let Some(other) = evaluator.list_of(rule).ok()?.pop()
        {
            let mut after = evaluator.clone();
            play(&mut after, rest, other)?;
            pending.push((after, Some(self.next.len())));
            next = Next::Choose {
                mover: mover as u8,
                other: 0,
            };
        }
        self.next.push(next);
        self.note_ending(&evaluator.state);
        for &rest in &own.plays[1..] {
            let checkpoint = evaluator.state.checkpoint();
            play(evaluator, rest, placement.clone())?;
            self.note_ending(&evaluator.state);
            evaluator.state.rollback(&checkpoint);
        }
        play(evaluator, own.plays[0], placement).map(|()| true)
    }

    fn note_ending(&mut self, state: &State) {
        self.endings.push(if state.turn.over {
            state.turn.plies
        } else {
            -1
        });
        self.endings.extend(
            (1..=self.players as i32).map(|player| state.tally(Tally::DoubledRank, player)),
        );
    }

    /// The stage that a position is at, and how many more pieces the board takes there.
    #[inline]
    pub(super) fn find(&self, state: &State) -> Option<(usize, i32)> {
        let turn = blind(&state.turn);
        self.courses.iter().find_map(|&first| {
            let at = first + usize::try_from(turn.plies - self.stages[first].turn.plies).ok()?;
            let stage = self.stages.get(at)?;
            (stage.turn == turn && *stage.registers == *state.registers())
                .then_some((at, stage.room))
        })
    }

    /// For a game that began at stage `first`.
    #[inline(always)]
    pub(super) fn ending(&self, first: usize, at: usize, completed: usize) -> Option<Ending<'_>> {
        let (plies, doubled_ranks) = self.endings
            [(at * self.sets + completed) * (self.players + 1)..][..=self.players]
            .split_first()?;
        Some(Ending {
            plies: usize::try_from(plies - self.stages[first].turn.plies).ok()?,
            doubled_ranks,
        })
    }
}
