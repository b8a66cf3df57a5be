//! The few candidates that are ready, left by `learn` where the hook can read them at once.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::project::Env;
use crate::store::state;

/// The most that the agent is told of.
pub const MOST: usize = 5;

/// What a project's latest `learn` found, and where it looked.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Ready {
    /// Best first. None has been accepted or rejected.
    pub candidates: Vec<Hint>,
    /// The transcripts and folders that were named, so that their ids can be found again.
    pub paths: Vec<PathBuf>,
    pub all: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Hint {
    pub id: String,
    /// One masked line that says what to do.
    pub text: String,
}

impl Ready {
    /// Empty if `learn` has not run in this project.
    pub fn read(env: &Env, root: &Path) -> Self {
        let file = state::file(env, "ready", root);
        file.and_then(|it| state::read(&it)).unwrap_or_default()
    }

    /// It is only a cache, so a failure to write it is passed over.
    pub fn save(&self, env: &Env, root: &Path) {
        let _ = state::file(env, "ready", root).map(|file| state::save(&file, self));
    }
}

/// Takes out a candidate that has been answered.
pub fn forget(env: &Env, root: &Path, id: &str) {
    let mut ready = Ready::read(env, root);
    ready.candidates.retain(|hint| hint.id != id);
    ready.save(env, root);
}
