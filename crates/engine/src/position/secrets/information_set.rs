//! Information sets: the positions that the mover cannot tell apart, for searches that must respect secrets.

use std::hash::{DefaultHasher, Hash, Hasher};

use gdc_ir::Kind;
use gdc_ir::schema::Tally;
use xxhash_rust::xxh3::Xxh3Default;

use super::Knowledge;
use super::sight::{OPEN_TALLIES, Sight, Token, faces, label};
use crate::{Move, Outcomes, PlayError, Position, StateView};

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

    /// All that a player has seen of this game, as text: the same for two positions just if the player cannot tell them
    /// apart. It gives the pieces and the moves that they saw, and ends with a hash of it all.
    pub fn information_state(&self, player: usize) -> String {
        let (moves, key) = self.information(player);
        let mut text = format!("P{player} sees");
        for (site, contents) in self.in_words(Some(player)).pieces {
            text += &format!(" {site}={contents}");
        }
        text += " after";
        for seen in moves {
            text += " ";
            text += &seen.map_or("?".to_owned(), |seen| self.short_text(seen));
        }
        text + &format!(" #{key:016x}")
    }

    /// The hash that ends the mover's [`Self::information_state`], once their moves are listed. It is the same in the
    /// true position and in their worlds.
    pub fn information_set(&mut self) -> Result<u64, PlayError> {
        self.move_count()?;
        Ok(self.information(self.mover()).1)
    }

    /// The moves so far as a player saw them, and a hash of those and of all else that they have seen.
    fn information(&self, player: usize) -> (Vec<Option<Move>>, u64) {
        let (state, mut hasher) = (self.rolled(), Xxh3Default::new());
        let m = StateView {
            schema: self.schema(),
            state: &state,
        };
        let (past, drawn_from) = match &self.knowledge {
            Knowledge::Tracked(pasts) => (pasts.get(player.wrapping_sub(1)), None),
            Knowledge::Drawn(view) if view.player == player => (Some(&view.past), Some(view)),
            _ => (None, None),
        };
        // A world may lack some of the legal moves that its player saw.
        let present = match drawn_from {
            Some(view) => view.present.clone(),
            None => Sight {
                faces: faces(m, player as i32),
                ..Sight::of(self, player)
            },
        };
        let scores = (1..=self.game.players()).map(|each| self.score(each));
        (present, self.stage(), scores.collect::<Vec<_>>()).hash(&mut hasher);
        let moves: Vec<Option<Move>> = if self.game.hides_information() {
            let last = past.and_then(|past| past.last());
            last.map(|ply| ply.key).hash(&mut hasher);
            let plies = past.into_iter().flat_map(|past| past.iter());
            plies.map(|ply| ply.seen.whole).collect()
        } else {
            // Nothing is secret but the choices of the round that is under way.
            self.exact_key().hash(&mut hasher);
            let (open, sealed) = self.path.split_at(self.path.len() - self.chosen.len());
            let sealed = sealed.iter().zip(m.state.turn.active.iter());
            let sealed =
                sealed.map(|(&each, chooser)| (chooser as usize == player).then_some(each));
            open.iter().copied().map(Some).chain(sealed).collect()
        };
        moves.hash(&mut hasher);
        (moves, hasher.finish())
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
