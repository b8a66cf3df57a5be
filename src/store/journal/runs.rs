//! When the hook last ran in each project.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::in_private_folder;
use crate::change::{Durability, replace_file};
use crate::project::Env;
use crate::text::stable_hash;

/// Noted when a session starts, and when a turn starts or ends.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct LastRun {
    pub time: Timestamp,
    pub root: PathBuf,
    /// Whose worktree the root is, which nothing else may tell once it is removed.
    #[serde(default)]
    pub main_tree: Option<PathBuf>,
    pub session: String,
    pub transcript: Option<PathBuf>,
}

impl LastRun {
    pub fn in_project(env: &Env, root: &Path) -> Option<Self> {
        Self::read(&file(env, root)?)
    }

    /// The latest in any project.
    pub fn anywhere(env: &Env) -> Option<Self> {
        let files = fs::read_dir(folder(env)?).ok()?.flatten();
        files
            .filter_map(|file| Self::read(&file.path()))
            .max_by_key(|run| run.time)
    }

    pub fn save(&self, env: &Env) -> io::Result<()> {
        let file = file(env, &self.root).ok_or(io::ErrorKind::NotFound)?;
        let bytes = serde_json::to_vec(self)?;
        in_private_folder(&file, || replace_file(&file, &bytes, Durability::Cached))
    }

    fn read(file: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(file).ok()?).ok()
    }
}

fn folder(env: &Env) -> Option<PathBuf> {
    Some(env.state_dir.as_ref()?.join("projects"))
}

fn file(env: &Env, root: &Path) -> Option<PathBuf> {
    let hash = stable_hash(root.as_os_str().as_encoded_bytes());
    Some(folder(env)?.join(format!("{hash:016x}.json")))
}
