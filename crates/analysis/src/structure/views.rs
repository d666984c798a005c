//! Reading directions and lengths from the text of a rule.

use gdc_engine::board::{Absolute, Directions, Relation, Relative, Sites};
use gdc_engine::{Form, Outline};

/// The last word of a ludeme's head, in lower case, so that `(move Step …)` and `(step …)` are alike.
pub(super) fn verb(node: &Form) -> String {
    node.head
        .rsplit(' ')
        .next()
        .unwrap_or_default()
        .to_lowercase()
}

/// The bare words of a value, through any braces.
pub(super) fn words(value: &Outline) -> Vec<&'static str> {
    match value {
        Outline::Word(word) => vec![word],
        Outline::List(items) => items.iter().flat_map(words).collect(),
        _ => Vec::new(),
    }
}

pub(super) fn number(value: Option<&Outline>) -> Option<i32> {
    if let Outline::Int(number) = value? {
        Some(*number)
    } else {
        None
    }
}

fn absolute(word: &str) -> Option<Absolute> {
    Absolute::VALUES
        .into_iter()
        .find(|direction| direction.name() == word)
}

/// Every direction that a ludeme may follow. `facing` is the way that its piece faces, if that is known and fixed.
pub(super) fn directions(node: &Form, sites: &Sites, facing: Option<Absolute>) -> Directions {
    let written = node
        .args
        .iter()
        .find(|arg| matches!(arg.expects, "Headings" | "Absolute"));
    let Some(written) = written.map(|arg| &arg.value) else {
        return Directions::from_slice(&[Absolute::Adjacent]);
    };
    let (named, relation) = match written.form() {
        None => (words(written), None),
        Some(list) if list.head == "directions" && list.arg("by_site").is_none() => (
            list.arg("directions").map(words).unwrap_or_default(),
            list.arg("of")
                .and_then(|of| absolute(words(of).first()?)?.relation()),
        ),
        Some(_) => (Vec::new(), None),
    };
    let resolve = |word: &str| match absolute(word) {
        Some(direction) => Some(Directions::from_slice(&[direction])),
        None => {
            let relative = Relative::BY_FACING
                .into_iter()
                .find(|known| format!("{known:?}") == word)?;
            Some(sites.resolve(
                &[relative],
                facing?,
                0,
                relation.unwrap_or(Relation::Adjacent),
                None,
            ))
        }
    };
    let resolved: Option<Vec<Directions>> = named.iter().map(|word| resolve(word)).collect();
    resolved
        .filter(|lists| !lists.is_empty())
        .map_or(Directions::from_slice(&[Absolute::All]), |lists| {
            lists.into_iter().flatten().collect()
        })
}
