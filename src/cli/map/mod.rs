//! `gdc map`

mod column;
mod dates;
mod findings;
mod library;
mod metadata;
mod table;

use std::path::{Path, PathBuf};

use gdc_analysis::distance::map::{
    Contrasts, Family, Field, Mantel, Method, Values, clusters, mantel, principal_components, scale,
};
use gdc_analysis::distance::{Matrix, Traits};
use gdc_render::{FamilyPicture, MapPage};
use rayon::prelude::*;

use self::findings::Findings;
use self::library::Library;
use self::table::Sheet;
use super::files::Kind;
use super::matrix::{csv_lines, phylip_lines};
use super::output::{self, Format, FormatFlag};
use super::survey::SurveyFlags;
use super::{Failure, Outcome, input};

const USUAL_REPLICATES: u32 = 100;

/// Cluster a library of games, and draw its family tree, a map and a heat map
#[derive(clap::Args)]
pub(super) struct Args {
    /// Games, or folders to search for them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Write the page (.html), the tree (.svg, .nwk, .nex) or the matrix (.csv, .phy); may be repeated
    #[arg(long, value_name = "FILE", value_parser = file_and_kind)]
    out: Vec<(PathBuf, Kind)>,

    /// How the family tree is built
    #[arg(long, value_enum, default_value = "nj")]
    tree: Method,

    /// How many resampled trees the support of a branch rests on; 0 for none [default: 100, or 0 for a large library]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(0..=100_000))]
    replicates: Option<u32>,

    /// Say what sets apart the smallest branch that has this game; repeat it for the others
    #[arg(long, value_name = "GAME")]
    branch: Vec<String>,

    /// How the games are placed on the map
    #[arg(long, value_enum, default_value = "scaling")]
    axes: Axes,

    /// How many clusters to make [default: the square root of the number of games]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    clusters: Option<u32>,

    /// A CSV file with a row for each game, whose columns become fields, such as a place or a date
    #[arg(long, value_name = "FILE")]
    table: Option<PathBuf>,

    /// What the games are coloured by: a column of the table, folder, cluster, origin, place, date, or other metadata
    #[arg(long, value_name = "FIELD", alias = "color-by")]
    colour_by: Option<String>,

    /// Turn the branches of the tree so that the games follow a field as far as they can
    #[arg(long, value_name = "FIELD")]
    order_by: Option<String>,

    /// Keep only the games with this value, or in a range such as date=1200..1500; may be repeated
    #[arg(long, value_name = "FIELD=VALUE", value_parser = condition)]
    only: Vec<(String, String)>,

    /// Test whether distance follows a field; may be repeated [default: each column of the table]
    #[arg(long, value_name = "FIELD")]
    mantel: Vec<String>,

    #[command(flatten)]
    flags: SurveyFlags,

    #[command(flatten)]
    format: FormatFlag,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Axes {
    /// Classical multidimensional scaling
    Scaling,
    /// The principal components of each game's similarities to all
    Pca,
}

fn file_and_kind(text: &str) -> Result<(PathBuf, Kind), &'static str> {
    let kinds = [
        Kind::Html,
        Kind::Svg,
        Kind::Newick,
        Kind::Nexus,
        Kind::Csv,
        Kind::Phylip,
    ];
    let kind = kinds.into_iter().find(|kind| kind.fits(Path::new(text)));
    Ok((
        text.into(),
        kind.ok_or("the name must end in .html, .svg, .nwk, .nex, .csv or .phy")?,
    ))
}

fn condition(text: &str) -> Result<(String, String), &'static str> {
    let (field, value) = text
        .split_once('=')
        .ok_or("write a field and a value, as in place=India")?;
    Ok((field.trim().to_owned(), value.trim().to_owned()))
}

/// For each game, the name of the most typical game of its cluster.
fn leaders(clusters: &[Vec<usize>], names: &[String]) -> Field {
    let mut leaders = names.to_vec();
    for cluster in clusters {
        cluster
            .iter()
            .for_each(|&game| leaders[game].clone_from(&names[cluster[0]]));
    }
    Field::categories("cluster", leaders)
}

