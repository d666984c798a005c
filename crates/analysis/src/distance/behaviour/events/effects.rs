//! What else a move brought about, such as a capture.

use gdc_engine::board::{Absolute, Site};

use super::{Ends, Event, Observer, Snapshot};

impl Observer {
    pub(super) fn note_sowing(&self, Ends { layer, from, .. }: Ends, event: &mut Event) {
        let total = |snapshot: &Snapshot, places| {
            snapshot
                .among(places)
                .map(|pile| i64::from(pile.size))
                .sum::<i64>()
        };
        let (origin, lifted) = (layer.place(from), self.before.at(layer.place(from)).size);
        event.note(if lifted == 1 {
            "sows a single seed"
        } else {
            "sows several seeds"
        });
        let mut stored =
            total(&self.after, &self.after.hands) > total(&self.before, &self.before.hands);
        for (site, &place) in self
            .before
            .board
            .iter()
            .enumerate()
            .filter(|&(_, &place)| place != origin)
        {
            let (before, after) = (self.before.at(place).size, self.after.at(place).size);
            if after < before {
                event.takes = true;
                event.note(match before {
                    1 => "takes a lone seed",
                    2 => "takes a pair",
                    3 => "takes three seeds",
                    _ => "takes a heap",
                });
            }
            stored |= after > before && !self.on_track[site];
        }
        if stored {
            event.note("stores seeds");
        } else if total(&self.after, &self.after.board) < total(&self.before, &self.before.board) {
            event.note("takes seeds out of play");
        }
    }

    pub(super) fn note_changes(&self, ends: Ends, event: &mut Event) {
        let Ends { layer, from, to } = ends;
        let ((left, _), (met, arrived)) = (self.piles(layer, from), self.piles(layer, to));
        if layer.on_board(to) && met != arrived && met.size > 0 {
            let is_enemy = self.is_enemy(met, event);
            event.takes = is_enemy
                && (arrived.size < met.size
                    || arrived.size == met.size && arrived.owner != met.owner);
            event.victim = event.takes.then_some(met.what);
            match (is_enemy, arrived.size > met.size) {
                (true, true) => event.note("stacks on an enemy"),
                (false, true) => event.note("stacks on a friend"),
                (true, false) if event.takes => event.note(if from == to {
                    "takes any enemy"
                } else {
                    "takes by landing"
                }),
                _ => {}
            }
        }
        let is_same_side = left.size > 0 && arrived.size > 0 && left.owner == arrived.owner;
        if is_same_side
            && arrived.what != left.what
            && arrived.size <= met.size + left.size
            && met != arrived
        {
            event.note("promotes");
            event.promotion = Some(arrived.what);
        }
        let mut taken = 0;
        for site in (0..layer.count() as i32).filter(|&site| site != from && site != to) {
            let (before, after) = self.piles(layer, site);
            if before == after {
                continue;
            }
            let effect = match after.size.cmp(&before.size) {
                std::cmp::Ordering::Less if self.is_enemy(before, event) => {
                    (event.takes, event.victim, taken) = (true, Some(before.what), taken + 1);
                    self.manner_of_capture(ends, site, event)
                }
                std::cmp::Ordering::Less if usize::from(before.owner) == event.mover => {
                    "lifts another friend"
                }
                std::cmp::Ordering::Less => "takes a neutral piece",
                std::cmp::Ordering::Greater if self.is_enemy(after, event) => {
                    "puts an enemy elsewhere"
                }
                std::cmp::Ordering::Greater => "adds a piece elsewhere",
                std::cmp::Ordering::Equal if before.owner != after.owner => "converts a piece",
                std::cmp::Ordering::Equal => "alters another piece",
            };
            event.note(effect);
        }
        if taken > 1 {
            event.note("takes several at once");
        }
        if event.takes {
            event.note("takes");
        }
        if self
            .after
            .hands
            .iter()
            .any(|&place| self.after.at(place).size > self.before.at(place).size)
        {
            event.note("sends a piece to a hand");
        }
    }

    fn manner_of_capture(
        &self,
        Ends { layer, from, to }: Ends,
        victim: i32,
        event: &Event,
    ) -> &'static str {
        let sites = self.setting.sites(layer);
        let (Some(to), Some(victim)) = (sites.checked(to), sites.checked(victim)) else {
            return "takes from afar";
        };
        let crossed = sites
            .checked(from)
            .and_then(|from| Self::line(sites, from, to));
        if crossed.is_some_and(|(between, _)| between.contains(&victim)) {
            return "takes by hopping";
        }
        let before = |site: Site| self.before.at(layer.place(site as i32));
        let is_free = |&site: &Site| site != to && before(site).size == 0;
        if from == to as i32
            && !sites
                .steps(victim, Absolute::Orthogonal)
                .iter()
                .any(is_free)
        {
            return "takes by enclosing";
        }
        let beyond = sites.radials(to, Absolute::All).find_map(|radial| {
            let radial = radial.strip_prefix(&[to]).unwrap_or(radial);
            (radial.first() == Some(&victim)).then(|| radial.get(1).copied())
        });
        match beyond {
            Some(Some(site)) if usize::from(before(site).owner) == event.mover => {
                "takes between two"
            }
            Some(_) => "takes a neighbour",
            None => "takes from afar",
        }
    }
}
