//! Debt in the source tree: what it is, what it adds up to, and which way it is going.
//!
//! `habits debt` and the MCP server call this.

mod duplicates;
mod item;
mod markers;
mod record;
mod scan;
mod score;
mod trend;

use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

pub use item::{Item, Severity};
pub use record::DebtRecord;
pub use score::Score;
pub use trend::{Direction, Trend};

use crate::failure::Failure;
use crate::store::Workspace;

#[derive(Debug, Serialize)]
pub struct Debt {
    /// What was scanned, from the project's root.
    pub paths: Vec<String>,
    #[serde(flatten)]
    pub score: Score,
    pub scanned_files: usize,
    /// Source files that are generated, vendored, huge or not text.
    pub skipped_files: usize,
    /// The most severe first.
    pub items: Vec<Item>,
    /// With `--ratchet`, the items that the last record does not hold.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new: Option<Vec<Item>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trend: Option<Trend>,
}

/// Scans files and folders, or with none the project. `advance` is told of each file, with their number.
pub fn scan(
    workspace: &Workspace,
    paths: &[PathBuf],
    advance: &(dyn Fn(usize) + Sync),
) -> Result<Debt> {
    let mut targets: Vec<PathBuf> = paths.iter().map(|path| workspace.resolve(path)).collect();
    if let Some(missing) = targets.iter().find(|target| !target.exists()) {
        return Err(Failure::invalid("there is no such file or folder")
            .in_file(missing)
            .into());
    }
    if targets.is_empty() {
        targets.push(workspace.root().to_owned());
    }
    targets.sort();
    targets.dedup_by(|inner, outer| inner.starts_with(outer));
    let found = scan::run(workspace, &targets, advance);
    Ok(Debt {
        paths: targets
            .iter()
            .map(|target| workspace.show(target))
            .collect(),
        score: Score::of(&found.items, found.lines),
        scanned_files: found.files,
        skipped_files: found.skipped,
        items: found.items,
        new: None,
        trend: None,
    })
}

impl Debt {
    /// Picks out what is new since the latest record that covers these paths.
    pub fn ratchet(&mut self, records: &[DebtRecord]) -> Result<()> {
        let Some(last) = records.iter().rfind(|record| record.covers(&self.paths)) else {
            let failure =
                Failure::invalid("there is no recorded scan of these paths to compare with");
            return Err(failure.next("habits debt --record").into());
        };
        let known = last.ids();
        self.new = Some(
            self.items
                .iter()
                .filter(|item| !known.contains(&item.id))
                .cloned()
                .collect(),
        );
        Ok(())
    }
}
