//! `config.yaml` in the two workbooks: the project's over the user's, except that a project cannot
//! loosen a verdict that the user has set.
//!
//! `Workspace` loads it.

mod reader;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::change::read_text;
use crate::world::DeclaredTool;
use reader::Reader;

pub const FILE_NAME: &str = "config.yaml";

#[derive(Debug, Clone, PartialEq)]
pub struct Config {
    pub budgets: Budgets,
    pub completion_gate: Strictness,
    pub drift: Strictness,
    pub receipt: Receipts,
    pub checks: BTreeMap<String, Vec<String>>,
    pub wrappers: Vec<String>,
    pub tools: Vec<DeclaredTool>,
    pub lint_ignore: Vec<String>,
    pub briefing: Briefing,
    pub profile: ProfileOverrides,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Budgets {
    pub system: usize,
    pub project: usize,
    pub path: usize,
    pub session: usize,
    pub lines: usize,
}

/// From the loosest to the strictest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Strictness {
    Off,
    Warn,
    Deny,
}

/// After which turns the user is shown a receipt.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Receipts {
    /// Each that changed code.
    Changed,
    /// Those of them after which a check has not passed.
    Problems,
    Off,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Briefing {
    pub candidates: bool,
    pub recall: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ProfileOverrides {
    pub name: Option<String>,
    pub description: Option<String>,
    pub stack: Option<Vec<String>>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ConfigProblem {
    pub kind: ConfigProblemKind,
    pub file: PathBuf,
    pub line: usize,
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ConfigProblemKind {
    UnknownKey,
    /// The file, or one value in it, cannot be used.
    Invalid,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            budgets: Budgets {
                system: 12,
                project: 10,
                path: 6,
                session: 6,
                lines: 200,
            },
            completion_gate: Strictness::Deny,
            drift: Strictness::Warn,
            receipt: Receipts::Changed,
            checks: BTreeMap::new(),
            wrappers: Vec::new(),
            tools: Vec::new(),
            lint_ignore: Vec::new(),
            briefing: Briefing::default(),
            profile: ProfileOverrides::default(),
        }
    }
}

impl Config {
    pub fn load(user_workbook: Option<&Path>, workbook: &Path) -> (Self, Vec<ConfigProblem>) {
        let mut reader = Reader::default();
        let user_workbook = user_workbook.filter(|user| *user != workbook);
        for file in user_workbook
            .into_iter()
            .chain([workbook])
            .map(|folder| folder.join(FILE_NAME))
        {
            match read_text(&file) {
                Ok(Some(text)) => reader.read(&file, &text),
                Ok(None) => {}
                Err(error) => {
                    reader.complain(ConfigProblemKind::Invalid, &file, 1, error.to_string());
                }
            }
        }
        (reader.config, reader.problems)
    }

    /// The settings in one file's text, over the defaults.
    pub fn parse(text: &str) -> Self {
        let mut reader = Reader::default();
        reader.read(Path::new(FILE_NAME), text);
        reader.config
    }
}
