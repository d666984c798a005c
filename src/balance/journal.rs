//! The finished games of a tournament, kept on disk so that an interrupted run can resume.
//!
//! The file has a line of JSON for each game. A line names the version of the format, and has a key that covers the
//! rules, the agents, the seed and the game's number, so a line that is damaged or out of date is simply not used.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use super::Record;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Line<R> {
    version: u32,
    key: u64,
    record: R,
}

/// By default it keeps nothing.
#[derive(Default)]
pub(crate) struct Journal {
    earlier: HashMap<u64, Record>,
    file: Option<(PathBuf, Mutex<File>)>,
}

impl Journal {
    pub(crate) fn open(path: &Path) -> io::Result<Self> {
        path.parent().map(fs::create_dir_all).transpose()?;
        let mut file = File::options().read(true).append(true).create(true).open(path)?;
        let lines = BufReader::new(&file).split(b'\n').map_while(Result::ok);
        let lines = lines.filter_map(|line| serde_json::from_slice::<Line<Record>>(&line).ok());
        let earlier = lines.filter(|line| line.version == VERSION).map(|line| (line.key, line.record)).collect();
        // The last line may have been cut short.
        file.write_all(b"\n")?;
        Ok(Self { earlier, file: Some((path.to_owned(), Mutex::new(file))) })
    }

    /// How many games an earlier run left.
    pub(crate) fn resumed(&self) -> usize {
        self.earlier.len()
    }

    pub(super) fn find(&self, key: u64, players: usize) -> Option<Record> {
        let fits = |record: &&Record| {
            (0..=record.plies.len()).all(|moves| record.pieces_after(moves).len() == players)
                && record.winners.iter().all(|&seat| seat < players)
        };
        self.earlier.get(&key).filter(fits).cloned()
    }

    /// A full disk costs only the means to resume, so it does not stop the tournament.
    pub(super) fn add(&self, key: u64, record: &Record) {
        let Some((_, file)) = &self.file else { return };
        if let Ok(line) = serde_json::to_string(&Line { version: VERSION, key, record }) {
            file.lock().unwrap_or_else(PoisonError::into_inner).write_all((line + "\n").as_bytes()).ok();
        }
    }

    /// Deletes the file, once the results are safely out.
    pub(crate) fn discard(self) {
        if let Some((path, file)) = self.file {
            drop(file);
            fs::remove_file(path).ok();
        }
    }
}
