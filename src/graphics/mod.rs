//! Reads `(graphics …)` of the metadata into the engine's plain [`Graphics`].
//!
//! Invariant: metadata never affects play, so an entry that makes no sense is passed over, and is never an error.

mod colours;
mod entry;

use gdc_engine::board::{BoardSpec, SiteType};
use gdc_engine::graphics::{
    BoardPart, BoardStyle, Edges, Graphics, Line, PieceLook, Region, Stacking, Symbol,
};

use self::entry::Entry;
use crate::check::Description;
use crate::expand::{Expr, Form, Inputs, Wanted, expand};
use crate::ludemes::{LoweredGame, Probing};

/// Expands the game again, since few games that are compiled are ever drawn. `None` if it has no `(graphics …)`.
pub(crate) fn read(description: &Description, inputs: Inputs) -> Option<Graphics> {
    let expanded = expand(description.sources.main(), inputs, Wanted::RulesAndMetadata);
    let written = *calls(expanded.metadata.as_ref()?, "graphics").first()?;
    let mut reader = Reader {
        game: LoweredGame::new(description, Probing::Off).ok()?,
        graphics: Graphics::default(),
    };
    reader.read_all(&written.items()[1..]);
    if reader.graphics.style == BoardStyle::Ladders {
        reader.graphics.jumps = jumps(expanded.root.as_ref()?, reader.game.board());
    }
    Some(reader.graphics)
}

/// The outermost calls with this head.
fn calls<'a>(expr: &'a Expr, head: &str) -> Vec<&'a Expr> {
    if expr.head() == Some(head) {
        return vec![expr];
    }
    expr.items().iter().flat_map(|it| calls(it, head)).collect()
}

/// The pairs of sites in the game's first map.
fn jumps(game: &Expr, board: &BoardSpec) -> Vec<[i32; 2]> {
    let labelled = |end| {
        board
            .board
            .sites(board.default_type)
            .find(entry::text(end)?)
    };
    let site = |end| entry::int(end).or_else(|| labelled(end)?.try_into().ok());
    let maps = calls(game, "map");
    let pairs = maps.iter().take(1).flat_map(|map| calls(map, "pair"));
    let ends = pairs.filter_map(|pair| match pair.items() {
        [_, from, to] => Some([site(from)?, site(to)?]),
        _ => None,
    });
    ends.collect()
}

fn board_style(name: &str) -> BoardStyle {
    match name {
        "chess" | "lasca" => BoardStyle::Chess,
        "go" => BoardStyle::Go,
        "shogi" => BoardStyle::Shogi,
        "xiangqi" => BoardStyle::Xiangqi,
        "janggi" => BoardStyle::Janggi,
        "tafl" => BoardStyle::Tafl,
        "backgammon" | "table" => BoardStyle::Backgammon,
        "mancala" => BoardStyle::Mancala,
        "houndsandjackals" | "shibumi" => BoardStyle::Holes,
        "connect4" => BoardStyle::Rack,
        "connectivegoal" => BoardStyle::Goals,
        "graph" | "hashi" => BoardStyle::Graph,
        "penandpaper" => BoardStyle::Dots,
        "snakesandladders" => BoardStyle::Ladders,
        "sudoku" | "ultimatetictactoe" => BoardStyle::Sudoku,
        "kakuro" => BoardStyle::Kakuro,
        "futoshiki" => BoardStyle::Futoshiki,
        _ => BoardStyle::Plain,
    }
}

fn board_part(name: &str) -> Option<BoardPart> {
    Some(match name {
        "inneredges" => BoardPart::InnerEdges,
        "outeredges" => BoardPart::OuterEdges,
        "innervertices" => BoardPart::InnerVertices,
        "outervertices" => BoardPart::OuterVertices,
        "symbols" => BoardPart::Symbols,
        _ => BoardPart::Phase(name.strip_prefix("phase")?.parse().ok()?),
    })
}

struct Reader {
    /// For the sites of regions.
    game: LoweredGame,
    graphics: Graphics,
}

impl Reader {
    fn read_all(&mut self, items: &[Expr]) {
        for item in items {
            match (&item.form, item.head()) {
                (Form::Braces(items), _) => self.read_all(items),
                (_, Some(head)) => {
                    let entry = Entry::new(&item.items()[1..], self.game.players());
                    self.read(head, &entry);
                }
                _ => {}
            }
        }
    }

    fn read(&mut self, head: &str, entry: &Entry) -> Option<()> {
        let graphics = &mut self.graphics;
        match (head, entry.word(0).unwrap_or_default()) {
            ("board", "style") => graphics.style = board_style(entry.word(1)?),
            ("board", "checkered") => graphics.is_chequered = entry.is_on(),
            ("board", "colour") => {
                let part = board_part(entry.word(1)?)?;
                graphics.colours.push((part, entry.colour()?));
            }
            ("board", "stylethickness") => {
                let part = board_part(entry.word(1)?)?;
                graphics.thicknesses.push((part, entry.number()?));
            }
            ("board", "background") => graphics.backdrop.push(entry.image(None)?),
            ("board", "foreground") => graphics.overlay.push(entry.image(None)?),
            ("no", "board") => graphics.is_boardless = entry.is_on(),
            ("player", "colour") => graphics.players.push((entry.owner()?, entry.colour()?)),
            ("piece", aspect) => self.piece(aspect, entry)?,
            ("region", "colour") => self.region(entry),
            ("show", what) => self.show(what, entry)?,
            ("stackType", _) => graphics.stacks.push(stacking(entry)),
            _ => {}
        }
        Some(())
    }

