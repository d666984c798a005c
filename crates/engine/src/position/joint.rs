//! Playing a move by its name, and a round of simultaneous moves as one.

use gdc_source::{nearest, printable};

use super::Position;
use crate::{Move, PlayError};

impl Position {
    /// The index of a move among the legal ones.
    pub fn index_of(&mut self, wanted: Move) -> Result<usize, PlayError> {
        let index = self.moves()?.iter().position(|&each| each == wanted);
        index.ok_or_else(|| self.illegal(&self.short_text(wanted), &[]))
    }

    /// The legal move that [`Self::describe`] gives this text.
    ///
    /// ```
    /// let mut position = gdc::Game::bundled("chess").expect("it is bundled").start(0)?;
    /// let opening = position.parse_move("E2-E4")?;
    /// position.play_move(opening)?;
    /// assert_eq!(position.history(), [opening]);
    /// assert!(position.parse_move("E2-E4").is_err());
    /// # Ok::<(), gdc::PlayError>(())
    /// ```
    pub fn parse_move(&mut self, text: &str) -> Result<Move, PlayError> {
        let texts = self.move_texts()?;
        let named = self
            .game
            .logic()
            .and_then(|logic| logic.moves.get(logic.move_named(text)? as usize));
        let index = texts
            .iter()
            .position(|each| each == text || Some(each) == named);
        (index.map(|index| self.shown(index))).ok_or_else(|| self.illegal(text, &texts))
    }

    fn illegal(&self, text: &str, legal: &[String]) -> PlayError {
        if self.is_over() {
            return PlayError::no_such_move(0, 0);
        }
        let hint = nearest(text, legal).map(|near| format!("; did you mean `{near}`?"));
        PlayError::misuse(format!(
            "`{}` is not a legal move of P{}{}",
            printable(text),
            self.mover(),
            hint.unwrap_or_default()
        ))
    }

    /// Like [`Self::play`], for the move itself.
    pub fn play_move(&mut self, chosen: Move) -> Result<(), PlayError> {
        let index = self.index_of(chosen)?;
        self.play(index)
    }

    /// A copy for each player who has still to choose before the board changes, with that player to move: the mover
    /// alone, unless they all move at once.
    pub fn choosers(&mut self) -> Result<Vec<Position>, PlayError> {
        let mut all = Vec::new();
        if self.move_count()? > 0 {
            all.push(self.clone());
        }
        let active = self.state().turn.active.len() as usize;
        while let Some(last) = all.last()
            && self.is_simultaneous()
            && last.chosen.len() + 1 < active
        {
            let mut next = last.clone();
            next.advance(0)?;
            next.move_count()?;
            all.push(next);
        }
        Ok(all)
    }

    /// Plays a move for each of the [`Self::choosers`], or none if any is illegal. Each is one [`Self::undo`].
    ///
    /// ```
    /// let mut position = gdc::Game::bundled("rock-paper-scissors").expect("it is bundled").start(0)?;
    /// let first = |mut chooser: gdc::Position| Ok(chooser.moves()?[0]);
    /// let joint: Vec<_> = position.choosers()?.into_iter().map(first).collect::<Result<_, gdc::PlayError>>()?;
    /// position.play_joint(&joint)?;
    /// assert_eq!((position.plies(), position.is_mid_round()), (2, false));
    /// # Ok::<(), gdc::PlayError>(())
    /// ```
    pub fn play_joint(&mut self, joint: &[Move]) -> Result<(), PlayError> {
        let mut choosers = self.choosers()?;
        if choosers.is_empty() {
            return Err(PlayError::no_such_move(0, 0));
        } else if choosers.len() != joint.len() {
            let (wanted, given) = (choosers.len(), joint.len());
            return Err(PlayError::misuse(format!(
                "a joint move takes {wanted} here, one for each player who chooses, not {given}"
            )));
        }
        let indices = (choosers.iter_mut().zip(joint)).map(|(each, &chosen)| each.index_of(chosen));
        let indices: Vec<usize> = indices.collect::<Result<_, _>>()?;
        indices.into_iter().try_for_each(|index| self.play(index))
    }
}
