//! What a player sees, as a tensor of named planes.
//!
//! Invariant: the planes come from the program as it was lowered. In a game with secrets they show nothing that is not
//! in the player's sight, by which worlds are drawn.

mod planes;

use std::collections::HashSet;

use gdc_ir::schema::{Features, Place, Setting, bits};
use gdc_runtime::state::Plane;

use self::planes::{Fact, Number, Source, planes};
use crate::position::{Shown, place_name};
use crate::{Game, Position, StateView};

/// A board counts as a grid if its sites fill at least one in so many of the cells of its rows and columns.
const SPARSEST_GRID: usize = 3;

/// The shape of a game's observations: planes of rows and columns, or of sites in a line where the board is no grid.
///
/// Row 0 is the bottom of the board. Sites that are not of the board's grid, such as hands, fill further rows.
///
/// ```
/// let game = gdc::Game::bundled("connect-four").expect("it is bundled");
/// let space = game.observations();
/// assert_eq!(space.shape(), [3, 6, 7]);
/// assert_eq!(space.planes().collect::<Vec<_>>(), ["Disc1", "Disc2", "P2 to move"]);
/// ```
#[derive(Debug)]
pub struct ObservationSpace {
    /// Each with whether it is only ever 0 or 1.
    planes: Vec<(String, bool)>,
    shape: Vec<usize>,
    /// In each plane.
    cells: usize,
    /// For the game, or for each game of a match.
    stages: Vec<Stage>,
    sites: Vec<String>,
}

#[derive(Debug)]
struct Stage {
    /// By place. Dice have none, since they are numbers.
    cells: Vec<Option<u32>>,
    /// Each with the index of its plane.
    sources: Vec<(usize, Source)>,
    /// Whether any plane needs more of the pieces than where each kind is.
    looks_closely: bool,
}

impl Game {
    /// The shape and the planes of what [`Position::observe`] gives.
    pub fn observations(&self) -> &ObservationSpace {
        self.0
            .observations
            .get_or_init(|| ObservationSpace::of(self))
    }
}

/// The rows and columns of a board that is a grid.
fn grid(schema: &Setting) -> Option<[usize; 2]> {
    let sites = schema.sites(schema.layout.default_layer());
    let each = (0..sites.count() as u32).map(|site| [sites.row(site), sites.column(site)]);
    let cells: HashSet<[u32; 2]> = each.collect();
    let extent = |axis: usize| cells.iter().map(|cell| cell[axis] as usize + 1).max();
    let [rows, columns] = [extent(0)?, extent(1)?];
    (cells.len() == sites.count() && rows * columns <= SPARSEST_GRID * cells.len())
        .then_some([rows, columns])
}

/// The fewest cells that a plane has in a game of logic: one for each site, or without a board enough for 64 facts.
fn cells_of_logic(schema: &Setting) -> Option<usize> {
    let logic = schema.logic.as_ref()?;
    Some(if logic.pieces.is_empty() {
        logic.facts.len().clamp(1, 64)
    } else {
        logic.pieces.len()
    })
}

/// The cell of each place, in a grid of this size or else in a line.
fn cells(schema: &Setting, grid: Option<[usize; 2]>) -> Vec<Option<u32>> {
    let (layout, board) = (&schema.layout, schema.layout.default_layer());
    let (sites, mut beyond) = (schema.sites(board), grid.map_or(0, |[a, b]| a * b) as u32..);
    let cell = |place: Place| match (layout.site_at(place), grid) {
        (_, Some([_, columns])) if board.on_board(place.into()) => {
            Some(sites.row(place.into()) * columns as u32 + sites.column(place.into()))
        }
        ((_, -1), _) => None,
        _ if schema.die_register(place.into()).is_some() => None,
        _ => beyond.next(),
    };
    (0..layout.places() as Place).map(cell).collect()
}

impl ObservationSpace {
    /// Goes up when a release changes the planes of any game, or what they hold.
    pub const VERSION: u32 = 1;

