//! The games that have been played on the page, each kept in a file of trials of its own.
//!
//! Invariant: a file is replaced only whole, and only while it holds just what this shelf last read or wrote there.

use std::cmp::Reverse;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use gdc_engine::Trial;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tempfile::NamedTempFile;
use xxhash_rust::xxh3::xxh3_64;

use crate::trial_file::{Header, damage};
use crate::{Settings, Source};

/// Older files stay on disk, and can be loaded by hand.
const LISTED: usize = 100;

/// What a file says of the players, beside the trial.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Company {
    /// Those that `--agents` named.
    pub(super) launched: Vec<String>,
    pub(super) seats: Vec<String>,
    /// By seat, the key of the tab that holds it.
    pub(super) tabs: Vec<Option<String>>,
    pub(super) port: u16,
}

#[derive(Serialize)]
struct Contents<'a> {
    #[serde(flatten)]
    header: &'a Header,
    #[serde(skip_serializing_if = "Option::is_none")]
    table: Option<&'a Company>,
    trials: [&'a Trial; 1],
}

pub(super) struct Kept {
    pub(super) trial: Trial,
    pub(super) company: Company,
    pub(super) changed: SystemTime,
    /// Its path, and a hash of what it holds.
    file: Option<(PathBuf, u64)>,
}

impl Kept {
    pub(super) fn path(&self) -> Option<&Path> {
        self.file.as_ref().map(|(path, _)| &**path)
    }
}

/// Of one game under one choice of options.
pub(crate) struct Shelf {
    /// `None` if the games last only as long as the server.
    folder: Option<PathBuf>,
    header: Header,
    /// The game by a name that finds it from any folder.
    whereabouts: String,
    /// A game's id is its index.
    pub(super) games: Vec<Kept>,
    /// Why the latest file could not be read, if it could not.
    pub(super) complaint: Option<String>,
}

fn parse(text: &str) -> Result<(Header, Vec<Trial>, Company), String> {
    let fields: Map<String, Value> =
        serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(damage)?;
    let header = Header::read(&fields)?;
    let trials = Vec::deserialize(&fields["trials"]).map_err(damage)?;
    let company = fields
        .get("table")
        .and_then(|it| Company::deserialize(it).ok());
    Ok((header, trials, company.unwrap_or_default()))
}

fn read(path: PathBuf, changed: SystemTime) -> Result<Kept, String> {
    let text = fs::read_to_string(&path).map_err(|error| error.to_string())?;
    let (_, trials, company) = parse(&text)?;
    // One that a user has put here is not ours to replace.
    let is_ours = trials.len() == 1 && !company.seats.is_empty();
    Ok(Kept {
        trial: trials.into_iter().next().ok_or("it holds no trial")?,
        company,
        changed,
        file: is_ours.then(|| (path, xxh3_64(text.as_bytes()))),
    })
}

