//! What agents and analyses ask about a position.

use gdc_ir::Kind;
use gdc_ir::schema::{Features, List, Place, SiteSet, bits};
use gdc_runtime::Action;
use gdc_runtime::state::{Plane, mix};

use super::Position;
use crate::{ListedMove, PlayError};

/// What a player could do if it were their turn.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mobility {
    /// How many moves they would have, not counting a pass for want of one.
    pub moves: usize,
    /// Whether any of those would take a rival's piece.
    pub captures: bool,
}

impl Position {
    /// One of the moves that [`Self::move_count`] has just counted, as the engine has it.
    ///
    /// # Panics
    ///
    /// It may, if the moves have not been counted since the position changed, or there are not so many.
    #[inline]
    pub fn listed_move(&self, index: usize) -> ListedMove {
        self.machine.listing.moves[self.legal.as_ref().map_or(0, |legal| legal.start) + index]
    }

    /// A hash of the sites of a counted move, which does not depend on the ludeme that made it.
    #[inline]
    pub fn sites_key(&self, index: usize) -> u64 {
        let ListedMove {
            label,
            sites: [from, to],
            levels,
            ..
        } = self.listed_move(index);
        let numbers = if label.kind.is_pass() {
            [-2; 4]
        } else {
            [from, to, levels[0].max(0), levels[1].max(0)]
        };
        numbers
            .into_iter()
            .fold(0, |key, number| key << 16 | u64::from(number as u16))
    }

    /// A counted move in words, as [`Self::describe`] gives it.
    pub fn move_text(&self, index: usize) -> String {
        self.describe(self.shown(index))
    }

    /// The sites of the board that hold a piece.
    pub fn occupied(&self) -> SiteSet {
        self.state()
            .board_sites(Plane::OCCUPIED, self.machine.schema.layout.default_layer())
    }

    fn places_in(&self, plane: Plane) -> impl Iterator<Item = Place> {
        let words = self.state().plane(plane).iter().enumerate();
        words.flat_map(|(index, &word)| {
            bits(word).map(move |bit| (index * 64) as Place + bit as Place)
        })
    }

    /// The pieces that a player has on the board and in hands, less those that are taken but not yet lifted.
    #[inline]
    pub fn piece_count(&self, player: usize) -> u32 {
        let (state, setting, own) = (
            self.state(),
            self.machine.schema,
            Plane::owner(player as i32),
        );
        let standing = if setting.has(Features::STACKING) {
            let pieces = self
                .places_in(Plane::OCCUPIED)
                .flat_map(|place| state.stack(place));
            pieces
                .filter(|piece| usize::from(piece.who) == player)
                .count() as u32
        } else if setting.has(Features::COUNT) {
            self.places_in(own)
                .map(|place| state.top(place).count.max(0) as u32)
                .fold(0, u32::saturating_add)
        } else {
            state.plane(own).iter().map(|word| word.count_ones()).sum()
        };
        let layer = setting.layout.default_layer();
        let is_own = |&&site: &&i32| usize::from(state.top(layer.place(site)).who) == player;
        standing.saturating_sub(state.list(List::DOOMED).iter().filter(is_own).count() as u32)
    }

    /// A player and their team-mates.
    pub fn allies(&self, player: usize) -> impl Iterator<Item = usize> + use<> {
        self.state_view()
            .side_of(player as i32)
            .iter()
            .map(|ally| ally as usize)
    }

    /// The players who are not on this one's team.
    pub fn rivals(&self, player: usize) -> impl Iterator<Item = usize> + use<> {
        let side = self.state_view().side_of(player as i32);
        (1..=self.game.players()).filter(move |&other| !side.contains(other as i32))
    }

    /// A hash of who has how much on each site, which does not depend on the order that pieces are declared in.
    pub fn owners_key(&self) -> u64 {
        let state = self.state();
        let site = |key, place: Place| {
            let piles = state
                .stack(place)
                .map(|piece| mix(piece.who.into(), piece.count as u64));
            piles.fold(mix(key, place.into()), mix)
        };
        self.places_in(Plane::OCCUPIED).fold(0, site)
    }

    /// A hash of the pieces, the scores and the mover.
    pub fn outcome_key(&self) -> u64 {
        let scores = (1..=self.game.players()).map(|player| self.score(player) as u64);
        scores.fold(mix(self.state().contents_key(), self.mover() as u64), mix)
    }

    /// A hash of all that decides the game from here, apart from the positions that may not be repeated.
    pub fn key(&self) -> u64 {
        self.state().key()
    }

    /// A hash of all that can decide the game from here, for searches that must be exact. It leaves out a roll that
    /// listing the moves has made, and how near the limit on length is (see [`Self::plies`] and [`Self::reached_limit`]).
    /// Other orders of the same moves give the same key unless the rules can tell them apart, so a search can meet cycles.
    pub fn exact_key(&self) -> u64 {
        let (m, stage) = (
            &self.machine,
            self.series.as_ref().map(|series| series.stage),
        );
        let of_match = m
            .standing
            .iter()
            .flat_map(|standing| standing.scores.iter().chain([&standing.games_played]));
        let numbers = m
            .ambient()
            .into_iter()
            .chain(of_match.copied())
            .map(|number| number as u64);
        numbers
            .chain(stage.map(|stage| stage as u64))
            .fold(m.state.exact_key(self.executable().memory), mix)
    }

    /// Lists a player's moves on `scratch`, which is any position of the same game.
    pub fn mobility(&self, player: usize, scratch: &mut Self) -> Result<Mobility, PlayError> {
        scratch.copy_untracked(self);
        if player != self.mover() {
            let turn = &mut scratch.machine.state.turn;
            // Nobody has just moved, so that no turn seems to be under way.
            (turn.prev, turn.mover, turn.moves_this_turn) = (turn.mover, player as i32, 0);
            (turn.next, scratch.legal) = (turn.active.after(player as i32), None);
        }
        let count = match scratch.move_count() {
            // The rules need not make sense out of turn.
            Err(error) if player != self.mover() && !error.is_timeout() => 0,
            count => count?,
        };
        let mut prospects = Mobility::default();
        for index in 0..count {
            let kind = scratch.listed_move(index).label.kind;
            prospects.moves += usize::from(!matches!(kind, Kind::ForcedPass | Kind::BlockedPass));
            prospects.captures = prospects.captures || scratch.would_capture(index, player as i32);
        }
        Ok(prospects)
    }

    /// Whether a counted move's own actions remove a rival's piece, or land on one that does not stack.
    fn would_capture(&self, index: usize, player: i32) -> bool {
        let (view, schema) = (self.state_view(), self.schema());
        self.machine
            .listing
            .actions(&self.listed_move(index))
            .iter()
            .any(|&action| {
                let victim = match action {
                    Action::Move { to, .. } if !schema.has(Features::STACKING) => Some(to),
                    _ => action.removes(),
                };
                let owner = victim.map_or(0, |place| i32::from(view.state.top(place).who));
                (1..=schema.players).contains(&owner) && !view.side_of(player).contains(owner)
            })
    }
}
