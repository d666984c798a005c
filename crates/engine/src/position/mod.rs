//! A game in progress.

mod explicit;
mod identity;
mod inspect;
mod joint;
mod measure;
mod notation;
mod outcomes;
mod perft;
mod random;
mod refusal;
mod result;
mod roles;
mod saved;
mod secrets;
mod series;
mod transposition;
mod typed;
mod undo;
mod view;
mod watch;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use gdc_codegen::{Listing, Machine};
use gdc_ir::Local;
use gdc_ir::schema::{Features, Setting};
use gdc_runtime::state::State;
use gdc_runtime::{Action, Chance, Fault};

use self::secrets::Knowledge;
use self::series::Series;
use self::undo::Frame;
use crate::game::{Compiled, Executable};
use crate::{Game, ListedMove, Move, PlayError, StateView};

pub use explicit::ChanceNode;
pub use inspect::Mobility;
pub use notation::place_name;
pub(crate) use notation::{is_kind_of_move, move_name, site_name};
pub use outcomes::Outcomes;

pub use saved::SavedPosition;
pub(crate) use secrets::Shown;
pub use secrets::{Belief, SeenMove, View};
pub use transposition::Keys;
pub use view::Site;

/// The values of the ambient locals, which last from move to move.
pub(crate) type Ambient = [i32; Local::AMBIENT as usize];

/// A game in progress: what is on the board, who is to move, and the generator for its dice.
///
/// A move is named by its index among the legal ones, which are worked out when first asked for. A player who has no
/// move has one pass. Where players move at once, they choose one after another, and the last choice plays them all.
///
/// ```
/// # use gdc::{Game, Settings, Source};
/// # let game = Game::compile(&Source::bundled("tic-tac-toe").unwrap(), &Settings::new())?;
/// let mut position = game.start(7)?;
/// let centre = position.moves()?.iter().position(|choice| choice.to() == Some(4));
/// position.play(centre.expect("the centre is empty"))?;
/// assert_eq!((position.mover(), position.move_count()?), (2, 8));
/// position.playout()?;
/// assert!(position.ranking().is_some());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Position {
    /// It borrows from `game`: see [`Game::pinned`].
    pub(crate) machine: Machine<'static>,
    /// Where the legal moves are among the machine's, once they are listed.
    pub(crate) legal: Option<Range<usize>>,
    /// The choices already made in a round of simultaneous moves.
    pub(crate) chosen: Vec<ListedMove>,
    /// Chance as it was before the moves of those players and of the mover were listed, if the game has any.
    rolls: Vec<Chance>,
    pub(crate) series: Option<Box<Series>>,
    /// Every move since the start, for error messages.
    pub(crate) path: Vec<Move>,
    knowledge: Knowledge,
    undo: Vec<Frame>,
    spare: Vec<Listing>,
    /// Last, so that it is dropped after all that borrows from it.
    pub(crate) game: Game,
}

/// The copy has no moves to undo.
impl Clone for Position {
    fn clone(&self) -> Self {
        let mut machine = self.machine.clone();
        machine.state.forget();
        machine.audit_soon();
        let (chosen, series, path) = (self.chosen.clone(), self.series.clone(), self.path.clone());
        Self {
            game: self.game.clone(),
            machine,
            legal: self.legal.clone(),
            chosen,
            rolls: self.rolls.clone(),
            series,
            path,
            knowledge: self.knowledge.clone(),
            undo: Vec::new(),
            spare: Vec::new(),
        }
    }

    /// Reuses this position's memory, which makes it the quick way to start many playouts.
    #[inline]
    fn clone_from(&mut self, other: &Self) {
        self.copy_untracked(other);
        if !matches!(other.knowledge, Knowledge::Untracked) {
            self.knowledge = other.knowledge.clone();
        }
    }
}

impl Game {
    /// The rules, for the machine of a position that holds a clone of this game. A position changes its machine in the
    /// hottest loops and swaps it between the games of a match, which rules out a cell for self-references.
    ///
    /// Private to this module, and no method hands out the `'static` lifetime.
    fn pinned(&self) -> &'static Compiled {
        // SAFETY: the rules are behind an `Arc`, so they never move or change. The only references that are kept are
        // those in `Position::machine`, and `Position::game` keeps the same `Arc` alive for longer than that field.
        unsafe { &*Arc::as_ptr(&self.0) }
    }

    /// The first position. The seed decides every roll and random move from there on.
    pub fn start(&self, seed: u64) -> Result<Position, PlayError> {
        self.start_with(Chance::seeded(seed))
    }

    /// The first position, with chance drawn from a source of the caller's.
    pub fn start_with(&self, chance: Chance) -> Result<Position, PlayError> {
        // No timeout, since an analysis would take that for the end of one part of its work, and go on.
        if self.1.as_ref().is_some_and(|budget| !budget.charge(0)) {
            return Err(PlayError::misuse("the game's budget is spent".to_owned()));
        }
        let mut position = Position::blank(self, chance);
        position.begin().map(|()| position)
    }
}

