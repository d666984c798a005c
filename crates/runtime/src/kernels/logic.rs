//! What a game's logic says of a position, found by evaluating its whole net.

use gdc_ir::logic::{Logic, Stage, Wire};
use gdc_ir::schema::{Setting, bits};

use crate::state::{Slot, State};

fn signals(logic: &Logic, state: &State, stage: Stage) -> Vec<bool> {
    let mut signals = vec![false; logic.net.signals()];
    for fact in 0..logic.facts.len() {
        signals[1 + fact] = logic.bit(state.registers(), fact);
    }
    for input in logic
        .roles
        .iter()
        .filter_map(|role| role.input(state.register(role.choice)))
    {
        signals[input] = true;
    }
    logic.net.evaluate(&mut signals, logic.net.through(stage));
    signals
}

pub fn holds(logic: &Logic, state: &State, wire: Wire) -> bool {
    wire.read(&signals(logic, state, logic.net.stage_of(wire)))
}

pub fn legal(logic: &Logic, state: &State, role: usize) -> Vec<i32> {
    let signals = signals(logic, state, Stage::Legal);
    let offers = logic.roles[role].offers.iter();
    offers
        .filter(|offer| offer.legal.read(&signals))
        .map(|offer| offer.number)
        .collect()
}

pub(super) fn advance(schema: &Setting, logic: &Logic, state: &mut State) {
    let signals = signals(logic, state, Stage::Next);
    let word = |wires: &[Wire]| {
        wires
            .iter()
            .rfold(0, |word, wire| word << 1 | u32::from(wire.read(&signals)))
    };
    remember(
        schema,
        logic,
        state,
        &logic.next.chunks(32).map(word).collect::<Vec<_>>(),
    );
}

/// What a step counts for against the limits on work.
pub fn steps(logic: &Logic) -> usize {
    (logic.net.size() / 64).min(100_000)
}

/// Gives the memory these words, shows on the board the facts that have changed, and forgets the choices.
pub fn remember(schema: &Setting, logic: &Logic, state: &mut State, words: &[u32]) {
    logic
        .roles
        .iter()
        .for_each(|role| state.set_register(role.choice, -1));
    for (index, &word) in words.iter().enumerate() {
        let register = logic.memory.plus(index);
        let changed = state.register(register) as u32 ^ word;
        if changed != 0 {
            state.set_register(register, word as i32);
        }
        for site in
            bits(changed.into()).filter_map(|bit| logic.facts.get(32 * index + bit as usize)?.site)
        {
            let shown = logic.pieces[usize::from(site)]
                .iter()
                .find(|(fact, _)| words[fact / 32] >> (fact % 32) & 1 != 0);
            let piece = |&(_, what): &(_, u16)| Slot {
                what,
                who: schema.pieces[usize::from(what)].owner as u8,
                count: 1,
                ..Slot::EMPTY
            };
            state.set_top(site, shown.map_or(Slot::EMPTY, piece));
        }
    }
}
