//! Value iteration over every position of a game, which is exact under chance, payoffs and cycles.
//!
//! Each position has a lower and an upper bound on the first seat's value. A sweep looks one ply further ahead, and the
//! game is solved when the bounds of the start meet.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;
use std::time::Instant;

use gdc_engine::{Game, Position};

use super::{Budget, Solution, Unsolved, values};

/// Positions that wait to be expanded are held whole, so their number times the sites of the board has a limit.
const MAX_WAITING_SITES: usize = 3 << 20;

/// What a position holds besides its sites, in sites.
const POSITION_OVERHEAD: usize = 64;

/// Chance with more outcomes than this is not followed.
const MAX_OUTCOMES: usize = 4096;

/// A sweep gets through so many edges in the time of one move.
const EDGES_PER_STEP: usize = 100;

/// Bounds this close, as a share of the largest value, have met. Under chance they may never be equal.
const TOLERANCE: f64 = 1e-9;

/// A change so small that it stays within the tolerance if it is made at every ply of the longest game.
const NEGLIGIBLE: f64 = 1e-14;

type Bounds = [f64; 2];

/// One way that chance can fall.
struct Edge {
    probability: f64,
    node: u32,
}

/// A seat's choice among moves, after any roll that listing them makes.
struct Choice {
    probability: f64,
    first_seat_moves: bool,
    moves: Range<u32>,
}

enum Node {
    /// With the first seat's value.
    Over(f64),
    Open(Range<u32>),
}

#[derive(Default)]
struct Graph {
    nodes: Vec<Node>,
    choices: Vec<Choice>,
    /// The edges of each move.
    moves: Vec<Range<u32>>,
    edges: Vec<Edge>,
    /// The edges to the starting positions.
    starts: Range<u32>,
    /// What the two values add up to in every finished game.
    total: Option<f64>,
    /// The size of the largest value.
    scale: f64,
}

struct Builder {
    graph: Graph,
    numbers: HashMap<u64, u32>,
    /// Breadth first, so that each position is met as far as can be from the length limit.
    waiting: VecDeque<(u32, Position)>,
    max_waiting: usize,
    horizon: usize,
}

