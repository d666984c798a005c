//! Tracks as tables. The stops of all the tracks are numbered in one run, and -1 is no stop.

use std::sync::Arc;

use gdc_ir::terms::{Int, List, Numbers, Typed};

use crate::board::{Track, TrackStop};
use crate::ludemes::Lowerer;

pub(super) struct Tracks {
    pub(super) all: Arc<[Track]>,
    places: i32,
    everybody: i32,
}

impl Tracks {
    pub(super) fn of(cx: &Lowerer) -> Self {
        let setting = cx.setting();
        let all = Arc::clone(&setting.board.tracks);
        let highest = all
            .iter()
            .flat_map(|track| &track.stops)
            .map(|stop| stop.site)
            .max()
            .unwrap_or(0);
        Self {
            all,
            places: highest.clamp(0, setting.layout.places() as i32) + 1,
            everybody: setting.everybody(),
        }
    }

    /// Each stop, with its track's number and the number of that track's first stop.
    pub(super) fn stops(&self) -> impl Iterator<Item = (usize, i32, &TrackStop)> {
        self.all
            .iter()
            .enumerate()
            .flat_map(move |(number, track)| {
                let first = self.first_stop(number);
                track.stops.iter().map(move |stop| (number, first, stop))
            })
    }

    pub(super) fn first_stop(&self, track: usize) -> i32 {
        self.all[..track]
            .iter()
            .map(|track| track.stops.len() as i32)
            .sum()
    }

    /// The number of the first stop of a track that is given by its number.
    pub(super) fn first_stop_of(&self, track: &Int) -> Int {
        track.look_up(
            "first stop",
            (0..self.all.len()).map(|track| self.first_stop(track)),
            0,
        )
    }

    /// The number of the track that a move means, or -1: the first, the one of this name, or the owner's whose name
    /// contains it.
    pub(super) fn named(&self, name: Option<&str>, owner: &Int) -> Int {
        let number = |owner: i32| {
            let is_meant = |track: &Track| match name {
                None => true,
                Some(name) if owner == -1 => track.name == name,
                Some(name) => track.owner as i32 == owner && track.name.contains(name),
            };
            self.all
                .iter()
                .position(is_meant)
                .map_or(-1, |number| number as i32)
        };
        (owner + 1).look_up("track of owner", (-1..=self.everybody).map(number), -1)
    }

    /// The sites of a track, stop by stop.
    pub(super) fn sites(&self, track: &Int) -> List {
        List::row(
            track,
            self.all
                .iter()
                .map(|track| track.stops.iter().map(|stop| stop.site)),
        )
    }

    /// A track's first stop on a site.
    pub(super) fn stop_at(&self, track: &Int, site: &Int) -> Int {
        let stops = self.all.iter().enumerate().flat_map(|(number, track)| {
            let first = self.first_stop(number);
            (0..self.places).map(move |site| {
                track
                    .index_of(site)
                    .map_or(-1, |index| first + index as i32)
            })
        });
        site.bind(|site| {
            site.within(0, self.places - 1).pick(
                (track * self.places + site).look_up("stop at site", stops, -1),
                -1,
            )
        })
    }

    /// Something about a stop; -1 for no stop.
    pub(super) fn of_stop(&self, stop: &Int, name: &str, fact: impl Fn(&TrackStop) -> i32) -> Int {
        stop.look_up(name, self.stops().map(|(_, _, stop)| fact(stop)), -1)
    }

    /// The site after a stop, or before it, and the stop that is there.
    pub(super) fn beside(&self, stop: &Int, is_forwards: bool) -> [Int; 2] {
        let way = |stop: &TrackStop| {
            if is_forwards {
                (stop.next, stop.next_index)
            } else {
                (stop.previous, stop.previous_index)
            }
        };
        let names = if is_forwards {
            ["next site", "next stop"]
        } else {
            ["previous site", "previous stop"]
        };
        let stops = self.stops().map(|(_, first, stop)| {
            if way(stop).1 < 0 {
                -1
            } else {
                first + way(stop).1
            }
        });
        [
            self.of_stop(stop, names[0], |stop| way(stop).0),
            stop.look_up(names[1], stops, -1),
        ]
    }
}
