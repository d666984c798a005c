//! Dice: each is a piece in a hand, whose state is the face that shows.

use std::ops::Range;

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
        if self.is_traced() || self.chance.script.dice.is_some() || self.chance.tape.is_some() {
            return false;
        }
        let (sites, generator) = (dice.sites.start as usize..dice.sites.end as usize, &mut self.chance.generator);
        let (mut sum, mut in_all, mut in_any) = (0i32, !0, 0);
        let mut note = |face: usize, faces: &[i32]| {
            let number = faces.get(face).copied().unwrap_or(0);
            (sum, in_all, in_any) = (sum.wrapping_add(number), in_all & face, in_any | face);
            (face as i32, number)
        };
        let are_there =
            |kinds: &Range<u16>| self.state.row(dice.sites.clone()).iter().all(|die| kinds.contains(&die.what));
        let is_rolled = match self.rules.pace.like_dice.as_ref().filter(|(_, kinds)| are_there(kinds)) {
            Some((faces, _)) => {
                let mut fraction = generator.fraction();
                self.state.turn_dice(sites, dice.values, |_| note(fraction.below(faces.len()), faces))
            }
            None => self.state.turn_dice(sites, dice.values, |what| {
                let faces = &setting.pieces[usize::from(what)].faces;
                note(generator.below(faces.len()), faces)
            }),
        };
        if is_rolled {
            self.state.turn.dice_equal = in_any & !in_all == 0;
            self.state.set_register(dice.sum, sum);
        }
        is_rolled
    }

    /// Has the sum of each set of dice be that of the faces that show.
    pub(super) fn total_dice(&mut self) {
        for dice in &self.setting.dice {
            let row = self.state.row(dice.sites.clone()).iter();
            let sum = self.rules.pace.like_dice.as_ref().and_then(|(faces, kinds)| {
                row.clone().try_fold(0i32, |sum, die| {
                    faces
                        .get(die.state as usize)
                        .filter(|_| kinds.contains(&die.what))
                        .map(|&number| sum.wrapping_add(number))
                })
            });
            let sum = sum.unwrap_or_else(|| row.fold(0, |sum, die| sum.wrapping_add(self.number_on(die))));
            self.state.set_register(dice.sum, sum);
        }
    }

    /// The number on top of the die at a site.
    #[inline]
    pub(crate) fn face_showing(&self, site: i32) -> i32 {
        self.number_on(self.state.site(site))
    }

    #[inline]
    fn number_on(&self, die: &Slot) -> i32 {
        self.setting.pieces[usize::from(die.what)].faces.get(die.state as usize).copied().unwrap_or(0)
    }

    #[inline]
    pub(super) fn set_die_value(&mut self, site: i32, value: i32) {
        if let Some(dice) = self.setting.dice.iter().find(|dice| dice.sites.contains(&site)) {
            self.state.set_register(dice.values.plus((site - dice.sites.start) as usize), value);
        }
    }
}
