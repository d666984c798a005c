//! What one move did, as somebody watching the board would tell it.

mod effects;
mod path;

use std::sync::Arc;

use gdc_engine::board::{Relation, Sites};
use gdc_engine::schema::{Layer, Place, Setting};
use gdc_engine::{ListedMove, PlayError, Position};
use smallvec::SmallVec;

use super::board::{Pile, Snapshot};
use super::knowledge::{Secrets, secrets};
use crate::distance::trials::Choice;

/// The way that a piece went from one site of the board to another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Path {
    /// Such as "steps" or "hops an enemy".
    pub(super) gait: &'static str,
    /// Such as "orthogonally".
    pub(super) line: &'static str,
    /// Such as "forwards", or empty if the player has no home.
    pub(super) heading: &'static str,
    /// How many sites it went along a line, and 0; or for a leap, the rows and columns crossed, the greater first.
    pub(super) span: [u8; 2],
}

#[derive(Clone, Debug, Default)]
pub(super) struct Event {
    pub(super) mover: usize,
    pub(super) choices: usize,
    /// The kind of move, such as "places a piece".
    pub(super) deed: &'static str,
    /// The kind of piece that travelled, and how.
    pub(super) path: Option<(u16, Path)>,
    /// What else it brought about, without repeats.
    pub(super) effects: SmallVec<[&'static str; 4]>,
    pub(super) takes: bool,
    /// The kind of a piece that it took.
    pub(super) victim: Option<u16>,
    /// The kind that a piece turned into.
    pub(super) promotion: Option<u16>,
    /// For a piece that was placed, which of [`SURROUNDINGS`] held.
    pub(super) surroundings: Option<[bool; 5]>,
    /// It ended as far from the mover's home as the board allows.
    pub(super) is_far: bool,
    pub(super) keeps_turn: bool,
    pub(super) occupancy: f32,
    pub(super) lands_on_empty: bool,
    /// The game has dice.
    pub(super) has_dice: bool,
    /// It changed what a player or the pot holds.
    pub(super) bets: bool,
    /// Those of the position that it was chosen in.
    pub(super) secrets: Secrets,
}

/// What is said of a game where something is always true of a placement, and of one where it never is.
pub(super) const SURROUNDINGS: [[&str; 2]; 5] = [
    [
        "places on any empty site",
        "places on only some empty sites",
    ],
    [
        "always places beside a friend",
        "never places beside a friend",
    ],
    [
        "always places beside an enemy",
        "never places beside an enemy",
    ],
    [
        "always places beside a piece",
        "never places beside a piece",
    ],
    [
        "places pieces of its own",
        "places pieces that are not its own",
    ],
];

pub(super) struct Observer {
    setting: Arc<Setting>,
    before: Snapshot,
    after: Snapshot,
    /// For each owner, the way from where their pieces start to the middle of the board, if that is a clear one.
    ahead: Vec<Option<[f64; 2]>>,
    /// The default layer's sites that lie on some track.
    on_track: Vec<bool>,
}

/// The sites of a move.
#[derive(Clone, Copy)]
struct Ends {
    layer: Layer,
    from: i32,
    to: i32,
}

fn centre(sites: &Sites, members: impl Iterator<Item = i32>) -> Option<[f64; 2]> {
    let points: Vec<_> = members
        .filter_map(|site| sites.checked(site))
        .map(|site| sites.position(site))
        .collect();
    let count = points.len() as f64;
    (count > 0.0).then(|| {
        [
            points.iter().map(|at| at.x).sum::<f64>(),
            points.iter().map(|at| at.y).sum(),
        ]
        .map(|sum| sum / count)
    })
}

impl Observer {
    fn new(setting: Arc<Setting>, start: &Snapshot) -> Self {
        let layer = setting.layout.default_layer();
        let (sites, every_site) = (setting.sites(layer), 0..layer.count() as i32);
        let ahead = |owner: i32| {
            let own = every_site
                .clone()
                .filter(|&site| i32::from(start.at(layer.place(site)).owner) == owner);
            let (home, middle) = (centre(sites, own)?, centre(sites, every_site.clone())?);
            let way = [middle[0] - home[0], middle[1] - home[1]];
            let length = way[0].hypot(way[1]);
            (length > 0.4).then(|| way.map(|part| part / length))
        };
        let mut on_track = vec![false; layer.count()];
        for stop in setting
            .board
            .tracks
            .iter()
            .flat_map(|track| &track.stops)
            .filter(|stop| layer.on_board(stop.site))
        {
            on_track[stop.site as usize] = true;
        }
        let ahead = (0..=setting.players).map(ahead).collect();
        Self {
            setting,
            before: start.clone(),
            after: start.clone(),
            ahead,
            on_track,
        }
    }

