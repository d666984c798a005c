//! Tracks: named paths along which pieces race or seeds are sown.

use super::{BoardError, Built, Relation, Sites, require};

/// A path of sites. It may pass through hands, and may finish with [`Track::END`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Track {
    pub name: String,
    /// The player it belongs to; 0 if it is everyone's.
    pub owner: u32,
    /// The last stop leads back to the first.
    pub looped: bool,
    /// Some site occurs twice, so a piece's site does not tell how far along it is.
    pub internal_loop: bool,
    pub stops: Vec<TrackStop>,
}

/// One place on a track. Where there is no next or previous stop, both its site and its index are -1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TrackStop {
    pub site: i32,
    pub next: i32,
    pub next_index: i32,
    pub previous: i32,
    pub previous_index: i32,
    /// How many more times the site was listed in a row; this marks the loops of a Surakarta board.
    pub bump: u32,
}

/// A track as written, before it is laid on a board.
#[derive(Clone, Debug)]
pub struct TrackPlan {
    pub name: String,
    pub route: TrackRoute,
    pub owner: u32,
    pub looped: bool,
    /// Inner stops have no way back.
    pub directed: bool,
}

#[derive(Clone, Debug)]
pub enum TrackRoute {
    Sites(Vec<i32>),
    /// Comma-separated site numbers, headings with an optional length (`N`, `E3`), and `End`.
    Text(String),
}

const MAX_STOPS: usize = 100_000;

impl Track {
    /// The site of the stop that takes a piece off the board.
    pub const END: i32 = -2;

    pub fn new(plan: TrackPlan, sites: &Sites) -> Built<Self> {
        let TrackPlan {
            name,
            route,
            owner,
            looped,
            directed,
        } = plan;
        let listed = match route {
            TrackRoute::Sites(listed) => listed,
            TrackRoute::Text(text) => trace(&text, sites)
                .map_err(|BoardError(why)| BoardError(format!("in track \"{name}\", {why}")))?,
        };
        let runs: Vec<&[i32]> = listed.chunk_by(|a, b| a == b).collect();
        require!(runs.len() >= 2, "track \"{name}\" needs at least two sites");

        let last = runs.len() - 1;
        let link =
            |index: Option<usize>| index.map_or((-1, -1), |index| (runs[index][0], index as i32));
        let stop = |(index, run): (usize, &&[i32])| {
            let (next, next_index) = link(if index < last {
                Some(index + 1)
            } else {
                looped.then_some(0)
            });
            let (previous, previous_index) = link(match index {
                0 => looped.then_some(last),
                _ => (!directed || index == last).then_some(index - 1),
            });
            TrackStop {
                site: run[0],
                next,
                next_index,
                previous,
                previous_index,
                bump: run.len() as u32 - 1,
            }
        };
        let stops = runs.iter().enumerate().map(stop).collect();

        let mut sorted = listed.clone();
        sorted.sort_unstable();
        let internal_loop =
            runs.len() == listed.len() && sorted.windows(2).any(|pair| pair[0] == pair[1]);
        Ok(Self {
            name,
            owner,
            looped,
            internal_loop,
            stops,
        })
    }

    /// The index of the first stop at `site`.
    pub fn index_of(&self, site: i32) -> Option<usize> {
        self.stops.iter().position(|stop| stop.site == site)
    }
}

/// The sites that a route such as `"0,E,N1,W,End"` passes through.
fn trace(text: &str, sites: &Sites) -> Built<Vec<i32>> {
    let mut listed = Vec::new();
    let mut at = None;
    for leg in text.trim_end_matches(',').split(',') {
        let (word, digits) =
            leg.split_at(leg.find(|c: char| c.is_ascii_digit()).unwrap_or(leg.len()));
        let number = digits.parse::<i32>().ok();
        require!(
            number.is_some() || (digits.is_empty() && !word.is_empty()),
            "\"{leg}\" is not a site or a heading"
        );
        require!(
            word.is_empty() || !listed.is_empty(),
            "the route must begin with a site number, not \"{leg}\""
        );
        match (word, number) {
            ("", Some(site)) => {
                at = sites.checked(site);
                listed.push(site);
            }
            ("End", None) => listed.push(Track::END),
            _ => {
                let heading = sites
                    .directions(Relation::All)
                    .iter()
                    .find(|heading| heading.name() == word);
                let &heading = heading
                    .ok_or_else(|| BoardError(format!("this board has no direction \"{word}\"")))?;
                let from = at.ok_or_else(|| {
                    BoardError(format!("\"{leg}\" sets out from a site off the board"))
                })?;
                for radial in sites.radials(from, heading) {
                    for &site in radial[1..]
                        .iter()
                        .take(number.map_or(usize::MAX, |length| length as usize))
                    {
                        at = Some(site);
                        listed.push(site as i32);
                    }
                }
            }
        }
        require!(
            listed.len() <= MAX_STOPS,
            "the route is longer than {MAX_STOPS} sites"
        );
    }
    Ok(listed)
}

/// The circuits of a Surakarta board, each in both senses. A site listed twice in a row is followed by a loop.
///
/// `first` is the row of the outermost circuit; without `count`, the circuits go as far in as there is room.
pub fn surakarta_circuits(
    vertices: &Sites,
    first: i32,
    count: Option<i32>,
) -> Built<Vec<TrackPlan>> {
    let (rows, columns, total) = (
        vertices.rows().len() as i32,
        vertices.columns().len() as i32,
        vertices.count() as i32,
    );
    let triangular = total != rows * columns;
    require!(
        !triangular || 2 * total == rows * (rows + 1),
        "a Surakarta board is a rectangle or a triangle"
    );
    let count = count.unwrap_or(if triangular {
        (rows - 1) / 2
    } else {
        (rows.min(columns) - 2) / 2
    });
    let room = if triangular { rows } else { rows.min(columns) };
    require!(
        first >= 0 && first.saturating_add(count) <= room,
        "this board has no room for {count} loops from row {first}"
    );

    let mut plans = Vec::new();
    for inset in first..first + count {
        let mut legs: Vec<Vec<i32>> = if triangular {
            let site = |row: i32, along: i32| row * rows - row * (row - 1) / 2 + along;
            let last = rows - 1 - inset;
            let leg = |place: &dyn Fn(i32) -> i32| (0..=last).map(place).collect();
            vec![
                leg(&|n| site(inset, n)),
                leg(&|n| site(n, last - n)),
                leg(&|n| site(last - n, inset)),
            ]
        } else {
            let row: Vec<i32> = (0..columns)
                .map(|column| inset * columns + column)
                .collect();
            let column: Vec<i32> = (0..rows)
                .map(|row| (row + 1) * columns - 1 - inset)
                .collect();
            let turned =
                [&row, &column].map(|leg| leg.iter().map(|site| total - 1 - site).collect());
            [row, column].into_iter().chain(turned).collect()
        };
        for sense in ["F", "B"] {
            let route = TrackRoute::Sites(
                legs.iter()
                    .flat_map(|leg| leg.iter().chain(leg.last()))
                    .copied()
                    .collect(),
            );
            plans.push(TrackPlan {
                name: format!("Track{inset}{sense}"),
                route,
                owner: 0,
                looped: true,
                directed: true,
            });
            legs.reverse();
            legs.iter_mut().for_each(|leg| leg.reverse());
        }
    }
    Ok(plans)
}
