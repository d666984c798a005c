//! Moves and sites as a caller sees them.

use super::{Move, PlayError, Position};
use crate::check::Checked;
use crate::ir::{self, Action, ContainerKind, Features, Kind};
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

    /// A move in words, such as `E2-E4`, `C3` or `pass`.
    pub fn describe(&self, chosen: Move) -> String {
        let label = |end: usize, site: usize| {
            let sites = self.machine.setting.board.board.sites(chosen.on[end]);
            match sites.checked(site as i32).map(|site| sites.label(site)) {
                Some(label) if !label.is_empty() => label.to_owned(),
                Some(_) => site.to_string(),
                None => format!("H{site}"),
            }
        };
        match (chosen.from(), chosen.to(), chosen.kind) {
            (_, _, Kind::Pass | Kind::ForcedPass) => "pass".to_owned(),
            (Some(from), Some(to), _) if from != to => format!("{}-{}", label(0, from), label(1, to)),
            (_, Some(site), _) | (Some(site), _, _) => label(1, site),
            (_, _, Kind::SwapPlayers) => "swap".to_owned(),
            (_, _, Kind::ChooseNext | Kind::ChooseTrumps) => "choose".to_owned(),
            (_, _, kind) => format!("{kind:?}").to_lowercase(),
        }
    }
}
