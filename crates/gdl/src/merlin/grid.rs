//! Where the sites of a board lie: on a grid, with gaps between the layers of one that has more than two coordinates.

use std::sync::Arc;

use foldhash::HashSet;
use gdc_board::draw::{Diagonals, rectangle};
use gdc_board::reshape::{Pick, Removals, remove};
use gdc_board::{Board, BoardSpec, SiteType};

use crate::terms::{Term, Terms, split_number};

/// A column and a row, from the bottom left.
pub(super) type Cell = [i32; 2];

const MAX_CELLS: i32 = 10_000;
/// A longer line of sites is folded.
const LONGEST_ROW: usize = 16;

/// Each site's cell and coordinates, by row and then by column. With `fills`, a flat board has the sites that it lacks.
pub(super) fn laid_out(
    terms: &Terms,
    tuples: HashSet<Vec<Term>>,
    fills: bool,
) -> Vec<(Cell, Vec<Term>)> {
    let axis = |column: usize| {
        let mut values = Vec::from_iter(
            tuples
                .iter()
                .map(|tuple| tuple[column])
                .collect::<HashSet<_>>(),
        );
        values.sort_by(|&a, &b| terms.compare(a, b));
        values
    };
    let axes: Vec<Vec<Term>> = (0..tuples.iter().next().map_or(0, Vec::len))
        .map(axis)
        .collect();
    let size = |axis: usize| axes[axis].len() as i32;
    let cell = |tuple: &Vec<Term>| {
        let rank = |(values, value): (&Vec<Term>, _)| {
            values.iter().position(|each| each == value).unwrap_or(0) as i32
        };
        // Layers go from left to right, in two rows if there are four.
        let layered = |layer: i32, [x, y]: Cell, [layers, width, height]: [i32; 3]| {
            let abreast = if layers == 4 { 2 } else { layers };
            [
                layer % abreast * (width + 1) + x,
                layer / abreast * (height + 1) + y,
            ]
        };
        match axes.iter().zip(tuple).map(rank).collect::<Vec<_>>()[..] {
            [x, y] => [x, y],
            [x, y, z] if size(0) == size(1) => layered(z, [x, y], [2, 0, 1].map(size)),
            [z, x, y] => layered(z, [x, y], [0, 1, 2].map(size)),
            [i, j, x, y] => [i * (size(2) + 1) + x, j * (size(3) + 1) + y],
            _ => [0, 0],
        }
    };
    let mut sites: Vec<(Cell, Vec<Term>)> = match &axes[..] {
        [only] => in_rows(terms, only),
        [xs, ys] if fills && size(0) * size(1) <= MAX_CELLS => {
            let all = xs.iter().flat_map(|&x| ys.iter().map(move |&y| vec![x, y]));
            all.map(|tuple| (cell(&tuple), tuple)).collect()
        }
        _ => tuples
            .iter()
            .map(|tuple| (cell(tuple), tuple.clone()))
            .collect(),
    };
    sites.sort_by_key(|&([x, y], _)| [y, x]);
    sites
}

/// Names such as `a1` and `b2` make a row for each letter.
fn in_rows(terms: &Terms, names: &[Term]) -> Vec<(Cell, Vec<Term>)> {
    let stem = |name: Term| split_number(terms.name(name)).0.to_lowercase();
    let mut rows: Vec<&[Term]> = names.chunk_by(|&a, &b| stem(a) == stem(b)).collect();
    if rows.len() == 1 || rows.len() == names.len() {
        let folded = (names.len() as f64).sqrt().ceil() as usize;
        rows = names
            .chunks(if names.len() > LONGEST_ROW {
                folded
            } else {
                names.len()
            })
            .collect();
    }
    let widest = rows.iter().map(|row| row.len()).max().unwrap_or(0);
    let row = |(y, row): (i32, &[Term])| {
        let cells = ((widest - row.len()) as i32 / 2..).map(move |x| [x, y]);
        cells
            .zip(row)
            .map(|(cell, &name)| (cell, vec![name]))
            .collect::<Vec<_>>()
    };
    (0..).zip(rows).flat_map(row).collect()
}

/// A board of these cells, numbered in their order. `None` if they are too far apart.
pub(super) fn drawn(cells: &[Cell]) -> Option<BoardSpec> {
    let [columns, rows] =
        [0, 1].map(|axis| cells.iter().map(|cell| cell[axis] + 1).max().unwrap_or(0));
    let all = columns.checked_mul(rows).filter(|&all| all <= MAX_CELLS)?;
    let used: HashSet<i32> = cells.iter().map(|[x, y]| y * columns + x).collect();

    let unused = (0..all)
        .filter(|cell| !used.contains(cell))
        .map(|cell| cell as u32);
    let removals = Removals {
        cells: Pick::Numbered(unused.collect()),
        trim_edges: true,
        ..Removals::default()
    };
    let graph = remove(
        rectangle(rows, columns, Diagonals::Implied, SiteType::Cell).ok()?,
        &removals,
    );
    (graph.count(SiteType::Cell) as usize == cells.len()).then(|| BoardSpec {
        board: Arc::new(Board::new(graph, false)),
        default_type: SiteType::Cell,
        tracks: Arc::new([]),
        large_stack: false,
        boardless: false,
        mancala: None,
    })
}
