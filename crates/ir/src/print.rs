//! A program as text, for people to read.

use std::collections::HashMap;
use std::fmt::Write;

use gdc_board::SiteType;

use crate::schema::{List, Register};
use crate::{
    Arith, Comparison, Footprint, Footprints, Geometry, Kernel, Local, NodeId, Op, Origin, Program,
    TurnField, Type, Verb,
};

const WIDTH: usize = 100;

/// A node that is used twice is written out twice if it is no longer than this, and otherwise given a name.
const SHORT: usize = 48;

/// A longer run of numbers is cut short.
const NUMBERS_SHOWN: usize = 12;

impl Program {
    /// Each entry point and function, as a tree in brackets. `source` says where an origin is, or that it is the same
    /// place as far as a reader cares.
    pub fn print(&self, source: &dyn Fn(Origin) -> String) -> String {
        let mut uses = vec![0u32; self.nodes.len()];
        self.nodes
            .iter()
            .flat_map(|node| &node.args)
            .for_each(|arg| uses[arg.0 as usize] += 1);
        let mut printer = Printer {
            program: self,
            source,
            uses,
            lines: Vec::new(),
            names: HashMap::new(),
            shared: Vec::new(),
        };
        for id in (0..self.nodes.len() as u32).map(NodeId) {
            let line = printer.on_one_line(id);
            printer.lines.push(line);
        }
        let (footprints, mut text) = (Footprints::of(self), String::new());
        for (index, (name, body)) in self.roots().enumerate() {
            let number = index
                .checked_sub(4)
                .map_or(String::new(), |number| format!("@{number} "));
            _ = writeln!(text, "{number}{name}:{}", summary(self, &footprints[body]));
            printer.write(&mut text, body, 1, "");
            while let Some(shared) = printer.shared.pop() {
                _ = write!(text, "\n  where ${} =\n", printer.names[&shared]);
                printer.write(&mut text, shared, 2, "");
            }
            text.push_str("\n\n");
        }
        text.truncate(text.len() - 1);
        if let Some(logic) = &self.schema.logic {
            _ = write!(text, "\nnet:\n{logic}");
        }
        text
    }
}

struct Printer<'a> {
    program: &'a Program,
    source: &'a dyn Fn(Origin) -> String,
    uses: Vec<u32>,
    /// By node, if it fits on one.
    lines: Vec<Option<String>>,
    names: HashMap<NodeId, usize>,
    /// Those that have been named, but not yet written.
    shared: Vec<NodeId>,
}

impl<'a> Printer<'a> {
    fn is_named(&self, id: NodeId) -> bool {
        self.uses[id.0 as usize] > 1
            && self.lines[id.0 as usize]
                .as_ref()
                .is_none_or(|line| line.len() > SHORT)
    }

