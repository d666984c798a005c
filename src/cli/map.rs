//! `gdc map`

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use gdc_analysis::distance::map::{Family, clusters, scale};
use gdc_render::{Colouring, MapPage, family_tree};
use gdc_source::printable;
use serde_json::json;

use super::files::Kind;
use super::matrix::{csv_lines, phylip_lines};
use super::output::{self, Format, FormatFlag, Out, counted};
use super::survey::{Entry, SurveyFlags};
use super::{Failure, Outcome};
use crate::expand::{Expr, Form, Wanted, expand};

/// Cluster a library of games, and draw its family tree, a map and a heat map
#[derive(clap::Args)]
pub(super) struct Args {
    /// Games, or folders to search for them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Write the page (.html), the tree (.svg, .nwk) or the matrix (.csv, .phy); may be repeated
    #[arg(long, value_name = "FILE", value_parser = file_and_kind)]
    out: Vec<(PathBuf, Kind)>,

    /// How the tree of a .svg or .nwk file is built
    #[arg(long, value_enum, default_value = "nj")]
    tree: Method,

    /// How many clusters to make [default: the square root of the number of games]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    clusters: Option<u32>,

    /// What the page is coloured by at first: folder, cluster, or a field of the metadata such as origin
    #[arg(
        long,
        default_value = "folder",
        value_name = "FIELD",
        alias = "color-by"
    )]
    colour_by: String,

    #[command(flatten)]
    flags: SurveyFlags,

    #[command(flatten)]
    format: FormatFlag,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Method {
    /// Neighbour joining
    Nj,
    Upgma,
}

fn file_and_kind(text: &str) -> Result<(PathBuf, Kind), &'static str> {
    let kinds = [Kind::Html, Kind::Svg, Kind::Newick, Kind::Csv, Kind::Phylip];
    let kind = kinds.into_iter().find(|kind| kind.fits(Path::new(text)));
    Ok((
        text.into(),
        kind.ok_or("the name must end in .html, .svg, .nwk, .csv or .phy")?,
    ))
}

/// The text of an entry of the metadata, up to its first comma, so that "Ghana, 1900" and "Ghana, 1950" go together.
fn field(entry: &Entry, name: &str) -> String {
    fn find<'a>(expr: &'a Expr, name: &str) -> Option<&'a str> {
        match expr.items() {
            [
                _,
                Expr {
                    form: Form::Str(text),
                    ..
                },
                ..,
            ] if expr.head() == Some(name) => Some(text),
            items => items.iter().find_map(|item| find(item, name)),
        }
    }
    let metadata = expand(
        &entry.source,
        entry.settings.inputs(),
        Wanted::RulesAndMetadata,
    )
    .metadata;
    let text = metadata
        .as_ref()
        .and_then(|metadata| find(metadata, name))
        .unwrap_or_default();
    text.split(',')
        .next()
        .unwrap_or_default()
        .trim()
        .trim_end_matches('.')
        .chars()
        .take(80)
        .collect()
}

