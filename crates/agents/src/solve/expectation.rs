//! Value iteration over a graph, which is exact under chance, payoffs and cycles.
//!
//! Each node has a lower and an upper bound on the first seat's value. A sweep looks one ply further ahead, so the
//! bounds hold whenever it stops, and the game is solved when they meet.

use rayon::prelude::*;

use super::analysis::Bounds;
use super::budget::Meter;
use super::graph::{Graph, Verdict, mean};
use super::{Method, Unsolved};

/// A sweep gets through so many edges in the time of one move.
const EDGES_PER_STEP: usize = 100;

const NODES_PER_PART: usize = 1 << 13;

/// Bounds this close, as a share of the largest value, have met. Under chance they may never be equal.
const TOLERANCE: f64 = 1e-9;

/// A change so small that it stays within the tolerance if it is made at every ply of the longest game.
const NEGLIGIBLE: f64 = 1e-14;

struct Iteration<'a> {
    graph: &'a Graph,
    meter: &'a Meter<'a>,
    /// The size of the largest value.
    scale: f64,
}

/// Every value is within `range`. If the graph is complete, `at_limit` is what the limit on length would leave.
pub(super) fn solve(
    graph: &Graph,
    range: Bounds,
    at_limit: Option<Bounds>,
    meter: &Meter,
) -> Verdict {
    let ends = || graph.values.iter().copied().filter(|value| !value.is_nan());
    let iteration = Iteration {
        graph,
        meter,
        scale: ends().map(f64::abs).fold(1.0, f64::max),
    };
    let widest = |[low, high]: Bounds| [ends().fold(low, f64::min), ends().fold(high, f64::max)];
    let mut bounds = iteration.opening(at_limit.map_or(range, widest));
    // If the budget runs out, the bounds so far are the answer.
    iteration.run(&mut bounds, at_limit).ok();
    Verdict {
        method: Method::ValueIteration,
        bounds,
        heights: Vec::new(),
        tolerance: TOLERANCE * iteration.scale,
    }
}

impl Iteration<'_> {
    fn opening(&self, unknown: Bounds) -> Vec<Bounds> {
        let of = |&value: &f64| if value.is_nan() { unknown } else { [value; 2] };
        self.graph.values.iter().map(of).collect()
    }

    fn run(&self, bounds: &mut Vec<Bounds>, at_limit: Option<Bounds>) -> Result<(), Unsolved> {
        if self.graph.is_clocked {
            return self.sweep_back(bounds, |_, new| new);
        }
        if !self.narrow(bounds)?
            && let Some(at_limit) = at_limit.filter(|bounds| bounds[0].is_finite())
        {
            *bounds = self.near_limit(at_limit)?;
            self.narrow(bounds)?;
        }
        Ok(())
    }

    /// Sweeps until the bounds of the first moves meet, and tells whether they did.
    fn narrow(&self, bounds: &mut Vec<Bounds>) -> Result<bool, Unsolved> {
        let (graph, mut next) = (self.graph, bounds.clone());
        let has_met = |[low, high]: Bounds| high - low <= TOLERANCE * self.scale / 2.0;
        // No game is stopped within so many plies, so each of these sweeps is one that is surely played.
        for _ in 1..graph.slack {
            let part = |(part, nodes): (usize, &mut [Bounds])| {
                for (node, next) in (part * NODES_PER_PART..).zip(nodes.iter_mut()) {
                    *next = self.backed_up(node, bounds);
                }
                self.charge(nodes.len())
            };
            if self.meter.budget.threads > 1 {
                next.par_chunks_mut(NODES_PER_PART)
                    .enumerate()
                    .try_for_each(part)?;
            } else {
                next.chunks_mut(NODES_PER_PART)
                    .enumerate()
                    .try_for_each(part)?;
            }
            std::mem::swap(bounds, &mut next);
            let of_move = |listed| mean(graph.edges_of(listed), bounds);
            if has_met(mean(graph.starts.iter().copied(), bounds))
                && graph.first_moves().map(of_move).all(has_met)
            {
                return Ok(true);
            } else if !self.differ(bounds, &next) {
                break;
            }
        }
        Ok(false)
    }

    /// Bounds that hold however soon the limit on length draws the game. They prove the draw where neither seat can
    /// force more, which no number of plies ahead would.
    fn near_limit(&self, at_limit: Bounds) -> Result<Vec<Bounds>, Unsolved> {
        let mut bounds = self.opening(at_limit);
        loop {
            let before = bounds.clone();
            self.sweep_back(&mut bounds, |old, new| {
                [old[0].min(new[0]), old[1].max(new[1])]
            })?;
            if !self.differ(&bounds, &before) {
                return Ok(bounds);
            }
        }
    }

    /// One sweep in place, from the last node to the first.
    fn sweep_back(
        &self,
        bounds: &mut [Bounds],
        join: impl Fn(Bounds, Bounds) -> Bounds,
    ) -> Result<(), Unsolved> {
        for node in (0..bounds.len()).rev() {
            bounds[node] = join(bounds[node], self.backed_up(node, bounds));
            if node % NODES_PER_PART == 0 {
                self.charge(NODES_PER_PART.min(bounds.len()))?;
            }
        }
        Ok(())
    }

    fn differ(&self, own: &[Bounds], other: &[Bounds]) -> bool {
        let mut pairs = own.as_flattened().iter().zip(other.as_flattened());
        pairs.any(|(a, b)| (a - b).abs() > NEGLIGIBLE * self.scale)
    }

    fn charge(&self, nodes: usize) -> Result<(), Unsolved> {
        let edges = nodes * self.graph.edge_count() / self.graph.values.len();
        self.meter.spend(edges.div_ceil(EDGES_PER_STEP) as u64)
    }

    /// The bounds of a node, from those of the nodes one ply on.
    fn backed_up(&self, node: usize, bounds: &[Bounds]) -> Bounds {
        let (graph, choices) = (self.graph, self.graph.choices_of(node));
        if choices.is_empty() {
            return bounds[node];
        }
        choices.fold([0.0; 2], |[low, high], number| {
            let choice = &graph.choices[number];
            let better = if choice.first_seat_moves {
                f64::max
            } else {
                f64::min
            };
            let moves = graph
                .moves_of(number)
                .map(|listed| mean(graph.edges_of(listed), bounds));
            let best = moves.reduce(|a, b| [better(a[0], b[0]), better(a[1], b[1])]);
            let best = best.expect("a player who cannot move has a pass");
            [
                low + choice.probability * best[0],
                high + choice.probability * best[1],
            ]
        })
    }
}