impl Args {
    pub(super) fn run(mut self) -> Outcome {
        let mut files = self
            .flags
            .files(&self.paths)?
            .reading("the table", &self.table);
        let targets = (self.out.iter())
            .map(|(path, kind)| files.claim(path, *kind))
            .collect::<Outcome<Vec<_>>>()?;
        let sheet = self.table.as_deref().map(Sheet::read).transpose()?;
        let replicates = self.replicates()?;
        self.flags.resamples = replicates > 0;
        let mut library = self.library(sheet.as_ref())?;
        let asked = library.games(&self.branch)?;

        let (matrix, count) = (library.survey.matrix(), library.names.len().isqrt().max(2));
        let clusters = clusters(&matrix, self.clusters.map_or(count, |count| count as usize));
        let leaders = leaders(&clusters, &library.names);
        library.add(leaders.clone());
        let Library { survey, names, .. } = &library;
        let colourings = self.colourings(&library)?;
        let tests = self.mantel_tests(&library, &matrix)?;
        let (trees, replicates) = self.trees(&library, &matrix, replicates)?;
        let traits: Vec<Traits> = (survey.entries.par_iter())
            .map(|entry| survey.metric.traits(&entry.profile))
            .collect();
        let contrasts = Contrasts::new(&traits);
        let mut axes = [
            ("classical scaling", scale as fn(&Matrix) -> _),
            ("principal components", principal_components),
        ];
        axes.rotate_left(self.axes as usize);
        let plane = axes[0].1(&matrix);

        let order = self
            .order_by
            .as_deref()
            .map(|name| library.field(name))
            .transpose()?;
        let is_dated =
            |field: &&Field| matches!(field.values, Values::Dates(_)) && !field.is_empty();
        let dates = order.into_iter().chain(&colourings).find(is_dated);
        let metric = &survey.metric.to_string();
        for ((path, kind), target) in self.out.iter().zip(targets) {
            target.save(match kind {
                Kind::Html => MapPage {
                    metric,
                    names,
                    matrix: &matrix,
                    traits: &traits,
                    contrasts: &contrasts,
                    planes: [(axes[0].0, &plane), (axes[1].0, &axes[1].1(&matrix))],
                    clusters: &clusters,
                    trees: [&trees[0], &trees[1]],
                    replicates,
                    fields: &colourings,
                    dates,
                    tests: &tests,
                    skipped: &survey.skipped,
                }
                .html(),
                Kind::Svg => FamilyPicture {
                    family: &trees[0],
                    names,
                    metric,
                    colouring: colourings.first(),
                    dates,
                }
                .svg(),
                Kind::Newick => trees[0].newick(names),
                Kind::Nexus => trees[0].nexus(names),
                Kind::Csv => csv_lines(&survey.labels(), &matrix).collect(),
                _ => phylip_lines(names, &matrix).collect(),
            })?;
            output::note(format_args!("Wrote {}", path.display()));
        }

        let findings = Findings {
            library: &library,
            clusters: &clusters,
            leaders: &leaders,
            contrasts: &contrasts,
            plane: &plane,
            tree: trees.first(),
            replicates,
            branch: (!asked.is_empty()).then(|| trees[0].common_ancestor(&asked)),
            tests: &tests,
        };
        findings.print(self.format.format)?;
        if self.format.format == Format::Text && self.out.is_empty() {
            output::note("Add --out map.html for the map, the heat map and the family trees.");
        }
        survey.status()
    }

    fn library(&self, sheet: Option<&Sheet>) -> Outcome<Library> {
        let survey = self.flags.survey(&self.paths)?;
        if survey.entries.len() < 2 {
            survey.status()?;
            return Err(Failure::Usage("a map needs at least two games".to_owned()));
        }
        let wanted = self
            .colour_by
            .iter()
            .chain(&self.order_by)
            .chain(&self.mantel);
        let wanted = wanted.chain(self.only.iter().map(|condition| &condition.0));
        let mut library = Library::new(
            survey,
            sheet,
            &wanted.map(String::as_str).collect::<Vec<_>>(),
        )?;
        library.keep_only(&self.only)?;
        Ok(library)
    }

    /// How the trees that are shown are built, the chosen one first.
    fn methods(&self) -> Vec<Method> {
        let writes = |kinds: &[Kind]| self.out.iter().any(|(_, kind)| kinds.contains(kind));
        let other = if self.tree == Method::Nj {
            Method::Upgma
        } else {
            Method::Nj
        };
        let is_printed = self.format.format == Format::Json || !self.branch.is_empty();
        if writes(&[Kind::Html]) {
            vec![self.tree, other]
        } else if is_printed || writes(&[Kind::Svg, Kind::Newick, Kind::Nexus]) {
            vec![self.tree]
        } else {
            Vec::new()
        }
    }

    fn replicates(&self) -> Outcome<u32> {
        let most = self.flags.metric()?.most_games_to_resample();
        Ok(match self.replicates {
            _ if self.methods().is_empty() => 0,
            Some(replicates) => replicates,
            None if input::games_in(&self.paths)?.len() <= most => USUAL_REPLICATES,
            None => {
                output::note(format_args!(
                    "note: support values are slow for more than {most} games; add --replicates {USUAL_REPLICATES} for them"
                ));
                0
            }
        })
    }

    /// With the number of replicates that their support rests on.
    fn trees(
        &self,
        library: &Library,
        matrix: &Matrix,
        mut replicates: u32,
    ) -> Outcome<(Vec<Family>, u32)> {
        let mut trees: Vec<Family> = self
            .methods()
            .into_iter()
            .map(|method| Family::new(matrix, method))
            .collect();
        if let Some(name) = &self.order_by {
            let ranks = library.field(name)?.ranks();
            trees.iter_mut().for_each(|tree| tree.order_by(&ranks));
        }
        let (survey, bar) = (
            &library.survey,
            output::progress(replicates.into(), "Resampling"),
        );
        let (metric, profiles) = (&survey.metric, survey.profiles());
        if replicates > 0
            && !Family::add_support(&mut trees, metric, &profiles, replicates, || bar.inc(1))
        {
            output::note(format_args!(
                "note: `{metric}` has no features or trials to resample, so the tree has no support values"
            ));
            replicates = 0;
        }
        Ok((trees, replicates))
    }

    fn mantel_tests(&self, library: &Library, matrix: &Matrix) -> Outcome<Vec<Mantel>> {
        let test = |field| mantel(matrix, field, self.flags.seed);
        if self.mantel.is_empty() {
            // Not every column can be tested: one of remarks has no two values alike.
            return Ok(library.fields[..library.columns]
                .iter()
                .flat_map(test)
                .collect());
        }
        let asked = self.mantel.iter().map(|name| {
            let refusal = |why| Failure::Usage(format!("cannot test `{name}`: {why}"));
            test(library.field(name)?).map_err(refusal)
        });
        asked.collect()
    }

    /// The one asked for, then those that tell games apart, and then the rest.
    fn colourings(&self, library: &Library) -> Outcome<Vec<Field>> {
        let asked = self
            .colour_by
            .as_deref()
            .map(|name| library.field(name))
            .transpose()?;
        let mut fields = library.fields.clone();
        fields.sort_by_cached_key(|field| {
            let groups = field.groups().labels.len();
            (
                asked != Some(field),
                groups < 2 || groups == field.texts.len(),
            )
        });
        Ok(fields)
    }
}
