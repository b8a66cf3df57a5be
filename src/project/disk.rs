//! The world as it is on disk now. Git is started only when asked about, and once a question.

use std::collections::HashMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::walk::{MOST_ENTRIES, Walk};
use super::{git, working_tree};
use crate::change::{read_text, real_path};
use crate::text::{Shared, listed};
use crate::toolchain::files::{CACHE_FOLDERS, INSTALLED_FOLDERS};
use crate::world::{GitStatus, PathKind, Pick, PushRule, StatusQuery, World};

const MOST_FAILURES: usize = 3;
/// After this many narrow questions about a repository, one about all of it is the cheaper.
const MOST_NARROW_QUERIES: usize = 6;

#[derive(Debug, Default)]
pub struct Disk {
    statuses: Mutex<HashMap<PathBuf, Vec<Status>>>,
    walks: Mutex<HashMap<PathBuf, Walk>>,
    ignored: Answers<bool>,
    trees: Answers<PathBuf>,
    failures: Mutex<Vec<(PathBuf, String)>>,
}

type Status = (StatusQuery, Option<GitStatus>);

#[derive(Debug, Default)]
struct Answers<T>(Mutex<HashMap<PathBuf, Option<T>>>);

impl<T: Clone> Answers<T> {
    fn get(&self, path: &Path, ask: impl FnOnce() -> Option<T>) -> Option<T> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        known.entry(path.to_owned()).or_insert_with(ask).clone()
    }
}

impl Disk {
    pub fn new() -> Self {
        Self::default()
    }

    /// The paths about which it had no answer, each with the cause.
    pub fn failures(&self) -> Vec<(PathBuf, String)> {
        (self.failures.lock().unwrap_or_else(PoisonError::into_inner)).clone()
    }

    fn within_limit(&self, folder: &Path, files: Option<Vec<PathBuf>>) -> Option<Vec<PathBuf>> {
        self.answer(
            folder,
            files.ok_or_else(|| format!("it holds over {MOST_ENTRIES} entries")),
        )
    }

    fn answer<T>(&self, path: &Path, outcome: Result<T, impl ToString>) -> Option<T> {
        let note = |cause: String| {
            let mut failures = self.failures.lock().unwrap_or_else(PoisonError::into_inner);
            if failures.len() < MOST_FAILURES {
                failures.push((path.to_owned(), cause));
            }
        };
        outcome.map_err(|cause| note(cause.to_string())).ok()
    }
}

impl World for Disk {
    fn entry(&self, path: &Path) -> Option<PathKind> {
        match fs::metadata(path).or_else(|_| fs::symlink_metadata(path)) {
            Ok(entry) if entry.is_dir() => Some(PathKind::Folder),
            Ok(_) => Some(PathKind::File),
            Err(error) => matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
                .then_some(PathKind::Absent),
        }
    }

    fn contents(&self, file: &Path) -> Option<Shared> {
        match read_text(file) {
            Err(_) if !file.is_file() => None,
            read => self.answer(file, read)?.map(Shared::from),
        }
    }

    /// What git keeps in a `.git` folder below is left out.
    fn files_under(&self, folder: &Path) -> Option<Vec<PathBuf>> {
        self.pick_files(folder, Pick::ALL)
    }

    /// Each gate goes on where the last one stopped.
    fn pick_files(&self, folder: &Path, pick: Pick) -> Option<Vec<PathBuf>> {
        let walks = || self.walks.lock().unwrap_or_else(PoisonError::into_inner);
        let begun = walks().remove(folder);
        let mut walk = begun.unwrap_or_else(|| Walk::new(folder, 1, |_| false));
        let files = walk.pick(pick);
        walks().insert(folder.to_owned(), walk);
        self.within_limit(folder, files)
    }

    fn own_files_under(&self, folder: &Path) -> Option<Vec<PathBuf>> {
        let is_foreign =
            |name: &str| listed(INSTALLED_FOLDERS, name) || listed(CACHE_FOLDERS, name);
        self.within_limit(folder, Walk::new(folder, 0, is_foreign).pick(Pick::ALL))
    }

    fn commits_only_on(&self, folder: &Path, branch: &str, going: &[&str]) -> Option<usize> {
        git::commits_only_on(folder, branch, going)
    }

    fn expand(&self, glob: &Path) -> Option<Vec<PathBuf>> {
        let mut found = vec![PathBuf::new()];
        let mut allowance = MOST_ENTRIES;
        for part in glob {
            let pattern = part.to_str()?;
            let mut deeper = Vec::new();
            for folder in &found {
                if pattern == "**" {
                    deeper.extend(folders_within(folder, &mut allowance)?);
                } else if pattern.contains(['*', '?', '[']) {
                    deeper.extend(matches_in(folder, pattern, &mut allowance)?);
                } else {
                    deeper.push(folder.join(part));
                }
            }
            found = deeper;
        }
        found.retain(|path| path.symlink_metadata().is_ok());
        found.sort();
        Some(found)
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        Some(real_path(path))
    }

