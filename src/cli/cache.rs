//! Profiles kept on disk, one file each, named by a hash of all that went into them.
//!
//! A file is a line with the format's version and a checksum, and then the profile as JSON. The cache is only ever a
//! saving: an entry that cannot be read is made again, and one that cannot be written is not missed.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use atomic_write_file::AtomicWriteFile;
use gdc_analysis::distance::{Metric, Profile};
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use super::commit::commit;
use crate::expand::{Wanted, expand};
use crate::{Settings, Source};

/// Raise it whenever a measure, or the way that trials are played, changes.
const VERSION: u32 = 4;

/// Past this, the profiles that were used longest ago are deleted.
const MAX_BYTES: u64 = 256 << 20;

pub(super) struct Cache {
    folder: PathBuf,
    /// Of the engine, the measures and their settings.
    context: String,
}

fn header(body: &str) -> String {
    format!("gdc profile {VERSION} {:016x}", xxh3_64(body.as_bytes()))
}

impl Cache {
    pub(super) fn new(folder: &Path, metric: &Metric) -> Self {
        // A rebuilt engine may play differently under the same version number.
        let build = std::env::current_exe()
            .and_then(fs::metadata)
            .map(|file| (file.len(), file.modified().ok()))
            .ok();
        let engine = (env!("CARGO_PKG_VERSION"), VERSION, build);
        let context = format!("{engine:?} {}", metric.profile_key());
        Self {
            folder: folder.join("profiles"),
            context,
        }
    }

    /// Where a game's profile belongs, by its rules with every define written out. It has no place if it does not
    /// expand, or if it is a match, whose rules are in other files.
    pub(super) fn entry(&self, source: &Source, settings: &Settings) -> Option<PathBuf> {
        let expanded = expand(source, settings.inputs(), Wanted::Rules);
        let is_sound = !expanded
            .diagnostics
            .iter()
            .any(|diagnostic| diagnostic.is_error());
        let rules = expanded
            .root
            .filter(|root| is_sound && root.head() == Some("game"))?;
        Some(self.folder.join(format!(
            "{:032x}",
            xxh3_128(format!("{}\n{rules}", self.context).as_bytes())
        )))
    }

    pub(super) fn read(entry: &Path) -> Option<Profile> {
        let text = fs::read_to_string(entry).ok()?;
        let (_, body) = text
            .split_once('\n')
            .filter(|(first, body)| *first == header(body))?;
        // The time of last change stands for that of last use, which many file systems do not keep.
        File::options()
            .append(true)
            .open(entry)
            .and_then(|file| file.set_modified(SystemTime::now()))
            .ok();
        serde_json::from_str(body).ok()
    }

    pub(super) fn write(&self, entry: &Path, profile: &Profile) -> std::io::Result<()> {
        let body = serde_json::to_string(profile)?;
        fs::create_dir_all(&self.folder)?;
        let mut file = AtomicWriteFile::open(entry)?;
        file.write_all(format!("{}\n{body}", header(&body)).as_bytes())?;
        commit(file)
    }

    /// Brings the cache within its limit. Only files that are named like entries are touched.
    pub(super) fn evict(&self) {
        let entry = |file: fs::DirEntry| {
            let (name, found) = (file.file_name().into_string().ok()?, file.metadata().ok()?);
            let is_entry = name.len() == 32 && name.bytes().all(|digit| digit.is_ascii_hexdigit());
            is_entry.then_some((found.modified().ok()?, found.len(), file.path()))
        };
        let mut entries: Vec<_> = fs::read_dir(&self.folder)
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(entry)
            .collect();
        entries.sort();
        let mut kept = 0;
        for (_, bytes, path) in entries.into_iter().rev() {
            kept += bytes;
            if kept > MAX_BYTES {
                fs::remove_file(path).ok();
            }
        }
    }
}
