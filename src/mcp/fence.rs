//! Keeps a tool's arguments from reaching a file outside the project and the workbooks.

use std::path::{Path, PathBuf};

use crate::failure::Failure;
use crate::project::disk::Disk;
use crate::store::Workspace;
use crate::world::World;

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

impl World for Fenced<'_> {
    fn behind(&self, path: &Path) -> Option<&dyn World> {
        self.workspace.holds(path).then_some(&self.disk)
    }

    fn expand(&self, glob: &Path) -> Option<Vec<PathBuf>> {
        let found = self.behind(glob)?.expand(glob)?;
        (found.iter().all(|path| self.workspace.holds(path))).then_some(found)
    }
}
