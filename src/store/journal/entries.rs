//! The journal proper, a line for each event, and the checkpoints that spare reading all of it.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Seek, SeekFrom};
use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Journal, append_line, in_private_folder};
use crate::evidence::Fact;
use crate::store::state;
use crate::text::mask;

/// Raised when a line of the same shape would mean something else. Other versions are skipped.
const VERSION: u32 = 1;
/// A checkpoint is only a cache, so it serves no other release.
const RELEASE: &str = env!("CARGO_PKG_VERSION");

/// What one event showed.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct JournalEntry {
    #[serde(rename = "v")]
    version: u32,
    /// The same wherever the event is seen again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<u64>,
    pub facts: Vec<Fact>,
}

impl JournalEntry {
    pub fn new(key: Option<u64>, facts: Vec<Fact>) -> Self {
        Self {
            version: VERSION,
            key,
            facts,
        }
    }
}

/// A summary of a session so far, kept as one file beside its journal.
pub trait Checkpoint: Serialize + DeserializeOwned {
    const FILE_NAME: &str;
}

#[derive(Serialize, Deserialize)]
struct Stamped<R, T> {
    release: R,
    state: T,
}

impl Journal {
    fn entries_file(&self) -> PathBuf {
        self.folder.join("journal.jsonl")
    }

    /// Gives the bytes of the file that the entry now takes up.
    pub fn append(&self, entry: &JournalEntry) -> io::Result<std::ops::Range<u64>> {
        append_line(&self.entries_file(), entry)
    }

    /// How many bytes have been written.
    pub fn length(&self) -> u64 {
        self.entries_file().metadata().map_or(0, |file| file.len())
    }

    /// The entries from an offset on, each with the offset after it. Torn lines are left out.
    pub fn entries_from(
        &self,
        mut offset: u64,
    ) -> impl Iterator<Item = (JournalEntry, u64)> + use<> {
        let mut file = File::open(self.entries_file())
            .and_then(|mut file| file.seek(SeekFrom::Start(offset)).map(|_| file))
            .map(|file| BufReader::with_capacity(32 << 10, file))
            .ok();
        let mut line = Vec::new();
        std::iter::from_fn(move || {
            loop {
                line.clear();
                offset += file.as_mut()?.read_until(b'\n', &mut line).ok()? as u64;
                // A line with no ending is still being written.
                let text = line.strip_suffix(b"\n")?;
                let entry =
                    (!text.is_empty()).then(|| serde_json::from_slice::<JournalEntry>(text));
                if let Some(Ok(
                    entry @ JournalEntry {
                        version: VERSION, ..
                    },
                )) = entry
                {
                    return Some((entry, offset));
                }
            }
        })
    }

    pub fn checkpoint<T: Checkpoint>(&self) -> Option<T> {
        let stamped: Stamped<String, T> = state::read(&self.folder.join(T::FILE_NAME))?;
        (stamped.release == RELEASE).then_some(stamped.state)
    }

    /// Needs no lock: any process's checkpoint is true of the offsets that it holds.
    pub fn save<T: Checkpoint>(&self, state: &T) -> io::Result<()> {
        let release = RELEASE;
        state::save(&self.folder.join(T::FILE_NAME), &Stamped { release, state })
    }

    /// Notes that the hook has watched the session from its start.
    pub fn mark_whole(&self) {
        self.once(WHOLE);
    }

    pub fn is_whole(&self) -> bool {
        self.has_seen(WHOLE)
    }

    pub fn set(&self, slot: Slot, text: &str) -> io::Result<()> {
        let file = self.folder.join(slot.file_name());
        in_private_folder(&file, || fs::write(&file, mask(text).as_bytes()))
    }

    pub fn get(&self, slot: Slot) -> Option<String> {
        fs::read_to_string(self.folder.join(slot.file_name())).ok()
    }
}

const WHOLE: &str = "whole";

/// A short text that one run of the hook leaves for a later one.
#[derive(Debug, Clone, Copy)]
pub enum Slot {
    /// A name for the turn, where Claude Code gives it no id.
    Turn,
    /// The user's own `!command`, whose output is yet to come.
    UsersCommand,
    /// A name for the agent's context, which a start or a compaction makes anew.
    Context,
}

impl Slot {
    fn file_name(self) -> &'static str {
        match self {
            Self::Turn => "turn.txt",
            Self::Context => "context.txt",
            Self::UsersCommand => "command.txt",
        }
    }
}
