//! The files of a tree that are not ignored, listed once and with no question about each.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};

use super::{git, working_tree};
use crate::world::Slashed;

#[derive(Debug)]
pub struct Listing {
    folder: PathBuf,
    /// Paths from the folder, with `/` between their parts and a NUL after each.
    names: LazyCell<String, Box<dyn FnOnce() -> String>>,
}

impl Listing {
    /// Asks git, or without it walks the folder by the same rules. Other repositories are left out.
    ///
    /// What has one of the `kept` paths, from any folder that is not ignored, is listed even if it
    /// is ignored itself.
    ///
    /// Git starts now, and is waited for only when a name is first needed.
    pub fn of(folder: &Path, kept: &'static [&str]) -> Self {
        let git = working_tree(folder).and_then(|_| start_git(folder, kept));
        let own = folder.to_owned();
        let names = move || git.and_then(names_from).unwrap_or_else(|| walk(&own, kept));
        Self {
            folder: folder.to_owned(),
            names: LazyCell::new(Box::new(names)),
        }
    }

    /// Paths from the folder, with `/`, in no order. Git still names a file that has been deleted.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let mut start = 0;
        let ends = memchr::memchr_iter(0, self.names.as_bytes());
        ends.map(move |end| &self.names[std::mem::replace(&mut start, end + 1)..end])
    }

    /// The files whose names pass a test, sorted and absolute. Only these are looked for on disk.
    pub fn files(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<PathBuf> {
        let wanted = self.names().filter(|name| is_wanted(name));
        let paths = wanted.map(|name| self.folder.join(name));
        let mut files: Vec<_> = paths.filter(|path| path.is_file()).collect();
        files.sort();
        files.dedup();
        files
    }

    /// Whether any file passes a test, which is given its absolute path.
    pub fn any(&self, is_wanted: impl Fn(&Path) -> bool) -> bool {
        let mut paths = self.names().map(|name| self.folder.join(name));
        paths.any(|path| is_wanted(&path) && path.is_file())
    }
}

fn start_git(folder: &Path, kept: &[&str]) -> Option<Child> {
    // Git does not look into an ignored folder, so each one on the way is kept too.
    let ways = kept.iter().flat_map(|path| Path::new(path).ancestors());
    let ways = ways.filter_map(Path::to_str).filter(|way| !way.is_empty());
    let globs = (ways.map(str::to_owned)).chain(kept.iter().map(|path| format!("{path}/**")));
    let exceptions = globs.map(|glob| {
        // A bare name matches at any depth as it is, and sooner.
        let depth = if glob.contains('/') { "**/" } else { "" };
        format!("--exclude=!{depth}{glob}")
    });
    let mut git = git::command(folder);
    git.args(["ls-files", "-z", "-co", "--exclude-standard"])
        .args(exceptions);
    git.stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .ok()
}

fn names_from(git: Child) -> Option<String> {
    let printed = git
        .wait_with_output()
        .ok()
        .filter(|it| it.status.success())?
        .stdout;
    Some(
        String::from_utf8(printed)
            .unwrap_or_else(|it| String::from_utf8_lossy(it.as_bytes()).into()),
    )
}

fn walk(folder: &Path, kept: &[&str]) -> String {
    let is_folder = |entry: &ignore::DirEntry| entry.file_type().is_some_and(|kind| kind.is_dir());
    let is_own = move |entry: &ignore::DirEntry| {
        let is_foreign =
            || entry.file_name() == "node_modules" || entry.path().join(".git").exists();
        entry.file_name() != ".git" && !(is_folder(entry) && is_foreign())
    };
    let mut walk = ignore::WalkBuilder::new(folder);
    walk.hidden(false).require_git(false).filter_entry(is_own);
    let mut names = String::new();
    let mut add = |path: &Path| {
        let name = path.strip_prefix(folder).unwrap_or(path).slashed();
        names.push_str(&name);
        names.push('\0');
    };
    for entry in walk.build().flatten() {
        if is_folder(&entry) {
            let candidates = kept.iter().map(|path| entry.path().join(path));
            candidates.filter(|it| it.exists()).for_each(|it| add(&it));
        } else {
            add(entry.path());
        }
    }
    names
}
