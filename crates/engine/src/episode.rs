//! One game as a learner plays it: by action numbers, with observations, and within a cap on its length.

use gdc_ir::EndCause;
use serde::{Deserialize, Serialize};

use crate::{ChanceNode, Game, Numbered, PlayError, Position, SavedPosition};

/// How many legal actions an error names.
const NAMED: usize = 8;

/// A position whose moves are always listed and [numbered](crate::ActionSpace), and in which chance may move like a
/// player. It speaks of *seats*, from 1, which stay with whoever began there when the rules swap players.
///
/// ```
/// use gdc::Episode;
///
/// let game = gdc::Game::bundled("backgammon").expect("it is bundled");
/// let mut episode = Episode::explicit(&game)?.capped(100);
/// assert_eq!(episode.chance().expect("a die is rolled first").outcomes().count(), 6);
/// while !episode.is_over() {
///     let first = episode.legal_actions()?.next().expect("someone is to move");
///     episode.play(first)?;
/// }
/// assert_eq!((episode.is_truncated(), episode.value(1)), (true, 0.5));
/// # Ok::<(), gdc::PlayError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Episode {
    position: Position,
    legal: Vec<Numbered>,
    node: Option<Box<ChanceNode>>,
    is_explicit: bool,
    max_plies: usize,
    /// A rule has failed, after which the position means nothing.
    fault: Option<PlayError>,
}

/// An [`Episode`] without its game, for any format of `serde`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedEpisode {
    /// Its version is that of the whole.
    position: SavedPosition,
    node: Option<Box<ChanceNode>>,
    is_explicit: bool,
    max_plies: Option<usize>,
}

impl Episode {
    /// Goes on from a position, whose own generator draws the chance.
    pub fn new(position: Position) -> Result<Self, PlayError> {
        Self::at(position, None, false)
    }

    /// Begins a game in which each draw of chance is an action.
    pub fn explicit(game: &Game) -> Result<Self, PlayError> {
        let (position, node) = game.start_explicitly()?;
        Self::at(position, node.map(Box::new), game.has_chance())
    }

    fn at(
        position: Position,
        node: Option<Box<ChanceNode>>,
        is_explicit: bool,
    ) -> Result<Self, PlayError> {
        position.game().actions()?;
        let mut episode = Self {
            position,
            legal: Vec::new(),
            node,
            is_explicit,
            max_plies: usize::MAX,
            fault: None,
        };
        episode.list().map(|()| episode)
    }

    /// Ends the game as truncated once its players have made so many moves.
    #[must_use]
    pub fn capped(mut self, max_plies: usize) -> Self {
        self.max_plies = max_plies;
        if self.is_over() {
            (self.legal, self.node) = (Vec::new(), None);
        }
        self
    }

    /// What [`Self::capped`] has set, or else the greatest number.
    pub fn max_plies(&self) -> usize {
        self.max_plies
    }

    /// Becomes a copy of another, in the memory that it has.
    pub fn copy_from(&mut self, other: &Self) {
        self.position.clone_from(&other.position);
        self.legal.clone_from(&other.legal);
        self.node.clone_from(&other.node);
        self.fault.clone_from(&other.fault);
        (self.is_explicit, self.max_plies) = (other.is_explicit, other.max_plies);
    }

    /// The game as it stands, secrets included.
    #[inline]
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The draw that is to be made, if it is chance's turn.
    #[inline]
    pub fn chance(&self) -> Option<&ChanceNode> {
        self.node.as_deref()
    }

    /// The seat that is to move, unless the game is over or it is chance's turn.
    #[inline]
    pub fn mover(&self) -> Option<usize> {
        (self.node.is_none() && !self.is_over()).then(|| self.position.seat_to_move())
    }

    /// Whether the rules or the cap have ended it.
    #[inline]
    pub fn is_over(&self) -> bool {
        (self.position.is_over() || self.position.plies() >= self.max_plies) && self.fault.is_none()
    }

    /// Whether it was ended for its length, by the cap or by the limit that every game has.
    #[inline]
    pub fn is_truncated(&self) -> bool {
        self.is_over() && matches!(self.position.end_cause(), None | Some(EndCause::Limit))
    }

    /// What the finished game is [worth](Position::value) to a seat. The cap is a draw for those who are still playing.
    #[inline]
    pub fn value(&self, seat: usize) -> f64 {
        self.position.value(self.position.player_in(seat))
    }

    /// The mover's moves, ascending by action. Chance has none.
    #[inline]
    pub fn legal(&self) -> Result<&[Numbered], PlayError> {
        self.fault.clone().map_or(Ok(&self.legal), Err)
    }

