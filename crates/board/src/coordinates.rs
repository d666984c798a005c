//! Rows, columns, layers and the labels made from them.

use std::collections::HashSet;
use std::f64::consts::PI;

use super::geometry::{Bounds, point, ranked};
use super::{Graph, Point, Site, SiteType, Table};

/// A division of the sites into numbered bands.
pub(super) struct Bands {
    pub(super) of_site: Vec<u32>,
    pub(super) members: Table<Site>,
}

pub(super) struct Coordinates {
    pub(super) rows: Bands,
    pub(super) columns: Bands,
    pub(super) layers: Bands,
    pub(super) labels: Vec<String>,
}

impl Coordinates {
    /// `by_ground_plan` takes the rows and columns from the exact positions of the sites on the ground.
    pub(super) fn new(
        graph: &Graph,
        kind: SiteType,
        positions: &[Point],
        by_ground_plan: bool,
    ) -> Self {
        let sheet = Sheet::new(positions);
        // Edges lie between the lines that the vertices form, so they take their slants from those.
        let [row_slant, column_slant] = match kind {
            SiteType::Edge => Sheet::new(&graph.positions(SiteType::Vertex)).slants(),
            _ => sheet.slants(),
        };
        let mut rows = sheet.lines(sheet.below(), row_slant).bands;
        let mut columns = sheet.lines(sheet.beside(), column_slant).bands;
        let mut layers = sheet
            .cluster(positions.iter().map(|at| at.z).collect())
            .bands;

        let place = |site: usize| [&rows, &columns, &layers].map(|bands| bands.of_site[site]);
        let ambiguous = (0..positions.len())
            .map(place)
            .collect::<HashSet<_>>()
            .len()
            < positions.len();
        let labels = |rows: &Bands, columns: &Bands, layers: Option<&Bands>| {
            let label = |site: usize| match (kind, layers) {
                (SiteType::Edge, _) => site.to_string(),
                (_, None) => format!(
                    "{}{}",
                    letters(columns.of_site[site]),
                    rows.of_site[site] + 1
                ),
                (_, Some(layers)) => {
                    format!(
                        "{}{}/{}",
                        letters(columns.of_site[site]),
                        rows.of_site[site] + 1,
                        layers.of_site[site]
                    )
                }
            };
            (0..positions.len()).map(label).collect::<Vec<_>>()
        };
        let fitted = (!ambiguous).then(|| {
            labels(
                &rows,
                &columns,
                (layers.members.len() > 1).then_some(&layers),
            )
        });

        if ambiguous || by_ground_plan {
            let on_ground = || positions.iter().filter(|at| at.z == 0.0);
            rows.snap(on_ground().map(|at| at.y), positions.iter().map(|at| at.y));
            columns.snap(on_ground().map(|at| at.x), positions.iter().map(|at| at.x));
        }
        if ambiguous {
            layers.snap(
                positions.iter().map(|at| at.z),
                positions.iter().map(|at| at.z),
            );
        }
        Self {
            labels: fitted.unwrap_or_else(|| labels(&rows, &columns, None)),
            rows,
            columns,
            layers,
        }
    }
}

/// `A` to `Z`, then `AA`, `AB` and so on.
fn letters(column: u32) -> String {
    let mut name = if column >= 26 {
        letters(column / 26 - 1)
    } else {
        String::new()
    };
    name.push(char::from(b'A' + (column % 26) as u8));
    name
}

impl Bands {
    /// Makes a band of each distinct mark. A site whose value is at no mark joins none, but keeps its old number.
    fn snap(&mut self, marks: impl Iterator<Item = f64>, values: impl Iterator<Item = f64>) {
        const SAME: f64 = 0.001;
        let mut marks: Vec<f64> = ranked(marks, |&mark| mark).collect();
        marks.dedup_by(|later, kept| *later - *kept < SAME);
        let mut members = vec![Vec::new(); marks.len()];
        for (site, value) in values.enumerate() {
            let first = marks.partition_point(|mark| value - mark >= SAME);
            for band in (first..marks.len()).take_while(|&band| marks[band] - value < SAME) {
                members[band].push(site as Site);
                self.of_site[site] = band as u32;
            }
        }
        self.members = members.into_iter().collect();
    }
}

/// Bands fitted to some sites, and how badly.
struct Fit {
    bands: Bands,
    misfit: f64,
}

/// Sites to be sorted into roughly straight lines.
struct Sheet<'a> {
    positions: &'a [Point],
    corner: Point,
    size: Point,
}

impl<'a> Sheet<'a> {
    fn new(positions: &'a [Point]) -> Self {
        let bounds = Bounds::of(positions);
        Self {
            positions,
            corner: bounds.low,
            size: bounds.size(),
        }
    }

    fn below(&self) -> Point {
        self.corner + point(self.size.x / 2.0, -self.size.y)
    }

    fn beside(&self) -> Point {
        self.corner + point(-self.size.x, self.size.y / 2.0)
    }

    /// The angles, in steps of 15 degrees, at which rows and then columns fit best.
    fn slants(&self) -> [f64; 2] {
        let best = |origin: Point, base: f64, degrees: &[f64]| {
            let slants = degrees.iter().map(|degrees| base + degrees / 180.0 * PI);
            ranked(slants, |&slant| self.lines(origin, slant).misfit)
                .next()
                .unwrap_or(base)
        };
        let rows = best(self.below(), 0.0, &[0.0, 15.0, 30.0, 45.0, 60.0]);
        [rows, best(self.beside(), rows, &[90.0, 105.0, 120.0])]
    }

    /// Bands parallel to the line through `origin` at an angle.
    fn lines(&self, origin: Point, slant: f64) -> Fit {
        let along = origin + Point::polar(self.size.x, slant);
        self.cluster(
            self.positions
                .iter()
                .map(|at| at.distance_to_line(origin, along))
                .collect(),
        )
    }

    /// Goes through the values in order, starting a band whenever one is too far from the mean of the current band.
    fn cluster(&self, values: Vec<f64>) -> Fit {
        let spacing = (self.size.x + self.size.y) / 2.0 / (values.len() as f64).sqrt();
        let mut of_site = vec![0; values.len()];
        let mut bands: Vec<(Vec<Site>, f64)> = Vec::new();
        for site in ranked(0..values.len(), |&site| values[site]) {
            match bands.last_mut() {
                Some((sites, total))
                    if (values[site] - *total / sites.len() as f64).abs() <= 0.6 * spacing =>
                {
                    sites.push(site as Site);
                    *total += values[site];
                }
                _ => bands.push((vec![site as Site], values[site])),
            }
            of_site[site] = bands.len() as u32 - 1;
        }
        // Ludii oddity: only the last site of each band counts towards its spread.
        let spread = |(sites, total): &(Vec<Site>, f64)| {
            let stray = total / sites.len() as f64 - values[sites[sites.len() - 1] as usize];
            stray * stray / sites.len() as f64
        };
        let misfit = bands.iter().map(spread).sum::<f64>() + 0.01 * bands.len() as f64;
        let members = bands.into_iter().map(|(mut sites, _)| {
            sites.sort_unstable();
            sites
        });
        Fit {
            bands: Bands {
                of_site,
                members: members.collect(),
            },
            misfit,
        }
    }
}
