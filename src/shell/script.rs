//! A whole line, and the questions that need more than one of its commands.

use std::path::{Path, PathBuf};

use super::{Command, Effect, GitOperation, Work};
use crate::world::{ProjectContext, World, resolve};

#[derive(Debug, Clone, Default)]
pub struct Script {
    /// In the order in which they would start. A loop over a known list repeats its body.
    pub commands: Vec<Command>,
    /// Some of the line could not be read: bad syntax, or a limit was reached.
    pub partial: bool,
    /// A limit was reached.
    pub over_limit: bool,
    pub(super) links: Vec<Link>,
}

/// A command that is known to have succeeded, and what was known before it.
#[derive(Debug, Clone, Copy)]
pub(super) struct Link {
    pub command: usize,
    pub earlier: Option<usize>,
}

impl Command {
    /// The worktree that it makes, or moves one to.
    pub fn new_tree(&self) -> Option<PathBuf> {
        let arguments = (self.program() == "git").then(|| self.invocation.sorted())?;
        let place = match (arguments.subcommand(), arguments.operand(1)) {
            ("worktree", "add") => 2,
            ("worktree", "move") => 3,
            _ => return None,
        };
        let name = arguments.words(place).next()?.known()?;
        Some(resolve(self.folder.as_ref()?, name))
    }
}

impl Script {
    /// The worktrees that the line makes of a project.
    pub fn new_trees(&self, project: &ProjectContext) -> Vec<PathBuf> {
        let is_ours = |command: &Command| {
            let top = command.repository.as_deref();
            top.is_some_and(|top| project.tree_of(top) == Some(top))
        };
        let made = |command: &Command| command.new_tree().filter(|_| is_ours(command));
        self.commands.iter().filter_map(made).collect()
    }

    /// The earlier command that made the worktree in which a folder lies. The world does not know
    /// of that tree yet, and would answer for the one around it.
    fn maker_of(&self, folder: &Path, command: &Command) -> Option<&Command> {
        let makes = |it: &&Command| it.new_tree().is_some_and(|tree| folder.starts_with(tree));
        self.before(command).iter().find(makes)
    }

    pub fn effects(&self) -> impl Iterator<Item = &Effect> {
        self.commands.iter().flat_map(|command| &command.effects)
    }

    /// The commands that start before this one.
    pub fn before(&self, command: &Command) -> &[Command] {
        self.commands.get(..command.index).unwrap_or_default()
    }

    /// The commands that must have exited 0 for this one to run (`&&`, `if`, `set -e`), latest first.
    pub fn succeeded_before(&self, command: &Command) -> impl Iterator<Item = &Command> {
        let link = |at: Option<usize>| self.links.get(at?);
        std::iter::successors(link(command.after), move |latest| link(latest.earlier))
            .filter_map(|link| self.commands.get(link.command))
    }

    /// The branch that a command would run on, after any switch earlier in the line.
    pub fn branch_at(&self, command: &Command, world: &dyn World) -> Option<String> {
        for earlier in self.in_same_repository(command).rev() {
            if let Some(
                GitOperation::Switch { name }
                | GitOperation::Branch {
                    name,
                    switches: true,
                },
            ) = &earlier.doing
            {
                return name.clone();
            }
        }
        let folder = command.folder.as_ref()?;
        match self.maker_of(folder, command).map(|maker| &maker.doing) {
            Some(Some(GitOperation::Branch { name, .. })) => name.clone(),
            Some(_) => None,
            None => world.branch(folder),
        }
    }

    /// The files that a `git commit` would hold, after what the line edits and stages before it.
    pub fn committed_files(&self, command: &Command, world: &dyn World) -> Option<Vec<PathBuf>> {
        let Some(GitOperation::Commit(commit)) = &command.doing else {
            return None;
        };
        let mut status = self.work_at(command, command.folder.as_ref()?, world)?;
        (!commit.replays).then(|| status.commit(commit))
    }

    /// The uncommitted work in a folder's repository when a command starts, after the line's
    /// earlier edits, commits and stashes.
    pub fn work_at(&self, command: &Command, folder: &Path, world: &dyn World) -> Option<Work> {
        let mut work = match self.maker_of(folder, command) {
            Some(_) => Work::default(),
            None => Work::from(world.git_status(folder)?),
        };
        self.in_same_repository(command)
            .for_each(|earlier| work.follow(earlier, world));
        Some(work)
    }

    fn in_same_repository<'a>(
        &'a self,
        command: &'a Command,
    ) -> impl DoubleEndedIterator<Item = &'a Command> {
        self.before(command)
            .iter()
            .filter(|earlier| earlier.repository == command.repository)
    }
}
