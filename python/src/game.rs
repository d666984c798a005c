//! Finding, compiling and packing games.

use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use gdc::{ActionSpace, Backend, Episode, Package, Position, Settings, Source};
use gdc_render::{Artist, Design};
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use rayon::prelude::*;

use crate::failure::{Failure, Outcome};
use crate::state::State;
use crate::work::{briefly, go_on, interruptibly, or_fresh};

/// Where a game is: its text, or else its path or name.
#[derive(FromPyObject)]
pub(crate) enum Origin {
    Text(String),
    Path(PathBuf),
}

impl Origin {
    pub(crate) fn read(self, settings: &Settings) -> Outcome<Source> {
        let path = match self {
            Self::Text(text) => return Ok(Source::new("text", text)),
            Self::Path(path) => path,
        };
        let name = path.to_string_lossy();
        Source::read(&path).or_else(|error| {
            let named = || Source::bundled(&name).or_else(|| settings.game_named(&name));
            let found = (!path.is_file()).then(named).flatten();
            found.ok_or_else(|| match error.kind() {
                ErrorKind::NotFound => Failure::Missing(format!(
                    "there is no file or game called `{name}`; gdc.games() lists the bundled ones"
                )),
                _ => Failure::system(format!("cannot read {name}: {error}")),
            })
        })
    }
}

/// The options, the ruleset and the defines.
#[derive(FromPyObject)]
pub(crate) struct Variant(Vec<String>, Option<String>, Option<PathBuf>);

impl Variant {
    pub(crate) fn settings(self) -> Outcome<Settings> {
        let mut settings = Settings::new();
        Self(settings.options, settings.ruleset, settings.defs) = self;
        settings.read_defs().map_err(Failure::System)?;
        Ok(settings)
    }
}

fn backend_named(name: &str) -> Outcome<Backend> {
    match name {
        "auto" => Ok(Backend::Auto),
        "evaluator" => Ok(Backend::Evaluator),
        "closures" => Ok(Backend::Closures),
        "native" => Ok(Backend::Native),
        _ => Err(Failure::invalid(format!(
            "no back end is called `{name}`; choose from auto, evaluator, closures, native"
        ))),
    }
}

fn as_text(package: &Package) -> Outcome<String> {
    serde_json::to_string(package).map_err(Failure::invalid)
}

pub(crate) fn from_text(package: &str) -> Outcome<Package> {
    serde_json::from_str(package)
        .map_err(|why| Failure::invalid(format!("not a saved game: {why}")))
}

#[pyfunction]
pub(crate) fn bundled_games() -> Vec<&'static str> {
    let of_lud = Source::bundled_games().map(|(_, name)| name);
    of_lud.chain(Source::bundled_gdl_games()).collect()
}

#[pyfunction]
pub(crate) fn load(
    py: Python,
    origin: Origin,
    variant: Variant,
    backend: String,
    position: Option<String>,
) -> PyResult<Game> {
    interruptibly(py, Some(1), move |_| {
        let settings = variant.settings()?.backend(backend_named(&backend)?);
        let settings = position.into_iter().fold(settings, Settings::position);
        let rules = gdc::Game::compile(&origin.read(&settings)?, &settings)?;
        Ok(Game::new(Package::of(&rules, &settings), rules, backend))
    })
}

/// For each game, its package or else why it has none.
#[pyfunction]
pub(crate) fn pack(
    py: Python,
    origins: Vec<Origin>,
    variant: Variant,
) -> PyResult<Vec<(Option<String>, Option<String>)>> {
    interruptibly(py, None, move |budget| {
        let settings = variant.settings()?;
        let pack = |origin: Origin| {
            go_on(&budget)?;
            as_text(&Package::new(&origin.read(&settings)?, &settings)?)
        };
        Ok(origins.into_par_iter().map(pack).map(either).collect())
    })
}

pub(crate) fn either<T>(outcome: Outcome<T>) -> (Option<T>, Option<String>) {
    outcome.map_or_else(|why| (None, Some(why.summary())), |it| (Some(it), None))
}

#[pyfunction]
pub(crate) fn unpack(py: Python, package: String, backend: String) -> PyResult<Game> {
    interruptibly(py, Some(1), move |_| {
        let package = from_text(&package)?;
        let rules = package.compile(backend_named(&backend)?)?;
        Ok(Game::new(package, rules, backend))
    })
}

#[pyclass(frozen, module = "gdc")]
pub(crate) struct Game {
    pub(crate) rules: gdc::Game,
    package: Package,
    backend: String,
    /// Its actions have been numbered.
    is_ready: OnceLock<()>,
    /// One for each game of a match that has been drawn.
    artists: Mutex<Vec<Arc<Artist>>>,
}

impl Game {
    fn new(package: Package, rules: gdc::Game, backend: String) -> Self {
        Self {
            rules,
            package,
            backend,
            is_ready: OnceLock::new(),
            artists: Mutex::default(),
        }
    }