impl Position {
    /// With an empty board, before the start rules.
    fn blank(game: &Game, chance: Chance) -> Self {
        let mut machine = Machine::new(&game.pinned().opening().rules, chance);
        let series = game.is_match().then(|| Series::begin(&mut machine));
        machine.budget.clone_from(&game.1);
        let (chosen, rolls, path, knowledge, undo, spare) = Default::default();
        Self {
            game: game.clone(),
            machine,
            legal: None,
            chosen,
            rolls,
            series,
            path,
            knowledge,
            undo,
            spare,
        }
    }

    fn begin(&mut self) -> Result<(), PlayError> {
        self.machine.start();
        self.checked()?;
        self.knowledge = Knowledge::at_start(self);
        Ok(())
    }

    /// Becomes a copy of another position, but for what its players know.
    #[inline]
    pub fn copy_untracked(&mut self, other: &Self) {
        if !std::ptr::eq(self.machine.rules, other.machine.rules)
            || other.series.is_some()
            || other.is_simultaneous()
        {
            self.copy_whole_machine(other);
        } else {
            self.machine.copy_from(&other.machine);
        }
        self.legal.clone_from(&other.legal);
        if !(self.rolls.is_empty() && other.rolls.is_empty()) {
            self.rolls.clone_from(&other.rolls);
        }
        self.path.clone_from(&other.path);
        self.undo.clear();
        self.stop_tracking();
    }

    fn copy_whole_machine(&mut self, other: &Self) {
        if !Arc::ptr_eq(&self.game.0, &other.game.0) {
            *self = other.clone();
            return;
        }
        self.machine = other.machine.clone();
        self.machine.state.forget();
        self.machine.audit_soon();
        self.series.clone_from(&other.series);
        self.chosen.clone_from(&other.chosen);
    }

    /// The game that this is a position of.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Who is to move, from 1. Once the game is over, who moved last.
    #[inline]
    pub fn mover(&self) -> usize {
        if self.is_simultaneous() {
            self.chooser().unwrap_or(1) as usize
        } else {
            self.state().turn.mover as usize
        }
    }

    /// Whether the game, or the whole match, has ended.
    #[inline]
    pub fn is_over(&self) -> bool {
        self.machine.state.turn.over
    }

    /// How many moves have been played.
    #[inline]
    pub fn plies(&self) -> usize {
        self.path.len()
    }

    /// The moves that have been played.
    pub fn history(&self) -> &[Move] {
        &self.path
    }

    /// How many legal moves there are; 0 once the game is over.
    #[inline]
    pub fn move_count(&mut self) -> Result<usize, PlayError> {
        self.list().map(|legal| legal.len())
    }

    /// The legal moves, no two of them equal. Asking again gives the same list, under the same roll.
    pub fn moves(&mut self) -> Result<Vec<Move>, PlayError> {
        let mut earlier: HashMap<Move, usize> = HashMap::new();
        let numbered = |plain: Move| {
            plain.with_variant(
                *earlier
                    .entry(plain)
                    .and_modify(|nth| *nth += 1)
                    .or_default(),
            )
        };
        Ok(self
            .listed()?
            .iter()
            .map(|&listed| Move::of(listed))
            .map(numbered)
            .collect())
    }

    /// One of the moves that [`Self::move_count`] has just counted, as [`Self::moves`] gives it.
    #[inline]
    pub(crate) fn shown(&self, index: usize) -> Move {
        let plain = Move::of(self.listed_move(index));
        plain.with_variant(
            (0..index)
                .filter(|&earlier| Move::of(self.listed_move(earlier)) == plain)
                .count(),
        )
    }

    /// Like [`Self::play`] but quicker, since neither this move nor any before it can then be undone.
    #[inline]
    pub fn advance(&mut self, index: usize) -> Result<(), PlayError> {
        self.choose(index)?;
        self.forget_undo();
        self.make(index)
    }

    /// A copy with another state of the same game, to look at or draw. Nothing checks that play could reach it.
    #[must_use]
    pub fn showing(&self, state: State) -> Self {
        let mut copy = self.clone();
        copy.machine.state = state;
        copy.unlist();
        copy
    }

    /// The error for a fault that an evaluator has met in this game's rules.
    pub fn fault(&self, fault: Fault) -> PlayError {
        self.blame(fault, self.executable(), self.executable())
    }

    /// Whether some but not all have chosen in a round of simultaneous moves.
    pub fn is_mid_round(&self) -> bool {
        !self.chosen.is_empty()
    }

    /// Runs `body`, which plays moves, and gives the actions that they performed.
    pub fn traced<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> (T, Vec<Action>) {
        self.machine.begin_trace();
        let result = body(self);
        (result, self.machine.end_trace())
    }

    /// All that is on the board, secrets included.
    #[inline]
    pub fn state(&self) -> &State {
        &self.machine.state
    }

