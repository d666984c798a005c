//! Random play of a game in which every move adds a piece to a free site, and nothing else happens.
//!
//! The free sites are kept in a list, so no move is ever listed. Where a [`Watch`] stands in for every end rule, the
//! position is not even written until one of them may apply.

use super::watch::Watch;
use crate::ir::{
    Cond, CondForm, Features, MOVE_LIMIT, Machine, Move, MovesForm, Pattern, Placement, Played, Rules, Setting,
    TURN_LIMIT,
};
use crate::state::{Members, Place, Plane, Slot, accelerated};

/// More than there can be players, and a power of two.
const SEATS: usize = 32;

pub(super) struct Placer {
    placement: Placement,
    /// What each mover adds.
    pieces: [Slot; SEATS],
    /// Each with where its words begin in the machine's scratch space.
    watches: Vec<(Watch, usize)>,
    words: usize,
    /// The alarms that no watch stands in for.
    alarms: Vec<Cond>,
}

/// A site, and in the upper half the level at which its next piece will lie.
type Cell = u32;

impl Placer {
    pub(super) fn new(setting: &Setting, rules: &Rules, alarms: &[Cond]) -> Option<Self> {
        let ([phase], None) = (&rules.phases[..], rules.no_repeat) else { return None };
        let MovesForm::Placing(placement) = phase.play.form() else { return None };
        let bookkeeping = Features::LOOSE_SITES | Features::LARGE_PIECES | Features::HIDDEN | Features::TRACK_PROGRESS;
        if setting.has(bookkeeping) || placement.height > i16::MAX.into() {
            return None;
        }
        let mut placer = Self {
            placement: placement.clone(),
            pieces: [Slot::EMPTY; SEATS],
            watches: Vec::new(),
            words: 0,
            alarms: Vec::new(),
        };
        for mover in 1..=setting.players as usize {
            let what = placement.pieces[mover];
            placer.pieces[mover] =
                Slot { what, who: setting.pieces[usize::from(what)].owner as u8, count: 1, ..Slot::EMPTY };
        }
        // A watch for a short line also sees every longer one, so those come first.
        let mut alarms: Vec<_> = alarms.iter().map(|alarm| (needed_pattern(alarm), alarm)).collect();
        alarms.sort_by_key(|(pattern, _)| if let Some(Pattern::Line { length, .. }) = pattern { *length } else { 0 });
        let mut watched: Vec<&Pattern> = Vec::new();
        for (pattern, alarm) in alarms {
            if pattern.is_some_and(|pattern| watched.iter().any(|wider| wider.is_implied_by(pattern))) {
                continue;
            }
            let Some(watch) = pattern.and_then(|pattern| Watch::new(setting, placement, pattern)) else {
                placer.alarms.push(alarm.clone());
                continue;
            };
            let start = placer.words;
            placer.words += watch.words();
            placer.watches.push((watch, start));
            watched.extend(pattern);
        }
        Some(placer)
    }

    /// Plays on as far as it can, and tells whether it played any move.
    pub(super) fn play(&self, m: &mut Machine, path: &mut Vec<Played>, length: usize) -> bool {
        let Placement { template, ref sites, height, .. } = self.placement;
        let may_swap_later = m.setting.has(Features::SWAP_RULE) && m.state.turn.plies < m.setting.players;
        if may_swap_later || !m.is_calm(template.kind) || !m.state.turn.stalemated.is_empty() {
            return false;
        }
        let (mut free, mut words, before) =
            (std::mem::take(&mut m.scratch.cells), std::mem::take(&mut m.scratch.words), path.len());
        free.clear();
        if m.state.plane(Plane::OCCUPIED).iter().all(|&word| word == 0) {
            free.extend(sites.iter().map(|&site| Cell::from(site)));
        } else {
            let levels = sites.iter().map(|&site| (site, m.state.top(site).count));
            free.extend(
                levels
                    .filter(|&(_, level)| level < height)
                    .map(|(site, level)| Cell::from(site) | (level as Cell) << 16),
            );
        }
        self.catch_up(m, &mut words);
        while !free.is_empty() && path.len() < length && !m.state.turn.over && m.refuel() {
            let (first, most) = (path.len(), self.longest_run(m).min(length - path.len()));
            let (free, words) = (&mut free, &mut words[..]);
            let is_seen = match &self.watches[..] {
                [(Watch::Lines(lines), _)] => accelerated(
                    #[inline(always)]
                    || {
                        self.choose(
                            m,
                            path,
                            most,
                            free,
                            #[inline(always)]
                            |site, level, owner| lines.see(words, site, level, owner),
                        )
                    },
                ),
                _ => self.choose(m, path, most, free, |site, level, owner| self.see(words, site, level, owner)),
            };
            self.write_down(m, &path[first..]);
            let last = path[path.len() - 1];
            if is_seen || free.is_empty() || m.is_at_limit() || self.alarms.iter().any(|alarm| alarm.eval(m)) {
                m.conclude(last);
            } else {
                m.pass_turn(last);
            }
        }
        (m.scratch.cells, m.scratch.words) = (free, words);
        path.len() > before
    }