    /// An `if` with nothing to do otherwise is written `when`, without that.
    fn shown_args(&self, id: NodeId) -> &'a [NodeId] {
        let node = self.program.node(id);
        let is_nothing = |id: NodeId| {
            self.program.node(id).op == Op::Seq && self.program.node(id).args.is_empty()
        };
        if node.op == Op::If && is_nothing(node.args[2]) {
            &node.args[..2]
        } else {
            &node.args
        }
    }

    fn on_one_line(&self, id: NodeId) -> Option<String> {
        let node = self.program.node(id);
        let mut line = self.head(id);
        if node.args.is_empty() {
            let is_one_item = !line.contains(' ') || matches!(node.op, Op::Numbers(_));
            return Some(if is_one_item {
                line
            } else {
                format!("({line})")
            });
        }
        for &arg in self.shown_args(id) {
            line = format!(
                "{line} {}",
                self.lines[arg.0 as usize]
                    .as_ref()
                    .filter(|_| !self.is_named(arg))?
            );
        }
        (line.len() < WIDTH).then(|| format!("({line})"))
    }

    fn fitting(&mut self, id: NodeId, room: usize) -> Option<String> {
        if !self.is_named(id) {
            return self.lines[id.0 as usize]
                .clone()
                .filter(|line| line.len() <= room);
        }
        let next = self.names.len() + 1;
        let name = self.names.entry(id).or_insert_with(|| {
            self.shared.insert(0, id);
            next
        });
        Some(format!("${name}"))
    }

    /// `outer` is the place in the source that was last shown.
    fn write(&mut self, text: &mut String, id: NodeId, depth: usize, outer: &str) {
        let (node, indent) = (self.program.node(id), "  ".repeat(depth));
        let room = WIDTH.saturating_sub(indent.len()).max(SHORT);
        let place = self.program.origin(id).map_or(String::new(), self.source);
        if !place.is_empty() && place != outer {
            _ = writeln!(text, "{indent}; {place}");
        }
        if let Some(line) = self.lines[id.0 as usize]
            .as_ref()
            .filter(|line| line.len() <= room || node.args.is_empty())
        {
            _ = write!(text, "{indent}{line}");
            return;
        }
        // The arguments that say what a node is about stay beside it, if they are short.
        let (mut line, mut args) = (format!("({}", self.head(id)), self.shown_args(id));
        while let [first, rest @ ..] = args
            && !rest.is_empty()
            && !matches!(
                node.op,
                Op::Seq | Op::FirstNonEmpty | Op::All | Op::Any | Op::Do
            )
            && !matches!(self.program.node(*first).ty, Type::Moves | Type::Effect)
            && let Some(short) = self.fitting(*first, room.saturating_sub(line.len() + 1))
        {
            (line, args) = (format!("{line} {short}"), rest);
        }
        _ = write!(text, "{indent}{line}");
        for &arg in args {
            text.push('\n');
            match self.is_named(arg).then(|| self.fitting(arg, 0)).flatten() {
                Some(name) => _ = write!(text, "{indent}  {name}"),
                None => self.write(
                    text,
                    arg,
                    depth + 1,
                    if place.is_empty() { outer } else { &place },
                ),
            }
        }
        text.push(')');
    }

    fn head(&self, id: NodeId) -> String {
        let (node, schema) = (self.program.node(id), &self.program.schema);
        let on = |on: &SiteType| {
            if *on == schema.board.default_type {
                String::new()
            } else {
                format!(" {on:?}")
            }
        };
        let both = |[from, to]: &[SiteType; 2]| {
            if from == to {
                on(from)
            } else {
                format!(" {from:?} {to:?}")
            }
        };
        let name = words(&format!("{:?}", node.op));
        match &node.op {
            Op::Int(number) => number.to_string(),
            Op::Real(bits) => format!("{:?}", f32::from_bits(*bits)),
            Op::Direction(direction) => direction.name().to_owned(),
            Op::Bool(holds) => holds.to_string(),
            Op::Arith(op) => symbol(*op).to_owned(),
            Op::RealArith(op) => format!("real-{}", words(&format!("{op:?}"))),
            Op::Reduce(op) => format!("reduce {}", symbol(*op)),
            Op::Compare(comparison) => sign(*comparison).to_owned(),
            Op::Lookup(table) => format!("look-up {:?}", table.name),
            Op::Clamp([least, greatest]) => format!("clamp {least}..{greatest}"),
            Op::Numbers(numbers) if node.ty == Type::Set => format!("{{{}}}", runs(numbers)),
            Op::Numbers(numbers) => format!("[{}]", runs(numbers)),
            Op::Row(rows) => {
                let all: Vec<String> = rows.iter().map(|row| format!("[{}]", runs(row))).collect();
                let is_short = all.iter().map(String::len).sum::<usize>() < WIDTH / 2;
                if is_short {
                    format!("row {}", all.concat())
                } else {
                    format!("row-of-{}", rows.len())
                }
            }
            Op::If if self.shown_args(id).len() == 2 => "when".to_owned(),
            Op::Turn(TurnField::Number) => "turn-number".to_owned(),
            Op::StoreTurn(TurnField::Number) => "store turn-number".to_owned(),
            Op::Convert => format!("to-{}", words(&format!("{:?}", node.ty))),
            Op::Seq if node.args.is_empty() => "nothing".to_owned(),
            Op::Turn(field) => words(&format!("{field:?}")),
            Op::Players(standing) => format!("{}-players", words(&format!("{standing:?}"))),
            Op::Tally(tally) => words(&format!("{tally:?}")),
            Op::Cell(field, site_type) => {
                format!("{}{}", words(&format!("{field:?}")), on(site_type))
            }
            Op::CellAt(field, site_type) => {
                format!("{}-at-level{}", words(&format!("{field:?}")), on(site_type))
            }
            Op::Hidden(aspect, site_type) => format!("hidden {aspect:?}{}", on(site_type)),
            Op::Plane(plane, site_type) => {
                format!("sites-{}{}", words(&format!("{plane:?}")), on(site_type))
            }
            Op::Board(geometry, site_type) => format!("{}{}", table(geometry), on(site_type)),
            Op::Register(register) | Op::StoreRegister(register) => {
                format!("{name} {}", register_name(*register))
            }
            Op::Stored(list) => list_name(*list),
            Op::StoreList(list) => format!("store {}", list_name(*list)),
            Op::StoreTurn(field) => format!("store {}", words(&format!("{field:?}"))),
            Op::StorePlayer(standing) => format!("store {}", words(&format!("{standing:?}"))),
            Op::StoreTally(tally) => format!("store {}", words(&format!("{tally:?}"))),
            Op::Local(local) => local_name(*local),
            Op::SetLocal(local) => format!("set {}", local_name(*local)),
            Op::Call(function) => {
                format!("@{}:{}", function.0, self.program.function(*function).name)
            }
            Op::Then(function) => format!("then @{}", function.0),
            Op::Follow(function) => format!("follow @{}", function.0),
            Op::Fail(message) => format!("fail {message:?}"),
            Op::Kernel(Kernel::Holds(wire)) if let Some(logic) = &self.program.schema.logic => {
                format!("holds {}", logic.wire_name(*wire))
            }
            Op::Kernel(kernel) => kernel_name(kernel),
            Op::Emit(label) => {
                format!(
                    "{} {:?}{}",
                    if label.is_decision { "move" } else { "emit" },
                    label.kind,
                    both(&label.on)
                )
            }
            Op::Act(Verb::Set(register), _) => format!("set! {}", register_name(*register)),
            Op::Act(verb @ (Verb::Remember(list) | Verb::Forget(list)), _) => {
                format!("{}! {}", words(&format!("{verb:?}")), list_name(*list))
            }
            Op::Act(verb, types) => {
                format!(
                    "{}!{}{}",
                    words(&format!("{verb:?}")),
                    details(&format!("{verb:?}")),
                    both(types)
                )
            }
            op => match op.binds() {
                Some(local) => format!("{name} {}", local_name(local)),
                None => format!("{name}{}", details(&format!("{op:?}"))),
            },
        }
    }
}

