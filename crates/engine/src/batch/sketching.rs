//! Episodes of a game of placing, without a position.
//!
//! A [`Filling`] follows the open sites and the patterns. The rest of a position is a [`Stage`], which does not depend on
//! where the pieces are, so a game has few: most have two or three for each ply. The first game to reach a stage is
//! replayed in full to find out what it is.

use std::sync::Arc;

use gdc_codegen::{Filled, Filling};

use super::Row;
use crate::Episode;

/// Where players may pass at will, stages multiply. Beyond so many, the games that would need another are played in full.
const MAX_STAGES: usize = 1 << 13;

/// An edge that no game has taken. None leads to the first stage.
const UNKNOWN: u32 = 0;

pub(super) struct Sketcher {
    filling: Arc<Filling>,
    first: Sketch,
    /// By action.
    sites: Vec<Option<u32>>,
    /// By site, its action and its cell in a plane.
    targets: Vec<[u32; 2]>,
    /// By mover, where the plane of their piece begins.
    planes: Vec<usize>,
    cells: usize,
    stages: Vec<Stage>,
    /// By stage and then by [event](Self::play), the stage that follows.
    edges: Vec<u32>,
    events: usize,
}

/// A position, but for where its pieces are.
struct Stage {
    mover: usize,
    seat: usize,
    /// The legal move that places nothing, such as a swap or a pass.
    other: Option<usize>,
    /// What fills each of the planes after those of the pieces.
    numbers: Box<[f32]>,
    /// The values by seat, and whether the game was truncated.
    ending: Option<(Box<[f32]>, bool)>,
}

#[derive(Clone, Default)]
pub(super) struct Sketch {
    stage: u32,
    /// How many sites are open.
    open: u32,
    filled: Filled,
    /// By action, whether it is an open site's.
    mask: Vec<bool>,
    /// The planes of the pieces.
    pieces: Vec<u8>,
    actions: Vec<u32>,
}

impl Sketch {
    /// The episode keeps any fault, and gives it when asked for its moves.
    #[cold]
    pub(super) fn replayed(&self, start: &Episode) -> Episode {
        let mut episode = start.clone();
        _ = (self.actions.iter()).try_for_each(|&action| episode.play(action as usize));
        episode
    }
}

impl Sketcher {
    /// `None` unless the game is one of placing, and its observations show only kinds of piece and numbers.
    pub(super) fn new(start: &Episode) -> Option<Self> {
        let position = start.position();
        let game = Some(position.game()).filter(|game| !game.is_match() && !game.has_chance())?;
        let (actions, space) = (game.actions().ok()?, game.observations());
        let (kinds, cells) = space.planes_of_pieces()?;
        let filling = game.opening().rules.filling()?;
        let filled = filling.begin(position.schema(), position.state())?;

        let (mut sites, mut mask) = (vec![None; actions.count()], vec![false; actions.count()]);
        let mut targets = vec![[0; 2]; *filling.sites().iter().max()? as usize + 1];
        for &site in filling.sites() {
            let action = actions.only_one_at(filling.label(), site)?;
            targets[site as usize] = [action, space.cell_of(site)?];
            sites[action as usize] = Some(site as u32);
            mask[action as usize] = filling.is_open(&filled, site as usize);
        }
        let plane = |&piece: &u16| Some(kinds.iter().position(|&it| it == piece.into())? * cells);
        let planes = filling.pieces().iter().map(plane).collect::<Option<_>>()?;
        let first = Sketch {
            stage: 0,
            open: mask.iter().filter(|&&is_open| is_open).count() as u32,
            filled,
            mask,
            pieces: (observation(start)[..kinds.len() * cells].iter())
                .map(|&cell| cell as u8)
                .collect(),
            actions: Vec::new(),
        };
        let mut sketcher = Self {
            events: 2 * filling.completions() + 1,
            filling,
            first,
            sites,
            targets,
            planes,
            cells,
            stages: Vec::new(),
            edges: Vec::new(),
        };
        sketcher.add_stage(start).map(|_| sketcher)
    }

    pub(super) fn first(&self) -> Sketch {
        self.first.clone()
    }

    #[inline]
    pub(super) fn restart(&self, sketch: &mut Sketch) {
        (sketch.stage, sketch.open) = (0, self.first.open);
        sketch.filled.copy_from(&self.first.filled);
        sketch.mask.copy_from_slice(&self.first.mask);
        sketch.pieces.copy_from_slice(&self.first.pieces);
        sketch.actions.clear();
    }