    /// How many moves may be chosen before the position has to be written.
    fn longest_run(&self, m: &Machine) -> usize {
        let turn = &m.state.turn;
        let takes_turns = turn.next != turn.mover && turn.next == turn.active.after(turn.mover);
        let room = (MOVE_LIMIT - turn.plies).min(TURN_LIMIT * m.setting.players - turn.number);
        if takes_turns && self.alarms.is_empty() { room.max(1) as usize } else { 1 }
    }

    /// Adds up to `most` moves to the path, and tells whether it stopped because a pattern was seen.
    #[inline(always)]
    fn choose(
        &self,
        m: &mut Machine,
        path: &mut Vec<Played>,
        most: usize,
        free: &mut Vec<Cell>,
        mut see: impl FnMut(usize, usize, usize) -> bool,
    ) -> bool {
        let (active, mut mover, mut generator) = (m.state.turn.active, m.mover(), m.chance.generator.clone());
        let (template, full) = (Played::of(self.placement.template), (self.placement.height as Cell) << 16);
        let (mut left, cells, mut is_seen) = (free.len(), &mut free[..], false);
        for _ in 0..most {
            let index = generator.below(left);
            let cell = cells[index];
            if cell + (1 << 16) >= full {
                left -= 1;
                cells[index] = cells[left];
            } else {
                cells[index] += 1 << 16;
            }
            path.push(template.at(cell as i16));
            is_seen = see((cell as Place).into(), cell as usize >> 16, self.pieces[mover as usize % SEATS].who.into());
            if is_seen || left == 0 {
                break;
            }
            mover = active.after(mover);
        }
        free.truncate(left);
        m.chance.generator = generator;
        is_seen
    }

    /// Makes the moves that were chosen, up to the end rules of the last one.
    fn write_down(&self, m: &mut Machine, chosen: &[Played]) {
        let Some((last, earlier)) = chosen.split_last() else { return };
        let (active, mut mover, mut previous) = (m.state.turn.active, m.mover(), 0);
        let additions = chosen.iter().map(|played| {
            let piece = self.pieces[mover as usize % SEATS];
            (previous, mover) = (mover, active.after(mover));
            (played.target() as Place, piece)
        });
        m.state.add_all(additions);
        let turn = &mut m.state.turn;
        // The earlier moves leave no trace but in the counts, and in who moved before the last.
        if let Some(before) =
            active.iter().find(|&player| active.after(player) == previous).filter(|_| !earlier.is_empty())
        {
            let count = earlier.len() as i32;
            (turn.prev, turn.mover, turn.next) = (before, previous, mover);
            (turn.plies, turn.number, turn.counter) =
                (turn.plies + count, turn.number + count, turn.counter.wrapping_add(count));
            (turn.moves_this_turn, turn.consecutive_passes) = (0, 0);
            (turn.run.mover, turn.run.length, turn.run.began_with_pass) = (before as u8, 1, false);
        }
        let (site, level) = (last.target(), m.state.top(last.target() as Place).count as i16 - 1);
        m.record(Move { mover: previous as u8, from: site, to: site, levels: [level; 2], ..self.placement.template });
    }

    /// Shows the watches the pieces that are already on the board.
    fn catch_up(&self, m: &Machine, words: &mut Vec<u64>) {
        words.clear();
        words.resize(self.words, 0);
        let layer = m.setting.layout.default_layer();
        for site in Members::of(m.state.plane(Plane::OCCUPIED)).take_while(|&site| layer.on_board(site)) {
            for (level, piece) in m.state.stack(site as Place).enumerate() {
                self.see(words, site as usize, level, piece.who.into());
            }
        }
    }

    #[inline]
    fn see(&self, words: &mut [u64], site: usize, level: usize, owner: usize) -> bool {
        self.watches
            .iter()
            .fold(false, |seen, (watch, start)| seen | watch.see(&mut words[*start..], site, level, owner))
    }
}

/// A pattern without which a condition cannot hold.
fn needed_pattern(cond: &Cond) -> Option<&Pattern> {
    match cond.form() {
        CondForm::Needs(pattern) => Some(pattern),
        CondForm::All(parts) => parts.iter().find_map(needed_pattern),
        _ => None,
    }
}
