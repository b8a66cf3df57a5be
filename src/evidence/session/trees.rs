//! A session that works in several working trees, as each of them sees it.
//!
//! A check says nothing of another tree's files, and an edit there does not make it stale. Once
//! git may have carried work from one tree to another, which holds what is unknown.

use std::borrow::Cow;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{EditedFile, Session, Tick};
use crate::evidence::fact::Carrier;
use crate::world::ProjectContext;

/// How far the session's edits may have travelled.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Travel {
    /// Edits up to here may be in a commit.
    pub(super) committed: Tick,
    /// Edits up to here may be in any tree.
    carried: Tick,
}

impl Travel {
    pub(super) fn note(&mut self, carrier: Carrier, tick: Tick) {
        match carrier {
            Carrier::Commit => self.committed = tick,
            Carrier::NewTree => self.carried = self.carried.max(self.committed),
            Carrier::Merge => self.carried = tick,
        }
    }

    fn has_carried(&self, file: &EditedFile) -> bool {
        file.changed() <= Some(self.carried)
    }
}

impl Session {
    /// The session less the edits and runs of other trees. A tree with no edit of its own answers
    /// for the work that was carried, or that `is_merging` now.
    pub fn in_tree(
        &self,
        tree: &Path,
        is_merging: bool,
        project: &ProjectContext,
    ) -> Cow<'_, Self> {
        let is_own = |file: &EditedFile| project.tree_of(&file.path) == Some(tree);
        let has_arrived = |file: &EditedFile| is_merging || self.travel.has_carried(file);
        if !self.relevant_edits().any(is_own) && self.relevant_edits().any(has_arrived) {
            return Cow::Borrowed(self);
        }
        with_runs_of(self.with_edits_of(tree, project), tree, project)
    }

    /// The session as it bears on what the agent says at a stop: in the tree where this turn's
    /// work is. Of several, that is the one that was checked last.
    pub fn at_stop(&self, project: &ProjectContext) -> Cow<'_, Self> {
        let fresh = self.relevant_edits().filter(|file| {
            file.changed() > Some(self.turn_began) && !self.travel.has_carried(file)
        });
        // What a subagent does in a tree of its own is for that subagent to answer for.
        let worked_in: Vec<&Path> = fresh
            .filter_map(|file| {
                let tree = project.tree_of(&file.path)?;
                (!file.delegated || tree == project.root).then_some(tree)
            })
            .collect();
        let folders = self
            .runs()
            .rev()
            .filter_map(|run| run.check.folder.as_deref());
        let mut checked = folders.filter_map(|folder| project.tree_of(folder));
        let Some(latest) = worked_in.last() else {
            let tree = checked.next().unwrap_or(&project.root);
            return self.with_edits_of(tree, project);
        };
        let root = project.root.as_path();
        let tree = if root != project.main_tree() && worked_in.contains(&root) {
            root
        } else {
            checked.find(|it| worked_in.contains(it)).unwrap_or(latest)
        };
        self.in_tree(tree, false, project)
    }

    fn with_edits_of(&self, tree: &Path, project: &ProjectContext) -> Cow<'_, Self> {
        let stays = |file: &EditedFile| !is_elsewhere(Some(&file.path), tree, project);
        let mut session = Cow::Borrowed(self);
        if !self.edits.iter().all(stays) {
            session.to_mut().edits.retain(stays);
        }
        session
    }
}

fn with_runs_of<'a>(
    mut session: Cow<'a, Session>,
    tree: &Path,
    project: &ProjectContext,
) -> Cow<'a, Session> {
    let stays = |folder: Option<&Path>| !is_elsewhere(folder, tree, project);
    let all_stay = session.runs().all(|run| stays(run.check.folder.as_deref()))
        && (session.commands.iter()).all(|(_, ran)| stays(ran.folder.as_deref()));
    if !all_stay {
        let Session { runs, commands, .. } = session.to_mut();
        runs.retain(|(_, run)| stays(run.check.folder.as_deref()));
        commands.retain(|(_, ran)| stays(ran.folder.as_deref()));
    }
    session
}

/// What is in no tree, or nowhere known, belongs to every tree.
fn is_elsewhere(path: Option<&Path>, tree: &Path, project: &ProjectContext) -> bool {
    path.and_then(|it| project.tree_of(it))
        .is_some_and(|own| own != tree)
}
