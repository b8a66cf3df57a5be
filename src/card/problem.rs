//! What can be wrong with a card.

use super::Id;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Problem {
    pub kind: ProblemKind,
    pub card: Id,
    pub line: usize,
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum ProblemKind {
    /// It has no heading, no `When`, or no action.
    MissingPart,
    /// It has two actions, or one part twice.
    RepeatedPart,
    /// The comment has no `-->`, so Claude Code may hide what follows.
    UnclosedComment,
    /// A key's value cannot be read.
    BadValue,
    /// The heading and the comment name different ids. The heading's counts.
    IdMismatch,
    /// A gate, or a part of one, stands where it is not read as one.
    StrayGate,
    /// It has no id, and goes by its name.
    NoId,
    NoComment,
    /// Claude Code does not strip the comment, so it costs context.
    VisibleComment,
    /// The whole file cannot be read.
    Unreadable,
}

impl ProblemKind {
    /// Whether the card is broken, and not only untidy.
    pub fn is_error(self) -> bool {
        !matches!(self, Self::NoId | Self::NoComment | Self::VisibleComment)
    }
}
