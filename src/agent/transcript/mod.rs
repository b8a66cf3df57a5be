//! Finds the transcripts of every agent, and reads one as a stream of records.
//!
//! A file's first bytes tell whose it is. [`Reader`] goes through its lines, that agent's
//! [`Dialect`] says what each row means, and a [`Conversation`] puts the records together. A line
//! that is not understood is counted and skipped. `sessions` and `learn` call this.

mod conversation;
mod find;
mod lines;
mod reader;

use std::path::Path;

pub use conversation::{Conversation, Position};
pub use find::{
    Subagents, all, began_in, in_folder, listing, of_project, of_session, oldest_first, session_of,
    starting_folder, subagents,
};
pub(super) use find::{entries, file_name};
pub use reader::{Bookmark, Reader};

use self::lines::Lines;
use super::json::Field;
use super::{AgentKind, TranscriptEntry};
use crate::evidence::Event;

/// One agent's way of writing a transcript. It may remember what earlier rows said.
pub trait Dialect: Send {
    /// Deals with a line that need not be parsed, and says whether it did.
    fn glance(&mut self, _line: &[u8], _position: Position, _into: &mut Conversation) -> bool {
        false
    }

    fn take_row(&mut self, row: Field, position: Position, into: &mut Conversation);

    /// The transcript has no more rows, and will get none.
    fn end(&mut self, _into: &mut Conversation) {}

    /// Whether the first row is needed to read any other.
    fn has_header(&self) -> bool {
        false
    }

    /// Whether the file that starts with these bytes is one row, over many lines.
    fn is_document(&self, _head: &[u8]) -> bool {
        false
    }
}

/// The agent that wrote a transcript.
pub fn agent_of(file: &Path) -> AgentKind {
    let agent = Lines::open(file, 0).and_then(|mut lines| lines.head().map(writer_of));
    agent.unwrap_or_default()
}

fn writer_of(head: &[u8]) -> AgentKind {
    AgentKind::that(|it| it.wrote(head))
}

/// Whether the start of a file has this text. A key is sure, since in a string its quotes would be
/// escaped.
pub(super) fn holds(head: &[u8], text: &str) -> bool {
    memchr::memmem::find(head, text.as_bytes()).is_some()
}

/// Whether a transcript lacks the start of its session.
pub fn begins_midway(file: &Path) -> bool {
    agent_of(file).begins_midway(file)
}

/// The agent's last words, if the transcript ends with some.
pub fn final_message(file: &Path) -> Option<String> {
    match ending(file).pop()? {
        TranscriptEntry::Event(Event::Stopped(message)) => Some(message),
        _ => None,
    }
}

/// What the last part of a transcript tells. Nothing, if it cannot be read.
pub(super) fn ending(file: &Path) -> Vec<TranscriptEntry> {
    const LOOKED_AT: u64 = 1 << 20;
    let reader = Bookmark::near_end(file, LOOKED_AT).and_then(|it| Reader::new(file, it, false));
    reader.into_iter().flatten().map(|it| it.entry).collect()
}
