//! Reading directions and lengths from the text of a rule.

use crate::board::{Absolute, Directions, Relation, Relative, Sites};
use crate::check::{Checked, Node, Value};

/// The last word of a ludeme's head, in lower case, so that `(move Step …)` and `(step …)` are alike.
pub(super) fn verb(node: &Node) -> String {
    node.head.rsplit(' ').next().unwrap_or_default().to_lowercase()
}

/// The bare words of a value, through any braces.
pub(super) fn words(value: &Checked) -> Vec<&'static str> {
    match value.written() {
        Value::Keyword(word, _) => vec![word],
        Value::List(items) => items.iter().flat_map(words).collect(),
        _ => Vec::new(),
    }
}

pub(super) fn number(value: Option<&Checked>) -> Option<i32> {
    if let Value::Int(number) = value?.written() { Some(*number) } else { None }
}

fn absolute(word: &str) -> Option<Absolute> {
    Absolute::VALUES.into_iter().find(|direction| direction.name() == word)
}

/// Every direction that a ludeme may follow. `facing` is the way that its piece faces, if that is known and fixed.
pub(super) fn directions(node: &Node, sites: &Sites, facing: Option<Absolute>) -> Directions {
    use crate::check::{Arg, Shape};
    let is_direction = |shape: &Shape| match shape {
        Shape::Optional(Shape::Kind(kind)) | Shape::Kind(kind) => kind.name == "Headings",
        Shape::Optional(Shape::Keywords(keywords)) | Shape::Keywords(keywords) => keywords.name == "Absolute",
        _ => false,
    };
    let written =
        node.ludeme.params.iter().zip(&node.args).find(|(param, arg)| is_direction(&param.shape) && !arg.is_absent());
    let Some((_, written)) = written else { return Directions::from_slice(&[Absolute::Adjacent]) };
    let (named, relation) = match written.node() {
        None => (words(written), None),
        Some(list) if list.head == "directions" && list.arg("by_site").is_none() => (
            list.arg("directions").map(words).unwrap_or_default(),
            list.arg("of").and_then(|of| absolute(words(of).first()?)?.relation()),
        ),
        Some(_) => (Vec::new(), None),
    };
    let Shape::Keywords(relatives) = Relative::SHAPE else { return Directions::new() };
    let resolve = |word: &str| match absolute(word) {
        Some(direction) => Some(Directions::from_slice(&[direction])),
        None => {
            let relative = *Relative::BY_FACING.get(relatives.words.iter().position(|&known| known == word)?)?;
            Some(sites.resolve(&[relative], facing?, 0, relation.unwrap_or(Relation::Adjacent), None))
        }
    };
    let resolved: Option<Vec<Directions>> = named.iter().map(|word| resolve(word)).collect();
    resolved
        .filter(|lists| !lists.is_empty())
        .map_or(Directions::from_slice(&[Absolute::All]), |lists| lists.into_iter().flatten().collect())
}
