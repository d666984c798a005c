//! Quoted names that match nothing. Ludii plays on as if such a thing were absent, which hides the slip.

use std::collections::{BTreeSet, HashSet};

use gdc_ir::schema::Features;
use gdc_source::{Code, Diagnostic, Severity, Span, nearest};

use crate::Game;
use crate::board::SiteType;
use crate::check::{Checked, Node, Value};
use crate::syntax::Tree;

/// One kind of name.
struct Namespace {
    noun: &'static str,
    code: Code,
    /// The ludemes whose strings declare one.
    declared_by: &'static [&'static str],
    /// The ludemes whose strings use one.
    used_by: &'static [&'static str],
    /// A part of a name is enough.
    by_part: bool,
}

const fn namespace(
    noun: &'static str,
    declared_by: &'static [&'static str],
    used_by: &'static [&'static str],
) -> Namespace {
    Namespace {
        noun,
        code: Code::UnknownName,
        declared_by,
        used_by,
        by_part: false,
    }
}

#[rustfmt::skip]
const NAMESPACES: [Namespace; 8] = [
    Namespace {
        code: Code::UnknownPiece,
        by_part: true,
        ..namespace("piece", &["tile"], &[
            "piece", "id", "where", "where Level", "forEach Piece", "count Pieces", "no Pieces", "sites Occupied",
        ])
    },
    Namespace { code: Code::UnknownSite, ..namespace("site", &[], &["coord", "sites"]) },
    Namespace {
        by_part: true,
        ..namespace("track", &["track"], &[
            "sow", "slide", "move Slide", "sites Track", "trackSite Move", "trackSite FirstSite", "trackSite EndSite",
            "count StepsOnTrack", "firstMoveOnTrack", "max Distance",
        ])
    },
    Namespace { by_part: true, ..namespace("region", &["regions"], &["sites"]) },
    namespace("map", &["map"], &["mapEntry"]),
    namespace("variable", &["set Var"], &["var"]),
    namespace("list of remembered values", &["remember Value", "set RememberValue"], &["values Remembered", "forget Value"]),
    namespace("proposal", &["propose", "move Propose", "vote", "move Vote"], &["is Proposed", "is Decided"]),
];

/// The strings that were written as a ludeme's arguments, or in its lists.
fn strings(node: &Node) -> impl Iterator<Item = (&'static str, &str, Span)> {
    fn items(arg: &Checked) -> &[Checked] {
        if let Value::List(items) = arg.written() {
            items
        } else {
            std::slice::from_ref(arg)
        }
    }
    let args = node.ludeme.params.iter().zip(&node.args);
    args.flat_map(|(param, arg)| items(arg).iter().map(|item| (param.name(), item)))
        .filter_map(|(param, item)| match item.written() {
            Value::Str(text) => Some((param, &**text, item.span)),
            _ => None,
        })
}

impl Namespace {
    /// Whether a string for this parameter is one of these names. A few ludemes take names of several kinds.
    fn covers(&self, node: &Node, param: &str) -> bool {
        self.used_by.contains(&node.head)
            && match node.head {
                "piece" => node.ludeme.returns.name != "Item",
                "sites Occupied" => param != "container",
                "sites" if self.noun == "site" => param == "labels",
                "sites" => node.arg("owner").is_some(),
                _ => true,
            }
    }

    fn known(&self, game: &Game, nodes: &[&Node]) -> BTreeSet<String> {
        let setting = game.schema();
        let declared = nodes
            .iter()
            .filter(|node| self.declared_by.contains(&node.head))
            .flat_map(|node| strings(node));
        let built: Vec<&str> = match self.noun {
            "piece" => setting
                .each_piece()
                .flat_map(|(_, piece)| [&*piece.name, &*piece.family])
                .collect(),
            "track" => setting
                .board
                .tracks
                .iter()
                .map(|track| &*track.name)
                .chain(["AllTracks"])
                .collect(),
            "site" => {
                let used = SiteType::VALUES
                    .into_iter()
                    .filter(|&on| setting.has(Features::site_type(on)));
                used.map(|on| setting.board.board.sites(on))
                    .flat_map(|sites| (0..sites.count() as u32).map(|site| sites.label(site)))
                    .collect()
            }
            _ => Vec::new(),
        };
        declared
            .map(|(_, name, _)| name)
            .chain(built)
            .map(str::to_owned)
            .collect()
    }

    /// What the file declares under any option, since a rule may be shared by variants that have it and that do not.
    fn declared_anywhere<'a>(&self, trees: &'a [Tree]) -> HashSet<&'a str> {
        let rules = trees
            .iter()
            .filter(|tree| tree.form("metadata").is_none())
            .flat_map(Tree::descendants);
        let declarations = rules.filter_map(|tree| {
            // A `(piece "Name")` with no owner or moves only names one.
            let piece = tree.form("piece").filter(|parts| {
                self.noun == "piece" && parts.get(1).is_some_and(|next| next.word().is_some())
            });
            piece.or_else(|| {
                self.declared_by
                    .iter()
                    .find_map(|head| tree.form(head.split(' ').next()?))
            })
        });
        declarations
            .filter_map(|parts| Some(&**parts.iter().take(2).find_map(Tree::string)?))
            .collect()
    }
}

pub(super) fn unknown(game: &Game, warn: &mut impl FnMut(Diagnostic)) {
    let nodes: Vec<_> = game.checked().root.descendants().collect();
    for space in &NAMESPACES {
        let uses = nodes.iter().flat_map(|node| {
            strings(node)
                .filter(|(param, ..)| space.covers(node, param))
                .map(|(_, name, span)| (node.head, name, span))
        });
        let mut uses = uses.peekable();
        if uses.peek().is_none() {
            continue;
        }
        let (known, elsewhere) = (
            space.known(game, &nodes),
            space.declared_anywhere(&game.checked().trees),
        );
        let mut seen = HashSet::new();
        let doubtful = uses.filter(|&(_, name, span)| {
            let family =
                name.trim_end_matches(|last: char| last.is_ascii_digit() && space.noun == "piece");
            !known.contains(name)
                && !elsewhere.contains(family)
                && seen.insert((name, span.file, span.start))
        });
        // Bounded, since each is compared with every known name.
        for (head, name, span) in doubtful.take(10 * Diagnostic::MAX_REPORTED) {
            let is_label = space.noun == "site" && known.contains(&name.to_uppercase());
            if !(is_label || space.by_part && known.iter().any(|whole| whole.contains(name))) {
                let warning = Diagnostic::warning(
                    space.code,
                    span,
                    format!("no {} is called \"{name}\"", space.noun),
                );
                let near = nearest(name, &known);
                // These two turn the name into a number that is no piece's, and one letter off is never meant.
                let is_slip = matches!(head, "id" | "piece")
                    && near.is_some_and(|near| strsim::osa_distance(name, near) == 1);
                let found = Diagnostic {
                    severity: if is_slip {
                        Severity::Error
                    } else {
                        Severity::Warning
                    },
                    ..warning
                };
                warn(found.did_you_mean(near.map(|near| format!("\"{near}\""))));
            }
        }
    }
}
