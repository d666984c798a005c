//! Sites and distances along tracks.

use crate::board::Track;
use crate::ludemes::prelude::*;
use crate::ludemes::tracks::Tracks;

choice!(
    enum Whose {
        Owner(PlayerOrRole),
        Named(String),
    }
);

/// The number of a player's track, or -1. `choose` gives it for each player.
fn track_of(cx: &Lowerer, player: &Int, choose: impl Fn(&[Track], i32) -> Option<usize>) -> Int {
    let number =
        |player| choose(&cx.setting().board.tracks, player).map_or(-1, |number| number as i32);
    player.look_up(
        "track of",
        (0..=cx.setting().everybody()).map(number),
        number(cx.setting().everybody() + 1),
    )
}

/// The track whose ends are asked for: the first that fits, or else the first of all.
fn track_for_ends(cx: &Lowerer, owner: Option<PlayerOrRole>, name: Option<String>) -> List {
    let track = track_of(
        cx,
        &owner.map_or(0.into(), |owner| owner.number(cx)),
        |tracks, player| {
            let fits = |track: &Track| match &name {
                Some(name) => {
                    track.name.contains(name) && (player == 0 || track.owner as i32 == player)
                }
                None => track.owner as i32 == player || track.owner == 0,
            };
            tracks
                .iter()
                .position(fits)
                .or((!tracks.is_empty()).then_some(0))
        },
    );
    Tracks::of(cx).sites(&track)
}

/// Where a piece is on its track. Each part may be read any number of times.
struct Progress<'a> {
    sites: &'a List,
    /// An index of those, or their length if it is not on the track.
    stop: &'a Int,
    is_loop: Bool,
}

/// Gives `body` the progress of the piece on a site; -1 if there is no track. The track is the player's with that name,
/// any with it if `any_owner`, the player's, or a shared one.
fn on_track(
    cx: &mut Lowerer,
    (whose, any_owner): (Option<Whose>, bool),
    from: Int,
    body: impl FnOnce(Progress) -> Int,
) -> Int {
    let (grid, tracks) = (grid(cx, None), Tracks::of(cx));
    let (player, name) = match whose {
        Some(Whose::Owner(owner)) => (owner.number(cx), None),
        Some(Whose::Named(name)) => (mover(), Some(name)),
        None => (mover(), None),
    };
    let choose = |tracks: &[Track], player: i32| {
        let is_named = |track: &Track| name.as_ref().is_some_and(|name| track.name.contains(name));
        let owned_by = |owner: i32| tracks.iter().position(|track| track.owner as i32 == owner);
        (tracks
            .iter()
            .position(|track| is_named(track) && track.owner as i32 == player))
        .or(tracks.iter().position(|track| any_owner && is_named(track)))
        .or(owned_by(player))
        .or(owned_by(0))
    };
    let along = |player: &Int, track: &Int, sites: &List| {
        let is_loop = track
            .look_up(
                "is loop",
                tracks.all.iter().map(|track| track.looped.into()),
                0,
            )
            .is(1);
        let stop = from.bind(|from| {
            let first = sites
                .index_of(from)
                .bind(|first| first.is(-1).pick(sites.len(), first));
            match cx.has(Features::TRACK_PROGRESS) {
                true => is_loop.pick(
                    &first,
                    stop_reached(cx, grid, [track, from, player], sites, &first),
                ),
                false => first,
            }
        });
        stop.bind(|stop| {
            body(Progress {
                sites,
                stop,
                is_loop,
            })
        })
    };
    player.bind(|player| {
        track_of(cx, player, choose).bind(|track| {
            track.is(-1).pick(
                -1,
                tracks
                    .sites(track)
                    .bind(|sites| along(player, track, sites)),
            )
        })
    })
}

/// The stop that a player's piece on a site has reached, on a track that may pass that site more than once.
fn stop_reached(
    cx: &Lowerer,
    grid: Grid,
    [track, site, player]: [&Int; 3],
    sites: &List,
    first: &Int,
) -> Int {
    let setting = cx.setting();
    let own = grid
        .levels(site)
        .filter(|level| grid.at_level(Field::Who, site, level).is(player));
    let what = own
        .map(|level| grid.at_level(Field::What, site, level))
        .nth(0, grid.what(site));
    let counts = track.look_up(
        "track progress",
        setting.track_progress.iter().map(|first| first.0 as i32),
        0,
    );
    let reached = what.bind(|what| {
        let count = |stop: &Int| {
            register_after(
                Register(0),
                counts + stop * setting.pieces.len() as i32 + what,
            )
        };
        let stops = List::upto(sites.len())
            .filter(|stop| sites.nth(stop, -1).is(site) & count(stop).above(0));
        what.is(0).pick(first, stops.nth(0, sites.len()))
    });
    site.below(0).pick(sites.len(), reached)
}

/// The sites from an index on, and then those before it.
fn round_from(sites: &List, index: &Int) -> List {
    List::join([sites.skip(index), sites.slice(0, index)])
}

ludemes!(
    /// The site some steps further along a track, by default the mover's; -1 past the end of one that is no loop.
    #[ludeme("trackSite Move", example = "(trackSite Move from:(last To) steps:2)")]
    fn along_track(
        cx: &mut Lowerer,
        #[named]
        #[default("(from)")]
        from: Int,
        whose: Option<Whose>,
        #[named] steps: Int,
    ) -> Int {
        Ok(on_track(
            cx,
            (whose, true),
            from,
            |Progress {
                 sites,
                 stop,
                 is_loop,
             }| {
                (stop + steps.max(0)).bind(|stop| {
                    sites.nth(stop, is_loop.pick(sites.nth(stop % sites.len(), -1), -1))
                })
            },
        ))
    }

    /// The first site of a track for which a condition on `(to)` holds, going once round; -1 if there is none.
    #[ludeme(
        "trackSite FirstSite",
        example = "(trackSite FirstSite Mover if:(is Empty (to)))"
    )]
    fn first_on_track(
        cx: &mut Lowerer,
        owner: Option<PlayerOrRole>,
        name: Option<String>,
        /// The site to begin at.
        #[named]
        #[default("-1")]
        from: Int,
        #[named]
        #[default("True")]
        if_: Cond,
    ) -> Int {
        Ok(track_for_ends(cx, owner, name).bind(|sites| {
            from.bind(|from| from.is(-1).pick(0, sites.index_of(from)))
                .bind(|start| {
                    let first = round_from(sites, start)
                        .bind(|round| round.nth(round.take_while_as(TO, !if_).len(), -1));
                    start.is(-1).pick(-1, first)
                })
        }))
    }

    /// The last site of a track.
    #[ludeme("trackSite EndSite", example = "(trackSite EndSite Mover)")]
    fn end_of_track(cx: &mut Lowerer, owner: Option<PlayerOrRole>, name: Option<String>) -> Int {
        Ok(track_for_ends(cx, owner, name).last(-1))
    }

    /// How many steps lead from one site to another along a track, going round if need be; -1 if none do.
    #[ludeme(
        "count StepsOnTrack",
        example = "(count StepsOnTrack Mover 0 (last To))"
    )]
    fn steps_on_track(cx: &mut Lowerer, whose: Option<Whose>, from: Int, to: Int) -> Int {
        let follows_pieces = Bool::from(cx.has(Features::TRACK_PROGRESS));
        Ok(on_track(
            cx,
            (whose, false),
            from,
            |Progress {
                 sites,
                 stop,
                 is_loop,
             }| {
                (follows_pieces & !is_loop)
                    .choose(sites.skip(stop), round_from(sites, stop))
                    .index_of(to)
            },
        ))
    }
);
