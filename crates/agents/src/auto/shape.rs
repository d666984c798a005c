//! How the pieces stand towards each other: side by side, in lines, or hemmed in.
//!
//! A search looks at one position after another that differ in a few sites, so only those are counted again.

use gdc_engine::board::{Absolute, Relation};
use gdc_engine::schema::bits;
use gdc_engine::state::{Plane, State};
use gdc_engine::{Game, Outline};

/// Longer lines are not counted.
const LONGEST_LINE: usize = 12;

/// What a site adds to a player's freedom, by the steps that it takes to get there.
const NEARNESS: [f32; 5] = [1.0, 0.6, 0.4, 0.3, 0.2];

/// Who holds a site: the first player is 0 and the second 1.
const NOBODY: u8 = 2;
const EMPTY: u8 = 3;

/// The neighbours and the lines of a board.
pub(super) struct Topology {
    /// By site.
    neighbours: Vec<Vec<u32>>,
    lines_through: Vec<Vec<u32>>,
    lines: usize,
    length: usize,
}

impl Topology {
    /// The lines are the straight runs of the greatest length that the rules ask about.
    pub(super) fn new(game: &Game) -> Self {
        let sites = game.schema().sites(game.schema().layout.default_layer());
        let all = || 0..sites.count() as u32;
        let around = |site| sites.neighbours(site, Relation::Adjacent);
        let mutual = |site| {
            let others = around(site).iter().copied();
            Vec::from_iter(others.filter(|&other| other != site && around(other).contains(&site)))
        };
        let (mut lines, mut length) = (Vec::new(), 0);
        if let Some((asked, direction)) = longest_line(game) {
            let radials = all().flat_map(|site| sites.radials(site, direction));
            lines.extend(radials.filter_map(|radial| Some(radial.get(..asked)?.to_vec())));
            lines.iter_mut().for_each(|line| line.sort_unstable());
            lines.sort_unstable();
            lines.dedup();
            length = asked;
        }
        let mut lines_through = vec![Vec::new(); sites.count()];
        for (number, line) in (0..).zip(&lines) {
            for &site in line {
                lines_through[site as usize].push(number);
            }
        }
        Self {
            neighbours: all().map(mutual).collect(),
            lines_through,
            lines: lines.len(),
            length,
        }
    }

    /// By site, the neighbours that pass a test of the two.
    pub(super) fn paths(&self, is_path: impl Fn([u32; 2]) -> bool) -> Vec<Vec<u32>> {
        let mut paths = self.neighbours.clone();
        for (from, ends) in (0..).zip(&mut paths) {
            ends.retain(|&to| is_path([from, to]));
        }
        paths
    }
}

fn longest_line(game: &Game) -> Option<(usize, Absolute)> {
    let forms = game.description().outline().forms();
    let asked = forms.filter(|form| form.head == "is Line");
    let lines = asked.filter_map(|form| match form.arg("length")? {
        &Outline::Int(length @ 2..) => Some((length as usize, form.arg("direction"))),
        _ => None,
    });
    let (length, direction) = lines.max_by_key(|&(length, _)| length)?;
    let is_named =
        |each: &Absolute| matches!(direction, Some(&Outline::Word(word)) if word == each.name());
    let direction = Absolute::VALUES.into_iter().find(is_named);
    (length <= LONGEST_LINE).then_some((length, direction.unwrap_or(Absolute::Adjacent)))
}

/// The counts for the position that it last saw.
pub(super) struct Shape<'a> {
    topology: &'a Topology,
    counts_contacts: bool,
    counts_lines: bool,
    /// By word: the sites of each player, and those that are occupied.
    planes: Vec<[u64; 3]>,
    holders: Vec<u8>,
    /// By two holders, the pairs of neighbours. Only the sum of the two orders means anything.
    contacts: [[i32; 4]; 4],
    /// By line and player.
    in_line: Vec<[u8; 2]>,
    /// By the first and the second player's pieces, how many lines have so many.
    lines_with: [[i32; LONGEST_LINE + 1]; LONGEST_LINE + 1],
    /// Room for a search of the board.
    steps: Vec<u8>,
    queue: Vec<u32>,
}

/// An open line is worth four times as much with each further piece.
fn potential(pieces: usize) -> i32 {
    (1 << (2 * pieces)) >> 2
}

impl<'a> Shape<'a> {
    /// That of an empty board. What it is told not to count stays at 0.
    pub(super) fn new(topology: &'a Topology, counts_contacts: bool, counts_lines: bool) -> Self {
        let sites = topology.neighbours.len();
        Self {
            topology,
            counts_contacts,
            counts_lines: counts_lines && topology.lines > 0,
            planes: vec![[0; 3]; sites.div_ceil(64)],
            holders: vec![EMPTY; sites],
            contacts: [[0; 4]; 4],
            in_line: vec![[0; 2]; topology.lines],
            lines_with: Default::default(),
            steps: vec![u8::MAX; sites],
            queue: Vec::new(),
        }
    }

    #[inline]
    pub(super) fn see(&mut self, state: &State) {
        let planes = [Plane::owner(1), Plane::owner(2), Plane::OCCUPIED].map(|it| state.plane(it));
        for word in 0..self.planes.len() {
            let new = planes.map(|plane| plane[word]);
            let old = std::mem::replace(&mut self.planes[word], new);
            for bit in bits(new[0] ^ old[0] | new[1] ^ old[1] | new[2] ^ old[2]) {
                let holder = new.iter().position(|plane| plane >> bit & 1 != 0);
                let site = 64 * word + bit as usize;
                // The last word may also hold the hands.
                if site < self.holders.len() {
                    self.set(site, holder.map_or(EMPTY, |holder| holder as u8));
                }
            }
        }
    }

