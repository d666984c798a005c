//! One game in progress.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::OnceLock;
use std::time::Instant;

use gdc::agents::Table;
use gdc::engine::{Belief, StateView};
use gdc::{Episode, Position};
use gdc_render::{Artist, Scene};
use numpy::ndarray::ArrayD;
use numpy::{IntoPyArray, PyArray1, PyArrayDyn};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::analyses::strategy;
use crate::failure::{Failure, Outcome};
use crate::game::Game;
use crate::work::{briefly, in_slices, interruptibly, or_fresh};

/// A playout looks at the clock once in so many plies.
const STRIDE: usize = 64;

/// What a pickle holds.
type Saved<'a> = (&'a Py<Game>, String);

#[pyclass(module = "gdc")]
pub(crate) struct State {
    #[pyo3(get)]
    game: Py<Game>,
    episode: Box<Episode>,
    /// Of the position's moves, by index.
    texts: OnceLock<Vec<String>>,
}

pub(crate) fn action_number(action: i64) -> Outcome<usize> {
    let negative = |_| Failure::Illegal(format!("there is no action {action}; they go from 0"));
    action.try_into().map_err(negative)
}

#[pyfunction]
pub(crate) fn restore(game: &Bound<Game>, saved: &str) -> PyResult<State> {
    game.get().actions(game.py())?;
    let unreadable = |why| Failure::invalid(format!("not a saved state: {why}"));
    let (rules, saved) = (
        &game.get().rules,
        serde_json::from_str(saved).map_err(unreadable)?,
    );
    let episode = briefly(|| Ok(Box::new(Episode::restore(rules, saved)?)))?;
    Ok(State::new(game.clone().unbind(), episode))
}

impl State {
    pub(crate) fn new(game: Py<Game>, episode: Box<Episode>) -> Self {
        Self {
            game,
            episode,
            texts: OnceLock::new(),
        }
    }

    fn position(&self) -> &Position {
        self.episode.position()
    }

    /// The engine's number for a seat.
    fn seat(&self, player: i64) -> Outcome<usize> {
        let last = self.position().game().players() as i64 - 1;
        (0..=last)
            .contains(&player)
            .then(|| player as usize + 1)
            .ok_or_else(|| {
                Failure::invalid(format!(
                    "there is no player {player}; they go from 0 to {last}"
                ))
            })
    }

    /// The side of the board that a seat has.
    fn side(&self, player: i64) -> Outcome<usize> {
        Ok(self.position().player_in(self.seat(player)?))
    }

    /// A copy of the position, for what can be asked only while a player is to move.
    fn of_a_player(&self) -> Outcome<Position> {
        self.episode.legal()?;
        match (self.episode.mover(), self.episode.is_over()) {
            (Some(_), _) => Ok(self.position().clone()),
            (None, true) => Err(Failure::invalid("the game is over")),
            (None, false) => Err(Failure::invalid("chance is to move")),
        }
    }

    fn texts(&self) -> Outcome<&[String]> {
        if self.texts.get().is_none() && self.episode.mover().is_some() {
            let texts = self.of_a_player()?.move_texts()?;
            self.texts.get_or_init(|| texts);
        }
        Ok(self.texts.get().map_or(&[], Vec::as_slice))
    }

    fn action_named(&self, text: &str) -> Outcome<usize> {
        let (texts, legal) = (self.texts()?, self.episode.legal()?);
        let found = legal.iter().find(|each| texts[each.index as usize] == text);
        found.map(|each| each.action as usize).ok_or_else(|| {
            let parsed = self
                .of_a_player()
                .and_then(|mut it| Ok(it.parse_move(text)?));
            let repeat = || format!("`{text}` repeats another move, and has no action of its own");
            Failure::Illegal(parsed.err().map_or_else(repeat, Failure::summary))
        })
    }

    fn draw(
        &self,
        py: Python,
        player: Option<i64>,
        draw: impl FnOnce(&Artist, &Scene) -> String + Send,
    ) -> PyResult<String> {
        let viewer = player.map(|player| self.side(player)).transpose()?;
        let (game, mut position) = (self.game.get(), self.position().clone());
        let has_rolled = self.episode.mover().is_some() && self.episode.legal().is_ok();
        let drawn = || {
            let state = match has_rolled {
                true => position.after_roll()?,
                false => position.state().clone(),
            };
            let (schema, state) = (position.schema(), &state);
            let scene = Scene::of(StateView { schema, state }, viewer.as_slice())
                .recalling(&position, viewer.as_slice());
            Ok(draw(&*game.artist(&position)?, &scene))
        };
        Ok(py.detach(|| briefly(drawn))?)
    }
}

#[pymethods]
impl State {
    #[getter]
    fn is_over(&self) -> bool {
        self.episode.is_over()
    }

