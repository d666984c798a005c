//! Boards of bricks, each two squares long.

use super::lattice::Spot;
use crate::geometry::{cyclic_pairs, point};
use crate::{Built, Graph, Site};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BrickFigure {
    Square,
    Rectangle,
    Diamond,
    Prism,
    Spiral,
    Limping,
}

/// The corners of a brick, clockwise from its lower left.
type Brick = &'static [(i32, i32)];
const LYING: Brick = &[(0, 0), (0, 1), (1, 1), (2, 1), (2, 0), (1, 0)];
const STANDING: Brick = &[(0, 0), (0, 1), (0, 2), (1, 2), (1, 1), (1, 0)];
const HALF: Brick = &[(0, 0), (0, 1), (1, 1), (1, 0)];

fn lay(graph: &mut Graph, brick: Brick, (row, column): Spot) -> Built<()> {
    let corners = brick
        .iter()
        .map(|(x, y)| graph.vertex_at(point(column + x, row + y)))
        .collect::<Built<Vec<Site>>>()?;
    for (a, b) in cyclic_pairs(&corners) {
        graph.join(a, b)?;
    }
    graph.add_face(&corners);
    Ok(())
}

/// `trim` halves the bricks that would stick out at the ends of a row.
pub fn bricks(figure: BrickFigure, size: i32, length: Option<i32>, trim: bool) -> Built<Graph> {
    let mut graph = Graph::default();
    let mut course = |row: i32, first: i32, width: i32, wanted: &dyn Fn(i32) -> bool| {
        (first..width)
            .step_by(2)
            .filter(|&column| wanted(column))
            .try_for_each(|column| match column {
                0 if trim => lay(&mut graph, HALF, (row, 1)),
                _ => lay(
                    &mut graph,
                    if trim && column == width - 1 {
                        HALF
                    } else {
                        LYING
                    },
                    (row, column),
                ),
            })
    };
    match figure {
        BrickFigure::Square | BrickFigure::Rectangle | BrickFigure::Limping => {
            let length = if figure == BrickFigure::Limping {
                size + 1
            } else {
                length.unwrap_or(size)
            };
            (0..size).try_for_each(|row| course(row, row % 2, 2 * length + 1, &|_| true))?;
        }
        BrickFigure::Diamond | BrickFigure::Prism => {
            let extra = if figure == BrickFigure::Prism {
                length.unwrap_or(size)
            } else {
                0
            };
            for row in 0..2 * (size + extra) {
                let inside = |column: i32| {
                    (size - 1..3 * size - 1).contains(&(row + column))
                        && (-size..size).contains(&(column - row))
                };
                course(row, (row + 1) % 2, 2 * size, &inside)?;
            }
        }
        BrickFigure::Spiral => {
            (0..size.min(1)).try_for_each(|_| lay(&mut graph, HALF, (size - 1, size - 1)))?;
            for (low, high) in (1..size).map(|ring| (size - 1 - ring, size - 1 + ring)) {
                for along in (low..high).step_by(2) {
                    lay(&mut graph, STANDING, (along + 1, low))?;
                    lay(&mut graph, LYING, (high, along + 1))?;
                    lay(&mut graph, STANDING, (along, high))?;
                    lay(&mut graph, LYING, (low, along))?;
                }
            }
        }
    }
    Ok(graph.renumbered())
}
