//! What is kept about each session, in the state folder: private, and for 30 days.
//!
//! ```text
//! sessions/ID/journal.jsonl   a line for each event
//! sessions/ID/*.json          checkpoints
//! sessions/ID/cards.md        the session's own cards
//! sessions/ID/paused.txt      the ids of cards that are paused for the session
//! sessions/ID/*.txt           what one run leaves for the next
//! sessions/ID/once/           an empty file for each thing that is said only once
//! projects/HASH.json          when the hook last ran in a project
//! trees/HASH.json             which removed folders were a project's worktrees
//! packets/ID.{md,json}        what a judge was given
//! caught/DATE.jsonl           what gates have stopped
//! blocked/                    each project's latest blocked call, and leave to make it once
//! ```
//!
//! Any of it may be missing, torn or read-only, which costs only time.
//!
//! The hook writes it, and `sessions::live` reads it.

mod blocked;
mod catches;
mod entries;
mod held;
mod runs;
mod trees;

use std::fs::{self, File};
use std::io::{self, ErrorKind, Seek, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub use blocked::{BlockedCall, BlockedCalls, BlockingGate};
pub use catches::{Catch, Catches};
pub use entries::{Checkpoint, JournalEntry, Slot};
pub use runs::LastRun;
pub use trees::UnlistedTrees;

use crate::change::{Change, create_private_folder, files_in, read_text};
use crate::project::Env;
use crate::store::state::in_private_folder;
use crate::text::stable_hash;

const KEPT_FOR: Duration = Duration::from_hours(30 * 24);
const LONGEST_NAME: usize = 80;

#[derive(Debug, Clone)]
pub struct Journal {
    id: String,
    folder: PathBuf,
}

/// The answer to [`Journal::once`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Once {
    First,
    Again,
    /// Nothing can be written, so nothing is remembered.
    Unknown,
}

impl Journal {
    /// Touches no file. `None` without a state folder.
    pub fn of(env: &Env, session: &str) -> Option<Self> {
        let sessions = env.state_dir.as_ref()?.join("sessions");
        Some(Self {
            id: session.to_owned(),
            folder: sessions.join(folder_name(session)),
        })
    }

    /// The session that runs this command, or else the project's latest.
    pub fn current(env: &Env, root: &Path) -> Option<Self> {
        let latest = || Some(LastRun::in_project(env, root)?.session);
        let own = (env.session.clone()).or_else(crate::agent::own_session);
        Self::of(env, &own.or_else(latest)?)
    }

    pub fn session(&self) -> &str {
        &self.id
    }

    /// Whether the hook has seen anything of the session.
    pub fn exists(&self) -> bool {
        self.folder.is_dir()
    }

    /// Makes the session's folder, private. Call it before planning a change to a file in it.
    pub fn prepare(&self) -> io::Result<()> {
        create_private_folder(&self.folder)
    }

    /// The session's own cards, as in any rules file. It may not exist.
    pub fn cards_file(&self) -> PathBuf {
        self.folder.join("cards.md")
    }

    fn paused_file(&self) -> PathBuf {
        self.folder.join("paused.txt")
    }

    /// The ids of the cards that are paused for this session.
    pub fn paused(&self) -> Vec<String> {
        let text = read_text(&self.paused_file()).ok().flatten();
        let ids = text.iter().flat_map(|text| text.split_whitespace());
        ids.map(str::to_owned).collect()
    }

    /// Plans that a card is paused for this session, or no longer is.
    pub fn set_paused(&self, change: &mut Change, id: &str, paused: bool) -> anyhow::Result<()> {
        self.prepare()?;
        let file = self.paused_file();
        let before = change.read(&file)?.unwrap_or_default();
        let others = before
            .split_whitespace()
            .filter(|other| !other.eq_ignore_ascii_case(id));
        let ids = others.chain(paused.then_some(id));
        change.write(&file, &ids.flat_map(|id| [id, "\n"]).collect::<String>())
    }

    /// Whether a thing is asked about for the first time in the session. Of several processes
    /// that ask at once, one is told so.
    pub fn once(&self, thing: &str) -> Once {
        let mark = self.mark(thing);
        match in_private_folder(&mark, || File::create_new(&mark)) {
            Ok(_) => Once::First,
            Err(error) if error.kind() == ErrorKind::AlreadyExists && mark.exists() => Once::Again,
            Err(_) => Once::Unknown,
        }
    }

