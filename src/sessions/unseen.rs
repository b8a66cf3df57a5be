//! Sessions that Claude Code ran without the hook, though it was registered. Whatever silenced the
//! hook, each has left a transcript and no journal.

use std::fmt;
use std::fs::Metadata;
use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};

use crate::agent::TranscriptEntry;
use crate::agent::claude::settings::Settings;
use crate::agent::transcript::{self, Reader};
use crate::store::Workspace;
use crate::store::journal::Journal;
use crate::text::count;

/// Well short of the time for which journals are kept.
const LOOKED_BACK: SignedDuration = SignedDuration::from_hours(14 * 24);
const MOST_SESSIONS: usize = 20;

#[derive(Debug)]
pub struct UnseenSessions {
    count: usize,
    /// The transcript of the latest of them.
    pub last: PathBuf,
    /// The hook has seen no session that began later.
    pub is_latest: bool,
}

impl UnseenSessions {
    /// Among the project's sessions that began since the hook's settings were last written.
    pub fn find(workspace: &Workspace, settings: &Settings) -> Option<Self> {
        if !settings.sees_every_session() {
            return None;
        }
        let (env, root) = (&workspace.env, workspace.root());
        let hooks = settings.running_hooks();
        let registered = hooks.filter_map(|hook| written(&hook.file.metadata().ok()?));
        let since = registered
            .max()?
            .max(env.now.checked_sub(LOOKED_BACK).ok()?);

        let files = transcript::listing(env, Some(root)).into_iter();
        let own_folder = env.claude_dir.as_ref()?;
        let mut recent: Vec<_> = files
            .filter(|(file, _)| file.starts_with(own_folder))
            .filter_map(|(file, details)| Some((written(&details).filter(|it| *it > since)?, file)))
            .collect();
        recent.sort();
        let mut sessions: Vec<_> = (recent.into_iter().rev().take(MOST_SESSIONS))
            .filter_map(|(_, file)| Some((beginning(&file)?, file)))
            .filter(|(began, file)| {
                began.as_second() >= since.as_second() && transcript::began_in(file, root)
            })
            .collect();
        sessions.sort();

        let is_unseen = |file: &&PathBuf| {
            let id = file.file_stem().unwrap_or_default().to_string_lossy();
            !Journal::of(env, &id).is_some_and(|journal| journal.exists())
        };
        let files = || sessions.iter().map(|(_, file)| file);
        let last = files().rfind(is_unseen)?;
        Some(Self {
            count: files().filter(is_unseen).count(),
            is_latest: files().next_back() == Some(last),
            last: last.clone(),
        })
    }
}

impl fmt::Display for UnseenSessions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sessions = count(self.count, "session");
        write!(
            f,
            "Claude Code ran {sessions} here that the hook never saw, with no gates"
        )
    }
}

fn written(details: &Metadata) -> Option<Timestamp> {
    details.modified().ok()?.try_into().ok()
}

/// When its first prompt or call was made.
fn beginning(file: &Path) -> Option<Timestamp> {
    let mut records = Reader::open(file).ok()?;
    let first = records.find(|record| matches!(record.entry, TranscriptEntry::Event(_)))?;
    first.place.time
}
