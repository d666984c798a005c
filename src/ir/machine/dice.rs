//! Dice: each is a piece in a hand, whose state is the face that shows.

use super::{Machine, Marks};
use crate::state::Place;

impl Machine<'_> {
    /// Turns the die on a site of a hand to a face.
    pub(crate) fn turn_die(&mut self, site: Place, face: i32) {
        if self.state.top(site).what != 0 && self.state.top(site).count != 0 {
            self.state.adjust(site, |die| die.state = face.min(i16::MAX.into()));
        } else {
            self.mark(site, -1, Marks::new(face, -1, -1));
        }
        self.set_die_value(site.into(), self.face_showing(site.into()));
    }

    /// Rolls every die. It is `SetDie` for each and then `FinishRoll`, but quicker.
    pub(crate) fn roll_dice(&mut self) {
        let (setting, mut index, mut first, mut all_equal) = (self.setting, 0, None, true);
        for dice in &setting.dice {
            let mut sum = 0i32;
            for (die, site) in dice.sites.clone().enumerate() {
                let faces = &setting.pieces[usize::from(self.state.site(site).what)].faces;
                let face = self.chance.roll(index, faces.len()) as i32;
                (index, all_equal) = (index + 1, all_equal & (*first.get_or_insert(face) == face));
                let Some(&number) = faces.get(face as usize) else {
                    self.turn_die(site as Place, face);
                    continue;
                };
                self.state.adjust(site as Place, |die| die.state = face);
                self.state.set_register(dice.values.plus(die), number);
                sum = sum.wrapping_add(number);
            }
            self.state.set_register(dice.sum, sum);
        }
        self.state.turn.dice_equal = all_equal;
    }

    /// The number on top of the die at a site.
    #[inline]
    pub(crate) fn face_showing(&self, site: i32) -> i32 {
        let die = self.state.site(site);
        self.setting.pieces[usize::from(die.what)].faces.get(die.state as usize).copied().unwrap_or(0)
    }

    #[inline]
    pub(super) fn set_die_value(&mut self, site: i32, value: i32) {
        if let Some(dice) = self.setting.dice.iter().find(|dice| dice.sites.contains(&site)) {
            self.state.set_register(dice.values.plus((site - dice.sites.start) as usize), value);
        }
    }
}
