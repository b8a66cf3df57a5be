//! Which folders, that git does not list, were working trees of a project.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::in_private_folder;
use crate::change::{Durability, replace_file};
use crate::project::Env;
use crate::text::stable_hash;

/// For each folder in which a session began, the project's tree that held it, if one did. It is a
/// cache: to find out means to read transcripts.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct UnlistedTrees(pub BTreeMap<PathBuf, Option<PathBuf>>);

impl UnlistedTrees {
    pub fn read(env: &Env, main_tree: &Path) -> Self {
        let bytes = file(env, main_tree).and_then(|file| fs::read(file).ok());
        (bytes.and_then(|it| serde_json::from_slice(&it).ok())).unwrap_or_default()
    }

    /// A failure costs only time.
    pub fn save(&self, env: &Env, main_tree: &Path) {
        if let (Some(file), Ok(bytes)) = (file(env, main_tree), serde_json::to_vec(self)) {
            let _ = in_private_folder(&file, || replace_file(&file, &bytes, Durability::Cached));
        }
    }
}

fn file(env: &Env, main_tree: &Path) -> Option<PathBuf> {
    let hash = stable_hash(main_tree.as_os_str().as_encoded_bytes());
    Some(
        env.state_dir
            .as_ref()?
            .join(format!("trees/{hash:016x}.json")),
    )
}
