//! Keeps a tool's arguments from reaching a file outside the project and the workbooks.

use std::path::{Path, PathBuf};

use crate::failure::Failure;
use crate::project::disk::Disk;
use crate::store::Workspace;
use crate::text::Shared;
use crate::world::{GitStatus, PathKind, PushRule, World};

pub fn admit(workspace: &Workspace, typed: &Path) -> Result<(), Failure> {
    let path = workspace.resolve(typed);
    if workspace.holds(&path) && !typed.starts_with("~") {
        return Ok(());
    }
    let message = "these tools reach no file outside the project and the workbooks";
    Err(Failure::refused(message).in_file(typed))
}

/// The disk, with all that lies outside unknown. A shell line that is tried may name any file.
pub struct Fenced<'a> {
    pub workspace: &'a Workspace,
    pub disk: Disk,
}

impl Fenced<'_> {
    fn at(&self, path: &Path) -> Option<&Disk> {
        self.workspace.holds(path).then_some(&self.disk)
    }
}

impl World for Fenced<'_> {
    fn entry(&self, path: &Path) -> Option<PathKind> {
        self.at(path)?.entry(path)
    }

    fn contents(&self, file: &Path) -> Option<Shared> {
        self.at(file)?.contents(file)
    }

    fn files_under(&self, folder: &Path) -> Option<Vec<PathBuf>> {
        self.at(folder)?.files_under(folder)
    }

    fn expand(&self, glob: &Path) -> Option<Vec<PathBuf>> {
        let found = self.at(glob)?.expand(glob)?;
        (found.iter().all(|path| self.workspace.holds(path))).then_some(found)
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        self.at(path)?.real_path(path)
    }

    fn git_status(&self, folder: &Path) -> Option<GitStatus> {
        self.at(folder)?.git_status(folder)
    }

    fn is_ignored(&self, path: &Path) -> Option<bool> {
        self.at(path)?.is_ignored(path)
    }

    fn branch(&self, folder: &Path) -> Option<String> {
        self.at(folder)?.branch(folder)
    }

    fn push_rule(&self, folder: &Path, branch: &str) -> Option<PushRule> {
        self.at(folder)?.push_rule(folder, branch)
    }
}
