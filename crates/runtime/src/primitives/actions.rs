//! Making actions, and reading them.

use gdc_board::SiteType;
use gdc_ir::schema::Setting;
use gdc_ir::{ActionFact, Verb};

use crate::fault::{Outcome, fault};
use crate::{Action, Marks};

/// The action that a verb makes of its numbers.
#[inline]
pub fn action(schema: &Setting, verb: Verb, on: [SiteType; 2], numbers: &[i32]) -> Outcome<Action> {
    let place = |end: usize| {
        numbers
            .get(end)
            .map_or(0, |&site| schema.layout.layer(on[end]).place(site))
    };
    let (at, from, to) = (place(0), place(0), place(1));
    let level = |index: usize| numbers[index] as i16;
    let marks = |first: usize| Marks::new(numbers[first], numbers[first + 1], numbers[first + 2]);
    let kind = |index: usize| match numbers[index] {
        what if (0..schema.pieces.len() as i32).contains(&what) => Ok(what as u16),
        what => fault(format!("there is no piece number {what}")),
    };
    Ok(match verb {
        Verb::Add => Action::Add {
            at,
            what: kind(1)?,
            count: numbers[2],
            marks: marks(3),
        },
        Verb::Insert => Action::Insert {
            at,
            level: level(1),
            what: kind(2)?,
            state: numbers[3],
        },
        Verb::Move => Action::Move {
            from,
            to,
            from_level: level(2),
            to_level: level(3),
            marks: marks(4),
        },
        Verb::MoveStack => Action::MoveStack {
            from,
            to,
            to_level: level(2),
        },
        Verb::MoveMany => Action::MoveMany {
            from,
            to,
            count: numbers[2],
        },
        Verb::Sow => {
            let track = numbers[2] as u16;
            let stop = numbers[3] as u16;
            let skips_start = numbers[5] >= 0;
            Action::Sow {
                from,
                to,
                track,
                stop,
                seeds: numbers[4],
                skips_start,
            }
        }
        Verb::Drop => Action::Drop { from, to },
        Verb::Copy => Action::Copy { from, to },
        Verb::Remove => Action::Remove {
            at,
            level: level(1),
        },
        Verb::Doom => Action::Doom { at },
        Verb::Promote => Action::Promote { at, what: kind(1)? },
        Verb::Select => Action::Select {
            from,
            to,
            from_level: level(2),
            to_level: level(3),
        },
        Verb::SetCount => Action::SetCount {
            at,
            what: kind(1)?,
            count: numbers[2],
        },
        Verb::Mark => Action::Mark {
            at,
            level: level(1),
            marks: marks(2),
        },
        Verb::Hide(aspect) => Action::Hide {
            at,
            level: level(1),
            from_player: numbers[2] as u8,
            aspect,
            hidden: numbers[3] != 0,
        },
        Verb::SetDie => Action::SetDie {
            site: at,
            face: numbers[1],
        },
        Verb::UseDie => Action::UseDie { site: at },
        Verb::FinishRoll => Action::FinishRoll {
            all_equal: numbers[0] != 0,
        },
        Verb::SetNext => Action::SetNext(numbers[0]),
        Verb::SetCounter => Action::SetCounter(numbers[0]),
        Verb::Set(register) => Action::Set(register.plus(numbers[0] as usize), numbers[1]),
        Verb::SetTally(tally) => Action::SetTally(tally, numbers[0], numbers[1]),
        Verb::AddScore => Action::AddScore(numbers[0], numbers[1]),
        Verb::SetPending => Action::SetPending(numbers[0]),
        Verb::Trigger => Action::Trigger(numbers[0]),
        Verb::Remember(list) => Action::Remember(list, numbers[0]),
        Verb::Forget(list) => Action::Forget(list, numbers[0]),
        Verb::StorePosition => Action::StorePosition,
        Verb::Vote => Action::Vote(numbers[0]),
        Verb::SwapSeats => Action::SwapSeats(numbers[0], numbers[1]),
        Verb::Cross => Action::Cross(numbers[0]),
        Verb::Technique(technique) => Action::Technique(technique),
    })
}

/// Adds a fact about each of some actions to a list.
pub fn facts(schema: &Setting, actions: &[Action], fact: ActionFact, found: &mut Vec<i32>) {
    let site = |place| schema.layout.site_at(place).1;
    for action in actions {
        let removed = action
            .removes()
            .and(action.ends())
            .map(|[(at, level), _]| (at, level));
        match fact {
            ActionFact::Crossings => found.extend(action.crosses()),
            ActionFact::RemovedSites => found.extend(removed.map(|(at, _)| site(at))),
            ActionFact::RemovedLevels => found.extend(removed.map(|(_, level)| i32::from(level))),
            ActionFact::Journeys => {
                if let Action::Move { from, to, .. } | Action::MoveStack { from, to, .. } = *action
                {
                    found.extend([site(from), site(to)]);
                }
            }
            ActionFact::Ends => {
                for [(from, from_level), (to, to_level)] in
                    action.one_by_one(schema).filter_map(Action::ends)
                {
                    found.extend([site(from), site(to), from_level.into(), to_level.into()]);
                }
            }
        }
    }
}
