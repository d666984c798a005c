//! Profiles kept on disk, one file each, named by a hash of all that went into them.
//!
//! A file is a line with the format's version and a checksum, and then the profile as JSON. The cache is only ever a
//! saving: an entry that cannot be read is made again, and one that cannot be written is not missed.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use super::{Metric, Profile, rarity};
use crate::expand::{Settings, Wanted, expand};
use crate::source::Source;

/// Raise it whenever a measure, or the way that trials are played, changes.
const VERSION: u32 = 2;

pub(crate) struct Cache {
    folder: PathBuf,
    /// Of the engine, the measures and their settings.
    context: String,
}

fn header(body: &str) -> String {
    format!("gdc profile {VERSION} {:016x}", xxh3_64(body.as_bytes()))
}

impl Cache {
    pub(crate) fn new(folder: &Path, metric: &Metric) -> Self {
        // A rebuilt engine may play differently under the same version number.
        let build = std::env::current_exe().and_then(fs::metadata).map(|file| (file.len(), file.modified().ok())).ok();
        let engine = (env!("CARGO_PKG_VERSION"), VERSION, build, xxh3_64(rarity::TABLE.as_bytes()));
        let context = format!("{engine:?} {:?} {:?}", metric.measure_names(), metric.sampling);
        Self { folder: folder.join("profiles"), context }
    }

    /// Where a game's profile belongs. It has no place if it does not expand, or if its rules are in other files.
    pub(crate) fn entry(&self, source: &Source, settings: &Settings) -> Option<PathBuf> {
        let expanded = expand(source, settings, Wanted::Rules);
        let is_sound = !expanded.diagnostics.iter().any(|diagnostic| diagnostic.is_error());
        let rules = expanded.root.filter(|root| is_sound && root.head() == Some("game"))?;
        Some(self.folder.join(format!("{:032x}", xxh3_128(format!("{}\n{rules}", self.context).as_bytes()))))
    }

    pub(crate) fn read(entry: &Path) -> Option<Profile> {
        let text = fs::read_to_string(entry).ok()?;
        let (_, body) = text.split_once('\n').filter(|(first, body)| *first == header(body))?;
        serde_json::from_str(body).ok()
    }

    /// Writes beside the entry and then renames, so that no reader sees half of it.
    pub(crate) fn write(&self, entry: &Path, profile: &Profile) -> std::io::Result<()> {
        let body = serde_json::to_string(profile)?;
        fs::create_dir_all(&self.folder)?;
        let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
        file.write_all(format!("{}\n{body}", header(&body)).as_bytes())?;
        Ok(file.persist(entry).map(drop)?)
    }
}