    pub(super) fn of(start: &Position) -> Self {
        Self::new(start.shared_schema(), &Snapshot::of(start))
    }

    /// Plays a move, and tells what it did.
    pub(super) fn play(
        &mut self,
        position: &mut Position,
        choice: Choice,
    ) -> Result<Event, PlayError> {
        let (listed, mover) = (position.listed_move(choice.index), position.mover());
        let score = position.score(mover);
        if position.plies() == 0 {
            *self = Self::of(position);
        }
        let [had_own, had_rivals] = Self::material(position, mover);
        let has_other_moves = self.is_hop(listed) && self.has_other_moves(position)?;
        let (secrets, stakes) = (secrets(position, &self.after), position.stakes());
        std::mem::swap(&mut self.before, &mut self.after);
        position.advance(choice.index)?;
        if !std::ptr::eq(&*self.setting, position.schema()) {
            *self = Self::of(position);
            return Ok(Event {
                mover,
                choices: choice.among,
                deed: "ends a game of a match",
                ..Event::default()
            });
        }
        self.after.retake(position);

        let keeps_turn = position.mover() == mover && !position.is_over();
        let mut event = Event {
            mover,
            choices: choice.among,
            keeps_turn,
            occupancy: self.after.occupancy(),
            has_dice: !self.setting.dice.is_empty(),
            bets: position.stakes() != stakes,
            secrets,
            ..Event::default()
        };
        let ends = Ends {
            layer: self.setting.layout.layer(listed.label.on[1]),
            from: listed.sites[0],
            to: listed.sites[1],
        };
        let sown = self.sown(ends);
        event.deed = match () {
            () if listed.label.kind.is_pass() && choice.among == 1 => "has to pass",
            () if listed.label.kind.is_pass() => "passes by choice",
            () if ends.to < 0 && ends.from < 0 => "declares something",
            () if sown => "sows",
            () => self.deed(ends, &mut event),
        };
        if sown {
            self.note_sowing(ends, &mut event)
        } else {
            self.note_changes(ends, &mut event)
        }
        if event.deed == "places a piece" {
            event.surroundings = self.surroundings(ends, &event);
        }
        let [own, rivals] = Self::material(position, mover);
        if own < had_own {
            event.note("gives up a piece");
        }
        if rivals < had_rivals {
            event.note("removes an enemy from play");
        } else if event.takes && !sown {
            event.note("takes an enemy that stays in play");
        }
        if event.effects.contains(&"takes by hopping") {
            event.note(if has_other_moves {
                "hops to take by choice"
            } else {
                "has to hop to take"
            });
        }
        event.is_far = position.is_over() && self.is_far(ends, mover);
        if position.score(mover) != score {
            event.note("scores");
        }
        if keeps_turn {
            event.note(if event.takes {
                "takes and moves again"
            } else {
                "moves again"
            });
        }
        Ok(event)
    }

    /// The pieces that the mover has on the board and in hand, and those that the others have.
    fn material(position: &Position, mover: usize) -> [u64; 2] {
        let count = |player| u64::from(position.piece_count(player));
        [
            count(mover),
            (1..=position.game().players())
                .filter(|&player| player != mover)
                .map(count)
                .sum(),
        ]
    }

    /// Whether a move that is about to be played passes over a piece.
    fn is_hop(&self, listed: ListedMove) -> bool {
        let layer = self.setting.layout.layer(listed.label.on[1]);
        let sites = self.setting.sites(layer);
        let ends = sites
            .checked(listed.sites[0])
            .zip(sites.checked(listed.sites[1]));
        let line = ends
            .filter(|(from, to)| from != to)
            .and_then(|(from, to)| Self::line(sites, from, to));
        line.is_some_and(|(between, _)| {
            between
                .iter()
                .any(|&site| self.after.at(layer.place(site as i32)).size > 0)
        })
    }

