//! From a source to its checked tree.

use std::sync::{Arc, PoisonError};

use gdc_source::{Diagnostic, Diagnostics, Sources};

use super::blame::Blame;
use super::matcher::Matcher;
use super::{Checked, Language, Param, Shape};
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
pub(crate) fn check_expanded(
    language: &'static Language,
    expanded: Expanded,
    shape: Shape,
) -> Result<Description, Diagnostics> {
    let Expanded {
        sources,
        trees,
        defines,
        root,
        mut diagnostics,
        ..
    } = expanded;
    let root = root.and_then(|expr| {
        let mut matcher = Matcher::new(language);
        let checked = matcher.fit(&expr, shape);
        match checked {
            Some(_) => diagnostics.append(&mut matcher.warnings),
            None => Blame::new(matcher, &sources, &defines, &mut diagnostics).explain(&expr, shape),
        }
        checked
    });
    match root.filter(|_| !diagnostics.iter().any(Diagnostic::is_error)) {
        Some(root) => Ok(Description {
            sources: Arc::new(sources),
            root,
            trees,
            warnings: diagnostics,
        }),
        None => Err(Diagnostics::new(sources, diagnostics)),
    }
}

impl Language {
    /// A parameter's default, which is checked on first use. A test checks them all.
    pub(crate) fn default_of(&'static self, param: &'static Param) -> Checked {
        let key = std::ptr::from_ref(param).addr();
        if let Some(known) = self
            .defaults
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .get(&key)
        {
            return known.clone();
        }
        let text = param.default.unwrap_or_default();
        let checked =
            expand::literal(text).and_then(|expr| Matcher::new(self).fit(&expr, param.shape));
        let checked = checked
            .unwrap_or_else(|| panic!("`{text}` is no valid default for `{}`", param.name()));
        self.defaults
            .write()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(key, checked.clone());
        checked
    }
}