    fn of(game: &Game) -> Self {
        let mut grids = game.programs().map(|program| grid(&program.schema));
        let grid = grids.try_fold([0; 2], |[rows, columns], grid| {
            grid.map(|grid| [rows.max(grid[0]), columns.max(grid[1])])
        });
        let (mut names, mut stages) = (Vec::<(String, bool)>::new(), Vec::new());
        for (stage, rules) in game.games().enumerate() {
            let mut sources = Vec::new();
            for (name, source) in planes(game, stage, rules) {
                let plane = (name, source.is_binary());
                let index = names.iter().position(|known| *known == plane);
                sources.push((index.unwrap_or(names.len()), source));
                names.extend(index.is_none().then_some(plane));
            }
            let has_facts = sources.iter().any(|it| matches!(it.1, Source::Pieces(_)));
            stages.push(Stage {
                cells: cells(rules.rules.schema(), grid),
                looks_closely: has_facts || rules.rules.schema().has(Features::HIDDEN),
                sources,
            });
        }
        let used = stages.iter().flat_map(|stage| &stage.cells).flatten().max();
        let used = used.map_or(cells_of_logic(game.schema()).unwrap_or(1), |&last| {
            last as usize + 1
        });
        let shape = match grid {
            Some([rows, columns]) => vec![names.len(), used.div_ceil(columns).max(rows), columns],
            None => vec![names.len(), used],
        };
        let cells = shape[1..].iter().product();
        let mut sites = vec![String::new(); cells];
        for (place, cell) in (0..).zip(&stages[0].cells) {
            if let &Some(cell) = cell {
                sites[cell as usize] = place_name(game.schema(), place);
            }
        }
        Self {
            planes: names,
            shape,
            cells,
            stages,
            sites,
        }
    }

    /// Planes, rows and columns, or planes and sites.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// How many numbers an observation has.
    pub fn size(&self) -> usize {
        self.planes.len() * self.cells
    }

    /// The name of each plane.
    pub fn planes(&self) -> impl Iterator<Item = &str> {
        self.planes.iter().map(|(name, _)| name.as_str())
    }

    /// For each plane, whether it holds only 0 and 1.
    pub fn are_binary(&self) -> impl Iterator<Item = bool> {
        self.planes.iter().map(|&(_, is_binary)| is_binary)
    }

    /// The kinds of piece that the first planes show, and the cells of a plane, if each of the others is one number.
    pub(crate) fn planes_of_pieces(&self) -> Option<(Vec<i32>, usize)> {
        let sources = self.stages[0].sources.iter().map(|&(_, source)| source);
        let kind = |source| match source {
            Source::Piece(what) => Some(what),
            _ => None,
        };
        let kinds: Vec<i32> = sources.clone().map_while(kind).collect();
        (sources
            .skip(kinds.len())
            .all(|source| matches!(source, Source::Number(_))))
        .then_some((kinds, self.cells))
    }

    /// Where a site of the board is in each plane.
    pub(crate) fn cell_of(&self, site: i32) -> Option<u32> {
        *self.stages[0].cells.get(site as usize)?
    }

    /// The name of the site in each cell of a plane, or an empty one. Of a match they are those of the first game.
    pub fn sites(&self) -> &[String] {
        &self.sites
    }
}

