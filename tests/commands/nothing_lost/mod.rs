//! No command loses a user's file, changes what a game means, trusts stale files or passes on control characters.

mod freshness;
mod outputs;
mod reading;
mod rewriting;
mod showing;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::common::{Folder, Ran, TRIO};
use serde_json::{Value, json};

const MODEL: &str = include_str!("../../stored/model-1-lda.json");

fn run(folder: &Folder, line: &str) -> Ran {
    folder.run(&line.split(' ').collect::<Vec<_>>())
}

/// A folder with copies of these files of `tests/faults`.
fn with_faults(names: &[&str]) -> Folder {
    let (folder, faults) = (
        Folder::new(),
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/faults"),
    );
    names
        .iter()
        .for_each(|name| folder.write(name, fs::read(faults.join(name)).unwrap()));
    folder
}

fn bytes(folder: &Folder, name: &str) -> Vec<u8> {
    fs::read(folder.path(name)).unwrap()
}

fn contents(folder: &Folder) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let paths = walkdir::WalkDir::new(folder.path(""))
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    paths
        .map(|path| (path.clone(), fs::read(path).ok()))
        .collect()
}

#[track_caller]
fn assert_refused(folder: &Folder, line: &str, reason: &str) {
    let (before, ran) = (contents(folder), run(folder, line));
    assert!(
        ran.status == 2 && ran.err.contains(reason) && ran.out.is_empty(),
        "{line}: {ran:?}"
    );
    assert!(contents(folder) == before, "{line} changed the folder");
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(unit)
        .collect()
}

fn jar(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut jar = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in entries {
        jar.start_file(*name, zip::write::SimpleFileOptions::default())
            .unwrap();
        jar.write_all(text.as_bytes()).unwrap();
    }
    jar.finish().unwrap().into_inner()
}
