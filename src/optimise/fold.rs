//! Computes in advance whatever reads nothing, or only who is to move or who is next.

use crate::ir::{Array, Cond, Int, Machine, Reads, Region, RegionForm, Rules, Seat, Setting};
use crate::state::Players;

/// The value of an expression for each player from 0 in a seat, or just one value if it reads nothing. `None` if it
/// reads more, or fails: a fault belongs to the moment when the rule is reached.
pub(crate) fn values<T>(
    setting: &Setting,
    rules: &Rules,
    reads: Reads,
    eval: impl Fn(&mut Machine) -> T,
) -> Option<Vec<T>> {
    if !Reads::MOVER.contains(reads) && reads != Reads::NEXT {
        return None;
    }
    let mut m = Machine::bare(setting, rules);
    let players = if reads.is_empty() { 0..=0 } else { 0..=setting.everybody() };
    let values = players.map(|player| {
        (m.state.turn.mover, m.state.turn.next) = (player, player);
        eval(&mut m)
    });
    let values = values.collect();
    m.take_fault().is_ok().then_some(values)
}

fn seat(reads: Reads) -> Seat {
    if reads == Reads::NEXT { Seat::Next } else { Seat::Mover }
}

pub(crate) fn int(setting: &Setting, rules: &Rules, int: Int) -> Int {
    let (Int::Computed(reads, _) | Int::Count(reads, _)) = int else { return int };
    let seat = seat(reads);
    match values(setting, rules, reads, |m| int.eval(m)) {
        Some(values) if values.iter().all(|&value| value == values[0]) => Int::Const(values[0]),
        Some(values) if (0..).zip(&values).all(|(player, &value)| value == player) => {
            if seat == Seat::Mover {
                Int::Mover
            } else {
                Int::Next
            }
        }
        Some(values) => Int::new(reads, move |m| values.get(seat.of(m)).copied().unwrap_or(-1)),
        None => int,
    }
}

pub(crate) fn cond(setting: &Setting, rules: &Rules, cond: Cond) -> Cond {
    if cond.constant().is_some() {
        return cond;
    }
    let seat = seat(cond.reads());
    match values(setting, rules, cond.reads(), |m| cond.eval(m)) {
        Some(values) if values.iter().all(|&value| value == values[0]) => Cond::always(values[0]),
        Some(values) => {
            let players: Players = (0..).zip(values).filter(|&(_, holds)| holds).map(|(player, _)| player).collect();
            Cond::new(cond.reads(), move |m| players.contains(seat.of(m) as i32))
        }
        None => cond,
    }
}

pub(crate) fn region(setting: &Setting, rules: &Rules, region: Region) -> Region {
    if matches!(region.form(), RegionForm::Fixed(_) | RegionForm::BySeat(..)) {
        return region;
    }
    match values(setting, rules, region.reads(), |m| region.eval(m)) {
        Some(mut sets) if sets.iter().all(|set| *set == sets[0]) => Region::fixed(sets.swap_remove(0)),
        Some(sets) => Region::with_form(region.reads(), RegionForm::BySeat(seat(region.reads()), sets)),
        None => region,
    }
}

pub(crate) fn array(setting: &Setting, rules: &Rules, array: Array) -> Array {
    match values(setting, rules, array.reads(), |m| array.eval(m)) {
        Some(mut values) if values.len() == 1 => Array::fixed(values.swap_remove(0)),
        _ => array,
    }
}
