//! Everything about a game that is fixed before any rule runs: players, board, pieces, hands and dice.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Dimensions, Layer, Layout, Players, Register};
use crate::logic::Logic;
use gdc_board::{Absolute, Board, BoardSpec, Graph, Relation, SiteType, Sites, Table, Turtle};

pub const MAX_PLAYERS: i32 = 16;

bitflags::bitflags! {
    /// What a game uses anywhere in its rules. Several of these change what other ludemes do.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Features: u64 {
        const CELLS = 1;
        const VERTICES = 1 << 1;
        const EDGES = 1 << 2;
        /// A piece that arrives goes on top of those that are there.
        const STACKING = 1 << 3;
        /// Pieces of one kind pile up on a site. Stacking overrides it.
        const COUNT = 1 << 4;
        const TEAMS = 1 << 5;
        /// Keeps `List::VISITED`.
        const VISITED = 1 << 6;
        /// Keeps `List::TOUCHED`.
        const TOUCHED = 1 << 7;
        /// Keeps `List::STARTING`.
        const STARTING = 1 << 8;
        /// Keeps `List::LINE_OF_PLAY`.
        const LINE_OF_PLAY = 1 << 9;
        /// The game goes on when everyone has passed.
        const PASSING_ALLOWED = 1 << 10;
        /// Keeps the history of positions at the end of each turn.
        const POSITIONS = 1 << 11;
        const POSITIONS_IN_TURN = 1 << 12;
        const SITUATIONS = 1 << 13;
        const SITUATIONS_IN_TURN = 1 << 14;
        /// Keeps the history of positions after every move.
        const CYCLES = 1 << 15;
        const STORED_POSITION = 1 << 16;
        const HIDDEN = 1 << 17;
        const CHANCE = 1 << 18;
        const SCORES = 1 << 19;
        const ROTATION = 1 << 20;
        const LARGE_PIECES = 1 << 21;
        /// A site's owner or count can be set apart from its piece, so the piece does not tell them.
        const LOOSE_SITES = 1 << 22;
        /// Some track passes a site twice, so the state keeps how far along it each piece is.
        const TRACK_PROGRESS = 1 << 23;
        const SIMULTANEOUS = 1 << 24;
        const SWAP_RULE = 1 << 25;
        const AUTOMOVE = 1 << 26;
        const GRAVITY = 1 << 27;
        const PIN = 1 << 28;
        const NO_SUICIDE = 1 << 29;
        const DICE = 1 << 30;
        /// Keeps `List::CROSSED`.
        const CROSSED = 1 << 31;
        /// The start rules give sites costs, or phases.
        const COSTS = 1 << 32;
        const SITE_PHASES = 1 << 33;
        /// Keeps `Turn::touched`.
        const LAST_TOUCHED = 1 << 34;
        /// Some rule reads a count that goes up as the turn passes.
        const CLOCKED = 1 << 35;
        /// Some pieces are taken off only when the turn ends.
        const DOOMS = 1 << 36;
        /// Some rule asks for all the sites in a state.
        const STATE_PLANES = 1 << 37;
        /// A move may change the teams, or the start rules work them out.
        const CHANGING_TEAMS = 1 << 38;
        /// Some end rule sets `(track)`.
        const TRACK_LOOP = 1 << 39;
        /// Some rule asks which layer a site is in, so rows and columns follow the ground plan.
        const LAYERS = 1 << 40;
        /// The relations by which rules measure distance.
        const ADJACENT_DISTANCE = 1 << 41;
        const ANY_DISTANCE = 1 << 42;
        const OFF_DIAGONAL_DISTANCE = 1 << 43;
        const DIAGONAL_DISTANCE = 1 << 44;
        /// Some rule reads how many moves or turns there have been.
        const COUNTS_PLIES = 1 << 45;

        const HISTORY = Self::POSITIONS.bits() | Self::POSITIONS_IN_TURN.bits() | Self::SITUATIONS.bits()
            | Self::SITUATIONS_IN_TURN.bits() | Self::CYCLES.bits();
    }
}

impl Features {
    pub fn site_type(on: SiteType) -> Self {
        Self::from_bits_retain(1 << on as u32)
    }
}

