//! Retrograde analysis of a whole graph without chance.
//!
//! Working back from the ends that beat a draw, the best first, finds every position from which a seat can force one.
//! The rest are draws: neither seat can force more, and the limit on length gives just that.

use std::collections::VecDeque;

use super::budget::Meter;
use super::graph::{Graph, Verdict};
use super::{Method, Unsolved};

/// It gets through so many positions between looks at the budget, each in about one step.
const NODES_PER_LOOK: usize = 1 << 12;

pub(super) fn solve(graph: &Graph, draw: f64, meter: &Meter) -> Result<Verdict, Unsolved> {
    let count = graph.values.len();
    let (ends, parents) = predecessors(graph, meter)?;
    let (mut bounds, mut heights) = (vec![[draw; 2]; count], vec![0; count]);
    for (is_first, sign) in [(true, 1.0), (false, -1.0)] {
        // How many more of a node's moves must turn out to be won before it is: one of the seat's, or all of the other's.
        let needed = |node| match graph.choices_of(node).next() {
            Some(choice) if graph.choices[choice].first_seat_moves == is_first => 1,
            Some(choice) => graph.moves_of(choice).len() as u32,
            None => 0,
        };
        let mut needed: Vec<u32> = (0..count).map(needed).collect();
        let worth = |node: usize| sign * graph.values[node];
        let mut wins: Vec<usize> = (0..count).filter(|&end| worth(end) > sign * draw).collect();
        wins.sort_by(|&a, &b| worth(b).total_cmp(&worth(a)));
        let (mut tallest, mut done) = (vec![0; count], 0);
        for end in wins {
            let (value, mut queue) = (graph.values[end], VecDeque::from([end]));
            while let Some(node) = queue.pop_front() {
                done += 1;
                if done % NODES_PER_LOOK == 0 {
                    meter.spend(NODES_PER_LOOK as u64)?;
                }
                heights[node] = tallest[node];
                // The limit may come first, and then the win is only a draw.
                bounds[node] = match (heights[node] as usize) < graph.slack {
                    true => [value; 2],
                    false => [value.min(draw), value.max(draw)],
                };
                for &parent in &parents[ends[node] as usize..ends[node + 1] as usize] {
                    let parent = parent as usize;
                    if needed[parent] > 0 {
                        needed[parent] -= 1;
                        tallest[parent] = tallest[parent].max(heights[node] + 1);
                        queue.extend((needed[parent] == 0).then_some(parent));
                    }
                }
            }
        }
    }
    Ok(Verdict {
        method: Method::Retrograde,
        bounds,
        heights,
        tolerance: 0.0,
    })
}

/// The parents of each node, once for each move that leads there, end to end; and before them, where each node's begin.
fn predecessors(graph: &Graph, meter: &Meter) -> Result<(Vec<u32>, Vec<u32>), Unsolved> {
    let each_edge = |visit: &mut dyn FnMut(usize, usize)| {
        for parent in 0..graph.values.len() {
            if parent % NODES_PER_LOOK == NODES_PER_LOOK - 1 {
                meter.spend(NODES_PER_LOOK as u64)?;
            }
            for listed in graph
                .choices_of(parent)
                .flat_map(|choice| graph.moves_of(choice))
            {
                graph
                    .edges_of(listed)
                    .for_each(|(_, child)| visit(parent, child));
            }
        }
        Ok(())
    };
    let mut starts = vec![0; graph.values.len() + 1];
    each_edge(&mut |_, child| starts[child] += 1)?;
    for node in 1..starts.len() {
        starts[node] += starts[node - 1];
    }
    // Each node's parents are filled in from its end, which leaves its start.
    let mut parents = vec![0; graph.edge_count()];
    each_edge(&mut |parent, child| {
        starts[child] -= 1;
        parents[starts[child] as usize] = parent as u32;
    })?;
    Ok((starts, parents))
}
