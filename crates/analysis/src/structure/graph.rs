//! The board graph, which joins the sites that some rule relates.

use std::collections::{BTreeSet, HashSet};

use gdc_engine::Outline;
use gdc_engine::board::{Absolute, Site, Sites};
use gdc_engine::schema::Setting;
use petgraph::dot::Dot;
use petgraph::graph::UnGraph;

use super::survey::Survey;
use super::views::{directions, number};

/// One way in which rules relate sites.
#[derive(Clone, Debug)]
pub struct SiteRelation {
    pub name: String,
    /// The related sites, each pair with the lower first.
    pairs: BTreeSet<[Site; 2]>,
    /// The same pairs, strung together into whole lines or tracks wherever they lie along one.
    pub chains: Vec<Vec<Site>>,
    /// Its chains have a direction.
    pub is_track: bool,
}

#[derive(Clone, Debug)]
pub struct BoardGraph {
    labels: Vec<String>,
    pub relations: Vec<SiteRelation>,
    /// Pieces were tried on only some of the sites, so their relations have gaps.
    pub sampled: bool,
}

/// The families of lines that a move may lie along, the likeliest first.
const WAYS: [Absolute; 3] = [Absolute::Adjacent, Absolute::Rotational, Absolute::All];

pub fn pair(a: Site, b: Site) -> [Site; 2] {
    [a.min(b), a.max(b)]
}

pub fn links(chain: &[Site]) -> impl Iterator<Item = [Site; 2]> {
    chain.windows(2).map(|link| pair(link[0], link[1]))
}

/// Each whole straight line of the board once. A ring ends with the site that it began with.
fn straight_lines(sites: &Sites, direction: Absolute) -> Vec<Vec<Site>> {
    let (mut lines, mut drawn) = (Vec::new(), HashSet::new());
    for axis in (0..sites.count() as Site).flat_map(|site| sites.axes(site, direction)) {
        if drawn.contains(&pair(axis.ray[0], axis.ray[1])) {
            continue;
        }
        let behind = axis.opposite.map_or(&[][..], |half| &half[1..]);
        let line: Vec<Site> = match behind.first() {
            Some(before) if axis.ray.contains(before) => {
                axis.ray.iter().chain(&axis.ray[..1]).copied().collect()
            }
            _ => behind.iter().rev().chain(axis.ray).copied().collect(),
        };
        drawn.extend(links(&line));
        lines.push(line);
    }
    lines
}

fn slope_name(sites: &Sites, line: &[Site]) -> &'static str {
    let span = sites.position(line[line.len() - 1]) - sites.position(line[0]);
    let is_nil = |extent: f64| extent.abs() < 0.05 * span.length();
    match [span.x, span.y, span.z].map(is_nil) {
        _ if line.first() == line.last() => "ring",
        [false, true, true] => "row",
        [true, false, true] => "column",
        [true, true, false] => "pillar",
        _ => "diagonal",
    }
}

/// The relation that a ludeme looks at neighbours for, if it is one that does.
fn neighbourhood_name(head: &str) -> Option<&'static str> {
    Some(match head {
        "is Connected" | "is Blocked" | "is Loop" | "sites Loop" => "connection",
        "sites Group" | "size Group" | "sizes Group" | "count Groups" | "all Groups"
        | "count Liberties" => "group",
        "size Territory" => "territory",
        "enclose" | "custodial" | "intervene" | "surround" | "directional" => "capture",
        "sites Around" | "is Related" | "is Pattern" | "sites Pattern" => "neighbour",
        "sites LineOfSight" | "sites Direction" => "sight",
        _ => return None,
    })
}

impl BoardGraph {
    pub(super) fn derive(setting: &Setting, description: &Outline, survey: &Survey) -> Self {
        let sites = setting.sites(setting.layout.default_layer());
        let labels = (0..sites.count() as Site)
            .map(|site| sites.label(site).to_owned())
            .collect();
        let mut graph = Self {
            labels,
            relations: Vec::new(),
            sampled: survey.sampled,
        };
        graph.add_lines(sites, description);
        for track in setting.board.tracks.iter() {
            let stops = track
                .stops
                .iter()
                .chain(track.stops.first().filter(|_| track.looped));
            let stops: Vec<Option<Site>> = stops.map(|stop| sites.checked(stop.site)).collect();
            for run in stops.split(Option::is_none).filter(|run| run.len() > 1) {
                graph
                    .add_chain(&track.name, run.iter().flatten().copied().collect())
                    .is_track = true;
            }
        }
        for (what, piece) in setting
            .each_piece()
            .filter(|&(what, _)| !survey.kinds[what as usize].pairs.is_empty())
        {
            graph
                .relation(&piece.family)
                .pairs
                .extend(&survey.kinds[what as usize].pairs);
        }
        graph.add_neighbourhoods(sites, description);

        let lines = WAYS
            .map(|direction| straight_lines(sites, direction))
            .concat();
        for relation in graph
            .relations
            .iter_mut()
            .filter(|relation| relation.chains.is_empty())
        {
            relation.string_together(sites, &lines);
        }
        graph
            .relations
            .retain(|relation| !relation.pairs.is_empty());
        graph
    }

    /// From the runs of sites that each relation joins.
    pub(super) fn of_views(setting: &Setting, views: &[(String, Vec<Vec<Site>>)]) -> Self {
        let sites = setting.sites(setting.layout.default_layer());
        let labels = (0..sites.count() as Site)
            .map(|site| sites.label(site).to_owned())
            .collect();
        let mut graph = Self {
            labels,
            relations: Vec::new(),
            sampled: false,
        };
        let lines = WAYS
            .map(|direction| straight_lines(sites, direction))
            .concat();
        for (name, chains) in views {
            let relation = graph.relation(name);
            relation
                .pairs
                .extend(chains.iter().flat_map(|chain| links(chain)));
            relation.string_together(sites, &lines);
        }
        graph
    }

