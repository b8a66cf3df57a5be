//! Lays the transcript over the journal.
//!
//! An event that both hold is taken from the journal, which saw the disk as it was then, and
//! brings with it the journal's entries before it. What the transcript has yet to catch up with
//! comes last, and is left out of the checkpoint.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Sources, Tally, key};
use crate::agent::TranscriptEntry;
use crate::agent::transcript::{self, Bookmark, Reader};
use crate::evidence::{Event, Session};
use crate::store::journal::{Checkpoint, Journal, JournalEntry};

/// Reading less of a transcript than this costs less than a checkpoint does.
const WORTH_SAVING: u64 = 64 << 10;
/// More than nine whole sessions in ten.
const RECENT_BYTES: u64 = 4 << 20;

#[derive(Default, Serialize, Deserialize)]
struct Merged {
    bookmarks: BTreeMap<PathBuf, Bookmark>,
    tally: Tally,
}

impl Checkpoint for Merged {
    const FILE_NAME: &str = "merged.json";
}

impl Merged {
    fn saved(sources: &Sources, main: &Path) -> Self {
        let fitting = |journal: &Journal| {
            journal
                .checkpoint()
                .filter(|it: &Self| it.fits(main, journal))
        };
        sources
            .journal
            .as_ref()
            .and_then(fitting)
            .unwrap_or_default()
    }

    /// Reads what is new, and gives back the part of the journal that is newer still.
    fn catch_up(&mut self, sources: &Sources, main: &Path) -> Option<Waiting> {
        let mut reader = Reader::resume(main, self.bookmark(main)).ok()?;
        let mut waiting = Waiting::in_journal(sources.journal.as_ref(), self.tally.offset);
        let mut delegated = subagents_entries(sources, main, self);
        for (time, event, turn) in events(&mut reader) {
            while let Some((_, entry)) = delegated.pop_front_if(|(when, _)| *when <= time) {
                waiting.take(entry.key, || entry, &mut self.tally);
            }
            let entry = || sources.entry(&event, turn.as_deref());
            waiting.take(key(&event, turn.as_deref()), entry, &mut self.tally);
        }
        for (_, entry) in delegated {
            waiting.take(entry.key, || entry, &mut self.tally);
        }
        self.bookmarks.insert(main.to_owned(), reader.bookmark());
        Some(waiting)
    }

    fn finish(mut self, mut waiting: Waiting) -> Session {
        waiting.release_through(u64::MAX, &mut self.tally);
        self.tally.session
    }

    /// Whether every file is still there and no shorter. A transcript moves with `EnterWorktree`.
    fn fits(&self, main: &Path, journal: &Journal) -> bool {
        self.tally.offset <= journal.length()
            && self.bookmarks.contains_key(main)
            && (self.bookmarks.iter()).all(|(file, mark)| length(file) >= Some(mark.length()))
    }

    fn bytes_read(&self) -> u64 {
        self.bookmarks.values().map(|mark| mark.length()).sum()
    }

    fn bookmark(&self, file: &Path) -> Bookmark {
        self.bookmarks.get(file).copied().unwrap_or_default()
    }
}

fn length(file: &Path) -> Option<u64> {
    file.metadata().ok().map(|entry| entry.len())
}

/// `None` if the transcript cannot be read.
pub fn session(sources: &Sources, main: &Path) -> Option<Session> {
    let mut merged = Merged::saved(sources, main);
    let read_before = merged.bytes_read();
    let waiting = merged.catch_up(sources, main)?;
    if let Some(journal) = &sources.journal
        && merged.bytes_read() >= read_before + WORTH_SAVING
    {
        let _ = journal.save(&merged);
    }
    Some(merged.finish(waiting))
}

/// The session as the end of its transcript tells it. `None` if the whole is nearly as quick.
pub fn recent(sources: &Sources, main: &Path) -> Option<Session> {
    let read_before = Merged::saved(sources, main).bookmark(main).length();
    if length(main)?.saturating_sub(read_before) < 2 * RECENT_BYTES {
        return None;
    }
    let mut merged = Merged::default();
    let start = Bookmark::near_end(main, RECENT_BYTES).ok()?;
    merged.bookmarks.insert(main.to_owned(), start);
    let waiting = merged.catch_up(sources, main)?;
    Some(merged.finish(waiting))
}

/// Each event with its time, and a prompt with the id of its turn.
fn events(reader: &mut Reader) -> impl Iterator<Item = (Option<Timestamp>, Event, Option<String>)> {
    let mut turn = None;
    reader.filter_map(move |record| match record.entry {
        TranscriptEntry::Turn { id, .. } => {
            turn = id;
            None
        }
        TranscriptEntry::Event(Event::Called(_)) => None,
        TranscriptEntry::Event(event) => Some((record.place.time, event, turn.take())),
        _ => None,
    })
}

/// What is new in the subagents' files, by time, since nothing else orders one file against another.
fn subagents_entries(
    sources: &Sources,
    main: &Path,
    merged: &mut Merged,
) -> VecDeque<(Option<Timestamp>, JournalEntry)> {
    let mut entries = Vec::new();
    for file in transcript::subagents(main) {
        let bookmark = merged.bookmark(&file);
        if length(&file) == Some(bookmark.length()) {
            continue;
        }
        let Ok(mut reader) = Reader::resume(&file, bookmark) else {
            continue;
        };
        let mut latest = None;
        for (time, event, _) in events(&mut reader) {
            // Within one file the order of the lines holds, whatever their clocks say.
            latest = latest.max(time);
            entries.push((latest, sources.entry(&event, None)));
        }
        merged.bookmarks.insert(file, reader.bookmark());
    }
    entries.sort_by_key(|(time, _)| *time);
    entries.into()
}

/// The journal's entries that the transcript has not yet come to, each with the offset after it.
struct Waiting {
    entries: VecDeque<(JournalEntry, u64)>,
    offsets: HashMap<u64, u64>,
}

impl Waiting {
    fn in_journal(journal: Option<&Journal>, offset: u64) -> Self {
        let entries: VecDeque<_> =
            (journal.iter().flat_map(|it| it.entries_from(offset))).collect();
        let keyed = entries.iter().rev();
        let offsets = keyed.filter_map(|(entry, offset)| Some((entry.key?, *offset)));
        Self {
            offsets: offsets.collect(),
            entries,
        }
    }

    fn take(&mut self, key: Option<u64>, entry: impl FnOnce() -> JournalEntry, tally: &mut Tally) {
        match key.and_then(|key| self.offsets.get(&key)) {
            Some(offset) => self.release_through(*offset, tally),
            None if tally.has(key) => {}
            None => tally.add(&entry()),
        }
    }

    fn release_through(&mut self, last: u64, tally: &mut Tally) {
        while let Some((entry, offset)) = self.entries.pop_front_if(|(_, end)| *end <= last) {
            tally.add(&entry);
            tally.offset = offset;
        }
    }
}