/// A kind of piece, die, card, tile or domino.
#[derive(Clone, Debug, Default)]
pub struct Piece {
    /// As `(place …)` spells it, with the owner's number.
    pub name: String,
    /// The name without any number at its end.
    pub family: String,
    /// 0 if neutral, and one more than the last player if shared.
    pub owner: i32,
    pub facing: Option<Absolute>,
    /// Two states that `(flip …)` exchanges.
    pub flips: Option<(i32, i32)>,
    /// The shapes of a large piece.
    pub walks: Vec<Vec<Turtle>>,
    /// The numbers on a die.
    pub faces: Vec<i32>,
    pub card: Option<Card>,
    pub tile: Option<Tile>,
    /// The pips on a domino's two ends.
    pub domino: Option<(i32, i32)>,
    /// The value that it stands for in a puzzle.
    pub numeral: Option<i32>,
}

#[derive(Clone, Copy, Debug)]
pub struct Card {
    pub suit: i32,
    pub rank: i32,
    pub value: i32,
    pub trump_rank: i32,
    pub trump_value: i32,
}

#[derive(Clone, Debug)]
pub struct Tile {
    pub sides: i32,
    /// How many paths can end on each side.
    pub slots: Vec<i32>,
    pub paths: Vec<TilePath>,
}

/// A coloured line between two sides of a tile.
#[derive(Clone, Copy, Debug)]
pub struct TilePath {
    pub from: i32,
    pub from_slot: i32,
    pub to: i32,
    pub to_slot: i32,
    pub colour: i32,
}

impl Piece {
    /// The cells that a large piece covers from `site` when its state is `state`, beginning with `site`.
    /// Empty if it would leave the board.
    pub fn footprint(&self, cells: &Sites, site: i32, state: i32) -> SmallVec<[i32; 8]> {
        let mut covered = SmallVec::new();
        let facings = cells.directions(Relation::Orthogonal);
        let state = state.max(0) as usize;
        let Some(origin) = cells.checked(site).filter(|_| !facings.is_empty()) else {
            return covered;
        };
        covered.push(site);
        let Some(walk) = self.walks.get(state / facings.len()) else {
            return covered;
        };
        let end = cells.walk(origin, facings[state % facings.len()], walk, |entered| {
            if !covered.contains(&(entered as i32)) {
                covered.push(entered as i32);
            }
        });
        if end.is_some() {
            covered
        } else {
            SmallVec::new()
        }
    }
}

