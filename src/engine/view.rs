//! Moves and sites as a caller sees them.

use super::{PlayError, Position};
use crate::check::Checked;
use crate::ir::{self, Action, Features, Kind, Machine};
use crate::state::{Place, Register, Tally};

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
            (!pieces.is_empty()).then(|| self.site_id(place)).flatten().map(|id| Site { id, pieces })
        };
        (0..setting.layout.places() as Place).filter(|&place| state.top(place).count != 0).filter_map(site_at).collect()
    }

    /// The sites whose state, rotation or value is not 0, dice apart, each with those three for every level.
    pub(crate) fn markings(&self) -> impl Iterator<Item = (String, Vec<[i32; 3]>)> {
        (0..self.machine.setting.layout.places() as Place).filter_map(|place| {
            let levels = || self.state().under(place).iter().copied().chain([self.state().top(place)]);
            let marks = || levels().map(|piece| [piece.state, piece.rotation.into(), piece.value]);
            marks().any(|marks| marks != [0; 3]).then(|| self.site_id(place))?.map(|id| (id, marks().collect()))
        })
    }

    /// `None` for the site of a die.
    fn site_id(&self, place: Place) -> Option<String> {
        let setting = self.machine.setting;
        let ((on, number), in_hand) =
            (setting.layout.site_at(place), setting.layout.hand_sites().contains(&place.into()));
        let letter = if in_hand { 'H' } else { ['C', 'V', 'E'][on as usize] };
        let is_die = in_hand && setting.dice.iter().any(|dice| dice.sites.contains(&number));
        (!is_die).then(|| format!("{letter}{number}"))
    }

    /// What each player has to bet with, and what is in the pot.
    pub(crate) fn stakes(&self) -> (Vec<i32>, i32) {
        let amounts = (1..=self.machine.setting.players).map(|player| self.state().tally(Tally::Amount, player));
        (amounts.collect(), self.state().register(Register::POT))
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
