//! One piece of debt.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::text;

const LONGEST_MESSAGE: usize = 160;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Item {
    /// Made from its file and its text and not its line, so it stays when lines move.
    pub id: String,
    pub detector: Detector,
    pub severity: Severity,
    pub file: String,
    pub line: usize,
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Detector {
    Gate,
    SkippedTest,
    Suppression,
    Todo,
    Oversized,
    Duplicate,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    High,
    Medium,
    Low,
}

impl Severity {
    pub const ALL: [Self; 3] = [Self::High, Self::Medium, Self::Low];
}

/// The items of one file.
pub struct Items<'a> {
    file: &'a str,
    /// How often each essence has come, which tells twins apart.
    seen: HashMap<u64, usize>,
    pub found: Vec<Item>,
}

impl<'a> Items<'a> {
    pub fn of(file: &'a str) -> Self {
        Self {
            file,
            seen: HashMap::new(),
            found: Vec::new(),
        }
    }

    /// `essence` is the text by which it will be known again.
    pub fn add(
        &mut self,
        (detector, severity): (Detector, Severity),
        line: usize,
        essence: &str,
        message: &str,
    ) {
        let hash = text::stable_hash(
            [
                &text::name_of(detector),
                self.file,
                &text::one_line(essence),
            ]
            .join("\n"),
        );
        let twins = self
            .seen
            .entry(hash)
            .and_modify(|twins| *twins += 1)
            .or_default();
        self.found.push(Item {
            id: format!(
                "{:012x}",
                text::stable_hash(format!("{twins} {hash}")) >> 16
            ),
            detector,
            severity,
            file: self.file.to_owned(),
            line,
            message: text::clip(&text::mask(&text::one_line(message)), LONGEST_MESSAGE)
                .into_owned(),
        });
    }
}
