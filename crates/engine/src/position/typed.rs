//! Moves as people type them, one after another.

use gdc_source::{nearest, printable};

use super::{Frame, Position};
use crate::PlayError;

/// The words of a text, with a bracket as one by itself, and with the text that follows each.
fn words(mut text: &str) -> impl Iterator<Item = (&str, &str)> {
    let is_gap = |it: char| it.is_whitespace() || it == ',';
    std::iter::from_fn(move || {
        text = text.trim_start_matches(is_gap);
        let end = text.find(|it| is_gap(it) || it == '(' || it == ')');
        let word;
        (word, text) = text.split_at(end.map_or(text.len(), |end| end.max(1)));
        Some((word, text)).filter(|_| !word.is_empty())
    })
}

/// What follows the text of a move in something typed, if that begins with it, and whether it has the move's dash.
fn after<'a>(own: &str, typed: &'a str) -> Option<(bool, &'a str)> {
    let (mut typed, mut found) = (words(typed), (true, typed));
    for (own, _) in words(own) {
        let (word, rest) = typed.next()?;
        let is_exact = word.eq_ignore_ascii_case(own);
        if !is_exact && !word.eq_ignore_ascii_case(&own.replace('-', "")) {
            return None;
        }
        found = (found.0 && is_exact, rest);
    }
    Some(found)
}

impl Position {
    /// Plays moves such as `E2-E4 e7e5, G1-F3`, as far as they are legal. The text of a move may have several words.
    pub fn play_typed(&mut self, mut moves: &str) -> Result<(), PlayError> {
        while let Some((index, rest)) = self.next_typed(moves)? {
            self.play(index)?;
            moves = rest;
        }
        Ok(())
    }

    /// The index of the first of some such moves and the text of the rest, unless there are none.
    pub fn next_typed<'a>(
        &mut self,
        moves: &'a str,
    ) -> Result<Option<(usize, &'a str)>, PlayError> {
        let Some(first) = self.split_moves(moves).into_iter().next() else {
            return Ok(None);
        };
        let texts = self.move_texts()?;
        let fitting =
            (texts.iter().enumerate()).filter_map(|(index, own)| Some((index, after(own, moves)?)));
        // The longest that fits, and of `1-23` and `12-3` the one that is spelt out.
        let best = fitting.min_by_key(|&(_, (is_exact, rest))| (!is_exact, rest.len()));
        if let Some((index, (_, rest))) = best {
            return Ok(Some((index, rest)));
        }
        let meant = self.moves_meant_by(&first)?;
        if let ([index], Some((_, rest))) = (&meant[..], after(&first, moves)) {
            return Ok(Some((*index, rest)));
        }

        let alike: Vec<&str> = meant.iter().map(|&index| &*texts[index]).take(12).collect();
        let help = match nearest(&first.to_uppercase(), texts.iter().map(String::as_str)) {
            _ if texts.is_empty() => "the game is over".to_owned(),
            _ if !alike.is_empty() => format!("say which of {}", alike.join(", ")),
            Some(near) if texts.len() > 12 => format!("did you mean `{near}`?"),
            _ if texts.len() > 12 => format!("the legal moves include {}", texts[..12].join(", ")),
            _ => format!("the legal moves are {}", texts.join(", ")),
        };
        let ply = self.plies() + 1;
        let message = format!("`{first}` cannot be played as move {ply}; {help}");
        Err(PlayError::misuse(printable(&message)))
    }

    /// The moves of a list, legal or not. A word that could begin no move belongs to the one before, up to a comma.
    pub fn split_moves(&self, moves: &str) -> Vec<String> {
        let mut all: Vec<String> = Vec::new();
        for part in moves.split(',') {
            let (first, mut depth) = (all.len(), 0_usize);
            for word in part.split_whitespace() {
                let is_detail = !word.contains('-') && !self.reads_as_move(word);
                match all[first..].last_mut() {
                    Some(last) if depth > 0 || is_detail => *last += &format!(" {word}"),
                    _ => all.push(word.to_owned()),
                }
                depth =
                    (depth + word.matches('(').count()).saturating_sub(word.matches(')').count());
            }
        }
        all
    }

    /// The position before the last move, with its moves listed as they were, and the index of that move.
    pub(crate) fn before_last_move(&self) -> Result<Option<(Position, usize)>, PlayError> {
        let Some((&last, earlier)) = self.path.split_last() else {
            return Ok(None);
        };
        let mut before = match self.undo.last() {
            Some(Frame::Copied(before)) => Position::clone(before),
            Some(Frame::Logged {
                checkpoint,
                ambient,
                roll,
                ..
            }) => {
                let mut state = self.state().clone();
                state.rollback(checkpoint);
                state.forget();
                let mut before = self.showing(state);
                before.machine.set_ambient(*ambient);
                if let Some(roll) = roll {
                    before.machine.chance = roll.clone();
                }
                before.path.pop();
                before
            }
            None if self.game.has_chance() => {
                let message = "the position before the last move was not kept; ask why about that move before playing it";
                return Err(PlayError::misuse(message.to_owned()));
            }
            None => {
                let mut before = self.game.start(0)?;
                for &played in earlier {
                    let index = before.index_of(played)?;
                    before.advance(index)?;
                }
                before
            }
        };
        let index = before.index_of(last)?;
        Ok(Some((before, index)))
    }

    /// Chance as it was before the moves were listed for the player who has this place in the round.
    pub(crate) fn roll_of(&self, chooser: usize) -> Option<&gdc_runtime::Chance> {
        self.rolls.get(chooser).filter(|_| self.legal.is_some())
    }
}
