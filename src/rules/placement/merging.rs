//! What a change to a card minds, so that it merges with those of other branches.

use std::path::Path;

use anyhow::Result;

use super::Planner;
use crate::card::{Case, Id};
use crate::project::branches::OtherBranches;
use crate::project::git;
use crate::rules::cards::LiveCard;
use crate::store::workbook::Workbook;
use crate::text::stable_hash;
use crate::world::Slashed;

impl Planner<'_> {
    /// Whether another branch may change a workbook's cards too.
    pub fn may_be_merged(&self, workbook: &Workbook) -> bool {
        self.other_branches(workbook).is_some()
    }

    /// A word for a new file's name that no other branch or clone will choose.
    pub fn unique_tag(&self) -> String {
        let (root, now) = (self.workspace.root(), self.workspace.env.now);
        let writer = format!("{} {:?} {now}", root.slashed(), git::branch(root));
        format!("{:05x}", stable_hash(writer) % (1 << 20))
    }

    /// Sets the text of a file that was in conflict.
    pub fn resolve(&mut self, file: &Path, text: &str) -> Result<()> {
        if let Some(source) = self.cards.source_of(file).cloned() {
            self.cards.reread(source, text);
        }
        self.change.write(file, text)
    }

    pub(super) fn prepare_log(&mut self, workbook: &Workbook) -> Result<()> {
        if self.may_be_merged(workbook) {
            workbook.make_mergeable(&mut self.change)?;
        }
        Ok(())
    }

    pub(super) fn next_id(&mut self, series: &str, workbook: &Workbook) -> Result<Id> {
        let taken = self
            .other_branches(workbook)
            .map_or_else(Vec::new, |branches| {
                let root = self.workspace.root();
                let files = self.cards.sources().iter().map(|source| &source.file);
                let mut paths: Vec<_> = files.filter_map(|it| it.strip_prefix(root).ok()).collect();
                let agent = self.workspace.project.agent;
                paths.extend(
                    agent
                        .instructions
                        .iter()
                        .chain([&agent.folder])
                        .map(Path::new),
                );
                // In a card's comment, and in the log.
                let found =
                    branches.matches(&format!("(id=|-[0-9][0-9] add ){series}-[0-9]+"), &paths);
                found
                    .iter()
                    .filter_map(|it| Id::parse(it.rsplit(['=', ' ']).next()?))
                    .collect()
            });
        self.cards
            .next_id(series, workbook, taken, &mut self.change)
    }

    /// Has the cases that a card lists follow it to a new id.
    pub(super) fn relabel_cases(&mut self, card: &LiveCard, id: &Id) -> Result<()> {
        for filed in card.workbook.cases().0 {
            if filed.case.habit.as_ref() == Some(&card.id)
                && card.cases.contains(&filed.case.id)
                && let Some(text) = self.change.read(&filed.file)?
            {
                self.change
                    .write(&filed.file, &Case::relabel(&text, &card.id, id))?;
            }
        }
        Ok(())
    }

    fn other_branches(&self, workbook: &Workbook) -> Option<&OtherBranches> {
        if workbook.folder() != self.workspace.workbook() {
            return None;
        }
        self.branches
            .get_or_init(|| OtherBranches::of(self.workspace.root()))
            .as_ref()
    }
}
