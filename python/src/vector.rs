//! Many games of one kind, stepped in one call.

use std::time::Instant;

use gdc::engine::{Batch, Row};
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

/// The clock is looked at once in so many games: with positions, and without.
const STRIDES: [usize; 2] = [32, 512];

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
    /// One for each thread, and all but the last of one length.
    batches: Vec<Batch>,
    /// False until the first reset, and after a step that stopped part-way.
    is_ready: bool,
    threads: usize,
    /// With the process that has its threads.
    pool: Option<(ThreadPool, u32)>,
}

/// One thread's games, and its rows of each array.
struct Lane<'a> {
    done: usize,
    batch: &'a mut Batch,
    /// With none, each game begins anew.
    actions: Option<&'a [usize]>,
    observations: &'a mut [f32],
    masks: &'a mut [bool],
    rewards: &'a mut [f32],
    finished: &'a mut [bool],
}

impl Lane<'_> {
    /// Tells whether it was done before the pause.
    fn run(&mut self, pause: Instant) -> Outcome<bool> {
        let count = self.batch.count();
        let widths = [
            self.observations.len(),
            self.masks.len(),
            self.rewards.len(),
        ];
        let [size, width, players] = widths.map(|all| all / count);
        let stride = STRIDES[usize::from(self.batch.is_sketched())];
        while self.done < count {
            let end = count.min(self.done + stride);
            for nth in self.done..end {
                let row = Row {
                    observation: &mut self.observations[nth * size..][..size],
                    mask: &mut self.masks[nth * width..][..width],
                    rewards: &mut self.rewards[nth * players..][..players],
                };
                match self.actions {
                    Some(actions) => {
                        self.finished[nth] = self.batch.step(nth, actions[nth], row)?
                    }
                    None => self.batch.restart(nth, row)?,
                }
            }
            self.done = end;
            if Instant::now() > pause {
                break;
            }
        }
        Ok(self.done == count)
    }
}

/// By way of a function of NumPy's, which raises `MemoryError` where Rust would abort.
fn array<'py, T: Element>(
    make: &Bound<'py, PyAny>,
    rows: usize,
    shape: &[usize],
) -> PyResult<Array<'py, T>> {
    let arguments = ([&[rows], shape].concat(), T::get_dtype(make.py()));
    Ok(make.call1(arguments)?.cast_into()?)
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
    /// Each game, by its batch and its place there.
    fn games(&self) -> PyResult<impl Iterator<Item = (&Batch, usize)>> {
        if !self.is_ready {
            return Err(PyRuntimeError::new_err(
                "call reset() first, and after a step that failed",
            ));
        }
        let batches = self.batches.iter();
        Ok(batches.flat_map(|batch| (0..batch.count()).map(move |nth| (batch, nth))))
    }

    fn run<'py>(&mut self, py: Python<'py>, mut actions: Option<&[usize]>) -> PyResult<Step<'py>> {
        static EMPTY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        static ZEROS: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        let (rules, count) = (&self.game.get().rules, self.num_envs);
        let (space, width) = (rules.observations(), self.game.get().actions(py)?.count());
        let zeros = ZEROS.import(py, "numpy", "zeros")?;
        let arrays: Step = (
            // It is the largest, and every number of it is written.
            array(EMPTY.import(py, "numpy", "empty")?, count, space.shape())?,
            array(zeros, count, &[width])?,
            array(zeros, count, &[rules.players()])?,
            array(zeros, count, &[])?,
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
        self.is_ready = false;

        let (mut observations, mut masks) = (arrays.0.readwrite(), arrays.1.readwrite());
        let (mut rewards, mut finished) = (arrays.2.readwrite(), arrays.3.readwrite());
        let (mut observations, mut masks) = (observations.as_slice_mut()?, masks.as_slice_mut()?);
        let (mut rewards, mut finished) = (rewards.as_slice_mut()?, finished.as_slice_mut()?);
        let mut lanes = Vec::new();
        for batch in &mut self.batches {
            let rows = batch.count();
            lanes.push(Lane {
                done: 0,
                batch,
                actions: actions.as_mut().and_then(|rest| rest.split_off(..rows)),
                observations: take(&mut observations, rows * space.size()),
                masks: take(&mut masks, rows * width),
                rewards: take(&mut rewards, rows * rules.players()),
                finished: take(&mut finished, rows),
            });
        }
        let pool = &self.pool;
        in_slices(py, |pause| {
            let run = |lane: &mut Lane| lane.run(pause);
            let outcomes: Vec<_> = match pool {
                Some((pool, _)) => pool.install(|| lanes.par_iter_mut().map(run).collect()),
                None => lanes.iter_mut().map(run).collect(),
            };
            outcomes
                .into_iter()
                .try_fold(true, |all, each| Ok(all & each?))
        })?;
        self.is_ready = true;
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
        let (rules, max_plies) = (&game.get().rules, cap(max_plies)?);
        let pool = (threads != 1).then(|| pool(Some(threads))).transpose()?;
        let length = num_envs.div_ceil(threads);
        let batch = |first: usize| {
            let slots = first..num_envs.min(first + length);
            briefly(|| Ok(Batch::new(rules, slots, seed, max_plies)?))
        };
        let batches = (0..num_envs).step_by(length).map(batch);
        Ok(Self {
            game: game.clone().unbind(),
            num_envs,
            batches: batches.collect::<Outcome<_>>()?,
            is_ready: false,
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
            self.batches.iter_mut().for_each(|batch| batch.reseed(seed));
        }
        self.run(py, None).map(|step| (step.0, step.1))
    }

    fn step<'py>(&mut self, actions: &Bound<'py, PyAny>) -> PyResult<Step<'py>> {
        let (py, games, actions) = (actions.py(), self.games()?, integers(actions)?);
        if actions.len() != self.num_envs {
            let (wanted, given) = (self.num_envs, actions.len());
            return Err(Failure::invalid(format!(
                "{wanted} games take {wanted} actions, not {given}"
            ))
            .into());
        }
        // All are checked first, so that a mistake changes no game.
        let mut checked = Vec::with_capacity(actions.len());
        briefly(|| {
            games.zip(actions).try_for_each(|((batch, nth), action)| {
                let found = action_number(action).and_then(|it| Ok(batch.check(nth, it)?));
                let blame = |why: Failure| format!("in game {}, {}", checked.len(), why.summary());
                found.map_err(|why| Failure::Illegal(blame(why)))?;
                checked.push(action as usize);
                Ok(())
            })
        })?;
        self.run(py, Some(&checked))
    }

    #[getter]
    fn movers<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<i64>>> {
        let each = (self.games()?).map(|(batch, nth)| batch.seat_to_move(nth) as i64 - 1);
        Ok(each.collect::<Vec<_>>().into_pyarray(py))
    }

    #[getter]
    fn truncated<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<bool>>> {
        let each = self.games()?.map(|(batch, nth)| batch.was_truncated(nth));
        Ok(each.collect::<Vec<_>>().into_pyarray(py))
    }

    fn state(&self, py: Python, index: usize) -> PyResult<State> {
        let missing = || PyIndexError::new_err(format!("there is no game {index}"));
        let (batch, nth) = self.games()?.nth(index).ok_or_else(missing)?;
        let episode = briefly(|| Ok(Box::new(batch.episode(nth))))?;
        Ok(State::new(self.game.clone_ref(py), episode))
    }

    fn __len__(&self) -> usize {
        self.num_envs
    }
}