    /// Numbering the actions may take a second, the first time.
    pub(crate) fn actions(&self, py: Python) -> PyResult<&ActionSpace> {
        if self.is_ready.get().is_none() {
            let rules = self.rules.clone();
            interruptibly(py, Some(1), move |_| Ok(rules.actions().map(drop)?))?;
            self.is_ready.get_or_init(|| ());
        }
        Ok(self.rules.actions().map_err(Failure::from)?)
    }

    pub(crate) fn artist(&self, position: &Position) -> Outcome<Arc<Artist>> {
        let mut artists = self.artists.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(artist) = artists.iter().find(|artist| artist.can_draw(position)) {
            return Ok(Arc::clone(artist));
        }
        let artist = Arc::new(Artist::new(position, &Design::default()).map_err(Failure::Invalid)?);
        artists.push(Arc::clone(&artist));
        Ok(artist)
    }
}

/// The cap on the length of a game.
pub(crate) fn cap(max_plies: Option<usize>) -> Outcome<usize> {
    match max_plies {
        Some(0) => Err(Failure::invalid("max_plies must be at least 1")),
        _ => Ok(max_plies.unwrap_or(usize::MAX)),
    }
}

#[pymethods]
impl Game {
    #[getter]
    fn name(&self) -> &str {
        self.rules.name()
    }

    #[getter]
    fn num_players(&self) -> usize {
        self.rules.players()
    }

    #[getter]
    fn num_actions(&self, py: Python) -> PyResult<usize> {
        Ok(self.actions(py)?.count())
    }

    #[getter]
    fn max_chance_outcomes(&self, py: Python) -> PyResult<usize> {
        Ok(self.actions(py)?.chance_outcomes())
    }

    #[getter]
    fn max_plies(&self) -> usize {
        let choosers = match self.rules.is_simultaneous() {
            true => self.rules.players(),
            false => 1,
        };
        self.rules.length_limit().end() * choosers * self.rules.programs().count()
    }

    #[getter]
    fn observation_shape<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.rules.observations().shape())
    }

    #[getter]
    fn observation_planes(&self) -> Vec<&str> {
        self.rules.observations().planes().collect()
    }

    #[getter]
    fn observation_sites(&self) -> &[String] {
        self.rules.observations().sites()
    }

    #[getter]
    fn binary_planes(&self) -> Vec<bool> {
        self.rules.observations().are_binary().collect()
    }

    #[getter]
    fn has_chance(&self) -> bool {
        self.rules.has_chance()
    }

    #[getter]
    fn has_secrets(&self) -> bool {
        self.rules.hides_information()
    }

    #[getter]
    fn has_payoffs(&self) -> bool {
        self.rules.has_payoffs()
    }

    #[getter]
    fn has_teams(&self) -> bool {
        self.rules.has(gdc::engine::schema::Features::TEAMS)
    }

    #[getter]
    fn is_simultaneous(&self) -> bool {
        self.rules.is_simultaneous()
    }

    #[getter]
    fn concepts<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let rules = self.rules.clone();
        crate::record(
            py,
            &interruptibly(py, Some(1), move |_| Ok(rules.concepts()))?,
        )
    }

    #[getter]
    fn _package(&self) -> PyResult<String> {
        Ok(as_text(&self.package)?)
    }

    fn action_name(&self, py: Python, action: i64) -> PyResult<String> {
        let space = self.actions(py)?;
        let name = action.try_into().ok().and_then(|action| space.name(action));
        Ok(name.ok_or_else(|| {
            let last = space.count() - 1;
            Failure::Illegal(format!(
                "there is no action {action}; they go from 0 to {last}"
            ))
        })?)
    }

    #[pyo3(signature = (seed=None, *, chance="sampled", max_plies=None))]
    fn start(
        this: &Bound<Self>,
        seed: Option<u64>,
        chance: &str,
        max_plies: Option<usize>,
    ) -> PyResult<State> {
        let (rules, max_plies) = (&this.get().rules, cap(max_plies)?);
        this.get().actions(this.py())?;
        let episode = briefly(|| {
            let episode = match chance {
                "sampled" => Episode::new(rules.start(or_fresh(seed))?)?,
                "explicit" => Episode::explicit(rules)?,
                _ => {
                    return Err(Failure::invalid(format!(
                        "chance is `sampled` or `explicit`, not `{chance}`"
                    )));
                }
            };
            Ok(Box::new(episode.capped(max_plies)))
        })?;
        Ok(State::new(this.clone().unbind(), episode))
    }

    fn __repr__(&self) -> String {
        format!("<gdc.Game {:?}>", self.name())
    }

    fn _repr_svg_(this: &Bound<Self>) -> PyResult<String> {
        Self::start(this, Some(0), "sampled", None)?.svg(this.py(), None)
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.rules.digest() == other.rules.digest()
    }

    fn __hash__(&self) -> u64 {
        self.rules.digest()
    }

    fn __copy__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __deepcopy__(this: Py<Self>, _memo: &Bound<PyAny>) -> Py<Self> {
        this
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (String, &str))> {
        let restore = py.import("gdc._pickles")?.getattr("game")?;
        Ok((restore, (self._package()?, &self.backend)))
    }
}
