//! Chosen moves in a game of placing: which sites are open, and what each piece completes.

use gdc_ir::Label;
use gdc_ir::schema::{Place, Setting};
use gdc_runtime::state::State;

use super::Placing;
use super::watch::{AnySight, Run, Sight, with_sight};

/// When an empty site may be taken, as a function of which other sites are occupied. Gravity is one.
#[derive(Clone, PartialEq)]
pub(crate) struct Gate {
    pub(crate) inputs: Vec<i32>,
    /// By the set of inputs that are occupied.
    pub(crate) is_open: Vec<bool>,
}

/// The rules of a game in which every move adds the mover's piece to an open site, or has nothing to do with the sites.
///
/// All else that the rules do depends only on the order of those two kinds of move, on the patterns that each placement
/// has [completed](Self::place), and on whether any site was then open.
pub struct Filling {
    label: Label,
    sites: Vec<i32>,
    /// By mover, from 0 for player 1.
    pieces: Vec<u16>,
    sight: AnySight,
    runs: Vec<Run>,
    /// The gates' tables end to end, each doubled so that the site itself is its lowest input.
    is_open: Vec<bool>,
    /// By site, where its table begins.
    tables: Vec<u32>,
    /// By site, the sites that it is an input of, each with its bit there.
    watchers: Vec<Vec<(u32, u32)>>,
}

/// What a [`Filling`] needs to know of the pieces.
#[derive(Clone, Default)]
pub struct Filled {
    words: Vec<u64>,
    /// By site, the entry of its table that applies.
    entries: Vec<u32>,
}

impl Filled {
    /// Becomes a copy of another, in the memory that it has.
    #[inline]
    pub fn copy_from(&mut self, other: &Self) {
        self.words.clone_from(&other.words);
        self.entries.clone_from(&other.entries);
    }
}

impl Filling {
    /// `None` for a game with stacks.
    pub(crate) fn new(placing: Placing, schema: &Setting) -> Option<Self> {
        let owners = schema.everybody() as usize + 1;
        let sight = AnySight::new(&placing.pattern, 1, owners).filter(|_| placing.height == 1)?;
        let count = schema.sites(schema.layout.default_layer()).count();
        // The first entry is that of the sites that are never open.
        let (mut is_open, mut tables) = (vec![false], vec![0; count]);
        let mut watchers = vec![Vec::new(); count];
        for (&site, gate) in placing.sites.iter().zip(&placing.gates) {
            tables[site as usize] = is_open.len() as u32;
            is_open.extend(gate.is_open.iter().flat_map(|&is_open| [is_open, false]));
            for (nth, &input) in [site].iter().chain(&gate.inputs).enumerate() {
                watchers[input as usize].push((site as u32, 1 << nth));
            }
        }
        Some(Self {
            label: placing.label,
            pieces: placing.movers.iter().map(|mover| mover.piece).collect(),
            sites: placing.sites,
            sight,
            runs: placing.runs,
            is_open,
            tables,
            watchers,
        })
    }

    /// That of every placement.
    pub fn label(&self) -> Label {
        self.label
    }

    /// The sites that may ever be open.
    pub fn sites(&self) -> &[i32] {
        &self.sites
    }

    /// The kind of piece that each player adds.
    pub fn pieces(&self) -> &[u16] {
        &self.pieces
    }

    /// All that [`Self::place`] gives is below this.
    pub fn completions(&self) -> usize {
        1 << self.runs.len()
    }

    /// `None` if the pieces are not such as placements leave, or may already complete a pattern.
    pub fn begin(&self, schema: &Setting, state: &State) -> Option<Filled> {
        let mut filled = Filled {
            words: vec![0; with_sight!(&self.sight, |sight| sight.words())],
            entries: self.tables.clone(),
        };
        for site in 0..self.tables.len() {
            let (piece, words) = (state.top(site as Place), &mut filled.words);
            if (piece.what, piece.count) == (0, 0) {
                continue;
            }
            let owner = usize::from(piece.who);
            let is_plain = piece.count > 0
                && schema.piece(piece.what.into())?.owner == i32::from(piece.who)
                && self.pieces.get(owner.wrapping_sub(1)).is_none_or(|&own| {
                    own == piece.what
                        && !with_sight!(&self.sight, |sight| sight.see(words, site, owner))
                });
            is_plain.then(|| self.occupy(&mut filled, site, |_, _| {}))?;
        }
        Some(filled)
    }

    /// Whether a piece may go on a site of the board.
    pub fn is_open(&self, filled: &Filled, site: usize) -> bool {
        self.is_open[filled.entries[site] as usize]
    }

    /// Adds a player's piece to an open site, and tells `update` whether each site that may have changed is open now.
    /// Gives the set of the rules' tests of a pattern that now hold. Once that is not empty, no more may be added.
    #[inline]
    pub fn place(
        &self,
        filled: &mut Filled,
        site: usize,
        mover: usize,
        update: impl FnMut(usize, bool),
    ) -> usize {
        self.occupy(filled, site, update);
        let words = &mut filled.words[..];
        with_sight!(&self.sight, |sight| {
            if !sight.see(words, site, mover) {
                return 0;
            }
            let holds = |&run| usize::from(sight.confirms(words, site, mover, run));
            self.runs.iter().rfold(0, |set, run| set << 1 | holds(run))
        })
    }

    #[inline]
    fn occupy(&self, filled: &mut Filled, site: usize, mut update: impl FnMut(usize, bool)) {
        for &(watcher, bit) in &self.watchers[site] {
            let entry = &mut filled.entries[watcher as usize];
            *entry += bit;
            update(watcher as usize, self.is_open[*entry as usize]);
        }
    }
}
