//! A move that was made, and how much of it each seat may know.

use gdc_engine::schema::Place;
use gdc_engine::{PlayError, Position};
use gdc_render::{Scene, place_names};

use super::choices::{self, between};
use super::events::{Capture, Die, captures, piece_played, roll, stored, wager};
use super::wording::taken;

/// What one seat saw of a move.
#[derive(Clone, Copy)]
enum Seen {
    /// It was their own, or the game hides nothing.
    Fully,
    /// Its name, but not the details, which would tell what other moves its player had.
    Named,
    /// At most where it came from and where it went.
    Ends([bool; 2]),
}

pub(super) struct Record {
    pub(super) mover: usize,
    /// The seat that chose it.
    pub(super) seat: usize,
    name: String,
    text: String,
    /// With their names.
    ends: Option<[(Place, String); 2]>,
    /// By seat.
    seen: Vec<Seen>,
    /// The kind of the mover's piece that it moved or placed, in a game that hides nothing.
    pub(super) piece: Option<u16>,
    roll: Vec<Die>,
    captures: Vec<Capture>,
    /// What it comes to in the game's own terms, such as a call or some seeds stored.
    gloss: Option<String>,
    /// The end of the game of a match that it finished, if another has begun.
    pub(super) ending: Option<Box<Position>>,
}

impl Record {
    /// Of the legal move with this index, which led to `after`. `text` is what its player called it, if they did.
    pub(super) fn new(
        before: &mut Position,
        index: usize,
        text: Option<String>,
        after: &Position,
    ) -> Result<Self, PlayError> {
        let (places, mover) = (place_names(before.schema()), before.mover());
        let ends = choices::ends(before, index)?;
        let begins_game =
            after.game().is_match() && after.state().turn.plies == 0 && !after.is_mid_round();
        let ending = (begins_game.then(|| before.pausing_after(index))).transpose()?;
        let after = ending.as_ref().unwrap_or(after);
        let seen_by = |player: usize| match after.seen_move(player).filter(|_| player != mover) {
            None => Seen::Fully,
            Some(seen) if seen.whole.is_some() => Seen::Named,
            Some(seen) => Seen::Ends(
                [0, 1].map(|end| ends.is_some_and(|ends| seen.ends.contains(&Some(ends[end])))),
            ),
        };
        Ok(Self {
            piece: ends.and_then(|ends| piece_played(before, ends, after)),
            roll: roll(before, index, after)?,
            captures: captures(before, ends.map(|[_, to]| to), after),
            gloss: wager(before, index)
                .or_else(|| Some(format!("stores {}", stored(before, after)?))),
            mover,
            seat: before.seat_to_move(),
            seen: (1..=before.game().players())
                .map(|seat| seen_by(before.player_in(seat)))
                .collect(),
            name: choices::name(before, index, &places)?,
            text: text.map_or_else(|| choices::text(before, index, &places), Ok)?,
            ends: ends.map(|ends| ends.map(|place| (place, places[usize::from(place)].clone()))),
            ending: ending.map(Box::new),
        })
    }

    /// What all of these seats saw. A choice that is `sealed` is known only to the seat that made it.
    fn seen_by(&self, seats: &[usize], sealed: bool) -> Seen {
        let each = seats.iter().map(|&seat| match sealed && seat != self.seat {
            true => Seen::Ends([false; 2]),
            false => self.seen[seat - 1],
        });
        each.fold(Seen::Fully, |one, other| match (one, other) {
            (Seen::Ends(one), Seen::Ends(other)) => {
                Seen::Ends([one[0] && other[0], one[1] && other[1]])
            }
            (less @ Seen::Ends(_), _)
            | (_, less @ Seen::Ends(_))
            | (Seen::Fully, less)
            | (less, _) => less,
        })
    }

    fn known_ends(&self, seen: Seen) -> [Option<&(Place, String)>; 2] {
        let known = if let Seen::Ends(known) = seen {
            known
        } else {
            [true; 2]
        };
        [0, 1].map(|end| {
            self.ends
                .as_ref()
                .filter(|_| known[end])
                .map(|ends| &ends[end])
        })
    }

    /// Where it came from and went, as far as these seats know.
    pub(super) fn places(&self, seats: &[usize], sealed: bool) -> Vec<Place> {
        self.known_ends(self.seen_by(seats, sealed))
            .into_iter()
            .flatten()
            .map(|end| end.0)
            .collect()
    }

    /// Its [ending](Self::ending) as these seats saw it.
    pub(super) fn last_scene(&self, seats: &[usize]) -> Option<(&Position, Scene)> {
        let ending = self.ending.as_deref()?;
        let players: Vec<usize> = seats.iter().map(|&seat| ending.player_in(seat)).collect();
        let mut scene = Scene::of(ending.state_view(), &players).recalling(ending, &players);
        scene.last = self.places(seats, false);
        Some((ending, scene))
    }

    /// The numbers that were rolled for it, of the dice that all of these seats saw.
    pub(super) fn dice(&self, seats: &[usize]) -> Vec<i32> {
        let seen = self.roll.iter().filter(|die| die.witnesses.include(seats));
        seen.map(|die| die.number).collect()
    }

    /// Those that all of these seats know of.
    pub(super) fn captures(&self, seats: &[usize]) -> impl Iterator<Item = &Capture> {
        (self.captures.iter()).filter(move |capture| capture.witnesses.include(seats))
    }

    /// What the log adds to its words for these seats, such as `takes Queen`. It may be empty.
    pub(super) fn aside(&self, seats: &[usize], sealed: bool) -> String {
        let lost = [("takes", false), ("turns", true)].map(|(verb, is_turned)| {
            let pieces = taken(self.captures(seats).filter(|it| it.is_turned == is_turned));
            (!pieces.is_empty()).then(|| format!("{verb} {pieces}"))
        });
        let is_known = !matches!(self.seen_by(seats, sealed), Seen::Ends(_));
        let gloss = self.gloss.clone().filter(|_| is_known);
        let parts: Vec<String> = lost.into_iter().flatten().chain(gloss).collect();
        parts.join(", ")
    }

    /// Its line in the log that these seats are shown.
    pub(super) fn line(&self, seats: &[usize], sealed: bool) -> String {
        format!("P{} {}", self.mover, self.words(seats, sealed))
    }

    /// The same, without its player.
    pub(super) fn words(&self, seats: &[usize], sealed: bool) -> String {
        let seen = self.seen_by(seats, sealed);
        match (seen, self.known_ends(seen)) {
            (Seen::Fully, _) => self.text.clone(),
            (Seen::Named, _) => self.name.clone(),
            (_, [Some(from), Some(to)]) => between(&from.1, &to.1),
            (_, [Some(from), None]) => format!("moved from {}", from.1),
            (_, [None, Some(to)]) => format!("moved to {}", to.1),
            (_, [None, None]) => "moved".to_owned(),
        }
    }
}
