//! A whole line, and the questions that need more than one of its commands.

use std::path::{Path, PathBuf};

use super::{Command, Dialect, Effect, GitOperation, Work};
use crate::world::{Changes, PathKind, ProjectContext, StatusQuery, World, resolve};

#[derive(Debug, Clone, Default)]
pub struct Script {
    pub dialect: Dialect,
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
    /// Those that are not `under` the paths given, or not `wanted`, may be left out.
    pub fn committed_files(
        &self,
        command: &Command,
        under: Option<&[PathBuf]>,
        wanted: &dyn Fn(&Path) -> bool,
        world: &dyn World,
    ) -> Option<Vec<PathBuf>> {
        let commit = match &command.doing {
            Some(GitOperation::Commit(commit)) if !commit.replays => commit,
            _ => return None,
        };
        let line = || self.in_same_repository(command).chain([command]);
        let takes_all =
            line().any(|it| matches!(&it.doing, Some(GitOperation::Commit(it)) if it.all));
        // Only where the line stages or edits does it matter what is on the disk.
        let (mut tracked, mut all) = (Vec::new(), Vec::new());
        for command in line() {
            match &command.doing {
                Some(GitOperation::Stage {
                    paths, untracked, ..
                }) if *untracked => all.extend(paths),
                Some(GitOperation::Stage { paths, .. }) => tracked.extend(paths),
                Some(GitOperation::Commit(commit)) => tracked.extend(&commit.only),
                _ => {}
            }
        }
        let takes_edits = takes_all || !tracked.is_empty();
        let editors = line().filter(|it| takes_edits || it.program() == "git");
        all.extend(editors.flat_map(|it| &it.effects).filter(|it| it.is_edit()));
        let query = |changes, effects: Vec<&Effect>| {
            let may_matter = |it: &&Path| wanted(it) || world.entry(it) != Some(PathKind::File);
            let paths = effects.into_iter().flat_map(Effect::folders);
            StatusQuery::under(changes, paths.filter(may_matter))
        };
        let everywhere = if takes_all {
            Changes::Tracked
        } else {
            Changes::Staged
        };
        let queries = [
            query(Changes::All, all),
            query(Changes::Tracked, tracked),
            StatusQuery::anywhere(everywhere),
        ];
        let queries = queries.map(|query| query.within(under));
        let mut work = self.work_at(command, command.folder.as_ref()?, &queries, world)?;
        Some(work.commit(commit))
    }

    /// The uncommitted work in a folder's repository when a command starts, after the line's
    /// earlier edits, commits and stashes. It is right as far as the queries reach.
    pub fn work_at(
        &self,
        command: &Command,
        folder: &Path,
        queries: &[StatusQuery],
        world: &dyn World,
    ) -> Option<Work> {
        let mut work = Work::default();
        if self.maker_of(folder, command).is_none() {
            for query in queries {
                work.add(world.git_status(folder, query)?);
            }
        }
        for earlier in self.in_same_repository(command) {
            work.follow(earlier, queries, world);
        }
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
