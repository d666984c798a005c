//! Every position of a game, with the moves and the draws of chance between them.
//!
//! Positions are met breadth first, so that each is as far as can be from the limit on length. Only the way to each is
//! kept, and it is played again to expand it.

use std::collections::HashMap;
use std::ops::Range;
use std::time::Instant;

use gdc_engine::{Keys, Position, mix};
use rayon::prelude::*;
use smallvec::{SmallVec, smallvec};

use super::analysis::{Bounds, Stop};
use super::budget::{Meter, position_bytes, steps_of_move};
use super::scoring::Scoring;
use super::{Analysis, Decision, Method, Unsolved};

/// Chance with more outcomes than this is not followed.
const MAX_OUTCOMES: usize = 4096;

/// Each thread expands positions with about so many edges before they are all numbered.
const EDGES_PER_BATCH: usize = 8192;

/// What each part takes, while it is built and while it is solved.
const NODE_BYTES: usize = 128;
const CHOICE_BYTES: usize = 16;
const MOVE_BYTES: usize = 4;
const EDGE_BYTES: usize = 12;

/// A seat's choice among moves, after any roll that listing them makes.
pub(super) struct Choice {
    pub(super) probability: f64,
    pub(super) first_seat_moves: bool,
}

/// A node has choices, a choice has moves, and a move has an edge for each way that chance can fall. The parts of each
/// follow those of the one before, so it keeps only where they end.
#[derive(Default)]
pub(super) struct Graph {
    /// By node: the first seat's value where the game is over, and otherwise NaN.
    pub(super) values: Vec<f64>,
    keys: Vec<u64>,
    /// Only of the nodes that have been expanded, which come first.
    node_ends: Vec<u32>,
    pub(super) choices: Vec<Choice>,
    choice_ends: Vec<u32>,
    move_ends: Vec<u32>,
    targets: Vec<u32>,
    /// By edge. It is empty in a game without chance.
    probabilities: Vec<f64>,
    /// The nodes of the roots, with their probabilities.
    pub(super) starts: Vec<(f64, usize)>,
    /// How many plies can surely be played from them.
    pub(super) slack: usize,
    /// Its keys tell the ply, so every edge leads to an end or to a later node, and the limit is one more rule.
    pub(super) is_clocked: bool,
}

/// What a method has proved of each node.
pub(super) struct Verdict {
    pub(super) method: Method,
    pub(super) bounds: Vec<Bounds>,
    /// In how many plies the winner forces the value. It may be empty.
    pub(super) heights: Vec<u32>,
    /// Bounds this close have met.
    pub(super) tolerance: f64,
}

fn span(ends: &[u32], index: usize) -> Range<usize> {
    index.checked_sub(1).map_or(0, |last| ends[last] as usize)..ends[index] as usize
}

impl Graph {
    /// Empty if the game is over there, or the node was never expanded.
    pub(super) fn choices_of(&self, node: usize) -> Range<usize> {
        match node < self.node_ends.len() {
            true => span(&self.node_ends, node),
            false => 0..0,
        }
    }

    pub(super) fn moves_of(&self, choice: usize) -> Range<usize> {
        span(&self.choice_ends, choice)
    }

    /// The nodes that a move can lead to, with their probabilities.
    pub(super) fn edges_of(&self, listed: usize) -> impl Iterator<Item = (f64, usize)> {
        span(&self.move_ends, listed).map(|edge| {
            let probability = self.probabilities.get(edge).copied().unwrap_or(1.0);
            (probability, self.targets[edge] as usize)
        })
    }

    pub(super) fn edge_count(&self) -> usize {
        self.targets.len()
    }

    /// The moves of the roots' choices.
    pub(super) fn first_moves(&self) -> impl Iterator<Item = usize> {
        let choices = self
            .starts
            .iter()
            .flat_map(|&(_, node)| self.choices_of(node));
        choices.flat_map(|choice| self.moves_of(choice))
    }

