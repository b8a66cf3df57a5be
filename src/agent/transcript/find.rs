//! Which transcripts there are, of whichever agent.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::{Reader, agent_of};
use crate::agent::{AgentKind, claude};
use crate::project::Env;
use crate::text::FileName;

/// The main transcript of every session in every project, oldest first.
pub fn all(env: &Env) -> Vec<PathBuf> {
    oldest_first(listing(env, None))
}

/// The main transcripts of the sessions that began in a project or below it, oldest first.
pub fn of_project(env: &Env, root: &Path) -> Vec<PathBuf> {
    let mut files = listing(env, Some(root));
    files.retain(|(file, _)| began_in(file, root));
    oldest_first(files)
}

/// The main transcripts of all projects, or those that may be of one: see [`began_in`]. They are
/// in no order.
pub fn listing(env: &Env, root: Option<&Path>) -> Vec<(PathBuf, fs::Metadata)> {
    let described = |file: PathBuf| {
        let details = file.metadata().ok().filter(fs::Metadata::is_file)?;
        Some((file, details))
    };
    let files = AgentKind::ALL.map(|agent| agent.transcripts(env, root));
    files.into_iter().flatten().filter_map(described).collect()
}

/// Whether a session began in a project or below it. Where a transcript is kept is only a hint, so
/// the transcript itself has the last word.
pub fn began_in(file: &Path, root: &Path) -> bool {
    match starting_folder(file) {
        Some(start) => start.starts_with(root),
        None => claude::transcript::is_filed_under(file, root),
    }
}

/// The folder in which a transcript's session began.
pub fn starting_folder(file: &Path) -> Option<PathBuf> {
    Some(Reader::opening(file)?.cwd.clone())
}

/// The id by which the hook knew a transcript's session.
pub fn session_of(file: &Path) -> String {
    // Claude Code names the file for it, and may copy rows from an earlier session.
    let opening = (agent_of(file) != AgentKind::Claude).then(|| Reader::opening(file));
    match opening.flatten() {
        Some(setting) => setting.session.clone(),
        None => file.stem().into_owned(),
    }
}

/// The main transcript of one session, in whichever project.
pub fn of_session(env: &Env, session: &str) -> Option<PathBuf> {
    let mut agents = AgentKind::ALL.into_iter();
    agents.find_map(|agent| agent.transcript_of(env, session))
}

/// The main transcripts at any depth in a folder, in the order of their paths.
pub fn in_folder(folder: &Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name();
    let paths = (entries.into_iter().flatten()).map(walkdir::DirEntry::into_path);
    let is_main = |path: &PathBuf| {
        AgentKind::ALL
            .iter()
            .any(|it| it.is_named_as_transcript(path))
    };
    paths.filter(|it| it.is_file() && is_main(it)).collect()
}

/// The transcripts of a session's subagents, where they have their own.
pub fn subagents(main: &Path) -> Vec<PathBuf> {
    Subagents::default().of(main)
}

/// Finds those of many sessions, and goes through a folder that they share only once.
#[derive(Default)]
pub struct Subagents {
    /// By folder, each with its session.
    shared: Mutex<HashMap<PathBuf, Vec<(PathBuf, String)>>>,
}

impl Subagents {
    pub fn of(&self, main: &Path) -> Vec<PathBuf> {
        agent_of(main).subagents(main, self)
    }

    /// One session's, in a folder that holds those of many. `session_of` knows a subagent's file.
    pub(in crate::agent) fn among(
        &self,
        folder: &Path,
        session: &str,
        session_of: impl Fn(&Path) -> Option<String>,
    ) -> Vec<PathBuf> {
        let list = || {
            let with_session = |file: PathBuf| session_of(&file).map(|session| (file, session));
            let mut files: Vec<_> = entries(folder).filter_map(with_session).collect();
            files.sort();
            files
        };
        let mut known = self.shared.lock().unwrap_or_else(PoisonError::into_inner);
        let files = known.entry(folder.to_owned()).or_insert_with(list).iter();
        let ours = files.filter(|(_, of)| of == session);
        ours.map(|(file, _)| file.clone()).collect()
    }
}

pub use crate::change::files_in as entries;

pub fn file_name(path: &Path) -> &str {
    let name = path.file_name().and_then(|name| name.to_str());
    name.unwrap_or_default()
}

pub fn oldest_first(mut files: Vec<(PathBuf, fs::Metadata)>) -> Vec<PathBuf> {
    files.sort_by_cached_key(|(file, details)| (details.modified().ok(), file.clone()));
    files.into_iter().map(|(file, _)| file).collect()
}