    /// The state with its schema.
    #[inline]
    pub fn state_view(&self) -> StateView<'_> {
        StateView {
            schema: self.machine.schema,
            state: &self.machine.state,
        }
    }

    /// That of the game being played, which in a match is one of its games.
    #[inline]
    pub fn schema(&self) -> &Setting {
        self.machine.schema
    }

    /// [`Self::schema`], to keep while the position changes.
    pub fn shared_schema(&self) -> Arc<Setting> {
        Arc::clone(&self.machine.rules.program().schema)
    }

    /// How the game that is being played should look, if its text says.
    pub fn graphics(&self) -> Option<&crate::graphics::Graphics> {
        self.executable().description.graphics()
    }

    /// Which game of a match is being played, and otherwise 0.
    #[inline]
    pub(crate) fn stage(&self) -> usize {
        self.series.as_ref().map_or(0, |series| series.stage)
    }

    pub(crate) fn executable(&self) -> &Executable {
        let compiled = &self.game.0;
        self.series
            .as_ref()
            .map_or(&compiled.main, |series| &compiled.stages[series.stage].game)
    }

    /// The steps that the rules' loops have taken, as a measure of work that does not depend on the clock.
    pub fn effort(&self) -> u64 {
        self.machine.effort()
    }

    /// The legal moves, as the machine has them.
    #[inline]
    pub fn listed(&mut self) -> Result<&[ListedMove], PlayError> {
        self.list().map(|legal| &self.machine.listing.moves[legal])
    }

    #[inline]
    pub(crate) fn list(&mut self) -> Result<Range<usize>, PlayError> {
        if let Some(legal) = &self.legal {
            return Ok(legal.clone());
        }
        let legal = if self.is_over() {
            0..0
        } else {
            if self.machine.schema.has(Features::CHANCE) {
                self.rolls.truncate(self.chosen.len());
                self.rolls.push(self.machine.chance.clone());
            }
            self.machine.list(self.mover() as i32)
        };
        self.checked()?;
        Ok(self.legal.insert(legal).clone())
    }

    #[inline]
    pub(crate) fn unlist(&mut self) {
        self.legal = None;
        if self.chosen.is_empty() {
            self.machine.listing.clear();
        }
    }

    #[inline]
    fn choose(&mut self, index: usize) -> Result<(ListedMove, Range<usize>), PlayError> {
        let legal = self.list()?;
        let listed = self.machine.listing.moves[legal.clone()]
            .get(index)
            .copied();
        listed
            .map(|listed| (listed, legal.clone()))
            .ok_or_else(|| PlayError::no_such_move(index, legal.len()))
    }

    /// Plays one of the moves that are listed.
    #[inline]
    fn make(&mut self, index: usize) -> Result<(), PlayError> {
        let (listed, shown) = (self.listed_move(index), self.shown(index));
        match self.knowledge {
            Knowledge::Untracked => self.carry_out(listed, shown),
            _ => self.witnessed(index, |position| position.carry_out(listed, shown)),
        }
    }

    #[inline]
    fn carry_out(&mut self, listed: ListedMove, shown: Move) -> Result<(), PlayError> {
        self.path.push(shown);
        if self.is_simultaneous() {
            self.chosen.push(listed);
            if self.chooser().is_none() {
                self.machine
                    .play_together(&std::mem::take(&mut self.chosen));
            }
        } else {
            self.machine.play(listed);
        }
        self.unlist();
        self.checked()?;
        if self.series.is_some() && self.is_over() {
            self.next_game()
        } else {
            Ok(())
        }
    }

    #[inline]
    pub(crate) fn is_simultaneous(&self) -> bool {
        self.machine.schema.has(Features::SIMULTANEOUS)
    }

    /// Whether the position is more than its machine.
    #[inline]
    fn is_unusual(&self) -> bool {
        self.series.is_some()
            || self.is_simultaneous()
            || !matches!(self.knowledge, Knowledge::Untracked)
    }

    fn is_tracked(&self) -> bool {
        matches!(self.knowledge, Knowledge::Tracked(_))
    }

    /// Who has still to choose in this round of simultaneous moves.
    fn chooser(&self) -> Option<i32> {
        self.machine.state.turn.active.iter().nth(self.chosen.len())
    }

    /// Fails if a rule has since the last call.
    #[inline]
    pub(crate) fn checked(&mut self) -> Result<(), PlayError> {
        self.machine
            .take_fault()
            .map_err(|fault| self.blame(*fault, self.executable(), self.executable()))
    }

    /// The fault's origin is one of those of `lowered`, and its text is in the sources of `written_in`.
    #[cold]
    pub(crate) fn blame(
        &self,
        fault: Fault,
        lowered: &Executable,
        written_in: &Executable,
    ) -> PlayError {
        let moves: Vec<String> = self
            .path
            .iter()
            .map(|&played| self.short_text(played))
            .collect();
        let span = lowered.description.span(fault.origin);
        PlayError::fault(fault, span, written_in.description.sources(), &moves)
    }
}