/// `FirstGiving(..)` as `first-giving`.
fn words(debug: &str) -> String {
    let letters = debug
        .chars()
        .take_while(char::is_ascii_alphanumeric)
        .enumerate();
    let hyphen = |index, letter: char| (index > 0 && letter.is_ascii_uppercase()).then_some('-');
    letters
        .flat_map(|(index, letter)| {
            hyphen(index, letter)
                .into_iter()
                .chain([letter.to_ascii_lowercase()])
        })
        .collect()
}

/// What a variant holds, with a space before it.
fn details(debug: &str) -> String {
    let inner = debug.trim_start_matches(|letter: char| letter.is_ascii_alphanumeric());
    let inner = inner
        .replace(['(', ')', '{', '}', ','], " ")
        .replace(": ", ":");
    inner
        .split_whitespace()
        .flat_map(|word| [" ", word])
        .collect()
}

fn kernel_name(kernel: &Kernel) -> String {
    let debug = format!("{kernel:?}");
    let details = details(&debug);
    format!(
        "{}{}",
        words(&debug),
        if details.len() > SHORT {
            " ..."
        } else {
            &details
        }
    )
}

fn table(geometry: &Geometry) -> String {
    let debug = format!("{geometry:?}");
    match geometry {
        Geometry::Relative {
            relatives,
            relation,
            by_site,
        } => format!(
            "relative {relatives:?} {relation:?}{}",
            if *by_site { " by-site" } else { "" }
        )
        .replace(',', ""),
        Geometry::WalkEnds(walks) => format!("walk-ends {walks:?}").replace(',', ""),
        Geometry::Walk(walk) => format!("walk {walk:?}").replace(',', ""),
        _ => format!("{}{}", words(&debug), details(&debug)),
    }
}

