//! From a source to its checked tree.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, PoisonError, RwLock};

use gdc_source::{Diagnostic, Diagnostics, Sources};

use super::blame::Blame;
use super::matcher::Matcher;
use super::{Checked, Param, Shape};
use crate::expand::{self, Expanded};
use crate::syntax::Tree;

/// A description that is right as far as its forms and types go. Only [`check_expanded`] makes one.
#[derive(Debug)]
pub(crate) struct Description {
    pub(crate) sources: Arc<Sources>,
    pub(crate) root: Checked,
    /// The whole file as written, with its metadata.
    pub(crate) trees: Vec<Tree>,
    pub(crate) warnings: Vec<Diagnostic>,
}

/// Checks what has been expanded.
pub(crate) fn check_expanded(expanded: Expanded, shape: Shape) -> Result<Description, Diagnostics> {
    let Expanded { sources, trees, defines, root, mut diagnostics, .. } = expanded;
    let root = root.and_then(|expr| {
        let mut matcher = Matcher::default();
        let checked = matcher.fit(&expr, shape);
        match checked {
            Some(_) => diagnostics.append(&mut matcher.warnings),
            None => Blame::new(matcher, &sources, &defines, &mut diagnostics).explain(&expr, shape),
        }
        checked
    });
    match root.filter(|_| !diagnostics.iter().any(Diagnostic::is_error)) {
        Some(root) => Ok(Description { sources: Arc::new(sources), root, trees, warnings: diagnostics }),
        None => Err(Diagnostics::new(sources, diagnostics)),
    }
}

/// A parameter's default, which is checked on first use. A test checks them all.
pub(crate) fn default_of(param: &'static Param) -> Checked {
    static DEFAULTS: LazyLock<RwLock<HashMap<usize, Checked>>> = LazyLock::new(RwLock::default);
    let key = std::ptr::from_ref(param).addr();
    if let Some(known) = DEFAULTS.read().unwrap_or_else(PoisonError::into_inner).get(&key) {
        return known.clone();
    }
    let text = param.default.unwrap_or_default();
    let checked = expand::literal(text).and_then(|expr| Matcher::default().fit(&expr, param.shape));
    let checked = checked.unwrap_or_else(|| panic!("`{text}` is no valid default for `{}`", param.name()));
    DEFAULTS.write().unwrap_or_else(PoisonError::into_inner).insert(key, checked.clone());
    checked
}