    /// Whether [`Journal::once`] has been asked about a thing.
    pub fn has_seen(&self, thing: &str) -> bool {
        self.mark(thing).exists()
    }

    fn mark(&self, thing: &str) -> PathBuf {
        self.folder
            .join(format!("once/{:016x}", stable_hash(thing)))
    }
}

fn is_old(path: &Path) -> bool {
    let written = path.symlink_metadata().and_then(|entry| entry.modified());
    written.is_ok_and(|written| written.elapsed().is_ok_and(|age| age > KEPT_FOR))
}

/// Deletes the files in a folder that have not been written to for 30 days.
pub fn prune_files(folder: &Path) {
    for file in files_in(folder).filter(|it| is_old(it)) {
        let _ = fs::remove_file(file);
    }
}

/// The same for all that the hook keeps.
pub fn prune(env: &Env) {
    let Some(state) = &env.state_dir else { return };
    for kind in "packets projects caught blocked recall trees".split(' ') {
        prune_files(&state.join(kind));
    }
    for session in files_in(&state.join("sessions")).filter(|it| is_old(it)) {
        if files_in(&session).all(|file| is_old(&file)) {
            let _ = fs::remove_dir_all(session);
        }
    }
}

/// An id that is no plain name is hashed, so that it leads nowhere else.
fn folder_name(session: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
    if (1..=LONGEST_NAME).contains(&session.len()) && session.bytes().all(is_plain) {
        session.to_owned()
    } else {
        format!("{:016x}.id", stable_hash(session))
    }
}

/// Adds a line of JSON in one write, and gives the bytes that it takes up. The line also starts with a
/// newline, so that a torn one before it spoils only itself.
fn append_line(file: &Path, value: &impl serde::Serialize) -> io::Result<Range<u64>> {
    let mut line = vec![b'\n'];
    serde_json::to_writer(&mut line, value)?;
    line.push(b'\n');
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.append(true).create(true);
    let mut opened = in_private_folder(file, || options.open(file))?;
    opened.write_all(&line)?;
    let end = opened.stream_position()?;
    Ok(end.saturating_sub(line.len() as u64)..end)
}

#[cfg(test)]
mod tests {
    use jiff::{SignedDuration, Timestamp};

    use super::*;

    fn env(state: &Path) -> Env {
        Env {
            state_dir: Some(state.to_owned()),
            ..Env::read(&crate::agent::claude::PATHS)
        }
    }

    #[test]
    fn catches_count_by_card_and_project_for_thirty_days() {
        let state = tempfile::tempdir().unwrap();
        let env = env(state.path());
        for (card, root, days) in [
            ("A", "/p", 0),
            ("A", "/q", 29),
            ("A", "/p", 31),
            ("B", "/p", 0),
        ] {
            let catch = Catch {
                time: env.now - SignedDuration::from_hours(24 * days),
                root: root.into(),
                session: String::new(),
                card: card.into(),
                gate: None,
                verdict: "deny".into(),
                subject: String::new(),
            };
            catch.save(&env).unwrap();
        }
        let catches = Catches::read(&env);
        assert_eq!(catches.of("a", Some(Path::new("/p"))).len(), 1);
        assert_eq!(catches.of("A", None).len(), 2);
    }

    #[test]
    fn the_last_run_is_kept_for_each_project() {
        let state = tempfile::tempdir().unwrap();
        let env = env(state.path());
        let [early, late] =
            [("/p", Timestamp::UNIX_EPOCH), ("/q", env.now)].map(|(root, time)| LastRun {
                main_tree: None,
                time,
                root: root.into(),
                session: "one".into(),
                transcript: None,
            });
        late.save(&env).unwrap();
        early.save(&env).unwrap();
        assert_eq!(LastRun::in_project(&env, Path::new("/p")), Some(early));
        assert_eq!(LastRun::anywhere(&env), Some(late));
    }

    #[test]
    fn a_line_of_another_version_is_skipped() {
        let state = tempfile::tempdir().unwrap();
        let journal = Journal::of(&env(state.path()), "one").unwrap();
        let later = serde_json::json!({"v": 2, "key": 1, "facts": []});
        append_line(&journal.folder.join("journal.jsonl"), &later).unwrap();
        let written = journal
            .append(&JournalEntry::new(Some(2), Vec::new()))
            .unwrap();
        let read = journal.entries_from(0).map(|(entry, end)| (entry.key, end));
        assert_eq!(read.collect::<Vec<_>>(), [(Some(2), written.end)]);
    }
}
