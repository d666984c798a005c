//! Answers what the engine and the analyses ask about the text of a game.

use std::sync::{Arc, OnceLock};

use gdc_engine::graphics::Graphics;
use gdc_engine::{Argument, Concepts, Form, Outline, mix};
use gdc_ir::Origin;
use gdc_source::{Sources, Span};
use xxhash_rust::xxh3::xxh3_64;

use crate::check::{Checked, Description, Param, Shape, Value};
use crate::concepts;
use crate::graphics::Variant;
use crate::ludemes::{Arg, Lowering, Root};

pub(super) struct LudDescription {
    pub(super) checked: Description,
    pub(super) lowering: Lowering,
    players: i32,
    /// What it was compiled with.
    pub(super) settings: crate::Settings,
    /// Most games are compiled only to be checked or played, and never need it.
    outline: OnceLock<Outline>,
    variant: Variant,
    graphics: OnceLock<Option<Graphics>>,
}

impl LudDescription {
    pub(super) fn new(
        checked: Description,
        lowering: Lowering,
        players: i32,
        variant: Variant,
        settings: crate::Settings,
    ) -> Self {
        Self {
            checked,
            lowering,
            players,
            settings,
            outline: OnceLock::new(),
            variant,
            graphics: OnceLock::new(),
        }
    }
}

impl gdc_engine::Description for LudDescription {
    fn sources(&self) -> &Arc<Sources> {
        &self.checked.sources
    }

    fn span(&self, origin: Option<Origin>) -> Span {
        self.lowering.span(origin)
    }

    fn fingerprint(&self) -> u64 {
        fingerprint(&self.checked.root)
    }

    fn graphics(&self) -> Option<&Graphics> {
        let read = || self.variant.graphics(&self.checked);
        self.graphics.get_or_init(read).as_ref()
    }

    fn outline(&self) -> &Outline {
        self.outline
            .get_or_init(|| outline(&self.checked.root).unwrap_or(Outline::List(Vec::new())))
    }

    fn concepts(&self) -> Concepts {
        concepts::of_description(&self.checked, Root::SHAPE, self.players)
    }
}

/// Saved models hold it, so it must not change, and nor must how a [`Value`] is debugged. A parameter that a
/// ludeme has gained since counts only where it is used.
pub(crate) fn fingerprint(checked: &Checked) -> u64 {
    let (written, parts): (String, Vec<&Checked>) = match checked.written() {
        Value::List(items) => (String::new(), items.iter().collect()),
        Value::Node(node) => {
            let args = node.ludeme.params.iter().zip(&node.args);
            let kept = args.filter(|(param, arg)| param.since.is_none() || !arg.is_absent());
            (node.head.to_owned(), kept.map(|(_, arg)| arg).collect())
        }
        token => (format!("{token:?}"), Vec::new()),
    };
    parts
        .into_iter()
        .map(fingerprint)
        .fold(xxh3_64(written.as_bytes()), mix)
}

/// `None` for an argument that was left out.
fn outline(checked: &Checked) -> Option<Outline> {
    Some(match &checked.value {
        Value::Absent => return None,
        Value::Alternative(_, inner) => return outline(inner),
        &Value::Int(number) => Outline::Int(number),
        &Value::Float(number) => Outline::Float(number),
        &Value::Bool(truth) => Outline::Bool(truth),
        Value::Str(text) => Outline::Text(Arc::clone(text)),
        Value::Keyword(word, _) => Outline::Word(word),
        Value::List(items) => Outline::List(items.iter().filter_map(outline).collect()),
        Value::Node(node) => Outline::Form(Form {
            head: node.head,
            name: node.ludeme.head(),
            kind: node.ludeme.returns.name,
            args: node
                .ludeme
                .params
                .iter()
                .zip(&node.args)
                .filter_map(argument)
                .collect(),
            span: node.span,
        }),
    })
}

fn argument((param, written): (&Param, &Checked)) -> Option<Argument> {
    let expects = match &param.shape {
        Shape::Optional(Shape::Kind(kind)) | Shape::Kind(kind) => kind.name,
        Shape::Optional(Shape::Keywords(set)) | Shape::Keywords(set) => set.name,
        _ => "",
    };
    Some(Argument {
        param: param.name(),
        expects,
        value: outline(written)?,
    })
}