fn indices(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

pub(super) fn solve(game: &Game, budget: &mut Budget) -> Result<Solution, Unsolved> {
    let graph = Builder::build(game, budget)?;
    let draw = if game.has_payoffs() { 0.0 } else { 0.5 };
    let total = graph.total.unwrap_or(2.0 * draw);
    // What the length limit leaves the first seat, by its own reckoning and by the other's. In a match it only leads to
    // the next game, which may be worth anything.
    let stopped = match game.is_match() {
        true => [f64::NEG_INFINITY, f64::INFINITY],
        false => [f64::min(draw, total - draw), f64::max(draw, total - draw)],
    };
    let mut bounds = graph.bounds_near_limit(stopped, budget)?;
    let mut next = bounds.clone();
    // No game is stopped within so many plies, so each of these sweeps is one that is surely played.
    for _ in 1..*game.length_limit().start() {
        let [low, high] = graph.expectation(&graph.starts, &bounds);
        if high - low <= TOLERANCE * graph.scale {
            let value = low.midpoint(high);
            let is_even = (value - total / 2.0).abs() <= TOLERANCE * graph.scale;
            return Ok(Solution {
                values: if is_even {
                    [total / 2.0; 2]
                } else {
                    [value, total - value]
                },
            });
        }
        graph.charge(budget)?;
        next.iter_mut()
            .zip(&graph.nodes)
            .for_each(|(next, node)| *next = graph.backed_up(node, &bounds));
        if next == bounds {
            break;
        }
        std::mem::swap(&mut bounds, &mut next);
    }
    Err(Unsolved::TooLarge)
}

impl Builder {
    fn build(game: &Game, budget: &mut Budget) -> Result<Graph, Unsolved> {
        let mut builder = Self {
            graph: Graph::default(),
            numbers: HashMap::new(),
            waiting: VecDeque::new(),
            max_waiting: MAX_WAITING_SITES / (game.site_count() + POSITION_OVERHEAD),
            horizon: *game.length_limit().start() - 1,
        };
        let mut starts = game.starts(MAX_OUTCOMES)?.ok_or(Unsolved::TooLarge)?;
        let within_moves = budget.within_moves();
        starts
            .iter_mut()
            .for_each(|(_, start)| start.set_budget(within_moves.clone()));
        builder.graph.starts = builder.link(starts, budget)?;
        while let Some((number, mut position)) = builder.waiting.pop_front() {
            builder.graph.nodes[number as usize] =
                Node::Open(builder.expand(&mut position, budget)?);
        }
        Ok(builder.graph)
    }

    /// Adds the choices of a position, and tells where they are.
    fn expand(
        &mut self,
        position: &mut Position,
        budget: &mut Budget,
    ) -> Result<Range<u32>, Unsolved> {
        let first_choice = self.graph.choices.len() as u32;
        for (probability, mut rolled) in position.rolls(MAX_OUTCOMES)?.ok_or(Unsolved::TooLarge)? {
            budget.spend_move(&rolled)?;
            let first_move = self.graph.moves.len() as u32;
            for index in 0..rolled.move_count()? {
                let outcomes = rolled
                    .outcomes(index, MAX_OUTCOMES)?
                    .ok_or(Unsolved::TooLarge)?;
                let edges = self.link(outcomes, budget)?;
                self.graph.moves.push(edges);
            }
            let moves = first_move..self.graph.moves.len() as u32;
            self.graph.choices.push(Choice {
                probability,
                first_seat_moves: rolled.seat_to_move() == 1,
                moves,
            });
        }
        Ok(first_choice..self.graph.choices.len() as u32)
    }

    /// Adds an edge to each position, and tells where they are.
    fn link(
        &mut self,
        outcomes: Vec<(f64, Position)>,
        budget: &mut Budget,
    ) -> Result<Range<u32>, Unsolved> {
        let first = self.graph.edges.len() as u32;
        for (probability, position) in outcomes {
            // Copying a position takes about as long as playing a move.
            budget.spend(1)?;
            budget.spend_move(&position)?;
            let node = self.number(position)?;
            self.graph.edges.push(Edge { probability, node });
        }
        Ok(first..self.graph.edges.len() as u32)
    }

    fn number(&mut self, position: Position) -> Result<u32, Unsolved> {
        let (graph, key) = (&mut self.graph, position.exact_key());
        if position.plies() > self.horizon || self.waiting.len() == self.max_waiting {
            return Err(Unsolved::TooLarge);
        }
        if let Some(&number) = self.numbers.get(&key) {
            return Ok(number);
        }
        let number = graph.nodes.len() as u32;
        self.numbers.insert(key, number);
        if position.is_over() {
            let [first, second] = values(&position);
            graph.scale = graph.scale.max(first.abs()).max(second.abs());
            // Payoffs are single-precision, so a third and two thirds add up to 1 only nearly.
            let excess = *graph.total.get_or_insert(first + second) - first - second;
            if excess.abs() > f64::from(f32::EPSILON) * graph.scale {
                return Err(Unsolved::NotZeroSum);
            }
            graph.nodes.push(Node::Over(first));
        } else {
            graph.nodes.push(Node::Open(0..0));
            self.waiting.push_back((number, position));
        }
        Ok(number)
    }
}

impl Graph {
    fn charge(&self, budget: &mut Budget) -> Result<(), Unsolved> {
        if budget
            .deadline
            .is_some_and(|deadline| Instant::now() > deadline)
        {
            return Err(Unsolved::TooLarge);
        }
        budget.spend(self.edges.len().div_ceil(EDGES_PER_STEP) as u64)
    }

    fn expectation(&self, edges: &Range<u32>, bounds: &[Bounds]) -> Bounds {
        self.edges[indices(edges)]
            .iter()
            .fold([0.0; 2], |sum, edge| {
                [0, 1].map(|side| sum[side] + edge.probability * bounds[edge.node as usize][side])
            })
    }

    /// The bounds of a position, from those of the positions one ply on.
    fn backed_up(&self, node: &Node, bounds: &[Bounds]) -> Bounds {
        let choices = match node {
            Node::Over(value) => return [*value; 2],
            Node::Open(choices) => &self.choices[indices(choices)],
        };
        choices.iter().fold([0.0; 2], |sum, choice| {
            let better = if choice.first_seat_moves {
                f64::max
            } else {
                f64::min
            };
            let moves = self.moves[indices(&choice.moves)]
                .iter()
                .map(|edges| self.expectation(edges, bounds));
            let best = moves.reduce(|a, b| [0, 1].map(|side| better(a[side], b[side])));
            let best = best.expect("a player who cannot move has a pass");
            [0, 1].map(|side| sum[side] + choice.probability * best[side])
        })
    }

    /// Bounds that hold however soon the length limit draws the game. They prove the draw where neither seat can force
    /// more, which no number of plies ahead would.
    fn bounds_near_limit(
        &self,
        stopped: Bounds,
        budget: &mut Budget,
    ) -> Result<Vec<Bounds>, Unsolved> {
        let opening = |node: &Node| {
            if let Node::Over(value) = node {
                [*value; 2]
            } else {
                stopped
            }
        };
        let mut bounds: Vec<Bounds> = self.nodes.iter().map(opening).collect();
        loop {
            self.charge(budget)?;
            let mut has_changed = false;
            for (number, node) in self.nodes.iter().enumerate().rev() {
                let ([low, high], [old_low, old_high]) =
                    (self.backed_up(node, &bounds), bounds[number]);
                has_changed |=
                    (old_low - low).max(high - old_high) > NEGLIGIBLE * self.scale.max(1.0);
                bounds[number] = [low.min(old_low), high.max(old_high)];
            }
            if !has_changed {
                return Ok(bounds);
            }
        }
    }
}
