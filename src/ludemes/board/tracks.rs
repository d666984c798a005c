//! Tracks, as a description declares them.

use gdc_source::Code;

use crate::board::{Sites, Track, TrackPlan, TrackRoute};
use crate::ludemes::Lowerer;
use crate::ludemes::declare::{Lowered, Spanned, choice, kind, ludemes};
use crate::ludemes::roles::Role;

kind!(TrackPlan, "a track");

choice!(
    enum Route {
        Sites(Vec<i32>),
        Text(String),
    }
);
choice!(
    enum Owner {
        Number(i32),
        Role(Role),
    }
);

/// Lays tracks on the sites played on, and reports each that does not fit.
pub(super) fn laid(
    cx: &mut Lowerer,
    plans: Vec<Spanned<TrackPlan>>,
    sites: &Sites,
) -> Lowered<Vec<Track>> {
    let lay = |Spanned { value, span }| {
        Track::new(value, sites).map_err(|why| cx.error_at(span, Code::InvalidBoard, why.0))
    };
    plans
        .into_iter()
        .map(lay)
        .collect::<Vec<_>>()
        .into_iter()
        .collect()
}

ludemes!(
    /// A named path: a list of sites, or a route such as `"0,E,N1,W,End"` of sites and headings with optional lengths.
    #[ludeme("track", example = "(track \"Ring\" \"0,E,N,W\" loop:True)", implies = [Track])]
    fn track(
        _: &mut Lowerer,
        name: String,
        route: Route,
        /// The last site leads back to the first.
        #[named]
        #[default("False")]
        loop_: bool,
        owner: Option<Owner>,
        /// It can be followed only forwards.
        #[named]
        #[default("False")]
        directed: bool,
    ) -> TrackPlan {
        let route = match route {
            Route::Sites(sites) => TrackRoute::Sites(sites),
            Route::Text(text) => TrackRoute::Text(text),
        };
        let owner = match owner {
            None => 0,
            Some(Owner::Number(number)) => number.max(0),
            Some(Owner::Role(role)) => role.fixed_number(),
        };
        Ok(TrackPlan {
            name,
            route,
            owner: owner as u32,
            looped: loop_,
            directed,
        })
    }
);
