//! Moves and sites as a caller sees them.

use std::borrow::Cow;

use gdc_ir::Kind;
use gdc_ir::schema::{Features, Place, Register, Tally};
use gdc_runtime::Action;
use gdc_runtime::primitives::perform;
use gdc_runtime::state::State;

use super::Position;
use crate::{Description, PlayError, StateView};

/// An occupied site, on the board or in a hand.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Site<'g> {
    /// `C`, `V` or `E` for a cell, vertex or edge, or `H` in a hand, and then its number.
    pub id: String,
    /// The names of its pieces from the bottom up, each with how many of it follow each other.
    pub pieces: Vec<(&'g str, usize)>,
}

impl Position {
    /// The sites that hold pieces, dice apart. A large piece is only at its first site.
    pub fn sites(&self) -> Vec<Site<'_>> {
        let (setting, state) = (self.machine.schema, self.state());
        let site_at = |place: Place| {
            let mut pieces: Vec<(&str, usize)> = Vec::new();
            for slot in state.stack(place).filter(|slot| slot.what != 0) {
                let piles = setting.has(Features::COUNT) && !setting.has(Features::STACKING);
                let (piece, count) = (
                    &setting.pieces[usize::from(slot.what)],
                    slot.count.max(1) as usize,
                );
                let count = if piles && piece.walks.is_empty() {
                    count
                } else {
                    1
                };
                match pieces.last_mut() {
                    Some((name, run)) if *name == piece.name => *run += count,
                    _ => pieces.push((&piece.name, count)),
                }
            }
            (!pieces.is_empty())
                .then(|| self.site_id(place))
                .flatten()
                .map(|id| Site { id, pieces })
        };
        (0..setting.layout.places() as Place)
            .filter(|&place| state.top(place).count != 0)
            .filter_map(site_at)
            .collect()
    }

    /// The sites whose state, rotation or value is not 0, dice apart, each with those three for every level.
    pub fn markings(&self) -> impl Iterator<Item = (String, Vec<[i32; 3]>)> {
        (0..self.machine.schema.layout.places() as Place).filter_map(|place| {
            let levels = || {
                self.state()
                    .under(place)
                    .iter()
                    .copied()
                    .chain([self.state().top(place)])
            };
            let marks = || levels().map(|piece| [piece.state, piece.rotation.into(), piece.value]);
            marks()
                .any(|marks| marks != [0; 3])
                .then(|| self.site_id(place))?
                .map(|id| (id, marks().collect()))
        })
    }

    /// `None` for the site of a die.
    pub(super) fn site_id(&self, place: Place) -> Option<String> {
        let setting = self.machine.schema;
        let ((on, number), in_hand) = (
            setting.layout.site_at(place),
            setting.layout.hand_sites().contains(&place.into()),
        );
        let letter = if in_hand {
            'H'
        } else {
            ['C', 'V', 'E'][on as usize]
        };
        let is_die = in_hand && setting.dice.iter().any(|dice| dice.sites.contains(&number));
        (!is_die).then(|| format!("{letter}{number}"))
    }

    /// What each player has to bet with, and what is in the pot.
    pub fn stakes(&self) -> (Vec<i32>, i32) {
        let amounts = (1..=self.machine.schema.players)
            .map(|player| self.state().tally(Tally::Amount, player));
        (amounts.collect(), self.state().register(Register::POT))
    }

    /// The description of the game being played, which in a match is one of its games.
    pub fn description(&self) -> &dyn Description {
        &*self.executable().description
    }

    /// The actions of a counted move, as far as they are known before it is played, and then its consequences.
    pub fn actions_of(&self, index: usize) -> impl Iterator<Item = Action> {
        let (listing, listed) = (&self.machine.listing, self.listed_move(index));
        let own = listing
            .actions(&listed)
            .iter()
            .copied()
            .filter(|action| !matches!(action, Action::Technique(_)));
        own.chain(listing.consequences(&listed).into_iter().map(Action::Then))
    }

    /// The state once any roll that comes before the next move is made.
    pub fn after_roll(&mut self) -> Result<State, PlayError> {
        self.list()?;
        Ok(self.rolled().into_owned())
    }

    /// The state with any roll that listing the moves has made.
    #[inline]
    pub(crate) fn rolled(&self) -> Cow<'_, State> {
        let (listing, mut state) = (&self.machine.listing, Cow::Borrowed(self.state()));
        if self.schema().dice.is_empty() {
            return state;
        }
        let first = listing.moves[self.legal.clone().unwrap_or_default()].first();
        let first = first.filter(|first| first.label.kind != Kind::Roll);
        let actions = first.map_or(&[][..], |first| listing.actions(first));
        let dice = actions
            .iter()
            .take_while(|action| matches!(action, Action::SetDie { .. }))
            .count();
        if let Some(Action::FinishRoll { .. }) = actions.get(dice) {
            actions[..=dice]
                .iter()
                .for_each(|&action| perform(self.schema(), state.to_mut(), action));
        }
        state
    }

    /// The number that each die shows. A roll that comes before the move is made when the moves are first listed, and
    /// this lists them.
    pub fn dice(&mut self) -> Result<Vec<i32>, PlayError> {
        let m = StateView {
            schema: self.machine.schema,
            state: &self.after_roll()?,
        };
        Ok(m.schema
            .dice
            .iter()
            .flat_map(|dice| dice.sites.clone())
            .map(|site| m.face_showing(site))
            .collect())
    }
}
