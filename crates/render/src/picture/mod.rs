//! Pictures of any game: as people know it, by the names of its pieces and its graphics, or from its structure alone,
//! as in the render phase of Mohapatra and Genesereth's Merlin.
//!
//! A [`Design`] and a game give an [`Artist`], who draws any [`Scene`] of that game as SVG or as text.
//!
//! Invariant: no picture depends on a game's name, and all text from a game is escaped.

mod art;
mod board;
mod boxes;
mod captions;
mod card_table;
mod cards;
mod clues;
mod costume;
mod design;
mod figures;
mod furnish;
mod ground;
mod heaps;
mod layout;
mod looks;
mod margins;
mod paint;
mod pieces;
mod plan;
mod props;
mod sample;
mod scene;
mod sheet;
mod shorthand;
mod svg;
mod tableau;
mod text;

use gdc_engine::schema::{Place, Setting};

pub use design::{Colour, Design, Layout, Shape, Style};
pub use gdc_engine::place_names;
pub use looks::spoken;
pub use scene::Scene;
pub use sheet::Sheet;

use std::sync::Arc;

use gdc_analysis::structure::{BoardGraph, Structure};
use gdc_engine::Position;
use gdc_engine::board::SiteType;
use gdc_engine::graphics::Graphics;

/// Everything about a game's pictures that is the same in every position.
#[derive(Clone)]
pub struct Artist {
    setting: Arc<Setting>,
    style: Style,
    layout: Layout,
    coordinates: bool,
    /// Pieces are drawn by their names, and not by their mobility.
    is_figurative: bool,
    /// The board is drawn as people know it, and not as a diagram of its relations.
    is_furnished: bool,
    /// Whether the game said how it looks. If it did not, the graphics are empty.
    has_graphics: bool,
    graphics: Arc<Graphics>,
    wardrobe: costume::Wardrobe,
    /// Markup that uses every figure, since a page may swap any piece into a picture.
    figures_used: Arc<str>,
    graph: BoardGraph,
    plan: plan::Plan,
    looks: looks::Looks,
    /// Only the card style has one.
    deck: Option<cards::Deck>,
    card_table: Option<card_table::CardTable>,
    /// What is drawn where a game of logic has no board.
    tableau: Option<tableau::Tableau>,
    /// By place.
    names: Vec<String>,
}

impl Artist {
    /// Fails, with a message for the designer, if the design names a relation, piece or player that the game lacks.
    pub fn new(position: &Position, design: &Design) -> Result<Self, String> {
        let (setting, structure) = (position.schema(), Structure::of(position, 0));
        let graph = structure.graph.without(&design.ignored)?;
        let on_cells = setting.board.default_type == SiteType::Cell;
        let natural = if on_cells { Style::Face } else { Style::Node };
        let (style, is_figurative) = (design.style.unwrap_or(natural), !design.is_abstract);
        let is_furnished = is_figurative
            && style == natural
            && design.layout == Layout::Board
            && design.ignored.is_empty();
        let written = position.graphics().filter(|_| is_figurative);
        let graphics = Arc::new(written.cloned().unwrap_or_else(|| role_colours(setting)));
        let tableau = tableau::Tableau::of(position);
        let mut artist = Self {
            is_figurative,
            is_furnished,
            has_graphics: written.is_some(),
            wardrobe: costume::Wardrobe::default(),
            figures_used: Arc::default(),
            setting: position.shared_schema(),
            style,
            layout: design.layout,
            coordinates: design.coordinates,
            plan: plan::Plan::new(
                setting,
                &graph,
                style,
                design.layout,
                is_furnished.then_some(&graphics),
            ),
            looks: looks::Looks::new(setting, &structure.pieces, design)?,
            deck: (style == Style::Card).then(|| cards::Deck::deal(setting, &graph, design)),
            names: (tableau.as_ref())
                .map_or_else(|| place_names(setting), |it| it.names().to_vec()),
            tableau,
            card_table: card_table::CardTable::of(position).filter(|_| is_furnished),
            graph,
            graphics,
        };
        artist.fill_wardrobe();
        artist.figures_used = artist.every_figure().into();
        Ok(artist)
    }

    /// An artist who sees the board from the far side. Text and pieces stay upright, and those that point at the
    /// opponent still do. This is cheap, where [`Artist::new`] plays games.
    pub fn flipped(&self) -> Self {
        let mut flipped = self.clone();
        flipped.plan.turn_half_round();
        flipped
    }

    /// One position as a file that stands alone.
    pub fn svg(&self, title: &str, scene: &Scene) -> String {
        Sheet::new(self, [scene]).svg(title, scene)
    }

    /// Whether this is a position of the artist's game, which in a match it may not be.
    pub fn can_draw(&self, position: &Position) -> bool {
        std::ptr::eq(&*self.setting, position.schema())
    }

    /// Whether there is a board, or in a game of logic anything else that can be drawn.
    pub fn has_picture(&self) -> bool {
        !self.names.is_empty()
    }

    /// Where a move of a game of logic without a board goes from and to, among the places of its picture.
    pub fn ends_of(&self, scene: &Scene, name: &str) -> Option<[Place; 2]> {
        self.tableau.as_ref()?.ends(scene, name)
    }

    /// The facts of a game of logic that the viewers of a scene know, and that its picture does not show.
    pub fn facts_beside<'s>(&self, scene: &'s Scene) -> Vec<&'s str> {
        let is_shown = |fact: &&str| self.tableau.as_ref().is_some_and(|it| it.shows(fact));
        let facts = scene.facts.iter().map(String::as_str);
        facts.filter(|fact| !is_shown(fact)).collect()
    }

    pub fn style(&self) -> Style {
        self.style
    }

    /// The player whose colour is on top of a place, unless it is empty.
    pub fn owner_at(&self, scene: &Scene, place: Place) -> Option<i32> {
        scene.heap(place).last().map(|top| self.side(top.slot))
    }

    /// How many pieces on the board show the colour of some other player than this one.
    pub fn rivals(&self, scene: &Scene, player: i32) -> i64 {
        let on_board = scene
            .heaps
            .iter()
            .filter(|(place, _)| !self.setting.layout.hand_sites().contains(&(**place).into()));
        let rivals = on_board
            .flat_map(|(_, heap)| heap)
            .filter(|token| ![0, player].contains(&self.side(token.slot)));
        rivals.map(|token| i64::from(token.slot.count)).sum()
    }

    /// Whether the picture shows the board as its description draws it.
    fn is_literal(&self) -> bool {
        self.layout == Layout::Board && self.style != Style::Card
    }
}

/// Roles such as `red` and `black` wear the colours that they are named after, if all are.
fn role_colours(setting: &Setting) -> Graphics {
    let roles = setting.logic.iter().flat_map(|logic| &logic.roles);
    let colours = roles.filter_map(|role| {
        let (player, colour) = (
            role.player? as i32,
            role.name.to_lowercase().parse::<Colour>(),
        );
        Some(colour.map(|colour| (player, paint::Paint::from(colour).into())))
    });
    Graphics {
        players: colours.collect::<Result<_, _>>().unwrap_or_default(),
        ..Graphics::default()
    }
}
