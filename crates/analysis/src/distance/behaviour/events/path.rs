//! The way that a piece went.

use gdc_engine::board::{Absolute, Site, Sites};

use super::{Ends, Event, Observer, Path};

impl Observer {
    /// The sites strictly between two that lie on one line, and the kind of line.
    pub(super) fn line<'a>(sites: &'a Sites, from: Site, to: Site) -> Option<(&'a [Site], bool)> {
        [Absolute::Orthogonal, Absolute::Diagonal]
            .into_iter()
            .find_map(|direction| {
                let between = |radial: &'a [Site]| {
                    let radial = radial.strip_prefix(&[from]).unwrap_or(radial);
                    radial
                        .iter()
                        .position(|&site| site == to)
                        .map(|end| &radial[..end])
                };
                let shortest = sites
                    .radials(from, direction)
                    .filter_map(between)
                    .min_by_key(|between| between.len());
                shortest.map(|between| (between, direction == Absolute::Orthogonal))
            })
    }

    pub(super) fn path(&self, Ends { layer, from, to }: Ends, event: &Event) -> Option<Path> {
        let sites = self.setting.sites(layer);
        let (from, to) = (sites.checked(from)?, sites.checked(to)?);
        let (start, end) = (sites.position(from), sites.position(to));
        let way = [end.x - start.x, end.y - start.y];
        let heading = self
            .ahead
            .get(event.mover)
            .copied()
            .flatten()
            .map_or("", |ahead| {
                match (way[0] * ahead[0] + way[1] * ahead[1]) / way[0].hypot(way[1]) {
                    0.3.. => "forwards",
                    ..-0.3 => "backwards",
                    _ => "sideways",
                }
            });
        let Some((between, is_orthogonal)) = Self::line(sites, from, to) else {
            let span = [
                sites.row(from).abs_diff(sites.row(to)),
                sites.column(from).abs_diff(sites.column(to)),
            ];
            let gait = if matches!(span, [1, 2] | [2, 1]) {
                "leaps like a knight"
            } else {
                "leaps"
            };
            let span =
                [span[0].max(span[1]), span[0].min(span[1])].map(|length| length.min(255) as u8);
            return Some(Path {
                gait,
                line: "",
                heading,
                span,
            });
        };
        let mut hurdles = between
            .iter()
            .map(|&site| self.before.at(layer.place(site as i32)))
            .filter(|pile| pile.size > 0);
        let gait = match (
            hurdles.next().map(|pile| self.is_enemy(pile, event)),
            between.len(),
        ) {
            (None, 0) => "steps",
            (None, 1) => "goes two sites",
            (None, _) => "slides",
            (Some(true), 1) => "hops an enemy",
            (Some(true), _) => "flies over an enemy",
            (Some(false), _) => "hops a friend",
        };
        let is_level = way.iter().any(|part| part.abs() < 0.01);
        let line = match (is_orthogonal, is_level) {
            (true, true) => "orthogonally",
            (true, false) => "along a slanting line",
            (false, _) => "diagonally",
        };
        Some(Path {
            gait,
            line,
            heading,
            span: [(between.len() + 1).min(255) as u8, 0],
        })
    }
}
