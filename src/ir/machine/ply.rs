//! The course of a game: the start, the legal moves, and everything that follows a move until the next one.

use std::ops::Range;

use super::apply::Spelt;
use super::listing::Listing;
use super::{Action, Kind, Link, Machine, Move, Played};
use crate::ir::{Features, Moves, Phase, PhaseChange};
use crate::state::{EndCause, LastMove, List, Scope, Tally};

/// A game is drawn when each player has had this many turns, or after this many moves.
pub(crate) const TURN_LIMIT: i32 = 1250;
pub(crate) const MOVE_LIMIT: i32 = 10_000;

impl<'g> Machine<'g> {
    /// Sets up the starting position on an empty board.
    pub(crate) fn start(&mut self) {
        let (setting, rules) = (self.setting, self.rules);
        for player in 1..=setting.players {
            let phase = rules.phases.iter().position(|phase| phase.starter.is_none_or(|starter| starter == player));
            self.state.set_tally(Tally::Phase, player, phase.unwrap_or(0) as i32);
        }
        setting.each_piece().filter(|(_, piece)| piece.domino.is_some()).for_each(|(what, _)| {
            self.state.append(List::BONEYARD, what);
        });
        rules.start.iter().for_each(|rule| rule(self));
        if setting.has(Features::STARTING) {
            let layer = setting.layout.default_layer();
            for site in 0..layer.count() as i32 {
                self.state.append(List::STARTING, self.top(layer, site).what.into());
            }
        }
        for site in setting.dice.iter().flat_map(|dice| dice.sites.clone()) {
            self.set_die_value(site, self.face_showing(site));
        }
        self.total_dice();
        for (feature, scope) in [(Features::POSITIONS, Scope::Game), (Features::POSITIONS_IN_TURN, Scope::Turn)] {
            if setting.has(feature) {
                self.state.extend_history(scope, self.state.turn.hash);
            }
        }
    }

    /// Performs an action of the start rules. Until the first move, `(last To)` is where the last of them went.
    pub(crate) fn set_up(&mut self, action: Action) {
        self.perform(action);
        let [from, to] = action.ends().map_or([-1; 2], |ends| ends.map(|(at, _)| self.setting.layout.site_at(at).1));
        self.state.turn.record(
            0,
            LastMove { from, to, level_from: 0, level_to: 0, on: [self.setting.board.default_type; 2], is_pass: false },
        );
    }

    #[inline(always)]
    pub(crate) fn phase_number(&self, player: i32) -> usize {
        if self.rules.phases.len() == 1 { 0 } else { self.state.tally(Tally::Phase, player).max(0) as usize }
    }

