//! Drawing the clues of a puzzle.

use gdc_engine::board::{Point, point};
use gdc_engine::schema::Clue;

use super::plan::PITCH;
use super::svg::{Svg, fill, stroke};
use super::{Artist, Colour};

impl Artist {
    fn centres(&self, clue: &Clue) -> Option<Vec<Point>> {
        let sites = self.setting.board.board.sites(clue.on);
        let centre = |&site: &i32| {
            let site = sites.checked(site)?;
            match clue.on == self.setting.board.default_type {
                true => Some(self.plan.spots[site as usize].centre),
                false => self
                    .is_literal()
                    .then(|| self.plan.on_page(sites.position(site))),
            }
        };
        clue.sites.iter().map(centre).collect()
    }

    /// A band joins the sites of a clue that has several.
    pub(super) fn draw_clue_bands(&self, svg: &mut Svg) {
        let paint = format!(
            r#"{} stroke-opacity="0.3""#,
            stroke(Colour::BLUE, 0.3 * PITCH)
        );
        let clues = self.setting.clues.iter().filter(|it| it.number.is_some());
        for centres in clues.filter_map(|clue| self.centres(clue)) {
            // Each site is joined to the nearest of those before it.
            for (nth, &centre) in centres.iter().enumerate() {
                let apart = |other: &&Point| (**other - centre).length();
                let nearest = centres[..nth]
                    .iter()
                    .min_by(|a, b| apart(a).total_cmp(&apart(b)));
                nearest.inspect(|&&other| svg.line(&[other, centre], &paint));
            }
        }
    }

    /// A number goes on its first site, clear of any value. A pair without one gets a sign that opens to the second.
    pub(super) fn draw_clues(&self, svg: &mut Svg) {
        let paint = format!(r#"{} font-weight="bold""#, fill(Colour::BLUE));
        for clue in &self.setting.clues {
            match (self.centres(clue).as_deref(), clue.number) {
                (Some(&[first, second]), None) => {
                    let (middle, along) = ((first + second) * 0.5, (second - first) * 0.07);
                    let across = point(-along.y, along.x);
                    let sign = [
                        middle + along + across,
                        middle - along,
                        middle + along - across,
                    ];
                    svg.line(&sign, stroke(Colour::BLUE, 3.0));
                }
                (Some(&[first, ..]), Some(number))
                    if clue.on == self.setting.board.default_type =>
                {
                    let corner = first - point(0.3, 0.34) * PITCH;
                    svg.text(corner, 0.25 * PITCH, &paint, &number.to_string());
                }
                (Some(&[first, ..]), Some(number)) => {
                    svg.text(first, 0.4 * PITCH, &paint, &number.to_string())
                }
                _ => {}
            }
        }
    }

    /// Each clue in a few words.
    pub(super) fn clue_texts(&self) -> impl Iterator<Item = String> {
        self.setting.clues.iter().map(|clue| {
            let sites = self.setting.board.board.sites(clue.on);
            let label = |&site: &i32| match sites.checked(site) {
                Some(site) if clue.on == self.setting.board.default_type => {
                    self.names[site as usize].clone()
                }
                Some(site) => format!("{:?} {}", clue.on, sites.label(site)),
                None => site.to_string(),
            };
            let labels: Vec<String> = clue.sites.iter().map(label).collect();
            let number = clue.number.map(|number| format!(": {number}"));
            format!("({}{})", labels.join(" "), number.unwrap_or_default())
        })
    }
}