    #[getter]
    fn is_truncated(&self) -> bool {
        self.episode.is_truncated()
    }

    #[getter]
    fn is_chance(&self) -> bool {
        self.episode.chance().is_some()
    }

    #[getter]
    fn mover(&self) -> i64 {
        match self.episode.chance() {
            Some(_) => -1,
            None => self.position().seat_to_move() as i64 - 1,
        }
    }

    #[getter]
    fn plies(&self) -> usize {
        self.position().plies()
    }

    #[getter]
    fn values(&self) -> Vec<f64> {
        let (seats, is_over) = (1..=self.position().game().players(), self.is_over());
        let value = |seat| {
            if is_over {
                self.episode.value(seat)
            } else {
                0.0
            }
        };
        seats.map(value).collect()
    }

    fn legal_actions(&self) -> PyResult<Vec<usize>> {
        Ok(self
            .episode
            .legal_actions()
            .map_err(Failure::from)?
            .collect())
    }

    fn legal_mask<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<bool>>> {
        let mut mask = vec![false; self.game.get().actions(py)?.count()];
        for each in self.episode.legal().map_err(Failure::from)? {
            mask[each.action as usize] = true;
        }
        Ok(mask.into_pyarray(py))
    }

    fn chance_outcomes(&self) -> Vec<(usize, f64)> {
        let node = self.episode.chance();
        node.into_iter().flat_map(|node| node.outcomes()).collect()
    }

    fn action_name(&self, action: i64) -> PyResult<String> {
        let action = action_number(action)?;
        if self.chance_outcomes().iter().any(|each| each.0 == action) {
            return Ok(format!("outcome {action}"));
        }
        let index = self.episode.index_of(action).map_err(Failure::of_action)?;
        Ok(self.texts()?[index].clone())
    }

    fn play(&mut self, action: &Bound<PyAny>) -> PyResult<()> {
        let action = match action.cast::<PyString>() {
            Ok(text) => self.action_named(text.to_str()?)?,
            Err(_) => action_number(action.extract()?)?,
        };
        self.texts.take();
        Ok(briefly(|| {
            self.episode.play(action).map_err(Failure::of_action)
        })?)
    }

    fn joint_actions(&self) -> PyResult<Vec<Vec<u32>>> {
        let mut by_seat = vec![Vec::new(); self.position().game().players()];
        if self.episode.mover().is_none() {
            return Ok(by_seat);
        }
        Ok(briefly(|| {
            let mut legal = Vec::new();
            for mut chooser in self.of_a_player()?.choosers()? {
                chooser.number_moves(&mut legal)?;
                by_seat[chooser.seat_to_move() - 1] = legal.iter().map(|it| it.action).collect();
            }
            Ok(by_seat)
        })?)
    }

    fn play_joint(&mut self, actions: Vec<Option<i64>>) -> PyResult<()> {
        let (players, given) = (self.position().game().players(), actions.len());
        if given != players {
            let why = format!("a joint action has one for each of {players} players, not {given}");
            return Err(Failure::Illegal(why).into());
        }
        let mut next = self.episode.clone();
        briefly(|| {
            loop {
                let idle = || Failure::Illegal("no player is to move".to_owned());
                let seat = next.mover().ok_or_else(idle)? - 1;
                let missing = || Failure::Illegal(format!("player {seat} must move"));
                let action = action_number(actions[seat].ok_or_else(missing)?)?;
                next.play(action).map_err(Failure::of_action)?;
                if !next.position().is_mid_round() || next.is_over() {
                    return Ok(());
                }
            }
        })?;
        (self.episode, self.texts) = (next, OnceLock::new());
        Ok(())
    }