    /// Whether the mover could do something other than hop.
    fn has_other_moves(&self, position: &mut Position) -> Result<bool, PlayError> {
        Ok(position
            .listed()?
            .iter()
            .any(|&listed| !listed.label.kind.is_pass() && !self.is_hop(listed)))
    }

    /// Nothing is told by the first few pieces, which have no neighbours to keep to or away from.
    fn surroundings(&self, Ends { layer, to, .. }: Ends, event: &Event) -> Option<[bool; 5]> {
        let (sites, occupied) = (
            self.setting.sites(layer),
            self.before.among(&self.before.board).count(),
        );
        let site = sites
            .checked(to)
            .filter(|_| layer.is_default() && occupied >= 3)?;
        let neighbours = sites.neighbours(site, Relation::Orthogonal).iter();
        let around = neighbours
            .map(|&other| self.piles(layer, other as i32).0)
            .filter(|pile| pile.size > 0);
        let is_own = |pile: Pile| usize::from(pile.owner) == event.mover;
        Some([
            event.choices + occupied >= sites.count(),
            around.clone().any(is_own),
            around.clone().any(|pile| self.is_enemy(pile, event)),
            around.count() > 0,
            is_own(self.piles(layer, to).1),
        ])
    }

    fn piles(&self, layer: Layer, site: i32) -> (Pile, Pile) {
        (
            self.before.at(layer.place(site)),
            self.after.at(layer.place(site)),
        )
    }

    fn is_enemy(&self, pile: Pile, event: &Event) -> bool {
        (1..=self.setting.players).contains(&pile.owner.into())
            && usize::from(pile.owner) != event.mover
    }

    fn is_far(&self, Ends { layer, to, .. }: Ends, mover: usize) -> bool {
        let (sites, Some(&Some(ahead))) = (self.setting.sites(layer), self.ahead.get(mover)) else {
            return false;
        };
        let advance = |site: i32| {
            sites
                .checked(site)
                .map(|site| sites.position(site))
                .map(|at| at.x * ahead[0] + at.y * ahead[1])
        };
        let furthest = (0..sites.count() as i32)
            .filter_map(advance)
            .fold(f64::MIN, f64::max);
        advance(to).is_some_and(|advance| advance > furthest - 0.6)
    }

    fn is_on_track(&self, layer: Layer, site: i32) -> bool {
        layer.is_default() && self.on_track.get(site as usize) == Some(&true)
    }

    /// A player chose a heap of counters that are nobody's, and it went to other sites.
    fn sown(&self, Ends { layer, from, to }: Ends) -> bool {
        let (before, after) = self.piles(layer, from);
        let is_common = !(1..=self.setting.players).contains(&before.owner.into());
        let grew = |&place: &Place| self.after.at(place).size > self.before.at(place).size;
        from == to
            && is_common
            && before.size > 0
            && self.is_on_track(layer, from)
            && (after.size < before.size || self.before.board.iter().any(grew))
    }

    fn deed(&self, ends: Ends, event: &mut Event) -> &'static str {
        let Ends { layer, from, to } = ends;
        let ((left, remaining), (met, arrived)) = (self.piles(layer, from), self.piles(layer, to));
        event.lands_on_empty = met.size == 0;
        match (layer.on_board(from), layer.on_board(to)) {
            (false, true) if self.is_on_track(layer, to) && !self.setting.dice.is_empty() => {
                "enters a track"
            }
            (false, true) => "places a piece",
            (true, false) => "takes a piece off the board",
            (false, false) => "plays off the board",
            _ if from == to && arrived.size > met.size => "places a piece",
            _ if from == to && arrived.size < met.size && self.is_enemy(met, event) => {
                "picks an enemy to remove"
            }
            _ if from == to && arrived.size < met.size => "takes a piece off the board",
            _ if from == to && arrived != met => "changes a piece",
            _ if from == to => "points at a site",
            _ if left == remaining && met == arrived => "points at two sites",
            _ if self.is_on_track(layer, from)
                && self.is_on_track(layer, to)
                && !self.setting.dice.is_empty() =>
            {
                "races along a track"
            }
            _ => {
                event.path = self.path(ends, event).map(|path| (left.what, path));
                if left == remaining {
                    "spreads to another site"
                } else {
                    "moves a piece"
                }
            }
        }
    }
}

impl Event {
    fn note(&mut self, effect: &'static str) {
        if !self.effects.contains(&effect) {
            self.effects.push(effect);
        }
    }
}
