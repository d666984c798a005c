//! A description with its lists flattened, and a note of what each part mentions.

use std::sync::Arc;

use gdc_engine::Outline;

bitflags::bitflags! {
    /// What occurs somewhere in a term.
    #[derive(Clone, Copy, Debug, Default)]
    pub(super) struct Mentions: u8 {
        /// A region that does not depend on the position.
        const FIXED_REGION = 1;
        const PIECES = 1 << 1;
        /// A site that a move or a loop supplies.
        const VARYING_SITE = 1 << 2;
        /// Something that sets a score, a variable, a player's value or a trigger.
        const WRITING = 1 << 3;
    }
}

/// A ludeme, a constant, a number or a text.
#[derive(Debug, Default)]
pub(super) struct Term {
    /// The ludeme's head, or the constant.
    pub(super) head: &'static str,
    /// The parameter that it fills. The items of a list all fill the list's.
    pub(super) param: &'static str,
    /// The kind that a ludeme gives, such as `Cond`.
    pub(super) kind: &'static str,
    pub(super) number: Option<i32>,
    pub(super) text: Option<Arc<str>>,
    pub(super) parts: Vec<Term>,
    pub(super) mentions: Mentions,
}

impl Term {
    pub(super) fn of(root: &Outline) -> Self {
        let mut whole = Self::default();
        whole.add("", root);
        whole
    }

    fn add(&mut self, param: &'static str, outline: &Outline) {
        let mut term = Self {
            param,
            ..Self::default()
        };
        match outline {
            Outline::List(items) => return items.iter().for_each(|item| self.add(param, item)),
            Outline::Int(number) => term.number = Some(*number),
            Outline::Text(text) => term.text = Some(text.clone()),
            Outline::Word(word) => term.head = word,
            Outline::Form(node) => {
                let is_synonym = matches!(
                    node.head,
                    "equals" | "notEqual" | "lt" | "le" | "gt" | "ge" | "add"
                );
                term.head = if is_synonym { node.name } else { node.head };
                (term.kind, term.mentions) = (node.kind, mentions(term.head));
                node.args
                    .iter()
                    .for_each(|arg| term.add(arg.param, &arg.value));
            }
            _ => {}
        }
        self.mentions |= term.mentions;
        self.parts.push(term);
    }

    pub(super) fn arg(&self, param: &str) -> Option<&Self> {
        self.parts.iter().find(|part| part.param == param)
    }
}

fn mentions(head: &str) -> Mentions {
    match head {
        "sites" | "sites Top" | "sites Bottom" | "sites Left" | "sites Right" | "sites Side"
        | "sites Centre" | "sites Outer" | "sites Corners" => Mentions::FIXED_REGION,
        "sites Occupied" | "who" | "what" => Mentions::PIECES,
        "site" | "to" | "from" | "between" | "last" | "last Between" | "ahead" => {
            Mentions::VARYING_SITE
        }
        "set Score" | "addScore" | "set Var" | "set Value" | "trigger" => Mentions::WRITING,
        _ => Mentions::empty(),
    }
}
