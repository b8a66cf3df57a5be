//! A live session, put together from its journal and its transcript.
//!
//! The journal is up to date but sees only what the hook saw. The transcript has everything, late.
//! The hook, `check` and `try --session` call this.

mod merge;

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::agent::transcript;
use crate::evidence::{self, Event, Session};
use crate::store::Workspace;
use crate::store::journal::{Checkpoint, Journal, JournalEntry, LastRun};
use crate::text::stable_hash;
use crate::world::{ProjectContext, World};

/// A checkpoint is made each time that the journal has grown by this much.
const CHECKPOINT_BYTES: u64 = 16 << 10;
/// Two copies of the hook see an event at nearly the same time, so few keys need be kept.
const REMEMBERED_KEYS: usize = 128;

/// Where one session's evidence is to be found.
pub struct Sources<'a> {
    pub project: &'a ProjectContext,
    pub world: &'a dyn World,
    pub journal: Option<Journal>,
    pub transcript: Option<PathBuf>,
}

impl<'a> Sources<'a> {
    /// Those of the session that runs this command, or else of the project's latest.
    pub fn current(workspace: &'a Workspace, world: &'a dyn World) -> Self {
        let (env, root) = (&workspace.env, workspace.root());
        let journal = Journal::current(env, root);
        let transcript = match &journal {
            Some(journal) => LastRun::in_project(env, root)
                .filter(|run| run.session == journal.session())
                .and_then(|run| run.transcript)
                .filter(|file| file.is_file())
                .or_else(|| transcript::of_session(env, journal.session())),
            None => transcript::of_project(env, root).pop(),
        };
        Self {
            project: &workspace.project,
            world,
            journal,
            transcript,
        }
    }

    /// Adds an event to the journal. One that cannot be written is left to the transcript.
    pub fn record(&self, event: &Event, turn: Option<&str>) {
        let Some(journal) = &self.journal else { return };
        let entry = self.entry(event, turn);
        if entry.facts.is_empty() {
            return;
        }
        let written = journal.append(&entry).unwrap_or_default();
        if written.start / CHECKPOINT_BYTES != written.end / CHECKPOINT_BYTES {
            let _ = journal.save(&Tally::of(journal));
        }
    }

    /// The session by its journal alone, if the hook has watched it from the start.
    pub fn watched(&self) -> Option<Session> {
        let journal = self.journal.as_ref().filter(|it| it.is_whole())?;
        let tally = Tally::of(journal);
        (tally.offset > 0).then_some(tally.session)
    }

    /// The latest part of the session, if much of its transcript is yet to be read.
    pub fn recent(&self) -> Option<Session> {
        merge::recent(self, self.transcript.as_deref()?)
    }

    /// The session by all that can be read. `None` if nothing can.
    pub fn session(&self) -> Option<Session> {
        let merged = (self.transcript.as_deref()).and_then(|file| self.with_transcript(file));
        merged.or_else(|| {
            let tally = Tally::of(self.journal.as_ref()?);
            (tally.offset > 0).then_some(tally.session)
        })
    }

    fn with_transcript(&self, file: &Path) -> Option<Session> {
        if transcript::agent_of(file).profile().names_calls {
            return merge::session(self, file);
        }
        // Nothing shows which of the journal's calls are the transcript's, so one must do.
        let without_journal = Self {
            journal: None,
            transcript: None,
            ..*self
        };
        self.watched()
            .or_else(|| merge::session(&without_journal, file))
    }

    fn entry(&self, event: &Event, turn: Option<&str>) -> JournalEntry {
        let facts = evidence::facts(event, self.project, self.world);
        JournalEntry::new(key(event, turn), facts)
    }
}

/// What tells one event from all others, in the journal and in the transcript alike.
fn key(event: &Event, turn: Option<&str>) -> Option<u64> {
    let name = match event {
        Event::Finished(call, _) if !call.id.is_empty() => format!("finished {}", call.id),
        Event::Notified(notice) => format!("notified {} {:?}", notice.task, notice.status),
        Event::Prompt(words) => format!("prompt {} {words}", turn?),
        _ => return None,
    };
    Some(stable_hash(name))
}

/// A session as far as an offset in its journal.
#[derive(Default, Serialize, Deserialize)]
struct Tally {
    offset: u64,
    recent: VecDeque<u64>,
    session: Session,
}

impl Checkpoint for Tally {
    const FILE_NAME: &str = "checkpoint.json";
}

impl Tally {
    fn of(journal: &Journal) -> Self {
        let saved = journal.checkpoint::<Self>();
        let mut tally = (saved.filter(|it| it.offset <= journal.length())).unwrap_or_default();
        for (entry, offset) in journal.entries_from(tally.offset) {
            tally.add(&entry);
            tally.offset = offset;
        }
        tally
    }

    fn has(&self, key: Option<u64>) -> bool {
        key.is_some_and(|key| self.recent.contains(&key))
    }

    fn add(&mut self, entry: &JournalEntry) {
        if self.has(entry.key) {
            return;
        }
        self.recent.extend(entry.key);
        if self.recent.len() > REMEMBERED_KEYS {
            self.recent.pop_front();
        }
        for fact in &entry.facts {
            self.session.apply(fact);
        }
    }
}
