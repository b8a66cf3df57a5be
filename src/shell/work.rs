//! A repository's uncommitted work, followed through the commands of a line.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{Command, Commit, Effect, EffectKind, GitOperation, Reach};
use crate::world::{Changes, GitStatus, PathKind, Pick, StatusQuery, World, resolve};

type Files = BTreeSet<PathBuf>;

#[derive(Debug, Clone, Default)]
pub struct Work {
    pub staged: Files,
    pub unstaged: Files,
    pub untracked: Files,
    /// Files that were clean or absent until the line itself edited them.
    pub edited_here: Files,
    stashed: Option<Box<Work>>,
}

/// Takes out the files that some effect reaches.
fn take(files: &mut Files, paths: &[Effect]) -> Files {
    files
        .extract_if(.., |file| paths.iter().any(|path| path.covers(file)))
        .collect()
}

impl Work {
    pub(super) fn add(&mut self, status: GitStatus) {
        self.staged.extend(status.staged);
        self.unstaged.extend(status.unstaged);
        self.untracked.extend(status.untracked);
    }

    pub(super) fn follow(&mut self, command: &Command, asked: &[StatusQuery], world: &dyn World) {
        let is_git = command.program() == "git";
        // An edit by another program stages nothing.
        let is_asked = |file: &Path| {
            let mut asked = asked
                .iter()
                .filter(|it| is_git || it.changes > Changes::Staged);
            asked.any(|it| it.reaches(file))
        };
        if command.discard.is_none() {
            let edits = command.effects.iter().filter(|effect| effect.is_edit());
            edits.for_each(|effect| self.edit(effect, is_git, &is_asked, world));
        }
        match &command.doing {
            Some(GitOperation::Stage {
                paths,
                untracked,
                forced,
            }) => {
                self.staged.extend(take(&mut self.unstaged, paths));
                if *untracked {
                    self.staged.extend(take(&mut self.untracked, paths));
                }
                if *untracked && *forced {
                    let files =
                        (paths.iter()).flat_map(|it| it.each_file(Pick::every(&is_asked), world));
                    let files: Vec<PathBuf> = files.map(|it| it.path).collect();
                    self.staged.extend(world.ignored_among(&files));
                }
            }
            Some(GitOperation::Unstage { paths }) => {
                self.unstaged.extend(take(&mut self.staged, paths));
            }
            Some(GitOperation::Commit(commit)) if !commit.replays => drop(self.commit(commit)),
            _ if is_git => self.stash(command),
            _ => {}
        }
    }

    fn edit(
        &mut self,
        effect: &Effect,
        is_staged: bool,
        is_asked: &dyn Fn(&Path) -> bool,
        world: &dyn World,
    ) {
        // Listing a tree is dear, and only git's own edits of one are sure to matter.
        let is_cheap =
            effect.reach == Reach::File || world.entry(&effect.path) != Some(PathKind::Folder);
        if !is_staged && !is_cheap {
            return;
        }
        let mut files = effect.each_file(Pick::every(is_asked), world);
        files.retain(|it| is_asked(&it.path));
        let is_clean = |path: &&PathBuf| {
            let kinds = [&self.staged, &self.unstaged, &self.untracked];
            !kinds.iter().any(|kind| kind.contains(*path))
        };
        let clean = files.iter().map(|it| &it.path).filter(is_clean);
        let clean: Vec<PathBuf> = clean.cloned().collect();
        let ignored = Files::from_iter(world.ignored_among(&clean));
        for Effect { path, kind, .. } in files {
            let is_new = world.entry(&path) == Some(PathKind::Absent);
            let removes = matches!(kind, EffectKind::Delete | EffectKind::MoveTo(_));
            if self.untracked.contains(&path) || (removes && is_new) {
                if removes {
                    self.untracked.remove(&path);
                }
                continue;
            }
            if !self.staged.contains(&path) && !self.unstaged.contains(&path) {
                if ignored.contains(&path) {
                    continue;
                }
                self.edited_here.insert(path.clone());
            }
            match (is_staged, is_new) {
                (true, _) => self.staged.insert(path),
                (false, true) => self.untracked.insert(path),
                (false, false) => self.unstaged.insert(path),
            };
        }
    }

    /// Takes out the files that a commit holds.
    pub(super) fn commit(&mut self, commit: &Commit) -> Vec<PathBuf> {
        let mut files = if commit.only.is_empty() {
            std::mem::take(&mut self.staged)
        } else {
            take(&mut self.staged, &commit.only)
        };
        files.extend(take(&mut self.unstaged, &commit.only));
        if commit.all {
            files.append(&mut self.unstaged);
        }
        files.into_iter().collect()
    }

    fn stash(&mut self, command: &Command) {
        let arguments = command.invocation.sorted();
        let operands = arguments.operands.get(1..).unwrap_or_default();
        let (verb, named) = match operands {
            [first, rest @ ..] if !first.after_dashes => (first.word.text(), rest),
            all => ("push", all),
        };
        match (arguments.subcommand(), verb, &command.folder) {
            ("stash", "push" | "save", Some(folder)) => {
                let paths: Vec<PathBuf> = named
                    .iter()
                    .map(|it| resolve(folder, it.word.text()))
                    .collect();
                let is_taken = |file: &PathBuf| {
                    verb == "save"
                        || paths.is_empty()
                        || paths.iter().any(|path| file.starts_with(path))
                };
                let mut stashed = Work::default();
                stashed
                    .unstaged
                    .extend(self.staged.extract_if(.., is_taken));
                stashed
                    .unstaged
                    .extend(self.unstaged.extract_if(.., is_taken));
                if arguments.has("--include-untracked --all") {
                    stashed
                        .untracked
                        .extend(self.untracked.extract_if(.., is_taken));
                }
                self.stashed = Some(Box::new(stashed));
            }
            ("stash", "pop" | "apply", _) => {
                let stashed = self.stashed.take().unwrap_or_default();
                self.unstaged.extend(stashed.unstaged);
                self.untracked.extend(stashed.untracked);
            }
            _ => {}
        }
    }
}