    /// Adds a verdict to an analysis, and tells whether that answers all that was asked.
    pub(super) fn report(
        &self,
        verdict: &Verdict,
        (roots, keys): (&[(f64, Position)], &Keys),
        wants_moves: bool,
        analysis: &mut Analysis,
    ) -> Result<bool, Stop> {
        let [low, high] = mean(self.starts.iter().copied(), &verdict.bounds);
        analysis.narrow([low, high]);
        if high - low > verdict.tolerance {
            return Ok(false);
        }
        (analysis.is_solved, analysis.method) = (true, Some(verdict.method));
        if !wants_moves {
            return Ok(true);
        }
        analysis.decisions.clear();
        for (number, ((_, root), &(_, node))) in (1..).zip(roots.iter().zip(&self.starts)) {
            let rolls = root.rolls(MAX_OUTCOMES)?.ok_or(Unsolved::Chance)?;
            for ((_, mut rolled), choice) in rolls.into_iter().zip(self.choices_of(node)) {
                let mut decision = Decision::new(rolled.seat_to_move(), rolled.move_texts()?);
                for (candidate, is_best) in
                    decision.moves.iter_mut().zip(self.judge(choice, verdict))
                {
                    candidate.is_best = is_best;
                }
                let dice: Vec<String> = rolled.dice()?.iter().map(i32::to_string).collect();
                let start = (roots.len() > 1).then(|| format!("start {number}"));
                let is_rolled = self.choices_of(node).len() > 1 && !dice.is_empty();
                let roll = is_rolled.then(|| format!("a roll of {}", dice.join(" ")));
                decision.given = Vec::from_iter(start.into_iter().chain(roll)).join(" and ");
                analysis.decisions.push(decision);
            }
        }
        if let ([(_, root)], [(_, node)]) = (roots, &self.starts[..]) {
            analysis.line = self.line(root.clone(), *node, verdict, keys)?;
        }
        let is_settled = |decision: &Decision| decision.moves_that_are(None).next().is_none();
        Ok(analysis.decisions.iter().all(is_settled))
    }

    /// Whether each move of a choice is among the best, as far as that is proved.
    fn judge(&self, choice: usize, verdict: &Verdict) -> Vec<Option<bool>> {
        let for_mover = |listed| match mean(self.edges_of(listed), &verdict.bounds) {
            bounds if self.choices[choice].first_seat_moves => bounds,
            [low, high] => [-high, -low],
        };
        let all: Vec<Bounds> = self.moves_of(choice).map(for_mover).collect();
        let [least, most] =
            [0, 1].map(|side| all.iter().fold(f64::MIN, |best, each| best.max(each[side])));
        let is_best = |&[low, high]: &Bounds| match 2.0 * verdict.tolerance {
            tolerance if low >= most - tolerance => Some(true),
            _ => (high < least).then_some(false),
        };
        all.iter().map(is_best).collect()
    }

    fn line(
        &self,
        mut position: Position,
        mut node: usize,
        verdict: &Verdict,
        keys: &Keys,
    ) -> Result<Vec<String>, Stop> {
        let (mut line, mut seen) = (Vec::new(), Vec::new());
        while self.choices_of(node).len() == 1 && !seen.contains(&node) && !position.is_over() {
            seen.push(node);
            let choice = self.choices_of(node).start;
            let first = self.moves_of(choice).start;
            let target =
                |index: usize| self.edges_of(first + index).next().map_or(0, |edge| edge.1);
            // A node's height is that of the move which the winner or the loser would choose, and one more.
            let is_on_line = |&index: &usize| {
                let heights = [node, target(index)].map(|each| verdict.heights.get(each).copied());
                matches!(heights, [None | Some(0), _])
                    || heights[0] == heights[1].map(|height| height + 1)
            };
            let judged = self.judge(choice, verdict);
            let mut best = (0..judged.len()).filter(|&index| judged[index] == Some(true));
            let Some(index) = best.clone().find(is_on_line).or(best.next()) else {
                break;
            };
            let own = match position.game().has_chance() {
                true => position.move_count().map(|_| Some(index))?,
                false => self.way_to(target(index), &mut position, keys)?,
            };
            let Some(own) = own else { break };
            line.push(position.move_text(own));
            if self.edges_of(first + index).count() > 1 {
                break;
            }
            position.advance(own)?;
            node = target(index);
        }
        Ok(line)
    }

