//! Dice: each is a piece in a hand, whose state is the face that shows.

use super::chance::Fraction;
use super::{Machine, Marks};
use crate::state::{Place, Slot};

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

    /// Rolls every die, and tells whether that could be done without actions.
    pub(crate) fn roll_dice(&mut self) -> bool {
        let (setting, [dice]) = (self.setting, &self.setting.dice[..]) else { return false };
        if self.is_traced() || self.chance.script.dice.is_some() {
            return false;
        }
        let (mut fraction, mut sum, mut in_all, mut in_any) = (Fraction::SPENT, 0i32, !0, 0);
        let generator = &mut self.chance.generator;
        let is_rolled = self.state.turn_dice(
            dice.sites.start as usize..dice.sites.end as usize,
            dice.values,
            #[inline(always)]
            |what| {
                let faces = &setting.pieces[usize::from(what)].faces;
                let face = fraction.below(faces.len(), generator);
                let number = faces.get(face).copied().unwrap_or(0);
                (sum, in_all, in_any) = (sum.wrapping_add(number), in_all & face, in_any | face);
                (face as i32, number)
            },
        );
        if is_rolled {
            self.state.turn.dice_equal = in_any & !in_all == 0;
            self.state.set_register(dice.sum, sum);
        }
        is_rolled
    }

    /// The number on top of the die at a site.
    #[inline]
    pub(crate) fn face_showing(&self, site: i32) -> i32 {
        self.number_on(self.state.site(site))
    }

    #[inline]
    pub(super) fn number_on(&self, die: &Slot) -> i32 {
        self.setting.pieces[usize::from(die.what)].faces.get(die.state as usize).copied().unwrap_or(0)
    }

    #[inline]
    pub(super) fn set_die_value(&mut self, site: i32, value: i32) {
        if let Some(dice) = self.setting.dice.iter().find(|dice| dice.sites.contains(&site)) {
            self.state.set_register(dice.values.plus((site - dice.sites.start) as usize), value);
        }
    }
}
