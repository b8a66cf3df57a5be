//! Finds programs as a shell would.

use std::path::{Path, PathBuf};

use super::Env;

pub fn on_path(name: &str) -> Option<PathBuf> {
    all_on_path(name).next()
}

pub fn all_on_path(name: &str) -> impl Iterator<Item = PathBuf> {
    let folders = Env::var("PATH").unwrap_or_default();
    let folders: Vec<PathBuf> = std::env::split_paths(&folders).collect();
    let absolute = folders.into_iter().filter(|folder| folder.is_absolute());
    absolute.filter_map(move |it| program_at(&it.join(name)))
}

/// The program that a path names. On Windows its ending may be left out.
pub fn program_at(path: &Path) -> Option<PathBuf> {
    let endings: &[&str] = if cfg!(windows) {
        &["exe", "cmd", "bat"]
    } else {
        &[]
    };
    let files = endings.iter().map(|it| path.with_added_extension(it));
    files.chain([path.to_owned()]).find(|it| can_run(it))
}

pub fn can_run(file: &Path) -> bool {
    file.metadata().is_ok_and(|entry| {
        #[cfg(unix)]
        if std::os::unix::fs::PermissionsExt::mode(&entry.permissions()) & 0o111 == 0 {
            return false;
        }
        entry.is_file()
    })
}
