//! Sites, pieces and values in words. What is hidden from the player who asks stays so.

use gdc_board::SiteType;
use gdc_ir::schema::{Features, Place, Tally};
use gdc_ir::{Field, NodeId, Op, Program, TurnField};
use gdc_runtime::{Move, Value};
use gdc_source::{Sources, Span};

use crate::StateView;
use crate::position::{move_name, place_name, site_name};

/// Of a longer quotation, only so many characters are given.
const QUOTED: usize = 60;
/// Of a longer list, only so many items are given.
const LISTED: usize = 8;

/// What a number stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// Nothing but itself.
    Number,
    /// A site of the type played on.
    Site,
    /// A player, nobody or everybody.
    Player,
    /// A kind of piece.
    Piece,
}

impl Unit {
    /// That of a number, or of the items of a set or a list, as far as the node shows it.
    pub fn of(program: &Program, id: NodeId) -> Unit {
        use TurnField::*;
        let node = program.node(id);
        match &node.op {
            Op::Players(_) | Op::Turn(Mover | Next | Prev) => Unit::Player,
            _ if node.ty == gdc_ir::Type::Set => Unit::Site,
            Op::Turn(LastFrom | LastTo | TouchedFrom | TouchedTo | OriginOfTurn) => Unit::Site,
            Op::Cell(Field::Who, _) | Op::CellAt(Field::Who, _) => Unit::Player,
            Op::Cell(Field::What, _) | Op::CellAt(Field::What, _) => Unit::Piece,
            Op::Local(local) => match local.name {
                "from" | "to" | "between" | "site" => Unit::Site,
                "player" => Unit::Player,
                _ => Unit::Number,
            },
            Op::Nth | Op::Convert => Unit::of(program, node.args[0]),
            Op::Let(_) | Op::Do | Op::If => Unit::of(program, node.args[1]),
            _ => Unit::Number,
        }
    }
}

/// "a", "a and b", "a, b and c"
pub(super) fn joined(items: impl IntoIterator<Item = String>) -> String {
    let mut items: Vec<String> = items.into_iter().collect();
    if items.len() > LISTED + 1 {
        let more = items.drain(LISTED..).count();
        items.push(format!("{more} more"));
    }
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} and {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

#[derive(Clone, Copy)]
pub(super) struct Words<'a> {
    pub(super) view: StateView<'a>,
    /// 0 for one who sees everything.
    pub(super) viewer: i32,
    pub(super) sources: &'a Sources,
}