fn symbol(op: Arith) -> &'static str {
    ["+", "-", "*", "/", "%", "min", "max", "^"][op as usize]
}

fn sign(comparison: Comparison) -> &'static str {
    ["=", "!=", "<", "<=", ">", ">="][comparison as usize]
}

fn local_name(local: Local) -> String {
    if local.is_ambient() {
        return local.name.to_owned();
    }
    let letter = match local.ty {
        Type::Int => "n",
        Type::Bool => "b",
        Type::Set => "s",
        Type::List => "l",
        Type::Move => "m",
        _ => "x",
    };
    format!("{letter}{}", local.index - Local::AMBIENT + 1)
}

fn register_name(register: Register) -> String {
    let fixed = ["variable", "pot", "trump-suit"].get(register.0 as usize);
    fixed.map_or_else(|| format!("r{}", register.0), |&name| name.to_owned())
}

fn list_name(list: List) -> String {
    const FIXED: [&str; 12] = [
        "pending",
        "visited",
        "doomed",
        "touched",
        "starting",
        "votes",
        "proposals",
        "boneyard",
        "line-of-play",
        "hidden-above",
        "crossed",
        "remembered",
    ];
    let named = || format!("remembered-{}", list.0 - List::REMEMBERED.0);
    FIXED
        .get(usize::from(list.0))
        .map_or_else(named, |&name| name.to_owned())
}

/// `0..8 10 12`
fn runs(numbers: &[i32]) -> String {
    let runs = numbers
        .chunk_by(|a, b| a.wrapping_add(1) == *b)
        .map(|run| match run {
            [first, _, .., last] => format!("{first}..{last}"),
            _ => run.iter().map(i32::to_string).collect::<Vec<_>>().join(" "),
        });
    let mut shown: Vec<String> = runs.take(NUMBERS_SHOWN + 1).collect();
    if shown.len() > NUMBERS_SHOWN {
        shown[NUMBERS_SHOWN] = format!("... {} in all", numbers.len());
    }
    shown.join(" ")
}

fn summary(program: &Program, footprint: &Footprint) -> String {
    let named = |index| {
        program.nodes.iter().find_map(|node| match node.op {
            Op::Local(local) | Op::SetLocal(local) if local.index == index => {
                Some(format!("`{}`", local_name(local)))
            }
            _ => None,
        })
    };
    let part = |verb: &str, parts: crate::Parts, locals: &crate::Locals| {
        let parts = parts.iter_names().map(|(name, _)| name.to_lowercase());
        let all: Vec<String> = parts.chain(locals.indices().filter_map(named)).collect();
        (!all.is_empty()).then(|| format!("{verb} {}", all.join(", ")))
    };
    let both = [
        part("reads", footprint.reads, &footprint.free),
        part("writes", footprint.writes, &footprint.sets),
    ];
    both.into_iter()
        .flatten()
        .map(|said| format!("\n  ; {said}"))
        .collect()
}
