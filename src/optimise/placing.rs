//! Random play of a game in which every move adds a piece to a free site, and nothing else happens.
//!
//! The free sites are kept in a list, so no move is ever listed, and the end rules run only when a [`Watch`] says that
//! they may apply.

use super::watch::Watch;
use crate::ir::{Action, Cond, CondForm, Features, Machine, Move, MovesForm, Placement, Played, Rules, Setting};
use crate::state::Place;

pub(super) struct Placer {
    placement: Placement,
    /// Each with where its words begin in the machine's scratch space.
    watches: Vec<(Watch, usize)>,
    words: usize,
    /// The alarms that no watch stands in for.
    alarms: Vec<Cond>,
}

impl Placer {
    pub(super) fn new(setting: &Setting, rules: &Rules, alarms: &[Cond]) -> Option<Self> {
        let ([phase], None) = (&rules.phases[..], rules.no_repeat) else { return None };
        let MovesForm::Placing(placement) = phase.play.form() else { return None };
        if setting.has(Features::LOOSE_SITES | Features::LARGE_PIECES | Features::HIDDEN | Features::TRACK_PROGRESS) {
            return None;
        }
        let (mut patterns, mut unwatched) = (Vec::new(), Vec::new());
        for alarm in alarms {
            match needed_pattern(alarm) {
                Some(pattern) => patterns.push((pattern, alarm)),
                None => unwatched.push(alarm.clone()),
            }
        }
        // A watch for a short line also sees every longer one.
        let (mut watches, mut words) = (Vec::new(), 0);
        for (index, &(pattern, alarm)) in patterns.iter().enumerate() {
            let covers = |(other, (wider, _)): (usize, &(&crate::ir::Pattern, _))| {
                wider.is_implied_by(pattern) && (other < index || !pattern.is_implied_by(wider))
            };
            match Watch::new(setting, placement, pattern) {
                Some(_) if patterns.iter().enumerate().any(covers) => {}
                Some(watch) => {
                    words += watch.words();
                    watches.push((watch, words));
                }
                None => unwatched.push(alarm.clone()),
            }
        }
        let watches =
            watches.into_iter().map(|(watch, end)| (end - watch.words(), watch)).map(|(start, watch)| (watch, start));
        Some(Self { placement: placement.clone(), watches: watches.collect(), words, alarms: unwatched })
    }

    /// Plays on as far as it can, and tells whether it played any move.
    pub(super) fn play(&self, m: &mut Machine, path: &mut Vec<Played>, length: usize) -> bool {
        let Placement { template, ref sites, height, ref pieces } = self.placement;
        let may_swap_later = m.setting.has(Features::SWAP_RULE) && m.state.turn.plies < m.setting.players;
        if may_swap_later || !m.is_calm(template) || !m.state.turn.stalemated.is_empty() {
            return false;
        }
        let (mut free, mut words) = std::mem::take(&mut m.scratch);
        free.clear();
        free.extend(sites.iter().copied().filter(|&site| m.state.top(site).count < height));
        let any = !free.is_empty();
        if any {
            self.catch_up(m, &mut words);
        }
        while !free.is_empty() && path.len() < length {
            let (index, mover) = (m.chance.uniform(free.len()), m.mover());
            let (site, what) = (free[index], pieces[mover as usize]);
            let level = m.state.top(site).count;
            if level + 1 >= height {
                free.swap_remove(index);
            }
            m.perform(Action::add(site, what));
            let made =
                Move { mover: mover as u8, from: site as i16, to: site as i16, levels: [level as i16; 2], ..template };
            m.record(made);
            path.push(Played::of(made));
            let is_seen = self.see(&mut words, site, level, m.setting.pieces[usize::from(what)].owner as u8);
            if is_seen || free.is_empty() || m.is_at_limit() || self.alarms.iter().any(|alarm| alarm.eval(m)) {
                m.conclude(made);
                if m.state.turn.over {
                    break;
                }
            } else {
                m.pass_turn(made);
            }
            if !self.alarms.is_empty() && !m.refuel() {
                break;
            }
        }
        m.scratch = (free, words);
        any
    }

    /// Shows the watches the pieces that are already on the board.
    fn catch_up(&self, m: &Machine, words: &mut Vec<u64>) {
        words.clear();
        words.resize(self.words, 0);
        let layer = m.setting.layout.default_layer();
        let occupied = crate::state::Members::of(m.state.plane(crate::state::Plane::OCCUPIED));
        for site in occupied.take_while(|&site| layer.on_board(site)).map(|site| site as Place) {
            for (level, piece) in (0..).zip(m.state.stack(site)) {
                self.see(words, site, level, piece.who);
            }
        }
    }

    #[inline]
    fn see(&self, words: &mut [u64], site: Place, level: i32, owner: u8) -> bool {
        self.watches
            .iter()
            .fold(false, |seen, (watch, start)| seen | watch.see(&mut words[*start..], site, level, owner))
    }
}

/// A pattern without which a condition cannot hold.
fn needed_pattern(cond: &Cond) -> Option<&crate::ir::Pattern> {
    match cond.form() {
        CondForm::Needs(pattern) => Some(pattern),
        CondForm::All(parts) => parts.iter().find_map(needed_pattern),
        _ => None,
    }
}
