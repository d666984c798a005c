//! The algorithms that a program calls as [`Kernel`]s, each written plainly.

mod graphs;
mod lines;
pub mod logic;
mod ranking;
mod sowing;

use gdc_ir::schema::{Scope, Setting};
use gdc_ir::{Kernel, Outcome as Verdict};
pub use lines::has_line_of_levels;
pub use sowing::{holes, stop_after};

use crate::perform::perform;
use crate::state::{LastMove, Slot, State, Turn};
use crate::{Action, MatchStanding, Move, Value};

/// What a kernel works on.
pub struct Context<'a> {
    pub schema: &'a Setting,
    pub state: &'a mut State,
    pub standing: Option<&'a MatchStanding>,
    /// A kernel whose work is not bounded by the size of the board adds to this.
    pub steps: usize,
}

pub fn run(cx: &mut Context, kernel: &Kernel, args: &[Value]) -> Value {
    let int = |index: usize| args[index].int();
    match *kernel {
        Kernel::PlayerAfter => Value::Int(cx.state.turn.active.after(int(0))),
        Kernel::StopAfter => {
            cx.steps += int(2).max(0) as usize;
            Value::Int(stop_after(cx.schema, int(0), int(1), int(2), int(3)))
        }
        Kernel::LineOfLevels(on) => {
            let layer = cx.schema.layout.layer(on);
            let numbers = [0, 1, 2, 3].map(|index| args[index].scalar());
            Value::Bool(has_line_of_levels(
                cx.schema,
                cx.state,
                layer,
                numbers,
                args[4].numbers(),
            ))
        }
        Kernel::IsRepeated { scope, situational } => {
            Value::Bool(cx.state.history(scope).contains(cx.hash(situational)))
        }
        Kernel::HasHash => {
            Value::Bool(cx.hash(false) == u64::from(int(1) as u32) << 32 | u64::from(int(0) as u32))
        }
        Kernel::IsCycling => {
            let history = cx.state.history(Scope::Game).hashes();
            let period = int(0).max(0) as usize;
            let recent = history
                .len()
                .checked_sub(3 * period)
                .map(|start| &history[start..]);
            Value::Bool(recent.is_some_and(|recent| recent[..2 * period] == recent[period..]))
        }
        Kernel::IsForest
        | Kernel::IsSpanningTree
        | Kernel::IsCaterpillar
        | Kernel::IsTreeCentre
        | Kernel::HasPath(_) => Value::Bool(graphs::holds(kernel, args)),
        Kernel::MatchScore => Value::Int(
            cx.standing
                .and_then(|standing| standing.scores.get(int(0) as usize).copied())
                .unwrap_or(-1),
        ),
        Kernel::Holds(_) | Kernel::Legal(_) | Kernel::Advance
            if let Some(rules) = &cx.schema.logic =>
        {
            cx.steps += logic::steps(rules);
            match *kernel {
                Kernel::Holds(wire) => Value::Bool(logic::holds(rules, cx.state, wire)),
                Kernel::Legal(role) => Value::list(logic::legal(rules, cx.state, role)),
                _ => {
                    logic::advance(cx.schema, rules, cx.state);
                    Value::None
                }
            }
        }
        Kernel::GamesPlayed => Value::Int(cx.standing.map_or(0, |standing| standing.games_played)),
        _ => {
            act(cx, kernel, args);
            Value::None
        }
    }
}

/// The kernels that are effects.
fn act(cx: &mut Context, kernel: &Kernel, args: &[Value]) {
    match *kernel {
        Kernel::NoteMove => cx.note(args[0].as_move()),
        Kernel::NoteEnds { afresh } => {
            note_ends(cx.schema, &mut cx.state.turn, args[0].actions(), afresh)
        }
        Kernel::SetUp => args[0]
            .actions()
            .iter()
            .for_each(|&action| cx.set_up(action)),
        Kernel::Substitute(on) => {
            let at = cx.schema.layout.layer(on).place(args[0].int());
            let what = args[1].int();
            if let Some(piece) = cx.schema.piece(what) {
                let top = cx.state.top(at);
                cx.state.set_top(
                    at,
                    Slot {
                        what: what as u16,
                        who: piece.owner as u8,
                        count: top.count.max(1),
                        ..top
                    },
                );
            }
        }
        Kernel::Decide(verdict) => cx.decide(args[0].int(), verdict, args[1].int()),
        Kernel::DecideForTeam(verdict) => cx.decide_for_team(args[0].int(), verdict),
        Kernel::RankBy { are_real } => {
            let figure = |&number: &i32| {
                if are_real {
                    f32::from_bits(number as u32).into()
                } else {
                    f64::from(number)
                }
            };
            cx.rank_by(&args[0].numbers().iter().map(figure).collect::<Vec<_>>());
        }
        Kernel::Crown => cx.crown(args[0].numbers().iter().copied().collect()),
        Kernel::CallOff(cause) => {
            cx.state.turn.end_cause = cause;
            cx.decide(cx.schema.everybody(), Verdict::Draw, 0);
        }
        Kernel::Void(why) => cx.state.turn.void_result = Some(why),
        Kernel::NotePosition { scope, situational } => {
            cx.state.extend_history(scope, cx.hash(situational))
        }
        Kernel::ClearHistory(scope) => cx.state.clear_history(scope),
        ref kernel => unreachable!("{kernel:?} is not an effect"),
    }
}

fn note_ends(schema: &Setting, turn: &mut Turn, actions: &[Action], afresh: bool) {
    let site = |place| schema.layout.site_at(place).1 as i16;
    match actions.iter().rev().find_map(|action| action.ends()) {
        Some([(from, from_level), (to, to_level)]) => {
            turn.touched = [site(from), site(to), from_level, to_level]
        }
        None if afresh => turn.touched = [-1; 4],
        None => {}
    }
}

impl Context<'_> {
    fn hash(&self, situational: bool) -> u64 {
        if situational {
            self.state.situation_hash()
        } else {
            self.state.turn.hash
        }
    }

    fn note(&mut self, made: &Move) {
        let [from, to] = made.sites;
        let [level_from, level_to] = made.levels.map(|level| level as i16);
        let last = LastMove {
            from,
            to,
            level_from,
            level_to,
            on: made.label.on,
            is_pass: made.label.kind.is_pass(),
        };
        self.state.turn.record(made.mover as u8, last);
        self.state.turn.plies += 1;
    }

    fn set_up(&mut self, action: Action) {
        perform(self.schema, self.state, action);
        let [from, to] = action.ends().map_or([-1; 2], |ends| {
            ends.map(|(at, _)| self.schema.layout.site_at(at).1)
        });
        let on = [self.schema.board.default_type; 2];
        self.state.turn.record(
            0,
            LastMove {
                from,
                to,
                level_from: 0,
                level_to: 0,
                on,
                is_pass: false,
            },
        );
    }
}