    /// The mover's actions or the outcomes of chance, ascending; none once the game is over.
    #[inline]
    pub fn legal_actions(&self) -> Result<impl Iterator<Item = usize>, PlayError> {
        let moves = self.legal()?.iter().map(|each| each.action as usize);
        let outcomes = self.node.iter().flat_map(|node| node.outcomes());
        Ok(moves.chain(outcomes.map(|(outcome, _)| outcome)))
    }

    /// The index of the mover's action among the position's moves, or why it cannot be played.
    #[inline]
    pub fn index_of(&self, action: usize) -> Result<usize, PlayError> {
        let legal = self.legal()?;
        match legal.binary_search_by_key(&action, |each| each.action as usize) {
            Ok(nth) => Ok(legal[nth].index as usize),
            Err(_) => Err(self.illegal(action)),
        }
    }

    #[cold]
    fn illegal(&self, action: usize) -> PlayError {
        if self.is_over() {
            return PlayError::no_such_move(0, 0);
        }
        let space = self.position.game().actions().ok();
        let name = space.filter(|_| self.position.stage() == 0);
        let name = name.and_then(|space| space.name(action));
        let mut named: Vec<_> = (self.legal.iter().take(NAMED))
            .map(|each| each.action.to_string())
            .collect();
        named.extend((self.legal.len() > NAMED).then(|| "...".to_owned()));
        PlayError::misuse(format!(
            "action {action}{} is not legal here; the legal ones are {}",
            name.map_or(String::new(), |name| format!(" ({name})")),
            named.join(", ")
        ))
    }

    /// Plays one of the [legal actions](Self::legal_actions). An illegal one changes nothing, but after a fault in the
    /// rules the episode cannot go on.
    #[inline]
    pub fn play(&mut self, action: usize) -> Result<(), PlayError> {
        let next = match &self.node {
            Some(node) => node.resolve(&mut self.position, action),
            None if self.is_explicit => self.position.advance_explicitly(self.index_of(action)?),
            None => self.position.advance(self.index_of(action)?).map(|()| None),
        };
        let outcome = next.and_then(|node| {
            self.node = node.map(Box::new);
            self.list()
        });
        outcome.inspect_err(|error| self.spoil(error))
    }

    #[cold]
    fn spoil(&mut self, error: &PlayError) {
        if error.diagnostics().is_some() {
            (self.fault, self.node) = (Some(error.clone()), None);
        }
    }

    #[inline]
    fn list(&mut self) -> Result<(), PlayError> {
        if self.is_over() {
            self.node = None;
        } else if self.node.is_none() {
            return self.position.number_moves(&mut self.legal);
        }
        self.legal.clear();
        Ok(())
    }

    /// Writes what a seat [sees](Position::observe).
    #[inline]
    pub fn observe(&self, seat: usize, tensor: &mut [f32]) {
        self.position.observe(self.position.player_in(seat), tensor);
    }

    /// Restarts the generator behind the rolls to come. A roll that has been made stays.
    pub fn reseed(&mut self, seed: u64) {
        self.position.reseed(seed);
    }

    /// The same episode in another position, such as a [world](Position::world) or one of the
    /// [choosers](Position::choosers).
    pub fn moved_to(&self, position: Position) -> Result<Self, PlayError> {
        Ok(Self::at(position, None, self.is_explicit)?.capped(self.max_plies))
    }

    /// All of it but the game. Fails after a fault.
    pub fn save(&self) -> Result<SavedEpisode, PlayError> {
        self.legal()?;
        Ok(SavedEpisode {
            position: self.position.save(),
            node: self.node.clone(),
            is_explicit: self.is_explicit,
            max_plies: Some(self.max_plies).filter(|&cap| cap != usize::MAX),
        })
    }

    /// The episode that was saved, as [`Game::restore`] gives a position.
    pub fn restore(game: &Game, saved: SavedEpisode) -> Result<Self, PlayError> {
        let mut episode = Self {
            position: game.restore(saved.position)?,
            legal: Vec::new(),
            node: saved.node,
            is_explicit: saved.is_explicit,
            max_plies: saved.max_plies.unwrap_or(usize::MAX),
            fault: None,
        };
        episode.list().map(|()| episode)
    }
}

impl PartialEq for Episode {
    fn eq(&self, other: &Self) -> bool {
        (&self.node, self.is_over(), &self.position)
            == (&other.node, other.is_over(), &other.position)
    }
}
