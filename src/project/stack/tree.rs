//! The project's own files, listed once.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;

use crate::change::read_text;
use crate::text::listed;
use crate::toolchain::files::{INSTALLED_FOLDERS, SAMPLE_FOLDERS, VENDORED_FOLDERS};
use crate::world::Slashed;

/// A larger tree is judged by its first entries.
pub const MOST_ENTRIES: usize = 200_000;

pub struct Tree {
    pub root: PathBuf,
    /// The names of the files in each folder. A folder is a path from the root with `/`, and the
    /// root itself is empty.
    pub folders: BTreeMap<String, Vec<String>>,
    pub vendored: Vec<String>,
}

impl Tree {
    pub fn read(root: &Path, most_entries: usize) -> Self {
        let mut tree = Self {
            root: root.to_owned(),
            folders: BTreeMap::new(),
            vendored: Vec::new(),
        };
        let walk = WalkBuilder::new(root)
            .require_git(false)
            .parents(false)
            .git_global(false)
            .sort_by_file_name(Ord::cmp)
            .filter_entry(|entry| {
                let above = entry
                    .path()
                    .parent()
                    .and_then(Path::file_name)
                    .filter(|_| entry.depth() > 1);
                let is_deep_in_vendored =
                    above.is_some_and(|above| listed(VENDORED_FOLDERS, &above.to_string_lossy()));
                let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
                let is_installed = listed(INSTALLED_FOLDERS, &entry.file_name().to_string_lossy());
                !(is_folder && (is_installed || is_deep_in_vendored))
            })
            .build();
        for entry in walk.flatten().take(most_entries) {
            let Ok(path) = entry.path().strip_prefix(root) else {
                continue;
            };
            let path = path.slashed().into_owned();
            let (folder, name) = split(&path);
            if entry.file_type().is_some_and(|kind| kind.is_dir()) {
                if listed(VENDORED_FOLDERS, name) && is_third_party(entry.path(), folder) {
                    tree.vendored.push(path);
                }
            } else if !listed(VENDORED_FOLDERS, split(folder).1) {
                tree.folders
                    .entry(folder.to_owned())
                    .or_default()
                    .push(name.to_owned());
            }
        }
        tree
    }

    /// The folders that are no sample or fixture, each after those above it.
    pub fn own_folders(&self) -> impl Iterator<Item = (&str, &[String])> {
        let folders = self.folders.iter().filter(|(folder, _)| !is_sample(folder));
        folders.map(|(folder, names)| (folder.as_str(), names.as_slice()))
    }

    /// The path of a folder's file. A whole name is looked for on the disk, since lockfiles are
    /// often ignored and settings hidden.
    pub fn find(&self, folder: &str, name: &str) -> Option<String> {
        match name.strip_prefix('*') {
            Some(ending) => {
                let found = self
                    .folders
                    .get(folder)?
                    .iter()
                    .find(|name| name.ends_with(ending))?;
                Some(join(folder, found))
            }
            None => Some(join(folder, name)).filter(|path| self.root.join(path).is_file()),
        }
    }

    /// A file that cannot be read shows nothing.
    pub fn text(&self, path: &str) -> String {
        read_text(&self.root.join(path))
            .ok()
            .flatten()
            .unwrap_or_default()
    }
}

/// A `vendor` deep in the source is as likely to be about a shop's vendors, and an empty one is
/// about nothing.
fn is_third_party(path: &Path, above: &str) -> bool {
    let is_deep = above.contains('/') || matches!(above, "src" | "app");
    let may_be_own = path.ends_with("vendor") && is_deep && !path.join("modules.txt").exists();
    !may_be_own
        && !is_sample(above)
        && path
            .read_dir()
            .is_ok_and(|mut entries| entries.next().is_some())
}

fn is_sample(folder: &str) -> bool {
    // Java's packages are folders, and many are under `com/example`.
    let above_packages = folder.split("src/main").next().unwrap_or(folder);
    above_packages
        .split('/')
        .any(|name| listed(SAMPLE_FOLDERS, name))
}

pub fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

pub fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() {
        name.to_owned()
    } else {
        format!("{folder}/{name}")
    }
}

/// The folder, then each one above it up to the root.
pub fn upwards(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder), |folder| {
        (!folder.is_empty()).then(|| split(folder).0)
    })
}
