//! How far along a track each piece is, for tracks that pass a site more than once.

use gdc_ir::schema::Place;

use super::Performer;

impl<'a> Performer<'a> {
    /// How many pieces of a kind are at a stop of a track. Only games with `Features::TRACK_PROGRESS` keep this.
    fn on_track(&self, track: usize, what: u16, stop: usize) -> i32 {
        let first = self.schema.track_progress.get(track);
        first.map_or(0, |first| {
            self.state
                .register(first.plus(stop * self.schema.pieces.len() + usize::from(what)))
        })
    }

    /// The stops of a track that are on a place.
    fn stops_at(&self, track: usize, at: Place) -> impl Iterator<Item = usize> + Clone + use<'a> {
        self.schema.track_stops[track]
            .get(at.into())
            .iter()
            .map(|&stop| stop as usize)
    }

    fn count_on_track(&mut self, track: usize, what: u16, stop: usize, change: i32) {
        let register = self.schema.track_progress[track]
            .plus(stop * self.schema.pieces.len() + usize::from(what));
        self.state.set_register(
            register,
            self.state.register(register).saturating_add(change),
        );
    }

    pub(super) fn enter_tracks(&mut self, at: Place, what: u16, count: i32) {
        for index in 0..self.schema.track_progress.len() {
            if let Some(stop) = self.stops_at(index, at).next() {
                self.count_on_track(index, what, stop, count);
            }
        }
    }

    pub(super) fn leave_tracks(&mut self, at: Place, what: u16) {
        for index in (0..self.schema.track_progress.len()).filter(|_| what != 0) {
            for stop in self.stops_at(index, at) {
                self.count_on_track(index, what, stop, -1);
            }
        }
    }

    /// A piece goes from its earliest stop on `from` to the next stop on `to`, or failing that the first.
    #[inline]
    pub(super) fn advance_on_tracks(&mut self, from: Place, to: Place, what: u16, count: i32) {
        for index in (0..self.schema.track_progress.len()).filter(|_| what != 0) {
            let [mut origins, mut targets] = [from, to].map(|at| self.stops_at(index, at));
            if origins.clone().next().is_none() {
                if let Some(target) = targets.next() {
                    self.count_on_track(index, what, target, 1);
                }
            } else if let Some(origin) = origins.find(|&stop| self.on_track(index, what, stop) > 0)
            {
                self.count_on_track(index, what, origin, -count);
                if let Some(target) = targets
                    .clone()
                    .find(|&stop| stop > origin)
                    .or(targets.next())
                {
                    self.count_on_track(index, what, target, count);
                }
            }
        }
    }
}
