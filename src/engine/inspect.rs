//! What agents and analyses ask about a game or a position.

use gdc_ir::Kind;
use gdc_ir::schema::{Features, List, Place, SiteSet, bits};
use gdc_runtime::Action;
use gdc_runtime::state::{Plane, mix};
use xxhash_rust::xxh3::xxh3_64;

use super::{Game, Listed, PlayError, Position};
use crate::Settings;
use crate::check::{Checked, Value};
use crate::source::Source;

/// What a player could do if it were their turn.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Prospects {
    pub(crate) moves: usize,
    pub(crate) captures: bool,
}

impl Game {
    /// One of the games that come with gdc, such as `chess`, with its options at their defaults.
    pub fn bundled(name: &str) -> Option<Game> {
        Game::compile(&Source::bundled(name)?, &Settings::new()).ok()
    }

    pub(crate) fn source(&self) -> &Source {
        self.description().sources.main()
    }

    /// The same for the same rules, however they are laid out or divided into defines. Models hold it, so it must not
    /// change. Of a match it covers only the match's own file.
    pub(crate) fn fingerprint(&self) -> u64 {
        fingerprint(&self.description().root)
    }

    /// Like [`Self::fingerprint`], and the same but for a match, of which it covers every game. Caches are keyed on it.
    pub(crate) fn digest(&self) -> u64 {
        self.0.stages.iter().map(|stage| fingerprint(&stage.game.description.root)).fold(self.fingerprint(), mix)
    }

    /// How many sites of the type played on the board has.
    pub(crate) fn site_count(&self) -> usize {
        self.setting().layout.default_layer().count()
    }

    pub(crate) fn hides_information(&self) -> bool {
        self.has(Features::HIDDEN)
    }

    /// Whether a move may turn out in more than one way, through chance or a rival's unseen choice.
    pub(crate) fn is_uncertain(&self) -> bool {
        self.has_chance() || self.has(Features::SIMULTANEOUS)
    }

    /// Whether a position holds anything that its mover may not know, such as the rolls to come.
    pub(crate) fn has_unknowns(&self) -> bool {
        self.is_uncertain() || self.hides_information()
    }

    pub(crate) fn is_simultaneous(&self) -> bool {
        self.has(Features::SIMULTANEOUS)
    }
}

fn fingerprint(checked: &Checked) -> u64 {
    let (written, parts) = match checked.written() {
        Value::List(items) => (String::new(), &items[..]),
        Value::Node(node) => (node.head.to_owned(), &node.args[..]),
        token => (format!("{token:?}"), &[][..]),
    };
    parts.iter().map(fingerprint).fold(xxh3_64(written.as_bytes()), mix)
}

impl<'g> Position<'g> {
    /// One of the moves that [`Self::move_count`] has just counted.
    #[inline]
    pub(crate) fn counted(&self, index: usize) -> Listed {
        self.machine.listing.moves[self.legal.as_ref().map_or(0, |legal| legal.start) + index]
    }

    /// A hash of the sites of a counted move, which does not depend on the ludeme that made it.
    #[inline]
    pub(crate) fn sites_key(&self, index: usize) -> u64 {
        let Listed { label, sites: [from, to], levels, .. } = self.counted(index);
        let numbers = if label.kind.is_pass() { [-2; 4] } else { [from, to, levels[0].max(0), levels[1].max(0)] };
        numbers.into_iter().fold(0, |key, number| key << 16 | u64::from(number as u16))
    }

    pub(crate) fn move_text(&self, index: usize) -> String {
        self.describe(self.shown(index))
    }

    /// The sites of the board that hold a piece.
    pub(crate) fn occupied(&self) -> SiteSet {
        self.state().board_sites(Plane::OCCUPIED, self.machine.schema.layout.default_layer())
    }

    fn places_in(&self, plane: Plane) -> impl Iterator<Item = Place> {
        let words = self.state().plane(plane).iter().enumerate();
        words.flat_map(|(index, &word)| bits(word).map(move |bit| (index * 64) as Place + bit as Place))
    }