    #[inline(always)]
    fn phase_of(&self, player: i32) -> &'g Phase {
        &self.rules.phases[self.phase_number(player)]
    }

    /// The rule that gives a player's moves in their present phase.
    #[inline]
    pub(crate) fn play_rule(&self, player: i32) -> &'g Moves {
        &self.phase_of(player).play
    }

    /// Whether the rule of the mover's phase has a move to a site.
    #[inline]
    pub(crate) fn attacks(&mut self, site: i32) -> bool {
        match self.rules.pace.attacks.get(self.phase_number(self.mover())) {
            Some(attack) => attack(self, site),
            None => self.can_reach(self.play_rule(self.mover()), site),
        }
    }

    /// Adds the mover's legal moves to the machine's, and tells where they are. There is at least a forced pass.
    pub(crate) fn list_legal(&mut self) -> Range<usize> {
        let base = self.moves.len();
        self.listing_as(Listing::LAZY, |m| {
            m.generate_candidates();
            if m.filters_moves() {
                m.retain(base, Self::is_allowed);
            }
            if m.moves.len() == base {
                m.offer_built(Move::of(Kind::ForcedPass, true), m.actions.len());
            }
        });
        base..self.moves.len()
    }

    #[inline]
    pub(super) fn generate_candidates(&mut self) {
        let (base, rule) = (self.moves.len(), self.play_rule(self.mover()));
        if self.setting.has(Features::PIN) {
            self.exactly(|m| rule.generate(m));
            self.unlist_pinned(base);
        } else {
            rule.generate(self);
        }
        if self.may_swap() {
            self.offer_swap();
        }
    }

    /// Finds out whether the mover has a move, and notes it.
    fn judge_stalemate(&mut self) {
        if !self.state.turn.active.is_empty() {
            let can_move = self.may_swap() || self.can_move(self.play_rule(self.mover()));
            self.state.turn.stalemated.set(self.mover(), !can_move);
        }
    }

    /// What `(no Moves Next)` asks. It also stores the answer, and is false when asked from within itself.
    pub(crate) fn next_is_stalemated(&mut self) -> bool {
        if self.asking.next_can_move {
            return false;
        }
        let turn = &mut self.state.turn;
        let seats = (turn.prev, turn.mover, turn.next);
        if !turn.over && !turn.active.is_empty() {
            (turn.prev, turn.mover, turn.next) = (turn.mover, turn.next, turn.active.after(turn.next));
        }
        self.asking.next_can_move = true;
        self.judge_stalemate();
        self.asking.next_can_move = false;
        let turn = &mut self.state.turn;
        (turn.prev, turn.mover, turn.next) = seats;
        turn.stalemated.contains(turn.next)
    }

    /// Plays a listed move, with its links up to `until` (0 for all), through to the next player's turn to move.
    pub(crate) fn play(&mut self, listed: Move, until: u32) {
        self.make(listed, until);
        self.conclude(Played::of(listed));
    }

    /// Everything that a move does before the end rules are tried.
    #[inline]
    pub(super) fn make(&mut self, listed: Move, until: u32) {
        if self.is_calm(listed.kind) {
            self.apply(listed, until);
        } else {
            self.reset_and_apply(listed, until);
        }
        if self.setting.has(Features::AUTOMOVE | Features::GRAVITY) {
            self.make_forced_moves();
            self.drop_pieces();
        }
    }

    /// Whether the move before left nothing that has to be reset when this one is made.
    #[inline(always)]
    pub(crate) fn is_calm(&self, kind: Kind) -> bool {
        let turn = &self.state.turn;
        !kind.is_pass()
            && turn.decided == -1
            && !turn.mover_is_stalemated()
            && self.state.list(List::PENDING).is_empty()
    }

    fn reset_and_apply(&mut self, listed: Move, until: u32) {
        let spelt = self.spell(listed, until);
        let mover = self.mover();
        self.state.turn.decided = -1;
        self.state.turn.stalemated.set(mover, false);
        match listed.kind {
            // Ludii oddity: the pass that a blocked roll gives is a move, so its player is not stalemated.
            Kind::ForcedPass if listed.chain == 0 && !self.setting.has(Features::PIN) => {
                self.state.turn.stalemated.set(mover, true)
            }
            Kind::ForcedPass if self.link(listed.chain).is_some_and(|last| matches!(last.link, Link::Rolled)) => {}
            Kind::ForcedPass | Kind::Pass => self.judge_stalemate(),
            _ => {}
        }
        self.state.clear(List::PENDING);
        self.apply_spelt(listed, spelt);
        self.actions.truncate(spelt.start);
    }

    /// Plays a listed move, and tells whether its player goes on to make another.
    pub(crate) fn play_within_turn(&mut self, listed: Move, until: u32) -> bool {
        let mover = self.mover();
        self.play(listed, until);
        self.mover() == mover && !self.state.turn.over
    }

    /// Adds a player's moves in a game of simultaneous moves. They are built at once, since others come before them.
    pub(crate) fn list_simultaneous(&mut self, player: i32) -> Range<usize> {
        let listed = self.aside(self.play_rule(player));
        self.retain(listed.start, |_, listed| i32::from(listed.mover) == player);
        if self.moves.len() == listed.start {
            self.offer_built(Move { mover: player as u8, ..Move::of(Kind::ForcedPass, true) }, self.actions.len());
        }
        listed.start..self.moves.len()
    }

    /// Plays one move of each player as a single move of everybody.
    pub(crate) fn play_together(&mut self, chosen: &[Move]) {
        let start = self.actions.len();
        for &listed in chosen {
            self.spell(listed, 0);
        }
        let waits = |action: &Action| matches!(action, Action::Then(rule) if self.rules.after_all_moves.contains(rule));
        self.actions[start..].sort_by_key(waits);
        let consequences = start + self.actions[start..].partition_point(|action| !waits(action));
        let kind = if chosen.iter().all(|listed| listed.kind.is_pass()) { Kind::Pass } else { Kind::Effect };
        let together = Move { mover: self.setting.everybody() as u8, ..Move::of(kind, true) };
        self.state.turn.decided = -1;
        self.state.clear(List::PENDING);
        self.apply_spelt(together, Spelt { start, consequences, end: self.actions.len() });
        self.actions.truncate(start);
        self.conclude(Played::of(together));
        if kind == Kind::Pass && !self.state.turn.over && !self.setting.has(Features::PASSING_ALLOWED) {
            self.call_off(EndCause::AllPassed);
        }
    }

    /// The end rules, the limits, phase changes and the next mover.
    pub(crate) fn conclude(&mut self, listed: Played) {
        let mover = self.mover();
        if let Some(end) = &self.phase_of(mover).end {
            self.run_end_rules(end);
        }
        if let Some(end) = self.rules.end.as_ref().filter(|_| !self.state.turn.over) {
            self.run_end_rules(end);
        }
        if self.is_at_limit() && !self.state.turn.active.is_empty() {
            self.call_off(EndCause::Limit);
        }
        if self.rules.phases.len() > 1 && !self.state.turn.active.is_empty() {
            self.change_phases();
        }
        if self.setting.has(Features::HISTORY | Features::VISITED | Features::DICE) {
            self.keep_records(listed);
        }
        self.pass_turn(listed);
    }

    /// Whether the game has gone on for so long that it is drawn.
    #[inline]
    pub(crate) fn is_at_limit(&self) -> bool {
        self.state.turn.number >= TURN_LIMIT * self.setting.players || self.state.turn.plies >= MOVE_LIMIT
    }

    #[inline(always)]
    pub(crate) fn pass_turn(&mut self, listed: Played) {
        let turn = &mut self.state.turn;
        let mover = turn.mover;
        (turn.prev, turn.counter) = (mover, turn.counter.wrapping_add(1));
        if turn.active.is_empty() {
            turn.over = true;
            return;
        }
        turn.mover = turn.next;
        if turn.mover == mover && listed.kind != Kind::SwapPlayers {
            turn.moves_this_turn += 1;
        } else {
            (turn.moves_this_turn, turn.number) = (0, turn.number + 1);
        }
        turn.next = turn.active.after(turn.mover);
        turn.consecutive_passes = if listed.kind.is_pass() { turn.consecutive_passes + 1 } else { 0 };
    }

    pub(super) fn change_phases(&mut self) {
        for player in 1..=self.setting.players {
            if let Some(next) = self.next_phase(player) {
                self.state.set_tally(Tally::Phase, player, next as i32);
            }
        }
    }

    /// The phase that a player now goes on to, if any.
    #[inline(always)]
    fn next_phase(&mut self, player: i32) -> Option<usize> {
        let changes = &self.phase_of(player).changes;
        if changes.is_empty() { None } else { self.first_change(player, changes) }
    }

    fn first_change(&mut self, player: i32, changes: &[PhaseChange]) -> Option<usize> {
        let everybody = self.setting.everybody();
        changes.iter().find_map(|change| {
            let who = change.who.eval(self);
            ((who == everybody || who == player) && change.when.eval(self)).then(|| {
                // Ludii oddity: when everybody goes on to the next phase, it is the one after the mover's.
                let current = self.state.tally(Tally::Phase, if who == everybody { self.mover() } else { player });
                change.to.unwrap_or((current as usize + 1) % self.rules.phases.len())
            })
        })
    }

    pub(super) fn keep_records(&mut self, listed: Played) {
        let setting = self.setting;
        if !setting.has(Features::HISTORY | Features::VISITED) {
            return self.total_dice();
        }
        let turn = self.state.turn;
        let opened_turn = turn.mover != turn.prev;
        if setting.has(Features::CYCLES) || (setting.has(Features::POSITIONS) && opened_turn) {
            self.state.extend_history(Scope::Game, turn.hash);
        }
        if setting.has(Features::SITUATIONS) && opened_turn {
            self.state.extend_history(Scope::Game, self.state.situation_hash());
        }
        for situational in [false, true] {
            if setting.has(if situational { Features::SITUATIONS_IN_TURN } else { Features::POSITIONS_IN_TURN }) {
                if opened_turn {
                    self.state.clear_history(Scope::Turn);
                }
                self.state
                    .extend_history(Scope::Turn, if situational { self.state.situation_hash() } else { turn.hash });
            }
        }
        if setting.has(Features::VISITED) && !turn.active.is_empty() {
            if turn.mover == turn.next {
                for site in listed.ends().into_iter().filter(|&site| site >= 0) {
                    self.state.include(List::VISITED, site.into());
                }
            } else {
                self.state.clear(List::VISITED);
            }
        }
        if setting.has(Features::DICE) {
            self.total_dice();
        }
    }
}
