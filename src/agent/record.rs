//! What a transcript tells, in no one agent's terms.

use std::path::PathBuf;
use std::sync::Arc;

use jiff::Timestamp;

use crate::evidence::Event;

/// One thing that a transcript tells. A line may give several, or none.
#[derive(Debug, Clone)]
pub struct TranscriptRecord {
    pub place: Place,
    pub entry: TranscriptEntry,
}

#[derive(Debug, Clone)]
pub struct Place {
    /// Counted from 1.
    pub line: usize,
    /// Often out of order: go by the line.
    pub time: Option<Timestamp>,
    /// The same in a copy of the record under another session. May be empty.
    pub uuid: String,
    pub setting: Arc<Setting>,
}

/// What seldom changes from one line to the next.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Setting {
    pub session: String,
    pub cwd: PathBuf,
    pub branch: Option<String>,
    pub subagent: Option<String>,
}

#[derive(Debug, Clone)]
pub enum TranscriptEntry {
    /// The agent's calls come as `Called`, then `Finished`, and one that a hook or the user
    /// refused has the reason as its output. The user's own `!command` and `/skill` come as
    /// `Finished` alone.
    Event(Event),
    /// Comes just before an [`Event::Prompt`].
    Turn {
        /// The hook is sent the same id.
        id: Option<String>,
        author: Author,
    },
    /// Any words of the main agent. Its last in a turn come again as [`Event::Stopped`].
    Said(String),
    /// What the user typed on refusing the call that has just finished.
    Objected(String),
    /// The user broke off the turn.
    Interrupted,
    /// A hook refused the stop just before, with these words.
    StopBlocked(String),
    /// An instruction file was put in the agent's context.
    Loaded(PathBuf),
    Compacted,
}

/// Who wrote a prompt.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Author {
    User,
    /// The user, as `/name arguments`.
    SlashCommand,
    /// The agent: a plan that the user approved.
    Plan,
    /// A program, as with `claude -p`.
    Program,
}
