//! The error that a user reads: what is wrong, where, and the commands that fix it.

use std::path::{Path, PathBuf};

use serde::Serialize;

/// Any other error that reaches the command line is shown as [`FailureKind::Invalid`].
#[derive(Debug, Clone, thiserror::Error, Serialize)]
#[error("{message}")]
pub struct Failure {
    pub kind: FailureKind,
    pub message: String,
    pub file: Option<PathBuf>,
    pub line: Option<usize>,
    /// Lines shown as they are under the message, such as a caret or a list.
    pub details: Vec<String>,
    /// Commands to run.
    pub next: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum FailureKind {
    /// The request was understood and will not be done. Exit status 1.
    Refused,
    /// Bad usage or unreadable input. Exit status 2.
    Invalid,
}

impl Failure {
    pub fn refused(message: impl Into<String>) -> Self {
        Self::new(FailureKind::Refused, message.into())
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(FailureKind::Invalid, message.into())
    }

    /// Any error, with its causes, and with its file as `show` puts it.
    pub fn of(error: &anyhow::Error, show: impl Fn(&Path) -> String) -> Self {
        let known = error.downcast_ref::<Self>().cloned();
        let mut failure = known.unwrap_or_else(|| Self::invalid(""));
        failure.message = format!("{error:#}");
        failure.file = failure.file.map(|file| show(&file).into());
        failure
    }

    fn new(kind: FailureKind, message: String) -> Self {
        Self {
            kind,
            message,
            file: None,
            line: None,
            details: Vec::new(),
            next: Vec::new(),
        }
    }

    pub fn in_file(mut self, file: impl Into<PathBuf>) -> Self {
        self.file = Some(file.into());
        self
    }

    pub fn at(mut self, file: impl Into<PathBuf>, line: usize) -> Self {
        self.line = Some(line);
        self.in_file(file)
    }

    pub fn detail(mut self, line: impl Into<String>) -> Self {
        self.details.push(line.into());
        self
    }

    pub fn next(mut self, command: impl Into<String>) -> Self {
        self.next.push(command.into());
        self
    }
}
