//! What `gdc map` prints.

use gdc_analysis::Table;
use gdc_analysis::distance::map::{Contrast, Contrasts, Family, Field, Mantel, Plane};
use serde_json::{Map, Value, json};

use super::library::Library;
use crate::cli::Outcome;
use crate::cli::output::{Format, Out, counted};

/// How many traits tell a group apart: in JSON and for a branch that was asked about, and for each cluster as text.
const TRAITS: usize = 6;
const FEW_TRAITS: usize = 2;

/// How many games of a group are named.
const NAMED: usize = 8;

pub(super) struct Findings<'a> {
    pub(super) library: &'a Library,
    pub(super) clusters: &'a [Vec<usize>],
    pub(super) leaders: &'a Field,
    pub(super) contrasts: &'a Contrasts,
    pub(super) plane: &'a Plane,
    /// There is one for JSON, and if a branch was asked about.
    pub(super) tree: Option<&'a Family>,
    pub(super) replicates: u32,
    /// The node of the branch that was asked about.
    pub(super) branch: Option<usize>,
    pub(super) tests: &'a [Mantel],
}

impl Findings<'_> {
    pub(super) fn print(&self, format: Format) -> Outcome {
        let mut out = Out::new();
        match format {
            Format::Json => out.json(&self.json()),
            Format::Text => out.text(self.text()),
            Format::Csv => {
                out.csv(["path", "cluster", "x", "y"])?;
                let games = self.library.survey.entries.iter().zip(&self.leaders.texts);
                games
                    .zip(&self.plane.points)
                    .try_for_each(|((entry, leader), [x, y])| {
                        out.csv([&entry.label, leader, &format!("{x:.4}"), &format!("{y:.4}")])
                    })
            }
        }
    }

    fn json(&self) -> Value {
        let Library {
            survey,
            names,
            fields,
            ..
        } = self.library;
        let forks = |tree: &Family| {
            let forks = tree
                .forks()
                .iter()
                .zip(self.contrasts.of_forks(tree, TRAITS));
            let fork = |((children, traits), node): ((&[(usize, f64); 2], _), _)| json!({"children": children.map(|child| child.0), "support": tree.support(node), "traits": traits});
            forks.zip(tree.leaves()..).map(fork).collect::<Value>()
        };
        let branch = |(tree, node): (&Family, usize)| {
            let games = tree.games_under(node);
            json!({"games": games, "support": tree.support(node), "traits": self.contrasts.of_group(&games, TRAITS)})
        };
        let traits = self
            .clusters
            .iter()
            .map(|games| self.contrasts.of_group(games, TRAITS));
        json!({
            "metric": survey.metric.to_string(),
            "games": survey.entries.iter().map(|entry| &entry.label).collect::<Vec<_>>(),
            "points": self.plane.points,
            "variance_shown": self.plane.share,
            "clusters": self.clusters,
            "cluster_traits": traits.collect::<Vec<_>>(),
            "newick": self.tree.map(|tree| tree.newick(names).trim_end().to_owned()),
            "forks": self.tree.map(forks),
            "replicates": self.replicates,
            "branch": self.tree.zip(self.branch).map(branch),
            "fields": fields.iter().map(|field| (field.name.clone(), json!(field.texts))).collect::<Map<_, _>>(),
            "mantel": self.tests,
            "skipped": survey.skipped_json(),
        })
    }

    fn text(&self) -> String {
        let mut text = String::new();
        if let Some((tree, node)) = self.tree.zip(self.branch) {
            let support = tree
                .support(node)
                .map_or(String::new(), |support| format!(", with support {support}"));
            text += &format!("The smallest branch with those games{support}:\n");
            text += &self.group(&tree.games_under(node), TRAITS);
        } else {
            text.extend(
                self.clusters
                    .iter()
                    .map(|games| self.group(games, FEW_TRAITS)),
            );
        }
        if !self.tests.is_empty() {
            let mut table = Table::new(["field", "games", "r", "p"]);
            for Mantel {
                field, games, r, p, ..
            } in self.tests
            {
                table.push([
                    field.clone(),
                    games.to_string(),
                    format!("{r:.3}"),
                    format!("{p:.3}"),
                ]);
            }
            text += "\nMantel tests. A small p says that games near in the field are near in their rules.\n";
            text += &table.text();
        }
        text
    }

    fn group(&self, games: &[usize], traits: usize) -> String {
        let (names, size) = (&self.library.names, games.len());
        let members: Vec<&str> = games
            .iter()
            .take(NAMED)
            .map(|&game| names[game].as_str())
            .collect();
        let rest = if size > NAMED { ", …" } else { "" };
        let mut lines = format!(
            "{:>10}  {}{rest}\n",
            counted(size, "game"),
            members.join(", ")
        );
        for Contrast {
            text,
            inside,
            outside,
            is_lacking,
        } in self.contrasts.of_group(games, traits)
        {
            let (not, others) = (if is_lacking { "not: " } else { "" }, names.len() - size);
            lines += &format!(
                "{:12}- {not}{text} (in {inside} of these, and {outside} of the other {others})\n",
                ""
            );
        }
        lines
    }
}
