//! The temp folders, where an agent may experiment without breaking a project's rules.

use std::path::Path;

use super::EvalContext;
use crate::world::{PathKind, ProjectContext, Slashed, inside, windows};

const TEMP_FOLDERS: &[&str] = &[
    "/tmp",
    "/var/tmp",
    "/private/tmp",
    "/private/var/tmp",
    "/var/folders",
    "/private/var/folders",
];
/// From the top of a drive. Git Bash's `/tmp` is there too.
const DRIVE_TEMP_FOLDERS: &[&str] = &["tmp", "var/tmp", "temp", "windows/temp"];
const USER_TEMP_FOLDER: &str = "/appdata/local/temp";

/// The temp folder of Windows that holds a path.
fn windows_holder(path: &Path) -> Option<&Path> {
    let volume = windows::holds(path).then(|| windows::volume(path))?;
    path.ancestors().find(|folder| {
        let name = inside(folder, &volume).map(|it| it.slashed().to_lowercase());
        name.is_some_and(|it| DRIVE_TEMP_FOLDERS.contains(&&*it) || it.ends_with(USER_TEMP_FOLDER))
    })
}

pub fn is_temporary(path: &Path, project: &ProjectContext) -> bool {
    let mut precious = std::iter::once(&project.root).chain(&project.home);
    let mut folders = TEMP_FOLDERS
        .iter()
        .map(Path::new)
        .chain(windows_holder(path))
        .chain(project.temp.as_deref());
    let holds = |outer, inner| project.case.inside(inner, outer).is_some();
    let holder = folders.rfind(|folder| holds(folder, path));
    // A project or a home may itself lie in a temp folder, and `$TMPDIR` may lie in the home.
    holder.is_some_and(|holder| {
        !precious.any(|it| holds(path, it) || (holds(it, path) && holds(holder, it)))
    })
}

/// Whether a path is beyond the project's rules. A worktree in a temp folder can be thrown away,
/// but what is written there is still the project's.
pub fn is_scratch(path: &Path, project: &ProjectContext) -> bool {
    is_temporary(path, project) && project.relative(path).is_none()
}

/// Whether a folder is in a repository made for an experiment. A work tree is the project's own.
pub fn is_scratch_repository(folder: &Path, context: &EvalContext<'_>) -> bool {
    let is_work_tree = |it: &Path| context.world.entry(&it.join(".git")) == Some(PathKind::File);
    is_scratch(folder, context.project) && !folder.ancestors().any(is_work_tree)
}
