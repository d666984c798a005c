//! `gdc._core`, the compiled part of the Python package. `gdc/_core.pyi` documents it.
//!
//! Invariants: every rule runs through [`work`], so on a stack that is deep enough. Players are seats, from 0.

mod analyses;
mod failure;
mod game;
mod state;
mod vector;
mod work;

use pyo3::prelude::*;

/// Dictionaries, lists and numbers, as JSON would give them.
fn record<'py>(py: Python<'py>, value: &impl serde::Serialize) -> PyResult<Bound<'py, PyAny>> {
    let text = serde_json::to_string(value).map_err(failure::Failure::invalid)?;
    py.import("json")?.call_method1("loads", (text,))
}

#[pymodule]
mod _core {
    use pyo3::exceptions::PyImportError;
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::analyses::{balance, check, matrix, model_path, play, profiles};
    #[pymodule_export]
    use crate::game::{Game, bundled_games, load, pack, unpack};
    #[pymodule_export]
    use crate::state::{State, restore};
    #[pymodule_export]
    use crate::vector::VectorEnv;

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        if cfg!(panic = "abort") {
            return Err(PyImportError::new_err(
                "this build of gdc would abort Python on a panic; build it with maturin or pip",
            ));
        }
        module.add("__version__", env!("CARGO_PKG_VERSION"))?;
        module.add("ACTIONS_VERSION", gdc::ActionSpace::VERSION)?;
        module.add("OBSERVATIONS_VERSION", gdc::ObservationSpace::VERSION)
    }
}
