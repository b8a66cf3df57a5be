//! Which folders, that git does not list, were working trees of a project.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::project::Env;
use crate::store::state;

/// For each folder in which a session began, the project's tree that held it, if one did. It is a
/// cache: to find out means to read transcripts.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct UnlistedTrees(pub BTreeMap<PathBuf, Option<PathBuf>>);

impl UnlistedTrees {
    pub fn read(env: &Env, main_tree: &Path) -> Self {
        let file = state::file(env, "trees", main_tree);
        file.and_then(|it| state::read(&it)).unwrap_or_default()
    }

    /// A failure costs only time.
    pub fn save(&self, env: &Env, main_tree: &Path) {
        let _ = state::file(env, "trees", main_tree).map(|file| state::save(&file, self));
    }
}
