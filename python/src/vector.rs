//! Many games of one kind, stepped in one call.

use std::time::Instant;

use gdc::Episode;
use gdc::engine::stream;
use numpy::{
    Element, IntoPyArray, PyArray1, PyArrayDescrMethods, PyArrayDyn, PyArrayMethods,
    PyUntypedArray, PyUntypedArrayMethods,
};
use pyo3::exceptions::{PyIndexError, PyRuntimeError, PyTypeError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use rayon::ThreadPool;
use rayon::prelude::*;

use crate::failure::{Failure, Outcome};
use crate::game::{Game, cap};
use crate::state::{State, action_number};
use crate::work::{briefly, in_slices, pool};

const MAX_ENVS: usize = 1 << 20;

/// The clock is looked at once in so many games.
const STRIDE: usize = 32;

type Array<'py, T> = Bound<'py, PyArrayDyn<T>>;
type Step<'py> = (
    Array<'py, f32>,
    Array<'py, bool>,
    Array<'py, f32>,
    Array<'py, bool>,
);

#[pyclass(module = "gdc")]
pub(crate) struct VectorEnv {
    #[pyo3(get)]
    game: Py<Game>,
    #[pyo3(get)]
    num_envs: usize,
    dealer: Dealer,
    /// Empty until the first reset, and after a step that stopped part-way.
    slots: Vec<Slot>,
    /// How many games each slot has begun.
    begun: Vec<u64>,
    threads: usize,
    /// With the process that has its threads.
    pool: Option<(ThreadPool, u32)>,
}

/// Begins games.
struct Dealer {
    rules: gdc::Game,
    /// Every game begins so, unless there is chance.
    start: Episode,
    seed: u64,
}

struct Slot {
    episode: Episode,
    was_truncated: bool,
}

/// One thread's games, and its rows of each array.
struct Lane<'a> {
    first: usize,
    done: usize,
    slots: &'a mut [Slot],
    begun: &'a mut [u64],
    observations: &'a mut [f32],
    masks: &'a mut [bool],
    rewards: &'a mut [f32],
    finished: &'a mut [bool],
}

impl Dealer {
    fn begin(rules: &gdc::Game, seed: u64, max_plies: usize) -> Outcome<Episode> {
        let mut position = rules.start(seed)?;
        // An observation needs none of what the players remember.
        position.stop_tracking();
        match position.is_over() {
            true => Err(Failure::invalid("the game is over before its first move")),
            false => Ok(Episode::new(position)?.capped(max_plies)),
        }
    }

    /// The seed depends only on the slot and on how many games it has had, so not on the threads.
    fn restart(&self, episode: &mut Episode, slot: usize, begun: &mut u64) -> Outcome<()> {
        if self.rules.has_chance() {
            let seed = stream(stream(self.seed, slot as u64), *begun);
            *episode = Self::begin(&self.rules, seed, self.start.max_plies())?;
        } else {
            episode.copy_from(&self.start);
        }
        *begun += 1;
        Ok(())
    }
}

impl Lane<'_> {
    /// Plays an action in each game, or with none begins each anew. Tells whether it was done before the pause.
    fn run(&mut self, dealer: &Dealer, actions: Option<&[usize]>, pause: Instant) -> Outcome<bool> {
        let count = self.slots.len();
        let widths = [
            self.observations.len(),
            self.masks.len(),
            self.rewards.len(),
        ];
        let [size, width, players] = widths.map(|all| all / count);
        for nth in self.done..count {
            let Slot {
                episode,
                was_truncated,
            } = &mut self.slots[nth];
            if let Some(actions) = actions {
                episode.play(actions[self.first + nth])?;
            }
            *was_truncated = episode.is_truncated();
            if episode.is_over() {
                self.finished[nth] = true;
                for (seat, reward) in (1..).zip(&mut self.rewards[nth * players..][..players]) {
                    *reward = episode.value(seat) as f32;
                }
            }
            if self.finished[nth] || actions.is_none() {
                dealer.restart(episode, self.first + nth, &mut self.begun[nth])?;
            }
            let mover = episode.position().seat_to_move();
            episode.observe(mover, &mut self.observations[nth * size..][..size]);
            let mask = &mut self.masks[nth * width..][..width];
            for each in episode.legal()? {
                mask[each.action as usize] = true;
            }
            self.done += 1;
            if self.done.is_multiple_of(STRIDE) && Instant::now() > pause {
                break;
            }
        }
        Ok(self.done == count)
    }
}

