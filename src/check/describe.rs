//! From a source to its checked tree.

use std::sync::{Arc, PoisonError};

use gdc_source::{Code, Diagnostic, Diagnostics, Sources};

use super::blame::Blame;
use super::matcher::{Matcher, capitalised};
use super::{Checked, Language, Param, Shape};
use crate::expand::{self, Expanded, Expr};
use crate::syntax::Tree;

/// A description that is right as far as its forms and types go. Only [`check_expanded`] makes one.
#[derive(Debug)]
pub(crate) struct Description {
    pub(crate) sources: Arc<Sources>,
    pub(crate) root: Checked,
    /// The whole file as written, with its metadata.
    pub(crate) trees: Vec<Tree>,
    pub(crate) warnings: Vec<Diagnostic>,
    /// Where play is to start, and the file that says so.
    pub(crate) position: Option<(gdc_source::FileId, expand::Passage)>,
}

impl Description {
    /// The version of Ludii that its metadata names, by its numbers.
    pub(crate) fn version(&self) -> Option<Vec<u32>> {
        let metadata = self.trees.iter().find(|it| it.form("metadata").is_some())?;
        let named = metadata.descendants().find_map(|it| it.form("version"))?;
        let numbers = named.first()?.string()?.split('.');
        numbers.map(|number| number.trim().parse().ok()).collect()
    }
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
        let mut checked = matcher.fit(&expr, shape);
        if checked.is_none() {
            let mut lenient = Matcher::new(language);
            lenient.takes_small_letters = true;
            checked = lenient.fit(&expr, shape);
            if checked.is_some() {
                warn_of_small_letters(&expr, &mut lenient.warnings);
                matcher = lenient;
            }
        }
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
            position: None,
        }),
        None => Err(Diagnostics::new(sources, diagnostics)),
    }
}

/// Checks a lone value, and words no errors.
pub(crate) fn check_value(
    language: &'static Language,
    expr: &Expr,
    shape: Shape,
) -> Option<Checked> {
    let mut matcher = Matcher::new(language);
    matcher.takes_small_letters = true;
    matcher.fit(expr, shape)
}

/// In a description that fits, every bare word but a head is a constant.
fn warn_of_small_letters(expr: &Expr, warnings: &mut Vec<Diagnostic>) {
    for item in &expr.items()[usize::from(expr.head().is_some())..] {
        let word = item
            .word()
            .filter(|word| !matches!(*word, "true" | "false"));
        match word.map(|word| (word, capitalised(word))) {
            Some((word, constant)) if word != constant => {
                let message = format!("`{word}` is read as the constant `{constant}`");
                Diagnostic::warning(Code::Portability, item.span, message)
                    .did_you_mean(Some(constant))
                    .certain_if(true)
                    .add_to(warnings);
            }
            _ => warn_of_small_letters(item, warnings),
        }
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