/// Games of one name are told apart by their folders, and failing that by numbers, since a tree's leaves must differ.
fn unique_names(entries: &[Entry]) -> Vec<String> {
    let mut folders: HashMap<&str, HashSet<&str>> = HashMap::new();
    entries.iter().for_each(|entry| {
        _ = folders
            .entry(&entry.name)
            .or_default()
            .insert(&entry.folder)
    });
    let mut taken = HashSet::new();
    let unique = |Entry { name, folder, .. }: &Entry| {
        let needs_folder = folders[name.as_str()].len() > 1 && !folder.is_empty();
        let name = if needs_folder {
            format!("{}/{name}", printable(folder))
        } else {
            name.clone()
        };
        let mut names = [name.clone()]
            .into_iter()
            .chain((2..).map(|number| format!("{name} #{number}")));
        names
            .find(|name| taken.insert(name.clone()))
            .unwrap_or_default()
    };
    entries.iter().map(unique).collect()
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let mut files = self.flags.files(&self.paths)?;
        let targets = self
            .out
            .iter()
            .map(|(path, kind)| files.claim(path, *kind))
            .collect::<Outcome<Vec<_>>>()?;
        let survey = self.flags.survey(&self.paths)?;
        let entries = &survey.entries;
        if entries.len() < 2 {
            return survey.status().and(Err(Failure::Usage(
                "a map needs at least two games".to_owned(),
            )));
        }
        let labels: Vec<String> = entries.iter().map(|entry| entry.label.clone()).collect();
        let names = unique_names(entries);
        let matrix = survey.matrix();
        let clusters = clusters(
            &matrix,
            self.clusters
                .map_or(entries.len().isqrt().max(2), |count| count as usize),
        );
        let (points, faithfulness) = scale(&matrix);
        let tree = |method| match method {
            Method::Nj => Family::neighbour_joining(&matrix),
            Method::Upgma => Family::upgma(&matrix),
        };
        let mut leaders = vec![String::new(); entries.len()];
        clusters.iter().for_each(|cluster| {
            cluster
                .iter()
                .for_each(|&game| leaders[game].clone_from(&names[cluster[0]]))
        });

        for ((path, kind), target) in self.out.iter().zip(targets) {
            let contents = match kind {
                Kind::Html => MapPage {
                    metric: &survey.metric.to_string(),
                    names: &names,
                    matrix: &matrix,
                    points: &points,
                    faithfulness,
                    clusters: &clusters,
                    upgma: &tree(Method::Upgma),
                    joined: &tree(Method::Nj),
                    colourings: &self.colourings(entries, &leaders)?,
                    skipped: &survey.skipped,
                }
                .html(),
                Kind::Svg => family_tree(&tree(self.tree), &names),
                Kind::Newick => tree(self.tree).newick(&names),
                Kind::Csv => csv_lines(&labels, &matrix).collect(),
                _ => phylip_lines(&names, &matrix).collect(),
            };
            target.save(contents)?;
            output::note(format_args!("Wrote {}", path.display()));
        }

        let mut out = Out::new();
        match self.format.format {
            Format::Json => out.json(&json!({
                "metric": survey.metric.to_string(),
                "games": labels,
                "points": points,
                "clusters": clusters,
                "newick": tree(self.tree).newick(&names).trim_end(),
                "skipped": survey.skipped_json(),
            }))?,
            Format::Csv => {
                out.csv(["path", "cluster", "x", "y"])?;
                for ((label, leader), [x, y]) in labels.iter().zip(&leaders).zip(&points) {
                    out.csv([label, leader, &format!("{x:.4}"), &format!("{y:.4}")])?;
                }
            }
            Format::Text => {
                for cluster in &clusters {
                    let members: Vec<&str> = cluster
                        .iter()
                        .take(8)
                        .map(|&game| names[game].as_str())
                        .collect();
                    let rest = if cluster.len() > members.len() {
                        ", …"
                    } else {
                        ""
                    };
                    out.line(format_args!(
                        "{:>9}  {}{rest}",
                        counted(cluster.len(), "game"),
                        members.join(", ")
                    ))?;
                }
                if self.out.is_empty() {
                    output::note(
                        "Add --out map.html for the map, the heat map and the family trees.",
                    );
                }
            }
        }
        survey.status()
    }

    /// The one asked for, and then the other usual ones that tell games apart.
    fn colourings(&self, entries: &[Entry], leaders: &[String]) -> Outcome<Vec<Colouring>> {
        let colouring = |name: &str| {
            let groups = match name {
                "folder" => entries.iter().map(|entry| entry.folder.clone()).collect(),
                "cluster" => leaders.to_vec(),
                _ => entries.iter().map(|entry| field(entry, name)).collect(),
            };
            Colouring {
                name: name.to_owned(),
                groups,
            }
        };
        let (first, usual) = (colouring(&self.colour_by), ["folder", "cluster", "origin"]);
        if first.name != "folder" && first.groups.iter().all(String::is_empty) {
            return Err(Failure::Usage(format!(
                "no game's metadata has a field called `{}`",
                first.name
            )));
        }
        let others = usual
            .into_iter()
            .filter(|&name| name != self.colour_by)
            .map(colouring);
        let mut all: Vec<_> = [first].into_iter().chain(others).collect();
        // Those that give every game one colour go last.
        all.sort_by_key(|each| each.groups.iter().all(|group| *group == each.groups[0]));
        Ok(all)
    }
}
