//! Finds the files in a folder.

use std::io;
use std::path::{Path, PathBuf};

/// Whether it is one of the `._name` files in which macOS keeps another file's attributes.
pub(crate) fn is_apple_double(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| name.as_encoded_bytes().starts_with(b"._"))
}

/// Every file under a folder with this extension in any case, in the order of their names.
pub(crate) fn files_under(folder: &Path, extension: &str) -> io::Result<Vec<PathBuf>> {
    files_with(folder, &[extension])
}

/// The same, for any of several extensions.
pub(crate) fn files_with(folder: &Path, extensions: &[&str]) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(folder)
        .follow_links(true)
        .sort_by_file_name()
    {
        let wanted = |path: &Path| {
            !is_apple_double(path)
                && path.extension().is_some_and(|found| {
                    extensions
                        .iter()
                        .any(|known| found.eq_ignore_ascii_case(known))
                })
        };
        match entry {
            Ok(entry) if entry.file_type().is_file() && wanted(entry.path()) => {
                files.push(entry.into_path())
            }
            Ok(_) => {}
            Err(error) if error.loop_ancestor().is_some() => {}
            // A broken link to a game is listed, so that reading it names it.
            Err(error) if error.depth() > 0 && error.path().is_some_and(Path::is_symlink) => {
                files.extend(error.path().filter(|path| wanted(path)).map(Path::to_owned));
            }
            // So is a folder that cannot be read, and the search goes on.
            Err(error) if error.depth() > 0 && error.path().is_some() => {
                files.extend(error.path().map(Path::to_owned))
            }
            Err(error) => return Err(error.into()),
        }
    }
    Ok(files)
}
