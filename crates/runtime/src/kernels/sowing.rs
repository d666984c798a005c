//! Where the seeds of a sowing fall.

use gdc_ir::schema::Setting;

/// The sites that follow a stop of a track, but for `skipped`, each with its stop. A track may have no end.
#[inline]
pub fn holes(
    schema: &Setting,
    track: usize,
    mut stop: i32,
    skipped: i32,
) -> impl Iterator<Item = (i32, i32)> {
    let stops = schema
        .board
        .tracks
        .get(track)
        .map_or(&[][..], |track| &track.stops);
    let mut advance = move || {
        let here = stops.get(stop as usize).filter(|here| here.next != -1)?;
        stop = here.next_index;
        Some((here.next, stop))
    };
    std::iter::from_fn(move || {
        advance().and_then(|hole| {
            if hole.0 == skipped {
                advance()
            } else {
                Some(hole)
            }
        })
    })
}

/// See [`Kernel::StopAfter`](gdc_ir::Kernel::StopAfter).
#[inline]
pub fn stop_after(schema: &Setting, track: i32, stop: i32, seeds: i32, skipped: i32) -> i32 {
    match usize::try_from(seeds.saturating_sub(1)) {
        Ok(earlier) => holes(schema, track as usize, stop, skipped)
            .nth(earlier)
            .map_or(-1, |(_, stop)| stop),
        Err(_) => stop,
    }
}
