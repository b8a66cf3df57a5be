//! Goes through a file line by line, and can take up again where it left off.

use std::io;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::conversation::{Conversation, Position};
use super::lines::{Line, Lines};
use super::{Dialect, writer_of};
use crate::agent::Setting;
use crate::agent::TranscriptRecord;
use crate::agent::json::Index;

/// Reading and judging take turns in stretches this long, so that each finds its code in the
/// processor's caches.
const STRETCH: u64 = 256 << 10;

/// Gives a transcript's records in the order of its lines.
pub struct Reader {
    lines: Lines,
    rows: Rows,
    /// How many lines have been read.
    count: usize,
    /// Lines up to here are read only for the calls that they leave open.
    told: u64,
    /// Claude Code is still writing, so the end of the file is not the end of a turn or a line.
    is_live: bool,
    /// How many bytes are read at once, when no record is ready.
    stretch: u64,
    has_ended: bool,
    skipped: usize,
    error: Option<io::Error>,
}

/// Turns lines into records.
struct Rows {
    index: Index,
    dialect: Box<dyn Dialect>,
    conversation: Conversation,
}

impl Rows {
    /// Gives whether the line was understood.
    fn take(&mut self, line: &[u8], position: Position) -> bool {
        let line = line.strip_prefix(b"\xef\xbb\xbf").unwrap_or(line);
        let (line, into) = (line.trim_ascii(), &mut self.conversation);
        if line.is_empty() || self.dialect.glance(line, position, into) {
            return true;
        }
        let take = |row| self.dialect.take_row(row, position, into);
        self.index.object(line).map(take).is_ok()
    }
}

/// How far a transcript has been read. The default is its start.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bookmark {
    /// The first line that holds a call with no result yet, or else the first unread line.
    from: Position,
    /// The offset up to which records have been given.
    told: u64,
}

impl Bookmark {
    /// So many bytes before a file's end. Lines are counted from there.
    pub fn near_end(file: &Path, bytes: u64) -> io::Result<Self> {
        let offset = file.metadata()?.len().saturating_sub(bytes);
        let from = Position { offset, lines: 0 };
        Ok(Self { from, told: offset })
    }

    /// How many bytes have been read. A shorter file is not the one that was marked.
    pub fn length(self) -> u64 {
        self.told
    }
}

impl Reader {
    /// Reads a whole transcript. Words of the agent's at its end are a final message.
    pub fn open(file: &Path) -> io::Result<Self> {
        Self::new(file, Bookmark::default(), false)
    }

    /// Reads what has been added to a transcript that is still being written.
    pub fn resume(file: &Path, bookmark: Bookmark) -> io::Result<Self> {
        Self::new(file, bookmark, true)
    }

    pub(super) fn new(file: &Path, bookmark: Bookmark, is_live: bool) -> io::Result<Self> {
        let mut lines = Lines::open(file, 0)?;
        let head = lines.head()?;
        let mut rows = Rows {
            index: Index::default(),
            dialect: writer_of(head).dialect(file),
            conversation: Conversation::default(),
        };
        if rows.dialect.is_document(head) {
            lines.join_all();
        } else if bookmark.from.offset > 0 {
            if rows.dialect.has_header()
                && let Some(Line::Whole(header)) = lines.next()?
            {
                rows.take(header, Position::default());
                rows.conversation.ready.clear();
            }
            lines = Lines::open(file, bookmark.from.offset)?;
        }
        Ok(Self {
            lines,
            rows,
            count: bookmark.from.lines,
            told: bookmark.told,
            is_live,
            stretch: 0,
            has_ended: false,
            skipped: 0,
            error: None,
        })
    }

    /// The session and the folder, as the first row that names a folder has them.
    pub fn opening(file: &Path) -> Option<Arc<Setting>> {
        let mut reader = Self::open(file).ok()?;
        while !reader.has_ended {
            reader.read_line();
            let conversation = &mut reader.rows.conversation;
            if !conversation.setting.cwd.as_os_str().is_empty() {
                return Some(Arc::clone(&conversation.setting));
            }
            conversation.ready.clear();
        }
        None
    }

    /// For a caller that takes every record, and does much with each.
    pub fn reading_ahead(self) -> Self {
        Self {
            stretch: STRETCH,
            ..self
        }
    }

    /// Where to resume, once every record has been taken.
    pub fn bookmark(&self) -> Bookmark {
        Bookmark {
            from: (self.rows.conversation.first_open_call()).unwrap_or(self.here()),
            told: self.lines.offset,
        }
    }

    /// How many lines so far were not JSON, or were over the limit.
    pub fn skipped(&self) -> usize {
        self.skipped
    }

    /// What ended the reading early, if anything did.
    pub fn error(&self) -> Option<&io::Error> {
        self.error.as_ref()
    }

    #[cfg(test)]
    pub(in crate::agent) fn limit_lines_to(&mut self, bytes: usize) {
        self.lines.longest = bytes;
    }

    fn here(&self) -> Position {
        Position {
            offset: self.lines.offset,
            lines: self.count,
        }
    }

    fn read_line(&mut self) {
        let position = self.here();
        let line = self.lines.next().unwrap_or_else(|error| {
            self.error = Some(error);
            None
        });
        let is_understood = match line {
            Some(Line::Whole(line)) => self.rows.take(line, position),
            Some(Line::Open(line)) if !self.is_live => self.rows.take(line, position),
            Some(Line::TooLong) => false,
            Some(Line::Open(_)) | None => {
                self.has_ended = true;
                if !self.is_live {
                    self.rows.dialect.end(&mut self.rows.conversation);
                    self.rows.conversation.end_turn();
                }
                return;
            }
        };
        self.count += 1;
        if position.offset < self.told {
            self.rows.conversation.ready.clear();
        } else if !is_understood {
            self.skipped += 1;
        }
    }
}

impl Iterator for Reader {
    type Item = TranscriptRecord;

    fn next(&mut self) -> Option<TranscriptRecord> {
        while self.rows.conversation.ready.is_empty() && !self.has_ended {
            let end = self.lines.offset + self.stretch;
            while self.lines.offset <= end && !self.has_ended {
                self.read_line();
            }
        }
        self.rows.conversation.ready.pop_front()
    }
}
