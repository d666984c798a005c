//! `gdc structure`

use std::path::PathBuf;

use gdc_analysis::Table;
use gdc_analysis::structure::{Bound, Evidence, PieceMobility, Projection, Structure};
use gdc_source::{printable, printable_lines};
use serde_json::json;

use super::input::GameFlags;
use super::output::{Format, FormatFlag, Out, counted};
use super::{Failure, Outcome};

/// Find a game's boards, pieces and the relations between its sites
#[derive(clap::Args)]
pub(super) struct Args {
    /// A .lud file, a bundled game, or - for standard input
    game: PathBuf,

    /// The seed of the random games that are watched
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// Of a game of GDL, write this in Graphviz's DOT language instead
    #[arg(long, value_name = "WHICH", conflicts_with = "format")]
    graph: Option<Graph>,
    #[command(flatten)]
    flags: GameFlags,

    #[command(flatten)]
    format: FormatFlag,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Graph {
    /// Which relation depends on which
    Dependencies,
    /// The propositional net
    Net,
}

fn signature(projection: &Projection) -> String {
    printable(&format!(
        "{}({})",
        projection.relation,
        projection.attributes.join(", ")
    ))
}

fn certainty(piece: &PieceMobility) -> String {
    match (piece.bound, piece.at_most) {
        (Bound::Exact, _) => "exact".to_owned(),
        (Bound::Lower, None) => "lower bound".to_owned(),
        (Bound::Lower, Some(most)) => format!("lower bound; at most {most}"),
    }
}

fn evidence(projection: &Projection) -> &'static str {
    if projection.evidence == Evidence::Proven {
        "proven"
    } else {
        "only observed in play"
    }
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let game = self.flags.compile(&self.game)?;
        if let Some(graph) = self.graph {
            let dot = match graph {
                Graph::Dependencies => game.rule_sheet().map(|sheet| sheet.dependency_graph()),
                Graph::Net => game.logic().map(|logic| logic.to_dot()),
            };
            let dot = dot.ok_or_else(|| {
                Failure::Usage(
                    "--graph is for games of GDL; `gdc ir` prints the rules of any game".to_owned(),
                )
            })?;
            return Out::new().text(printable_lines(&dot));
        }
        let (structure, mut out) = (
            Structure::of(&game.start(self.seed)?, self.seed),
            Out::new(),
        );
        let relations = || structure.graph.relations.iter();
        match self.format.format {
            Format::Text => out.text(described(&structure)),
            Format::Json => out.json(&json!({
                "boards": structure.boards().collect::<Vec<_>>(),
                "pieces": structure.pieces,
                "relations": relations().map(|relation| &relation.name).collect::<Vec<_>>(),
                "edges": relations().map(|relation| relation.edge_count()).collect::<Vec<_>>(),
                "sampled": structure.graph.sampled,
                "invariants": structure.invariants,
                "piece_attributes": structure.piece_attributes,
            })),
            Format::Csv => {
                out.csv(["kind", "name", "figure", "note"])?;
                for each in &structure.invariants {
                    let kind = if each.is_board { "board" } else { "invariant" };
                    out.csv([
                        kind,
                        &signature(each),
                        &each.sites.to_string(),
                        evidence(each),
                    ])?;
                }
                for piece in &structure.pieces {
                    out.csv([
                        "piece",
                        &piece.name,
                        &piece.mobility.to_string(),
                        &certainty(piece),
                    ])?;
                }
                relations().try_for_each(|each| {
                    out.csv(["relation", &each.name, &each.edge_count().to_string(), ""])
                })
            }
        }
    }
}

fn described(structure: &Structure) -> String {
    let mut text = String::new();
    if structure.boards().next().is_none() {
        text += "No board: no projection of the state is proven invariant, so positions count as pieces.\n";
    }
    for each in &structure.invariants {
        let kind = if each.is_board {
            "Board"
        } else {
            "Also invariant"
        };
        text += &format!(
            "{kind}: {}, {}, {}\n",
            signature(each),
            counted(each.sites, "position"),
            evidence(each)
        );
    }
    if !structure.piece_attributes.is_empty() {
        text += &format!(
            "Pieces: what play changes, which is {}\n",
            structure.piece_attributes.join(", ")
        );
    }
    let mut pieces = Table::new(["piece", "mobility", ""]);
    structure.pieces.iter().for_each(|piece| {
        pieces.push([
            printable(&piece.name),
            piece.mobility.to_string(),
            certainty(piece),
        ])
    });
    let mut relations = Table::new(["relation", "edges"]);
    structure
        .graph
        .relations
        .iter()
        .for_each(|each| relations.push([printable(&each.name), each.edge_count().to_string()]));
    let relations = if structure.graph.relations.is_empty() {
        "No rule relates two sites.\n".to_owned()
    } else {
        relations.text()
    };
    let caveat = if structure.graph.sampled {
        "The game is large, so pieces were tried only on the more central sites.\n"
    } else {
        ""
    };
    format!("{text}\n{}\n{relations}{caveat}", pieces.text())
}
