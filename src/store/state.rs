//! JSON files in the state folder. They are private, and any of them may be missing or torn.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::change::{Durability, create_private_folder, replace_file};
use crate::project::Env;
use crate::text::FileName;

/// The file of one kind that is about a project. `None` without a state folder.
pub fn file(env: &Env, kind: &str, root: &Path) -> Option<PathBuf> {
    let folder = env.state_dir.as_ref()?.join(kind);
    Some(folder.join(root.key() + ".json"))
}

pub fn read<T: DeserializeOwned>(file: &Path) -> Option<T> {
    serde_json::from_slice(&std::fs::read(file).ok()?).ok()
}

pub fn save(file: &Path, value: &impl Serialize) -> io::Result<()> {
    let bytes = serde_json::to_vec(value)?;
    in_private_folder(file, || replace_file(file, &bytes, Durability::Cached))
}

/// Makes the file's folder only if the first try finds it missing, which saves the hook a call.
pub(super) fn in_private_folder<T>(
    file: &Path,
    write: impl Fn() -> io::Result<T>,
) -> io::Result<T> {
    write().or_else(|error| match file.parent() {
        Some(folder) if error.kind() == ErrorKind::NotFound => {
            create_private_folder(folder).and_then(|()| write())
        }
        _ => Err(error),
    })
}
