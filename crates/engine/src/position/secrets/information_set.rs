//! Information sets: the positions that the mover cannot tell apart, for searches that must respect secrets.

use std::hash::{DefaultHasher, Hash, Hasher};

use gdc_ir::Kind;
use gdc_ir::schema::Tally;

use super::sight::{OPEN_TALLIES, Sight, Token, label};
use crate::{Outcomes, PlayError, Position};

impl Position {
    /// A hash of what the mover can see at this moment, their legal moves included.
    pub fn sight_key(&mut self) -> Result<u64, PlayError> {
        self.move_count()?;
        let (mover, mut hasher) = (self.mover(), DefaultHasher::new());
        let mut sight = Sight::of(self, mover);
        if !self.schema().dice.is_empty() {
            sight.faces = self.faces_rolled(mover as i32)?;
        }
        (mover, sight).hash(&mut hasher);
        Ok(hasher.finish())
    }

    /// A hash of all that the mover has seen in this game. It is the same in the true position and in their worlds.
    pub fn information_set(&mut self) -> Result<u64, PlayError> {
        let mut hasher = DefaultHasher::new();
        if let Some(view) = self.record(self.mover())? {
            view.past.last().map(|ply| ply.key).hash(&mut hasher);
            (view.player, &view.present).hash(&mut hasher);
        } else {
            // Nothing is secret but the choices of the round that is under way.
            self.path[..self.path.len() - self.chosen.len()].hash(&mut hasher);
            (self.exact_key(), self.sight_key()?).hash(&mut hasher);
        }
        Ok(hasher.finish())
    }

    /// The indices of the legal moves, in an order that is the same throughout an information set.
    pub fn moves_by_label(&mut self) -> Result<Vec<usize>, PlayError> {
        let listed = self.listed()?;
        let mut order: Vec<usize> = (0..listed.len()).collect();
        order.sort_by_cached_key(|&index| label(listed[index]));
        Ok(order)
    }

    /// Like [`Self::each_way`], but the copies keep what their players know.
    pub fn each_way_tracked(
        &self,
        most: usize,
        mut step: impl FnMut(&mut Self) -> Result<(), PlayError>,
    ) -> Result<Outcomes, PlayError> {
        self.each_way(most, |next| {
            next.knowledge = self.knowledge.clone();
            step(next)
        })
    }

    /// In words: the pieces that the mover sees and some other player does not, and the moves so far as they saw them.
    pub fn private_knowledge(&mut self) -> Result<[Vec<String>; 2], PlayError> {
        let Some(view) = self.record(self.mover())? else {
            return Ok(Default::default());
        };
        let sights: Vec<Sight> = (1..=self.game.players())
            .map(|player| Sight::of(self, player))
            .collect();
        let is_private = |token: &&Token| sights.iter().any(|each| !each.tokens.contains(token));
        let name = |token: &Token| {
            let piece = self.schema().piece(token.piece.what.into())?;
            let face = piece.faces.get(token.piece.state as usize);
            let (_, site) = self.schema().layout.site_at(token.place);
            Some(match (piece.card, face) {
                (Some(card), _) => format!("rank {} of suit {}", card.rank, card.suit),
                (_, Some(face)) => format!("a roll of {face}"),
                _ => format!("{} on site {site}", piece.name),
            })
        };
        // A bet is told from another by the amount that it leaves its player.
        let amount = |player: i32, after: &Sight| {
            let at = OPEN_TALLIES
                .iter()
                .position(|&tally| tally == Tally::Amount)?;
            after
                .tallies
                .chunks(OPEN_TALLIES.len())
                .nth((player - 1) as usize)
                .map(|own| own[at])
        };
        let sights_after = view
            .past
            .iter()
            .skip(1)
            .map(|ply| &ply.sight)
            .chain([&view.present]);
        let moves = view
            .past
            .iter()
            .zip(sights_after)
            .map(|(ply, after)| match ply.seen.whole {
                Some(whole) if whole.kind == Kind::Bet => {
                    format!(
                        "bet {}",
                        amount(ply.sight.progress.order[1], after).unwrap_or(0)
                    )
                }
                Some(whole) => self.short_text(whole),
                None => "an unseen move".to_owned(),
            });
        let pieces = view.present.tokens.iter().filter(is_private);
        Ok([pieces.filter_map(name).collect(), moves.collect()])
    }
}