    #[inline]
    fn stage(&self, sketch: &Sketch) -> &Stage {
        &self.stages[sketch.stage as usize]
    }

    #[inline]
    pub(super) fn is_legal(&self, sketch: &Sketch, action: usize) -> bool {
        sketch.mask.get(action) == Some(&true) || self.stage(sketch).other == Some(action)
    }

    #[inline]
    pub(super) fn seat_to_move(&self, sketch: &Sketch) -> usize {
        self.stage(sketch).seat
    }

    /// Plays a legal action. Gives an episode if the game must go on as one.
    #[inline]
    pub(super) fn play(
        &mut self,
        sketch: &mut Sketch,
        action: usize,
        start: &Episode,
    ) -> Option<Box<Episode>> {
        sketch.actions.push(action as u32);
        // An event is all that the rules can tell of a move: what it completed, and whether it left any site open.
        let (mut event, mut completed) = (self.events - 1, 0);
        if let Some(site) = self.sites[action] {
            let (site, mover) = (site as usize, self.stage(sketch).mover);
            sketch.pieces[self.planes[mover - 1] + self.targets[site][1] as usize] = 1;
            let update = |site: usize, is_open: bool| {
                let entry = &mut sketch.mask[self.targets[site][0] as usize];
                sketch.open = sketch.open + u32::from(is_open) - u32::from(*entry);
                *entry = is_open;
            };
            completed = self.filling.place(&mut sketch.filled, site, mover, update);
            event = 2 * completed + usize::from(sketch.open == 0);
        }
        let edge = sketch.stage as usize * self.events + event;
        if self.edges[edge] == UNKNOWN {
            let episode = sketch.replayed(start);
            let is_followed = completed == 0 || episode.is_over();
            match is_followed.then(|| self.add_stage(&episode)).flatten() {
                Some(stage) => self.edges[edge] = stage,
                None => return Some(Box::new(episode)),
            }
        }
        sketch.stage = self.edges[edge];
        None
    }

    #[cold]
    fn add_stage(&mut self, episode: &Episode) -> Option<u32> {
        let (position, players) = (episode.position(), 1..=self.planes.len());
        let mut others = (episode.legal_actions().ok()?).filter(|&it| self.sites[it].is_none());
        let values = || players.clone().map(|seat| episode.value(seat) as f32);
        let numbers = &observation(episode)[self.first.pieces.len()..];
        let stage = Stage {
            mover: position.mover(),
            seat: position.seat_to_move(),
            other: others.next(),
            numbers: numbers.iter().step_by(self.cells).copied().collect(),
            ending: (episode.is_over()).then(|| (values().collect(), episode.is_truncated())),
        };
        let is_usual = others.next().is_none() && players.contains(&stage.mover);
        (is_usual && self.stages.len() < MAX_STAGES).then(|| {
            self.stages.push(stage);
            self.edges.resize(self.stages.len() * self.events, UNKNOWN);
            self.stages.len() as u32 - 1
        })
    }

    /// If the game is over, writes its values and tells whether it was truncated.
    #[inline]
    pub(super) fn ending(&self, sketch: &Sketch, rewards: &mut [f32]) -> Option<bool> {
        let (values, is_truncated) = self.stage(sketch).ending.as_ref()?;
        rewards.copy_from_slice(values);
        Some(*is_truncated)
    }

    #[inline]
    pub(super) fn show(&self, sketch: &Sketch, row: Row) {
        let stage = self.stage(sketch);
        let (pieces, mut rest) = row.observation.split_at_mut(sketch.pieces.len());
        for (cell, &piece) in pieces.iter_mut().zip(&sketch.pieces) {
            *cell = piece.into();
        }
        for &number in &stage.numbers {
            let plane;
            (plane, rest) = rest.split_at_mut(self.cells);
            plane.fill(number);
        }
        row.mask.copy_from_slice(&sketch.mask);
        if let Some(other) = stage.other {
            row.mask[other] = true;
        }
    }
}

fn observation(episode: &Episode) -> Vec<f32> {
    let position = episode.position();
    let mut tensor = vec![0.0; position.game().observations().size()];
    episode.observe(position.seat_to_move(), &mut tensor);
    tensor
}
