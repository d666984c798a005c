//! The finished games of a tournament, kept on disk so that an interrupted run can resume.
//!
//! The file has a line of JSON for each game. A line names the version of the format, and has a key that covers all that
//! decides the game, so a line that is damaged or out of date is simply not used. Only where each batch of games lies in
//! the file is kept in memory.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::Record;

const VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
struct Line<R> {
    version: u32,
    /// The key of the games that are read back together. Version 1 has none, so each of its games is a batch.
    batch: Option<u64>,
    key: u64,
    record: R,
}

/// The games of one batch that an earlier run left.
#[derive(Default)]
struct Batch {
    games: u64,
    /// The bytes of the file that they take.
    spans: SmallVec<[Range<u64>; 1]>,
}

/// By default it keeps nothing.
#[derive(Default)]
pub struct Journal {
    version: u32,
    earlier: HashMap<u64, Batch>,
    file: Option<(PathBuf, Mutex<File>)>,
}

impl Journal {
    pub fn open(path: &Path) -> io::Result<Self> {
        path.parent().map(fs::create_dir_all).transpose()?;
        let mut file = File::options()
            .read(true)
            .append(true)
            .create(true)
            .open(path)?;
        // The last line may have been cut short.
        file.write_all(b"\n")?;
        Self::indexed(path, file, VERSION)
    }

    /// A journal of version 1, which is only read.
    pub fn open_version_1(path: &Path) -> io::Result<Self> {
        Self::indexed(path, File::open(path)?, 1)
    }

    fn indexed(path: &Path, mut file: File, version: u32) -> io::Result<Self> {
        file.rewind()?;
        let (mut journal, mut start) = (
            Self {
                version,
                ..Self::default()
            },
            0,
        );
        for text in BufReader::new(&file).split(b'\n') {
            let text = text?;
            let end = start + text.len() as u64 + 1;
            if let Some(line) = journal.parse::<IgnoredAny>(&text) {
                let Batch { games, spans } = journal
                    .earlier
                    .entry(line.batch.unwrap_or(line.key))
                    .or_default();
                *games += 1;
                match spans.last_mut() {
                    Some(last) if last.end == start => last.end = end,
                    _ => spans.push(start..end),
                }
            }
            start = end;
        }
        Ok(Self {
            file: Some((path.to_owned(), Mutex::new(file))),
            ..journal
        })
    }

    fn parse<'a, R: Deserialize<'a>>(&self, text: &'a [u8]) -> Option<Line<R>> {
        serde_json::from_slice::<Line<R>>(text)
            .ok()
            .filter(|line| line.version == self.version)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.earlier.is_empty()
    }

    /// How many games of a batch an earlier run left.
    pub(super) fn games_in(&self, batch: u64) -> u64 {
        self.earlier.get(&batch).map_or(0, |batch| batch.games)
    }

    /// Those games, by key. Any that cannot be read are left to be played again.
    pub(super) fn read(&self, batch: u64, seats: usize) -> HashMap<u64, Record> {
        let (Some(Batch { spans, .. }), Some((_, file))) = (self.earlier.get(&batch), &self.file)
        else {
            return HashMap::new();
        };
        let (mut file, mut games) = (
            file.lock().unwrap_or_else(PoisonError::into_inner),
            HashMap::new(),
        );
        for span in spans {
            if file.seek(SeekFrom::Start(span.start)).is_ok() {
                let texts = BufReader::new((&*file).take(span.end - span.start))
                    .split(b'\n')
                    .map_while(Result::ok);
                let lines = texts.filter_map(|text| self.parse::<Record>(&text));
                games.extend(
                    lines
                        .filter(|line| line.record.fits(seats))
                        .map(|line| (line.key, line.record)),
                );
            }
        }
        games
    }

    /// A full disk costs only the means to resume, so it does not stop the tournament.
    pub(super) fn add(&self, batch: u64, key: u64, record: &Record) {
        let Some((_, file)) = &self.file else { return };
        if let Ok(line) = serde_json::to_string(&Line {
            version: VERSION,
            batch: Some(batch),
            key,
            record,
        }) {
            file.lock()
                .unwrap_or_else(PoisonError::into_inner)
                .write_all((line + "\n").as_bytes())
                .ok();
        }
    }

    /// Deletes the file, once the results are safely out.
    pub fn discard(self) {
        if let Some((path, file)) = self.file {
            drop(file);
            fs::remove_file(path).ok();
        }
    }
}
