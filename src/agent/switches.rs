//! The settings by which an agent other than Claude Code would no longer run the hook.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::document;
use super::registration::Wiring;
use crate::change::read_text;
use crate::project::Env;

/// An agent's files in one project: as they are, or as an edit of one would leave them.
#[derive(Clone, Copy)]
pub struct Configuration<'a> {
    pub root: &'a Path,
    pub env: &'a Env,
    edited: Option<(&'a Path, &'a str)>,
}

impl<'a> Configuration<'a> {
    pub fn new(root: &'a Path, env: &'a Env) -> Self {
        let edited = None;
        Self { root, env, edited }
    }

    pub(super) fn text(self, file: &Path) -> Result<String> {
        match self.edited {
            Some((own, text)) if own == file => Ok(text.trim_start_matches('\u{feff}').into()),
            _ => Ok(read_text(file)?.unwrap_or_default()),
        }
    }

    /// A file that may hold comments. One that cannot be read sets nothing.
    pub(super) fn json(self, file: &Path) -> serde_json::Value {
        let text = document::without_comments(&self.text(file).unwrap_or_default());
        serde_json::from_str(&text).unwrap_or_default()
    }
}

/// What keeps an agent from running a hook that is registered.
#[derive(Debug, PartialEq, Eq)]
pub struct Obstacle {
    pub file: PathBuf,
    pub cause: String,
    pub remedy: Option<&'static str>,
}

impl Obstacle {
    pub(super) fn new(file: &Path, cause: impl Into<String>) -> Self {
        Self {
            file: file.to_owned(),
            cause: cause.into(),
            remedy: None,
        }
    }
}

impl Wiring {
    /// The files that register the hook, and those that can turn it off.
    pub fn deciding_files(self, root: &Path, env: &Env) -> Vec<PathBuf> {
        let mut files = self.agent.settings_files(root, env);
        files.extend(self.user_file(env));
        files.push(self.project_file(root));
        files
    }

    /// What new text in one of those files would do to the hook, as a clause.
    pub fn silencing(self, now: Configuration, file: &Path, text: &str) -> Option<String> {
        let (agent, edited) = (self.agent, Some((file, text)));
        let then = Configuration { edited, ..now };
        let [(old, _), (new, _)] = [now, then].map(|it| self.registered_in(it));
        let [armed, kept] = [&old, &new].map(|hooks| {
            let own: Vec<_> = hooks.iter().filter(|it| it.file == file).cloned().collect();
            self.armed_by(&own)
        });
        // A user may have registered it among the settings, where `install` never writes.
        let is_inline = |files: Configuration| files.text(file).is_ok_and(|it| has_hook(&it));
        let is_dropped = old.is_empty() && is_inline(now) && !is_inline(then);
        if is_dropped || armed.iter().any(|event| !kept.contains(event)) {
            return Some(format!("would unregister the hook for {agent}"));
        }
        let known = agent.obstacles(&old, now);
        let mut obstacles = agent.obstacles(&new, then).into_iter();
        let Obstacle { cause, .. } = obstacles.find(|it| !known.contains(it))?;
        Some(format!(
            "would keep {agent} from running the hook ({cause})"
        ))
    }

    /// Whether the hook is at stake when a call edits a file in a way that cannot be foreseen.
    pub fn is_at_stake(self, before: &str, call: &str) -> bool {
        let mut keys = self.files.switches.iter();
        !self.armed_events(before).is_empty() || keys.any(|key| call.contains(key))
    }
}

fn has_hook(settings: &str) -> bool {
    settings.contains("habits hook")
}