/// By way of NumPy, which raises `MemoryError` where Rust would abort.
fn zeros<'py, T: Element>(
    py: Python<'py>,
    rows: usize,
    shape: &[usize],
) -> PyResult<Array<'py, T>> {
    static ZEROS: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let arguments = ([&[rows], shape].concat(), T::get_dtype(py));
    Ok(ZEROS
        .import(py, "numpy", "zeros")?
        .call1(arguments)?
        .cast_into()?)
}

fn integers(actions: &Bound<PyAny>) -> PyResult<Vec<i64>> {
    if let Ok(array) = actions.cast::<PyArray1<i64>>() {
        return Ok(array.try_readonly()?.as_array().to_vec());
    }
    let array = actions
        .py()
        .import("numpy")?
        .call_method1("asarray", (actions,))?;
    let array = array.cast_into::<PyUntypedArray>()?;
    if array.ndim() != 1 || !b"iu".contains(&array.dtype().kind()) {
        let (dtype, shape) = (array.dtype(), array.shape());
        return Err(PyTypeError::new_err(format!(
            "actions must be one integer for each game, not {dtype} of shape {shape:?}"
        )));
    }
    integers(&array.call_method1("astype", ("int64",))?)
}

impl VectorEnv {
    fn slots(&self) -> PyResult<&[Slot]> {
        match self.slots.is_empty() {
            true => Err(PyRuntimeError::new_err(
                "call reset() first, and after a step that failed",
            )),
            false => Ok(&self.slots),
        }
    }

    fn run<'py>(&mut self, py: Python<'py>, actions: Option<&[usize]>) -> PyResult<Step<'py>> {
        let (rules, count) = (&self.dealer.rules, self.num_envs);
        let (space, width) = (rules.observations(), self.game.get().actions(py)?.count());
        let arrays: Step = (
            zeros(py, count, space.shape())?,
            zeros(py, count, &[width])?,
            zeros(py, count, &[rules.players()])?,
            zeros(py, count, &[])?,
        );
        if self.threads > 1
            && self
                .pool
                .as_ref()
                .is_none_or(|it| it.1 != std::process::id())
        {
            // After a fork the old threads are gone, and cannot be told to stop.
            std::mem::forget(
                self.pool
                    .replace((pool(Some(self.threads))?, std::process::id())),
            );
        }
        let mut slots = std::mem::take(&mut self.slots);
        slots.resize_with(count, || Slot {
            episode: self.dealer.start.clone(),
            was_truncated: false,
        });

        let (mut observations, mut masks) = (arrays.0.readwrite(), arrays.1.readwrite());
        let (mut rewards, mut finished) = (arrays.2.readwrite(), arrays.3.readwrite());
        let (mut observations, mut masks) = (observations.as_slice_mut()?, masks.as_slice_mut()?);
        let (mut rewards, mut finished) = (rewards.as_slice_mut()?, finished.as_slice_mut()?);
        let length = count.div_ceil(self.threads);
        let shares = slots.chunks_mut(length).zip(self.begun.chunks_mut(length));
        let mut lanes = Vec::new();
        for (first, (slots, begun)) in (0..).step_by(length).zip(shares) {
            let rows = slots.len();
            lanes.push(Lane {
                first,
                done: 0,
                slots,
                begun,
                observations: take(&mut observations, rows * space.size()),
                masks: take(&mut masks, rows * width),
                rewards: take(&mut rewards, rows * rules.players()),
                finished: take(&mut finished, rows),
            });
        }
        let (dealer, pool) = (&self.dealer, &self.pool);
        in_slices(py, |pause| {
            let run = |lane: &mut Lane| lane.run(dealer, actions, pause);
            let outcomes: Vec<_> = match pool {
                Some((pool, _)) => pool.install(|| lanes.par_iter_mut().map(run).collect()),
                None => lanes.iter_mut().map(run).collect(),
            };
            outcomes
                .into_iter()
                .try_fold(true, |all, each| Ok(all & each?))
        })?;
        self.slots = slots;
        Ok(arrays.clone())
    }
}