    fn observe<'py>(&self, py: Python<'py>, player: i64) -> PyResult<Bound<'py, PyArrayDyn<f32>>> {
        let space = self.position().game().observations();
        let mut tensor = vec![0.0; space.size()];
        self.episode.observe(self.seat(player)?, &mut tensor);
        let shaped = ArrayD::from_shape_vec(space.shape(), tensor).map_err(Failure::invalid)?;
        Ok(shaped.into_pyarray(py))
    }

    #[pyo3(signature = (player=None))]
    fn view<'py>(&self, py: Python<'py>, player: Option<i64>) -> PyResult<Bound<'py, PyAny>> {
        let view = match player {
            Some(player) => self.position().view(self.side(player)?),
            None => self.position().referees_view(),
        };
        crate::record(py, &view)
    }

    #[pyo3(signature = (r#move=None))]
    fn why<'py>(&self, py: Python<'py>, r#move: Option<String>) -> PyResult<Bound<'py, PyAny>> {
        let mut position = self.position().clone();
        let why = interruptibly(py, Some(1), move |budget| {
            position.set_budget(Some(budget));
            Ok(match r#move {
                Some(text) => serde_json::json!(position.why(&text)?),
                None => serde_json::json!(position.why_ended()?),
            })
        })?;
        crate::record(py, &why)
    }

    fn eval<'py>(&self, py: Python<'py>, expression: String) -> PyResult<Bound<'py, PyAny>> {
        let (game, mut position) = (self.game.get().rules.clone(), self.position().clone());
        let found = interruptibly(py, Some(1), move |budget| {
            position.set_budget(Some(budget));
            Ok(game.eval(&mut position, &expression)?)
        })?;
        crate::record(py, &found.value)?.get_item("value")
    }

    fn information_state(&self, player: i64) -> PyResult<String> {
        Ok(self.position().information_state(self.side(player)?))
    }

    #[pyo3(signature = (player, seed=None))]
    fn world(&self, py: Python, player: i64, seed: Option<u64>) -> PyResult<Self> {
        let (player, mut position) = (self.side(player)?, self.of_a_player()?);
        let episode = self.episode.clone();
        let world = interruptibly(py, Some(1), move |budget| {
            position.set_budget(Some(budget));
            let (mut world, _) = Belief::default().draw(&mut position, player, or_fresh(seed))?;
            world.set_budget(None);
            Ok(Box::new(episode.moved_to(world)?))
        })?;
        Ok(Self::new(self.game.clone_ref(py), world))
    }

    #[pyo3(signature = (agent="mcts", seed=0))]
    fn choose(&self, py: Python, agent: &str, seed: u64) -> PyResult<u32> {
        let (agent, mut position) = (agent.to_owned(), self.of_a_player()?);
        interruptibly(py, Some(1), move |budget| {
            let agent = strategy(&agent, position.game())?;
            let seed = gdc::engine::stream(seed, position.plies() as u64);
            position.set_budget(Some(budget));
            let index = Table::of([&agent], seed).choose(&mut position)?;
            Ok(position.action_of(index)?)
        })
    }

    #[pyo3(signature = (seed=None))]
    fn playout(&self, py: Python, seed: Option<u64>) -> PyResult<Vec<f64>> {
        if self.is_over() {
            return Ok(self.values());
        }
        let mut position = self.of_a_player()?;
        let mut left = self.episode.max_plies() - position.plies();
        position.reseed(or_fresh(seed));
        in_slices(py, |pause| {
            while !position.is_over() && left > 0 {
                left -= position.roll_out(left.min(STRIDE))?;
                if Instant::now() > pause {
                    return Ok(false);
                }
            }
            Ok(true)
        })?;
        let value = |seat| position.value(position.player_in(seat));
        Ok((1..=position.game().players()).map(value).collect())
    }

    #[pyo3(signature = (seed=None))]
    fn copy(&self, py: Python, seed: Option<u64>) -> Self {
        let mut episode = self.episode.clone();
        seed.into_iter().for_each(|seed| episode.reseed(seed));
        Self::new(self.game.clone_ref(py), episode)
    }

    #[pyo3(signature = (player=None))]
    pub(crate) fn svg(&self, py: Python, player: Option<i64>) -> PyResult<String> {
        let title = self.position().game().name();
        self.draw(py, player, |artist, scene| artist.svg(title, scene))
    }

    #[pyo3(signature = (player=None))]
    fn text(&self, py: Python, player: Option<i64>) -> PyResult<String> {
        self.draw(py, player, Artist::text)
    }

    fn _repr_svg_(&self, py: Python) -> PyResult<String> {
        self.svg(py, None)
    }

    fn __str__(&self, py: Python) -> PyResult<String> {
        self.text(py, None)
    }

    fn __repr__(&self) -> String {
        let turn = match self.episode.mover() {
            Some(seat) => format!("player {} to move", seat - 1),
            None if self.is_over() => format!("over with {:?}", self.values()),
            None => "chance to move".to_owned(),
        };
        let name = self.position().game().name();
        format!("<gdc.State of {name:?} at ply {}, {turn}>", self.plies())
    }

    fn __eq__(&self, other: &Self) -> PyResult<bool> {
        Ok(briefly(|| Ok(self.episode == other.episode))?)
    }

    fn __hash__(&self) -> u64 {
        BuildHasherDefault::<DefaultHasher>::new().hash_one(self.position())
    }

    fn __copy__(&self, py: Python) -> Self {
        self.copy(py, None)
    }

    fn __deepcopy__(&self, py: Python, _memo: &Bound<PyAny>) -> Self {
        self.copy(py, None)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, Saved<'_>)> {
        let saved = self.episode.save().map_err(Failure::from)?;
        let saved = serde_json::to_string(&saved).map_err(Failure::invalid)?;
        Ok((
            py.import("gdc._pickles")?.getattr("state")?,
            (&self.game, saved),
        ))
    }
}
