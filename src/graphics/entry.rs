//! The arguments of one entry of `(graphics …)`. Nearly all are optional, so each is known by its type or its label.

use gdc_engine::board::SiteType;
use gdc_engine::graphics::{Image, Pen, Pieces, Rgba};

use super::colours::colour;
use crate::expand::{Expr, Form};

/// No scale, offset or angle is larger, so that a slip cannot make a picture boundless.
const LARGEST: f64 = 720.0;

pub(super) fn int(expr: &Expr) -> Option<i32> {
    match expr.form {
        Form::Int(number) => Some(number),
        _ => None,
    }
}

/// One number, or a list of them.
pub(super) fn ints(expr: &Expr) -> Vec<i32> {
    match &expr.form {
        Form::Braces(items) => items.iter().flat_map(ints).collect(),
        _ => int(expr).into_iter().collect(),
    }
}

pub(super) fn number(expr: &Expr) -> Option<f64> {
    let number = match expr.form {
        Form::Float(number) => f64::from(number),
        _ => int(expr)?.into(),
    };
    Some(number).filter(|number| number.abs() <= LARGEST)
}

pub(super) fn numbers<const N: usize>(list: &Expr) -> Option<[f64; N]> {
    let numbers: Vec<f64> = list.items().iter().filter_map(number).collect();
    numbers.try_into().ok()
}

pub(super) fn text(expr: &Expr) -> Option<&str> {
    match &expr.form {
        Form::Str(text) => Some(text),
        _ => None,
    }
}

pub(super) fn is_true(expr: &Expr) -> bool {
    matches!(&expr.form, Form::Word(word) if word.eq_ignore_ascii_case("true"))
}

fn site_type(word: &str) -> Option<SiteType> {
    let is_named = |on: &SiteType| format!("{on:?}").eq_ignore_ascii_case(word);
    SiteType::VALUES.into_iter().find(is_named)
}

pub(super) struct Entry<'a> {
    args: &'a [Expr],
    /// Its constants, in small letters, since authors write them both ways.
    words: Vec<String>,
    players: i32,
}

impl<'a> Entry<'a> {
    pub(super) fn new(args: &'a [Expr], players: i32) -> Self {
        let words = args.iter().filter_map(Expr::word).map(str::to_lowercase);
        Self {
            args,
            words: words.collect(),
            players,
        }
    }

    fn unlabelled(&self) -> impl Iterator<Item = &'a Expr> + use<'a> {
        self.args.iter().filter(|arg| arg.label.is_none())
    }

    pub(super) fn labelled(&self, name: &str) -> Option<&'a Expr> {
        let is_named = |arg: &&Expr| arg.label.as_ref().is_some_and(|it| *it.name == *name);
        self.args.iter().find(is_named)
    }

    pub(super) fn word(&self, index: usize) -> Option<&str> {
        self.words.get(index).map(String::as_str)
    }

    pub(super) fn has(&self, word: &str) -> bool {
        self.words.iter().any(|written| written == word)
    }

    /// A switch is on unless it says otherwise.
    pub(super) fn is_on(&self) -> bool {
        !self.has("false")
    }

    pub(super) fn texts(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.unlabelled().filter_map(text)
    }

    pub(super) fn labelled_text(&self, name: &str) -> Option<String> {
        self.labelled(name).and_then(text).map(str::to_owned)
    }

    pub(super) fn number(&self) -> Option<f64> {
        self.unlabelled().find_map(number)
    }

    pub(super) fn labelled_number(&self, name: &str) -> Option<f64> {
        self.labelled(name).and_then(number)
    }

    pub(super) fn colour(&self) -> Option<Rgba> {
        self.unlabelled().find_map(colour)
    }

    pub(super) fn labelled_colour(&self, name: &str) -> Option<Rgba> {
        self.labelled(name).and_then(colour)
    }

    pub(super) fn site_type(&self) -> Option<SiteType> {
        self.words.iter().find_map(|word| site_type(word))
    }

    pub(super) fn labelled_site_type(&self, name: &str) -> Option<SiteType> {
        match &self.labelled(name)?.form {
            Form::Word(word) => site_type(word),
            _ => None,
        }
    }

    pub(super) fn list(&self) -> Option<&'a [Expr]> {
        let is_list = |arg: &&Expr| matches!(arg.form, Form::Braces(_));
        self.unlabelled().find(is_list).map(Expr::items)
    }

    pub(super) fn sites(&self) -> Vec<i32> {
        self.unlabelled().flat_map(ints).collect()
    }

    /// A ludeme that gives sites.
    pub(super) fn formula(&self) -> Option<&'a Expr> {
        let is_formula = |arg: &&Expr| arg.head().is_some_and(|head| head != "colour");
        self.unlabelled().find(is_formula)
    }

    pub(super) fn owner(&self) -> Option<i32> {
        self.words.iter().find_map(|word| match word.as_str() {
            "neutral" => Some(0),
            "shared" | "all" => Some(self.players + 1),
            _ => word.strip_prefix('p')?.parse().ok(),
        })
    }

    pub(super) fn pieces(&self) -> Pieces {
        Pieces {
            owner: self.owner(),
            name: self.texts().next().map(str::to_owned),
            state: self.labelled("state").and_then(int),
            value: self.labelled("value").and_then(int),
        }
    }

    pub(super) fn scale(&self, both: Option<f64>) -> [f64; 2] {
        ["scaleX", "scaleY"].map(|axis| {
            let scale = self.labelled_number(axis).or(both);
            scale.unwrap_or(1.0).clamp(0.0, 8.0)
        })
    }

    pub(super) fn pen(&self) -> Pen {
        let any = |part: &str| self.words.iter().any(|word| word.contains(part));
        let width = match () {
            () if any("hidden") => 0.0,
            () if any("thick") => 2.0,
            () => 1.0,
        };
        Pen {
            colour: self.colour(),
            width: width * self.labelled_number("scale").unwrap_or(1.0).clamp(0.0, 8.0),
            is_broken: any("dotted") || any("dashed"),
        }
    }

    /// `name` is that of its figure, where the entry gives one without a label.
    pub(super) fn image(&self, name: Option<&str>) -> Option<Image> {
        let figure = name.map(str::to_owned).or(self.labelled_text("image"));
        let offset = |axis| self.labelled_number(axis).unwrap_or(0.0).clamp(-4.0, 4.0);
        Some(Image {
            is_text: figure.is_none(),
            name: figure.or(self.labelled_text("text"))?,
            fill: self.labelled_colour("fillColour"),
            edge: self.labelled_colour("edgeColour"),
            scale: self.scale(self.labelled_number("scale")),
            degrees: self.labelled_number("rotation").unwrap_or(0.0),
            offset: ["offsetX", "offsetY"].map(offset),
        })
    }
}