    fn relation(&mut self, name: &str) -> &mut SiteRelation {
        let index = self
            .relations
            .iter()
            .position(|relation| relation.name == name)
            .unwrap_or_else(|| {
                let new = SiteRelation {
                    name: name.to_owned(),
                    pairs: BTreeSet::new(),
                    chains: Vec::new(),
                    is_track: false,
                };
                self.relations.push(new);
                self.relations.len() - 1
            });
        &mut self.relations[index]
    }

    fn add_chain(&mut self, name: &str, chain: Vec<Site>) -> &mut SiteRelation {
        let relation = self.relation(name);
        if links(&chain).any(|link| !relation.pairs.contains(&link)) {
            relation.pairs.extend(links(&chain));
            relation.chains.push(chain);
        }
        relation
    }

    /// The lines that are long enough for some `(is Line …)`.
    fn add_lines(&mut self, sites: &Sites, description: &Outline) {
        let tests = description.forms().filter(|node| node.head == "is Line");
        let asked: BTreeSet<(Absolute, i32)> = tests
            .map(|node| {
                (
                    directions(node, sites, None)[0],
                    number(node.arg("length")).unwrap_or(2),
                )
            })
            .collect();
        let long_enough = |(direction, length)| {
            straight_lines(sites, direction)
                .into_iter()
                .filter(move |line| line.len() as i32 >= length)
        };
        let mut lines: Vec<Vec<Site>> = asked.into_iter().flat_map(long_enough).collect();
        lines.sort_by_key(|line| {
            ["row", "column"]
                .iter()
                .position(|&name| name == slope_name(sites, line))
                .unwrap_or(2)
        });
        for line in lines {
            self.add_chain(slope_name(sites, &line), line);
        }
    }

    fn add_neighbourhoods(&mut self, sites: &Sites, description: &Outline) {
        let mut done = HashSet::new();
        for (node, name) in description
            .forms()
            .filter_map(|node| Some((node, neighbourhood_name(node.head)?)))
        {
            let ways = if node.head.ends_with("Pattern") {
                [Absolute::Orthogonal].into_iter().collect()
            } else {
                directions(node, sites, None)
            };
            for direction in ways
                .into_iter()
                .filter(|&direction| done.insert((name, direction)))
            {
                let from = |site: Site| {
                    sites
                        .steps(site, direction)
                        .iter()
                        .map(move |&other| pair(site, other))
                };
                self.relation(name)
                    .pairs
                    .extend((0..sites.count() as Site).flat_map(from));
            }
        }
    }

    /// The pairs that are neighbours along some chain, each once.
    pub fn links(&self) -> Vec<[Site; 2]> {
        let all = self
            .relations
            .iter()
            .flat_map(|relation| &relation.chains)
            .flat_map(|chain| links(chain));
        all.filter(|[a, b]| a != b)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect()
    }

    /// The graph less some relations, whatever the case of their names. Fails on a name that is no relation's.
    pub fn without(&self, ignored: &[String]) -> Result<Self, String> {
        let known: Vec<&str> = self
            .relations
            .iter()
            .map(|relation| relation.name.as_str())
            .collect();
        if let Some(name) = ignored
            .iter()
            .find(|name| !known.iter().any(|known| known.eq_ignore_ascii_case(name)))
        {
            let known = if known.is_empty() {
                "it has none".to_owned()
            } else {
                format!("it has {}", known.join(", "))
            };
            return Err(format!("the game has no relation `{name}`; {known}"));
        }
        let mut graph = self.clone();
        graph.relations.retain(|relation| {
            !ignored
                .iter()
                .any(|name| relation.name.eq_ignore_ascii_case(name))
        });
        Ok(graph)
    }

    /// A node for each site, with its label, and an edge for each related pair, with the relation's name.
    pub(crate) fn petgraph(&self) -> UnGraph<&str, &str> {
        let mut graph = UnGraph::default();
        self.labels
            .iter()
            .for_each(|label| _ = graph.add_node(label.as_str()));
        for relation in &self.relations {
            relation
                .pairs
                .iter()
                .for_each(|&[a, b]| _ = graph.add_edge(a.into(), b.into(), relation.name.as_str()));
        }
        graph
    }

    pub fn to_dot(&self) -> String {
        Dot::new(&self.petgraph()).to_string()
    }
}

impl SiteRelation {
    pub fn edge_count(&self) -> usize {
        self.pairs.len()
    }

    /// A pair along a straight line becomes part of that line's chain, and any other pair is a chain of its own.
    fn string_together(&mut self, sites: &Sites, lines: &[Vec<Site>]) {
        let mut covered = HashSet::new();
        let mut loose = Vec::new();
        for &[a, b] in &self.pairs {
            let along = |direction| {
                let radials = sites.radials(a, direction);
                radials
                    .filter_map(|radial| {
                        Some(&radial[..=radial.iter().position(|&site| site == b)?])
                    })
                    .min_by_key(|way| way.len())
            };
            match WAYS.into_iter().find_map(along) {
                Some(way) => covered.extend(links(way)),
                None => loose.push(vec![a, b]),
            }
        }
        for line in lines {
            self.chains.extend(
                line.chunk_by(|&a, &b| covered.remove(&pair(a, b)))
                    .filter(|run| run.len() > 1)
                    .map(<[Site]>::to_vec),
            );
        }
        self.chains.extend(
            BTreeSet::from_iter(covered)
                .into_iter()
                .map(Vec::from)
                .chain(loose),
        );
    }
}
