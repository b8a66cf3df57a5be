//! Scans that are kept, a file each in the workbook, so that two branches never touch one file.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Debt, Item};
use crate::change::{Change, files_in, read_text};
use crate::failure::Failure;
use crate::store::Workspace;
use crate::text::FileName;

const VERSION: u32 = 1;

#[derive(Debug, Serialize, Deserialize)]
pub struct DebtRecord {
    version: u32,
    pub time: Timestamp,
    pub paths: Vec<String>,
    pub score: usize,
    pub points: usize,
    pub items: Vec<Item>,
}

fn folder(workspace: &Workspace) -> PathBuf {
    workspace.workbook().join("debt")
}

impl DebtRecord {
    /// The oldest first.
    pub fn all(workspace: &Workspace) -> Result<Vec<Self>> {
        let mut files: Vec<_> = files_in(&folder(workspace)).collect();
        files.retain(|file| file.has_extension("json"));
        files.sort();
        let mut records = files
            .iter()
            .map(|file| Self::read(file))
            .collect::<Result<Vec<_>>>()?;
        records.sort_by_key(|record| record.time);
        Ok(records)
    }

    fn read(file: &Path) -> Result<Self> {
        serde_json::from_str(&read_text(file)?.unwrap_or_default()).map_err(|error| {
            let failure = Failure::invalid(format!("it is no recorded scan: {error}"))
                .at(file, error.line().max(1));
            failure.detail("Restore it from git, or delete it.").into()
        })
    }

    pub fn save(workspace: &Workspace, debt: &Debt) -> Result<Change> {
        let record = Self {
            version: VERSION,
            time: workspace.env.now,
            paths: debt.paths.clone(),
            score: debt.score.value,
            points: debt.score.points,
            items: debt.items.clone(),
        };
        let stamp = record.time.strftime("%Y-%m-%d-%H%M%S").to_string();
        let name = |number: usize| folder(workspace).join(format!("{stamp}-{number:02}.json"));
        let taken = (1..usize::MAX)
            .take_while(|number| name(*number).exists())
            .count();
        let mut change = Change::new("debt --record");
        change.write(
            &name(taken + 1),
            &(serde_json::to_string_pretty(&record)? + "\n"),
        )?;
        Ok(change)
    }

    pub fn covers(&self, paths: &[String]) -> bool {
        paths.iter().all(|path| {
            self.paths
                .iter()
                .any(|own| own == "." || Path::new(path).starts_with(own))
        })
    }

    pub fn ids(&self) -> HashSet<&String> {
        self.items.iter().map(|item| &item.id).collect()
    }
}