fn take<'a, T>(rest: &mut &'a mut [T], count: usize) -> &'a mut [T] {
    rest.split_off_mut(..count).unwrap_or_default()
}

#[pymethods]
impl VectorEnv {
    #[new]
    #[pyo3(signature = (game, num_envs, seed=0, threads=1, max_plies=None))]
    fn new(
        game: &Bound<Game>,
        num_envs: usize,
        seed: u64,
        threads: usize,
        max_plies: Option<usize>,
    ) -> PyResult<Self> {
        if !(1..=MAX_ENVS).contains(&num_envs) {
            return Err(Failure::invalid(format!("num_envs must be from 1 to {MAX_ENVS}")).into());
        }
        game.get().actions(game.py())?;
        let (rules, max_plies) = (game.get().rules.clone(), cap(max_plies)?);
        let start = briefly(|| Dealer::begin(&rules, seed, max_plies))?;
        let pool = (threads != 1).then(|| pool(Some(threads))).transpose()?;
        Ok(Self {
            game: game.clone().unbind(),
            num_envs,
            dealer: Dealer { rules, start, seed },
            slots: Vec::new(),
            begun: vec![0; num_envs],
            threads,
            pool: pool.map(|pool| (pool, std::process::id())),
        })
    }

    #[pyo3(signature = (seed=None))]
    fn reset<'py>(
        &mut self,
        py: Python<'py>,
        seed: Option<u64>,
    ) -> PyResult<(Array<'py, f32>, Array<'py, bool>)> {
        if let Some(seed) = seed {
            self.dealer.seed = seed;
            self.begun.fill(0);
        }
        self.run(py, None).map(|step| (step.0, step.1))
    }

    fn step<'py>(&mut self, actions: &Bound<'py, PyAny>) -> PyResult<Step<'py>> {
        let (py, slots, actions) = (actions.py(), self.slots()?, integers(actions)?);
        if actions.len() != slots.len() {
            let (wanted, given) = (slots.len(), actions.len());
            return Err(Failure::invalid(format!(
                "{wanted} games take {wanted} actions, not {given}"
            ))
            .into());
        }
        // All are checked first, so that a mistake changes no game.
        let mut checked = Vec::with_capacity(slots.len());
        for (slot, action) in slots.iter().zip(actions) {
            let is_legal = |&action: &usize| slot.episode.index_of(action).is_ok();
            let Some(action) = usize::try_from(action).ok().filter(is_legal) else {
                let found = action_number(action).and_then(|it| Ok(slot.episode.index_of(it)?));
                let why = found.err().map(Failure::summary).unwrap_or_default();
                return Err(Failure::Illegal(format!("in game {}, {why}", checked.len())).into());
            };
            checked.push(action);
        }
        self.run(py, Some(&checked))
    }

    #[getter]
    fn movers<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<i64>>> {
        let mover = |slot: &Slot| slot.episode.position().seat_to_move() as i64 - 1;
        Ok(self
            .slots()?
            .iter()
            .map(mover)
            .collect::<Vec<_>>()
            .into_pyarray(py))
    }

    #[getter]
    fn truncated<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<bool>>> {
        let each = self.slots()?.iter().map(|slot| slot.was_truncated);
        Ok(each.collect::<Vec<_>>().into_pyarray(py))
    }

    fn state(&self, py: Python, index: usize) -> PyResult<State> {
        let missing = || PyIndexError::new_err(format!("there is no game {index}"));
        let episode = &self.slots()?.get(index).ok_or_else(missing)?.episode;
        Ok(State::new(
            self.game.clone_ref(py),
            Box::new(episode.clone()),
        ))
    }

    fn __len__(&self) -> usize {
        self.num_envs
    }
}
