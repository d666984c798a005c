//! Reading and writing the lines of the file.

use std::fmt;
use std::str::FromStr;

const GAME: &str = "game=";
const OPTIONS: [&str; 2] = ["START GAME OPTIONS", "END GAME OPTIONS"];
const GENERATOR: &str = "RNG internal state=";
const MOVE: &str = "Move=";
const LEGAL: &str = "LEGAL MOVES LIST SIZE = ";
const SET_UP: &str = "numInitialPlacementMoves=";
const END_TYPE: &str = "endtype=";
const RANKINGS: &str = "rankings=";

/// Only a round of simultaneous moves holds other moves.
const MAX_DEPTH: usize = 4;

/// One game as Ludii records it.
#[derive(Default)]
pub(crate) struct LudiiTrial {
    /// The path of its description.
    pub(crate) game: String,
    pub(crate) options: Vec<String>,
    /// The generator's state before the start rules.
    pub(super) generator: u64,
    /// The first are those of the start rules.
    pub(super) moves: Vec<Record>,
    pub(super) set_up: usize,
    /// How many moves were legal at each ply, if that was recorded.
    pub(super) legal: Vec<usize>,
    /// How it ended, if it did.
    pub(super) end_type: Option<String>,
    /// By player, from 1.
    pub(super) ranks: Vec<f64>,
}

/// A move or an action, such as `[Add:to=4,what=1]`.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Record {
    pub(super) name: String,
    pub(super) fields: Vec<(String, String)>,
    /// Only a move has any.
    pub(super) actions: Option<Vec<Record>>,
}

impl Record {
    pub(super) fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            ..Self::default()
        }
    }

    pub(super) fn with(self, field: &str, value: impl fmt::Display) -> Self {
        self.with_any(field, Some(value))
    }

    pub(super) fn with_any(mut self, field: &str, value: Option<impl fmt::Display>) -> Self {
        (self.fields).extend(value.map(|value| (field.to_owned(), value.to_string())));
        self
    }

    pub(super) fn get<T: FromStr>(&self, field: &str) -> Option<T> {
        let (_, value) = self.fields.iter().find(|(name, _)| name == field)?;
        value.parse().ok()
    }

    pub(super) fn actions(&self) -> &[Record] {
        self.actions.as_deref().unwrap_or_default()
    }

    /// Reads one from the start of the text, and leaves the rest.
    fn read(text: &mut &str, depth: usize) -> Option<Self> {
        let (name, mut rest) = text.strip_prefix('[')?.split_once(':')?;
        let mut record = Self::new(name);
        while !rest.starts_with(']') {
            if let Some(list) = rest.strip_prefix("actions=").filter(|_| depth < MAX_DEPTH) {
                let actions = record.actions.insert(Vec::new());
                rest = list;
                while rest.starts_with('[') {
                    actions.push(Self::read(&mut rest, depth + 1)?);
                    rest = rest.strip_prefix(',').unwrap_or(rest);
                }
                continue;
            }
            let (field, after) = rest.split_at(rest.find([',', ']'])?);
            // The message of a note may have commas of its own.
            let field = field.split_once('=');
            (record.fields).extend(field.map(|(name, value)| (name.to_owned(), value.to_owned())));
            rest = after.strip_prefix(',').unwrap_or(after);
        }
        *text = &rest[1..];
        Some(record)
    }
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut parts: Vec<String> = (self.fields.iter())
            .map(|(name, value)| format!("{name}={value}"))
            .collect();
        if let Some(actions) = &self.actions {
            let each: Vec<String> = actions.iter().map(Record::to_string).collect();
            parts.push(format!("actions={}", each.join(",")));
        }
        write!(f, "[{}:{}]", self.name, parts.join(","))
    }
}

fn numbers<T: FromStr>(list: &str) -> Option<Vec<T>> {
    list.split(',').map(|it| it.trim().parse().ok()).collect()
}

impl LudiiTrial {
    /// Whether a text that begins so is meant to be one.
    pub(crate) fn begins(text: &str) -> bool {
        text.starts_with(GAME)
    }

    /// By player from 1, if the game was finished.
    pub(crate) fn ranking(&self) -> Option<&[f64]> {
        let has_ranks = self.ranks.iter().any(|&rank| rank != 0.0) && self.ranks.len() <= 2;
        (self.end_type.is_some() || has_ranks).then_some(&self.ranks)
    }

    /// `None` if the line is damaged. One of another kind is passed over.
    fn read_line(&mut self, line: &str) -> Option<()> {
        if let Some(mut text) = line.strip_prefix(MOVE) {
            let record = Record::read(&mut text, 0)?;
            (record.get::<usize>("mover")).and(record.actions.as_ref())?;
            self.moves.push(record);
        } else if let Some(bytes) = line.strip_prefix(GENERATOR) {
            let bytes: [i8; 8] = numbers(bytes)?.try_into().ok()?;
            self.generator = u64::from_le_bytes(bytes.map(i8::cast_unsigned));
        } else if let Some(count) = line.strip_prefix(LEGAL) {
            self.legal.push(count.parse().ok()?);
        } else if let Some(count) = line.strip_prefix(SET_UP) {
            self.set_up = count.parse().ok()?;
        } else if let Some(ranks) = line.strip_prefix(RANKINGS) {
            self.ranks = numbers(ranks)?.split_off(1);
        } else if let Some(end_type) = line.strip_prefix(END_TYPE) {
            self.end_type = Some(end_type.to_owned());
        }
        Some(())
    }
}

impl FromStr for LudiiTrial {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (mut trial, mut is_option) = (Self::default(), false);
        for (number, line) in (1..).zip(text.lines().map(str::trim)) {
            match line.strip_prefix(GAME) {
                _ if OPTIONS.contains(&line) => is_option = line == OPTIONS[0],
                _ if is_option => trial.options.push(line.to_owned()),
                Some(game) => trial.game = game.to_owned(),
                None => {
                    (trial.read_line(line)).ok_or_else(|| format!("line {number} is damaged"))?
                }
            }
        }
        match is_option || !text.contains(GENERATOR) {
            true => Err("it ends before its moves begin".to_owned()),
            false => Ok(trial),
        }
    }
}

impl fmt::Display for LudiiTrial {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{GAME}{}\n{}", self.game, OPTIONS[0])?;
        (self.options.iter()).try_for_each(|option| writeln!(f, "{option}"))?;
        let bytes = (self.generator.to_le_bytes()).map(|byte| byte.cast_signed().to_string());
        writeln!(f, "{}\n{GENERATOR}{}", OPTIONS[1], bytes.join(","))?;
        (self.moves.iter()).try_for_each(|each| writeln!(f, "{MOVE}{each}"))?;
        (self.legal.iter()).try_for_each(|count| writeln!(f, "{LEGAL}{count}"))?;
        writeln!(f, "{SET_UP}{}", self.set_up)?;
        if let Some(end_type) = &self.end_type {
            let winner = self.ranks.iter().position(|&rank| rank == 1.0);
            writeln!(f, "winner={}", winner.map_or(0, |index| index + 1))?;
            writeln!(f, "{END_TYPE}{end_type}")?;
        }
        let ranks: String = self.ranks.iter().map(|rank| format!(",{rank:?}")).collect();
        writeln!(
            f,
            "{RANKINGS}0.0{ranks}\nSANDBOX=false\nLUDII_VERSION=1.3.12"
        )
    }
}