    fn set(&mut self, site: usize, holder: u8) {
        let old = std::mem::replace(&mut self.holders[site], holder);
        if self.counts_contacts {
            for &other in &self.topology.neighbours[site] {
                let row = &mut self.contacts[usize::from(self.holders[other as usize])];
                row[usize::from(old)] -= 1;
                row[usize::from(holder)] += 1;
            }
        }
        if self.counts_lines {
            for &line in &self.topology.lines_through[site] {
                let pieces = &mut self.in_line[line as usize];
                self.lines_with[usize::from(pieces[0])][usize::from(pieces[1])] -= 1;
                if old < NOBODY {
                    pieces[usize::from(old)] -= 1;
                }
                if holder < NOBODY {
                    pieces[usize::from(holder)] += 1;
                }
                self.lines_with[usize::from(pieces[0])][usize::from(pieces[1])] += 1;
            }
        }
    }

    /// For each player, the empty sites beside each of their pieces.
    pub(super) fn room(&self) -> [f32; 2] {
        let empty = usize::from(EMPTY);
        [0, 1].map(|side| (self.contacts[side][empty] + self.contacts[empty][side]) as f32)
    }

    /// For each player, their own pieces beside each of their pieces.
    pub(super) fn cohesion(&self) -> [f32; 2] {
        [0, 1].map(|side| 2.0 * self.contacts[side][side] as f32)
    }

    /// The first player's lead in lines where the other has no piece. One that lacks only one piece counts as 1.
    pub(super) fn open_lines(&self) -> f32 {
        let (length, mut lead) = (self.topology.length, 0.0);
        for pieces in 1..=length {
            let lines = self.lines_with[pieces][0] - self.lines_with[0][pieces];
            lead += lines as f32 * potential(pieces.min(length - 1)) as f32;
        }
        lead / potential(length.max(2) - 1) as f32
    }

    /// The first player's lead in pairs of pieces within a line, whatever else is there.
    pub(super) fn pairs_in_line(&self) -> f32 {
        let (length, mut lead) = (self.topology.length, 0);
        for own in 2..=length {
            for other in 0..=length - own {
                let lines = self.lines_with[own][other] - self.lines_with[other][own];
                lead += lines * (own * (own - 1) / 2) as i32;
            }
        }
        lead as f32
    }

    /// Whether a player, from 0, has a whole line.
    pub(super) fn has_line(&self, side: usize) -> bool {
        let length = self.topology.length;
        length > 0 && [self.lines_with[length][0], self.lines_with[0][length]][side] > 0
    }

    /// How much a piece of this player's on a site would add to their open lines and take from the other's.
    #[inline]
    pub(super) fn threats_at(&self, site: usize, side: usize) -> i32 {
        let lines = self.topology.lines_through.get(site).into_iter().flatten();
        let threat = |&line: &u32| {
            let pieces = self.in_line[line as usize];
            match [pieces[side], pieces[1 - side]].map(usize::from) {
                [own, 0] => 3 * potential(own + 1),
                [0, other] => 2 * potential(other + 1),
                _ => 0,
            }
        };
        lines.map(threat).fold(0, i32::saturating_add)
    }

    /// The empty sites that a player's pieces could walk to along these paths, the nearer counting for more.
    pub(super) fn freedom(&mut self, side: usize, paths: &[Vec<u32>]) -> f32 {
        self.spread(side, paths, NEARNESS.len() as u8, |holder| holder == EMPTY);
        let mut freedom = 0.0;
        for &site in &self.queue {
            let steps = std::mem::replace(&mut self.steps[site as usize], u8::MAX);
            freedom += steps.checked_sub(1).map_or(0.0, |at| NEARNESS[at as usize]);
        }
        freedom
    }

    /// By site, the steps along these paths to the nearest of a player's pieces.
    pub(super) fn distances(&mut self, side: usize, paths: &[Vec<u32>]) -> Vec<u8> {
        self.spread(side, paths, u8::MAX - 1, |_| true);
        std::mem::replace(&mut self.steps, vec![u8::MAX; self.holders.len()])
    }

    /// Searches breadth first from a player's pieces, and leaves the sites that it reached in the queue.
    fn spread(
        &mut self,
        side: usize,
        paths: &[Vec<u32>],
        most: u8,
        may_enter: impl Fn(u8) -> bool,
    ) {
        self.queue.clear();
        for (word, planes) in (0..).zip(&self.planes) {
            for site in bits(planes[side]).map(|bit| 64 * word + bit) {
                if let Some(steps) = self.steps.get_mut(site as usize) {
                    *steps = 0;
                    self.queue.push(site as u32);
                }
            }
        }
        let mut done = 0;
        while let Some(&site) = self.queue.get(done)
            && self.steps[site as usize] < most
        {
            for &next in &paths[site as usize] {
                if self.steps[next as usize] == u8::MAX && may_enter(self.holders[next as usize]) {
                    self.steps[next as usize] = self.steps[site as usize] + 1;
                    self.queue.push(next);
                }
            }
            done += 1;
        }
    }
}
