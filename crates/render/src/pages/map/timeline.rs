//! Where dates fall on a time axis.

use gdc_analysis::distance::map::{Field, Values, year_text};
use serde::Serialize;

/// The least room between two ticks, as a share of the axis.
const TICK_GAP: f64 = 0.17;

/// Places run from 0 for the earliest date to 1 for the latest.
#[derive(Serialize)]
pub(in crate::pages) struct Timeline {
    pub(in crate::pages) caption: String,
    /// By game, where its dates begin and end.
    pub(in crate::pages) spans: Vec<Option<[f64; 2]>>,
    pub(in crate::pages) ticks: Vec<(f64, String)>,
}

impl Timeline {
    /// `None` unless the field has dates.
    pub(in crate::pages) fn of(field: &Field) -> Option<Self> {
        let Values::Dates(spans) = &field.values else {
            return None;
        };
        let mut starts: Vec<i32> = spans.iter().flatten().map(|span| span[0]).collect();
        starts.sort_unstable();
        let (first, last) = (
            *starts.first()?,
            spans.iter().flatten().map(|span| span[1]).max()?,
        );
        let age = |year: i32| f64::from(last - year);
        let (length, median) = (age(first).max(1.0), age(starts[starts.len() / 2]).max(1.0));
        // On an even axis, one ancient game would squeeze all the others into a corner.
        let is_even = 5.0 * median >= length;
        let stretch = |age: f64| if is_even { age } else { (age / median).ln_1p() };
        let place = |year| (1e4 * (1.0 - stretch(age(year)) / stretch(length))).round() / 1e4;

        let mut ticks: Vec<(f64, String)> = Vec::new();
        for step in [1000, 500, 100, 50, 10, 5, 1] {
            let is_finest = is_even && ticks.len() >= 3;
            for year in (first..=last)
                .rev()
                .filter(|year| year % step == 0 && !is_finest)
            {
                if ticks
                    .iter()
                    .all(|tick| (tick.0 - place(year)).abs() >= TICK_GAP)
                {
                    // There is no year 0.
                    ticks.push((
                        place(year),
                        if year == 0 {
                            "1 CE".to_owned()
                        } else {
                            year_text(year)
                        },
                    ));
                }
            }
        }
        let remark = if is_even {
            ""
        } else {
            " (earlier years are drawn closer together)"
        };
        Some(Self {
            caption: format!("{}{remark}", field.name),
            spans: spans
                .iter()
                .map(|span| span.map(|span| span.map(place)))
                .collect(),
            ticks,
        })
    }
}