impl Position {
    /// Writes what a player sees, plane by plane. A roll that comes before the move shows once the moves are listed.
    ///
    /// # Panics
    ///
    /// If `tensor` is not of the [size](ObservationSpace::size) of the game's observations.
    pub fn observe(&self, player: usize, tensor: &mut [f32]) {
        let space = self.game.observations();
        assert_eq!(tensor.len(), space.size(), "the size of an observation");
        tensor.fill(0.0);
        let (stage, state) = (&space.stages[self.stage()], self.rolled());
        let m = StateView {
            schema: self.schema(),
            state: &state,
        };
        let pieces = match stage.looks_closely {
            true => Shown::all(m, Some(player)),
            false => Vec::new(),
        };
        for &(index, source) in &stage.sources {
            let plane = &mut tensor[index * space.cells..][..space.cells];
            let mut add = |place: Place, amount: i32| {
                if let Some(&Some(cell)) = stage.cells.get(usize::from(place)) {
                    plane[cell as usize] += amount as f32;
                }
            };
            match source {
                Source::Piece(what) if !stage.looks_closely => {
                    for (word, &members) in (0..).zip(state.plane(Plane::piece(what))) {
                        bits(members).for_each(|bit| add((64 * word + bit) as Place, 1));
                    }
                }
                Source::Piece(what) => pieces
                    .iter()
                    .filter(|shown| shown.depth == 0 && i32::from(shown.piece.what) == what)
                    .for_each(|shown| add(shown.place, 1)),
                Source::Pieces(fact) => {
                    (pieces.iter()).for_each(|shown| add(shown.place, fact.of(shown)))
                }
                Source::Stated(what) => {
                    for logic in m.schema.logic.iter() {
                        for (site, facts) in (0..).zip(&logic.pieces) {
                            add(
                                site,
                                facts
                                    .iter()
                                    .any(|&(fact, kind)| {
                                        kind == what && logic.bit(state.registers(), fact)
                                    })
                                    .into(),
                            );
                        }
                    }
                }
                Source::Bits {
                    first,
                    count,
                    player: own,
                } => {
                    if let Some(logic) = m
                        .schema
                        .logic
                        .as_ref()
                        .filter(|_| own.is_none_or(|own| own == player))
                    {
                        for (cell, bit) in plane.iter_mut().zip(first..first + count) {
                            *cell = logic.bit(state.registers(), bit).into();
                        }
                    }
                }
                Source::Listed(list) => {
                    let layer = m.schema.layout.default_layer();
                    (state.list(list).iter()).for_each(|&site| add(layer.place(site), 1));
                }
                Source::Last(end) => {
                    let last = state.turn.last;
                    let layer = m.schema.layout.layer(last.on[end]);
                    add(layer.place([last.from, last.to][end]), 1);
                }
                Source::Number(number) => match self.number(m, player, number) {
                    0 => {}
                    number => plane.fill(number as f32),
                },
            }
        }
    }

    #[inline]
    fn number(&self, m: StateView, observer: usize, number: Number) -> i32 {
        let turn = &m.state.turn;
        let shows = |die: i32| !m.has_secret(die as Place, observer as i32);
        match number {
            Number::IsMover(player) => (self.mover() == player).into(),
            Number::IsObserver(player) => (observer == player).into(),
            Number::IsActive(player) => turn.active.contains(player).into(),
            Number::IsTriggered(player) => turn.triggered.contains(player).into(),
            Number::IsStage(stage) => (self.stage() == stage).into(),
            Number::MovesThisTurn => turn.moves_this_turn,
            Number::Plies => turn.plies,
            Number::Passed => turn.last.is_pass.into(),
            Number::Counter => turn.counter,
            Number::Score(player) => self.score(player),
            Number::Tally(tally, player) => m.state.tally(tally, player),
            Number::Register(register) => m.state.register(register),
            Number::Die(site) if shows(site) => m.face_showing(site),
            Number::Unused { set, die } if m.schema.dice[set].sites.clone().all(shows) => {
                m.state.register(m.schema.dice[set].values.plus(die))
            }
            Number::Die(_) | Number::Unused { .. } => 0,
        }
    }
}

impl Fact {
    fn of(self, shown: &Shown) -> i32 {
        let (piece, is_top) = (shown.piece, shown.depth == 0);
        match self {
            Self::Buried(what) => (!is_top && i32::from(piece.what) == what).into(),
            Self::Owner { who, depth } => {
                (shown.depth == depth && i32::from(piece.who) == who).into()
            }
            Self::Count => piece.count,
            _ if !is_top => 0,
            Self::Occupied => shown.is_piece.into(),
            Self::State => piece.state,
            Self::Rotation => piece.rotation.into(),
            Self::Value => piece.value,
        }
    }
}
