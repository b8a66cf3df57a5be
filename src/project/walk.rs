//! Lists the files under a folder, in order, and only as far as someone has asked.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::world::Pick;

/// The most entries that one walk or glob looks at. Past that, the answer is unknown.
pub const MOST_ENTRIES: usize = 50_000;

#[derive(Debug)]
pub struct Walk {
    files: Vec<PathBuf>,
    rest: walkdir::IntoIter,
    entries: usize,
    skips: fn(&str) -> bool,
}

impl Walk {
    /// It passes over `.git`, and the names that `skips` picks.
    pub fn new(folder: &Path, min_depth: usize, skips: fn(&str) -> bool) -> Self {
        // Siblings' paths differ only in their names, which would take longer to cut out.
        let walk = WalkDir::new(folder).min_depth(min_depth);
        let walk = walk.sort_by(|one, other| one.path().as_os_str().cmp(other.path().as_os_str()));
        Self {
            files: Vec::new(),
            rest: walk.into_iter(),
            entries: 0,
            skips,
        }
    }

    /// `None` if the limit comes first.
    pub fn pick(&mut self, pick: Pick) -> Option<Vec<PathBuf>> {
        let (mut picked, mut at) = (Vec::new(), 0);
        while picked.len() < pick.most && (at < self.files.len() || self.find_another()?) {
            if (pick.wanted)(&self.files[at]) {
                picked.push(self.files[at].clone());
            }
            at += 1;
        }
        Some(picked)
    }

    fn find_another(&mut self) -> Option<bool> {
        while self.entries <= MOST_ENTRIES {
            let entry = match self.rest.next() {
                Some(Ok(entry)) => entry,
                Some(Err(_)) => continue,
                None => return Some(false),
            };
            let (name, is_folder) = (entry.file_name(), entry.file_type().is_dir());
            if entry.depth() > 0 && (name == ".git" || (self.skips)(&name.to_string_lossy())) {
                if is_folder {
                    self.rest.skip_current_dir();
                }
                continue;
            }
            self.entries += 1;
            if !is_folder {
                self.files.push(entry.into_path());
                return Some(true);
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_walk_goes_as_far_as_it_is_asked_to() {
        let base = tempfile::tempdir().unwrap();
        let files = ["a/b.ts", "a/c.rs", "a.rs", "z/d.rs"].map(|name| base.path().join(name));
        for file in files.iter().chain([&base.path().join("a/.git/e.rs")]) {
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, "").unwrap();
        }
        let first = Pick::first(&|file| file.extension().unwrap() == "rs");
        let mut walk = Walk::new(base.path(), 1, |_| false);
        assert_eq!(walk.pick(first).unwrap(), files[1..2]);
        assert_eq!(walk.files, files[..2]);
        assert_eq!(walk.pick(Pick::ALL).unwrap(), files);

        walk.entries = MOST_ENTRIES + 1;
        assert_eq!(walk.pick(first).unwrap(), files[1..2]);
        assert_eq!(walk.pick(Pick::ALL), None);
    }
}