    fn piece(&mut self, aspect: &str, entry: &Entry) -> Option<()> {
        let mut pieces = entry.pieces();
        let looks = match aspect {
            "rename" | "extendname" => {
                pieces.name = entry.labelled_text("piece");
                let name = entry.texts().next()?.to_owned();
                let is_whole = aspect == "rename";
                vec![if is_whole {
                    PieceLook::Figure(name)
                } else {
                    PieceLook::Suffix(name)
                }]
            }
            "colour" => {
                let fill = entry.labelled_colour("fillColour").map(PieceLook::Fill);
                let edge = entry.labelled_colour("strokeColour").map(PieceLook::Edge);
                fill.into_iter().chain(edge).collect()
            }
            "scale" => vec![PieceLook::Scale(entry.scale(entry.number()))],
            "rotate" => vec![PieceLook::Turn(entry.labelled_number("degrees")?)],
            "background" => vec![PieceLook::Under(entry.image(None)?)],
            "foreground" => vec![PieceLook::Over(entry.image(None)?)],
            "style" if entry.has("extendedshogi") => vec![PieceLook::Wedge],
            "style" if entry.has("text") => vec![PieceLook::Text],
            _ => return None,
        };
        let rules = looks.into_iter().map(|look| (pieces.clone(), look));
        self.graphics.pieces.extend(rules);
        Some(())
    }

    fn region(&mut self, entry: &Entry) {
        let paints = entry.site_type().unwrap_or(self.game.board().default_type);
        // The edges of a named region are those round it, since its own sites are of the type played on.
        let on = match (paints, entry.texts().next()) {
            (SiteType::Edge, Some(_)) => self.game.board().default_type,
            _ => paints,
        };
        let region = Region {
            on: entry.labelled_site_type("regionSiteType").unwrap_or(on),
            sites: self.sites(entry, entry.texts().next()),
            paints,
            colour: entry.colour(),
            owner: entry.owner().unwrap_or(0),
        };
        self.graphics.regions.push(region);
    }

    fn show(&mut self, what: &str, entry: &Entry) -> Option<()> {
        match what {
            "symbol" => {
                let mut texts = entry.texts();
                let name = entry.labelled_text("text").is_none().then(|| texts.next());
                let symbol = Symbol {
                    on: entry.site_type().unwrap_or(self.game.board().default_type),
                    image: entry.image(name.flatten())?,
                    sites: self.sites(entry, texts.next()),
                };
                self.graphics.symbols.push(symbol);
            }
            "line" => {
                let curve = entry.labelled("curve").and_then(entry::numbers);
                let lines = entry.list()?.iter().map(|sites| Line {
                    on: entry.site_type().unwrap_or(SiteType::Vertex),
                    sites: entry::ints(sites),
                    pen: entry.pen(),
                    curve,
                });
                self.graphics.lines.extend(lines);
            }
            // Those are lines between the middles of cells.
            "edges" if entry.labelled("connection").is_some_and(entry::is_true) => {}
            "edges" => {
                let named = [
                    ("diagonal", Edges::Diagonal),
                    ("inner", Edges::Inner),
                    ("outer", Edges::Outer),
                ];
                let edges = named.into_iter().find(|(word, _)| entry.has(word));
                let edges = edges.map_or(Edges::All, |(_, edges)| edges);
                if !entry.has("interlayer") && !entry.has("offdiagonal") {
                    self.graphics.edges.push((edges, entry.pen()));
                }
            }
            "piece" => {
                let is_central = entry.has("middle");
                let look = match entry.word(1)? {
                    "state" => PieceLook::ShowState { is_central },
                    _ => PieceLook::ShowValue { is_central },
                };
                self.graphics.pieces.push((entry.pieces(), look));
            }
            "asholes" if entry.has("square") => self.graphics.square_pits.extend(entry.sites()),
            "regionowner" | "playerholes" => self.graphics.shows_homes = entry.is_on(),
            "localstateholes" => self.graphics.shows_pit_owners = entry.is_on(),
            _ => {}
        }
        Some(())
    }

    /// Those that an entry lists, works out, or takes from a region of the equipment.
    fn sites(&mut self, entry: &Entry, region: Option<&str>) -> Vec<i32> {
        let mut sites = entry.sites();
        if let Some(written) = entry.formula() {
            sites.extend(self.game.sites_of(written));
        }
        if region.is_some() || (sites.is_empty() && entry.owner().is_some()) {
            sites.extend(self.game.sites_named(region, entry.owner()));
        }
        sites
    }
}

fn stacking(entry: &Entry) -> Stacking {
    let spread = ["ground", "grounddynamic", "ring", "fan", "fanalternating"];
    let sites = entry.labelled("sites").or(entry.labelled("site"));
    Stacking {
        container: (entry.sites().first()).and_then(|&index| index.try_into().ok()),
        sites: sites.map(entry::ints),
        is_spread: spread.into_iter().any(|word| entry.has(word)),
    }
}