/// The board, or a row of sites beside it.
#[derive(Clone, Debug)]
pub struct Container {
    pub name: String,
    pub kind: ContainerKind,
    pub owner: i32,
    pub sites: std::ops::Range<i32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ContainerKind {
    Board,
    Hand,
    Deck,
    Dice,
}

/// A fixed region that the equipment gives to a player. Only pictures use these.
#[derive(Clone, Debug)]
pub struct Home {
    pub owner: i32,
    pub name: String,
    pub sites: Vec<i32>,
}

/// What a puzzle tells of some sites.
#[derive(Clone, Debug)]
pub struct Clue {
    pub on: gdc_board::SiteType,
    pub sites: Vec<i32>,
    pub number: Option<i32>,
}

/// Dice that are rolled together. Each is a piece on a site, whose state is the face that shows.
#[derive(Clone, Debug)]
pub struct Dice {
    pub sites: std::ops::Range<i32>,
    /// The first of a register for each die: its number, or 0 once it is used.
    pub values: Register,
    pub sum: Register,
}

/// Teams that stay as the start rules make them.
#[derive(Clone, Debug)]
pub struct Teams {
    /// By player, from nobody to everybody.
    pub numbers: Vec<i32>,
    /// By number.
    pub members: Vec<Players>,
}

impl Teams {
    /// `assigned` has players and their numbers, in the order of the start rules.
    pub fn new(players: i32, assigned: &[(i32, i32)]) -> Self {
        let number = |player| {
            assigned
                .iter()
                .rfind(|pair| pair.0 == player)
                .map_or(player, |pair| pair.1)
        };
        let members = |team| {
            (1..=players)
                .filter(|&player| number(player) == team)
                .collect()
        };
        Self {
            numbers: (0..=players + 1).map(number).collect(),
            members: (0..=MAX_PLAYERS).map(members).collect(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Setting {
    pub players: i32,
    pub fixed_teams: Option<Teams>,
    pub board: BoardSpec,
    pub layout: Layout,
    /// Piece 0 stands for an empty site.
    pub pieces: Vec<Piece>,
    /// The board first.
    pub containers: Vec<Container>,
    pub dice: Vec<Dice>,
    pub features: Features,
    /// What players may propose and vote on, by number.
    pub propositions: Vec<String>,
    pub homes: Vec<Home>,
    pub clues: Vec<Clue>,
    /// The value that each register starts with.
    pub registers: Vec<i32>,
    /// The first of the registers that hold, for each place and aspect, the players from whom it is hidden.
    pub hidden: Register,
    /// For each track, the first of the registers that count each kind of piece on each stop.
    pub track_progress: Vec<Register>,
    /// For each of those tracks, its stops on each place.
    pub track_stops: Vec<Table<u32>>,
    /// The first of the registers that hold the cost of each place, if the start rules set any.
    pub costs: Option<Register>,
    /// The first of the registers that hold the phase of each place, or -1, if the start rules set any.
    pub site_phases: Option<Register>,
    /// The first of the registers that hold the bits of each player's payoff, if any rule pays.
    pub payoffs: Option<Register>,
    /// The rules, where they are given as logic.
    pub logic: Option<Arc<Logic>>,
}

impl Default for Setting {
    /// Two players and a board with no sites.
    fn default() -> Self {
        let board = BoardSpec {
            board: Arc::new(Board::new(Graph::default(), false)),
            default_type: SiteType::Cell,
            tracks: Arc::new([]),
            large_stack: false,
            boardless: false,
            mancala: None,
        };
        Self {
            players: 2,
            fixed_teams: None,
            board,
            layout: Layout::default(),
            pieces: vec![Piece::default()],
            containers: Vec::new(),
            dice: Vec::new(),
            features: Features::empty(),
            propositions: Vec::new(),
            homes: Vec::new(),
            clues: Vec::new(),
            registers: Register::standard(2),
            hidden: Register::default(),
            track_progress: Vec::new(),
            track_stops: Vec::new(),
            costs: None,
            site_phases: None,
            payoffs: None,
            logic: None,
        }
    }
}

impl Setting {
    /// Whether the game uses any of these.
    #[inline]
    pub fn has(&self, features: Features) -> bool {
        self.features.intersects(features)
    }

    /// The owner's number of shared things.
    #[inline]
    pub fn everybody(&self) -> i32 {
        self.players + 1
    }

    /// The geometry of a layer's sites.
    #[inline]
    pub fn sites(&self, layer: Layer) -> &Sites {
        self.board.board.sites(layer.on)
    }

    /// A kind of piece, unless the number is 0 or no piece's.
    #[inline]
    pub fn piece(&self, what: i32) -> Option<&Piece> {
        self.pieces.get(what as usize).filter(|_| what != 0)
    }

    /// The numbers and kinds of all pieces.
    pub fn each_piece(&self) -> impl Iterator<Item = (i32, &Piece)> + Clone {
        (0..).zip(&self.pieces).skip(1)
    }

    /// The number of the piece with exactly this name.
    pub fn piece_named(&self, name: &str) -> Option<i32> {
        self.each_piece()
            .find(|(_, piece)| piece.name == name)
            .map(|(what, _)| what)
    }

    /// For each owner from nobody to everybody, their first piece whose name contains `part`, or -1.
    pub fn pieces_by_owner(&self, part: &str) -> Vec<i32> {
        let of = |owner| {
            self.each_piece()
                .find(|(_, piece)| piece.owner == owner && piece.name.contains(part))
        };
        (0..=self.everybody())
            .map(|owner| of(owner).map_or(-1, |(what, _)| what))
            .collect()
    }

    /// The register that has the number of the die on a site.
    #[inline]
    pub fn die_register(&self, site: i32) -> Option<Register> {
        let dice = self.dice.iter().find(|dice| dice.sites.contains(&site))?;
        Some(dice.values.plus((site - dice.sites.start) as usize))
    }

    /// Makes room for `count` more registers, and gives the first.
    pub fn add_registers(&mut self, count: usize, initial: i32) -> Register {
        let first = Register(self.registers.len() as u32);
        self.registers.resize(self.registers.len() + count, initial);
        first
    }

    pub fn dimensions(&self) -> Dimensions {
        Dimensions {
            players: self.players,
            places: self.layout.places(),
            numbered: self.layout.numbered(),
            pieces: self.pieces.len(),
            state_planes: self.has(Features::STATE_PLANES),
            stacking: self.has(Features::STACKING),
            hashing: self.has(Features::HISTORY | Features::STORED_POSITION),
        }
    }
}
