//! How an author wants a game to look, as plain data. None of it affects play.
//!
//! Site numbers are as they were written, so whoever draws them must allow for some that the board lacks.

use gdc_board::SiteType;

/// All that a description says of its looks. Where two entries of a list disagree, the later holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Graphics {
    /// The tradition that the board is drawn in.
    pub style: BoardStyle,
    /// Whether neighbouring cells differ in colour, whatever the style.
    pub is_chequered: bool,
    /// Whether the board itself is left out, so that only marks and pieces show.
    pub is_boardless: bool,
    /// The colours of the parts of the board.
    pub colours: Vec<(BoardPart, Rgba)>,
    /// How thick some parts are, where 1 is usual.
    pub thicknesses: Vec<(BoardPart, f64)>,
    /// How the lines between vertices are drawn.
    pub edges: Vec<(Edges, Pen)>,
    /// Pictures under the board. Their sizes and offsets are shares of its longer side.
    pub backdrop: Vec<Image>,
    /// Pictures over the board and under the pieces, measured in the same way.
    pub overlay: Vec<Image>,
    /// Sites that have a colour of their own.
    pub regions: Vec<Region>,
    /// Pictures on sites. Their sizes are shares of a site's width.
    pub symbols: Vec<Symbol>,
    /// Lines that are not edges of the board.
    pub lines: Vec<Line>,
    /// Pits that are square.
    pub square_pits: Vec<i32>,
    /// Where each snake or ladder begins and ends.
    pub jumps: Vec<[i32; 2]>,
    /// Whether the players' own regions are marked.
    pub shows_homes: bool,
    /// Whether a pit whose state is a player's number is marked as theirs.
    pub shows_pit_owners: bool,
    /// The colours of players, by number. 0 is nobody, and the number after the last player's is everybody.
    pub players: Vec<(i32, Rgba)>,
    /// How some pieces look.
    pub pieces: Vec<(Pieces, PieceLook)>,
    /// How several pieces on one site are arranged.
    pub stacks: Vec<Stacking>,
}

/// Red, green, blue and opacity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rgba(pub [u8; 4]);

/// A way of drawing boards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BoardStyle {
    /// Cells or lines on wood.
    #[default]
    Plain,
    /// Chequered cells.
    Chess,
    /// Lines with star points.
    Go,
    /// Plain cells with four dots.
    Shogi,
    /// Lines with a river and palaces.
    Xiangqi,
    /// Lines with palaces.
    Janggi,
    /// Cells with a marked centre.
    Tafl,
    /// Two rows of points.
    Backgammon,
    /// Pits and stores.
    Mancala,
    /// A hole for each site.
    Holes,
    /// An upright frame with a window for each piece.
    Rack,
    /// Each player's sides are in their colour.
    Goals,
    /// Nodes and lines on paper.
    Graph,
    /// Dots on paper, for lines to be drawn between.
    Dots,
    /// Cells with snakes and ladders between them.
    Ladders,
    /// Cells in boxes.
    Sudoku,
    /// Runs of cells, with their sums in the black cells before them.
    Kakuro,
    /// A box for each site, with room for signs between.
    Futoshiki,
}

/// Something on a board that has one colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoardPart {
    /// The cells of one colour of the chequering. Those of phase 0 are all the cells of a plain board.
    Phase(u32),
    /// The edges within the board.
    InnerEdges,
    /// Those of its perimeter.
    OuterEdges,
    /// The vertices within the board.
    InnerVertices,
    /// Those of its perimeter.
    OuterVertices,
    /// Any symbol that has no colour of its own.
    Symbols,
}

/// Some of the lines between vertices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edges {
    /// Every edge of the board.
    All,
    /// The edges within it.
    Inner,
    /// Those of its perimeter.
    Outer,
    /// Lines across its cells, which are not usually drawn.
    Diagonal,
}

/// How a line is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pen {
    /// By default, that of the board's edges.
    pub colour: Option<Rgba>,
    /// 1 is usual, and 0 draws nothing.
    pub width: f64,
    /// Whether it is dotted or dashed.
    pub is_broken: bool,
}

/// A figure or some text, with its colours and its place.
#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    /// The name of a figure, such as `disc` or `lion`, or else the text.
    pub name: String,
    /// Whether the name is to be printed as it is.
    pub is_text: bool,
    /// The colour within its outline.
    pub fill: Option<Rgba>,
    /// The colour of its lines.
    pub edge: Option<Rgba>,
    /// Its width and height.
    pub scale: [f64; 2],
    /// How far it is turned clockwise.
    pub degrees: f64,
    /// How far it is moved right and down.
    pub offset: [f64; 2],
}

/// Sites with a colour.
#[derive(Clone, Debug, PartialEq)]
pub struct Region {
    /// Their type.
    pub on: SiteType,
    /// Their numbers.
    pub sites: Vec<i32>,
    /// What is coloured. The edges of some cells are those round them, and of some vertices those between them.
    pub paints: SiteType,
    /// By default, that of the owner.
    pub colour: Option<Rgba>,
    /// A player's number, or 0.
    pub owner: i32,
}

/// A picture on each of some sites.
#[derive(Clone, Debug, PartialEq)]
pub struct Symbol {
    /// Their type.
    pub on: SiteType,
    /// Their numbers.
    pub sites: Vec<i32>,
    /// The picture.
    pub image: Image,
}

/// A line through some sites.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    /// Their type.
    pub on: SiteType,
    /// Their numbers, in order.
    pub sites: Vec<i32>,
    /// How it is drawn.
    pub pen: Pen,
    /// The two control points of a curve, as shares of the board's size from its south-west corner.
    pub curve: Option<[f64; 4]>,
}

/// The pieces that have all of these that are given.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pieces {
    /// Numbered as in [`Graphics::players`].
    pub owner: Option<i32>,
    /// With or without the owner's number.
    pub name: Option<String>,
    /// Their state.
    pub state: Option<i32>,
    /// Their value.
    pub value: Option<i32>,
}

/// One thing about how a piece looks.
#[derive(Clone, Debug, PartialEq)]
pub enum PieceLook {
    /// It has the figure of this name.
    Figure(String),
    /// This is added to the name of its figure.
    Suffix(String),
    /// The colour within its outline.
    Fill(Rgba),
    /// The colour of its lines.
    Edge(Rgba),
    /// Its width and height, where 1 is usual.
    Scale([f64; 2]),
    /// It is turned this many degrees clockwise.
    Turn(f64),
    /// A picture behind it.
    Under(Image),
    /// A picture in front of it.
    Over(Image),
    /// It is a wedge with its name on it, as in shogi.
    Wedge,
    /// It is its name, as text.
    Text,
    /// Its state is written on it, in the middle or else at a corner.
    ShowState {
        /// Whether in the middle.
        is_central: bool,
    },
    /// The same for its value.
    ShowValue {
        /// Whether in the middle.
        is_central: bool,
    },
}

/// How the pieces on some sites are arranged.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stacking {
    /// The index of a container; by default, all.
    pub container: Option<usize>,
    /// By default, all.
    pub sites: Option<Vec<i32>>,
    /// Whether they lie side by side, and not one on another.
    pub is_spread: bool,
}
