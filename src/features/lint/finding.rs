//! What `lint` and `review` report.

use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::fix::Fix;
use crate::rules::cards::LiveCard;

/// One kind of finding.
#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct Rule {
    pub name: &'static str,
    pub severity: Severity,
    /// What it finds, on one line.
    pub summary: &'static str,
    /// Why that matters, and what to do.
    pub explanation: &'static str,
}

/// Declares a constant for each of a file's rules, and `RULES`, which lists them.
macro_rules! rules {
    ($($visibility:vis $rule:ident = $severity:ident($name:literal),
        summary: $summary:literal,
        explanation: $explanation:literal;
    )+) => {
        pub const RULES: &[&$crate::features::lint::Rule] = &[$(&$rule),+];
        $($visibility const $rule: $crate::features::lint::Rule = $crate::features::lint::Rule {
            name: $name,
            severity: $crate::features::lint::Severity::$severity,
            summary: $summary,
            explanation: $explanation,
        };)+
    };
}
pub(super) use rules;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Warning,
    Error,
}

#[derive(Debug, Clone, Serialize)]
pub struct Finding {
    pub rule: &'static str,
    pub severity: Severity,
    /// The file as it is shown. Set when the findings are collected.
    pub file: String,
    pub line: usize,
    pub message: String,
    pub help: Option<String>,
    /// Commands that act on it.
    pub next: Vec<String>,
    #[serde(rename = "fixable", serialize_with = "is_some")]
    pub fix: Option<Fix>,
    #[serde(skip)]
    pub path: PathBuf,
    /// The line's text. Set when the findings are collected.
    #[serde(skip)]
    pub source: Option<String>,
    /// Some text of the line, and the part of that to point at.
    #[serde(skip)]
    pub focus: Option<(String, Range<usize>)>,
}

#[expect(clippy::ref_option, reason = "serde gives the field by reference")]
fn is_some<S: serde::Serializer>(fix: &Option<Fix>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bool(fix.is_some())
}

impl Rule {
    pub fn at(&self, path: &Path, line: usize, message: impl Into<String>) -> Finding {
        Finding {
            rule: self.name,
            severity: self.severity,
            file: String::new(),
            line: line.max(1),
            message: message.into(),
            help: None,
            next: Vec::new(),
            fix: None,
            path: path.to_owned(),
            source: None,
            focus: None,
        }
    }

    pub fn on(&self, card: &LiveCard, message: impl Into<String>) -> Finding {
        self.at(&card.file, card.line, message)
    }
}

impl Finding {
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub fn next(mut self, command: impl Into<String>) -> Self {
        self.next.push(command.into());
        self
    }

    pub fn fix(mut self, fix: impl Into<Option<Fix>>) -> Self {
        self.fix = fix.into();
        self
    }

    /// Points at these words of the line, and not at all of it.
    pub fn pointing_at(self, words: &str) -> Self {
        self.pointing_into(words, 0..words.len())
    }

    pub fn pointing_into(mut self, words: &str, part: Range<usize>) -> Self {
        self.focus = Some((words.to_owned(), part));
        self
    }

    /// The bytes of `source` to underline.
    pub fn span(&self) -> Range<usize> {
        let source = self.source.as_deref().unwrap_or_default();
        let focused = self.focus.as_ref().and_then(|(words, part)| {
            let at = source.find(words.as_str())?;
            Some(at + part.start..at + part.end).filter(|span| source.get(span.clone()).is_some())
        });
        focused.unwrap_or(source.len() - source.trim_start().len()..source.len())
    }
}
