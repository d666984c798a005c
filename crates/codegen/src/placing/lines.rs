//! Pieces in a row, as runs of bits: each straight line of the board is laid out along a word.

use std::collections::BTreeSet;

use gdc_ir::schema::SiteSet;

use super::watch::{Run, Sight};

/// On a large board, longer runs are watched for as runs of this length.
const LONGEST: usize = 5;

/// The cells of a line that can be in a run with one of them.
const WINDOW: usize = 2 * LONGEST - 1;

/// The straight lines that have room for a run.
pub(super) struct Lines {
    lines: Vec<Vec<usize>>,
    cells: usize,
    length: usize,
    owners: usize,
}

impl Lines {
    /// `None` unless each line is an axis of every site on it, as it may not be where lines fork.
    pub(super) fn new(
        by_site: &[Vec<Vec<i32>>],
        length: usize,
        height: usize,
        owners: usize,
    ) -> Option<Self> {
        let (mut axes, mut memberships) = (BTreeSet::new(), 0);
        for of_site in by_site {
            let mut own = BTreeSet::new();
            for forwards in of_site.iter().cloned() {
                if forwards.len() > 64
                    || forwards.iter().copied().collect::<SiteSet>().len() < forwards.len()
                {
                    return None;
                } else if forwards.len() >= length {
                    own.insert(
                        forwards
                            .iter()
                            .rev()
                            .copied()
                            .collect::<Vec<_>>()
                            .min(forwards),
                    );
                }
            }
            memberships += own.len();
            axes.extend(own);
        }
        let (levels, slopes) = (0..height as i32, if height > 1 { -1..=1 } else { 0..=0 });
        let mut lines: Vec<Vec<usize>> = Vec::new();
        for (axis, slope) in axes
            .iter()
            .flat_map(|axis| slopes.clone().map(move |slope| (axis, slope)))
        {
            let reach = i32::abs(slope) * axis.len() as i32;
            for first_level in -reach..height as i32 + reach {
                let cells = (0..)
                    .zip(axis)
                    .map(|(step, &site)| (site as usize, first_level + slope * step));
                let cells = cells.filter(|(_, level)| levels.contains(level));
                lines.push(
                    cells
                        .map(|(site, level)| site * height + level as usize)
                        .collect(),
                );
            }
        }
        lines.extend((0..by_site.len()).map(|site| (site * height..(site + 1) * height).collect()));
        lines.retain(|line| line.len() >= length);
        let are_shared = memberships == axes.iter().map(Vec::len).sum::<usize>();
        let fits = lines.iter().all(|line| line.len() + LONGEST <= 64);
        (fits && are_shared).then_some(Self {
            lines,
            cells: by_site.len() * height,
            length,
            owners,
        })
    }
}

impl Run {
    #[inline(always)]
    fn is_in(self, word: u64) -> bool {
        let starts = (1..self.length.min(65)).fold(word, |starts, _| starts & starts >> 1);
        let extended = if self.is_exact {
            word << 1 | word.unbounded_shr(self.length)
        } else {
            0
        };
        starts & !extended != 0
    }
}

/// All the lines end to end in `N` words for each owner, with a gap after each, and all tested at once.
pub(crate) struct Packed<const N: usize> {
    /// By cell, its bit in each line that it is on.
    masks: Vec<[u64; N]>,
    /// Shifts after which a bit is left only where a run begins.
    folds: [u32; 3],
    owners: usize,
}

impl<const N: usize> Packed<N> {
    pub(super) fn new(lines: &Lines) -> Option<Self> {
        let (mut masks, mut used) = (vec![[0; N]; lines.cells], [0; N]);
        for line in &lines.lines {
            let word = used.iter().position(|used| used + line.len() <= 64)?;
            line.iter()
                .zip(used[word]..)
                .for_each(|(&cell, bit)| masks[cell][word] |= 1 << bit);
            used[word] += line.len() + 1;
        }
        let folds = [1, 2, 4]
            .map(|covered: usize| covered.min(lines.length.saturating_sub(covered)) as u32);
        Some(Self {
            masks,
            folds,
            owners: lines.owners,
        })
    }
}

