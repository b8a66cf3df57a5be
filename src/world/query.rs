//! Questions put narrowly, since in a large tree an answer costs what it covers.

use std::path::{Path, PathBuf};

use super::LetterCase;

/// The first files that pass a test.
#[derive(Clone, Copy)]
pub struct Pick<'a> {
    pub wanted: &'a dyn Fn(&Path) -> bool,
    pub most: usize,
}

impl<'a> Pick<'a> {
    pub const ALL: Self = Self::every(&|_| true);

    pub const fn every(wanted: &'a dyn Fn(&Path) -> bool) -> Self {
        Self {
            wanted,
            most: usize::MAX,
        }
    }

    pub const fn first(wanted: &'a dyn Fn(&Path) -> bool) -> Self {
        Self { wanted, most: 1 }
    }

    pub fn among(self, files: impl IntoIterator<Item = PathBuf>) -> Vec<PathBuf> {
        let wanted = files.into_iter().filter(|file| (self.wanted)(file));
        wanted.take(self.most).collect()
    }
}

/// Each takes in the one before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Changes {
    /// Git reads its index.
    Staged,
    /// It also looks at each tracked file.
    Tracked,
    /// It also lists each folder.
    All,
}

/// A part of a repository's uncommitted work.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct StatusQuery {
    pub changes: Changes,
    /// `None` is the whole repository.
    pub under: Option<Vec<PathBuf>>,
}

impl StatusQuery {
    pub fn anywhere(changes: Changes) -> Self {
        Self {
            changes,
            under: None,
        }
    }

    pub fn under(changes: Changes, paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self {
            changes,
            under: Some(paths.into_iter().map(Into::into).collect()),
        }
    }

    /// The part of it that lies under some paths too.
    pub fn within(mut self, paths: Option<&[PathBuf]>) -> Self {
        let Some(paths) = paths else { return self };
        self.under = Some(match self.under {
            None => paths.to_vec(),
            Some(own) => {
                let ours = own.iter().filter(|it| lies_under(it, paths));
                let theirs = paths.iter().filter(|it| lies_under(it, &own));
                ours.chain(theirs).cloned().collect()
            }
        });
        self
    }

    pub fn reaches(&self, file: &Path) -> bool {
        (self.under.as_ref()).is_none_or(|paths| lies_under(file, paths))
    }

    /// Whether its answer answers another too.
    pub fn covers(&self, other: &Self) -> bool {
        self.changes >= other.changes
            && match &other.under {
                Some(paths) => paths.iter().all(|path| self.reaches(path)),
                None => self.under.is_none(),
            }
    }
}

/// In any letter case, as git is asked: an answer may hold too much, but never too little.
fn lies_under(path: &Path, folders: &[PathBuf]) -> bool {
    (folders.iter()).any(|folder| LetterCase::Ignored.inside(path, folder).is_some())
}
