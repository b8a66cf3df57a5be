//! The world as a scenario has it: on its branch, with its edits made and staged.

use std::path::{Path, PathBuf};

use crate::text::Shared;
use crate::world::{GitStatus, PathKind, ProjectContext, PushRule, StatusQuery, World};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Setting {
    /// This machine, with whatever work is uncommitted.
    AsItIs,
    /// A clean checkout with nothing around it, so that the answer is the same on any machine.
    Checkout,
}

pub(super) struct Supposed<'a> {
    pub world: &'a dyn World,
    pub setting: Setting,
    pub project: &'a ProjectContext,
    pub branch: Option<&'a str>,
    pub edited: Vec<PathBuf>,
}

impl Supposed<'_> {
    fn is_only_supposed(&self, path: &Path) -> bool {
        self.edited.iter().any(|edited| edited == path)
            && self.world.entry(path) == Some(PathKind::Absent)
    }
}

impl World for Supposed<'_> {
    /// The real world, if the path is in sight.
    fn behind(&self, path: &Path) -> Option<&dyn World> {
        let is_inside = |path: &Path| self.project.relative(path).is_some();
        (self.setting == Setting::AsItIs || is_inside(path)).then_some(self.world)
    }

    fn entry(&self, path: &Path) -> Option<PathKind> {
        if self.is_only_supposed(path) {
            return Some(PathKind::File);
        }
        self.behind(path)
            .map_or(Some(PathKind::Absent), |it| it.entry(path))
    }

    fn contents(&self, file: &Path) -> Option<Shared> {
        if self.is_only_supposed(file) {
            return Some("".into());
        }
        self.behind(file)?.contents(file)
    }

    fn git_status(&self, folder: &Path, query: &StatusQuery) -> Option<GitStatus> {
        let mut status = match self.setting {
            Setting::AsItIs if self.edited.is_empty() => {
                return self.world.git_status(folder, query);
            }
            Setting::AsItIs => self.world.git_status(folder, query).unwrap_or_default(),
            Setting::Checkout => GitStatus::default(),
        };
        status.staged.extend(self.edited.iter().cloned());
        status.unstaged.extend(self.edited.iter().cloned());
        Some(status)
    }

    fn branch(&self, folder: &Path) -> Option<String> {
        (self.branch.map(str::to_owned)).or_else(|| self.world.branch(folder))
    }

    fn push_rule(&self, folder: &Path, branch: &str) -> Option<PushRule> {
        match self.setting {
            Setting::AsItIs => self.world.push_rule(folder, branch),
            Setting::Checkout => None,
        }
    }
}