    /// A move that leads to a node. The position may be an image of the one that was expanded, with its moves in another
    /// order.
    fn way_to(
        &self,
        node: usize,
        position: &mut Position,
        keys: &Keys,
    ) -> Result<Option<usize>, Stop> {
        for index in 0..position.move_count()? {
            position.play(index)?;
            let arrives = match position.is_over() {
                true => position.value(position.player_in(1)) == self.values[node],
                false => self.key_of(position, keys) == self.keys[node],
            };
            position.undo();
            if arrives {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    fn key_of(&self, position: &Position, keys: &Keys) -> u64 {
        match self.is_clocked {
            true => keys.clocked(position),
            false => keys.exact(position),
        }
    }
}

/// The expectation of some nodes' bounds.
pub(super) fn mean(nodes: impl Iterator<Item = (f64, usize)>, bounds: &[Bounds]) -> Bounds {
    nodes.fold([0.0; 2], |[low, high], (probability, node)| {
        [
            low + probability * bounds[node][0],
            high + probability * bounds[node][1],
        ]
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Growth {
    Complete,
    Paused,
    /// There is no more memory.
    Full,
    /// Some position cannot be reached until the limit on length is at hand.
    AtLimit,
}

/// How a node was first reached.
#[derive(Clone, Copy)]
struct Origin {
    /// `None` for a root, whose number is then in `index`.
    parent: Option<u32>,
    index: u32,
    roll: u16,
    outcome: u16,
}

/// Where an edge leads.
struct Arrival {
    probability: f64,
    key: u64,
    /// NaN unless the game is over.
    value: f64,
}

/// The choices of a node, each with the arrivals of each of its moves.
type Expansion = Vec<(Choice, Vec<SmallVec<[Arrival; 1]>>)>;

/// The positions on the way to the node that a thread expanded last, with their nodes.
type Trail = Vec<(usize, Position)>;

pub(super) struct Builder<'a> {
    roots: &'a [(f64, Position)],
    keys: &'a Keys,
    scoring: &'a Scoring,
    meter: &'a Meter<'a>,
    has_chance: bool,
    graph: Graph,
    numbers: HashMap<u64, u32>,
    origins: Vec<Origin>,
    /// By thread.
    trails: Vec<Trail>,
}

impl<'a> Builder<'a> {
    pub(super) fn new(
        roots: &'a [(f64, Position)],
        keys: &'a Keys,
        scoring: &'a Scoring,
        meter: &'a Meter<'a>,
        is_clocked: bool,
    ) -> Self {
        let slacks = roots.iter().map(|(_, root)| root.plies_before_limit());
        Self {
            roots,
            keys,
            scoring,
            meter,
            has_chance: roots.iter().any(|(_, root)| root.game().has_chance()),
            graph: Graph {
                slack: slacks.min().unwrap_or(0),
                is_clocked,
                ..Graph::default()
            },
            numbers: HashMap::new(),
            origins: Vec::new(),
            trails: vec![Trail::new(); meter.budget.threads.max(1)],
        }
    }

    pub(super) fn finish(self) -> Graph {
        self.graph
    }

    pub(super) fn bytes(&self) -> usize {
        let (graph, whole) = (&self.graph, position_bytes(self.roots[0].1.game()));
        let of_trail = |trail: &Trail| trail.len() * (whole + 16 * trail.len());
        graph.values.len() * NODE_BYTES
            + graph.choices.len() * CHOICE_BYTES
            + graph.move_ends.len() * MOVE_BYTES
            + graph.targets.len() * EDGE_BYTES
            + self.roots.len() * whole
            + self.trails.iter().map(of_trail).sum::<usize>()
    }

    /// Expands nodes until there are no more, the meter shows `until`, it takes so many bytes or it is time to pause.
    pub(super) fn grow(
        &mut self,
        until: u64,
        bytes: usize,
        pause: Option<Instant>,
    ) -> Result<Growth, Stop> {
        for index in self.graph.starts.len()..self.roots.len() {
            let (probability, root) = &self.roots[index];
            let origin = Origin {
                parent: None,
                index: index as u32,
                roll: 0,
                outcome: 0,
            };
            let node = self.number(&self.arrival(1.0, root)?, origin);
            self.graph.starts.push((*probability, node as usize));
        }
        loop {
            let (done, known) = (self.graph.node_ends.len(), self.graph.values.len());
            if done == known {
                return Ok(Growth::Complete);
            } else if self.bytes() > bytes || self.graph.edge_count() > u32::MAX as usize / 2 {
                return Ok(Growth::Full);
            } else if self.meter.spent() >= until
                || pause.is_some_and(|pause| Instant::now() >= pause)
            {
                return Ok(Growth::Paused);
            }
            let each = (EDGES_PER_BATCH * done / self.graph.edge_count().max(1)).max(1);
            let mut trails = std::mem::take(&mut self.trails);
            let part = |(thread, trail): (usize, &mut Trail)| {
                let nodes = done + thread * each..known.min(done + (thread + 1) * each);
                nodes.map(|node| self.expand(node, trail)).collect()
            };
            let parts: Result<Vec<Vec<Option<Expansion>>>, Stop> =
                match known - done > each && trails.len() > 1 {
                    true => trails.par_iter_mut().enumerate().map(part).collect(),
                    false => trails.iter_mut().enumerate().map(part).collect(),
                };
            self.trails = trails;
            for expansion in parts?.into_iter().flatten() {
                match expansion {
                    Some(expansion) => self.attach(expansion),
                    None => return Ok(Growth::AtLimit),
                }
            }
        }
    }

    /// `None` if the limit on length may stop the next move, and the keys cannot tell.
    fn expand(&self, node: usize, trail: &mut Trail) -> Result<Option<Expansion>, Stop> {
        let mut expansion = Expansion::new();
        if !self.graph.values[node].is_nan() {
            return Ok(Some(expansion));
        }
        let position = self.reach(node, trail)?;
        if position.plies_before_limit() == 0 && !self.graph.is_clocked {
            return Ok(None);
        }
        let cost = steps_of_move(position);
        let choice = |probability, rolled: &Position| Choice {
            probability,
            first_seat_moves: rolled.seat_to_move() == 1,
        };
        if !self.has_chance {
            let mut moves = Vec::new();
            for index in 0..position.move_count()? {
                position.play(index)?;
                moves.push(smallvec![self.arrival(1.0, position)?]);
                position.undo();
            }
            self.meter.spend(cost * moves.len() as u64)?;
            return Ok(Some(vec![(choice(1.0, position), moves)]));
        }
        for (probability, mut rolled) in position.rolls(MAX_OUTCOMES)?.ok_or(Unsolved::Chance)? {
            let mut moves = Vec::new();
            for index in 0..rolled.move_count()? {
                let outcomes = rolled
                    .outcomes(index, MAX_OUTCOMES)?
                    .ok_or(Unsolved::Chance)?;
                // Copying a position takes about as long as playing a move.
                self.meter.spend((1 + cost) * outcomes.len() as u64)?;
                let arrivals = outcomes
                    .iter()
                    .map(|(chance, next)| self.arrival(*chance, next));
                moves.push(arrivals.collect::<Result<_, _>>()?);
            }
            expansion.push((choice(probability, &rolled), moves));
        }
        Ok(Some(expansion))
    }

    /// Plays the way to a node, from the last position of the trail that lies on it.
    fn reach<'t>(&self, node: usize, trail: &'t mut Trail) -> Result<&'t mut Position, Stop> {
        let (mut way, mut at) = (Vec::new(), Some(node));
        // A parent always has a lower number than its child.
        while let Some(node) = at {
            while trail.pop_if(|(last, _)| *last > node).is_some() {}
            if trail.last().is_some_and(|(last, _)| *last == node) {
                break;
            }
            way.push(node);
            at = self.origins[node].parent.map(|parent| parent as usize);
        }
        if at.is_none() {
            trail.clear();
        }
        for node in way.into_iter().rev() {
            let origin = self.origins[node];
            let index = origin.index as usize;
            let next = match trail.last() {
                None => self.roots[index].1.clone(),
                Some((_, last)) if self.has_chance => {
                    let mut rolls = last.rolls(MAX_OUTCOMES)?.ok_or(Unsolved::Chance)?;
                    let outcomes = rolls[usize::from(origin.roll)]
                        .1
                        .outcomes(index, MAX_OUTCOMES)?;
                    outcomes
                        .ok_or(Unsolved::Chance)?
                        .swap_remove(origin.outcome.into())
                        .1
                }
                Some((_, last)) => {
                    let mut next = last.clone();
                    next.advance(index)?;
                    next
                }
            };
            self.meter.spend(1 + steps_of_move(&next))?;
            trail.push((node, next));
        }
        Ok(&mut trail.last_mut().expect("it ends at the node").1)
    }

    fn arrival(&self, probability: f64, position: &Position) -> Result<Arrival, Stop> {
        let (key, value) = match position.is_over() {
            // One node stands for all the ends of one value.
            true => self
                .scoring
                .value(position)
                .map(|value| (mix(value.to_bits(), 0), value))?,
            false => (self.graph.key_of(position, self.keys), f64::NAN),
        };
        Ok(Arrival {
            probability,
            key,
            value,
        })
    }

    /// Gives the first node that is not yet expanded its parts.
    fn attach(&mut self, expansion: Expansion) {
        let parent = Some(self.graph.node_ends.len() as u32);
        for (roll, (choice, moves)) in (0..).zip(expansion) {
            for (index, arrivals) in (0..).zip(moves) {
                for (outcome, arrival) in (0..).zip(&arrivals) {
                    let origin = Origin {
                        parent,
                        index,
                        roll,
                        outcome,
                    };
                    let node = self.number(arrival, origin);
                    self.graph.targets.push(node);
                    if self.has_chance {
                        self.graph.probabilities.push(arrival.probability);
                    }
                }
                self.graph.move_ends.push(self.graph.targets.len() as u32);
            }
            self.graph.choices.push(choice);
            self.graph
                .choice_ends
                .push(self.graph.move_ends.len() as u32);
        }
        self.graph.node_ends.push(self.graph.choices.len() as u32);
    }

    fn number(&mut self, arrival: &Arrival, origin: Origin) -> u32 {
        *self.numbers.entry(arrival.key).or_insert_with(|| {
            self.graph.values.push(arrival.value);
            self.graph.keys.push(arrival.key);
            self.origins.push(origin);
            self.origins.len() as u32 - 1
        })
    }
}