    /// The pieces that a player has on the board and in hands, less those that are taken but not yet lifted.
    #[inline]
    pub(crate) fn piece_count(&self, player: usize) -> u32 {
        let (state, setting, own) = (self.state(), self.machine.schema, Plane::owner(player as i32));
        let standing = if setting.has(Features::STACKING) {
            let pieces = self.places_in(Plane::OCCUPIED).flat_map(|place| state.stack(place));
            pieces.filter(|piece| usize::from(piece.who) == player).count() as u32
        } else if setting.has(Features::COUNT) {
            self.places_in(own).map(|place| state.top(place).count.max(0) as u32).fold(0, u32::saturating_add)
        } else {
            state.plane(own).iter().map(|word| word.count_ones()).sum()
        };
        let layer = setting.layout.default_layer();
        let is_own = |&&site: &&i32| usize::from(state.top(layer.place(site)).who) == player;
        standing.saturating_sub(state.list(List::DOOMED).iter().filter(is_own).count() as u32)
    }

    /// A player and their team-mates.
    pub(crate) fn allies(&self, player: usize) -> impl Iterator<Item = usize> + use<> {
        self.state_view().side_of(player as i32).iter().map(|ally| ally as usize)
    }

    pub(crate) fn rivals(&self, player: usize) -> impl Iterator<Item = usize> + use<> {
        let side = self.state_view().side_of(player as i32);
        (1..=self.game.players()).filter(move |&other| !side.contains(other as i32))
    }

    /// A hash of who has how much on each site, which does not depend on the order that pieces are declared in.
    pub(crate) fn owners_key(&self) -> u64 {
        let state = self.state();
        let site = |key, place: Place| {
            let piles = state.stack(place).map(|piece| mix(piece.who.into(), piece.count as u64));
            piles.fold(mix(key, place.into()), mix)
        };
        self.places_in(Plane::OCCUPIED).fold(0, site)
    }

    /// A hash of the pieces, the scores and the mover.
    pub(crate) fn outcome_key(&self) -> u64 {
        let scores = (1..=self.game.players()).map(|player| self.score(player) as u64);
        scores.fold(mix(self.state().contents_key(), self.mover() as u64), mix)
    }

    /// A hash of all that decides the game from here, apart from the positions that may not be repeated.
    pub(crate) fn key(&self) -> u64 {
        self.state().key()
    }

    /// A hash of all that can decide the game from here, for searches that must be exact. It leaves out a roll that
    /// listing the moves has made, and how near the limit on length is (see [`Self::plies`] and [`Self::reached_limit`]).
    /// Other orders of the same moves give the same key unless the rules can tell them apart, so a search can meet cycles.
    pub(crate) fn exact_key(&self) -> u64 {
        let (m, stage) = (&self.machine, self.series.as_ref().map(|series| series.stage));
        let of_match = m.standing.iter().flat_map(|standing| standing.scores.iter().chain([&standing.games_played]));
        let numbers = m.ambient().into_iter().chain(of_match.copied()).map(|number| number as u64);
        numbers.chain(stage.map(|stage| stage as u64)).fold(m.state.exact_key(self.executable().memory), mix)
    }

    /// Lists a player's moves on `scratch`, which is any position of the same game.
    pub(crate) fn prospects(&self, player: usize, scratch: &mut Self) -> Result<Prospects, PlayError> {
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
        let mut prospects = Prospects::default();
        for index in 0..count {
            let kind = scratch.counted(index).label.kind;
            prospects.moves += usize::from(!matches!(kind, Kind::ForcedPass | Kind::BlockedPass));
            prospects.captures = prospects.captures || scratch.would_capture(index, player as i32);
        }
        Ok(prospects)
    }

    /// Whether a counted move's own actions remove a rival's piece, or land on one that does not stack.
    fn would_capture(&self, index: usize, player: i32) -> bool {
        let (view, schema) = (self.state_view(), self.schema());
        self.machine.listing.actions(&self.counted(index)).iter().any(|&action| {
            let victim = match action {
                Action::Move { to, .. } if !schema.has(Features::STACKING) => Some(to),
                _ => action.removes(),
            };
            let owner = victim.map_or(0, |place| i32::from(view.state.top(place).who));
            (1..=schema.players).contains(&owner) && !view.side_of(player).contains(owner)
        })
    }
}
