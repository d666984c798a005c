//! Expands `(metadata ...)`, on request only: it never affects play, so its faults are never errors.

use super::defines::Defines;
use super::options::Selection;
use super::{Context, Expr, Form, finish};
use crate::syntax::Tree;

/// The metadata that applies under the chosen options, less any entry that cannot be expanded.
pub(super) fn expand(
    cx: &mut Context,
    tree: &Tree,
    selection: &Selection,
    defines: &mut Defines,
) -> Option<Expr> {
    let (reported, gaps) = (cx.diagnostics.len(), std::mem::take(&mut cx.gaps));
    let expanded = selection
        .apply(cx, std::slice::from_ref(tree))
        .and_then(|trees| defines.expand_file(cx, &trees))
        .and_then(|trees| finish::finish(cx, &trees, Some(selection)));
    cx.diagnostics.truncate(reported);
    cx.gaps = gaps;
    prune(expanded.ok()?, selection).pop()
}

/// Resolves each `(useFor "Category/Item" ...)`, and drops each call with a faulty argument.
fn prune(items: Vec<Expr>, selection: &Selection) -> Vec<Expr> {
    let in_force = |expr: &Expr| matches!(&expr.form, Form::Str(name) if selection.includes(name));
    let mut kept = Vec::new();
    for item in items {
        let is_conditional = item.head() == Some("useFor");
        let form = match item.form {
            Form::Call(mut parts) if is_conditional && parts.len() >= 2 => {
                let needs = &parts[1];
                if in_force(needs)
                    || matches!(&needs.form, Form::Braces(all) if all.iter().all(in_force))
                {
                    kept.extend(prune(parts.split_off(2), selection));
                }
                continue;
            }
            Form::Call(parts) if parts.iter().any(|part| matches!(part.form, Form::Error)) => {
                continue;
            }
            Form::Error => continue,
            Form::Call(parts) => Form::Call(prune(parts, selection)),
            Form::Braces(parts) => Form::Braces(prune(parts, selection)),
            token => token,
        };
        kept.push(Expr { form, ..item });
    }
    kept
}
