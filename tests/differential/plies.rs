//! Two machines in step, compared in their moves and their whole state.

use gdc_codegen::{Machine, Move as ListedMove, Rules};
use gdc_ir::schema::Features;
use gdc_runtime::{Chance, Generator};

use crate::cases::Verdict;

/// Two machines in step: that under test, and the reference.
struct Pair<'r>([Machine<'r>; 2]);

impl Pair<'_> {
    /// Whether both can go on after a step. They must have failed alike, or be in the same position.
    fn agree(&mut self) -> Verdict<bool> {
        let [quick, plain] = &mut self.0;
        match (quick.take_fault(), plain.take_fault()) {
            (Err(_), Err(_)) => Ok(false),
            (Err(fault), _) => Err(format!("only the optimised rules fail: {}", fault.message)),
            (_, Err(fault)) => Err(format!("only the plain rules fail: {}", fault.message)),
            _ if quick.chance.generator != plain.chance.generator => {
                Err("they draw differently on chance".to_owned())
            }
            _ => quick.state.difference(&plain.state).map_or(Ok(true), Err),
        }
    }

    /// Lists the moves, which must be the same in every action and in order, and chooses one. `None` after a fault.
    fn choose(&mut self, chooser: i32, random: &mut Generator) -> Verdict<Option<[ListedMove; 2]>> {
        let legal = self.0.each_mut().map(|m| {
            let legal = m.list(chooser);
            m.listing.moves[legal].to_vec()
        });
        if !self.agree()? {
            return Ok(None);
        }
        let whole = |side: usize, index: usize| {
            legal[side]
                .get(index)
                .map(|listed| self.0[side].listing.whole(listed))
        };
        let (count, expected) = (legal[0].len(), legal[1].len());
        if let Some(index) =
            (0..count.max(expected)).find(|&index| whole(0, index) != whole(1, index))
        {
            return Err(format!(
                "move {index} of {count} is {:?}, and of {expected} {:?}",
                whole(0, index),
                whole(1, index)
            ));
        }
        let index = random.below(count);
        Ok(Some(legal.map(|legal| legal[index])))
    }

    /// Plays a random move, or one of each player. Tells whether both can go on.
    fn ply(&mut self, random: &mut Generator) -> Verdict<bool> {
        self.0.iter_mut().for_each(|m| m.listing.clear());
        let (turn, at_once) = (
            &self.0[1].state.turn,
            self.0[1].schema.has(Features::SIMULTANEOUS),
        );
        let (choosers, mut chosen) = (
            if at_once {
                turn.active.iter().collect()
            } else {
                vec![turn.mover]
            },
            Vec::new(),
        );
        for chooser in choosers {
            let Some(both) = self.choose(chooser, random)? else {
                return Ok(false);
            };
            chosen.push(both);
        }
        let mover = self.0[0].state.turn.mover;
        let ends_turn = !at_once && self.0[0].ends_turn(&chosen[0][0]);
        for (side, m) in self.0.iter_mut().enumerate() {
            let own: Vec<ListedMove> = chosen.iter().map(|both| both[side]).collect();
            if at_once {
                m.play_together(&own)
            } else {
                m.play(own[0])
            }
        }
        let played: Vec<_> = chosen.iter().map(|both| both[1]).collect();
        let goes_on = self
            .agree()
            .map_err(|how| format!("after {played:?}, {how}"))?;
        let turn = &self.0[1].state.turn;
        if goes_on && ends_turn && !turn.over && turn.mover == mover {
            return Err(format!("{played:?} was sure to end the turn, but does not"));
        }
        Ok(goes_on)
    }
}

/// Plays one game under both, and tells for how many plies.
pub(crate) fn compare_plies(rules: [&Rules; 2], seed: u64, most: usize) -> Verdict<usize> {
    rules[1].program().verify()?;
    let (mut pair, mut random) = (
        Pair(rules.map(|rules| Machine::new(rules, Chance::seeded(seed)))),
        Generator::seeded(!seed),
    );
    pair.0.iter_mut().for_each(Machine::start);
    let (mut goes_on, mut plies) = (
        pair.agree()
            .map_err(|how| format!("seed {seed}: at the start, {how}"))?,
        0,
    );
    while goes_on && !pair.0[1].state.turn.over && plies < most {
        goes_on = pair
            .ply(&mut random)
            .map_err(|how| format!("seed {seed}: at ply {plies}, {how}"))?;
        plies += 1;
    }
    Ok(plies)
}