    fn working_tree(&self, folder: &Path) -> Option<PathBuf> {
        (self.trees).get(folder, || working_tree(folder).map(Path::to_owned))
    }

    fn git_status(&self, folder: &Path, query: &StatusQuery) -> Option<GitStatus> {
        let tree = working_tree(folder)?;
        let mut statuses = self.statuses.lock().unwrap_or_else(PoisonError::into_inner);
        let known = statuses.entry(tree.to_owned()).or_default();
        if let Some((_, status)) = known.iter().find(|(asked, _)| asked.covers(query)) {
            return status.clone();
        }
        let query = match known.len() {
            ..MOST_NARROW_QUERIES => query.clone(),
            _ => StatusQuery::anywhere(query.changes),
        };
        let status = self.answer(tree, git::status(tree, &query));
        known.push((query, status.clone()));
        status
    }

    fn is_ignored(&self, path: &Path) -> Option<bool> {
        let tree = working_tree(path)?;
        self.ignored.get(path, || git::is_ignored(tree, path))
    }

    fn ignored_among(&self, files: &[PathBuf]) -> Vec<PathBuf> {
        let mut known = (self.ignored.0.lock()).unwrap_or_else(PoisonError::into_inner);
        let new = files.iter().filter(|it| !known.contains_key(*it));
        let new: Vec<PathBuf> = new.cloned().collect();
        let tree = new.first().and_then(|file| working_tree(file));
        if let Some(ignored) = tree.and_then(|tree| git::ignored_among(tree, &new)) {
            known.extend(new.into_iter().map(|file| (file, Some(false))));
            known.extend(ignored.into_iter().map(|file| (file, Some(true))));
        }
        let is_ignored = |file: &&PathBuf| known.get(*file) == Some(&Some(true));
        files.iter().filter(is_ignored).cloned().collect()
    }

    fn branch(&self, folder: &Path) -> Option<String> {
        git::branch(folder)
    }

    fn push_rule(&self, folder: &Path, branch: &str) -> Option<PushRule> {
        git::push_rule(folder, branch)
    }
}

/// As in a shell, a hidden name is matched only by a pattern that starts with a dot.
fn matches_in(folder: &Path, pattern: &str, allowance: &mut usize) -> Option<Vec<PathBuf>> {
    // The matcher would take a leading `!` for a negation.
    let escape = if pattern.starts_with('!') { "\\" } else { "" };
    let escaped = format!("{escape}{pattern}");
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        *allowance = allowance.checked_sub(1)?;
        let name = entry.file_name();
        let name = name.as_encoded_bytes();
        if (pattern.starts_with('.') || !name.starts_with(b"."))
            && fast_glob::glob_match(&escaped, name)
        {
            found.push(entry.path());
        }
    }
    Some(found)
}

/// A folder and the unhidden folders at any depth in it.
fn folders_within(folder: &Path, allowance: &mut usize) -> Option<Vec<PathBuf>> {
    let is_shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let walk = walkdir::WalkDir::new(folder).into_iter();
    let mut found = Vec::new();
    for entry in walk.filter_entry(is_shown).flatten() {
        *allowance = allowance.checked_sub(1)?;
        if entry.file_type().is_dir() {
            found.push(entry.into_path());
        }
    }
    Some(found)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folder_with(names: &[&str]) -> tempfile::TempDir {
        let base = tempfile::tempdir().unwrap();
        for file in names.iter().map(|name| base.path().join(name)) {
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, "text").unwrap();
        }
        base
    }

    #[test]
    fn globs_expand_as_in_a_shell() {
        let base = folder_with(&["a.rs", ".b.rs", "src/c.rs", "src/deep/d.rs", ".git/e.rs"]);
        let expand = |glob| Disk::new().expand(&base.path().join(glob)).unwrap();
        let paths = |names: &[&str]| -> Vec<_> {
            names.iter().map(|name| base.path().join(name)).collect()
        };
        assert_eq!(expand("*.rs"), paths(&["a.rs"]));
        assert_eq!(expand(".*.rs"), paths(&[".b.rs"]));
        assert_eq!(expand("*/c.rs"), paths(&["src/c.rs"]));
        assert_eq!(expand("src/**/*.rs"), paths(&["src/c.rs", "src/deep/d.rs"]));
        assert_eq!(expand("!*.py"), paths(&[]));
        assert_eq!(Disk::new().files_under(base.path()).unwrap().len(), 4);
    }

    #[test]
    fn a_folder_past_the_limit_is_unknown() {
        let base = folder_with(&["a", "b", "c"]);
        assert_eq!(matches_in(base.path(), "*", &mut 2), None);
        assert_eq!(folders_within(base.path(), &mut 2), None);
    }

    #[test]
    fn a_path_through_a_file_is_absent() {
        let base = folder_with(&["a"]);
        let entry = |name| Disk::new().entry(&base.path().join(name));
        assert_eq!(entry("a"), Some(PathKind::File));
        assert_eq!(entry("a/b"), Some(PathKind::Absent));
    }
}
