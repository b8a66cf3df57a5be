//! Reads the transcripts that Claude Code writes, from version 1.0 on, as a stream of records.
//!
//! A line that is not understood is counted and skipped. What no reader needs, such as progress
//! rows and the text of source files that were read, is not decoded.

mod conversation;
mod find;
mod glance;
mod lines;
mod opening;
mod prompt;
mod reader;
#[cfg(test)]
mod tests;

use std::path::Path;

pub use find::{
    Subagents, all, began_in, in_folder, listing, of_project, of_session, starting_folder,
    subagents,
};
pub use opening::begins_midway;
pub(super) use prompt::{UserText, typed_words};
pub use reader::{Bookmark, Reader};

use crate::agent::TranscriptEntry;
use crate::evidence::Event;

/// The agent's last words, if the transcript ends with some.
pub fn final_message(file: &Path) -> Option<String> {
    const LOOKED_AT: u64 = 1 << 20;
    let bookmark = Bookmark::near_end(file, LOOKED_AT).ok()?;
    match Reader::new(file, bookmark, false).ok()?.last()?.entry {
        TranscriptEntry::Event(Event::Stopped(message)) => Some(message),
        _ => None,
    }
}
