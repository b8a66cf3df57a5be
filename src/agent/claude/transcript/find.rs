//! Where Claude Code keeps transcripts: `projects/FOLDER/SESSION.jsonl`, the folder being named
//! after the one in which the session began.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::Reader;
use crate::project::Env;

/// Claude Code shortens a longer name, and adds a hash.
const LONGEST_FOLDER_NAME: usize = 200;

/// The main transcript of every session in every project, oldest first.
pub fn all(env: &Env) -> Vec<PathBuf> {
    oldest_first(project_folders(env).flat_map(|folder| sessions_in(&folder)))
}

/// The main transcripts of the sessions that began in a project or below it, oldest first.
pub fn of_project(env: &Env, root: &Path) -> Vec<PathBuf> {
    let files = folders_like(env, root).flat_map(|folder| sessions_in(&folder));
    oldest_first(files.filter(|file| began_in(file, root)))
}

/// The main transcripts of all projects, or those that may be of one: see [`began_in`]. They are
/// in no order, and each costs one `stat`.
pub fn listing(env: &Env, root: Option<&Path>) -> Vec<(PathBuf, fs::Metadata)> {
    let folders: Vec<_> = match root {
        Some(root) => folders_like(env, root).collect(),
        None => project_folders(env).collect(),
    };
    let described = |entry: fs::DirEntry| {
        let file = Some(entry.path()).filter(|it| is_transcript(it) && !is_subagents(it))?;
        let own = entry.metadata().ok().filter(|it| !it.is_symlink());
        let details = own.or_else(|| file.metadata().ok())?;
        details.is_file().then_some((file, details))
    };
    let entries = folders.iter().flat_map(fs::read_dir).flatten().flatten();
    entries.filter_map(described).collect()
}

/// Whether a session began in a project or below it. `app/web` and `app-web` get one folder, so
/// the transcript itself has the last word.
pub fn began_in(file: &Path, root: &Path) -> bool {
    match starting_folder(file) {
        Some(start) => start.starts_with(root),
        None => (file.parent()).is_some_and(|it| file_name(it) == folder_name(root)),
    }
}

/// The main transcript of one session, in whichever project.
pub fn of_session(env: &Env, session: &str) -> Option<PathBuf> {
    let name = format!("{session}.jsonl");
    project_folders(env)
        .map(|folder| folder.join(&name))
        .find(|file| file_name(file) == name && file.is_file())
}

/// The main transcripts at any depth in a folder, in the order of their paths.
pub fn in_folder(folder: &Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name();
    let paths = entries
        .into_iter()
        .flatten()
        .map(walkdir::DirEntry::into_path);
    paths.filter(|path| is_main(path)).collect()
}

/// The transcripts of a session's subagents. Version 1.0 wrote their records in the main file.
pub fn subagents(main: &Path) -> Vec<PathBuf> {
    Subagents::default().of(main)
}

/// Finds those of many sessions, and goes through a folder that they share only once.
#[derive(Default)]
pub struct Subagents {
    /// Version 2.0 put those of all sessions beside the main files. By folder, with their sessions.
    beside: Mutex<HashMap<PathBuf, Vec<(PathBuf, String)>>>,
}

impl Subagents {
    pub fn of(&self, main: &Path) -> Vec<PathBuf> {
        let own = walkdir::WalkDir::new(main.with_extension("").join("subagents"));
        let own = own.sort_by_file_name().into_iter().flatten();
        let own: Vec<_> = (own.map(walkdir::DirEntry::into_path))
            .filter(|file| is_subagents(file))
            .collect();
        let Some(folder) = main.parent().filter(|_| own.is_empty()) else {
            return own;
        };
        let mut known = self.beside.lock().unwrap_or_else(PoisonError::into_inner);
        let beside = (known.entry(folder.to_owned())).or_insert_with(|| subagents_in(folder));
        let session = file_name(main).trim_end_matches(".jsonl");
        let ours = beside.iter().filter(|(_, of)| of == session);
        ours.map(|(file, _)| file.clone()).collect()
    }
}

fn subagents_in(folder: &Path) -> Vec<(PathBuf, String)> {
    let with_session = |file: PathBuf| {
        let first = Reader::open(&file).ok()?.next()?;
        Some((file, first.place.setting.session.clone()))
    };
    let files = entries(folder).filter(|file| is_subagents(file));
    let mut files: Vec<_> = files.filter_map(with_session).collect();
    files.sort();
    files
}

/// The folder in which a transcript's session began.
pub fn starting_folder(file: &Path) -> Option<PathBuf> {
    let mut folders = Reader::open(file)
        .ok()?
        .map(|it| it.place.setting.cwd.clone());
    folders.find(|folder| !folder.as_os_str().is_empty())
}

fn folder_name(root: &Path) -> String {
    let letter = |unit: u16| u8::try_from(unit).ok().filter(u8::is_ascii_alphanumeric);
    let path = root.to_string_lossy();
    let units = path.encode_utf16().take(LONGEST_FOLDER_NAME);
    units
        .map(|unit| letter(unit).map_or('-', char::from))
        .collect()
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path())
}

fn project_folders(env: &Env) -> impl Iterator<Item = PathBuf> {
    (env.claude_dir.iter()).flat_map(|folder| entries(&folder.join("projects")))
}

/// The folders whose names could be those of a project, or of a folder in it.
fn folders_like(env: &Env, root: &Path) -> impl Iterator<Item = PathBuf> {
    let name = folder_name(root);
    project_folders(env).filter(move |folder| {
        let rest = file_name(folder).strip_prefix(&name);
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
    })
}

fn sessions_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    entries(folder).filter(|path| is_main(path))
}

fn file_name(path: &Path) -> &str {
    let name = path.file_name().and_then(|name| name.to_str());
    name.unwrap_or_default()
}

fn is_transcript(path: &Path) -> bool {
    path.extension().is_some_and(|kind| kind == "jsonl")
}

fn is_subagents(path: &Path) -> bool {
    is_transcript(path) && file_name(path).starts_with("agent-")
}

fn is_main(path: &Path) -> bool {
    is_transcript(path) && !is_subagents(path) && path.is_file()
}

fn oldest_first(files: impl Iterator<Item = PathBuf>) -> Vec<PathBuf> {
    let mut files: Vec<_> = files.collect();
    let written = |file: &Path| file.metadata().and_then(|entry| entry.modified()).ok();
    files.sort_by_cached_key(|file| (written(file), file.clone()));
    files
}
