//! Files of saved trials.

use std::fmt;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::path::{Path, PathBuf};

use gdc_engine::{Ply, Trial};
use gdc_source::decoded;
use serde::de::{
    self, DeserializeOwned, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor,
};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

use super::files::{Draft, Target};
use super::output::csv_row;
use super::{Failure, Outcome, input};
use crate::ludii_trial::LudiiTrial;
use crate::trial_file::{Header, damage};
use crate::{Settings, Source};

impl Header {
    pub(super) fn source(&self, trials: &Path, settings: &Settings) -> Outcome<Source> {
        if let Some(text) = &self.text {
            return Ok(Source::new(&self.game, text));
        }
        let present = game_of(trials, &self.game, settings)?;
        let earlier = Source::bundled(&format!("{}@{}", self.game, self.edition.unwrap_or(1)));
        Ok(earlier
            .filter(|_| present.path().is_none())
            .unwrap_or(present))
    }
}

/// The game that a file of trials names: as it was named, or else from beside that file or from under `--defs`.
pub(super) fn game_of(trials: &Path, game: &str, settings: &Settings) -> Outcome<Source> {
    let file = game.rsplit(['/', '\\']).next().unwrap_or_default();
    let source = input::read_named(Path::new(game), settings).or_else(|error| {
        let name = file.strip_suffix(".lud").unwrap_or(file);
        let beside = Source::read(trials.with_file_name(file)).ok();
        beside.or_else(|| settings.library_game(name)).ok_or(error)
    });
    source.map_err(|error| Failure::Usage(format!("{error}; name the game with --game")))
}

/// Reads trials one at a time. The header's fields may come after them, so the file is gone through twice.
pub(super) struct Reader {
    path: PathBuf,
    file: File,
    /// How many trials there are.
    pub(super) count: usize,
}

/// What a file holds.
pub(super) enum Saved {
    Trials(Header, Reader),
    Ludii(LudiiTrial),
}

impl Saved {
    pub(super) fn open(path: &Path) -> Outcome<Saved> {
        let mut file = rereadable(path).map_err(|error| unreadable(path, error))?;
        let mut read = |most: u64| {
            let mut bytes = Vec::new();
            file.rewind()
                .and_then(|()| decoded(&file)?.0.take(most).read_to_end(&mut bytes))
                .map(|_| String::from_utf8_lossy(&bytes).into_owned())
                .map_err(|error| unreadable(path, error))
        };
        if !LudiiTrial::begins(&read(16)?) {
            return Reader::open(path, file).map(|(header, reader)| Saved::Trials(header, reader));
        }
        let trial = read(u64::MAX)?.parse();
        trial.map(Saved::Ludii).map_err(|why| unreadable(path, why))
    }
}

impl Reader {
    fn open(path: &Path, file: File) -> Outcome<(Header, Reader)> {
        let (mut reader, mut count) = (
            Reader {
                path: path.to_owned(),
                file,
                count: 0,
            },
            0,
        );
        let fields = reader.pass(|IgnoredAny| {
            count += 1;
            Ok(())
        })?;
        reader.count = count;
        let header = Header::read(&fields).map_err(|why| unreadable(path, why))?;
        Ok((header, reader))
    }

    pub(super) fn for_each(mut self, take: impl FnMut(Trial) -> Outcome) -> Outcome {
        self.pass(take).map(drop)
    }

    /// Hands over each item of `trials`, and gives the other fields.
    fn pass<T: DeserializeOwned>(
        &mut self,
        mut take: impl FnMut(T) -> Outcome,
    ) -> Outcome<Map<String, Value>> {
        let text = self.file.rewind().and_then(|()| decoded(&self.file));
        let (text, _) = text.map_err(|error| unreadable(&self.path, error))?;
        let (mut json, mut taken) = (
            serde_json::Deserializer::from_reader(BufReader::new(text)),
            Ok(()),
        );
        let fields = json.deserialize_map(Fields(Items(&mut |item| {
            taken = take(item);
            taken.is_ok()
        })));
        taken?;
        fields
            .and_then(|fields| json.end().map(|()| fields))
            .map_err(|error| damaged(&self.path, error))
    }
}

/// A pipe can be read only once, so it is copied to a file with no name.
fn rereadable(path: &Path) -> io::Result<File> {
    let mut file = File::open(path)?;
    if file.stream_position().is_ok() {
        return Ok(file);
    }
    let mut copy = tempfile::tempfile()?;
    io::copy(&mut file, &mut copy).map(|_| copy)
}

fn unreadable(path: &Path, why: impl fmt::Display) -> Failure {
    Failure::Usage(format!("cannot read {}: {why}", path.display()))
}

fn damaged(path: &Path, error: serde_json::Error) -> Failure {
    unreadable(path, damage(error))
}

/// Collects an object, with `trials` left empty.
struct Fields<'a, T>(Items<'a, T>);

/// Hands over the items of a list, for as long as the answer is true.
struct Items<'a, T>(&'a mut dyn FnMut(T) -> bool);

impl<'de, T: Deserialize<'de>> Visitor<'de> for Fields<'_, T> {
    type Value = Map<String, Value>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut object: A) -> Result<Self::Value, A::Error> {
        let mut fields = Map::new();
        while let Some(name) = object.next_key::<String>()? {
            let value = if name == "trials" {
                object.next_value_seed(&mut self.0)?.into()
            } else {
                object.next_value()?
            };
            fields.insert(name, value);
        }
        Ok(fields)
    }
}

impl<'de, T: Deserialize<'de>> DeserializeSeed<'de> for &mut Items<'_, T> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for &mut Items<'_, T> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a list of trials")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        while let Some(item) = list.next_element()? {
            if !(self.0)(item) {
                return Err(de::Error::custom("stopped"));
            }
        }
        Ok(())
    }
}

/// Writes trials as they are played, one to a line.
pub(super) struct Writer {
    draft: Draft,
    separator: &'static str,
}

impl Writer {
    pub(super) fn new(file: &Target, source: &Source, settings: &Settings) -> Outcome<Writer> {
        let header = Header::new(source, settings);
        let mut draft = file.draft()?;
        let header = serde_json::to_string(&header).map_err(std::io::Error::from)?;
        draft.write(format!("{},\"trials\":[", &header[..header.len() - 1]))?;
        Ok(Writer {
            draft,
            separator: "\n",
        })
    }

    pub(super) fn add(&mut self, trial: &Trial) -> Outcome {
        self.draft
            .write(std::mem::replace(&mut self.separator, ",\n"))?;
        self.draft
            .write(serde_json::to_vec(trial).map_err(std::io::Error::from)?)
    }

    pub(super) fn finish(mut self) -> Outcome {
        self.draft.write("\n]}\n")?;
        self.draft.finish()
    }
}

pub(super) fn csv_header() -> String {
    csv_row(["trial", "ply", "player", "move", "concepts"])
}

/// The plies of a trial as CSV, with each one's concepts separated by spaces.
pub(super) fn csv_rows(number: u64, plies: &[Ply]) -> String {
    let row = |(count, ply): (usize, &Ply)| {
        let concepts = ply.concepts.names().collect::<Vec<_>>().join(" ");
        csv_row([
            number.to_string(),
            count.to_string(),
            ply.player.to_string(),
            ply.text.clone(),
            concepts,
        ])
    };
    (1..).zip(plies).map(row).collect()
}
