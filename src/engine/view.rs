//! Moves and sites as a caller sees them.

use super::{PlayError, Position};
use crate::check::Checked;
use crate::ir::{self, Action, ContainerKind, Features, Kind, Machine};
use crate::state::Place;

/// An occupied site, on the board or in a hand.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Site<'g> {
    /// `C`, `V` or `E` for a cell, vertex or edge, or `H` in a hand, and then its number.
    pub id: String,
    /// The names of its pieces from the bottom up, each with how many of it follow each other.
    pub pieces: Vec<(&'g str, usize)>,
}

impl<'g> Position<'g> {
    /// The sites that hold pieces, dice apart. A large piece is only at its first site.
    pub fn sites(&self) -> Vec<Site<'g>> {
        let (setting, state) = (self.machine.setting, self.state());
        let holds_dice =
            |site| setting.containers.iter().any(|dice| dice.kind == ContainerKind::Dice && dice.sites.contains(&site));
        let site_at = |place: Place| {
            let mut pieces: Vec<(&str, usize)> = Vec::new();
            for slot in state.stack(place).filter(|slot| slot.what != 0) {
                let piles = setting.has(Features::COUNT) && !setting.has(Features::STACKING);
                let (piece, count) = (&setting.pieces[usize::from(slot.what)], slot.count.max(1) as usize);
                let count = if piles && piece.walks.is_empty() { count } else { 1 };
                match pieces.last_mut() {
                    Some((name, run)) if *name == piece.name => *run += count,
                    _ => pieces.push((&piece.name, count)),
                }
            }
            let ((on, number), in_hand) =
                (setting.layout.site_at(place), setting.layout.hand_sites().contains(&place.into()));
            let letter = if in_hand { 'H' } else { ['C', 'V', 'E'][on as usize] };
            (!(pieces.is_empty() || in_hand && holds_dice(number)))
                .then(|| Site { id: format!("{letter}{number}"), pieces })
        };
        (0..setting.layout.places() as Place).filter(|&place| state.top(place).count != 0).filter_map(site_at).collect()
    }

    /// The description of the game being played, which in a match is one of its games.
    pub(crate) fn description(&self) -> &'g Checked {
        let compiled = &self.game.0;
        &self.series.as_ref().map_or(&compiled.description, |series| &compiled.stages[series.stage].description).root
    }

    /// The legal move with this index, and its actions as far as they are known before it is played.
    pub(crate) fn spelt(&mut self, index: usize) -> Result<(ir::Move, Vec<Action>), PlayError> {
        let legal = self.listed()?;
        let listed = legal.get(index).copied().ok_or_else(|| PlayError::no_such_move(index, legal.len()))?;
        let start = self.machine.spell(listed, 0).start;
        let actions = self.machine.actions.split_off(start);
        self.checked().map(|()| (listed, actions))
    }

    /// The position once any roll that comes before the next move is made.
    pub(crate) fn after_roll(&mut self) -> Result<Machine<'g>, PlayError> {
        let first = self.listed()?.first().copied().filter(|first| first.kind != Kind::Roll);
        let mut m = self.machine.clone();
        let start =
            first.filter(|_| m.setting.has(Features::DICE)).map_or(m.actions.len(), |first| m.spell(first, 0).start);
        let dice = m.actions[start..].iter().take_while(|action| matches!(action, Action::SetDie { .. })).count();
        if let Some(Action::FinishRoll { .. }) = m.actions.get(start + dice) {
            m.run(start..start + dice + 1);
        }
        Ok(m)
    }

    /// The number that each die shows. A roll that comes before the move is made when the moves are first listed, and
    /// this lists them.
    pub fn dice(&mut self) -> Result<Vec<i32>, PlayError> {
        let m = self.after_roll()?;
        Ok(m.setting.dice.iter().flat_map(|dice| dice.sites.clone()).map(|site| m.face_showing(site)).collect())
    }
}