impl Shelf {
    /// Reads the latest games from this game's folder under `root`.
    pub(crate) fn open(root: Option<&Path>, source: &Source, settings: &Settings) -> Self {
        let header = Header::new(source, settings);
        let path = source
            .path()
            .and_then(|path| std::path::absolute(path).ok());
        let whereabouts = path.map_or(header.game.clone(), |path| {
            path.canonicalize().unwrap_or(path).display().to_string()
        });
        let key = serde_json::json!([
            whereabouts,
            header.text,
            header.options,
            header.ruleset,
            header.start
        ]);
        let mut shelf = Self {
            folder: None,
            header,
            whereabouts,
            games: Vec::new(),
            complaint: None,
        };
        let name = format!(
            "{}-{:016x}",
            shelf.stem(),
            xxh3_64(key.to_string().as_bytes())
        );
        shelf.folder = root.map(|root| root.join(name));

        let entries = (shelf.folder.iter().flat_map(fs::read_dir))
            .flatten()
            .flatten();
        let mut files: Vec<(SystemTime, PathBuf)> = entries
            .filter(|entry| entry.path().extension().is_some_and(|it| it == "json"))
            .filter(|entry| entry.path().is_file())
            .filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path())))
            .collect();
        files.sort_by(|a, b| b.cmp(a));
        for (age, (changed, path)) in files.into_iter().take(LISTED).enumerate().rev() {
            let name = path.display().to_string();
            match read(path, changed) {
                Ok(kept) => shelf.games.push(kept),
                Err(why) if age == 0 => {
                    shelf.complaint = Some(format!("Cannot go on with {name}: {why}."));
                }
                Err(_) => {}
            }
        }
        shelf
    }

    /// The game's name, as it can stand in that of a file.
    pub(super) fn stem(&self) -> String {
        let stem = Path::new(&self.header.game).file_stem().unwrap_or_default();
        let stem = stem
            .to_string_lossy()
            .replace(|it: char| !it.is_alphanumeric(), "-");
        match stem.trim_matches('-') {
            "" => "game".to_owned(),
            stem => stem.chars().take(40).collect(),
        }
    }

    /// The ids of the games, the last to be played first.
    pub(super) fn latest(&self) -> Vec<usize> {
        let mut ids: Vec<usize> = (0..self.games.len()).collect();
        ids.sort_by_key(|&id| Reverse((self.games[id].changed, id)));
        ids
    }

    pub(crate) fn last_port(&self) -> Option<u16> {
        (self.games.last().map(|kept| kept.company.port)).filter(|&port| port != 0)
    }

    /// Keeps a game, in the place of the one with this id if there is one. Gives its id, and whether it reached the disk.
    pub(super) fn put(
        &mut self,
        id: Option<usize>,
        trial: &Trial,
        company: Company,
    ) -> (usize, Result<(), String>) {
        let mut kept = Kept {
            trial: trial.clone(),
            company,
            changed: SystemTime::now(),
            file: id.and_then(|id| self.games[id].file.take()),
        };
        let written = self.folder.as_ref().map_or(Ok(()), |folder| {
            (self.write(folder, &mut kept)).map_err(|error| {
                format!("The game cannot be kept in {}: {error}.", folder.display())
            })
        });
        match id {
            Some(id) => self.games[id] = kept,
            None => self.games.push(kept),
        }
        (id.unwrap_or(self.games.len() - 1), written)
    }

    fn write(&self, folder: &Path, kept: &mut Kept) -> io::Result<()> {
        let mut header = self.header.clone();
        header.game.clone_from(&self.whereabouts);
        let text = serde_json::to_string(&Contents {
            header: &header,
            table: Some(&kept.company),
            trials: [&kept.trial],
        })? + "\n";
        fs::create_dir_all(folder)?;
        let mut draft = NamedTempFile::new_in(folder)?;
        draft.write_all(text.as_bytes())?;
        draft.as_file().sync_data()?;

        let hash = xxh3_64(text.as_bytes());
        if let Some((path, known)) = &mut kept.file
            && fs::read(&path).is_ok_and(|found| xxh3_64(&found) == *known)
        {
            draft.persist(&path)?;
            *known = hash;
            return Ok(());
        }
        for number in fs::read_dir(folder)?.count().. {
            let path = folder.join(format!("{number:04}.json"));
            match draft.persist_noclobber(&path) {
                Ok(_) => {
                    kept.file = Some((path, hash));
                    break;
                }
                Err(taken) if taken.error.kind() == io::ErrorKind::AlreadyExists => {
                    draft = taken.file
                }
                Err(failed) => return Err(failed.error),
            }
        }
        Ok(())
    }

    /// A game as a file to give to others.
    pub(super) fn export(&self, trial: &Trial) -> String {
        let contents = Contents {
            header: &self.header,
            table: None,
            trials: [trial],
        };
        serde_json::to_string(&contents).unwrap_or_default() + "\n"
    }

    /// The first trial of a file, and how many it has.
    pub(super) fn import(&self, text: &str) -> Result<(Trial, usize), String> {
        let refusal = |why: &str| format!("The file cannot be loaded: {why}.");
        let (header, trials, _) = parse(text).map_err(|why| refusal(&why))?;
        let flags = |header: &Header| {
            let options = header.options.iter().map(|it| format!("--option \"{it}\""));
            let ruleset = header
                .ruleset
                .iter()
                .map(|it| format!("--ruleset \"{it}\""));
            let start = header.start.iter().map(|it| format!("--position \"{it}\""));
            let mut flags: Vec<String> = options.chain(ruleset).chain(start).collect();
            flags.sort();
            flags.join(" ")
        };
        match flags(&header) {
            theirs if theirs == flags(&self.header) => {}
            theirs if theirs.is_empty() => return Err(refusal("it was played with no options")),
            theirs => return Err(refusal(&format!("it was played with {theirs}"))),
        }
        let count = trials.len();
        let first = trials.into_iter().next();
        Ok((first.ok_or_else(|| refusal("it holds no trial"))?, count))
    }
}