impl Words<'_> {
    /// The author's text on one line, in backticks.
    pub(super) fn quote(self, span: Span) -> String {
        let file = self.sources.file(span.file);
        let text = file.and_then(|file| file.text().get(span.range()));
        let code = (text.unwrap_or_default().lines()).flat_map(|line| {
            let code = line.split_once("//").map_or(line, |(code, _)| code);
            code.split_whitespace()
        });
        let text = code.take(QUOTED).collect::<Vec<_>>().join(" ");
        let text = text
            .replace(" )", ")")
            .replace("{ ", "{")
            .replace(" }", "}");
        match text.char_indices().nth(QUOTED) {
            Some((at, _)) => format!("`{} ...`", text[..at].trim_end()),
            None => format!("`{text}`"),
        }
    }

    pub(super) fn site(self, on: SiteType, site: i32) -> String {
        match self.place(on, site) {
            Some(_) => site_name(self.view.schema, on, site as usize).to_string(),
            None => format!("{site} (no site)"),
        }
    }

    pub(super) fn place(self, on: SiteType, site: i32) -> Option<Place> {
        let layer = self.view.schema.layout.layer(on);
        layer.has(site).then(|| layer.place(site))
    }

    pub(super) fn is_secret(self, on: SiteType, site: i32) -> bool {
        (self.place(on, site)).is_some_and(|place| self.view.has_secret(place, self.viewer))
    }

    /// "Disc1", "3 Seed" or "Disc2 on Disc1"; `None` if the place is empty.
    fn pieces(self, place: Place) -> Option<String> {
        let StateView { schema, state } = self.view;
        if self.viewer > 0 && self.view.has_secret(place, self.viewer) {
            return Some("something hidden".to_owned());
        }
        let top = Some(state.top(place)).filter(|top| top.count != 0)?;
        let name = |what: u16| schema.piece(what.into()).map(|piece| piece.name.clone());
        let Some(own) = name(top.what) else {
            return Some("part of a piece".to_owned());
        };
        let pile = if schema.has(Features::STACKING) {
            let stack = state.stack(place).rev().filter_map(|slot| name(slot.what));
            stack.take(LISTED).collect::<Vec<_>>().join(" on ")
        } else if top.count > 1 {
            format!("{} {own}", top.count)
        } else {
            own
        };
        let marks = [
            ("state", top.state),
            ("rotation", top.rotation.into()),
            ("value", top.value),
        ];
        let marks = marks.into_iter().filter(|mark| mark.1 > 0);
        let marks = joined(marks.map(|(name, number)| format!("{name} {number}")));
        Some(match marks.is_empty() {
            true => pile,
            false => format!("{pile} ({marks})"),
        })
    }

    /// "is empty" or "holds Disc1"
    pub(super) fn contents(self, on: SiteType, site: i32) -> String {
        match self.place(on, site).map(|place| self.pieces(place)) {
            Some(Some(pieces)) => format!("holds {pieces}"),
            Some(None) => "is empty".to_owned(),
            None => "is off the board".to_owned(),
        }
    }

    /// "C1 is empty", or "C1 is not empty: it holds Disc1"
    pub(super) fn vacancy(self, on: SiteType, site: i32) -> String {
        match self.place(on, site).map(|place| self.pieces(place)) {
            Some(Some(pieces)) => {
                format!("{} is not empty: it holds {pieces}", self.site(on, site))
            }
            Some(None) => format!("{} is empty", self.site(on, site)),
            None => "the site is off the board".to_owned(),
        }
    }

    pub(super) fn number(self, unit: Unit, number: i32) -> String {
        let schema = self.view.schema;
        match unit {
            Unit::Site => self.site(schema.board.default_type, number),
            Unit::Player if number == 0 => "0 (nobody)".to_owned(),
            Unit::Player if (1..=schema.players).contains(&number) => format!("P{number}"),
            Unit::Piece if let Some(piece) = schema.piece(number) => piece.name.clone(),
            _ => number.to_string(),
        }
    }

    pub(super) fn value(self, unit: Unit, value: &Value) -> String {
        match value {
            &Value::Int(number) => self.number(unit, number),
            Value::Bool(holds) => holds.to_string(),
            Value::Numbers(numbers) if numbers.is_empty() => "empty".to_owned(),
            Value::Numbers(numbers) => joined(numbers.iter().map(|&each| self.number(unit, each))),
            _ => String::new(),
        }
    }

    pub(super) fn name(self, made: &Move) -> String {
        let shown = crate::Move::labelled(made.label, made.sites, made.levels);
        move_name(self.view.schema, shown)
    }

    /// How the sites and the scores differ in a later position.
    pub(super) fn changes(self, after: Words) -> Vec<String> {
        let (schema, mut groups) = (self.view.schema, Vec::<(_, Vec<String>)>::new());
        let is_die = |place: Place| schema.die_register(place.into()).is_some();
        for place in (0..schema.layout.places() as Place).filter(|&place| !is_die(place)) {
            let now = after.pieces(place);
            if now != self.pieces(place) {
                match groups.iter_mut().find(|(pieces, _)| *pieces == now) {
                    Some((_, sites)) => sites.push(place_name(schema, place)),
                    None => groups.push((now, vec![place_name(schema, place)])),
                }
            }
        }
        groups.sort_by_key(|(pieces, _)| pieces.is_some());
        let sites = groups.into_iter().map(|(pieces, sites)| match pieces {
            Some(pieces) => format!("leaves {pieces} on {}", joined(sites)),
            None => format!("empties {}", joined(sites)),
        });
        let scores = (1..=schema.players).filter_map(|player| {
            let [was, is] = [self, after].map(|it| it.view.state.tally(Tally::Score, player));
            (was != is).then(|| format!("takes P{player}'s score from {was} to {is}"))
        });
        sites.chain(scores).collect()
    }
}