impl<const N: usize> Sight for Packed<N> {
    fn words(&self) -> usize {
        N * self.owners
    }

    #[inline(always)]
    fn see(&self, words: &mut [u64], cell: usize, owner: usize) -> bool {
        let (own, mask) = (&mut words.as_chunks_mut::<N>().0[owner], self.masks[cell]);
        *own = std::array::from_fn(|word| own[word] | mask[word]);
        let starts = own.map(|word| {
            self.folds
                .iter()
                .fold(word, |starts, fold| starts & starts.wrapping_shr(*fold))
        });
        starts.into_iter().fold(0, |any, word| any | word) != 0
    }

    #[inline(always)]
    fn confirms(&self, words: &[u64], _: usize, owner: usize, run: Run) -> bool {
        words.as_chunks::<N>().0[owner]
            .iter()
            .fold(false, |found, &word| found | run.is_in(word))
    }
}

/// One word for each owner and each line, with a bit for each of its cells after [`LONGEST`] - 1 spare ones.
pub(crate) struct Crossed {
    /// `width` groups for each cell, padded so that the loop over them is predictable.
    crossings: Vec<[Crossing; 4]>,
    width: usize,
    /// For each window, whether it has a long enough run through its middle.
    has_run: Box<[bool; 1 << WINDOW]>,
    /// How many lines there are, with one for the padding.
    count: usize,
    owners: usize,
}

#[derive(Clone, Copy, Default)]
struct Crossing {
    line: u32,
    at: u32,
    bit: u64,
}

impl Crossed {
    pub(super) fn new(lines: &Lines) -> Self {
        let mut by_cell = vec![Vec::new(); lines.cells];
        for (line, cells) in (1..).zip(&lines.lines) {
            for (at, &cell) in (0..).zip(cells) {
                by_cell[cell].push(Crossing {
                    line,
                    at,
                    bit: 1 << (at + LONGEST as u32 - 1),
                });
            }
        }
        let width = by_cell.iter().map(Vec::len).max().unwrap_or(0).div_ceil(4);
        by_cell
            .iter_mut()
            .for_each(|crossings| crossings.resize(4 * width, Crossing::default()));
        let run = |window: usize| {
            (window >> (LONGEST - 1)).trailing_ones()
                + ((window as u8) << (9 - LONGEST)).leading_ones()
        };
        Self {
            crossings: by_cell.concat().as_chunks().0.to_vec(),
            width,
            has_run: Box::new(std::array::from_fn(|window| {
                run(window) as usize >= lines.length.min(LONGEST)
            })),
            count: lines.lines.len() + 1,
            owners: lines.owners,
        }
    }

    #[inline(always)]
    fn through(&self, cell: usize) -> &[[Crossing; 4]] {
        &self.crossings[cell * self.width..][..self.width]
    }
}

impl Sight for Crossed {
    fn words(&self) -> usize {
        self.count * self.owners
    }

    #[inline(always)]
    fn see(&self, words: &mut [u64], cell: usize, owner: usize) -> bool {
        let (words, mut found) = (&mut words[owner * self.count..], false);
        for group in self.through(cell) {
            for crossing in group {
                let word = &mut words[crossing.line as usize];
                *word |= crossing.bit;
                found |= self.has_run[(word.wrapping_shr(crossing.at) as usize) % (1 << WINDOW)];
            }
        }
        found
    }

    fn confirms(&self, words: &[u64], cell: usize, owner: usize, run: Run) -> bool {
        let crossings = self.through(cell).as_flattened();
        crossings
            .iter()
            .any(|crossing| run.is_in(words[owner * self.count + crossing.line as usize]))
    }
}
